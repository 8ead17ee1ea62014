//! Text that cameras, apps and sites write by themselves, and that says nothing about a photo.

use std::sync::LazyLock;

use super::Lists;

/// Makers, and what cameras, apps and sites add by themselves, by first letter. A star stands for any ending.
static GEAR: LazyLock<Lists<&str>> = LazyLock::new(|| {
    let names = "nikon nikkor canon eos sony pentax olympus panasonic lumix fuji fujifilm leica samsung ipad huawei gopro \
        kodak ilford sigma tamron zeiss minolta ricoh hasselblad powershot coolpix cybershot finepix hipstamatic lightroom \
        photoshop picasa vsco geotagged squareformat cameraphone dcim img dsc imgp dscf dscn untitled sanstitre \
        senzatitolo sintitulo ohnetitel cameraroll photosfrom \
        pxl mvimg screenshot whatsapp easyshare* galaxys* square  uploadedby* foursquarevenue* geolat* geolon* flickr* \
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
    // Such as d800, 5d and 5dmii, and machine tags such as vision:dark=053.
    let is_model_number = letters.len() < folded.len()
        && (letters.starts_with("vision") || letters.starts_with("dm") || ["d", "f", "ef"].contains(&letters));
    let is_lens = || folded.as_bytes().windows(3).any(|three| three[0].is_ascii_digit() && &three[1..] == b"mm");
    is_model_number
        || is_lens()
        || letters.bytes().next().is_some_and(|first| GEAR.get(first.into()).iter().any(is_named))
}

fn runs(text: &str) -> impl Iterator<Item = &[u8]> + Clone {
    text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
}

/// A number of four digits within a word, if it could be a year of photography.
pub fn year_in(word: &str) -> Option<i16> {
    runs(word)
        .filter(|run| run.len() == 4 && (run.starts_with(b"19") || run.starts_with(b"20")))
        .find_map(|run| str::from_utf8(run).ok()?.parse().ok())
}

/// What a camera calls a photo, such as `IMG_1234.JPG`: a few letters and a long number.
pub fn is_file_name(title: &str) -> bool {
    let title =
        title.rsplit_once('.').filter(|(_, ending)| (3..=4).contains(&ending.len())).map_or(title, |(name, _)| name);
    let title = title.trim_suffix("jpg");
    let numbers = runs(title).filter(|run| run.len() >= 3 && run[0].is_ascii_digit());
    if numbers.clone().next().is_none()
        || !title.is_ascii()
        || title.bytes().filter(u8::is_ascii_alphabetic).count() > 5
    {
        return false;
    }
    // Such as `Rome 2010`, `WWDC2010` and `Indy 500`.
    let name = title.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_a_name = name.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && !name.contains('_')
        && !is_gear(&name.trim().to_ascii_lowercase());
    let has_a_names_number =
        year_in(&title[name.len()..]).is_some() || (name.ends_with(' ') && title.len() - name.len() == 3);
    !(is_a_name && has_a_names_number && numbers.count() == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cameras_names_are_told_from_short_titles() {
        let files = [
            "IMG_1234",
            "IMG2010",
            "DSC01234.JPG",
            "img07941jpg",
            "PXL_20231006_063909898",
            "_MG_3059",
            "20120616 0012",
        ];
        assert_eq!(files.into_iter().find(|title| !is_file_name(title)), None);
        let titles = ["Rome 2010", "WWDC2010", "Indy 500", "U2", "Harbour 0012", "祇園祭 2019"];
        assert_eq!(titles.into_iter().find(|title| is_file_name(title)), None);
    }

    #[test]
    fn a_word_that_only_begins_like_a_maker_is_not_gear() {
        assert!(
            ["canoneos5d", "nikond800", "50mm"].into_iter().all(is_gear)
                && !["canonbury", "24h"].into_iter().any(is_gear)
        );
    }
}
