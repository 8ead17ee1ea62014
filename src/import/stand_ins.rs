//! A result file holds a picture that had no record as a record of its own, which gives way when the real one comes.

use hashbrown::{HashMap, HashSet};

use super::{Picture, Pictures, join, paths, pictures::match_records};
use crate::collection::Collection;

/// Each real record takes what it lacks from its stand-in. Gives the record's key for that of each such stand-in.
///
/// The first `record_count` photos are records, and those with a `restored` key come from result files.
pub fn hand_over(
    photos: &mut Collection,
    record_count: usize,
    pictures: &Pictures,
    restored: &HashSet<u64>,
) -> HashMap<u64, u64> {
    let (mut stand_ins, mut records): (Vec<u32>, Vec<u32>) =
        (0..record_count as u32).partition(|&photo| restored.contains(&photos.keys[photo as usize]));
    records.retain(|&photo| pictures.of(photo).is_none());
    stand_ins.retain(|&photo| !records.is_empty() && pictures.of(photo).is_some() && is_a_files_own(photos, photo));
    if stand_ins.is_empty() {
        return HashMap::new();
    }
    let [own, real] = [&stand_ins, &records].map(|rows| photos.keeping(rows));
    let files: Vec<Picture> = stand_ins.iter().filter_map(|&photo| pictures.of(photo).cloned()).collect();
    let mut new_keys = HashMap::new();
    for (stand_in, record) in own.all().zip(match_records(&real, &own, &files, &vec![None; files.len()])) {
        let Some(record) = record.map(|record| records[record as usize]) else { continue };
        join::fill_gaps(photos, record, &own.photo(stand_in));
        new_keys.insert(own.keys[stand_in as usize], photos.keys[record as usize]);
    }
    new_keys
}

fn is_a_files_own(photos: &Collection, photo: u32) -> bool {
    let record = photos.photo(photo);
    record.id == paths::stem(record.address) && record.album == paths::folder_name(record.address)
}
