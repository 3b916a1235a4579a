//! Finds a file even if its name is written in another letter case, as Windows and macOS do, where
//! many files are made.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::Store;

/// It lists each folder only once.
#[derive(Default)]
pub(crate) struct Finder {
    /// For each folder, its entries by their names in lower case.
    listings: HashMap<PathBuf, HashMap<String, PathBuf>>,
}

impl Finder {
    /// The first of `candidates` that is a file as it is written, or else in any case.
    pub(crate) fn find(&mut self, candidates: &[PathBuf], store: &Store) -> Option<PathBuf> {
        let exact = candidates.iter().find(|path| store.is_file(path)).cloned();
        exact.or_else(|| {
            let mut found = candidates
                .iter()
                .filter_map(|path| self.in_any_case(path, store));
            found.find(|path| store.is_file(path))
        })
    }

    fn in_any_case(&mut self, path: &Path, store: &Store) -> Option<PathBuf> {
        let existing = path
            .ancestors()
            .find(|folder| folder.as_os_str().is_empty() || store.is_dir(folder))?;
        let mut found = existing.to_owned();
        for name in path.strip_prefix(existing).ok()? {
            let listing = self.listings.entry(found).or_insert_with_key(|folder| {
                let entries = store.entries(folder).unwrap_or_default().into_iter();
                entries
                    .filter_map(|entry| Some((lower_case(entry.file_name()?), entry)))
                    .collect()
            });
            found = listing.get(&lower_case(name))?.clone();
        }
        Some(found)
    }
}

fn lower_case(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}
