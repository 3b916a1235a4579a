//! The questions that the window asks.

use std::path::PathBuf;

/// What was asked for, and waits until the edits are safe.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Next {
    Stay,
    Close,
    Open(Vec<PathBuf>),
}

/// A question to the user. While one is open, keys go to it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Prompt {
    Open { path: String },
    SaveAs { path: String, next: Next },
    Overwrite { path: PathBuf, next: Next },
    Unsaved(Next),
    NewClip { name: String },
}
