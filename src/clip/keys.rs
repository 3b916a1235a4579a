//! Linear keyframes on one channel.

use std::sync::Arc;

use crate::figure::ChannelId;

/// A clip's keys on one channel. [`Clip::keys`](crate::Clip::keys) lists them.
#[derive(Clone, Debug, PartialEq)]
pub struct Keys {
    pub(super) channel: ChannelId,
    pub(super) points: Arc<[(f64, f64)]>,
    pub(super) mode: KeyMode,
}

/// What keys do with the value that earlier steps and layers left on their channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeyMode {
    /// They replace it.
    Absolute,
    /// They add to it.
    Relative,
    /// They use it as the value of their first key.
    FromCurrent,
}

impl Keys {
    pub(crate) fn new(
        channel: ChannelId,
        points: impl IntoIterator<Item = (f64, f64)>,
        mode: KeyMode,
    ) -> Self {
        Self {
            channel,
            points: points.into_iter().collect(),
            mode,
        }
    }

    /// The channel that they move.
    pub fn channel(&self) -> ChannelId {
        self.channel
    }

    /// The time in seconds and the value of each key, in order of time. There is at least one.
    pub fn points(&self) -> &[(f64, f64)] {
        &self.points
    }

    /// Whether the values are added to the channel's other motion.
    pub fn is_relative(&self) -> bool {
        self.mode == KeyMode::Relative
    }

    /// Whether the first key ignores its value, and starts where the previous step ended.
    pub fn starts_from_current(&self) -> bool {
        self.mode == KeyMode::FromCurrent
    }

    /// The value that the keys alone give at `seconds`.
    pub(crate) fn value_at(&self, seconds: f64) -> f64 {
        self.value(seconds, 0.0, 0.0)
    }

    pub(super) fn on(&self, channel: ChannelId) -> Self {
        Self {
            channel,
            ..self.clone()
        }
    }

    pub(super) fn value(&self, seconds: f64, tolerance: f64, current: f64) -> f64 {
        let value_of = |key: usize| match self.mode {
            KeyMode::FromCurrent if key == 0 => current,
            KeyMode::Relative => current + self.points[key].1,
            KeyMode::Absolute | KeyMode::FromCurrent => self.points[key].1,
        };
        let (key, t) = locate(
            self.points.len(),
            |key| self.points[key].0,
            seconds,
            tolerance,
        );
        if t == 0.0 {
            value_of(key)
        } else {
            value_of(key) + (value_of(key + 1) - value_of(key)) * t
        }
    }
}

/// The last of `count` keys at or before `seconds`, and the interpolation parameter `t` from there
/// to the next. It is exactly 0 on a key, before the first and after the last.
pub(super) fn locate(
    count: usize,
    time_of: impl Fn(usize) -> f64,
    seconds: f64,
    tolerance: f64,
) -> (usize, f64) {
    let (mut key, mut later) = (0, count);
    while later - key > 1 {
        let middle = key.midpoint(later);
        if time_of(middle) <= seconds + tolerance {
            key = middle
        } else {
            later = middle
        }
    }
    if later == count || seconds <= time_of(key) + tolerance {
        return (key, 0.0);
    }
    (
        key,
        (seconds - time_of(key)) / (time_of(later) - time_of(key)),
    )
}
