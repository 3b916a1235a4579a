//! Puts a figure that is no humanoid as high over the floor as its source is.

use glam::DQuat;

use crate::anatomy::quantile;
use crate::figure::{Linkage, Pose};
use crate::solve::root::Root;

/// Raises or lowers all the `target` poses by one amount, so that their lowest node is usually
/// `scale` times as high as that of the `source`. Returns that amount.
pub(super) fn match_height(target: &mut [Pose], source: &[Pose], scale: f64) -> f64 {
    let figure = target[0].figure().clone();
    let base = figure.depth_first().find(|&own| figure.is_free_root(own));
    let root = base.and_then(|own| Root::free(&figure, own));
    let (Some(mut root), Some(own), Some(other)) =
        (root, usual_lowest(target), usual_lowest(source))
    else {
        return 0.0;
    };
    let lift = scale * other - own;
    for pose in target {
        let place = root.locate(pose).0 + figure.up().vector().as_dvec3() * lift;
        root.place(pose, DQuat::IDENTITY, place);
    }
    lift
}

/// The median height of the lowest node that the free root carries.
fn usual_lowest(poses: &[Pose]) -> Option<f64> {
    const SAMPLES: usize = 64;
    let (figure, mut world) = (poses[0].figure(), Linkage::whole(&poses[0]));
    let base = figure.depth_first().find(|&own| figure.is_free_root(own))?;
    let lowest = |pose: &Pose| {
        world.update(pose);
        let heights = figure
            .subtree(base)
            .map(|own| world.position(own).dot(figure.up().vector().as_dvec3()));
        heights.fold(f64::INFINITY, f64::min)
    };
    let sampled = poses.iter().step_by(poses.len().div_ceil(SAMPLES));
    Some(quantile(sampled.map(lowest).collect(), 0.5))
}
