//! EXIF, as cameras and Windows write it.

use std::io::Cursor;

use exif::{Context, Exif, In, Reader, Tag, Value};

use super::Facts;
use crate::import::dates;

const WINDOWS_TITLE: Tag = Tag(Context::Tiff, 0x9c9b);
const WINDOWS_KEYWORDS: Tag = Tag(Context::Tiff, 0x9c9e);

/// One broken field does not cost the others.
fn parse(read: impl FnOnce(&Reader) -> Result<Exif, exif::Error>) -> Option<Exif> {
    read(Reader::new().continue_on_error(true)).or_else(|error| error.distill_partial_result(drop)).ok()
}

pub fn read_container(file: &[u8]) -> Facts {
    parse(|reader| reader.read_from_container(&mut Cursor::new(file))).map(|exif| facts(&exif)).unwrap_or_default()
}

/// From 1 to 8, as EXIF numbers the ways to turn and mirror a picture.
pub fn orientation(file: &[u8]) -> Option<u8> {
    let exif = parse(|reader| reader.read_from_container(&mut Cursor::new(file)))?;
    exif.get_field(Tag::Orientation, In::PRIMARY)?.value.get_uint(0)?.try_into().ok()
}

fn facts(exif: &Exif) -> Facts {
    let value = |tag: Tag| exif.get_field(tag, In::PRIMARY).map(|field| &field.value);
    let text = |tag: Tag| {
        let text = match value(tag) {
            Some(Value::Ascii(lines)) => String::from_utf8_lossy(lines.first().map_or(&[], Vec::as_slice)),
            Some(Value::Byte(utf16)) => encoding_rs::UTF_16LE.decode(utf16).0,
            _ => "".into(),
        };
        text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\0').to_owned()
    };
    let time = |(time, offset): (Tag, Tag)| {
        dates::certain(&(text(time) + &text(offset))).or_else(|| dates::certain(&text(time)))
    };
    let degrees = |tag: Tag, hemisphere: Tag| {
        let Some(Value::Rational(parts)) = value(tag) else { return None };
        // Some phones write the seconds as 0/0.
        let sum: f64 = parts
            .iter()
            .zip([1.0, 60.0, 3600.0])
            .filter(|(part, _)| part.num != 0)
            .map(|(part, per)| part.to_f64() / per)
            .sum();
        Some(if text(hemisphere).starts_with(['S', 'W']) { -sum } else { sum })
    };
    let place = degrees(Tag::GPSLatitude, Tag::GPSLatitudeRef).zip(degrees(Tag::GPSLongitude, Tag::GPSLongitudeRef));
    let times = [
        (Tag::DateTimeOriginal, Tag::OffsetTimeOriginal),
        (Tag::DateTimeDigitized, Tag::OffsetTimeDigitized),
        (Tag::DateTime, Tag::OffsetTime),
    ];
    Facts {
        user: text(Tag::Artist),
        taken: times.into_iter().find_map(time),
        uploaded: None,
        place: place.and_then(|(lat, lon)| super::place(lat, lon)),
        title: text(WINDOWS_TITLE),
        description: Some(text(Tag::ImageDescription)).filter(|text| !is_by_the_camera(text)).unwrap_or_default(),
        tags: text(WINDOWS_KEYWORDS).split_terminator(';').map(str::trim).collect::<Vec<_>>().join("\n"),
    }
}

fn is_by_the_camera(description: &str) -> bool {
    description.contains("DIGITAL CAMERA")
        || description.starts_with("DCIM")
        || ["SONY DSC", "SAMSUNG", "default", "dav", "cof", "oznor", "rhdr"].contains(&description)
}
