//! A file that is written between frames, since a page has no threads. It takes the place of `../job.rs`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::work::{Drawn, Outcome, Work};
use crate::file::{Diagnostic, WriteError};
use crate::film::SteppedGif;
use crate::shot::DrawList;

pub(super) struct Job {
    pub(super) path: PathBuf,
    /// Work that is done in one turn.
    waiting: Option<Work>,
    film: Option<SteppedGif>,
    outcome: Option<Outcome>,
}

impl Job {
    /// Starts `work`, which makes the file `path`.
    pub(super) fn start(path: PathBuf, work: Work) -> Result<Self, Diagnostic> {
        let (waiting, film) = match work {
            Work::Film(shot) => (None, Some(SteppedGif::new(shot, path.clone())?)),
            work => (Some(work), None),
        };
        Ok(Self {
            path,
            waiting,
            film,
            outcome: None,
        })
    }

    pub(super) fn percent_done(&self) -> u64 {
        let (done, total) = self.film.as_ref().map_or((0, 1), SteppedGif::progress);
        100 * done / total
    }

    /// Lets `draw` make one picture, or writes a file that needs no more. Returns whether it is over.
    pub(super) fn serve(&mut self, mut draw: impl FnMut(&DrawList) -> Drawn) -> bool {
        if let Some(work) = self.waiting.take() {
            self.outcome =
                Some(work.run(&self.path, &mut draw, &mut |_, _| ControlFlow::Continue(())));
        } else if let Some(film) = &mut self.film {
            self.outcome = film.step(&mut draw).transpose();
        }
        self.outcome.is_some()
    }

    /// Stops it, unless it is over.
    pub(super) fn end(self) -> Outcome {
        self.outcome
            .unwrap_or_else(|| Err(WriteError::stopped().about(&self.path)))
    }
}
