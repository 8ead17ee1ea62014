//! Text as features. A photo is the sum of its tokens over the root of their number, and a token is the unit vector of
//! its hashed features, each weighted by its rarity. So a photo's margins are a sum of its tokens' margins, and each
//! distinct token is scored once.

mod lexicon;
mod ontology;
mod paper;
mod tagger;
mod words;

use serde::{Deserialize, Serialize};

pub use lexicon::{HINTS, examples as lexicon_examples};
pub use ontology::Ontology;
pub use tagger::Tagger;

use crate::{
    collection::{Collection, Interner, Lists, Strings, hash},
    progress::{Cancelled, Progress},
};

pub const BUCKETS: usize = 1 << 19;
/// How much a token counts in a title, a description and a tag.
pub(super) const FIELD_WEIGHTS: [f32; 3] = [1.0, 0.6, 1.0];
/// The value of a hint from the lexicon, beside the unit vector of the other features.
const HINT_VALUE: f32 = 0.7;
const MOST_CHANCE_FEATURES: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FeatureSet {
    /// Runs of three to six characters, and a lexicon in five languages
    #[default]
    Default,
    /// The paper's features 1 to 7
    Text,
    /// The paper's features 1 to 8
    TextOntology,
}

/// A feature set, with the resources that it needs.
pub enum Featurizer {
    Default,
    Paper(Tagger, Option<Ontology>),
}

/// A collection's text as tokens.
pub struct Tokens<'a> {
    photos: &'a Collection,
    featurizer: &'a Featurizer,
    /// For the paper's features. The default's tokens are the collection's own words.
    tagged: Option<Interner>,
    /// For each field, by distinct text.
    pub(super) of_text: [Lists; 3],
}

impl Featurizer {
    pub fn set(&self) -> FeatureSet {
        match self {
            Self::Default => FeatureSet::Default,
            Self::Paper(_, None) => FeatureSet::Text,
            Self::Paper(_, Some(_)) => FeatureSet::TextOntology,
        }
    }

    pub async fn tokens<'a>(
        &'a self,
        photos: &'a Collection,
        progress: &impl Progress,
    ) -> Result<Tokens<'a>, Cancelled> {
        let (of_text, tagged) = match self {
            Self::Default => (words::tokens(photos), None),
            Self::Paper(tagger, _) => {
                paper::tokens(photos, tagger, progress).await.map(|(of_text, tagged)| (of_text, Some(tagged)))?
            }
        };
        Ok(Tokens { photos, featurizer: self, tagged, of_text })
    }
}

impl Tokens<'_> {
    pub fn all(&self) -> &Interner {
        self.tagged.as_ref().unwrap_or(&self.photos.vocabulary.words)
    }

    /// As they would be shown, and which of them each token has. That is empty where the tokens are the words.
    pub(super) fn words(&self) -> (Strings, Vec<u32>) {
        let Some(tagged) = &self.tagged else { return (self.all().strings().clone(), Vec::new()) };
        let mut words = Interner::default();
        let word = |token: &str| words.intern(token.split(paper::TAG_MARK).next().unwrap_or(token));
        let of_token = tagged.strings().iter().map(word).collect();
        (words.strings().clone(), of_token)
    }

    /// Each token with the weight of its field.
    pub fn of_photo(&self, photo: u32) -> impl Iterator<Item = (u32, f32)> + Clone {
        weighted_tokens(self.photos, &self.of_text, photo)
    }

    /// Fills `buckets` with a token's distinct features, in order. Those past `BUCKETS` are hints.
    pub fn features(&self, token: u32, buckets: &mut Vec<u32>) {
        buckets.clear();
        match self.featurizer {
            Featurizer::Default => words::features(self.all().get(token), buckets),
            Featurizer::Paper(_, ontology) => paper::features(self.all().get(token), ontology.as_ref(), buckets),
        }
        buckets.sort_unstable();
        buckets.dedup();
    }
}

pub(super) fn weighted_tokens<'a>(
    photos: &'a Collection,
    of_text: &'a [Lists; 3],
    photo: u32,
) -> impl Iterator<Item = (u32, f32)> + Clone {
    let fields = photos.text_fields().into_iter().zip(of_text).zip(FIELD_WEIGHTS);
    fields.flat_map(move |((texts, tokens), weight)| {
        tokens.get(texts.text_id(photo)).iter().map(move |&token| (token, weight))
    })
}

fn bucket(text: &str, kind: u64) -> u32 {
    (hash(text.as_bytes(), kind) % BUCKETS as u64) as u32
}

/// A token's features with their values. `rarity` is 0 for one that training did not meet, which is left out.
pub(super) fn vector(buckets: &[u32], rarity: impl Fn(u32) -> f32 + Copy) -> impl Iterator<Item = (u32, f32)> {
    let (hashed, hints) = buckets.split_at(buckets.partition_point(|&bucket| (bucket as usize) < BUCKETS));
    let (count, squares) = hashed
        .iter()
        .map(|&bucket| rarity(bucket))
        .fold((0, 0.0), |(count, squares), rarity| (count + usize::from(rarity > 0.0), squares + rarity * rarity));
    // A few known features of a longer token are chance, or only its case, kind and part of speech.
    let hashed = if count > MOST_CHANCE_FEATURES || count == hashed.len() { hashed } else { &[] };
    let length = f32::sqrt(squares);
    let known = hashed.iter().map(move |&bucket| (bucket, rarity(bucket) / length)).filter(|&(_, value)| value > 0.0);
    known.chain(hints.iter().filter(move |&&hint| rarity(hint) > 0.0).map(|&hint| (hint, HINT_VALUE)))
}

/// The features of weighted tokens, added up, in order. `vectors` has each token's.
pub(super) fn summed(tokens: impl Iterator<Item = (u32, f32)>, vectors: &Lists<(u32, f32)>) -> Vec<(u32, f32)> {
    let weighted =
        |(token, weight): (u32, f32)| vectors.get(token).iter().map(move |&(feature, value)| (feature, weight * value));
    let mut all: Vec<(u32, f32)> = tokens.flat_map(weighted).collect();
    all.sort_by_key(|&(feature, _)| feature);
    all.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|(_, value)| value).sum())).collect()
}

pub(super) fn length(vector: &[(u32, f32)]) -> f32 {
    vector.iter().map(|(_, value)| value * value).sum::<f32>().sqrt()
}
