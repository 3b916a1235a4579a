//! How far a channel may move from one frame to the next.

use crate::figure::{Channel, ChannelId, Motion, Pose};

/// The most degrees a second that a hinge speeds up by in one frame. A glitch in a capture then
/// does not become a jolt. It may slow down at once, so it never overshoots.
pub(super) const SPEED_GAIN: f64 = 340.0;

/// What bounds the values on one frame, beside the channels' own limits of position and speed.
#[derive(Clone, Copy)]
pub(super) struct StepLimits<'a> {
    /// The frame before, unless this is the first.
    pub(super) previous: Option<&'a Pose>,
    /// The frame before that, if hinges are to gather speed gradually.
    pub(super) earlier: Option<&'a Pose>,
    pub(super) fps: f64,
    /// The most degrees that a hinge may turn, so that it never flips to another solution.
    pub(super) max_turn: f64,
}

impl StepLimits<'_> {
    /// The least and the greatest value of a channel of `pose`.
    pub(super) fn range(self, pose: &Pose, id: ChannelId) -> [f64; 2] {
        let values = [self.earlier, self.previous].map(|own| Some(own?.get(id)));
        range_after(
            &pose.figure()[id],
            values,
            (self.fps, SPEED_GAIN),
            self.max_turn,
        )
    }
}

/// The range of `channel` after it has had these two values.
fn range_after(
    channel: &Channel,
    [earlier, previous]: [Option<f64>; 2],
    (fps, gain): (f64, f64),
    max_turn: f64,
) -> [f64; 2] {
    let Some(previous) = previous else {
        return [channel.min(), channel.max()];
    };
    [-1.0, 1.0].map(|sign: f64| {
        let mut step = channel.max_speed() / fps;
        if channel.motion() == Motion::Rotate {
            let last_step = earlier.map_or(f64::INFINITY, |own| sign * (previous - own));
            step = step.min(max_turn).min(last_step.max(0.0) + gain / fps);
        }
        channel.clamp(previous + sign * step)
    })
}

/// Slows `channel` down in `poses` wherever it is too fast or too sudden. It takes the mean of doing
/// so forwards and backwards, so the channel sets off early and arrives late by the same time.
/// `pace` is the frame rate, and the most degrees a second to speed up by in a frame.
pub(super) fn keep_to_speed(poses: &mut [Pose], id: ChannelId, pace: (f64, f64)) {
    let Some(channel) = poses.first().map(|own| own.figure()[id].clone()) else {
        return;
    };
    let follow = |last: &mut [Option<f64>; 2], pose: &Pose| {
        let [min, max] = range_after(&channel, *last, pace, f64::INFINITY);
        *last = [last[1], Some(pose.get(id).clamp(min, max))];
        last[1]
    };
    let forwards: Vec<f64> = poses.iter().scan([None; 2], follow).collect();
    let backwards: Vec<f64> = poses.iter().rev().scan([None; 2], follow).collect();
    for ((pose, late), &early) in poses.iter_mut().zip(forwards).zip(backwards.iter().rev()) {
        if late != pose.get(id) || early != late {
            pose.set(id, late.midpoint(early));
        }
    }
}
