//! How likely a cluster is to be an event that someone would look for.

use crate::{cluster::clues::Profile, collection::DAY};

/// From 0 to 100. It needs no type, so the list can be ordered before types are found.
pub fn of(profile: &Profile, users: u32) -> f32 {
    let log = |value: f32| libm::logf(value.max(1.0));
    let (users, photos) = (users.max(1) as f32, profile.photos as f32);
    // Weights are averaged over users, so a word is heavy only if it is rare and most of them use it.
    let words = profile.terms.heaviest.sqrt();
    let place = profile.spots.first().map_or(0.5, |spot| spot.rarity);
    let days = profile.span.map_or(0.0, |span| span.length() as f32 / DAY as f32);
    // A crowd at a place that is always photographed, with no word of its own, is only tourists.
    let crowd = 1.6 * log(users) * (0.4 + words.max(0.5 * place));
    let size = 0.9 * log(photos.min(40.0 * users));
    let burstiness = 0.5 * log((photos / users / (1.0 + days)).min(30.0)) - 0.5 * log(1.0 + days / users);
    let points = (crowd + size + burstiness + 2.0 * words + 2.5 * place).max(0.0);
    100.0 * points * points / (points * points + 50.0)
}
