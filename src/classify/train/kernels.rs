//! Kernel SVMs from some of the examples that have pictures: over their looks alone, or over looks and text.

use ndarray::Array2;
use rayon::prelude::*;

use super::{Examples, Halves, fitting::Trainer};
use crate::{
    classify::{
        Kind, PixelModel, TextModel,
        kernel::{self, Kernel, Solution},
        linear_svm::{Sparse, transposed},
        pixel_model::{histogram_length, join_steps},
        text::FeatureSet,
        visual::{self, Lens, Look},
    },
    collection::NON_EVENT,
    progress::{Cancelled, Progress},
};

/// For each of the two kernels.
const CACHE_BYTES: usize = 256 << 20;
const GAUSSIAN_COST: f32 = 2.0;
const INTERSECTION_COST: f32 = 3.0;
/// At 1, every class would weigh the same; at 0, each would weigh as it is common.
const BALANCE: f32 = 0.3;
const TOLERANCE: f32 = 0.02;

pub struct KernelTrainer<'a> {
    examples: &'a Examples<'a>,
    kind: Kind,
    lens: &'a Lens,
    /// The examples that the kernels' rows stand for, and their looks.
    members: Vec<usize>,
    looks: Vec<&'a Look>,
    visual: Kernel<'a>,
    text: Option<TextKernel<'a>>,
}

/// The cosine of the members' texts.
struct TextKernel<'a> {
    set: FeatureSet,
    /// The example whose text each member has.
    partners: Vec<usize>,
    vectors: Sparse,
    /// Each feature's bucket and rarity.
    features: Vec<(u32, i8)>,
    kernel: Kernel<'a>,
}

impl<'a> KernelTrainer<'a> {
    /// `looks` is by example.
    pub fn new(
        examples: &'a Examples<'a>,
        kind: Kind,
        lens: &'a Lens,
        looks: impl Iterator<Item = Option<&'a Look>>,
    ) -> Self {
        let (members, looks): (Vec<usize>, Vec<&Look>) =
            looks.enumerate().filter_map(|(example, look)| Some((example, look?))).unzip();
        let (own, is_gaussian) = (looks.clone(), lens.needs_encoder());
        let lengths: Vec<f32> =
            looks.iter().map(|look| if is_gaussian { 1.0 } else { histogram_length(look) }).collect();
        let likeness = if is_gaussian { visual::gaussian } else { visual::intersection };
        let row = move |one: usize| {
            let cell = |other: usize| likeness(own[one], own[other]) / (lengths[one] * lengths[other]);
            (0..own.len()).into_par_iter().with_min_len(512).map(cell).collect()
        };
        Self { examples, kind, lens, visual: Kernel::new(members.len(), CACHE_BYTES, row), members, looks, text: None }
    }

    /// Makes the kernel a composite one. `partners` gives, by example, the example whose text goes with its picture.
    pub fn with_text(self, trainer: &Trainer, partners: &[Option<usize>]) -> Self {
        let partners: Vec<usize> = self.members.iter().filter_map(|&member| partners[member]).collect();
        let (vectors, features) = trainer.unit_vectors(&partners);
        let (own, by_feature) = (vectors.clone(), transposed(&vectors, features.len()));
        let row = move |one: usize| {
            let mut row = vec![0.0; own.len()];
            for &(feature, value) in own.get(one as u32) {
                by_feature.get(feature).iter().for_each(|&(other, theirs)| row[other as usize] += value * theirs);
            }
            row
        };
        let kernel = Kernel::new(partners.len(), CACHE_BYTES, row);
        Self { text: Some(TextKernel { set: trainer.set, partners, vectors, features, kernel }), ..self }
    }

    fn non_event(&self) -> Option<usize> {
        self.examples.classes.iter().position(|class| class == NON_EVENT)
    }

    fn first_step(&self) -> Option<usize> {
        self.non_event().filter(|_| self.kind == Kind::VisualTwoStep)
    }

    /// Each member's class and weight, which is 0 if it is left out.
    fn weights(&self, left_out: &[usize]) -> Vec<(usize, f32)> {
        let examples = self.members.iter().map(|&member| &self.examples.list[member]);
        let mut weights: Vec<_> =
            examples.map(|of| (of.class, if left_out.contains(&of.fold) { 0.0 } else { of.weight })).collect();
        let Some(non_event) = self.non_event() else { return weights };
        let count = |class: usize| weights.iter().filter(|&&(own, weight)| own == class && weight > 0.0).count();
        let events = (0..self.examples.classes.len()).filter(|&class| class != non_event).map(count);
        // The paper thins out non_event. It is kept as large as the largest class that it is told from.
        let kept = match self.kind {
            Kind::Visual => events.max().unwrap_or(0),
            Kind::VisualTwoStep => events.sum(),
            _ => usize::MAX,
        };
        weights
            .iter_mut()
            .filter(|(class, weight)| *class == non_event && *weight > 0.0)
            .skip(kept)
            .for_each(|(_, weight)| *weight = 0.0);
        weights
    }

    /// One class against the rest, for each class. `text_share` counts only for a composite kernel.
    pub async fn fit(
        &self,
        left_out: &[usize],
        text_share: f32,
        progress: &impl Progress,
    ) -> Result<Vec<Solution>, Cancelled> {
        let mixed = self.text.as_ref().map(|text| {
            let mix = move |(text, visual): (&f32, &f32)| text_share * text + (1.0 - text_share) * visual;
            let row = move |row| text.kernel.row(row).iter().zip(self.visual.row(row).iter()).map(mix).collect();
            Kernel::new(self.members.len(), 0, row)
        });
        let (weights, classes) = (self.weights(left_out), self.examples.classes.len());
        let total = |wanted: &dyn Fn(usize) -> bool| {
            weights.iter().filter(|(class, _)| wanted(*class)).map(|(_, weight)| weight).sum::<f32>()
        };
        let cost = if self.lens.needs_encoder() { GAUSSIAN_COST } else { INTERSECTION_COST };
        let mut solutions = Vec::new();
        for class in 0..classes {
            let balance = libm::powf(total(&|_| true) / classes as f32 / total(&|own| own == class).max(1e-6), BALANCE);
            let signed = |&(own, weight): &(usize, f32)| match own {
                _ if own == class => cost * weight * if self.first_step() == Some(class) { 1.0 } else { balance },
                // The second step never meets what the first one took.
                _ if self.first_step() == Some(own) => 0.0,
                _ => -cost * weight,
            };
            let (costs, part): (Vec<f32>, _) = (
                weights.iter().map(signed).collect(),
                progress.part(class as f32 / classes as f32, 1.0 / classes as f32),
            );
            solutions.push(kernel::solve(mixed.as_ref().unwrap_or(&self.visual), &costs, TOLERANCE, &part).await?);
        }
        Ok(solutions)
    }

    /// Writes the margins of the examples in `folds`.
    pub fn write_margins(&self, solutions: &[Solution], folds: &[usize], halves: &mut Halves) {
        let write = |kernel: &Kernel, examples: &[usize], half: &mut [Option<Vec<f32>>]| {
            let by_class: Vec<Vec<f32>> =
                solutions.iter().map(|solution| solution.margins(kernel, examples.len())).collect();
            for (row, &example) in
                examples.iter().enumerate().filter(|&(_, &example)| folds.contains(&self.examples.list[example].fold))
            {
                join_steps(
                    half[example].insert(by_class.iter().map(|margins| margins[row]).collect()),
                    self.first_step(),
                );
            }
        };
        write(&self.visual, &self.members, &mut halves.pixels);
        self.text.iter().for_each(|text| write(&text.kernel, &text.partners, &mut halves.text));
    }

    pub fn pixel_model(&self, solutions: &[Solution]) -> PixelModel {
        PixelModel::new(self.lens, &self.looks, solutions, self.first_step())
    }

    /// The text kernel is linear, so its support vectors add up to one weight for each feature.
    pub fn text_model(&self, solutions: &[Solution]) -> Option<TextModel> {
        let TextKernel { set, vectors, features, .. } = self.text.as_ref()?;
        let mut weights = Array2::zeros((features.len() + 1, solutions.len()));
        for (class, solution) in solutions.iter().enumerate() {
            weights[(features.len(), class)] = solution.bias;
            for &(vector, beta) in &solution.coefficients {
                vectors
                    .get(vector as u32)
                    .iter()
                    .for_each(|&(feature, value)| weights[(feature as usize, class)] += beta * value);
            }
        }
        Some(TextModel { is_cosine: true, ..TextModel::new(*set, features, &weights) })
    }
}
