//! The files of a tab as part of a [link](crate::studio::link): one to hand out, and one to come back to.

use std::path::{Path, PathBuf};

use super::{Arrivals, Tab};
use crate::file::archive::with_slashes;
use crate::file::{Diagnostic, Store, page_disk};
use crate::format::{LoadOptions, demo_name};
use crate::studio::document::Document;
use crate::studio::folder::Folder;
use crate::studio::link::{Link, packed, unpacked};
use crate::studio::workspace::{Notice, Workspace};

/// Mail and chat programs cut links that are much longer.
const MAX_LINK: usize = 16_000;
/// The most bytes of the user's files that are kept for a reload.
const MAX_KEPT: u64 = 256 << 20;

impl Tab {
    pub(super) fn open_address(&mut self, arrived: Arrivals, fragment: &str) {
        let workspace = &mut self.session.workspace;
        let opened = arrived.store_with_link().and_then(|(files, own_link)| {
            workspace.shown.demos = files.is_empty();
            let mut link = Link::parse(fragment);
            if link.0.is_empty() {
                link = Link::parse(&own_link);
            }
            let is_placeholder = workspace.open_linked(&mut link, files)?;
            workspace.follow(link);
            Ok(is_placeholder)
        });
        match opened {
            Ok(is_placeholder) => self.placeholder = is_placeholder.then_some(workspace.revision),
            Err(error) => workspace.notice = Some(Notice::Failed(error.to_string())),
        }
    }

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
        let mut needed = document
            .sources()
            .filter(|&file| document.own_file() != Some(file));
        if let Some(file) = needed.find(|file| is_private(file)) {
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
        let link = workspace.completed(link).to_string();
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
        }
        if workspace.playback.is_playing() {
            link.add("play", "on");
        }
        Some(workspace.completed(link).to_string())
    }

    pub(crate) fn has_unsaved_edits(&self) -> bool {
        self.session.workspace.has_unsaved_edits()
    }

    /// The user's files that the figure needs. A dropped folder is kept whole, if it is not too large.
    pub(crate) fn files_to_keep(&self) -> Vec<PathBuf> {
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
            .unwrap_or_default()
    }
}

fn add_files(link: &mut Link, document: &Document) {
    for file in &document.files {
        match demo_name(file) {
            Some(demo) => link.add("demo", demo),
            None => link.add("file", with_slashes(file)),
        }
    }
    for file in &document.options().motion {
        link.add("motion", with_slashes(file));
    }
}

/// The text that is packed under `key`, if the link has that.
fn take_text(link: &mut Link, key: &str) -> Result<Option<String>, Diagnostic> {
    let damaged = || {
        Diagnostic::new(
            "the link",
            "its rig is damaged or cut short",
            "ask for the whole link",
        )
    };
    link.take(key)
        .pop()
        .map(|value| unpacked(&value).ok_or_else(damaged))
        .transpose()
}

impl Workspace {
    /// `link`, which has the files, with all the rest.
    fn completed(&self, mut link: Link) -> Link {
        link.0.append(&mut self.view_link(true).0);
        if let Some(unreadable) = self.unreadable() {
            link.add("typed", packed(&unreadable.text));
        }
        link
    }

    /// Opens the files that `link` names, or else the page's `own`, and takes those keys out of it.
    /// Returns whether there were none, so that it opened the robot.
    fn open_linked(&mut self, link: &mut Link, own: Vec<PathBuf>) -> Result<bool, Diagnostic> {
        let mut paths = |key: &str| Vec::from_iter(link.take(key).into_iter().map(PathBuf::from));
        let (mut files, motion, folders, mut name) = (
            paths("file"),
            paths("motion"),
            paths("folder"),
            paths("name"),
        );
        files.extend(
            link.take("demo")
                .iter()
                .map(|demo| PathBuf::from(format!("demo:{demo}"))),
        );
        if let Some(text) = take_text(link, "rig")? {
            files = vec![name.pop().unwrap_or("rig.toml".into())];
            page_disk().insert(&files[0], text.as_bytes(), true);
        }
        let is_placeholder = files.is_empty() && own.is_empty();
        if is_placeholder {
            files.push("demo:robot".into());
        }
        if files.is_empty() {
            self.request_files(own);
            self.notice
                .take_if(|notice| matches!(notice, Notice::Done(_)));
        } else {
            let (document, scene) = Document::open(
                files,
                LoadOptions {
                    motion,
                    ..LoadOptions::default()
                },
            )?;
            self.folder = Folder::search(&folders, &LoadOptions::default())
                .ok()
                .flatten()
                .and_then(|mut folder| {
                    folder.current = folder
                        .entries
                        .iter()
                        .position(|entry| entry.files == document.files)?;
                    Some(folder)
                });
            self.show_opened(Some(document), scene);
            self.playback.play();
        }
        if let Some(text) = take_text(link, "edited")? {
            self.type_text(&text);
            self.notice = Some(Notice::Done(
                "Your edits are back. Ctrl+Z takes them away.".to_owned(),
            ));
        }
        if let Some(text) = take_text(link, "typed")? {
            self.type_text(&text);
        }
        self.history.end_gesture();
        Ok(is_placeholder)
    }
}
