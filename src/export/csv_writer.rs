//! The one writer of CSV.

use core::fmt::NumBuffer;
use std::{fmt::Display, io::Write};

use crate::import::{needs_formula_guard, needs_number_guard};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Audience {
    #[default]
    Programs,
    /// They need a mark to know UTF-8, and would round a long id or drop its zeros.
    Spreadsheets,
}

#[derive(Default)]
pub struct CsvWriter {
    audience: Audience,
    bytes: Vec<u8>,
    rules: csv_core::Writer,
}

impl CsvWriter {
    pub fn new(audience: Audience) -> Self {
        Self { audience, ..Self::default() }
    }

    pub fn with_header<'a>(audience: Audience, names: impl IntoIterator<Item = &'a str>) -> Self {
        let mark = if audience == Audience::Spreadsheets { "\u{feff}" } else { "" };
        let mut writer = Self { audience, bytes: mark.into(), ..Self::default() };
        names.into_iter().for_each(|name| _ = writer.text(name));
        writer.end_row();
        writer
    }

    /// Text that a spreadsheet would run gets an apostrophe before it, which the importer takes off again.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let is_number = || text[1..].bytes().all(|byte| byte.is_ascii_digit()) && text.starts_with('-');
        let guard: &[u8] = if (needs_formula_guard(text) && !is_number())
            || (self.audience == Audience::Spreadsheets && needs_number_guard(text))
        {
            b"'"
        } else {
            b""
        };
        if self.rules.should_quote(text.as_bytes()) || text.contains([';', '\t']) {
            // Where the list separator is not a comma, the quotes do not count, and these start new cells.
            let guarded =
                |part: &str| format!("{}{part}", if part.starts_with(['=', '+', '-', '@']) { "'" } else { "" });
            let mut parts = text.split_inclusive([';', '\t', '\n', '\r']);
            let text: String = parts.next().map(str::to_owned).into_iter().chain(parts.map(guarded)).collect();
            self.bytes.push(b'"');
            self.bytes.extend(guard);
            let start = self.bytes.len();
            self.bytes.resize(start + 2 * text.len(), 0);
            let (.., written) = csv_core::quote(text.as_bytes(), &mut self.bytes[start..], b'"', b'\\', true);
            self.bytes.truncate(start + written);
            self.bytes.push(b'"');
        } else {
            self.bytes.extend(guard);
            self.bytes.extend(text.as_bytes());
        }
        self.bytes.push(b',');
        self
    }

    /// A number or a time, never a user's text. None leaves the cell empty.
    pub fn value(&mut self, value: Option<impl Display>) -> &mut Self {
        if let Some(value) = value {
            write!(self.bytes, "{value}").expect("writing to memory cannot fail");
        }
        self.bytes.push(b',');
        self
    }

    /// A number from 0, with two decimals. Formatting a float would take longer than the rest of a row.
    pub fn hundredths(&mut self, value: Option<f32>) -> &mut Self {
        if let Some(hundredths) = value.map(|value| (100.0 * value).round() as u32) {
            self.bytes.extend((hundredths / 100).format_into(&mut NumBuffer::new()).as_bytes());
            self.bytes.extend([b'.', b'0' + (hundredths / 10 % 10) as u8, b'0' + (hundredths % 10) as u8]);
        }
        self.bytes.push(b',');
        self
    }

    /// Cells that another writer made and did not end as a row.
    pub fn cells(&mut self, written: &[u8]) -> &mut Self {
        self.bytes.extend(written);
        self
    }

    pub fn end_row(&mut self) {
        self.bytes.pop();
        self.bytes.push(b'\n');
    }

    /// Hands over what was written, if anything was.
    pub fn flush<Error>(&mut self, mut write: impl FnMut(&[u8]) -> Result<(), Error>) -> Result<(), Error> {
        let outcome = if self.bytes.is_empty() { Ok(()) } else { write(&self.bytes) };
        self.bytes.clear();
        outcome
    }

    /// What was written since the last call.
    pub fn take(&mut self) -> Vec<u8> {
        let written = self.bytes.clone();
        self.bytes.clear();
        written
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_guarded_and_numbers_are_not() {
        let mut writer = CsvWriter::default();
        writer
            .text("=1+1")
            .text("@a, \"b\"")
            .text("'=x")
            .text("it's")
            .text("-12")
            .text("a;=b")
            .value(Some(-4.5))
            .end_row();
        assert_eq!(writer.take(), b"'=1+1,\"'@a, \"\"b\"\"\",''=x,it's,-12,\"a;'=b\",-4.5\n");
    }
}
