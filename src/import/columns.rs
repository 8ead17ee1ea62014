//! What a column, attribute or element is for, judged by its name.

use serde::{Deserialize, Serialize};

use crate::collection::words::run_together;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Column {
    Id,
    User,
    Taken,
    TimeOfDay,
    /// Flickr's mark that the time taken is only that of the upload.
    TakenUnknown,
    Uploaded,
    Lat,
    Lon,
    /// EXIF keeps the hemispheres apart from the degrees.
    LatRef,
    LonRef,
    Title,
    Description,
    Tags,
    /// One tag a row.
    Tag,
    Album,
    /// Where its picture is.
    Address,
    Event,
    EventType,
    PhotoType,
    /// Where a labelled photo comes from; each gets a score of its own.
    Origin,
    Fold,
}

pub const COLUMN_COUNT: usize = Column::Fold as usize + 1;

/// Folded and run together. Where a table has two names of one column, the earlier here wins.
const NAMES: [(Column, &str); COLUMN_COUNT] = [
    (
        Column::Id,
        "id photoid documentid imageid pictureid mediaid docid flickrid idphoto identifier photo document image \
         filename file sourcefile",
    ),
    (
        Column::User,
        "user username userid owner ownername ownerid usernsid nsid photographer author creator uploader artist \
         account utilisateur usuario benutzer utente",
    ),
    (
        Column::Taken,
        "taken datetaken takendate takenat takenon timetaken takentime phototaken phototakentime datetimeoriginal \
         datetimetaken capturedate capturetime captured capturedat datecaptured datetime timestamp date createdate \
         datecreated created createdat creationdate creationtime when datum fecha",
    ),
    (Column::TimeOfDay, "time timeofday heure uhrzeit hora ora"),
    (Column::TakenUnknown, "takenunknown datetakenunknown"),
    (
        Column::Uploaded,
        "uploaded dateuploaded dateupload uploaddate uploadeddate uploadtime uploadedat timeuploaded upload posted \
         dateposted postedat",
    ),
    (Column::Lat, "lat latitude gpslatitude gpslat geolat latitud latitudine breitengrad"),
    (Column::Lon, "lon longitude lng long gpslongitude gpslon gpslng geolon longitud longitudine langengrad"),
    (Column::LatRef, "gpslatituderef latituderef latref"),
    (Column::LonRef, "gpslongituderef longituderef lonref"),
    (Column::Title, "title phototitle headline titre titulo titel titolo"),
    (Column::Description, "description caption desc imagedescription descripcion beschreibung descrizione"),
    (Column::Tags, "tags keywords usertags hashtags motscles etiquetas schlagworter"),
    (Column::Tag, "tag keyword hashtag"),
    (Column::Album, "album albumname albumtitle folder directory photoset"),
    (Column::Address, "urlpic photourl imageurl pictureurl urlo urll urlz urlm downloadurl path filepath url"),
    (Column::Event, "event eventid cluster clusterid"),
    (Column::EventType, "eventtype type class label category"),
    (Column::PhotoType, "phototype"),
    (Column::Origin, "source dataset"),
    (Column::Fold, "fold"),
];

impl Column {
    /// Those that a user can give to a column, with their labels.
    pub const CHOOSABLE: [(Self, &str); 14] = [
        (Self::Id, "Id"),
        (Self::User, "User"),
        (Self::Taken, "Time taken"),
        (Self::TimeOfDay, "Time of day"),
        (Self::Uploaded, "Time of upload"),
        (Self::Lat, "Latitude"),
        (Self::Lon, "Longitude"),
        (Self::Title, "Title"),
        (Self::Description, "Description"),
        (Self::Tags, "Tags"),
        (Self::Album, "Album"),
        (Self::Address, "Picture’s address"),
        (Self::Event, "Event"),
        (Self::EventType, "Event type"),
    ];

    pub fn usual_name(self) -> &'static str {
        if self == Self::Address { "url" } else { NAMES[self as usize].1.split(' ').next().unwrap_or_default() }
    }

    /// The column of this name, and how far down its list the name stands.
    fn ranked(name: &str) -> Option<(Self, usize)> {
        // A unit or a hint may follow the name: `Latitude (deg)`.
        let name = run_together(name.split(['(', '[']).next().unwrap_or(name));
        NAMES.iter().find_map(|&(column, names)| Some((column, names.split(' ').position(|known| known == name)?)))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ranked(name).map(|(column, _)| column)
    }

    /// The use of each cell of a header. No column is given twice.
    pub fn of_header(names: &[&str]) -> Vec<Option<Self>> {
        let ranked: Vec<_> = names.iter().map(|name| Self::ranked(name)).collect();
        let mut columns = vec![None; names.len()];
        for (column, _) in NAMES {
            let claims = ranked.iter().enumerate().filter_map(|(cell, claim)| {
                claim.filter(|&(claimed, _)| claimed == column).map(|(_, rank)| (rank, cell))
            });
            if let Some((_, cell)) = claims.min() {
                // A `time` column with no date beside it holds both.
                let alone = column == Self::TimeOfDay && !columns.contains(&Some(Self::Taken));
                columns[cell] = Some(if alone { Self::Taken } else { column });
            }
        }
        let cell_of = |columns: &[Option<Self>], wanted: Self| columns.iter().position(|&own| own == Some(wanted));
        match (cell_of(&columns, Self::Id), cell_of(&columns, Self::Address)) {
            // Beside an id, a file's name says where the picture is.
            (Some(_), None) => {
                let names_a_file = |cell: &usize| {
                    columns[*cell].is_none() && run_together(names[*cell]).contains("file") && ranked[*cell].is_some()
                };
                (0..names.len()).rfind(names_a_file).into_iter().for_each(|cell| columns[cell] = Some(Self::Address));
            }
            // Labels need something to be joined by.
            (None, Some(cell)) if !columns.iter().flatten().any(|own| own.makes_a_record()) => {
                columns[cell] = Some(Self::Id)
            }
            _ => {}
        }
        if !columns.iter().flatten().any(|own| own.is_label()) {
            cell_of(&columns, Self::Origin).into_iter().for_each(|cell| columns[cell] = None);
        }

        columns
    }

    /// Only a file of records says who, when or where.
    pub fn makes_a_record(self) -> bool {
        matches!(self, Self::User | Self::Taken | Self::Uploaded | Self::Lat | Self::Lon)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Title | Self::Description | Self::Tags | Self::Tag | Self::Album)
    }

    pub fn is_label(self) -> bool {
        matches!(self, Self::Event | Self::EventType | Self::PhotoType | Self::Fold)
    }
}

#[cfg(test)]
mod tests {
    use super::{Column::*, *};

    #[test]
    fn the_more_exact_of_two_names_wins() {
        let columns = Column::of_header(&["Date", " Date Taken ", "photo", "PHOTO_ID", "Latitude (°)", "views"]);
        assert_eq!(columns, [None, Some(Taken), None, Some(Id), Some(Lat), None]);
    }

    #[test]
    fn time_is_the_time_of_day_only_beside_a_date() {
        assert_eq!(Column::of_header(&["time", "date"]), [Some(TimeOfDay), Some(Taken)]);
        assert_eq!(Column::of_header(&["time"]), [Some(Taken)]);
    }
}
