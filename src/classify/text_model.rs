//! A linear SVM over text.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::text::{BUCKETS, FeatureSet, HINTS};

/// Weights below this many steps are dropped, which halves the file and changes next to nothing.
const LEAST_STEPS: f32 = 8.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextModel {
    pub features: FeatureSet,
    /// A photo's vector is scaled to length 1 exactly, as a composite kernel asks, and not by its number of tokens.
    pub(super) is_cosine: bool,
    pub(super) bias: Vec<f32>,
    pub(super) largest_weight: f32,
    /// A row for each feature: its rarity, or 0 if training did not meet it; then its weight for each class. Weights
    /// go by the square of their steps, so that small ones keep their precision beside the few large ones.
    pub(super) table: Array2<i8>,
}

impl TextModel {
    /// `weights` has a row for each of `buckets`, then the bias.
    pub(super) fn new(features: FeatureSet, buckets: &[(u32, i8)], weights: &Array2<f32>) -> Self {
        let largest_weight = weights.fold(f32::MIN_POSITIVE, |largest, weight| largest.max(weight.abs()));
        let mut table = Array2::zeros((BUCKETS + HINTS, 1 + weights.ncols()));
        for (&(bucket, rarity), weights) in buckets.iter().zip(weights.rows()) {
            let steps = |weight: &f32| {
                Some(127.0 * (weight.abs() / largest_weight).sqrt())
                    .filter(|&steps| steps >= LEAST_STEPS)
                    .map_or(0, |steps| steps.round().copysign(*weight) as i8)
            };
            table
                .row_mut(bucket as usize)
                .iter_mut()
                .zip([rarity].into_iter().chain(weights.iter().map(steps)))
                .for_each(|(cell, value)| *cell = value);
        }
        Self { features, is_cosine: false, bias: weights.row(buckets.len()).to_vec(), largest_weight, table }
    }

    pub(super) fn fits(&self, classes: usize) -> bool {
        self.bias.len() == classes && self.table.dim() == (BUCKETS + HINTS, 1 + classes)
    }

    /// A token's features with their values.
    pub(super) fn vector(&self, buckets: &[u32]) -> impl Iterator<Item = (u32, f32)> {
        super::text::vector(buckets, |bucket| f32::from(self.table[(bucket as usize, 0)]))
    }

    /// Adds a token's margins to `sums`. False if the model knows none of its features.
    #[inline]
    pub(super) fn add_token(&self, buckets: &[u32], sums: &mut [f32]) -> bool {
        let (cells, width) = (self.table.as_slice().unwrap_or_default(), self.table.ncols());
        let row = |bucket: u32| &cells[bucket as usize * width..][..width];
        let (mut is_known, unit) = (false, self.largest_weight / (127.0 * 127.0));
        for (bucket, value) in self.vector(buckets) {
            is_known = true;
            sums.iter_mut()
                .zip(&row(bucket)[1..])
                .for_each(|(sum, &steps)| *sum += value * unit * f32::from(steps) * f32::from(steps).abs());
        }
        is_known
    }
}
