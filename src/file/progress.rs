//! Progress reporting and cancellation for long jobs.

use std::ops::ControlFlow;

use super::WriteError;

/// Counts frames and reports `(done, total)` to a callback, which can cancel the job.
pub(crate) struct Progress<'a> {
    watch: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    done: u64,
    total: u64,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(watch: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>) -> Self {
        Self {
            watch,
            done: 0,
            total: 0,
        }
    }

    pub(crate) fn add_total(&mut self, frames: u64) {
        self.total = self.total.saturating_add(frames);
    }

    pub(crate) fn step(&mut self) -> Result<(), WriteError> {
        self.done += 1;
        self.poll()
    }

    /// Asks whether to go on, while the job waits for something.
    pub(crate) fn poll(&mut self) -> Result<(), WriteError> {
        match (self.watch)(self.done, self.total) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(WriteError::stopped()),
        }
    }
}
