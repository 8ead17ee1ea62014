//! `eventshed run --albums`: the originals, copied or linked into a folder for each event.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::Path,
};

use super::{
    disk::real_path,
    failure_in,
    spool::{NOT_SPOOLED, spool},
    terminal::Terminal,
};
use crate::{
    export::{Album, numbered},
    import::{Picture, counted},
    pipeline::Failure,
    progress::{Progress, Stage},
};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Placing {
    #[default]
    Copy,
    /// A second name for the same file, on the same disk
    HardLink,
    /// A symbolic link
    Link,
}

/// Gives how many files were placed. One that an earlier run placed is left as it is. One that cannot be placed is
/// named, and fails the whole only after all others are.
pub async fn write(
    albums: &[Album<'_>],
    under: &Path,
    placing: Placing,
    terminal: &Terminal,
) -> Result<usize, Failure> {
    let (mut placed, mut failed) = (0, 0);
    for (count, album) in albums.iter().enumerate() {
        terminal.report(Stage::Writing, count as f32 / albums.len() as f32).await?;
        let folder = under.join(&album.folder);
        fs::create_dir_all(&folder).map_err(|error| failure_in(&folder, error))?;
        for file in &album.files {
            match place_picture(file.picture, &folder, &file.name, placing) {
                Ok(is_new) => placed += usize::from(is_new),
                Err(error) => {
                    failed += 1;
                    terminal.note(&format!("{}: {error}", file.picture.path));
                }
            }
        }
    }
    if failed > 0 {
        Err(failure_in(under, format!("{} could not be placed", counted(failed, "file"))))
    } else {
        Ok(placed)
    }
}

/// One from an archive has no file to link to, and is always copied.
fn place_picture(picture: &Picture, folder: &Path, name: &str, placing: Placing) -> io::Result<bool> {
    if picture.handle == NOT_SPOOLED || !picture.is_at_hand() {
        return place_under_a_free_name(&real_path(&picture.path), folder, name, placing);
    }
    let mut unpacked = tempfile::NamedTempFile::new()?;
    io::copy(&mut spool().member(picture.handle, 0..picture.size)?, &mut unpacked)?;
    place_under_a_free_name(unpacked.path(), folder, name, Placing::Copy)
}

/// False if it is there already.
fn place_under_a_free_name(original: &Path, folder: &Path, name: &str, placing: Placing) -> io::Result<bool> {
    let mut number = 1;
    loop {
        let target = folder.join(numbered(name, number));
        match place(original, &target, placing) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            Err(_) if !are_equal(original, &target).unwrap_or(false) => number += 1,
            outcome => return Ok(outcome.is_ok()),
        }
    }
}

/// Each way fails if `target` exists.
fn place(original: &Path, target: &Path, placing: Placing) -> io::Result<()> {
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    use std::os::windows::fs::symlink_file as symlink;

    match placing {
        Placing::HardLink => fs::hard_link(original.canonicalize()?, target),
        Placing::Link => symlink(original.canonicalize()?, target),
        Placing::Copy => {
            let (mut from, mut to) = (File::open(original)?, File::create_new(target)?);
            // Half a photo would pass for a different one in the next run.
            io::copy(&mut from, &mut to).inspect_err(|_| _ = fs::remove_file(target))?;
            to.set_modified(from.metadata()?.modified()?)
        }
    }
}

fn are_equal(one: &Path, other: &Path) -> io::Result<bool> {
    let (mut one, mut other) = (BufReader::new(File::open(one)?), BufReader::new(File::open(other)?));
    loop {
        let (ours, theirs) = (one.fill_buf()?, other.fill_buf()?);
        let length = ours.len().min(theirs.len());
        if length == 0 || ours[..length] != theirs[..length] {
            return Ok(ours.is_empty() && theirs.is_empty());
        }
        one.consume(length);
        other.consume(length);
    }
}
