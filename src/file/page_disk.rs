//! A browser has no disk, so the files that a page is given stand in for one. What is written to it
//! is downloaded.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use super::archive::Entry;
use super::memory::normalized;
use super::{Diagnostic, MemoryFiles, WriteError, extension};

#[derive(Default)]
pub(crate) struct PageDisk {
    pub(super) files: Arc<MemoryFiles>,
    /// The files that came from the user, and that another visitor of the same address would lack.
    private: BTreeSet<PathBuf>,
    /// The files that were looked for and not found, in that order, while someone wants to know.
    pub(crate) missed: Option<Vec<PathBuf>>,
    /// The files that have been written, and not yet handed to the browser.
    pub(crate) downloads: Vec<Entry>,
    /// How often a file has been stored.
    pub(crate) changes: u32,
    /// The page itself, which an exported one is a copy of.
    pub(crate) viewer: Arc<str>,
}

pub(crate) fn page_disk() -> MutexGuard<'static, PageDisk> {
    static DISK: LazyLock<Mutex<PageDisk>> = LazyLock::new(Mutex::default);
    DISK.lock().unwrap_or_else(PoisonError::into_inner)
}

impl PageDisk {
    /// Adds a file, or replaces the one that has this name.
    pub(crate) fn insert(&mut self, path: &Path, bytes: &[u8], is_private: bool) {
        Arc::make_mut(&mut self.files).insert(path, bytes);
        self.changes += 1;
        if is_private {
            self.private.insert(normalized(path));
        }
    }

    /// Removes all that is in `folder`.
    pub(crate) fn clear(&mut self, folder: &Path) {
        let folder = normalized(folder);
        Arc::make_mut(&mut self.files)
            .0
            .retain(|path, _| !path.starts_with(&folder));
        self.private.retain(|path| !path.starts_with(&folder));
    }

    /// The private files that are `path`, or are in it.
    pub(crate) fn private_at(&self, path: &Path) -> Vec<PathBuf> {
        let path = normalized(path);
        let from = self.private.range(path.clone()..);
        from.take_while(|own| own.starts_with(&path))
            .cloned()
            .collect()
    }

    pub(super) fn note_if_missing(&mut self, path: &Path) {
        if let Some(missed) = self
            .missed
            .as_mut()
            .filter(|_| self.files.get(path).is_none())
        {
            missed.push(normalized(path));
        }
    }
}

/// Lets `write` fill a file, which is downloaded only if that works.
pub(crate) fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), WriteError>,
) -> Result<(), Diagnostic> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(|error| error.about(path))?;
    let mut disk = page_disk();
    // The studio goes on with a saved rig. Anything else would only take memory.
    if extension(path) == "toml" {
        disk.insert(path, &bytes, true);
    }
    disk.downloads.push((path.to_owned(), bytes));
    Ok(())
}
