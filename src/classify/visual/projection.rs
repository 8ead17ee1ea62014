//! The encoder's features, standardised and cut down to their principal axes, and the Gaussian kernel over those.

use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::{Look, encoder::FEATURE_GROUPS};

pub const AXES: usize = 256;
const FEATURES: usize = FEATURE_GROUPS[0] + FEATURE_GROUPS[1];
/// A look is a unit vector times this, each value a signed byte.
const LOOK_SCALE: f32 = 128.0;
const GAMMA: f32 = 1.0;
const ROUNDS: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Projection {
    means: Vec<f32>,
    spreads: Vec<f32>,
    /// One after another. Their common length does not matter, since looks are normalised.
    axes: Vec<i8>,
}

fn normalise(values: &mut [f32], length: f32) {
    let scale = length / values.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    values.iter_mut().for_each(|value| *value *= scale);
}

impl Projection {
    pub(super) fn is_sound(&self) -> bool {
        self.means.len() == FEATURES && self.spreads.len() == FEATURES && self.axes.len() == AXES * FEATURES
    }

    /// By subspace iteration on the covariance of the pictures' features. None if they are too few.
    pub fn learn(features: &[Vec<f32>]) -> Option<Self> {
        let rows = |all: Vec<f32>| {
            Array2::from_shape_vec((features.len(), FEATURES), all).ok().filter(|_| features.len() > AXES)
        };
        let raw = rows(features.concat())?;
        let spreads = raw.std_axis(Axis(0), 0.0).mapv(|spread| spread.max(1e-3)).to_vec();
        let plain = Self { means: raw.mean_axis(Axis(0))?.to_vec(), spreads, axes: Vec::new() };
        let data = rows(features.iter().flat_map(|own| plain.standardised(own.clone())).collect())?;
        let covariance = data.t().dot(&data);
        let mut axes = data.slice_axis(Axis(0), (..AXES).into()).to_owned();
        for _ in 0..ROUNDS {
            axes = orthonormal(axes.dot(&covariance).view());
        }
        let largest = axes.fold(0.0f32, |largest, value| largest.max(value.abs()));
        Some(Self { axes: axes.iter().map(|value| (127.0 * value / largest).round() as i8).collect(), ..plain })
    }

    /// Each group of features counts the same.
    fn standardised(&self, mut features: Vec<f32>) -> Vec<f32> {
        features
            .iter_mut()
            .zip(&self.means)
            .zip(&self.spreads)
            .for_each(|((value, mean), spread)| *value = (*value - mean) / spread);
        <[_; 2]>::from(features.split_at_mut(FEATURE_GROUPS[0])).into_iter().for_each(|group| normalise(group, 1.0));
        features
    }

    pub(super) fn look(&self, features: Vec<f32>) -> Look {
        // Sums of whole numbers can be reordered, and so run in SIMD.
        let features: Vec<i16> =
            self.standardised(features).into_iter().map(|value| (16_384.0 * value) as i16).collect();
        let along = |axis: &[i8]| {
            axis.iter().zip(&features).map(|(&weight, &value)| i32::from(weight) * i32::from(value)).sum::<i32>() as f32
        };
        let mut projected: Vec<f32> = self.axes.chunks(FEATURES).map(along).collect();
        normalise(&mut projected, LOOK_SCALE);
        projected.into_iter().map(|value| (value.round() as i8).cast_unsigned()).collect()
    }
}

/// Gram-Schmidt over the rows.
fn orthonormal(rows: ArrayView2<f32>) -> Array2<f32> {
    let mut done = Array2::zeros((0, rows.ncols()));
    for row in rows.rows() {
        let mut row = row.to_owned();
        for earlier in done.rows() {
            let overlap = row.dot(&earlier);
            row.scaled_add(-overlap, &earlier);
        }
        row /= row.dot(&row).sqrt();
        done.push_row(row.view()).expect("all rows are equally long");
    }
    done
}

pub fn gaussian(one: &[u8], other: &[u8]) -> f32 {
    let gap = |(one, other): (&u8, &u8)| i32::from(i16::from(one.cast_signed()) - i16::from(other.cast_signed()));
    let squares: i32 = one.iter().zip(other).map(gap).map(|gap| gap * gap).sum();
    libm::expf(-GAMMA * squares as f32 / (LOOK_SCALE * LOOK_SCALE))
}
