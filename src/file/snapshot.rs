//! A copy of the files that a load has used, laid over the disk. With it, the same load gives the same
//! scene later, or on another machine, although the files have changed or are not there.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Diagnostic;

/// A file that would take the copies past this, such as a log with images, stays on the disk.
const MAX_COPIED: u64 = 256 << 20;

/// What is known about one path.
#[derive(Clone)]
pub(crate) enum Known {
    /// A file that was found, and not read.
    Exists,
    Bytes(Arc<[u8]>),
    /// A file that is too large to copy: its length and the time of its last change.
    Stamp(String),
}

#[derive(Clone, Default)]
pub(crate) struct Contents {
    pub(crate) files: BTreeMap<PathBuf, Known>,
    /// The canonical form of each path that has another.
    pub(crate) links: BTreeMap<PathBuf, PathBuf>,
    /// The files that were found in each list of paths that has a folder.
    pub(crate) searches: BTreeMap<Vec<PathBuf>, Vec<PathBuf>>,
    /// How many bytes have been copied from the disk.
    pub(crate) bytes: u64,
}

/// Clones share the contents. Meshes are read in parallel, so those are behind a lock.
#[derive(Clone, Default)]
pub(crate) struct Snapshot(Arc<Mutex<Contents>>);

impl Snapshot {
    pub(crate) fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn copy_of(&self, path: &Path) -> Option<Arc<[u8]>> {
        match self.contents().files.get(path)? {
            Known::Bytes(bytes) => Some(Arc::clone(bytes)),
            _ => None,
        }
    }

    /// Reads an open `file` of this `length` and keeps its bytes, if there is room. Otherwise it only
    /// checks that the file has not changed.
    pub(super) fn keep(
        &self,
        path: &Path,
        file: &mut dyn Read,
        length: u64,
    ) -> Result<(), Diagnostic> {
        let changed = path.metadata().and_then(|about| about.modified());
        let (stamp, mut contents) = (format!("{length} {:?}", changed.ok()), self.contents());
        match contents.files.get(path) {
            Some(Known::Stamp(old)) if *old == stamp => {}
            Some(Known::Stamp(_)) => {
                let cause = "it has changed since it was loaded, and was too large to be copied";
                return Err(Diagnostic::new(path, cause, "load it again"));
            }
            _ if contents.bytes + length > MAX_COPIED => {
                contents.files.insert(path.to_owned(), Known::Stamp(stamp));
            }
            _ => {
                contents.bytes += length;
                drop(contents);
                let mut bytes: Arc<[u8]> = std::iter::repeat_n(0, length as usize).collect();
                (file.read_exact(Arc::make_mut(&mut bytes)))
                    .map_err(|error| Diagnostic::io(path, "read", &error))?;
                (self.contents().files).insert(path.to_owned(), Known::Bytes(bytes));
            }
        }
        Ok(())
    }

    pub(super) fn is_file(&self, path: &Path) -> bool {
        if path.is_file() {
            (self.contents().files.entry(path.to_owned())).or_insert(Known::Exists);
        }
        self.contents().files.contains_key(path)
    }

    pub(super) fn search(
        &self,
        paths: &[PathBuf],
        on_disk: impl FnOnce() -> Option<Vec<PathBuf>>,
    ) -> Option<Vec<PathBuf>> {
        let earlier = self.contents().searches.get(paths).cloned();
        let found = earlier.or_else(on_disk)?;
        (self.contents().searches).insert(paths.to_owned(), found.clone());
        Some(found)
    }

    /// The name of each entry of `folder` that is a known file, or leads to one.
    pub(super) fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let contents = self.contents();
        let below = (contents.files.range(folder.to_owned()..))
            .map_while(|(path, _)| path.strip_prefix(folder).ok());
        let names = below.filter_map(|rest| rest.components().next());
        let names = names.filter(|name| matches!(name, Component::Normal(_)));
        names.map(|name| name.as_os_str().to_owned()).collect()
    }

    /// The canonical form of `path`: as it was before, or else as it is now.
    pub(super) fn identity(&self, path: &Path, now: PathBuf) -> PathBuf {
        let mut contents = self.contents();
        if now != path {
            contents.links.entry(path.to_owned()).or_insert(now);
        }
        contents.links.get(path).map_or(path, |own| own).to_owned()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set()
            .entries(self.contents().files.keys())
            .finish()
    }
}
