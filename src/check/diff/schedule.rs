//! Finds the moment of the scene that each of another program's samples stands for, and keeps count
//! of the frames that they cover.

use std::collections::HashMap;

use super::clock::{Remarks, end};
use super::frame::{Moment, PrintedMoment};
use super::{DiffError, Options, Sample};
use crate::clip::SAME_FRAME;
use crate::scene::{FrameError, FrameRange, Scene};

/// How far a time is from its frame's if it was printed with two decimals, and with three.
const TWO_DECIMALS: f64 = 0.0051;
const THREE_DECIMALS: f64 = 0.00051;
/// Samples at another rate cover the clip unless they are further apart than this, on average.
const MOST_FRAMES_PER_SAMPLE: u64 = 5;

pub(super) struct Schedule<'a> {
    scene: &'a Scene,
    chosen: Option<FrameRange>,
    samples: u64,
    past_the_end: u64,
    compared: u64,
    /// The earliest and the latest time that is compared.
    span: Option<(f64, f64)>,
    /// One bit for each frame that a sample fell on, in words of 64.
    covered: HashMap<u64, u64>,
    has_times_between_frames: bool,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(scene: &'a Scene, options: &Options) -> Result<Self, DiffError> {
        let chosen = options.frames.map(|frames| scene.select(frames));
        Ok(Self {
            scene,
            chosen: chosen.transpose()?,
            samples: 0,
            past_the_end: 0,
            compared: 0,
            span: None,
            covered: HashMap::new(),
            has_times_between_frames: false,
        })
    }

    /// When the next sample is, unless it is not to be compared.
    pub(super) fn place(&mut self, sample: &Sample) -> Result<Option<PrintedMoment>, DiffError> {
        let mut placed = self.moment_of(sample)?;
        self.samples += 1;
        if let Some(range) = self.chosen {
            let mut readings = [placed.likeliest].into_iter().chain(placed.alternative);
            let Some(moment) = readings.find(|&moment| self.is_chosen(range, moment)) else {
                return Ok(None);
            };
            if range.count() == 1 {
                (placed.likeliest, placed.alternative) = (moment, None);
            }
        }
        let moment = placed.likeliest;
        let (first, last) = self.span.unwrap_or((moment.time, f64::NEG_INFINITY));
        let (end, is_frame) = (end(self.scene), self.is_frame(moment));
        // The last sample at another rate may lie a little past the end.
        let is_resampled = !is_frame || sample.frame.is_some_and(|own| own != moment.frame);
        let is_in_last_frame = moment.frame < self.scene.frames();
        let closes_the_clip = is_resampled && (is_in_last_frame || (0.0..end).contains(&last));
        if moment.time > end + self.slack() && !closes_the_clip {
            self.past_the_end += 1;
            return Ok(None);
        }
        self.compared += 1;
        self.span = Some((first.min(moment.time), last.max(moment.time)));
        if is_frame {
            *self.covered.entry(moment.frame / 64).or_default() |= 1 << (moment.frame % 64);
        } else {
            self.has_times_between_frames = true;
        }
        Ok(Some(placed))
    }

    fn moment_of(&self, sample: &Sample) -> Result<PrintedMoment, DiffError> {
        let fps = self.scene.fps();
        if sample.time.is_some_and(|own| !(0.0..=1e12).contains(&own)) {
            return Err(FrameError::InvalidTime.into());
        }
        let (likeliest, alternative) = match (sample.frame, sample.time) {
            (None, None) => (self.next_in_turn()?, None),
            // A program that has no clock may write 0 for every time.
            (Some(frame), None) | (Some(frame @ 1..), Some(0.0)) => {
                (Moment::at_frame(frame, fps), None)
            }
            (frame, Some(time)) => {
                let nearest = Moment::at_frame(frame.unwrap_or((time * fps).round() as u64), fps);
                let exact = Moment::at_time(time, fps);
                match (time - nearest.time).abs() {
                    gap if gap <= self.slack() => (nearest, None),
                    ..=THREE_DECIMALS if frame.is_some() => (nearest, Some(exact)),
                    ..=TWO_DECIMALS => (exact, Some(nearest)),
                    _ => (exact, None),
                }
            }
        };
        Ok(PrintedMoment {
            likeliest,
            alternative,
        })
    }

    /// The moment of a sample that does not say when it is.
    fn next_in_turn(&self) -> Result<Moment, DiffError> {
        let (fps, index) = (self.scene.fps(), self.samples);
        let skips_frames = |range: &FrameRange| range.start(fps) > 0.0 || range.step() > 1;
        match self.chosen.filter(skips_frames) {
            None => Ok(Moment::at_frame(index, fps)),
            Some(range) if index >= range.count() => Err(DiffError::new(
                "the matrices have more frames than are chosen, and do not say which is which",
                "choose as many frames as they have, or put a line such as \"frame 12\" before each",
            )),
            Some(range) => Ok(match range.time() {
                Some(time) => Moment::at_time(time, fps),
                None => Moment::at_frame(range.first() + index * range.step(), fps),
            }),
        }
    }

    fn slack(&self) -> f64 {
        SAME_FRAME / self.scene.fps()
    }

    fn is_frame(&self, moment: Moment) -> bool {
        moment.time - moment.frame as f64 / self.scene.fps() <= self.slack()
    }

    fn is_chosen(&self, range: FrameRange, moment: Moment) -> bool {
        if let Some(time) = range.time() {
            (moment.time - time).abs() <= self.slack()
        } else if self.is_frame(moment) {
            (range.first()..=range.last()).contains(&moment.frame)
                && (moment.frame - range.first()).is_multiple_of(range.step())
        } else {
            let is_to_the_end = range.last() as f64 / self.scene.fps() >= end(self.scene);
            range.step() == 1
                && moment.frame >= range.first()
                && (moment.frame < range.last() || is_to_the_end)
        }
    }

    /// # Errors
    /// If no sample was compared.
    pub(super) fn remarks(&self) -> Result<Remarks, DiffError> {
        let (fps, frames) = (self.scene.fps(), self.scene.frames());
        let Some((first, last)) = self.span else {
            return Err(self.nothing_to_compare());
        };
        let covered: u64 = (self.covered.values())
            .map(|word| u64::from(word.count_ones()))
            .sum();
        // Samples at another rate cover a range if there are enough of them, and they come within one
        // sample of both its ends.
        let step = (last - first) / self.compared.saturating_sub(1).max(1) as f64;
        let spans = |from: u64, to: u64| {
            self.has_times_between_frames
                && self.compared * MOST_FRAMES_PER_SAMPLE > to - from
                && first < from as f64 / fps + step
                && last > to as f64 / fps - step
        };
        let given = if self.has_times_between_frames {
            format!("the times from {} to {} s", first as f32, last as f32)
        } else {
            covered.to_string()
        };

        let mut remarks = Remarks::default();
        match self.chosen {
            Some(range) if range.time().is_some() || spans(range.first(), range.last()) => {}
            Some(range) if covered < range.count() => {
                let count = range.count();
                remarks.missing_frames = Some(format!(
                    "of the {count} chosen frames, the matrices give only {given}"
                ));
            }
            None if frames > 1 && covered < frames && !spans(0, frames - 1) => {
                remarks.notes.push(format!(
                    "of the clip's {frames} frames, the matrices give only {given}; --frames all requires every one"
                ));
            }
            _ => {}
        }
        if self.has_times_between_frames && self.compared > 1 {
            remarks.notes.push(format!(
                "the matrices are not at the clip's {} frames a second, so it is sampled at their times",
                fps as f32
            ));
        }
        if self.past_the_end > 0 {
            remarks.missing_frames = Some(format!(
                "the clip has frames 0-{}, and the matrices have {} more after those",
                frames - 1,
                self.past_the_end
            ));
        }
        Ok(remarks)
    }

    fn nothing_to_compare(&self) -> DiffError {
        if self.samples == 0 {
            DiffError::new("there are no matrices", "give those of at least one frame")
        } else if self.past_the_end > 0 {
            let last = self.scene.frames() - 1;
            DiffError::new(
                format!("all the matrices lie past the end of the clip, which has frames 0-{last}"),
                "count frames and seconds from 0, and check which clip plays",
            )
        } else {
            DiffError::new(
                "the matrices have none of the chosen frames",
                "choose frames that they have, or choose none to compare them all",
            )
        }
    }
}
