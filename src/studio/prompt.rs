//! The questions that the window asks.

use std::path::PathBuf;

/// An action that waits until unsaved edits have been saved or discarded.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum PendingAction {
    Stay,
    Close,
    Open(Vec<PathBuf>),
    /// Plays the motion in these files on the open figure.
    Retarget(Vec<PathBuf>),
    /// Shows the entry of the open folder that has this index.
    Browse(usize),
}

/// A file to write, other than the rig.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Output {
    /// The figure and its motion, or a diagram of its tree.
    Export,
    /// A picture or a film of the view.
    Render,
}

/// Something that only a browser can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(browser), expect(dead_code))]
pub(crate) enum BrowserRequest {
    PickFiles,
    PickFolder,
    CopyLink,
}

/// A question to the user. While one is open, keys go to it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Prompt {
    Open {
        path: String,
    },
    SaveAs {
        path: String,
        next: PendingAction,
    },
    Overwrite {
        path: PathBuf,
        next: PendingAction,
    },
    Output {
        output: Output,
        path: String,
    },
    ReplaceOutput {
        output: Output,
        path: PathBuf,
    },
    Unsaved(PendingAction),
    NewClip {
        name: String,
    },
    /// Whether dropped files, which hold another figure's motion, should play on the open figure.
    Motion(Vec<PathBuf>),
}
