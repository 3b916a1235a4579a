//! Measures how fast the window draws.

use std::time::{Duration, Instant};

const SPAN: Duration = Duration::from_secs(1);

pub(super) struct Meter {
    since: Instant,
    frames: u32,
    view: Duration,
    panels: Duration,
    reading: String,
}

impl Meter {
    pub(super) fn new() -> Self {
        Self {
            since: Instant::now(),
            frames: 0,
            view: Duration::ZERO,
            panels: Duration::ZERO,
            reading: "measuring".to_owned(),
        }
    }

    /// Counts a frame, with the time that went into the 3D view and into laying out the panels.
    pub(super) fn count(&mut self, view: Duration, panels: Duration) {
        (self.frames, self.view, self.panels) =
            (self.frames + 1, self.view + view, self.panels + panels);
        if self.since.elapsed() >= SPAN {
            let rate = f64::from(self.frames) / self.since.elapsed().as_secs_f64();
            let [view, panels] =
                [self.view, self.panels].map(|total| (total / self.frames).as_secs_f64() * 1e3);
            *self = Self {
                reading: format!("{rate:.1} fps, view {view:.2} ms, panels {panels:.3} ms"),
                ..Self::new()
            };
        }
    }

    pub(super) fn reading(&self) -> &str {
        &self.reading
    }
}
