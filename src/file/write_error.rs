//! The error type of writers. It has no path, because a writer only sees a stream.

use std::io;
use std::path::Path;

use super::Diagnostic;

/// Why writing failed.
#[derive(Debug)]
pub(crate) enum WriteError {
    Io(io::Error),
    Refused { cause: String, cure: String },
}

impl WriteError {
    pub(crate) fn refused(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::Refused {
            cause: cause.into(),
            cure: cure.into(),
        }
    }

    /// The caller cancelled the job.
    pub(crate) fn stopped() -> Self {
        Self::refused(
            "the work was stopped, so it was not written",
            "run it again",
        )
    }

    /// Converts the error to a diagnostic about `path`.
    pub(crate) fn about(self, path: &Path) -> Diagnostic {
        match self {
            Self::Io(error) => Diagnostic::io(path, "write", &error),
            Self::Refused { cause, cure } => Diagnostic::new(path, cause, cure),
        }
    }
}

impl From<io::Error> for WriteError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
