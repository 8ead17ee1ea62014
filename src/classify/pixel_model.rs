//! An SVM over the looks of pictures.

use serde::{Deserialize, Serialize};

use super::{
    kernel::Solution,
    visual::{self, LEVELS, Lens, Look},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PixelModel {
    pub lens: Lens,
    scorer: Scorer,
    bias: Vec<f32>,
    /// For the paper's run 4: the class that its first step tells from all others.
    first_step: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Scorer {
    /// The intersection kernel is a sum over dimensions, so its SVM is a table for each (Maji, Berg and Malik, 2008).
    /// By dimension, level and class, this has what reaching that level adds to the margin, in `unit`s.
    Tables { rises: Vec<i8>, unit: f32 },
    /// With a coefficient for each class.
    SupportVectors { looks: Vec<u8>, coefficients: Vec<f32> },
}

/// The length by which the intersection kernel is normalised.
pub(super) fn histogram_length(look: &[u8]) -> f32 {
    visual::intersection(look, look).sqrt().max(1.0)
}

/// Makes the largest margin give the answer of two steps: `first` if its own margin is positive, and otherwise the
/// best of the other classes.
pub(super) fn join_steps(margins: &mut [f32], first_step: Option<usize>) {
    let Some(first) = first_step else { return };
    let against = std::mem::replace(&mut margins[first], f32::MIN);
    let best = margins.iter().copied().fold(f32::MIN, f32::max);
    margins.iter_mut().for_each(|margin| *margin -= best + against);
    margins[first] = against;
}

impl PixelModel {
    /// `solutions` has one for each class, over `looks`.
    pub(super) fn new(lens: &Lens, looks: &[&Look], solutions: &[Solution], first_step: Option<usize>) -> Self {
        let classes = solutions.len();
        let mut coefficients = vec![0.0; looks.len() * classes];
        for (class, solution) in solutions.iter().enumerate() {
            solution.coefficients.iter().for_each(|&(vector, beta)| coefficients[vector * classes + class] = beta);
        }
        let vectors =
            looks.iter().zip(coefficients.chunks(classes)).filter(|(_, betas)| betas.iter().any(|&beta| beta != 0.0));
        let scorer = if lens.needs_encoder() {
            let (looks, coefficients): (Vec<&[u8]>, Vec<&[f32]>) =
                vectors.map(|(look, betas)| (look.as_slice(), betas)).unzip();
            Scorer::SupportVectors { looks: looks.concat(), coefficients: coefficients.concat() }
        } else {
            let mut rises = vec![0.0f32; lens.look_length() * LEVELS * classes];
            for (look, betas) in vectors {
                let length = histogram_length(look);
                for (dimension, (&level, table)) in look.iter().zip(rises.chunks_mut(LEVELS * classes)).enumerate() {
                    let reached = table[..usize::from(level) * classes].iter_mut().zip(betas.iter().cycle());
                    reached.for_each(|(rise, beta)| *rise += visual::weight_of_dimension(dimension) * beta / length);
                }
            }
            let unit = rises.iter().fold(f32::MIN_POSITIVE, |largest, rise| largest.max(rise.abs())) / 127.0;
            Scorer::Tables { rises: rises.iter().map(|rise| (rise / unit).round() as i8).collect(), unit }
        };
        Self { lens: lens.clone(), scorer, bias: solutions.iter().map(|solution| solution.bias).collect(), first_step }
    }

    pub(super) fn fits(&self, classes: usize) -> bool {
        let length = self.lens.look_length();
        let scorer_fits = match &self.scorer {
            Scorer::Tables { rises, .. } => !self.lens.needs_encoder() && rises.len() == length * LEVELS * classes,
            Scorer::SupportVectors { looks, coefficients } => looks.len() / length * classes == coefficients.len(),
        };
        scorer_fits
            && self.lens.is_sound()
            && self.bias.len() == classes
            && self.first_step.is_none_or(|class| class < classes)
    }

    /// `look` comes from this model's lens.
    pub fn margins(&self, look: &[u8]) -> Vec<f32> {
        let (mut margins, classes) = (self.bias.clone(), self.bias.len());
        match &self.scorer {
            Scorer::Tables { rises, unit } => {
                let mut sums = vec![0i32; classes];
                for (&level, table) in look.iter().zip(rises.chunks(LEVELS * classes)) {
                    for rises in table.chunks(classes).take(level.into()) {
                        sums.iter_mut().zip(rises).for_each(|(sum, &rise)| *sum += i32::from(rise));
                    }
                }
                let scale = unit / histogram_length(look);
                margins.iter_mut().zip(sums).for_each(|(margin, sum)| *margin += scale * sum as f32);
            }
            Scorer::SupportVectors { looks, coefficients } => {
                for (vector, betas) in looks.chunks(look.len()).zip(coefficients.chunks(classes)) {
                    let likeness = visual::gaussian(look, vector);
                    margins.iter_mut().zip(betas).for_each(|(margin, beta)| *margin += beta * likeness);
                }
            }
        }
        join_steps(&mut margins, self.first_step);
        margins
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::classify::decision::winner;

    #[test]
    fn two_steps_first_decide_event_or_not_whatever_the_other_margins() {
        for (mut margins, expected) in [([2.0, -1.0, 0.1], 2), ([-3.0, -2.0, -0.1], 1)] {
            join_steps(&mut margins, Some(2));
            assert_eq!(winner(&margins), expected);
        }
    }

    #[test]
    fn tables_give_the_margins_of_their_support_vectors() {
        let lens = Lens::from_bytes(include_bytes!("../../www/models/codebook.bin")).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let looks: Vec<Look> = (0..30)
            .map(|_| (0..lens.look_length()).map(|_| random.u8(..=LEVELS as u8) / random.u8(1..20)).collect())
            .collect();
        let solution =
            |_| Solution { coefficients: (0..20).map(|vector| (vector, random.f32() - 0.5)).collect(), bias: 0.3 };
        let solutions: Vec<Solution> = (0..3).map(solution).collect();
        let model = PixelModel::new(&lens, &looks.iter().collect::<Vec<_>>(), &solutions, None);
        for look in &looks {
            let kernel =
                |other: &Look| visual::intersection(look, other) / histogram_length(look) / histogram_length(other);
            for (margin, solution) in model.margins(look).into_iter().zip(&solutions) {
                let exact = 0.3
                    + solution.coefficients.iter().map(|&(vector, beta)| beta * kernel(&looks[vector])).sum::<f32>();
                assert!((margin - exact).abs() < 0.01, "{margin} is not {exact}");
            }
        }
    }
}
