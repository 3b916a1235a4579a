//! Where files are read from: the disk, memory, or a snapshot of the disk. Readers get their bytes
//! from a [`Store`] and never open a path themselves, so every reader works with each.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::memory::{MemoryFiles, normalized};
#[cfg(browser)]
use super::page_disk::page_disk;
use super::snapshot::Snapshot;
use super::{Diagnostic, Source, decode, folder_of, pipe};

/// The size of the largest file that is read.
pub(crate) const MAX_BYTES: u64 = 2 << 30;

/// An open file.
pub(crate) trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}

#[derive(Clone, Debug, Default)]
pub(crate) enum Store {
    #[default]
    Disk,
    Memory(Arc<MemoryFiles>),
    #[cfg_attr(
        not(feature = "python"),
        allow(dead_code, reason = "it is for pickles")
    )]
    Snapshot(Snapshot),
}

impl Store {
    /// The store that has the files. In a browser, the disk is the [page's](super::page_disk).
    fn resolved(&self) -> Cow<'_, Self> {
        match self {
            #[cfg(browser)]
            Self::Disk => Cow::Owned(Self::Memory(Arc::clone(&page_disk().files))),
            _ => Cow::Borrowed(self),
        }
    }

    /// As `resolved`, and a page notes that `file` was asked for, to fetch it if it is missing.
    #[cfg_attr(not(browser), expect(unused_variables))]
    fn resolved_for(&self, file: &Path) -> Cow<'_, Self> {
        #[cfg(browser)]
        page_disk().note_if_missing(file);
        self.resolved()
    }

    /// Reads `path` to its end if it is a pipe, or `-` for standard input, and is not held already.
    pub(crate) fn receive(&self, path: &Path) -> Result<(), Diagnostic> {
        match self {
            Self::Memory(_) => Ok(()),
            Self::Snapshot(snapshot) if snapshot.copy_of(path).is_some() => Ok(()),
            _ => pipe::receive(path),
        }
    }

    /// The files that `on_disk` finds among some `paths`, or `None` if there is no folder to search. A
    /// snapshot gives those that were found the first time.
    pub(crate) fn search(
        &self,
        paths: &[PathBuf],
        on_disk: impl FnOnce() -> Option<Vec<PathBuf>>,
    ) -> Option<Vec<PathBuf>> {
        match self {
            Self::Disk => on_disk(),
            Self::Memory(_) => None,
            Self::Snapshot(snapshot) => snapshot.search(paths, on_disk),
        }
    }

    /// Opens an ordinary file, or a pipe that was received, that is within the size limit.
    pub(crate) fn open(&self, path: &Path) -> Result<Box<dyn Stream>, Diagnostic> {
        let (file, length) = self.stream(path)?;
        if length > MAX_BYTES {
            return Err(Diagnostic::new(
                path,
                "it exceeds the limit of 2 GiB for a file",
                "split it into smaller files",
            ));
        }
        Ok(file)
    }

    /// Opens a file of any size, for a reader that never holds all of it. Returns its length too.
    pub(crate) fn stream(&self, path: &Path) -> Result<(Box<dyn Stream>, u64), Diagnostic> {
        let failed = |error| Diagnostic::io(path, "read", &error);
        let refused = |cause, cure| Err(Diagnostic::new(path, cause, cure));
        if self.is_dir(path) {
            return refused("it is a folder", "name a file");
        }
        Ok(match &*self.resolved_for(path) {
            Self::Disk if let Some(bytes) = pipe::received(path) => in_memory(bytes),
            Self::Disk => {
                // Opening a pipe or a device could block for ever, so check the file type first.
                let metadata = path.metadata().map_err(failed)?;
                if !metadata.is_file() {
                    return refused("it is not an ordinary file", "name a file");
                }
                (Box::new(File::open(path).map_err(failed)?), metadata.len())
            }
            Self::Memory(files) => {
                let missing = || {
                    io::Error::new(
                        io::ErrorKind::NotFound,
                        "it is not among the files in memory",
                    )
                };
                let bytes = files.get(path).ok_or_else(|| failed(missing()))?;
                in_memory(Arc::clone(bytes))
            }
            Self::Snapshot(snapshot) if let Some(bytes) = snapshot.copy_of(path) => {
                in_memory(bytes)
            }
            Self::Snapshot(snapshot) => {
                let (mut file, length) = Self::Disk.stream(path)?;
                snapshot.keep(path, &mut file, length)?;
                snapshot.copy_of(path).map_or((file, length), in_memory)
            }
        })
    }

    pub(crate) fn bytes(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        read_all(self.open(path)?, path)
    }

    /// The first `count` bytes of a file, or all of a shorter one.
    pub(crate) fn first_bytes(&self, path: &Path, count: usize) -> Result<Vec<u8>, Diagnostic> {
        read_all(self.stream(path)?.0.take(count as u64), path)
    }

    pub(crate) fn text(&self, path: &Path) -> Result<Source, Diagnostic> {
        Ok(Source::new(path, decode(self.bytes(path)?)))
    }

    pub(crate) fn is_file(&self, path: &Path) -> bool {
        match &*self.resolved_for(path) {
            Self::Disk => path.is_file(),
            Self::Memory(files) => files.get(path).is_some(),
            Self::Snapshot(snapshot) => snapshot.is_file(path),
        }
    }

    pub(crate) fn is_dir(&self, path: &Path) -> bool {
        match &*self.resolved() {
            Self::Disk => path.is_dir(),
            Self::Memory(files) => files.below(path).next().is_some(),
            Self::Snapshot(snapshot) => path.is_dir() || !snapshot.names_in(path).is_empty(),
        }
    }

    /// The entries of `folder`, sorted, without hidden files. `None` if it cannot be listed.
    pub(crate) fn entries(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let on_disk = || {
            let listing = Path::new(".").join(folder).read_dir().ok()?;
            Some(Vec::from_iter(
                listing.flatten().map(|entry| entry.file_name()),
            ))
        };
        let mut names = match &*self.resolved() {
            Self::Disk => on_disk()?,
            Self::Snapshot(snapshot) => match snapshot.names_in(folder) {
                none if none.is_empty() => on_disk()?,
                known => [known, on_disk().unwrap_or_default()].concat(),
            },
            Self::Memory(files) => files
                .below(folder)
                .filter_map(|rest| Some(rest.iter().next()?.to_owned()))
                .collect(),
        };
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.sort();
        names.dedup();
        Some(names.into_iter().map(|name| folder.join(name)).collect())
    }

    /// The canonical path, which is the same for all paths to one file.
    pub(crate) fn identity(&self, path: &Path) -> PathBuf {
        match &*self.resolved() {
            Self::Disk => path.canonicalize().unwrap_or_else(|_| path.to_owned()),
            Self::Memory(_) => normalized(path),
            Self::Snapshot(snapshot) => snapshot.identity(path, Self::Disk.identity(path)),
        }
    }

    /// A path to the same place that is the same from any folder.
    pub(crate) fn absolute(&self, path: &Path) -> PathBuf {
        match &*self.resolved() {
            Self::Disk | Self::Snapshot(_) => {
                std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
            }
            Self::Memory(_) => Path::new("/").join(normalized(path)),
        }
    }

    /// The folders above `file`, nearest first. There is at least one.
    ///
    /// On a disk, the ancestors of the path as written come first, then those of the path with
    /// links resolved. A ROS workspace is often made of links to packages that are kept elsewhere.
    pub(crate) fn ancestors(&self, file: &Path) -> Vec<PathBuf> {
        let folder = Path::new(".").join(folder_of(file));
        let variants = match &*self.resolved() {
            Self::Disk | Self::Snapshot(_) => {
                let goes_up =
                    |path: &PathBuf| path.components().any(|part| part == Component::ParentDir);
                [
                    std::path::absolute(&folder)
                        .ok()
                        .filter(|path| !goes_up(path)),
                    Some(self.identity(&folder)),
                ]
            }
            Self::Memory(_) => [Some(Path::new(".").join(normalized(&folder))), None],
        };
        let mut ancestors = Vec::new();
        for ancestor in variants
            .iter()
            .flatten()
            .flat_map(|folder| folder.ancestors())
        {
            if !ancestors.iter().any(|known| known == ancestor) {
                ancestors.push(ancestor.to_owned());
            }
        }
        ancestors
    }
}

fn in_memory(bytes: Arc<[u8]>) -> (Box<dyn Stream>, u64) {
    let length = bytes.len() as u64;
    (Box::new(Cursor::new(bytes)), length)
}

fn read_all(mut file: impl Read, path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)
        .map_err(|error| Diagnostic::io(path, "read", &error))?;
    Ok(bytes)
}
