//! Training a text model, and cross-validating it.

use std::collections::BTreeSet;

use hashbrown::HashMap;
use ndarray::s;

use super::{
    TextModel,
    grams::{self, BUCKETS},
    linear_svm::{self, Example, Problem},
    text_model::{RARITY_STEPS, word_vector},
};
use crate::{
    collection::{Collection, Lists, Seen, hash},
    import::Library,
    progress::{Cancelled, Progress},
};

const COST: f32 = 0.2;
const FOLDS: u64 = 5;

#[derive(Clone, Debug, PartialEq, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum TrainingError {
    #[error("training needs photos of at least two types, given in an event_type column")]
    TooFewClasses,
}

pub struct Examples<'a> {
    photos: &'a Collection,
    pub classes: Vec<String>,
    /// Photo, class and fold, in order of the photos' keys.
    pub labelled: Vec<(u32, u32, u64)>,
    buckets_of_word: Lists,
}

impl<'a> Examples<'a> {
    /// Folds are the given ones, or else five by user.
    pub fn of(library: &'a Library) -> Result<Self, TrainingError> {
        let photos = &*library.photos;
        let label = |photo: u32, column: fn(&crate::import::Labels) -> &crate::import::LabelColumn| {
            let cells = library
                .label_files
                .iter()
                .filter_map(|file| Some(column(&file.labels).get(file.row_of_photo[photo as usize]?)));
            cells.into_iter().find(|cell| !cell.is_empty())
        };
        let mut typed: Vec<(u32, &str)> =
            photos.all().filter_map(|photo| Some((photo, label(photo, |of| of.types())?))).collect();
        typed.sort_unstable_by_key(|&(photo, _)| photos.keys[photo as usize]);
        let classes: Vec<&str> = typed.iter().map(|&(_, class)| class).collect::<BTreeSet<_>>().into_iter().collect();
        if classes.len() < 2 {
            return Err(TrainingError::TooFewClasses);
        }
        let fold = |photo: u32| {
            label(photo, |of| &of.folds).map_or_else(|| photos.source(photo) % FOLDS, |name| hash(name.as_bytes(), 0))
        };
        let labelled = typed
            .iter()
            .map(|&(photo, class)| (photo, classes.partition_point(|&own| own < class) as u32, fold(photo)));
        let mut buckets = Vec::new();
        let buckets_of = |word: u32| {
            grams::of_word(photos.word(word), &mut buckets);
            buckets.clone()
        };
        Ok(Self {
            photos,
            labelled: labelled.collect(),
            classes: classes.into_iter().map(str::to_owned).collect(),
            buckets_of_word: (0..photos.word_count() as u32).map(buckets_of).collect(),
        })
    }

    /// The class of each labelled photo, by a model that did not see its fold.
    pub async fn cross_validate(&self, progress: &impl Progress) -> Result<Vec<usize>, Cancelled> {
        let mut found = vec![0; self.labelled.len()];
        for held_out in self.labelled.iter().map(|&(.., fold)| fold).collect::<BTreeSet<_>>() {
            let margins = self.train(Some(held_out), progress).await?.margins(self.photos, progress).await?;
            for (class, &(photo, ..)) in
                found.iter_mut().zip(&self.labelled).filter(|(_, example)| example.2 == held_out)
            {
                *class = margins.class_of_photo(photo);
            }
        }
        Ok(found)
    }

    pub async fn train(&self, held_out: Option<u64>, progress: &impl Progress) -> Result<TextModel, Cancelled> {
        let labelled: Vec<_> = self.labelled.iter().copied().filter(|&(.., fold)| Some(fold) != held_out).collect();
        let rarities = self.rarities(labelled.iter().map(|&(photo, ..)| photo));
        let rows: Lists<(u32, f32)> = labelled.iter().map(|&(photo, ..)| self.vector(photo, &rarities)).collect();
        // A user's many photos of one type are not independent, so together they count as the root of their number.
        let mut alike = HashMap::<(u64, u32), f32>::new();
        labelled
            .iter()
            .for_each(|&(photo, class, _)| *alike.entry((self.photos.source(photo), class)).or_default() += 1.0);
        let weight = |&(photo, class, _): &(u32, u32, u64)| 1.0 / alike[&(self.photos.source(photo), class)].sqrt();
        let mut class_totals = vec![0.0; self.classes.len()];
        labelled.iter().for_each(|example| class_totals[example.1 as usize] += weight(example));
        let total: f32 = class_totals.iter().sum();
        let cost = COST * labelled.len() as f32 / total;
        let examples: Vec<Example> =
            (0..).zip(&labelled).map(|(row, of)| Example { row, class: of.1, cost: cost * weight(of) }).collect();
        let class_count = self.classes.len();
        let class_weights: Vec<f32> = class_totals.iter().map(|own| total / (class_count as f32 * own)).collect();
        let problem = Problem {
            rows: &rows,
            feature_count: BUCKETS,
            class_count,
            examples: &examples,
            class_weights: &class_weights,
            tolerance: 0.1,
        };
        let solved = linear_svm::solve(&problem, progress).await?;
        let weights = solved.slice(s![..BUCKETS, ..]);
        let step = weights.fold(f32::MIN_POSITIVE, |largest, weight| largest.max(weight.abs())) / 127.0;
        Ok(TextModel {
            classes: self.classes.clone(),
            bias: solved.row(BUCKETS).to_vec(),
            step,
            rarities,
            weights: weights.mapv(|weight| (weight / step).round() as i8),
        })
    }

    fn words(&self, photo: u32) -> impl Iterator<Item = &[u32]> {
        let words = self.photos.text_fields().into_iter().flat_map(move |field| field.words(field.text_id(photo)));
        words.map(|&word| self.buckets_of_word.get(word))
    }

    /// A feature of a single photo is left out: it cannot generalise.
    fn rarities(&self, photos: impl ExactSizeIterator<Item = u32>) -> Vec<u8> {
        let (count, mut photos_with, mut seen) = (photos.len() as f32, vec![0u32; BUCKETS], Seen::default());
        for photo in photos {
            seen.clear();
            self.words(photo)
                .flatten()
                .for_each(|&bucket| photos_with[bucket as usize] += u32::from(seen.insert(bucket)));
        }
        let rarity = |with: u32| (RARITY_STEPS * (1.0 + libm::logf((1.0 + count) / (1.0 + with as f32)))).round() as u8;
        photos_with.into_iter().map(|with| if with < 2 { 0 } else { rarity(with) }).collect()
    }

    fn vector(&self, photo: u32, rarities: &[u8]) -> Vec<(u32, f32)> {
        let known_words = self.words(photo).filter(|buckets| word_vector(buckets, rarities).next().is_some()).count();
        let mut features: Vec<(u32, f32)> =
            self.words(photo).flat_map(|buckets| word_vector(buckets, rarities)).collect();
        features.sort_by_key(|&(bucket, _)| bucket);
        let sum = |same: &[(u32, f32)]| {
            (same[0].0, same.iter().map(|(_, value)| value).sum::<f32>() / (known_words as f32).sqrt())
        };
        features.chunk_by(|a, b| a.0 == b.0).map(sum).collect()
    }
}
