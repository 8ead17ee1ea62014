//! What cross-validation found.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Examples, PairReport,
    examples::Example,
    rules::{self, HeldOut},
};
use crate::{
    classify::{Basis, Finding, decision::Decider},
    score::TypeScores,
};

const MOST_ORIGINS: usize = 50;

#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    pub photo: u32,
    pub fold: usize,
    pub truth: usize,
    /// None with neither usable text nor pixels.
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
    /// By the file's `source` column.
    pub origins: Vec<OriginScore>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OriginScore {
    pub name: String,
    pub photos: usize,
    pub accuracy: f64,
    /// Over the types that it truly has.
    pub macro_f1: f64,
}

pub struct Report {
    pub classes: Vec<String>,
    /// In the order of the input.
    pub predictions: Vec<Prediction>,
    pub sources: Vec<SourceReport>,
    pub folds: String,
    pub fold_names: Vec<String>,
    /// Where both text and pixels were trained.
    pub pairs: Option<PairReport>,
    pub(super) decider: Decider,
}

impl Report {
    pub(super) fn of(
        examples: &Examples,
        held_out: &HeldOut,
        is_scored: impl Fn(usize) -> bool,
        of_fold: &[Decider],
        decider: Decider,
    ) -> Self {
        let predict = |index: usize, margins: Option<(Basis, Vec<f32>)>, photos: usize| {
            let of = &examples.list[index];
            let found = margins.map(|(basis, mut margins)| of_fold[of.fold].decide(basis, &mut margins, photos));
            is_scored(index).then_some((of, Prediction { photo: of.photo, fold: of.fold, truth: of.class, found }))
        };
        let of_photo = |index: usize| {
            predict(index, held_out[index].as_ref().map(|(basis, margins)| (*basis, margins.to_vec())), 1)
        };
        let photos: Vec<_> = (0..held_out.len()).filter_map(of_photo).collect();
        let of_event =
            |members: &Vec<usize>| predict(members[0], rules::pooled(examples, held_out, members), members.len());
        let events: Vec<_> = examples.events().iter().filter_map(of_event).collect();
        let source = |(source, (name, _)): (usize, &(String, f32))| {
            let mut by_origin = BTreeMap::<&str, Vec<Prediction>>::new();
            for (of, prediction) in photos.iter().filter(|(of, _)| of.source == source && !of.origin.is_empty()) {
                by_origin.entry(of.origin).or_default().push(*prediction);
            }
            let own = |all: &[(&Example, Prediction)]| -> Vec<Prediction> {
                all.iter().filter(|of| of.0.source == source).map(|of| of.1).collect()
            };
            let (photos, events) = (own(&photos), own(&events));
            Some(SourceReport {
                name: name.clone(),
                photos: scores(&examples.classes, &photos)?,
                events: scores(&examples.classes, &events),
                origins: by_origin
                    .into_iter()
                    .filter_map(|(name, own)| OriginScore::of(name, &scores(&examples.classes, &own)?))
                    .take(MOST_ORIGINS)
                    .collect(),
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
            pairs: None,
            decider,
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

impl OriginScore {
    fn of(name: &str, scores: &TypeScores) -> Option<Self> {
        let own: Vec<_> = scores.per_class.iter().filter(|class| class.photos > 0).collect();
        let photos = scores.confusion.sum();
        (photos > 0).then(|| Self {
            name: name.to_owned(),
            photos: photos as usize,
            accuracy: f64::from(scores.confusion.diag().sum()) / f64::from(photos),
            macro_f1: own.iter().map(|class| class.f1).sum::<f64>() / own.len() as f64,
        })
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
