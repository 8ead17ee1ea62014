//! The default's tokens and features: folded words, and their runs of three to six characters.

use super::{BUCKETS, bucket, lexicon};
use crate::collection::{Collection, Lists, Seen, is_file_name, is_gear};

/// A description's later words are mostly boilerplate.
const MOST_DESCRIPTION_WORDS: usize = 40;

pub fn tokens(photos: &Collection) -> [Lists; 3] {
    let Collection { titles, descriptions, tags, .. } = photos;
    let texts = |field: &crate::collection::Texts| 0..field.distinct().count() as u32;
    let mut seen = Seen::default();
    let of_tags = |text: u32| {
        seen.clear();
        tags.words(text)
            .iter()
            .chain(tags.tag_words(text))
            .copied()
            .filter(|&word| seen.insert(word))
            .collect::<Vec<_>>()
    };
    [
        texts(titles)
            .map(|text| {
                if is_file_name(titles.distinct().get(text)) { &[] } else { titles.words(text) }.iter().copied()
            })
            .collect(),
        texts(descriptions).map(|text| descriptions.words(text).iter().copied().take(MOST_DESCRIPTION_WORDS)).collect(),
        texts(tags).map(of_tags).collect(),
    ]
}

/// Numbers and gear have none.
pub fn features(word: &str, buckets: &mut Vec<u32>) {
    if word.bytes().all(|byte| byte.is_ascii_digit()) || is_gear(word) {
        return;
    }
    let padded = [" ", word, " "].concat();
    for (start, _) in padded.char_indices() {
        let ends = padded[start..].char_indices().map(|(at, letter)| start + at + letter.len_utf8());
        buckets.extend(ends.take(6).skip(2).map(|end| bucket(&padded[start..end], 0)));
    }
    buckets.push(bucket(&padded, 0));
    buckets.extend(lexicon::hint(word).map(|hint| (BUCKETS + hint) as u32));
}
