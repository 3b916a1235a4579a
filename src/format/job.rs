//! What every long write shares: it reports its progress, can be stopped, and leaves a whole file
//! or none.

use std::fs::File;
use std::io::{self, BufWriter};
use std::ops::ControlFlow;
use std::path::Path;

use crate::format::Diagnostic;
use crate::format::atomic::write_atomically;
use crate::scene::FrameError;

/// Why a file was not finished.
#[derive(Debug)]
pub(crate) enum Failure {
    Io(io::Error),
    Refused { cause: String, cure: String },
}

impl Failure {
    pub(crate) fn refused(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::Refused {
            cause: cause.into(),
            cure: cure.into(),
        }
    }

    /// From another error's message, which ends in its cure.
    pub(crate) fn from_message(message: &str) -> Self {
        let (cause, cure) = message.rsplit_once("; ").unwrap_or((message, "mend that"));
        Self::refused(cause, cure)
    }

    pub(crate) fn about(self, path: &Path) -> Diagnostic {
        match self {
            Self::Io(error) => Diagnostic::io(path, "write", &error),
            Self::Refused { cause, cure } => Diagnostic::new(path, cause, cure),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<FrameError> for Failure {
    fn from(error: FrameError) -> Self {
        Self::from_message(&error.to_string())
    }
}

/// Counts frames for a caller, who is told how many are done out of how many, and may say stop.
pub(crate) struct Progress<'a> {
    watch: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    done: u64,
    total: u64,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(watch: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>) -> Self {
        Self {
            watch,
            done: 0,
            total: 0,
        }
    }

    pub(crate) fn expect(&mut self, frames: u64) {
        self.total = self.total.saturating_add(frames);
    }

    pub(crate) fn step(&mut self) -> Result<(), Failure> {
        self.done += 1;
        match (self.watch)(self.done, self.total) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Failure::refused(
                "the work was stopped, so it was not written",
                "run it again",
            )),
        }
    }
}

/// As [`write_atomically`], for work that can fail for other reasons than the disk.
pub(crate) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), Failure>,
) -> Result<(), Diagnostic> {
    let mut failed = None;
    let written = write_atomically(path, |out| {
        write(out).map_err(|failure| {
            failed = Some(failure);
            io::ErrorKind::Other.into()
        })
    });
    failed.map_or(written, |failure| Err(failure.about(path)))
}
