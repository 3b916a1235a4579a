//! Resampling: the poses of a scene at evenly spaced times, with continuous angles.

use super::{FrameRange, Scene};
use crate::clip::{ClipKind, MAX_FRAMES, SAME_FRAME, Unwrapper};
use crate::figure::{ChannelId, Pose};

/// Evenly spaced poses of the clip that a scene plays. Times count from the first sample.
pub(crate) struct Sampler<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) fps: f64,
    pub(crate) count: u64,
    /// The time of the last sample or, for a cycle, of the return to the first.
    pub(crate) seconds: f64,
    pub(crate) is_cycle: bool,
    start: f64,
    unwrapper: Unwrapper,
}

impl<'a> Sampler<'a> {
    /// Samples `range`, at `fps` if that is given. Either way the motion keeps its speed.
    /// `None` if that takes more than 2^31 samples.
    pub(crate) fn new(scene: &'a Scene, range: FrameRange, fps: Option<f64>) -> Option<Self> {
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
            unwrapper: scene.clip().map(Unwrapper::of).unwrap_or_default(),
        })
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
            let seconds = sample as f64 / self.fps;
            self.apply_at(seconds, &mut pose);
            self.unwrapper.continue_from(&previous, &mut pose);
            visit(seconds, &pose)?;

            std::mem::swap(&mut pose, &mut previous);
        }
        Ok(())
    }
}
