//! One photo, in full.

use serde::{Deserialize, Serialize};

use super::EventRow;
use crate::{
    cluster::clues::Doubt,
    collection::{TAG_BREAK, Time, words},
    pipeline::Analysis,
    plot::Hit,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhotoCard {
    pub key: u64,
    pub id: String,
    pub user: String,
    pub taken: Option<Time>,
    pub doubt: Option<Doubt>,
    pub title: String,
    pub description: String,
    pub tags: String,
    pub picture: Option<Whereabouts>,
}

/// Where a photo's picture is.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Whereabouts {
    Dropped { handle: u32, path: String },
    Web(String),
}

impl Whereabouts {
    pub fn of(analysis: &Analysis, photo: u32) -> Option<Self> {
        let dropped = analysis
            .library
            .pictures
            .of(photo)
            .filter(|picture| picture.is_at_hand())
            .map(|picture| Self::Dropped { handle: picture.handle, path: picture.path.clone() });
        let address = analysis.photos().addresses.get(photo);
        dropped.or_else(|| address.contains("://").then(|| Self::Web(address.to_owned())))
    }

    pub fn address(&self) -> Option<&str> {
        if let Self::Web(address) = self { Some(address) } else { None }
    }
}

impl PhotoCard {
    pub fn of(analysis: &Analysis, photo: u32) -> Self {
        let record = analysis.photos().photo(photo);
        Self {
            key: analysis.photos().keys[photo as usize],
            id: record.id.to_owned(),
            user: record.user.unwrap_or_default().to_owned(),
            taken: record.taken,
            doubt: analysis.events.doubt(photo),
            title: words::plain(record.title).into_owned(),
            description: words::plain(record.description).into_owned(),
            tags: record.tags.replace(TAG_BREAK, ", "),
            picture: Whereabouts::of(analysis, photo),
        }
    }

    pub fn has_text(&self) -> bool {
        !(self.title.is_empty() && self.description.is_empty() && self.tags.is_empty())
    }

    /// Its title, or else what its file or record is called.
    pub fn caption(&self) -> String {
        if self.title.is_empty() { format!("Photo {}", self.id) } else { self.title.clone() }
    }

    /// The photo at a place in the UT-image, with its event.
    pub fn at(analysis: &Analysis, hit: Hit) -> Option<(Self, EventRow)> {
        analysis.image.user_of_row.get(hit.row as usize)?;
        let photo = *analysis.image.rows.get(hit.row).get(hit.column as usize)?;
        Some((Self::of(analysis, photo), EventRow::of(analysis, analysis.events.of_photo[photo as usize])))
    }
}
