//! What [`check`] finds in the clip that plays. It runs on a thread of its own, so the window never waits.
//! A browser has no threads, so there it runs at once, and on shorter clips.

use std::thread::{self, JoinHandle};

use crate::check::{self, Finding};
use crate::clip::Clip;
use crate::scene::Scene;

/// A clip is left to `manikin check` if its frames times its figure's nodes are more than this.
const MAX_WORK: u64 = if cfg!(browser) { 200_000 } else { 20_000_000 };
/// Nested clips are evaluated recursively.
pub(super) const STACK_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Findings {
    /// The clip that was checked last, or is being checked.
    clip: Option<Clip>,
    running: Option<JoinHandle<Vec<Finding>>>,
    found: Vec<Finding>,
}

impl Findings {
    /// The findings for the clip that `scene` plays, or `None` while they are not yet known.
    pub(super) fn of(&mut self, scene: &Scene) -> Option<&[Finding]> {
        if let Some(finished) = self.running.take_if(|running| running.is_finished()) {
            self.found = finished.join().unwrap_or_default();
        }
        if self.running.is_none()
            && self.clip.as_ref().map(Clip::identity) != scene.clip().map(Clip::identity)
        {
            (self.clip, self.found) = (scene.clip().cloned(), Vec::new());
            let figure = scene.figure().clone();
            let is_affordable =
                |clip: &Clip| clip.frames().saturating_mul(figure.nodes().len() as u64) <= MAX_WORK;
            if let Some(clip) = self.clip.clone().filter(is_affordable) {
                let inspect = move || check::inspect(&figure, &clip);
                if cfg!(browser) {
                    self.found = inspect();
                } else {
                    self.running = thread::Builder::new()
                        .stack_size(STACK_BYTES)
                        .spawn(inspect)
                        .ok();
                }
            }
        }
        self.running.is_none().then_some(&self.found)
    }
}
