//! Where a file's bytes come from, and who parses them.

use std::ops::Range;

use super::{Cause, Job, Piece, read_piece};

pub trait Source: Sized {
    fn name(&self) -> &str;

    fn size(&self) -> u64;

    fn read(&self, range: Range<u64>) -> impl Future<Output = Result<Vec<u8>, Cause>>;

    /// A source with threads or workers hands the job to one of them.
    fn parse(&self, job: Job) -> impl Future<Output = Result<Piece, Cause>> {
        read_piece(self, job)
    }

    /// How many calls of `parse` are worth having under way.
    fn jobs_at_once(&self) -> usize {
        1
    }

    /// Small enough to keep a parser's memory low and progress smooth.
    fn piece_bytes(&self) -> u64 {
        4 << 20
    }
}

pub struct MemoryFile {
    pub name: String,
    pub bytes: Vec<u8>,
    pub piece_bytes: u64,
}

impl MemoryFile {
    pub fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.to_owned(), bytes: bytes.into(), piece_bytes: 4 << 20 }
    }
}

impl Source for MemoryFile {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    async fn read(&self, range: Range<u64>) -> Result<Vec<u8>, Cause> {
        Ok(self.bytes[range.start as usize..range.end as usize].to_vec())
    }

    fn piece_bytes(&self) -> u64 {
        self.piece_bytes
    }
}

/// Which files of a folder are read. A file that the user names is read whatever it is called.
pub fn is_metadata_name(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, ending)| ["xml", "csv", "tsv"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
}
