//! What the rules must know of a skeleton: its size, its feet, and which joints are noisy anyway.

use glam::Mat4;

use crate::figure::{ChannelId, Figure, Motion, NodeId};

/// One of the figure's trees.
pub(super) struct Body {
    pub(super) nodes: Vec<NodeId>,
    /// The longest side of the box around its joints at rest: about a person's height.
    pub(super) size: f32,
    /// Whether it travels on slides without limits, as a performer does and a robot does not.
    pub(super) is_performer: bool,
    /// Each foot's joints, from the ankle on.
    pub(super) feet: Vec<Vec<NodeId>>,
}

impl Body {
    pub(super) fn all_of(figure: &Figure) -> Vec<Self> {
        let world = figure.rest_pose().world_matrices();
        figure
            .roots()
            .iter()
            .map(|&root| Self::of(figure, root, &world))
            .collect()
    }

    fn of(figure: &Figure, root: NodeId, world: &[Mat4]) -> Self {
        let nodes: Vec<NodeId> = figure.subtree(root).collect();
        // What lies above the first fork may only mark the origin, far from the body.
        let fork = nodes
            .iter()
            .position(|&node| figure[node].children().len() > 1);
        let places = || {
            nodes[fork.unwrap_or(0)..]
                .iter()
                .map(|node| world[node.index()].w_axis.truncate())
        };
        let extent = places().reduce(glam::Vec3::max).unwrap_or_default()
            - places().reduce(glam::Vec3::min).unwrap_or_default();

        let is_foot = |node: NodeId| {
            is_named(figure, node, &["foot", "ankle", "toe"]) && !is_named(figure, node, &["step"])
        };
        let ankles = nodes
            .iter()
            .filter(|&&node| is_foot(node) && !figure.path_to_root(node).skip(1).any(is_foot));
        Self {
            size: extent.max_element(),
            is_performer: nodes.iter().any(|&node| slides_freely(figure, node)),
            feet: ankles
                .map(|&ankle| figure.subtree(ankle).collect())
                .collect(),
            nodes,
        }
    }
}

fn slides_freely(figure: &Figure, joint: NodeId) -> bool {
    let is_free_slide =
        |id: ChannelId| figure[id].motion() == Motion::Translate && !figure[id].is_bounded();
    figure[joint].channels().any(is_free_slide)
}

/// Whether `joint` carries its whole body: nothing branches off above it.
pub(super) fn is_carrier(figure: &Figure, joint: NodeId) -> bool {
    figure
        .path_to_root(joint)
        .skip(1)
        .all(|above| figure[above].children().len() == 1)
}

/// Whether `joint` is in a finger or a toe. Captures track those badly, and seldom does it matter.
pub(super) fn is_digit(figure: &Figure, joint: NodeId) -> bool {
    is_named(
        figure,
        joint,
        &[
            "finger", "thumb", "index", "middle", "ring", "pinky", "little", "toe",
        ],
    )
}

/// A namespace such as `mixamorig:` is no part of the name.
fn is_named(figure: &Figure, node: NodeId, words: &[&str]) -> bool {
    let name = figure[node]
        .name()
        .rsplit(':')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    words.iter().any(|word| name.contains(word))
}
