//! Flickr's JSON: replies of its API, and the file for each photo in a member's export.

use serde_json::Value;

use super::first_of;
use crate::import::{Column, row::OwnedRow};

const MEMBERS: [(Column, &str); 11] = [
    (Column::Id, "/id"),
    (Column::User, "/owner"),
    (Column::Taken, "/datetaken /dates/taken /date_taken"),
    (Column::TakenUnknown, "/datetakenunknown /dates/takenunknown"),
    (Column::Uploaded, "/dateupload /dateuploaded /date_imported"),
    (Column::Lat, "/latitude /location/latitude"),
    (Column::Lon, "/longitude /location/longitude"),
    (Column::Title, "/title /name"),
    (Column::Description, "/description"),
    (Column::Album, "/albums/0/title"),
    (Column::Address, "/url_m /url_z /url_l /url_o /original"),
];

pub fn photos(reply: &Value) -> Vec<OwnedRow> {
    let listed = ["/photos/photo", "/photoset/photo", "/photo"]
        .iter()
        .find_map(|pointer| reply.pointer(pointer))
        .unwrap_or(reply);
    let photos = listed.as_array().map_or(std::slice::from_ref(listed), Vec::as_slice);
    photos.iter().filter(|photo| photo.get("id").is_some()).map(|own| photo(own, reply)).collect()
}

/// None for any other file.
pub fn exported_photo(bytes: &[u8]) -> Option<OwnedRow> {
    let record: Value = serde_json::from_slice(bytes).ok()?;
    ["id", "photopage", "date_taken"].iter().all(|key| record.get(key).is_some()).then(|| photo(&record, &record))
}

fn photo(photo: &Value, reply: &Value) -> OwnedRow {
    let mut row = OwnedRow::default();
    MEMBERS.iter().for_each(|&(column, pointers)| row[column] = first_of(photo, pointers));
    row[Column::Tag] = match photo["tags"].as_str() {
        Some(spaced) => spaced.replace(' ', "\n"),
        None => first_of(photo, "/tags/tag /tags"),
    };
    if row[Column::User].is_empty() {
        let in_its_address =
            photo["photopage"].as_str().and_then(|page| page.split_once("/photos/")?.1.split('/').next());
        row[Column::User] = in_its_address.map_or_else(|| first_of(reply, "/photoset/owner"), str::to_owned);
    }
    // An export has millionths of a degree.
    for (column, pointers) in
        [(Column::Lat, "/geo/latitude /geo/0/latitude"), (Column::Lon, "/geo/longitude /geo/0/longitude")]
    {
        if let Ok(millionths) = first_of(photo, pointers).parse::<i64>() {
            row[column] = (millionths as f64 / 1e6).to_string();
        }
    }
    row
}
