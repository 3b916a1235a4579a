//! A choice of frames, as render farms write it, and its check against a scene.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::Scene;

/// Why frames cannot be chosen.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    /// The text is not a choice of frames.
    #[error(
        "write frames as 7, 10-99, 10- (to the end), 0-99x5 (every fifth) or all, with the lower number first"
    )]
    Unreadable,
    /// A frame lies past the end of a clip that ends.
    #[error("there is no frame {frame}: the clip has frames 0-{last}; choose one of those")]
    PastTheEnd {
        /// The frame that was asked for.
        frame: u64,
        /// The clip's last frame.
        last: u64,
    },
    /// A frame other than 0 was asked of a scene without a clip.
    #[error("there is no frame {0}: nothing moves the figure, so it has frames 0-0; use frame 0")]
    NoClip(u64),
}

/// Frames as they are asked for: `7`, `10-99`, `10-`, `0-99x5` or `all`. Both ends count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frames {
    first: u64,
    last: Option<u64>,
    step: u64,
}

impl Frames {
    /// The whole clip, or one cycle of an endless one.
    pub const ALL: Self = Self {
        first: 0,
        last: None,
        step: 1,
    };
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
            step: 1,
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
}

impl Scene {
    /// The frames of the clip that plays that `frames` asks for. With no clip there is frame 0.
    ///
    /// # Errors
    /// If they reach past the end of a clip that ends.
    pub fn select(&self, frames: impl Into<Frames>) -> Result<FrameRange, FrameError> {
        let Frames { first, last, step } = frames.into();
        let frame = last.unwrap_or(self.frames().saturating_sub(1).max(first));
        let span = frame.checked_sub(first).ok_or(FrameError::Unreadable)?;
        match self.clip().map(|clip| clip.last_frame()) {
            None if frame > 0 => Err(FrameError::NoClip(frame)),
            Some(Some(last)) if frame > last => Err(FrameError::PastTheEnd { frame, last }),
            _ => Ok(FrameRange {
                first,
                count: (span / step).saturating_add(1),
                step,
            }),
        }
    }
}
