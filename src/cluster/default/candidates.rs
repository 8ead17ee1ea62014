//! Which pairs of groups are worth judging. Groups are filed by key in order of time, and each meets only the few
//! before it in each file. Joins are transitive and rounds repeat, so a crowd still becomes one event.

use hashbrown::HashMap;

use super::judge::{self, FURTHEST_STRAY, NEAR};
use crate::{
    cluster::clues::{Doubt, Profile},
    collection::{Lists, Seconds, Span, YEAR, calendar},
};

const NEIGHBOURS: usize = 6;
/// A group with a wrong date meets this many in each file, on either side of its likeliest time.
const WIDER: usize = 24;
const KEY_TERMS: usize = 8;
const LIGHTEST_KEY: f32 = 0.04;
const CELL_KM: f64 = 1.0;

pub type Pairs = Vec<(u32, u32)>;

/// `groups` are the live ones, in order of time.
pub struct Candidates<'a> {
    pub profiles: &'a [Profile],
    pub groups: &'a [u32],
    pub term_count: usize,
    pub user_count: usize,
}

impl Candidates<'_> {
    fn profile(&self, group: u32) -> &Profile {
        &self.profiles[group as usize]
    }

    fn is_within(&self, (one, other): (u32, u32), reach: Seconds) -> bool {
        self.profile(one).span.zip(self.profile(other).span).is_none_or(|(one, other)| one.gap(other) <= reach)
    }

    fn by_owner(&self) -> Lists {
        let owned: Vec<_> =
            self.groups.iter().filter_map(|&group| Some((self.profile(group).owner()?, group))).collect();
        Lists::grouped(self.user_count, owned.iter().copied())
    }

    fn key_terms(&self, group: u32) -> impl Iterator<Item = u32> {
        let ranked = self.profile(group).terms.ranked().into_iter().take(KEY_TERMS);
        ranked.take_while(|of| of.weight >= LIGHTEST_KEY).map(|of| of.term)
    }

    fn by_term(&self) -> Lists {
        let keyed: Vec<_> =
            self.groups.iter().flat_map(|&group| self.key_terms(group).map(move |term| (term, group))).collect();
        Lists::grouped(self.term_count, keyed.iter().copied())
    }

    /// Two grids, so that few near spots are parted by the edges of both.
    fn by_place(&self) -> Lists {
        let (mut cells, mut keyed) = (HashMap::new(), Vec::new());
        for &group in self.groups {
            for (spot, grid) in self.profile(group).spots.iter().take(3).flat_map(|spot| [(spot, 0), (spot, 1)]) {
                let next = cells.len() as u32;
                keyed.push((
                    *cells.entry((spot.point.cell(CELL_KM, 0.5 * f64::from(grid)), grid)).or_insert(next),
                    group,
                ));
            }
        }
        Lists::grouped(cells.len(), keyed.iter().copied())
    }

    fn add_neighbours(&self, files: &Lists, count: usize, reach: Seconds, pairs: &mut Pairs) {
        for file in files.iter() {
            for (position, &group) in file.iter().enumerate() {
                let earlier = file[position.saturating_sub(count)..position].iter().map(|&earlier| (earlier, group));
                pairs.extend(earlier.filter(|&pair| pair.0 != group && self.is_within(pair, reach)));
            }
        }
    }

    pub fn of_one_user(&self) -> Pairs {
        let mut pairs = Vec::new();
        self.add_neighbours(&self.by_owner(), 3, NEAR, &mut pairs);
        pairs
    }

    pub fn near(&self) -> Pairs {
        let mut pairs = self.of_one_user();
        self.add_neighbours(&self.by_term(), NEIGHBOURS, NEAR, &mut pairs);
        self.add_neighbours(&self.by_place(), NEIGHBOURS, NEAR, &mut pairs);
        pairs
    }

    /// With `strays`, also groups whose dates show no fault of their own.
    pub fn of_wrong_dates(&self, strays: bool) -> Pairs {
        let (by_term, mut pairs) = (self.by_term(), Vec::new());
        for &group in self.groups {
            let Some(likeliest) = likeliest_time(self.profile(group)) else { continue };
            for file in self.key_terms(group).map(|term| by_term.get(term)) {
                let at = file.partition_point(|&other| start(self.profile(other)) < likeliest);
                let around = &file[at.saturating_sub(WIDER)..file.len().min(at + WIDER / 4)];
                pairs.extend(around.iter().filter(|&&other| other != group).map(|&other| (other, group)));
            }
        }
        if strays {
            self.add_neighbours(&by_term, 3, FURTHEST_STRAY, &mut pairs);
            let in_one_upload = |&(one, other): &(u32, u32)| {
                let (one, other) = (self.profile(one), self.profile(other));
                one.owner() == other.owner()
                    && one.uploads.zip(other.uploads).is_some_and(|(one, other)| one.gap(other) <= NEAR)
            };
            pairs.extend(
                by_term.iter().filter(|file| file.len() == 2).map(|file| (file[0], file[1])).filter(in_one_upload),
            );
        }
        pairs
    }
}

pub fn start(profile: &Profile) -> Seconds {
    profile.span.map_or(Seconds::MAX, |span| span.start)
}

/// For a group whose own date may be wrong: a time not long after its event.
fn likeliest_time(profile: &Profile) -> Option<Seconds> {
    let own_year = || profile.span.map(|span| calendar(span.start).year());
    let other_year = profile.stated_year.filter(|&year| Some(year) != own_year());
    let end_of_year = other_year.map(|year| (i64::from(year) - 1969) * YEAR);
    let upload = profile.uploads.map(|uploads: Span| uploads.end);
    match profile.doubt {
        Some(Doubt::Missing) if upload.is_none() => end_of_year.or(Some(Seconds::MAX)),
        Some(_) => [upload, end_of_year].into_iter().flatten().min().or(Some(Seconds::MAX)),
        None if other_year.is_some() => [upload, end_of_year].into_iter().flatten().min(),
        None => judge::span_a_year_on(profile).map(|span| span.end),
    }
}
