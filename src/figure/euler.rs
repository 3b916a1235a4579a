//! Euler angles: a rotation as the product of three axis rotations, in the order listed.
//!
//! Every rotation has two triples of angles, and each angle may gain a multiple of 360. Choosing
//! the triple that is nearest to the previous one keeps a curve continuous. Angles are degrees.

use glam::{DMat3, DQuat, DVec3, dvec3};

use super::{ChannelId, Figure, Motion, NodeId};

/// This close to gimbal lock, rounding would decide how the outer two angles split their sum.
const GIMBAL_LOCK_TOLERANCE: f64 = 1e-6;
/// Unit axes whose dot product is within this of 0, or of 1, are perpendicular, or parallel.
const AXIS_TOLERANCE: f64 = 1e-5;

/// Three consecutive channels of one joint that form a set of Euler angles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EulerAngles {
    /// The index of the first channel in a pose's values.
    pub(crate) first: usize,
    pub(crate) axes: EulerAxes,
}

impl EulerAngles {
    pub(crate) fn channels(self) -> [ChannelId; 3] {
        [0, 1, 2].map(|index| ChannelId::at(self.first + index))
    }

    pub(crate) fn read(self, values: &[f64]) -> DVec3 {
        DVec3::from_slice(&values[self.first..])
    }

    pub(crate) fn write(self, degrees: DVec3, values: &mut [f64]) {
        degrees.write_to_slice(&mut values[self.first..]);
    }

    pub(crate) fn rotation_in(self, values: &[f64]) -> DQuat {
        self.axes.rotation(self.read(values))
    }

    /// Writes the angles of `rotation` that are nearest to those in `values`.
    pub(crate) fn set(self, rotation: DQuat, values: &mut [f64]) {
        self.write(self.axes.angles(rotation, self.read(values)), values);
    }
}

impl Figure {
    /// The channels of `joint` that rotate it.
    pub(crate) fn rotations_of(&self, joint: NodeId) -> impl Iterator<Item = ChannelId> {
        (self[joint].channels()).filter(|&id| self[id].motion == Motion::Rotate)
    }

    /// The Euler angles of `joint`, if they are all its rotations and have no limits, leaders or
    /// followers, so that any rotation can be written to them.
    pub(crate) fn free_ball(&self, joint: NodeId) -> Option<EulerAngles> {
        let is_free = |id: ChannelId| {
            !self[id].is_limited() && self[id].leader.is_none() && !self.is_leader(id)
        };
        let is_ball =
            self.rotations_of(joint).count() == 3 && self.rotations_of(joint).all(is_free);
        self.euler_angles(joint).next().filter(|_| is_ball)
    }

    /// Each set of Euler angles among the channels of `joint`.
    pub(crate) fn euler_angles(&self, joint: NodeId) -> impl Iterator<Item = EulerAngles> {
        let (mut next, end) = (
            self[joint].channels.start as usize,
            self[joint].channels.end as usize,
        );
        let starting_at = |first: usize| {
            let channels: &[_; 3] = self.channel_list()[first..].first_chunk()?;
            let all_rotate = channels
                .iter()
                .all(|channel| channel.motion == Motion::Rotate);
            let axes = EulerAxes::new(channels.each_ref().map(|channel| channel.axis.as_dvec3()))?;
            all_rotate.then_some(EulerAngles { first, axes })
        };
        std::iter::from_fn(move || {
            let found = (next..end.saturating_sub(2)).find_map(starting_at)?;
            next = found.first + 3;
            Some(found)
        })
    }
}

/// The axes of Euler angles. The second is perpendicular to the other two, which are either
/// perpendicular to each other, as in ZXY, or parallel, as in ZXZ.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EulerAxes([DVec3; 3]);

impl EulerAxes {
    /// The axes of [`Channel::ball`](super::Channel::ball).
    pub(crate) const YAW_PITCH_ROLL: Self = Self([DVec3::Z, DVec3::Y, DVec3::X]);

    /// `None` if the unit `axes` are not those of Euler angles.
    fn new(axes: [DVec3; 3]) -> Option<Self> {
        let [first, second, third] = axes;
        let cosines = [first.dot(second), second.dot(third), first.dot(third)].map(f64::abs);
        let are_euler = cosines[0].max(cosines[1]) < AXIS_TOLERANCE
            && (cosines[2] < AXIS_TOLERANCE || first.cross(third).length() < AXIS_TOLERANCE);
        are_euler.then(|| Self(axes.map(DVec3::normalize)))
    }

    /// The coordinate axes with these three different indices.
    pub(crate) fn of_order(order: [usize; 3]) -> Self {
        Self(order.map(|axis| DVec3::AXES[axis]))
    }

    fn repeats_an_axis(self) -> bool {
        self.0[0].dot(self.0[2]).abs() > 0.5
    }

    pub(crate) fn rotation(self, degrees: DVec3) -> DQuat {
        (0..3)
            .map(|index| DQuat::from_axis_angle(self.0[index], degrees[index].to_radians()))
            .product()
    }

    /// The angles of the rotation at parameter `t` on the shortest arc from `from` to `to`. Of the
    /// equivalent triples, it is the one nearest to `from`.
    pub(crate) fn slerp(self, from: DVec3, to: DVec3, t: f64) -> DVec3 {
        self.angles(self.rotation(from).slerp(self.rotation(to), t), from)
    }

    /// How near `rotation` is to gimbal lock, where the first and third axes line up: 0 to 1.
    pub(crate) fn nearness_to_lock(self, rotation: DQuat) -> f64 {
        self.0[0].dot(rotation * self.0[2]).abs()
    }

    /// The angles of `rotation` that lie nearest to `near`.
    pub(crate) fn angles(self, rotation: DQuat, near: DVec3) -> DVec3 {
        // In this basis the rotations are about X, then Y, and then plus or minus Z or X.
        let [first, second, third] = self.0;
        let basis = DMat3::from_cols(first, second, first.cross(second));
        let rotation = basis.transpose() * DMat3::from_quat(rotation) * basis;
        let third = basis.transpose() * third;

        // The last rotation fixes its own axis, so where that axis ends up gives the first angle.
        let moved = rotation * third;
        let first_angle = if moved.y.hypot(moved.z) < GIMBAL_LOCK_TOLERANCE {
            near.x.to_radians()
        } else {
            (-moved.y).atan2(moved.z)
        };
        let rest = DMat3::from_rotation_x(-first_angle) * rotation;
        let angle_about =
            |axis: DVec3, from: DVec3, to: DVec3| axis.dot(from.cross(to)).atan2(from.dot(to));
        let second_angle = angle_about(DVec3::Y, third, rest * third);
        // The second rotation does not move Y, so only the third moves it under the inverse.
        let third_angle = angle_about(third, rest.transpose().y_axis, DVec3::Y);

        let angles = dvec3(first_angle, second_angle, third_angle).map(f64::to_degrees);
        let (one, other) = (nearest_angles(angles, near), self.alternate(angles, near));
        if one.distance(near) <= other.distance(near) {
            one
        } else {
            other
        }
    }

    /// The other triple of the same rotation, shifted by multiples of 360 to lie nearest to `near`.
    pub(crate) fn alternate(self, degrees: DVec3, near: DVec3) -> DVec3 {
        let middle = if self.repeats_an_axis() {
            -degrees.y
        } else {
            180.0 - degrees.y
        };
        nearest_angles(dvec3(degrees.x + 180.0, middle, degrees.z + 180.0), near)
    }
}

/// `degrees` plus the multiple of 360 that brings it nearest to `near`.
pub(crate) fn nearest_angle(degrees: f64, near: f64) -> f64 {
    degrees - 360.0 * ((degrees - near) / 360.0).round_ties_even()
}

/// The part of `rotation` that is about the unit `axis`, in degrees from -180 to 180.
pub(crate) fn twist_angle(rotation: DQuat, axis: DVec3) -> f64 {
    nearest_angle(
        2.0 * rotation.xyz().dot(axis).atan2(rotation.w).to_degrees(),
        0.0,
    )
}

fn nearest_angles(degrees: DVec3, near: DVec3) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|index| nearest_angle(degrees[index], near[index])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_round_trip_for_any_axes_and_in_gimbal_lock() {
        let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
        for axes in [
            [x, y, z],
            [z, x, y],
            [z, y, x],
            [-y, x, z],
            [x, -z, -y],
            [z, x, z],
            [x, -y, -x],
        ] {
            let axes = EulerAxes::new(axes).unwrap();
            for want in [
                dvec3(10.0, 20.0, 30.0),
                dvec3(400.0, 130.0, -200.0),
                dvec3(25.0, 90.0, -70.0),
                dvec3(25.0, -90.0, 170.0),
                dvec3(25.0, 0.0, -70.0),
                dvec3(25.0, 180.0, 170.0),
            ] {
                let got = axes.angles(axes.rotation(want), want + dvec3(0.0, 5.0, -5.0));
                assert!(got.abs_diff_eq(want, 1e-6), "{axes:?}: {got} != {want}");
            }
        }
    }
}
