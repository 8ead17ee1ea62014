//! The event list.

use std::{cmp::Reverse, ops::Range};

use serde::{Deserialize, Serialize};

use super::Whereabouts;
use crate::{collection::Span, pipeline::Analysis};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    #[default]
    Notability,
    Users,
    Photos,
    Date,
}

impl Order {
    pub const ALL: [Self; 4] = [Self::Notability, Self::Users, Self::Photos, Self::Date];

    pub fn label(self) -> &'static str {
        match self {
            Self::Notability => "Most notable",
            Self::Users => "Most users",
            Self::Photos => "Most photos",
            Self::Date => "By date",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EventRow {
    pub event: u32,
    pub name: String,
    /// None until types are found; empty if unknown.
    pub event_type: Option<String>,
    pub span: Option<Span>,
    pub is_dated_by_upload: bool,
    pub town: Option<String>,
    pub photos: usize,
    pub users: usize,
    pub cover: Option<Whereabouts>,
}

impl EventRow {
    pub fn of(analysis: &Analysis, event: u32) -> Self {
        let (namer, town) = (analysis.namer(), analysis.namer().town(event));
        let facts = &analysis.events.list[event as usize];
        Self {
            event,
            name: namer.name_in(event, town),
            town: town.map(str::to_owned),
            is_dated_by_upload: facts.is_dated_by_upload,
            event_type: analysis.typer().map(|types| types.of_event(event).0.to_owned()),
            span: facts.span,
            photos: analysis.events.members.get(event).len(),
            users: facts.users as usize,
            cover: cover(analysis, event).and_then(|photo| Whereabouts::of(analysis, photo)),
        }
    }
}

/// A dropped picture from the middle of the event, where it is in full swing.
fn cover(analysis: &Analysis, event: u32) -> Option<u32> {
    let (members, pictures) = (analysis.events.members.get(event), &analysis.library.pictures);
    let from_the_middle =
        || members[members.len() / 2..].iter().chain(members).copied().take_while(|_| !pictures.is_empty());
    from_the_middle()
        .find(|&photo| pictures.decodable(photo).is_some())
        .or_else(|| from_the_middle().find(|&photo| pictures.of(photo).is_some()))
}

/// Some neighbouring rows of a listing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    pub total: usize,
    pub first: usize,
    pub rows: Vec<EventRow>,
}

pub struct Listing {
    pub order: Order,
    events: Vec<u32>,
}

impl Listing {
    pub fn of(analysis: &Analysis, order: Order) -> Self {
        let all = &analysis.events;
        let mut events: Vec<u32> = (0..all.list.len() as u32).collect();
        match order {
            Order::Notability => events.sort_by_key(|&event| Reverse(all.list[event as usize].notability.to_bits())),
            Order::Users => {
                events.sort_by_key(|&event| Reverse((all.list[event as usize].users, all.members.get(event).len())))
            }
            Order::Photos => events.sort_by_key(|&event| Reverse(all.members.get(event).len())),
            Order::Date => {}
        }
        Self { order, events }
    }

    pub fn rows(&self, analysis: &Analysis, wanted: Range<usize>) -> Rows {
        let events = self.events.iter().skip(wanted.start).take(wanted.len());
        Rows {
            total: self.events.len(),
            first: wanted.start,
            rows: events.map(|&event| EventRow::of(analysis, event)).collect(),
        }
    }

    pub fn position(&self, event: u32) -> Option<usize> {
        self.events.iter().position(|&own| own == event)
    }
}
