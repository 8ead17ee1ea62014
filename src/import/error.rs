//! Why a file cannot be read.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Preview;
use crate::progress::Cancelled;

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum Cause {
    #[error("cannot be read: {0}")]
    Unreadable(String),
    #[error("the file is empty")]
    Empty,
    #[error("this is not text, or any other kind of file that eventshed knows")]
    NotText,
    #[error(
        "no known columns; expected XML, JSON, or a table whose header has names such as id, user, taken, lat, lon, \
         title and tags, but the file begins with “{0}”"
    )]
    UnknownLayout(String),
    #[error("it is not clear which column holds what; its columns are {0}")]
    UnsureColumns(String),
    #[error("no table has a column “{0}”")]
    NoSuchColumn(String),
    #[error("the archive cannot be unpacked, and may have been cut short: {0}")]
    Archive(String),
    #[error("the archive unpacks to more than the limit of {0} times its size")]
    Expands(u64),
    #[error("malformed JSON: {0}")]
    Json(String),
    #[error("a table of {0} needs an id column to be joined with photos")]
    NoIdColumn(String),
    #[error("this is not a photo or a video, or it is damaged")]
    NotMedia,
    #[error("nothing here is a photo, a video, or metadata that eventshed knows")]
    NothingKnown,
    #[error("the file holds no photos")]
    NoRows,
    #[error("no row could be used; the first has this fault: {0}")]
    NoUsableRows(String),
    #[error("a quotation mark opens a cell and is never properly closed")]
    OpenQuote,
    #[error("malformed XML: {0}")]
    Xml(String),
    #[error("the file stops before it is complete; it may have been cut short")]
    Truncated,
    #[error("one record is longer than the limit of {0} MB; a quotation mark or tag may be left open")]
    RecordTooLong(u64),
    #[error("the collection is past the limit of {0}")]
    TooLarge(String),
    #[error("no date could be read; the first is “{0}”, where a form such as 2010-02-28 15:11 is expected")]
    NoReadableDate(String),
    #[error("“{0}” could have the day or the month first, and no other date in the file tells which")]
    AmbiguousDates(String),
    #[error("dates are mixed: “{month_first}” has the month first, but “{day_first}” on line {line} has the day first")]
    MixedDates { month_first: String, day_first: String, line: u64 },
    #[error("it has labels but no photos; add the file of photos that they belong to")]
    OnlyLabels,
    #[error("none of its ids is the id of a loaded photo; its first is “{0}”")]
    NoMatchingIds(String),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub struct ImportError {
    pub file: String,
    pub line: Option<u64>,
    pub cause: Cause,
    /// How many records before the fault could be taken all the same.
    pub rows_before: usize,
    /// If saying what the columns are might help.
    pub preview: Option<Box<Preview>>,
}

/// For a caller that may go on after a fault.
#[derive(Debug, thiserror::Error)]
pub(super) enum Stopped {
    #[error(transparent)]
    Import(#[from] ImportError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Stopped {
    pub fn widened<Error: From<ImportError> + From<Cancelled>>(self) -> Error {
        match self {
            Self::Import(error) => error.into(),
            Self::Cancelled(cancelled) => cancelled.into(),
        }
    }
}

impl Cause {
    pub(super) fn means_another_kind_of_file(&self) -> bool {
        matches!(self, Self::Empty | Self::NotText | Self::UnknownLayout(_) | Self::NoRows)
    }

    pub fn in_file(self, file: &str, line: Option<u64>) -> ImportError {
        ImportError { file: file.to_owned(), line, cause: self, rows_before: 0, preview: None }
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(out, "{}, line {line}: {}", self.file, self.cause),
            None => write!(out, "{}: {}", self.file, self.cause),
        }
    }
}

pub(super) const EXCERPT_LENGTH: usize = 60;

/// Enough of a user's text to recognise it in a message, without characters that a terminal would obey.
pub(super) fn excerpt(text: &str) -> String {
    let mut letters = text.trim().chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let mut short: String = letters.by_ref().take(EXCERPT_LENGTH).collect();
    short.extend(letters.next().map(|_| '…'));
    short
}
