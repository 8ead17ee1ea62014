//! How a file is laid out, judged from its head.

use serde::{Deserialize, Serialize};

use super::{
    Cause, FileKind, NoteKind,
    columns::Column,
    error::excerpt,
    habits::Habits,
    report::Notes,
    table::{Dialect, Records},
};

const DELIMITERS: [u8; 5] = [b'\t', b',', b';', b'|', b' '];
/// How far down a header is looked for.
const MOST_TITLE_LINES: usize = 60;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Format {
    SedXml,
    Table(Table),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub dialect: Dialect,
    /// Empty if the file has none.
    pub header: Vec<String>,
    pub columns: Vec<Option<Column>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layout {
    pub(super) format: Format,
    pub(super) habits: Habits,
    /// `\r` in a file that has no `\n`.
    pub(super) line_end: u8,
}

/// A layout, and what lies before the first row.
pub struct Head {
    pub layout: Layout,
    pub body_start: usize,
    pub notes: Notes,
}

impl Head {
    pub fn read(text: &str) -> Result<Self, Cause> {
        let content = text.trim_start_matches('\u{feff}');
        let mark_length = text.len() - content.len();
        let line_end = if text.contains('\n') || !text.contains('\r') { b'\n' } else { b'\r' };
        let head = |format, body_start, notes| {
            let layout = Layout { format, habits: Habits::default(), line_end };
            Self { layout, body_start: mark_length + body_start, notes }
        };
        match content.trim_start().chars().next() {
            None => return Err(Cause::Empty),
            Some('<') => return Ok(head(Format::SedXml, 0, Notes::default())),
            Some(_) => {}
        }
        let Some((table, header)) = find_header(content) else {
            let table = unnamed_pair(content).ok_or_else(|| Cause::UnknownLayout(excerpt(content)))?;
            return Ok(head(Format::Table(table), 0, Notes::default()));
        };
        let mut notes = Notes::default();
        for (line, title) in (1..).zip(content[..header.start].split(char::from(line_end))) {
            if title.contains(char::is_alphanumeric) {
                notes.add(NoteKind::AboveHeader, line, title);
            }
        }
        let names = table.header.join(", ");
        let head = head(Format::Table(table), header.end, notes);
        if head.layout.kind() == FileKind::Labels && !head.layout.has(Column::Id) {
            return Err(Cause::NoIdColumn(excerpt(&names)));
        }
        Ok(head)
    }
}

impl Layout {
    pub(super) fn has(&self, column: Column) -> bool {
        self.has_any(|own| own == column)
    }

    pub(super) fn has_any(&self, wanted: impl Fn(Column) -> bool) -> bool {
        match &self.format {
            Format::SedXml => [Column::Id, Column::User, Column::Taken].into_iter().any(wanted),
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

    pub(super) fn is_unnamed_pair(&self) -> bool {
        matches!(&self.format, Format::Table(table) if table.header.is_empty())
    }

    pub(super) fn ignored_columns(&self) -> Vec<String> {
        let Format::Table(table) = &self.format else { return Vec::new() };
        let ignored = table.header.iter().zip(&table.columns).filter(|(name, used)| used.is_none() && !name.is_empty());
        ignored.map(|(name, _)| name.clone()).collect()
    }
}

/// The row, under any delimiter, that has the most known names, and where it lies.
fn find_header(text: &str) -> Option<(Table, std::ops::Range<usize>)> {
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
            let columns = Column::of_header(&names);
            let known = columns.iter().flatten().count();
            let is_header = match delimiter {
                b' ' => known >= 2 && known == columns.len(),
                _ => known >= 2 || columns.contains(&Some(Column::Taken)),
            };
            if is_header && best.as_ref().is_none_or(|(most, ..)| known > *most) {
                let header = names.into_iter().map(str::to_owned).collect();
                best = Some((known, Table { dialect, header, columns }, place));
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
        let is_pair = |line: &&str| matches!(records.cells_of_line(line)[..], [a, b] if !a.is_empty() && !b.is_empty());
        let columns = vec![Some(Column::Id), Some(Column::Event)];
        (!lines.is_empty() && lines.iter().all(is_pair)).then(|| Table { dialect, header: Vec::new(), columns })
    })
}
