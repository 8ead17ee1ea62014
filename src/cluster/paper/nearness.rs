//! The least distance between two sets of places, without trying all pairs.

use crate::collection::{Bounds, Collection, Kilometres, Place, Point};

/// Against so few, a scan that stops at the first hit beats halving.
const FEW_POINTS: usize = 8;

pub fn distinct_points(photos: &Collection, members: &[u32]) -> Vec<Point> {
    photos.distinct_places(members).into_iter().map(Place::point).collect()
}

/// Whether some pair is less than `chord` apart. The larger set is halved until boxes rule it out or it is small.
pub fn come_within(one: &mut [Point], other: &mut [Point], chord: f64) -> bool {
    let (smaller, larger) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    if smaller.len() <= FEW_POINTS {
        return larger.iter().any(|point| smaller.iter().any(|other| point.chord(*other) < chord));
    }
    let (Some(smaller_box), Some(larger_box)) = (Bounds::around(smaller), Bounds::around(larger)) else { return false };
    if smaller_box.chord(larger_box) >= chord {
        return false;
    }
    let (axis, middle) = (larger_box.longest_axis(), larger.len() / 2);
    larger.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = larger.split_at_mut(middle);
    come_within(smaller, low, chord) || come_within(smaller, high, chord)
}

/// To within a metre. None if either set is empty.
pub fn least_distance(one: &mut [Point], other: &mut [Point]) -> Option<Kilometres> {
    let (mut low, mut high) = (0.0, one.first()?.chord(*other.first()?));
    while high - low > 0.001 {
        let middle = high.midpoint(low);
        *if come_within(one, other, middle) { &mut high } else { &mut low } = middle;
    }
    Some(Kilometres::over_chord(high))
}
