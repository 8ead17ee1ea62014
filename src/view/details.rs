//! One event, or one photo, in full.

use serde::{Deserialize, Serialize};

use super::EventRow;
use crate::{
    classify::Basis,
    cluster::clues::Doubt,
    collection::{TAG_BREAK, Tally, Time, calendar, words},
    pipeline::Analysis,
    plot::Hit,
};

const PHOTOS_SHOWN: usize = 50;
const USERS_SHOWN: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhotoCard {
    pub id: String,
    pub user: String,
    pub taken: Option<Time>,
    pub doubt: Option<Doubt>,
    pub title: String,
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
            id: record.id.to_owned(),
            user: record.user.unwrap_or_default().to_owned(),
            taken: record.taken,
            doubt: analysis.events.doubts[photo as usize],
            title: words::plain(record.title).into_owned(),
            tags: record.tags.replace(TAG_BREAK, ", "),
            picture: Whereabouts::of(analysis, photo),
        }
    }

    /// Its title, or else what its file or record is called.
    pub fn caption(&self) -> String {
        if self.title.is_empty() { format!("Photo {}", self.id) } else { self.title.clone() }
    }

    /// The photo at a dot of the UT-image, with its event.
    pub fn at(analysis: &Analysis, hit: Hit) -> (Self, EventRow) {
        let photo = analysis.image.rows.get(hit.row)[hit.column as usize];
        (Self::of(analysis, photo), EventRow::of(analysis, analysis.events.of_photo[photo as usize]))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventDetails {
    pub row: EventRow,
    /// In its type.
    pub confidence: Option<f32>,
    pub basis: Option<Basis>,
    pub deciding_words: Vec<String>,
    pub notability: f32,
    pub keywords: Vec<String>,
    /// Its name, and each edition with its year.
    pub series: Option<(String, Vec<(u32, i16)>)>,
    /// How many photos have a flagged date.
    pub doubted: usize,
    /// The most active, with their numbers of photos.
    pub users: Vec<(String, usize)>,
    /// The earliest.
    pub photos: Vec<PhotoCard>,
}

impl EventDetails {
    pub fn of(analysis: &Analysis, event: u32) -> Self {
        let (photos, mut tally) = (analysis.photos(), Tally::default());
        let (namer, facts) = (analysis.namer(), &analysis.events.list[event as usize]);
        let edition = |&edition: &u32| {
            (edition, analysis.events.list[edition as usize].span.map_or(0, |span| calendar(span.start).year()))
        };
        let mut members = analysis.events.members.get(event).to_vec();
        members.sort_by_key(|&photo| (analysis.events.doubts[photo as usize].is_some(), photos.time(photo)));
        members.iter().for_each(|&photo| tally.add(photos.users[photo as usize], 1));
        let mut users: Vec<_> =
            tally.drain().into_iter().map(|(user, count)| (photos.user_name(user), count as usize)).collect();
        users.retain(|(name, _)| !name.is_empty());
        users.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        Self {
            row: EventRow::of(analysis, event),
            confidence: analysis.typer().and_then(|types| types.of_event(event).1),
            basis: analysis.typer().and_then(|types| types.basis_of_event(event)),
            deciding_words: analysis
                .typer()
                .iter()
                .flat_map(|types| types.deciding_words(event))
                .map(str::to_owned)
                .collect(),
            notability: facts.notability,
            keywords: namer.keywords(event).into_iter().map(str::to_owned).collect(),
            series: facts.series.map(|series| {
                (namer.series_name(series), analysis.events.series.get(series).iter().map(edition).collect())
            }),
            doubted: members.iter().filter(|&&photo| analysis.events.doubts[photo as usize].is_some()).count(),
            users: users.into_iter().take(USERS_SHOWN).map(|(name, count)| (name.to_owned(), count)).collect(),
            photos: members.into_iter().take(PHOTOS_SHOWN).map(|photo| PhotoCard::of(analysis, photo)).collect(),
        }
    }
}

/// The events that came nearest to joining one, each with why it did not. `chosen` comes first, however far it is.
pub fn neighbours(analysis: &Analysis, event: u32, chosen: Option<u32>) -> Vec<(EventRow, String)> {
    let (explainer, chosen) = (analysis.explainer(), chosen.filter(|&chosen| chosen != event));
    let others = explainer.neighbours(event).into_iter().filter(|&other| Some(other) != chosen);
    chosen
        .into_iter()
        .chain(others)
        .map(|other| (EventRow::of(analysis, other), explainer.why_apart(event, other)))
        .collect()
}
