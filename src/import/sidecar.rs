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
    Some(Sidecar { picture: paths::folder(path).to_owned() + &takeout_name(paths::stem(path), &record.title), facts })
}

/// Takeout changes some letters of a title and cuts a long one, so the sidecar's own name is the better guide as long as
/// it is whole. The second `IMG_1.jpg` of a folder is `IMG_1(1).jpg`, and its sidecar `IMG_1.jpg(1).json`.
fn takeout_name(sidecar: &str, title: &str) -> String {
    const LONGEST_NAME: usize = 51;
    let (sidecar, copy) =
        sidecar.split_at(sidecar.rfind('(').filter(|_| sidecar.ends_with(')')).unwrap_or(sidecar.len()));
    let bare = sidecar
        .rsplit_once('.')
        .filter(|(_, last)| "supplemental-metadata".starts_with(last))
        .map_or(sidecar, |(name, _)| name);
    let name = if media::is_media_name(bare) { bare } else { title };
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let is_cut = !media::is_media_name(bare) && name.chars().count() > LONGEST_NAME;
    let stem: String =
        stem.chars().take(if is_cut { LONGEST_NAME.saturating_sub(ending.len()) } else { usize::MAX }).collect();
    [&stem, copy, ending].concat()
}
