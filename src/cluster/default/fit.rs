//! Learns the weights from labelled collections.
//!
//! The method is run with the truth as its guide, and then with the weights so far, so that it also meets the pairs
//! that its own mistakes lead to. Logistic regression is fitted to all the pairs met.

use hashbrown::HashMap;

use super::{
    Judge, Verdict, Weights, Witness,
    weights::{FEATURE_LIST, FEATURES, Pair},
};
use crate::{
    cluster::{Clustering, clues::Clues},
    collection::{Collection, HOUR},
    logistic,
    progress::{Cancelled, Progress},
};

const RUNS: usize = 3;
/// Holds weights near zero where few pairs speak to them.
const RIDGE: f64 = 1.0;

/// What is known of one photo.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Known {
    Nothing,
    Event(u32),
    /// In a run of photos that is no event.
    Everyday(u32),
    /// Labelled, but kept for testing.
    HeldOut,
}

pub struct Lesson<'a> {
    pub photos: &'a Collection,
    pub clues: &'a Clues,
    pub known: Vec<Known>,
}

type Case = logistic::Case<FEATURES>;

struct Recorder<'a> {
    /// For each group, what most of it is known to be, and its size.
    groups: Vec<(Known, u32)>,
    follows_truth: bool,
    cases: &'a mut [Vec<Case>; 3],
    met: hashbrown::HashSet<(u32, u32, u32)>,
}

impl Witness for Recorder<'_> {
    fn judged(&mut self, pair: (u32, u32), verdict: &Verdict) -> f32 {
        let ((one, one_size), (other, other_size)) = (self.groups[pair.0 as usize], self.groups[pair.1 as usize]);
        let is_one_event = match (one, other) {
            (Known::HeldOut, _) | (_, Known::HeldOut) => None,
            (Known::Event(_), _) | (_, Known::Event(_)) => Some(one == other),
            // A run of everyday photos may last days, which does not make those days one event.
            (Known::Everyday(_), Known::Everyday(_)) => Some(one == other && verdict.evidence.gap < Some(10 * HOUR)),
            _ => None,
        };
        let Some((kind, features)) = verdict.learned else { return verdict.log_odds };
        if let Some(is_one_event) = is_one_event.filter(|_| self.met.insert((pair.0, pair.1, one_size + other_size))) {
            // Labellers leave doubtful photos out, so one without a label may still belong to the event.
            let certainty = if one == Known::Nothing || other == Known::Nothing { 0.5 } else { 1.0 };
            // A mistake costs about as much as the smaller group has photos; the power keeps a few from ruling.
            self.cases[kind as usize].push(Case {
                features,
                holds: is_one_event,
                weight: certainty * libm::pow(f64::from(one_size.min(other_size)), 0.7),
            });
        }
        match is_one_event {
            _ if !self.follows_truth => verdict.log_odds,
            Some(true) => 1.0 + verdict.evidence.alike,
            None if kind == Pair::OneUser && verdict.evidence.gap < Some(4 * HOUR) => 1.0,
            _ => f32::NEG_INFINITY,
        }
    }

    fn joined(&mut self, kept: u32, gone: u32) {
        let (one, other) = (self.groups[kept as usize], self.groups[gone as usize]);
        self.groups[kept as usize] = (if other.1 > one.1 { other.0 } else { one.0 }, one.1 + other.1);
    }
}

pub async fn fit(lessons: &[Lesson<'_>], progress: &impl Progress) -> Result<Weights, Cancelled> {
    let (mut weights, mut cases) = (Weights::default(), Default::default());
    for run in 0..RUNS {
        for Lesson { photos, clues, known } in lessons {
            let commonest = |members: &[u32]| {
                let mut counts = HashMap::<Known, u32>::new();
                members.iter().for_each(|&photo| *counts.entry(known[photo as usize]).or_default() += 1);
                (
                    counts.into_iter().map(|(known, count)| (count, known)).max().map_or(Known::Nothing, |most| most.1),
                    members.len() as u32,
                )
            };
            let groups = clues.bursts.iter().map(commonest).collect();
            let mut recorder = Recorder { groups, follows_truth: run == 0, cases: &mut cases, met: Default::default() };
            super::cluster(photos, &Judge { clues, weights: &weights }, 0.0, &mut recorder, progress).await?;
        }
        weights = Weights(
            cases
                .each_ref()
                .map(|cases| logistic::fit(cases, FEATURE_LIST.map(|(_, sense)| sense), RIDGE * RUNS as f64)),
        );
    }
    Ok(weights)
}

pub async fn apply(
    lesson: &Lesson<'_>,
    weights: &Weights,
    threshold: f32,
    progress: &impl Progress,
) -> Result<Clustering, Cancelled> {
    super::cluster(lesson.photos, &Judge { clues: lesson.clues, weights }, threshold, &mut (), progress).await
}
