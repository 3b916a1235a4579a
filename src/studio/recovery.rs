//! Keeps the window's [draft](super::drafts) up to date, and offers one that was left behind.

use std::path::PathBuf;

use super::drafts::{self, Draft, DraftFile};
use super::workspace::{Notice, Snapshot, Workspace};

impl Workspace {
    pub(super) fn keep_drafts_in(&mut self, folder: PathBuf) {
        self.drafts.folder = Some(folder);
        self.look_for_draft();
    }

    pub(super) fn look_for_draft(&mut self) {
        self.drafts.offer = None;
        let Some((folder, document)) = self.drafts.folder.as_ref().zip(self.document.as_ref())
        else {
            return;
        };
        self.drafts.offer = DraftFile::left_behind(folder, &document.files);
        // The window may have ended just after it saved.
        if self.drafts.offer.as_ref().is_some_and(|(_, draft)| {
            document.text.as_deref() == Some(&draft.text) && draft.unreadable.is_none()
        }) {
            self.discard_offer();
        }
    }

    pub(super) fn offers_draft(&self) -> bool {
        self.drafts.offer.is_some()
    }

    /// Brings the offered edits back, as one undo step.
    pub(super) fn restore_draft(&mut self) {
        let Some(((file, draft), document)) = self.drafts.offer.take().zip(self.document.as_ref())
        else {
            return;
        };
        let state = Snapshot {
            text: Some(draft.text.as_str().into()),
            unreadable: None,
            base: document.base_for(draft.base.as_deref()),
            clip: draft.clip.clone(),
            held: Vec::new(),
        };
        let before = self.snapshot();
        if let Err(why) = self.adopt(&state) {
            self.notice = Some(Notice::Failed(format!(
                "Not restored: {why}. The edits are kept in {}.",
                file.draft_path().display()
            )));
            return self.drafts.offer = Some((file, draft));
        }
        self.history.end_gesture();
        self.history.record_gesture(before);
        self.playback.place_cursor(draft.frame);
        self.notice = Some(Notice::Done(
            "Restored the edits. Ctrl+S saves them.".to_owned(),
        ));
        // The window goes on in the old draft's place, so the edits are on disk throughout.
        self.drafts
            .own
            .replace(file)
            .into_iter()
            .for_each(DraftFile::remove);
        if let Some(text) = &draft.unreadable {
            self.type_text(text);
            self.shown.text = true;
        }
        self.history.end_gesture();
        self.update_draft();
    }

    pub(super) fn discard_offer(&mut self) {
        self.drafts
            .offer
            .take()
            .into_iter()
            .for_each(|(file, _)| file.remove());
    }

    /// Removes the window's own draft, when its edits are saved or given up.
    pub(super) fn remove_draft(&mut self) {
        self.drafts
            .own
            .take()
            .into_iter()
            .for_each(DraftFile::remove);
    }

    /// Call it after every change to the rig's text.
    pub(super) fn update_draft(&mut self) {
        let edited = self
            .document
            .as_ref()
            .filter(|document| document.has_unsaved_edits());
        let Some((folder, document)) = self.drafts.folder.as_ref().zip(edited) else {
            return self.remove_draft();
        };
        let draft = Draft {
            files: drafts::names(&document.files),
            clip: self.scene().clip().map(|clip| clip.name().to_owned()),
            frame: self.playback.frame(),
            text: document.text_to_edit(self.scene()).to_string(),
            unreadable: self.unreadable().map(|own| own.text.to_string()),
            base: document.saved_base().as_deref().map(str::to_owned),
        };
        let file = self
            .drafts
            .own
            .take()
            .map_or_else(|| DraftFile::create(folder), Ok);
        if let Err(error) = file.and_then(|file| self.drafts.own.insert(file).write(&draft)) {
            self.notice = Some(Notice::Failed(format!(
                "Save soon: these edits would not survive a crash. {error}"
            )));
        }
    }
}
