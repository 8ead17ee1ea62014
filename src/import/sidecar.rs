//! Small files that each describe the picture beside them: XMP, and the JSON of Google Takeout.

use serde::Deserialize;

use super::{
    Source, dates,
    media::{self, Facts},
    paths,
};

pub const LARGEST_SIDECAR: u64 = 1 << 20;

pub struct Sidecar {
    /// The path of its picture. That of an XMP sidecar may lack its ending.
    pub picture: String,
    pub facts: Facts,
}

pub fn may_be_sidecar(source: &impl Source) -> bool {
    paths::has_ending(source.name(), "xmp json") && source.size() <= LARGEST_SIDECAR
}

/// None if the file is something else.
pub fn read(path: &str, bytes: &[u8]) -> Option<Sidecar> {
    if !paths::has_ending(path, "xmp") {
        return takeout(path, bytes);
    }
    let without_ending = [paths::folder(path), paths::stem(path)].concat();
    let picture = if media::is_media_name(&without_ending) { without_ending } else { path.to_owned() };
    Some(Sidecar { picture, facts: media::read_xmp(bytes) })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Takeout {
    title: String,
    #[serde(default)]
    description: String,
    photo_taken_time: Moment,
    creation_time: Option<Moment>,
    geo_data: Option<Position>,
    geo_data_exif: Option<Position>,
}

#[derive(Deserialize)]
struct Moment {
    timestamp: String,
}

#[derive(Deserialize)]
struct Position {
    latitude: f64,
    longitude: f64,
}

fn takeout(path: &str, bytes: &[u8]) -> Option<Sidecar> {
    let record: Takeout = serde_json::from_slice(bytes).ok()?;
    let mut places = [record.geo_data, record.geo_data_exif].into_iter().flatten();
    let facts = Facts {
        taken: dates::certain(&record.photo_taken_time.timestamp),
        uploaded: record.creation_time.and_then(|time| dates::certain(&time.timestamp)),
        place: places.find_map(|place| media::place(place.latitude, place.longitude)),
        description: record.description,
        ..Facts::default()
    };
    // The second IMG_1.jpg of a folder is IMG_1(1).jpg, and its sidecar IMG_1.jpg(1).json.
    let stem = paths::stem(path);
    let copy = stem.rfind('(').filter(|_| stem.ends_with(')')).map_or("", |bracket| &stem[bracket..]);
    let (name, ending) = record.title.split_at(record.title.rfind('.').unwrap_or(record.title.len()));
    Some(Sidecar { picture: [paths::folder(path), name, copy, ending].concat(), facts })
}
