//! A group of photos in brief: who, when, where and in what words. Two profiles unite in constant time.

use smallvec::SmallVec;

use super::{Doubt, TermWeights, Terms, Weighted};
use crate::collection::{Collection, DAY, HOUR, Kilometres, Point, Span, Tally, UNKNOWN_USER};

const MOST_SPOTS: usize = 8;
pub const MOST_CITIES: usize = 6;
const MOST_USERS: usize = 64;
/// Places nearer than this, in kilometres, are one spot.
const SPOT_RADIUS: f64 = 0.15;
/// How much a word counts in a title, a description, a tag and an album, out of 4.
const FIELD_WEIGHTS: [u32; 4] = [4, 2, 4, 4];

#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub point: Point,
    pub photos: u32,
    /// From 0 if it is photographed all the time to 1 if in one week only.
    pub rarity: f32,
}

/// Most groups have one user and one spot, which then need no allocation of their own.
type Counts<Key> = SmallVec<(Key, u32), 1>;
type Spots = SmallVec<Spot, 1>;

#[derive(Clone, Debug)]
pub struct Profile {
    pub photos: u32,
    /// Its weight in a union. It grows slowly within a burst, so that no keen user drowns the others.
    pub mass: f32,
    /// Some of its known users, with their numbers of photos.
    pub users: Counts<u32>,
    /// Of the dates that are not doubted, if there are any.
    pub span: Option<Span>,
    /// Applies to all its dates.
    pub doubt: Option<Doubt>,
    /// Its times of day are real.
    pub has_clock: bool,
    /// Seconds of shooting, pauses between bursts left out.
    pub busy_seconds: i64,
    pub uploads: Option<Span>,
    /// The year that most of its titles or tags name.
    pub stated_year: Option<i16>,
    pub terms: TermWeights,
    /// Some of its terms that are the names of cities.
    pub cities: SmallVec<u32, 2>,
    /// The most photographed first.
    pub spots: Spots,
    /// How many users a week take photos in its region around its time.
    pub crowding: f32,
    /// Its user also took photos in each of the three weeks before, or after.
    pub is_in_a_routine: bool,
}

impl Profile {
    /// Term weights are plain shares of the photos until the whole collection has been seen.
    #[inline(never)]
    pub fn of_burst(photos: &Collection, terms: &Terms, members: &[u32], tally: &mut Tally) -> Self {
        let (count, first) = (members.len() as u32, members[0] as usize);
        let mut years = Counts::new();
        let texts = [&photos.titles, &photos.descriptions, &photos.tags, &photos.albums];
        for ((texts, field), weight) in texts.into_iter().zip(&terms.fields).zip(FIELD_WEIGHTS) {
            for run in members.chunk_by(|&a, &b| texts.text_id(a) == texts.text_id(b)) {
                let (text, run) = (texts.text_id(run[0]), run.len() as u32);
                field.terms.get(text).iter().for_each(|&term| tally.add(term, weight * run));
                field.years.get(text).iter().for_each(|&year| add_count(&mut years, year, run, usize::MAX));
            }
        }
        let share = |term, quarters| Weighted::new(term, (quarters as f32 / (4 * count) as f32).min(1.0), false);
        let mut spots = Spots::new();
        for run in members.chunk_by(|&a, &b| photos.places[a as usize] == photos.places[b as usize]) {
            let place = photos.places[run[0] as usize];
            place.into_iter().for_each(|place| {
                add_spot(&mut spots, Spot { point: place.point(), photos: run.len() as u32, rarity: 0.0 })
            });
        }
        let clock_span = Span::around(members.iter().filter_map(|&photo| photos.time(photo)));
        let has_clock = photos.taken[first].is_some_and(|time| !time.day_only)
            && clock_span.is_some_and(|span| span.end % DAY != 0);
        let daytime = |span: Span| Span { start: span.start + 9 * HOUR, end: span.end + 21 * HOUR };
        Self {
            photos: count,
            mass: (count as f32).sqrt(),
            users: [(photos.users[first], count)].into_iter().filter(|&(user, _)| user != UNKNOWN_USER).collect(),
            span: clock_span.map(|span| if span.end % DAY == 0 && span.length() == 0 { daytime(span) } else { span }),
            doubt: None,
            cities: SmallVec::new(),
            has_clock,
            busy_seconds: clock_span.map_or(0, Span::length),
            uploads: Span::around(members.iter().filter_map(|&photo| Some(photos.uploaded[photo as usize]?.wall))),
            stated_year: stated_year(&years, count, clock_span),
            terms: TermWeights::unsettled(tally.drain_as(share)),
            spots,
            crowding: 0.0,
            is_in_a_routine: false,
        }
    }

    /// Doubted dates do not widen a span of trusted ones.
    pub fn absorb(&mut self, other: &Self) {
        match (self.doubt, other.doubt) {
            (None, Some(_)) => {}
            (Some(_), None) => (self.span, self.doubt, self.has_clock) = (other.span, None, other.has_clock),
            _ => {
                self.span = self.span.into_iter().chain(other.span).reduce(Span::union);
                self.has_clock &= other.has_clock;
            }
        }
        let share = other.mass / (self.mass + other.mass);
        // Photos without words do not dilute those of the others.
        self.terms = self.terms.blend(
            &other.terms,
            if self.terms.is_empty() {
                1.0
            } else if other.terms.is_empty() {
                0.0
            } else {
                share
            },
        );
        self.stated_year =
            if share > 0.5 { other.stated_year.or(self.stated_year) } else { self.stated_year.or(other.stated_year) };
        self.crowding += share * (other.crowding - self.crowding);
        self.uploads = self.uploads.into_iter().chain(other.uploads).reduce(Span::union);
        self.is_in_a_routine &= other.is_in_a_routine;
        for city in &other.cities {
            if self.cities.len() < MOST_CITIES && !self.cities.contains(city) {
                self.cities.push(*city);
            }
        }
        self.photos += other.photos;
        self.mass += other.mass;
        self.busy_seconds += other.busy_seconds;
        other.users.iter().for_each(|&(user, photos)| add_count(&mut self.users, user, photos, MOST_USERS));
        other.spots.iter().for_each(|&spot| add_spot(&mut self.spots, spot));
    }

    /// Brings it into the processor's cache.
    #[inline]
    pub fn fetch(&self) {
        let terms = self.terms.terms().step_by(8).fold(0, |all, term| all ^ term);
        std::hint::black_box((terms, self.photos, self.span.is_some(), self.uploads.is_some(), self.spots.len()));
    }

    /// The user who took nearly all of it.
    pub fn owner(&self) -> Option<u32> {
        self.users.iter().find(|&&(_, photos)| 5 * photos > 4 * self.photos).map(|&(user, _)| user)
    }

    pub fn shares_a_user(&self, other: &Self) -> bool {
        self.users.iter().any(|(user, _)| other.users.iter().any(|(other, _)| user == other))
    }

    pub fn names_other_cities(&self, other: &Self) -> bool {
        !self.cities.is_empty()
            && !other.cities.is_empty()
            && self.cities.iter().all(|city| !other.cities.contains(city))
    }

    /// Whether any two of their spots are further apart than this.
    pub fn is_wider_with(&self, other: &Self, kilometres: f64) -> bool {
        self.spots.iter().any(|own| other.spots.iter().any(|other| own.point.chord(other.point) > kilometres))
    }

    /// The distance between the nearest two spots, and the rarity of the busier of them.
    pub fn nearest_spots(&self, other: &Self) -> Option<(Kilometres, f32)> {
        let pairs = self
            .spots
            .iter()
            .flat_map(|a| other.spots.iter().map(move |b| (a.point.chord(b.point), a.rarity.min(b.rarity))));
        let (chord, rarity) = pairs.reduce(|nearest, next| if next.0 < nearest.0 { next } else { nearest })?;
        Some((if chord < 100.0 { Kilometres(chord) } else { Kilometres::over_chord(chord) }, rarity))
    }
}

/// Where several years are named, the photos' own wins.
fn stated_year(years: &[(i16, u32)], photos: u32, span: Option<Span>) -> Option<i16> {
    let usual = years.iter().filter(|&&(_, count)| 2 * count > photos);
    let own_year = span.filter(|_| years.len() > 1).map(|span| crate::collection::calendar(span.start).year());
    usual.max_by_key(|&&(year, count)| (Some(year) == own_year, count, year)).map(|&(year, _)| year)
}

fn add_count<Key: PartialEq>(counts: &mut Counts<Key>, key: Key, count: u32, most: usize) {
    if let Some((_, total)) = counts.iter_mut().find(|(own, _)| *own == key) {
        *total += count;
    } else if counts.len() < most {
        counts.push((key, count));
    }
}

fn add_spot(spots: &mut Spots, spot: Spot) {
    match spots.iter_mut().find(|own| own.point.chord(spot.point) < SPOT_RADIUS) {
        Some(own) => own.photos += spot.photos,
        // First among equals, so that a long walk's later places get in.
        None => spots.insert(0, spot),
    }
    spots.sort_by_key(|spot| std::cmp::Reverse(spot.photos));
    spots.truncate(MOST_SPOTS);
}
