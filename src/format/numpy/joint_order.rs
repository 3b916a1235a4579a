//! The orders in which simulators list a robot's joints, and how well one fits a motion's bodies.

use glam::{DVec3, Vec3};

use super::archive::Member;
use super::array::Array;
use super::motion::{Block, Motion};
use crate::figure::{ChannelId, ColumnOrder, Figure, NodeId, NodeKind, Pose};
use crate::file::Diagnostic;
use crate::format::Loader;
use crate::format::log::{Column, Layout};

/// How many rows an order is measured on, and on how many bodies of each.
const MEASURED_ROWS: usize = 32;
const MEASURED_BODIES: usize = 1000;
/// In metres. On real takes the right order stays under half of it, and wrong ones are far over.
const MAX_MISFIT: f32 = 0.03;

/// One order of the joints, and what a message calls it.
pub(super) struct Order {
    pub(super) name: String,
    pub(super) channels: Vec<ChannelId>,
}

/// The usual orders that have `width` joints. Followers are among them if that makes the width.
pub(super) fn orders(figure: &Figure, layout: &Layout<'_>, width: usize) -> Vec<Order> {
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
    match figure[node].column_order() {
        Some(ColumnOrder::Rank(rank)) => rank,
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
fn misfit(pose: &Pose, bodies: &[Vec3]) -> f32 {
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

/// Some rows of a motion, each with the positions of its bodies.
pub(super) struct Bodies(Vec<(usize, Vec<Vec3>)>);

impl Bodies {
    /// `None` unless `array` has the shape (`rows`, bodies, 3), and some finite positions.
    pub(super) fn of(array: &Array, rows: usize) -> Option<Self> {
        let [own_rows, count, 3] = array.shape[..] else {
            return None;
        };
        if own_rows != rows || array.is_text() {
            return None;
        }
        let positions = |row: usize| {
            let body = |body: usize| {
                DVec3::from([0, 1, 2].map(|axis| array.number(3 * (row * count + body) + axis)))
                    .as_vec3()
            };
            (
                row,
                Vec::from_iter(
                    (0..count.min(MEASURED_BODIES))
                        .map(body)
                        .filter(|position| position.is_finite()),
                ),
            )
        };
        let measured = (0..rows)
            .step_by(rows.div_ceil(MEASURED_ROWS))
            .map(positions);
        Some(Self(
            measured.filter(|(_, bodies)| !bodies.is_empty()).collect(),
        ))
        .filter(|bodies| !bodies.0.is_empty())
    }
}

/// A motion that lacks only the columns of its `joints`.
pub(super) struct Trial<'a> {
    pub(super) motion: &'a Motion<'a>,
    pub(super) joints: &'a Member,
    /// The columns of a base, if the rows of `joints` start with one.
    pub(super) base: &'a [Column],
    pub(super) layout: &'a Layout<'a>,
}

impl Trial<'_> {
    /// The `width` columns in the order that puts the links nearest to the `bodies`, unless no usual
    /// order has that many.
    pub(super) fn best_columns(
        &self,
        bodies: &Bodies,
        width: usize,
        loader: &mut Loader,
    ) -> Result<Option<Vec<Column>>, Diagnostic> {
        let mut fits = Vec::new();
        for Order { name, channels } in
            orders(self.motion.figure, self.layout, width - self.base.len())
        {
            let columns = [self.base, &self.layout.of_channels(&channels)].concat();
            fits.push((self.misfit(columns.clone(), bodies, loader)?, name, columns));
        }
        let Some((misfit, name, columns)) = fits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
        else {
            return Ok(None);
        };
        let (path, centimeters) = (self.motion.path, 100.0 * misfit);
        if misfit > MAX_MISFIT {
            let cause = format!(
                "it names no joints, and in the best of the usual orders the links are {centimeters:.1} cm from its bodies"
            );
            return Err(Diagnostic::new(
                path,
                cause,
                format!(
                    "check that this is its robot, or {}",
                    self.layout.advice(width)
                ),
            ));
        }
        let cause = format!(
            "it names no joints, so their order is measured to be {name}: the links are then {centimeters:.1} cm from its bodies"
        );
        loader.warn(|| Diagnostic::new(path, cause, "to give the order yourself, use --columns"));
        Ok(Some(columns))
    }

    fn misfit(
        &self,
        columns: Vec<Column>,
        Bodies(rows): &Bodies,
        loader: &Loader,
    ) -> Result<f32, Diagnostic> {
        let mut motion = self.motion.clone();
        motion.blocks.push(Block {
            member: self.joints,
            start: 0,
            columns,
        });
        // It has a loader of its own, since a wrong order must raise no warnings.
        let take = motion.take(
            rows.iter().map(|&(row, _)| row),
            &mut Loader::new(loader.options.clone()),
        )?;
        let (clip, mut pose) = (
            take.into_clip("trial", motion.path, motion.figure)?,
            motion.figure.rest_pose(),
        );
        let misfits = rows.iter().zip(0..).map(|((_, bodies), frame)| {
            clip.apply(frame, &mut pose);
            misfit(&pose, bodies)
        });
        Ok(misfits.sum::<f32>() / rows.len() as f32)
    }
}
