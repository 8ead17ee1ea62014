//! The parts of a title that could name an event.

use crate::collection::{is_file_name, is_gear, words};

const MOST_WORDS: usize = 9;

fn is_year(word: &str) -> bool {
    word.parse::<u16>().is_ok_and(|year| (1900..2100).contains(&year))
}

/// A counter, a date or a file's name.
fn is_noise(word: &str) -> bool {
    let word = word.trim_matches(|letter: char| !letter.is_alphanumeric());
    !is_year(word) && (!word.contains(char::is_alphabetic) || is_file_name(word))
}

/// Without the file ending, and without a counter stuck to the last word.
fn unnumbered(title: &str) -> &str {
    let is_ending = |ending: &&str| {
        title.get(title.len().saturating_sub(ending.len())..).is_some_and(|own| own.eq_ignore_ascii_case(ending))
    };
    let ending =
        ["jpg", "jpeg", ".png", ".heic", ".nef", ".cr2", ".tif"].into_iter().find(is_ending).unwrap_or_default();
    let title = title[..title.len() - ending.len()].trim_end_matches('.');
    let name = title.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let (last_word, number) = (name.rsplit(' ').next().unwrap_or(name), &title[name.len()..]);
    if last_word.len() > 3 && !is_year(number) { name } else { title }
}

/// Such as `Blink 182`, whose number is no counter where many photos have the same one.
pub fn is_name_with_number(title: &str) -> bool {
    title
        .rsplit_once(' ')
        .is_some_and(|(name, number)| number.len() <= 3 && number.parse::<u16>().is_ok() && !name.contains('#'))
}

pub fn of_title(title: &str) -> Vec<String> {
    if !title.contains(' ') && is_file_name(title) {
        return Vec::new();
    }
    let title = words::plain(title);
    let (title, has_spaces) = (unnumbered(&title), title.contains(' '));
    let (mut phrases, mut part) = (Vec::new(), Vec::new());
    for clause in title.split(['|', '(', ')', '[', ']', ':', ';', '#', '•', '–', '—', '\n', ',', '"', '©']) {
        // A dash or a slash by itself ends a part, and so does a double space.
        for word in clause.split(|letter| letter == ' ' || letter == '_' || (letter == '-' && !has_spaces)).chain([""])
        {
            if !matches!(word, "" | "-" | "/") {
                part.push(word.trim());
            } else if !part.is_empty() {
                phrases.extend(tidy(&part));
                part.clear();
            }
        }
    }
    phrases
}

fn tidy(all: &[&str]) -> Option<String> {
    let first = all.iter().position(|word| !is_noise(word) && !is_year(word))?;
    let last = all.iter().rposition(|word| !is_noise(word))?;
    let kept = Some(&all[first..=last]).filter(|kept| kept.len() <= MOST_WORDS)?;
    let phrase = kept
        .join(" ")
        .trim_matches(|letter: char| matches!(letter, '-' | '/' | '.' | '*' | '~' | '+' | '=' | '&' | '@' | ' '))
        .to_owned();
    let has_gear = kept
        .iter()
        .copied()
        .chain((kept.len() > 1).then_some(phrase.as_str()))
        .any(|word| is_gear(&words::run_together(word)));
    let is_wordy = phrase.chars().filter(|letter| letter.is_alphanumeric()).count()
        > if phrase.is_ascii() && !phrase.contains(char::is_numeric) { 2 } else { 1 };
    (is_wordy && !has_gear && !is_file_name(&phrase) && !phrase.contains("//")).then_some(phrase)
}

/// Gives capitals to a name that has none.
pub fn capitalised(name: &str) -> String {
    if name.contains(char::is_uppercase) {
        return name.to_owned();
    }
    let word = |(index, word): (usize, &str)| {
        let capitals = usize::from(index == 0 || word.chars().count() > 3);
        word.chars().take(capitals).flat_map(char::to_uppercase).chain(word.chars().skip(capitals)).collect()
    };
    name.split(' ').enumerate().map(word).collect::<Vec<String>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_dates_files_and_gear_are_left_out() {
        assert_eq!(of_title("20190704 03 Harbour Fair 2019 - DSC_0042 (Nikon D800) #12"), ["Harbour Fair 2019"]);
        assert_eq!(of_title("kite-fair07.jpg"), ["kite fair"]);
        assert!(
            ["IMG_1234.JPG", "HDR_0042", "OLYMPUS DIGITAL CAMERA", "sans titre", "100CANON", "2019"]
                .into_iter()
                .all(|title| of_title(title).is_empty())
        );
    }
}
