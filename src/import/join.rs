//! Rows that speak of the same photo become one.

use hashbrown::{HashMap, HashSet, hash_map::Entry};

use super::{Pictures, media::local_time};
use crate::collection::{Collection, Interner, Lists, OWNER, Photo, TAG_BREAK};

/// Merges records with the same key into the first of them, and gives the rows that went, with their ids.
pub fn merge_repeats(photos: &mut Collection) -> Vec<(u32, String)> {
    let mut sorted_keys = photos.keys.clone();
    sorted_keys.sort_unstable();
    if sorted_keys.array_windows().all(|[one, next]| one != next) {
        return Vec::new();
    }
    let mut first_with_key = HashMap::with_capacity(photos.len());
    let (mut kept, mut repeats) = (Vec::new(), Vec::new());
    for (photo, &key) in (0..).zip(&photos.keys) {
        match first_with_key.entry(key) {
            Entry::Occupied(first) => repeats.push((*first.get(), photo)),
            Entry::Vacant(slot) => kept.push(*slot.insert(photo)),
        }
    }
    for (first, rows) in (0..).zip(Lists::grouped(photos.len(), repeats.iter().copied()).iter()) {
        if rows.iter().any(|&row| photos.photo(row) != photos.photo(first)) {
            Details::of(photos.photo(first), rows.iter().map(|&row| photos.photo(row))).write(photos, first);
        }
    }
    let gone = repeats.into_iter().map(|(_, repeat)| (repeat, photos.ids.get(repeat).to_owned())).collect();
    photos.keep(&kept);
    gone
}

pub fn shares_an_id(photos: &Collection, pictures: &Pictures, side: &Collection) -> bool {
    let ids: HashSet<&str> = side.ids.iter().collect();
    photos.all().flat_map(|photo| pictures.names(photos, photo)).any(|name| ids.contains(name))
}

/// Adds the text of `side` to every photo that it names, and gives the rows that match no photo. Where a name is that of a
/// file under `folder`, which `side` lies in, it means no file elsewhere.
pub fn add_text(photos: &mut Collection, pictures: &Pictures, side: &Collection, folder: &str) -> Vec<u32> {
    let mut ids = Interner::default();
    let id_of_row: Vec<u32> = side.ids.iter().map(|id| ids.intern(id)).collect();
    let rows_of_id = Lists::grouped(ids.count(), id_of_row.iter().copied().zip(0..));
    let mut is_matched = vec![false; ids.count()];
    let id_of_photo: Vec<Option<u32>> =
        photos.all().map(|photo| pictures.names(photos, photo).find_map(|name| ids.find(name))).collect();
    let is_near = |photo: u32| pictures.all_of(photo).iter().any(|picture| picture.path.starts_with(folder));
    let near_ids: HashSet<u32> =
        photos.all().filter(|&photo| is_near(photo)).filter_map(|photo| id_of_photo[photo as usize]).collect();
    for (photo, id) in (0..).zip(id_of_photo) {
        if let Some(id) = id.filter(|id| pictures.of(photo).is_none() || is_near(photo) || !near_ids.contains(id)) {
            is_matched[id as usize] = true;
            let rows = rows_of_id.get(id).iter().map(|&row| side.photo(row));
            Details::of(photos.photo(photo), rows).write(photos, photo);
        }
    }
    side.all().filter(|&row| !is_matched[id_of_row[row as usize] as usize]).collect()
}

/// Takes from a photo's file only what its record lacks.
pub fn fill_gaps(photos: &mut Collection, photo: u32, file: &Photo) {
    photos.taken[photo as usize] = local_time(photos.taken[photo as usize], file.taken);
    let record = photos.photo(photo);
    let texts = [
        (record.title, file.title),
        (record.description, file.description),
        (record.tags, file.tags),
        (record.album, ""),
    ]
    .map(|(recorded, own)| if recorded.is_empty() { own } else { recorded }.to_owned());
    let filled = Photo { uploaded: record.uploaded, place: record.place.or(file.place), ..Photo::default() };
    Details { photo: filled, texts }.write(photos, photo);
    if let Some(author) = file.user.filter(|_| photos.users[photo as usize] == OWNER) {
        photos.users[photo as usize] = photos.user_names.intern(author);
    }
}

/// What several rows say of one photo, whatever their order: all their tags, and the fullest of each other field.
struct Details {
    photo: Photo<'static>,
    texts: [String; 4],
}

impl Details {
    fn of<'a>(first: Photo<'a>, others: impl Iterator<Item = Photo<'a>>) -> Self {
        let rows: Vec<Photo> = others.chain([first]).collect();
        let fullest = |field: fn(&Photo<'a>) -> &'a str| {
            rows.iter().map(field).max_by_key(|text| (text.len(), *text)).unwrap_or_default().to_owned()
        };
        let mut tags: Vec<&str> = rows.iter().flat_map(|row| row.tags.split_terminator(TAG_BREAK)).collect();
        tags.sort_unstable();
        tags.dedup();
        let tags = tags.join(TAG_BREAK.encode_utf8(&mut [0; 4]));
        Self {
            photo: Photo {
                uploaded: rows.iter().filter_map(|row| row.uploaded).min(),
                place: rows.iter().filter_map(|row| row.place).min(),
                ..Photo::default()
            },
            texts: [fullest(|row| row.title), fullest(|row| row.description), tags, fullest(|row| row.album)],
        }
    }

    fn write(self, photos: &mut Collection, photo: u32) {
        let [title, description, tags, album] = &self.texts;
        photos.describe(photo, &Photo { title, description, tags, album, ..self.photo });
    }
}
