//! What a layer writes to: a channel's value, or the effect that a run of steps has on any value.

use super::Keys;
use super::recording::RecordingLayer;
use crate::figure::Channel;

/// Layers write either a number, to pose a frame, or an [`Effect`], to sum up finished steps for a
/// checkpoint.
pub(super) trait Value: Copy {
    /// `value`, whatever came before.
    fn constant(value: f64) -> Self;
    /// This, after `keys` have applied to it at `seconds`.
    fn keyed(self, keys: &Keys, seconds: f64, tolerance: f64, channel: &Channel) -> Self;
    /// This, after `effect` has applied to it.
    fn after(self, effect: Effect) -> Self;
    /// Writes the recorded values at `seconds`.
    fn record(layer: &RecordingLayer, seconds: f64, tolerance: f64, values: &mut [Self]);
}

impl Value for f64 {
    fn constant(value: f64) -> Self {
        value
    }

    fn keyed(self, keys: &Keys, seconds: f64, tolerance: f64, channel: &Channel) -> Self {
        let value = keys.value(seconds, tolerance, self);
        if keys.is_relative() {
            // A recording may already be past a limit. A correction does not pull it back.
            value.clamp(channel.min().min(self), channel.max().max(self))
        } else {
            channel.clamp(value)
        }
    }

    fn after(self, effect: Effect) -> Self {
        // A limit may be infinite, and 0 times infinity is not a number.
        let scaled = if effect.scale == 0.0 {
            0.0
        } else {
            effect.scale * self
        };
        (scaled + effect.offset).max(effect.min).min(effect.max)
    }

    fn record(layer: &RecordingLayer, seconds: f64, tolerance: f64, values: &mut [Self]) {
        layer.write(seconds, tolerance, values);
    }
}

/// The function from a value to `scale * value + offset`, clamped. Every layer does that to a
/// channel, and so do any number of them in turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Effect {
    /// From 0 to 1.
    scale: f64,
    offset: f64,
    min: f64,
    max: f64,
}

impl Effect {
    pub(super) const NONE: Self = Self {
        scale: 1.0,
        offset: 0.0,
        min: f64::NEG_INFINITY,
        max: f64::INFINITY,
    };

    /// The effect of applying this one so many `times`, found by repeated squaring.
    pub(super) fn repeated(self, times: u64) -> Self {
        if times == 0 {
            return Self::NONE;
        }
        let even = self.after(self).repeated(times / 2);
        if times % 2 == 1 {
            even.after(self)
        } else {
            even
        }
    }

    pub(super) fn adding(offset: f64) -> Self {
        Self {
            offset,
            ..Self::NONE
        }
    }
}

impl Value for Effect {
    fn constant(value: f64) -> Self {
        Self {
            scale: 0.0,
            offset: value,
            ..Self::NONE
        }
    }

    fn keyed(self, keys: &Keys, seconds: f64, tolerance: f64, channel: &Channel) -> Self {
        if self.scale == 0.0 {
            return Self::constant(0f64.after(self).keyed(keys, seconds, tolerance, channel));
        }
        let [offset, from_one] = [0.0, 1.0].map(|current| keys.value(seconds, tolerance, current));
        let scale = if keys.is_relative() {
            1.0
        } else {
            from_one - offset
        };
        self.after(Self {
            scale,
            offset,
            min: channel.min(),
            max: channel.max(),
        })
    }

    fn after(self, next: Self) -> Self {
        Self {
            scale: next.scale * self.scale,
            offset: next.scale * self.offset + next.offset,
            min: self.min.after(next),
            max: self.max.after(next),
        }
    }

    fn record(layer: &RecordingLayer, seconds: f64, tolerance: f64, effects: &mut [Self]) {
        let mut values = vec![0.0; effects.len()];
        layer.write(seconds, tolerance, &mut values);
        for channel in layer.recording.channels() {
            effects[channel.index()] = Self::constant(values[channel.index()]);
        }
    }
}
