//! From the cells of one row, in any format, to a photo or a label.

use std::ops::{Index, IndexMut};

use unicode_normalization::UnicodeNormalization;

use super::{
    DateOrder, FileKind, Layout, NoteKind, Piece,
    columns::{COLUMN_COUNT, Column},
    dates::{self, Reading},
    layout::Format,
    report::Example,
    text::narrowed,
};
use crate::collection::{Photo, Place, TAG_BREAK, Time, canonical_type, is_same};

/// Trimmed cells by column; empty where the file has none.
#[derive(Default)]
pub struct Row<'a>(pub [&'a str; COLUMN_COUNT]);

impl<'a> Index<Column> for Row<'a> {
    type Output = &'a str;

    fn index(&self, column: Column) -> &&'a str {
        &self.0[column as usize]
    }
}

impl<'a> IndexMut<Column> for Row<'a> {
    fn index_mut(&mut self, column: Column) -> &mut &'a str {
        &mut self.0[column as usize]
    }
}

/// For formats whose cells have to be put together.
#[derive(Default)]
pub struct OwnedRow(pub [String; COLUMN_COUNT]);

impl OwnedRow {
    pub fn borrowed(&self) -> Row<'_> {
        Row(self.0.each_ref().map(|cell| cell.trim()))
    }
}

impl Index<Column> for OwnedRow {
    type Output = String;

    fn index(&self, column: Column) -> &String {
        &self.0[column as usize]
    }
}

impl IndexMut<Column> for OwnedRow {
    fn index_mut(&mut self, column: Column) -> &mut String {
        &mut self.0[column as usize]
    }
}

/// Fills a piece.
pub struct Rows<'a> {
    pub piece: Piece,
    layout: &'a Layout,
    kind: FileKind,
    has_labels: bool,
    has_users: bool,
    has_taken: bool,
    text: &'a str,
    /// Line ends before this offset are counted in `piece.lines`.
    counted_to: usize,
    tags: String,
    last_tag_cells: (String, String),
}

impl<'a> Rows<'a> {
    pub fn new(layout: &'a Layout, text: &'a str) -> Self {
        Self {
            piece: Piece::default(),
            layout,
            kind: layout.kind(),
            has_labels: layout.has_any(Column::is_label),
            has_users: layout.has(Column::User) && !layout.describes_files(),
            has_taken: layout.has(Column::Taken),
            text,
            counted_to: 0,
            tags: String::new(),
            last_tag_cells: Default::default(),
        }
    }

    /// Says where the next row or note stands.
    pub fn move_to(&mut self, offset: usize) {
        let passed = &self.text.as_bytes()[self.counted_to..offset];
        self.piece.lines += memchr::memchr_iter(self.layout.line_end, passed).count() as u64;
        self.counted_to = offset;
    }

    pub fn line(&self) -> u64 {
        self.piece.lines + 1
    }

    pub fn note(&mut self, kind: NoteKind, value: &str) {
        let line = self.line();
        self.piece.notes.add(kind, line, value);
    }

    pub fn add(&mut self, row: &Row) {
        if row[Column::Id].is_empty() && self.kind != FileKind::Records {
            return self.note(NoteKind::NoId, row.0.iter().find(|cell| !cell.is_empty()).unwrap_or(&""));
        }
        let is_total =
            |cell: &str| cell.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("total")) && cell.len() <= 6;
        if is_total(row[Column::Id]) && row[Column::Taken].is_empty() {
            return self.note(NoteKind::NotARow, row[Column::Id]);
        }
        self.piece.row_lines.push(self.line());
        if self.has_labels {
            let labels = &mut self.piece.labels;
            labels.ids.push(whole_number(row[Column::Id]));
            labels.events.push(whole_number(given(row[Column::Event])));
            labels.event_types.push(canonical_type(given(row[Column::EventType])));
            labels.photo_types.push(canonical_type(given(row[Column::PhotoType])));
            labels.origins.push(row[Column::Origin]);
            labels.folds.push(whole_number(given(row[Column::Fold])));
        }
        if self.kind != FileKind::Labels {
            self.add_photo(row);
        }
    }

    fn add_photo(&mut self, row: &Row) {
        let taken = self.taken(row);
        let uploaded = self.time(row[Column::Uploaded], NoteKind::UnreadableUpload).flatten();
        let place = self.place(row);
        self.cut_tags(row[Column::Tags], row[Column::Tag]);
        let user = given(row[Column::User]);
        let composed: Option<String> = (!user.is_ascii()).then(|| user.nfc().collect());
        self.piece.photos.push(&Photo {
            id: whole_number(row[Column::Id]),
            user: (self.has_users || !user.is_empty()).then_some(composed.as_deref().unwrap_or(user)),
            taken,
            uploaded,
            place,
            title: row[Column::Title],
            description: row[Column::Description],
            tags: &self.tags,
            album: row[Column::Album],
            address: row[Column::Address],
        });
    }

    fn taken(&mut self, row: &Row) -> Option<Time> {
        let is_unknown = matches!(row[Column::TakenUnknown], "1" | "true");
        let (date, clock) = (if is_unknown { "" } else { row[Column::Taken] }, row[Column::TimeOfDay]);
        let mut taken = self.time(date, NoteKind::UnreadableTaken)?;
        if taken.is_none() && self.has_taken {
            self.note(NoteKind::NoTaken, row[Column::Id]);
        }
        if taken.is_some_and(|day| day.day_only) && !dates::is_placeholder(clock) {
            taken = self.time(&format!("{date} {clock}"), NoteKind::UnreadableTaken)?;
        }
        taken
    }

    /// None if the cell is unreadable, which is noted; `Some(None)` if it holds no date.
    fn time(&mut self, cell: &str, unreadable: NoteKind) -> Option<Option<Time>> {
        let formatted = self.layout.date_format.as_deref().and_then(|format| dates::in_format(format, cell));
        let time = match formatted.map_or_else(|| dates::read(cell), Reading::Certain) {
            Reading::Absent => return Some(None),
            Reading::Unreadable => None,
            Reading::Certain(time) => Some(time),
            Reading::ByOrder { day_first, month_first } => {
                let line = self.line();
                let evidence = &mut self.piece.evidence;
                let example = match (day_first, month_first) {
                    (Some(_), None) => &mut evidence.day_first,
                    (None, Some(_)) => &mut evidence.month_first,
                    _ => &mut evidence.either_order,
                };
                example.get_or_insert_with(|| Example::new(line, cell));
                match self.layout.habits.date_order {
                    Some(DateOrder::MonthFirst) => month_first,
                    _ => day_first,
                }
            }
        };
        if time.is_none() {
            self.note(unreadable, cell);
        }
        time.map(Some)
    }

    fn place(&mut self, row: &Row) -> Option<Place> {
        let (lat, lon) = (row[Column::Lat], row[Column::Lon]);
        let problem =
            match (degrees(lat, row[Column::LatRef], ['N', 'S']), degrees(lon, row[Column::LonRef], ['E', 'W'])) {
                (Some(0.0), Some(0.0)) => NoteKind::ZeroPlace,
                (Some(lat), Some(lon)) => match Place::new(lat, lon) {
                    None => NoteKind::PlaceOutOfRange,
                    place => return place,
                },
                _ if dates::is_placeholder(lat) && dates::is_placeholder(lon) => return None,
                _ => NoteKind::UnreadablePlace,
            };
        self.note(problem, &format!("{lat}, {lon}"));
        None
    }

    /// `listed` is one cell of several tags; `single` has one tag a line.
    fn cut_tags(&mut self, listed: &str, single: &str) {
        let (last_listed, last_single) = &mut self.last_tag_cells;
        if is_same(listed, last_listed) && is_same(single, last_single) {
            return;
        }
        listed.clone_into(last_listed);
        single.clone_into(last_single);
        let separator = self
            .layout
            .tag_separator
            .or_else(|| ['|', ';', ',', '\n'].into_iter().find(|&separator| listed.contains(separator)));
        if !listed.is_empty() {
            self.piece.evidence.tags_have_separators |= separator.is_some();
            self.piece.evidence.tags_have_spaces |= listed.contains(' ');
        }
        let separator = separator.unwrap_or(if self.layout.habits.spaces_separate_tags { ' ' } else { '|' });
        self.tags.clear();
        // A list as Python or JSON prints it.
        let items = listed.strip_circumfix('[', ']');
        let listed = items
            .unwrap_or(listed)
            .split([separator])
            .map(|tag| if items.is_some() { tag.trim_matches(['\'', '"', ' ']) } else { tag });
        for tag in listed.chain(single.split([TAG_BREAK])).map(str::trim).filter(|tag| !tag.is_empty()) {
            self.tags.extend((!self.tags.is_empty()).then_some(TAG_BREAK));
            self.tags.push_str(tag);
        }
    }

    pub fn format(&self) -> &'a Format {
        &self.layout.format
    }
}

/// Decimal degrees, with a point or a comma, or degrees, minutes and seconds; perhaps with a hemisphere.
fn degrees(cell: &str, hemisphere: &str, [positive, negative]: [char; 2]) -> Option<f64> {
    let value = cell.parse().ok().or_else(|| {
        let cell = narrowed(cell);
        let number = cell.trim_matches([positive, negative]).replace(',', ".").replace('−', "-").replace("deg", "°");
        let parts = number.split(['°', '\'', '"', '′', '″', '’']).map(str::trim).filter(|part| !part.is_empty());
        let parts: Vec<f64> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
        let size: f64 = parts.iter().zip([1.0, 60.0, 3600.0]).map(|(part, per_degree)| part.abs() / per_degree).sum();
        let is_negative = cell.contains(negative) || parts.first()?.is_sign_negative();
        (parts.len() <= 3).then_some(if is_negative { -size } else { size })
    });
    let is_negative = hemisphere.starts_with([negative, negative.to_ascii_lowercase()]);
    value.filter(|value: &f64| value.is_finite()).map(|value| if is_negative { -value.abs() } else { value })
}

/// Empty where a database or a data frame wrote its word for nothing. Only their exact spellings count: Nan is a name.
fn given(cell: &str) -> &str {
    if matches!(cell, "NULL" | "null" | "NA" | "N/A" | "#N/A" | "NaN" | "nan" | "None" | "\\N") { "" } else { cell }
}

/// Data frames write whole numbers as `7.0` in a column that has gaps.
fn whole_number(cell: &str) -> &str {
    cell.strip_suffix(".0").filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or(cell)
}
