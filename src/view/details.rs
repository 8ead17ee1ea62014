//! One event, in full.

use serde::{Deserialize, Serialize};

use super::{EventRow, PhotoCard};
use crate::{
    classify::Basis,
    collection::{Time, calendar},
    pipeline::Analysis,
    plot::{Extent, World},
};

const USERS_SHOWN: usize = 500;
const TIMELINE_BINS: usize = 72;
const MOST_PLACES: usize = 5000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventDetails {
    pub row: EventRow,
    /// In its type. None if that is unknown, or the user's.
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
    /// Its first and last moment, and how many photos were taken in each step between.
    pub timeline: Option<([Time; 2], Vec<u32>)>,
    /// The distinct places of its photos.
    pub places: Vec<World>,
}

impl EventDetails {
    pub fn of(analysis: &Analysis, event: u32) -> Self {
        let (photos, typer) = (analysis.photos(), analysis.typer());
        let (namer, facts, members) =
            (analysis.namer(), &analysis.events.list[event as usize], analysis.events.members.get(event));
        let edition = |&edition: &u32| {
            (edition, analysis.events.list[edition as usize].span.map_or(0, |span| calendar(span.start).year()))
        };
        let (users, places) = (photos.users_by_count(members), photos.distinct_places(members));
        let timeline = facts.span.filter(|span| span.length() > 0 && !facts.is_dated_by_upload).map(|span| {
            let times = members.iter().filter_map(|&photo| Some(photos.time(photo)? as f64));
            (
                [span.start, span.end].map(Time::local),
                Extent { from: span.start as f64, to: span.end as f64 }.histogram(times, TIMELINE_BINS),
            )
        });
        Self {
            row: EventRow::of(analysis, event),
            confidence: typer.and_then(|types| types.of_event(event).1),
            basis: typer.and_then(|types| types.basis_of_event(event)),
            deciding_words: typer.iter().flat_map(|types| types.deciding_words(event)).map(str::to_owned).collect(),
            notability: facts.notability,
            keywords: namer.keywords(event).into_iter().map(str::to_owned).collect(),
            series: facts.series.map(|series| {
                (namer.series_name(series), analysis.events.series.get(series).iter().map(edition).collect())
            }),
            doubted: members.iter().filter(|&&photo| analysis.events.doubt(photo).is_some()).count(),
            users: users.into_iter().take(USERS_SHOWN).map(|(name, count)| (name.to_owned(), count)).collect(),
            timeline,
            places: places.iter().step_by(places.len() / MOST_PLACES + 1).copied().map(World::of).collect(),
        }
    }
}

/// Some of an event's photos, counted in order of time.
pub fn photo_cards(analysis: &Analysis, event: u32, wanted: std::ops::Range<usize>) -> Vec<PhotoCard> {
    let members = analysis.events.in_order_of_time(analysis.photos(), event).into_iter();
    members.skip(wanted.start).take(wanted.len()).map(|photo| PhotoCard::of(analysis, photo)).collect()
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
