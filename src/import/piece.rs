//! A stretch of a file, parsed without the rest.

use serde::{Deserialize, Serialize};

use super::{
    Cause, Labels, Layout, Source, event_lines, habits::Evidence, layout::Format, report::Notes, row::Rows, sed_xml,
    table,
};
use crate::collection::Collection;

const LONGEST_RECORD_MB: u64 = 16;

/// Asks for the records that start in `start..stop`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub(super) layout: Layout,
    pub(super) start: u64,
    pub(super) stop: u64,
    /// Otherwise the first record has to be guessed.
    pub(super) starts_at_a_record: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Piece {
    /// None if no record was found to start from.
    pub(super) start: Option<u64>,
    /// Where the next piece must start for the two to fit.
    pub(super) end: u64,
    pub(super) lines: u64,
    pub(super) photos: Collection,
    pub(super) labels: Labels,
    pub(super) row_lines: Vec<u64>,
    pub(super) notes: Notes,
    pub(super) evidence: Evidence,
    /// XML elements or JSON arrays around the photos: opened less closed.
    pub(super) open_elements: i64,
    /// What stopped the reading, on the line after `lines`. It only counts if the start was right.
    pub(super) fault: Option<Cause>,
}

pub(super) struct Window<'a> {
    pub text: &'a str,
    pub stop: usize,
    /// The text reaches the end of the file.
    pub is_last: bool,
}

impl Window<'_> {
    pub fn after_blanks(&self, offset: usize) -> usize {
        self.text.len() - self.text[offset..].trim_ascii_start().len()
    }
}

/// Each holds an offset in the window.
pub(super) enum Stop {
    NeedsMore(usize),
    Fault(usize, Cause),
}

/// The text that `bytes` begin with, and whether it ends at bytes that are not UTF-8.
pub(super) fn leading_text(bytes: &[u8], is_last: bool) -> (&str, bool) {
    match simdutf8::compat::from_utf8(bytes) {
        Ok(text) => (text, false),
        Err(error) => (leading_text(&bytes[..error.valid_up_to()], true).0, is_last || error.error_len().is_some()),
    }
}

pub async fn read_piece(source: &impl Source, job: Job) -> Result<Piece, Cause> {
    // The last record runs past the stop by an unknown length.
    let mut overrun = ((job.stop - job.start) / 64).max(16);
    loop {
        let end = (job.stop + overrun).min(source.size());
        let bytes = source.read(job.start..end).await?;
        let may_ask_for_more = overrun < LONGEST_RECORD_MB << 20;
        if let Some(piece) = parse(&job, &bytes, end == source.size(), may_ask_for_more) {
            return Ok(piece);
        }
        overrun = (overrun * 16).min(LONGEST_RECORD_MB << 20);
    }
}

/// None asks for more bytes.
fn parse(job: &Job, bytes: &[u8], is_last: bool, may_ask_for_more: bool) -> Option<Piece> {
    let inside_a_letter = |byte: &&u8| !job.starts_at_a_record && (0x80..0xc0).contains(*byte);
    let skipped = bytes.iter().take_while(inside_a_letter).count();
    let (text, is_damaged) = leading_text(&bytes[skipped..], is_last);
    let first_record = match &job.layout.format {
        _ if job.starts_at_a_record => Some(0),
        Format::SedXml(_) => sed_xml::guess_start(text),
        Format::Json(json) => json.guess_start(text),
        Format::EventLines => event_lines::guess_start(text),
        Format::Table(layout) => table::guess_start(layout, text),
    };
    let Some(first_record) = first_record else { return Some(Piece::default()) };
    let start = job.start + (skipped + first_record) as u64;
    let text = &text[first_record..];
    let window = Window { text, stop: job.stop.saturating_sub(start) as usize, is_last: is_last && !is_damaged };
    let mut rows = Rows::new(&job.layout, text);
    let outcome = match rows.format() {
        Format::SedXml(owner) => sed_xml::read(owner.as_deref(), &window, &mut rows),
        Format::Json(json) => json.read(&window, &mut rows),
        Format::EventLines => event_lines::read(&window, &mut rows),
        Format::Table(layout) => table::read(layout, &window, &mut rows),
    };
    let (end, fault) = match outcome {
        Ok(end) => (end, None),
        Err(Stop::Fault(at, cause)) => (at, Some(cause)),
        Err(Stop::NeedsMore(_)) if is_damaged => (text.len(), Some(Cause::NotText)),
        Err(Stop::NeedsMore(_)) if may_ask_for_more => return None,
        Err(Stop::NeedsMore(at)) => (at, Some(Cause::RecordTooLong(LONGEST_RECORD_MB))),
    };
    rows.move_to(end);
    Some(Piece { start: Some(start), end: start + end as u64, fault, ..rows.piece })
}
