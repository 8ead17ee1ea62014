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
    pipeline::{self, Failure, Imported},
};

const BOTH: &str = "it is both an input and the output; choose another name for the output";

#[derive(clap::Args)]
pub struct Inputs {
    /// Photos and videos, their sidecars, result files, and SED XML, CSV or TSV of records, tags and labels
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    pub paths: Vec<PathBuf>,
    /// How to read 01/02/2024 in a file that has no date that tells
    #[arg(long, value_name = "ORDER")]
    pub date_order: Option<DateOrder>,
}

impl Inputs {
    pub async fn load(&self, outputs: &[&Path], terminal: &Terminal) -> Result<Imported, Failure> {
        import(&self.paths, self.date_order, outputs, terminal).await
    }
}

pub async fn load(paths: &[PathBuf], terminal: &Terminal) -> Result<Library, Failure> {
    Ok(import(paths, None, &[], terminal).await?.library)
}

/// `outputs` are never read, so that a result written into an input folder does not join the next run.
async fn import(
    paths: &[PathBuf],
    date_order: Option<DateOrder>,
    outputs: &[&Path],
    terminal: &Terminal,
) -> Result<Imported, Failure> {
    check_outputs(paths, outputs)?;
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(files_under(path, outputs, terminal)?)
        } else {
            files.push(DiskFile::open(path)?)
        }
    }
    if files.is_empty() {
        return Err(failure_in(&paths[0], Cause::NothingKnown));
    }
    let imported = pipeline::import(&Library::default(), &files, date_order, terminal).await?;
    imported.library.reports.iter().for_each(|report| terminal.report_on(report));
    Ok(imported)
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other || one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// No output may overwrite an input, or another output.
pub fn check_outputs(inputs: &[PathBuf], outputs: &[&Path]) -> Result<(), Failure> {
    for (index, output) in outputs.iter().enumerate() {
        if inputs.iter().any(|input| is_same_file(input, output)) {
            return Err(failure_in(output, BOTH));
        }
        if outputs[..index].iter().any(|earlier| is_same_file(earlier, output)) {
            return Err(failure_in(output, "two outputs have this name"));
        }
    }
    Ok(())
}

/// An earlier result may be written over. Anything else that would have been read may not.
fn check_replaceable(output: &Path) -> Result<(), Failure> {
    const OUR_HEADERS: [&str; 3] =
        ["id,user,taken,lat,lon,event,event_name,", "id,fold,true_type,", "event,name,type,"];
    let (name, mut head) = (output.to_string_lossy(), Vec::new());
    File::open(output)
        .and_then(|file| file.take(64).read_to_end(&mut head))
        .map_err(|error| failure_in(output, error))?;
    let is_ours = OUR_HEADERS
        .iter()
        .any(|header| String::from_utf8_lossy(&head).trim_start_matches('\u{feff}').starts_with(header));
    let is_input = import::media::is_media_name(&name) || import::paths::has_ending(&name, "xml csv tsv xmp");
    if is_input && !is_ours && !head.is_empty() { Err(failure_in(output, BOTH)) } else { Ok(()) }
}

/// A picture's path is text, in which bytes that are not UTF-8 were replaced.
pub fn real_path(text: &str) -> PathBuf {
    if !text.contains(char::REPLACEMENT_CHARACTER) {
        return text.into();
    }
    Path::new(text).iter().fold(PathBuf::new(), |folder, part| {
        let entries = std::fs::read_dir(Path::new(".").join(&folder)).into_iter().flatten().flatten();
        folder.join(
            entries
                .map(|entry| entry.file_name())
                .find(|name| name.to_string_lossy() == part.to_string_lossy())
                .unwrap_or_else(|| part.into()),
        )
    })
}

fn files_under(folder: &Path, outputs: &[&Path], terminal: &Terminal) -> Result<Vec<DiskFile>, Failure> {
    let (mut files, mut met_outputs) = (Vec::new(), Vec::new());
    let is_wanted = |entry: &walkdir::DirEntry| {
        let output = outputs
            .iter()
            .find(|output| output.file_name() == Some(entry.file_name()) && is_same_file(entry.path(), output));
        met_outputs.extend(output.copied());
        entry.depth() == 0 || !(import::paths::is_hidden(&entry.file_name().to_string_lossy()) || output.is_some())
    };
    for entry in
        walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted)
    {
        // What cannot be opened is listed as unreadable, or as not read.
        let path = match entry {
            Ok(entry) if entry.path().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            Err(error) => error
                .path()
                .filter(|_| error.depth() > 0)
                .map(Path::to_owned)
                .ok_or_else(|| failure_in(folder, error))?,
        };
        let size = path.metadata().map_or(0, |metadata| metadata.len());
        files.push(DiskFile { name: path.display().to_string(), path, size, piped: None, is_from_a_folder: true });
    }
    for output in met_outputs {
        if output.is_dir() {
            terminal.note(&format!("{}: not read, since albums go there", output.display()))
        } else {
            check_replaceable(output)?
        }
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
    is_from_a_folder: bool,
}

impl DiskFile {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let open = || {
            let metadata = path.metadata()?;
            let piped: Option<Arc<[u8]>> = if metadata.is_file() { None } else { Some(std::fs::read(path)?.into()) };
            let size = piped.as_ref().map_or(metadata.len(), |bytes| bytes.len() as u64);
            Ok(Self { path: path.to_owned(), name: path.display().to_string(), size, piped, is_from_a_folder: false })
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

    fn is_from_a_folder(&self) -> bool {
        self.is_from_a_folder
    }

    async fn read(&self, range: Range<u64>) -> Result<Vec<u8>, Cause> {
        if let Some(bytes) = &self.piped {
            return Ok(bytes[range.start as usize..range.end as usize].to_vec());
        }
        if range.is_empty() {
            return Ok(Vec::new());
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
