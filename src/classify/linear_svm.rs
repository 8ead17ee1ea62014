//! A sparse linear SVM, one class against the rest.
//!
//! For each class it minimises `½‖w‖² + Σᵢ Cᵢ·max(0, 1 − yᵢ·w·xᵢ)²`, by coordinate descent on the dual (Hsieh, Chang,
//! Lin, Keerthi and Sundararajan, ICML 2008). The bias is the weight of a constant feature. Reading an example's
//! weights from memory costs more than the arithmetic, so a dozen classes are solved in one pass, side by side.

use ndarray::Array2;

use crate::{
    collection::{Lists, shuffle},
    progress::{Cancelled, Progress, Stage},
};

const LANES: usize = 12;
const MOST_PASSES: usize = 200;

type Lanes = [f32; LANES];

pub struct Problem<'a> {
    /// Each example's features and their values.
    pub rows: &'a Lists<(u32, f32)>,
    pub feature_count: usize,
    pub class_count: usize,
    pub examples: &'a [Example],
    /// Multiplies the cost of an example in its own class's problem.
    pub class_weights: &'a [f32],
    /// Stops once no projected gradient is larger.
    pub tolerance: f32,
}

#[derive(Clone, Copy)]
pub struct Example {
    pub row: u32,
    pub class: u32,
    pub cost: f32,
}

/// Features by classes, with the bias as a last feature.
pub async fn solve(problem: &Problem<'_>, progress: &impl Progress) -> Result<Array2<f32>, Cancelled> {
    let mut all = Array2::zeros((problem.feature_count + 1, problem.class_count));
    for first_class in (0..problem.class_count).step_by(LANES) {
        let weights = solve_lanes(problem, first_class, progress).await?;
        for (mut row, lanes) in all.rows_mut().into_iter().zip(weights) {
            row.iter_mut().skip(first_class).zip(lanes).for_each(|(weight, solved)| *weight = solved);
        }
    }
    Ok(all)
}

async fn solve_lanes(
    problem: &Problem<'_>,
    first_class: usize,
    progress: &impl Progress,
) -> Result<Vec<Lanes>, Cancelled> {
    let Problem { rows, examples, .. } = *problem;
    let lane_count = LANES.min(problem.class_count - first_class);
    let mut weights = vec![[0.0; LANES]; problem.feature_count];
    let mut bias = [0.0; LANES];
    let mut duals = vec![[0.0f32; LANES]; examples.len()];
    let squared_norm =
        |example: &Example| 1.0 + rows.get(example.row).iter().map(|(_, value)| value * value).sum::<f32>();
    let squared_norms: Vec<f32> = examples.iter().map(squared_norm).collect();
    let mut order: Vec<usize> = (0..examples.len()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for pass in 0..MOST_PASSES {
        progress.report(Stage::Training, 1.0 - libm::powf(0.7, pass as f32)).await?;
        shuffle(&mut order, &mut random);
        let mut largest_gradient = 0.0f32;
        for &index in &order {
            let Example { row, class, cost } = examples[index];
            let mut margins = bias;
            rows.get(row)
                .iter()
                .for_each(|&(feature, value)| add_scaled(&mut margins, &weights[feature as usize], value));
            let mut steps = [0.0; LANES];
            for lane in 0..lane_count {
                let is_own = class as usize == first_class + lane;
                let (sign, cost) =
                    if is_own { (1.0, cost * problem.class_weights[class as usize]) } else { (-1.0, cost) };
                let (dual, diagonal) = (&mut duals[index][lane], 0.5 / cost);
                let gradient = sign * margins[lane] - 1.0 + diagonal * *dual;
                if gradient < 0.0 || *dual > 0.0 {
                    largest_gradient = largest_gradient.max(gradient.abs());
                    let moved = (*dual - gradient / (squared_norms[index] + diagonal)).max(0.0);
                    steps[lane] = sign * (moved - std::mem::replace(dual, moved));
                }
            }
            if steps != [0.0; LANES] {
                add_scaled(&mut bias, &steps, 1.0);
                rows.get(row)
                    .iter()
                    .for_each(|&(feature, value)| add_scaled(&mut weights[feature as usize], &steps, value));
            }
        }
        if largest_gradient <= problem.tolerance {
            break;
        }
    }
    weights.push(bias);
    Ok(weights)
}

#[inline(always)]
fn add_scaled(sum: &mut Lanes, lanes: &Lanes, scale: f32) {
    *sum = std::array::from_fn(|lane| sum[lane] + lanes[lane] * scale);
}
