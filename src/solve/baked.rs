//! A motion as a list of poses, to work on before it becomes a clip again.

use super::mixer::Mixer;
use super::range::keep_to_speed;
use crate::clip::{Clip, ClipError, Recording, Repeat};
use crate::figure::{ChannelId, Figure, Pose};

/// The most channel values in a motion that is worked out.
const MAX_VALUES: u64 = 1 << 27;

pub(super) struct Baked {
    /// There is at least one.
    pub(super) poses: Vec<Pose>,
    pub(super) fps: f64,
    /// Whether it repeats. Its last pose is then the first of the next cycle.
    pub(super) is_cycle: bool,
    /// Whether it started out within the limits of position and speed, and so must end within them.
    pub(super) keeps_limits: bool,
}

impl Baked {
    /// The frames of `clip`, which moves `figure`.
    pub(super) fn of(figure: &Figure, clip: &Clip) -> Result<Self, ClipError> {
        let count = clip.frames() + u64::from(clip.is_cycle());
        Self::check_size(figure, count)?;
        let mut baked = Self {
            poses: (0..count).map(|frame| clip.pose(figure, frame)).collect(),
            fps: clip.fps(),
            is_cycle: clip.is_cycle(),
            keeps_limits: true,
        };
        baked.keeps_limits = !figure
            .independent_channels()
            .any(|id| baked.breaks_limits(id));
        Ok(baked)
    }

    fn breaks_limits(&self, id: ChannelId) -> bool {
        let channel = &self.figure()[id];
        let is_too_fast = |pair: &[Pose]| {
            (pair[1].get(id) - pair[0].get(id)).abs() * self.fps > 1.001 * channel.max_speed()
        };
        channel.is_limited()
            && self
                .poses
                .iter()
                .any(|own| channel.is_broken_by(own.get(id)))
            || channel.max_speed().is_finite() && self.poses.windows(2).any(is_too_fast)
    }

    fn restore_limits(&mut self) {
        let (count, pace) = (self.poses.len(), (self.fps, f64::INFINITY));
        let broken = self
            .figure()
            .independent_channels()
            .filter(|&id| self.breaks_limits(id));
        let broken: Vec<ChannelId> = broken.collect();
        // With a cycle on either side, the two ends of the middle one still meet.
        let margin = if self.is_cycle && !broken.is_empty() {
            count - 1
        } else {
            0
        };
        let (before, after) = (
            self.poses[..margin].to_vec(),
            self.poses[1..=margin].to_vec(),
        );
        self.poses.splice(..0, before);
        self.poses.extend(after);
        broken
            .iter()
            .for_each(|&id| keep_to_speed(&mut self.poses, id, pace));
        self.poses.drain(..margin);
        self.poses.truncate(count);
    }

    pub(super) fn check_size(figure: &Figure, frames: u64) -> Result<(), ClipError> {
        // A pose takes some memory even if it has few channels.
        if frames.saturating_mul(figure.channels().len().max(16) as u64) <= MAX_VALUES {
            return Ok(());
        }
        Err(ClipError::new(
            format!("a motion of {frames} frames exceeds the limit of 2^27 values"),
            "export a part of it with --frames, and use that",
        ))
    }

    pub(super) fn figure(&self) -> &Figure {
        self.poses[0].figure()
    }

    pub(super) fn into_clip(mut self, name: &str) -> Result<Clip, ClipError> {
        if self.keeps_limits {
            self.restore_limits();
        }
        let figure = self.figure().clone();
        let channels: Vec<ChannelId> = figure.independent_channels().collect();
        let row = |pose: &Pose| Vec::from_iter(channels.iter().map(|&id| pose.get(id)));
        let values: Vec<f64> = self.poses.iter().flat_map(row).collect();
        let (mut recording, mut repeat) = (Recording::new(channels, values)?, Repeat::Once);
        if self.is_cycle {
            (recording, repeat) = (recording.travelling(&figure), Repeat::Loop);
        }
        let clip = Clip::builder(name).fps(self.fps).repeat(repeat);
        clip.recording(recording).build(&figure)
    }

    /// Whether frame 0 is a calibration pose, such as the T-pose that many captures open with.
    pub(super) fn opens_on_calibration(&self) -> bool {
        const LEAST_DEGREES: f64 = 30.0;
        let mixer = Mixer::of(self.figure());
        let pairs = self.poses.windows(2).take(5);
        let mut turns = pairs.map(|pair| mixer.largest_turn(&pair[0], &pair[1]));
        let (first, later) = (turns.next(), turns.reduce(f64::max));
        (first.zip(later)).is_some_and(|(first, later)| first > LEAST_DEGREES.max(3.0 * later))
    }

    /// Makes the last pose equal to the first, by spreading their difference over all the frames.
    pub(super) fn close(&mut self) {
        let last = self.poses.len() - 1;
        let (start, end) = (self.poses[0].clone(), self.poses[last].clone());
        let mixer = Mixer::of(self.figure());
        for (frame, pose) in self.poses.iter_mut().enumerate().skip(1) {
            mixer.offset(pose, [&end, &start], frame as f64 / last as f64);
        }
    }
}
