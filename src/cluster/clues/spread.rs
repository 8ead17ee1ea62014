//! A word or a place is telling if it belongs to few weeks. Counting photos or users instead would call a festival's
//! name common, though it is the best evidence there is.

use std::sync::Arc;

use hashbrown::HashMap;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{Profile, Weighted, common_words::Generally};
use crate::collection::{Collection, DAY, Lists, Seen, Tally, UNKNOWN_USER, YEAR, in_batches};

/// Every collection is taken to have this many further weeks of ordinary photos, or a small one would find all its
/// words equally telling.
const ASSUMED_WEEKS: f32 = 50.0;
const SPOT_CELL_KM: f64 = 0.4;
const REGION_CELL_KM: f64 = 60.0;
/// Crowding is counted over this many weeks either way.
const SEASON_WEEKS: i64 = 8;

/// Weeks start on Thursday, so most weekends' events lie within one.
fn week(profile: &Profile) -> Option<i64> {
    profile
        .span
        .filter(|_| profile.doubt.is_none_or(|doubt| doubt == super::Doubt::Missing))
        .map(|span| span.start.div_euclid(7 * DAY))
}

/// A week, a user and a burst.
type Visit = (i64, u32, u32);

/// The bursts of one user in one week, week by week. Each counts once for a word or a place.
pub fn visits(profiles: &[Arc<Profile>]) -> Vec<Visit> {
    let visit =
        |(burst, profile): (u32, &Arc<Profile>)| Some((week(profile)?, profile.owner().unwrap_or(!burst), burst));
    let mut visits: Vec<_> = (0..).zip(profiles).filter_map(visit).collect();
    visits.sort_unstable();
    visits
}

/// Of one key, counted in visits.
#[derive(Clone, Copy, Default)]
struct Uses {
    by_month: [u32; 12],
    squares_by_week: u64,
}

/// By term: whether more than one user has it.
pub fn public_terms(profiles: &[Arc<Profile>], count: usize) -> Vec<bool> {
    const NOBODY: u32 = u32::MAX;
    const SEVERAL: u32 = u32::MAX - 1;
    let mut users = vec![NOBODY; count];
    in_batches(profiles, |profile| {
        let own = profile.owner().unwrap_or(UNKNOWN_USER);
        for term in profile.terms.terms() {
            let user = &mut users[term as usize];
            *user = if (*user == NOBODY) | ((*user == own) & (own != UNKNOWN_USER)) { own } else { SEVERAL };
        }
    });
    users.into_iter().map(|user| user == SEVERAL).collect()
}

pub struct Spread {
    /// `(Σ n)² / Σ n²` over each week's number of users n: the count of weeks, were all equally busy.
    pub weeks: Vec<f32>,
    /// The same over the twelve months of the year.
    pub months: Vec<f32>,
    pub rarities: Vec<f32>,
}

impl Spread {
    /// `keys` gives each of a burst's keys once. `commonness` is the share of the assumed weeks that have a key.
    fn of<Keys: Iterator<Item = u32>>(
        visits: &[Visit],
        count: usize,
        keys: impl Fn(u32) -> Keys,
        commonness: impl Fn(usize) -> f32,
    ) -> Self {
        // A last key stands for any photo at all.
        let mut uses = vec![Uses::default(); count + 1];
        let (mut seen, mut users) = (Seen::default(), Tally::default());
        for week in visits.chunk_by(|a, b| a.0 == b.0) {
            in_batches(week.chunk_by(|a, b| a.1 == b.1), |visit| {
                match visit {
                    [(.., only)] => keys(*only).for_each(|key| users.add(key, 1)),
                    _ => {
                        seen.clear();
                        let all = visit.iter().flat_map(|&(.., burst)| keys(burst));
                        all.filter(|&key| seen.insert(key)).for_each(|key| users.add(key, 1));
                    }
                }
                users.add(count as u32, 1);
            });
            let month = ((week[0].0 * 7 * DAY).rem_euclid(YEAR) * 12 / YEAR) as usize;
            in_batches(users.drain(), |(key, users)| {
                let own = &mut uses[key as usize];
                own.by_month[month] += users;
                own.squares_by_week += u64::from(users).pow(2);
            });
        }
        let (mut weeks, mut months) = (Vec::with_capacity(uses.len()), Vec::with_capacity(uses.len()));
        in_batches(&uses, |own| {
            let by_month = own.by_month.map(u64::from);
            let sum: u64 = by_month.iter().sum();
            let effective = |squares: u64| ((sum * sum) as f32 / squares.max(1) as f32).max(1.0);
            weeks.push(effective(own.squares_by_week));
            months.push(effective(by_month.iter().map(|users| users * users).sum()));
        });
        let seen_weeks = weeks.pop().unwrap_or(1.0);
        let most = libm::logf((seen_weeks + ASSUMED_WEEKS) / 2.0);
        let rarity = |(key, weeks): (usize, &f32)| {
            // What is used week after week, in more than one season, would be used in the assumed weeks too.
            let own_rate = if months[key] > 1.5 { (weeks - 3.0) / seen_weeks } else { 0.0 };
            (libm::logf((seen_weeks + ASSUMED_WEEKS) / (1.0 + weeks + ASSUMED_WEEKS * commonness(key).max(own_rate)))
                / most)
                .max(0.0)
        };
        Self { rarities: weeks.iter().enumerate().map(rarity).collect(), weeks, months }
    }

    pub fn of_terms(profiles: &[Arc<Profile>], visits: &[Visit], general: &[Generally]) -> Self {
        let terms = |burst| profiles[burst as usize].terms.terms();
        Self::of(visits, general.len(), terms, |term| general[term].commonness)
    }

    /// Weighs each term by its rarity, and less the more of its user's weeks have it.
    pub fn weigh_terms(&self, profiles: &mut [Arc<Profile>], are_public: &[bool], photos: &Collection) {
        /// All that is asked of a term lies together, since fetching it is most of the work.
        #[derive(Clone, Copy)]
        struct Term {
            rarity: f32,
            is_public: bool,
            /// Among the runs of one user's bursts in one week, counted from 1 over all users.
            last_run: u32,
            /// Of the user of that run.
            weeks: u32,
        }
        let term = |(&rarity, &is_public)| Term { rarity, is_public, last_run: 0, weeks: 0 };
        let mut terms: Vec<Term> = self.rarities.iter().zip(are_public).map(term).collect();
        let mut by_user: Vec<Vec<&mut Profile>> = (0..photos.user_names.count()).map(|_| Vec::new()).collect();
        in_batches(&mut *profiles, |own| {
            by_user[own.owner().unwrap_or(UNKNOWN_USER) as usize].push(Arc::make_mut(own))
        });
        let (mut run, mut own_weeks) = (0, Vec::new());
        in_batches((0..).zip(by_user), |(user, bursts)| {
            let earlier_runs = run;
            own_weeks.clear();
            for same_week in bursts.chunk_by(|a, b| week(a) == week(b)).filter(|_| user != UNKNOWN_USER) {
                own_weeks.push(week(same_week[0]));
                run += 1;
                for term in same_week.iter().flat_map(|burst| burst.terms.terms()) {
                    let term = &mut terms[term as usize];
                    term.weeks = if term.last_run > earlier_runs { term.weeks } else { 0 };
                    term.weeks += u32::from(std::mem::replace(&mut term.last_run, run) != run);
                }
            }
            own_weeks.sort_unstable();
            in_batches(bursts, |burst| {
                let own_week = week(burst);
                let is_active =
                    |offset: i64| own_week.is_some_and(|week| own_weeks.binary_search(&Some(week + offset)).is_ok());
                burst.is_in_a_routine = (1..=3).all(is_active) || (-3..0).all(is_active);
                burst.terms.reweigh(|of| {
                    let Term { rarity, is_public, weeks, .. } = terms[of.term() as usize];
                    let habit = weeks.saturating_sub(1) as f32 / (own_weeks.len() + 3) as f32;
                    Weighted::new(of.term(), of.weight.sqrt() * rarity * rarity * (1.0 - habit), is_public)
                });
            });
        });
        profiles.par_iter_mut().with_min_len(4096).for_each(|burst| Arc::make_mut(burst).terms.settle());
    }
}

/// Sets the rarity of each spot and the crowding of each burst.
pub fn weigh_places(profiles: &mut [Arc<Profile>], visits: &[Visit]) {
    let mut cells = HashMap::new();
    let mut number = |cell| {
        let next = cells.len() as u32;
        *cells.entry(cell).or_insert(next)
    };
    let cells_of: Lists = profiles
        .iter()
        .map(|of| of.spots.iter().map(|spot| number(spot.point.cell(SPOT_CELL_KM, 0.0))).collect::<SmallVec<_, 8>>())
        .collect();
    let distinct_cells = |burst| {
        let own = cells_of.get(burst);
        (0..own.len()).filter(|&at| !own[..at].contains(&own[at])).map(|at| own[at])
    };
    let spread = Spread::of(visits, cells.len(), distinct_cells, |_| 0.0);
    in_batches(profiles.iter_mut().zip(cells_of.iter()), |(profile, cells)| {
        let spots = Arc::make_mut(profile).spots.iter_mut();
        spots.zip(cells).for_each(|(spot, &cell)| spot.rarity = spread.rarities[cell as usize]);
    });

    // Photos without a place are one region.
    let mut regions = HashMap::new();
    let mut number = |profile: &Arc<Profile>| {
        let next = regions.len() as u32;
        *regions.entry(profile.spots.first().map(|spot| spot.point.cell(REGION_CELL_KM, 0.0))).or_insert(next)
    };
    let region_of: Vec<u32> = profiles.iter().map(&mut number).collect();
    let by_region = Lists::grouped(regions.len(), visits.iter().map(|&visit| (region_of[visit.2 as usize], visit)));
    for region in by_region.iter() {
        let weeks: Vec<_> = region
            .chunk_by(|a, b| a.0 == b.0)
            .map(|visits| (visits[0].0, visits.chunk_by(|a, b| a.1 == b.1).count(), visits))
            .collect();
        for &(week, _, visits) in &weeks {
            let first = weeks.partition_point(|other| other.0 < week - SEASON_WEEKS);
            // Its own week is left out, where its own event may be the crowd.
            let season = weeks[first..]
                .iter()
                .take_while(|other| other.0 <= week + SEASON_WEEKS)
                .filter(|other| other.0 != week);
            let crowding = season.map(|other| other.1).sum::<usize>() as f32 / (2 * SEASON_WEEKS) as f32;
            visits.iter().for_each(|&(.., burst)| Arc::make_mut(&mut profiles[burst as usize]).crowding = crowding);
        }
    }
}
