//! Keeping users' names out of text that goes into a link.

use hashbrown::HashSet;

use super::Disclosure;
use crate::collection::{Collection, words};

/// A name this long is looked for inside words too, as in `photobyanakovac`.
const LEAST_BYTES_INSIDE: usize = 5;
/// Shorter ones run across words by chance: `andre` in `rock and reggae`.
const LEAST_BYTES_ACROSS: usize = 8;
/// Of a name such as `Ana Kovac`, parts this long give the user away by themselves.
const LEAST_PART_BYTES: usize = 3;

pub struct NameGuard {
    /// Of everyone in the collection, folded and run together.
    names: HashSet<String>,
    longest: usize,
}

impl NameGuard {
    pub fn of(photos: &Collection) -> Self {
        let names: HashSet<String> =
            photos.user_names.strings().iter().map(words::run_together).filter(|name| !name.is_empty()).collect();
        Self { longest: names.iter().map(String::len).max().unwrap_or(0), names }
    }

    /// An event's name as it may travel. Empty if it tells the id of one of its photos.
    pub fn event_name(&self, name: &str, photos: &Collection, members: &[u32], disclosure: Disclosure) -> String {
        let tells = |&photo: &u32| Some(photos.ids.get(photo)).is_some_and(|id| id.len() > 4 && name.contains(id));
        if !disclosure.photo_ids && members.iter().any(tells) {
            return String::new();
        }
        let users: HashSet<u32> = members.iter().map(|&photo| photos.users[photo as usize]).collect();
        let names = users.into_iter().map(|user| photos.user_name(user));
        if disclosure.user_names { name.to_owned() } else { self.without_names(name, names) }
    }

    /// `text` without each word that spells a user's name or helps to, or that is part of the name of one of `own_users`.
    pub fn without_names<'a>(&self, text: &str, own_users: impl Iterator<Item = &'a str>) -> String {
        let mut parts = HashSet::new();
        own_users.for_each(|name| words::each_written_word(name, |part| _ = parts.insert(words::run_together(part))));
        let pieces: Vec<&str> = text.split_whitespace().collect();
        // All letters in one row, with each word's piece and place.
        let (mut letters, mut spans) = (String::new(), Vec::new());
        for (piece, written) in pieces.iter().enumerate() {
            words::each_written_word(written, |word| {
                let start = letters.len();
                words::fold_into(word, &mut letters);
                spans.push((piece, start..letters.len()));
            });
        }
        // A web address has no words, and may well hold a name.
        let mut is_kept: Vec<bool> =
            pieces.iter().map(|piece| !piece.contains("://") && !piece.contains("www.")).collect();
        let bounds: Vec<usize> = letters.char_indices().map(|(at, _)| at).chain([letters.len()]).collect();
        let is_edge = |at: usize| at == 0 || spans.binary_search_by_key(&at, |(_, span)| span.end).is_ok();
        for (first, &start) in bounds.iter().enumerate() {
            for &end in bounds[first + 1..].iter().take_while(|&&end| end - start <= self.longest) {
                let (stretch, is_whole) = (&letters[start..end], is_edge(start) && is_edge(end));
                let least = if (start + 1..end).any(is_edge) { LEAST_BYTES_ACROSS } else { LEAST_BYTES_INSIDE };
                let is_a_name = self.names.contains(stretch) && (is_whole || stretch.len() >= least);
                if is_a_name || (is_whole && stretch.len() >= LEAST_PART_BYTES && parts.contains(stretch)) {
                    spans
                        .iter()
                        .filter(|(_, span)| span.start < end && start < span.end)
                        .for_each(|&(piece, _)| is_kept[piece] = false);
                }
            }
        }
        if is_kept.iter().all(|&is_kept| is_kept) {
            return text.to_owned();
        }
        let kept: Vec<&str> =
            pieces.into_iter().zip(is_kept).filter_map(|(piece, is_kept)| is_kept.then_some(piece)).collect();
        // What is left may have closed up into a name.
        self.without_names(kept.join(" ").trim_matches(|letter: char| !letter.is_alphanumeric()), std::iter::empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collection::Photo;

    #[test]
    fn names_go_however_they_are_spelled_and_other_words_stay() {
        let photos: Collection = ["Ána Kovac", "cy", "owl_fan99", "andre"]
            .map(|user| Photo { user: Some(user), ..Photo::default() })
            .into_iter()
            .collect();
        for (text, expected) in [
            ("Jazz night, ANA KOVAC", "Jazz night"),
            ("photobyanakovac live", "live"),
            ("Kovac’s party", "party"),
            ("Owl Fan 99 on tour", "on tour"),
            ("Cy at the cycle race", "at the cycle race"),
            ("Gig https://photos.example/owl_fan99", "Gig"),
            ("Rock and Reggae", "Rock and Reggae"),
            ("Velvet Owls!", "Velvet Owls!"),
        ] {
            assert_eq!(NameGuard::of(&photos).without_names(text, ["Ána Kovac"].into_iter()), expected);
        }
    }
}
