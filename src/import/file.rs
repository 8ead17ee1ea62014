//! One whole file, put together from pieces that are parsed side by side.

use futures::{StreamExt, stream};

use super::{
    Cause, DateOrder, FileKind, FileReport, ImportError, Job, Labels, Layout, NoteKind, Picture, Piece, Source,
    columns::Column,
    grouped_digits,
    layout::Head,
    piece::{leading_text, read_piece},
};
use crate::{
    collection::Collection,
    progress::{Cancelled, Progress, Stage},
};

const HEAD_BYTES: u64 = 64 << 10;
const MOST_ROWS: usize = 50_000_000;
const MOST_TEXT_GB: usize = 1;

#[derive(Clone, Debug)]
pub struct Contents {
    pub report: FileReport,
    pub photos: Collection,
    pub labels: Labels,
    /// The line on which each photo or label starts.
    pub row_lines: Vec<u64>,
    /// For [`FileKind::Pictures`], the file of each photo.
    pub pictures: Vec<Picture>,
    /// It lay in a folder of photos, and may have nothing to do with them.
    pub may_be_a_stray: bool,
    pub joined: Option<super::saved::JoinedLabels>,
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
            notes: Default::default(),
        };
        Self {
            report,
            photos: Collection::default(),
            labels: Labels::default(),
            row_lines: Vec::new(),
            pictures: Vec::new(),
            may_be_a_stray: false,
            joined: None,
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

/// `date_order` is for a file whose own dates do not show it.
pub async fn read_file<Error: From<ImportError> + From<Cancelled>>(
    source: &impl Source,
    date_order: Option<DateOrder>,
    progress: &impl Progress,
) -> Result<Contents, Error> {
    let in_file = |cause: Cause| cause.in_file(source.name(), None);
    let (mut layout, before_body) = read_head(source).await?;
    // The first rows nearly always show a file's habits, which saves reading it twice.
    let (start, stop) = (before_body.end, (before_body.end + HEAD_BYTES / 4).min(source.size()));
    let first_rows = read_piece(source, Job { layout: layout.clone(), start, stop, starts_at_a_record: true });
    layout.habits = first_rows.await.map_err(in_file)?.evidence.habits(date_order);
    loop {
        let whole = read_body::<Error>(source, &layout, before_body.clone(), progress).await?;
        if let Some((line, cause)) = whole.evidence.open_question(date_order) {
            return Err(cause.in_file(source.name(), Some(line)).into());
        }
        let habits = whole.evidence.habits(date_order);
        if std::mem::replace(&mut layout.habits, habits) == habits {
            return Ok(finish(source.name(), &layout, whole)?);
        }
    }
}

/// Whether its rows could be joined with pictures.
pub(super) async fn names_photos(source: &impl Source) -> bool {
    read_head(source).await.is_ok_and(|(layout, _)| layout.has(Column::Id) || layout.has(Column::Address))
}

/// The layout, and a piece without rows that ends where they begin.
async fn read_head(source: &impl Source) -> Result<(Layout, Piece), ImportError> {
    let in_file = |cause: Cause| cause.in_file(source.name(), None);
    let bytes = source.read(0..source.size().min(HEAD_BYTES)).await.map_err(in_file)?;
    let (text, is_damaged) = leading_text(&bytes, false);
    let head = Head::read(text)
        .map_err(|cause| in_file(if is_damaged || text.contains('\0') { Cause::NotText } else { cause }))?;
    let lines = memchr::memchr_iter(head.layout.line_end, &bytes[..head.body_start]).count() as u64;
    Ok((head.layout, Piece { end: head.body_start as u64, lines, notes: head.notes, ..Piece::default() }))
}

/// Each piece guesses where its first record starts. A guess holds if the piece before ends just there; otherwise
/// the piece is parsed again from that end. So a cut inside a quoted cell, CDATA or a comment costs only time.
async fn read_body<Error: From<ImportError> + From<Cancelled>>(
    source: &impl Source,
    layout: &Layout,
    mut whole: Piece,
    progress: &impl Progress,
) -> Result<Piece, Error> {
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
        if let Some(cause) = piece.fault {
            return Err(cause.in_file(source.name(), Some(whole.lines + piece.lines + 1)).into());
        }
        append(&mut whole, piece);
        check_limits(&whole.photos, whole.row_lines.len()).map_err(in_file)?;
        progress.report(Stage::Reading, stop as f32 / size as f32).await?;
    }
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
    whole.end = piece.end;
}

fn finish(name: &str, layout: &Layout, whole: Piece) -> Result<Contents, ImportError> {
    let Piece { mut photos, mut labels, row_lines, mut notes, .. } = whole;
    if whole.open_elements != 0 {
        let surplus = Cause::Xml("an end tag closes no element".into());
        return Err(
            if whole.open_elements > 0 { Cause::Truncated } else { surplus }.in_file(name, Some(whole.lines + 1))
        );
    }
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
        notes,
    };
    Ok(Contents { report, photos, labels, row_lines, pictures: Vec::new(), may_be_a_stray: false, joined: None })
}
