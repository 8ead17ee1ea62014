//! The names in ExifTool's CSV and JSON, with or without their groups. Of hundreds, few mean what they seem to.

use super::Column;

/// Where a field has several names, the first that a photo fills counts.
const TAGS: [(Column, &str); 11] = [
    (Column::Id, "SourceFile"),
    (Column::User, "Artist Creator By-line"),
    (Column::Taken, "SubSecDateTimeOriginal DateTimeOriginal CreationDate CreateDate DateCreated GPSDateTime"),
    (Column::Lat, "GPSLatitude"),
    (Column::Lon, "GPSLongitude"),
    (Column::LatRef, "GPSLatitudeRef"),
    (Column::LonRef, "GPSLongitudeRef"),
    (Column::Title, "Title ObjectName Headline XPTitle"),
    (Column::Description, "Description Caption-Abstract ImageDescription"),
    (Column::Tags, "Subject Keywords XPKeywords"),
    (Column::Album, "Directory"),
];

/// Each cell with its field, the preferred ones first. None for the names of another program.
pub fn uses(names: &[&str]) -> Option<Vec<(usize, Column)>> {
    let is_tag = |name: &str, tag: &str| name.rsplit(':').next().is_some_and(|own| own.eq_ignore_ascii_case(tag));
    let is_exiftool = names.iter().any(|name| is_tag(name, "SourceFile"))
        && names.iter().any(|name| is_tag(name, "ExifToolVersion") || name.contains(':'));
    let tags = TAGS.iter().flat_map(|&(column, tags)| tags.split(' ').map(move |tag| (column, tag)));
    let cells =
        |(column, tag)| (0..names.len()).filter(move |&cell| is_tag(names[cell], tag)).map(move |cell| (cell, column));
    is_exiftool.then(|| tags.flat_map(cells).collect())
}
