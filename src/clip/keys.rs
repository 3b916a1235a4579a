//! Keyframes on one channel.

use std::sync::Arc;

use super::easing::{Easing, Secant};
use crate::figure::ChannelId;

/// A clip's keys on one channel. [`Clip::keys`](crate::Clip::keys) lists them.
#[derive(Clone, Debug, PartialEq)]
pub struct Keys {
    pub(super) channel: ChannelId,
    pub(super) points: Arc<[(f64, f64)]>,
    /// One for each key, or none if all are linear.
    easings: Option<Arc<[Easing]>>,
    pub(super) mode: KeyMode,
    /// Whether the first key follows the last, in a loop.
    pub(super) is_cyclic: bool,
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
            easings: None,
            mode,
            is_cyclic: false,
        }
    }

    pub(crate) fn eased(
        channel: ChannelId,
        keys: impl IntoIterator<Item = (f64, f64, Easing)>,
        mode: KeyMode,
    ) -> Self {
        let (points, easings): (Vec<_>, Vec<_>) = keys
            .into_iter()
            .map(|(seconds, value, easing)| ((seconds, value), easing))
            .unzip();
        let is_eased = easings.iter().any(|&easing| easing != Easing::Linear);
        Self {
            easings: is_eased.then(|| easings.into()),
            ..Self::new(channel, points, mode)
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

    /// The easing from the key with this index to the next.
    pub fn easing(&self, key: usize) -> Easing {
        let easings = self.easings.as_deref().unwrap_or_default();
        easings.get(key).copied().unwrap_or_default()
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

    /// Whether they run from 0 to `seconds`, and end on the value that they start with.
    pub(super) fn closes_after(&self, seconds: f64) -> bool {
        let (first, last) = (self.points[0], self.points[self.points.len() - 1]);
        first.0 == 0.0 && last == (seconds, first.1) && !self.starts_from_current()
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
            return value_of(key);
        }
        let eased = self.easing(key).apply(t, || self.slopes(key, value_of));
        value_of(key) + (value_of(key + 1) - value_of(key)) * eased
    }

    /// The slopes of a smooth curve at `key` and at the next key.
    fn slopes(&self, key: usize, value_of: impl Fn(usize) -> f64) -> [f64; 2] {
        let secant = |from: usize| Secant {
            seconds: self.points[from + 1].0 - self.points[from].0,
            change: value_of(from + 1) - value_of(from),
        };
        let last = self.points.len() - 2;
        let before = key.checked_sub(1).or(self.is_cyclic.then_some(last));
        let after = (key < last).then_some(key + 1);
        let after = after.or(self.is_cyclic.then_some(0));
        [before, after].map(|other| secant(key).slope_beside(other.map(secant)))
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
