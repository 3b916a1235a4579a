//! Steps forwards through a clip of plain keys, and touches only the channels that are moving.
//!
//! In a robot's tour one joint moves at a time, and more joints make more frames. Posing every joint
//! on every frame would take quadratic time.

use std::collections::HashSet;

use super::value::Value;
use super::{Clip, Entry, KeyMode, Keys, SAME_FRAME};
use crate::figure::{ChannelId, Pose};

pub(crate) struct KeyStepper {
    /// Those whose first key is still to come, the latest first.
    waiting: Vec<Keys>,
    moving: Vec<Keys>,
    tolerance: f64,
}

impl KeyStepper {
    /// `None` unless `clip` has only absolute keys, one list for each channel.
    pub(crate) fn of(clip: &Clip) -> Option<Self> {
        let mut seen = HashSet::new();
        let plain = |entry| match entry {
            Entry::Keys(keys) if keys.mode == KeyMode::Absolute && seen.insert(keys.channel) => {
                Some(keys)
            }
            _ => None,
        };
        let mut waiting: Vec<Keys> = clip.entries().map(plain).collect::<Option<_>>()?;
        waiting.sort_by(|a, b| b.points[0].0.total_cmp(&a.points[0].0));
        Some(Self {
            waiting,
            moving: Vec::new(),
            tolerance: SAME_FRAME / clip.fps(),
        })
    }

    /// Takes `pose` from an earlier time to `seconds`, within the clip's first pass. Returns the
    /// channels that it set.
    pub(crate) fn advance(&mut self, seconds: f64, pose: &mut Pose) -> Vec<ChannelId> {
        while let Some(keys) = self
            .waiting
            .pop_if(|keys| keys.points[0].0 <= seconds + self.tolerance)
        {
            self.moving.push(keys);
        }
        let set = self.moving.iter().map(Keys::channel).collect();
        pose.change(|channels, values| {
            for keys in &self.moving {
                let index = keys.channel.index();
                values[index] =
                    values[index].keyed(keys, seconds, self.tolerance, &channels[index]);
            }
        });
        self.moving
            .retain(|keys| seconds < keys.points[keys.points.len() - 1].0);
        set
    }
}
