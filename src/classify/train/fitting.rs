//! One linear SVM from the text of some of the examples.

use std::{collections::BTreeMap, fmt::Write};

use hashbrown::HashMap;

use super::Examples;
use crate::{
    classify::{
        TextModel,
        linear_svm::{self, Label, Problem, Sparse},
        text::{self, BUCKETS, FeatureSet, Featurizer, HINTS},
    },
    collection::{Collection, EVENT_TYPES, Lists, Photo},
    progress::{Cancelled, Progress},
};

const COST: f32 = 0.5;
/// At 1, every class of a source would weigh the same; at 0, each would weigh as it is common.
const BALANCE: f32 = 0.8;
const TOLERANCE: f32 = 2e-3;
/// Of each example that the lexicon gives.
const LEXICON_WEIGHT: f32 = 1.5;
/// In a large set, a feature of fewer examples than this cannot generalise.
const FEWEST_USES: u32 = 3;
const RARITY_STEPS: f32 = 4.0;

/// Tokens are numbered in the order that the examples use them, which the order of the input does not change.
pub struct Trainer<'a> {
    examples: &'a Examples<'a>,
    pub set: FeatureSet,
    /// The examples, then the lexicon's words.
    rows: Sparse,
    lexicon_classes: Vec<usize>,
    buckets_of_token: Lists,
}

/// What a solver is given.
struct Factors {
    examples: Sparse,
    tokens: Sparse,
    /// Each feature's bucket and rarity.
    features: Vec<(u32, i8)>,
}

impl<'a> Trainer<'a> {
    pub async fn new(
        examples: &'a Examples<'a>,
        featurizer: &Featurizer,
        progress: &impl Progress,
    ) -> Result<Self, Cancelled> {
        let class_of = |class: usize| {
            examples
                .classes
                .iter()
                .position(|own| own == EVENT_TYPES[class])
                .filter(|_| featurizer.set() == FeatureSet::Default)
        };
        let (words, lexicon_classes): (Vec<String>, Vec<usize>) =
            text::lexicon_examples().filter_map(|(words, class)| Some((words, class_of(class)?))).unzip();
        let labelled = examples.list.iter().map(|of| examples.photos.photo(of.photo));
        let all: Collection = labelled.chain(words.iter().map(|tags| Photo { tags, ..Photo::default() })).collect();
        let tokens = featurizer.tokens(&all, progress).await?;
        let mut buckets = Vec::new();
        let buckets_of = |token: u32| {
            tokens.features(token, &mut buckets);
            buckets.clone()
        };
        let buckets_of_token = (0..tokens.all().count() as u32).map(buckets_of).collect();
        Ok(Self {
            examples,
            set: featurizer.set(),
            rows: all.all().map(|row| tokens.of_photo(row)).collect(),
            lexicon_classes,
            buckets_of_token,
        })
    }

    pub async fn fit(&self, left_out: &[usize], progress: &impl Progress) -> Result<TextModel, Cancelled> {
        let (rows, labels): (Vec<u32>, Vec<Label>) = self.labels(left_out).into_iter().unzip();
        let Factors { examples, tokens, features } = self.factors(&rows);
        let class_count = self.examples.classes.len();
        let problem = Problem {
            examples: &examples,
            tokens: &tokens,
            feature_count: features.len(),
            class_count,
            labels: &labels,
            tolerance: TOLERANCE,
        };
        Ok(TextModel::new(self.set, &features, &linear_svm::solve(&problem, progress).await?))
    }

    /// Within each source, an example of a rare class counts more for that class.
    fn labels(&self, left_out: &[usize]) -> Vec<(u32, Label)> {
        let used = || {
            (0..)
                .zip(&self.examples.list)
                .filter(|(_, of)| of.weight > 0.0 && !of.is_only_a_picture() && !left_out.contains(&of.fold))
        };
        let mut totals = vec![BTreeMap::<usize, f32>::new(); self.examples.sources.len()];
        used().for_each(|(_, of)| *totals[of.source].entry(of.class).or_default() += of.weight);
        let averages: Vec<f32> = totals.iter().map(|of| of.values().sum::<f32>() / of.len().max(1) as f32).collect();
        let label = |class: usize, weight: f32, balance: f32| Label {
            class,
            cost_for: COST * weight * libm::powf(balance, BALANCE),
            cost_against: COST * weight,
        };
        let examples = used()
            .map(|(row, of)| (row, label(of.class, of.weight, averages[of.source] / totals[of.source][&of.class])));
        examples
            .chain(
                (self.examples.list.len() as u32..)
                    .zip(self.lexicon_classes.iter().map(|&class| label(class, LEXICON_WEIGHT, 1.0))),
            )
            .collect()
    }

    fn factors(&self, rows: &[u32]) -> Factors {
        let mut token_uses = vec![0u32; self.buckets_of_token.len()];
        for &row in rows {
            // A word of the lexicon is kept whole, though only one example has it.
            let uses = if row as usize >= self.examples.list.len() { FEWEST_USES } else { 1 };
            self.rows.get(row).iter().for_each(|&(token, _)| token_uses[token as usize] += uses);
        }
        let mut uses = vec![0u32; BUCKETS + HINTS];
        self.buckets_of_token
            .iter()
            .zip(&token_uses)
            .for_each(|(buckets, count)| buckets.iter().for_each(|&bucket| uses[bucket as usize] += count));
        let fewest = if rows.len() > 5000 { FEWEST_USES } else { 1 };
        let rarity = |&uses: &u32| {
            if uses < fewest {
                0
            } else {
                (RARITY_STEPS * (1.0 + libm::logf(rows.len() as f32 / uses as f32).max(0.0))).round() as i8
            }
        };
        let rarities: Vec<i8> = uses.iter().map(rarity).collect();
        // Features are numbered as they are met, so that a token's rare ones lie side by side in memory.
        let (mut features, mut numbers) = (Vec::new(), vec![u32::MAX; BUCKETS + HINTS]);
        let mut tokens = Sparse::default();
        for (buckets, &uses) in self.buckets_of_token.iter().zip(&token_uses) {
            let vector =
                text::vector(if uses > 0 { buckets } else { &[] }, |bucket| f32::from(rarities[bucket as usize]));
            tokens.push(vector.map(|(bucket, value)| {
                if numbers[bucket as usize] == u32::MAX {
                    numbers[bucket as usize] = features.len() as u32;
                    features.push((bucket, rarities[bucket as usize]));
                }
                (numbers[bucket as usize], value)
            }));
        }
        let examples = rows.iter().map(|&row| self.normalised(row, |token| !tokens.get(token).is_empty())).collect();
        Factors { examples, tokens, features }
    }

    fn normalised(&self, row: u32, is_known: impl Fn(u32) -> bool + Copy) -> impl Iterator<Item = (u32, f32)> {
        let known = self.rows.get(row).iter().filter(move |&&(token, _)| is_known(token));
        let length = known.clone().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        known.map(move |&(token, weight)| (token, weight / length))
    }

    /// By example. None outside `folds`, and for one without usable text.
    pub fn margins(&self, model: &TextModel, folds: &[usize]) -> Vec<Option<Vec<f32>>> {
        let wanted = || (0..).zip(&self.examples.list).map(|(row, of)| folds.contains(&of.fold).then_some(row));
        let mut of_token = HashMap::<u32, Option<Vec<f32>>>::new();
        for &(token, _) in wanted().flatten().flat_map(|row| self.rows.get(row)) {
            of_token.entry(token).or_insert_with(|| {
                let mut sums = vec![0.0; model.bias.len()];
                model.add_token(self.buckets_of_token.get(token), &mut sums).then_some(sums)
            });
        }
        let margins = |row: u32| {
            let mut known = self.normalised(row, |token| of_token[&token].is_some()).peekable();
            known.peek()?;
            Some(known.fold(model.bias.clone(), |mut sums, (token, value)| {
                sums.iter_mut().zip(of_token[&token].iter().flatten()).for_each(|(sum, own)| *sum += value * own);
                sums
            }))
        };
        wanted().map(|row| margins(row?)).collect()
    }

    /// The text of `examples` with its features multiplied out, and each feature's bucket and rarity.
    pub fn unit_vectors(&self, examples: &[usize]) -> (Sparse, Vec<(u32, i8)>) {
        let Factors { examples, tokens, features } =
            self.factors(&Vec::from_iter(examples.iter().map(|&row| row as u32)));
        let unit = |row: &[(u32, f32)]| {
            let vector = text::summed(row.iter().copied(), &tokens);
            let length = text::length(&vector);
            vector.into_iter().map(move |(feature, value)| (feature, value / length))
        };
        (examples.iter().map(unit).collect(), features)
    }

    pub fn to_libsvm(&self) -> String {
        let Factors { examples, tokens, .. } = self.factors(&Vec::from_iter(0..self.rows.len() as u32));
        let mut text = String::new();
        for (of, row) in self.examples.list.iter().zip(examples.iter()) {
            _ = write!(text, "{} qid:{}", of.class, of.fold);
            text::summed(row.iter().copied(), &tokens)
                .iter()
                .for_each(|(feature, value)| _ = write!(text, " {}:{value:.4}", feature + 1));
            text.push('\n');
        }
        text
    }
}
