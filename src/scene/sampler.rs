//! Resampling: the poses of a scene at evenly spaced times, with continuous angles.

use super::{FrameRange, Scene};
use crate::clip::{
    Clip, ClipKind, Entry, KeyStepper, LoggedRow, MAX_FRAMES, SAME_FRAME, Unwrapper,
};
use crate::figure::{ChannelId, Pose};

/// Evenly spaced poses of the clip that a scene plays. Times count from the first sample.
#[derive(Clone)]
pub(crate) struct Sampler<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) fps: f64,
    pub(crate) count: u64,
    /// The time of the last sample or, for a cycle, of the return to the first.
    pub(crate) seconds: f64,
    pub(crate) is_cycle: bool,
    start: f64,
    /// Whether the samples are other than the clip's own frames.
    is_resampled: bool,
    unwrapper: Unwrapper,
    /// If they are not evenly spaced: the time of each sample, and its row if it is a logged one.
    uneven: Option<Vec<(f64, Option<LoggedRow>)>>,
}

impl Scene {
    /// The times in seconds at which to sample `range` for `fps` frames a second, as an export would.
    /// The last may lie a little past the end of the range. `None` if there would be over 2^31.
    pub fn resampled_times(
        &self,
        range: FrameRange,
        fps: f64,
    ) -> Option<impl Iterator<Item = f64> + use<>> {
        let Sampler { count, start, .. } =
            Sampler::new(self, range, Some(fps)).filter(|_| fps > 0.0)?;
        Some((0..count).map(move |sample| start + sample as f64 / fps))
    }
}

/// How much a channel has changed since the previous sample.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub(crate) channel: ChannelId,
    pub(crate) by: f64,
}

impl<'a> Sampler<'a> {
    /// Samples `range`, at `fps` if that is given. Either way the motion keeps its speed.
    /// `None` if that takes more than 2^31 samples.
    pub(crate) fn new(scene: &'a Scene, range: FrameRange, fps: Option<f64>) -> Option<Self> {
        let is_resampled = fps.is_some() || range.step() > 1 || range.time().is_some();
        let fps = fps.unwrap_or(scene.fps() / range.step() as f64);
        let is_cycle = scene.is_cycle(range);
        let frames = (range.count() - u64::from(!is_cycle)) as f64 * range.step() as f64;
        let seconds = frames / scene.fps();
        // Captures state their rate roughly: 0.0083333 seconds is meant as 120 frames a second.
        let intervals = seconds * fps;
        let tolerance = (intervals * 1e-4).clamp(SAME_FRAME, 0.05);
        let count = if is_cycle {
            intervals.round().max(1.0)
        } else {
            // Rounded up, so that the last frame holds the end values.
            (intervals - tolerance).ceil() + 1.0
        };
        (count <= MAX_FRAMES as f64).then(|| Self {
            scene,
            fps,
            count: count as u64,
            seconds,
            is_cycle,
            start: range.start(scene.fps()),
            is_resampled,
            uneven: None,
            unwrapper: scene.clip().map(Unwrapper::of).unwrap_or_default(),
        })
    }

    /// The same samples with a capture's angles as they were recorded, unless it is resampled.
    pub(crate) fn as_recorded(&self) -> Self {
        let unwrapper = if self.is_resampled {
            self.unwrapper.clone()
        } else {
            Unwrapper::default()
        };
        Self {
            unwrapper,
            ..self.clone()
        }
    }

    /// The logged rows within the range, unless it is resampled or the frames show them all.
    fn uneven_rows(&self) -> Option<Vec<LoggedRow>> {
        let mut rows = self
            .scene
            .clip()
            .filter(|_| !self.is_resampled)?
            .logged_rows();
        let tolerance = SAME_FRAME / self.fps;
        rows.retain(|row| {
            (-tolerance..=self.seconds + tolerance).contains(&(row.seconds - self.start))
        });
        rows.iter()
            .any(|row| !row.is_a_frame(self.fps))
            .then_some(rows)
    }

    /// Whether some logged rows fall between the samples, although no other rate was asked for.
    pub(crate) fn skips_rows(&self) -> bool {
        self.uneven_rows().is_some()
    }

    /// A sampler that also visits each logged row, for a format that can store any times. If the clip
    /// is nothing but a log, its rows replace the frames.
    pub(crate) fn with_logged_rows(&self) -> Self {
        let Some(mut rows) = self.uneven_rows() else {
            return self.clone();
        };
        let entries: Vec<Entry> = self
            .scene
            .clip()
            .into_iter()
            .flat_map(Clip::entries)
            .take(2)
            .collect();
        let frames = if matches!(entries[..], [Entry::Recording(_)]) {
            // Keep frame 0 if the log starts later.
            let starts_later = rows[0].seconds - self.start > SAME_FRAME / self.fps;
            u64::from(starts_later)
        } else {
            rows.retain(|row| !row.is_a_frame(self.fps));
            self.count
        };
        let rows = rows
            .into_iter()
            .map(|row| ((row.seconds - self.start).max(0.0), Some(row)));
        let mut uneven: Vec<_> = rows
            .chain((0..frames).map(|frame| (frame as f64 / self.fps, None)))
            .collect();
        uneven.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self {
            count: uneven.len() as u64,
            uneven: Some(uneven),
            ..self.clone()
        }
    }

    /// The clip, if the samples are all its own frames, and nothing overrides it.
    pub(crate) fn unchanged_clip(&self) -> Option<&Clip> {
        let is_unchanged =
            !self.is_resampled && self.scene.settings.is_empty() && self.scene.goals.is_empty();
        self.scene
            .clip()
            .filter(|clip| is_unchanged && self.count == clip.frames() && !clip.is_endless())
    }

    /// Whether the motion comes from a recording.
    pub(crate) fn is_recorded(&self) -> bool {
        self.scene
            .clip()
            .is_some_and(|clip| clip.kind() == ClipKind::Recorded)
    }

    /// Whether `channel` is a captured angle, which takes the shortest arc between two rows.
    pub(crate) fn takes_shortest_arc(&self, channel: ChannelId) -> bool {
        self.unwrapper.unwraps(channel)
    }

    pub(crate) fn pose_at(&self, seconds: f64) -> Pose {
        let mut pose = self.scene.figure().rest_pose();
        self.apply_at(seconds, &mut pose);
        pose
    }

    fn apply_at(&self, seconds: f64, pose: &mut Pose) {
        let seconds = self.start + seconds.min(self.seconds);
        self.scene.apply_at(seconds, pose);
    }

    /// Gives `visit` the time and the pose of each sample in turn.
    pub(crate) fn each<E>(
        &self,
        mut visit: impl FnMut(f64, &Pose) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut previous = self.pose_at(0.0);
        let mut pose = previous.clone();
        for sample in 0..self.count {
            let uneven = self.uneven.as_ref().map(|uneven| &uneven[sample as usize]);
            let seconds = uneven.map_or(sample as f64 / self.fps, |&(seconds, _)| seconds);
            match (uneven, self.scene.clip()) {
                (Some((_, Some(row))), Some(clip)) => {
                    row.apply(clip, &mut pose);
                    self.scene.apply_overrides(&mut pose);
                }
                _ => self.apply_at(seconds, &mut pose),
            }
            self.unwrapper.continue_from(&previous, &mut pose);
            visit(seconds, &pose)?;

            std::mem::swap(&mut pose, &mut previous);
        }
        Ok(())
    }

    /// As `each`, and also gives the channels that have changed since the previous sample. A cycle gets
    /// one more sample, for its return to the start.
    pub(crate) fn each_change<E>(
        &self,
        mut visit: impl FnMut(f64, &Pose, &[Change]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (figure, mut pose) = (self.scene.figure(), self.pose_at(0.0));
        let (all, mut previous, mut changes) = (
            Vec::from_iter(figure.channels()),
            pose.values().to_vec(),
            Vec::new(),
        );
        let mut compare = |seconds: f64, pose: &Pose, candidates: &[ChannelId]| {
            changes.clear();
            for &channel in candidates {
                let by = pose.get(channel)
                    - std::mem::replace(&mut previous[channel.index()], pose.get(channel));
                changes.extend((by != 0.0).then_some(Change { channel, by }));
            }
            visit(seconds.min(self.seconds), pose, &changes)
        };
        if let Some(mut stepper) = self.key_stepper() {
            for seconds in (0..self.count).map(|sample| sample as f64 / self.fps) {
                let mut moved = stepper.advance(self.start + seconds.min(self.seconds), &mut pose);
                moved.extend(figure.followers());
                compare(seconds, &pose, &moved)?;
            }
        } else {
            self.each(|seconds, pose| compare(seconds, pose, &all))?;
        }
        if self.is_cycle {
            compare(self.seconds, &self.pose_at(self.seconds), &all)?;
        }
        Ok(())
    }

    /// A faster way through the samples, if they lie in the first pass of a clip of plain keys.
    fn key_stepper(&self) -> Option<KeyStepper> {
        let (scene, last) = (self.scene, self.start + (self.count - 1) as f64 / self.fps);
        let is_one_pass =
            |clip: &&Clip| !clip.is_endless() || last < clip.length() - SAME_FRAME / clip.fps();
        let is_overridden = !(scene.settings.is_empty() && scene.goals.is_empty());
        KeyStepper::of(
            scene
                .clip()
                .filter(is_one_pass)
                .filter(|_| !is_overridden)?,
        )
    }
}
