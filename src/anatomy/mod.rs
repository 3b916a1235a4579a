//! Identifies a figure's hips, head, feet, fingers and sides, and which way is up.
//!
//! It also gives a bare skeleton a body to draw. Only `names.rs` lists the words for body parts.

mod body;
mod bones;
mod contacts;
mod gait;
mod humanoid;
mod layout;
mod mannequin;
mod names;
mod sample;
mod tracking;
mod upright;

pub(crate) use body::{Body, feet, is_digit, is_fork, moves_whole_body};
use bones::Bones;
pub(crate) use contacts::foot_contacts;
pub(crate) use gait::{FootState, Gait, Planted, quantile, runs};
pub(crate) use humanoid::{
    Foot, Humanoid, Limb, LimbKind, Role, SIDES, Stance, is_bare_capture, twist_between,
    upright_axes,
};
use layout::Layout;
pub(crate) use names::{mirror_pairs, mirrored_name, plain_names};
use sample::Sample;
pub(crate) use tracking::{Tracked, fit_rotations};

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
    let (rest, samples) = (
        Sample::of(&skeleton.rest_pose()),
        Sample::spread_over(skeleton, motion),
    );
    let bones = Bones::of(skeleton, &samples);
    let layouts: Vec<Layout> = bones
        .bodies
        .iter()
        .map(|&top| Layout::of(&bones, top, &rest, &samples))
        .collect();
    let (up, front) = upright::guess(&bones, &layouts[0], &rest, &samples);
    let shapes = mannequin::shapes(&bones, &layouts, &rest, &samples);
    let dressed = nodes
        .into_iter()
        .zip(shapes)
        .map(|(node, shapes)| shapes.into_iter().fold(node, NodeBuilder::shape));
    Ok(FigureBuilder::of(dressed)
        .build()?
        .with_up(up)
        .with_front(front))
}
