//! Drafts: unsaved edits, kept on disk so that they outlive a crash, a signal or a lost display.
//!
//! A window writes its draft after every edit, and removes it once the edits are saved or given up.
//! It holds a lock meanwhile, which the system releases however the process ends. So a draft with no
//! lock was left behind, and the next window on the same files offers it.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::file::{Diagnostic, Store, write_atomically};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Draft {
    /// The files that were open, as [`names`] gives them.
    pub(super) files: Vec<String>,
    pub(super) clip: Option<String>,
    pub(super) frame: u64,
    /// The edited rig.
    pub(super) text: String,
    /// What was typed since, if that is no valid rig.
    #[serde(default)]
    pub(super) unreadable: Option<String>,
    /// The rig that the edits were made to, if the files are one.
    pub(super) base: Option<String>,
}

/// Names that are the same whichever folder the files are opened from.
pub(super) fn names(files: &[PathBuf]) -> Vec<String> {
    files
        .iter()
        .map(|file| Store::Disk.identity(file).to_string_lossy().into_owned())
        .collect()
}

/// The drafts that one window deals with.
#[derive(Default)]
pub(super) struct Drafts {
    /// `None` keeps no drafts.
    pub(super) folder: Option<PathBuf>,
    pub(super) own: Option<DraftFile>,
    /// One that an earlier window left behind.
    pub(super) offer: Option<(DraftFile, Draft)>,
}

/// A draft's place on disk, which no other window uses while this exists.
pub(super) struct DraftFile {
    /// The lock file. The draft is beside it.
    path: PathBuf,
    _lock: File,
}

impl DraftFile {
    /// A new place in `folder`.
    pub(super) fn create(folder: &Path) -> Result<Self, Diagnostic> {
        let create = || -> io::Result<Self> {
            let mut builder = fs::DirBuilder::new();
            // A draft may be of a private file.
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(folder)?;
            let (lock, path) = tempfile::Builder::new()
                .prefix("")
                .suffix(".lock")
                .tempfile_in(folder)?
                .keep()?;
            // Some network file systems have no locks. The draft is still worth writing.
            let _ = lock.try_lock();
            Ok(Self { path, _lock: lock })
        };
        create().map_err(|error| Diagnostic::io(folder, "write in", &error))
    }

    /// The newest draft of `files` in `folder` that no window holds.
    pub(super) fn left_behind(folder: &Path, files: &[PathBuf]) -> Option<(Self, Draft)> {
        let mut paths = Store::Disk.entries(folder)?;
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "json"));
        paths.sort_by_cached_key(|path| path.metadata().and_then(|about| about.modified()).ok());
        let names = names(files);
        paths.into_iter().rev().find_map(|path| {
            let draft: Draft =
                serde_json::from_reader(BufReader::new(File::open(&path).ok()?)).ok()?;
            let path = Some(path.with_extension("lock")).filter(|_| draft.files == names)?;
            let lock = File::create(&path).ok()?;
            (!is_held(&lock)).then_some((Self { path, _lock: lock }, draft))
        })
    }

    pub(super) fn draft_path(&self) -> PathBuf {
        self.path.with_extension("json")
    }

    pub(super) fn write(&self, draft: &Draft) -> Result<(), Diagnostic> {
        write_atomically(&self.draft_path(), |out| {
            Ok(serde_json::to_writer(out, draft).map_err(io::Error::from)?)
        })
    }

    /// Removes the draft. Dropping this value only releases the lock.
    pub(super) fn remove(self) {
        // At worst, it is offered once more.
        let _ = (
            fs::remove_file(self.draft_path()),
            fs::remove_file(&self.path),
        );
    }
}

/// Whether another window holds `lock`. If none does, this one now holds it. A window that has just
/// been killed takes a moment to let go.
fn is_held(lock: &File) -> bool {
    for _ in 0..10 {
        if !matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return false;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    true
}
