//! Measures how fast the window draws.

use std::time::Duration;

use web_time::Instant;

const UPDATE_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct FrameRateMeter {
    since: Instant,
    frames: u32,
    view: Duration,
    panels: Duration,
    summary: String,
}

impl FrameRateMeter {
    pub(super) fn new() -> Self {
        Self {
            since: Instant::now(),
            frames: 0,
            view: Duration::ZERO,
            panels: Duration::ZERO,
            summary: "measuring".to_owned(),
        }
    }

    /// Counts a frame, with the time that went into the 3D view and into laying out the panels.
    /// The view was drawn at `scale` times its resolution.
    pub(super) fn count(&mut self, view: Duration, panels: Duration, scale: f32) {
        (self.frames, self.view, self.panels) =
            (self.frames + 1, self.view + view, self.panels + panels);
        if self.since.elapsed() >= UPDATE_INTERVAL {
            let rate = f64::from(self.frames) / self.since.elapsed().as_secs_f64();
            let [view, panels] =
                [self.view, self.panels].map(|total| (total / self.frames).as_secs_f64() * 1e3);
            let mut summary = format!("{rate:.1} fps, view {view:.2} ms, panels {panels:.3} ms");
            if scale < 1.0 {
                summary += &format!(", {:.0}% resolution", 100.0 * scale);
            }
            *self = Self {
                summary,
                ..Self::new()
            };
        }
    }

    pub(super) fn summary(&self) -> &str {
        &self.summary
    }
}
