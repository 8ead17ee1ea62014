//! Zip, gzip and .xlsx files, unpacked into files that can be read at any place.

use std::{
    cell::Cell,
    io::{self, Read, Seek, SeekFrom},
};

use calamine::Reader as _;

use super::{Cause, ImportError, Source, batch::is_tried_in_a_folder, media::is_media_name, paths, workbook};
use crate::progress::{Cancelled, Progress, Stage};

const PART_BYTES: usize = 16 << 20;
/// Real metadata shrinks to about a twentieth.
const MOST_EXPANSION: u64 = 200;
const ALWAYS_ALLOWED_MB: u64 = 256;

#[derive(Clone, Copy, PartialEq)]
enum Packing {
    Zip,
    Gzip,
}

async fn packing_of(source: &impl Source) -> Option<Packing> {
    if is_media_name(source.name()) || (source.is_from_a_folder() && !paths::has_ending(source.name(), "zip gz xlsx")) {
        return None;
    }
    match source.read(0..source.size().min(4)).await.ok()?.as_slice() {
        b"PK\x03\x04" => Some(Packing::Zip),
        [0x1f, 0x8b, ..] => Some(Packing::Gzip),
        _ => None,
    }
}

#[derive(Debug, thiserror::Error)]
enum Stopped {
    #[error(transparent)]
    Failed(#[from] Cause),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

fn damaged(error: impl std::fmt::Display) -> Cause {
    Cause::Archive(error.to_string())
}

/// What `source` holds, if it is an archive. One inside it is unpacked too, but none inside that.
pub async fn unpack<Error: From<ImportError> + From<Cancelled>, File: Source>(
    source: &File,
    progress: &impl Progress,
) -> Result<Option<Vec<File>>, Error> {
    let allowance = Cell::new((ALWAYS_ALLOWED_MB << 20).max(source.size().saturating_mul(MOST_EXPANSION)));
    let members = async |archive: &File| -> Result<Option<Vec<File>>, Error> {
        let Some(packing) = packing_of(archive).await else { return Ok(None) };
        match (Unpacker { archive, allowance: &allowance, progress }).members(packing).await {
            Ok(members) => Ok(Some(members)),
            Err(Stopped::Failed(cause)) => Err(cause.in_file(archive.name(), None).into()),
            Err(Stopped::Cancelled(cancelled)) => Err(cancelled.into()),
        }
    };
    let Some(outer) = members(source).await? else { return Ok(None) };
    let mut all = Vec::new();
    for member in outer {
        all.extend(members(&member).await?.unwrap_or_else(|| vec![member]));
    }
    Ok(Some(all))
}

struct Unpacker<'a, File, Watcher> {
    archive: &'a File,
    /// In bytes still to be unpacked.
    allowance: &'a Cell<u64>,
    progress: &'a Watcher,
}

impl<File: Source, Watcher: Progress> Unpacker<'_, File, Watcher> {
    async fn members(&self, packing: Packing) -> Result<Vec<File>, Stopped> {
        let (archive, position) = (self.archive, Cell::new(0));
        let bytes = || Seekable { source: archive, position: &position, block: (0, Vec::new()) };
        let mut members = Vec::new();
        if packing == Packing::Gzip {
            let name = archive.name().trim_suffix(".gz");
            let mut content = flate2::read::MultiGzDecoder::new(bytes());
            return Ok(vec![
                self.file(name.to_owned(), archive.is_from_a_folder(), &position, || next_part(&mut content)).await?,
            ]);
        }
        let mut zip = zip::ZipArchive::new(bytes()).map_err(damaged)?;
        self.check(zip.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX)))?;
        if zip.index_for_name(workbook::MAIN_PART).is_some() {
            // Its parts are read whole, and their sizes may be lies.
            for index in 0..zip.len() {
                let mut part = zip.by_index(index).map_err(damaged)?.take(self.allowance.get() + 1);
                self.spend(io::copy(&mut part, &mut io::sink()).map_err(damaged)?)?;
            }
            position.set(0);
            let mut book = calamine::Xlsx::new(bytes()).map_err(damaged)?;
            let names = book.sheet_names();
            for name in &names {
                let Ok(mut sheet) = workbook::Sheet::of(&mut book, name) else { continue };
                let (path, is_one_of_many) =
                    (format!("{}/{name}.csv", archive.name()), archive.is_from_a_folder() || names.len() > 1);
                members.push(
                    self.file(path, is_one_of_many, &position, || sheet.next_part(PART_BYTES).map_err(damaged)).await?,
                );
            }
            return Ok(members);
        }
        for index in 0..zip.len() {
            let mut member = zip.by_index(index).map_err(damaged)?;
            let name = member.name().map_err(damaged)?.into_owned();
            if member.is_dir() || name.split('/').any(|part| paths::is_hidden(part) && part != ".") {
                continue;
            }
            // Any other is only listed, for which its name will do.
            let is_wanted =
                is_media_name(&name) || is_tried_in_a_folder(&name) || paths::has_ending(&name, "xmp zip gz xlsx");
            let parts = || if is_wanted { next_part(&mut member) } else { Ok(Vec::new()) };
            members.push(self.file(format!("{}/{name}", archive.name()), true, &position, parts).await?);
        }
        Ok(members)
    }

    async fn file(
        &self,
        name: String,
        is_from_a_folder: bool,
        position: &Cell<u64>,
        mut next_part: impl FnMut() -> Result<Vec<u8>, Cause>,
    ) -> Result<File, Stopped> {
        let mut file = self.archive.new_file(name, is_from_a_folder)?;
        loop {
            self.progress.report(Stage::Unpacking, position.get() as f32 / self.archive.size() as f32).await?;
            let part = next_part()?;
            if part.is_empty() {
                return Ok(file);
            }
            self.spend(part.len() as u64)?;
            file.append(&part)?;
        }
    }

    fn check(&self, bytes: u64) -> Result<(), Cause> {
        if bytes > self.allowance.get() { Err(Cause::Expands(MOST_EXPANSION)) } else { Ok(()) }
    }

    fn spend(&self, bytes: u64) -> Result<(), Cause> {
        self.check(bytes).map(|()| self.allowance.set(self.allowance.get() - bytes))
    }
}

fn next_part(content: &mut impl Read) -> Result<Vec<u8>, Cause> {
    let mut part = Vec::new();
    content.take(PART_BYTES as u64).read_to_end(&mut part).map_err(damaged)?;
    Ok(part)
}

/// Keeps its last block across seeks, since each read of a dropped file is a call to another process.
struct Seekable<'a, File> {
    source: &'a File,
    position: &'a Cell<u64>,
    block: (u64, Vec<u8>),
}

impl<File: Source> Read for Seekable<'_, File> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const BLOCK_BYTES: u64 = 1 << 20;
        let (at, size) = (self.position.get().min(self.source.size()), self.source.size());
        let start = at - at % BLOCK_BYTES;
        if self.block.0 != start || self.block.1.is_empty() {
            self.block = (start, self.source.read_now(start..size.min(start + BLOCK_BYTES)).map_err(io::Error::other)?);
        }
        let length = self.block.1.get((at - start) as usize..).unwrap_or_default().read(buffer)?;
        self.position.set(at + length as u64);
        Ok(length)
    }
}

impl<File: Source> Seek for Seekable<'_, File> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.source.size().checked_add_signed(step),
            SeekFrom::Current(step) => self.position.get().checked_add_signed(step),
        };
        self.position.set(position.ok_or(io::ErrorKind::InvalidInput)?);
        Ok(self.position.get())
    }
}
