//! The paper's tokens and its eight features. A token is a word as written, with its part of speech.

use super::{Ontology, Tagger, bucket};
use crate::{
    collection::{Collection, Interner, Lists, is_file_name, is_gear, words},
    progress::{Cancelled, Progress, Stage},
};

pub const TAG_MARK: char = '\t';

pub async fn tokens(
    photos: &Collection,
    tagger: &Tagger,
    progress: &impl Progress,
) -> Result<([Lists; 3], Interner), Cancelled> {
    let (mut all, mut of_text) = (Interner::default(), <[Lists; 3]>::default());
    for (field, (texts, tokens)) in photos.text_fields().into_iter().zip(&mut of_text).enumerate() {
        for (number, text) in texts.distinct().strings().iter().enumerate() {
            progress
                .part(field as f32 / 3.0, 1.0 / 3.0)
                .step(Stage::Classifying, number, texts.distinct().count())
                .await?;
            let (text, mut found) = (words::plain(text), Vec::new());
            // A line, and so a tag, is a sentence.
            for sentence in
                text.lines().filter(|line| !is_file_name(line) && !is_gear(&words::run_together(line))).map(cut)
            {
                let tagged = sentence.iter().zip(tagger.tag(&sentence));
                found.extend(tagged.map(|(word, tag)| all.intern(&format!("{word}{TAG_MARK}{tag}"))));
            }
            tokens.push(found);
        }
    }
    Ok((of_text, all))
}

/// Words, numbers, and each other visible character by itself.
fn cut(sentence: &str) -> Vec<&str> {
    let parts =
        sentence.split_whitespace().flat_map(|part| part.split_inclusive(|letter: char| !letter.is_alphanumeric()));
    let apart = parts.flat_map(|part| {
        <[&str; 2]>::from(part.split_at(part.trim_end_matches(|letter: char| !letter.is_alphanumeric()).len()))
    });
    apart.filter(|token| !token.is_empty()).collect()
}

pub fn features(token: &str, ontology: Option<&Ontology>, buckets: &mut Vec<u32>) {
    let Some((word, part_of_speech)) = token.split_once(TAG_MARK) else { return };
    let lower = word.to_lowercase();
    buckets.extend([bucket(word, 1), bucket(&lower, 2)]);
    buckets.extend(lower.char_indices().take(4).map(|(at, letter)| bucket(&lower[..at + letter.len_utf8()], 3)));
    buckets.extend(lower.char_indices().rev().take(4).map(|(at, _)| bucket(&lower[at..], 4)));
    buckets.extend([bucket(part_of_speech, 5), bucket(letter_case(word), 6), bucket(kind(word), 7)]);
    buckets
        .extend(ontology.and_then(|ontology| ontology.class(&words::run_together(word))).map(|class| bucket(class, 8)));
}

fn letter_case(word: &str) -> &'static str {
    match (
        word.starts_with(char::is_uppercase),
        word.chars().skip(1).any(char::is_uppercase),
        word.contains(char::is_lowercase),
    ) {
        (true, _, false) => "upper",
        (true, false, true) => "initial",
        (false, false, true) => "lower",
        _ => "mixed or none",
    }
}

fn kind(word: &str) -> &'static str {
    match word.chars().next() {
        _ if word.contains(char::is_alphabetic) => "word",
        Some(first) if first.is_numeric() => "number",
        Some(
            '.' | ',' | ';' | ':' | '!' | '?' | '\'' | '"' | '(' | ')' | '[' | ']' | '-' | '–' | '—' | '…' | '’' | '“'
            | '”',
        ) => "punctuation",
        _ => "symbol",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_have_their_case_and_kind() {
        let described: Vec<_> =
            cut("Live: AC/DC, 2 gigs").into_iter().map(|word| (word, letter_case(word), kind(word))).collect();
        assert_eq!(
            described[..4],
            [
                ("Live", "initial", "word"),
                (":", "mixed or none", "punctuation"),
                ("AC", "upper", "word"),
                ("/", "mixed or none", "symbol")
            ]
        );
        assert_eq!(described[6..], [("2", "mixed or none", "number"), ("gigs", "lower", "word")]);
    }
}
