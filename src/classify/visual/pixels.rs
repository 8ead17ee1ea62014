//! A picture, upright and at one small size. With more detail a model would learn how sharp each source of its
//! examples is, instead of what they show.

use fast_image_resize::{
    FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer,
    images::{Image, ImageRef},
};
use image::{DynamicImage, RgbaImage, metadata::Orientation};
use jpeg_decoder::PixelFormat;
use serde::{Deserialize, Serialize};

use crate::import::media::{self, Container};

pub const SIDE: usize = 128;
const LARGEST_FILE_MB: u64 = 256;
const MOST_JPEG_MEGAPIXELS: u32 = 250;

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[error("{0}")]
pub struct Undecodable(pub String);

impl Undecodable {
    pub fn check_size(bytes: u64) -> Result<(), Self> {
        if bytes > LARGEST_FILE_MB << 20 {
            Err(Self(format!("it is past the limit of {LARGEST_FILE_MB} MB")))
        } else {
            Ok(())
        }
    }

    pub fn because(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// Squeezed into a square, since a crop would lose the sides of the scene.
pub struct Pixels(RgbaImage);

impl Pixels {
    pub fn decode(file: &[u8]) -> Result<Self, Undecodable> {
        let whole = match Container::of(file) {
            Some(Container::Jpeg) => decode_jpeg(file)?,
            _ => image::load_from_memory(file).map_err(Undecodable::because)?.into_rgba8(),
        };
        let mut small = DynamicImage::from(resized(&whole, SIDE, FilterType::Bilinear)?);
        small.apply_orientation(
            media::orientation(file).and_then(Orientation::from_exif).unwrap_or(Orientation::NoTransforms),
        );
        Ok(Self(small.into_rgba8()))
    }

    /// Row by row; the fourth channel means nothing.
    pub fn rgba(&self) -> &[[u8; 4]] {
        self.0.as_chunks().0
    }

    pub fn enlarged(&self, side: usize) -> Self {
        Self(resized(&self.0, side, FilterType::CatmullRom).expect("a picture of our own size is not empty"))
    }
}

fn resized(picture: &RgbaImage, side: usize, filter: FilterType) -> Result<RgbaImage, Undecodable> {
    let source =
        ImageRef::new(picture.width(), picture.height(), picture, PixelType::U8x4).map_err(Undecodable::because)?;
    let (mut target, side) = (Image::new(side as u32, side as u32, PixelType::U8x4), side as u32);
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
    Resizer::new().resize(&source, &mut target, &options).map_err(Undecodable::because)?;
    RgbaImage::from_raw(side, side, target.into_vec()).ok_or_else(|| Undecodable::because("it has no pixels"))
}

/// This decoder can leave out the fine frequencies, and so never holds a large photo at its full size.
fn decode_jpeg(file: &[u8]) -> Result<RgbaImage, Undecodable> {
    const WANTED_SIDE: u16 = 2 * SIDE as u16;
    let mut decoder = jpeg_decoder::Decoder::new(file);
    decoder.read_info().map_err(Undecodable::because)?;
    let info = decoder.info().ok_or_else(|| Undecodable::because("it has no frame"))?;
    if u32::from(info.width) * u32::from(info.height) > MOST_JPEG_MEGAPIXELS * 1_000_000 {
        return Err(Undecodable(format!("it is past the limit of {MOST_JPEG_MEGAPIXELS} megapixels")));
    }
    let (width, height) = decoder.scale(WANTED_SIDE, WANTED_SIDE).map_err(Undecodable::because)?;
    let samples = decoder.decode().map_err(Undecodable::because)?;
    let rgba: Vec<[u8; 4]> = match info.pixel_format {
        PixelFormat::RGB24 => samples.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 0]).collect(),
        PixelFormat::L8 => samples.iter().map(|&grey| [grey; 4]).collect(),
        PixelFormat::CMYK32 => {
            let light = |inks: &[u8; 4]| inks.map(|ink| (u16::from(!ink) * u16::from(!inks[3]) / 255) as u8);
            samples.as_chunks().0.iter().map(light).collect()
        }
        PixelFormat::L16 => return Err(Undecodable::because("it has more than 8 bits a channel")),
    };
    RgbaImage::from_raw(width.into(), height.into(), rgba.into_flattened())
        .ok_or_else(|| Undecodable::because("it is cut short"))
}
