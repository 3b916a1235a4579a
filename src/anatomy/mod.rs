//! Identifies a figure's hips, head, feet, fingers and sides, and which way is up.
//!
//! It also gives a bare skeleton a body to draw. Only `names.rs` lists the words for body parts.

mod body;
mod mannequin;
mod names;
mod proportions;
mod upright;

use glam::Mat4;

pub(crate) use body::{Body, feet, is_digit, is_fork, moves_whole_body};
use proportions::Proportions;

use crate::clip::Clip;
use crate::figure::{BuildError, Figure, FigureBuilder, NodeBuilder};

/// Builds `nodes` with the body of a wooden mannequin, and with the up and front directions that
/// suit `motion`.
///
/// `skeleton` is the figure of those same nodes, in which parents come before their children.
pub(crate) fn with_body(
    nodes: Vec<NodeBuilder>,
    skeleton: &Figure,
    motion: Option<&Clip>,
) -> Result<Figure, BuildError> {
    let samples = samples(skeleton, motion);
    let proportions = Proportions::of(skeleton, &samples[0]);
    let (up, front) = upright::guess(&proportions, &samples);
    let figure = FigureBuilder::of(mannequin::add_shapes(nodes, &proportions, &samples)).build()?;
    Ok(figure.with_up(up).with_front(front))
}

/// The world matrices of frame 0, and of a few more frames spread over the motion.
fn samples(skeleton: &Figure, motion: Option<&Clip>) -> Vec<Vec<Mat4>> {
    const MAX_SAMPLES: u64 = 32;
    const MAX_MATRICES: u64 = 100_000;
    let (mut pose, frames) = (skeleton.rest_pose(), motion.map_or(0, Clip::frames));
    let affordable = MAX_MATRICES / skeleton.nodes().len() as u64;
    let count = frames.min(affordable).clamp(1, MAX_SAMPLES);
    let sample = |index: u64| {
        if let Some(motion) = motion {
            motion.apply(index * frames / count, &mut pose);
        }
        pose.world_matrices()
    };
    (0..count).map(sample).collect()
}
