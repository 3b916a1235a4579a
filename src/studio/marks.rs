//! The keys that the timeline marks: selecting them, and moving, scaling, easing and deleting
//! the selected ones.

use std::collections::BTreeSet;

use super::correction;
use super::keying::rewrite;
use super::workspace::{Mark, Notice, Workspace};
use crate::clip::{Clip, Easing, KeyMode, Keys};
use crate::figure::ChannelId;
use crate::format::rig::edit::{KeyTrack, WrittenKey, frame_of};

/// A move of keys in time and in value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct KeyMove {
    /// The frame that scaling leaves in place.
    pub(super) anchor: u64,
    pub(super) scale: f64,
    pub(super) frames: i64,
    pub(super) value: f64,
}

impl KeyMove {
    pub(super) fn by(frames: i64) -> Self {
        Self {
            anchor: 0,
            scale: 1.0,
            frames,
            value: 0.0,
        }
    }

    /// The move that takes the key at `from` to `to`, and leaves the one at `anchor` where it is.
    pub(super) fn scaling(anchor: u64, from: u64, to: u64) -> Self {
        let [from, to] = [from, to].map(|frame| frame as f64 - anchor as f64);
        // Keys never pass the anchor, which would reverse their order.
        let scale = (to / from).max(from.abs().recip());
        Self {
            anchor,
            scale,
            ..Self::by(0)
        }
    }

    pub(super) fn frame(self, from: u64) -> u64 {
        let scaled = self.anchor as f64 + (from as f64 - self.anchor as f64) * self.scale;
        (scaled.round() as u64).saturating_add_signed(self.frames)
    }
}

/// The frame of each of `keys`, which belong to `clip`.
pub(super) fn frames_of(keys: &Keys, clip: &Clip) -> impl Iterator<Item = u64> {
    let points = keys.points().iter();
    points.map(|&(seconds, _)| frame_of(seconds, clip.fps()))
}

impl Workspace {
    /// The marks of the clip's own keys.
    pub(super) fn all_key_marks(&self) -> BTreeSet<Mark> {
        let mut marks = BTreeSet::new();
        if let Some(clip) = self.playback.clip() {
            for keys in clip.keys() {
                marks.extend(frames_of(&keys, clip).map(|frame| (frame, keys.channel())));
            }
        }
        marks
    }

    /// The marks of the selected joint, or with no selection all of them.
    pub(super) fn key_marks(&self) -> BTreeSet<Mark> {
        let (joint, mut marks) = (self.selected_joint(), self.all_key_marks());
        marks.retain(|&(_, channel)| {
            joint.is_none_or(|joint| self.scene().figure().joint_of(channel) == joint)
        });
        marks
    }

    /// The frame of the clip's first pass that is shown.
    pub(super) fn key_frame(&self) -> u64 {
        let fps = self.scene().fps();
        frame_of(self.playback.key_seconds(fps), fps)
    }

    /// The keys that a command applies to: the selected ones, or else those at this frame.
    pub(super) fn chosen_keys(&self) -> BTreeSet<Mark> {
        if !self.selected_keys.is_empty() {
            return self.selected_keys.clone();
        }
        let (frame, mut marks) = (self.key_frame(), self.key_marks());
        marks.retain(|&(own, _)| own == frame);
        marks
    }

    /// The easing of the first of the chosen keys.
    pub(super) fn chosen_easing(&self) -> Option<Easing> {
        let (clip, figure, now) = (
            self.playback.clip()?,
            self.scene().figure(),
            self.key_frame(),
        );
        let is_chosen = |(frame, id): Mark| match self.selected_keys.first() {
            Some(&first) => first == (frame, id),
            None => {
                frame == now
                    && self
                        .selected_joint()
                        .is_none_or(|joint| figure.joint_of(id) == joint)
            }
        };
        clip.keys().find_map(|keys| {
            let key = frames_of(&keys, clip).position(|frame| is_chosen((frame, keys.channel())));
            Some(keys.easing(key?))
        })
    }

    /// Goes to the next key of the selected joint, or to the previous one.
    pub(super) fn go_to_key(&mut self, is_forwards: bool) {
        let now = self.key_frame();
        let mut frames = self.key_marks().into_iter().map(|(frame, _)| frame);
        let found = if is_forwards {
            frames.find(|&frame| frame > now)
        } else {
            frames.rfind(|&frame| frame < now)
        };
        if let Some(frame) = found {
            self.selected_keys.clear();
            self.playback.place_cursor(frame);
        }
    }

    pub(super) fn delete_keys(&mut self) {
        let marks = self.chosen_keys();
        let done = format!("Deleted {}.", count_of(marks.len()));
        self.edit_marked(done, &marks, |marked, _| marked.clear());
    }

    pub(super) fn ease_keys(&mut self, easing: Easing) {
        let marks = self.chosen_keys();
        let done = format!(
            "Set the easing of {} to \"{easing}\".",
            count_of(marks.len())
        );
        self.edit_marked(done, &marks, |marked, _| {
            marked.iter_mut().for_each(|key| key.easing = Some(easing))
        });
    }

    /// Gives the chosen keys the easing that comes after theirs in the menu.
    pub(super) fn next_easing(&mut self) {
        let current = self.chosen_easing().unwrap_or_default();
        let mut easings = Easing::NAMED.iter().map(|&(_, easing)| easing).cycle();
        easings.find(|&easing| easing == current);
        self.ease_keys(easings.next().unwrap_or_default());
    }

    /// `by`, shortened so that no chosen key goes before frame 0.
    pub(super) fn possible_move(&self, by: KeyMove) -> KeyMove {
        let first = self.chosen_keys().first().map_or(0, |&(frame, _)| frame);
        let frames = by.frames.max(-(first as i64));
        KeyMove { frames, ..by }
    }

    /// The absolute keys of `channel` as they would be after a move of the selected ones.
    pub(super) fn moved_keys(&self, channel: ChannelId, by: KeyMove) -> Option<Keys> {
        let (clip, mut moved) = (self.playback.clip()?, Vec::new());
        let keys = correction::own_keys(clip, channel, false)?;
        for (key, frame) in frames_of(&keys, clip).enumerate() {
            let (mut seconds, mut value) = keys.points()[key];
            if self.selected_keys.contains(&(frame, channel)) {
                (seconds, value) = (by.frame(frame) as f64 / clip.fps(), value + by.value);
            }
            moved.push((seconds, value, keys.easing(key)));
        }
        moved.sort_by(|a, b| a.0.total_cmp(&b.0));
        Some(Keys::eased(channel, moved, KeyMode::Absolute))
    }

    /// Moves the chosen keys, which replace any in their way, and selects them.
    pub(super) fn move_keys(&mut self, by: KeyMove) {
        let (marks, by, fps) = (
            self.chosen_keys(),
            self.possible_move(by),
            self.scene().fps(),
        );
        if by == KeyMove::by(0) {
            return;
        }
        let (figure, before) = (self.scene().figure().clone(), self.all_key_marks().len());
        let is_moved = self.edit_marked(String::new(), &marks, |marked, list| {
            let frame = |key: &WrittenKey| frame_of(key.seconds, fps);
            // Of keys that are squeezed onto one frame, the first stays. The two keys of a jump both do.
            marked
                .dedup_by(|b, a| frame(a) != frame(b) && by.frame(frame(a)) == by.frame(frame(b)));
            for key in marked {
                if by.frame(frame(key)) != frame(key) {
                    key.seconds = by.frame(frame(key)) as f64 / fps;
                }
                if let Some(value) = key.value.as_mut().filter(|_| by.value != 0.0) {
                    *value += by.value;
                    if !list.is_relative() {
                        *value = figure[list.channel()].clamp(*value);
                    }
                }
            }
        });
        if is_moved {
            let replaced = match before.saturating_sub(self.all_key_marks().len()) {
                0 => String::new(),
                count => format!(", and replaced {} in the way", count_of(count)),
            };
            let verb = if by.scale == 1.0 { "Moved" } else { "Scaled" };
            let done = format!("{verb} {}{replaced}.", count_of(marks.len()));
            self.notice = Some(Notice::Done(done));
            self.selected_keys = marks
                .iter()
                .map(|&(frame, id)| (by.frame(frame), id))
                .collect();
        }
    }

    /// As [`move_keys`](Self::move_keys), but it stops at a key that is in the way. A held key would
    /// otherwise remove every key that it passes.
    pub(super) fn step_keys(&mut self, by: KeyMove) {
        let (chosen, all, by) = (
            self.chosen_keys(),
            self.all_key_marks(),
            self.possible_move(by),
        );
        let moved = |&mark: &Mark| {
            if chosen.contains(&mark) {
                (by.frame(mark.0), mark.1)
            } else {
                mark
            }
        };
        if all.iter().map(moved).collect::<BTreeSet<_>>().len() == all.len() {
            return self.move_keys(by);
        }
        let hint = "Another key is in the way. Drag with the mouse to pass it or to replace it.";
        self.notice = Some(Notice::Done(hint.to_owned()));
    }

    /// Moves the last of the selected keys by `frames`, and the others in proportion.
    pub(super) fn stretch_keys(&mut self, frames: i64) {
        match self.selected_span() {
            Some([first, last]) => self.step_keys(KeyMove::scaling(
                first,
                last,
                last.saturating_add_signed(frames),
            )),
            None => {
                self.notice = Some(Notice::Failed(
                    "Select keys on two frames or more to stretch them.".to_owned(),
                ))
            }
        }
    }

    /// The first and the last frame of the selected keys, if those differ.
    pub(super) fn selected_span(&self) -> Option<[u64; 2]> {
        let (&(first, _), &(last, _)) =
            self.selected_keys.first().zip(self.selected_keys.last())?;
        (first < last).then_some([first, last])
    }

    /// Lets `change` rewrite the keys at `marks`, list by list, as one undo step. A key that it leaves
    /// on the frame of another replaces that one. Returns whether it worked.
    fn edit_marked(
        &mut self,
        done: String,
        marks: &BTreeSet<Mark>,
        change: impl Fn(&mut Vec<WrittenKey>, &Keys),
    ) -> bool {
        let (clip, figure) = (self.scene().clip().cloned(), self.scene().figure().clone());
        self.edit(done, |workspace, mut state| {
            let none = "no key is selected, and there is none at this frame";
            let clip = clip.filter(|_| !marks.is_empty()).ok_or(none)?;
            for list in clip.keys() {
                let is_marked = |frame: u64| marks.contains(&(frame, list.channel()));
                if !frames_of(&list, &clip).any(is_marked) {
                    continue;
                }
                let track = KeyTrack::of(&clip, &figure, list.channel(), list.is_relative());
                let change_marked = |keys: &mut Vec<WrittenKey>| {
                    let is_chosen =
                        |key: &mut WrittenKey| is_marked(frame_of(key.seconds, clip.fps()));
                    let mut marked = keys.extract_if(.., is_chosen).collect();
                    change(&mut marked, &list);
                    put_keys(keys, marked, clip.fps());
                };
                rewrite(&mut state, |text| {
                    track
                        .edit(text, change_marked)
                        .filter(|_| track.is_in(text))
                })?;
            }
            workspace.adopt(&state)
        })
    }
}

/// Adds `new` to `keys`, in place of those on the same frames.
pub(super) fn put_keys(keys: &mut Vec<WrittenKey>, new: Vec<WrittenKey>, fps: f64) {
    let taken: BTreeSet<u64> = new.iter().map(|key| frame_of(key.seconds, fps)).collect();
    keys.retain(|key| !taken.contains(&frame_of(key.seconds, fps)));
    keys.extend(new);
}

/// "1 key" or "3 keys".
pub(super) fn count_of(keys: usize) -> String {
    format!("{keys} key{}", if keys == 1 { "" } else { "s" })
}
