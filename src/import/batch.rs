//! Everything that was dropped or named at once, sorted into pictures, sidecars, tables and what is left out.

use futures::{Stream, StreamExt, stream};

use hashbrown::HashMap;

use super::{
    Cause, Contents, FileKind, Hints, ImportError, NoteKind, Picture, Source, archives,
    error::Stopped,
    file::names_photos,
    hints,
    media::{self, Media},
    paths, read_file, sidecar,
};
use crate::{
    collection::hash,
    progress::{Cancelled, Progress, Stage},
};

/// Opening a file takes longer than reading its head, so many are under way together.
const SMALL_FILES_AT_ONCE: usize = 64;
/// What a picture or sidecar counts for in the progress, beside the bytes of tables.
const BYTES_A_SMALL_FILE: u64 = 32 << 10;

/// A file that the user names is tried whatever it is called.
pub(super) fn is_tried_in_a_folder(path: &str) -> bool {
    paths::has_ending(path, "xml csv tsv json jsonl ndjson txt")
}

pub async fn read_all<Error: From<ImportError> + From<Cancelled>, File: Source>(
    given: &[&File],
    hints: &Hints,
    progress: &impl Progress,
) -> Result<Vec<Contents>, Error> {
    let mut unpacked = Vec::new();
    for &source in given {
        unpacked.push(match archives::unpack(source, progress).await {
            // It is listed among the other files.
            Err(Stopped::Import(_)) if source.is_from_a_folder() => None,
            outcome => outcome.map_err(Stopped::widened::<Error>)?,
        });
    }
    let sources: Vec<&File> = given
        .iter()
        .zip(&unpacked)
        .flat_map(|(&source, members)| members.as_deref().unwrap_or(std::slice::from_ref(source)))
        .collect();
    let (pictures, others): (Vec<&File>, Vec<&File>) =
        sources.iter().copied().partition(|file| media::is_media_name(file.name()));
    let (maybe_sidecars, mut tables): (Vec<&File>, Vec<&File>) =
        others.into_iter().partition(|file| sidecar::may_be_sidecar(*file));
    let is_tried = |file: &File| !file.is_from_a_folder() || is_tried_in_a_folder(file.name());
    let small = |files: &[&File]| files.len() as u64 * BYTES_A_SMALL_FILE;
    let table_bytes: u64 = tables.iter().filter(|file| is_tried(file)).map(|file| file.size()).sum();
    let total = (small(&pictures) + small(&maybe_sidecars) + table_bytes).max(1) as f32;
    let mut start = 0.0;
    let mut next_part = |bytes: u64| {
        start += bytes as f32 / total;
        progress.part(start - bytes as f32 / total, bytes as f32 / total)
    };

    let mut left_out = Contents::gathering("Other files", FileKind::LeftOut);
    let mut files = vec![
        read_pictures(&pictures, &next_part(small(&pictures))).await?,
        read_sidecars(&maybe_sidecars, &mut tables, &next_part(small(&maybe_sidecars))).await?,
    ];
    // Cameras and programs leave all sorts of files among photos.
    let expects_strays = files.iter().any(|file| file.report.rows > 0);
    let mut first_refusal = None;
    for source in tables {
        // Exports hold much JSON about other things, and a folder may have notes in text.
        let is_doubtful = paths::has_ending(source.name(), if source.is_from_a_folder() { "json txt" } else { "json" })
            && (source.is_from_a_folder() || expects_strays);
        let may_be_a_stray = is_doubtful || (expects_strays && source.is_from_a_folder());
        if !is_tried(source) || (may_be_a_stray && !names_photos(source, hints).await) {
            left_out.leave_out(NoteKind::OtherFile, source.name());
            continue;
        }
        let is_something_else = |cause: &Cause| match cause {
            Cause::UnsureColumns(_) => may_be_a_stray,
            Cause::NoUsableRows(_) => is_doubtful,
            _ => cause.means_another_kind_of_file() && (expects_strays || source.is_from_a_folder()),
        };
        match read_file(source, hints, &next_part(source.size())).await {
            Ok(contents) => files.push(Contents { may_be_a_stray, ..contents }),
            Err(Stopped::Import(error)) if is_something_else(&error.cause) => {
                left_out.leave_out(NoteKind::OtherFile, source.name());
                first_refusal.get_or_insert(error);
            }
            Err(stopped) => return Err(stopped.widened()),
        }
    }
    let first_name = given.first().map_or("The folder", |file| file.name());
    if files.iter().all(|file| file.report.rows == 0) {
        let unreadable = pictures.first().map(|file| Cause::NotMedia.in_file(file.name(), None));
        return Err(unreadable
            .or(first_refusal)
            .unwrap_or_else(|| Cause::NothingKnown.in_file(first_name, None))
            .into());
    }
    if let Some((_, name)) =
        hints.columns.iter().find(|(_, name)| files.iter().all(|file| hints::position(&file.header, name).is_none()))
    {
        return Err(Cause::NoSuchColumn(name.clone()).in_file(first_name, None).into());
    }
    files.push(left_out);
    files.retain(|file| file.report.rows > 0 || !file.report.notes.all().is_empty());
    Ok(files)
}

fn with_starts<'a, File: Source>(
    files: &[&'a File],
    most_bytes: u64,
) -> impl Stream<Item = (&'a File, Result<Vec<u8>, Cause>)> {
    let batches = stream::iter(files.chunks(SMALL_FILES_AT_ONCE));
    let read = batches.map(move |batch| async move {
        stream::iter(batch.iter().copied().zip(File::read_starts(batch, most_bytes).await))
    });
    read.buffered(4).flatten()
}

async fn read_pictures(files: &[&impl Source], progress: &impl Progress) -> Result<Contents, Cancelled> {
    let mut all = Contents::gathering("Photos and videos", FileKind::Pictures);
    let read = with_starts(files, media::HEAD_BYTES)
        .map(|(file, head)| async move { (file, async { media::read(file, head?).await }.await) });
    let (mut read, mut found) = (read.buffered(SMALL_FILES_AT_ONCE).enumerate(), Vec::new());
    while let Some((count, (file, media))) = read.next().await {
        progress.report(Stage::Reading, count as f32 / files.len() as f32).await?;
        match media {
            Ok(media) => found.push((file, media)),
            Err(_) => all.leave_out(NoteKind::UnreadableFile, file.name()),
        }
    }
    // A raw file whose date cannot be read is the same photo as the JPEG beside it.
    let without_ending = |path: &str| [paths::folder(path), paths::stem(path)].concat();
    let decodable = found.iter().filter(|(_, media)| media.container.is_decodable());
    let twins: HashMap<String, _> = decodable.map(|twin| (without_ending(twin.0.name()), twin)).collect();
    for own @ (file, media) in &found {
        let (path, is_decodable) = (file.name(), media.container.is_decodable());
        let twin = twins
            .get(&without_ending(path))
            .filter(|_| !is_decodable && (media.facts.taken.is_none() || media.is_dated_by_name));
        let (described, Media { facts, content, .. }) = twin.copied().unwrap_or(own);
        all.photos.push(&facts.record(path));
        if facts.taken.is_none_or(|time| time.day_only) {
            // Without an instant, nothing shows that two files of one name are one photo.
            all.photos.keys[all.report.rows] = hash(described.name().as_bytes(), *content);
        }
        if media.is_dated_by_name {
            all.report.notes.add_file(NoteKind::DatedByName, path);
        }
        all.pictures.push(Picture {
            path: path.to_owned(),
            size: file.size(),
            content: media.content,
            handle: file.handle(),
            is_decodable,
        });
        all.count_row();
    }
    Ok(all)
}

/// Files that turn out not to be sidecars go to `others`.
async fn read_sidecars<'a, File: Source>(
    files: &[&'a File],
    others: &mut Vec<&'a File>,
    progress: &impl Progress,
) -> Result<Contents, Cancelled> {
    let mut all = Contents::gathering("Sidecar files", FileKind::Records);
    let mut read = with_starts(files, sidecar::LARGEST_SIDECAR).enumerate();
    while let Some((count, (file, bytes))) = read.next().await {
        progress.report(Stage::Reading, count as f32 / files.len() as f32).await?;
        match bytes.map(|bytes| sidecar::read(file.name(), &bytes)) {
            Ok(Some(sidecar)) => {
                all.photos.push(&sidecar.record());
                if sidecar.facts.taken.is_none() {
                    all.photos.keys[all.report.rows] = hash(sidecar.picture.as_bytes(), 0);
                }
                all.count_row();
            }
            Ok(None) => others.push(file),
            Err(_) => all.leave_out(NoteKind::UnreadableFile, file.name()),
        }
    }
    Ok(all)
}
