//! Which pairs of groups are worth judging. Groups are filed by key in order of time, and each meets only the few
//! before it in each file. Joins are transitive and rounds repeat, so a crowd still becomes one event.

use std::sync::Arc;

use hashbrown::HashMap;

use super::judge::{self, FURTHEST_STRAY, LATE, NEAR, WIDEST_EVENT_KM};
use crate::{
    cluster::clues::{Doubt, Profile, Weighted},
    collection::{Lists, Point, Seconds, Seen, Span, YEAR, calendar},
};

const NEIGHBOURS: usize = 6;
/// A group with a wrong date meets this many in each file before its likeliest time, and a quarter as many after.
const WIDER: usize = 24;
const CELL_KM: f64 = 1.0;

pub type Pairs = Vec<(u32, u32)>;

/// Enough of a group to rule most pairs out without reaching for its profile.
struct Card {
    group: u32,
    span: Option<Span>,
    /// Its main spot, and the distance to the furthest of the others.
    disc: Option<(Point, f64)>,
}

impl Card {
    fn start(&self) -> Seconds {
        self.span.map_or(Seconds::MAX, |span| span.start)
    }

    fn is_soon(&self, other: &Self, reach: Seconds) -> bool {
        self.span.zip(other.span).is_none_or(|(own, other)| own.gap(other) <= reach)
    }

    fn is_close(&self, other: &Self) -> bool {
        self.disc.zip(other.disc).is_none_or(|(own, other)| own.0.chord(other.0) <= WIDEST_EVENT_KM + own.1 + other.1)
    }
}

/// Files hold positions in `cards`, which are in order of time.
pub struct Candidates<'a> {
    profiles: &'a [Arc<Profile>],
    cards: Vec<Card>,
    term_count: usize,
    user_count: usize,
}

impl<'a> Candidates<'a> {
    pub fn new(profiles: &'a [Arc<Profile>], groups: &[u32], term_count: usize, user_count: usize) -> Self {
        let card = |&group: &u32| {
            let Profile { span, spots, .. } = &*profiles[group as usize];
            let disc = spots.first().map(|main| {
                (main.point, spots[1..].iter().map(|spot| spot.point.chord(main.point)).fold(0.0, f64::max))
            });
            Card { group, span: *span, disc }
        };
        let mut cards: Vec<Card> = groups.iter().map(card).collect();
        cards.sort_by_key(Card::start);
        Self { profiles, cards, term_count, user_count }
    }

    fn profiles(&self) -> impl Iterator<Item = (u32, &'a Profile)> {
        (0..).zip(self.cards.iter().map(|card| &*self.profiles[card.group as usize]))
    }

    fn by_owner(&self) -> Lists {
        let owned: Vec<_> = self.profiles().filter_map(|(card, profile)| Some((profile.owner()?, card))).collect();
        Lists::grouped(self.user_count, owned.iter().copied())
    }

    /// Each user's groups in order of time.
    pub fn groups_by_owner(&self) -> Lists {
        self.by_owner().iter().map(|file| file.iter().map(|&card| self.cards[card as usize].group)).collect()
    }

    fn by_term(&self, is_wanted: impl Fn(&&Weighted) -> bool + Copy) -> Lists {
        let keyed = self
            .profiles()
            .flat_map(|(card, profile)| profile.terms.keys().filter(is_wanted).map(move |of| (of.term, card)));
        Lists::grouped(self.term_count, keyed.collect::<Vec<_>>().iter().copied())
    }

    /// Two grids, so that few near spots are parted by the edges of both.
    fn by_place(&self) -> Lists {
        let (mut cells, mut keyed) = (HashMap::new(), Vec::new());
        for (card, profile) in self.profiles() {
            for (spot, grid) in profile.spots.iter().take(3).flat_map(|spot| [(spot, 0), (spot, 1)]) {
                let next = cells.len() as u32;
                keyed.push((
                    *cells.entry((spot.point.cell(CELL_KM, 0.5 * f64::from(grid)), grid)).or_insert(next),
                    card,
                ));
            }
        }
        Lists::grouped(cells.len(), keyed.iter().copied())
    }

    fn add_neighbours(&self, files: &Lists, count: usize, may_join: impl Fn(&Card, &Card) -> bool, pairs: &mut Pairs) {
        for file in files.iter() {
            for (position, card) in file.iter().map(|&card| &self.cards[card as usize]).enumerate().skip(1) {
                let earlier =
                    file[position.saturating_sub(count)..position].iter().map(|&earlier| &self.cards[earlier as usize]);
                pairs.extend(
                    earlier.filter(|earlier| may_join(earlier, card)).map(|earlier| (earlier.group, card.group)),
                );
            }
        }
    }

    pub fn of_one_user(&self) -> Pairs {
        let mut pairs = Vec::new();
        self.add_neighbours(&self.by_owner(), 3, |one, other| one.is_soon(other, NEAR), &mut pairs);
        pairs
    }

    pub fn near(&self) -> Pairs {
        let mut pairs = self.of_one_user();
        for files in [self.by_term(|of| of.is_public), self.by_place()] {
            self.add_neighbours(
                &files,
                NEIGHBOURS,
                |one, other| one.is_soon(other, NEAR) && one.is_close(other),
                &mut pairs,
            );
        }
        pairs
    }

    /// With `strays`, also groups whose dates show no fault of their own.
    pub fn of_wrong_dates(&self, strays: bool) -> Pairs {
        let suspects: Vec<_> =
            self.profiles().filter_map(|(card, profile)| Some((card, profile, likeliest_time(profile)?))).collect();
        let mut wanted = Seen::default();
        suspects.iter().flat_map(|(_, profile, _)| profile.terms.keys()).for_each(|of| _ = wanted.insert(of.term));
        let (by_term, mut pairs) = (self.by_term(|of| strays || wanted.contains(of.term)), Vec::new());
        for (card, profile, likeliest) in suspects {
            let card = &self.cards[card as usize];
            for file in profile.terms.keys().map(|of| by_term.get(of.term)) {
                let at = file.partition_point(|&other| self.cards[other as usize].start() < likeliest);
                let around = file[at.saturating_sub(WIDER)..file.len().min(at + WIDER / 4)]
                    .iter()
                    .map(|&other| &self.cards[other as usize]);
                pairs.extend(around.filter(|other| other.is_close(card)).map(|other| (other.group, card.group)));
            }
        }
        if strays {
            let is_stray = |one: &Card, other: &Card| {
                one.is_soon(other, FURTHEST_STRAY) && !one.is_soon(other, NEAR) && one.is_close(other)
            };
            self.add_neighbours(&by_term, 3, is_stray, &mut pairs);
            for (card, profile) in self.profiles().filter(|(_, profile)| profile.users.len() <= 1) {
                let card = &self.cards[card as usize];
                let Some(upload) = profile
                    .uploads
                    .map(|uploads| uploads.end)
                    .filter(|upload| upload.saturating_sub(card.start()) > LATE)
                else {
                    continue;
                };
                for file in profile.terms.keys().map(|of| by_term.get(of.term)) {
                    let before = file[..file.partition_point(|&other| self.cards[other as usize].start() <= upload)]
                        .iter()
                        .rev()
                        .take(2);
                    let just_before = before
                        .map(|&other| &self.cards[other as usize])
                        .filter(|other| upload - other.start() <= 2 * LATE);
                    pairs.extend(
                        just_before.filter(|other| other.is_close(card)).map(|other| (other.group, card.group)),
                    );
                }
            }
        }
        pairs
    }
}

/// For a group whose own date may be wrong: a time not long after its event.
fn likeliest_time(profile: &Profile) -> Option<Seconds> {
    let own_year = || profile.span.map(|span| calendar(span.start).year());
    let other_year = profile.stated_year.filter(|&year| Some(year) != own_year());
    let end_of_year = other_year.map(|year| (i64::from(year) - 1969) * YEAR);
    let earliest_bound = profile.uploads.map(|uploads| uploads.end).into_iter().chain(end_of_year).min();
    match profile.doubt.or(other_year.map(|_| Doubt::WrongYear)) {
        Some(_) => earliest_bound.or(Some(Seconds::MAX)),
        None => judge::span_a_year_on(profile).map(|span| span.end),
    }
}
