//! Events as folders of their photos' files.

use hashbrown::HashSet;

use crate::{
    collection::{Time, calendar},
    event::Namer,
    import::{Picture, Pictures, paths},
};

/// File systems allow 255 bytes, and a number may be added.
const LONGEST_NAME_BYTES: usize = 150;

pub struct Album<'a> {
    /// Such as `2024-05-01 Velvet Owls`.
    pub folder: String,
    pub files: Vec<AlbumFile<'a>>,
}

pub struct AlbumFile<'a> {
    pub name: String,
    pub picture: &'a Picture,
    pub taken: Option<Time>,
}

/// One for each of `events` that has files. Names are safe on any system, and distinct even where case is ignored.
pub fn albums<'a>(namer: Namer, pictures: &'a Pictures, events: impl Iterator<Item = u32>) -> Vec<Album<'a>> {
    let mut folders = HashSet::new();
    let album = |event: u32| {
        let (mut names, mut files) = (HashSet::new(), Vec::new());
        for &photo in namer.events.members.get(event) {
            // Copies are placed once; a raw file or an edit is placed too.
            let mut contents = HashSet::new();
            for picture in
                pictures.all_of(photo).iter().filter(|picture| picture.is_at_hand() && contents.insert(picture.content))
            {
                let own = paths::file_name(&picture.path);
                let name = unused(&mut names, |number| {
                    numbered(&(safe(paths::stem(own)) + &own[paths::stem(own).len()..]), number)
                });
                files.push(AlbumFile { name, picture, taken: namer.photos.taken[photo as usize] });
            }
        }
        files.first()?;
        let start = namer.events.list[event as usize].span.map(|span| calendar(span.start).date().to_string());
        let name = safe(&format!("{} {}", start.unwrap_or_default(), namer.name(event)));
        let folder =
            unused(&mut folders, |number| if number == 1 { name.clone() } else { format!("{name} ({number})") });
        Some(Album { folder, files })
    };
    events.filter_map(album).collect()
}

/// `a.jpg`, then `a (2).jpg`.
pub fn numbered(file_name: &str, number: usize) -> String {
    let (stem, ending) = file_name.split_at(paths::stem(file_name).len());
    if number == 1 { file_name.to_owned() } else { format!("{stem} ({number}){ending}") }
}

fn unused(taken: &mut HashSet<String>, name: impl Fn(usize) -> String) -> String {
    // Trying every number from 2 would take quadratic time where all files have one name.
    let numbers = (1..10).chain(taken.len() + 1..);
    numbers.map(name).find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

fn safe(name: &str) -> String {
    let is_forbidden = |letter: char| {
        letter.is_control() || "/\\:*?\"<>|".contains(letter) || ('\u{202a}'..='\u{202e}').contains(&letter)
    };
    let name = name[..name.floor_char_boundary(LONGEST_NAME_BYTES)].replace(is_forbidden, " ");
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let name = name.trim_matches(['.', ' ']);
    let device = name.to_ascii_lowercase();
    let is_a_device = ["con", "prn", "aux", "nul", ""].contains(&device.as_str())
        || (device.len() == 4
            && ["com", "lpt"].contains(&device.trim_end_matches(|letter: char| letter.is_ascii_digit())));
    format!("{name}{}", if is_a_device { "_" } else { "" })
}
