//! Where results go: a named file, or standard output.

use std::{
    fs::File,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use super::{failure_in, terminal::without_control_codes};
use crate::{pipeline::Failure, progress::Cancelled};

pub struct Output {
    name: PathBuf,
    sink: Box<dyn Write>,
    is_terminal: bool,
}

impl Output {
    /// Call it once the result is known, so that a failure leaves an earlier file as it was.
    pub fn to(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path else { return Ok(Self::new("standard output".into(), io::stdout())) };
        Ok(Self::new(path.to_owned(), File::create(path).map_err(|error| failure_in(path, error))?))
    }

    fn new(name: PathBuf, sink: impl Write + IsTerminal + 'static) -> Self {
        Self { name, is_terminal: sink.is_terminal(), sink: Box::new(sink) }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        let shown = self.is_terminal.then(|| without_control_codes(&String::from_utf8_lossy(bytes)));
        let bytes = shown.as_ref().map_or(bytes, String::as_bytes);
        self.sink.write_all(bytes).and_then(|()| self.sink.flush()).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Cancelled.into(),
            _ => failure_in(&self.name, error),
        })
    }
}
