//! How well clusters match true events.

use serde::{Deserialize, Serialize};

use super::ratio;

const SHUFFLE_SEED: u64 = 2013;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Membership {
    /// None for a photo of the crowd: it is not scored, but it takes up room in its cluster.
    pub event: Option<u32>,
    pub cluster: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventScores {
    /// B-cubed, as are precision and recall.
    pub f1: f64,
    pub precision: f64,
    pub recall: f64,
    pub nmi: f64,
    pub divergence_f1: f64,
    pub pair_f1: f64,
}

impl EventScores {
    pub fn named(&self) -> [(&'static str, f64); 6] {
        let Self { f1, precision, recall, nmi, divergence_f1, pair_f1 } = *self;
        [
            ("F1", f1),
            ("Precision", precision),
            ("Recall", recall),
            ("NMI", nmi),
            ("Divergence F1", divergence_f1),
            ("Pair F1", pair_f1),
        ]
    }

    /// Only that, which is quicker.
    pub fn f1(photos: &[Membership]) -> Option<f64> {
        Some(Contingency::of(photos)).filter(|table| table.scored > 0.0).map(|table| harmonic_mean(table.b_cubed()))
    }

    /// None if no photo has a true event.
    pub fn of(photos: &[Membership]) -> Option<Self> {
        let table = Contingency::of(photos);
        if table.overlaps.is_empty() {
            return None;
        }
        let (precision, recall) = table.b_cubed();
        let f1 = harmonic_mean((precision, recall));
        let divergence_f1 = f1 - harmonic_mean(Contingency::of(&shuffled(photos)).b_cubed());
        Some(Self { f1, precision, recall, nmi: table.nmi(), divergence_f1, pair_f1: table.pair_f1() })
    }
}

/// The photos that one event and one cluster share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Overlap {
    photos: u32,
    event_size: u32,
    cluster_size: u32,
    /// The cluster without its photos of the crowd.
    scored_cluster_size: u32,
}

struct Contingency {
    /// Sorted, so that sums do not depend on how anything is numbered.
    overlaps: Vec<Overlap>,
    scored: f64,
}

impl Contingency {
    fn of(photos: &[Membership]) -> Self {
        let mut scored: Vec<Membership> = photos.iter().copied().filter(|photo| photo.event.is_some()).collect();
        scored.sort_unstable();
        let cluster_sizes = sizes(photos.iter().map(|photo| photo.cluster));
        let scored_sizes = sizes(scored.iter().map(|photo| photo.cluster));
        let mut overlaps = Vec::new();
        for event in scored.chunk_by(|a, b| a.event == b.event) {
            overlaps.extend(event.chunk_by(|a, b| a == b).map(|shared| Overlap {
                photos: shared.len() as u32,
                event_size: event.len() as u32,
                cluster_size: cluster_sizes[shared[0].cluster as usize],
                scored_cluster_size: scored_sizes[shared[0].cluster as usize],
            }));
        }
        overlaps.sort_unstable();
        Self { overlaps, scored: scored.len() as f64 }
    }

    /// The mean over photos of a function of the sizes of their overlap, event, cluster and scored cluster.
    fn mean(&self, of_photo: impl Fn([f64; 4]) -> f64) -> f64 {
        let sizes = |of: &Overlap| [of.photos, of.event_size, of.cluster_size, of.scored_cluster_size].map(f64::from);
        self.overlaps.iter().map(sizes).map(|sizes| sizes[0] * of_photo(sizes)).sum::<f64>() / self.scored
    }

    fn b_cubed(&self) -> (f64, f64) {
        (self.mean(|[shared, _, cluster, _]| shared / cluster), self.mean(|[shared, event, ..]| shared / event))
    }

    fn nmi(&self) -> f64 {
        let information = self.mean(|[shared, event, _, cluster]| libm::log(shared * self.scored / (event * cluster)));
        let entropies = self.mean(|[_, event, _, cluster]| libm::log(self.scored * self.scored / (event * cluster)));
        if entropies == 0.0 { 1.0 } else { 2.0 * information / entropies }
    }

    fn pair_f1(&self) -> f64 {
        let partners = self.mean(|[_, event, cluster, _]| event + cluster - 2.0);
        if partners == 0.0 { 1.0 } else { 2.0 * self.mean(|[shared, ..]| shared - 1.0) / partners }
    }
}

fn harmonic_mean((precision, recall): (f64, f64)) -> f64 {
    ratio(2.0 * precision * recall, precision + recall)
}

fn sizes(labels: impl Iterator<Item = u32> + Clone) -> Vec<u32> {
    let mut sizes = vec![0; labels.clone().max().map_or(0, |last| last as usize + 1)];
    labels.for_each(|label| sizes[label as usize] += 1);
    sizes
}

/// A random clustering that depends on nothing but the sizes of the events and clusters.
fn shuffled(photos: &[Membership]) -> Vec<Membership> {
    fn by_size(mut sizes: Vec<u32>) -> impl Iterator<Item = u32> {
        sizes.retain(|&size| size > 0);
        sizes.sort_unstable();
        (0..).zip(sizes).flat_map(|(label, size)| std::iter::repeat_n(label, size as usize))
    }
    let mut clusters: Vec<u32> = by_size(sizes(photos.iter().map(|photo| photo.cluster))).collect();
    crate::collection::shuffle(&mut clusters, &mut fastrand::Rng::with_seed(SHUFFLE_SEED));
    let mut events = by_size(sizes(photos.iter().filter_map(|photo| photo.event)));
    clusters.into_iter().map(|cluster| Membership { event: events.next(), cluster }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(photos: &[(Option<u32>, u32)]) -> EventScores {
        EventScores::of(&photos.iter().map(|&(event, cluster)| Membership { event, cluster }).collect::<Vec<_>>())
            .unwrap()
    }

    #[test]
    fn one_misplaced_photo_of_four_scores_as_worked_by_hand() {
        let scores = score(&[(Some(1), 1), (Some(1), 1), (Some(2), 1), (Some(2), 2)]);
        assert!((scores.precision - (2.0 / 3.0 + 2.0 / 3.0 + 1.0 / 3.0 + 1.0) / 4.0).abs() < 1e-12);
        assert_eq!((scores.recall, scores.pair_f1), (0.75, 0.4));
        assert!((scores.nmi - 0.343_711).abs() < 1e-6);
    }

    #[test]
    fn photos_of_the_crowd_lower_precision_only() {
        let scores = score(&[(Some(1), 1), (Some(1), 1), (None, 1), (None, 1), (None, 2)]);
        assert_eq!((scores.precision, scores.recall), (0.5, 1.0));
    }

    #[test]
    fn renumbering_and_reordering_change_no_score() {
        let mut random = fastrand::Rng::with_seed(1);
        let photos: Vec<_> = (0..300).map(|_| (Some(random.u32(0..20)), random.u32(0..30))).collect();
        let renamed: Vec<_> =
            photos.iter().rev().map(|&(event, cluster)| (event.map(|id| 90 - id), 70 - cluster)).collect();
        assert_eq!(score(&photos), score(&renamed));
    }
}
