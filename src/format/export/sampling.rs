//! The moments that an export covers, and the pose at each, with recorded angles made continuous.

use super::captured::CapturedAngles;
use crate::clip::{MAX_FRAMES, SAME_FRAME};
use crate::figure::Pose;
use crate::format::job::{Failure, Progress};
use crate::scene::{FrameRange, Scene};

/// Whether `range` is all of an endless clip, so that its first frame follows its last.
pub(crate) fn is_cycle(scene: &Scene, range: FrameRange) -> bool {
    let is_endless = scene.clip().is_some_and(|clip| clip.is_endless());
    is_endless
        && range.first() == 0
        && range.last().checked_add(range.step()) == Some(scene.frames())
}

/// Evenly spaced poses of the clip that a scene plays. Its seconds count from the first of them.
pub(super) struct Sampler<'a> {
    pub(super) scene: &'a Scene,
    pub(super) fps: f64,
    pub(super) count: u64,
    /// The seconds of the last sample or, for a cycle, of the return to the first.
    pub(super) seconds: f64,
    pub(super) is_cycle: bool,
    start: f64,
    captured: CapturedAngles,
}

impl<'a> Sampler<'a> {
    /// Samples `range`, at `fps` if that is given. Either way the motion keeps its speed.
    pub(super) fn new(
        scene: &'a Scene,
        range: FrameRange,
        fps: Option<f64>,
    ) -> Result<Self, Failure> {
        let fps = fps.unwrap_or(scene.fps() / range.step() as f64);
        let is_cycle = is_cycle(scene, range);
        let frames = (range.count() - u64::from(!is_cycle)) as f64 * range.step() as f64;
        let seconds = frames / scene.fps();
        // Captures state their rate roughly: 0.0083333 seconds is meant as 120 frames a second.
        let intervals = seconds * fps;
        let slack = (intervals * 1e-4).clamp(SAME_FRAME, 0.05);
        let count = if is_cycle {
            intervals.round().max(1.0)
        } else {
            // Rounded up, so that the last frame holds the end values.
            (intervals - slack).ceil() + 1.0
        };
        if count > MAX_FRAMES as f64 {
            return Err(Failure::refused(
                "the motion passes the limit of 2^31 frames",
                "choose fewer frames, or fewer a second",
            ));
        }
        Ok(Self {
            scene,
            fps,
            count: count as u64,
            seconds,
            is_cycle,
            start: range.first() as f64 / scene.fps(),
            captured: CapturedAngles::of(scene),
        })
    }

    /// Whether any angle comes from a recording.
    pub(super) fn is_captured(&self) -> bool {
        !self.captured.is_empty()
    }

    pub(super) fn pose_at(&self, seconds: f64) -> Pose {
        let mut pose = self.scene.figure().rest_pose();
        self.apply_at(seconds, &mut pose);
        pose
    }

    fn apply_at(&self, seconds: f64, pose: &mut Pose) {
        let seconds = self.start + seconds.min(self.seconds);
        self.captured.apply_at(self.scene, seconds, pose);
    }

    /// Gives `visit` the seconds and the pose of each sample in turn.
    pub(super) fn each(
        &self,
        progress: &mut Progress,
        mut visit: impl FnMut(f64, &Pose) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut previous = self.pose_at(0.0);
        let mut pose = previous.clone();
        for sample in 0..self.count {
            let seconds = sample as f64 / self.fps;
            self.apply_at(seconds, &mut pose);
            pose.change(|_, values| self.captured.continue_from(previous.values(), values));
            visit(seconds, &pose)?;
            progress.step()?;
            std::mem::swap(&mut pose, &mut previous);
        }
        Ok(())
    }
}
