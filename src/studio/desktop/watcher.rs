//! Notices when files change on disk, also if they or their folders are deleted and made again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

#[derive(Default)]
pub(super) struct FileWatcher {
    /// `None` if the system has run out of file watches; the window then does not reload.
    watcher: Option<RecommendedWatcher>,
}

impl FileWatcher {
    /// Calls `notify`, from another thread, when one of `files` or a folder above one changes. A
    /// deleted folder is no longer watched, so call this again after each change.
    ///
    /// It watches folders, since editors often save by replacing the file. For a folder that is
    /// missing, it watches the nearest one above it.
    pub(super) fn watch<'a>(
        &mut self,
        files: impl Iterator<Item = &'a PathBuf>,
        notify: impl Fn() + Send + 'static,
    ) {
        let files: BTreeSet<PathBuf> = files
            .flat_map(|file| [file.canonicalize().ok(), resolved(file)])
            .flatten()
            .collect();
        let wanted = files.clone();
        let leads_to_a_file = move |path: &PathBuf| {
            wanted
                .range::<PathBuf, _>(path..)
                .next()
                .is_some_and(|file| file.starts_with(path))
        };
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| {
                !event.kind.is_access() && event.paths.iter().any(&leads_to_a_file)
            }) {
                notify();
            }
        });
        let Ok(mut watcher) = watcher else { return };
        // A folder may appear between looking for it and watching the one above it.
        let mut watched = BTreeSet::new();
        while let Some(folder) = files
            .iter()
            .filter_map(|file| nearest_folder(file))
            .find(|folder| !watched.contains(folder))
        {
            // If a folder cannot be watched, its files are just not reloaded.
            let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
            watched.insert(folder);
        }
        // The old watcher goes only now, so that no change falls between the two.
        self.watcher = Some(watcher);
    }
}

fn nearest_folder(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| folder.is_dir())
}

/// The absolute path of `file`, with the links among its folders resolved. It need not exist.
fn resolved(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    let folder = nearest_folder(&file)?;
    Some(
        folder
            .canonicalize()
            .ok()?
            .join(file.strip_prefix(folder).ok()?),
    )
}
