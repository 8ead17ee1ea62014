//! A word or a place is telling if it belongs to few weeks. Counting photos or users instead would call a festival's
//! name common, though it is the best evidence there is.

use hashbrown::HashMap;

use super::{Profile, common_words::Generally};
use crate::collection::{Collection, DAY, Lists, Seen, Tally, UNKNOWN_USER, YEAR};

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
pub fn visits(profiles: &[Profile]) -> Vec<Visit> {
    let visit = |(burst, profile): (u32, &Profile)| Some((week(profile)?, profile.owner().unwrap_or(!burst), burst));
    let mut visits: Vec<_> = (0..).zip(profiles).filter_map(visit).collect();
    visits.sort_unstable();
    visits
}

pub struct Spread {
    /// `(Σ n)² / Σ n²` over each week's number of users n: the count of weeks, were all equally busy.
    pub weeks: Vec<f32>,
    /// The same over the twelve months of the year.
    pub months: Vec<f32>,
    pub rarities: Vec<f32>,
}

impl Spread {
    /// `commonness` is the share of the assumed weeks that have a key.
    fn of<Keys: Iterator<Item = u32>>(
        visits: &[Visit],
        count: usize,
        keys: impl Fn(u32) -> Keys,
        commonness: impl Fn(usize) -> f32,
    ) -> Self {
        // A last key stands for any photo at all.
        let mut sums = vec![(0u64, 0u64); count + 1];
        let mut by_month = vec![[0u32; 12]; count + 1];
        let (mut seen, mut users) = (Seen::default(), Tally::default());
        for week in visits.chunk_by(|a, b| a.0 == b.0) {
            for visit in week.chunk_by(|a, b| a.1 == b.1) {
                seen.clear();
                visit
                    .iter()
                    .flat_map(|&(.., burst)| keys(burst))
                    .filter(|&key| seen.insert(key))
                    .for_each(|key| users.add(key, 1));
                users.add(count as u32, 1);
            }
            let month = ((week[0].0 * 7 * DAY).rem_euclid(YEAR) * 12 / YEAR) as usize;
            for (key, users) in users.drain() {
                by_month[key as usize][month] += users;
                let (sum, squares) = &mut sums[key as usize];
                (*sum, *squares) = (*sum + u64::from(users), *squares + u64::from(users).pow(2));
            }
        }
        let effective = |(sum, squares): (u64, u64)| ((sum * sum) as f32 / squares.max(1) as f32).max(1.0);
        let mut weeks: Vec<f32> = sums.into_iter().map(effective).collect();
        let of_year = |months: &[u32; 12]| {
            effective(
                months
                    .iter()
                    .map(|&users| u64::from(users))
                    .fold((0, 0), |sums, users| (sums.0 + users, sums.1 + users * users)),
            )
        };
        let months: Vec<f32> = by_month.iter().map(of_year).collect();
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

    pub fn of_terms(profiles: &[Profile], visits: &[Visit], general: &[Generally]) -> Self {
        Self::of(
            visits,
            general.len(),
            |burst| profiles[burst as usize].terms.iter().map(|of| of.term),
            |term| general[term].commonness,
        )
    }

    /// Weighs each term by its rarity, and less the more of its user's weeks have it.
    pub fn weigh_terms(&self, profiles: &mut [Profile], photos: &Collection) {
        let by_user = Lists::grouped(
            photos.user_names.count(),
            (0..).zip(&*profiles).map(|(burst, of)| (of.owner().unwrap_or(UNKNOWN_USER), burst)),
        );
        let (mut weeks_with, mut seen) = (vec![0u32; self.weeks.len()], Seen::default());
        let mut users_of_term = vec![0u32; self.weeks.len()];
        for (user, bursts) in (0..).zip(by_user.iter()) {
            seen.clear();
            let terms = bursts.iter().flat_map(|&burst| profiles[burst as usize].terms.iter());
            terms.for_each(|of| {
                users_of_term[of.term as usize] += u32::from(seen.insert(of.term) || user == UNKNOWN_USER)
            });
        }
        for bursts in by_user.iter() {
            let mut own_weeks = Vec::new();
            let is_known = bursts.first().is_some_and(|&burst: &u32| profiles[burst as usize].owner().is_some());
            for same_week in bursts
                .chunk_by(|&a, &b| week(&profiles[a as usize]) == week(&profiles[b as usize]))
                .filter(|_| is_known)
            {
                own_weeks.push(week(&profiles[same_week[0] as usize]));
                seen.clear();
                let terms = same_week.iter().flat_map(|&burst| profiles[burst as usize].terms.iter());
                terms.for_each(|of| weeks_with[of.term as usize] += u32::from(seen.insert(of.term)));
            }
            own_weeks.sort_unstable();

            let (week_count, mut used) = (own_weeks.len(), Vec::new());
            for &burst in bursts {
                let own_week = week(&profiles[burst as usize]);
                let is_active =
                    |offset: i64| own_week.is_some_and(|week| own_weeks.binary_search(&Some(week + offset)).is_ok());
                profiles[burst as usize].is_in_a_routine = (1..=3).all(is_active) || (-3..0).all(is_active);
                profiles[burst as usize].terms.reweigh(|of| {
                    let (rarity, own_weeks) = (self.rarities[of.term as usize], weeks_with[of.term as usize]);
                    let habit = own_weeks.saturating_sub(1) as f32 / (week_count + 3) as f32;
                    of.weight = of.weight.sqrt() * rarity * rarity * (1.0 - habit);
                    of.is_public = users_of_term[of.term as usize] > 1;
                    used.push(of.term);
                });
            }
            used.into_iter().for_each(|term| weeks_with[term as usize] = 0);
        }
    }
}

/// Sets the rarity of each spot and the crowding of each burst.
pub fn weigh_places(profiles: &mut [Profile], visits: &[Visit]) {
    let mut cells = HashMap::new();
    let mut number = |cell| {
        let next = cells.len() as u32;
        *cells.entry(cell).or_insert(next)
    };
    let cells_of: Lists = profiles
        .iter()
        .map(|of| of.spots.iter().map(|spot| number(spot.point.cell(SPOT_CELL_KM, 0.0))).collect::<Vec<_>>())
        .collect();
    let spread = Spread::of(visits, cells.len(), |burst| cells_of.get(burst).iter().copied(), |_| 0.0);
    for (profile, cells) in profiles.iter_mut().zip(cells_of.iter()) {
        profile.spots.iter_mut().zip(cells).for_each(|(spot, &cell)| spot.rarity = spread.rarities[cell as usize]);
    }

    // Photos without a place are one region.
    let mut regions = HashMap::new();
    let mut number = |profile: &Profile| {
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
            visits.iter().for_each(|&(.., burst)| profiles[burst as usize].crowding = crowding);
        }
    }
}
