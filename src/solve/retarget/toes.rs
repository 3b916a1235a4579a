//! Bends a target's toes against the floor, if the source has none to show how.

use glam::{DQuat, DVec3};

use crate::anatomy::{Foot, Stance};
use crate::figure::{EulerAngles, Linkage, NodeId, Pose, rotation_of};
use crate::solve::footing::smoothstep;

/// Without a node at their tip, toes are taken to be this fraction of the foot's length.
const USUAL_LENGTH: f64 = 0.45;

/// The bend fades out as the foot rises by this many toe lengths, so that the toes never snap back.
const FADE: f64 = 4.0;

pub(super) struct Toes {
    joint: NodeId,
    pub(super) ball: EulerAngles,
    /// The rotation that takes X, Y and Z to the foot's left, up and front, in the joint's coordinates.
    axes: DQuat,
    length: f64,
}

impl Toes {
    /// `normal` is that of the sole in the stance.
    pub(super) fn of(foot: &Foot, stance: &Stance, normal: DVec3) -> Option<Self> {
        let (figure, world, joint) = (stance.figure(), &stance.world, foot.toe_joint?);
        let tip = figure[joint].children().first();
        let length = tip.map(|&own| world.position(own).distance(world.position(joint)));
        Some(Self {
            joint,
            ball: figure.free_ball(joint)?,
            axes: world.rotation(joint).inverse() * foot.axes(stance, normal),
            length: length.unwrap_or(USUAL_LENGTH * foot.span(stance).length()),
        })
    }

    /// Lifts the tip in `pose`, which `world` is in, to the `height` that the joint stands at.
    pub(super) fn keep_above(&self, pose: &mut Pose, world: &Linkage, up: DVec3, height: f64) {
        let room = (world.position(self.joint).dot(up) - height) / self.length;
        let axes = world.rotation(self.joint) * self.axes;
        let dip = (-up.dot(axes * DVec3::Z)).clamp(0.0, 1.0).asin();
        let radians = dip * (1.0 - smoothstep((room / FADE).clamp(0.0, 1.0)));
        if radians > 0.0 {
            let parent = rotation_of(
                world
                    .frame_of(pose.figure(), self.ball.channels()[0])
                    .matrix3,
            );
            let lift = DQuat::from_scaled_axis(parent.inverse() * axes * DVec3::NEG_X * radians);
            pose.change(|_, values| self.ball.set(lift * self.ball.rotation_in(values), values));
        }
    }
}
