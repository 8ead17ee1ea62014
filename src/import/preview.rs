//! The first rows of a table, for a user who is asked what its columns are.

use serde::{Deserialize, Serialize};

use super::{
    Column,
    dates::{self, Reading},
    error::excerpt,
    layout::Table,
    table::{Dialect, Records},
};

const ROWS_SHOWN: usize = 5;
const LINES_TRIED: usize = 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub guess: Vec<Option<Column>>,
}

/// Bare digits do not count, since an id looks just like epoch seconds.
pub(super) fn looks_like_a_date(cell: &str) -> bool {
    cell.replace(',', ".").parse::<f64>().is_err()
        && matches!(dates::read(cell), Reading::Certain(_) | Reading::ByOrder { .. })
}

impl Preview {
    /// `body` starts at the table's first row.
    pub(super) fn of(table: &Table, body: &str) -> Self {
        let mut records = Records::new(table.dialect);
        let cells = |line| records.cells_of_line(line).into_iter().map(excerpt).collect::<Vec<_>>();
        let is_whole = |row: &Vec<String>| row.len() == table.header.len() && !row.concat().is_empty();
        let rows = body.split(['\n', '\r']).take(LINES_TRIED).map(cells).filter(is_whole).take(ROWS_SHOWN).collect();
        let mut preview = Self { header: table.header.clone(), rows, guess: table.columns.clone() };
        if let Some(cell) = preview.unused_dates().filter(|_| !preview.guess.contains(&Some(Column::Taken))) {
            preview.guess[cell] = Some(Column::Taken);
        }
        preview
    }

    fn unused_dates(&self) -> Option<usize> {
        let holds_dates = |cell: usize| self.rows.iter().any(|row| looks_like_a_date(&row[cell]));
        (0..self.header.len()).find(|&cell| self.guess[cell].is_none() && holds_dates(cell))
    }
}

/// A table by its shape alone, with where its header lies. Without a header its columns are numbered from 1.
pub(super) fn table_by_shape(text: &str) -> Option<(Dialect, Vec<String>, std::ops::Range<usize>)> {
    let place = |start: &mut usize, line: &str| {
        Some(
            *start..{
                *start += line.len();
                *start
            },
        )
    };
    let lines = text.split_inclusive(['\n', '\r']).scan(0, place);
    let lines: Vec<_> =
        lines.filter(|line| text[line.clone()].contains(char::is_alphanumeric)).take(LINES_TRIED).collect();
    let shapes = b"|;,\t".iter().copied().filter_map(|delimiter| {
        let mut records = Records::new(Dialect { delimiter });
        let widths: Vec<usize> = lines.iter().map(|line| records.cells_of_line(&text[line.clone()]).len()).collect();
        let shape = |width: usize| (widths.iter().filter(|&&own| own == width).count(), width);
        let (count, width) = widths.iter().copied().filter(|&width| width > 1).map(shape).max()?;
        let first = lines[widths.iter().position(|&own| own == width)?].clone();
        (count > 1).then_some(((count, width), Dialect { delimiter }, first))
    });
    let ((_, width), dialect, first) = shapes.max_by_key(|(shape, ..)| *shape)?;
    let mut records = Records::new(dialect);
    let names = records.cells_of_line(&text[first.clone()]);
    Some(if names.iter().any(|name| looks_like_a_date(name) || name.parse::<f64>().is_ok()) {
        (dialect, (1..=width).map(|number| number.to_string()).collect(), first.start..first.start)
    } else {
        (dialect, names.into_iter().map(str::to_owned).collect(), first)
    })
}
