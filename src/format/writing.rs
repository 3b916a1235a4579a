//! What the writers of all formats share.

use std::path::Path;

use glam::DQuat;
use rayon::prelude::*;

use crate::figure::{Direction, Figure, Pose, UniqueNames};
use crate::file::{Progress, WriteError};
use crate::scene::{Frames, Sampler};
use crate::shape::Form;

/// Which motion to write, and in what units. The default is all of it, as it is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Only these frames of the current clip.
    pub frames: Option<Frames>,
    /// The frame rate to resample every clip at.
    pub fps: Option<f64>,
    /// A factor for all lengths in glb, BVH and npz, such as 0.01 from centimetres to metres. Without one,
    /// a glb is in metres if the figure's unit is known, and all else keeps its unit.
    pub scale: Option<f64>,
    /// Turns the figure and its motion, so that this axis is up.
    pub to_up: Option<Direction>,
    /// Whether a CSV table is as robot trainers read it, with no header and no times: the base's
    /// position, its quaternion as x, y, z, w, and then the joints in the order of their file.
    pub bare: bool,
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
    /// The rotation that the option `to_up` has put in front of each root.
    pub(super) turn: DQuat,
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

/// Calls `visit` with each sample's pose and what `measure` makes of it, and reports progress. The
/// poses are measured on all cores.
pub(super) fn each_measured<T: Send>(
    sampler: &Sampler,
    progress: &mut Progress,
    measure: impl Fn(&Pose) -> T + Sync + Send,
    mut visit: impl FnMut(&Pose, T),
) -> Result<(), WriteError> {
    const NODES_PER_ROUND: usize = 32_768;
    let per_round = NODES_PER_ROUND.div_ceil(sampler.scene.figure().nodes().len().max(1));
    let mut finish_round = |poses: &mut Vec<Pose>| {
        let measured: Vec<T> = poses.par_iter().map(&measure).collect();
        (poses.drain(..).zip(measured)).for_each(|(pose, own)| visit(&pose, own));
    };
    let mut poses = Vec::new();
    each_pose(sampler, progress, |_, pose| {
        poses.push(pose.clone());
        if poses.len() == per_round {
            finish_round(&mut poses);
        }
        Ok(())
    })?;
    finish_round(&mut poses);
    Ok(())
}

/// Whether the figure has meshes that came inside its file, as a character's do.
pub(super) fn has_own_meshes(figure: &Figure) -> bool {
    figure
        .nodes()
        .iter()
        .flat_map(|node| node.shapes())
        .any(|shape| *shape.form == Form::Triangles)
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
