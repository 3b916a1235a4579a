//! The questions that the window asks.

use std::path::PathBuf;

/// An action that waits until unsaved edits have been saved or discarded.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum PendingAction {
    Stay,
    Close,
    Open(Vec<PathBuf>),
    /// Shows the entry of the open folder that has this index.
    Browse(usize),
}

/// A question to the user. While one is open, keys go to it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Prompt {
    Open { path: String },
    SaveAs { path: String, next: PendingAction },
    Overwrite { path: PathBuf, next: PendingAction },
    Unsaved(PendingAction),
    NewClip { name: String },
}
