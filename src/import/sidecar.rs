//! Small files that each describe the picture beside them: XMP, and the JSON of Google Takeout and of
//! Flickr's export.

use serde::Deserialize;

use super::{
    Column, Source, dates,
    json::flickr,
    media::{self, Facts},
    paths,
};
use crate::collection::Photo;

pub const LARGEST_SIDECAR: u64 = 1 << 20;

pub struct Sidecar {
    /// The path of its picture. That of an XMP sidecar may lack its ending.
    pub picture: String,
    pub facts: Facts,
    /// If it says them; otherwise they come from its picture's path.
    id_and_album: Option<[String; 2]>,
}

impl Sidecar {
    pub fn record(&self) -> Photo<'_> {
        let record = self.facts.record(&self.picture);
        self.id_and_album.as_ref().map_or(record, |[id, album]| Photo { id, album, ..record })
    }
}

pub fn may_be_sidecar(source: &impl Source) -> bool {
    paths::has_ending(source.name(), "xmp json") && source.size() <= LARGEST_SIDECAR
}

/// None if the file is something else.
pub fn read(path: &str, bytes: &[u8]) -> Option<Sidecar> {
    if !paths::has_ending(path, "xmp") {
        return takeout(path, bytes).or_else(|| flickr_export(bytes));
    }
    let without_ending = [paths::folder(path), paths::stem(path)].concat();
    let picture = if media::is_media_name(&without_ending) { without_ending } else { path.to_owned() };
    Some(Sidecar { picture, facts: media::read_xmp(bytes), id_and_album: None })
}

fn flickr_export(bytes: &[u8]) -> Option<Sidecar> {
    let row = flickr::exported_photo(bytes)?;
    let (row, text) = (row.borrowed(), |column: Column| row[column].trim().to_owned());
    let facts = Facts {
        user: text(Column::User),
        taken: dates::certain(row[Column::Taken]),
        uploaded: dates::certain(row[Column::Uploaded]),
        place: row[Column::Lat]
            .parse()
            .ok()
            .zip(row[Column::Lon].parse().ok())
            .and_then(|(lat, lon)| media::place(lat, lon)),
        title: text(Column::Title),
        description: text(Column::Description),
        tags: text(Column::Tag),
    };
    Some(Sidecar { picture: text(Column::Address), facts, id_and_album: Some([Column::Id, Column::Album].map(text)) })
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
    Some(Sidecar {
        picture: paths::folder(path).to_owned() + &takeout_name(paths::stem(path), &record.title),
        facts,
        id_and_album: None,
    })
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
