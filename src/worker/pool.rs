//! Dropped files, parsed by a pool of workers that ends with the import, and takes its memory with it.

use std::{
    cell::{OnceCell, RefCell},
    ops::Range,
    rc::Rc,
};

use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use web_sys::{Blob, File, FileReaderSync};

use super::{Link, Program, blob, message::describe, questions::ParsePiece, serve::scope};
use crate::import::{self, Cause, ImportError, Job, Piece, Source};

const MOST_PARSERS: usize = 8;

#[derive(Default)]
pub struct Pool {
    parsers: OnceCell<Vec<Rc<Link>>>,
    /// The pictures that came out of archives. Their handles count up from `first_unpacked`.
    pub unpacked: RefCell<Vec<File>>,
    first_unpacked: u32,
}

impl Pool {
    pub fn with_handles_from(mut self, first_unpacked: u32) -> Self {
        // Parsers that failed to start ahead of time get another try.
        if self.parsers.get().is_some_and(|parsers| parsers.iter().any(|parser| parser.is_dead())) {
            self.parsers.take();
        }
        Self { first_unpacked, ..self }
    }

    pub fn size() -> usize {
        (scope().navigator().hardware_concurrency() as usize).clamp(1, MOST_PARSERS)
    }

    pub fn start(&self) -> &[Rc<Link>] {
        self.parsers.get_or_init(|| (0..Self::size()).map(|_| Link::start(Program::Worker)).collect())
    }

    fn least_busy(&self) -> &Link {
        self.start().iter().min_by_key(|parser| parser.questions_open()).expect("a pool has a parser")
    }
}

/// What a `File` does not say of itself.
#[derive(Clone, Serialize, Deserialize)]
pub struct Origin {
    pub path: String,
    pub is_from_a_folder: bool,
}

pub struct DroppedFile<'a> {
    file: File,
    size: u64,
    origin: Origin,
    handle: u32,
    pool: &'a Pool,
}

impl<'a> DroppedFile<'a> {
    pub fn new(file: &File, pool: &'a Pool) -> Self {
        Self::from(file, Origin { path: file.name(), is_from_a_folder: false }, 0, pool)
    }

    pub fn from(file: &File, origin: Origin, handle: u32, pool: &'a Pool) -> Self {
        Self { file: file.clone(), size: file.size() as u64, origin, handle, pool }
    }

    fn slice(&self, range: Range<u64>) -> Result<Blob, Cause> {
        // Making a slice is a call to another process.
        if range == (0..self.size) {
            return Ok(self.file.clone().into());
        }
        self.file.slice_with_f64_and_f64(range.start as f64, range.end as f64).map_err(unreadable)
    }
}

fn unreadable(error: JsValue) -> Cause {
    Cause::Unreadable(describe(&error))
}

async fn bytes_of(blob: &Blob) -> Result<Vec<u8>, Cause> {
    blob::bytes(blob).await.map_err(unreadable)
}

pub async fn read_start(file: &File, most_bytes: u64) -> Result<Vec<u8>, ImportError> {
    let pool = Pool::default();
    let source = DroppedFile::new(file, &pool);
    source.read(0..source.size.min(most_bytes)).await.map_err(|cause| cause.in_file(source.name(), None))
}

pub async fn read_whole(file: &File) -> Result<Vec<u8>, ImportError> {
    read_start(file, u64::MAX).await
}

impl Source for DroppedFile<'_> {
    fn name(&self) -> &str {
        &self.origin.path
    }

    fn size(&self) -> u64 {
        self.size
    }

    fn is_from_a_folder(&self) -> bool {
        self.origin.is_from_a_folder
    }

    fn handle(&self) -> u32 {
        self.handle
    }

    async fn read(&self, range: Range<u64>) -> Result<Vec<u8>, Cause> {
        bytes_of(&self.slice(range)?).await
    }

    fn read_now(&self, range: Range<u64>) -> Result<Vec<u8>, Cause> {
        let reader = FileReaderSync::new().map_err(unreadable)?;
        Ok(Uint8Array::new(&reader.read_as_array_buffer(&self.slice(range)?).map_err(unreadable)?.into()).to_vec())
    }

    fn new_file(&self, path: String, is_from_a_folder: bool) -> Result<Self, Cause> {
        let file = File::new_with_blob_sequence(&Array::new(), import::paths::file_name(&path)).map_err(unreadable)?;
        let mut pictures = self.pool.unpacked.borrow_mut();
        let handle = self.pool.first_unpacked + pictures.len() as u32;
        pictures.extend(import::media::is_media_name(&path).then(|| file.clone()));
        Ok(Self { file, size: 0, origin: Origin { path, is_from_a_folder }, handle, pool: self.pool })
    }

    /// The browser keeps the parts outside this worker's memory, and on disk if they are many.
    fn append(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        let parts = Array::of2(&self.file, &Uint8Array::from(bytes));
        self.file = File::new_with_blob_sequence(&parts, &self.file.name()).map_err(unreadable)?;
        self.size += bytes.len() as u64;
        if let Some(picture) =
            self.pool.unpacked.borrow_mut().get_mut((self.handle - self.pool.first_unpacked) as usize)
        {
            picture.clone_from(&self.file);
        }
        Ok(())
    }

    /// Each read opens a pipe to another process, so the starts are joined and read as one.
    async fn read_starts(files: &[&Self], most_bytes: u64) -> Vec<Result<Vec<u8>, Cause>> {
        let lengths = || files.iter().map(|file| file.size.min(most_bytes));
        let joined = async {
            let slices: Array =
                files.iter().zip(lengths()).map(|(file, length)| file.slice(0..length)).collect::<Result<_, _>>()?;
            bytes_of(&Blob::new_with_blob_sequence(&slices).map_err(unreadable)?).await
        };
        match joined.await {
            Ok(bytes) if bytes.len() as u64 == lengths().sum::<u64>() => {
                let mut rest = bytes.as_slice();
                lengths().map(|length| Ok(rest.split_off(..length as usize).unwrap_or_default().to_vec())).collect()
            }
            // One unreadable file fails the whole.
            _ => import::each_start(files, most_bytes).await,
        }
    }

    async fn parse(&self, job: Job) -> Result<Piece, Cause> {
        // Starting workers would take longer than parsing one piece here.
        if self.size() <= self.piece_bytes() {
            return import::read_piece(self, job).await;
        }
        let reply = self.pool.least_busy().ask(ParsePiece(job), 0, std::slice::from_ref(&self.file), |_, _| {}).await;
        reply.map_err(|failure| Cause::Unreadable(failure.to_string()))?.answer
    }

    fn jobs_at_once(&self) -> usize {
        2 * Pool::size()
    }
}
