//! What the writers of all formats share.

use std::path::Path;

use crate::figure::{Figure, Pose, UniqueNames};
use crate::file::{Progress, WriteError};
use crate::scene::{Frames, Sampler};

/// Which motion to write, and in what units. The default is all of it, as it is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Only these frames of the current clip.
    pub frames: Option<Frames>,
    /// The frame rate to resample every clip at.
    pub fps: Option<f64>,
    /// A factor for all lengths in glb and BVH, such as 0.01 from centimetres to metres.
    pub scale: Option<f64>,
}

/// The loss of a writer that has only evenly spaced frames.
pub(super) const ROWS_BETWEEN_FRAMES: &str = "the logged rows that lie between two frames";

/// What a writer is asked to write.
pub(super) struct Export<'a> {
    /// A sampler for each clip, with the current clip first. A scene without clips has one too.
    pub(super) clips: Vec<Sampler<'a>>,
    /// Where the file will be, which matters if it refers to others.
    pub(super) path: &'a Path,
    pub(super) options: &'a ExportOptions,
}

impl Export<'_> {
    /// The factor for all lengths.
    pub(super) fn scale(&self) -> f64 {
        self.options.scale.unwrap_or(1.0)
    }
}

/// Calls `visit` with the time and the pose of each sample, and reports progress.
pub(super) fn each_pose(
    sampler: &Sampler,
    progress: &mut Progress,
    mut visit: impl FnMut(f64, &Pose) -> Result<(), WriteError>,
) -> Result<(), WriteError> {
    sampler.each(|seconds, pose| {
        visit(seconds, pose)?;
        progress.step()
    })
}

/// A generator of names for helper nodes that do not clash with the figure's.
pub(super) fn helper_names(figure: &Figure) -> UniqueNames<'_> {
    UniqueNames::reserving(figure.nodes().iter().map(|node| node.name()))
}

/// Removes rounding noise: 0.30000000000000004 becomes 0.3, and -0 becomes 0.
pub(super) fn tidy(number: f64) -> f64 {
    if number.abs() < 1e6 {
        (number * 1e10).round() / 1e10 + 0.0
    } else {
        number
    }
}
