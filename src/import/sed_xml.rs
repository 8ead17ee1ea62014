//! The XML of the MediaEval Social Event Detection task, of Div400 and of Flickr's API: `<photo>` elements, with fields
//! as attributes or children.

use std::io::BufRead;

use quick_xml::{
    Reader,
    escape::resolve_xml_entity,
    events::{BytesRef, BytesStart, Event},
};

use super::{
    Cause,
    columns::{COLUMN_COUNT, Column},
    error::excerpt,
    piece::{Stop, Window},
    row::{Row, Rows},
};
use crate::collection::TAG_BREAK;

/// As for JSON.
const DEEPEST: usize = 128;

/// The first `<photo`. It may lie inside a comment or CDATA, which the caller finds out.
pub fn guess_start(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'<', bytes).find(|&at| {
        bytes.get(at + 1..at + 7).is_some_and(|name| is_photo(&name[..5]) && b" \t\r\n>/".contains(&name[5]))
    })
}

pub fn album_owner(head: &str) -> Option<String> {
    let album = &head[head[..guess_start(head)?].find("<photoset ")?..];
    let Ok(Event::Start(tag)) = Reader::from_str(album).read_event() else { return None };
    Some(tag.attributes().flatten().find(|attribute| attribute.key.0 == "owner")?.value.into_owned())
}

fn is_photo(name: &[u8]) -> bool {
    name.eq_ignore_ascii_case(b"photo")
}

/// Reads the photos that start before the window's stop, and gives the start of the next.
pub fn read(owner: Option<&str>, window: &Window, rows: &mut Rows) -> Result<usize, Stop> {
    let mut reader = Reader::from_str(window.text);
    // A piece closes elements that another piece opened, so nesting is checked here instead.
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
    let mut photo = PhotoElement::default();
    let mut photo_start = 0;
    loop {
        // Indentation would double the number of events.
        reader.config_mut().trim_text_start = !photo.wants_text();
        let before = reader.buffer_position() as usize;
        let fault = |cause: String| Stop::Fault(window.after_blanks(before), Cause::Xml(cause));
        let event = match reader.read_event() {
            Ok(Event::Eof) | Err(quick_xml::Error::Syntax(_)) if !window.is_last => {
                return Err(Stop::NeedsMore(photo_start));
            }
            Ok(Event::Eof) if photo.open.is_empty() => return Ok(window.text.len()),
            Ok(Event::Eof) => return Err(Stop::Fault(before, Cause::Truncated)),
            Err(_) if !window.text[before..].contains('>') => return Err(Stop::Fault(before, Cause::Truncated)),
            other => other.map_err(|error| fault(error.to_string()))?,
        };
        let (after, is_inside) = (reader.buffer_position() as usize, !photo.open.is_empty());
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                let is_empty = matches!(event, Event::Empty(_));
                let at = after - tag.len() - if is_empty { "</>".len() } else { "<>".len() };
                let name = &window.text[at + 1..at + 1 + tag.name().0.len()];
                match (is_photo(name.as_bytes()), is_inside) {
                    (true, true) => return Err(fault("a <photo> begins before the last one has ended".into())),
                    (true, false) if at >= window.stop => return Ok(at),
                    (true, false) => photo_start = at,
                    (false, true) => {}
                    (false, false) => {
                        rows.piece.open_elements += i64::from(!is_empty);
                        continue;
                    }
                }
                photo.open(name, tag).map_err(fault)?;
                if is_empty {
                    photo.close(name).map_err(fault)?;
                } else if let Some(length) = photo.repeated_tags(window.text, after) {
                    reader.stream().consume(length);
                }
            }
            Event::End(tag) if is_inside => {
                photo.remember_tags(window.text, after - tag.len() - "</>".len());
                photo.close(tag.name().0).map_err(fault)?;
            }
            Event::End(_) => {
                rows.piece.open_elements -= 1;
                continue;
            }
            Event::Text(text) if is_inside => photo.append(text),
            Event::CData(text) if is_inside => photo.append(text),
            Event::GeneralRef(reference) if is_inside => photo.append_reference(reference),
            _ => continue,
        }
        if photo.open.is_empty() {
            rows.move_to(photo_start);
            let mut row = Row(std::array::from_fn(|column| photo.fields[column].trim()));
            row[Column::User] = owner.unwrap_or(row[Column::User]);
            rows.add(&row);
            photo.fields.iter_mut().for_each(String::clear);
        }
    }
}

#[derive(Default)]
struct PhotoElement<'a> {
    fields: [String; COLUMN_COUNT],
    /// The open elements, each with the field that its text goes to.
    open: Vec<(&'a str, Option<Column>)>,
    names: KnownNames,
    /// Where the content of `<tags>` began, while it is being parsed.
    tags_start: Option<usize>,
    /// The content of the last `<tags>`, and the tags that it gave.
    last_tags: (&'a str, String),
}

impl<'a> PhotoElement<'a> {
    fn open(&mut self, name: &'a str, tag: &BytesStart) -> Result<(), String> {
        if self.open.len() > DEEPEST {
            return Err(format!("elements are nested deeper than the limit of {DEEPEST}"));
        }
        let is_root = self.open.is_empty();
        let outer = self.open.last().and_then(|&(_, field)| field);
        let field = match (self.names.column(name), outer) {
            (Some(Column::Tag), _) => Some(Column::Tag),
            // Markup inside a field, such as <b> in a description, stays part of that field.
            (_, Some(outer)) => Some(outer),
            (own, None) => own.filter(|&own| !is_root && self.fields[own as usize].is_empty()),
        };
        self.open.push((name, field));
        if tag.attributes_raw().is_empty() {
            return Ok(());
        }
        for attribute in tag.attributes().with_checks(false) {
            let attribute =
                attribute.map_err(|_| format!("an attribute of <{}> is not name=\"value\"", excerpt(name)))?;
            let Some(column) = self.names.column(attribute.key.0) else { continue };
            let value = &mut self.fields[column as usize];
            if value.is_empty()
                && (is_root || matches!(name, "owner" | "dates") || matches!(column, Column::Lat | Column::Lon))
            {
                // An entity that XML does not define, or a bare `&`, is text.
                value.push_str(quick_xml::escape::unescape(&attribute.value).as_deref().unwrap_or(&attribute.value));
            }
        }
        Ok(())
    }

    fn close(&mut self, name: &str) -> Result<(), String> {
        match self.open.pop() {
            Some((opened, _)) if opened != name => {
                Err(format!("<{}> is closed by </{}>", excerpt(opened), excerpt(name)))
            }
            Some((_, Some(Column::Tag))) => {
                self.fields[Column::Tag as usize].push(TAG_BREAK);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn wants_text(&self) -> bool {
        let has_begun = |field: Column| field != Column::Tags || !self.fields[field as usize].is_empty();
        self.open.last().and_then(|&(_, field)| field).is_some_and(has_begun)
    }

    /// Tags are most of a file's markup, and neighbours mostly share them. If a `<tags>` opened just before `at` and
    /// repeats the last one, this takes its tags and gives the length to pass over.
    fn repeated_tags(&mut self, text: &str, at: usize) -> Option<usize> {
        let tags = &mut self.fields[Column::Tag as usize];
        if !matches!(self.open[..], [_, (_, Some(Column::Tags))]) || !tags.is_empty() {
            return None;
        }
        let (markup, last) = &self.last_tags;
        if text[at..].strip_prefix(markup).is_some_and(|rest| rest.starts_with("</")) {
            tags.push_str(last);
            return Some(markup.len());
        }
        self.tags_start = Some(at);
        None
    }

    fn remember_tags(&mut self, text: &'a str, end: usize) {
        let start = self.tags_start.take_if(|_| self.open.len() == 2);
        if let Some(start) = start.filter(|_| self.fields[Column::Tags as usize].is_empty()) {
            self.last_tags.0 = &text[start..end];
            self.last_tags.1.clone_from(&self.fields[Column::Tag as usize]);
        }
    }

    fn append(&mut self, text: &str) {
        if let Some(&(_, Some(field))) = self.open.last() {
            self.fields[field as usize].push_str(text);
        }
    }

    /// Entities from a DTD are never expanded.
    fn append_reference(&mut self, reference: &BytesRef) {
        match (resolve_xml_entity(reference), reference.resolve_char_ref()) {
            (Some(text), _) => self.append(text),
            (_, Ok(Some(letter))) => self.append(letter.encode_utf8(&mut [0; 4])),
            _ => self.append(&format!("&{};", &**reference)),
        }
    }
}

/// A file uses a dozen names, millions of times.
#[derive(Default)]
struct KnownNames(Vec<(String, Option<Column>)>);

impl KnownNames {
    fn column(&mut self, name: &str) -> Option<Column> {
        if let Some((_, column)) = self.0.iter().find(|(known, _)| known == name) {
            return *column;
        }
        let column = Column::named(name).filter(|column| !column.is_label());
        if self.0.len() < 64 {
            self.0.push((name.to_owned(), column));
        }
        column
    }
}
