//! What a result link holds, and how it is made to fit.

use serde::{Deserialize, Serialize};

use super::{names::NameGuard, travelling_edits::TravellingEdits};
use crate::{
    classify::Kind,
    cluster::Settings,
    collection::{Collection, DAY, Seconds, Span, hash},
    pipeline::{Analysis, Edits, Failure},
    plot::usual_times,
    view::{Catalog, Drawing, EventRow, Query},
};

/// In characters, the page's address included. Chat and mail keep the first whole.
const LONGEST: [usize; 2] = [1999, 60_000];
/// No more would fit, even of the plainest.
const MOST_EVENTS: [usize; 2] = [150, 5000];
const MOST_NAME_BYTES: usize = 120;
const MOST_USERS_NAMED: usize = 10;
/// Without exact coordinates a place is rounded to a fiftieth of a degree, about 2 km.
pub(super) const STEPS_PER_DEGREE: [f64; 2] = [50.0, 100_000.0];
pub(super) const IMAGE_COLUMNS: usize = 56;
const IMAGE_ROWS: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Chosen {
    Selected,
    Listed,
    Notable,
}

/// What goes in only when it is ticked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disclosure {
    pub user_names: bool,
    pub photo_ids: bool,
    pub exact_places: bool,
}

/// What the sender was looking at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standpoint {
    pub tab: u8,
    pub drawing: Drawing,
    pub query: Query,
    /// The key of one of the selected event's photos; in a link, only its lower half.
    pub anchor: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sharing {
    pub chosen: Chosen,
    pub is_long: bool,
    pub disclosure: Disclosure,
    pub standpoint: Standpoint,
    /// The page's own, without a fragment.
    pub address: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    fingerprint: u64,
    /// None for the usual ones, which are those of [`Settings::default`] in version 1.
    settings: Option<Settings>,
    /// None for a model of the sender's own.
    pub model: Option<Kind>,
    pub(super) standpoint: Standpoint,
    is_filter_withheld: bool,
    /// Of the whole collection: photos, named users, and events.
    pub(super) totals: [u32; 3],
    /// How many events the sender chose; more may have been than fit.
    pub(super) chosen: u32,
    pub(super) selected: Option<u32>,
    pub(super) image: SmallImage,
    pub(super) events: Columns,
    pub(super) has_edits: bool,
    edits: Option<TravellingEdits>,
}

/// Users down, by activity, and time across.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SmallImage {
    /// The first and the last.
    pub days: [i32; 2],
    /// Row by row, four cells to a byte, each from 0 for no photo to 3 for many.
    pub cells: Vec<u8>,
}

/// By event. Like stands beside like, which compresses best.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Columns {
    /// Each ends a line, as do `towns` and `types`. An empty name is made of the town and dates.
    pub names: String,
    pub towns: String,
    pub types: String,
    /// The first day, and how many more.
    pub days: Vec<Option<(i32, u32)>>,
    /// Each as a step from the last, so that neighbours take two bytes.
    pub places: Vec<Option<[i32; 2]>>,
    pub are_places_exact: bool,
    pub photos: Vec<u32>,
    pub users: Vec<u32>,
    /// 1 if it was corrected, and 2 if it is dated by upload.
    pub flags: Vec<u8>,
    /// Both are empty unless ticked.
    pub user_names: Vec<Vec<String>>,
    pub photo_ids: Vec<Vec<String>>,
}

/// The same for the same records, in any order and from files of any name.
fn fingerprint(photos: &Collection) -> u64 {
    let of_texts = photos
        .text_fields()
        .map(|field| field.distinct().strings().iter().map(|text| hash(text.as_bytes(), 0)).collect::<Vec<_>>());
    let of_photo = |photo: u32| {
        let texts = photos
            .text_fields()
            .into_iter()
            .zip(&of_texts)
            .map(|(field, hashes)| hashes[field.text_id(photo) as usize]);
        let place = photos.places[photo as usize]
            .map_or([0; 2], |place| [place.lat, place.lon].map(|degrees| degrees.value().to_bits()));
        texts.chain(place).fold(photos.keys[photo as usize], |sum, part| hash(&part.to_le_bytes(), sum))
    };
    photos.all().map(of_photo).fold(0, u64::wrapping_add) >> 15
}

impl SmallImage {
    fn of(analysis: &Analysis) -> Self {
        let (photos, image) = (analysis.photos(), &analysis.image);
        let times: Vec<f64> = photos.all().filter_map(|photo| Some(photos.time(photo)? as f64)).collect();
        let Some(usual) = usual_times(times.iter().copied()) else { return Self::default() };
        let days = [usual.from, usual.to].map(|time| (time as Seconds).div_euclid(DAY) as i32);
        let across =
            crate::plot::Extent { from: f64::from(days[0]) * DAY as f64, to: f64::from(days[1] + 1) * DAY as f64 };
        let users: Vec<&[u32]> = image.rows.iter().collect();
        let of_band = |band: &[&[u32]]| {
            across.histogram(
                band.iter().copied().flatten().filter_map(|&photo| Some(photos.time(photo)? as f64)),
                IMAGE_COLUMNS,
            )
        };
        let counts: Vec<u32> = users.chunks(users.len().div_ceil(IMAGE_ROWS)).flat_map(of_band).collect();
        let mut filled: Vec<u32> = counts.iter().copied().filter(|&count| count > 0).collect();
        filled.sort_unstable();
        let bounds = [0, filled[filled.len() / 2], filled[filled.len() * 5 / 6]];
        let packed = |four: &[u32]| {
            four.iter().rfold(0, |byte, &count| byte << 2 | bounds.partition_point(|&bound| bound < count) as u8)
        };
        Self { days, cells: counts.chunks(4).map(packed).collect() }
    }
}

/// One event as it goes into [`Columns`].
struct Entry {
    row: EventRow,
    place: Option<[i32; 2]>,
    user_names: Vec<String>,
    photo_ids: Vec<String>,
}

impl Entry {
    fn of(analysis: &Analysis, event: u32, disclosure: Disclosure, guard: &NameGuard) -> Self {
        let (photos, members, mut row) =
            (analysis.photos(), analysis.events.members.get(event), EventRow::of(analysis, event));
        let names = photos.users_by_count(members).into_iter().map(|(name, _)| name);
        if row.name.len() > MOST_NAME_BYTES {
            row.name = format!("{}…", &row.name[..row.name.floor_char_boundary(MOST_NAME_BYTES)]);
        }
        row.name = guard.event_name(&row.name, photos, members, disclosure);
        let ids = members.iter().map(|&photo| photos.ids.get(photo));
        if row.name == crate::event::plain_name(row.town.as_deref(), row.span) {
            row.name.clear();
        }
        let steps = STEPS_PER_DEGREE[usize::from(disclosure.exact_places)];
        Self {
            place: analysis.events.list[event as usize]
                .place()
                .map(|place| [place.lat, place.lon].map(|degrees| (degrees.value() * steps).round() as i32)),
            user_names: names
                .take(if disclosure.user_names { MOST_USERS_NAMED } else { 0 })
                .map(str::to_owned)
                .collect(),
            photo_ids: ids.take_while(|_| disclosure.photo_ids).map(str::to_owned).collect(),
            row,
        }
    }
}

impl Columns {
    fn of(entries: &[Entry], disclosure: Disclosure) -> Self {
        let lines = |text: fn(&EventRow) -> Option<&str>| {
            entries.iter().map(|entry| text(&entry.row).unwrap_or_default().replace(['\n', '\r'], " ") + "\n").collect()
        };
        let lists = |is_ticked: bool, list: fn(&Entry) -> &Vec<String>| {
            entries.iter().filter(|_| is_ticked).map(|entry| list(entry).clone()).collect()
        };
        let days = |span: Span| {
            (span.start.div_euclid(DAY) as i32, (span.end.div_euclid(DAY) - span.start.div_euclid(DAY)) as u32)
        };
        let step = |last: &mut [i32; 2], entry: &Entry| {
            Some(
                entry
                    .place
                    .map(|place| (place, std::mem::replace(last, place)))
                    .map(|(now, last)| [now[0] - last[0], now[1] - last[1]]),
            )
        };
        Self {
            names: lines(|row| Some(&row.name)),
            towns: lines(|row| row.town.as_deref()),
            types: lines(|row| row.event_type.as_deref()),
            days: entries.iter().map(|entry| entry.row.span.map(days)).collect(),
            places: entries.iter().scan([0; 2], step).collect(),
            are_places_exact: disclosure.exact_places,
            photos: entries.iter().map(|entry| entry.row.photos as u32).collect(),
            users: entries.iter().map(|entry| entry.row.users as u32).collect(),
            flags: entries
                .iter()
                .map(|entry| u8::from(entry.row.is_corrected) | u8::from(entry.row.is_dated_by_upload) << 1)
                .collect(),
            user_names: lists(disclosure.user_names, |entry| &entry.user_names),
            photo_ids: lists(disclosure.photo_ids, |entry| &entry.photo_ids),
        }
    }
}

impl Sharing {
    /// The whole address, with as many of the chosen events as fit, from the first on.
    pub fn link(&self, catalog: &Catalog) -> Result<String, Failure> {
        let (analysis, form) = (&catalog.analysis, usize::from(self.is_long));
        let (selected, guard) = (
            self.standpoint.anchor.and_then(|key| analysis.event_with_key(key)),
            NameGuard::of(&analysis.whole.photos),
        );
        let query = if self.chosen == Chosen::Notable { Query::most_notable() } else { self.standpoint.query.clone() };
        let chosen = if self.chosen == Chosen::Selected {
            Vec::from_iter(selected)
        } else {
            catalog.listing(&query).events.clone()
        };
        let entries: Vec<Entry> = chosen
            .iter()
            .take(MOST_EVENTS[form])
            .map(|&event| Entry::of(analysis, event, self.disclosure, &guard))
            .collect();
        let (whole, standpoint) =
            (&analysis.whole.photos, self.disclosed(query.clone(), &guard, &analysis.whole.photos));
        let guarded = |name: &str, members: &[u32]| guard.event_name(name, whole, members, self.disclosure);
        let has_edits = analysis.edits != Edits::default();
        let mut snapshot = Snapshot {
            fingerprint: fingerprint(&analysis.whole.photos),
            settings: Some(analysis.settings).filter(|settings| *settings != Settings::default()),
            model: analysis.model().and_then(|(kind, _)| kind),
            is_filter_withheld: standpoint.query != query,
            standpoint,
            totals: [analysis.photos().len(), analysis.named_users(), analysis.events.list.len()]
                .map(|count| count as u32),
            chosen: chosen.len() as u32,
            image: SmallImage::of(analysis),
            has_edits,
            edits: (has_edits && self.is_long)
                .then(|| TravellingEdits::of(&analysis.edits, &analysis.whole.photos, guarded)),
            ..Snapshot::default()
        };
        let mut with_first = |count: usize| {
            snapshot.events = Columns::of(&entries[..count], self.disclosure);
            snapshot.selected = chosen[..count].iter().position(|&event| Some(event) == selected).map(|at| at as u32);
            Some(format!("{}#{}", self.address, snapshot.fragment()?)).filter(|link| link.len() <= LONGEST[form])
        };
        let counts: Vec<usize> = (1..=entries.len()).collect();
        let fitting = counts.partition_point(|&count| with_first(count).is_some());
        let cause = match (entries.is_empty(), self.is_long) {
            (true, _) => "There is no event to share.",
            (false, false) => "Not even one event fits in a short link. Choose the long form, or tick less.",
            (false, true) => "Not even one event fits in a link. Tick less, or send the result file.",
        };
        (1..=fitting).rev().find_map(with_first).ok_or_else(|| Failure::Other(cause.into()))
    }

    /// A search can tell as much as a list of users.
    fn disclosed(&self, mut query: Query, guard: &NameGuard, photos: &Collection) -> Standpoint {
        let (Disclosure { user_names, photo_ids, exact_places }, filter) = (self.disclosure, &mut query.filter);
        let may_be_an_id = |word: &&str| word.len() > 4 && word.contains(|letter: char| letter.is_ascii_digit());
        if !user_names {
            filter.text = guard.without_names(&filter.text, photos.user_names.strings().iter());
        }
        if !photo_ids && filter.text.split_whitespace().any(|word| may_be_an_id(&word)) {
            filter.text =
                filter.text.split_whitespace().filter(|word| !may_be_an_id(word)).collect::<Vec<_>>().join(" ");
        }
        filter.user.retain(|_| user_names);
        filter.area.take_if(|_| !exact_places);
        Standpoint { query, anchor: self.standpoint.anchor.map(|key| u64::from(key as u32)), ..self.standpoint.clone() }
    }
}

impl Snapshot {
    pub(super) fn is_sound(&self) -> bool {
        let Columns { names, towns, types, days, places, photos, users, flags, user_names, photo_ids, .. } =
            &self.events;
        let lines = [names, towns, types].map(|text| text.lines().count());
        (1..=MOST_EVENTS[1]).contains(&days.len())
            && lines
                .into_iter()
                .chain([places.len(), photos.len(), users.len(), flags.len()])
                .all(|count| count == days.len())
            && [user_names, photo_ids].iter().all(|lists| lists.is_empty() || lists.len() == days.len())
            && self.selected.is_none_or(|selected| (selected as usize) < days.len())
            && self.image.cells.len() <= IMAGE_COLUMNS * IMAGE_ROWS / 4
            && self.settings().check().is_ok()
            && self.edits.iter().all(|edits| edits.fit(50_000_000))
    }

    pub fn settings(&self) -> Settings {
        self.settings.unwrap_or_default()
    }

    pub fn is_of(&self, photos: &Collection) -> bool {
        self.fingerprint == fingerprint(photos)
    }

    pub fn lacks_edits(&self) -> bool {
        self.has_edits && self.edits.is_none()
    }

    /// What of the sender's view the same files do not bring back.
    pub(super) fn unrestored(&self) -> Vec<String> {
        let parts = [
            (self.lacks_edits(), "corrections, which a short link lacks"),
            (self.model.is_none(), "own model"),
            (self.is_filter_withheld, "filter by user, id or area"),
        ];
        parts.into_iter().filter(|&(is_lacking, _)| is_lacking).map(|(_, part)| part.to_owned()).collect()
    }

    /// For the photos that it [is of](Self::is_of).
    pub fn edits(&self, photos: &Collection) -> Edits {
        self.edits.as_ref().map(|edits| edits.applied_to(photos)).unwrap_or_default()
    }

    /// Likewise.
    pub fn standpoint(&self, photos: &Collection) -> Standpoint {
        let anchor = self
            .standpoint
            .anchor
            .and_then(|half| photos.keys.iter().copied().find(|&key| u64::from(key as u32) == half));
        Standpoint { anchor, ..self.standpoint.clone() }
    }
}
