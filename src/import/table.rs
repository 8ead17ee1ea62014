//! CSV, TSV and their like.

use csv_core::{ReadRecordResult, ReaderBuilder};
use serde::{Deserialize, Serialize};

use super::{
    Cause, Column, NoteKind,
    dates::is_placeholder,
    layout::{Maker, Table},
    piece::{Stop, Window},
    row::{Row, Rows},
    yfcc,
};

/// Whether a spreadsheet would run this text. Earlier guards are looked through, so that undoing one is exact.
pub fn needs_formula_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Whether a spreadsheet would change these digits by taking them for a number.
pub fn needs_number_guard(text: &str) -> bool {
    (text.len() > 11 || (text.len() > 1 && text.starts_with('0'))) && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Dialect {
    pub delimiter: u8,
}

/// Cuts records into cells.
pub struct Records {
    delimiter: u8,
    parser: csv_core::Reader,
    unquoted: Vec<u8>,
    ends: Vec<usize>,
    cell_count: usize,
}

impl Records {
    pub fn new(Dialect { delimiter }: Dialect) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter).build();
        Self { delimiter, parser, unquoted: vec![0; 1024], ends: vec![0; 32], cell_count: 0 }
    }

    pub fn cells_of_line(&mut self, line: &str) -> Vec<&str> {
        self.parse(line);
        self.cells().collect()
    }

    /// Parses the first record of `text`, and gives its length without the line end.
    fn parse(&mut self, text: &str) -> usize {
        self.parser.reset();
        let (mut read, mut written, mut cells) = (0, 0, 0);
        loop {
            let input = &text.as_bytes()[read..];
            let (outcome, more_read, more_written, more_cells) =
                self.parser.read_record(input, &mut self.unquoted[written..], &mut self.ends[cells..]);
            (read, written, cells) = (read + more_read, written + more_written, cells + more_cells);
            match outcome {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => self.unquoted.resize(2 * written, 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * cells, 0),
                ReadRecordResult::Record | ReadRecordResult::End => {
                    self.cell_count = cells;
                    return if input.is_empty() { read } else { read - 1 };
                }
            }
        }
    }

    /// Takes quotation marks as ordinary text.
    fn parse_literally(&mut self, line: &str) {
        self.unquoted.clear();
        self.ends.clear();
        for cell in line.split(char::from(self.delimiter)) {
            self.unquoted.extend(cell.as_bytes());
            self.ends.push(self.unquoted.len());
        }
        self.cell_count = self.ends.len();
        self.unquoted.resize(self.unquoted.len() + 1024, 0);
    }

    fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        let ends = &self.ends[..self.cell_count];
        // Only ASCII was taken out of valid text.
        let text = simdutf8::basic::from_utf8(&self.unquoted[..ends.last().copied().unwrap_or(0)]).unwrap_or_default();
        ends.iter().scan(0, move |start, &end| Some(text[std::mem::replace(start, end)..end].trim()))
    }

    /// Whether each cell that opens with a quotation mark also closes with one.
    fn is_well_quoted(&self, record: &str) -> bool {
        let bytes = record.as_bytes();
        let mut quotes = memchr::memchr_iter(b'"', bytes);
        while let Some(opening) = quotes.next() {
            if opening > 0 && bytes[opening - 1] != self.delimiter {
                continue;
            }
            loop {
                let Some(quote) = quotes.next() else { return false };
                match bytes[quote + 1..].iter().position(|&byte| byte != b' ' || byte == self.delimiter) {
                    Some(0) if bytes[quote + 1] == b'"' => drop(quotes.next()),
                    Some(padding) if bytes[quote + 1 + padding] != self.delimiter => return false,
                    _ => break,
                }
            }
        }
        true
    }
}

fn after_line_ends(text: &str, at: usize) -> usize {
    at + text.as_bytes()[at..].iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).count()
}

/// The first line that looks like a row. It may lie inside a quoted cell, which the caller finds out.
pub fn guess_start(table: &Table, text: &str) -> Option<usize> {
    let mut records = Records::new(table.dialect);
    memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).take(200).map(|end| after_line_ends(text, end)).find(|&start| {
        let record = &text[start..start + records.parse(&text[start..])];
        records.cell_count == table.columns.len() && records.is_well_quoted(record)
    })
}

/// Reads the rows that start before the window's stop, and gives the start of the next.
pub fn read(table: &Table, window: &Window, rows: &mut Rows) -> Result<usize, Stop> {
    let text = window.text;
    let mut records = Records::new(table.dialect);
    let fills_a_row = |line: &str| line.split(char::from(table.dialect.delimiter)).count() == table.columns.len();
    let is_tabbed = table.dialect.delimiter == b'\t';
    let mut start = after_line_ends(text, 0);
    while start < window.stop.min(text.len()) {
        let mut record = &text[start..start + records.parse(&text[start..])];
        let first_line = &record[..memchr::memchr2(b'\n', b'\r', record.as_bytes()).unwrap_or(record.len())];
        let spans_lines = first_line.len() < record.len();
        if start + record.len() == text.len() && !window.is_last {
            return Err(Stop::NeedsMore(start));
        }
        rows.move_to(start);
        // Tab-separated files often do not quote at all, so two stray marks can look like one long cell.
        let swallows_rows = is_tabbed && spans_lines && record.lines().all(fills_a_row);
        if swallows_rows || !records.is_well_quoted(record) {
            let rest_of_cell = record[first_line.len()..].trim();
            let cut_inside_a_cell = start + record.len() == text.len() && !record.ends_with(['\n', '\r']);
            if fills_a_row(first_line) && (is_tabbed || !cut_inside_a_cell || (!spans_lines && record.ends_with('"'))) {
                record = first_line;
                records.parse_literally(record);
            } else if !rest_of_cell.is_empty() || record.matches('"').count() % 2 == 1 {
                return Err(Stop::Fault(start, Cause::OpenQuote));
            }
            if !is_tabbed {
                rows.note(NoteKind::StrayQuote, record);
            }
        }
        take(table, &records, record, rows);
        start = after_line_ends(text, start + record.len());
    }
    if start == text.len() && !window.is_last { Err(Stop::NeedsMore(start)) } else { Ok(start) }
}

/// As under the header of a scientist's table: no number, and a unit for the latitude or nothing outside brackets.
fn gives_units<'a>(row: &Row, cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_bracketed = |cell: &str| cell.starts_with(['(', '[']) && cell.ends_with([')', ']']);
    let is_a_unit = |cell: &str| is_bracketed(cell) || cell.contains('°') || cell.to_lowercase().contains("deg");
    !cells.clone().any(|cell| cell.contains(char::is_numeric))
        && (is_a_unit(row[Column::Lat]) || { cells }.all(|cell| is_placeholder(cell) || is_bracketed(cell)))
}

fn take(table: &Table, records: &Records, record: &str, rows: &mut Rows) {
    let cells = records.cells();
    let mut row = Row::default();
    let mut filled = 0;
    for (index, cell) in cells.clone().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        filled += 1;
        match table.columns.get(index) {
            Some(Some(column)) => {
                row[*column] = cell
                    .strip_prefix('\'')
                    .filter(|bare| needs_formula_guard(cell) || needs_number_guard(bare))
                    .unwrap_or(cell)
            }
            Some(None) => {}
            None => return rows.note(NoteKind::ExtraCells, record),
        }
    }
    let named_columns = table.header.iter().rposition(|name| !name.is_empty()).map_or(2, |last| last + 1);
    let is_short = records.cell_count < named_columns;
    if filled == 0 {
        return;
    }
    if cells.clone().map(|cell| cell.trim_start_matches('\u{feff}')).eq(&table.header) {
        return rows.note(NoteKind::RepeatedHeader, record);
    }
    if (is_short && filled == 1) || gives_units(&row, cells.clone()) {
        return rows.note(NoteKind::NotARow, record);
    }
    if is_short {
        rows.note(NoteKind::MissingCells, record);
    }
    if table.maker.is_none() && table.split_dates.is_empty() {
        return rows.add(&row);
    }
    let cells: Vec<&str> = cells.collect();
    for &(cell, column) in table.fallbacks.iter().rev() {
        row[column] = cells.get(cell).copied().filter(|cell| !cell.is_empty()).unwrap_or(row[column]);
    }
    let dates: Vec<String> = table.split_dates.iter().map(|date| date.joined(&cells)).collect();
    table.split_dates.iter().zip(&dates).for_each(|(date, joined)| row[date.column] = joined);
    if table.maker == Some(Maker::Yfcc) { rows.add(&yfcc::decoded(&row).borrowed()) } else { rows.add(&row) }
}
