//! Choosing offsets, the effect of size and confidences, on held-out margins.

use std::borrow::Cow;

use super::Examples;
use crate::{
    classify::decision::{self, Basis, CLUES, Rules, winner},
    logistic::{self, Case, Sense},
};

/// By example; None for one that must not be used, or has nothing usable.
pub type HeldOut<'a> = Vec<Option<(Basis, Cow<'a, [f32]>)>>;

const OFFSET_STEP: f32 = 0.05;
const OFFSET_STEPS: i32 = 12;
/// An offset must gain this much merit times its square, so that a rare class's few examples cannot drag it far.
const OFFSET_PENALTY: f64 = 0.01;
const SIZE_SLOPES: [f32; 5] = [0.0, 0.05, 0.1, 0.15, 0.2];
const FEWEST_EVENTS: usize = 50;

/// A photo or an event, with its truth.
struct Item {
    margins: Vec<f32>,
    photos: usize,
    class: usize,
    source: usize,
    weight: f32,
}

/// Events with any photo in `tested_fold` are left out, as its photos are.
pub fn choose(examples: &Examples, held_out: &HeldOut, tested_fold: Option<usize>, has_offsets: bool) -> Rules {
    let item = |index: usize, margins: Vec<f32>, photos: usize, weight: f32| {
        let of = &examples.list[index];
        (of.weight > 0.0).then_some(Item { margins, photos, class: of.class, source: of.source, weight })
    };
    let photos: Vec<Item> = held_out
        .iter()
        .enumerate()
        .filter_map(|(index, margins)| item(index, margins.as_ref()?.1.to_vec(), 1, examples.list[index].weight))
        .collect();
    let events = examples.events().into_iter().filter(|members| {
        members.len() > 1 && members.iter().all(|&index| Some(examples.list[index].fold) != tested_fold)
    });
    let events: Vec<Item> = events
        .filter_map(|members| item(members[0], pooled(examples, held_out, &members)?.1, members.len(), 1.0))
        .collect();
    let mut rules = Rules::plain(&examples.classes);
    if photos.is_empty() {
        return rules;
    }
    for class in (0..examples.classes.len()).cycle().take(2 * examples.classes.len()).filter(|_| has_offsets) {
        rules.offsets[class] = best_offset(examples, &photos, &rules, class);
    }
    rules.photo_odds = odds(&photos, &rules);
    rules.event_odds = rules.photo_odds;
    if events.len() >= FEWEST_EVENTS {
        let score = |&size_slope: &f32| {
            let rules = Rules { size_slope, ..rules.clone() };
            merit(examples, &rules, events.iter().map(|of| (of, winner(&adjusted(of, &rules)))))
        };
        rules.size_slope = SIZE_SLOPES.into_iter().max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or_default();
        rules.event_odds = odds(&events, &rules);
    }
    rules
}

pub fn pooled(examples: &Examples, held_out: &HeldOut, members: &[usize]) -> Option<(Basis, Vec<f32>)> {
    decision::pooled(members.iter().filter_map(|&index| {
        Some((examples.photos.users[examples.list[index].photo as usize], held_out[index].clone()?))
    }))
}

fn adjusted(item: &Item, rules: &Rules) -> Vec<f32> {
    let mut margins = item.margins.clone();
    rules.adjust(&mut margins, item.photos);
    margins
}

fn best_offset(examples: &Examples, photos: &[Item], rules: &Rules, class: usize) -> f32 {
    // For each photo, the best of the other classes, and the offset above which this one beats it.
    let rival = |of: &Item| {
        let others = of
            .margins
            .iter()
            .zip(&rules.offsets)
            .map(|(margin, offset)| margin + offset)
            .enumerate()
            .filter(|&(other, _)| other != class);
        let (rival, margin) = others.fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best });
        (rival, margin - of.margins[class])
    };
    let rivals: Vec<(usize, f32)> = photos.iter().map(rival).collect();
    let offsets: Vec<f32> = (-OFFSET_STEPS..=OFFSET_STEPS).map(|steps| steps as f32 * OFFSET_STEP).collect();
    let score = |&offset: &f32| {
        merit(
            examples,
            rules,
            photos.iter().zip(&rivals).map(|(of, &(rival, needed))| (of, if offset > needed { class } else { rival })),
        )
    };
    let scores: Vec<f64> = offsets.iter().map(score).collect();
    // F1 is jagged, so each offset is judged with its neighbours.
    let smooth = scores
        .windows(5)
        .zip(&offsets[2..])
        .map(|(near, &offset)| (near.iter().sum::<f64>() / 5.0 - OFFSET_PENALTY * f64::from(offset * offset), offset));
    smooth.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, offset)| offset)
}

/// The benchmark's two measures added: macro F1 over a source's own classes, and over event and non-event. Sources count
/// by the weight of their examples.
fn merit<'a>(examples: &Examples, rules: &Rules, found: impl Iterator<Item = (&'a Item, usize)>) -> f64 {
    // Right, true and found, for each class and then for any event.
    let any_event = examples.classes.len();
    let mut counts = vec![vec![[0.0f64; 3]; any_event + 1]; examples.sources.len()];
    for (of, class) in found {
        let (counts, weight) = (&mut counts[of.source], f64::from(of.weight));
        let [is_event, found_event] = [of.class, class].map(|class| Some(class) != rules.non_event);
        counts[class][0] += if class == of.class { weight } else { 0.0 };
        counts[of.class][1] += weight;
        counts[class][2] += weight;
        counts[any_event]
            .iter_mut()
            .zip([is_event && found_event, is_event, found_event])
            .for_each(|(count, holds)| *count += if holds { weight } else { 0.0 });
    }
    let weight = |classes: &Vec<[f64; 3]>| classes[..any_event].iter().map(|[_, truly, _]| truly).sum::<f64>();
    let f1 = |[right, truly, found]: &[f64; 3]| (*truly > 0.0).then(|| 2.0 * right / (truly + found));
    let of_source = |classes: &Vec<[f64; 3]>| {
        let scores: Vec<f64> = classes[..any_event].iter().filter_map(f1).collect();
        let event_or_not =
            rules.non_event.and_then(|class| Some(f1(&classes[class])?.midpoint(f1(&classes[any_event])?)));
        // Only precision holds offsets back, and a source of one class has none.
        if scores.len() > 1 {
            weight(classes) * (scores.iter().sum::<f64>() / scores.len() as f64 + event_or_not.unwrap_or(0.0))
        } else {
            0.0
        }
    };
    counts.iter().map(of_source).sum::<f64>() / counts.iter().map(weight).sum::<f64>()
}

fn odds(items: &[Item], rules: &Rules) -> [f32; CLUES] {
    let case = |of: &Item| {
        let (class, features) = rules.clues(&adjusted(of, rules));
        Case { features, holds: class == of.class, weight: f64::from(of.weight) }
    };
    // One made-up mistake and one success keep a small set without errors from claiming certainty.
    let doubts = [false, true].map(|holds| Case { features: [1.0, 1.0, 0.0, 0.0, 0.0], holds, weight: 1.0 });
    logistic::fit(
        &items.iter().map(case).chain(doubts).collect::<Vec<_>>(),
        [Sense::Either, Sense::For, Sense::For, Sense::Either, Sense::Either],
        1.0,
    )
}
