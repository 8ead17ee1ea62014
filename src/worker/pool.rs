//! Dropped files, parsed by a pool of workers that ends with the import, and takes its memory with it.

use std::{cell::OnceCell, ops::Range, rc::Rc};

use js_sys::Uint8Array;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::{Link, message::describe, questions::ParsePiece, serve::scope};
use crate::import::{self, Cause, Job, Piece, Source};

const MOST_PARSERS: usize = 8;

#[derive(Default)]
pub struct Pool {
    parsers: OnceCell<Vec<Rc<Link>>>,
}

impl Pool {
    fn size() -> usize {
        (scope().navigator().hardware_concurrency() as usize).clamp(1, MOST_PARSERS)
    }

    fn least_busy(&self) -> &Link {
        let parsers = self.parsers.get_or_init(|| (0..Self::size()).map(|_| Link::start()).collect());
        parsers.iter().min_by_key(|parser| parser.questions_open()).expect("a pool has a parser")
    }
}

pub struct DroppedFile<'a> {
    file: File,
    name: String,
    pool: &'a Pool,
}

impl<'a> DroppedFile<'a> {
    pub fn new(file: &File, pool: &'a Pool) -> Self {
        Self { file: file.clone(), name: file.name(), pool }
    }
}

impl Source for DroppedFile<'_> {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> u64 {
        self.file.size() as u64
    }

    async fn read(&self, range: Range<u64>) -> Result<Vec<u8>, Cause> {
        let unreadable = |error| Cause::Unreadable(describe(&error));
        let slice = self.file.slice_with_f64_and_f64(range.start as f64, range.end as f64).map_err(unreadable)?;
        Ok(Uint8Array::new(&JsFuture::from(slice.array_buffer()).await.map_err(unreadable)?).to_vec())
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
        3 * Pool::size()
    }
}
