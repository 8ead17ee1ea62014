//! A two-class SVM with the hinge loss, in its dual form.
//!
//! With `βᵢ = yᵢ·αᵢ`, it maximises `Σᵢ yᵢ·βᵢ − ½·βᵀKβ` subject to `Σᵢ βᵢ = 0`, each `βᵢ` lying between 0 and `yᵢ·Cᵢ`.
//! The method is sequential minimal optimisation on the pair that violates the optimality conditions most (Keerthi
//! and others, 2001).

use super::Kernel;
use crate::progress::{Cancelled, Progress, Stage};

const LANES: usize = 16;
/// Rounding could keep a tight tolerance from ever being met.
const MOST_STEPS_AN_EXAMPLE: usize = 200;

pub struct Solution {
    /// Each support vector with its β.
    pub coefficients: Vec<(usize, f32)>,
    pub bias: f32,
}

/// `costs` has each example's `yᵢ·Cᵢ`. One of cost 0 takes no part, so that all folds can share a kernel.
pub async fn solve(
    kernel: &Kernel<'_>,
    costs: &[f32],
    tolerance: f32,
    progress: &impl Progress,
) -> Result<Solution, Cancelled> {
    let mut betas = vec![0.0f32; costs.len()];
    let mut gradient: Vec<f32> = costs.iter().map(|cost| cost.signum()).collect();
    let room = |example: usize, beta: f32| [costs[example].max(0.0) - beta, beta - costs[example].min(0.0)];
    // Minus infinity where β cannot rise, and where it cannot fall.
    let bar = |room: f32| if room > 0.0 { 0.0 } else { f32::NEG_INFINITY };
    let mut bars = [0, 1].map(|way| (0..costs.len()).map(|example| bar(room(example, 0.0)[way])).collect::<Vec<_>>());
    let mut bias = 0.0;
    for count in 0..MOST_STEPS_AN_EXAMPLE * costs.len() {
        if count % 32 == 0 {
            progress.report(Stage::Training, count as f32 / (count + costs.len() / 2 + 1) as f32).await?;
        }
        let (Some(rising), Some(falling)) = (steepest(&gradient, 1.0, &bars[0]), steepest(&gradient, -1.0, &bars[1]))
        else {
            // All examples are on one side.
            bias = if costs.iter().any(|&cost| cost > 0.0) { 1.0 } else { -1.0 };
            break;
        };
        let violation = gradient[rising] - gradient[falling];
        bias = gradient[rising].midpoint(gradient[falling]);
        if violation < tolerance {
            break;
        }
        let (up, down) = (kernel.row(rising), kernel.row(falling));
        let curvature = (up[rising] + down[falling] - 2.0 * up[falling]).max(1e-6);
        let step = (violation / curvature).min(room(rising, betas[rising])[0]).min(room(falling, betas[falling])[1]);
        for (example, way, change) in [(rising, 0, step), (falling, 1, -step)] {
            let bound = if way == 0 { costs[example].max(0.0) } else { costs[example].min(0.0) };
            betas[example] = if step >= room(example, betas[example])[way] { bound } else { betas[example] + change };
            [bars[0][example], bars[1][example]] = room(example, betas[example]).map(bar);
        }
        gradient
            .iter_mut()
            .zip(up.iter().zip(down.iter()))
            .for_each(|(slope, (up, down))| *slope -= step * (up - down));
    }
    Ok(Solution { coefficients: betas.into_iter().enumerate().filter(|&(_, beta)| beta != 0.0).collect(), bias })
}

/// Where `sign` times the gradient is largest, among the examples that are not barred. Finding the value first and
/// its place second lets both passes run in SIMD.
fn steepest(gradient: &[f32], sign: f32, bars: &[f32]) -> Option<usize> {
    let larger = |one: f32, other: f32| if other > one { other } else { one };
    let value = |(slope, bar): (&f32, &f32)| sign * slope + bar;
    let ((blocks, rest), (bar_blocks, bar_rest)) = (gradient.as_chunks::<LANES>(), bars.as_chunks::<LANES>());
    let lanes = blocks.iter().zip(bar_blocks).fold([f32::NEG_INFINITY; LANES], |best, (slopes, bars)| {
        std::array::from_fn(|lane| larger(best[lane], value((&slopes[lane], &bars[lane]))))
    });
    let best = lanes.into_iter().chain(rest.iter().zip(bar_rest).map(value)).fold(f32::NEG_INFINITY, larger);
    let (first, stride) =
        lanes.iter().position(|&own| own == best).map_or((LANES * blocks.len(), 1), |lane| (lane, LANES));
    (first..gradient.len())
        .step_by(stride)
        .find(|&at| value((&gradient[at], &bars[at])) == best)
        .filter(|_| best.is_finite())
}

impl Solution {
    /// For every example of `kernel`.
    pub fn margins(&self, kernel: &Kernel, examples: usize) -> Vec<f32> {
        let mut margins = vec![self.bias; examples];
        for &(vector, beta) in &self.coefficients {
            margins.iter_mut().zip(kernel.row(vector).iter()).for_each(|(margin, likeness)| *margin += beta * likeness);
        }
        margins
    }
}

#[cfg(test)]
mod tests {
    use linfa::{DatasetBase, traits::Fit};
    use linfa_svm::Svm;

    use super::*;
    use crate::progress::Unwatched;

    #[test]
    fn margins_equal_those_of_linfas_solver_however_small_the_cache() {
        for (seed, cached_rows) in (0..12).zip([2, 10, 1000].into_iter().cycle()) {
            let mut random = fastrand::Rng::with_seed(seed);
            let points: Vec<[f64; 2]> = (0..random.usize(40..150)).map(|_| [random.f64(), random.f64()]).collect();
            let sides: Vec<bool> = points.iter().map(|[x, y]| x * x + y + 0.5 * random.f64() > 1.1).collect();
            let (cost_for, cost_against, width) = (0.5 + 4.0 * random.f64(), 0.5 + 4.0 * random.f64(), 0.3);
            let likeness =
                |[x, y]: [f64; 2], [u, v]: [f64; 2]| (-((x - u).powi(2) + (y - v).powi(2)) / width).exp() as f32;
            let row = |row: usize| points.iter().map(|&other| likeness(points[row], other)).collect();
            let kernel = Kernel::new(points.len(), 4 * cached_rows * points.len(), row);
            // The last ten are held out.
            let trained = points.len() - 10;
            let mut costs: Vec<f32> =
                sides[..trained].iter().map(|&side| if side { cost_for } else { -cost_against } as f32).collect();
            costs.resize(points.len(), 0.0);
            let ours = futures::executor::block_on(solve(&kernel, &costs, 1e-4, &Unwatched)).unwrap();

            let data = DatasetBase::from((
                reference_ndarray::arr2(&points[..trained]),
                reference_ndarray::arr1(&sides[..trained]),
            ));
            let solver = Svm::<f64, bool>::params().pos_neg_weights(cost_for, cost_against).gaussian_kernel(width);
            let theirs = solver.eps(1e-6).shrinking(false).fit(&data).unwrap();
            for (point, margin) in points.iter().zip(ours.margins(&kernel, points.len())) {
                let expected = theirs.weighted_sum(&reference_ndarray::arr1(point)) - theirs.rho;
                assert!((f64::from(margin) - expected).abs() < 5e-3, "seed {seed}: {margin} is not {expected}");
            }
        }
    }
}
