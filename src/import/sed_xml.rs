//! The XML of the MediaEval Social Event Detection task, of Div400 and of Flickr's API: `<photo>` elements, with fields
//! as attributes or children.

use std::{borrow::Cow, io::BufRead};

use quick_xml::{
    Reader,
    escape::resolve_xml_entity,
    events::{BytesRef, Event, attributes::Attributes},
};

use super::{
    Cause,
    columns::Column,
    error::excerpt,
    piece::{Stop, Window},
    row::{Row, Rows},
};
use crate::collection::{TAG_BREAK, is_same};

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
        let is_empty = matches!(event, Event::Empty(_));
        match event {
            Event::Start(tag) | Event::Empty(tag) => {
                let at = after - tag.len() - if is_empty { "</>".len() } else { "<>".len() };
                let content = &window.text[at + 1..at + 1 + tag.len()];
                let name = &content[..tag.name().0.len()];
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
                photo.open(name, Attributes::new(content, name.len())).map_err(fault)?;
                if is_empty {
                    photo.close(name).map_err(fault)?;
                }
            }
            Event::End(tag) if is_inside => photo.close(tag.name().0).map_err(fault)?,
            Event::End(_) => {
                rows.piece.open_elements -= 1;
                continue;
            }
            Event::Text(text) => photo.append(text.into_inner()),
            Event::CData(text) => photo.append(text.into_inner()),
            Event::GeneralRef(reference) => photo.append(resolved(&reference)),
            _ => {}
        }
        if photo.is_in_a_part && photo.open.len() <= 1 {
            let repeated = photo.end_part(window.text, after);
            reader.stream().consume(repeated);
        }
        if photo.open.is_empty() && photo.finished > 0 {
            rows.move_to(photo_start);
            photo.add_to(rows, owner);
        }
    }
}

/// Entities from a DTD are never expanded.
fn resolved(reference: &BytesRef) -> Cow<'static, str> {
    match (resolve_xml_entity(reference), reference.resolve_char_ref()) {
        (Some(text), _) => text.into(),
        (_, Ok(Some(letter))) => letter.to_string().into(),
        _ => format!("&{};", &**reference).into(),
    }
}

fn append<'a>(text: &mut Cow<'a, str>, more: Cow<'a, str>) {
    if text.is_empty() { *text = more } else { text.to_mut().push_str(&more) }
}

/// What a `<photo>` tag says itself, or one of its children does.
#[derive(Default)]
struct Part<'a> {
    /// Of a child: all since the end of the part before it.
    markup: &'a str,
    fields: Vec<(Column, Cow<'a, str>)>,
}

impl<'a> Part<'a> {
    fn has(&self, column: Column) -> bool {
        self.fields.iter().any(|(own, text)| *own == column && !text.is_empty())
    }

    fn field(&mut self, column: Column) -> &mut Cow<'a, str> {
        let at = self.fields.iter().position(|(own, _)| *own == column).unwrap_or_else(|| {
            self.fields.push((column, Cow::default()));
            self.fields.len() - 1
        });
        &mut self.fields[at].1
    }
}

#[derive(Default)]
struct PhotoElement<'a> {
    /// The finished ones, then any that is being read, then those left from earlier photos.
    parts: Vec<Part<'a>>,
    finished: usize,
    is_in_a_part: bool,
    last_part_end: usize,
    /// The open elements, each with the field that its text goes to.
    open: Vec<(&'a str, Option<Column>)>,
    names: KnownNames<'a>,
}

impl<'a> PhotoElement<'a> {
    fn open(&mut self, name: &'a str, mut attributes: Attributes<'a>) -> Result<(), String> {
        if self.open.len() > DEEPEST {
            return Err(format!("elements are nested deeper than the limit of {DEEPEST}"));
        }
        if self.parts.len() == self.finished {
            self.parts.push(Part::default());
        }
        let (part, is_root) = (&mut self.parts[self.finished], self.open.is_empty());
        if !std::mem::replace(&mut self.is_in_a_part, true) {
            part.fields.clear();
        }
        let outer = self.open.last().and_then(|&(_, field)| field);
        let field = match (self.names.column(name), outer) {
            (Some(Column::Tag), _) => Some(Column::Tag),
            // Markup inside a field, such as <b> in a description, stays part of that field.
            (_, Some(outer)) => Some(outer),
            (own, None) => own.filter(|&own| !is_root && !part.has(own)),
        };
        self.open.push((name, field));
        for attribute in attributes.with_checks(false) {
            let attribute =
                attribute.map_err(|_| format!("an attribute of <{}> is not name=\"value\"", excerpt(name)))?;
            let Some(column) = self.names.column(attribute.key.0) else { continue };
            let counts = is_root || matches!(name, "owner" | "dates") || matches!(column, Column::Lat | Column::Lon);
            if counts && !part.has(column) {
                *part.field(column) = match quick_xml::escape::unescape(&attribute.value) {
                    Ok(Cow::Owned(unescaped)) => unescaped.into(),
                    // An entity that XML does not define, or a bare `&`, is text.
                    _ => attribute.value,
                };
            }
        }
        Ok(())
    }

    fn close(&mut self, name: &str) -> Result<(), String> {
        match self.open.pop() {
            Some((opened, _)) if !is_same(opened, name) => {
                Err(format!("<{}> is closed by </{}>", excerpt(opened), excerpt(name)))
            }
            Some((_, Some(Column::Tag))) => {
                self.parts[self.finished].field(Column::Tag).to_mut().push(TAG_BREAK);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn wants_text(&self) -> bool {
        let has_begun = |field: Column| field != Column::Tags || self.parts[self.finished].has(field);
        self.open.last().and_then(|&(_, field)| field).is_some_and(has_begun)
    }

    fn append(&mut self, text: Cow<'a, str>) {
        if let Some(&(_, Some(field))) = self.open.last() {
            append(self.parts[self.finished].field(field), text);
        }
    }

    /// Neighbouring photos mostly repeat their children word for word. This takes those that follow `end` as they
    /// were, and gives their length.
    fn end_part(&mut self, text: &'a str, end: usize) -> usize {
        self.parts[self.finished].markup = &text[self.last_part_end..end];
        (self.finished, self.last_part_end, self.is_in_a_part) = (self.finished + 1, end, false);
        while let Some(Part { markup, .. }) = self.parts.get(self.finished).filter(|_| !self.open.is_empty())
            && memchr::arch::all::is_prefix(&text.as_bytes()[self.last_part_end..], markup.as_bytes())
        {
            self.last_part_end += markup.len();
            self.finished += 1;
        }
        self.last_part_end - end
    }

    /// Each field is that of the first part that has it, but tags add up.
    fn add_to(&mut self, rows: &mut Rows, owner: Option<&str>) {
        let (mut row, mut tags) = (Row::default(), Cow::default());
        row[Column::User] = owner.unwrap_or_default();
        for (column, text) in self.parts[..std::mem::take(&mut self.finished)].iter().flat_map(|part| &part.fields) {
            if *column == Column::Tag {
                append(&mut tags, text.as_ref().into());
            } else if row[*column].is_empty() {
                row[*column] = text.trim();
            }
        }
        row[Column::Tag] = tags.trim();
        rows.add(&row);
    }
}

/// A file uses a dozen names, millions of times.
#[derive(Default)]
struct KnownNames<'a>(Vec<(&'a str, Option<Column>)>);

impl<'a> KnownNames<'a> {
    fn column(&mut self, name: &'a str) -> Option<Column> {
        if let Some((_, column)) = self.0.iter().find(|(known, _)| is_same(known, name)) {
            return *column;
        }
        let column = Column::named(name).filter(|column| !column.is_label());
        if self.0.len() < 64 {
            self.0.push((name, column));
        }
        column
    }
}
