//! Objects whose members are named like the columns of a table: SED 2014, ExifTool, a data frame.

use serde_json::Value;

use super::{WRAPPERS, cell};
use crate::import::{Column, exiftool, row::OwnedRow};

pub fn uses(names: &[&str]) -> Vec<(usize, Column)> {
    let by_usual_names =
        || Column::of_header(names).into_iter().enumerate().filter_map(|(at, column)| Some((at, column?))).collect();
    exiftool::uses(names).unwrap_or_else(by_usual_names)
}

/// Matching names is slow, and most records have those of the one before.
#[derive(Default)]
pub struct Reader {
    names: Vec<String>,
    uses: Vec<(usize, Column)>,
}

impl Reader {
    /// The record itself, unless it is an album or a page of photos. An array without times lists one photo's sizes.
    pub fn photos(&mut self, record: &Value) -> Vec<OwnedRow> {
        let listed = WRAPPERS.iter().filter_map(|key| record[key].as_array()).flatten();
        let inner: Vec<OwnedRow> = listed.flat_map(|item| self.photos(item)).collect();
        let own = self.photo(record).filter(|_| inner.iter().all(|photo| photo[Column::Taken].is_empty()));
        own.map_or(inner, |own| vec![own])
    }

    /// None if it says nothing of a photo, or has whole columns as its members.
    fn photo(&mut self, record: &Value) -> Option<OwnedRow> {
        let own = record.as_object()?;
        let is_a_place = |(name, _): &(&String, &Value)| {
            ["location", "geo", "gps", "coordinates", "position"].contains(&name.as_str())
        };
        let place = own.iter().filter(is_a_place).filter_map(|(_, value)| value.as_object()).flatten();
        let degrees = place.filter(|(name, _)| name.starts_with(['l', 'L']) && name.as_str() != "label");
        let (names, values): (Vec<&str>, Vec<&Value>) =
            own.iter().chain(degrees).map(|(name, value)| (name.as_str(), value)).unzip();
        if self.names != names {
            (self.uses, self.names) = (uses(&names), names.into_iter().map(str::to_owned).collect());
        }
        let mut row = OwnedRow::default();
        for &(at, column) in &self.uses {
            let column = match (column, values[at].as_array()) {
                (Column::Tags, Some(_)) => Column::Tag,
                (Column::Id | Column::Taken, Some(_)) => return None,
                _ => column,
            };
            if row[column].trim().is_empty() {
                row[column] = cell(values[at]);
            }
        }
        let tells = |&(_, column): &(usize, Column)| !column.is_label() && !row[column].is_empty();
        self.uses.iter().any(tells).then_some(row)
    }
}
