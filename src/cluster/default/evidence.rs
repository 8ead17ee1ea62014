//! What speaks for and against two groups being one event, as plain figures.

use crate::{
    cluster::clues::{Clues, Profile},
    collection::{DAY, Kilometres, MINUTE, Seconds, Span},
};

/// Keeps two groups that share only weak words from looking alike.
const WEAK_WORDS: f32 = 0.15;
/// An event can cross the end of a month, or have some wrong dates.
pub const MOST_MONTHS_OF_A_NAME: f32 = 2.3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Evidence {
    pub gap: Option<Seconds>,
    pub upload_gap: Option<Seconds>,
    pub distance: Option<Kilometres>,
    /// Of the places where the two come nearest.
    pub place_rarity: f32,
    pub same_owner: bool,
    /// From 0 to 1: how surely both were taking photos at the same moment.
    pub simultaneous: f32,
    /// Of their terms, from 0 to 1.
    pub cosine: f32,
    /// The same, damped where the terms are weak.
    pub alike: f32,
    /// From 0 to 1: how far both have telling terms, and different ones.
    pub unlike: f32,
    /// The weightiest terms of both, with the geometric mean of their two weights.
    pub shared: [Option<(u32, f32)>; 3],
    /// The fewest weeks in which any of those is used.
    pub shared_weeks: f32,
    /// The weight of the weightiest shared term that keeps to a season, as an event's name does and a venue's does not.
    pub shared_name: f32,
}

impl Evidence {
    pub fn between(one: &Profile, other: &Profile, clues: &Clues) -> Self {
        let (mut product, mut shared, mut shared_name) = (0.0, [None::<(u32, f32)>; 3], 0.0);
        one.terms.each_shared(&other.terms, |term, own, others| {
            product += own * others;
            let weight = (own * others).sqrt();
            if weight > shared_name && clues.months_of_term[term as usize] < MOST_MONTHS_OF_A_NAME {
                shared_name = weight;
            }
            let mut displaced = Some((term, weight));
            for held in shared.iter_mut().filter(|held| held.is_none_or(|(_, held)| weight > held)) {
                std::mem::swap(held, &mut displaced);
            }
        });
        let same_owner = one.owner().is_some_and(|owner| other.owner() == Some(owner));
        let (lengths, weaker) = (one.terms.length * other.terms.length, one.terms.length.min(other.terms.length));
        let cosine = product / lengths.max(f32::MIN_POSITIVE);
        // Words that only one user knows could not have been shared, so they count less against two users.
        let comparable =
            if same_owner { lengths } else { (lengths * one.terms.public_length * other.terms.public_length).sqrt() };
        let nearest = one.nearest_spots(other);
        let gap = |own: Option<Span>, other: Option<Span>| Some(own?.gap(other?));
        // Lying within a span of days says little about the moment.
        let days = |of: &Profile| of.span.map_or(0, Span::length) as f32 / DAY as f32 / (of.users.len().max(1) as f32);
        let clock_gap = gap(one.span, other.span).filter(|_| one.has_clock && other.has_clock);
        Self {
            simultaneous: clock_gap.map_or(0.0, |gap| {
                1.0 / (1.0 + gap as f32 / (30 * MINUTE) as f32) / (1.0 + days(one).max(days(other)))
            }),
            gap: gap(one.span, other.span),
            upload_gap: gap(one.uploads, other.uploads),
            distance: nearest.map(|(distance, _)| distance),
            place_rarity: nearest.map_or(0.0, |(_, rarity)| rarity),
            same_owner,
            cosine,
            alike: product / (comparable + WEAK_WORDS),
            unlike: (1.0 - cosine) * weaker / (weaker + 0.5),
            shared_weeks: shared
                .iter()
                .flatten()
                .map(|&(term, _)| clues.weeks_of_term[term as usize])
                .fold(f32::INFINITY, f32::min),
            shared,
            shared_name,
        }
    }

    pub fn best_shared(&self) -> f32 {
        self.shared[0].map_or(0.0, |(_, weight)| weight)
    }

    pub fn is_within(&self, kilometres: f64) -> bool {
        self.distance.is_none_or(|distance| distance.0 <= kilometres)
    }
}
