//! A date spread over columns, such as `date_taken_year` and `date_taken_month`.

use serde::{Deserialize, Serialize};

use super::Column;
use crate::collection::words::run_together;

const PARTS: [&str; 6] = ["year", "month", "day", "hour", "minute", "second"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SplitDate {
    pub column: Column,
    /// From the year on, as far as the table goes.
    pub cells: Vec<usize>,
}

impl SplitDate {
    pub fn find(names: &[&str], column: Column) -> Option<Self> {
        let names: Vec<String> = names.iter().map(|name| run_together(name)).collect();
        let means_it =
            |stem: &str| if stem.is_empty() { column == Column::Taken } else { Column::named(stem) == Some(column) };
        let cell_of = |part: &&str| {
            names
                .iter()
                .position(|name| name.strip_suffix(part).or_else(|| name.strip_prefix(part)).is_some_and(means_it))
        };
        Some(Self { column, cells: PARTS.iter().map_while(cell_of).collect() }).filter(|date| date.cells.len() >= 3)
    }

    /// Empty without a year.
    pub fn joined(&self, row: &[&str]) -> String {
        let parts = self.cells.iter().map_while(|&cell| row.get(cell).filter(|part| !part.is_empty()));
        let parts: Vec<String> = parts
            .zip(["", "-", "-", " ", ":", ":"])
            .map(|(part, mark)| format!("{mark}{:0>2}", part.trim_end_matches(".0")))
            .collect();
        parts.concat() + if parts.len() == 4 { ":00" } else { "" }
    }
}
