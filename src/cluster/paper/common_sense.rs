//! Algorithm 2: clusters merge if their most telling tags are alike, wherever and whenever they are.
//!
//! A round takes each cluster's top tags by TF-IDF and joins every pair whose Jaccard index passes the threshold.
//! Rounds repeat until one merges nothing.

use hashbrown::HashMap;

use crate::{
    cluster::{Clustering, Join, Partition, Reason, Thresholds},
    collection::{Collection, Lists, Seen, Tally},
    progress::{Cancelled, Progress, Stage},
};

/// Of the earlier clusters that have a given tag, only this many are examined.
const MOST_CANDIDATES_PER_TAG: usize = 512;

pub async fn merge(
    photos: &Collection,
    mut clustering: Clustering,
    thresholds: &Thresholds,
    progress: &impl Progress,
) -> Result<Clustering, Cancelled> {
    let (mut tally, mut seen) = (Tally::default(), Seen::default());
    let count_tags = |members: &[u32]| {
        for same_tags in members.chunk_by(|&a, &b| photos.tags.text_id(a) == photos.tags.text_id(b)) {
            let tags = photos.tags.tag_words(photos.tags.text_id(same_tags[0]));
            seen.clear();
            tags.iter()
                .filter(|&&tag| tag != 0 && seen.insert(tag))
                .for_each(|&tag| tally.add(tag, same_tags.len() as u32));
        }
        tally.drain()
    };
    let mut tag_counts: Lists<(u32, u32)> = clustering.members.iter().map(count_tags).collect();
    loop {
        let top_tags = top_tags(photos, &tag_counts, thresholds.top_tags);
        let partition = join_alike(photos, &mut clustering, &top_tags, thresholds.tag_similarity, progress).await?;
        let sets = partition.sets();
        if sets.len() == tag_counts.len() {
            return Ok(clustering);
        }
        clustering.members = partition.gather(&clustering.members);
        let add_up = |set: &[u32]| {
            set.iter().flat_map(|&part| tag_counts.get(part)).for_each(|&(tag, count)| tally.add(tag, count));
            tally.drain()
        };
        tag_counts = sets.iter().map(add_up).collect();
    }
}

/// Each cluster's top tags, the rarest first. Ties go by spelling.
fn top_tags(photos: &Collection, tag_counts: &Lists<(u32, u32)>, most: usize) -> Lists {
    let mut clusters_with = vec![0u32; photos.word_count()];
    tag_counts.items().iter().for_each(|&(tag, _)| clusters_with[tag as usize] += 1);
    let rarity =
        |&clusters: &u32| if clusters == 0 { 0.0 } else { libm::log(tag_counts.len() as f64 / f64::from(clusters)) };
    let rarities: Vec<f64> = clusters_with.iter().map(rarity).collect();
    let top = |counts: &[(u32, u32)]| {
        let mut tags: Vec<(f64, u32)> =
            counts.iter().map(|&(tag, count)| (f64::from(count) * rarities[tag as usize], tag)).collect();
        if tags.len() > most {
            tags.select_nth_unstable_by(most, |a, b| {
                b.0.total_cmp(&a.0).then_with(|| photos.word(a.1).cmp(photos.word(b.1)))
            });
            tags.truncate(most);
        }
        tags.sort_unstable_by_key(|&(_, tag)| (clusters_with[tag as usize], photos.word(tag)));
        tags.into_iter().map(|(_, tag)| tag)
    };
    tag_counts.iter().map(top).collect()
}

/// Two sets that pass the threshold share one of their rarest few tags, so only those are indexed: the prefix filter
/// of similarity joins.
async fn join_alike(
    photos: &Collection,
    clustering: &mut Clustering,
    top_tags: &Lists,
    threshold: f64,
    progress: &impl Progress,
) -> Result<Partition, Cancelled> {
    let mut partition = Partition::of_singles(top_tags.len());
    let mut first_with_set: HashMap<&[u32], u32> = HashMap::new();
    let mut clusters_with_tag: Vec<Vec<u32>> = vec![Vec::new(); photos.word_count()];
    let mut own_tags = Seen::default();
    let Clustering { members, joins, reached_cap, .. } = clustering;
    let mut join = |earlier: u32, later: u32, jaccard: f64| {
        let is_new = partition.join(earlier, later);
        let (own, others) = (members.get(later), members.get(earlier).len() as u32);
        joins.extend(is_new.then(|| Join {
            photo: own[0],
            photos: own.len() as u32,
            others,
            reason: Reason::TopTags { jaccard },
        }));
        is_new
    };
    for (cluster, tags) in (0..).zip(top_tags.iter()) {
        progress.step(Stage::Merging, top_tags.len() + cluster as usize, top_tags.len()).await?;
        if tags.is_empty() || threshold >= 1.0 {
            continue;
        }
        if join(*first_with_set.entry(tags).or_insert(cluster), cluster, 1.0) {
            continue;
        }
        own_tags.clear();
        tags.iter().for_each(|&tag| _ = own_tags.insert(tag));
        let prefix = 1 + (1..tags.len()).filter(|&shared| shared as f64 / tags.len() as f64 > threshold).count();
        for &tag in &tags[..prefix] {
            let earlier = &mut clusters_with_tag[tag as usize];
            *reached_cap |= earlier.len() > MOST_CANDIDATES_PER_TAG;
            for &candidate in earlier.iter().rev().take(MOST_CANDIDATES_PER_TAG) {
                let other_tags = top_tags.get(candidate);
                let shared = other_tags.iter().filter(|&&tag| own_tags.contains(tag)).count();
                let jaccard = shared as f64 / (tags.len() + other_tags.len() - shared) as f64;
                if jaccard > threshold {
                    join(candidate, cluster, jaccard);
                }
            }
            earlier.push(cluster);
        }
    }
    Ok(partition)
}
