//! Input files, parsed by a pool of threads.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
};

use futures::{FutureExt, channel::oneshot};

use super::{
    failure_in,
    spool::{NOT_SPOOLED, spool},
    terminal::Terminal,
};
use crate::{
    collection::Zone,
    import::{self, Cause, Hints, Job, Library, Piece, Source, counted},
    pipeline::{self, Failure, Imported},
};

const BOTH: &str = "it is both an input and the output; choose another name for the output";

#[derive(clap::Args)]
pub struct Inputs {
    /// Photos and videos, their sidecars, result files, archives, and XML, JSON or tables of records, tags and labels
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub hints: Hints,
    /// The zone, such as Europe/Paris, of photos that have a time in UTC and no place
    #[arg(long, value_name = "ZONE")]
    timezone: Option<String>,
}

impl Inputs {
    pub async fn load(&self, outputs: &[&Path], terminal: &Terminal) -> Result<Imported, Failure> {
        let mut imported = import(&self.paths, &self.hints, outputs, terminal).await?;
        if let Some(zone) = &self.timezone {
            imported.library = pipeline::in_zone(imported.library, zone)?;
        }
        let in_utc = imported.library.photos.count_in(|zone| zone == Zone::Utc);
        if in_utc > 0 {
            terminal
                .note(&format!("{} with no place left in UTC; --timezone gives local times", counted(in_utc, "photo")));
        }
        Ok(imported)
    }
}

pub async fn load(paths: &[PathBuf], terminal: &Terminal) -> Result<Library, Failure> {
    Ok(import(paths, &Hints::default(), &[], terminal).await?.library)
}

/// `outputs` are never read, so that a result written into an input folder does not join the next run.
async fn import(paths: &[PathBuf], hints: &Hints, outputs: &[&Path], terminal: &Terminal) -> Result<Imported, Failure> {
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
    let imported = pipeline::import(&Library::default(), &files, hints, terminal).await?;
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
    const OUR_HEADERS: [&str; 4] =
        ["{\"version\":", "id,user,taken,lat,lon,event,event_name,", "id,fold,true_type,", "event,name,type,"];
    let (name, mut head) = (output.to_string_lossy(), Vec::new());
    File::open(output)
        .and_then(|file| file.take(64).read_to_end(&mut head))
        .map_err(|error| failure_in(output, error))?;
    let is_ours = OUR_HEADERS
        .iter()
        .any(|header| String::from_utf8_lossy(&head).trim_start_matches('\u{feff}').starts_with(header));
    let is_input = import::media::is_media_name(&name)
        || import::paths::has_ending(&name, "xml csv tsv xmp json jsonl ndjson xlsx zip gz");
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
        files.push(DiskFile {
            name: path.display().to_string(),
            path,
            size,
            handle: NOT_SPOOLED,
            is_from_a_folder: true,
        });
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
    handle: u32,
    is_from_a_folder: bool,
}

impl DiskFile {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let (name, is_from_a_folder) = (path.display().to_string(), false);
        let open = || {
            let metadata = path.metadata()?;
            let (mut size, mut handle) = (metadata.len(), NOT_SPOOLED);
            // A pipe cannot be read twice or out of order.
            if !metadata.is_file() {
                handle = spool().begin_member()?;
                size = spool().append(File::open(path)?)?;
            }
            Ok(Self { path: path.to_owned(), name, size, handle, is_from_a_folder })
        };
        open().map_err(|error: std::io::Error| failure_in(path, error))
    }
}

fn unreadable(error: impl ToString) -> Cause {
    Cause::Unreadable(error.to_string())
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
        if self.handle != NOT_SPOOLED {
            return spool().read(self.handle, range).map_err(unreadable);
        }
        if range.is_empty() {
            return Ok(Vec::new());
        }
        let read = || {
            let (mut file, mut bytes) = (File::open(&self.path)?, vec![0; (range.end - range.start) as usize]);
            file.seek(SeekFrom::Start(range.start))?;
            file.read_exact(&mut bytes).map(|()| bytes)
        };
        read().map_err(unreadable)
    }

    fn handle(&self) -> u32 {
        self.handle
    }

    fn new_file(&self, name: String, is_from_a_folder: bool) -> Result<Self, Cause> {
        Ok(Self {
            path: PathBuf::new(),
            name,
            size: 0,
            handle: spool().begin_member().map_err(unreadable)?,
            is_from_a_folder,
        })
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        self.size += spool().append(bytes).map_err(unreadable)?;
        Ok(())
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
        piece.await.map_err(unreadable)?
    }

    fn jobs_at_once(&self) -> usize {
        2 * rayon::current_num_threads()
    }
}
