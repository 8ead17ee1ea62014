//! What cross-validation found.

use serde::{Deserialize, Serialize};

use super::{
    Examples,
    rules::{self, HeldOut},
};
use crate::{
    classify::{Finding, decision::Rules},
    score::TypeScores,
};

#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    pub photo: u32,
    pub fold: usize,
    pub truth: usize,
    /// None without usable text.
    pub found: Option<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceReport {
    pub name: String,
    pub photos: TypeScores,
    /// One answer for each true event, where the file gives events.
    pub events: Option<TypeScores>,
    /// The mean gap between confidence and the share that is right, over ten bands of confidence.
    pub photo_calibration_error: f64,
    pub event_calibration_error: Option<f64>,
}

pub struct Report {
    pub classes: Vec<String>,
    /// In the order of the input.
    pub predictions: Vec<Prediction>,
    pub sources: Vec<SourceReport>,
    pub folds: String,
    pub fold_names: Vec<String>,
    pub(super) rules: Rules,
}

impl Report {
    pub(super) fn of(examples: &Examples, held_out: &HeldOut, rules_of_fold: &[Rules], rules: Rules) -> Self {
        let predict = |index: usize, margins: Option<Vec<f32>>, photos: usize| {
            let of = &examples.list[index];
            let found = margins.map(|mut margins| rules_of_fold[of.fold].decide(&mut margins, photos));
            (of.source, Prediction { photo: of.photo, fold: of.fold, truth: of.class, found })
        };
        let photos: Vec<_> = held_out
            .iter()
            .enumerate()
            .map(|(index, margins)| predict(index, margins.map(<[f32]>::to_vec), 1))
            .collect();
        let events: Vec<_> = examples
            .events()
            .iter()
            .map(|members| predict(members[0], rules::pooled(examples, held_out, members), members.len()))
            .collect();
        let source = |(source, (name, _)): (usize, &(String, f32))| {
            let own = |all: &[(usize, Prediction)]| -> Vec<Prediction> {
                all.iter().filter(|of| of.0 == source).map(|of| of.1).collect()
            };
            let (photos, events) = (own(&photos), own(&events));
            Some(SourceReport {
                name: name.clone(),
                photos: scores(&examples.classes, &photos)?,
                events: scores(&examples.classes, &events),
                photo_calibration_error: calibration_error(&photos),
                event_calibration_error: (!events.is_empty()).then(|| calibration_error(&events)),
            })
        };
        let sources = examples.sources.iter().enumerate().filter_map(source).collect();
        let mut predictions: Vec<Prediction> = photos.into_iter().map(|(_, prediction)| prediction).collect();
        predictions.sort_unstable_by_key(|prediction| prediction.photo);
        Self {
            classes: examples.classes.clone(),
            predictions,
            sources,
            folds: format!("{} folds, {}", examples.fold_names.len(), examples.folded_by),
            fold_names: examples.fold_names.clone(),
            rules,
        }
    }

    /// Over all labelled photos.
    pub fn scores(&self) -> Option<TypeScores> {
        scores(&self.classes, &self.predictions)
    }

    /// Empty for unknown.
    pub fn found(&self, prediction: &Prediction) -> &str {
        name(&self.classes, prediction)
    }
}

fn name<'a>(classes: &'a [String], prediction: &Prediction) -> &'a str {
    prediction.found.map_or("", |found| &classes[usize::from(found.class)])
}

fn scores(classes: &[String], predictions: &[Prediction]) -> Option<TypeScores> {
    TypeScores::of(&predictions.iter().map(|of| (classes[of.truth].as_str(), name(classes, of))).collect::<Vec<_>>())
}

fn calibration_error(predictions: &[Prediction]) -> f64 {
    let (mut excess, mut count) = ([0.0f64; 10], 0.0f64);
    for (found, truth) in predictions.iter().filter_map(|of| Some((of.found?, of.truth))) {
        excess[((found.confidence * 10.0) as usize).min(9)] +=
            f64::from(found.confidence) - f64::from(u8::from(usize::from(found.class) == truth));
        count += 1.0;
    }
    excess.iter().map(|excess| excess.abs()).sum::<f64>() / count.max(1.0)
}
