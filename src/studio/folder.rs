//! The figures of a data set that were found in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::document::Document;
use crate::figure::Figure;
use crate::file::Diagnostic;
use crate::format::{self, LoadOptions};
use crate::scene::Scene;

/// The figures that were found, and the place in them.
pub(super) struct Folder {
    pub(super) entries: Vec<FolderEntry>,
    pub(super) current: usize,
    /// The words that a listed name must contain.
    pub(super) search: String,
    /// The entries that could not be read.
    pub(super) failed: HashSet<usize>,
    /// Whether the last entry that had a clip was playing.
    pub(super) plays: bool,
    pub(super) options: LoadOptions,
}

pub(super) struct FolderEntry {
    files: Vec<PathBuf>,
    /// The path of its last file within the folder.
    pub(super) name: String,
}

/// A figure's files and its scene. If they cannot be read, there is an empty scene and the reason.
pub(super) type Opened = (Option<Document>, Scene, Option<Diagnostic>);

impl Folder {
    /// The figures among `paths`, if any of those is a folder to search.
    pub(super) fn search(
        paths: &[PathBuf],
        options: &LoadOptions,
    ) -> Result<Option<Self>, Diagnostic> {
        let folders = format::folders_to_search(paths);
        let Some(first) = paths.iter().find(|path| folders.contains(*path)) else {
            return Ok(None);
        };
        let entry = |files: Vec<PathBuf>| {
            let last = files.last().map_or(Path::new(""), PathBuf::as_path);
            let name = last
                .strip_prefix(first)
                .ok()
                .filter(|_| paths.len() == 1)
                .unwrap_or(last);
            FolderEntry {
                name: name.to_string_lossy().into_owned(),
                files,
            }
        };
        let entries: Vec<FolderEntry> =
            format::find_figures(paths).into_iter().map(entry).collect();
        if entries.is_empty() {
            let cure = "name a folder of rigs, captures, characters, robots or NumPy takes. A log needs its robot before it";
            return Err(Diagnostic::new(
                first,
                "there is no figure in this folder",
                cure,
            ));
        }
        Ok(Some(Self {
            entries,
            current: 0,
            search: String::new(),
            failed: HashSet::new(),
            plays: true,
            options: options.clone(),
        }))
    }

    /// The indices of the entries that match the search.
    pub(super) fn listed(&self) -> Vec<usize> {
        let search = self.search.to_lowercase();
        let matches = |&index: &usize| {
            let name = self.entries[index].name.to_lowercase();
            search.split_whitespace().all(|word| name.contains(word))
        };
        (0..self.entries.len()).filter(matches).collect()
    }

    /// Reads an entry, which becomes the current one even if that fails.
    pub(super) fn open(&mut self, index: usize) -> Opened {
        self.current = index;
        match Document::open(self.entries[index].files.clone(), self.options.clone()) {
            Ok((document, scene)) => {
                self.failed.remove(&index);
                (Some(document), scene, None)
            }
            Err(error) => {
                self.failed.insert(index);
                (
                    None,
                    Scene::new(Figure::builder().build().expect("no node can be at fault")),
                    Some(error),
                )
            }
        }
    }
}
