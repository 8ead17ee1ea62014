//! One event, or one photo, in full.

use serde::{Deserialize, Serialize};

use super::EventRow;
use crate::{
    collection::{TAG_BREAK, Tally, Time, words},
    pipeline::Analysis,
    plot::Hit,
};

const PHOTOS_SHOWN: usize = 50;
const USERS_SHOWN: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhotoCard {
    pub id: String,
    pub user: String,
    pub taken: Option<Time>,
    pub title: String,
    pub tags: String,
}

impl PhotoCard {
    fn of(analysis: &Analysis, photo: u32) -> Self {
        let record = analysis.photos().photo(photo);
        Self {
            id: record.id.to_owned(),
            user: record.user.unwrap_or_default().to_owned(),
            taken: record.taken,
            title: words::plain(record.title).into_owned(),
            tags: record.tags.replace(TAG_BREAK, ", "),
        }
    }

    /// The photo at a dot of the UT-image, with its event.
    pub fn at(analysis: &Analysis, hit: Hit) -> (Self, EventRow) {
        let photo = analysis.image.rows.get(hit.row)[hit.column as usize];
        (
            Self::of(analysis, photo),
            EventRow::of(analysis, analysis.events.of_photo[photo as usize], &mut Tally::default()),
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventDetails {
    pub row: EventRow,
    /// The most active, with their numbers of photos.
    pub users: Vec<(String, usize)>,
    /// The earliest.
    pub photos: Vec<PhotoCard>,
}

impl EventDetails {
    pub fn of(analysis: &Analysis, event: u32) -> Self {
        let (photos, mut tally) = (analysis.photos(), Tally::default());
        let mut members = analysis.events.members.get(event).to_vec();
        members.sort_by_key(|&photo| photos.time(photo));
        members.iter().for_each(|&photo| tally.add(photos.users[photo as usize], 1));
        let mut users: Vec<_> =
            tally.drain().into_iter().map(|(user, count)| (photos.user_name(user), count as usize)).collect();
        users.retain(|(name, _)| !name.is_empty());
        users.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        Self {
            row: EventRow::of(analysis, event, &mut tally),
            users: users.into_iter().take(USERS_SHOWN).map(|(name, count)| (name.to_owned(), count)).collect(),
            photos: members.into_iter().take(PHOTOS_SHOWN).map(|photo| PhotoCard::of(analysis, photo)).collect(),
        }
    }
}
