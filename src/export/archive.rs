//! Albums as a zip that refers to its photos' files instead of holding their bytes.

use std::{
    cell::{Cell, RefCell},
    io::{self, Cursor, Seek, SeekFrom, Write},
};

use zip::{CompressionMethod, DateTime, ZipWriter, write::SimpleFileOptions};

use super::Album;
use crate::{
    collection::{Time, calendar},
    import::{ImportError, Picture, Source},
    progress::{Cancelled, Progress, Stage},
};

const CHUNK_BYTES: u64 = 8 << 20;

/// The zip is these, one after another.
pub enum ArchivePart<'a> {
    Bytes(Vec<u8>),
    File(&'a Picture),
}

/// Each file is read once, for its checksum. Photos are compressed already, so they are stored as they are.
pub async fn archive<'a, File: Source, Error: From<Cancelled> + From<ImportError> + From<io::Error>>(
    albums: &[Album<'a>],
    open: impl Fn(&Picture) -> File,
    progress: &impl Progress,
) -> Result<Vec<ArchivePart<'a>>, Error> {
    let files = || albums.iter().flat_map(|album| album.files.iter().map(move |file| (&album.folder, file)));
    let (total, mut done) = (files().map(|(_, file)| file.picture.size).sum::<u64>().max(1), 0);
    let outline = Outline::default();
    let mut zip = ZipWriter::new(&outline);
    for (folder, file) in files() {
        let (source, size) = (open(file.picture), file.picture.size);
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .large_file(size >= u32::MAX.into());
        let options = options.last_modified_time(file.taken.and_then(zip_time).unwrap_or_default());
        zip.start_file(format!("{folder}/{}", file.name), options).map_err(io::Error::from)?;
        outline.is_in_a_file.set(true);
        for start in (0..size).step_by(CHUNK_BYTES as usize) {
            let bytes = source.read(start..size.min(start + CHUNK_BYTES)).await;
            let bytes = bytes.map_err(|cause| cause.in_file(&file.picture.path, None))?;
            zip.write_all(&bytes)?;
            done += bytes.len() as u64;
            progress.report(Stage::Writing, done as f32 / total as f32).await?;
        }
        outline.is_in_a_file.set(false);
    }
    zip.finish().map_err(io::Error::from)?;
    let mut pictures = files().map(|(_, file)| ArchivePart::File(file.picture));
    let headers = outline.headers.take().into_iter().map(|(_, bytes)| ArchivePart::Bytes(bytes));
    Ok(headers.flat_map(|header| [Some(header), pictures.next()]).flatten().collect())
}

fn zip_time(time: Time) -> Option<DateTime> {
    let at = calendar(time.wall);
    let [month, day, hour, minute, second] =
        [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(i8::cast_unsigned);
    DateTime::from_date_and_time(at.year().cast_unsigned(), month, day, hour, minute, second).ok()
}

/// Keeps what lies between the files, each stretch with its offset. No file is empty, so they alternate.
#[derive(Default)]
struct Outline {
    headers: RefCell<Vec<(u64, Vec<u8>)>>,
    position: Cell<u64>,
    end: Cell<u64>,
    is_in_a_file: Cell<bool>,
}

impl Write for &Outline {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (position, mut headers) = (self.position.get(), self.headers.borrow_mut());
        self.position.set(position + bytes.len() as u64);
        self.end.set(self.end.get().max(self.position.get()));
        if self.is_in_a_file.get() {
            return Ok(bytes.len());
        }
        if headers.last().is_none_or(|(start, header)| start + (header.len() as u64) < position) {
            headers.push((position, Vec::new()));
        }
        let own = headers.partition_point(|&(start, _)| start <= position) - 1;
        let (start, header) = &mut headers[own];
        let mut cursor = Cursor::new(header);
        cursor.set_position(position - *start);
        cursor.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for &Outline {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position.set(match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::End(offset) => self.end.get().saturating_add_signed(offset),
            SeekFrom::Current(offset) => self.position.get().saturating_add_signed(offset),
        });
        Ok(self.position.get())
    }
}
