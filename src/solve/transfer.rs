//! Copies motion from joint to joint, with no solver, whatever the axes of the two joints.
//!
//! An *alignment* is the rotation, or the reflection, that lays a part of the target's stance on
//! the same part of the source's.

use glam::{DMat3, DQuat, DVec3};

use crate::anatomy::Stance;
use crate::figure::{
    ChannelId, Figure, Motion, NodeId, Pose, nearest_angle, rotation_of, twist_angle,
};

#[derive(Default)]
pub(super) struct Transfer {
    sums: Vec<Sum>,
    turns: Vec<Turn>,
}

/// A target channel that is `base` plus some source channels, each times a factor.
struct Sum {
    target: ChannelId,
    base: f64,
    terms: Vec<(ChannelId, f64)>,
}

/// A target joint whose rotation is `before`, times a source joint's rotation, times `after`.
struct Turn {
    joints: [NodeId; 2],
    before: DMat3,
    after: DMat3,
}

/// Two joints that correspond, the target's first, and how their stances are aligned.
#[derive(Clone, Copy)]
pub(super) struct Partners {
    pub(super) joints: [NodeId; 2],
    /// The alignment of what the joints hang from.
    pub(super) above: DMat3,
    /// The alignment of what they move.
    pub(super) below: DMat3,
}

impl Partners {
    /// The matrices that take the rotation of the source's channels to the target's. The first also
    /// takes vectors from the frame of the source's channels to the target's.
    pub(super) fn conversions(self, stances: [&Stance; 2]) -> [DMat3; 2] {
        let [target, source] = [0, 1].map(|own| {
            let (stance, joint) = (stances[own], self.joints[own]);
            [parent_frame(stance, joint), stance.world[joint].matrix3]
                .map(|matrix| DMat3::from_quat(rotation_of(matrix)) * handedness(matrix))
        });
        [
            target[0].transpose() * self.above.transpose() * source[0],
            source[1].transpose() * self.below * target[1],
        ]
    }
}

/// The mirror that `rotation_of` leaves out of `matrix`, if there is one.
fn handedness(matrix: DMat3) -> DMat3 {
    DMat3::from_diagonal(DVec3::ONE.with_x(matrix.determinant().signum()))
}

/// The matrix before the channels of `joint`.
fn parent_frame(stance: &Stance, joint: NodeId) -> DMat3 {
    let node = &stance.figure()[joint];
    let parent = node.parent().map(|own| stance.world[own].matrix3);
    parent.unwrap_or(DMat3::IDENTITY) * node.precise_placement().matrix3
}

impl Transfer {
    /// Makes the target joint turn as the source joint does.
    pub(super) fn add_rotation(
        &mut self,
        figures: [&Figure; 2],
        joints: [NodeId; 2],
        [before, after]: [DMat3; 2],
    ) {
        let [targets, sources] =
            [0, 1].map(|at| Vec::from_iter(figures[at].rotations_of(joints[at])));
        // An axis of rotation reverses in a mirror.
        let cosine = |(&target, &source): (&ChannelId, &ChannelId)| {
            let axis = before * figures[1][source].axis().as_dvec3() * before.determinant();
            axis.dot(figures[0][target].axis().as_dvec3())
        };
        let cosines: Vec<f64> = targets.iter().zip(&sources).map(cosine).collect();
        let is_alike = match targets.len() {
            count if count != sources.len() => false,
            ..3 => cosines.iter().all(|own| own.abs() > 0.7),
            _ => {
                cosines.iter().all(|own| own.abs() > 1.0 - 1e-12)
                    && (before * after).abs_diff_eq(DMat3::IDENTITY, 1e-6)
            }
        };
        if is_alike {
            for ((&target, &source), cosine) in targets.iter().zip(&sources).zip(cosines) {
                self.add_channel(target, source, cosine.signum());
            }
        } else if !targets.is_empty() {
            self.turns.push(Turn {
                joints,
                before,
                after,
            });
        }
    }

    /// Makes the target joint move from its rest as the source joint does, `scale` times as far in
    /// the world. `before` is the first of the partners' conversions.
    pub(super) fn add_translation(
        &mut self,
        stances: [&Stance; 2],
        joints: [NodeId; 2],
        before: DMat3,
        scale: f64,
    ) {
        let [targets, sources] = [0, 1].map(|at| {
            let (figure, frame) = (stances[at].figure(), parent_frame(stances[at], joints[at]));
            let slides = figure[joints[at]].channels();
            let slides = slides.filter(|&id| figure[id].motion() == Motion::Translate);
            let with_step = |id: ChannelId| {
                let axis = figure[id].axis().as_dvec3();
                (id, figure[id].rest(), axis, (frame * axis).length())
            };
            Vec::from_iter(slides.map(with_step))
        });
        for &(target, rest, axis, unit) in targets.iter().filter(|(.., unit)| *unit > 0.0) {
            let mut sum = Sum {
                target,
                base: rest,
                terms: Vec::new(),
            };
            for &(source, source_rest, source_axis, source_unit) in &sources {
                let factor = axis.dot(before * source_axis) * scale * source_unit / unit;
                sum.base -= factor * source_rest;
                sum.terms.push((source, factor));
            }
            self.sums.push(sum);
        }
    }

    /// Makes `target` the value of `source`, times `factor`.
    pub(super) fn add_channel(&mut self, target: ChannelId, source: ChannelId, factor: f64) {
        self.sums.push(Sum {
            target,
            base: 0.0,
            terms: vec![(source, factor)],
        });
    }

    /// Leaves this joint of the `target` alone.
    pub(super) fn remove(&mut self, target: &Figure, joint: NodeId) {
        self.sums.retain(|own| target.joint_of(own.target) != joint);
        self.turns.retain(|own| own.joints[0] != joint);
    }

    /// The channels that it writes.
    pub(super) fn channels(&self, target: &Figure) -> Vec<ChannelId> {
        let turned = self
            .turns
            .iter()
            .flat_map(|own| target.rotations_of(own.joints[0]));
        let all = self.sums.iter().map(|own| own.target).chain(turned);
        all.filter(|&id| target[id].leader.is_none()).collect()
    }

    /// Writes the copies into `target`, whatever its limits. Angles stay near those that it has.
    pub(super) fn apply(&self, source: &Pose, target: &mut Pose) {
        let figure = target.figure().clone();
        target.change(|_, values| {
            for sum in &self.sums {
                let terms = sum
                    .terms
                    .iter()
                    .map(|&(id, factor)| factor * source.get(id));
                values[sum.target.index()] = sum.base + terms.sum::<f64>();
            }
            for turn in &self.turns {
                let own = DMat3::from_quat(source.joint_rotation(turn.joints[1]));
                let rotation = DQuat::from_mat3(&(turn.before * own * turn.after));
                write_rotation(&figure, turn.joints[0], rotation.normalize(), values);
            }
        });
    }
}

/// Gives `joint` this `rotation`. A joint without Euler angles gets the part about each of its axes.
fn write_rotation(figure: &Figure, joint: NodeId, mut rotation: DQuat, values: &mut [f64]) {
    if let Some(ball) = figure.free_ball(joint) {
        return ball.set(rotation, values);
    }
    if let Some(angles) = figure.euler_angles(joint).next() {
        let rest = angles.channels().map(|id| figure[id].rest());
        return angles.write(angles.axes.angles(rotation, rest.into()), values);
    }
    for id in figure.rotations_of(joint) {
        let (channel, axis) = (&figure[id], figure[id].axis().as_dvec3());
        let degrees = twist_angle(rotation, axis);
        let near = if channel.is_bounded() {
            channel.min().midpoint(channel.max())
        } else {
            values[id.index()]
        };
        values[id.index()] = nearest_angle(degrees, near);
        rotation = DQuat::from_axis_angle(axis, -degrees.to_radians()) * rotation;
    }
}

/// `alignment`, and then the shortest turn that lays the target's bone along the source's.
pub(super) fn aligned(alignment: DMat3, [target, source]: [DVec3; 2]) -> DMat3 {
    match [alignment * target, source].map(DVec3::try_normalize) {
        [Some(from), Some(to)] => DMat3::from_quat(shortest_arc(from, to)) * alignment,
        _ => alignment,
    }
}

/// glam's own takes vectors that are nearly parallel to be so.
fn shortest_arc(from: DVec3, to: DVec3) -> DQuat {
    let axis = from.cross(to).normalize_or(from.any_orthonormal_vector());
    DQuat::from_axis_angle(axis, from.cross(to).length().atan2(from.dot(to)))
}
