//! World matrices in `f64`, for only the nodes that a calculation needs.
//!
//! It makes the traversal's calls in the traversal's order. A solver needs more digits than the
//! stack has, and the coordinate frame of every channel, many times for each pose.

use std::ops::Index;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::trs::axis_angle;
use super::{Channel, ChannelId, Figure, Motion, Node, NodeId, Pose, Transform};

/// A point that is fixed in a node's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Point {
    pub(crate) node: NodeId,
    pub(crate) offset: DVec3,
}

impl From<NodeId> for Point {
    fn from(node: NodeId) -> Self {
        let offset = DVec3::ZERO;
        Self { node, offset }
    }
}

/// Some nodes of a figure and all those above them. Indexing it gives a node's world matrix, in the
/// pose of the last [`update`](Self::update).
#[derive(Clone)]
pub(crate) struct Linkage {
    /// Parents come before their children.
    links: Vec<Link>,
    /// The index in `links` of each node.
    indices: Vec<usize>,
    /// The matrix before each channel's call, link after link.
    frames: Vec<DAffine3>,
}

#[derive(Clone)]
struct Link {
    node: NodeId,
    parent: Option<usize>,
    /// `None` saves a multiplication: half of a robot's nodes have no placement.
    placement: Option<DAffine3>,
    first_frame: usize,
    node_to_world: DAffine3,
}

impl Linkage {
    const ABSENT: usize = usize::MAX;

    /// `nodes` and the nodes above them, in `pose`.
    pub(crate) fn new(pose: &Pose, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        let figure = pose.figure();
        let mut linkage = Self {
            links: Vec::new(),
            indices: vec![Self::ABSENT; figure.nodes().len()],
            frames: Vec::new(),
        };
        for node in nodes {
            let missing: Vec<NodeId> = figure
                .path_to_root(node)
                .take_while(|&above| linkage.order_of(above).is_none())
                .collect();
            (missing.iter().rev()).for_each(|&node| linkage.add(&figure[node]));
        }
        linkage.update(pose);
        linkage
    }

    /// All of the figure.
    pub(crate) fn whole(pose: &Pose) -> Self {
        Self::new(pose, pose.figure().depth_first())
    }

    fn add(&mut self, node: &Node) {
        self.indices[node.id().index()] = self.links.len();
        self.links.push(Link {
            node: node.id(),
            parent: node.parent().and_then(|parent| self.order_of(parent)),
            placement: Some(node.precise_placement()).filter(|&own| own != DAffine3::IDENTITY),
            first_frame: self.frames.len(),
            node_to_world: DAffine3::IDENTITY,
        });
        let frames = node.channels().map(|_| DAffine3::IDENTITY);
        self.frames.extend(frames);
    }

    /// Where `node` comes in the order of an update, if it is in the linkage.
    pub(crate) fn order_of(&self, node: NodeId) -> Option<usize> {
        Some(self.indices[node.index()]).filter(|&index| index != Self::ABSENT)
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.links.iter().map(|link| link.node)
    }

    pub(crate) fn update(&mut self, pose: &Pose) {
        self.update_from(0, pose);
    }

    /// As `update`, if no node before this place in the [order](Self::order_of) has moved.
    pub(crate) fn update_from(&mut self, first: usize, pose: &Pose) {
        let figure = pose.figure();
        for index in first..self.links.len() {
            let link = &self.links[index];
            let mut top = link
                .parent
                .map_or(DAffine3::IDENTITY, |above| self.links[above].node_to_world);
            if let Some(placement) = link.placement {
                top *= placement;
            }
            let frames = &mut self.frames[link.first_frame..];
            for (id, frame) in figure[link.node].channels().zip(frames) {
                *frame = top;
                figure[id].multiply(&mut top, pose.get(id));
            }
            self.links[index].node_to_world = top;
        }
    }

    /// The matrix just before the call of `channel`, in which its axis is given.
    pub(crate) fn frame_of(&self, figure: &Figure, channel: ChannelId) -> DAffine3 {
        let joint = &figure[figure.joint_of(channel)];
        let link = &self.links[self.indices[joint.id().index()]];
        self.frames[link.first_frame + channel.index() - joint.channels.start as usize]
    }

    /// The direction of the axis of `channel` in the world.
    pub(crate) fn axis_of(&self, figure: &Figure, channel: ChannelId) -> DVec3 {
        let frame = self.frame_of(figure, channel);
        (frame.matrix3 * figure[channel].axis().as_dvec3()).normalize_or_zero()
    }

    /// The [axis](Self::axis_of) of the rotation of `joint`, if it has only one.
    pub(crate) fn hinge_axis(&self, figure: &Figure, joint: NodeId) -> Option<DVec3> {
        let mut rotations = figure.rotations_of(joint);
        let only = rotations.next().filter(|_| rotations.next().is_none())?;
        Some(self.axis_of(figure, only))
    }

    pub(crate) fn position(&self, point: impl Into<Point>) -> DVec3 {
        let Point { node, offset } = point.into();
        self[node].transform_point3(offset)
    }

    /// The point of `node` that is now at `position` in the world.
    pub(crate) fn point_at(&self, node: NodeId, position: DVec3) -> Point {
        let offset = self[node].inverse().transform_point3(position);
        Point { node, offset }
    }

    /// The unit vector from one point to another, or zero if they coincide.
    pub(crate) fn direction(&self, from: impl Into<Point>, to: impl Into<Point>) -> DVec3 {
        (self.position(to) - self.position(from)).normalize_or_zero()
    }

    pub(crate) fn rotation(&self, node: NodeId) -> DQuat {
        rotation_of(self[node].matrix3)
    }

    /// Turns `joint` and all below it by `rotation` about `center`, until the next update. The
    /// frames of channels stay.
    pub(crate) fn turn(&mut self, figure: &Figure, joint: NodeId, center: DVec3, rotation: DQuat) {
        let turn = DAffine3::from_rotation_translation(rotation, center - rotation * center);
        for node in figure.subtree(joint) {
            if let Some(index) = self.order_of(node) {
                self.links[index].node_to_world = turn * self.links[index].node_to_world;
            }
        }
    }
}

impl Index<NodeId> for Linkage {
    type Output = DAffine3;

    fn index(&self, node: NodeId) -> &DAffine3 {
        &self.links[self.indices[node.index()]].node_to_world
    }
}

/// The rotation in `matrix`, without its scale. A mirror is taken as a negative scale along X.
pub(crate) fn rotation_of(matrix: DMat3) -> DQuat {
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.col(axis).normalize_or(DVec3::AXES[axis]));
    let x = x * x.dot(y.cross(z)).signum();
    DQuat::from_rotation_axes(x, y, z).normalize()
}

impl Node {
    /// The product of the placement's calls.
    pub(crate) fn precise_placement(&self) -> DAffine3 {
        let matrix = |call: &Transform| match *call {
            Transform::Translate(offset) => DAffine3::from_translation(offset.as_dvec3()),
            Transform::Rotate(degrees, axis) => {
                DAffine3::from_quat(axis_angle(degrees.into(), axis.as_dvec3()))
            }
            Transform::Scale(factors) => DAffine3::from_scale(factors.as_dvec3()),
            Transform::Multiply(matrix) => DAffine3::from_mat4(matrix.as_dmat4()),
        };
        (self.placement().iter()).fold(DAffine3::IDENTITY, |top, call| top * matrix(call))
    }
}

impl Channel {
    /// Multiplies `top` on the right by the call that the channel makes when it has `value`.
    fn multiply(&self, top: &mut DAffine3, value: f64) {
        let axis = self.axis.as_dvec3();
        match self.motion {
            Motion::Translate => top.translation += top.matrix3 * (axis * value),
            Motion::Rotate if value != 0.0 => {
                top.matrix3 *= DMat3::from_axis_angle(axis.normalize(), value.to_radians());
            }
            Motion::Scale => top.matrix3 *= DMat3::from_diagonal(axis * value + 1.0 - axis),
            Motion::Rotate | Motion::Morph => {}
        }
    }
}
