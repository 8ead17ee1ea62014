//! Where results go: a named file, or standard output.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::failure_in;
use crate::{pipeline::Failure, progress::Cancelled};

pub struct Output {
    name: PathBuf,
    sink: Box<dyn Write>,
}

impl Output {
    /// Call it once the result is known, so that a failure leaves an earlier file as it was.
    pub fn to(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path else { return Ok(Self { name: "standard output".into(), sink: Box::new(io::stdout()) }) };
        Ok(Self { name: path.to_owned(), sink: Box::new(File::create(path).map_err(|error| failure_in(path, error))?) })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.sink.write_all(bytes).and_then(|()| self.sink.flush()).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Cancelled.into(),
            _ => failure_in(&self.name, error),
        })
    }
}
