//! What was read from each file, and what was skipped or repaired.

use serde::{Deserialize, Serialize};

use super::error::{EXCERPT_LENGTH, excerpt};

/// Rows past this many of one kind are counted but not listed.
const MOST_EXAMPLES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum NoteKind {
    UnreadableFile,
    OtherFile,
    AboveHeader,
    RepeatedHeader,
    ExtraCells,
    NotARow,
    NotAPhoto,
    Broken,
    NoId,
    UnknownPhoto,
    ConflictingLabel,
    Repeated,
    MissingCells,
    StrayQuote,
    NumberedId,
    UnreadableTaken,
    UnreadableUpload,
    NoTaken,
    UnreadablePlace,
    PlaceOutOfRange,
    ZeroPlace,
    RepeatedFile,
    DatedByName,
}

impl NoteKind {
    pub fn skips_the_row(self) -> bool {
        self <= Self::ConflictingLabel
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::UnreadableFile => "it cannot be read, or is not the photo or video that its name says",
            Self::OtherFile => "not a photo, a video or metadata that eventshed knows",
            Self::RepeatedFile => "a copy or another form of a photo in another file, so counted once",
            Self::DatedByName => "no date inside; dated by its name",
            Self::AboveHeader => "text above the header",
            Self::RepeatedHeader => "the header again",
            Self::ExtraCells => "more cells than the header has, so its columns cannot be told apart",
            Self::NotARow => "a line of text that is not a row of the table",
            Self::NotAPhoto => "an object that is not the record of one photo",
            Self::Broken => "the file is broken here, and nothing after this was read",
            Self::NoId => "no id to join it by",
            Self::UnknownPhoto => "no loaded photo has this id",
            Self::ConflictingLabel => "an earlier row gives this photo another label",
            Self::Repeated => "same id, user and time as an earlier record, so counted once",
            Self::MissingCells => "fewer cells than the header has; the rest taken as empty",
            Self::StrayQuote => "a stray quotation mark, read as text",
            Self::NumberedId => "no id; given its row number",
            Self::UnreadableTaken => "the time taken is not a date; kept without it",
            Self::UnreadableUpload => "the upload time is not a date; kept without it",
            Self::NoTaken => "no time taken; placed by its upload time, if it has one",
            Self::UnreadablePlace => "the place is not a pair of numbers; kept without it",
            Self::PlaceOutOfRange => "the place is out of range; kept without it",
            Self::ZeroPlace => "0, 0 taken to mean no place",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// 0 where the note is about a whole file, whose path is the value.
    pub line: u64,
    pub value: String,
}

impl Example {
    pub fn new(line: u64, value: &str) -> Self {
        Self { line, value: excerpt(value) }
    }

    pub fn after(self, lines_before: u64) -> Self {
        Self { line: self.line + lines_before, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub kind: NoteKind,
    pub count: usize,
    pub examples: Vec<Example>,
}

impl Note {
    pub fn is_about_files(&self) -> bool {
        self.examples.iter().all(|example| example.line == 0)
    }

    /// `3 rows skipped: the header again`
    pub fn summary(&self) -> String {
        let action = if self.kind.skips_the_row() { "skipped" } else { "repaired" };
        let noun = if self.is_about_files() { "file" } else { "row" };
        format!("{} {action}: {}", counted(self.count, noun), self.kind.reason())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes(Vec<Note>);

impl Notes {
    fn of_kind(&mut self, kind: NoteKind) -> &mut Note {
        let index = self.0.binary_search_by_key(&kind, |note| note.kind).unwrap_or_else(|index| {
            self.0.insert(index, Note { kind, count: 0, examples: Vec::new() });
            index
        });
        &mut self.0[index]
    }

    pub fn add(&mut self, kind: NoteKind, line: u64, value: &str) {
        let note = self.of_kind(kind);
        note.count += 1;
        if note.examples.len() < MOST_EXAMPLES {
            note.examples.push(Example::new(line, value));
        }
    }

    pub fn add_file(&mut self, kind: NoteKind, path: &str) {
        // The end of a long path is what tells it from others.
        let tail = super::paths::tails(path).find(|tail| tail.chars().count() <= EXCERPT_LENGTH);
        self.add(kind, 0, tail.unwrap_or(super::paths::file_name(path)));
    }

    pub fn append(&mut self, later: Notes, lines_before: u64) {
        for added in later.0 {
            let note = self.of_kind(added.kind);
            note.count += added.count;
            note.examples.extend(added.examples.into_iter().map(|example| example.after(lines_before)));
            note.examples.truncate(MOST_EXAMPLES);
        }
    }

    pub fn remove(&mut self, kind: NoteKind) {
        self.0.retain(|note| note.kind != kind);
    }

    pub fn get(&self, kind: NoteKind) -> Option<&Note> {
        self.0.iter().find(|note| note.kind == kind)
    }

    pub fn all(&self) -> &[Note] {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileKind {
    /// One row a photo.
    Records,
    /// Tags or other text for the photos of another file.
    Text,
    Labels,
    /// Photos and videos, one a file.
    Pictures,
    /// Files that were not read.
    LeftOut,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileReport {
    pub name: String,
    pub kind: FileKind,
    pub rows: usize,
    pub ignored_columns: Vec<String>,
    /// A file of records in which no column was recognised as a time.
    pub lacks_times: bool,
    /// For pictures: how many records are left that none of them belongs to.
    pub records_without_a_file: usize,
    /// If it is not UTF-8.
    pub encoding: Option<String>,
    pub notes: Notes,
}

impl FileReport {
    pub fn summary(&self) -> String {
        match self.kind {
            FileKind::Records => format!("{} read", counted(self.rows, "photo")),
            FileKind::Text => format!("{} of text read", counted(self.rows, "row")),
            FileKind::Pictures => format!("{} read", counted(self.rows, "file")),
            FileKind::LeftOut => "not read".to_owned(),
            FileKind::Labels => format!("{} read", counted(self.rows, "label")),
        }
    }

    /// What the user should know about the file's columns.
    pub fn remarks(&self) -> Vec<String> {
        let no_times = "no column of times was found; name it “taken” if there is one".to_owned();
        let ignored = format!("columns not used: {}", excerpt(&self.ignored_columns.join(", ")));
        let fileless = format!("no file was found for {}", counted(self.records_without_a_file, "record"));
        [
            self.encoding.as_ref().map(|encoding| format!("read as {encoding}")),
            (self.records_without_a_file > 0).then_some(fileless),
            self.lacks_times.then_some(no_times),
            (!self.ignored_columns.is_empty()).then_some(ignored),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// `64,986`
pub fn grouped_digits(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped_digits(number / 1000), number % 1000),
    }
}

/// `1 photo`, `64,986 photos`
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped_digits(number), if number == 1 { "" } else { "s" })
}
