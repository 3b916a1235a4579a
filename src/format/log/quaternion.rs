//! The order of a quaternion's four numbers, which files do not state.

use std::fmt;

use glam::{DQuat, DVec3, DVec4};

use super::Place;
use crate::figure::EulerAxes;
use crate::format::Loader;

/// The order of a quaternion's numbers in a row. It displays as `xyzw` or `wxyz`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum QuaternionOrder {
    /// With w last, as in ROS and SciPy.
    Xyzw,
    /// With w first, as in MuJoCo and Isaac.
    Wxyz,
}

impl fmt::Display for QuaternionOrder {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(Self::NAMED[*self as usize].0)
    }
}

impl QuaternionOrder {
    pub(crate) const NAMED: [(&str, Self); 2] = [("xyzw", Self::Xyzw), ("wxyz", Self::Wxyz)];

    /// The rotation, unless the numbers are all 0 or one is not finite.
    pub(crate) fn rotation(self, [a, b, c, d]: [f64; 4]) -> Option<DQuat> {
        let xyzw = if self == Self::Xyzw {
            [a, b, c, d]
        } else {
            [b, c, d, a]
        };
        DVec4::from(xyzw).try_normalize().map(DQuat::from_vec4)
    }

    /// The yaw, pitch and roll of each of `rows`, as near as can be to those before it, from `start` on.
    /// A row that is no rotation holds them.
    pub(super) fn angles(
        self,
        rows: impl Iterator<Item = [f64; 4]>,
        start: DVec3,
    ) -> impl Iterator<Item = DVec3> {
        rows.scan(start, move |last, row| {
            if let Some(rotation) = self.rotation(row) {
                *last = EulerAxes::YAW_PITCH_ROLL.angles(rotation, *last);
            }
            Some(*last)
        })
    }

    /// The mean height of the Z axis under the rotations of `rows`.
    fn uprightness(self, rows: &[[f64; 4]]) -> f64 {
        let heights: Vec<f64> = rows
            .iter()
            .filter_map(|&row| self.rotation(row))
            .map(|rotation| (rotation * DVec3::Z).z)
            .collect();
        heights.iter().sum::<f64>() / heights.len().max(1) as f64
    }
}

/// How the order of a motion's quaternions is found.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OrderRule {
    /// Each column says which number it is.
    Named,
    /// Its writer puts w first, unless the user says otherwise.
    WFirst,
    /// As `WFirst`, with a warning if the other order looks more likely.
    Qpos,
    /// It is the order in which the base is more upright, unless the user says otherwise.
    Guess,
}

impl OrderRule {
    /// The order, given the quaternion of the base in each row, if there is one.
    pub(crate) fn order(
        self,
        base: &[[f64; 4]],
        place: Place<'_>,
        loader: &mut Loader,
    ) -> QuaternionOrder {
        use QuaternionOrder::{Wxyz, Xyzw};
        /// `0 0 0 1` is upright both ways, so the scores of a straight walk differ only by its sway.
        const MARGIN: f64 = 0.1;
        let lead_of_wxyz = || Wxyz.uprightness(base) - Xyzw.uprightness(base);
        match (self, loader.options.quaternion) {
            (Self::Named, _) => Xyzw,
            (_, Some(given)) => given,
            (Self::WFirst, None) => Wxyz,
            (Self::Qpos, None) => {
                if lead_of_wxyz() < -MARGIN {
                    let cause = "the base's quaternion is read with w first, as in qpos, but would be more upright with w last";
                    loader
                        .warn(|| place(cause.into(), "if w is last, add --quaternion xyzw".into()));
                }
                Wxyz
            }
            (Self::Guess, None) => {
                let order = if lead_of_wxyz() > MARGIN { Wxyz } else { Xyzw };
                let cure = format!(
                    "confirm that with --quaternion {order}, or give the other order if the base is turned wrongly"
                );
                loader.warn(|| {
                    place(
                        format!("the order of the base's quaternion is guessed to be {order}"),
                        cure,
                    )
                });
                order
            }
        }
    }
}
