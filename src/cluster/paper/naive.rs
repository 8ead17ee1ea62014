//! The paper's methods written plainly over all pairs, and the tests that hold the fast code against them.

use std::collections::{BTreeMap, BTreeSet};

use futures::executor::block_on;

use super::{common_sense, merge, split};
use crate::{
    cluster::{Clustering, Thresholds, UtImage},
    collection::{Collection, HOUR, Hours, Kilometres, Lists, Photo, Place, Span, Time},
    progress::Unwatched,
};

type Clusters = Vec<Vec<u32>>;

fn jaccard(one: &BTreeSet<&str>, other: &BTreeSet<&str>) -> f64 {
    one.intersection(other).count() as f64 / one.union(other).count().max(1) as f64
}

fn span(photos: &Collection, cluster: &[u32]) -> Option<Span> {
    Span::around(cluster.iter().filter_map(|&photo| photos.time(photo)))
}

/// The Jaccard index of two clusters, if all three conditions hold.
fn qualifies(photos: &Collection, one: &[u32], other: &[u32], thresholds: &Thresholds) -> Option<f64> {
    let words = |cluster: &[u32]| -> BTreeSet<&str> {
        let texts = cluster.iter().map(|&photo| photos.photo(photo)).flat_map(|of| [of.title, of.description, of.tags]);
        texts.flat_map(str::split_whitespace).collect()
    };
    let places =
        |cluster: &[u32]| -> Vec<Place> { cluster.iter().filter_map(|&photo| photos.places[photo as usize]).collect() };
    let is_soon = span(photos, one)?.gap(span(photos, other)?) <= thresholds.time_gap.seconds();
    let similarity =
        is_soon.then(|| jaccard(&words(one), &words(other))).filter(|&index| index > thresholds.similarity)?;
    let (own, others) = (places(one), places(other));
    let least = own.iter().flat_map(|a| others.iter().map(|&b| a.distance(b).0)).reduce(f64::min);
    least.is_none_or(|least| least < thresholds.distance.0).then_some(similarity)
}

fn split_naively(photos: &Collection, time_gap: Hours) -> Clusters {
    let mut clusters: Clusters = Vec::new();
    for photo in photos.all() {
        let is_neighbour = |&other: &u32| {
            let user = photos.photo(photo).user;
            let gap = photos.time(photo).zip(photos.time(other)).map(|(own, other)| (own - other).abs());
            user == photos.photo(other).user && user != Some("") && gap.is_some_and(|gap| gap <= time_gap.seconds())
        };
        let (near, far): (Clusters, Clusters) =
            clusters.into_iter().partition(|cluster| cluster.iter().any(is_neighbour));
        clusters = far;
        clusters.push([near.concat(), vec![photo]].concat());
    }
    clusters
}

fn merge_naively(photos: &Collection, mut clusters: Clusters, thresholds: &Thresholds) -> Clusters {
    loop {
        let count = clusters.len();
        // Kept in order of start; a merged cluster takes the earlier position and leaves the other empty.
        let mut swept: Clusters = Vec::new();
        for arrived in clusters {
            let sweep_time = span(photos, &arrived).map(|span| span.start - thresholds.time_gap.seconds());
            swept.push(arrived);
            let mut current = swept.len() - 1;
            loop {
                let is_open =
                    |&other: &usize| other != current && span(photos, &swept[other]).map(|span| span.end) >= sweep_time;
                let scored =
                    |other: usize| Some((qualifies(photos, &swept[current], &swept[other], thresholds)?, other));
                let candidates = (0..swept.len()).filter(is_open).filter_map(scored);
                let Some((_, best)) = candidates.reduce(|best, next| if next.0 > best.0 { next } else { best }) else {
                    break;
                };
                let later = std::mem::take(&mut swept[current.max(best)]);
                current = current.min(best);
                swept[current].extend(later);
            }
        }
        clusters = swept.into_iter().filter(|cluster| !cluster.is_empty()).collect();
        if clusters.len() == count {
            return clusters;
        }
    }
}

fn common_sense_naively(photos: &Collection, mut clusters: Clusters, thresholds: &Thresholds) -> Clusters {
    loop {
        let count_tags = |cluster: &Vec<u32>| {
            let mut counts = BTreeMap::<&str, f64>::new();
            for &photo in cluster {
                let tags: BTreeSet<&str> = photos.tags.text(photo).lines().collect();
                tags.into_iter().for_each(|tag| *counts.entry(tag).or_default() += 1.0);
            }
            counts
        };
        let counts: Vec<_> = clusters.iter().map(count_tags).collect();
        let rarity =
            |tag: &str| libm::log(counts.len() as f64 / counts.iter().filter(|of| of.contains_key(tag)).count() as f64);
        let mut tops: Vec<BTreeSet<&str>> = Vec::new();
        for of in &counts {
            let mut tags: Vec<&str> = of.keys().copied().collect();
            tags.sort_by(|a, b| (of[b] * rarity(b)).total_cmp(&(of[a] * rarity(a))));
            tops.push(tags.into_iter().take(thresholds.top_tags).collect());
        }
        let mut label: Vec<usize> = (0..clusters.len()).collect();
        for (one, other) in (0..tops.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
            if jaccard(&tops[one], &tops[other]) > thresholds.tag_similarity {
                let (from, to) = (label[one], label[other]);
                label.iter_mut().filter(|own| **own == from).for_each(|own| *own = to);
            }
        }
        let mut joined = BTreeMap::<usize, Vec<u32>>::new();
        label.iter().zip(&clusters).for_each(|(&label, cluster)| joined.entry(label).or_default().extend(cluster));
        if joined.len() == clusters.len() {
            return clusters;
        }
        clusters = joined.into_values().collect();
    }
}

fn random_case(seed: u64) -> (Collection, Thresholds) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut photos = Collection::default();
    let (vocabulary, users) = (random.u32(4..60), random.u32(1..25));
    let centre = [4.0, 179.99][random.usize(..2)];
    for id in 0..random.u32(1..150) {
        let mut text = |most: u32, between: &str| {
            (0..random.u32(..=most)).map(|_| format!("w{}", random.u32(..vocabulary))).collect::<Vec<_>>().join(between)
        };
        let (title, description, tags) = (text(2, " "), text(1, " "), text(4, "\n"));
        let user = if random.u32(..10) == 0 { String::new() } else { format!("u{}", random.u32(..users)) };
        let lon = (centre + random.f64() * 0.08 + 180.0) % 360.0 - 180.0;
        photos.push(&Photo {
            id: &id.to_string(),
            user: Some(&user),
            taken: (random.u32(..15) > 0).then(|| Time::local(random.i64(0..200) * HOUR)),
            place: Place::new(45.0 + random.f64() * 0.08, lon).filter(|_| random.u32(..4) > 0),
            title: &title,
            description: &description,
            tags: &tags,
            ..Photo::default()
        });
    }
    let thresholds = Thresholds {
        time_gap: Hours(f64::from(random.u32(0..20))),
        distance: Kilometres(random.f64() * 3.0),
        similarity: [0.0, 0.1, 0.2, 0.25, 0.5][random.usize(..5)],
        top_tags: random.usize(1..6),
        tag_similarity: [0.0, 0.2, 0.25, 0.5, 0.75, 1.0][random.usize(..6)],
    };
    (photos, thresholds)
}

fn unpacked(lists: &Lists) -> Clusters {
    lists.iter().map(<[u32]>::to_vec).collect()
}

fn as_sets(clusters: Clusters) -> BTreeSet<BTreeSet<u32>> {
    clusters.into_iter().map(BTreeSet::from_iter).collect()
}

fn segments(photos: &Collection, thresholds: &Thresholds) -> Lists {
    split::split(photos, &UtImage::of(photos), thresholds.time_gap)
}

#[test]
fn splitting_matches_the_naive_version() {
    for seed in 0..200 {
        let (photos, thresholds) = random_case(seed);
        let expected = as_sets(split_naively(&photos, thresholds.time_gap));
        assert_eq!(as_sets(unpacked(&segments(&photos, &thresholds))), expected, "seed {seed}");
    }
}

#[test]
fn merging_matches_the_naive_version_by_scan_and_by_index_and_leaves_no_qualifying_pair() {
    let mut merges = 0;
    for seed in 0..200 {
        let (photos, thresholds) = random_case(seed);
        let segments = segments(&photos, &thresholds);
        let expected = merge_naively(&photos, unpacked(&segments), &thresholds);
        for (index, one) in expected.iter().enumerate() {
            assert!(expected[..index].iter().all(|other| qualifies(&photos, one, other, &thresholds).is_none()));
        }
        merges += segments.len() - expected.len();
        for most_scanned in [0, 4, 1000] {
            let limits = merge::Limits { most_scanned, most_candidates: 1000 };
            let found = block_on(merge::merge(&photos, &segments, &thresholds, limits, &Unwatched)).unwrap();
            assert_eq!(as_sets(unpacked(&found.members)), as_sets(expected.clone()), "seed {seed}, {most_scanned}");
        }
    }
    assert!(merges > 2000, "the cases hardly merge: {merges}");
}

#[test]
fn common_sense_matches_the_naive_version() {
    let mut merges = 0;
    for seed in 0..200 {
        let (photos, thresholds) = random_case(seed);
        let members = segments(&photos, &thresholds);
        let expected = common_sense_naively(&photos, unpacked(&members), &thresholds);
        merges += members.len() - expected.len();
        let start = Clustering { members, ..Clustering::default() };
        let found = block_on(common_sense::merge(&photos, start, &thresholds, &Unwatched)).unwrap();
        assert_eq!(as_sets(unpacked(&found.members)), as_sets(expected), "seed {seed}");
    }
    assert!(merges > 2000, "the cases hardly merge: {merges}");
}

#[test]
fn reaching_the_cap_on_candidates_is_reported() {
    let photo = |lat: f64| Photo {
        user: Some(""),
        taken: Some(Time::local(0)),
        place: Place::new(lat, 1.0),
        tags: "w",
        ..Photo::default()
    };
    let photos: Collection = (0..6).map(|lat| photo(f64::from(lat))).collect();
    let thresholds = Thresholds::default();
    let reaches = |most_candidates| {
        let limits = merge::Limits { most_scanned: 0, most_candidates };
        block_on(merge::merge(&photos, &segments(&photos, &thresholds), &thresholds, limits, &Unwatched))
            .unwrap()
            .reached_cap
    };
    assert_eq!((reaches(4), reaches(5)), (true, false));
}
