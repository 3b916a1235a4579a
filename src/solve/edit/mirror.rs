//! Swaps the left and the right of a motion, on the same skeleton.

use std::collections::HashMap;

use glam::{DMat3, DVec3};

use super::edited::Edited;
use crate::anatomy::{Humanoid, Stance, mirror_pairs, mirrored_name, upright_axes};
use crate::clip::{Clip, ClipError};
use crate::figure::{ChannelId, Figure, Motion, NodeId, Pose};
use crate::solve::baked::Baked;
use crate::solve::transfer::{Partners, Transfer, aligned};

/// Each joint does what its counterpart did, seen in a mirror between the figure's two sides.
pub(crate) fn mirror(figure: &Figure, clip: &Clip) -> Result<Edited, ClipError> {
    let ((transfer, mut mirrored), mut baked) =
        (mirroring(figure, Some(clip))?, Baked::of(figure, clip)?);
    for pose in &mut baked.poses {
        transfer.apply(pose, &mut mirrored);
        pose.clone_from(&mirrored);
    }
    Edited::of(baked, clip.name(), None)
}

/// The mirror image of one pose. A `clip` of its figure helps to find the two sides.
pub(crate) fn mirrored_pose(pose: &Pose, clip: Option<&Clip>) -> Result<Pose, ClipError> {
    let ((transfer, _), mut mirrored) = (mirroring(pose.figure(), clip)?, pose.clone());
    transfer.apply(pose, &mut mirrored);
    Ok(mirrored)
}

/// The transfer from a pose to its mirror image, and the figure's stance.
fn mirroring(figure: &Figure, clip: Option<&Clip>) -> Result<(Transfer, Pose), ClipError> {
    let body = Humanoid::find(figure, clip, &[]).ok();
    let pairs = counterparts(figure, body.as_ref());
    if pairs.is_empty() {
        return Err(ClipError::new(
            "the figure has no left and right joints to swap",
            "name each pair alike but for left and right, or L and R",
        ));
    }
    let stance = body.map_or_else(|| Stance::at_rest(figure, None), |own| own.stance);
    Ok((transfer(&stance, &pairs), stance.pose))
}

/// Each node of the left side with its counterpart: by their names, or else by a humanoid's limbs.
fn counterparts(figure: &Figure, body: Option<&Humanoid>) -> Vec<[NodeId; 2]> {
    let mut pairs = mirror_pairs(figure);
    for [left, right] in body
        .into_iter()
        .flat_map(|own| own.legs.iter().chain(&own.arms))
    {
        let [left, right] = [left, right].map(|own| Vec::from_iter(figure.subtree(own.path[0])));
        if left.len() == right.len() && !pairs.iter().any(|own| left.contains(&own[0])) {
            pairs.extend(left.into_iter().zip(right).map(<[NodeId; 2]>::from));
        }
    }
    pairs
}

fn transfer(stance: &Stance, pairs: &[[NodeId; 2]]) -> Transfer {
    let (figure, world) = (stance.figure(), &stance.world);
    let both_ways = pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
    let others: HashMap<NodeId, NodeId> = both_ways.collect();
    let across: DVec3 = pairs
        .iter()
        .map(|&[a, b]| world.position(a) - world.position(b))
        .sum();
    let axes = DVec3::AXES.into_iter().map(|own| stance.axes * own);
    let left = axes.max_by(|a, b| a.dot(across).abs().total_cmp(&b.dot(across).abs()));
    let in_stance = reflection(left.unwrap_or(DVec3::X));
    let in_world = reflection(upright_axes(figure) * DVec3::X);

    let (mut transfer, mut alignments) = (Transfer::default(), HashMap::<NodeId, DMat3>::new());
    for node in figure.depth_first() {
        let joints = [node, others.get(&node).copied().unwrap_or(node)];
        (figure[node].morphs())
            .for_each(|id| transfer.add_channel(id, other_morph(figure, joints[1], id), 1.0));
        if figure[node].channels().len() == 0 {
            continue;
        }
        let above = figure
            .path_to_root(node)
            .find_map(|own| alignments.get(&own).copied());
        let mut below = above.unwrap_or(in_stance);
        // A captured skeleton is never quite symmetric, and its bones should still point alike.
        if let ([a], [b]) = (figure[node].children(), figure[joints[1]].children())
            && node != joints[1]
            && joints.iter().all(|&own| figure.free_ball(own).is_some())
        {
            below = aligned(
                below,
                [world.direction(node, *a), world.direction(joints[1], *b)],
            );
        }
        alignments.insert(node, below);
        let partners = Partners {
            joints,
            above: above.unwrap_or(in_world),
            below,
        };
        let conversions = partners
            .conversions([stance; 2])
            .map(|own| match stance.is_estimated {
                true => on_axes(own),
                false => own,
            });
        transfer.add_rotation([figure; 2], joints, conversions);
        transfer.add_translation([stance; 2], joints, conversions[0], 1.0);
        for id in figure[node]
            .channels()
            .filter(|&id| figure[id].motion() == Motion::Scale)
        {
            transfer.add_channel(
                id,
                figure
                    .channel_on(joints[1], figure[id].name())
                    .unwrap_or(id),
                1.0,
            );
        }
    }
    transfer
}

/// The morph target of the node `other` that is the mirror image of `morph`, as `blinkRight` is of
/// `blinkLeft`.
fn other_morph(figure: &Figure, other: NodeId, morph: ChannelId) -> ChannelId {
    let name = figure[morph].name();
    let is_mirrored = |&id: &ChannelId| {
        let own = figure[id].name();
        [(name, own), (own, name)]
            .into_iter()
            .any(|(left, right)| mirrored_name(left, right))
    };
    let mirrored = figure[other].morphs().find(is_mirrored);
    mirrored.or(figure.channel_on(other, name)).unwrap_or(morph)
}

fn reflection(normal: DVec3) -> DMat3 {
    let [x, y, z] = DVec3::AXES.map(|own| own.reflect(normal));
    DMat3::from_cols(x, y, z)
}

/// The matrix that takes coordinate axes to coordinate axes, if `matrix` nearly does. The frames of
/// two sides are made so, and an estimated stance only blurs that.
fn on_axes(matrix: DMat3) -> DMat3 {
    let rounded = DMat3::from_cols_array(&matrix.to_cols_array().map(f64::round));
    if rounded.abs_diff_eq(matrix, 0.4) {
        rounded
    } else {
        matrix
    }
}
