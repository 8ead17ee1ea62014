//! Photos and videos as records: what their files say of them. No pixel is read here.

mod exif;
mod file_name;
mod jpeg;
mod video;
mod xmp;

pub use self::exif::orientation;
pub(super) use xmp::read as read_xmp;

use super::{Cause, Source, paths};
use crate::collection::{Photo, Place, Time, Zone};

/// Nearly every camera's metadata ends within this.
pub(super) const HEAD_BYTES: u64 = 64 << 10;
const MOST_BYTES_SEARCHED: u64 = 64 << 20;
/// A raw file's directories come before its pixels.
const RAW_HEAD_BYTES: u64 = 1 << 20;

const STILLS: &str =
    "jpg jpeg jpe jfif png webp heic heif hif avif gif bmp tif tiff dng cr2 cr3 nef arw orf rw2 pef raf srw";
const VIDEOS: &str = "mp4 mov m4v 3gp avi mkv webm mts m2ts mpg wmv";

pub fn is_media_name(path: &str) -> bool {
    paths::has_ending(path, STILLS) || paths::has_ending(path, VIDEOS)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Jpeg,
    Png,
    WebP,
    Heif,
    /// Also most raw formats.
    Tiff,
    /// MP4 and QuickTime.
    Video,
    /// A picture or a video of which only the name is read.
    Other,
}

impl Container {
    /// By its first bytes, since phones and exports often give the wrong ending.
    pub fn of(head: &[u8]) -> Option<Self> {
        let at = |offset: usize, marks: &[&[u8]]| {
            marks.iter().any(|mark| head.get(offset..).is_some_and(|rest| rest.starts_with(mark)))
        };
        let others: [&[u8]; 10] =
            [b"GIF8", b"BM", b"RIFF", b"IIR", b"IIU", b"FUJIFILM", b"\x1aE\xdf\xa3", b"\0\0\x01", b"0&\xb2u", b"G@"];
        [
            (Self::Jpeg, at(0, &[b"\xff\xd8\xff"])),
            (Self::Png, at(0, &[b"\x89PNG"])),
            (Self::WebP, at(8, &[b"WEBP"])),
            (Self::Heif, at(4, &[b"ftyphe", b"ftypmif1", b"ftypmsf1", b"ftypavi"])),
            (Self::Tiff, at(0, &[b"II*\0", b"MM\0*"])),
            (Self::Video, at(4, &[b"ftyp", b"moov", b"mdat", b"wide", b"free"])),
            (Self::Other, at(0, &others) || at(4, &[b"G@"])),
        ]
        .into_iter()
        .find_map(|(container, holds)| holds.then_some(container))
    }

    pub fn is_decodable(self) -> bool {
        matches!(self, Self::Jpeg | Self::Png | Self::WebP)
    }
}

/// What one source says of a photo. Empty where it is silent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub user: String,
    pub taken: Option<Time>,
    pub uploaded: Option<Time>,
    pub place: Option<Place>,
    pub title: String,
    pub description: String,
    /// One a line.
    pub tags: String,
}

impl Facts {
    /// With its gaps filled from `other`.
    fn or(self, other: Self) -> Self {
        let text = |own: String, other: String| if own.is_empty() { other } else { own };
        Self {
            user: text(self.user, other.user),
            taken: self.taken.or(other.taken),
            uploaded: self.uploaded.or(other.uploaded),
            place: self.place.or(other.place),
            title: text(self.title, other.title),
            description: text(self.description, other.description),
            tags: text(self.tags, other.tags),
        }
    }

    /// As the record of the picture at `path`.
    pub fn record<'a>(&'a self, path: &'a str) -> Photo<'a> {
        let Self { taken, uploaded, place, .. } = *self;
        Photo {
            id: paths::stem(path),
            user: Some(self.user.as_str()).filter(|user| !user.is_empty()),
            taken,
            uploaded,
            place,
            title: &self.title,
            description: &self.description,
            tags: &self.tags,
            album: paths::folder_name(path),
            address: path,
        }
    }
}

/// None for 0, 0, which cameras write without a fix.
pub(super) fn place(lat: f64, lon: f64) -> Option<Place> {
    Place::new(lat, lon).filter(|_| (lat, lon) != (0.0, 0.0))
}

pub struct Media {
    pub container: Container,
    pub facts: Facts,
    pub is_dated_by_name: bool,
    /// See [`super::Picture::content`].
    pub content: u64,
}

/// `bytes` are the file's head.
pub(super) async fn read(source: &impl Source, mut bytes: Vec<u8>) -> Result<Media, Cause> {
    let first = |length: u64| source.read(0..source.size().min(length));

    let container = Container::of(&bytes).ok_or(if bytes.is_empty() { Cause::Empty } else { Cause::NotMedia })?;
    let content = crate::collection::hash(&bytes, source.size());
    let is_whole = |bytes: &[u8]| bytes.len() as u64 >= source.size().min(MOST_BYTES_SEARCHED);
    let mut facts = match container {
        Container::Jpeg => {
            while !jpeg::has_all_metadata(&bytes) && !is_whole(&bytes) {
                bytes = first(4 * bytes.len() as u64).await?;
            }
            jpeg::read(&bytes)
        }
        Container::Tiff => embedded(&first(RAW_HEAD_BYTES).await?),
        Container::Video => video::read(source).await?,
        Container::Other => Facts::default(),
        // These may keep their metadata after the pixels.
        Container::Png | Container::WebP | Container::Heif => match embedded(&bytes) {
            facts if facts.taken.is_some() || is_whole(&bytes) => facts,
            _ => embedded(&first(MOST_BYTES_SEARCHED).await?),
        },
    };
    let named = file_name::time(paths::stem(source.name()));
    let is_dated_by_name = facts.taken.is_none() && named.is_some();
    facts.taken = local_time(facts.taken, named);
    Ok(Media { container, facts, is_dated_by_name, content })
}

/// `recorded`, unless it is missing, or is in UTC while `other` gives the same moment on the photographer's clock.
pub(super) fn local_time(recorded: Option<Time>, other: Option<Time>) -> Option<Time> {
    const WIDEST_OFFSET: i64 = 15 * crate::collection::HOUR;
    let is_same_moment = |utc: Time, other: Time| {
        utc.zone == Zone::Utc && !other.day_only && (utc.wall - other.wall).abs() < WIDEST_OFFSET
    };
    other.filter(|&other| recorded.is_none_or(|recorded| is_same_moment(recorded, other))).or(recorded)
}

fn embedded(bytes: &[u8]) -> Facts {
    combined(exif::read_container(bytes), xmp::find(bytes).map(xmp::read).unwrap_or_default())
}

/// The camera knows best when and where; editors write their text to XMP.
fn combined(camera: Facts, edited: Facts) -> Facts {
    Facts { taken: camera.taken, place: camera.place, ..Facts::default() }.or(edited).or(camera)
}
