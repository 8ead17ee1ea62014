//! The search for a method's best settings: one setting at a time, until none improves.

use serde::{Deserialize, Serialize};

use crate::{
    cluster::Settings,
    pipeline::{Analysis, Failure},
    progress::{Progress, Stage},
    score::{self, EventScores, Setting},
};

const MOST_PASSES: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    pub best: Settings,
    pub f1_before: f64,
    pub f1: f64,
    pub curves: Vec<Curve>,
}

/// F1 against one setting, with the others held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub label: String,
    pub points: Vec<(f64, f64)>,
    pub best: usize,
}

pub async fn tune(analysis: &Analysis, setting: Setting, progress: &impl Progress) -> Result<Tuning, Failure> {
    let no_truth = || Failure::Other("tuning needs a truth file with events".into());
    let truth = analysis.library.truth().ok_or_else(no_truth)?;
    let f1_of = |clusters: &[u32]| {
        let memberships = score::memberships(truth.answers().zip(clusters.iter().copied().map(Some)), setting);
        EventScores::f1(&memberships.into_iter().map(|(_, photo)| photo).collect::<Vec<_>>()).ok_or_else(no_truth)
    };
    let (mut best, f1_before) = (analysis.settings, f1_of(&analysis.events.of_photo)?);
    let (mut tried, mut curves, mut f1) = (vec![(best, f1_before)], Vec::new(), f1_before);
    let knobs = best.method.knobs();
    let expected_trials = knobs.iter().map(|knob| knob.trials.len()).sum::<usize>() * knobs.len().min(2);
    for _ in 0..MOST_PASSES {
        let start = best;
        curves.clear();
        for knob in knobs {
            let mut values = [knob.trials, &[(knob.get)(&best)]].concat();
            values.sort_by(f64::total_cmp);
            values.dedup();
            let mut points = Vec::new();
            for &value in &values {
                let mut trial = best;
                (knob.set)(&mut trial, value);
                if tried.iter().all(|(settings, _)| *settings != trial) {
                    let progress = progress.during(Stage::Tuning, tried.len() as f32 / expected_trials as f32);
                    tried.push((trial, f1_of(&analysis.clusters(&trial, &progress).await?)?));
                }
                let found = tried.iter().find(|(settings, _)| *settings == trial).map_or(0.0, |&(_, f1)| f1);
                points.push((value, found));
                if found > f1 {
                    (best, f1) = (trial, found);
                }
            }
            curves.push(Curve {
                label: knob.label_with_unit(),
                best: values.partition_point(|&value| value < (knob.get)(&best)),
                points,
            });
        }
        if best == start {
            break;
        }
    }
    Ok(Tuning { best, f1_before, f1, curves })
}
