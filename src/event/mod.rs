//! What a cluster is to a person.

mod corrections;
mod explain;
mod name;
mod notability;
mod phrases;
mod series;
mod types;

use std::sync::Arc;

pub use corrections::{Corrected, Corrections, Corrector};
pub use explain::Explainer;
pub use name::{Namer, plain_name};
pub use types::{Typer, Types};

use self::corrections::Regrouped;
use crate::{
    cluster::{
        Clustering,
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
    pub corrected: Option<Arc<Corrected>>,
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
    /// As the method left it, with its profiles.
    pub clustering: Arc<Clustering>,
}

impl Events {
    pub fn doubt(&self, photo: u32) -> Option<Doubt> {
        self.clustering.doubts[photo as usize]
    }

    /// Photos with a flagged date or none come last.
    pub fn in_order_of_time(&self, photos: &Collection, event: u32) -> Vec<u32> {
        let mut members = self.members.get(event).to_vec();
        members.sort_by_cached_key(|&photo| {
            (self.doubt(photo).is_some(), photos.time(photo).unwrap_or(Seconds::MAX), photos.keys[photo as usize])
        });
        members
    }

    pub fn of(photos: &Collection, clues: &Clues, clustering: Arc<Clustering>, corrections: &Corrections) -> Self {
        let (groups, doubts, mut seen) =
            (corrections.regroup(photos, &clustering.members), &clustering.doubts, Seen::default());
        let members_of = |group: usize| match &groups[group] {
            Regrouped::Untouched(cluster) => clustering.members.get(*cluster),
            Regrouped::Changed(members, _) => members.as_slice(),
        };
        let describe = |group: usize| {
            let members = members_of(group);
            let (profile, corrected) = match &groups[group] {
                Regrouped::Untouched(cluster) => (clustering.profiles[*cluster as usize].clone(), None),
                Regrouped::Changed(_, corrected) => (clues.profile(members, doubts, &mut seen), corrected.clone()),
            };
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
                corrected,
            }
        };
        let mut described: Vec<Option<Event>> = (0..groups.len()).map(describe).map(Some).collect();
        let mut order: Vec<u32> = (0..described.len() as u32).collect();
        order.sort_by_cached_key(|&cluster| {
            described[cluster as usize].as_ref().and_then(|event| event.span).map_or(Seconds::MAX, |span| span.start)
        });
        let mut list: Vec<Event> = order.iter().filter_map(|&cluster| described[cluster as usize].take()).collect();
        let members: Lists = order.iter().map(|&cluster| members_of(cluster as usize).iter().copied()).collect();
        let series = series::link(&list, &clues.weeks_of_term);
        for (number, editions) in (0..).zip(series.iter()) {
            editions.iter().for_each(|&edition| list[edition as usize].series = Some(number));
        }
        Self { list, of_photo: members.list_of_each(photos.len()), members, series, clustering }
    }
}
