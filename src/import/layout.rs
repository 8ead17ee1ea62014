//! How a file is laid out, judged from its head.

use serde::{Deserialize, Serialize};

use super::{
    Cause, FileKind, Hints, NoteKind, Preview,
    columns::Column,
    error::excerpt,
    event_lines, exiftool,
    habits::Habits,
    json::Json,
    preview::{looks_like_a_date, table_by_shape},
    report::Notes,
    sed_xml,
    split_dates::SplitDate,
    table::{Dialect, Records},
    yfcc,
};

const DELIMITERS: [u8; 5] = *b"\t,;| ";
/// How far down a header is looked for.
const MOST_TITLE_LINES: usize = 60;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Format {
    /// With the owner of a Flickr album, which is named once for all its photos.
    SedXml(Option<String>),
    Json(Json),
    EventLines,
    Table(Table),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub dialect: Dialect,
    /// Empty if the file has none.
    pub header: Vec<String>,
    pub columns: Vec<Option<Column>>,
    /// For fields that have several cells: the first that is filled counts.
    pub fallbacks: Vec<(usize, Column)>,
    pub split_dates: Vec<SplitDate>,
    pub maker: Option<Maker>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Maker {
    Exiftool,
    Yfcc,
}

impl Table {
    fn plain(dialect: Dialect, header: Vec<String>, columns: Vec<Option<Column>>) -> Self {
        Self { dialect, header, columns, fallbacks: Vec::new(), split_dates: Vec::new(), maker: None }
    }

    fn named(dialect: Dialect, names: &[&str], hints: &Hints) -> Self {
        let mut table =
            Self::plain(dialect, names.iter().copied().map(str::to_owned).collect(), Column::of_header(names));
        if let Some(uses) = exiftool::uses(names) {
            table.columns.fill(None);
            uses.iter().for_each(|&(cell, column)| table.columns[cell] = Some(column));
            (table.fallbacks, table.maker) = (uses, Some(Maker::Exiftool));
        }
        hints.overrule(&table.header, &mut table.columns);
        table.fallbacks.retain(|&(cell, column)| table.columns[cell] == Some(column));
        for column in [Column::Taken, Column::Uploaded] {
            if let Some(date) = SplitDate::find(names, column).filter(|_| !table.columns.contains(&Some(column))) {
                date.cells.iter().for_each(|&cell| table.columns[cell] = Some(column));
                table.split_dates.push(date);
            }
        }
        table
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layout {
    pub(super) format: Format,
    pub(super) habits: Habits,
    pub(super) date_format: Option<String>,
    pub(super) tag_separator: Option<char>,
    /// `\r` in a file that has no `\n`.
    pub(super) line_end: u8,
}

/// A layout, and what lies before the first row.
pub struct Head {
    pub layout: Layout,
    pub body_start: usize,
    pub notes: Notes,
    pub preview: Option<Preview>,
}

impl Head {
    pub fn read(text: &str, hints: &Hints) -> Result<Self, Cause> {
        let content = text.trim_start_matches('\u{feff}');
        let mark_length = text.len() - content.len();
        let line_end = if text.contains('\n') || !text.contains('\r') { b'\n' } else { b'\r' };
        let head = |format, body_start| {
            let Hints { date_format, tag_separator, .. } = hints.clone();
            let layout = Layout { format, habits: Habits::default(), date_format, tag_separator, line_end };
            Self { layout, body_start: mark_length + body_start, notes: Notes::default(), preview: None }
        };
        match content.trim_start().chars().next() {
            None => return Err(Cause::Empty),
            Some('<') => return Ok(head(Format::SedXml(sed_xml::album_owner(content)), 0)),
            Some(_) => {}
        }
        if let Some((json, body_start)) = Json::of(content, hints) {
            return Ok(head(Format::Json(json), body_start));
        }
        if let Some(names) = content.split(['\n', '\r']).next().and_then(yfcc::header) {
            let table = Table::named(Dialect { delimiter: b'\t' }, &names, &Hints::default());
            return Ok(head(Format::Table(Table { maker: Some(Maker::Yfcc), ..table }), 0));
        }
        let by_shape = || {
            let (dialect, names, place) = table_by_shape(content)?;
            Some((Table::named(dialect, &names.iter().map(String::as_str).collect::<Vec<_>>(), hints), place))
        };
        let (table, header) = match (find_header(content, hints), unnamed_pair(content)) {
            (Some(found), _) => found,
            (None, _) if event_lines::is_such_a_list(content) => return Ok(head(Format::EventLines, 0)),
            (None, Some(pair)) => return Ok(head(Format::Table(pair), 0)),
            (None, None) => by_shape().ok_or_else(|| Cause::UnknownLayout(excerpt(content)))?,
        };
        let (names, preview) = (table.header.join(", "), Preview::of(&table, &content[header.end..]));
        let mut head = Self { preview: Some(preview), ..head(Format::Table(table), header.end) };
        for (line, title) in (1..).zip(content[..header.start].split(char::from(line_end))) {
            if title.contains(char::is_alphanumeric) {
                head.notes.add(NoteKind::AboveHeader, line, title);
            }
        }
        if head.layout.kind() == FileKind::Labels && !head.layout.has(Column::Id) {
            return Err(Cause::NoIdColumn(excerpt(&names)));
        }
        Ok(head)
    }

    /// Too few names are known, or a column that is not used seems to hold the only dates.
    pub fn is_unsure(&self, hints: &Hints) -> bool {
        let (Format::Table(table), Some(preview), layout) = (&self.layout.format, &self.preview, &self.layout) else {
            return false;
        };
        let misses_dates =
            preview.guess != table.columns && layout.kind() != FileKind::Labels && !layout.has(Column::Uploaded);
        let known = table.columns.iter().flatten().count();
        known == 0
            || (!hints.names_any_of(&table.header)
                && ((misses_dates && !hints.needs_no_dates) || (known == 1 && !layout.has(Column::Taken))))
    }
}

impl Layout {
    pub(super) fn has(&self, column: Column) -> bool {
        self.has_any(|own| own == column)
    }

    pub(super) fn has_any(&self, wanted: impl Fn(Column) -> bool) -> bool {
        match &self.format {
            Format::Json(json) => json.columns.iter().copied().any(wanted),
            Format::EventLines => [Column::Id, Column::Event].into_iter().any(wanted),
            Format::SedXml(_) => [Column::Id, Column::User, Column::Taken].into_iter().any(wanted),
            Format::Table(table) => table.columns.iter().flatten().copied().any(wanted),
        }
    }

    pub(super) fn kind(&self) -> FileKind {
        match (self.has_any(Column::makes_a_record), self.has_any(Column::is_text), self.has(Column::Id)) {
            (true, _, _) | (false, true, false) => FileKind::Records,
            (false, true, true) => FileKind::Text,
            (false, false, _) if self.has_any(Column::is_label) => FileKind::Labels,
            (false, false, _) => FileKind::Records,
        }
    }

    /// Files that name no author share one owner, also when ExifTool describes them.
    pub(super) fn describes_files(&self) -> bool {
        match &self.format {
            Format::Table(table) => table.maker == Some(Maker::Exiftool),
            Format::Json(json) => json.is_from_exiftool,
            Format::SedXml(_) | Format::EventLines => false,
        }
    }

    pub(super) fn is_unnamed_pair(&self) -> bool {
        matches!(&self.format, Format::Table(table) if table.header.is_empty())
    }

    pub(super) fn header(&self) -> &[String] {
        match &self.format {
            Format::Table(table) => &table.header,
            Format::Json(json) => &json.names,
            Format::SedXml(_) | Format::EventLines => &[],
        }
    }

    pub(super) fn ignored_columns(&self) -> Vec<String> {
        let table = match &self.format {
            Format::Table(table) => table,
            Format::Json(json) if !json.is_from_exiftool => return json.ignored.clone(),
            _ => return Vec::new(),
        };
        let ignored = table.header.iter().zip(&table.columns).filter(|(name, used)| used.is_none() && !name.is_empty());
        ignored.map(|(name, _)| name.clone()).collect()
    }
}

/// The row, under any delimiter, that has the most known names, and where it lies.
fn find_header(text: &str, hints: &Hints) -> Option<(Table, std::ops::Range<usize>)> {
    let mut best: Option<(usize, Table, std::ops::Range<usize>)> = None;
    for delimiter in DELIMITERS {
        // Prose is full of spaces, so they only count where nothing else does, and never below a title.
        let lines = if delimiter == b' ' { usize::from(best.is_none()) } else { MOST_TITLE_LINES };
        let dialect = Dialect { delimiter };
        let mut records = Records::new(dialect);
        let mut start = 0;
        for line in text.split_inclusive(['\n', '\r']).take(lines) {
            let place = start..start + line.len();
            start = place.end;
            let names = records.cells_of_line(line);
            let table = Table::named(dialect, &names, hints);
            let columns = &table.columns;
            let known = columns.iter().flatten().count();
            let is_header = match delimiter {
                // A row may well hold the numbers by which the user names columns.
                _ if table
                    .header
                    .iter()
                    .zip(columns)
                    .any(|(name, used)| used.is_some() && name.parse::<u32>().is_ok()) =>
                {
                    false
                }
                b' ' => known >= 2 && known == columns.len(),
                _ => known >= 2 || columns.contains(&Some(Column::Taken)),
            };
            if is_header && best.as_ref().is_none_or(|(most, ..)| known > *most) {
                best = Some((known, table, place));
            }
        }
    }
    best.map(|(_, table, place)| (table, place))
}

/// The benchmark's own files: a photo and an event on each line, in either order.
fn unnamed_pair(text: &str) -> Option<Table> {
    let lines: Vec<&str> =
        text.split(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric)).take(20).collect();
    DELIMITERS.into_iter().map(|delimiter| Dialect { delimiter }).find_map(|dialect| {
        let mut records = Records::new(dialect);
        // Otherwise a table with one date and time in each row would pass for one.
        let is_a_name = |cell: &str| {
            let is_a_moment = cell.contains(':') && looks_like_a_date(cell);
            !(cell.is_empty() || is_a_moment || (dialect.delimiter == b' ' && cell.contains([',', ';', '\t'])))
        };
        let is_pair = |line: &&str| matches!(records.cells_of_line(line)[..], [a, b] if is_a_name(a) && is_a_name(b));
        let columns = vec![Some(Column::Id), Some(Column::Event)];
        (!lines.is_empty() && lines.iter().all(is_pair)).then(|| Table::plain(dialect, Vec::new(), columns))
    })
}
