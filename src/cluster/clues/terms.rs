//! Words as evidence. `Lumières`, `lumiere2010` and `lumieres07jpg` are one term, and the title `Fête des Lumières`
//! has the term of the tag `fetedeslumieres`.

use rayon::prelude::*;

use crate::collection::{Collection, Interner, Lists, Seen, Texts, hash, in_batches, is_file_name, year_in};

/// A description's later words are mostly boilerplate.
const MOST_DESCRIPTION_WORDS: usize = 30;
const SHORTEST_PART: usize = 4;
const MOST_CUTS: usize = 15;
const NONE: u32 = u32::MAX;

/// Terms are numbered in order of their hashes, so their numbers do not depend on the order of the input.
pub struct Terms {
    stems: Interner,
    term_of_stem: Vec<u32>,
    term_of_word: Vec<u32>,
    /// Each term's most used word.
    word_of_term: Vec<u32>,
    pub hashes: Vec<u64>,
    /// Titles, descriptions, tags and albums. Emptied once the bursts have their profiles.
    pub(super) fields: [Field; 4],
}

/// By distinct text.
#[derive(Default)]
pub(super) struct Field {
    /// Each once.
    pub terms: Lists,
    /// The years that a text names.
    pub years: Lists<i16>,
}

/// A folded word without its number, file ending or plural s. Empty if nothing telling is left.
pub fn stem(word: &str) -> &str {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let unended = ["jpg", "jpeg"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
    match unended.trim_matches(is_digit) {
        "" => "",
        // Such as 24h and u2.
        letters if letters.len() < 3 => {
            if letters.len() < unended.len() && unended.len() <= 3 {
                unended
            } else {
                ""
            }
        }
        letters if letters.len() > 4 => letters.trim_suffix('s'),
        letters => letters,
    }
}

impl Terms {
    pub fn of(photos: &Collection) -> Self {
        let words = photos.vocabulary.words.strings();
        let mut stems = Interner::default();
        let stem_of_word: Vec<u32> = words.iter().map(|word| stems.intern(stem(word))).collect();
        let mut by_hash: Vec<(u64, u32)> =
            (1..stems.count() as u32).map(|stem| (hash(stems.get(stem).as_bytes(), 0), stem)).collect();
        by_hash.par_sort_unstable();
        let mut term_of_stem = vec![NONE; stems.count()];
        (0..).zip(&by_hash).for_each(|(term, &(_, stem))| term_of_stem[stem as usize] = term);
        let term_of_word: Vec<u32> = stem_of_word.into_iter().map(|stem| term_of_stem[stem as usize]).collect();
        let mut word_of_term = vec![NONE; by_hash.len()];
        let (mut uses, mut is_in_a_name) = (vec![0u32; words.len()], vec![false; words.len()]);
        for texts in photos.text_fields() {
            in_batches(texts.all_words(), |&word| uses[word as usize] += 1);
        }
        for texts in [&photos.titles, &photos.tags, &photos.albums] {
            in_batches(texts.all_words(), |&word| is_in_a_name[word as usize] = true);
        }
        let rank = |word: u32| (std::cmp::Reverse(uses[word as usize]), words.get(word));
        for (word, &term) in (0..).zip(&term_of_word).filter(|&(_, &term)| term != NONE) {
            let best = &mut word_of_term[term as usize];
            if *best == NONE || rank(word) < rank(*best) {
                *best = word;
            }
        }
        let hashes = by_hash.into_iter().map(|(hash, _)| hash).collect();
        let terms = Self { stems, term_of_stem, term_of_word, word_of_term, hashes, fields: Default::default() };
        let word = |word: u32| Word {
            term: terms.term_of_word[word as usize],
            parts: is_in_a_name[word as usize].then(|| terms.parts(stem(words.get(word)))).flatten(),
            year: year_in(words.get(word)),
        };
        let words: Vec<Word> = (0..words.len() as u32).into_par_iter().with_min_len(4096).map(word).collect();
        let field = |texts, kind| terms.field(photos, texts, kind, &words);
        let ((titles, albums), (descriptions, tags)) = rayon::join(
            || (field(&photos.titles, Kind::Name), field(&photos.albums, Kind::Name)),
            || (field(&photos.descriptions, Kind::Prose), field(&photos.tags, Kind::Tags)),
        );
        Self { fields: [titles, descriptions, tags, albums], ..terms }
    }

    pub fn count(&self) -> usize {
        self.hashes.len()
    }

    pub fn of_word(&self, word: u32) -> Option<u32> {
        Some(self.term_of_word[word as usize]).filter(|&term| term != NONE)
    }

    /// The term of a folded word, or of several run together.
    pub fn find(&self, folded: &str) -> Option<u32> {
        Some(self.term_of_stem[self.stems.find(stem(folded))? as usize]).filter(|&term| term != NONE)
    }

    pub fn spelling<'a>(&self, photos: &'a Collection, term: u32) -> &'a str {
        photos.word(self.word_of_term[term as usize])
    }

    fn field(&self, photos: &Collection, texts: &Texts, kind: Kind, known: &[Word]) -> Field {
        let (mut field, mut seen) = (Field::default(), Seen::default());
        let (mut joined, mut found, mut last_words) = (String::new(), Vec::new(), [].as_slice());
        in_batches(0..texts.distinct().count() as u32, |text| {
            let words = match (kind, texts.words(text)) {
                (Kind::Name, _) if is_file_name(texts.distinct().get(text)) => &[],
                (Kind::Prose, words) => &words[..words.len().min(MOST_DESCRIPTION_WORDS)],
                (_, words) => words,
            };
            let facts = |&word: &u32| known[word as usize];
            // Descriptions name years for many reasons, such as history and copyright.
            field.years.push(words.iter().filter(|_| kind != Kind::Prose).filter_map(|word| facts(word).year));
            // Titles that follow each other often differ only in their number.
            let words = &words[..words.iter().rposition(|word| facts(word).term != NONE).map_or(0, |last| last + 1)];
            if std::mem::replace(&mut last_words, words) != words || kind == Kind::Tags {
                found.clear();
                found.extend(words.iter().chain(texts.tag_words(text)).map(|word| facts(word).term));
                if kind != Kind::Prose {
                    words.iter().filter_map(|word| facts(word).parts).for_each(|parts| found.extend(parts));
                }
                if kind == Kind::Name {
                    self.add_phrases(photos, words, &mut joined, &mut found);
                }
                seen.clear();
                found.retain(|&term| term != NONE && seen.insert(term));
            }
            field.terms.push(found.iter().copied());
        });
        field
    }

    /// The two terms that a word is made of, such as `zombie` and `walk`. The most even cut is the likeliest.
    fn parts(&self, word: &str) -> Option<[u32; 2]> {
        let cuts = (0..MOST_CUTS).filter_map(|turn| {
            if turn % 2 == 0 { (word.len() / 2).checked_sub(turn / 2) } else { Some(word.len() / 2 + turn.div_ceil(2)) }
        });
        cuts.filter(|cut| (SHORTEST_PART..=word.len().saturating_sub(SHORTEST_PART)).contains(cut))
            .filter_map(|cut| word.split_at_checked(cut))
            .find_map(|(first, second)| Some([self.find(first)?, self.find(second)?]))
    }

    /// Runs of two to four words that someone has written as one.
    fn add_phrases(&self, photos: &Collection, words: &[u32], joined: &mut String, found: &mut Vec<u32>) {
        for start in (0..words.len()).take(8).filter(|&start| self.of_word(words[start]).is_some()) {
            joined.clear();
            joined.push_str(photos.word(words[start]));
            for &word in words[start + 1..].iter().take(3) {
                joined.push_str(photos.word(word));
                found.extend(self.of_word(word).and_then(|_| self.find(joined)));
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Word {
    term: u32,
    parts: Option<[u32; 2]>,
    year: Option<i16>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Name,
    Prose,
    Tags,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_endings_and_plurals_fall_away() {
        assert_eq!(
            ["lumieres07jpg", "2010lumiere", "24h", "2010", "de", "p1040"].map(stem),
            ["lumiere", "lumiere", "24h", "", "", ""]
        );
    }
}
