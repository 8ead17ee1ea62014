//! Columns of strings, plain and interned.

use std::hash::Hasher;

use hashbrown::{HashTable, hash_table::Entry};
use memchr::arch::all::is_equal;
use serde::{Deserialize, Deserializer, Serialize};

use super::Room;

/// The one hash behind keys, features and tie-breaks. Stored files depend on it.
pub fn hash(bytes: &[u8], seed: u64) -> u64 {
    xxhash_rust::xxh64::xxh64(bytes, seed)
}

/// In WebAssembly, `==` compares a byte at a time.
#[inline]
pub fn is_same(one: &str, other: &str) -> bool {
    is_equal(one.as_bytes(), other.as_bytes())
}

/// Many strings in one allocation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Strings {
    #[serde(deserialize_with = "checked_with_simd")]
    text: String,
    ends: Vec<u32>,
}

fn checked_with_simd<'de, From: Deserializer<'de>>(from: From) -> Result<String, From::Error> {
    simdutf8::basic::from_utf8(<&[u8]>::deserialize(from)?).map(str::to_owned).map_err(serde::de::Error::custom)
}

impl Strings {
    pub fn push(&mut self, value: &str) {
        self.text.push_str(value);
        self.ends.push(self.text.len() as u32);
    }

    #[inline]
    fn range(&self, index: u32) -> std::ops::Range<usize> {
        let index = index as usize;
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        start as usize..self.ends[index] as usize
    }

    #[inline]
    pub fn get(&self, index: u32) -> &str {
        &self.text[self.range(index)]
    }

    /// Unlike `get`, this leaves the text unread where the lengths differ.
    #[inline]
    pub fn has_at(&self, index: u32, value: &str) -> bool {
        is_equal(&self.text.as_bytes()[self.range(index)], value.as_bytes())
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub(super) fn is_sound(&self) -> bool {
        self.ends.is_sorted() && self.ends.iter().all(|&end| self.text.is_char_boundary(end as usize))
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|index| self.get(index))
    }

    pub(super) fn make_room(&mut self, room: Room) {
        room.make_in_text(&mut self.text);
        room.make_in(&mut self.ends);
    }

    pub fn append(&mut self, other: &Strings) {
        let shift = self.text.len() as u32;
        self.text.push_str(&other.text);
        self.ends.extend(other.ends.iter().map(|end| end + shift));
    }
}

/// Gives each distinct string a number. The empty string is always 0.
///
/// Numbers follow the order of the input, so no result may depend on them: order by [`Interner::hash_of`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Interner {
    strings: Strings,
    /// Left out between workers, and rebuilt by the first `intern`.
    #[serde(skip)]
    table: HashTable<(u32, u32)>,
}

impl Default for Interner {
    fn default() -> Self {
        let mut interner = Self { strings: Strings::default(), table: HashTable::new() };
        interner.intern("");
        interner
    }
}

impl Interner {
    /// Makes `find` quick on one that came from a file or another worker.
    pub fn index(&mut self) {
        for id in self.table.len() as u32..self.strings.len() as u32 {
            let short = short_hash(self.strings.get(id));
            self.table.insert_unique(widen(short), (id, short), |&(_, short)| widen(short));
        }
    }

    /// For one that comes from a file: whether it holds together, and has all of `ids`.
    pub fn is_sound(&self, ids: &[u32]) -> bool {
        self.strings.is_sound()
            && !self.strings.is_empty()
            && self.get(0).is_empty()
            && ids.iter().all(|&id| (id as usize) < self.count())
    }

    pub fn intern(&mut self, value: &str) -> u32 {
        if self.table.len() < self.strings.len() {
            self.index();
        }
        let short = short_hash(value);
        let matches = |&(id, other): &(u32, u32)| other == short && self.strings.has_at(id, value);
        match self.table.entry(widen(short), matches, |&(_, short)| widen(short)) {
            Entry::Occupied(found) => found.get().0,
            Entry::Vacant(slot) => {
                let id = self.strings.len() as u32;
                slot.insert((id, short));
                self.strings.push(value);
                id
            }
        }
    }

    /// Giving it back drops the index too.
    pub(super) fn make_room(&mut self, room: Room) {
        self.strings.make_room(room);
        if matches!(room, Room::GiveBack) {
            self.table = HashTable::new();
        }
    }

    /// Interns all of `other`, and gives the new number of each of its strings.
    pub fn absorb(&mut self, other: &Interner) -> Vec<u32> {
        other.strings.iter().map(|value| self.intern(value)).collect()
    }

    pub fn find(&self, value: &str) -> Option<u32> {
        let short = short_hash(value);
        let indexed = self.table.find(widen(short), |&(id, other)| other == short && self.strings.has_at(id, value));
        let mut unindexed = self.table.len() as u32..self.strings.len() as u32;
        indexed.map(|&(id, _)| id).or_else(|| unindexed.find(|&id| self.get(id) == value))
    }

    #[inline]
    pub fn get(&self, id: u32) -> &str {
        self.strings.get(id)
    }

    pub fn hash_of(&self, id: u32) -> u64 {
        hash(self.get(id).as_bytes(), 0)
    }

    pub fn count(&self) -> usize {
        self.strings.len()
    }

    pub fn strings(&self) -> &Strings {
        &self.strings
    }
}

/// It sits in the table, so that growing that and most mismatches never touch the text. No result depends on it.
#[inline]
fn short_hash(value: &str) -> u32 {
    let mut hasher = rustc_hash::FxHasher::default();
    hasher.write(value.as_bytes());
    hasher.finish() as u32
}

fn widen(short: u32) -> u64 {
    u64::from(short) << 32 | u64::from(short)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interner_that_crossed_between_workers_keeps_its_numbers() {
        let mut sent = Interner::default();
        let ids = ["pier", "quay"].map(|word| sent.intern(word));
        let mut received: Interner = postcard::from_bytes(&postcard::to_vec(&sent).unwrap()).unwrap();
        assert_eq!(received.find("quay"), Some(ids[1]));
        assert_eq!([received.intern("pier"), received.intern(""), received.intern("dock")], [ids[0], 0, 3]);
        assert_eq!(received.find("wharf"), None);
    }
}
