//! Rotations as three turns about axes at right angles, in degrees, multiplied in the order listed.
//!
//! Every rotation has two such triples, and each angle may gain whole turns. Choosing the one
//! nearest the previous frame's is what keeps curves continuous.

use glam::{DMat3, DQuat, DVec3, dvec3};

/// Below this cosine of the middle angle, rounding decides how the outer two share their turn.
const LOCKED: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub(super) struct EulerAxes([DVec3; 3]);

impl EulerAxes {
    /// Unless the unit `axes` are not at right angles.
    pub(super) fn new(axes: [DVec3; 3]) -> Option<Self> {
        let volume = axes[0].cross(axes[1]).dot(axes[2]);
        let square = (0..3).all(|axis| axes[axis].dot(axes[(axis + 1) % 3]).abs() < 1e-5);
        (square && volume != 0.0).then_some(Self(axes.map(DVec3::normalize)))
    }

    /// The coordinate axes with these three different indices.
    pub(super) fn of_order(order: [usize; 3]) -> Self {
        Self(order.map(|axis| DVec3::AXES[axis]))
    }

    pub(super) fn rotation(self, degrees: DVec3) -> DQuat {
        (0..3)
            .map(|turn| DQuat::from_axis_angle(self.0[turn], degrees[turn].to_radians()))
            .product()
    }

    /// How near `rotation` is to gimbal lock, from 0 to 1: the sine of the middle angle.
    pub(super) fn lock(self, rotation: DQuat) -> f64 {
        self.0[0].dot(rotation * self.0[2]).abs()
    }

    /// The angles of `rotation` that lie nearest to `near`.
    pub(super) fn angles(self, rotation: DQuat, near: DVec3) -> DVec3 {
        // In this basis the turns are about X, Y and either Z or -Z.
        let [first, second, third] = self.0;
        let basis = DMat3::from_cols(first, second, first.cross(second));
        let turned = basis.transpose() * DMat3::from_quat(rotation) * basis;
        let tip = turned.z_axis;
        let cosine = tip.y.hypot(tip.z);
        let about_x = if cosine < LOCKED {
            near.x.to_radians()
        } else {
            (-tip.y).atan2(tip.z)
        };
        let rest = DMat3::from_rotation_x(-about_x) * turned;
        let about_y = rest.z_axis.x.atan2(rest.z_axis.z);
        let about_z = rest.x_axis.y.atan2(rest.y_axis.y) * basis.z_axis.dot(third).signum();
        let angles = dvec3(about_x, about_y, about_z).map(f64::to_degrees);

        let (one, other) = (unwrapped(angles, near), unwrapped(twin(angles), near));
        if one.distance(near) <= other.distance(near) {
            one
        } else {
            other
        }
    }
}

/// The other triple of the same rotation.
pub(super) fn twin(degrees: DVec3) -> DVec3 {
    dvec3(degrees.x + 180.0, 180.0 - degrees.y, degrees.z + 180.0)
}

/// `degrees` with the whole turns that bring it nearest to `near`.
pub(super) fn unwrapped_angle(degrees: f64, near: f64) -> f64 {
    degrees - 360.0 * ((degrees - near) / 360.0).round_ties_even()
}

pub(super) fn unwrapped(degrees: DVec3, near: DVec3) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|turn| unwrapped_angle(degrees[turn], near[turn])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_come_back_for_any_axes_and_in_gimbal_lock() {
        let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
        for axes in [[x, y, z], [z, x, y], [z, y, x], [-y, x, z], [x, -z, -y]] {
            let axes = EulerAxes::new(axes).unwrap();
            for want in [
                dvec3(10.0, 20.0, 30.0),
                dvec3(400.0, 130.0, -200.0),
                dvec3(25.0, 90.0, -70.0),
                dvec3(25.0, -90.0, 170.0),
            ] {
                let got = axes.angles(axes.rotation(want), want + dvec3(0.0, 5.0, -5.0));
                assert!(got.abs_diff_eq(want, 1e-6), "{axes:?}: {got} != {want}");
            }
        }
    }
}
