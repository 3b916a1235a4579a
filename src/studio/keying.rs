//! Posing and keying. A posed channel is held over the clip, as `--set` holds it, until a key
//! takes its value or it is let go.

use std::sync::Arc;

use super::playback::is_recorded;
use super::splice::{self, Track};
use super::workspace::{Notice, Snapshot, Workspace};
use crate::clip::{KeysFrom, Layer};
use crate::figure::ChannelId;

const NO_FILE: &str = "this figure was built by a program, so there is no file to keep keys in";
const NO_PLACE: &str = "the keys are written in a way that cannot be edited here; edit the file";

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
        // A goal would pull the limb back, so what it has done so far is held in its place.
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

    /// Gives one held channel back to the clip, or all of them.
    pub(super) fn let_go(&mut self, channel: Option<ChannelId>) {
        self.history.record(self.snapshot());
        self.shot
            .scene
            .settings
            .retain(|&(held, _)| channel.is_some_and(|channel| channel != held));
        self.shot.scene.goals.clear();
    }

    /// The selected joint's channels, or with no selection all of them.
    fn channels_in_focus(&self) -> Vec<ChannelId> {
        let figure = self.scene().figure();
        self.selected_joint().map_or_else(
            || figure.channels().collect(),
            |joint| figure[joint].channels().collect(),
        )
    }

    /// The frame of each of the clip's own keys in focus, with its channel.
    pub(super) fn key_marks(&self) -> Vec<(u64, ChannelId)> {
        let (Some(clip), focus) = (self.playback.clip(), self.channels_in_focus()) else {
            return Vec::new();
        };
        let mut marks = Vec::new();
        for layer in &clip.content.layers {
            if let Layer::Keys(keys) = layer
                && let channel = ChannelId::at(keys.channel.index() + clip.shift)
                && keys.from != KeysFrom::Offset
                && focus.binary_search(&channel).is_ok()
            {
                marks.extend(
                    keys.points
                        .iter()
                        .map(|&(seconds, _)| ((seconds * clip.fps()).round() as u64, channel)),
                );
            }
        }
        marks.sort_unstable();
        marks
    }

    /// Keys what is held at this frame; if nothing is, the selected joint as it stands.
    pub(super) fn set_keys(&mut self) {
        self.playback.pause();
        self.refresh();
        let figure = self.scene().figure().clone();
        let mut channels: Vec<ChannelId> = self
            .scene()
            .settings
            .iter()
            .map(|&(channel, _)| channel)
            .collect();
        if channels.is_empty() && self.selection.is_some() {
            channels.extend(
                self.selected_joint()
                    .into_iter()
                    .flat_map(|joint| figure[joint].channels()),
            );
        } else if channels.is_empty() {
            channels.extend(self.key_marks().into_iter().map(|(_, channel)| channel));
        }
        channels.sort_unstable();
        channels.dedup();
        channels.retain(|&channel| figure.leader_of(channel).is_none());
        if channels.is_empty() {
            self.notice = Some(Notice::Failed(
                "There is nothing to key: select a joint, or pose one.".to_owned(),
            ));
            return;
        }
        let done = format!(
            "Keyed {} at frame {}.",
            self.describe(&channels),
            self.playback.frame()
        );
        self.edit(done, |workspace, state| {
            workspace.make_clip_editable(state)?;
            let seconds = workspace.playback.key_seconds(workspace.scene().fps());
            state.held.clear();
            workspace.edit_tracks(state, &channels, |track, text, channel| {
                track.set_key(text, seconds, workspace.pose.get(channel))
            })
        });
    }

    pub(super) fn delete_keys(&mut self) {
        let fps = self.scene().fps();
        let seconds = self.playback.key_seconds(fps);
        let frame = (seconds * fps).round() as u64;
        self.edit_keys_at(
            frame,
            format!("Deleted the keys at frame {frame}."),
            |track, text| Some(track.remove_key(text, seconds)?.0),
        );
    }

    pub(super) fn move_keys(&mut self, from: u64, to: u64) {
        let done = format!("Moved the keys from frame {from} to {to}.");
        self.edit_keys_at(from, done, |track, text| {
            track.move_key(text, from as f64 / track.fps, to as f64 / track.fps)
        });
        self.playback.place_cursor(to);
    }

    /// Starts an empty clip, from the pose on show.
    pub(super) fn new_clip(&mut self, name: &str) {
        let name = name.trim();
        if name.is_empty() || self.scene().find_clip(name).is_ok() {
            self.notice = Some(Notice::Failed(
                "A new clip needs a name that no other has.".to_owned(),
            ));
            return;
        }
        if self.edit(
            format!("Made the clip {name}. Pose the figure, then press K."),
            |workspace, state| workspace.add_clip(state, name, None),
        ) {
            self.playback.place_cursor(0);
        }
    }

    /// A name that no clip has, starting with `stem`.
    pub(super) fn free_clip_name(&self, stem: &str) -> String {
        let mut names =
            std::iter::once(stem.to_owned()).chain((2..).map(|count| format!("{stem}_{count}")));
        names
            .find(|name| self.scene().clips().all(|(_, clip)| clip.name() != name))
            .unwrap_or_default()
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
    }

    fn adopt(&mut self, state: &Snapshot) -> Result<(), String> {
        let scene = match &mut self.document {
            Some(document) if document.text != state.text => document
                .adopt(state.text.clone())
                .map_err(|error| error.to_string())?,
            _ => self.scene().clone(),
        };
        self.show_revised(scene, state);
        Ok(())
    }

    /// Lets `change` alter the text, as one step to undo. Says whether that worked.
    fn edit(
        &mut self,
        done: String,
        change: impl FnOnce(&Self, &mut Snapshot) -> Result<(), &'static str>,
    ) -> bool {
        let before = self.snapshot();
        let mut after = Snapshot {
            text: self
                .document
                .as_ref()
                .map(|document| document.text_to_edit(self.scene())),
            ..before.clone()
        };
        let outcome = change(self, &mut after)
            .map_err(str::to_owned)
            .and_then(|()| self.adopt(&after));
        if outcome.is_ok() {
            self.history.record(before);
        }
        let worked = outcome.is_ok();
        self.notice = Some(outcome.map_or_else(
            |why| Notice::Failed(format!("Not changed: {why}.")),
            |()| Notice::Done(done),
        ));
        worked
    }

    fn edit_keys_at(
        &mut self,
        frame: u64,
        done: String,
        change: impl Fn(Track<'_>, &str) -> Option<String>,
    ) {
        let marks = self.key_marks().into_iter();
        let channels: Vec<ChannelId> = marks
            .filter(|&(marked, _)| marked == frame)
            .map(|(_, channel)| channel)
            .collect();
        self.edit(done, |workspace, state| {
            if channels.is_empty() {
                return Err("there is no key at this frame");
            }
            workspace.edit_tracks(state, &channels, |track, text, _| change(track, text))
        });
    }

    fn edit_tracks(
        &self,
        state: &mut Snapshot,
        channels: &[ChannelId],
        change: impl Fn(Track<'_>, &str, ChannelId) -> Option<String>,
    ) -> Result<(), &'static str> {
        let (figure, clip) = (
            self.scene().figure(),
            state.clip.as_deref().ok_or(NO_PLACE)?,
        );
        for &id in channels {
            let track = Track {
                clip,
                joint: figure[figure.joint_of(id)].name(),
                channel: figure[id].name(),
                fps: self.scene().fps(),
            };
            state.text = Some(
                change(track, state.text.as_ref().ok_or(NO_FILE)?, id)
                    .ok_or(NO_PLACE)?
                    .into(),
            );
        }
        Ok(())
    }

    /// Keys need a clip that the rig spells out. Any other clip plays on beneath a new one, except
    /// the tour of its joints that a robot without motion is given.
    fn make_clip_editable(&self, state: &mut Snapshot) -> Result<(), &'static str> {
        let text = state.text.clone().ok_or(NO_FILE)?;
        let is_rig = self
            .document
            .as_ref()
            .is_some_and(|document| document.is_rig());
        match self.scene().clip() {
            Some(clip) if splice::has_clip(&text, clip.name()) => Ok(()),
            Some(clip) if is_rig || is_recorded(clip) => {
                self.add_clip(state, &self.free_clip_name("edit"), Some(clip.name()))
            }
            _ => self.add_clip(state, &self.free_clip_name("edit"), None),
        }
    }

    fn add_clip(
        &self,
        state: &mut Snapshot,
        name: &str,
        under: Option<&str>,
    ) -> Result<(), &'static str> {
        let mut text = splice::add_clip(
            state.text.as_ref().ok_or(NO_FILE)?,
            name,
            under,
            self.scene().fps(),
        )
        .ok_or(NO_PLACE)?;
        // A rig that is made for the sake of these keys should open on them.
        if self
            .document
            .as_ref()
            .is_some_and(|document| !document.is_rig())
        {
            text = splice::set_play(&text, name).ok_or(NO_PLACE)?;
        }
        (state.text, state.clip) = (Some(Arc::from(text)), Some(name.to_owned()));
        Ok(())
    }

    fn describe(&self, channels: &[ChannelId]) -> String {
        match channels {
            [one] => self.scene().figure().channel_name(*one),
            several => format!("{} channels", several.len()),
        }
    }
}
