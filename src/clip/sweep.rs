//! Motion without keys: a fixed step each frame, reflected at the limits.

use crate::figure::{Channel, ChannelId, Motion};

/// Moves a channel by a fixed step each frame, and turns back at each limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    pub(crate) step: f64,
    pub(crate) min: f64,
    pub(crate) max: f64,
    pub(crate) from: Option<f64>,
}

impl Sweep {
    /// Starts at rest, and swings over the channel's whole range. With no limits it keeps going.
    pub fn new(step: f64) -> Self {
        Self {
            step,
            min: f64::NEG_INFINITY,
            max: f64::INFINITY,
            from: None,
        }
    }

    /// Swings over only this part of the channel's range.
    #[must_use]
    pub fn between(self, min: f64, max: f64) -> Self {
        Self { min, max, ..self }
    }

    /// Starts at `value` and not at rest.
    #[must_use]
    pub fn starting_at(self, value: f64) -> Self {
        Self {
            from: Some(value),
            ..self
        }
    }
}

/// A sweep, fitted to its channel and to the clip's rate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Swing {
    pub(super) channel: ChannelId,
    /// As it was asked for.
    pub(super) sweep: Sweep,
    min: f64,
    max: f64,
    from: f64,
    per_second: f64,
    /// Seconds there and back; without both limits, one turn or one second. 0 if it stands still.
    pub(super) cycle: f64,
    /// Whether it is back at its start after a cycle.
    pub(super) closes: bool,
}

impl Swing {
    pub(super) fn new(id: ChannelId, sweep: Sweep, channel: &Channel, fps: f64) -> Self {
        let (min, max) = (channel.clamp(sweep.min), channel.clamp(sweep.max));
        let from = sweep.from.unwrap_or(channel.rest()).max(min).min(max);
        let (speed, range) = ((sweep.step * fps).abs(), max - min);
        let (cycle, closes) = match channel.motion() {
            _ if speed == 0.0 => (0.0, true),
            _ if range.is_finite() => (2.0 * range / speed, true),
            Motion::Rotate => (360.0 / speed, min.is_infinite() && max.is_infinite()),
            Motion::Translate | Motion::Scale => (1.0, false),
        };
        Self {
            channel: id,
            sweep,
            min,
            max,
            from,
            per_second: sweep.step * fps,
            cycle,
            closes,
        }
    }

    pub(super) fn value(&self, seconds: f64) -> f64 {
        let (straight_on, range) = (self.from + self.per_second * seconds, self.max - self.min);
        if range == 0.0 {
            self.min
        } else if range.is_finite() {
            self.max - ((straight_on - self.min).rem_euclid(2.0 * range) - range).abs()
        } else if straight_on < self.min {
            2.0 * self.min - straight_on
        } else if straight_on > self.max {
            2.0 * self.max - straight_on
        } else {
            straight_on
        }
    }
}
