//! Training a model, and cross-validating it.
//!
//! Offsets and confidences are chosen on margins that the model did not train on. For a held-out fold they come from
//! models that left out that fold and one more, so the scores owe nothing to the labels that they are measured on.

mod examples;
mod fitting;
mod report;
mod rules;

use std::collections::BTreeMap;

pub use examples::{Examples, TrainingError};
pub use report::{Prediction, Report, SourceReport};

use self::{fitting::Trainer, rules::HeldOut};
use super::{Fingerprint, TextModel, text::Featurizer};
use crate::progress::{Cancelled, Progress, Stage};

pub struct Training<'a> {
    examples: &'a Examples<'a>,
    trainer: Trainer<'a>,
}

impl<'a> Training<'a> {
    pub async fn new(
        examples: &'a Examples<'a>,
        featurizer: &'a Featurizer,
        progress: &impl Progress,
    ) -> Result<Self, Cancelled> {
        Ok(Self {
            examples,
            trainer: Trainer::new(examples, featurizer, &progress.during(Stage::Training, 0.0)).await?,
        })
    }

    pub async fn cross_validate(&self, progress: &impl Progress) -> Result<Report, Cancelled> {
        let (examples, folds) = (self.examples, self.examples.fold_names.len());
        let left_out: Vec<[usize; 2]> = (0..folds)
            .flat_map(|one| (one..folds).map(move |other| [one, other]))
            .filter(|pair| folds > 2 || pair[0] == pair[1])
            .collect();
        let mut margins = BTreeMap::new();
        for (number, &pair) in left_out.iter().enumerate() {
            let share = 1.0 / left_out.len() as f32;
            let model = self.trainer.fit(&pair, &progress.part(number as f32 * share, share)).await?;
            margins.insert(pair, self.trainer.margins(&model, &pair));
        }
        let of_example = |other_fold: Option<usize>| -> HeldOut {
            let margins_of = |(index, fold): (usize, usize)| {
                let other = other_fold.unwrap_or(fold);
                margins.get(&[fold.min(other), fold.max(other)]).filter(|_| other_fold != Some(fold))?[index].as_deref()
            };
            examples.list.iter().map(|example| example.fold).enumerate().map(margins_of).collect()
        };
        let mut rules_of_fold = Vec::new();
        for fold in 0..folds {
            progress.report(Stage::Training, 1.0).await?;
            rules_of_fold.push(rules::choose(examples, &of_example(Some(fold)), Some(fold)));
        }
        let held_out = of_example(None);
        Ok(Report::of(examples, &held_out, &rules_of_fold, rules::choose(examples, &held_out, None)))
    }

    /// On all the examples, with the rules that cross-validation chose.
    pub async fn final_model(&self, report: &Report, progress: &impl Progress) -> Result<TextModel, Cancelled> {
        let Examples { photos, classes, list, .. } = self.examples;
        let trained_on =
            list.iter().filter(|of| of.weight > 0.0).map(|of| (photos.ids.get(of.photo), classes[of.class].as_str()));
        let mut model = self.trainer.fit(&[], progress).await?;
        (model.rules, model.trained_on) = (report.rules.clone(), Fingerprint::of(trained_on));
        Ok(model)
    }

    /// The examples with their features multiplied out, in LIBSVM's format, with the fold as `qid`.
    pub fn to_libsvm(&self) -> String {
        self.trainer.to_libsvm()
    }
}
