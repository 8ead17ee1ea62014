//! Which pairs of groups are worth judging. Groups are filed by key in order of time, and each meets only the few
//! before it in each file. Joins are transitive and rounds repeat, so a crowd still becomes one event.

use std::sync::Arc;

use hashbrown::HashMap;

use super::{
    judge::{NEAR, WIDEST_EVENT_KM},
    wrong_dates::{FURTHEST_STRAY, LATE, span_a_year_on},
};
use crate::{
    cluster::clues::{Doubt, Profile, Weighted},
    collection::{Lists, Point, Seconds, Seen, Span, YEAR, calendar, in_batches},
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
        let mut cards = Vec::with_capacity(groups.len());
        in_batches(groups, |group| cards.push(card(group)));
        cards.sort_by_cached_key(Card::start);
        Self { profiles, cards, term_count, user_count }
    }

    fn profiles(&self) -> impl Iterator<Item = (u32, &'a Profile)> {
        (0..).zip(self.cards.iter().map(|card| &*self.profiles[card.group as usize]))
    }

    fn by_owner(&self) -> Lists {
        let mut owned = Vec::with_capacity(self.cards.len());
        in_batches(self.profiles(), |(card, profile)| owned.extend(profile.owner().map(|owner| (owner, card))));
        Lists::grouped(self.user_count, owned.iter().copied())
    }

    /// Each user's groups in order of time.
    pub fn groups_by_owner(&self) -> Lists {
        self.by_owner().iter().map(|file| file.iter().map(|&card| self.cards[card as usize].group)).collect()
    }

    fn by_term(&self, is_wanted: impl Fn(&Weighted) -> bool + Copy) -> Lists {
        let mut keyed = Vec::new();
        in_batches(self.profiles(), |(card, profile)| {
            keyed.extend(profile.terms.keys().filter(is_wanted).map(|of| (of.term(), card)));
        });
        Lists::grouped(self.term_count, keyed.iter().copied())
    }

    /// Two grids, so that few near spots are parted by the edges of both.
    fn by_place(&self) -> Lists {
        let (mut cells, mut keyed) = (HashMap::new(), Vec::new());
        in_batches(self.profiles(), |(card, profile)| {
            for (spot, grid) in profile.spots.iter().take(3).flat_map(|spot| [(spot, 0), (spot, 1)]) {
                let next = cells.len() as u32;
                keyed.push((
                    *cells.entry((spot.point.cell(CELL_KM, 0.5 * f64::from(grid)), grid)).or_insert(next),
                    card,
                ));
            }
        });
        Lists::grouped(cells.len(), keyed.iter().copied())
    }

    fn neighbours(&self, files: &Lists, count: usize, may_join: impl Fn(&Card, &Card) -> bool) -> Pairs {
        let mut pairs = Vec::new();
        in_batches(files.iter().flat_map(|file| (1..file.len()).map(move |at| (file, at))), |(file, at)| {
            let card = &self.cards[file[at] as usize];
            let earlier = file[at.saturating_sub(count)..at].iter().map(|&earlier| &self.cards[earlier as usize]);
            pairs.extend(earlier.filter(|earlier| may_join(earlier, card)).map(|earlier| (earlier.group, card.group)));
        });
        pairs
    }

    pub fn of_one_user(&self) -> Pairs {
        self.neighbours(&self.by_owner(), 3, |one, other| one.is_soon(other, NEAR))
    }

    pub fn near(&self) -> Pairs {
        let near_in =
            |files| self.neighbours(&files, NEIGHBOURS, |one, other| one.is_soon(other, NEAR) && one.is_close(other));
        let (by_term, (by_place, by_owner)) = rayon::join(
            || near_in(self.by_term(|of| of.is_public())),
            || (near_in(self.by_place()), self.of_one_user()),
        );
        [by_term, by_place, by_owner].concat()
    }

    /// Groups whose date may be wrong, each with a time not long after its event.
    fn suspects(&self) -> Vec<(u32, &'a Profile, Seconds)> {
        let mut suspects = Vec::new();
        in_batches(self.profiles(), |(card, profile)| {
            suspects.extend(likeliest_time(profile).map(|time| (card, profile, time)));
        });
        suspects
    }

    fn around_likeliest_times(&self, suspects: &[(u32, &Profile, Seconds)], by_term: &Lists) -> Pairs {
        let mut pairs = Vec::new();
        in_batches(suspects, |&(card, profile, likeliest)| {
            let card = &self.cards[card as usize];
            for file in profile.terms.keys().map(|of| by_term.get(of.term())) {
                let at = file.partition_point(|&other| self.cards[other as usize].start() < likeliest);
                let around = file[at.saturating_sub(WIDER)..file.len().min(at + WIDER / 4)].iter();
                let around = around.map(|&other| &self.cards[other as usize]);
                pairs.extend(around.filter(|other| other.is_close(card)).map(|other| (other.group, card.group)));
            }
        });
        pairs
    }

    /// For a group that was uploaded late: those of its words just before the upload.
    fn before_late_uploads(&self, by_term: &Lists) -> Pairs {
        let mut pairs = Vec::new();
        in_batches(self.profiles().filter(|(_, profile)| profile.users.len() <= 1), |(card, profile)| {
            let card = &self.cards[card as usize];
            let upload = profile.uploads.map(|uploads| uploads.end);
            let Some(upload) = upload.filter(|upload| upload.saturating_sub(card.start()) > LATE) else { return };
            for file in profile.terms.keys().map(|of| by_term.get(of.term())) {
                let before = &file[..file.partition_point(|&other| self.cards[other as usize].start() <= upload)];
                let last = before.iter().rev().take(2).map(|&other| &self.cards[other as usize]);
                let just_before = last.filter(|other| upload - other.start() <= 2 * LATE && other.is_close(card));
                pairs.extend(just_before.map(|other| (other.group, card.group)));
            }
        });
        pairs
    }

    pub fn of_wrong_dates(&self) -> Pairs {
        let (suspects, mut wanted) = (self.suspects(), Seen::default());
        suspects.iter().flat_map(|(_, profile, _)| profile.terms.keys()).for_each(|of| _ = wanted.insert(of.term()));
        self.around_likeliest_times(&suspects, &self.by_term(|of| wanted.contains(of.term())))
    }

    /// Those of wrong dates again, and groups whose dates show no fault of their own.
    pub fn of_strays(&self) -> Pairs {
        let (suspects, by_term) = rayon::join(|| self.suspects(), || self.by_term(|_| true));
        let is_stray = |one: &Card, other: &Card| {
            one.is_soon(other, FURTHEST_STRAY) && !one.is_soon(other, NEAR) && one.is_close(other)
        };
        let ((suspected, late), apart) = rayon::join(
            || (self.around_likeliest_times(&suspects, &by_term), self.before_late_uploads(&by_term)),
            || self.neighbours(&by_term, 3, is_stray),
        );
        [suspected, late, apart].concat()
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
        None => span_a_year_on(profile).map(|span| span.end),
    }
}
