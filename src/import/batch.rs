//! Everything that was dropped or named at once, sorted into pictures, sidecars, tables and what is left out.

use futures::{Stream, StreamExt, stream};

use hashbrown::HashMap;

use super::{
    Cause, Contents, DateOrder, FileKind, ImportError, NoteKind, Picture, Source,
    file::names_photos,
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
/// In a folder, only these are tried as tables. A file that the user names is tried whatever it is called.
const TABLE_ENDINGS: &str = "xml csv tsv";

pub async fn read_all<Error: From<ImportError> + From<Cancelled>, File: Source>(
    sources: &[&File],
    date_order: Option<DateOrder>,
    progress: &impl Progress,
) -> Result<Vec<Contents>, Error> {
    let (pictures, others): (Vec<&File>, Vec<&File>) =
        sources.iter().copied().partition(|file| media::is_media_name(file.name()));
    let (maybe_sidecars, mut tables): (Vec<&File>, Vec<&File>) =
        others.into_iter().partition(|file| sidecar::may_be_sidecar(*file));
    let is_tried = |file: &File| !file.is_from_a_folder() || paths::has_ending(file.name(), TABLE_ENDINGS);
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
    for source in tables {
        let may_be_a_stray = expects_strays && source.is_from_a_folder();
        if !is_tried(source) || (may_be_a_stray && !names_photos(source).await) {
            left_out.leave_out(NoteKind::OtherFile, source.name());
            continue;
        }
        match read_file::<Stopped>(source, date_order, &next_part(source.size())).await {
            Ok(contents) => files.push(Contents { may_be_a_stray, ..contents }),
            Err(Stopped::Import(error)) if expects_strays && error.cause.means_another_kind_of_file() => {
                left_out.leave_out(NoteKind::OtherFile, source.name());
            }
            Err(Stopped::Import(error)) => return Err(error.into()),
            Err(Stopped::Cancelled(cancelled)) => return Err(cancelled.into()),
        }
    }
    if files.iter().all(|file| file.report.rows == 0) {
        let unreadable = pictures.first().map(|file| (Cause::NotMedia, file));
        let (cause, file) =
            unreadable.map_or((Cause::NothingKnown, sources.first().copied()), |(cause, file)| (cause, Some(*file)));
        return Err(cause.in_file(file.map_or("The folder", Source::name), None).into());
    }
    files.push(left_out);
    files.retain(|file| file.report.rows > 0 || !file.report.notes.all().is_empty());
    Ok(files)
}

#[derive(Debug, thiserror::Error)]
enum Stopped {
    #[error(transparent)]
    Import(#[from] ImportError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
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
                all.photos.push(&sidecar.facts.record(&sidecar.picture));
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
