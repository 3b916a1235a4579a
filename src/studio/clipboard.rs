//! What the window has copied: a pose, or some keys.

use crate::format::rig::edit::WrittenKey;

/// It names joints and channels, so that it can be pasted after a reload, or into
/// another figure.
#[derive(Clone)]
pub(super) enum Clipboard {
    Pose(Vec<(String, f64)>),
    Keys(Vec<CopiedKeys>),
}

/// The copied keys of one channel, with their times counted from the first key that was copied.
#[derive(Clone)]
pub(super) struct CopiedKeys {
    pub(super) joint: String,
    pub(super) channel: String,
    pub(super) is_relative: bool,
    pub(super) keys: Vec<WrittenKey>,
}
