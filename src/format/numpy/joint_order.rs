//! The orders in which simulators list a robot's joints, and how well one fits a motion's bodies.

use glam::Vec3;

use crate::figure::{ChannelId, Figure, Listing, NodeId, NodeKind, Pose};
use crate::format::log::Layout;

/// One order of the joints, and what a message calls it.
pub(super) struct Order {
    pub(super) name: String,
    pub(super) channels: Vec<ChannelId>,
}

/// The usual orders that have `width` joints. Followers are among them if that makes the width.
pub(super) fn candidates(figure: &Figure, layout: &Layout<'_>, width: usize) -> Vec<Order> {
    let mut is_listed = vec![false; figure.channels().len()];
    let followers = figure.followers().filter(|_| width != layout.joints.len());
    layout
        .joints
        .iter()
        .copied()
        .chain(followers)
        .for_each(|id| is_listed[id.index()] = true);
    let channels = |joints: Vec<NodeId>| -> Vec<ChannelId> {
        joints
            .into_iter()
            .flat_map(|joint| figure[joint].channels())
            .filter(|id| is_listed[id.index()])
            .collect()
    };
    let mut in_text: Vec<NodeId> = figure.depth_first().collect();
    in_text.sort_by_key(|&node| rank(figure, node));
    let mut orders = vec![Order {
        name: "that of the robot's file".to_owned(),
        channels: channels(in_text),
    }];
    for (walk, walk_name) in [
        (depth_first as Walk, "depth first"),
        (by_level, "level by level"),
    ] {
        for (by_name, siblings) in [(false, "in the order of the file"), (true, "by name")] {
            for skips_fixed in [true, false] {
                let below = |node: NodeId| joints_below(figure, node, by_name, skips_fixed);
                let joints = walk(figure.roots(), &below);
                orders.push(Order {
                    name: format!("{walk_name}, with siblings {siblings}"),
                    channels: channels(joints),
                });
            }
        }
    }
    orders.retain(|order| order.channels.len() == width);
    orders
}

fn rank(figure: &Figure, node: NodeId) -> usize {
    match figure[node].listing() {
        Some(Listing::Rank(rank)) => rank,
        _ => node.index(),
    }
}

/// The nearest joints below `node` that can move. Siblings are sorted among those alone if it
/// `skips_fixed`, and otherwise at every node on the way.
fn joints_below(figure: &Figure, node: NodeId, by_name: bool, skips_fixed: bool) -> Vec<NodeId> {
    let key = |&node: &NodeId| (by_name.then(|| figure[node].name()), rank(figure, node));
    let (mut joints, mut waiting) = (Vec::new(), vec![node]);
    while let Some(next) = waiting.pop() {
        if next != node && figure[next].channels().len() > 0 {
            joints.push(next);
            continue;
        }
        let mut children = figure[next].children().to_vec();
        children.sort_by_key(key);
        waiting.extend(children.into_iter().rev());
    }
    if skips_fixed {
        joints.sort_by_key(key);
    }
    joints
}

type Walk = fn(&[NodeId], &dyn Fn(NodeId) -> Vec<NodeId>) -> Vec<NodeId>;

fn depth_first(roots: &[NodeId], below: &dyn Fn(NodeId) -> Vec<NodeId>) -> Vec<NodeId> {
    let (mut order, mut waiting) = (Vec::new(), Vec::from_iter(roots.iter().rev().copied()));
    while let Some(next) = waiting.pop() {
        order.push(next);
        waiting.extend(below(next).into_iter().rev());
    }
    order
}

fn by_level(roots: &[NodeId], below: &dyn Fn(NodeId) -> Vec<NodeId>) -> Vec<NodeId> {
    let (mut order, mut done) = (roots.to_vec(), 0);
    while let Some(&next) = order.get(done) {
        order.extend(below(next));
        done += 1;
    }
    order
}

/// The mean distance from each of the `bodies` to the nearest link in `pose`.
pub(super) fn misfit(pose: &Pose, bodies: &[Vec3]) -> f32 {
    let (figure, world) = (pose.figure(), pose.world_matrices());
    let links = figure
        .nodes()
        .iter()
        .filter(|node| node.kind() == NodeKind::Part);
    let origins: Vec<Vec3> = links
        .map(|link| world[link.id().index()].w_axis.truncate())
        .collect();
    let nearest = |body: &Vec3| {
        origins
            .iter()
            .map(|origin| origin.distance(*body))
            .fold(f32::INFINITY, f32::min)
    };
    bodies.iter().map(nearest).sum::<f32>() / bodies.len().max(1) as f32
}
