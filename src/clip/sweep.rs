//! Motion without keys: a fixed step each frame, reflected at the limits.

use crate::figure::{Channel, ChannelId, Motion};

/// Moves a channel by a fixed step each frame, and reverses at each limit.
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

    /// Starts at `value` instead of the rest value.
    #[must_use]
    pub fn starting_at(self, value: f64) -> Self {
        Self {
            from: Some(value),
            ..self
        }
    }
}

/// A sweep, prepared for its channel's limits and its clip's frame rate.
#[derive(Clone, Copy, Debug)]
pub(super) struct SweepLayer {
    pub(super) channel: ChannelId,
    /// The sweep as given, before clamping to the channel's limits.
    pub(super) sweep: Sweep,
    min: f64,
    max: f64,
    from: f64,
    per_second: f64,
    /// The period in seconds, or 0 if it does not move. Unless it has both limits, this is the time
    /// of one revolution for a rotation, and one second otherwise.
    pub(super) cycle: f64,
    /// Whether it is back at its start after a cycle.
    pub(super) closes: bool,
}

impl SweepLayer {
    pub(super) fn new(id: ChannelId, sweep: Sweep, channel: &Channel, fps: f64) -> Self {
        let (min, max) = (channel.clamp(sweep.min), channel.clamp(sweep.max));
        let from = sweep.from.unwrap_or(channel.rest()).max(min).min(max);
        let (speed, range) = ((sweep.step * fps).abs(), max - min);
        let (cycle, closes) = match channel.motion() {
            _ if speed == 0.0 => (0.0, true),
            _ if range.is_finite() => (2.0 * range / speed, true),
            Motion::Rotate => (360.0 / speed, min.is_infinite() && max.is_infinite()),
            Motion::Translate | Motion::Scale | Motion::Morph => (1.0, false),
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
        let (unreflected, range) = (self.from + self.per_second * seconds, self.max - self.min);
        if range == 0.0 {
            self.min
        } else if range.is_finite() {
            self.max - ((unreflected - self.min).rem_euclid(2.0 * range) - range).abs()
        } else if unreflected < self.min {
            2.0 * self.min - unreflected
        } else if unreflected > self.max {
            2.0 * self.max - unreflected
        } else {
            unreflected
        }
    }
}
