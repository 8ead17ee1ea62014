//! One whole file, put together from pieces that are parsed side by side.

use futures::{StreamExt, stream};

use super::{
    Cause, FileKind, FileReport, Hints, ImportError, Job, Labels, Layout, MemoryFile, NoteKind, Picture, Piece, Source,
    columns::Column,
    error::{Stopped, excerpt},
    grouped_digits,
    layout::{Format, Head},
    piece::{leading_text, read_piece},
    text,
};
use crate::{
    collection::{Collection, Room},
    progress::{Cancelled, Progress, Stage},
};

const HEAD_BYTES: u64 = 64 << 10;
const MOST_ROWS: usize = 50_000_000;
const MOST_OTHER_ENCODING_MB: u64 = 1000;
const MOST_TEXT_GB: usize = 1;

#[derive(Clone, Debug)]
pub struct Contents {
    pub report: FileReport,
    pub photos: Collection,
    pub labels: Labels,
    /// Of a table; or the names of JSON members.
    pub(super) header: Vec<String>,
    /// The line on which each photo or label starts.
    pub row_lines: Vec<u64>,
    /// For [`FileKind::Pictures`], the file of each photo.
    pub pictures: Vec<Picture>,
    /// It lay in a folder of photos, and may have nothing to do with them.
    pub may_be_a_stray: bool,
    pub joined: Option<super::saved::JoinedLabels>,
    /// For the pictures of a result file, the keys of all its photos.
    pub(super) restored_keys: Vec<u64>,
}

impl Contents {
    /// For many small files that are reported as one.
    pub(super) fn gathering(name: &str, kind: FileKind) -> Self {
        let report = FileReport {
            name: name.to_owned(),
            kind,
            rows: 0,
            ignored_columns: Vec::new(),
            records_without_a_file: 0,
            lacks_times: false,
            encoding: None,
            notes: Default::default(),
        };
        Self {
            report,
            photos: Collection::default(),
            labels: Labels::default(),
            header: Vec::new(),
            row_lines: Vec::new(),
            pictures: Vec::new(),
            may_be_a_stray: false,
            joined: None,
            restored_keys: Vec::new(),
        }
    }

    pub(super) fn count_row(&mut self) {
        self.report.rows += 1;
        self.row_lines.push(0);
    }

    pub(super) fn leave_out(&mut self, why: NoteKind, path: &str) {
        self.report.notes.add_file(why, path);
    }
}

pub async fn read_file<Error: From<ImportError> + From<Cancelled>>(
    source: &impl Source,
    hints: &Hints,
    progress: &impl Progress,
) -> Result<Contents, Error> {
    match read_utf8(source, hints, progress).await {
        Err(Stopped::Import(ImportError { cause: Cause::NotText, .. })) => {
            let (file, encoding) =
                as_utf8(source, source.size()).await.map_err(|cause| cause.in_file(source.name(), None))?;
            let mut contents = read_utf8(&file, hints, progress).await.map_err(Stopped::widened::<Error>)?;
            contents.report.encoding = Some(encoding.to_owned());
            Ok(contents)
        }
        outcome => outcome.map_err(Stopped::widened),
    }
}

/// Its first bytes, with the name of the encoding that they were in.
async fn as_utf8(source: &impl Source, bytes: u64) -> Result<(MemoryFile, &'static str), Cause> {
    if text::decode(&source.read(0..bytes.min(HEAD_BYTES)).await?).0.contains('\0') {
        return Err(Cause::NotText);
    }
    if bytes > MOST_OTHER_ENCODING_MB << 20 {
        return Err(Cause::TooLarge(format!("{MOST_OTHER_ENCODING_MB} MB for a file that is not UTF-8")));
    }
    let bytes = source.read(0..bytes).await?;
    let (text, encoding) = text::decode(&bytes);
    Ok((MemoryFile::new(source.name(), text.into_owned()), encoding.name()))
}

async fn read_utf8(source: &impl Source, hints: &Hints, progress: &impl Progress) -> Result<Contents, Stopped> {
    let in_file = |cause: Cause| cause.in_file(source.name(), None);
    let (head, before_body) = read_head(source, hints).await.map_err(in_file)?;
    let (is_unsure, Head { mut layout, preview, .. }) = (head.is_unsure(hints), head);
    let header = layout.header().to_vec();
    let with_preview = |error| ImportError { preview: preview.clone().map(Box::new), ..error };
    if is_unsure {
        let names: Vec<String> = header.iter().take(30).map(|name| format!("“{}”", excerpt(name))).collect();
        return Err(with_preview(in_file(Cause::UnsureColumns(names.join(", ")))).into());
    }
    // The first rows nearly always show a file's habits, which saves reading it twice.
    let (start, stop) = (before_body.end, (before_body.end + HEAD_BYTES / 4).min(source.size()));
    let first_rows = read_piece(source, Job { layout: layout.clone(), start, stop, starts_at_a_record: true });
    layout.habits = first_rows.await.map_err(in_file)?.evidence.habits(hints.date_order);
    loop {
        let mut whole = read_body(source, &layout, before_body.clone(), progress).await?;
        if let Some(cause) = whole.fault.take() {
            let (line, rows_before) = (whole.lines + 1, whole.row_lines.len());
            if !hints.accepts_partial || rows_before == 0 || cause == Cause::NotText {
                return Err(ImportError { rows_before, ..cause.in_file(source.name(), Some(line)) }.into());
            }
            whole.notes.add(NoteKind::Broken, line, &cause.to_string());
        }
        if let Some((line, cause)) = whole.evidence.open_question(hints.date_order) {
            return Err(cause.in_file(source.name(), Some(line)).into());
        }
        let habits = whole.evidence.habits(hints.date_order);
        if std::mem::replace(&mut layout.habits, habits) == habits {
            return match finish(source.name(), &layout, whole) {
                Err(error) if matches!(error.cause, Cause::NoReadableDate(_)) => Err(with_preview(error).into()),
                outcome => Ok(Contents { header, ..outcome? }),
            };
        }
    }
}

/// Whether its rows could be joined with pictures, and would add something.
pub(super) async fn names_photos(source: &impl Source, hints: &Hints) -> bool {
    let head = async { read_head(&as_utf8(source, source.size().min(HEAD_BYTES)).await?.0, hints).await };
    let is_a_name = |column| matches!(column, Column::Id | Column::Address);
    head.await
        .is_ok_and(|(head, _)| head.layout.has_any(is_a_name) && head.layout.has_any(|column| column != Column::Id))
}

/// With a piece without rows that ends where they begin.
async fn read_head(source: &impl Source, hints: &Hints) -> Result<(Head, Piece), Cause> {
    let bytes = source.read(0..source.size().min(HEAD_BYTES)).await?;
    let (text, is_damaged) = leading_text(&bytes, false);
    if is_damaged {
        return Err(Cause::NotText);
    }
    let head = Head::read(text, hints).map_err(|cause| if text.contains('\0') { Cause::NotText } else { cause })?;
    let lines = memchr::memchr_iter(head.layout.line_end, &bytes[..head.body_start]).count() as u64;
    let piece = Piece { end: head.body_start as u64, lines, notes: head.notes.clone(), ..Piece::default() };
    Ok((head, piece))
}

/// Each piece guesses where its first record starts. A guess holds if the piece before ends just there; otherwise
/// the piece is parsed again from that end. So a cut inside a quoted cell, CDATA or a comment costs only time.
/// A fault ends the reading, and is left in the piece.
async fn read_body(
    source: &impl Source,
    layout: &Layout,
    mut whole: Piece,
    progress: &impl Progress,
) -> Result<Piece, Stopped> {
    let in_file = |cause: Cause| cause.in_file(source.name(), None);
    let (body_start, size, step) = (whole.end, source.size(), source.piece_bytes());
    let job = |start, stop, starts_at_a_record| Job { layout: layout.clone(), start, stop, starts_at_a_record };
    let mut pieces = stream::iter((body_start..size).step_by(step as usize))
        .map(|start| async move {
            let stop = (start + step).min(size);
            (stop, source.parse(job(start, stop, start == body_start)).await)
        })
        .buffered(source.jobs_at_once());
    while let Some((stop, guessed)) = pieces.next().await {
        let mut piece = guessed.map_err(in_file)?;
        if whole.end >= stop {
            continue;
        }
        if piece.start != Some(whole.end) {
            piece = read_piece(source, job(whole.end, stop, true)).await.map_err(in_file)?;
        }
        append(&mut whole, piece);
        if whole.fault.is_some() {
            return Ok(whole);
        }
        check_limits(&whole.photos, whole.row_lines.len()).map_err(in_file)?;
        whole.photos.make_room(Room::for_rest_of(size, whole.end, step));
        progress.report(Stage::Reading, stop as f32 / size as f32).await?;
    }
    whole.fault = match whole.open_elements {
        0 => None,
        1.. => Some(Cause::Truncated),
        _ if matches!(layout.format, Format::Json(_)) => Some(Cause::Json("a bracket closes no array".into())),
        _ => Some(Cause::Xml("an end tag closes no element".into())),
    };
    Ok(whole)
}

pub(super) fn check_limits(photos: &Collection, rows: usize) -> Result<(), Cause> {
    if rows > MOST_ROWS {
        return Err(Cause::TooLarge(format!("{} rows", grouped_digits(MOST_ROWS))));
    }
    if photos.largest_text_bytes() > MOST_TEXT_GB << 30 {
        return Err(Cause::TooLarge(format!("{MOST_TEXT_GB} GB of distinct text in one field")));
    }
    Ok(())
}

fn append(whole: &mut Piece, piece: Piece) {
    whole.photos.append(&piece.photos);
    whole.labels.append(&piece.labels);
    whole.row_lines.extend(piece.row_lines.iter().map(|line| line + whole.lines));
    whole.notes.append(piece.notes, whole.lines);
    whole.evidence.append(piece.evidence, whole.lines);
    whole.open_elements += piece.open_elements;
    whole.lines += piece.lines;
    (whole.end, whole.fault) = (piece.end, piece.fault);
}

fn finish(name: &str, layout: &Layout, whole: Piece) -> Result<Contents, ImportError> {
    let Piece { mut photos, mut labels, row_lines, mut notes, .. } = whole;
    if row_lines.is_empty() {
        return Err(
            match notes.all().iter().rfind(|note| note.kind.skips_the_row() && note.kind != NoteKind::AboveHeader) {
                Some(note) => Cause::NoUsableRows(note.kind.reason().into()).in_file(name, Some(note.examples[0].line)),
                None => Cause::NoRows.in_file(name, None),
            },
        );
    }
    if let Some(note) = notes.get(NoteKind::UnreadableTaken).filter(|_| photos.taken.iter().all(Option::is_none)) {
        let first = &note.examples[0];
        return Err(Cause::NoReadableDate(first.value.clone()).in_file(name, Some(first.line)));
    }
    let numbered = photos.number_unnamed();
    if layout.has(Column::Id) {
        numbered.iter().for_each(|&row| notes.add(NoteKind::NumberedId, row_lines[row as usize], photos.ids.get(row)));
    }
    if !numbered.is_empty() && !labels.is_empty() {
        labels.ids = photos.ids.iter().collect();
    }
    (labels.unnamed_pair, labels.is_our_result) = (layout.is_unnamed_pair(), layout.has(Column::PhotoType));
    let report = FileReport {
        name: name.to_owned(),
        kind: layout.kind(),
        rows: row_lines.len(),
        ignored_columns: layout.ignored_columns(),
        records_without_a_file: 0,
        lacks_times: layout.kind() == FileKind::Records && !layout.has(Column::Taken) && !layout.has(Column::Uploaded),
        encoding: None,
        notes,
    };
    Ok(Contents { report, photos, labels, row_lines, ..Contents::gathering(name, layout.kind()) })
}
