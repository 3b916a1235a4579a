//! The channels that carry a whole body through the world.

use glam::{DQuat, DVec3};

use super::jacobian::Variable;
use crate::figure::{ChannelId, EulerAngles, Figure, Linkage, NodeId, Pose, rotation_of};

pub(super) struct Root {
    /// The node whose position counts as the body's.
    anchor: NodeId,
    /// The translations without limits of one joint. Their axes are taken to be perpendicular.
    slides: Vec<ChannelId>,
    ball: Option<EulerAngles>,
    /// Without a ball, the rotations without limits of the joint that slides.
    hinges: Vec<ChannelId>,
    linkage: Linkage,
}

impl Root {
    /// The nearest channels at or above `anchor` that can put it anywhere, and turn it any way.
    pub(super) fn free(figure: &Figure, anchor: NodeId) -> Option<Self> {
        let above = || figure.path_to_root(anchor);
        let joint = above().find(|&own| slides_of(figure, own).count() == 3)?;
        let ball = above().find_map(|own| figure.free_ball(own))?;
        Some(Self::new(figure, anchor, joint, Some(ball)))
    }

    /// The joint at or above `anchor` that travels furthest in `poses`, however few its channels.
    pub(super) fn travelling(poses: &[Pose], anchor: NodeId) -> Option<Self> {
        let figure = poses[0].figure();
        let travel = |joint: NodeId| {
            let distances = slides_of(figure, joint).flat_map(|id| {
                poses
                    .iter()
                    .map(move |own| (own.get(id) - poses[0].get(id)).abs())
            });
            Some((joint, distances.reduce(f64::max)?))
        };
        let joints = figure.path_to_root(anchor).filter_map(travel);
        let (joint, _) = joints.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Self::new(figure, anchor, joint, figure.free_ball(joint)))
    }

    fn new(figure: &Figure, anchor: NodeId, joint: NodeId, ball: Option<EulerAngles>) -> Self {
        let is_hinge = |&id: &ChannelId| ball.is_none() && !figure[id].is_limited();
        Self {
            anchor,
            slides: slides_of(figure, joint).collect(),
            ball,
            hinges: figure.rotations_of(joint).filter(is_hinge).collect(),
            linkage: Linkage::new(&figure.rest_pose(), [anchor]),
        }
    }

    pub(super) fn slides_by(&self, channel: ChannelId) -> bool {
        self.slides.contains(&channel)
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = Variable> {
        let slides = self.slides.iter().copied().map(Variable::Channel);
        slides.chain(self.ball.map(Variable::Ball))
    }

    /// The position and the rotation of the anchor.
    pub(super) fn locate(&mut self, pose: &Pose) -> (DVec3, DQuat) {
        self.linkage.update(pose);
        (
            self.linkage.position(self.anchor),
            self.linkage.rotation(self.anchor),
        )
    }

    /// Turns the body by `turn` and puts its anchor at `position`, as far as the channels allow.
    pub(super) fn place(&mut self, pose: &mut Pose, turn: DQuat, position: DVec3) {
        let figure = pose.figure().clone();
        if turn != DQuat::IDENTITY {
            self.linkage.update(pose);
            pose.change(|_, values| self.turn(&figure, turn, values));
        }
        let shift = position - self.locate(pose).0;
        for &id in &self.slides {
            let axis = self.linkage.frame_of(&figure, id).matrix3 * figure[id].axis().as_dvec3();
            pose.set(id, pose.get(id) + shift.dot(axis) / axis.length_squared());
        }
    }

    fn turn(&self, figure: &Figure, turn: DQuat, values: &mut [f64]) {
        if let Some(ball) = self.ball {
            let parent = rotation_of(self.linkage.frame_of(figure, ball.channels()[0]).matrix3);
            ball.set(
                parent.inverse() * turn * parent * ball.rotation_in(values),
                values,
            );
        }
        for &id in &self.hinges {
            let axis = self.linkage.axis_of(figure, id);
            values[id.index()] += turn.to_scaled_axis().dot(axis).to_degrees();
        }
    }
}

fn slides_of(figure: &Figure, joint: NodeId) -> impl Iterator<Item = ChannelId> {
    let is_free = |&id: &ChannelId| figure[id].is_free_translation() && figure[id].leader.is_none();
    figure[joint].channels().filter(is_free)
}
