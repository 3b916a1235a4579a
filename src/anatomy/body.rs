//! Treats each tree of a figure as a body, and finds its size, its feet and where it branches.

use glam::{Mat4, Vec3};

use super::names::BodyPart;
use crate::figure::{Figure, NodeId};

/// One of a figure's trees. A comparison or a crowd has several.
pub(crate) struct Body {
    pub(crate) root: NodeId,
    /// The longest side of the bounding box of its joints at rest: about a person's height.
    pub(crate) size: f32,
}

impl Body {
    pub(crate) fn all_of(figure: &Figure) -> Vec<Self> {
        let rest = figure.rest_pose();
        let world = rest.matrices_from(rest.local_origin());
        let body = |&root: &NodeId| Self {
            root,
            size: size(figure, root, &world),
        };
        figure.roots().iter().map(body).collect()
    }
}

fn size(figure: &Figure, root: NodeId, world: &[Mat4]) -> f32 {
    let nodes: Vec<NodeId> = figure.subtree(root).collect();
    // Nodes above the first branch are skipped: they may only mark the origin, far from the body.
    let first_branch = nodes
        .iter()
        .position(|&node| figure[node].children().len() > 1);
    let origins = || {
        nodes[first_branch.unwrap_or(0)..]
            .iter()
            .map(|node| world[node.index()].w_axis.truncate())
    };
    let extent = origins().reduce(Vec3::max).unwrap_or_default()
        - origins().reduce(Vec3::min).unwrap_or_default();
    extent.max_element()
}

/// The ankle of each foot below `root`: the topmost node that is named as part of a foot.
pub(crate) fn feet(figure: &Figure, root: NodeId) -> Vec<NodeId> {
    let is_in_foot = |node: NodeId| BodyPart::Foot.matches(&figure[node]);
    let is_ankle =
        |&node: &NodeId| is_in_foot(node) && !figure.path_to_root(node).skip(1).any(is_in_foot);
    let ankles: Vec<NodeId> = figure.subtree(root).filter(is_ankle).collect();
    // A character may also have controls that are named after its feet, and that move none of its skin.
    let is_skinned = |&ankle: &NodeId| figure.subtree(ankle).any(|node| figure[node].moves_skin);
    let (skinned, others): (Vec<NodeId>, Vec<NodeId>) = ankles.into_iter().partition(is_skinned);
    if skinned.is_empty() { others } else { skinned }
}

/// Whether `joint` moves its whole body: nothing branches off above it.
pub(crate) fn moves_whole_body(figure: &Figure, joint: NodeId) -> bool {
    figure
        .path_to_root(joint)
        .skip(1)
        .all(|above| figure[above].children().len() == 1)
}

/// Whether several limbs that can move hang from `node`, as they do from a chest or a pelvis.
pub(crate) fn is_fork(figure: &Figure, node: NodeId) -> bool {
    let moves = |&&branch: &&NodeId| {
        figure
            .subtree(branch)
            .any(|node| figure[node].channels().len() > 0)
    };
    figure[node]
        .children()
        .iter()
        .filter(moves)
        .nth(1)
        .is_some()
}

/// Whether `joint` is in a finger or a toe.
pub(crate) fn is_digit(figure: &Figure, joint: NodeId) -> bool {
    [BodyPart::Finger, BodyPart::Fingers, BodyPart::Toe]
        .into_iter()
        .any(|part| part.matches(&figure[joint]))
}
