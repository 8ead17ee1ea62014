//! The features of a word: itself and its runs of three to six characters, hashed.

use crate::collection::hash;

pub const BUCKETS: usize = 1 << 19;

/// Fills `buckets` with the word's distinct features. A number has none.
pub fn of_word(word: &str, buckets: &mut Vec<u32>) {
    buckets.clear();
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        return;
    }
    let padded = format!(" {word} ");
    let starts: Vec<usize> = padded.char_indices().map(|(start, _)| start).chain([padded.len()]).collect();
    let grams = (3..=6).flat_map(|length| starts.windows(length + 1)).map(|run| &padded[run[0]..run[run.len() - 1]]);
    buckets.extend(grams.chain([padded.as_str()]).map(|gram| (hash(gram.as_bytes(), 0) % BUCKETS as u64) as u32));
    buckets.sort_unstable();
    buckets.dedup();
}
