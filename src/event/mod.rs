//! What a cluster is to a person.

mod explain;
mod name;
mod notability;
mod phrases;
mod series;
mod types;

use std::sync::Arc;

pub use explain::Explainer;
pub use name::Namer;
pub use types::{Typer, Types};

use crate::{
    cluster::{
        Clustering, Join,
        clues::{Clues, Doubt, Profile},
    },
    collection::{Collection, Lists, Place, Seconds, Seen, Span, UNKNOWN_USER},
};

#[derive(Clone, Debug)]
pub struct Event {
    /// Of its plausible dates. Where none is, of its uploads; failing that, of the dates as they are.
    pub span: Option<Span>,
    pub is_dated_by_upload: bool,
    pub users: u32,
    /// From 0 to 100.
    pub notability: f32,
    pub series: Option<u32>,
    pub profile: Arc<Profile>,
}

impl Event {
    /// Where most of its photos were taken.
    pub fn place(&self) -> Option<Place> {
        self.profile.spots.first()?.point.place()
    }
}

/// Events in order of their start. An event's number, for people, is its index plus one; likewise a series'.
#[derive(Clone, Debug, Default)]
pub struct Events {
    pub list: Vec<Event>,
    pub members: Lists,
    /// The editions of each series.
    pub series: Lists,
    pub of_photo: Vec<u32>,
    /// By photo.
    pub doubts: Vec<Option<Doubt>>,
    pub joins: Vec<Join>,
    pub reached_cap: bool,
}

impl Events {
    pub fn of(photos: &Collection, clues: &Clues, clustering: Clustering) -> Self {
        let Clustering { members, profiles, doubts, joins, reached_cap } = clustering.profiled(clues);
        let mut seen = Seen::default();
        let describe = |(members, profile): (&[u32], Arc<Profile>)| {
            seen.clear();
            let users = members.iter().map(|&photo| photos.users[photo as usize]);
            let users = users.filter(|&user| user != UNKNOWN_USER && seen.insert(user)).count() as u32;
            let trusted = members.iter().filter(|&&photo| doubts[photo as usize].is_none());
            let plausible = Span::around(trusted.filter_map(|&photo| photos.time(photo)));
            Event {
                span: plausible
                    .or(profile.uploads)
                    .or_else(|| Span::around(members.iter().filter_map(|&photo| photos.time(photo)))),
                is_dated_by_upload: plausible.is_none() && profile.uploads.is_some(),
                users,
                notability: notability::of(&profile, users),
                series: None,
                profile,
            }
        };
        let mut described: Vec<Option<Event>> = members.iter().zip(profiles).map(describe).map(Some).collect();
        let mut order: Vec<u32> = (0..described.len() as u32).collect();
        order.sort_by_cached_key(|&cluster| {
            described[cluster as usize].as_ref().and_then(|event| event.span).map_or(Seconds::MAX, |span| span.start)
        });
        let mut list: Vec<Event> = order.iter().filter_map(|&cluster| described[cluster as usize].take()).collect();
        let members: Lists = order.iter().map(|&cluster| members.get(cluster).iter().copied()).collect();
        let series = series::link(&list, &clues.weeks_of_term);
        for (number, editions) in (0..).zip(series.iter()) {
            editions.iter().for_each(|&edition| list[edition as usize].series = Some(number));
        }
        Self { list, of_photo: members.list_of_each(photos.len()), members, series, doubts, joins, reached_cap }
    }
}
