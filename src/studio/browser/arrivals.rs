//! Puts the files that a page is given on its [disk](page_disk).

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::file::archive::{self, Entry};
use crate::file::{Diagnostic, extension, normalized, page_disk};
use crate::format::{self, LoadOptions, html};

/// Files that arrive together.
#[derive(Default)]
pub(crate) struct Arrivals {
    /// From the user, by their paths within what was dropped or picked.
    pub(crate) given: Vec<Entry>,
    /// The files that `?open=` names, by their paths on the site.
    pub(crate) fetched: Vec<Entry>,
    /// The user's files from before a reload. They replace any others, since they may be saved edits of those.
    pub(crate) kept: Vec<Entry>,
    /// The scene of an exported page, or else empty.
    pub(crate) scene: Vec<u8>,
}

impl Arrivals {
    /// Stores them, and returns the files and folders to open.
    pub(super) fn store(self) -> Result<Vec<PathBuf>, Diagnostic> {
        self.store_with_link().map(|(files, _)| files)
    }

    /// As `store`, with the link that an exported page opens at.
    pub(super) fn store_with_link(self) -> Result<(Vec<PathBuf>, String), Diagnostic> {
        let (mut opened, mut link) = (Vec::new(), String::new());
        if !self.scene.is_empty() {
            let mut entries = archive::unpack(Path::new("the page's scene"), &self.scene)?;
            if let Some((_, bytes)) = entries.pop_if(|(name, _)| name == html::LINK_ENTRY) {
                link = String::from_utf8_lossy(&bytes).into_owned();
            }
            opened.extend(entries.first().map(|(name, _)| name.clone()));
            entries
                .iter()
                .for_each(|(name, bytes)| page_disk().insert(name, bytes, false));
        }
        for (path, bytes) in self.fetched {
            opened.push(store(&path, &bytes, false)?);
        }
        let mut cleared = HashSet::new();
        for (path, bytes) in self.given {
            let path = normalized(&path);
            let top = PathBuf::from_iter(path.iter().take(1));
            if top == path {
                opened.push(store(&path, &bytes, true)?);
                continue;
            }
            // A folder replaces an earlier one of its name.
            if cleared.insert(top.clone()) {
                page_disk().clear(&top);
                opened.push(top);
            }
            page_disk().insert(&path, &bytes, true);
        }
        for (path, bytes) in self.kept {
            page_disk().insert(&path, &bytes, true);
        }
        Ok((opened, link))
    }
}

/// Stores a file, or a zip file's contents as a folder, and returns its path.
fn store(path: &Path, bytes: &[u8], is_private: bool) -> Result<PathBuf, Diagnostic> {
    let path = normalized(path);
    if extension(&path) != "zip" {
        page_disk().insert(&path, bytes, is_private);
        return Ok(path);
    }
    let (entries, folder) = (archive::unpack(&path, bytes)?, path.with_extension(""));
    let mut disk = page_disk();
    disk.clear(&folder);
    entries
        .iter()
        .for_each(|(name, bytes)| disk.insert(&folder.join(name), bytes, is_private));
    Ok(folder)
}

/// The files that reading the `fetched` ones looks for in vain, the likeliest place of each first. A static
/// site cannot list its folders, so this is how a page learns of a robot's meshes.
pub(crate) fn files_to_fetch(fetched: &[Entry]) -> Vec<PathBuf> {
    let plain = fetched.iter().filter(|(path, _)| extension(path) != "zip");
    let files = Vec::from_iter(plain.filter_map(|(path, bytes)| store(path, bytes, false).ok()));
    page_disk().missed = Some(Vec::new());
    // If this fails, opening the files reports it.
    let _ = format::load(&files, &LoadOptions::with_physics());
    page_disk().missed.take().unwrap_or_default()
}
