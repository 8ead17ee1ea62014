//! What the user says about files that do not explain themselves.

use serde::{Deserialize, Serialize};

use super::{Column, DateOrder};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "command", derive(clap::Args), command(next_help_heading = "Reading the files"))]
pub struct Hints {
    /// Which column holds a field, such as taken=Shot or ignore=Date; by number in a table without a header
    #[cfg_attr(feature = "command", arg(long = "column", value_name = "FIELD=NAME", value_parser = field_and_name))]
    pub columns: Vec<(Option<Column>, String)>,
    /// How to read 01/02/2024 in a file that has no date that tells
    #[cfg_attr(feature = "command", arg(long, value_name = "ORDER"))]
    pub date_order: Option<DateOrder>,
    /// How dates are written, such as "%d_%m_%Y %Hh%M"
    #[cfg_attr(feature = "command", arg(long, value_name = "FORMAT"))]
    pub date_format: Option<String>,
    /// What stands between tags
    #[cfg_attr(feature = "command", arg(long, value_name = "CHARACTER"))]
    pub tag_separator: Option<char>,
    /// Take the records before the fault in a broken file, instead of failing
    #[cfg_attr(feature = "command", arg(long = "accept-partial"))]
    pub accepts_partial: bool,
    /// As for a score; then nobody is asked which column holds them.
    #[cfg_attr(feature = "command", arg(skip))]
    pub needs_no_dates: bool,
}

impl Hints {
    pub(super) fn names_any_of(&self, header: &[String]) -> bool {
        self.columns.iter().any(|(_, name)| position(header, name).is_some())
    }

    /// A field that the user gives to one column is taken from any other.
    pub(super) fn overrule(&self, header: &[String], columns: &mut [Option<Column>]) {
        for (cell, field) in self.columns.iter().filter_map(|(field, name)| Some((position(header, name)?, *field))) {
            columns.iter_mut().filter(|own| **own == field).for_each(|own| *own = None);
            columns[cell] = field;
        }
    }
}

pub(super) fn position(header: &[String], name: &str) -> Option<usize> {
    header.iter().position(|own| own.to_lowercase() == name.trim().to_lowercase())
}

#[cfg(feature = "command")]
fn field_and_name(text: &str) -> Result<(Option<Column>, String), String> {
    let (field, name) = text.split_once('=').ok_or("expected a field, then = and a column's name")?;
    let fields = Column::CHOOSABLE.map(|(column, _)| column.usual_name()).join(", ");
    let column = Column::named(field).ok_or(format!("the fields are {fields} and ignore"));
    Ok((if field == "ignore" { None } else { Some(column?) }, name.to_owned()))
}
