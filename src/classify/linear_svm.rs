//! A sparse linear SVM, one class against the rest.
//!
//! For each class it minimises `½‖w‖² + Σᵢ Cᵢ·max(0, 1 − yᵢ·w·xᵢ)²`, where the bias is the weight of a constant
//! feature. It works on this primal form, by limited-memory BFGS (Nocedal, 1980) with a Newton search along each line.
//!
//! An example is a sum of tokens and a token a sum of features. The primal needs only products with the data, so the
//! two factors are never multiplied out, which would make them twenty times larger. Reading a row of weights costs more
//! than its arithmetic, so a dozen classes are solved side by side.

use std::{array::from_fn, collections::VecDeque};

use ndarray::Array2;
use rayon::prelude::*;

use crate::{
    collection::Lists,
    progress::{Cancelled, Progress, Stage},
};

const LANES: usize = 12;
const REMEMBERED_STEPS: usize = 3;
const MOST_STEPS: usize = 300;

type Lanes = [f32; LANES];

/// Rows of `(column, value)`.
pub type Sparse = Lists<(u32, f32)>;

pub struct Problem<'a> {
    /// Examples by tokens.
    pub examples: &'a Sparse,
    /// Tokens by features.
    pub tokens: &'a Sparse,
    pub feature_count: usize,
    pub class_count: usize,
    pub labels: &'a [Label],
    /// Stops once a step lowers no class's objective by more than this share.
    pub tolerance: f32,
}

#[derive(Clone, Copy)]
pub struct Label {
    pub class: usize,
    /// In its own class's problem, and in the others'.
    pub cost_for: f32,
    pub cost_against: f32,
}

/// Features by classes, with the bias as a last feature.
pub async fn solve(problem: &Problem<'_>, progress: &impl Progress) -> Result<Array2<f32>, Cancelled> {
    let by_token = transposed(problem.examples, problem.tokens.len());
    let data = Data { problem, by_token, by_feature: transposed(problem.tokens, problem.feature_count) };
    let mut all = Array2::zeros((problem.feature_count + 1, problem.class_count));
    for first_class in (0..problem.class_count).step_by(LANES) {
        for (mut row, lanes) in all.rows_mut().into_iter().zip(data.solve_lanes(first_class, progress).await?) {
            row.iter_mut().skip(first_class).zip(lanes).for_each(|(weight, solved)| *weight = solved);
        }
    }
    Ok(all)
}

pub fn transposed(rows: &Sparse, columns: usize) -> Sparse {
    let cells = (0..)
        .zip(rows.iter())
        .flat_map(|(row, cells)| cells.iter().map(move |&(column, value)| (column, (row, value))));
    Lists::grouped(columns, cells)
}

struct Data<'a> {
    problem: &'a Problem<'a>,
    by_token: Sparse,
    by_feature: Sparse,
}

/// A past step, the change of gradient over it, and one over their product.
type Memory = (Vec<Lanes>, Vec<Lanes>, Lanes);

impl Data<'_> {
    async fn solve_lanes(&self, first_class: usize, progress: &impl Progress) -> Result<Vec<Lanes>, Cancelled> {
        // Each example's cost, with the sign of its side.
        let signed = |label: &Label| {
            from_fn(|lane| match first_class + lane {
                class if class >= self.problem.class_count => 0.0,
                class if class == label.class => label.cost_for,
                _ => -label.cost_against,
            })
        };
        let costs: Vec<Lanes> = self.problem.labels.iter().map(signed).collect();
        let (mut weights, mut margins) =
            (vec![[0.0; LANES]; self.problem.feature_count + 1], vec![[0.0; LANES]; costs.len()]);
        let (mut gradient, mut memory) = (self.gradient(&weights, &margins, &costs), VecDeque::<Memory>::new());
        let mut objective =
            costs.iter().fold([0.0; LANES], |sum: Lanes, cost| from_fn(|lane| sum[lane] + cost[lane].abs()));
        for count in 0..MOST_STEPS {
            progress.report(Stage::Training, 1.0 - libm::powf(0.93, count as f32)).await?;
            let mut step = direction(&gradient, &memory);
            let along = self.margins(&step);
            let length = best_length(&weights, &step, &margins, &along, &costs);
            let slope = dot(&gradient, &step);
            step.iter_mut().for_each(|lanes| *lanes = from_fn(|lane| lanes[lane] * length[lane]));
            add_scaled(&mut weights, &step, [1.0; LANES]);
            add_scaled(&mut margins, &along, length);
            // At the bottom of a parabola the fall is half of what the slope promised.
            let fall: Lanes = from_fn(|lane| -0.5 * slope[lane] * length[lane]);
            objective = from_fn(|lane| objective[lane] - fall[lane]);
            if (0..LANES).all(|lane| fall[lane] <= self.problem.tolerance * objective[lane].abs()) {
                break;
            }
            let mut change = std::mem::replace(&mut gradient, self.gradient(&weights, &margins, &costs));
            change.iter_mut().zip(&gradient).for_each(|(old, new)| *old = from_fn(|lane| new[lane] - old[lane]));
            let curvature = dot(&step, &change).map(inverse);
            memory.truncate(REMEMBERED_STEPS - 1);
            memory.push_front((step, change, curvature));
        }
        Ok(weights)
    }

    fn margins(&self, weights: &[Lanes]) -> Vec<Lanes> {
        multiply(self.problem.examples, &multiply(self.problem.tokens, weights, |_| [0.0; LANES]), |_| {
            weights[weights.len() - 1]
        })
    }

    fn gradient(&self, weights: &[Lanes], margins: &[Lanes], costs: &[Lanes]) -> Vec<Lanes> {
        let pull =
            |(margin, cost): (&Lanes, &Lanes)| from_fn(|lane| -2.0 * cost[lane] * shortfall(cost[lane], margin[lane]));
        let pulls: Vec<Lanes> = margins.iter().zip(costs).map(pull).collect();
        let mut gradient =
            multiply(&self.by_feature, &multiply(&self.by_token, &pulls, |_| [0.0; LANES]), |feature| weights[feature]);
        gradient
            .push(pulls.iter().fold(weights[weights.len() - 1], |sum, pull| from_fn(|lane| sum[lane] + pull[lane])));
        gradient
    }
}

#[inline(always)]
fn shortfall(signed_cost: f32, margin: f32) -> f32 {
    let short = 1.0 - if signed_cost > 0.0 { margin } else { -margin };
    if short > 0.0 { short } else { 0.0 }
}

/// Zero for a class that has converged, or a lane that is not in use.
fn inverse(value: f32) -> f32 {
    if value > 1e-20 { 1.0 / value } else { 0.0 }
}

/// The two-loop recursion. `memory` has the newest step first.
fn direction(gradient: &[Lanes], memory: &VecDeque<Memory>) -> Vec<Lanes> {
    let mut direction: Vec<Lanes> = gradient.iter().map(|lanes| lanes.map(|value| -value)).collect();
    let mut shares = Vec::new();
    for (step, change, curvature) in memory {
        let product = dot(step, &direction);
        shares.push(from_fn::<_, LANES, _>(|lane| product[lane] * curvature[lane]));
        add_scaled(&mut direction, change, shares[shares.len() - 1].map(|share| -share));
    }
    if let Some((_, change, curvature)) = memory.front() {
        let squares = dot(change, change);
        let scale: Lanes = from_fn(|lane| inverse(squares[lane] * curvature[lane]));
        direction.iter_mut().for_each(|lanes| *lanes = from_fn(|lane| lanes[lane] * scale[lane]));
    }
    for ((step, change, curvature), share) in memory.iter().zip(shares).rev() {
        let product = dot(change, &direction);
        add_scaled(&mut direction, step, from_fn(|lane| share[lane] - product[lane] * curvature[lane]));
    }
    direction
}

/// Along a line the objective is piecewise quadratic, and the margins move in step, so this needs no pass over the data.
fn best_length(weights: &[Lanes], step: &[Lanes], margins: &[Lanes], along: &[Lanes], costs: &[Lanes]) -> Lanes {
    let (across, squared, mut length) = (dot(weights, step), dot(step, step), [0.0; LANES]);
    for _ in 0..6 {
        let (mut slope, mut curvature): (Lanes, Lanes) =
            (from_fn(|lane| across[lane] + length[lane] * squared[lane]), squared);
        for ((margin, along), cost) in margins.iter().zip(along).zip(costs) {
            for lane in 0..LANES {
                let short = shortfall(cost[lane], margin[lane] + length[lane] * along[lane]);
                slope[lane] -= 2.0 * cost[lane] * short * along[lane];
                curvature[lane] += if short > 0.0 { 2.0 * cost[lane].abs() * along[lane] * along[lane] } else { 0.0 };
            }
        }
        length = from_fn(|lane| length[lane] - slope[lane] * inverse(curvature[lane]));
    }
    length
}

fn multiply(rows: &Sparse, by: &[Lanes], start: impl Fn(usize) -> Lanes + Sync) -> Vec<Lanes> {
    let row = |row: usize| {
        rows.get(row as u32)
            .iter()
            .fold(start(row), |sum, &(column, value)| from_fn(|lane| sum[lane] + value * by[column as usize][lane]))
    };
    (0..rows.len()).into_par_iter().with_min_len(2048).map(row).collect()
}

fn dot(one: &[Lanes], other: &[Lanes]) -> Lanes {
    one.iter().zip(other).fold([0.0; LANES], |sum, (one, other)| from_fn(|lane| sum[lane] + one[lane] * other[lane]))
}

fn add_scaled(sum: &mut [Lanes], added: &[Lanes], scale: Lanes) {
    sum.iter_mut().zip(added).for_each(|(sum, added)| *sum = from_fn(|lane| sum[lane] + scale[lane] * added[lane]));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{classify::decision::winner, progress::Unwatched};

    /// From liblinear, as scikit-learn's `LinearSVC(C=0.5, tol=1e-10)` on the two factors multiplied out.
    const OBJECTIVES: [f32; 3] = [22.7710, 16.9325, 22.1752];
    const PREDICTIONS: &str = "012012010211210010211012012100012202010210012012010120220110";

    #[test]
    fn objective_and_predictions_equal_liblinears() {
        let tokens: Sparse =
            (0..20).map(|token| [(token % 12, 1.0), ((5 * token + 1) % 12, 0.5), (12 + token % 7, -0.75)]).collect();
        let examples: Sparse =
            (0..60).map(|row| [(row % 3 * 6 + row % 7, 1.0), (row * row % 20, 0.8), (11 * row % 19, 0.6)]).collect();
        let labels: Vec<Label> =
            (0..60).map(|row| Label { class: (row + row / 50) % 3, cost_for: 0.5, cost_against: 0.5 }).collect();
        let problem = Problem {
            examples: &examples,
            tokens: &tokens,
            feature_count: 19,
            class_count: 3,
            labels: &labels,
            tolerance: 1e-8,
        };
        let weights = futures::executor::block_on(solve(&problem, &Unwatched)).unwrap();

        let of_token = |token: u32, class| {
            tokens.get(token).iter().map(|&(feature, value)| value * weights[(feature as usize, class)]).sum::<f32>()
        };
        let margin = |(row, class): (usize, usize)| {
            weights[(19, class)]
                + examples.get(row as u32).iter().map(|&(token, value)| value * of_token(token, class)).sum::<f32>()
        };
        let margins = Array2::from_shape_fn((60, 3), margin);
        for (class, expected) in OBJECTIVES.into_iter().enumerate() {
            let loss = |(label, margin): (&Label, &f32)| {
                0.5 * shortfall(if label.class == class { 1.0 } else { -1.0 }, *margin).powi(2)
            };
            let objective = 0.5 * weights.column(class).pow2().sum()
                + labels.iter().zip(margins.column(class)).map(loss).sum::<f32>();
            assert!((objective / expected - 1.0).abs() < 1e-4, "class {class}: {objective}");
        }
        assert_eq!(
            margins.rows().into_iter().map(|row| winner(&row.to_vec()).to_string()).collect::<String>(),
            PREDICTIONS
        );
    }
}
