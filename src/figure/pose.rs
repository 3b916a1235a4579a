//! One value for each channel of a figure.

use glam::{DQuat, Mat4};

use super::trs::axis_angle;
use super::{Channel, ChannelId, Figure, NodeId, Transform};
use crate::stack::MatrixStack;

/// A figure with a value for each of its channels: degrees, lengths or scale factors.
#[derive(Clone, Debug)]
pub struct Pose {
    figure: Figure,
    values: Vec<f64>,
}

impl Pose {
    pub(super) fn at_rest(figure: Figure) -> Self {
        let mut pose = Self {
            values: vec![0.0; figure.channels().len()],
            figure,
        };
        pose.reset();
        pose
    }

    /// The figure that is posed.
    #[inline]
    pub fn figure(&self) -> &Figure {
        &self.figure
    }

    /// Every channel's value, in the order of [`Figure::channels`].
    #[inline]
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// One channel's value.
    #[inline]
    pub fn get(&self, channel: ChannelId) -> f64 {
        self.values[channel.index()]
    }

    /// Sets a channel, clamped to its limits, and updates the channels that follow it. A value that
    /// is not finite, as an `f32`, changes nothing, and neither does setting a follower.
    pub fn set(&mut self, channel: ChannelId, value: f64) {
        let clamped = self.figure[channel].clamp(value);
        if value.is_finite() && (clamped as f32).is_finite() {
            self.change(|_, values| values[channel.index()] = clamped);
        }
    }

    /// Puts every channel at rest.
    pub fn reset(&mut self) {
        self.change_from_rest(|_, _| {});
    }

    /// Lets `edit` write values, unchecked, and then updates the followers.
    pub(crate) fn change(&mut self, edit: impl FnOnce(&[Channel], &mut [f64])) {
        edit(self.figure.channel_list(), &mut self.values);
        for &(follower, leader) in &self.figure.tree.followers {
            if let Some(rule) = &self.figure[follower].leader {
                self.values[follower.index()] =
                    rule.multiplier * self.values[leader.index()] + rule.offset;
            }
        }
    }

    /// As `change`, on the rest pose.
    pub(crate) fn change_from_rest(&mut self, edit: impl FnOnce(&[Channel], &mut [f64])) {
        self.values.copy_from_slice(&self.figure.tree.rest);
        self.change(edit);
    }

    /// Each node's `node_to_world` matrix, at its [`NodeId::index`].
    pub fn world_matrices(&self) -> Vec<Mat4> {
        let mut matrices = vec![Mat4::IDENTITY; self.figure.nodes().len()];
        self.traverse(&mut MatrixStack::new(), |node, node_to_world| {
            matrices[node.id().index()] = node_to_world
        });
        matrices
    }

    /// One node's `node_to_world` matrix. It multiplies only the nodes from the root down to this
    /// one; for many nodes, [`world_matrices`](Self::world_matrices) is faster.
    pub fn world_matrix(&self, node: NodeId) -> Mat4 {
        let path: Vec<NodeId> = self.figure.path_to_root(node).collect();
        self.product_of(path.into_iter().rev())
    }

    /// The product of the calls that `channels` make.
    pub(crate) fn channel_matrix(&self, channels: impl Iterator<Item = ChannelId>) -> Mat4 {
        Transform::product(channels.map(|id| self.figure[id].transform(self.get(id))))
    }

    /// The product of the rotations of `joint`.
    pub(crate) fn joint_rotation(&self, joint: NodeId) -> DQuat {
        let turn = |id: ChannelId| axis_angle(self.get(id), self.figure[id].axis().as_dvec3());
        self.figure.rotations_of(joint).map(turn).product()
    }

    /// One node's `node_to_parent` matrix: its placement, times its channels.
    pub fn local_matrix(&self, node: NodeId) -> Mat4 {
        self.product_of([node])
    }
}
