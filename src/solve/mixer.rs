//! Blends poses, and measures how far apart they are.

use glam::DQuat;

use crate::figure::{Channel, ChannelId, EulerAngles, Figure, Motion, Pose, nearest_angle};

/// Euler angles count as one rotation, and all other channels singly.
pub(super) struct Mixer {
    triples: Vec<EulerAngles>,
    singles: Vec<ChannelId>,
}

impl Mixer {
    pub(super) fn of(figure: &Figure) -> Self {
        let joints = figure.depth_first();
        let triples: Vec<EulerAngles> = joints.filter_map(|own| figure.free_ball(own)).collect();
        let is_single = |&id: &ChannelId| {
            figure[id].motion() != Motion::Rotate || figure.free_ball(figure.joint_of(id)).is_none()
        };
        let singles = figure.independent_channels().filter(is_single).collect();
        Self { triples, singles }
    }

    /// Moves `pose` by the fraction `t` of the way from one pose to another. That takes no channel
    /// past a limit that it kept to.
    pub(super) fn offset(&self, pose: &mut Pose, [from, to]: [&Pose; 2], t: f64) {
        pose.change(|channels, values| {
            for &id in &self.singles {
                let (channel, own) = (&channels[id.index()], values[id.index()]);
                let moved = own + t * difference(channel, from.get(id), to.get(id));
                values[id.index()] = moved.clamp(channel.min().min(own), channel.max().max(own));
            }
            for &ball in &self.triples {
                let turn =
                    ball.rotation_in(to.values()) * ball.rotation_in(from.values()).inverse();
                ball.set(
                    DQuat::IDENTITY.slerp(turn, t) * ball.rotation_in(values),
                    values,
                );
            }
        });
    }

    /// The most degrees that any joint turns from one pose to the other.
    pub(super) fn largest_turn(&self, from: &Pose, to: &Pose) -> f64 {
        let figure = from.figure();
        let hinges = (self.singles.iter()).filter(|&&id| figure[id].motion() == Motion::Rotate);
        let hinges = hinges.map(|&id| difference(&figure[id], from.get(id), to.get(id)).abs());
        let balls = self.triples.iter().map(|ball| {
            let [from, to] = [from, to].map(|pose| ball.rotation_in(pose.values()));
            from.angle_between(to).to_degrees()
        });
        hinges.chain(balls).fold(0.0, f64::max)
    }
}

/// `to - from`, the short way round for an angle without limits.
fn difference(channel: &Channel, from: f64, to: f64) -> f64 {
    if channel.motion() == Motion::Rotate && !channel.is_limited() {
        nearest_angle(to, from) - from
    } else {
        to - from
    }
}
