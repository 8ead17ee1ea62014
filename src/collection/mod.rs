//! Photos as columns. A photo is its row number, in the order of the input.

mod boilerplate;
mod event_type;
mod lists;
mod packed;
mod place;
mod room;
mod strings;
mod texts;
mod time;
mod towns;
mod users;
pub mod words;
mod zones;

use serde::{Deserialize, Serialize};

pub use boilerplate::{is_file_name, is_gear, year_in};
pub use event_type::{EVENT_TYPES, NON_EVENT, canonical_type, type_label};
pub use lists::{Lists, Seen, Tally, in_batches, shuffle};
pub use packed::{Field, PackedError, Packing};
pub use place::{Bounds, Degrees, Kilometres, Place, Point};
pub use room::Room;
pub use strings::{Interner, Strings, hash, is_same};
pub use texts::{TAG_BREAK, Texts, Vocabulary};
pub use time::{DAY, HOUR, Hours, MINUTE, Seconds, Span, Time, YEAR, Zone, calendar, wall_seconds};
pub use towns::Towns;
pub use zones::{ZoneMap, zone_named};

/// The user of a row whose user cell is empty. Two such rows are not known to be one person's.
pub const UNKNOWN_USER: u32 = 0;
/// The one user of all files that have no user column.
pub const OWNER: u32 = 1;
/// No file can hold this name, since cells are trimmed.
const OWNER_NAME: &str = " ";

/// One record, borrowed from a file or from a collection.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Photo<'a> {
    pub id: &'a str,
    /// None for the owner; empty for an unknown user.
    pub user: Option<&'a str>,
    pub taken: Option<Time>,
    pub uploaded: Option<Time>,
    pub place: Option<Place>,
    pub title: &'a str,
    pub description: &'a str,
    /// Separated by [`TAG_BREAK`].
    pub tags: &'a str,
    pub album: &'a str,
    /// The URL or the path of its picture.
    pub address: &'a str,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Collection {
    pub ids: Strings,
    /// A hash of id, user and time taken: the same for a photo in every run.
    pub keys: Vec<u64>,
    pub user_names: Interner,
    pub users: Vec<u32>,
    pub taken: Vec<Option<Time>>,
    pub uploaded: Vec<Option<Time>>,
    pub places: Vec<Option<Place>>,
    pub titles: Texts,
    pub descriptions: Texts,
    pub tags: Texts,
    pub albums: Texts,
    pub addresses: Strings,
    pub vocabulary: Vocabulary,
}

impl Default for Collection {
    fn default() -> Self {
        let mut user_names = Interner::default();
        user_names.intern(OWNER_NAME);
        Self {
            ids: Strings::default(),
            keys: Vec::new(),
            user_names,
            users: Vec::new(),
            taken: Vec::new(),
            uploaded: Vec::new(),
            places: Vec::new(),
            titles: Texts::prose(),
            descriptions: Texts::prose(),
            tags: Texts::tags(),
            albums: Texts::prose(),
            addresses: Strings::default(),
            vocabulary: Vocabulary::default(),
        }
    }
}

impl Collection {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub fn all(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    /// In the order of their declaration.
    pub fn fields(&self) -> [&dyn Field; 13] {
        let Self {
            ids,
            keys,
            user_names,
            users,
            taken,
            uploaded,
            places,
            titles,
            descriptions,
            tags,
            albums,
            addresses,
            vocabulary,
        } = self;
        [
            ids,
            keys,
            user_names,
            users,
            taken,
            uploaded,
            places,
            titles,
            descriptions,
            tags,
            albums,
            addresses,
            vocabulary,
        ]
    }

    /// For one that comes from a file: whether its columns agree, so that no index or sum can go wrong.
    pub fn is_sound(&self) -> bool {
        let lengths = [
            self.ids.len(),
            self.addresses.len(),
            self.users.len(),
            self.taken.len(),
            self.uploaded.len(),
            self.places.len(),
        ];
        let fields = [(&self.titles, false), (&self.descriptions, false), (&self.tags, true), (&self.albums, false)];
        let is_on_the_globe = |place: &Place| Place::new(place.lat.value(), place.lon.value()).is_some();
        lengths.iter().all(|&length| length == self.len())
            && self.ids.is_sound()
            && self.addresses.is_sound()
            && self.user_names.is_sound(&self.users)
            && self.user_names.is_sound(&[OWNER])
            && fields.iter().all(|(field, are_tags)| {
                field.is_sound(self.len(), &self.vocabulary) && field.has_whole_tags() == *are_tags
            })
            && self.taken.iter().chain(&self.uploaded).flatten().all(|time| time.wall.unsigned_abs() < 1 << 39)
            && self.places.iter().flatten().all(is_on_the_globe)
    }

    pub fn photo(&self, photo: u32) -> Photo<'_> {
        let row = photo as usize;
        Photo {
            id: self.ids.get(photo),
            user: (self.users[row] != OWNER).then(|| self.user_names.get(self.users[row])),
            taken: self.taken[row],
            uploaded: self.uploaded[row],
            place: self.places[row],
            title: self.titles.text(photo),
            description: self.descriptions.text(photo),
            tags: self.tags.text(photo),
            album: self.albums.text(photo),
            address: self.addresses.get(photo),
        }
    }

    /// Empty for the owner and for unknown users.
    pub fn user_name(&self, user: u32) -> &str {
        if user == OWNER { "" } else { self.user_names.get(user) }
    }

    /// The same for all photos of one named user, and otherwise the photo's own.
    pub fn source(&self, photo: u32) -> u64 {
        let user = self.users[photo as usize];
        if user > OWNER { self.user_names.hash_of(user) } else { self.keys[photo as usize] }
    }

    pub fn word(&self, word: u32) -> &str {
        self.vocabulary.words.get(word)
    }

    pub fn word_count(&self) -> usize {
        self.vocabulary.words.count()
    }

    /// The time taken or, failing that, the time of upload.
    pub fn time(&self, photo: u32) -> Option<Seconds> {
        self.taken[photo as usize].or(self.uploaded[photo as usize]).map(|time| time.wall)
    }

    pub fn distinct_places(&self, photos: &[u32]) -> Vec<Place> {
        let mut places: Vec<Place> = photos.iter().filter_map(|&photo| self.places[photo as usize]).collect();
        places.dedup();
        places.sort_unstable();
        places.dedup();
        places
    }

    /// The named users of some photos, each with how many are theirs, the keenest first.
    pub fn users_by_count(&self, photos: &[u32]) -> Vec<(&str, usize)> {
        let mut tally = Tally::default();
        photos.iter().for_each(|&photo| tally.add(self.users[photo as usize], 1));
        let mut users = tally.drain_as(|user, count| (self.user_name(user), count as usize));
        users.retain(|(name, _)| !name.is_empty());
        users.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        users
    }

    /// The fields that the paper takes words from.
    pub fn text_fields(&self) -> [&Texts; 3] {
        [&self.titles, &self.descriptions, &self.tags]
    }

    /// By photo: whether any of its texts has a wanted word.
    pub fn having_word(&self, is_wanted: impl Fn(u32) -> bool) -> Vec<bool> {
        let mut marks = vec![false; self.len()];
        for field in [&self.titles, &self.descriptions, &self.tags, &self.albums] {
            let has = |text: u32| field.words(text).iter().chain(field.tag_words(text)).any(|&word| is_wanted(word));
            let of_text: Vec<bool> = (0..field.distinct().count() as u32).map(has).collect();
            self.all().zip(&mut marks).for_each(|(photo, mark)| *mark |= of_text[field.text_id(photo) as usize]);
        }
        marks
    }

    /// The size of the largest column of text, whose offsets have 32 bits.
    pub fn largest_text_bytes(&self) -> usize {
        let texts = [&self.titles, &self.descriptions, &self.tags, &self.albums].map(Texts::distinct);
        let interned = texts.into_iter().chain([&self.user_names, &self.vocabulary.words]);
        interned.map(|column| column.strings().bytes()).fold(self.ids.bytes().max(self.addresses.bytes()), usize::max)
    }

    pub fn push(&mut self, photo: &Photo) {
        let user = photo.user.unwrap_or(OWNER_NAME);
        // Without a time, only its folder tells one IMG_0001 from another.
        let moment = photo.taken.map_or_else(|| hash(photo.album.as_bytes(), 0), |time| time.wall as u64);
        self.keys.push(hash(photo.id.as_bytes(), hash(user.as_bytes(), moment)));
        self.ids.push(photo.id);
        self.addresses.push(photo.address);
        self.users.push(match self.users.last() {
            Some(&last) if self.user_names.strings().has_at(last, user) => last,
            _ => self.user_names.intern(user),
        });
        self.taken.push(photo.taken);
        self.uploaded.push(photo.uploaded);
        self.places.push(photo.place);
        self.titles.push(photo.title, &mut self.vocabulary);
        self.descriptions.push(photo.description, &mut self.vocabulary);
        self.tags.push(photo.tags, &mut self.vocabulary);
        self.albums.push(photo.album, &mut self.vocabulary);
    }

    /// Replaces everything about a photo but its address and the parts of its key.
    pub fn describe(&mut self, photo: u32, details: &Photo) {
        self.uploaded[photo as usize] = details.uploaded;
        self.places[photo as usize] = details.place;
        self.titles.set(photo, details.title, &mut self.vocabulary);
        self.descriptions.set(photo, details.description, &mut self.vocabulary);
        self.tags.set(photo, details.tags, &mut self.vocabulary);
        self.albums.set(photo, details.album, &mut self.vocabulary);
    }

    pub fn append(&mut self, other: &Collection) {
        self.ids.append(&other.ids);
        self.addresses.append(&other.addresses);
        self.keys.extend(&other.keys);
        let new_user = self.user_names.absorb(&other.user_names);
        self.users.extend(other.users.iter().map(|&user| new_user[user as usize]));
        self.taken.extend(&other.taken);
        self.uploaded.extend(&other.uploaded);
        self.places.extend(&other.places);
        let new_word = self.vocabulary.words.absorb(&other.vocabulary.words);
        self.titles.append(&other.titles, &new_word);
        self.descriptions.append(&other.descriptions, &new_word);
        self.tags.append(&other.tags, &new_word);
        self.albums.append(&other.albums, &new_word);
    }

    pub fn make_room(&mut self, room: Room) {
        self.ids.make_room(room);
        self.addresses.make_room(room);
        room.make_in(&mut self.keys);
        room.make_in(&mut self.users);
        room.make_in(&mut self.taken);
        room.make_in(&mut self.uploaded);
        room.make_in(&mut self.places);
        for texts in [&mut self.titles, &mut self.descriptions, &mut self.tags, &mut self.albums] {
            texts.make_room(room);
        }
    }

    /// Gives each photo without an id its row number, and lists them. Their keys come from what they hold, so that
    /// the order of rows makes no difference and equal row numbers in two files mean nothing.
    pub fn number_unnamed(&mut self) -> Vec<u32> {
        let unnamed: Vec<u32> = self.all().filter(|&photo| self.ids.get(photo).is_empty()).collect();
        if unnamed.is_empty() {
            return unnamed;
        }
        let mut times_seen = hashbrown::HashMap::new();
        for &photo in &unnamed {
            let Photo { title, description, tags, album, place, .. } = self.photo(photo);
            let place = place.map(|place| format!("{} {}", place.lat, place.lon)).unwrap_or_default();
            let fields = [title, description, tags, album, &place];
            let content = fields.iter().fold(self.keys[photo as usize], |key, field| hash(field.as_bytes(), key));
            let seen: &mut u64 = times_seen.entry(content).or_default();
            *seen += 1;
            self.keys[photo as usize] = hash(&seen.to_le_bytes(), content);
        }
        let named = std::mem::take(&mut self.ids);
        // Among real ids a bare number could be someone else's.
        let prefix = if unnamed.len() < named.len() { "row-" } else { "" };
        for (row, id) in (1u32..).zip(named.iter()) {
            if id.is_empty() { self.ids.push(&format!("{prefix}{row}")) } else { self.ids.push(id) }
        }
        unnamed
    }

    pub fn keeping(&self, photos: &[u32]) -> Self {
        let mut part = self.clone();
        part.keep(photos);
        part
    }

    /// Keeps these photos, in this order.
    pub fn keep(&mut self, photos: &[u32]) {
        for column in [&mut self.ids, &mut self.addresses] {
            let all = std::mem::take(column);
            photos.iter().for_each(|&photo| column.push(all.get(photo)));
        }
        keep(&mut self.keys, photos);
        keep(&mut self.users, photos);
        keep(&mut self.taken, photos);
        keep(&mut self.uploaded, photos);
        keep(&mut self.places, photos);
        for texts in [&mut self.titles, &mut self.descriptions, &mut self.tags, &mut self.albums] {
            texts.keep(photos);
        }
    }
}

impl<'a> FromIterator<Photo<'a>> for Collection {
    fn from_iter<I: IntoIterator<Item = Photo<'a>>>(photos: I) -> Self {
        let mut collection = Self::default();
        photos.into_iter().for_each(|photo| collection.push(&photo));
        collection
    }
}

fn keep<T: Copy>(column: &mut Vec<T>, photos: &[u32]) {
    *column = photos.iter().map(|&photo| column[photo as usize]).collect();
}
