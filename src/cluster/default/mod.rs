//! The default method: bursts join, the likeliest pair first, for as long as the odds are good enough.
//!
//! Each user's own bursts join first. Wrong dates are settled next, before time can tie a group to the wrong edition
//! of its event. Then come groups of different users, and last the strays, which need a whole event to compare with.

mod candidates;
mod evidence;
pub mod fit;
mod judge;
mod trips;
mod weights;
mod wrong_dates;

use std::{collections::BinaryHeap, sync::Arc};

use rayon::prelude::*;

pub use evidence::Evidence;
pub use judge::{Ground, Judge, LONGEST_EVENT, Verdict, WIDEST_EVENT_KM};
pub use weights::Weights;

use self::candidates::{Candidates, Pairs};
use super::{Clustering, Join, Partition, Reason, clues::Doubt, clues::Profile};
use crate::{
    collection::{Collection, YEAR, in_batches},
    progress::{Cancelled, Progress, Stage},
};

#[derive(Clone, Copy, PartialEq)]
enum Round {
    OneUser,
    WrongDates,
    Neighbours,
    Strays,
}

const ROUNDS: [Round; 5] = [Round::OneUser, Round::WrongDates, Round::Neighbours, Round::Neighbours, Round::Strays];
/// Within a round, the pairs whose groups have grown are judged again at most this often.
const MOST_HEARINGS: usize = 4;
/// Pairs judged between two reports of progress.
const BATCH: usize = 4096;
const FETCHED_TOGETHER: usize = 64;
const TRIP_LOG_ODDS: f32 = 1.0;

/// Sees every verdict, with the first bursts of its two groups, and may replace its odds.
pub trait Witness {
    fn judged(&mut self, _pair: (u32, u32), verdict: &Verdict) -> f32 {
        verdict.log_odds
    }

    fn joined(&mut self, _kept: u32, _gone: u32) {}
}

impl Witness for () {}

/// Groups join if their log-odds are above `threshold`.
pub async fn cluster(
    photos: &Collection,
    judge: &Judge<'_>,
    threshold: f32,
    witness: &mut impl Witness,
    progress: &impl Progress,
) -> Result<Clustering, Cancelled> {
    let count = judge.clues.profiles.len();
    let mut groups = Groups {
        judge,
        threshold,
        profiles: judge.clues.profiles.clone(),
        partition: Partition::of_singles(count),
        live: (0..count as u32).collect(),
        grew_at: vec![0; count],
        members: (0..count as u32).map(|burst| (burst, None)).collect(),
        doubts: judge.clues.profiles.iter().map(|profile| profile.doubt).collect(),
        joins: Vec::new(),
    };
    let mut last_round = None;
    for (stage, round) in ROUNDS.into_iter().enumerate() {
        let mut judged_at =
            last_round.replace((round, groups.joins.len())).filter(|&(last, _)| last == round).map(|(_, joins)| joins);
        let mut pairs = groups.candidates(photos, round);
        for hearing in 0..MOST_HEARINGS {
            let share = 1.0 / ((2 << hearing) * ROUNDS.len()) as f32;
            let progress = progress.part((stage + 1) as f32 / ROUNDS.len() as f32 - 2.0 * share, share);
            let changed = groups.changed_among(&mut pairs, judged_at.replace(groups.joins.len()));
            groups.join_likeliest(&changed, round, witness, &progress).await?;
        }
    }
    groups.join_trips(photos);
    let mut doubts = vec![None; photos.len()];
    for (members, &doubt) in judge.clues.bursts.iter().zip(&groups.doubts) {
        members.iter().for_each(|&photo| doubts[photo as usize] = doubt);
    }
    Ok(Clustering {
        profiles: Vec::new(),
        members: groups.partition.gather(&judge.clues.bursts),
        doubts,
        joins: groups.joins,
        reached_cap: false,
    })
}

/// A group goes by the number of its first burst.
struct Groups<'a> {
    judge: &'a Judge<'a>,
    threshold: f32,
    profiles: Vec<Arc<Profile>>,
    partition: Partition,
    live: Vec<u32>,
    /// The number of joins so far, when each group last grew.
    grew_at: Vec<u32>,
    /// A linked list of each group's bursts that are not doubted: its last, and each burst's next.
    members: Vec<(u32, Option<u32>)>,
    /// By burst.
    doubts: Vec<Option<Doubt>>,
    joins: Vec<Join>,
}

/// Orders by odds, then by the earlier pair.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likely(i32, std::cmp::Reverse<(u32, u32)>);

impl Likely {
    const STEPS: f32 = 1024.0;

    fn new(log_odds: f32, pair: (u32, u32)) -> Self {
        Self((log_odds * Self::STEPS) as i32, std::cmp::Reverse(pair))
    }
}

impl Groups<'_> {
    fn filed(&mut self, photos: &Collection) -> Candidates<'_> {
        self.live.retain(|&group| self.partition.root(group) == group);
        Candidates::new(&self.profiles, &self.live, self.judge.clues.terms.count(), photos.user_names.count())
    }

    #[inline(never)]
    fn candidates(&mut self, photos: &Collection, round: Round) -> Pairs {
        let filed = self.filed(photos);
        match round {
            Round::OneUser => filed.of_one_user(),
            Round::Neighbours => filed.near(),
            Round::WrongDates => filed.of_wrong_dates(),
            Round::Strays => filed.of_strays(),
        }
    }

    /// Brings `pairs` up to date, and gives those that changed since `judged_at`: the rest would get the same verdict.
    #[inline(never)]
    fn changed_among(&mut self, pairs: &mut Pairs, judged_at: Option<usize>) -> Pairs {
        if judged_at == Some(self.joins.len()) {
            return Vec::new();
        }
        let mut changed = Vec::new();
        in_batches(pairs, |pair| {
            let (one, other) = self.roots(*pair);
            *pair = (one, other);
            let has_grown = |then| self.grew_at[one as usize].max(self.grew_at[other as usize]) as usize > then;
            if one != other && judged_at.is_none_or(has_grown) {
                changed.push(u64::from(one) << 32 | u64::from(other));
            }
        });
        changed.sort_unstable();
        changed.dedup();
        changed.into_iter().map(|pair| ((pair >> 32) as u32, pair as u32)).collect()
    }

    fn roots(&mut self, (one, other): (u32, u32)) -> (u32, u32) {
        let (one, other) = (self.partition.root(one), self.partition.root(other));
        (one.min(other), one.max(other))
    }

    /// None if the pair is for another round.
    #[inline(never)]
    fn hear(&self, pair: (u32, u32), round: Round) -> Option<Verdict> {
        let (one, other) = (&self.profiles[pair.0 as usize], &self.profiles[pair.1 as usize]);
        let verdict = self.judge.verdict(one, other);
        // A camera that is a year off mixes its photos with its user's own of the edition before.
        let may_be_years_apart = verdict.evidence.upload_gap > Some(YEAR / 2)
            || one.stated_year.zip(other.stated_year).is_some_and(|(one, other)| one != other);
        let is_due = match verdict.ground {
            Ground::WrongDate(Doubt::OutsideEvent) => round == Round::Strays,
            Ground::WrongDate(_) => true,
            _ => round != Round::WrongDates && !(round == Round::OneUser && may_be_years_apart),
        };
        is_due.then_some(verdict)
    }

    fn passes(&self, pair: (u32, u32), verdict: &Verdict, witness: &mut impl Witness) -> Option<f32> {
        Some(witness.judged(pair, verdict)).filter(|&log_odds| log_odds > self.threshold)
    }

    async fn join_likeliest(
        &mut self,
        pairs: &[(u32, u32)],
        round: Round,
        witness: &mut impl Witness,
        progress: &impl Progress,
    ) -> Result<(), Cancelled> {
        let (mut queue, mut verdicts) = (BinaryHeap::new(), vec![None; pairs.len().min(BATCH)]);
        for (number, batch) in pairs.chunks(BATCH).enumerate() {
            progress.report(Stage::Merging, (number * BATCH) as f32 / (2 * pairs.len()) as f32).await?;
            let hear_few = |(pairs, verdicts): (&[(u32, u32)], &mut [Option<Verdict>])| {
                // Fetching a profile takes as long as judging it, unless many are fetched together.
                pairs.iter().flat_map(|pair| [pair.0, pair.1]).for_each(|group| self.profiles[group as usize].fetch());
                verdicts.iter_mut().zip(pairs).for_each(|(verdict, &pair)| *verdict = self.hear(pair, round));
            };
            batch.par_chunks(FETCHED_TOGETHER).zip(verdicts.par_chunks_mut(FETCHED_TOGETHER)).for_each(hear_few);
            let passed = batch
                .iter()
                .zip(&verdicts)
                .filter_map(|(&pair, verdict)| Some(Likely::new(self.passes(pair, verdict.as_ref()?, witness)?, pair)));
            queue.extend(passed);
        }
        let mut step = pairs.len();
        while let Some(Likely(odds_then, std::cmp::Reverse((one, other)))) = queue.pop() {
            step += 1;
            progress.step(Stage::Merging, step, 2 * pairs.len()).await?;
            let pair = self.roots((one, other));
            let Some(verdict) = (pair.0 != pair.1).then(|| self.hear(pair, round)).flatten() else { continue };
            let Some(now) = self.passes(pair, &verdict, witness).map(|log_odds| Likely::new(log_odds, pair)) else {
                continue;
            };
            // Small falls are let pass, or a growing crowd would be judged against each newcomer again and again.
            if now.0 < odds_then - Likely::STEPS as i32 / 2 {
                queue.push(now);
            } else {
                witness.joined(pair.0, pair.1);
                self.join(pair, verdict);
            }
        }
        Ok(())
    }

    fn join_trips(&mut self, photos: &Collection) {
        let by_owner = self.filed(photos).groups_by_owner();
        let is_allowed = TRIP_LOG_ODDS > self.threshold;
        let legs: Pairs =
            by_owner.iter().filter(|_| is_allowed).flat_map(|groups| trips::legs(&self.profiles, groups)).collect();
        for leg in legs {
            let pair = self.roots(leg);
            let verdict = self.judge.verdict(&self.profiles[pair.0 as usize], &self.profiles[pair.1 as usize]);
            self.join(pair, Verdict { ground: Ground::Trip, log_odds: TRIP_LOG_ODDS, ..verdict });
        }
    }

    #[inline(never)]
    fn join(&mut self, (kept, gone): (u32, u32), verdict: Verdict) {
        let Verdict { ground, log_odds, evidence, first_is_wrong, .. } = verdict;
        let size = |group: u32| self.profiles[group as usize].photos;
        let has_wrong_dates = matches!(ground, Ground::WrongDate(_));
        let (joiner, joined) = if (has_wrong_dates && first_is_wrong) || (!has_wrong_dates && size(kept) < size(gone)) {
            (kept, gone)
        } else {
            (gone, kept)
        };
        let reason = Reason::Odds { ground, log_odds, evidence };
        self.joins.push(Join {
            photo: self.judge.clues.bursts.get(joiner)[0],
            photos: size(joiner),
            others: size(joined),
            reason,
        });
        if let Ground::WrongDate(doubt) = ground {
            Arc::make_mut(&mut self.profiles[joiner as usize]).doubt.get_or_insert(doubt);
            let mut next = Some(joiner);
            while let Some(burst) = next {
                self.doubts[burst as usize].get_or_insert(doubt);
                next = self.members[burst as usize].1.take();
            }
            self.members[joiner as usize].0 = joiner;
        }
        let last = std::mem::replace(&mut self.members[kept as usize].0, 0);
        (self.members[last as usize].1, self.members[kept as usize].0) = (Some(gone), self.members[gone as usize].0);
        if let Ok([kept, gone]) = self.profiles.get_disjoint_mut([kept as usize, gone as usize]) {
            Arc::make_mut(kept).absorb(gone);
        }
        self.partition.join(kept, gone);
        self.grew_at[kept as usize] = self.joins.len() as u32;
    }
}
