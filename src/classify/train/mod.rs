//! Training a model, and cross-validating it.
//!
//! Offsets, confidences and the default's share of text are chosen on margins that the model did not train on. For a
//! held-out fold they come from models that left out that fold and one more, so the scores owe nothing to the labels
//! that they are measured on.

mod examples;
mod fitting;
mod kernels;
mod pairs;
mod report;
mod rules;

use std::collections::BTreeMap;

pub use examples::{Examples, TrainingError};
pub use pairs::{CLASS_MATCHED, PairReport};
pub use report::{OriginScore, Prediction, Report, SourceReport};

use self::{
    fitting::Trainer,
    kernels::KernelTrainer,
    pairs::{Pairs, SHARES},
    rules::HeldOut,
};
use super::{
    Fingerprint, Kind, Model,
    decision::{self, Basis, Decider},
    text::Featurizer,
    visual::{Lens, Look},
};
use crate::progress::{Cancelled, Progress, Stage};

/// What the examples are seen through. A half that is None is not trained.
pub struct Materials {
    pub kind: Kind,
    /// For a composite kernel.
    pub alpha: f32,
    pub featurizer: Option<Featurizer>,
    /// The looks are by example.
    pub pictures: Option<(Lens, Vec<Option<Look>>)>,
}

/// Margins by example, from a model that left it out.
struct Halves {
    text: Vec<Option<Vec<f32>>>,
    pixels: Vec<Option<Vec<f32>>>,
}

/// By the two folds that a model left out, which may be the same.
type CrossMargins = BTreeMap<[usize; 2], Halves>;

pub struct Training<'a> {
    examples: &'a Examples<'a>,
    materials: &'a Materials,
    /// The text has an SVM of its own, unless it is part of a composite kernel.
    linear: Option<Trainer<'a>>,
    kernel: Option<KernelTrainer<'a>>,
    pairs: Option<Pairs>,
}

impl<'a> Training<'a> {
    pub async fn new<Error: From<Cancelled> + From<TrainingError>>(
        examples: &'a Examples<'a>,
        materials: &'a Materials,
        progress: &impl Progress,
    ) -> Result<Self, Error> {
        let linear = match &materials.featurizer {
            Some(featurizer) => Some(Trainer::new(examples, featurizer, &progress.during(Stage::Training, 0.0)).await?),
            None => None,
        };
        let Some((lens, looks)) = &materials.pictures else {
            return Ok(Self { examples, materials, linear, kernel: None, pairs: None });
        };
        let has_look: Vec<bool> = looks.iter().map(Option::is_some).collect();
        if !examples.are_enough(|example| has_look[example]) {
            return Err(TrainingError::TooFewReadable.into());
        }
        let (kind, pairs) = (materials.kind, linear.as_ref().map(|_| Pairs::of(examples, &has_look)));
        let looks = looks.iter().map(Option::as_ref);
        let Some((text, Pairs { partners, .. })) =
            linear.as_ref().zip(pairs.as_ref()).filter(|_| kind == Kind::Composite)
        else {
            return Ok(Self {
                examples,
                materials,
                linear,
                kernel: Some(KernelTrainer::new(examples, kind, lens, looks)),
                pairs,
            });
        };
        if !examples.are_enough(|example| partners[example].is_some()) {
            return Err(TrainingError::NoPairs.into());
        }
        let paired_looks = looks.zip(partners).map(|(look, partner)| partner.and(look));
        let kernel = KernelTrainer::new(examples, kind, lens, paired_looks).with_text(text, partners);
        Ok(Self { examples, materials, linear: None, kernel: Some(kernel), pairs })
    }

    fn is_composite(&self) -> bool {
        self.materials.kind == Kind::Composite
    }

    pub async fn cross_validate(&self, progress: &impl Progress) -> Result<Report, Cancelled> {
        let (examples, folds) = (self.examples, self.examples.fold_names.len());
        let share = if self.is_composite() { 0.35 } else { 1.0 };
        let margins = self.cross_margins(self.materials.alpha, folds > 2, &progress.part(0.0, share)).await?;
        let mut deciders = Vec::new();
        for fold in 0..folds {
            progress.report(Stage::Training, share).await?;
            deciders.push(self.decider(&margins, Some(fold)));
        }
        let [text, pixels] = self.held_out(&margins, None);
        // Each example is mixed as its own fold's decider says.
        let paired = self.pairs.as_ref().map(|pairs| {
            let mut by_fold: Vec<HeldOut> =
                deciders.iter().map(|of| pairs.margins(&text, &pixels, of.text_share)).collect();
            examples.list.iter().enumerate().map(|(index, of)| by_fold[of.fold][index].take()).collect::<HeldOut>()
        });
        let own = |(index, of): (usize, &examples::Example)| {
            let [text, pixels] = [&text, &pixels].map(|half| half[index].as_ref().map(|(_, margins)| &**margins));
            decision::mix(text, pixels, deciders[of.fold].text_share)
        };
        let own: HeldOut = examples.list.iter().enumerate().map(own).collect();
        let decider = self.decider(&margins, None);
        let on_pairs = paired
            .map(|paired| Report::of(examples, &paired, |index| paired[index].is_some(), &deciders, decider.clone()));
        let Some((pairs, on_pairs)) =
            self.pairs.as_ref().zip(on_pairs).filter(|(_, report)| !report.predictions.is_empty())
        else {
            return Ok(Report::of(examples, &own, |_| true, &deciders, decider));
        };
        let summary = PairReport {
            pairs: on_pairs.predictions.len(),
            are_class_matched: pairs.are_class_matched,
            alpha: decider.text_share,
            scores: on_pairs.scores(),
            curve: self.curve(pairs, &margins, &progress.part(share, 1.0 - share)).await?,
        };
        let report =
            if self.is_composite() { on_pairs } else { Report::of(examples, &own, |_| true, &deciders, decider) };
        Ok(Report { pairs: Some(summary), ..report })
    }

    /// Leaves out each fold and, if `is_nested`, each two.
    async fn cross_margins(
        &self,
        alpha: f32,
        is_nested: bool,
        progress: &impl Progress,
    ) -> Result<CrossMargins, Cancelled> {
        let (folds, count) = (self.examples.fold_names.len(), self.examples.list.len());
        let left_out = (0..folds).flat_map(|one| (one..folds).map(move |other| [one, other]));
        let left_out: Vec<[usize; 2]> = left_out.filter(|pair| is_nested || pair[0] == pair[1]).collect();
        let (mut margins, share) = (BTreeMap::new(), 1.0 / left_out.len() as f32);
        for (number, &pair) in left_out.iter().enumerate() {
            let (part, text_part) = (progress.part(number as f32 * share, share), self.text_part());
            let mut halves = Halves { text: vec![None; count], pixels: vec![None; count] };
            if let Some(linear) = &self.linear {
                halves.text = linear.margins(&linear.fit(&pair, &part.part(0.0, text_part)).await?, &pair);
            }
            if let Some(kernel) = &self.kernel {
                kernel.write_margins(
                    &kernel.fit(&pair, alpha, &part.part(text_part, 1.0 - text_part)).await?,
                    &pair,
                    &mut halves,
                );
            }
            margins.insert(pair, halves);
        }
        Ok(margins)
    }

    /// How much of the progress is the linear SVM's.
    fn text_part(&self) -> f32 {
        self.linear.as_ref().map_or(0.0, |_| self.kernel.as_ref().map_or(1.0, |_| 0.5))
    }

    /// For text and for pixels. With a `tested_fold`, they come from models that never saw that fold either.
    fn held_out<'m>(&self, margins: &'m CrossMargins, tested_fold: Option<usize>) -> [HeldOut<'m>; 2] {
        [Basis::Text, Basis::Pixels].map(|basis| {
            let of_example = |(index, of): (usize, &examples::Example)| {
                let other = tested_fold.unwrap_or(of.fold);
                let halves =
                    margins.get(&[of.fold.min(other), of.fold.max(other)]).filter(|_| tested_fold != Some(of.fold))?;
                Some((
                    basis,
                    if basis == Basis::Text { &halves.text } else { &halves.pixels }[index].as_deref()?.into(),
                ))
            };
            self.examples.list.iter().enumerate().map(of_example).collect()
        })
    }

    fn decider(&self, margins: &CrossMargins, tested_fold: Option<usize>) -> Decider {
        let [text, pixels] = self.held_out(margins, tested_fold);
        let paired = |share: f32| {
            self.pairs.as_ref().map_or_else(|| vec![None; text.len()], |pairs| pairs.margins(&text, &pixels, share))
        };
        let score = |share: f32| pairs::macro_f1(self.examples, &paired(share));
        // Neither half is ever shut out, and without pairs to choose on they count the same.
        let better = |best: f32, &share: &f32| if score(share) > score(best) { share } else { best };
        let text_share = if self.is_composite() {
            self.materials.alpha
        } else {
            SHARES[1..SHARES.len() - 1].iter().fold(0.5, better)
        };
        // An offset would let the second of two steps overrule the first.
        let has_offsets = self.materials.kind != Kind::VisualTwoStep;
        let rules = [&text, &pixels, &paired(text_share)]
            .map(|margins| rules::choose(self.examples, margins, tested_fold, has_offsets));
        Decider { text_share, rules }
    }

    /// A composite kernel is trained anew for each α; two SVMs are only mixed anew.
    async fn curve(
        &self,
        pairs: &Pairs,
        margins: &CrossMargins,
        progress: &impl Progress,
    ) -> Result<Vec<(f64, f64)>, Cancelled> {
        let (mut curve, step) = (Vec::new(), 1.0 / SHARES.len() as f32);
        for (number, alpha) in SHARES.into_iter().enumerate() {
            let retrained = match self.is_composite() && alpha != self.materials.alpha {
                true => Some(self.cross_margins(alpha, false, &progress.part(number as f32 * step, step)).await?),
                false => None,
            };
            let [text, pixels] = self.held_out(retrained.as_ref().unwrap_or(margins), None);
            curve.push((
                f64::from((100.0 * alpha).round()) / 100.0,
                pairs::macro_f1(self.examples, &pairs.margins(&text, &pixels, alpha)),
            ));
        }
        Ok(curve)
    }

    /// On all the examples, with the rules that cross-validation chose.
    pub async fn final_model(&self, report: &Report, progress: &impl Progress) -> Result<Model, Cancelled> {
        let Examples { photos, classes, list, .. } = self.examples;
        let trained_on =
            list.iter().filter(|of| of.weight > 0.0).map(|of| (photos.ids.get(of.photo), classes[of.class].as_str()));
        let (decider, trained_on, text_part) = (report.decider.clone(), Fingerprint::of(trained_on), self.text_part());
        let mut model = Model { classes: classes.clone(), text: None, pixels: None, decider, trained_on };
        if let Some(linear) = &self.linear {
            model.text = Some(linear.fit(&[], &progress.part(0.0, text_part)).await?);
        }
        if let Some(kernel) = &self.kernel {
            let solutions = kernel.fit(&[], self.materials.alpha, &progress.part(text_part, 1.0 - text_part)).await?;
            (model.text, model.pixels) =
                (model.text.or_else(|| kernel.text_model(&solutions)), Some(kernel.pixel_model(&solutions)));
        }
        Ok(model)
    }

    /// The examples' text with its features multiplied out, in LIBSVM's format, with the fold as `qid`.
    pub fn to_libsvm(&self) -> Option<String> {
        self.linear.as_ref().map(Trainer::to_libsvm)
    }
}
