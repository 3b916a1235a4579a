//! Parses a selection of frames, written as for a render farm, and checks it against a scene.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use super::Scene;
use crate::clip::frame_at;

/// Why a selection of frames is invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}; {}", self.cause(), self.cure())]
#[non_exhaustive]
pub enum FrameError {
    /// The text cannot be parsed as a selection of frames.
    Unreadable,
    /// A frame lies past the end of a clip that ends.
    PastTheEnd {
        /// The frame that was asked for.
        frame: u64,
        /// The clip's last frame.
        last: u64,
    },
    /// A frame other than 0 was asked of a scene without a clip.
    NoClip(u64),
    /// A time is negative or not a number, or too large to count its frames.
    InvalidTime,
    /// A time lies past the end of a clip that ends, or of a scene without a clip.
    TimePastTheEnd {
        /// The time that was asked for.
        time: Duration,
        /// The time of the last frame.
        end: Duration,
    },
}

impl FrameError {
    /// What is wrong.
    pub fn cause(&self) -> String {
        match self {
            Self::Unreadable => "this is not a choice of frames".to_owned(),
            Self::PastTheEnd { frame, last } => {
                format!("there is no frame {frame}: the clip has frames 0-{last}")
            }
            Self::NoClip(frame) => {
                format!("there is no frame {frame}: nothing moves the figure, so it has frames 0-0")
            }
            Self::InvalidTime => "the time is out of range".to_owned(),
            Self::TimePastTheEnd { time, end } => format!(
                "there is no time {} s: the last frame is at {} s",
                time.as_secs_f32(),
                end.as_secs_f32()
            ),
        }
    }

    /// What to do about it.
    pub fn cure(&self) -> &str {
        match self {
            Self::Unreadable => {
                "write frames as 7, 10-99, 10- (to the end), 0-99x5 (every fifth) or all, with the lower number first"
            }
            Self::PastTheEnd { .. } => "choose one of those",
            Self::NoClip(_) => "use frame 0",
            Self::InvalidTime => "use seconds from 0 to 1e12",
            Self::TimePastTheEnd { .. } => "choose an earlier time",
        }
    }
}

/// A time in seconds, kept as its bits so that the types that hold one can be `Eq`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Seconds(u64);

impl Seconds {
    fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// A selection of frames: `7`, `10-99`, `10-`, `0-99x5` or `all`. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frames {
    first: u64,
    last: Option<u64>,
    step: u64,
    /// A single time, which replaces the frames.
    time: Option<Seconds>,
}

impl Frames {
    /// The whole clip, or one cycle of an endless one.
    pub const ALL: Self = Self {
        first: 0,
        last: None,
        step: 1,
        time: None,
    };

    /// The one moment at `seconds`, which may lie between two frames. It counts as a single frame,
    /// with the number of the frame at or before it.
    pub fn at_time(seconds: f64) -> Self {
        // Adding 0 turns -0 into 0.
        Self {
            time: Some(Seconds((seconds + 0.0).to_bits())),
            ..Self::ALL
        }
    }
}

impl From<u64> for Frames {
    fn from(frame: u64) -> Self {
        (frame..=frame).into()
    }
}

impl From<RangeInclusive<u64>> for Frames {
    fn from(range: RangeInclusive<u64>) -> Self {
        Self {
            first: *range.start(),
            last: Some(*range.end()),
            ..Self::ALL
        }
    }
}

impl FromStr for Frames {
    type Err = FrameError;

    fn from_str(text: &str) -> Result<Self, FrameError> {
        let number = |digits: &str| {
            digits
                .trim()
                .parse::<u64>()
                .map_err(|_| FrameError::Unreadable)
        };
        let (range, step) = text.split_once('x').unwrap_or((text, "1"));
        let frames = match range.split_once('-') {
            _ if range == "all" => Self::ALL,
            Some((first, "")) => Self {
                first: number(first)?,
                ..Self::ALL
            },
            Some((first, last)) => (number(first)?..=number(last)?).into(),
            None => number(range)?.into(),
        };
        let step = number(step)?;
        if step == 0 || frames.last.is_some_and(|last| last < frames.first) {
            return Err(FrameError::Unreadable);
        }
        Ok(Self { step, ..frames })
    }
}

/// Evenly spaced frames that a scene really has. There is at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRange {
    first: u64,
    count: u64,
    step: u64,
    /// The time of the only frame, if a time was asked for.
    time: Option<Seconds>,
}

impl FrameRange {
    /// The first frame.
    pub fn first(self) -> u64 {
        self.first
    }

    /// The last frame.
    pub fn last(self) -> u64 {
        self.first + (self.count - 1) * self.step
    }

    /// The distance from each frame to the next.
    pub fn step(self) -> u64 {
        self.step
    }

    /// How many frames there are.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Each frame in turn.
    pub fn iter(self) -> impl Iterator<Item = u64> + Clone {
        (0..self.count).map(move |index| self.first + index * self.step)
    }

    /// The time in seconds of each frame, in a clip of `fps` frames a second.
    pub fn times(self, fps: f64) -> impl Iterator<Item = f64> + Clone {
        self.iter()
            .map(move |frame| self.time().unwrap_or(frame as f64 / fps))
    }

    /// The first of the [`times`](Self::times).
    pub fn start(self, fps: f64) -> f64 {
        self.time().unwrap_or(self.first as f64 / fps)
    }

    /// The same frames in runs of `size`, or of 1 if that is 0. The last run may be shorter.
    pub fn chunks(self, size: u64) -> impl Iterator<Item = Self> + Clone {
        let size = size.max(1);
        (0..self.count.div_ceil(size)).map(move |chunk| Self {
            first: self.first + chunk * size * self.step,
            count: size.min(self.count - chunk * size),
            ..self
        })
    }

    /// The requested time, if the range was selected by time.
    pub(crate) fn time(self) -> Option<f64> {
        self.time.map(Seconds::get)
    }
}

impl Scene {
    /// Resolves `frames` against the active clip. A scene without a clip has only frame 0.
    ///
    /// # Errors
    /// If they reach past the end of a clip that ends.
    pub fn select(&self, frames: impl Into<Frames>) -> Result<FrameRange, FrameError> {
        let Frames {
            first,
            last,
            step,
            time,
        } = frames.into();
        if let Some(time) = time {
            return self.select_time(time);
        }
        let frame = last.unwrap_or(self.frames().saturating_sub(1).max(first));
        let span = frame.checked_sub(first).ok_or(FrameError::Unreadable)?;
        match self.clip().map(|clip| clip.last_frame()) {
            None if frame > 0 => Err(FrameError::NoClip(frame)),
            Some(Some(last)) if frame > last => Err(FrameError::PastTheEnd { frame, last }),
            _ => Ok(FrameRange {
                first,
                count: (span / step).saturating_add(1),
                step,
                time: None,
            }),
        }
    }

    fn select_time(&self, time: Seconds) -> Result<FrameRange, FrameError> {
        let seconds = time.get();
        if !(0.0..=1e12).contains(&seconds) {
            return Err(FrameError::InvalidTime);
        }
        let frame = frame_at(seconds, self.fps());
        let range = self.select(frame).map_err(|_| FrameError::TimePastTheEnd {
            time: Duration::from_secs_f64(seconds),
            end: Duration::from_secs_f64(self.frames().saturating_sub(1) as f64 / self.fps()),
        })?;
        Ok(FrameRange {
            time: Some(time),
            ..range
        })
    }

    /// Whether `range` is all of an endless clip, so that its first frame follows its last.
    pub(crate) fn is_cycle(&self, range: FrameRange) -> bool {
        self.clip().is_some_and(|clip| clip.is_endless())
            && range.time.is_none()
            && range.first() == 0
            && range.last().checked_add(range.step()) == Some(self.frames())
    }
}
