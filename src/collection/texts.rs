//! A text column in which each distinct value is stored and cut into words once.

use serde::{Deserialize, Serialize};

use super::{Interner, Lists, Room, Seen, words};

/// Stands between the tags of one photo.
pub const TAG_BREAK: char = '\n';

/// Every folded word of a collection.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Vocabulary {
    pub words: Interner,
    #[serde(skip)]
    seen: Seen,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Texts {
    distinct: Interner,
    of_photo: Vec<u32>,
    words: Lists,
    /// For a column of tags: each whole tag, its words run together.
    whole_tags: Option<Lists>,
}

impl Texts {
    pub fn prose() -> Self {
        Self {
            distinct: Interner::default(),
            of_photo: Vec::new(),
            words: [[]].into_iter().collect(),
            whole_tags: None,
        }
    }

    pub fn tags() -> Self {
        Self { whole_tags: Some([[]].into_iter().collect()), ..Self::prose() }
    }

    pub fn text(&self, photo: u32) -> &str {
        self.distinct.get(self.text_id(photo))
    }

    /// Equal for photos with the same text, and 0 for none.
    pub fn text_id(&self, photo: u32) -> u32 {
        self.of_photo[photo as usize]
    }

    pub fn distinct(&self) -> &Interner {
        &self.distinct
    }

    /// The distinct words of a text, in the order written.
    pub fn words(&self, text_id: u32) -> &[u32] {
        self.words.get(text_id)
    }

    /// Those of every distinct text, one after another.
    pub fn all_words(&self) -> &[u32] {
        self.words.items()
    }

    /// One word for each tag of a text, in order; the empty word for a tag without letters.
    pub fn tag_words(&self, text_id: u32) -> &[u32] {
        self.whole_tags.as_ref().map_or(&[], |tags| tags.get(text_id))
    }

    pub(super) fn is_sound(&self, photos: usize, vocabulary: &Vocabulary) -> bool {
        let is_sound = |words: &Lists| {
            words.is_sound() && words.len() == self.distinct.count() && vocabulary.words.is_sound(words.items())
        };
        self.of_photo.len() == photos
            && self.distinct.is_sound(&self.of_photo)
            && is_sound(&self.words)
            && self.whole_tags.iter().all(is_sound)
    }

    pub(super) fn has_whole_tags(&self) -> bool {
        self.whole_tags.is_some()
    }

    pub(super) fn push(&mut self, text: &str, vocabulary: &mut Vocabulary) {
        // Neighbouring photos mostly share their text, and comparing is quicker than hashing.
        let id = match self.of_photo.last() {
            Some(&last) if self.distinct.strings().has_at(last, text) => last,
            _ => self.intern(text, vocabulary),
        };
        self.of_photo.push(id);
    }

    pub(super) fn set(&mut self, photo: u32, text: &str, vocabulary: &mut Vocabulary) {
        self.of_photo[photo as usize] = self.intern(text, vocabulary);
    }

    fn intern(&mut self, text: &str, vocabulary: &mut Vocabulary) -> u32 {
        let id = self.distinct.intern(text);
        if id as usize == self.words.len() {
            self.cut(text, vocabulary);
        }
        id
    }

    fn cut(&mut self, text: &str, vocabulary: &mut Vocabulary) {
        let mut buffer = String::with_capacity(64);
        let mut found = Vec::with_capacity(text.len() / 4);
        if let Some(whole_tags) = &mut self.whole_tags {
            let mut tags = Vec::with_capacity(text.len() / 4);
            for tag in text.split([TAG_BREAK]) {
                let before = found.len();
                words::each_word(tag, &mut buffer, |word| found.push(vocabulary.words.intern(word)));
                match found[before..] {
                    [] => tags.push(0),
                    [only] => tags.push(only),
                    _ => tags.push(vocabulary.words.intern(&words::run_together(tag))),
                }
            }
            whole_tags.push(tags);
        } else {
            words::each_word(&words::plain(text), &mut buffer, |word| found.push(vocabulary.words.intern(word)));
        }
        vocabulary.seen.clear();
        self.words.push(found.into_iter().filter(|&word| vocabulary.seen.insert(word)));
    }

    /// `new_word` gives this column's number for each word of `other`.
    pub(super) fn append(&mut self, other: &Texts, new_word: &[u32]) {
        let new_text = self.distinct.absorb(&other.distinct);
        let renumber = |word: &u32| new_word[*word as usize];
        for (old, &new) in (0..).zip(&new_text) {
            if new as usize == self.words.len() {
                self.words.push(other.words(old).iter().map(renumber));
                if let Some(whole_tags) = &mut self.whole_tags {
                    whole_tags.push(other.tag_words(old).iter().map(renumber));
                }
            }
        }
        self.of_photo.extend(other.of_photo.iter().map(|&old| new_text[old as usize]));
    }

    pub(super) fn make_room(&mut self, room: Room) {
        self.distinct.make_room(room);
        room.make_in(&mut self.of_photo);
        self.words.make_room(room);
        self.whole_tags.iter_mut().for_each(|tags| tags.make_room(room));
    }

    pub(super) fn keep(&mut self, photos: &[u32]) {
        super::keep(&mut self.of_photo, photos);
    }
}
