//! A linear model over the words of a photo's title, description and tags.
//!
//! A word is the unit vector of its features, weighted by rarity. A photo is the sum of its words over the square root
//! of their number. So a photo's margins are a sum of its words' margins, and each distinct word is scored once.

use ndarray::{Array2, ArrayView1};
use serde::{Deserialize, Serialize};

use super::grams;
use crate::{
    collection::Collection,
    progress::{Cancelled, Progress, Stage},
};

pub const RARITY_STEPS: f32 = 4.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextModel {
    pub classes: Vec<String>,
    pub(super) bias: Vec<f32>,
    /// What one step of `weights` is worth.
    pub(super) step: f32,
    /// Of each bucket, in steps of `1 / RARITY_STEPS`; 0 for one that training did not meet.
    pub(super) rarities: Vec<u8>,
    /// Buckets by classes.
    pub(super) weights: Array2<i8>,
}

/// Each photo's margin for each class.
pub struct PhotoMargins {
    pub classes: Vec<String>,
    pub margins: Array2<f32>,
}

/// The class with the largest margin, the first on a tie.
pub fn winner(margins: ArrayView1<f32>) -> usize {
    (0..margins.len()).fold(0, |best, class| if margins[class] > margins[best] { class } else { best })
}

impl PhotoMargins {
    pub fn class_of_photo(&self, photo: u32) -> usize {
        winner(self.margins.row(photo as usize))
    }

    pub fn class_of_group(&self, photos: &[u32]) -> usize {
        let mut sum = ndarray::Array1::zeros(self.classes.len());
        photos.iter().for_each(|&photo| sum += &self.margins.row(photo as usize));
        winner(sum.view())
    }
}

/// A word's features with their values; none if the model has met none of them.
pub(super) fn word_vector<'a>(buckets: &'a [u32], rarities: &'a [u8]) -> impl Iterator<Item = (u32, f32)> + 'a {
    let known = buckets
        .iter()
        .map(|&bucket| (bucket, f32::from(rarities[bucket as usize])))
        .filter(|&(_, rarity)| rarity > 0.0);
    let length = known.clone().map(|(_, rarity)| rarity * rarity).sum::<f32>().sqrt();
    known.map(move |(bucket, rarity)| (bucket, rarity / length))
}

impl TextModel {
    pub async fn margins(&self, photos: &Collection, progress: &impl Progress) -> Result<PhotoMargins, Cancelled> {
        // The last column counts words.
        let (class_count, mut buckets) = (self.classes.len(), Vec::new());
        let mut of_word = Array2::<f32>::zeros((photos.word_count(), class_count + 1));
        for (word, mut sums) in of_word.rows_mut().into_iter().enumerate() {
            progress.step(Stage::Classifying, word, photos.word_count()).await?;
            grams::of_word(photos.word(word as u32), &mut buckets);
            for (bucket, value) in word_vector(&buckets, &self.rarities) {
                sums.iter_mut()
                    .zip(self.weights.row(bucket as usize))
                    .for_each(|(sum, &weight)| *sum += value * f32::from(weight));
                sums[class_count] = 1.0;
            }
        }
        let mut sums = Array2::<f32>::zeros((photos.len(), class_count + 1));
        for field in photos.text_fields() {
            let mut of_text = Array2::<f32>::zeros((field.distinct().count(), class_count + 1));
            for (text, mut sum) in (0..).zip(of_text.rows_mut()) {
                field.words(text).iter().for_each(|&word| sum += &of_word.row(word as usize));
            }
            (0..).zip(sums.rows_mut()).for_each(|(photo, mut sum)| sum += &of_text.row(field.text_id(photo) as usize));
        }
        let margin = |(photo, class): (usize, usize)| {
            self.bias[class] + self.step * sums[(photo, class)] / sums[(photo, class_count)].max(1.0).sqrt()
        };
        Ok(PhotoMargins {
            classes: self.classes.clone(),
            margins: Array2::from_shape_fn((photos.len(), class_count), margin),
        })
    }
}
