//! The figures of a data set that were found in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::document::Document;

use crate::file::Diagnostic;
use crate::format::{self, LoadOptions};
use crate::scene::Scene;

/// The figures that were found, and the place in them.
pub(super) struct Folder {
    /// The folders that were searched, and any files that were named with them.
    #[cfg_attr(not(browser), expect(dead_code))]
    pub(super) paths: Vec<PathBuf>,
    pub(super) entries: Vec<FolderEntry>,
    pub(super) current: usize,
    /// The words that a listed name must contain.
    pub(super) search: String,
    /// The indices of the entries that match the search.
    pub(super) listed: Vec<usize>,
    /// The entries that could not be read.
    pub(super) failed: HashSet<usize>,
    /// Whether the last entry that had a clip was playing.
    pub(super) plays: bool,
    pub(super) options: LoadOptions,
}

pub(super) struct FolderEntry {
    pub(super) files: Vec<PathBuf>,
    /// The path of its last file within the folder.
    pub(super) name: String,
}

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
            paths: paths.to_vec(),
            listed: (0..entries.len()).collect(),
            entries,
            current: 0,
            search: String::new(),
            failed: HashSet::new(),
            plays: true,
            options: options.clone(),
        }))
    }

    /// Lists the entries again, after the search has changed.
    pub(super) fn filter(&mut self) {
        let search = self.search.to_lowercase();
        let matches = |&index: &usize| {
            let name = self.entries[index].name.to_lowercase();
            search.split_whitespace().all(|word| name.contains(word))
        };
        self.listed = (0..self.entries.len()).filter(matches).collect();
    }

    /// Reads an entry, which becomes the current one even if that fails.
    pub(super) fn open(&mut self, index: usize) -> Result<(Document, Scene), Diagnostic> {
        self.current = index;
        self.failed.insert(index);
        let opened = Document::open(self.entries[index].files.clone(), self.options.clone())?;
        self.failed.remove(&index);
        Ok(opened)
    }

    /// Reads the first entry that can be read. If none can, the error is that of the first.
    pub(super) fn open_first(&mut self) -> Result<(Document, Scene), Diagnostic> {
        self.open(0).or_else(|error| {
            (1..self.entries.len())
                .find_map(|index| self.open(index).ok())
                .ok_or(error)
        })
    }
}
