//! Words that speak for a type, in five languages. All words of a type share one feature, so what is learned about
//! `strike` carries over to `huelga`.

use std::sync::LazyLock;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use crate::collection::{EVENT_TYPES, NON_EVENT, TAG_BREAK};

/// For each type, one feature for a whole word and one for a part of a word.
pub const HINTS: usize = 2 * EVENT_TYPES.len();
const LONGEST_ENDING: usize = 4;
/// Shorter words turn up inside others by chance.
const SHORTEST_PART: usize = 5;

/// Each word, with its type and whether it takes any ending.
fn entries() -> impl Iterator<Item = (&'static str, usize, bool)> {
    let sections = include_str!("lexicon.txt").split('[').skip(1).filter_map(|section| section.split_once(']'));
    sections.flat_map(|(name, words)| {
        let class = EVENT_TYPES.iter().position(|&known| known == name).expect("the lexicon has the nine types");
        words.split_whitespace().map(move |word| (word.trim_end_matches('*'), class, word.ends_with('*')))
    })
}

/// Tags with their type: each word alone, and each event's word beside a scene's, since a concert in a park is a concert.
pub fn examples() -> impl Iterator<Item = (String, usize)> {
    let (scenes, events): (Vec<_>, Vec<_>) = entries().partition(|&(_, class, _)| EVENT_TYPES[class] == NON_EVENT);
    let pairs = events
        .into_iter()
        .zip(scenes.into_iter().cycle())
        .map(|((word, class, _), (scene, ..))| (format!("{word}{TAG_BREAK}{scene}"), class));
    entries().map(|(word, class, _)| (word.to_owned(), class)).chain(pairs)
}

pub fn hint(word: &str) -> Option<usize> {
    static WORDS: LazyLock<HashMap<&[u8], (usize, bool), FxBuildHasher>> =
        LazyLock::new(|| entries().map(|(word, class, is_open)| (word.as_bytes(), (class, is_open))).collect());
    let word = word.trim_matches(|letter: char| letter.is_ascii_digit());
    let entry = |range: std::ops::Range<usize>| WORDS.get(&word.as_bytes()[range]).copied();
    let with_ending = |ending: usize| {
        let (class, is_open) = entry(0..word.len().checked_sub(ending)?)?;
        (is_open || matches!(&word[word.len() - ending..], "" | "s")).then_some(class)
    };
    // The end of a compound is its head in English and German, so it is tried first.
    let as_part = |length: usize| entry(word.len() - length..word.len()).or_else(|| entry(0..length));
    let part =
        || (SHORTEST_PART..word.len().min(16)).rev().find_map(as_part).map(|(class, _)| EVENT_TYPES.len() + class);
    (0..=LONGEST_ENDING).find_map(with_ending).or_else(part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endings_years_and_compounds_are_seen_through() {
        let name = |word| hint(word).map(|hint| (EVENT_TYPES[hint % 9], hint < 9));
        assert_eq!(
            [name("huelgas"), name("konzerte2019"), name("berlinmarathon")],
            [Some(("protest", true)), Some(("concert", true)), Some(("sports", false))]
        );
        assert_eq!([name("category"), name("é")], [None, None]);
    }

    #[test]
    fn no_word_speaks_for_two_types() {
        let mut types = HashMap::new();
        assert_eq!(entries().find(|&(word, class, _)| *types.entry(word).or_insert(class) != class), None);
    }
}
