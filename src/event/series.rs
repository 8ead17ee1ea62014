//! Editions of a recurring event: a telling word that returns to one place in one season.

use super::Event;
use crate::collection::{DAY, Lists, Seconds, YEAR, in_batches};

const SEASON: Seconds = 28 * DAY;
const SAME_PLACE_KM: f64 = 30.0;
const KEY_TERMS: usize = 4;
const LIGHTEST_KEY: f32 = 0.06;
/// Of a word's use at that place. A landmark's name is used all year, and stays far below.
const LEAST_SHARE_IN_SEASON: f32 = 0.6;
/// Otherwise the word is mostly used for other things.
const MOST_WEEKS_AN_EDITION: f32 = 2.5;
const LEAST_COSINE: f32 = 0.2;
/// Two events can share a season and a word by chance, so a series of two must be more alike.
const LEAST_COSINE_OF_TWO: f32 = 0.5;
/// A word is tried in this many places and seasons.
const MOST_SEEDS: usize = 32;

/// The editions of each series, in order of time; the series in order of their first edition.
pub fn link(events: &[Event], weeks_of_term: &[f32]) -> Lists {
    let mut uses: Vec<(u32, u32)> = Vec::new();
    in_batches((0..).zip(events).filter(|(_, event)| event.span.is_some()), |(number, event)| {
        let keys = event.profile.terms.ranked_keys().into_iter().take(KEY_TERMS).filter(|of| of.weight >= LIGHTEST_KEY);
        uses.extend(keys.map(|of| (of.term(), number)));
    });
    let (by_term, mut proposals) = (Lists::grouped(weeks_of_term.len(), uses.iter().copied()), Vec::new());
    // Most words can be ruled out by their count and their first and last use, before any profile is looked at.
    let may_recur = |&(uses, &weeks): &(&[u32], &f32)| match *uses {
        [first, .., last] => {
            weeks <= MOST_WEEKS_AN_EDITION * uses.len() as f32
                && apart(&events[last as usize], &events[first as usize]) > YEAR / 2
        }
        _ => false,
    };
    in_batches(by_term.iter().zip(weeks_of_term).filter(may_recur), |(uses, &weeks)| {
        let own = propose(events, uses.to_vec());
        if weeks <= MOST_WEEKS_AN_EDITION * own.iter().map(Vec::len).sum::<usize>() as f32 {
            proposals.extend(own);
        }
    });
    let strength =
        |editions: &Vec<u32>| editions.iter().map(|&edition| events[edition as usize].notability).sum::<f32>() as u32;
    proposals.sort_by_cached_key(|editions| std::cmp::Reverse(strength(editions)));

    // Several words propose each series. The strongest founds it, and the others add the years that it lacks.
    let (mut series, mut series_of) = (Vec::<Vec<u32>>::new(), vec![None; events.len()]);
    for editions in proposals {
        let number = editions.iter().find_map(|&edition| series_of[edition as usize]).unwrap_or_else(|| {
            series.push(Vec::new());
            series.len() - 1
        });
        for edition in editions {
            let is_new_year = series[number]
                .iter()
                .all(|&other| apart(&events[edition as usize], &events[other as usize]).abs() > YEAR / 2);
            if is_new_year && series_of[edition as usize].is_none() {
                series_of[edition as usize] = Some(number);
                series[number].push(edition);
            }
        }
    }
    series.iter_mut().for_each(|editions| editions.sort_unstable());
    series.sort_unstable();
    series.into_iter().collect()
}

fn apart(one: &Event, other: &Event) -> Seconds {
    one.span.zip(other.span).map_or(0, |(one, other)| one.start - other.start)
}

/// Among the events that use one word.
fn propose(events: &[Event], mut left: Vec<u32>) -> Vec<Vec<u32>> {
    let event = |number: u32| &events[number as usize];
    left.sort_by(|&a, &b| event(b).notability.total_cmp(&event(a).notability));
    let (all, mut proposals) = (left.clone(), Vec::new());
    for _ in 0..MOST_SEEDS {
        let Some(seed) = left.first().map(|&seed| event(seed)).filter(|seed| can_be_an_edition(seed)) else { break };
        let is_here = |&other: &u32| {
            let spots = seed.profile.spots.first().zip(event(other).profile.spots.first());
            spots.is_none_or(|(one, other)| one.point.chord(other.point) < SAME_PLACE_KM)
        };
        let years_away = |other: u32| (apart(event(other), seed) + YEAR / 2).div_euclid(YEAR);
        let is_in_season = |&other: &u32| (apart(event(other), seed) - years_away(other) * YEAR).abs() <= SEASON;
        let here: Vec<u32> = all.iter().copied().filter(is_here).collect();
        let use_by = |number: u32| event(number).users.max(1) as f32;
        let in_season: f32 = here.iter().copied().filter(is_in_season).map(use_by).sum();
        if in_season < LEAST_SHARE_IN_SEASON * here.iter().copied().map(use_by).sum::<f32>() {
            left.retain(|other| !is_here(other));
            continue;
        }
        let is_alike = |other: &Event| seed.profile.terms.cosine(&other.profile.terms) >= LEAST_COSINE;
        let mut editions: Vec<u32> = here
            .into_iter()
            .filter(|other| is_in_season(other) && can_be_an_edition(event(*other)) && is_alike(event(*other)))
            .collect();
        // Stable, so the most notable of each year stays.
        editions.sort_by_key(|&edition| years_away(edition));
        editions.dedup_by_key(|&mut edition| years_away(edition));
        let is_series = match editions[..] {
            [one, other] => event(one).profile.terms.cosine(&event(other).profile.terms) >= LEAST_COSINE_OF_TWO,
            _ => editions.len() > 2,
        };
        proposals.extend(is_series.then_some(editions));
        left.retain(|other| !is_here(other));
    }
    proposals
}

fn can_be_an_edition(event: &Event) -> bool {
    event.profile.photos > 2 || event.users > 1
}
