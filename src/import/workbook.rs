//! A sheet of an .xlsx file, as the table that it would be saved as.

use std::io::{Read, Seek};

use calamine::{DataRef, Xlsx, XlsxCellReader, XlsxError};

/// By which a zip file is known to be a workbook.
pub const MAIN_PART: &str = "xl/workbook.xml";
const LAST_ROW: u32 = 1 << 20;
const LAST_COLUMN: u32 = 1 << 14;

pub struct Sheet<'a, Bytes: Read + Seek> {
    /// None after the last.
    cells: Option<XlsxCellReader<'a, Bytes>>,
    /// The row and column of the last cell that was written.
    at: (u32, u32),
}

impl<'a, Bytes: Read + Seek> Sheet<'a, Bytes> {
    pub fn of(workbook: &'a mut Xlsx<Bytes>, name: &str) -> Result<Self, XlsxError> {
        Ok(Self { cells: Some(workbook.worksheet_cells_reader(name)?), at: (0, 0) })
    }

    /// At least `bytes` more of its CSV, unless the sheet ends first. A row keeps its number as a line.
    pub fn next_part(&mut self, bytes: usize) -> Result<Vec<u8>, XlsxError> {
        let mut text = String::new();
        while text.len() < bytes
            && let Some(cells) = &mut self.cells
        {
            let Some(cell) = cells.next_cell()? else {
                self.cells = None;
                break;
            };
            let (row, column) = cell.get_position();
            if (row, column) < self.at || row >= LAST_ROW || column >= LAST_COLUMN {
                return Err(XlsxError::Unexpected("a cell is out of place"));
            }
            let first_column = if row == self.at.0 { self.at.1 } else { 0 };
            text.extend((self.at.0..row).map(|_| '\n').chain((first_column..column).map(|_| ',')));
            text.extend(["\"", &written(cell.get_value()).replace('"', "\"\""), "\""]);
            self.at = (row, column);
        }
        Ok(text.into_bytes())
    }
}

fn written(value: &DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let (date, clock) = (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
            match moment.as_f64() {
                ..1.0 => clock,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {clock}"),
            }
        }
        DataRef::Error(_) | DataRef::Empty => String::new(),
    }
}
