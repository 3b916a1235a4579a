//! Dynamic resolution: renders fewer pixels while a clip plays on a machine that cannot keep up.

use std::time::Duration;

/// Fractions of the view's width and height. Upscaling has a cost of its own, so a smaller first
/// step would gain nothing.
const SCALES: [f32; 3] = [1.0, 0.62, 0.5];
/// A frame that takes no longer than this is never late, since a sharp picture at 30 frames a second
/// is better than a blurred one at 60.
const SMOOTH_ENOUGH: Duration = Duration::from_micros(33_333);
/// How many frames are measured before each decision.
const FRAMES_PER_DECISION: u32 = 20;

#[derive(Default)]
pub(super) struct DynamicResolution {
    level: usize,
    frames: u32,
    late: u32,
}

impl DynamicResolution {
    pub(super) fn scale(&self) -> f32 {
        SCALES[self.level]
    }

    /// Counts a frame. Stepping down takes a majority of late frames, so that one stall is ignored.
    pub(super) fn count(&mut self, took: Duration, allowed: Duration) {
        (self.frames, self.late) = (
            self.frames + 1,
            self.late + u32::from(took > allowed.max(SMOOTH_ENOUGH)),
        );
        if self.frames == FRAMES_PER_DECISION {
            let level = self.level + usize::from(self.late > FRAMES_PER_DECISION / 2);
            *self = Self {
                level: level.min(SCALES.len() - 1),
                ..Self::default()
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_steps_down_only_while_most_frames_are_late() {
        // One frame in `every` is late, over `frames` frames, and `scale` is the expected result.
        for (every, frames, scale) in [(3, 100, 1.0), (1, 19, 1.0), (1, 20, 0.62), (1, 100, 0.5)] {
            let mut resolution = DynamicResolution::default();
            for frame in 0..frames {
                resolution.count(
                    Duration::from_millis(if frame % every == 0 { 40 } else { 30 }),
                    Duration::from_millis(16),
                );
            }
            assert_eq!(resolution.scale(), scale, "{every}, {frames}");
        }
    }
}
