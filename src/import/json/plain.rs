//! Objects whose members are named like the columns of a table: SED 2014, ExifTool, a data frame.

use serde_json::Value;

use super::{WRAPPERS, cell};
use crate::import::{Column, Hints, exiftool, row::OwnedRow};

const MOST_KNOWN: usize = 32;

/// Each member that is used, with its field.
type Uses = Vec<(usize, Column)>;

pub fn uses(names: &[&str], hints: &Hints) -> Uses {
    exiftool::uses(names).unwrap_or_else(|| {
        let mut columns = Column::of_header(names);
        hints.overrule(&names.iter().copied().map(str::to_owned).collect::<Vec<_>>(), &mut columns);
        columns.into_iter().enumerate().filter_map(|(at, column)| Some((at, column?))).collect()
    })
}

/// Matching names is slow, and a file has few different sets of them.
pub struct Reader<'a> {
    hints: &'a Hints,
    known: Vec<(Vec<String>, Uses)>,
}

impl<'a> Reader<'a> {
    pub fn new(hints: &'a Hints) -> Self {
        Self { hints, known: Vec::new() }
    }

    fn uses(&mut self, names: &[&str]) -> &[(usize, Column)] {
        let at = self.known.iter().position(|(known, _)| known == names).unwrap_or_else(|| {
            self.known.truncate(MOST_KNOWN);
            self.known.insert(0, (names.iter().copied().map(str::to_owned).collect(), uses(names, self.hints)));
            0
        });
        &self.known[at].1
    }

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
        let (uses, mut row) = (self.uses(&names), OwnedRow::default());
        for &(at, column) in uses {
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
        uses.iter().any(tells).then_some(row)
    }
}
