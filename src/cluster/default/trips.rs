//! One person's days away from home are a trip, where no words say what the days were.

use crate::{
    cluster::clues::Profile,
    collection::{DAY, HOUR, OWNER, Point, Seconds, Span},
};

const REGION_KM: f64 = 60.0;
const LONGEST_PAUSE: Seconds = 60 * HOUR;
const LONGEST_TRIP: Seconds = 45 * DAY;
/// People move house, so any region is home while it gets this many separate visits within four months.
const VISITS_AT_HOME: usize = 4;
const MOST_REGIONS_SEARCHED: usize = 256;

struct Region {
    centre: Point,
    visits: Vec<Span>,
    /// From its first photo to its last.
    stay: Seconds,
}

/// The pairs of one user's groups, given in order of time, that follow each other on a trip.
pub fn legs(profiles: &[std::sync::Arc<Profile>], groups: &[u32]) -> Vec<(u32, u32)> {
    if groups.iter().filter(|&&group| is_plain(&profiles[group as usize])).count() < 2 {
        return Vec::new();
    }
    let dated = |&group: &u32| {
        Some((group, profiles[group as usize].span.filter(|_| profiles[group as usize].doubt.is_none())?))
    };
    let groups: Vec<(u32, Span)> = groups.iter().filter_map(dated).collect();
    let mut regions: Vec<Region> = Vec::new();
    let mut visit = |&(group, span): &(u32, Span)| {
        let point = profiles[group as usize].spots.first()?.point;
        let known = (0..regions.len())
            .take(MOST_REGIONS_SEARCHED)
            .find(|&region| regions[region].centre.chord(point) < REGION_KM);
        let region = known.unwrap_or_else(|| {
            regions.push(Region { centre: point, visits: Vec::new(), stay: 0 });
            regions.len() - 1
        });
        match regions[region].visits.last_mut() {
            Some(last) if last.gap(span) <= LONGEST_PAUSE && last.length() < LONGEST_TRIP / 2 => {
                *last = last.union(span)
            }
            _ => regions[region].visits.push(span),
        }
        regions[region].stay = regions[region].visits[0].union(span).length();
        Some(region)
    };
    let region_of: Vec<Option<usize>> = groups.iter().map(&mut visit).collect();
    // Home is where the photos go on for longest.
    let longest_stay =
        regions.iter().map(|region| region.stay).max().filter(|&longest| longest > 14 * DAY || regions.len() == 1);
    let is_home = |region: &Region, span: Span| {
        let first = region.visits.partition_point(|visit| visit.end < span.start - 120 * DAY);
        let around = region.visits[first..].iter().take_while(|visit| visit.gap(span) <= 120 * DAY);
        Some(region.stay) == longest_stay || around.take(VISITS_AT_HOME).count() == VISITS_AT_HOME
    };

    let (mut legs, mut trip) = (Vec::new(), None::<(u32, Span)>);
    // Days without a place belong to a trip only if it goes on after them.
    let mut unplaced = Vec::new();
    for (&(group, span), region) in groups.iter().zip(region_of) {
        let is_plain = is_plain(&profiles[group as usize]);
        trip = trip.filter(|&(_, so_far)| {
            is_plain && so_far.gap(span) <= LONGEST_PAUSE && so_far.union(span).length() <= LONGEST_TRIP
        });
        match (region.map(|region| is_home(&regions[region], span)), trip) {
            (Some(true), _) | (None, None) => trip = None,
            (Some(false), None) => (trip, unplaced) = (is_plain.then_some((group, span)), Vec::new()),
            (is_home, Some((first, so_far))) => {
                trip = Some((first, so_far.union(span)));
                unplaced.push(group);
                if is_home.is_some() {
                    legs.extend(unplaced.drain(..).map(|day| (first, day)));
                }
            }
        }
    }
    legs
}

fn is_plain(profile: &Profile) -> bool {
    profile.terms.is_empty() || (profile.owner() == Some(OWNER) && profile.terms.length < 0.3)
}
