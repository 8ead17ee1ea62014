//! A trained model, and its file.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::{
    decision::Rules,
    text::{BUCKETS, FeatureSet, HINTS},
};
use crate::{
    collection::{PackedError, Packing, hash},
    import::Labels,
};

pub const MODEL_FILE: Packing = Packing { name: "model", version: 1 };
pub const MOST_CLASSES: usize = 100;
/// Weights below this many steps are dropped, which halves the file and changes next to nothing.
const LEAST_STEPS: f32 = 8.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextModel {
    pub features: FeatureSet,
    pub classes: Vec<String>,
    pub(super) bias: Vec<f32>,
    largest_weight: f32,
    /// A row for each feature: its rarity, or 0 if training did not meet it; then its weight for each class. Weights
    /// go by the square of their steps, so that small ones keep their precision beside the few large ones.
    table: Array2<i8>,
    pub(super) rules: Rules,
    pub trained_on: Fingerprint,
}

impl TextModel {
    /// `weights` has a row for each of `buckets`, then the bias.
    pub(super) fn new(features: FeatureSet, classes: &[String], buckets: &[(u32, i8)], weights: &Array2<f32>) -> Self {
        let largest_weight = weights.fold(f32::MIN_POSITIVE, |largest, weight| largest.max(weight.abs()));
        let mut table = Array2::zeros((BUCKETS + HINTS, 1 + classes.len()));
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
        let (bias, rules) = (weights.row(buckets.len()).to_vec(), Rules::plain(classes));
        Self {
            features,
            classes: classes.to_vec(),
            bias,
            largest_weight,
            table,
            rules,
            trained_on: Fingerprint::default(),
        }
    }

    /// Adds a token's margins to `sums`. False if the model knows none of its features.
    #[inline]
    pub(super) fn add_token(&self, buckets: &[u32], sums: &mut [f32]) -> bool {
        let (cells, width) = (self.table.as_slice().unwrap_or_default(), self.table.ncols());
        let row = |bucket: u32| &cells[bucket as usize * width..][..width];
        let (mut is_known, unit) = (false, self.largest_weight / (127.0 * 127.0));
        for (bucket, value) in super::text::vector(buckets, |bucket| f32::from(row(bucket)[0])) {
            is_known = true;
            sums.iter_mut()
                .zip(&row(bucket)[1..])
                .for_each(|(sum, &steps)| *sum += value * unit * f32::from(steps) * f32::from(steps).abs());
        }
        is_known
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        MODEL_FILE.pack(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackedError> {
        MODEL_FILE.unpack(bytes, |model: &Self| {
            let classes = model.classes.len();
            (2..=MOST_CLASSES).contains(&classes)
                && model.bias.len() == classes
                && model.rules.fit(classes)
                && model.table.dim() == (BUCKETS + HINTS, 1 + classes)
        })
    }
}

/// A sample of the labels that a model was trained on, as hashes of id and type: the lowest few thousand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint(Vec<u32>);

impl Fingerprint {
    const SAMPLE: usize = 4096;

    fn mark(id: &str, class: &str) -> u32 {
        hash(id.as_bytes(), hash(class.as_bytes(), 0)) as u32
    }

    pub(super) fn of<'a>(labels: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut marks: Vec<u32> = labels.map(|(id, class)| Self::mark(id, class)).collect();
        marks.sort_unstable();
        marks.truncate(Self::SAMPLE);
        Self(marks)
    }

    /// Whether a tenth or more of these labels were among them.
    pub fn covers(&self, truth: &Labels) -> bool {
        let highest = self.0.get(Self::SAMPLE - 1).copied().unwrap_or(u32::MAX);
        let marks = (0..truth.len() as u32)
            .map(|row| Self::mark(truth.ids.get(row), truth.types().get(row)))
            .filter(|&mark| mark <= highest);
        let known = marks.clone().filter(|mark| self.0.binary_search(mark).is_ok()).count();
        known > 0 && 10 * known >= marks.count()
    }
}

/// The models that come with eventshed, one for each set of features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shipped(pub FeatureSet);

impl Shipped {
    pub const ALL: [Self; 3] = [Self(FeatureSet::Default), Self(FeatureSet::Text), Self(FeatureSet::TextOntology)];

    pub fn name(self) -> &'static str {
        ["default", "text", "text-ontology"][self.0 as usize]
    }

    pub fn label(self) -> &'static str {
        ["Default", "Text (paper, run 1)", "Text and ontology (run 2)"][self.0 as usize]
    }
}
