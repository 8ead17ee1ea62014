//! The parts of a title that could name an event.

use std::sync::LazyLock;

use crate::{
    cluster::clues::is_file_name,
    collection::{Lists, words},
};

const MOST_WORDS: usize = 9;

/// Makers, and what cameras, apps and sites add by themselves, by first letter. A star stands for any ending.
static GEAR: LazyLock<Lists<&str>> = LazyLock::new(|| {
    let names = "nikon nikkor canon eos sony pentax olympus panasonic lumix fuji fujifilm leica samsung ipad huawei gopro \
        kodak ilford sigma tamron zeiss minolta ricoh hasselblad powershot coolpix cybershot finepix hipstamatic lightroom \
        photoshop picasa vsco geotagged squareformat cameraphone dcim img dsc imgp dscf dscn untitled sanstitre \
        senzatitolo sintitulo ohnetitel cameraroll photosfrom  uploadedby* foursquarevenue* geolat* geolon* flickr* \
        instagram* iphone* exif*";
    let names: Vec<&str> = names.split_whitespace().collect();
    Lists::grouped(256, names.iter().map(|name| (u32::from(name.as_bytes()[0]), *name)))
});

/// For a folded word, or several run together.
pub fn is_gear(folded: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let letters = folded.trim_matches(is_digit);
    let is_model = |rest: &str| rest.len() <= 1 || rest.contains(is_digit) || is_gear(rest);
    let is_named = |gear: &&str| match gear.strip_suffix('*') {
        Some(start) => letters.starts_with(start),
        None => letters.strip_prefix(gear).is_some_and(|rest| rest.is_empty() || (gear.len() > 3 && is_model(rest))),
    };
    // Such as d800, 5d and 50mm, and machine tags such as vision:dark=053.
    let is_model_number = letters.len() < folded.len()
        && (letters.starts_with("vision")
            || letters.starts_with("mm")
            || letters.ends_with("mm")
            || ["d", "f", "ef"].contains(&letters));
    is_model_number || letters.bytes().next().is_some_and(|first| GEAR.get(first.into()).iter().any(is_named))
}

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

pub fn of_title(title: &str) -> Vec<String> {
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
    let is_wordy =
        phrase.chars().filter(|letter| letter.is_alphabetic()).count() > if phrase.is_ascii() { 2 } else { 1 };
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
            ["IMG_1234.JPG", "OLYMPUS DIGITAL CAMERA", "sans titre", "100CANON", "2019"]
                .into_iter()
                .all(|title| of_title(title).is_empty())
        );
        assert!(!["canonbury", "sonya", "24h"].into_iter().any(is_gear));
    }
}
