//! The parts of a title that could name an event.

use crate::{cluster::clues::is_file_name, collection::words};

const MOST_WORDS: usize = 9;

/// Makers, and what cameras, apps and sites add by themselves.
const GEAR: &str = "nikon nikkor canon eos sony pentax olympus panasonic lumix fuji fujifilm leica samsung iphone \
    ipad huawei gopro kodak ilford sigma tamron zeiss minolta ricoh hasselblad powershot coolpix cybershot finepix \
    instagram hipstamatic lightroom photoshop picasa vsco flickr geotagged squareformat cameraphone dcim img dsc imgp \
    dscf dscn untitled sanstitre senzatitolo sintitulo ohnetitel cameraroll photosfrom";

/// For a folded word, or several run together.
pub fn is_gear(folded: &str) -> bool {
    let letters = folded.trim_matches(|letter: char| letter.is_ascii_digit());
    let is_model =
        |rest: &str| rest.len() <= 1 || rest.contains(|letter: char| letter.is_ascii_digit()) || is_gear(rest);
    let is_named = |gear: &str| {
        letters.strip_prefix(gear).is_some_and(|rest| rest.is_empty() || (gear.len() > 3 && is_model(rest)))
    };
    let has_digits = letters.len() < folded.len();
    let is_machine_tag = ["uploadedby", "foursquarevenue", "geolat", "geolon", "flickr", "instagram", "iphone", "exif"]
        .iter()
        .any(|start| folded.starts_with(start));
    // Such as d800, 5d and 50mm.
    is_machine_tag
        || (has_digits
            && (letters.starts_with("vision")
                || letters.starts_with("mm")
                || letters.ends_with("mm")
                || ["d", "f", "ef"].contains(&letters)))
        || GEAR.split(' ').any(is_named)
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
    let spaced = if title.contains(' ') {
        unnumbered(&title).replace('_', " ")
    } else {
        unnumbered(&title).replace(['_', '-'], " ")
    };
    let parts = spaced.split(['|', '(', ')', '[', ']', ':', ';', '#', '•', '–', '—', '\n', ',', '"', '©']);
    let parts =
        parts.flat_map(|part| part.split(" - ")).flat_map(|part| part.split(" / ")).flat_map(|part| part.split("  "));
    parts.filter_map(tidy).collect()
}

fn tidy(part: &str) -> Option<String> {
    let all: Vec<&str> = part.split_whitespace().collect();
    let first = all.iter().position(|word| !is_noise(word) && !is_year(word))?;
    let last = all.iter().rposition(|word| !is_noise(word))?;
    let kept = &all[first..=last];
    let phrase = kept.join(" ").trim_matches(|letter: char| "-/.*~+=&@ ".contains(letter)).to_owned();
    let has_gear = kept.iter().copied().chain([phrase.as_str()]).any(|word| is_gear(&words::run_together(word)));
    let is_wordy =
        phrase.chars().filter(|letter| letter.is_alphabetic()).count() > if phrase.is_ascii() { 2 } else { 1 };
    (kept.len() <= MOST_WORDS && is_wordy && !has_gear && !is_file_name(&phrase) && !phrase.contains("//"))
        .then_some(phrase)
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
