//! The event list.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Order, Whereabouts};
use crate::{
    collection::Span,
    import::counted,
    pipeline::Analysis,
    plot::{Ink, Marker, World},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EventRow {
    pub event: u32,
    /// That of one of its photos, by which edits name it.
    pub key: u64,
    pub name: String,
    /// None until types are found; empty if unknown.
    pub event_type: Option<String>,
    pub type_ink: Ink,
    pub span: Option<Span>,
    pub is_dated_by_upload: bool,
    pub is_corrected: bool,
    pub town: Option<String>,
    pub photos: usize,
    pub users: usize,
    pub cover: Option<Whereabouts>,
}

impl EventRow {
    pub fn of(analysis: &Analysis, event: u32) -> Self {
        let (namer, town) = (analysis.namer(), analysis.namer().town(event));
        let (facts, (type_ink, event_type)) = (&analysis.events.list[event as usize], analysis.ink_and_type(event));
        Self {
            event,
            key: analysis.key_of_event(event),
            name: namer.name_in(event, town),
            town: town.map(str::to_owned),
            is_dated_by_upload: facts.is_dated_by_upload,
            is_corrected: facts.corrected.is_some(),
            event_type: analysis.types.as_ref().map(|_| event_type.to_owned()),
            type_ink,
            span: facts.span,
            photos: analysis.events.members.get(event).len(),
            users: facts.users as usize,
            cover: cover(analysis, event).and_then(|photo| Whereabouts::of(analysis, photo)),
        }
    }

    pub fn dates(&self) -> String {
        let uploaded = if self.is_dated_by_upload { "Uploaded " } else { "" };
        self.span.map_or_else(|| "No date".to_owned(), |span| format!("{uploaded}{span}"))
    }

    /// `8–11 Dec 2010 · Lyon · 578 photos · 90 users`
    pub fn facts(&self) -> String {
        let users = (self.users > 0).then(|| counted(self.users, "user"));
        // One person's events would all say "1 user".
        let parts = [
            Some(self.dates()),
            self.town.clone(),
            Some(counted(self.photos, "photo")),
            users.filter(|_| self.users > 1 || self.cover.is_none()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

/// A dropped picture from the middle of the event, where it is in full swing.
fn cover(analysis: &Analysis, event: u32) -> Option<u32> {
    let (members, pictures) = (analysis.events.members.get(event), &analysis.library.pictures);
    let from_the_middle =
        || members[members.len() / 2..].iter().chain(members).copied().take_while(|_| !pictures.is_empty());
    let decodable = from_the_middle().find(|&photo| pictures.decodable(photo).is_some());
    decodable.or_else(|| from_the_middle().find(|&photo| pictures.of(photo).is_some()))
}

/// Some neighbouring rows of a listing, and what holds for all of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    pub total: usize,
    pub first: usize,
    pub rows: Vec<EventRow>,
    pub order: Order,
    pub unlikely: usize,
    pub types: Vec<(String, Ink, usize)>,
}

#[derive(Default)]
pub struct Listing {
    pub order: Order,
    pub events: Vec<u32>,
    /// How many clusters pass the filter but are unlikely to be events, whether they are listed or not.
    pub unlikely: usize,
    /// How many events each type would have, were it chosen.
    pub types: Vec<(String, Ink, usize)>,
}

impl Listing {
    pub fn rows(&self, analysis: &Analysis, wanted: Range<usize>) -> Rows {
        let first = wanted.start.min(self.events.len().saturating_sub(wanted.len()));
        let rows =
            self.events.iter().skip(first).take(wanted.len()).map(|&event| EventRow::of(analysis, event)).collect();
        Rows {
            total: self.events.len(),
            first,
            rows,
            order: self.order,
            unlikely: self.unlikely,
            types: self.types.clone(),
        }
    }

    pub fn position(&self, event: u32) -> Option<usize> {
        self.events.iter().position(|&own| own == event)
    }

    /// The event `steps` rows from `event`, or from before the first row.
    pub fn stepped(&self, event: Option<u32>, steps: isize) -> Option<u32> {
        let from = event.and_then(|event| self.position(event)).map_or(-1, |row| row as isize);
        self.events.get((from.saturating_add(steps).max(0) as usize).min(self.events.len().checked_sub(1)?)).copied()
    }

    /// By event.
    pub fn matches(&self, analysis: &Analysis) -> Vec<bool> {
        let mut matches = vec![false; analysis.events.list.len()];
        self.events.iter().for_each(|&event| matches[event as usize] = true);
        matches
    }

    /// For those that have a place.
    pub fn markers(&self, analysis: &Analysis) -> Vec<Marker> {
        let marker = |&event: &u32| {
            let (at, photos) = (
                World::of(analysis.events.list[event as usize].place()?),
                analysis.events.members.get(event).len() as u32,
            );
            Some(Marker { event, at, photos, ink: analysis.ink_and_type(event).0 })
        };
        self.events.iter().filter_map(marker).collect()
    }
}
