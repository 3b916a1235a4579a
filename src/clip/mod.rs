//! Clips, which turn a frame number into a pose, and the player that steps through them.
//!
//! A clip is a pure function of time, so stepping back equals stepping forward, and frame
//! 1,000,003 costs no more than frame 3. Time is `f64` seconds; frames count from 0.

mod builder;
mod completion;
mod continuity;
mod curve;
mod easing;
mod entry;
mod error;
mod keys;
mod layer;
mod logged;
mod member;
mod player;
mod recording;
mod sequence;
mod slot;
mod stepper;
mod sweep;
mod timing;
mod validation;
mod value;

use std::sync::Arc;

pub use builder::ClipBuilder;
pub use completion::Completion;
pub(crate) use continuity::Unwrapper;
pub(crate) use curve::{Curve, Interpolation, Keyframes};
pub use easing::Easing;
pub(crate) use entry::{ClipIdentity, Entry};
pub use error::ClipError;
pub(crate) use keys::KeyMode;
pub use keys::Keys;
use layer::Layer;
pub(crate) use logged::{LoggedRow, PlacedRecording};
pub use member::Cue;
use member::Member;
pub use player::Player;
pub use recording::{Blend, Recording};
pub use slot::Slot;
pub(crate) use stepper::KeyStepper;
pub use sweep::Sweep;
use timing::Timing;
use value::Value;

use crate::figure::{Channel, Figure, Pose};

/// Frames a second, unless a file or a builder says otherwise.
pub(crate) const DEFAULT_FPS: f64 = 30.0;
/// The most steps in a clip, with its nested clips expanded.
pub(crate) const MAX_STEPS: u64 = 1_000_000;
/// The most frames in a clip, or in one cycle of it.
pub(crate) const MAX_FRAMES: u64 = 1 << 31;
/// Times closer than this fraction of a frame are equal.
pub(crate) const SAME_FRAME: f64 = 1e-6;

/// The frame at or before `seconds`.
pub(crate) fn frame_at(seconds: f64, fps: f64) -> u64 {
    (seconds * fps + SAME_FRAME) as u64
}

/// Whether a value is still finite as the stack's `f32`.
fn is_usable(value: f64) -> bool {
    (value as f32).is_finite()
}

/// What a clip does when it reaches its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Repeat {
    /// Holds its end values.
    #[default]
    Once,
    /// Starts again.
    Loop,
    /// Plays backwards to its start, then forwards again.
    Bounce,
}

/// Where a clip's motion comes from. It displays as `keyed`, `recorded` or `generated`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClipKind {
    /// It was authored as keys, slots and sweeps.
    Keyed,
    /// It holds a [`Recording`], or a character's keys that come as often as a capture's rows, itself
    /// or in a clip that it plays.
    Recorded,
    /// manikin generated it, for a figure that came with no motion.
    Generated,
}

impl std::fmt::Display for ClipKind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(match self {
            Self::Keyed => "keyed",
            Self::Recorded => "recorded",
            Self::Generated => "generated",
        })
    }
}

/// A motion of one figure. It is immutable, and its clones share it.
///
/// ```
/// use manikin::{Channel, Clip, Figure, Node};
///
/// let mut figure = Figure::builder();
/// figure.add(Node::joint("wheel").channel(Channel::rz()));
/// let figure = figure.build()?;
/// let wheel = figure.find_channel("wheel")?;
///
/// let turn = Clip::builder("turn").keys(wheel, [(0.0, 0.0), (2.0, 360.0)]).build(&figure)?;
/// let mut pose = figure.rest_pose();
/// turn.apply(15, &mut pose);
/// assert_eq!((turn.frames(), pose.get(wheel)), (61, 90.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Clip {
    name: Arc<str>,
    /// The figure that it moves.
    figure: Figure,
    content: Arc<Content>,
    /// Added to every channel's index, once the clip's figure has been grafted into another.
    shift: usize,
}

#[derive(Debug)]
struct Content {
    /// Applied in order, so that a later layer overrides an earlier one.
    layers: Vec<Layer>,
    repeat: Repeat,
    kind: ClipKind,
    fps: f64,
    timing: Timing,
    size: builder::Size,
}

/// The time within a clip at which its layers are evaluated.
#[derive(Clone, Copy)]
struct ClipTime {
    /// Seconds since the clip began.
    elapsed: f64,
    /// The time in seconds within the clip, after looping or bouncing.
    local: f64,
    /// How many times the clip has looped.
    cycles: f64,
    /// Times closer than this are equal.
    tolerance: f64,
    /// Whether a step is holding its end values, so that a boundary starts no new cycle.
    ending: bool,
}

impl ClipTime {
    /// The moment for a nested clip that began `elapsed` seconds ago.
    fn for_member(self, elapsed: f64) -> Self {
        let elapsed = elapsed.max(0.0);
        Self {
            elapsed,
            local: elapsed,
            ..self
        }
    }

    /// What to add to a time so that a boundary falls in the right cycle.
    fn margin(self) -> f64 {
        if self.ending {
            -self.tolerance
        } else {
            self.tolerance
        }
    }

    /// The seconds since the latest cycle began.
    fn within(self, cycle: f64) -> f64 {
        let finished = ((self.elapsed + self.margin()) / cycle).floor().max(0.0);
        (self.elapsed - finished * cycle).clamp(0.0, cycle)
    }
}

impl Clip {
    /// Starts a clip of 30 frames a second that plays once.
    pub fn builder(name: &str) -> ClipBuilder {
        ClipBuilder::new(name)
    }

    /// The clip's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Frames a second.
    pub fn fps(&self) -> f64 {
        self.content.fps
    }

    /// Where its motion comes from.
    pub fn kind(&self) -> ClipKind {
        self.content.kind
    }

    /// What it does at its end.
    pub fn repeat(&self) -> Repeat {
        self.content.repeat
    }

    /// How many frames a timeline, a film or an export covers. For an endless clip it is the fewest
    /// after which every cycle is back at its start. If that would take over a minute, it covers
    /// the longest cycle instead.
    pub fn frames(&self) -> u64 {
        self.content.timing.frames
    }

    /// Whether the clip repeats or sweeps, so that it has no last frame.
    pub fn is_endless(&self) -> bool {
        self.content.timing.endless
    }

    /// Whether the clip loops seamlessly: it is endless, and frame [`frames`](Self::frames) equals
    /// frame 0.
    pub fn closes(&self) -> bool {
        self.content.timing.closes
    }

    /// The last frame, unless the clip is endless.
    pub fn last_frame(&self) -> Option<u64> {
        (!self.is_endless()).then(|| self.frames() - 1)
    }

    /// Makes `pose` the pose at `frame`. Channels that the clip does not move go to rest.
    /// Past its last frame a clip holds its end values. No memory is allocated, except once for
    /// a long sequence or a high count.
    ///
    /// # Panics
    /// May panic if `pose` is not of the figure that the clip was built for.
    pub fn apply(&self, frame: u64, pose: &mut Pose) {
        self.apply_at(frame as f64 / self.fps(), pose);
    }

    /// As [`apply`](Self::apply), at any time in seconds, between frames too.
    pub fn apply_at(&self, seconds: f64, pose: &mut Pose) {
        let seconds = if seconds.is_finite() {
            seconds.max(0.0)
        } else {
            0.0
        };
        let moment = ClipTime {
            elapsed: seconds,
            local: seconds,
            cycles: 0.0,
            tolerance: SAME_FRAME / self.fps(),
            ending: false,
        };
        pose.change_from_rest(|channels, values| self.write(moment, channels, values));
    }

    /// The pose of `figure`, which the clip is for, at `frame`.
    pub(crate) fn pose(&self, figure: &Figure, frame: u64) -> Pose {
        let mut pose = figure.rest_pose();
        self.apply(frame, &mut pose);
        pose
    }

    /// Whether it [closes](Self::closes), or would but for the distance that it travels.
    pub(crate) fn is_cycle(&self) -> bool {
        self.closes()
            || self.repeat() == Repeat::Loop && self.content.layers.iter().any(Layer::travels)
    }

    /// Writes the values that the clip has `moment.elapsed` seconds after it began.
    fn write<V: Value>(&self, moment: ClipTime, channels: &[Channel], values: &mut [V]) {
        let length = self.content.timing.length;
        let local = match self.content.repeat {
            Repeat::Loop if length > 0.0 => moment.within(length),
            Repeat::Bounce if length > 0.0 => length - (moment.within(2.0 * length) - length).abs(),
            _ => moment.elapsed,
        };
        let is_loop = self.content.repeat == Repeat::Loop && length > 0.0;
        let cycles = if is_loop {
            ((moment.elapsed - local) / length).round()
        } else {
            0.0
        };
        for layer in &self.content.layers {
            layer.write(
                ClipTime {
                    local,
                    cycles,
                    ..moment
                },
                &channels[self.shift..],
                &mut values[self.shift..],
            );
        }
    }

    /// Writes the values that the clip has at the end of one cycle.
    fn write_end<V: Value>(&self, channels: &[Channel], values: &mut [V]) {
        let end = ClipTime {
            elapsed: self.cycle(),
            local: self.cycle(),
            cycles: 0.0,
            tolerance: SAME_FRAME / self.fps(),
            ending: true,
        };
        self.write(end, channels, values);
    }

    /// The seconds of one pass through its keys and the clips in it. Sweeps do not count.
    pub(crate) fn length(&self) -> f64 {
        self.content.timing.length
    }

    /// The seconds that the clip takes as a step of a sequence.
    pub(crate) fn cycle(&self) -> f64 {
        self.content.timing.cycle
    }
}
