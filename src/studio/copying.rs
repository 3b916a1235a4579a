//! Copying and pasting keys or a pose, and mirroring a pose.

use std::collections::BTreeSet;

use super::clipboard::{Clipboard, CopiedKeys};
use super::keying::rewrite;
use super::marks::{count_of, frames_of, put_keys};
use super::workspace::{Notice, Workspace};
use crate::figure::{ChannelId, Pose};
use crate::format::rig::edit::WrittenKey;
use crate::solve::mirrored_pose;

impl Workspace {
    /// Copies the selected keys or, if there are none, the pose.
    pub(super) fn copy(&mut self) {
        let figure = self.pose.figure();
        let (copied, what) = match self.copied_keys() {
            Some(lists) => (Clipboard::Keys(lists), count_of(self.selected_keys.len())),
            None => {
                let named = |id| (figure.channel_name(id), self.pose.get(id));
                let values = figure.independent_channels().map(named).collect();
                (Clipboard::Pose(values), "the pose".to_owned())
            }
        };
        self.clipboard = Some(copied);
        self.notice = Some(Notice::Done(format!("Copied {what}.")));
    }

    fn copied_keys(&self) -> Option<Vec<CopiedKeys>> {
        let (clip, figure) = (self.playback.clip()?, self.scene().figure());
        let &(first, _) = self.selected_keys.first()?;
        let mut lists = Vec::new();
        for list in clip.keys() {
            let (id, mut keys) = (list.channel(), Vec::new());
            for (key, frame) in frames_of(&list, clip).enumerate() {
                let value = match key == 0 && list.starts_from_current() {
                    true => clip.pose(figure, frame).get(id),
                    false => list.points()[key].1,
                };
                if self.selected_keys.contains(&(frame, id)) {
                    let seconds = (frame - first) as f64 / clip.fps();
                    keys.push(WrittenKey::new(seconds, value, Some(list.easing(key))));
                }
            }
            lists.extend((!keys.is_empty()).then(|| CopiedKeys {
                joint: figure[figure.joint_of(id)].name().to_owned(),
                channel: figure[id].name().to_owned(),
                is_relative: list.is_relative(),
                keys,
            }));
        }
        Some(lists)
    }

    pub(super) fn paste(&mut self) {
        match self.clipboard.clone() {
            Some(Clipboard::Keys(lists)) => self.paste_keys(&lists),
            Some(Clipboard::Pose(values)) => {
                let mut pose = self.pose.clone();
                let figure = self.pose.figure();
                let known = values
                    .iter()
                    .filter_map(|(name, value)| Some((figure.channel_named(name)?, value)));
                known.for_each(|(id, &value)| pose.set(id, value));
                self.hold_pose(&pose, "Pasted the pose");
            }
            None => {
                let hint = "There is nothing to paste: copy a pose or some keys first.";
                self.notice = Some(Notice::Failed(hint.to_owned()));
            }
        }
    }

    /// Swaps the left and the right of the pose.
    pub(super) fn mirror_pose(&mut self) {
        match mirrored_pose(&self.pose, self.scene().clip()) {
            Ok(pose) => self.hold_pose(&pose, "Mirrored the pose"),
            Err(why) => self.notice = Some(Notice::Failed(format!("Not mirrored: {why}."))),
        }
    }

    /// Holds the channels in which `pose` differs from the one that is shown, as one undo step.
    fn hold_pose(&mut self, pose: &Pose, done: &str) {
        let rounded = |id| self.finely_rounded(id, pose.get(id));
        let differs = |&id: &ChannelId| rounded(id) != self.finely_rounded(id, self.pose.get(id));
        let channels = pose.figure().independent_channels().filter(differs);
        let values: Vec<_> = channels.map(|id| (id, rounded(id))).collect();
        self.notice = Some(Notice::Done(if values.is_empty() {
            format!("{done}, which changed nothing.")
        } else {
            self.hold_once(values);
            format!("{done}. Press K to key it.")
        }));
    }

    /// Puts the first key at this frame. The keys of one joint go to the selected joint, if there is one.
    fn paste_keys(&mut self, lists: &[CopiedKeys]) {
        let (start, fps) = (self.key_frame(), self.scene().fps());
        let is_of_one_joint = lists.iter().all(|list| list.joint == lists[0].joint);
        let target = self.selected_joint().filter(|_| is_of_one_joint);
        let count = count_of(lists.iter().map(|list| list.keys.len()).sum());
        let (mut pasted, mut clamped) = (BTreeSet::new(), 0);
        self.playback.pause_on_frame();
        let is_pasted = self.edit(format!("Pasted {count} at frame {start}."), |workspace, mut state| {
            workspace.make_clip_editable(&mut state)?;
            workspace.adopt(&state)?;
            let figure = workspace.scene().figure();
            for list in lists {
                let joint = target.or(figure.node_named(&list.joint));
                let id = joint.and_then(|joint| figure.channel_on(joint, &list.channel));
                let id = id.ok_or_else(|| {
                    let joint = joint.map_or(list.joint.as_str(), |joint| figure[joint].name());
                    format!("there is no channel {joint}.{} to paste on", list.channel)
                })?;
                let mut track = workspace.track(&state, id)?;
                if track.relative && !list.is_relative {
                    let name = figure.channel_name(id);
                    return Err(format!("other motion moves {name} in this clip, and would hide these keys; paste them into a new clip"));
                }
                track.relative = list.is_relative;
                let mut new = list.keys.clone();
                for key in &mut new {
                    let frame = start + (key.seconds * fps).round() as u64;
                    key.seconds = frame as f64 / fps;
                    pasted.insert((frame, id));
                    if let Some(value) = key.value.as_mut().filter(|_| !list.is_relative) {
                        clamped += usize::from(figure[id].is_broken_by(*value));
                        *value = figure[id].clamp(*value);
                    }
                }
                rewrite(&mut state, |text| track.edit(text, |keys| put_keys(keys, new, fps)))?;
            }
            workspace.adopt(&state)
        });
        if is_pasted {
            self.selected_keys = pasted;
            if clamped > 0 {
                let done = format!(
                    "Pasted {count} at frame {start}, with {clamped} clamped to the limits."
                );
                self.notice = Some(Notice::Done(done));
            }
        }
    }
}
