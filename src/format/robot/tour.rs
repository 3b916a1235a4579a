//! The default clip for a robot with no motion: each joint in turn moves through its range.

use crate::clip::{Blend, Clip, DEFAULT_FPS, Recording, Repeat};
use crate::figure::{Channel, Motion, Pose};

/// The frames that a joint takes to cross its range once.
const FRAMES_PER_RANGE: f64 = 40.0;
/// The speed limit, in degrees per frame.
const MAX_DEGREES_PER_FRAME: f64 = 9.0;

/// Starts and ends in the pose `start`. A robot that cannot move has no tour.
pub(in crate::format) fn tour(name: &str, start: &Pose) -> Option<Clip> {
    let figure = start.figure();
    let (mut clip, mut frame) = (
        Clip::builder(name).repeat(Repeat::Loop).generated(true),
        0.0,
    );
    for id in figure.independent_channels() {
        let (first, [low, high]) = (start.get(id), range(&figure[id], start.get(id)));
        let mut keys = vec![(frame / DEFAULT_FPS, first)];
        if low < high && !figure.is_floating(figure.joint_of(id)) {
            for next in [high, low, first] {
                // Whole frames, so that stepping lands on each limit.
                let frames = FRAMES_PER_RANGE.max((high - low) / MAX_DEGREES_PER_FRAME);
                frame += (frames * ((next - keys[keys.len() - 1].1).abs() / (high - low)).min(2.0))
                    .ceil();
                keys.push((frame / DEFAULT_FPS, next));
            }
        } else if first == figure[id].rest() {
            continue;
        }
        clip = if figure[id].clamp(first) == first {
            clip.keys(id, keys)
        } else {
            // Keys would be clamped, and a recording is not.
            let (times, values): (Vec<f64>, Vec<f64>) = keys.into_iter().unzip();
            clip.recording(
                Recording::new([id], values)
                    .ok()?
                    .with_times(times)
                    .with_blend(Blend::Linear),
            )
        };
    }
    clip.build(figure).ok().filter(|_| frame > 0.0)
}

/// The limits, or a modest range around `start` if they are missing or so wide that they mean
/// "unlimited".
fn range(channel: &Channel, start: f64) -> [f64; 2] {
    let (widest, modest) = if channel.motion() == Motion::Rotate {
        (721.0, 180.0)
    } else {
        (20.0, 0.25)
    };
    if channel.max() - channel.min() <= widest {
        [channel.min(), channel.max()]
    } else {
        [-modest, modest].map(|change| channel.clamp(start + change))
    }
}
