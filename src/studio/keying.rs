//! Setting keys.
//!
//! A key never replaces other motion. Where a sweep, a recording or another clip moves a channel,
//! its keys are `relative`: corrections that are added to that motion.

use std::sync::Arc;

use super::correction::{self, own_keys};
use super::prompt::Prompt;
use super::workspace::{Notice, Snapshot, Workspace};
use crate::clip::{Clip, ClipKind, Repeat};
use crate::figure::{ChannelId, UniqueNames};
use crate::format::rig::edit::{self, KeyTrack, frame_of};

const NO_FILE: &str = "this figure was built by a program, so there is no file to keep keys in";
const NOT_EDITABLE: &str =
    "these keys come from a slot, a pattern or another clip; edit them in the file";

/// Replaces the rig's text in `state` by what `edit` makes of it.
pub(super) fn rewrite(
    state: &mut Snapshot,
    edit: impl FnOnce(&str) -> Option<String>,
) -> Result<(), &'static str> {
    let text = state.text.as_deref().ok_or(NO_FILE)?;
    state.text = Some(edit(text).ok_or(NOT_EDITABLE)?.into());
    Ok(())
}

impl Workspace {
    /// The held channels; else the selected joint's; else every channel that has keys.
    fn channels_to_key(&self) -> Vec<ChannelId> {
        let figure = self.scene().figure();
        match (self.scene().settings.as_slice(), self.selected_joint()) {
            ([], Some(joint)) => figure[joint].channels().collect(),
            ([], None) => self
                .key_marks()
                .into_iter()
                .map(|(_, channel)| channel)
                .collect(),
            (held, _) => held.iter().map(|&(channel, _)| channel).collect(),
        }
    }

    /// `channels` without followers. A generated clip is replaced by keys, so there every channel
    /// that is not at rest is added.
    fn keyable(&self, mut channels: Vec<ChannelId>) -> Vec<ChannelId> {
        let figure = self.scene().figure();
        if self.plays_generated_clip() {
            channels.extend(
                figure
                    .channels()
                    .filter(|&id| self.pose.get(id) != figure[id].rest()),
            );
        }
        channels.sort_unstable();
        channels.dedup();
        channels.retain(|&channel| figure.leader_of(channel).is_none());
        channels
    }

    /// Whether the clip was generated for a figure without motion, like a robot's tour.
    fn plays_generated_clip(&self) -> bool {
        self.scene()
            .clip()
            .is_some_and(|clip| clip.kind() == ClipKind::Generated)
    }

    pub(super) fn set_keys(&mut self) {
        self.key_channels(self.channels_to_key(), None);
    }

    /// Keys one channel at `value`, and leaves the other held ones as they are.
    pub(super) fn set_key(&mut self, channel: ChannelId, value: f64) {
        let value = self.scene().figure()[channel].clamp(self.rounded(channel, value));
        self.key_channels(vec![channel], Some((channel, value)));
    }

    /// Keys `channels` at their values in the pose, or one of them at a `given` value.
    fn key_channels(&mut self, channels: Vec<ChannelId>, given: Option<(ChannelId, f64)>) {
        self.playback.pause_on_frame();
        // An endless clip that never returns to its start plays its keys once, so key the frame that
        // the timeline shows.
        if self
            .playback
            .clip()
            .is_some_and(|clip| clip.repeat() == Repeat::Once && !clip.closes())
            && self.playback.beyond().is_none()
        {
            self.playback.seek(self.playback.place());
        }
        self.selected_keys.clear();
        self.refresh();
        let wanted: Vec<(ChannelId, f64)> = self
            .keyable(channels)
            .into_iter()
            .map(|id| match given {
                Some((own, value)) if own == id => (id, value),
                _ if self.is_held(id) => (id, self.pose.get(id)),
                _ => (id, self.finely_rounded(id, self.pose.get(id))),
            })
            .collect();
        let what = match wanted.as_slice() {
            [] => {
                return self.notice = Some(Notice::Failed(
                    "There is nothing to key: select a joint, or pose one.".to_owned(),
                ));
            }
            [(one, _)] => self.scene().figure().channel_name(*one),
            several => format!("{} channels", several.len()),
        };
        self.edit(
            format!("Keyed {what} at frame {}.", self.key_frame()),
            |workspace, mut state| {
                let figure = workspace.scene().figure();
                let is_keyed = |name: &str| {
                    wanted
                        .iter()
                        .any(|&(id, _)| figure.channel_named(name) == Some(id))
                };
                state
                    .held
                    .retain(|(name, _)| given.is_some() && !is_keyed(name));
                workspace.make_clip_editable(&mut state)?;
                workspace.adopt(&state)?;
                workspace.make_keys_repeat(&mut state, wanted[0].0)?;
                workspace.write_keys(state, &wanted)
            },
        );
    }

    fn write_keys(
        &mut self,
        mut state: Snapshot,
        wanted: &[(ChannelId, f64)],
    ) -> Result<(), String> {
        let (fps, marks) = (self.scene().fps(), self.all_key_marks());
        let seconds = self.playback.key_seconds(fps);
        let frames = marks.iter().map(|&(frame, _)| frame);
        let neighbours = [
            frames
                .clone()
                .rfind(|&frame| frame < frame_of(seconds, fps)),
            frames.clone().find(|&frame| frame > frame_of(seconds, fps)),
        ];
        let clip = self.scene().clip().ok_or(NOT_EDITABLE)?.clone();
        let end = if clip.repeat() == Repeat::Once {
            (clip.frames() - 1) as f64 / fps
        } else {
            clip.length()
        };
        let mut keyed = Vec::new();
        for &(id, value) in wanted {
            let is_relative = self.track(&state, id)?.relative;
            let (neutral, mut times) = (self.neutral_value(id, is_relative), vec![seconds]);
            // A loop that is seamless stays so.
            let own = own_keys(&clip, id, is_relative);
            let is_seamless = own.is_none_or(|keys| keys.value_at(0.0) == keys.value_at(end));
            if correction::is_on_seam(&clip, seconds) && end > 0.0 && is_seamless {
                times.push(end);
            }
            let anchors: Vec<(f64, f64)> = if is_relative {
                let anchors = correction::anchors(&clip, id, seconds, end).into_iter();
                anchors
                    .map(|(time, value)| (time, self.finely_rounded(id, value)))
                    .collect()
            } else if marks.iter().all(|&(_, keyed)| keyed != id) {
                // A lone key applies to every frame, so also key the rest value at the neighbouring
                // keyed frames.
                neighbours
                    .into_iter()
                    .flatten()
                    .map(|frame| (frame as f64 / fps, neutral))
                    .collect()
            } else {
                Vec::new()
            };
            self.add_keys(
                &mut state,
                id,
                anchors
                    .into_iter()
                    .chain(times.iter().map(|&time| (time, neutral))),
            )?;
            keyed.push((id, value, is_relative, times));
        }
        // The corrections at this frame are now 0, so the pose shows the motion that they add to.
        self.adopt(&state)?;
        for (id, value, is_relative, times) in keyed {
            let value = if is_relative {
                self.finely_rounded(id, value - self.pose.get(id))
            } else {
                value
            };
            self.add_keys(&mut state, id, times.into_iter().map(|time| (time, value)))?;
        }
        self.adopt(&state)
    }

    /// The value of a key that changes nothing.
    fn neutral_value(&self, id: ChannelId, is_relative: bool) -> f64 {
        if is_relative {
            0.0
        } else {
            self.scene().figure()[id].rest()
        }
    }

    fn add_keys(
        &self,
        state: &mut Snapshot,
        id: ChannelId,
        mut keys: impl Iterator<Item = (f64, f64)>,
    ) -> Result<(), &'static str> {
        keys.try_for_each(|(time, value)| {
            let track = self.track(state, id)?;
            rewrite(state, |text| track.set_key(text, time, value))
        })
    }

    /// A clip of sweeps or of looping members repeats, but its own keys would play only once. This
    /// makes it loop, which changes no motion. Keys of channel `id` at both ends fix its length.
    fn make_keys_repeat(&mut self, state: &mut Snapshot, id: ChannelId) -> Result<(), String> {
        let repeats = |clip: &&Clip| {
            clip.closes()
                && (clip.repeat() == Repeat::Once || clip.length() == 0.0)
                && clip.frames() > 1
                && self.playback.beyond().is_none()
        };
        let Some(clip) = self.scene().clip().filter(repeats) else {
            return Ok(());
        };
        // Any keys that it has are all at time 0, and keep their value.
        let is_relative = self.track(state, id)?.relative;
        let own = own_keys(clip, id, is_relative);
        let value = own.map_or(self.neutral_value(id, is_relative), |keys| {
            keys.value_at(0.0)
        });
        let ends = [0.0, clip.frames() as f64 / clip.fps()];
        self.add_keys(state, id, ends.into_iter().map(|time| (time, value)))?;
        rewrite(state, |text| edit::set_looping(text, clip.name()))?;
        self.adopt(state)
    }

    /// Starts an empty clip, and keeps the held values.
    pub(super) fn new_clip(&mut self, name: &str) {
        let name = name.trim();
        if name.is_empty() || self.scene().find_clip(name).is_ok() {
            self.notice = Some(Notice::Failed(
                "A new clip needs a name that no other has.".to_owned(),
            ));
            self.prompt = Some(Prompt::NewClip {
                name: self.free_clip_name(if name.is_empty() { "clip" } else { name }),
            });
            return;
        }
        let made = self.edit(
            format!("Made the clip {name}. Pose the figure, then press K."),
            |workspace, mut state| {
                workspace.add_clip(&mut state, name, None)?;
                workspace.adopt(&state)
            },
        );
        if made {
            self.playback.place_cursor(0);
        }
    }

    /// A name that no clip has, starting with `stem`.
    pub(super) fn free_clip_name(&self, stem: &str) -> String {
        let taken = self.scene().clips().map(|(_, clip)| clip.name());
        UniqueNames::reserving(taken).made_up(stem.to_owned())
    }

    pub(super) fn track(
        &self,
        state: &Snapshot,
        id: ChannelId,
    ) -> Result<KeyTrack<'_>, &'static str> {
        let (figure, clip, text) = (
            self.scene().figure(),
            self.scene().clip().ok_or(NOT_EDITABLE)?,
            state.text.as_ref().ok_or(NO_FILE)?,
        );
        let mut track = KeyTrack::of(clip, figure, id, false);
        // Use relative keys if anything but the channel's own absolute keys moves it in this clip.
        let layers = clip.entries().filter(|entry| entry.moves(id)).count();
        track.relative = layers > usize::from(track.is_in(text));
        Ok(track)
    }

    /// Keys can only go into a clip that is written in the rig. If the current clip is not, this
    /// adds a new clip that plays it, so that its motion is kept. A generated clip is dropped
    /// instead.
    pub(super) fn make_clip_editable(&self, state: &mut Snapshot) -> Result<(), &'static str> {
        let under = self
            .scene()
            .clip()
            .map(Clip::name)
            .filter(|_| !self.plays_generated_clip());
        if under
            .zip(state.text.as_ref())
            .is_some_and(|(name, text)| edit::has_clip(text, name))
        {
            return Ok(());
        }
        self.add_clip(state, &self.free_clip_name("edit"), under)
    }

    fn add_clip(
        &self,
        state: &mut Snapshot,
        name: &str,
        under: Option<&str>,
    ) -> Result<(), &'static str> {
        let mut text = edit::add_clip(
            state.text.as_ref().ok_or(NO_FILE)?,
            name,
            under,
            self.scene().fps(),
        )
        .ok_or(NOT_EDITABLE)?;
        // A rig that is created just to store these keys should play their clip by default.
        if self
            .document
            .as_ref()
            .is_some_and(|document| !document.is_rig())
        {
            text = edit::set_play(&text, name).ok_or(NOT_EDITABLE)?;
        }
        (state.text, state.clip) = (Some(Arc::from(text)), Some(name.to_owned()));
        Ok(())
    }
}
