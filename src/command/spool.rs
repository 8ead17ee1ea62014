//! What came from archives and pipes, in one temporary file that goes when the command ends.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

/// A picture keeps only its handle, so the spool has to be found without being passed along.
static SPOOL: Mutex<Spool> = Mutex::new(Spool { file: None, starts: Vec::new() });

pub struct Spool {
    file: Option<File>,
    starts: Vec<u64>,
}

/// That of a file on disk.
pub const NOT_SPOOLED: u32 = 0;

pub fn spool() -> MutexGuard<'static, Spool> {
    SPOOL.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Spool {
    fn file(&mut self) -> io::Result<&mut File> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        Ok(self.file.insert(file))
    }

    /// Gives its handle. Until the next, all that is appended belongs to it.
    pub fn begin_member(&mut self) -> io::Result<u32> {
        let start = self.file()?.seek(SeekFrom::End(0))?;
        self.starts.push(start);
        Ok(self.starts.len() as u32)
    }

    pub fn append(&mut self, mut content: impl Read) -> io::Result<u64> {
        self.file()?.seek(SeekFrom::End(0))?;
        io::copy(&mut content, self.file()?)
    }

    pub fn member(&mut self, handle: u32, range: Range<u64>) -> io::Result<impl Read> {
        let start = self.starts[handle as usize - 1] + range.start;
        let file = self.file()?;
        file.seek(SeekFrom::Start(start))?;
        Ok(file.take(range.end - range.start))
    }

    pub fn read(&mut self, handle: u32, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        self.member(handle, range)?.read_exact(&mut bytes).map(|()| bytes)
    }
}
