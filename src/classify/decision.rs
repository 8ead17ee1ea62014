//! From margins to an answer: a class, and the chance that it is right.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{collection::NON_EVENT, logistic};

pub const CLUES: usize = 5;
/// Events grow no likelier past this many photos.
const LARGEST_EVENT: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    pub class: u16,
    pub confidence: f32,
    pub basis: Basis,
}

/// What margins come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Basis {
    Text,
    Pixels,
    Both,
}

impl Basis {
    pub fn name(self) -> &'static str {
        ["text", "pixels", "text and pixels"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decider {
    /// In the margins of a photo that has text and pixels: the paper's α.
    pub text_share: f32,
    /// By [`Basis`].
    pub rules: [Rules; 3],
}

impl Decider {
    pub fn decide(&self, basis: Basis, margins: &mut [f32], photos: usize) -> Finding {
        let rules = &self.rules[basis as usize];
        rules.adjust(margins, photos);
        let (class, clues) = rules.clues(margins);
        let odds = if photos > 1 { &rules.event_odds } else { &rules.photo_odds };
        Finding { class: class as u16, confidence: logistic::chance(logistic::log_odds(odds, &clues)), basis }
    }
}

pub fn mix<'a>(text: Option<&'a [f32]>, pixels: Option<&'a [f32]>, text_share: f32) -> Option<(Basis, Cow<'a, [f32]>)> {
    let mixed = |(text, pixels): (&f32, &f32)| text_share * text + (1.0 - text_share) * pixels;
    match (text, pixels) {
        (Some(text), Some(pixels)) => Some((Basis::Both, text.iter().zip(pixels).map(mixed).collect())),
        (Some(text), None) => Some((Basis::Text, text.into())),
        (None, pixels) => Some((Basis::Pixels, pixels?.into())),
    }
}

/// The settings that are chosen on held-out margins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub non_event: Option<usize>,
    /// Added to each class's margin for a single photo.
    pub offsets: Vec<f32>,
    /// Taken off a group's `non_event` margin for each step in the logarithm of its number of photos.
    pub size_slope: f32,
    /// Weights of `clues`, for the log-odds of being right.
    pub photo_odds: [f32; CLUES],
    pub event_odds: [f32; CLUES],
}

/// The class with the largest margin, the first on a tie.
pub fn winner(margins: &[f32]) -> usize {
    (0..margins.len()).fold(0, |best, class| if margins[class] > margins[best] { class } else { best })
}

impl Rules {
    pub fn plain(classes: &[String]) -> Self {
        let (non_event, odds) = (classes.iter().position(|class| class == NON_EVENT), [-0.5, 2.0, 0.0, 0.0, 0.0]);
        Self { non_event, offsets: vec![0.0; classes.len()], size_slope: 0.1, photo_odds: odds, event_odds: odds }
    }

    pub fn fit(&self, classes: usize) -> bool {
        self.offsets.len() == classes && self.non_event.is_none_or(|class| class < classes)
    }

    /// Applies the rules to the margins of a photo, or to the mean margins of a group of `photos`.
    pub fn adjust(&self, margins: &mut [f32], photos: usize) {
        if photos == 1 {
            margins.iter_mut().zip(&self.offsets).for_each(|(margin, offset)| *margin += offset);
        } else if let Some(class) = self.non_event {
            margins[class] -= self.size_slope * libm::logf(photos.min(LARGEST_EVENT) as f32);
        }
    }

    /// The winner among adjusted margins, and what tells how sure it is.
    pub fn clues(&self, margins: &[f32]) -> (usize, [f32; CLUES]) {
        let class = winner(margins);
        let runner_up = margins
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != class)
            .map(|(_, &margin)| margin)
            .fold(f32::MIN, f32::max);
        let (lead, is_non_event) =
            ((margins[class] - runner_up).min(3.0), f32::from(u8::from(self.non_event == Some(class))));
        (class, [1.0, lead, margins[class].clamp(-2.0, 2.0), is_non_event, is_non_event * lead])
    }
}

/// The mean of some photos' margins, in which each user counts as the root of their photos. None if there are none.
pub fn pooled<'a>(photos: impl Iterator<Item = (u32, (Basis, Cow<'a, [f32]>))>) -> Option<(Basis, Vec<f32>)> {
    let photos: Vec<_> = photos.collect();
    let mut users: Vec<u32> = photos.iter().map(|&(user, _)| user).collect();
    users.sort_unstable();
    let (_, (first_basis, first)) = photos.first()?;
    let basis = if photos.iter().all(|(_, (basis, _))| basis == first_basis) { *first_basis } else { Basis::Both };
    let (mut sums, mut total) = (vec![0.0; first.len()], 0.0);
    for run in photos.chunk_by(|a, b| a.0 == b.0) {
        let own = users.partition_point(|&user| user <= run[0].0) - users.partition_point(|&user| user < run[0].0);
        let weight = 1.0 / (own as f32).sqrt();
        run.iter().for_each(|(_, (_, margins))| {
            sums.iter_mut().zip(&**margins).for_each(|(sum, margin)| *sum += weight * margin)
        });
        total += weight * run.len() as f32;
    }
    Some((basis, sums.into_iter().map(|sum| sum / total).collect()))
}
