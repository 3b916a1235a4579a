//! Lowers the view's resolution while a clip plays on a machine that cannot keep up with it.

use std::time::Duration;

/// Shares of the view's width and height. Stretching the picture has a cost of its own, so a
/// smaller first step would gain nothing.
const SCALES: [f32; 3] = [1.0, 0.62, 0.5];
/// How many frames are watched before each decision.
const WATCHED: u32 = 20;

#[derive(Default)]
pub(super) struct Sharpness {
    level: usize,
    frames: u32,
    late: u32,
}

impl Sharpness {
    pub(super) fn scale(&self) -> f32 {
        SCALES[self.level]
    }

    /// Counts a frame. Most of them must be late for a step down, so that one stall is forgiven.
    pub(super) fn count(&mut self, took: Duration, allowed: Duration) {
        (self.frames, self.late) = (self.frames + 1, self.late + u32::from(took > allowed));
        if self.frames == WATCHED {
            let level = self.level + usize::from(self.late > WATCHED / 2);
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
        // Every how manyth frame is late, for how many frames, and the scale after that.
        for (every, frames, scale) in [(3, 100, 1.0), (1, 19, 1.0), (1, 20, 0.62), (1, 100, 0.5)] {
            let mut sharpness = Sharpness::default();
            for frame in 0..frames {
                sharpness.count(
                    Duration::from_millis(if frame % every == 0 { 30 } else { 10 }),
                    Duration::from_millis(16),
                );
            }
            assert_eq!(sharpness.scale(), scale, "{every}, {frames}");
        }
    }
}
