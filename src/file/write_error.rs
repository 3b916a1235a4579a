//! The error of a writer, which does not know the name of the file that it fills.

use std::io;
use std::path::Path;

use super::Diagnostic;

/// Why a file was not finished.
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

    /// The error with its place.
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
