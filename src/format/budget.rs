//! Limits on what a glTF or FBX file may expand to. Its parts can be compressed, and can share their data,
//! so the size of the file bounds nothing.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use super::scene_graph::MAX_TRIANGLES;
use crate::file::{Diagnostic, MAX_BYTES};

/// How much of one thing a file may still ask for.
pub(super) struct Budget {
    path: PathBuf,
    /// What is counted, as it follows a number in a message.
    what: &'static str,
    limit: u64,
    left: Cell<u64>,
}

impl Budget {
    pub(super) fn new(path: &Path, limit: u64, what: &'static str) -> Self {
        Self {
            path: path.to_owned(),
            what,
            limit,
            left: Cell::new(limit),
        }
    }

    /// The bytes that may be unpacked from `stored` bytes.
    pub(super) fn for_unpacking(path: &Path, stored: usize) -> Self {
        Self::new(
            path,
            (stored as u64)
                .saturating_mul(200)
                .clamp(128 << 20, MAX_BYTES),
            "unpacked bytes for a file of this size",
        )
    }

    pub(super) fn for_triangles(path: &Path) -> Self {
        Self::new(path, MAX_TRIANGLES as u64, "triangles")
    }

    /// For the pairs of a vertex and a morph target that moves it.
    pub(super) fn for_displacements(path: &Path) -> Self {
        Self::new(path, 20_000_000, "displacements by morph targets")
    }

    /// For what the nodes refer to, which many of them can share.
    pub(super) fn for_attachments(path: &Path) -> Self {
        Self::new(
            path,
            1_000_000,
            "placed meshes, joints of skins and morph targets",
        )
    }

    pub(super) fn for_keys(path: &Path) -> Self {
        Self::new(path, 30_000_000, "keyframes")
    }

    pub(super) fn for_textures(path: &Path) -> Self {
        Self::new(path, MAX_BYTES, "bytes of textures")
    }

    pub(super) fn left(&self) -> u64 {
        self.left.get()
    }

    pub(super) fn spend(&self, amount: usize) -> Result<(), Diagnostic> {
        self.left.set(
            self.left()
                .checked_sub(amount as u64)
                .ok_or_else(|| self.exceeded())?,
        );
        Ok(())
    }

    pub(super) fn exceeded(&self) -> Diagnostic {
        let digits: Vec<char> = self.limit.to_string().chars().collect();
        let groups: Vec<String> = digits.rchunks(3).rev().map(String::from_iter).collect();
        Diagnostic::new(
            &self.path,
            format!("it exceeds the limit of {} {}", groups.join(","), self.what),
            "check that the file is whole, or split it",
        )
    }
}
