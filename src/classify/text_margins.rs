//! A model's half for text, applied to a collection.

use rayon::prelude::*;

use super::{
    TextModel,
    decision::winner,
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

fn lead(margins: &[f32]) -> (usize, f32) {
    let class = winner(margins);
    let others = margins.iter().enumerate().filter(|&(other, _)| other != class);
    (class, margins[class] - others.fold(0.0, |best, (_, &margin)| if margin > best { margin } else { best }))
}

pub struct TextMargins {
    of_photo: Table,
    /// By token: the class that it speaks for, and by how much more than for any other or for none.
    leads: Vec<(usize, f32)>,
    words: Strings,
    /// Empty where the tokens are the words.
    word_of_token: Vec<u32>,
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
        let of_photo = Table::filled(photos.len(), classes + 1, score_photo, &progress.part(0.8, 0.2)).await?;
        drop(of_text);
        let (words, word_of_token) = tokens.words();
        Ok(Self {
            of_photo,
            leads: (0..tokens.all().count() as u32)
                .map(|token| of_token.margins(token).map_or((0, 0.0), lead))
                .collect(),
            words,
            word_of_token,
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
        let searched: Vec<u32> = members.iter().copied().step_by(members.len().div_ceil(PHOTOS_SEARCHED)).collect();
        let have_one_text = |&one: &u32, &other: &u32| {
            let mut fields = photos.text_fields().into_iter().zip(&self.tokens_of_text);
            fields.all(|(texts, tokens)| tokens.get(texts.text_id(one)) == tokens.get(texts.text_id(other)))
        };
        for alike in searched.chunk_by(have_one_text) {
            let length = self.of_photo.row(alike[0])[self.of_photo.width - 1].sqrt();
            for (token, weight) in text::weighted_tokens(photos, &self.tokens_of_text, alike[0]) {
                let (favoured, lead) = self.leads[token as usize];
                let push = (1e4 * weight * lead / length) as i64;
                if favoured == class && push > 0 {
                    pushes.push((
                        self.word_of_token.get(token as usize).copied().unwrap_or(token),
                        push * alike.len() as i64,
                    ));
                }
            }
        }
        pushes.sort_unstable_by_key(|&(word, _)| word);
        let total = |same: &[(u32, i64)]| (same[0].0, same.iter().map(|&(_, push)| push).sum::<i64>());
        let mut totals: Vec<(u32, i64)> = pushes.chunk_by(|a, b| a.0 == b.0).map(total).collect();
        let least = totals.iter().map(|&(_, push)| push / 8).max().unwrap_or(0);
        totals.retain(|&(_, push)| push >= least);
        totals.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| self.words.get(a.0).cmp(self.words.get(b.0))));
        totals.into_iter().take(DECIDING_WORDS).map(|(word, _)| self.words.get(word)).collect()
    }
}
