//! JSON as a run of objects: one a line, in an array, or just one. Each gives any number of photos.

pub mod flickr;
mod instagram;
mod plain;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Cause, Column, Hints, NoteKind,
    piece::{Stop, Window},
    row::Rows,
};

/// An object whose first array is under one of these only wraps the photos.
const WRAPPERS: [&str; 9] =
    ["photos", "videos", "stories", "images", "pictures", "items", "records", "results", "data"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Dialect {
    Flickr,
    Instagram,
    Plain,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Json {
    dialect: Dialect,
    /// With its quotation marks. Other objects that begin with it are likely to be records too.
    first_key: String,
    is_wrapped: bool,
    hints: Hints,
    /// Of the members of the first records.
    pub names: Vec<String>,
    pub columns: Vec<Column>,
    /// Those among the first records that are not used.
    pub ignored: Vec<String>,
    pub is_from_exiftool: bool,
}

/// Each with the text after its colon.
fn keys(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.match_indices('"').filter_map(|(end, _)| {
        let value = text[end + 1..].trim_start().strip_prefix(':')?.trim_start();
        Some((text[..end].rsplit_once('"')?.1, value))
    })
}

impl Json {
    /// With where its records start. None if `head` is not JSON.
    pub fn of(head: &str, hints: &Hints) -> Option<(Self, usize)> {
        let first = head.trim_start().trim_prefix('[').trim_start();
        first.strip_prefix('{')?.trim_start().strip_prefix('"')?;
        let is_a_remark = |(key, value): &(&str, &str)| Column::named(key).is_none() && !value.starts_with(['[', '{']);
        let is_wrapper = |(key, value): &(&str, &str)| WRAPPERS.contains(key) && value.starts_with('[');
        let wrapped = keys(head)
            .find(|member| !is_a_remark(member))
            .filter(is_wrapper)
            .filter(|_| head.trim_start().starts_with('{'));
        let has_an_object_a_line =
            head.lines().take(2).filter(|line| line.starts_with('{') && line.ends_with('}')).count() == 2;
        let wrapped = wrapped.filter(|_| !has_an_object_a_line);
        let body = wrapped.map_or(head, |(_, array)| array);
        let mut names: Vec<&str> = keys(body).map(|(key, _)| key).collect();
        let first_key = format!("\"{}\"", names.first().unwrap_or(&""));
        names.sort_unstable();
        names.dedup();
        let has = |wanted: &[&str]| wanted.iter().all(|name| names.contains(name));
        let (dialect, columns) = if has(&["uri", "creation_timestamp"]) {
            (Dialect::Instagram, vec![Column::Id, Column::Taken])
        } else if has(&["secret", "server"]) || has(&["photopage", "date_taken"]) {
            let has_dates = names.iter().any(|name| name.contains("taken") || name.contains("upload"));
            (
                Dialect::Flickr,
                [Column::Id, Column::User].into_iter().chain(has_dates.then_some(Column::Taken)).collect(),
            )
        } else {
            (Dialect::Plain, plain::uses(&names, hints).into_iter().map(|(_, column)| column).collect())
        };
        let is_used = |name: &&str| Column::named(name).is_some() || hints.names_any_of(&[name.to_string()]);
        let is_ignored = |name: &&str| dialect == Dialect::Plain && !is_used(name) && !WRAPPERS.contains(name);
        let ignored = names.iter().copied().filter(is_ignored).map(str::to_owned).collect();
        let is_from_exiftool = super::exiftool::uses(&names).is_some();
        let (hints, names) = (hints.clone(), names.into_iter().map(str::to_owned).collect());
        Some((
            Self {
                dialect,
                first_key,
                is_wrapped: wrapped.is_some(),
                hints,
                names,
                columns,
                ignored,
                is_from_exiftool,
            },
            head.len() - body.len(),
        ))
    }

    /// It may be an object inside a record, which the caller finds out.
    pub fn guess_start(&self, text: &str) -> Option<usize> {
        memchr::memchr_iter(b'{', text.as_bytes()).find(|&at| text[at + 1..].trim_start().starts_with(&self.first_key))
    }

    /// Reads the objects that start before the window's stop, and gives the start of the next.
    pub fn read(&self, window: &Window, rows: &mut Rows) -> Result<usize, Stop> {
        let (text, mut at, mut plain) = (window.text, 0, plain::Reader::new(&self.hints));
        loop {
            at = window.after_blanks(at);
            match text.as_bytes().get(at) {
                None if window.is_last => return Ok(at),
                None => return Err(Stop::NeedsMore(at)),
                Some(b'{') if at >= window.stop => return Ok(at),
                Some(b'{') => {
                    let (record, length) = value_at(window, at, &text[at..], 0)?;
                    let photos = match self.dialect {
                        Dialect::Flickr => flickr::photos(&record),
                        Dialect::Instagram => instagram::photos(&record),
                        Dialect::Plain => plain.photos(&record),
                    };
                    rows.move_to(at);
                    photos.iter().for_each(|photo| rows.add(&photo.borrowed()));
                    if photos.is_empty() {
                        rows.note(NoteKind::NotAPhoto, &text[at..at + length]);
                    }
                    at += length;
                }
                Some(b']') if self.is_wrapped => {
                    const OPENING: &str = "{\"\":[";
                    let (rest, length) = value_at(window, at, &format!("{OPENING}{}", &text[at..]), OPENING.len())?;
                    rows.move_to(at);
                    let more = plain.photos(&rest).into_iter().filter(|photo| !photo[Column::Taken].is_empty());
                    more.for_each(|photo| rows.add(&photo.borrowed()));
                    rows.piece.open_elements -= 1;
                    return match window.after_blanks(at + length) {
                        end if end < text.len() => Err(Stop::Fault(end, Cause::Json("more follows its end".into()))),
                        end if window.is_last => Ok(end),
                        _ => Err(Stop::NeedsMore(at)),
                    };
                }
                Some(mark @ (b'[' | b']' | b',')) => {
                    rows.piece.open_elements += i64::from(*mark == b'[') - i64::from(*mark == b']');
                    at += 1;
                }
                Some(_) => return Err(Stop::Fault(at, Cause::Json("a record must begin with {".into()))),
            }
        }
    }
}

/// The value that `text` begins with, and its length. `text` is the window from `at` on, after `added` bytes.
fn value_at(window: &Window, at: usize, text: &str, added: usize) -> Result<(Value, usize), Stop> {
    let first_value = |text: &str| {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
        Some(values.next()?.map(|value| (value, values.byte_offset() - added)))
    };
    let outcome = match first_value(text) {
        Some(Err(error)) if error.is_syntax() => first_value(&without_nans(text)),
        outcome => outcome,
    };
    match outcome {
        Some(Ok(found)) => Ok(found),
        Some(Err(error)) if !error.is_eof() => {
            let line_start: usize =
                window.text[at..].split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            Err(Stop::Fault(at + line_start, Cause::Json(error.to_string().split(" at line").take(1).collect())))
        }
        _ if window.is_last => Err(Stop::Fault(at, Cause::Truncated)),
        _ => Err(Stop::NeedsMore(at)),
    }
}

/// The object that `text` begins with. Python writes a missing value as NaN, which becomes an empty text of that length.
fn without_nans(text: &str) -> String {
    let (mut object, mut depth, mut is_quoted, mut is_escaped) = (String::new(), 0, false, false);
    for letter in text.chars() {
        object.push(letter);
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '{' => depth += 1,
            '}' if depth == 1 => return object,
            '}' => depth -= 1,
            'N' if object.ends_with("NaN") => object.replace_range(object.len() - 3.., "\"\" "),
            _ => {}
        }
    }
    // The text may end in the middle of one.
    object.trim_end_matches(['N', 'a']).to_owned()
}

/// A value as a cell. An object stands for its main member, and an array for its items, one a line.
fn cell(value: &Value) -> String {
    const MAIN: [&str; 9] = ["_content", "nsid", "username", "name", "tag", "title", "timestamp", "$date", "id"];
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join("\n"),
        Value::Object(members) => MAIN.iter().find_map(|key| members.get(*key)).map(cell).unwrap_or_default(),
        number_or_truth => number_or_truth.to_string(),
    }
}

/// The first that is filled, of members named by JSON pointers with spaces between.
fn first_of(value: &Value, pointers: &str) -> String {
    pointers
        .split(' ')
        .filter_map(|pointer| value.pointer(pointer))
        .map(cell)
        .find(|cell| !cell.is_empty())
        .unwrap_or_default()
}
