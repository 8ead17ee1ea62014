//! The posts, stories and reels of an Instagram export. A post has several media and one caption.

use serde_json::Value;

use super::first_of;
use crate::import::{Column, media::is_media_name, paths, row::OwnedRow};

pub fn photos(record: &Value) -> Vec<OwnedRow> {
    let mut photos = Vec::new();
    gather(record, "", &mut photos);
    photos
}

fn gather(value: &Value, caption: &str, photos: &mut Vec<OwnedRow>) {
    let caption = value["title"].as_str().filter(|own| !own.is_empty()).unwrap_or(caption);
    match (value["uri"].as_str().filter(|uri| is_media_name(uri)), value) {
        (Some(uri), _) => photos.push(photo(value, uri, &mended(caption))),
        (None, Value::Array(items)) => items.iter().for_each(|item| gather(item, caption, photos)),
        (None, Value::Object(members)) => members.values().for_each(|member| gather(member, caption, photos)),
        _ => {}
    }
}

fn photo(media: &Value, uri: &str, caption: &str) -> OwnedRow {
    let exif = ["photo", "video"]
        .iter()
        .filter_map(|kind| media["media_metadata"][format!("{kind}_metadata")]["exif_data"].as_array());
    let from_exif = |pointer: &str| {
        exif.clone().flatten().map(|part| first_of(part, pointer)).find(|cell| !cell.is_empty()).unwrap_or_default()
    };
    let hashtag = |rest: &str| {
        rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').take(1).collect::<String>() + "\n"
    };
    let mut row = OwnedRow::default();
    (row[Column::Id], row[Column::Address]) = (paths::stem(uri).to_owned(), uri.to_owned());
    (row[Column::Taken], row[Column::Uploaded]) =
        (from_exif("/date_time_original"), first_of(media, "/creation_timestamp"));
    (row[Column::Lat], row[Column::Lon]) = (from_exif("/latitude"), from_exif("/longitude"));
    (row[Column::Description], row[Column::Tag]) =
        (caption.to_owned(), caption.split('#').skip(1).map(hashtag).collect());
    row
}

/// The export writes each byte of UTF-8 as a character of its own.
fn mended(text: &str) -> String {
    let bytes: Option<Vec<u8>> = text.chars().map(|letter| u8::try_from(letter).ok()).collect();
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_else(|| text.to_owned())
}
