//! How well types were found.

use std::collections::BTreeSet;

use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use super::ratio;
use crate::collection::{EVENT_TYPES, NON_EVENT};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassScore {
    pub class: String,
    pub photos: u32,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub divergence_f1: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypeScores {
    pub macro_f1: f64,
    pub macro_divergence_f1: f64,
    /// Event against non-event.
    pub event_f1: f64,
    pub event_divergence_f1: f64,
    pub per_class: Vec<ClassScore>,
    /// True class by found class, in the order of `per_class`. A last column counts photos given no type.
    pub confusion: Array2<u32>,
}

impl TypeScores {
    pub fn named(&self) -> [(&'static str, f64); 4] {
        [
            ("Macro F1", self.macro_f1),
            ("Divergence F1", self.macro_divergence_f1),
            ("Event or not, F1", self.event_f1),
            ("Event or not, divergence", self.event_divergence_f1),
        ]
    }

    /// Takes each photo's true and found type, empty if unknown. None if no photo has a true type.
    pub fn of(photos: &[(&str, &str)]) -> Option<Self> {
        let labelled = photos.iter().copied().filter(|(truth, _)| !truth.is_empty());
        let (per_class, confusion) = score_classes(labelled.clone());
        let event_or_not = |label| if [NON_EVENT, ""].contains(&label) { label } else { "event" };
        let (two_classes, _) = score_classes(labelled.map(|(truth, found)| (event_or_not(truth), event_or_not(found))));
        let mean = |classes: &[ClassScore], of: fn(&ClassScore) -> f64| {
            classes.iter().map(of).sum::<f64>() / classes.len() as f64
        };
        (!per_class.is_empty()).then(|| Self {
            macro_f1: mean(&per_class, |class| class.f1),
            macro_divergence_f1: mean(&per_class, |class| class.divergence_f1),
            event_f1: mean(&two_classes, |class| class.f1),
            event_divergence_f1: mean(&two_classes, |class| class.divergence_f1),
            per_class,
            confusion,
        })
    }
}

/// The classes are all that are true or found.
fn score_classes<'a>(photos: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> (Vec<ClassScore>, Array2<u32>) {
    let names: BTreeSet<&str> = photos.clone().flat_map(<[&str; 2]>::from).filter(|name| !name.is_empty()).collect();
    let mut names: Vec<&str> = names.into_iter().collect();
    names.sort_by_key(|name| EVENT_TYPES.iter().position(|known| known == name).unwrap_or(EVENT_TYPES.len()));
    let index = |name: &str| names.iter().position(|&own| own == name).unwrap_or(names.len());
    let mut confusion = Array2::<u32>::zeros((names.len(), names.len() + 1));
    photos.for_each(|(truth, found)| confusion[(index(truth), index(found))] += 1);
    let (true_counts, found_counts) = (confusion.sum_axis(Axis(1)), confusion.sum_axis(Axis(0)));
    let score = |(class, name): (usize, &&str)| {
        let [right, truly, found] = [confusion[(class, class)], true_counts[class], found_counts[class]].map(f64::from);
        let right_by_chance = truly * found / f64::from(true_counts.sum());
        ClassScore {
            class: (*name).to_owned(),
            photos: true_counts[class],
            precision: ratio(right, found),
            recall: ratio(right, truly),
            f1: 2.0 * right / (truly + found),
            divergence_f1: 2.0 * (right - right_by_chance) / (truly + found),
        }
    };
    (names.iter().enumerate().map(score).collect(), confusion)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_that_is_never_predicted_scores_zero() {
        let photos =
            [("concert", "concert"), ("sports", "concert"), (NON_EVENT, NON_EVENT), (NON_EVENT, ""), ("", "sports")];
        let scores = TypeScores::of(&photos).unwrap();
        assert_eq!(scores.per_class.iter().map(|class| class.f1).collect::<Vec<_>>(), [2.0 / 3.0, 0.0, 2.0 / 3.0]);
        assert_eq!(scores.event_f1, (1.0 + 2.0 / 3.0) / 2.0);
    }

    #[test]
    fn always_giving_one_answer_is_no_better_than_chance() {
        let scores = TypeScores::of(&[("concert", NON_EVENT), (NON_EVENT, NON_EVENT), (NON_EVENT, NON_EVENT)]).unwrap();
        assert_eq!((scores.macro_f1, scores.macro_divergence_f1), (0.4, 0.0));
    }
}
