//! Examples with both text and pixels. Where too few photos have both, each picture borrows a text of its class.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::{Examples, rules::HeldOut};
use crate::{
    classify::decision::{self, Basis, winner},
    score::TypeScores,
};

pub const CLASS_MATCHED: &str = "Too few photos have both text and pixels, so each picture was paired with another \
    photo's text of the same type, inside its fold. Scores on such pairs are optimistic.";

/// The values of α that are tried.
pub const SHARES: [f32; 7] = [0.0, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0];

pub struct Pairs {
    /// By example: the example whose text goes with its picture.
    pub partners: Vec<Option<usize>>,
    pub are_class_matched: bool,
}

/// How text and pixels do together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairReport {
    pub pairs: usize,
    pub are_class_matched: bool,
    /// That of the model.
    pub alpha: f32,
    pub scores: Option<TypeScores>,
    /// Macro F1 by α, without offsets. At 0 that is the pixels alone, and at 1 the text alone.
    pub curve: Vec<(f64, f64)>,
}

impl Pairs {
    /// `has_look` is by example.
    pub fn of(examples: &Examples, has_look: &[bool]) -> Self {
        let has_both = |index: usize| has_look[index] && examples.list[index].has_text;
        if examples.are_enough(has_both) {
            let partners = (0..has_look.len()).map(|index| has_both(index).then_some(index)).collect();
            return Self { partners, are_class_matched: false };
        }
        // Each list is used in turn, and again if there are more pictures than texts.
        let mut texts = HashMap::<(usize, usize), (usize, Vec<usize>)>::new();
        for (index, of) in examples.list.iter().enumerate().filter(|(_, of)| of.has_text && of.weight > 0.0) {
            texts.entry((of.class, of.fold)).or_default().1.push(index);
        }
        let partner = |(of, &has_look): (&super::examples::Example, &bool)| {
            let (used, texts) = texts.get_mut(&(of.class, of.fold)).filter(|_| has_look)?;
            *used += 1;
            Some(texts[(*used - 1) % texts.len()])
        };
        Self { partners: examples.list.iter().zip(has_look).map(partner).collect(), are_class_matched: true }
    }

    /// By example; None for one that is no pair's picture.
    pub fn margins<'a>(&self, text: &HeldOut<'a>, pixels: &HeldOut<'a>, text_share: f32) -> HeldOut<'a> {
        let own = |half: &HeldOut<'a>, index: usize| half[index].as_ref().map(|(_, margins)| margins.to_vec());
        let mixed = |(index, partner): (usize, &Option<usize>)| {
            let (text, pixels) = (own(text, (*partner)?), own(pixels, index)?);
            let (basis, margins) = decision::mix(text.as_deref(), Some(&pixels), text_share)?;
            Some((basis, margins.into_owned().into()))
        };
        self.partners.iter().enumerate().map(mixed).collect()
    }
}

/// Of the largest margins, as they are.
pub fn macro_f1(examples: &Examples, margins: &HeldOut) -> f64 {
    let name = |class: usize| examples.classes[class].as_str();
    let answer = |(of, margins): (&super::examples::Example, &Option<(Basis, _)>)| {
        let margins: &std::borrow::Cow<[f32]> = &margins.as_ref()?.1;
        Some((name(of.class), name(winner(margins))))
    };
    let answers: Vec<_> = examples.list.iter().zip(margins).filter_map(answer).collect();
    TypeScores::of(&answers).map_or(0.0, |scores| scores.macro_f1)
}
