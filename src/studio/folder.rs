//! Browses a data set: the figures in a folder, one after another.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::document::Document;
use super::prompt::PendingAction;
use super::workspace::Workspace;
use crate::figure::Figure;
use crate::file::Diagnostic;
use crate::format::{self, LoadOptions};
use crate::scene::Scene;
use crate::shot::Viewpoint;

/// The figures that were found, and the place in them.
pub(super) struct Folder {
    pub(super) entries: Vec<FolderEntry>,
    pub(super) current: usize,
    /// The words that a listed name must contain.
    pub(super) search: String,
    /// The entries that could not be read.
    pub(super) failed: HashSet<usize>,
    /// Whether the last entry that had a clip was playing.
    plays: bool,
    options: LoadOptions,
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

impl Workspace {
    /// Asks for the next listed file, or for the previous one. After the last comes the first.
    pub(super) fn change_file(&mut self, is_forwards: bool) {
        let Some(folder) = &self.folder else { return };
        let listed = folder.listed();
        let next = if is_forwards {
            listed
                .iter()
                .find(|&&index| index > folder.current)
                .or(listed.first())
        } else {
            listed
                .iter()
                .rfind(|&&index| index < folder.current)
                .or(listed.last())
        };
        if let Some(&index) = next {
            self.request(PendingAction::Browse(index));
        }
    }

    /// Shows an entry of the folder from where the last one was seen, and with the same joint selected.
    pub(super) fn browse(&mut self, index: usize) {
        let selected = self
            .selection
            .map(|node| self.scene().figure()[node].name().to_owned());
        let (viewpoint, mut orbit, size) = (
            self.shot.view.viewpoint.clone(),
            self.shot.orbit,
            self.shot.survey.size,
        );
        let Some(folder) = &mut self.folder else {
            return;
        };
        folder.options.physics |=
            self.shot.view.overlays.collision || self.shot.view.overlays.inertia;
        if self.playback.clip().is_some() {
            folder.plays = self.playback.is_playing();
        }
        let ((document, scene, error), plays) = (folder.open(index), folder.plays);
        self.show_opened(document, scene);
        (self.load_error, self.notice) = (error, None);
        if plays {
            self.playback.play();
        }

        orbit.pan *= self.shot.survey.size / size;
        self.shot.orbit = orbit;
        if !matches!(&viewpoint, Viewpoint::Camera(name) if self.scene().cameras().all(|own| own != name))
        {
            self.shot.view.viewpoint = viewpoint;
        }
        self.select(selected.and_then(|name| self.scene().figure().node_named(&name)));
    }
}
