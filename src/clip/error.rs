//! The error of building a clip.

use std::fmt;

/// Why a clip cannot be built, retargeted or edited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClipError {
    /// Which addition to the builder is at fault, counted from 0, so that a file reader can report
    /// its line.
    pub(crate) addition: Option<usize>,
    pub(crate) cause: String,
    pub(crate) cure: String,
}

impl ClipError {
    pub(crate) fn new(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self {
            addition: None,
            cause: cause.into(),
            cure: cure.into(),
        }
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it.
    pub fn cure(&self) -> &str {
        &self.cure
    }

    pub(super) fn foreign() -> Self {
        Self::new(
            "the clip moves something that is not in this figure",
            "build it for the figure that its ids came from",
        )
    }
}

impl fmt::Display for ClipError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}; {}", self.cause, self.cure)
    }
}

impl std::error::Error for ClipError {}
