//! Cutting text into words that compare alike whatever their letter case and accents.

use std::{borrow::Cow, sync::LazyLock};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Longer runs are hashes and keys, not words.
const LONGEST_WORD_BYTES: usize = 60;

/// The text as a reader sees it: without HTML tags, and with entities resolved.
pub fn plain(text: &str) -> Cow<'_, str> {
    if memchr::memchr2(b'<', b'&', text.as_bytes()).is_none() {
        return Cow::Borrowed(text);
    }
    let mut visible = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('<') {
        visible.push_str(before);
        rest = after;
        if !after.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/') {
            visible.push('<');
        } else if let Some((_, after_tag)) = after.split_once('>') {
            visible.push(' ');
            rest = after_tag;
        } else {
            visible.push('<');
            break;
        }
    }
    visible.push_str(rest);
    Cow::Owned(html_escape::decode_html_entities(&visible).into_owned())
}

/// Calls `found` with each word as it is written. Web addresses hold no words.
pub fn each_written_word<'a>(text: &'a str, mut found: impl FnMut(&'a str)) {
    let bytes = text.as_bytes();
    let (mut start, mut at) = (0, 0);
    while at <= bytes.len() {
        let width = match bytes.get(at) {
            Some(byte) if byte.is_ascii_alphanumeric() => {
                at += 1;
                continue;
            }
            Some(0x80..) => {
                let letter = text[at..].chars().next().unwrap_or_default();
                if letter.is_alphanumeric() || (start < at && is_combining_mark(letter)) {
                    at += letter.len_utf8();
                    continue;
                }
                letter.len_utf8()
            }
            _ => 1,
        };
        if start < at {
            let (word, after) = (&text[start..at], &bytes[at..]);
            if after.starts_with(b"://") || (word == "www" && after.starts_with(b".")) {
                at += after.iter().position(u8::is_ascii_whitespace).unwrap_or(after.len());
                start = at;
                continue;
            }
            found(word);
        }
        at += width;
        start = at;
    }
}

fn folded_letters(word: &str) -> impl Iterator<Item = char> {
    let is_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
    word.nfkd().filter(move |letter| !is_accent(letter)).flat_map(char::to_lowercase).nfc()
}

/// The Latin letters that fold to one of ASCII. Looking them up is ten times quicker than normalising.
static PLAIN_LETTERS: LazyLock<Vec<Option<char>>> = LazyLock::new(|| {
    let plain =
        |letter: char| folded_letters(&letter.to_string()).collect::<String>().parse().ok().filter(char::is_ascii);
    ('\0'..'\u{250}').map(plain).collect()
});

/// Appends `word` in lower case and without accents.
pub fn fold_into(word: &str, folded: &mut String) {
    let start = folded.len();
    for letter in word.chars() {
        if letter.is_ascii() {
            folded.push(letter.to_ascii_lowercase());
        } else if let Some(&Some(plain)) = PLAIN_LETTERS.get(letter as usize) {
            folded.push(plain);
        } else {
            folded.truncate(start);
            return folded.extend(folded_letters(word));
        }
    }
}

/// The words of `text`, folded and run together: `Fête des Lumières` gives `fetedeslumieres`.
pub fn run_together(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    each_written_word(text, |word| fold_into(word, &mut folded));
    folded
}

/// Calls `found` with each folded word. Scripts written without spaces give overlapping pairs of characters.
pub fn each_word(text: &str, buffer: &mut String, mut found: impl FnMut(&str)) {
    each_written_word(text, |word| {
        buffer.clear();
        fold_into(word, buffer);
        if !buffer.is_ascii() && buffer.chars().any(is_unspaced) {
            each_piece_of_unspaced(buffer, &mut found);
        } else if !buffer.is_empty() && buffer.len() <= LONGEST_WORD_BYTES {
            found(buffer);
        }
    });
}

/// Thai, Lao, kana and Han.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

fn each_piece_of_unspaced(word: &str, found: &mut impl FnMut(&str)) {
    let letters: Vec<(usize, char)> = word.char_indices().collect();
    for run in letters.chunk_by(|a, b| is_unspaced(a.1) == is_unspaced(b.1)) {
        let width = if is_unspaced(run[0].1) { run.len().min(2) } else { run.len() };
        for piece in run.windows(width) {
            let (last_start, last) = piece[width - 1];
            found(&word[piece[0].0..last_start + last.len_utf8()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        let mut words = Vec::new();
        each_word(&plain(text), &mut String::new(), |word| words.push(word.to_owned()));
        words
    }

    #[test]
    fn case_and_accents_make_no_difference_composed_or_not() {
        assert_eq!(words("FÊTE d'e\u{301}te\u{301}, Москва"), ["fete", "d", "ete", "москва"]);
    }

    #[test]
    fn the_table_of_latin_letters_agrees_with_normalising() {
        for word in ('\0'..'\u{400}').map(|letter| format!("É{letter}ç")) {
            let mut folded = String::new();
            fold_into(&word, &mut folded);
            assert_eq!(folded, folded_letters(&word).collect::<String>());
        }
    }

    #[test]
    fn markup_and_addresses_hold_no_words() {
        let text = "<a href=\"x\">Rock</a>&amp;roll https://a.example/b www.a.example 1 <3 you";
        assert_eq!(words(text), ["rock", "roll", "1", "3", "you"]);
    }

    #[test]
    fn unspaced_scripts_give_pairs() {
        assert_eq!(words("祇園祭2019 夜"), ["祇園", "園祭", "2019", "夜"]);
    }
}
