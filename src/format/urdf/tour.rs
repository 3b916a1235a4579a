//! The default clip for a robot with no motion: each joint in turn moves through its range.

use crate::clip::{Clip, DEFAULT_FPS, Repeat};
use crate::figure::{Channel, Figure, Motion};

/// The frames that a joint takes to cross its range once.
const FRAMES_PER_RANGE: f64 = 40.0;
/// The speed limit, in degrees per frame.
const MAX_DEGREES_PER_FRAME: f64 = 9.0;

/// Starts and ends at rest. A robot that cannot move has no tour.
pub(super) fn tour(figure: &Figure) -> Option<Clip> {
    let (mut clip, mut frame) = (
        Clip::builder("tour").repeat(Repeat::Loop).generated(true),
        0.0,
    );
    for id in figure.independent_channels() {
        let (rest, [low, high]) = (figure[id].rest(), range(&figure[id]));
        if low == high {
            continue;
        }
        let (mut keys, mut value) = (vec![(frame / DEFAULT_FPS, rest)], rest);
        for next in [high, low, rest] {
            // Whole frames, so that stepping lands on each limit.
            let frames = FRAMES_PER_RANGE.max((high - low) / MAX_DEGREES_PER_FRAME);
            frame += (frames * (next - value).abs() / (high - low)).ceil();
            keys.push((frame / DEFAULT_FPS, next));
            value = next;
        }
        clip = clip.keys(id, keys);
    }
    clip.build(figure).ok().filter(|_| frame > 0.0)
}

/// The limits, or a modest range if they are missing or so wide that they mean "unlimited".
fn range(channel: &Channel) -> [f64; 2] {
    let (widest, modest) = if channel.motion() == Motion::Rotate {
        (721.0, 180.0)
    } else {
        (20.0, 0.25)
    };
    if channel.max() - channel.min() <= widest {
        [channel.min(), channel.max()]
    } else {
        [-modest, modest].map(|change| channel.clamp(channel.rest() + change))
    }
}
