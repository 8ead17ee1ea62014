//! `eventshed run --albums`: the originals, copied or linked into a folder for each event.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::Path,
};

use super::failure_in;
use crate::{
    export::{Album, numbered},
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

/// Gives how many files were placed. One that an earlier run placed is left as it is.
pub async fn write(
    albums: &[Album<'_>],
    under: &Path,
    placing: Placing,
    progress: &impl Progress,
) -> Result<usize, Failure> {
    let mut placed = 0;
    for (count, album) in albums.iter().enumerate() {
        progress.report(Stage::Writing, count as f32 / albums.len() as f32).await?;
        let folder = under.join(&album.folder);
        fs::create_dir_all(&folder).map_err(|error| failure_in(&folder, error))?;
        for file in &album.files {
            let original = Path::new(&file.picture.path);
            for target in (1..).map(|number| folder.join(numbered(&file.name, number))) {
                match place(original, &target, placing) {
                    Ok(()) => placed += 1,
                    Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                        return Err(failure_in(
                            &target,
                            format!("{} cannot be placed here: {error}", original.display()),
                        ));
                    }
                    Err(_) if are_equal(original, &target).unwrap_or(false) => {}
                    Err(_) => continue,
                }
                break;
            }
        }
    }
    Ok(placed)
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
