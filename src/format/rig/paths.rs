//! Paths in a rig file, which are relative to its folder and use forward slashes.

use std::path::{Component, Path, PathBuf};

use crate::file::Store;

/// The folder that contains `file`: absolute, and with links resolved so that `..` is its parent.
pub(super) fn folder_of(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let folder = file.parent().unwrap_or(&file);
    Store::Disk.identity(folder)
}

/// The relative path to `file` from `folder`, which must come from [`folder_of`].
pub(super) fn reference(file: &Path, folder: &Path) -> String {
    let file = folder_of(file).join(file.file_name().unwrap_or_default());
    let pairs = file.components().zip(folder.components());
    let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
    // If they share only the root, they are unlikely to be moved together, so use an absolute path.
    let is_named = |part: Component| matches!(part, Component::Normal(_));
    if !file.components().take(shared).any(is_named) {
        return file.to_string_lossy().into_owned();
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = file.iter().skip(shared).map(|part| part.to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}
