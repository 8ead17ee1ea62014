//! Photo and video files, made from nothing.

use std::{io::Cursor, path::Path};

use exif::{Field, In, Rational, Tag, Value, experimental::Writer};
use image::{ImageFormat, Rgb, RgbImage};

/// Stripes run across or down; `seed` varies their width and colour.
pub fn stripes(run_across: bool, seed: u32) -> RgbImage {
    RgbImage::from_fn(96, 64, |x, y| {
        let is_lit = (if run_across { y } else { x } / (3 + seed % 5)).is_multiple_of(2);
        Rgb(if is_lit { [250, 200 + (seed % 50) as u8, 220] } else { [10, 20, (seed * 7 % 90) as u8] })
    })
}

pub fn encoded(pixels: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    pixels.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn text_field(tag: Tag, text: &str) -> Field {
    Field { tag, ifd_num: In::PRIMARY, value: Value::Ascii(vec![text.into()]) }
}

pub fn taken(time: &str) -> Field {
    text_field(Tag::DateTimeOriginal, time)
}

/// South and west are negative.
pub fn placed(lat: f64, lon: f64) -> [Field; 4] {
    let degrees = |tag, value: f64| {
        let parts = [((value.abs() * 1e4) as u32, 10_000), (0, 1), (0, 0)].map(Rational::from);
        Field { tag, ifd_num: In::PRIMARY, value: Value::Rational(parts.to_vec()) }
    };
    [
        degrees(Tag::GPSLatitude, lat),
        text_field(Tag::GPSLatitudeRef, if lat < 0.0 { "S" } else { "N" }),
        degrees(Tag::GPSLongitude, lon),
        text_field(Tag::GPSLongitudeRef, if lon < 0.0 { "W" } else { "E" }),
    ]
}

pub fn tiff(fields: &[Field]) -> Vec<u8> {
    let (mut writer, mut bytes) = (Writer::new(), Cursor::new(Vec::new()));
    fields.iter().for_each(|field| writer.push_field(field));
    writer.write(&mut bytes, false).unwrap();
    bytes.into_inner()
}

pub fn with_segment(jpeg: &[u8], marker: u8, content: &[u8]) -> Vec<u8> {
    [&jpeg[..2], &[0xff, marker], &(content.len() as u16 + 2).to_be_bytes(), content, &jpeg[2..]].concat()
}

pub fn jpeg_of(pixels: &RgbImage, fields: &[Field]) -> Vec<u8> {
    let plain = encoded(pixels, ImageFormat::Jpeg);
    if fields.is_empty() {
        plain
    } else {
        with_segment(&plain, 0xe1, &[b"Exif\0\0".as_slice(), &tiff(fields)].concat())
    }
}

pub fn jpeg(seed: u32, fields: &[Field]) -> Vec<u8> {
    jpeg_of(&stripes(true, seed), fields)
}

pub fn boxed(name: &[u8; 4], content: &[u8]) -> Vec<u8> {
    [&(content.len() as u32 + 8).to_be_bytes(), name, content].concat()
}

/// With its `moov` box after the frames, as cameras write it.
pub fn video(unix_time: u32, more: &[u8]) -> Vec<u8> {
    let header = boxed(b"mvhd", &[[0; 4], (unix_time + 2_082_844_800).to_be_bytes()].concat());
    [boxed(b"ftyp", b"isom"), boxed(b"mdat", &[7; 100_000]), boxed(b"moov", &[&header, more].concat())].concat()
}

pub fn folder_of(files: &[(&str, Vec<u8>)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(path, bytes)| write(folder.path(), path, bytes));
    folder
}

pub fn write(folder: &Path, path: &str, bytes: &[u8]) {
    std::fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    std::fs::write(folder.join(path), bytes).unwrap();
}
