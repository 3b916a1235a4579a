//! Keyframes of a whole translation, rotation or scale, or of a node's morph weights, as characters
//! have them. A rotation is interpolated as a quaternion, and only then turned into Euler angles.

use std::sync::Arc;

use glam::{DQuat, DVec3, DVec4, Quat, Vec3};

use super::Blend;
use super::keys::locate;
use crate::figure::{ChannelId, EulerAxes};

/// What lies between two keyframes. These are glTF's modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    /// A value holds until the next key.
    Step,
    /// A straight line or, for a rotation, the shorter arc.
    Linear,
    /// A Hermite spline. A key has an in-tangent, a value and an out-tangent, and tangents are per second.
    Cubic,
}

impl Interpolation {
    /// How many vectors a key has.
    pub(crate) fn vectors_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

/// Vectors of one width, at times that do not decrease. There is at least one, and all are finite.
#[derive(Clone, Debug)]
pub(crate) struct Keyframes {
    pub(crate) interpolation: Interpolation,
    pub(crate) times: Arc<[f64]>,
    /// The vectors, one after another.
    pub(crate) values: Arc<[f32]>,
}

impl Keyframes {
    pub(crate) fn linear(times: Arc<[f64]>, values: Vec<f32>) -> Self {
        Self {
            interpolation: Interpolation::Linear,
            times,
            values: values.into(),
        }
    }

    /// The time of the last key.
    pub(crate) fn seconds(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    /// Whether the keys come as often as the rows of a capture do, and so were baked.
    pub(crate) fn are_dense(&self) -> bool {
        self.times.len() > 2
            && self.interpolation == Interpolation::Linear
            && Blend::for_rate(self.rate()) == Blend::Slerp
    }

    /// The mean number of keys a second.
    pub(crate) fn rate(&self) -> f64 {
        (self.times.len() - 1) as f64 / (self.seconds() - self.times[0])
    }

    /// The same keys with every value and tangent changed by `change`, which is told whether it has a value.
    pub(crate) fn map<const N: usize>(&self, change: impl Fn([f32; N], bool) -> [f32; N]) -> Self {
        let vectors = self.values.as_chunks().0.iter().enumerate();
        let is_value = |index: usize| self.interpolation != Interpolation::Cubic || index % 3 == 1;
        let values = vectors.flat_map(|(index, &vector)| change(vector, is_value(index)));
        Self {
            values: values.collect(),
            ..self.clone()
        }
    }

    /// The same keys of quaternions, each after `rotation`. That is linear, so it holds for tangents too.
    pub(crate) fn rotated(&self, rotation: DQuat) -> Self {
        self.map(|parts, _| {
            (rotation * Quat::from_array(parts).as_dquat())
                .as_quat()
                .to_array()
        })
    }

    /// Whether the vector is `value` at all times, within `tolerance`.
    pub(crate) fn stay_at(&self, value: &[f32], tolerance: f32) -> bool {
        let is_tangent =
            |index: usize| self.interpolation == Interpolation::Cubic && index % 3 != 1;
        self.values
            .chunks(value.len())
            .enumerate()
            .all(|(index, vector)| {
                let wanted = value
                    .iter()
                    .map(|&part| if is_tangent(index) { 0.0 } else { part });
                vector
                    .iter()
                    .zip(wanted)
                    .all(|(own, wanted)| (own - wanted).abs() <= tolerance)
            })
    }

    /// One component of the vector, at the parameter `t` from `key` to the next.
    fn component(&self, component: usize, width: usize, key: usize, t: f64) -> f64 {
        let stored = |vector: usize| f64::from(self.values[vector * width + component]);
        match self.interpolation {
            Interpolation::Cubic if t == 0.0 => stored(3 * key + 1),
            Interpolation::Cubic => {
                let [from, out_tangent, in_tangent, to] =
                    [1, 2, 3, 4].map(|next| stored(3 * key + next));
                let (gap, s) = (self.times[key + 1] - self.times[key], 1.0 - t);
                from + (to - from) * t * t * (3.0 - 2.0 * t)
                    + gap * t * s * (out_tangent * s - in_tangent * t)
            }
            Interpolation::Linear if t > 0.0 => stored(key) + (stored(key + 1) - stored(key)) * t,
            Interpolation::Linear | Interpolation::Step => stored(key),
        }
    }

    /// The vector as a rotation, at the parameter `t` from `key` to the next.
    fn rotation(&self, key: usize, t: f64) -> DQuat {
        let normalized = |key: usize, t: f64| {
            let parts = DVec4::from([0, 1, 2, 3].map(|part| self.component(part, 4, key, t)));
            DQuat::from_vec4(parts.normalize_or(DVec4::W))
        };
        if self.interpolation == Interpolation::Linear && t > 0.0 {
            normalized(key, 0.0).slerp(normalized(key + 1, 0.0), t)
        } else {
            normalized(key, t)
        }
    }
}

/// Keyframes on channels of one node. Like a recording, they play as they are, even beyond a limit.
#[derive(Clone, Debug)]
pub(crate) struct Curve {
    pub(crate) channels: Arc<[ChannelId]>,
    pub(crate) keyframes: Keyframes,
    /// For a rotation, the Euler angles at each key. Each set carries on smoothly from the one before.
    angles: Option<Arc<[Vec3]>>,
}

impl Curve {
    /// A curve that has one number for each of `channels`.
    pub(crate) fn of_numbers(
        channels: impl IntoIterator<Item = ChannelId>,
        keyframes: Keyframes,
    ) -> Self {
        Self {
            channels: channels.into_iter().collect(),
            keyframes,
            angles: None,
        }
    }

    /// A curve of quaternions, with w last, for the three `channels` of a [ball](crate::Channel::ball).
    pub(crate) fn of_rotations(
        channels: impl IntoIterator<Item = ChannelId>,
        keyframes: Keyframes,
    ) -> Self {
        let angles = (0..keyframes.times.len()).scan(DVec3::ZERO, |previous, key| {
            *previous = EulerAxes::YAW_PITCH_ROLL.angles(keyframes.rotation(key, 0.0), *previous);
            Some(previous.as_vec3())
        });
        Self {
            angles: Some(angles.collect()),
            ..Self::of_numbers(channels, keyframes)
        }
    }

    pub(crate) fn is_rotation(&self) -> bool {
        self.angles.is_some()
    }

    /// The same keys on other channels.
    pub(super) fn on(&self, channels: Arc<[ChannelId]>) -> Self {
        Self {
            channels,
            ..self.clone()
        }
    }

    /// Gives `set` each channel's index and its value at `seconds`.
    pub(super) fn write(&self, seconds: f64, tolerance: f64, mut set: impl FnMut(usize, f64)) {
        let times = &self.keyframes.times;
        // Files hold their times as `f32`, and a step must still come at the time that was meant.
        let tolerance = tolerance.max(seconds * f64::from(f32::EPSILON) / 2.0);
        let (key, t) = locate(times.len(), |key| times[key], seconds, tolerance);
        let angles = self.angles.as_ref().map(|angles| {
            let near = angles[key].lerp(angles[key + usize::from(t > 0.0)], t as f32);
            EulerAxes::YAW_PITCH_ROLL.angles(self.keyframes.rotation(key, t), near.as_dvec3())
        });
        for (index, channel) in self.channels.iter().enumerate() {
            let number = || self.keyframes.component(index, self.channels.len(), key, t);
            set(
                channel.index(),
                angles.map_or_else(number, |angles| angles[index]),
            );
        }
    }

    /// The largest size that a channel of a curve of numbers can reach.
    pub(crate) fn largest(&self) -> f64 {
        let Keyframes {
            interpolation,
            times,
            values,
        } = &self.keyframes;
        let largest = |numbers: &[f32]| {
            f64::from(
                numbers
                    .iter()
                    .fold(0.0, |most, number| number.abs().max(most)),
            )
        };
        if *interpolation != Interpolation::Cubic {
            return largest(values);
        }
        let vectors: Vec<f64> = values.chunks(self.channels.len()).map(largest).collect();
        // Tangents carry a spline past its keys by at most a quarter of their length over the gap.
        let between = |key: usize| {
            let [from, out_tangent, in_tangent, to] =
                [1, 2, 3, 4].map(|next| vectors[3 * key + next]);
            from.max(to) + out_tangent.max(in_tangent) * (times[key + 1] - times[key]) / 4.0
        };
        (0..times.len() - 1).map(between).fold(vectors[1], f64::max)
    }
}
