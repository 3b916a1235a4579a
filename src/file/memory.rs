//! Files in memory.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Files that are held in memory, for [`load_from_memory`](crate::format::load_from_memory).
///
/// Their names are paths in one virtual folder, so a robot finds `../meshes/arm.stl` as it would on
/// a disk. Clones share the bytes.
#[derive(Clone, Default)]
pub struct MemoryFiles(pub(super) BTreeMap<PathBuf, Arc<[u8]>>);

impl MemoryFiles {
    /// An empty set of files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces the one that has this name.
    pub fn insert(&mut self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        self.0
            .insert(normalized(name.as_ref()), bytes.as_ref().into());
    }

    pub(super) fn get(&self, path: &Path) -> Option<&Arc<[u8]>> {
        self.0.get(&normalized(path))
    }

    /// Every file below `folder`, at any depth, as a path relative to it.
    pub(super) fn below(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let folder = normalized(folder);
        let inside = self
            .0
            .range(folder.clone()..)
            .map_while(move |(path, _)| path.strip_prefix(&folder).ok());
        inside.filter(|rest| !rest.as_os_str().is_empty())
    }
}

impl fmt::Debug for MemoryFiles {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.0.keys()).finish()
    }
}

/// `path` without a root, `.` or `..`.
pub(crate) fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => normal.push(name),
            Component::ParentDir => _ = normal.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    normal
}
