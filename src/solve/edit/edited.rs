//! The result of an edit.

use crate::clip::{Clip, ClipError};
use crate::solve::baked::Baked;

/// An edited clip, and a note on what the edit chose or could not do.
pub(crate) struct Edited {
    pub(crate) clip: Clip,
    pub(crate) note: Option<String>,
}

impl Edited {
    pub(super) fn of(baked: Baked, name: &str, note: Option<String>) -> Result<Self, ClipError> {
        let clip = baked.into_clip(name)?;
        Ok(Self { clip, note })
    }

    pub(super) fn unchanged(clip: &Clip, reason: &str) -> Self {
        Self {
            clip: clip.clone(),
            note: Some(format!("{reason}, so it stays as it is")),
        }
    }
}
