//! Which files show which photo.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{join, media::is_media_name, paths};
use crate::collection::{Collection, DAY, Lists, Seconds, is_file_name};

/// Past this many pairs under one name, only equal times tell which belong together.
const MOST_PAIRS_TRIED: usize = 10_000;
/// A camera uses each name again and again, so a name alone does not bridge more than this.
const WIDEST_GAP: Seconds = 2 * DAY;

/// The file of a photo or a video.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Picture {
    pub path: String,
    pub size: u64,
    /// A hash of its size and its first bytes, which copies share.
    pub content: u64,
    /// See [`super::Source::handle`].
    pub handle: u32,
    pub is_decodable: bool,
}

impl Picture {
    const NO_HANDLE: u32 = u32::MAX;

    /// Known from a result file only.
    pub fn remembered(path: String, [size, content]: [u64; 2], is_decodable: bool) -> Self {
        Self { path, size, content, handle: Self::NO_HANDLE, is_decodable }
    }

    pub fn is_at_hand(&self) -> bool {
        self.handle != Self::NO_HANDLE
    }
}

#[derive(Clone, Debug, Default)]
pub struct Pictures {
    /// By photo; the one to show comes first. Photos past its end have none.
    of_photo: Lists<Picture>,
}

impl Pictures {
    /// Copies, and other forms such as a raw file, are included.
    pub fn all_of(&self, photo: u32) -> &[Picture] {
        if (photo as usize) < self.of_photo.len() { self.of_photo.get(photo) } else { &[] }
    }

    pub fn of(&self, photo: u32) -> Option<&Picture> {
        self.all_of(photo).first()
    }

    pub fn decodable(&self, photo: u32) -> Option<&Picture> {
        self.of(photo).filter(|picture| picture.is_decodable)
    }

    pub fn is_empty(&self) -> bool {
        self.of_photo.items().is_empty()
    }

    pub fn has_any_at_hand(&self) -> bool {
        self.of_photo.items().iter().any(Picture::is_at_hand)
    }

    pub(super) fn keeping(&self, photos: &[u32]) -> Self {
        Self { of_photo: photos.iter().map(|&photo| self.all_of(photo).iter().cloned()).collect() }
    }

    /// What a side file may call a photo, the most telling first: its path, its file's name, or its id.
    pub fn names<'a>(&'a self, photos: &'a Collection, photo: u32) -> impl Iterator<Item = &'a str> {
        let files = self.all_of(photo).iter().flat_map(|picture| paths::tails(&picture.path));
        files.chain([photos.ids.get(photo)])
    }

    /// Gives `files` to the records among `photos` that name them, and adds the others as photos of their own.
    /// `own` holds what each file says of itself. Also gives the files that repeat an earlier one.
    pub(super) fn join(photos: &mut Collection, own: &Collection, files: &[Picture]) -> (Self, Vec<u32>) {
        if files.is_empty() {
            return Default::default();
        }
        // A remembered file has its photo's key, and the same file, once it is dropped again, takes its place.
        let has_remembered = files.iter().any(|file| !file.is_at_hand());
        let record_of_key: HashMap<u64, u32> =
            photos.keys.iter().copied().zip(0..).take_while(|_| has_remembered).collect();
        let remembered = own
            .all()
            .zip(files)
            .filter(|(_, file)| !file.is_at_hand())
            .filter_map(|(file, picture)| Some((picture, *record_of_key.get(&own.keys[file as usize])?)));
        let mut known = HashMap::<(&str, u64), u32>::new();
        for (picture, record) in remembered {
            known.extend(paths::tails(&picture.path).map(|tail| ((tail, picture.content), record)));
        }
        let known_record = |picture: &Picture| {
            paths::tails(&picture.path).find_map(|tail| known.get(&(tail, picture.content)).copied())
        };
        let known: Vec<Option<u32>> = files.iter().map(known_record).collect();
        let record_of_file = match_records(photos, own, files, &known);
        let mut unrecorded =
            own.keeping(&own.all().filter(|&file| record_of_file[file as usize].is_none()).collect::<Vec<_>>());
        join::merge_repeats(&mut unrecorded);
        let photo_of_key: HashMap<u64, u32> = unrecorded.keys.iter().copied().zip(photos.len() as u32..).collect();
        photos.append(&unrecorded);

        let photo_of =
            |file: u32| record_of_file[file as usize].unwrap_or_else(|| photo_of_key[&own.keys[file as usize]]);
        let at_hand: hashbrown::HashSet<(u32, u64)> = own
            .all()
            .zip(files)
            .filter(|(_, picture)| picture.is_at_hand())
            .map(|(file, picture)| (photo_of(file), picture.content))
            .collect();
        let is_replaced = |file: u32| {
            !files[file as usize].is_at_hand() && at_hand.contains(&(photo_of(file), files[file as usize].content))
        };
        let mut files_of_photo = Lists::grouped(
            photos.len(),
            own.all().filter(|&file| !is_replaced(file)).map(|file| (photo_of(file), file)),
        );
        let repeats = files_of_photo.iter().flat_map(|files| files.iter().skip(1).copied()).collect();
        for photo in photos.all() {
            let own_files = files_of_photo.get_mut(photo);
            own_files.sort_by_key(|&file| (!files[file as usize].is_decodable, &files[file as usize].path));
            for &file in own_files.iter().filter(|&&file| record_of_file[file as usize].is_some()) {
                join::fill_gaps(photos, photo, &own.photo(file));
            }
        }
        let of_photo = files_of_photo.iter().map(|own| own.iter().map(|&file| files[file as usize].clone())).collect();
        (Self { of_photo }, repeats)
    }
}

/// Ways in which a file's path and a record's id or address agree, the surest first.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    /// This many folders, and the name.
    Path(usize),
    /// The same without the ending, which a live photo's video shares.
    PathOfStem(usize),
    StemAndTime,
    Name,
    Stem,
    /// Flickr's files are named `title_id_o.jpg` or `id_secret_size.jpg`.
    IdInName,
}

impl Likeness {
    const ALL: [Self; 8] = [
        Self::Path(3),
        Self::Path(1),
        Self::PathOfStem(3),
        Self::PathOfStem(1),
        Self::StemAndTime,
        Self::Name,
        Self::Stem,
        Self::IdInName,
    ];

    fn key(self, name: &str, time: Option<Seconds>) -> Option<String> {
        let stem = if is_media_name(name) || paths::has_ending(name, "xmp") {
            paths::stem(name)
        } else {
            paths::file_name(name)
        };
        let key = match self {
            Self::Path(folders) | Self::PathOfStem(folders) => {
                let stem = if matches!(self, Self::Path(_)) { paths::file_name(name) } else { stem };
                let folders: Vec<&str> = paths::folder(name).rsplit(['/', '\\']).skip(1).take(folders).collect();
                (!folders.is_empty()).then(|| format!("{}/{stem}", folders.join("/")))?
            }
            Self::StemAndTime => format!("{stem}/{}", time?),
            Self::Name => paths::file_name(name).to_owned(),
            Self::Stem => stem.to_owned(),
            Self::IdInName => {
                let is_id = |part: &&str| part.len() >= 7 && part.bytes().all(|byte| byte.is_ascii_digit());
                let parts: Vec<&str> = stem.split('_').collect();
                match parts[..] {
                    [.., id, "o"] if is_id(&id) => id.to_owned(),
                    _ => parts.into_iter().next().filter(is_id)?.to_owned(),
                }
            }
        };
        Some(if key.is_ascii() { key.to_ascii_lowercase() } else { key.nfc().flat_map(char::to_lowercase).collect() })
            .filter(|key| !key.is_empty())
    }
}

/// The file's path within an address, without its query.
fn located(address: &str) -> std::borrow::Cow<'_, str> {
    match address.split_once("://") {
        Some((_, rest)) => {
            percent_encoding::percent_decode_str(rest.split(['?', '#']).next().unwrap_or(rest)).decode_utf8_lossy()
        }
        None => address.into(),
    }
}

/// A record takes one shot: a file with its copies and its other forms. `known` has, by file, a record found before.
pub(super) fn match_records(
    records: &Collection,
    own: &Collection,
    files: &[Picture],
    known: &[Option<u32>],
) -> Vec<Option<u32>> {
    let instant = |file: u32| own.taken[file as usize].filter(|time| !time.day_only).map(|time| time.wall);
    // An undated raw file has the key of its JPEG, and so goes by that one's content.
    let (mut shots, mut content_of_key) = (HashMap::new(), HashMap::new());
    let shot_of = |file: u32| {
        let (picture, count) = (&files[file as usize], shots.len());
        let content = *content_of_key.entry(own.keys[file as usize]).or_insert(picture.content);
        *shots.entry((paths::stem(&picture.path), instant(file).ok_or(content))).or_insert(count)
    };
    let shot_of_file: Vec<usize> = own.all().map(shot_of).collect();
    let (mut record_of_shot, mut is_taken) = (vec![None; shots.len()], vec![false; records.len()]);
    for (&shot, &record) in shot_of_file.iter().zip(known).filter_map(|(shot, record)| Some((shot, record.as_ref()?))) {
        (record_of_shot[shot], is_taken[record as usize]) = (Some(record), true);
    }
    for likeness in Likeness::ALL {
        // Under each key: a file of each shot, and the records.
        let mut groups = HashMap::<String, (Vec<u32>, Vec<u32>)>::new();
        for file in own.all().filter(|&file| record_of_shot[shot_of_file[file as usize]].is_none()) {
            let key = likeness.key(&files[file as usize].path, instant(file));
            key.into_iter().for_each(|key| groups.entry(key).or_default().0.push(file));
        }
        for record in
            records.all().filter(|&record| !groups.is_empty() && !is_taken[record as usize]).collect::<Vec<_>>()
        {
            let time = records.taken[record as usize].map(|time| time.wall);
            for name in [located(records.addresses.get(record)), records.ids.get(record).into()] {
                if let Some((_, named)) = likeness.key(&name, time).and_then(|key| groups.get_mut(&key)) {
                    named.extend((named.last() != Some(&record)).then_some(record));
                }
            }
        }
        let mut pairs = Vec::new();
        for (group_files, group_records) in groups.values_mut() {
            group_files.sort_by_key(|&file| shot_of_file[file as usize]);
            group_files.dedup_by_key(|file| shot_of_file[*file as usize]);
            let pair_count = group_files.len().saturating_mul(group_records.len());
            for &file in group_files.iter().filter(|_| pair_count <= MOST_PAIRS_TRIED) {
                let stem = own.ids.get(file);
                let is_reused = !matches!(likeness, Likeness::Path(_) | Likeness::PathOfStem(_))
                    && is_file_name(stem)
                    && stem.starts_with(char::is_alphabetic);
                for &record in group_records.iter() {
                    let gap = own
                        .time(file)
                        .zip(records.taken[record as usize])
                        .map(|(own, recorded)| (own - recorded.wall).abs());
                    let is_clear = gap.map_or(pair_count == 1, |gap| !is_reused || gap <= WIDEST_GAP);
                    pairs.extend(
                        is_clear.then(|| (gap, records.keys[record as usize], own.keys[file as usize], record, file)),
                    );
                }
            }
        }
        pairs.sort_unstable();
        for (.., record, file) in pairs {
            let shot = &mut record_of_shot[shot_of_file[file as usize]];
            if shot.is_none() && !std::mem::replace(&mut is_taken[record as usize], true) {
                *shot = Some(record);
            }
        }
    }
    shot_of_file.into_iter().zip(known).map(|(shot, known)| known.or(record_of_shot[shot])).collect()
}
