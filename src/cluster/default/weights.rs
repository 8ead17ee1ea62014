//! The learned part of the method: for each kind of pair, the log-odds of one event as a weighted sum of features.

use std::sync::LazyLock;

use super::evidence::Evidence;
use crate::{
    cluster::clues::Profile,
    collection::{DAY, HOUR, Seconds},
    logistic::{self, Sense},
};

/// Holding each weight to its sense keeps it from fitting accidents of one city.
pub const FEATURE_LIST: [(&str, Sense); FEATURES] = [
    ("bias", Sense::Either),
    ("alike", Sense::For),
    ("alike_by_size", Sense::For),
    ("same_words", Sense::For),
    ("unlike", Sense::Against),
    ("best_shared", Sense::For),
    ("next_shared", Sense::For),
    ("no_words", Sense::Either),
    ("strangers", Sense::Against),
    ("strangers_apart", Sense::Against),
    ("gap", Sense::Against),
    ("gap_by_size", Sense::Against),
    ("skipped_day", Sense::Against),
    ("simultaneous", Sense::For),
    ("distance", Sense::Against),
    ("no_place", Sense::Against),
    ("same_spot", Sense::For),
    ("same_rare_spot", Sense::For),
    ("simultaneous_at_rare_spot", Sense::For),
    ("simultaneous_where_quiet", Sense::For),
    ("size", Sense::Either),
    ("users", Sense::For),
    ("crowding", Sense::Against),
    ("shared_user", Sense::For),
    ("length", Sense::Against),
    ("same_upload", Sense::For),
    ("edit_date", Sense::For),
    ("uploaded_between", Sense::Against),
];
pub const FEATURES: usize = 28;

/// Users a week. However few a collection shows, a town has other things going on; and the weights have not met more.
const LEAST_CROWDING: f32 = 2.0;
const MOST_CROWDING: f32 = 20.0;

pub type Features = [f32; FEATURES];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pair {
    /// Within days of each other.
    OneUser,
    SeveralUsers,
    /// A small group days or weeks away from a larger.
    Stray,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weights(pub [Features; 3]);

impl Weights {
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Weights> = LazyLock::new(|| {
            let rows: Vec<Vec<&str>> =
                include_str!("../../../www/models/links.tsv").lines().map(|row| row.split('\t').collect()).collect();
            let weight = |pair: usize, name: &str| {
                rows.iter().find(|row| row[0] == name).and_then(|row| row[1 + pair].parse().ok())
            };
            Weights(std::array::from_fn(|pair| FEATURE_LIST.map(|(name, _)| weight(pair, name).unwrap_or(0.0))))
        });
        &SHIPPED
    }

    pub fn to_table(&self) -> String {
        let row = |(feature, (name, _)): (usize, &(&str, Sense))| {
            format!("{name}\t{}\n", self.0.map(|pair| format!("{:.3}", pair[feature])).join("\t"))
        };
        "feature\tone_user\tseveral_users\tstray\n".to_owned()
            + &FEATURE_LIST.iter().enumerate().map(row).collect::<String>()
    }

    pub fn log_odds(&self, pair: Pair, features: &Features) -> f32 {
        logistic::log_odds(&self.0[pair as usize], features)
    }
}

/// For a stray pair, `other` is the stray.
pub fn features(pair: Pair, one: &Profile, other: &Profile, evidence: &Evidence, gap: Seconds) -> Features {
    let log = |value: f32| libm::logf(1.0 + value);
    let flag = |holds: bool| f32::from(u8::from(holds));
    let distance = evidence.distance.map(|distance| distance.0 as f32);
    let simultaneous = evidence.simultaneous;
    let length = one.span.zip(other.span).map_or(0, |(one, other)| one.union(other).length()) as f32 / DAY as f32;
    let size = log(one.photos.min(other.photos).min(50) as f32) - log(1.0);
    let is_near = pair != Pair::Stray;
    let (alike, crowding) =
        (evidence.alike.sqrt(), one.crowding.max(other.crowding).clamp(LEAST_CROWDING, MOST_CROWDING));
    let closeness = |kilometres: f32| distance.map_or(0.0, |distance| 1.0 / (1.0 + (distance / kilometres).powi(2)));
    let apart = log(gap as f32 / if is_near { 2 * HOUR } else { 3 * DAY } as f32);
    let strangers = 1.0 / (1.0 + evidence.alike / 0.03);
    let was_uploaded_before = |first: &Profile, second: &Profile| {
        first.uploads.zip(second.span).is_some_and(|(uploads, span)| uploads.end < span.start)
    };
    [
        1.0,
        alike,
        alike * size,
        evidence.cosine.powi(4),
        evidence.unlike,
        evidence.best_shared(),
        evidence.shared[1].map_or(0.0, |(_, weight)| weight),
        flag(one.terms.is_empty() || other.terms.is_empty()),
        strangers * (1.0 - closeness(0.5) * simultaneous),
        strangers * (1.0 - closeness(0.5)),
        apart,
        apart * size,
        if is_near { ((gap - DAY) as f32 / DAY as f32).clamp(0.0, 1.0) } else { 0.0 },
        simultaneous,
        distance.map_or(0.0, |distance| log(distance / 0.5)),
        flag(distance.is_none()),
        closeness(0.15),
        closeness(0.3) * evidence.place_rarity,
        closeness(0.3) * evidence.place_rarity * simultaneous,
        closeness(1.5) * simultaneous / (1.0 + crowding / 2.0),
        size,
        log(one.users.len().max(other.users.len()).saturating_sub(1) as f32),
        if is_near { log(crowding / 4.0) } else { 0.0 },
        flag(pair != Pair::OneUser && one.shares_a_user(other)),
        if is_near { log(length / 3.0) } else { log(evidence.shared_weeks.min(100.0)) },
        flag(evidence.same_owner && evidence.upload_gap.is_some_and(|gap| gap <= 2 * HOUR)),
        flag(!is_near && looks_like_an_edit_date(other)),
        flag(evidence.same_owner && (was_uploaded_before(one, other) || was_uploaded_before(other, one))),
    ]
}

/// Dated when it was uploaded, or faster than anyone shoots for long.
pub fn looks_like_an_edit_date(profile: &Profile) -> bool {
    let is_upload_time = profile.span.zip(profile.uploads).is_some_and(|(span, uploads)| span.gap(uploads) <= 3 * HOUR);
    is_upload_time || (profile.has_clock && profile.photos > 2 && profile.busy_seconds < 30 * i64::from(profile.photos))
}
