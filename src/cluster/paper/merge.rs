//! Algorithm 1, step 3: clusters merge if they are close in time, close in space and alike in words.
//!
//! A sweep takes the clusters by start time. Each joins the qualifying cluster with the highest Jaccard index, the
//! earliest on a tie, among those swept before it that ended within the time threshold of its start. The union is
//! tried again at once. Sweeps repeat until one merges nothing.

use super::nearness;
use crate::{
    cluster::{Clustering, Join, Partition, Reason, Thresholds},
    collection::{Bounds, Collection, Kilometres, Lists, Point, Seconds, Seen, Span},
    progress::{Cancelled, Progress, Stage},
};

#[derive(Clone, Copy)]
pub struct Limits {
    /// With more open clusters than this, candidates come from an index of their words.
    pub most_scanned: usize,
    pub most_candidates: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { most_scanned: 512, most_candidates: 512 }
    }
}

struct Cluster {
    /// Its earliest segment.
    first: u32,
    photos: u32,
    span: Span,
    words: Vec<u32>,
    points: Vec<Point>,
    bounds: Option<Bounds>,
    /// The last sweep in which it grew.
    grew_in: u32,
    is_absorbed: bool,
    /// How many of `words` are in this sweep's index.
    indexed_words: usize,
}

/// `segments` are in order of their start.
pub async fn merge(
    photos: &Collection,
    segments: &Lists,
    thresholds: &Thresholds,
    limits: Limits,
    progress: &impl Progress,
) -> Result<Clustering, Cancelled> {
    let mut seen = Seen::default();
    let clusters =
        (0..).zip(segments.iter()).filter_map(|(first, members)| Cluster::of(photos, first, members, &mut seen));
    let mut sweep = Sweep {
        photos,
        segments,
        joins: Vec::new(),
        limits,
        time_gap: thresholds.time_gap.seconds(),
        chord: thresholds.distance.chord(),
        similarity: thresholds.similarity,
        clusters: clusters.collect(),
        partition: Partition::of_singles(segments.len()),
        number: 0,
        earliest_end: Seconds::MIN,
        open: Vec::new(),
        tidy_at: 0,
        unindexed: Vec::new(),
        clusters_with_word: Vec::new(),
        own_words: seen,
        met: Seen::default(),
        reached_cap: false,
    };
    loop {
        let count = sweep.clusters.len();
        sweep.number += 1;
        for cluster in 0..count {
            // The first sweep does nearly all the work.
            progress.step(Stage::Merging, if sweep.number == 1 { cluster } else { count + cluster }, count).await?;
            sweep.advance_to(cluster as u32);
        }
        sweep.finish();
        if sweep.clusters.len() == count {
            let Sweep { partition, joins, reached_cap, .. } = sweep;
            return Ok(Clustering { members: partition.gather(segments), joins, reached_cap, ..Clustering::default() });
        }
    }
}

impl Cluster {
    /// None for a segment that can never qualify, for want of a time or of words.
    fn of(photos: &Collection, first: u32, members: &[u32], seen: &mut Seen) -> Option<Self> {
        let span = Span::around(members.iter().filter_map(|&photo| photos.time(photo)))?;
        let mut words = Vec::new();
        seen.clear();
        for field in photos.text_fields() {
            for same_text in members.chunk_by(|&a, &b| field.text_id(a) == field.text_id(b)) {
                words.extend(field.words(field.text_id(same_text[0])).iter().filter(|&&word| seen.insert(word)));
            }
        }
        let points = nearness::distinct_points(photos, members);
        let bounds = Bounds::around(&points);
        let is_absorbed = false;
        (!words.is_empty()).then_some(Self {
            first,
            photos: members.len() as u32,
            span,
            words,
            points,
            bounds,
            grew_in: 0,
            is_absorbed,
            indexed_words: 0,
        })
    }
}

/// The three measures that algorithm 1 compares with its thresholds.
pub struct Conditions {
    pub gap: Seconds,
    pub distance: Option<Kilometres>,
    pub jaccard: f64,
}

/// None if either cluster lacks a time or words.
pub fn conditions(photos: &Collection, one: &[u32], other: &[u32]) -> Option<Conditions> {
    let mut seen = Seen::default();
    let (mut one, mut other) = (Cluster::of(photos, 0, one, &mut seen)?, Cluster::of(photos, 0, other, &mut seen)?);
    let shared = one.words.iter().filter(|&&word| seen.contains(word)).count();
    Some(Conditions {
        gap: one.span.gap(other.span),
        distance: nearness::least_distance(&mut one.points, &mut other.points),
        jaccard: shared as f64 / (one.words.len() + other.words.len() - shared) as f64,
    })
}

struct Sweep<'a> {
    photos: &'a Collection,
    segments: &'a Lists,
    joins: Vec<Join>,
    limits: Limits,
    time_gap: Seconds,
    chord: f64,
    similarity: f64,
    clusters: Vec<Cluster>,
    partition: Partition,
    number: u32,
    /// Clusters that ended before this are closed for the rest of the sweep.
    earliest_end: Seconds,
    /// May still list closed and absorbed clusters, as may the index.
    open: Vec<u32>,
    tidy_at: usize,
    unindexed: Vec<u32>,
    clusters_with_word: Vec<Vec<u32>>,
    own_words: Seen,
    met: Seen,
    reached_cap: bool,
}

impl Sweep<'_> {
    fn advance_to(&mut self, arrived: u32) {
        self.earliest_end = self.clusters[arrived as usize].span.start - self.time_gap;
        // Tidying a long list at every step would be quadratic.
        if self.open.len() <= self.limits.most_scanned + 1 || self.open.len() >= self.tidy_at {
            let mut open = std::mem::take(&mut self.open);
            open.retain(|&cluster| self.is_open(cluster));
            (self.tidy_at, self.open) = (open.len() + open.len() / 8, open);
        }
        self.open.push(arrived);
        let mut current = arrived;
        while let Some((neighbour, jaccard)) = self.best_neighbour(current) {
            self.record(current, neighbour, jaccard);
            current = self.unite(current, neighbour);
        }
        self.unindexed.push(current);
    }

    fn finish(&mut self) {
        self.clusters.retain(|cluster| !cluster.is_absorbed);
        self.clusters.sort_by_key(|cluster| cluster.first);
        self.clusters.iter_mut().for_each(|cluster| cluster.indexed_words = 0);
        self.clusters_with_word.iter_mut().for_each(Vec::clear);
        self.open.clear();
        self.unindexed.clear();
    }

    fn is_open(&self, cluster: u32) -> bool {
        let cluster = &self.clusters[cluster as usize];
        !cluster.is_absorbed && cluster.span.end >= self.earliest_end
    }

    fn best_neighbour(&mut self, current: u32) -> Option<(u32, f64)> {
        let from_index = (self.open.len() > self.limits.most_scanned).then(|| self.sharing_a_word_with(current));
        let own = &self.clusters[current as usize];
        let mut alike = Vec::new();
        let mut are_words_marked = false;
        for &candidate in from_index.as_ref().unwrap_or(&self.open) {
            let other = &self.clusters[candidate as usize];
            let compared_last_sweep = own.grew_in.max(other.grew_in) + 1 < self.number;
            if candidate == current || compared_last_sweep || !self.is_open(candidate) {
                continue;
            }
            let (own_count, other_count) = (own.words.len(), other.words.len());
            let highest_possible = own_count.min(other_count) as f64 / own_count.max(other_count) as f64;
            let too_far = own.bounds.zip(other.bounds).is_some_and(|(own, other)| own.chord(other) >= self.chord);
            if too_far || highest_possible <= self.similarity {
                continue;
            }
            if !std::mem::replace(&mut are_words_marked, true) {
                self.own_words.clear();
                own.words.iter().for_each(|&word| _ = self.own_words.insert(word));
            }
            let shared = other.words.iter().filter(|&&word| self.own_words.contains(word)).count();
            let jaccard = shared as f64 / (own_count + other_count - shared) as f64;
            if jaccard > self.similarity {
                alike.push((jaccard, other.first, candidate));
            }
        }
        alike.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        alike.into_iter().map(|(jaccard, _, candidate)| (candidate, jaccard)).find(|&(candidate, _)| {
            self.clusters.get_disjoint_mut([current as usize, candidate as usize]).is_ok_and(|[own, other]| {
                own.points.is_empty()
                    || other.points.is_empty()
                    || nearness::come_within(&mut own.points, &mut other.points, self.chord)
            })
        })
    }

    /// Rarest words first and latest clusters first, in case the cap is reached.
    fn sharing_a_word_with(&mut self, current: u32) -> Vec<u32> {
        self.clusters_with_word.resize(self.photos.word_count(), Vec::new());
        for index in std::mem::take(&mut self.unindexed) {
            if self.is_open(index) {
                let cluster = &mut self.clusters[index as usize];
                let new_words = &cluster.words[std::mem::replace(&mut cluster.indexed_words, cluster.words.len())..];
                new_words.iter().for_each(|&word| self.clusters_with_word[word as usize].push(index));
            }
        }
        let mut words = self.clusters[current as usize].words.clone();
        words.retain(|&word| !self.clusters_with_word[word as usize].is_empty());
        words.sort_unstable_by_key(|&word| (self.clusters_with_word[word as usize].len(), self.photos.word(word)));
        let mut candidates = Vec::new();
        self.met.clear();
        for word in words {
            for position in (0..self.clusters_with_word[word as usize].len()).rev() {
                let cluster = self.clusters_with_word[word as usize][position];
                if !self.is_open(cluster) {
                    self.clusters_with_word[word as usize].swap_remove(position);
                } else if self.met.insert(cluster) {
                    if candidates.len() == self.limits.most_candidates {
                        self.reached_cap = true;
                        return candidates;
                    }
                    candidates.push(cluster);
                }
            }
        }
        candidates
    }

    fn record(&mut self, one: u32, other: u32, jaccard: f64) {
        let mut pair = [one, other].map(|cluster| &self.clusters[cluster as usize]);
        pair.sort_by_key(|cluster| cluster.photos);
        let [smaller, larger] = pair;
        let reason = Reason::Thresholds {
            gap: smaller.span.gap(larger.span),
            jaccard,
            has_places: smaller.bounds.and(larger.bounds).is_some(),
        };
        self.joins.push(Join {
            photo: self.segments.get(smaller.first)[0],
            photos: smaller.photos,
            others: larger.photos,
            reason,
        });
    }

    /// Moves the one with fewer words into the other, and gives that.
    fn unite(&mut self, one: u32, other: u32) -> u32 {
        let size = |cluster: u32| self.clusters[cluster as usize].words.len();
        let (kept, gone) = if size(one) > size(other) { (one, other) } else { (other, one) };
        let absorbed = &mut self.clusters[gone as usize];
        absorbed.is_absorbed = true;
        let (words, points) = (std::mem::take(&mut absorbed.words), std::mem::take(&mut absorbed.points));
        let Cluster { first, photos, span, bounds, .. } = *absorbed;
        let cluster = &mut self.clusters[kept as usize];
        self.partition.join(cluster.first, first);
        self.own_words.clear();
        cluster.words.iter().for_each(|&word| _ = self.own_words.insert(word));
        cluster.words.extend(words.into_iter().filter(|&word| !self.own_words.contains(word)));
        cluster.points.extend(points);
        cluster.photos += photos;
        cluster.bounds = cluster.bounds.into_iter().chain(bounds).reduce(Bounds::union);
        (cluster.first, cluster.span, cluster.grew_in) =
            (cluster.first.min(first), cluster.span.union(span), self.number);
        kept
    }
}
