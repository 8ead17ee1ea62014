//! Learns the weights from labelled collections.
//!
//! The method is run with the truth as its guide, and then with the weights so far, so that it also meets the pairs
//! that its own mistakes lead to. Logistic regression is fitted to all the pairs met.

use hashbrown::HashMap;

use super::{
    Judge, Verdict, Weights, Witness,
    weights::{FEATURE_LIST, FEATURES, Features, Pair, Sense},
};
use crate::{
    cluster::{Clustering, clues::Clues},
    collection::{Collection, HOUR},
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

struct Case {
    features: Features,
    is_one_event: bool,
    weight: f64,
}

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
                is_one_event,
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
        weights = Weights(cases.each_ref().map(|cases| logistic_regression(cases)));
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

/// Minimises the weighted log loss plus `RIDGE·‖w‖²/2` by Newton's method. A weight that comes out against its sense
/// is held at zero, the worst first, and the rest are fitted again.
fn logistic_regression(cases: &[Case]) -> Features {
    let (mut weights, mut is_held) = ([0.0f64; FEATURES], [false; FEATURES]);
    loop {
        _ = (0..40).find(|_| newton_step(cases, &is_held, &mut weights) < 0.01);
        let wrongness = |feature: usize| match FEATURE_LIST[feature].1 {
            Sense::For => -weights[feature],
            Sense::Against => weights[feature],
            Sense::Either => 0.0,
        };
        let wrong = (0..FEATURES).filter(|&feature| wrongness(feature) > 0.0);
        let Some(worst) = wrong.max_by(|&a, &b| wrongness(a).total_cmp(&wrongness(b))) else {
            return weights.map(|weight| weight as f32);
        };
        (is_held[worst], weights[worst]) = (true, 0.0);
    }
}

/// Gives the length of the full step. A long one is shortened, or it could overshoot without end.
fn newton_step(cases: &[Case], is_held: &[bool; FEATURES], weights: &mut [f64; FEATURES]) -> f64 {
    // The Hessian, with the gradient as a last column.
    let mut system = [[0.0f64; FEATURES + 1]; FEATURES];
    for (feature, row) in system.iter_mut().enumerate() {
        let ridge = RIDGE * RUNS as f64 * if feature == 0 { 0.01 } else { 1.0 };
        (row[feature], row[FEATURES]) = (ridge, ridge * weights[feature]);
    }
    for case in cases {
        let values: [f64; FEATURES] =
            std::array::from_fn(|feature| if is_held[feature] { 0.0 } else { f64::from(case.features[feature]) });
        let chance =
            1.0 / (1.0 + libm::exp(-values.iter().zip(&*weights).map(|(value, weight)| value * weight).sum::<f64>()));
        for (row, own) in system.iter_mut().zip(values).filter(|&(_, own)| own != 0.0) {
            let curvature = case.weight * chance * (1.0 - chance) * own;
            row.iter_mut().zip(&values).for_each(|(cell, value)| *cell += curvature * value);
            row[FEATURES] += case.weight * (chance - f64::from(u8::from(case.is_one_event))) * own;
        }
    }
    // The Hessian is positive definite, so elimination needs no pivoting.
    for pivot in 0..FEATURES {
        let unit = system[pivot].map(|cell| cell / system[pivot][pivot]);
        system = system.map(|row| std::array::from_fn(|column| row[column] - row[pivot] * unit[column]));
        system[pivot] = unit;
    }
    let length = system.iter().map(|row| row[FEATURES].abs()).fold(0.0, f64::max);
    weights.iter_mut().zip(system).for_each(|(weight, row)| *weight -= row[FEATURES] / length.max(1.0));
    length
}
