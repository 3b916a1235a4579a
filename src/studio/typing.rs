//! Typing in the rig's text. The scene follows each change that leaves a valid rig.

use std::sync::Arc;

use super::document::Unreadable;
use super::workspace::Workspace;

/// The most bytes that the text pane edits. It lays out and reads all of them after each key.
const MAX_TYPED: usize = 300_000;

impl Workspace {
    /// The text to show in the pane, or why there is none.
    pub(super) fn text_to_type_in(&self) -> Result<Arc<str>, String> {
        let document =
            (self.document.as_ref()).ok_or("This figure has no file, so it has no rig to edit.")?;
        (document.check_can_be_referred_to()).map_err(|error| format!("{error}."))?;
        if let Some(unreadable) = &document.unreadable {
            return Ok(Arc::clone(&unreadable.text));
        }
        let too_long = "This rig has more than 300 kB of text, which is too much to edit here. Use a text editor.";
        Some(document.text_to_edit(self.scene()))
            .filter(|text| text.len() <= MAX_TYPED)
            .ok_or(too_long.to_owned())
    }

    /// Replaces the rig's text. All that is typed while the pane has the focus is undone together.
    pub(super) fn type_text(&mut self, text: &str) {
        let (before, text) = (
            self.snapshot(),
            Arc::<str>::from(text.replace("\r\n", "\n")),
        );
        let Some(document) = &mut self.document else {
            return;
        };
        match document.adopt(Some(Arc::clone(&text))) {
            Ok(scene) => {
                (document.unreadable, self.notice) = (None, None);
                self.show_revised(scene, &before);
                self.shot.refit();
                self.refresh();
            }
            Err(error) => document.unreadable = Some(Unreadable { text, error }),
        }
        self.history.record_gesture(before);
        self.update_draft();
    }
}
