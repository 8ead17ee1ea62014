//! A model's half for text, applied to a collection.

use std::{cmp::Reverse, collections::BTreeMap};

use rayon::prelude::*;

use super::{
    TextModel,
    text::{self, FIELD_WEIGHTS, Featurizer},
};
use crate::{
    collection::{Collection, Lists, Strings},
    progress::{Cancelled, Progress, Stage},
};

const BATCH: usize = 16_384;
const DECIDING_WORDS: usize = 5;
/// Of a large event, this many photos are searched for them.
const PHOTOS_SEARCHED: usize = 200;

/// Rows of one margin for each class, then the squared weight of the known tokens that they come from.
struct Table {
    width: usize,
    cells: Vec<f32>,
}

impl Table {
    async fn filled<Scratch: Default>(
        rows: usize,
        width: usize,
        fill: impl Fn(&mut Scratch, u32, &mut [f32]) + Sync,
        progress: &impl Progress,
    ) -> Result<Self, Cancelled> {
        let mut cells = vec![0.0; rows * width];
        for (number, batch) in cells.chunks_mut(BATCH * width).enumerate() {
            progress.report(Stage::Classifying, (number * BATCH) as f32 / rows as f32).await?;
            let rows = batch.par_chunks_mut(width).with_min_len(1024).enumerate();
            rows.for_each_init(Scratch::default, |scratch, (row, sums)| {
                fill(scratch, (number * BATCH + row) as u32, sums)
            });
        }
        Ok(Self { width, cells })
    }

    fn row(&self, row: u32) -> &[f32] {
        &self.cells[row as usize * self.width..][..self.width]
    }

    /// None if the row has no known token.
    fn margins(&self, row: u32) -> Option<&[f32]> {
        self.row(row).split_last().filter(|&(&known, _)| known > 0.0).map(|(_, margins)| margins)
    }
}

pub struct TextMargins {
    of_photo: Table,
    of_token: Table,
    tokens: Strings,
    tokens_of_text: [Lists; 3],
}

impl TextMargins {
    pub async fn of(
        photos: &Collection,
        model: &TextModel,
        featurizer: &Featurizer,
        progress: &impl Progress,
    ) -> Result<Self, Cancelled> {
        let (tokens, classes) = (featurizer.tokens(photos, &progress.part(0.0, 0.2)).await?, model.bias.len());
        let score_token = |buckets: &mut Vec<u32>, token: u32, sums: &mut [f32]| {
            tokens.features(token, buckets);
            sums[classes] = f32::from(u8::from(model.add_token(buckets, sums)));
        };
        let of_token = Table::filled(tokens.all().count(), classes + 1, score_token, &progress.part(0.2, 0.5)).await?;
        let mut of_text = Vec::new();
        for texts in &tokens.of_text {
            let add_up = |(): &mut (), text: u32, sums: &mut [f32]| {
                texts
                    .get(text)
                    .iter()
                    .for_each(|&token| sums.iter_mut().zip(of_token.row(token)).for_each(|(sum, own)| *sum += own));
            };
            of_text.push(
                Table::filled(texts.len(), classes + 1, add_up, &progress.during(Stage::Classifying, 0.8)).await?,
            );
        }
        let vectors: Option<Lists<_>> = model.is_cosine.then(|| {
            let mut buckets = Vec::new();
            let vector = |token: u32| {
                tokens.features(token, &mut buckets);
                model.vector(&buckets).collect::<Vec<_>>()
            };
            (0..tokens.all().count() as u32).map(vector).collect()
        });
        let score_photo = |(): &mut (), photo: u32, sums: &mut [f32]| {
            for ((texts, of_text), weight) in photos.text_fields().into_iter().zip(&of_text).zip(FIELD_WEIGHTS) {
                let row = of_text.row(texts.text_id(photo));
                sums[..classes].iter_mut().zip(row).for_each(|(sum, own)| *sum += weight * own);
                sums[classes] += weight * weight * row[classes];
            }
            let exact = vectors.as_ref().map(|vectors| text::length(&text::summed(tokens.of_photo(photo), vectors)));
            let length = exact.unwrap_or(sums[classes].sqrt()).max(f32::MIN_POSITIVE);
            sums.iter_mut().zip(&model.bias).for_each(|(sum, bias)| *sum = *sum / length + bias);
        };
        Ok(Self {
            of_photo: Table::filled(photos.len(), classes + 1, score_photo, &progress.part(0.8, 0.2)).await?,
            of_token,
            tokens: tokens.all().strings().clone(),
            tokens_of_text: tokens.of_text,
        })
    }

    /// None for a photo without usable text.
    pub fn of_photo(&self, photo: u32) -> Option<&[f32]> {
        self.of_photo.margins(photo)
    }

    /// The words that raised `class` most above the other classes.
    pub fn deciding_words(&self, photos: &Collection, members: &[u32], class: usize) -> Vec<&str> {
        // In whole numbers, so that the order of adding makes no difference.
        let mut pushes = Vec::<(u32, i64)>::new();
        for &photo in members.iter().step_by(members.len().div_ceil(PHOTOS_SEARCHED)) {
            let length = self.of_photo.row(photo)[self.of_photo.width - 1].sqrt();
            for (token, weight) in text::weighted_tokens(photos, &self.tokens_of_text, photo) {
                let Some(margins) = self.of_token.margins(token) else { continue };
                let best_other = margins
                    .iter()
                    .enumerate()
                    .filter(|&(other, _)| other != class)
                    .map(|(_, &margin)| margin)
                    .fold(0.0, f32::max);
                pushes.extend(
                    Some((token, (1e4 * weight * (margins[class] - best_other) / length) as i64))
                        .filter(|&(_, push)| push > 0),
                );
            }
        }
        pushes.sort_unstable();
        let mut of_word = BTreeMap::<&str, i64>::new();
        for same in pushes.chunk_by(|a, b| a.0 == b.0) {
            *of_word.entry(text::word_of(self.tokens.get(same[0].0))).or_default() +=
                same.iter().map(|&(_, push)| push).sum::<i64>();
        }
        let mut words: Vec<(&str, i64)> = of_word.into_iter().collect();
        words.sort_by_key(|&(_, push)| Reverse(push));
        let least = words.first().map_or(0, |&(_, most)| most / 8);
        words.into_iter().take(DECIDING_WORDS).take_while(|&(_, push)| push >= least).map(|(word, _)| word).collect()
    }
}
