//! Code shared by the readers of recorded motion: BVH, AMC, tables and logs.

use std::path::Path;

use super::Loader;
use super::detect::stem;
use crate::clip::{Clip, Recording};
use crate::figure::{ChannelId, Figure};
use crate::file::Diagnostic;

/// The cure that goes with a value that is not finite.
pub(super) const HELD: &str = "the channel holds its previous value, or its rest value";

/// The cause and the cure for numbers that [`unglued`](crate::file::number::unglued) splits.
pub(super) const GLUED_CAUSE: &str = "a minus sign follows a number with no space";
pub(super) const GLUED_CURE: &str = "it is read as the start of the next number";

/// Reserves space for `count` more values, within a limit: a short file can expand to very many.
pub(super) fn reserve<T>(values: &mut Vec<T>, count: usize, path: &Path) -> Result<(), Diagnostic> {
    const MAX_VALUES: usize = 1 << 30;
    if values.len() + count <= MAX_VALUES && values.try_reserve(count).is_ok() {
        return Ok(());
    }
    Err(Diagnostic::new(
        path,
        "the motion exceeds the limit of 2^30 values, or of the memory",
        "split it into shorter files",
    ))
}

/// Replaces each NaN with the value in the previous row, or in the first row with the rest value.
pub(super) fn fill_gaps(values: &mut [f64], columns: &[ChannelId], figure: &Figure) {
    for at in 0..values.len() {
        if values[at].is_nan() {
            values[at] = match at.checked_sub(columns.len()) {
                Some(above) => values[above],
                None => figure[columns[at]].rest(),
            };
        }
    }
}

/// The clip that plays `recording`, named after its file.
pub(super) fn clip(
    path: &Path,
    recording: Recording,
    fps: f64,
    figure: &Figure,
) -> Result<Clip, Diagnostic> {
    let clip = Clip::builder(&stem(path)).fps(fps).recording(recording);
    clip.build(figure)
        .map_err(|error| Diagnostic::new(path, error.cause, error.cure))
}

/// Lines that do not parse as rows. They are ignored at the end of a file, and an error elsewhere.
#[derive(Default)]
pub(super) struct BadRows {
    first: Option<Diagnostic>,
    count: usize,
}

impl BadRows {
    pub(super) fn note(&mut self, fault: impl FnOnce() -> Diagnostic) {
        self.first.get_or_insert_with(fault);
        self.count += 1;
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn fail_if_any(&self) -> Result<(), Diagnostic> {
        self.first.clone().map_or(Ok(()), Err)
    }

    pub(super) fn warn_and_ignore(self, loader: &mut Loader) {
        self.warn(loader, "it is ignored, with all that follows it");
    }

    pub(super) fn warn(self, loader: &mut Loader, cure: &str) {
        if let Some(first) = self.first {
            loader.warn(|| first.with_cure(cure));
        }
    }
}
