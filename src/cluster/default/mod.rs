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

use std::collections::BinaryHeap;

pub use evidence::Evidence;
pub use judge::{Ground, Judge, LONGEST_EVENT, Verdict, WIDEST_EVENT_KM};
pub use weights::Weights;

use self::candidates::{Candidates, Pairs};
use super::{Clustering, Join, Partition, Reason, clues::Doubt, clues::Profile};
use crate::{
    collection::{Collection, Lists},
    progress::{Cancelled, Progress, Stage},
};

#[derive(Clone, Copy, PartialEq)]
enum Round {
    OneUser,
    WrongDates,
    Neighbours,
    Strays,
}

/// Each with the most times that it is repeated while it still joins something.
const ROUNDS: [(Round, usize); 4] =
    [(Round::OneUser, 3), (Round::WrongDates, 2), (Round::Neighbours, 6), (Round::Strays, 2)];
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
    for (stage, (round, repeats)) in ROUNDS.into_iter().enumerate() {
        let mut judged_at = None;
        for repeat in 0..repeats {
            let done = (stage as f32 + 1.0 - 1.0 / (1 << repeat) as f32) / ROUNDS.len() as f32;
            let pairs = groups.candidates(photos, round, judged_at.replace(groups.joins.len()));
            groups
                .join_likeliest(
                    pairs,
                    round,
                    witness,
                    &progress.part(done, 0.5 / ((1 << repeat) * ROUNDS.len()) as f32),
                )
                .await?;
            if judged_at == Some(groups.joins.len()) {
                break;
            }
        }
    }
    groups.join_trips(photos);
    let mut doubts = vec![None; photos.len()];
    for (members, &doubt) in judge.clues.bursts.iter().zip(&groups.doubts) {
        members.iter().for_each(|&photo| doubts[photo as usize] = doubt);
    }
    let profiles = (0..)
        .zip(groups.profiles)
        .filter(|&(group, _)| groups.partition.root(group) == group)
        .map(|(_, profile)| profile)
        .collect();
    Ok(Clustering {
        profiles,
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
    profiles: Vec<Profile>,
    partition: Partition,
    live: Vec<u32>,
    /// The number of joins so far, when each group last grew.
    grew_at: Vec<usize>,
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
    fn sort_live(&mut self) {
        self.live.retain(|&group| self.partition.root(group) == group);
        self.live.sort_by_key(|&group| candidates::start(&self.profiles[group as usize]));
    }

    /// A pair that has not changed since `judged_at` would get the same verdict again.
    fn candidates(&mut self, photos: &Collection, round: Round, judged_at: Option<usize>) -> Pairs {
        self.sort_live();
        let (term_count, user_count) = (self.judge.clues.terms.count(), photos.user_names.count());
        let candidates = Candidates { profiles: &self.profiles, groups: &self.live, term_count, user_count };
        let mut pairs = match round {
            Round::OneUser => candidates.of_one_user(),
            Round::Neighbours => candidates.near(),
            Round::WrongDates | Round::Strays => candidates.of_wrong_dates(round == Round::Strays),
        };
        pairs.retain(|&(one, other)| {
            judged_at.is_none_or(|then| self.grew_at[one as usize].max(self.grew_at[other as usize]) > then)
        });
        pairs.iter_mut().for_each(|pair| *pair = (pair.0.min(pair.1), pair.0.max(pair.1)));
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    #[inline(never)]
    fn hear(&self, pair: (u32, u32), round: Round, witness: &mut impl Witness) -> Option<Verdict> {
        let verdict = self.judge.verdict(&self.profiles[pair.0 as usize], &self.profiles[pair.1 as usize]);
        let is_due = match (round, verdict.ground) {
            (Round::WrongDates, Ground::WrongDate(Doubt::OutsideEvent) | Ground::Neighbours | Ground::Outing) => false,
            (Round::OneUser | Round::Neighbours, Ground::WrongDate(Doubt::OutsideEvent)) => false,
            _ => true,
        };
        is_due
            .then(|| Verdict { log_odds: witness.judged(pair, &verdict), ..verdict })
            .filter(|verdict| verdict.log_odds > self.threshold)
    }

    async fn join_likeliest(
        &mut self,
        pairs: Pairs,
        round: Round,
        witness: &mut impl Witness,
        progress: &impl Progress,
    ) -> Result<(), Cancelled> {
        let mut queue = BinaryHeap::new();
        for (step, &pair) in pairs.iter().enumerate() {
            progress.step(Stage::Merging, step, 2 * pairs.len()).await?;
            queue.extend(self.hear(pair, round, witness).map(|verdict| Likely::new(verdict.log_odds, pair)));
        }
        let mut step = pairs.len();
        while let Some(Likely(odds_then, std::cmp::Reverse((one, other)))) = queue.pop() {
            step += 1;
            progress.step(Stage::Merging, step, 2 * pairs.len()).await?;
            let (one, other) = (self.partition.root(one), self.partition.root(other));
            let pair = (one.min(other), one.max(other));
            let Some(verdict) = (one != other).then(|| self.hear(pair, round, witness)).flatten() else { continue };
            let now = Likely::new(verdict.log_odds, pair);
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
        self.sort_live();
        let owned: Vec<_> =
            self.live.iter().filter_map(|&group| Some((self.profiles[group as usize].owner()?, group))).collect();
        let by_owner = Lists::grouped(photos.user_names.count(), owned.iter().copied());
        let is_allowed = TRIP_LOG_ODDS > self.threshold;
        let legs: Pairs =
            by_owner.iter().filter(|_| is_allowed).flat_map(|groups| trips::legs(&self.profiles, groups)).collect();
        for (first, day) in legs {
            let first = self.partition.root(first);
            let pair = (first.min(day), first.max(day));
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
            self.profiles[joiner as usize].doubt.get_or_insert(doubt);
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
            kept.absorb(gone);
        }
        self.partition.join(kept, gone);
        self.grew_at[kept as usize] = self.joins.len();
    }
}
