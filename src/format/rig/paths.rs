//! Paths in a rig file, which are relative to its folder and use forward slashes.

use std::path::{Component, Path, PathBuf};

use crate::file::{Store, WriteError};

/// The folder that contains `file`: absolute, and with links resolved so that `..` is its parent.
pub(in crate::format) fn folder_of(file: &Path) -> PathBuf {
    let file = Store::Disk.absolute(file);
    let folder = file.parent().unwrap_or(&file);
    Store::Disk.identity(folder)
}

/// The relative path to `file` from `folder`, which must come from [`folder_of`].
pub(super) fn reference(file: &Path, folder: &Path) -> Result<String, WriteError> {
    let file = folder_of(file).join(file.file_name().unwrap_or_default());
    let pairs = file.components().zip(folder.components());
    let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
    // If they share only the root, they are unlikely to be moved together, so use an absolute path.
    // But the root of a page is no place on the disk that its rig is downloaded to.
    let is_named = |part: Component| matches!(part, Component::Normal(_));
    let not_text = || {
        WriteError::refused(
            format!(
                "a rig cannot refer to {}, whose path is not UTF-8",
                file.display()
            ),
            "rename that folder, or write the rig inside it",
        )
    };
    if !cfg!(browser) && !file.components().take(shared).any(is_named) {
        return file.to_str().map(str::to_owned).ok_or_else(not_text);
    }
    let up = folder.components().skip(shared).map(|_| Some(".."));
    let down = file.iter().skip(shared).map(|part| part.to_str());
    Ok(up
        .chain(down)
        .collect::<Option<Vec<_>>>()
        .ok_or_else(not_text)?
        .join("/"))
}
