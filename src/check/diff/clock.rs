//! Puts two scenes on one clock, whatever their frame rates and lengths.

use super::frame::Moment;
use super::{DiffError, Options};
use crate::check::MOST_FRAMES;
use crate::clip::{SAME_FRAME, frame_at};
use crate::scene::{FrameRange, Scene};

/// Rates this close are the same: a capture's 0.0083333 seconds is meant as 120 frames a second.
const SAME_RATE: f64 = 1e-4;

/// What there is to say about the frames that were compared.
#[derive(Default)]
pub(super) struct Remarks {
    pub(super) missing_frames: Option<String>,
    pub(super) notes: Vec<String>,
}

/// Times are the expected scene's, unless they are said to be the other's.
pub(super) struct SharedClock<'a> {
    expected: &'a Scene,
    other: &'a Scene,
    chosen: Option<FrameRange>,
    /// When the other scene starts, if timestamps say so.
    delay: Option<f64>,
}

/// The time of a scene's last frame, or of the last in its first cycle.
fn length(scene: &Scene) -> f64 {
    scene.frames().saturating_sub(1) as f64 / scene.fps()
}

/// When a scene has no more poses to give. An endless clip and a still figure always have one.
pub(super) fn end(scene: &Scene) -> f64 {
    match scene.clip() {
        Some(clip) if !clip.is_endless() => length(scene),
        _ => f64::INFINITY,
    }
}

impl<'a> SharedClock<'a> {
    pub(super) fn new(
        expected: &'a Scene,
        other: &'a Scene,
        options: &Options,
    ) -> Result<Self, DiffError> {
        let chosen = options.frames.map(|frames| expected.select(frames));
        // A log that began after the other had ended is another run, and starts with it.
        let overlap = -length(other)..length(expected);
        let clock = Self {
            expected,
            other,
            chosen: chosen.transpose()?,
            delay: options.delay.filter(|delay| overlap.contains(delay)),
        };
        if clock.moments().next().is_none() {
            let cause = format!("the other motion {}", clock.other_span());
            return Err(DiffError::new(cause, "choose frames that both have"));
        }
        Ok(clock)
    }

    /// Each moment to compare, with its time on the other scene's clock.
    pub(super) fn moments(&self) -> impl Iterator<Item = (Moment, f64)> {
        let (fps, rate) = (self.expected.fps(), self.rate());
        let times: Box<dyn Iterator<Item = f64>> = match self.chosen {
            Some(range) => Box::new(range.times(fps)),
            None => {
                let frames = 0..=frame_at(self.whole_length(), rate);
                Box::new(frames.map(move |frame| frame as f64 / rate))
            }
        };
        let slack = SAME_FRAME / rate;
        // As for `--time`, the last frame lasts until the next would begin.
        let is_time = self.chosen.is_some_and(|range| range.time().is_some());
        let last = end(self.other)
            + if is_time {
                1.0 / self.other.fps()
            } else {
                slack
            };
        times
            .map(move |time| (Moment::at_time(time, fps), self.other_time(time)))
            .skip_while(move |&(_, other_time)| other_time < -slack)
            .take_while(move |&(_, other_time)| other_time <= last)
    }

    fn other_time(&self, time: f64) -> f64 {
        let time = time - self.delay.unwrap_or(0.0);
        if self.has_two_rates() || self.other.clip().is_none() || self.expected.clip().is_none() {
            time
        } else {
            time * self.expected.fps() / self.other.fps()
        }
    }

    fn has_two_rates(&self) -> bool {
        let both_move = self.expected.frames() > 1 && self.other.frames() > 1;
        both_move && (self.other.fps() / self.expected.fps() - 1.0).abs() > SAME_RATE
    }

    /// The higher of the two rates, so that no frame of either is passed over.
    fn rate(&self) -> f64 {
        let (own, other) = (self.expected.fps(), self.other.fps());
        let is_affordable = self.whole_length() * other <= 10.0 * MOST_FRAMES as f64;
        let is_faster = self.has_two_rates() && other > own && is_affordable;
        if self.chosen.is_none() && (is_faster || self.expected.clip().is_none()) {
            other
        } else {
            own
        }
    }

    /// The time up to which the scenes are compared if no frames are chosen.
    fn whole_length(&self) -> f64 {
        let longer = length(self.expected).max(length(self.other));
        longer.min(end(self.expected))
    }

    fn other_span(&self) -> String {
        let start = self.delay.unwrap_or(0.0);
        let end = start + length(self.other);
        format!("runs from {} to {} s", start as f32, end as f32)
    }

    pub(super) fn remarks(&self) -> Remarks {
        let mut remarks = Remarks::default();
        let (own_fps, other_fps) = (self.expected.fps(), self.other.fps());
        if self.has_two_rates() {
            remarks.notes.push(format!(
                "the rates differ, {} against {} frames a second, so both are sampled at {}",
                own_fps as f32,
                other_fps as f32,
                self.rate() as f32
            ));
        }
        let (own_end, other_end) = match self.chosen {
            Some(range) => (range.last() as f64 / own_fps, f64::INFINITY),
            None => (length(self.expected), end(self.expected)),
        };
        let lengths = format!(
            "the other motion {}, and the expected one to {} s; only the time that both have is compared",
            self.other_span(),
            own_end as f32
        );
        // Resampling moves the end by less than a frame.
        let frame = 0.99 / own_fps.min(other_fps);
        let is_short = self.other_time(own_end) - end(self.other) > frame;
        let is_long =
            end(self.other).is_finite() && length(self.other) - self.other_time(other_end) > frame;
        let is_late = (self.chosen).is_some_and(|own| self.other_time(own.start(own_fps)) < -frame);
        match self.delay {
            // Two loggers never start and stop together.
            Some(_) if self.chosen.is_none() => {
                (remarks.notes).push(format!("by their timestamps, {lengths}"));
            }
            _ if is_short || is_long || is_late => remarks.missing_frames = Some(lengths),
            _ => {}
        }
        remarks
    }
}
