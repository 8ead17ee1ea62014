//! YFCC100M: tabs, no header, and text encoded as in a web form.

use super::{
    Column,
    row::{OwnedRow, Row},
};
use crate::collection::TAG_BREAK;

const FIELDS: &str = "id user nickname taken uploaded device title description tags machine_tags lon lat accuracy page \
    url licence licence_url server farm secret original_secret extension is_video";

/// The names of the columns, if this is one of its lines. A later release adds a line number and a hash.
pub fn header(line: &str) -> Option<Vec<&'static str>> {
    let (cells, mut names): (Vec<&str>, Vec<&str>) = (line.split('\t').collect(), FIELDS.split(' ').collect());
    if cells.len() == names.len() + 2 {
        names.insert(0, "line");
        names.insert(2, "hash");
    }
    let user = names.iter().position(|&name| name == "user")?;
    (cells.len() == names.len() && cells[user].contains("@N")).then_some(names)
}

pub fn decoded(row: &Row) -> OwnedRow {
    let decode =
        |text: &str| percent_encoding::percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned();
    let mut own = OwnedRow(row.0.map(str::to_owned));
    for column in [Column::Title, Column::Description] {
        own[column] = decode(row[column]);
    }
    own[Column::Tags].clear();
    own[Column::Tag] = row[Column::Tags].split(',').map(|tag| format!("{}{TAG_BREAK}", decode(tag))).collect();
    if [Column::Lat, Column::Lon].iter().all(|&column| row[column].parse() == Ok(-1.0)) {
        (own[Column::Lat], own[Column::Lon]) = Default::default();
    }
    own
}
