//! Where a file's bytes come from, and who parses them.

use std::ops::Range;

use futures::FutureExt;

use super::{Cause, Job, Piece, read_piece};

pub trait Source: Sized {
    fn name(&self) -> &str;

    fn size(&self) -> u64;

    fn read(&self, range: Range<u64>) -> impl Future<Output = Result<Vec<u8>, Cause>>;

    /// For a library that cannot wait.
    fn read_now(&self, range: Range<u64>) -> Result<Vec<u8>, Cause> {
        self.read(range).now_or_never().expect("a source whose reads wait has its own `read_now`")
    }

    /// An empty file, for something that is unpacked from this one. It is filled before the next is made.
    fn new_file(&self, name: String, is_from_a_folder: bool) -> Result<Self, Cause>;

    fn append(&mut self, bytes: &[u8]) -> Result<(), Cause>;

    /// The user did not name this file, only a folder above it.
    fn is_from_a_folder(&self) -> bool {
        false
    }

    /// By which the page finds the file again, since a path does not lead to it there.
    fn handle(&self) -> u32 {
        0
    }

    /// The first bytes of each of many files.
    fn read_starts(files: &[&Self], most_bytes: u64) -> impl Future<Output = Vec<Result<Vec<u8>, Cause>>> {
        each_start(files, most_bytes)
    }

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

pub async fn each_start(files: &[&impl Source], most_bytes: u64) -> Vec<Result<Vec<u8>, Cause>> {
    futures::future::join_all(files.iter().map(|file| file.read(0..file.size().min(most_bytes)))).await
}

pub struct MemoryFile {
    pub name: String,
    pub bytes: Vec<u8>,
    pub piece_bytes: u64,
    pub is_from_a_folder: bool,
}

impl MemoryFile {
    pub fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.to_owned(), bytes: bytes.into(), piece_bytes: 4 << 20, is_from_a_folder: false }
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

    fn new_file(&self, name: String, is_from_a_folder: bool) -> Result<Self, Cause> {
        Ok(Self { name, bytes: Vec::new(), is_from_a_folder, ..*self })
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        self.bytes.extend(bytes);
        Ok(())
    }

    fn is_from_a_folder(&self) -> bool {
        self.is_from_a_folder
    }

    fn piece_bytes(&self) -> u64 {
        self.piece_bytes
    }
}
