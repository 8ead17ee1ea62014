//! Input files, parsed by a pool of threads.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use futures::{FutureExt, channel::oneshot};

use super::{failure_in, terminal::Terminal};
use crate::{
    import::{self, Cause, DateOrder, Job, Library, Piece, Source},
    pipeline::{self, Failure},
};

#[derive(clap::Args)]
pub struct Inputs {
    /// SED XML, CSV or TSV: records, tags and labels, joined by photo id
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    pub paths: Vec<PathBuf>,
    /// How to read 01/02/2024 in a file that has no date that tells
    #[arg(long, value_name = "ORDER")]
    pub date_order: Option<DateOrder>,
}

impl Inputs {
    pub async fn load(&self, outputs: &[&Path], terminal: &Terminal) -> Result<Library, Failure> {
        load(&self.paths, self.date_order, outputs, terminal).await
    }
}

/// `outputs` are never read, so that a result written into an input folder does not join the next run.
pub async fn load(
    paths: &[PathBuf],
    date_order: Option<DateOrder>,
    outputs: &[&Path],
    terminal: &Terminal,
) -> Result<Library, Failure> {
    check_outputs(paths, outputs)?;
    let is_output = |path: &Path| outputs.iter().any(|output| is_same_file(path, output));
    let mut files = Vec::new();
    for path in paths {
        let found = if path.is_dir() { files_under(path, terminal)? } else { vec![path.clone()] };
        for path in found.iter().filter(|path| !is_output(path)) {
            files.push(DiskFile::open(path)?);
        }
    }
    let library = pipeline::import(&Library::default(), &files, date_order, terminal).await?;
    library.reports.iter().for_each(|report| terminal.report_on(report));
    if library.photos.is_empty() {
        return Err(failure_in(&paths[0], "the folder holds no .xml, .csv or .tsv file"));
    }
    Ok(library)
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other || one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// No output may overwrite an input, or another output.
pub fn check_outputs(inputs: &[PathBuf], outputs: &[&Path]) -> Result<(), Failure> {
    for (index, output) in outputs.iter().enumerate() {
        if inputs.iter().any(|input| is_same_file(input, output)) {
            return Err(failure_in(output, "it is both an input and the output; choose another name for the output"));
        }
        if outputs[..index].iter().any(|earlier| is_same_file(earlier, output)) {
            return Err(failure_in(output, "two outputs have this name"));
        }
    }
    Ok(())
}

fn files_under(folder: &Path, terminal: &Terminal) -> Result<Vec<PathBuf>, Failure> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let (mut files, mut others) = (Vec::new(), 0);
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let path = entry.map_err(|error| failure_in(folder, error))?.into_path();
        if path.is_file() && import::is_metadata_name(&path.to_string_lossy()) {
            files.push(path);
        } else if path.is_file() {
            others += 1;
        }
    }
    if others > 0 {
        terminal.note(&format!(
            "{}: left out {} not named .xml, .csv or .tsv",
            folder.display(),
            import::counted(others, "file")
        ));
    }
    Ok(files)
}

#[derive(Clone)]
pub struct DiskFile {
    path: PathBuf,
    name: String,
    size: u64,
    /// A pipe cannot be read twice or out of order, so it is held whole.
    piped: Option<Arc<[u8]>>,
}

impl DiskFile {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let open = || {
            let metadata = path.metadata()?;
            let piped: Option<Arc<[u8]>> = if metadata.is_file() { None } else { Some(std::fs::read(path)?.into()) };
            let size = piped.as_ref().map_or(metadata.len(), |bytes| bytes.len() as u64);
            Ok(Self { path: path.to_owned(), name: path.display().to_string(), size, piped })
        };
        open().map_err(|error: std::io::Error| failure_in(path, error))
    }
}

impl Source for DiskFile {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> u64 {
        self.size
    }

    async fn read(&self, range: Range<u64>) -> Result<Vec<u8>, Cause> {
        if let Some(bytes) = &self.piped {
            return Ok(bytes[range.start as usize..range.end as usize].to_vec());
        }
        let read = || {
            let (mut file, mut bytes) = (File::open(&self.path)?, vec![0; (range.end - range.start) as usize]);
            file.seek(SeekFrom::Start(range.start))?;
            file.read_exact(&mut bytes).map(|()| bytes)
        };
        read().map_err(|error| Cause::Unreadable(error.to_string()))
    }

    async fn parse(&self, job: Job) -> Result<Piece, Cause> {
        let (file, (done, piece)) = (self.clone(), oneshot::channel());
        // Reading from disk never waits on another future.
        rayon::spawn(move || {
            import::read_piece(&file, job)
                .now_or_never()
                .into_iter()
                .zip([done])
                .for_each(|(piece, done)| _ = done.send(piece))
        });
        piece.await.map_err(|error| Cause::Unreadable(error.to_string()))?
    }

    fn jobs_at_once(&self) -> usize {
        2 * rayon::current_num_threads()
    }
}
