//! Opens what a page's address asks for.

use std::path::PathBuf;

use super::sharing::checksum;
use super::{Arrivals, Tab};
use crate::file::{Diagnostic, page_disk};
use crate::format::LoadOptions;
use crate::studio::document::Document;
use crate::studio::folder::Folder;
use crate::studio::link::{Link, unpacked};
use crate::studio::workspace::{Notice, Workspace};

const DEFAULT_FIGURE: &str = "demo:robot";

impl Tab {
    /// Opens the link of an `earlier` visit, if there is one and its files are still there, and otherwise the `address`.
    pub(super) fn open_address(
        &mut self,
        arrived: Arrivals,
        address: &str,
        earlier: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let (own_files, own_link) = arrived.store_with_link()?;
        let address = Some(Link::parse(address)).filter(|link| !link.0.is_empty());
        let address = address.unwrap_or_else(|| Link::parse(&own_link));
        self.session.workspace.shown.demos = own_files.is_empty();
        let Some(mut earlier) = earlier.map(Link::parse) else {
            return self.open_link(address, own_files);
        };
        let Err(error) = self.open_link(earlier.clone(), own_files.clone()) else {
            return Ok(());
        };
        self.open_link(address, own_files)?;
        // The edits are all that is left of that visit, so they go in the pane.
        if let Some(text) = take_text(&mut earlier, "typed")?.or(take_text(&mut earlier, "edited")?)
        {
            let workspace = &mut self.session.workspace;
            workspace.type_text(&text);
            workspace.shown.text = true;
            let file = error.path().display();
            self.tell(format!("Your edits are back, but {file} is gone. Edit > Undo shows this page's own figure."), true);
        }
        Ok(())
    }

    fn open_link(&mut self, mut link: Link, own_files: Vec<PathBuf>) -> Result<(), Diagnostic> {
        let workspace = &mut self.session.workspace;
        let is_placeholder = workspace.open_linked(&mut link, own_files)?;
        workspace.type_linked(&mut link)?;
        workspace.follow(link);
        self.placeholder = is_placeholder.then_some(workspace.revision);
        Ok(())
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
    /// Applies the edits that `link` has, as one undo step, and takes those keys out of it.
    fn type_linked(&mut self, link: &mut Link) -> Result<(), Diagnostic> {
        let base = link.take("base").pop();
        if let Some((text, document)) = take_text(link, "edited")?.zip(self.document.as_ref()) {
            let name = document.name();
            let notice = if base == Some(checksum(document.saved_base())) {
                Notice::Done(format!(
                    "Your edits to {name} are back. Edit > Undo takes them away."
                ))
            } else {
                Notice::Failed(format!(
                    "Your edits are back, but {name} has changed since. Edit > Undo shows it as it is now."
                ))
            };
            self.type_text(&text);
            self.notice = Some(notice);
        }
        if let Some(text) = take_text(link, "typed")? {
            let notice = self.notice.take();
            self.type_text(&text);
            (self.notice, self.shown.text) = (notice, true);
        }
        self.history.end_gesture();
        Ok(())
    }

    /// Opens the files that `link` names, or else the page's `own`, and takes those keys out of it.
    /// Returns whether there were none, so that it opened the default figure.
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
                .map(|demo| PathBuf::from(format!("demo:{}", demo.trim_start_matches("demo:")))),
        );
        if let Some(text) = take_text(link, "rig")? {
            files = vec![name.pop().unwrap_or("rig.toml".into())];
            page_disk().insert(&files[0], text.as_bytes(), true);
        }
        let is_placeholder = files.is_empty() && own.is_empty();
        if is_placeholder {
            files.push(DEFAULT_FIGURE.into());
        } else if files.is_empty() {
            self.request_files(own);
            self.notice
                .take_if(|notice| matches!(notice, Notice::Done(_)));
            return Ok(false);
        }
        let (document, scene) = Document::open(
            files,
            LoadOptions {
                motion,
                ..LoadOptions::default()
            },
        )?;
        let folder = Folder::search(&folders, &LoadOptions::default())
            .ok()
            .flatten();
        self.folder = folder.and_then(|mut folder| {
            folder.current = folder
                .entries
                .iter()
                .position(|entry| entry.files == document.files)?;
            Some(folder)
        });
        self.show_opened(Some(document), scene);
        self.playback.play();
        Ok(is_placeholder)
    }
}
