//! Posing by hand, and undo. A posed channel is *held*: its value overrides the clip, as with
//! `--set`, until it is keyed or released.

use super::document::Document;
use super::workspace::{Notice, Snapshot, Workspace};
use crate::figure::ChannelId;

impl Workspace {
    pub(super) fn is_held(&self, channel: ChannelId) -> bool {
        self.scene()
            .settings
            .iter()
            .any(|&(held, _)| held == channel)
    }

    /// Holds channels at values. All the changes of one drag are undone together.
    pub(super) fn hold(&mut self, values: impl IntoIterator<Item = (ChannelId, f64)>) {
        self.history.record_gesture(self.snapshot());
        self.playback.pause();
        let scene = &mut self.shot.scene;
        // An IK goal would pull the limb back, so replace the goals with the values that they gave.
        if !std::mem::take(&mut scene.goals).is_empty() {
            let unbent = scene.pose_at(self.playback.seconds());
            let bent = self
                .pose
                .figure()
                .channels()
                .filter(|&id| unbent.get(id) != self.pose.get(id));
            bent.for_each(|id| scene.set(id, self.pose.get(id)));
        }
        for (channel, value) in values {
            scene.set(channel, scene.figure()[channel].clamp(value));
        }
    }

    /// As [`hold`](Self::hold), as an undo step of its own.
    pub(super) fn hold_once(&mut self, values: impl IntoIterator<Item = (ChannelId, f64)>) {
        self.history.end_gesture();
        self.hold(values);
        self.history.end_gesture();
        self.refresh();
    }

    /// Releases one held channel, or all of them, so that the clip drives it again.
    pub(super) fn release(&mut self, channel: Option<ChannelId>) {
        self.history.record(self.snapshot());
        match channel {
            Some(channel) => self.shot.scene.unset(channel),
            None => self.shot.scene.settings.clear(),
        }
        self.shot.scene.goals.clear();
    }

    pub(super) fn undo(&mut self) {
        if let Some(state) = self.history.undo(self.snapshot()) {
            self.restore(&state, "Undone.");
        }
    }

    pub(super) fn redo(&mut self) {
        if let Some(state) = self.history.redo(self.snapshot()) {
            self.restore(&state, "Redone.");
        }
    }

    fn restore(&mut self, state: &Snapshot, done: &str) {
        self.notice = Some(
            self.adopt(state)
                .map_or_else(Notice::Failed, |()| Notice::Done(done.to_owned())),
        );
        self.update_draft();
    }

    /// Makes `state` the current one. If its text is not a valid rig, nothing changes.
    pub(super) fn adopt(&mut self, state: &Snapshot) -> Result<(), String> {
        let scene = match &mut self.document {
            Some(document) if document.text != state.text => document
                .adopt(state.text.clone())
                .map_err(|error| error.to_string())?,
            _ => self.scene().clone(),
        };
        if let Some(document) = self
            .document
            .as_mut()
            .filter(|document| document.base != state.base)
        {
            document.base.clone_from(&state.base);
            self.conflict = document.is_in_conflict();
        }
        if let Some(document) = &mut self.document {
            document.unreadable.clone_from(&state.unreadable);
        }
        self.show_revised(scene, state);
        Ok(())
    }

    /// Runs `change` as one undo step, and returns whether it worked. A failure is rolled back.
    pub(super) fn edit(
        &mut self,
        done: String,
        change: impl FnOnce(&mut Self, Snapshot) -> Result<(), String>,
    ) -> bool {
        if let Some(Err(why)) = self.document.as_ref().map(Document::check_can_be_saved) {
            self.notice = Some(Notice::Failed(format!("Not changed: {why}.")));
            return false;
        }
        let before = self.snapshot();
        let text = self
            .document
            .as_ref()
            .map(|document| document.text_to_edit(self.scene()));
        if let Err(why) = change(
            self,
            Snapshot {
                text,
                ..before.clone()
            },
        ) {
            self.notice = Some(Notice::Failed(format!(
                "Not changed: {}.",
                self.adopt(&before).err().unwrap_or(why)
            )));
            return false;
        }
        self.history.record(before);
        self.notice = Some(Notice::Done(done));
        self.update_draft();
        true
    }
}
