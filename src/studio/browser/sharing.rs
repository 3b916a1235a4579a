//! A tab as a [link](crate::studio::link): one to hand out, and one to return to after a reload.

use std::path::{Path, PathBuf};

use super::Tab;
use crate::file::archive::with_slashes;
use crate::file::{Store, page_disk};
use crate::format::{Loader, demo_name, rig};
use crate::studio::document::{Document, RigText};
use crate::studio::link::{Link, packed};
use crate::studio::workspace::Workspace;

/// Mail and chat programs cut links that are much longer.
const MAX_LINK: usize = 16_000;
/// The most bytes of the user's files that are kept for a reload.
const MAX_KEPT: u64 = 256 << 20;

impl Tab {
    /// A link for others, or why they could not open one. It pauses at this frame.
    pub(crate) fn link_to_share(&mut self) -> Result<String, String> {
        let workspace = &mut self.session.workspace;
        workspace.playback.pause();
        // Edits may have left the camera fitted to an earlier figure, which the link does not have.
        workspace.fit_camera();
        let document = workspace.document.as_ref().ok_or("no figure is open")?;
        let (mut link, rig) = (Link::default(), document.rig_path());
        let is_private = |file: &Path| !page_disk().private_at(file).is_empty();
        let carries_text =
            document.has_unsaved_edits() || document.own_file().is_some_and(is_private);
        if let Some(file) = needed_files(document).iter().find(|file| is_private(file)) {
            return Err(format!(
                "a link cannot carry {}; export a page to send, with the extension html",
                file.display()
            ));
        }
        if carries_text {
            link.add("name", with_slashes(&rig));
            link.add("rig", packed(&document.text_to_edit(workspace.scene())));
        } else {
            add_files(&mut link, document);
        }
        let link = with_view(link, workspace).to_string();
        let too_long =
            "this rig is too long for a link; export a page to send, with the extension html";
        Some(link)
            .filter(|link| link.len() <= MAX_LINK)
            .ok_or(too_long.to_owned())
    }

    /// A link that brings all of this back, given the [kept files](Self::files_to_keep).
    pub(crate) fn link_to_return_to(&self) -> Option<String> {
        let (workspace, mut link) = (&self.session.workspace, Link::default());
        let document = workspace.document.as_ref()?;
        if !self.shows_placeholder() {
            add_files(&mut link, document);
        }
        for path in workspace.folder.iter().flat_map(|folder| &folder.paths) {
            link.add("folder", with_slashes(path));
        }
        if let Some(text) = document
            .text
            .as_ref()
            .filter(|_| document.has_unsaved_edits())
        {
            link.add("edited", packed(text));
            link.add("base", checksum(document.saved_base()));
        }
        if workspace.playback.is_playing() {
            link.add("play", "on");
        }
        Some(with_view(link, workspace).to_string())
    }

    pub(crate) fn has_unsaved_edits(&self) -> bool {
        self.session.workspace.has_unsaved_edits()
    }

    /// The user's files that the figure needs. A dropped folder is kept whole, if it is not too large.
    pub(crate) fn files_to_keep(&self) -> Result<Vec<PathBuf>, &'static str> {
        let needed = Vec::from_iter(
            self.session
                .workspace
                .document
                .iter()
                .flat_map(Document::sources),
        );
        let private = |place: fn(&Path) -> PathBuf| {
            let mut places =
                Vec::from_iter(needed.iter().map(|file| place(&Store::Disk.identity(file))));
            places.sort();
            places.dedup();
            let files = Vec::from_iter(
                places
                    .iter()
                    .flat_map(|place| page_disk().private_at(place)),
            );
            let bytes: u64 = files
                .iter()
                .filter_map(|file| Some(Store::Disk.stream(file).ok()?.1))
                .sum();
            (bytes <= MAX_KEPT).then_some(files)
        };
        private(|file| file.iter().take(1).collect())
            .or_else(|| private(Path::to_owned))
            .ok_or("The files exceed the limit of 256 MiB that is kept.")
    }
}

fn add_files(link: &mut Link, document: &Document) {
    for file in &document.files {
        match demo_name(file) {
            Some(demo) if document.files.len() == 1 => link.add("demo", demo),
            _ => link.add("file", with_slashes(file)),
        }
    }
    for file in &document.options().motion {
        link.add("motion", with_slashes(file));
    }
}

/// `link`, which has the files, with the view and any text that has an error.
fn with_view(mut link: Link, workspace: &Workspace) -> Link {
    link.0.append(&mut workspace.view_link(true).0);
    if let Some(unreadable) = workspace.unreadable() {
        link.add("typed", packed(&unreadable.text));
    }
    link
}

/// The files that `document` needs, apart from its own rig.
fn needed_files(document: &Document) -> Vec<PathBuf> {
    let Some(rig) = document.standalone_rig() else {
        return document.sources().cloned().collect();
    };
    // Its sources also have those that the text named earlier.
    let mut loader = Loader::default();
    let _ = rig::read(&rig, &mut loader);
    loader.files
}

/// It tells whether edits were made to this `text`, or to another version of it.
pub(super) fn checksum(text: &RigText) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(text.as_deref().unwrap_or_default().as_bytes());
    crc.sum().to_string()
}
