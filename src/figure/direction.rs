//! The six directions along the coordinate axes.

use std::fmt;
use std::str::FromStr;

use glam::{Mat3, Mat4, Vec3};

use super::UnknownName;

/// A direction along a coordinate axis, written `x`, `y`, `z`, `-x`, `-y` or `-z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    X,
    Y,
    Z,
    NegX,
    NegY,
    NegZ,
}

impl Direction {
    pub(crate) const ALL: [Self; 6] = [
        Self::X,
        Self::Y,
        Self::Z,
        Self::NegX,
        Self::NegY,
        Self::NegZ,
    ];
    const NAMES: [&str; 6] = ["x", "y", "z", "-x", "-y", "-z"];

    /// The unit vector.
    pub fn vector(self) -> Vec3 {
        [
            Vec3::X,
            Vec3::Y,
            Vec3::Z,
            Vec3::NEG_X,
            Vec3::NEG_Y,
            Vec3::NEG_Z,
        ][self as usize]
    }

    /// The default front for this up axis: the direction that ends up at +Z under the shortest
    /// rotation from up to +Y.
    pub(crate) fn usual_front(self) -> Self {
        match self {
            Self::Z => Self::NegY,
            Self::NegZ => Self::Y,
            _ => Self::Z,
        }
    }

    /// The rotation that takes this up axis to `up`, and its usual front to that one's.
    pub(crate) fn turn_to(self, up: Self) -> glam::DQuat {
        let [from, to] = [self, up].map(|up| up.to_upright(up.usual_front()));
        glam::DQuat::from_mat4(&(to.transpose() * from).as_dmat4()).normalize()
    }

    /// The rotation that takes this direction to +Y, and `front` to +Z.
    pub(crate) fn to_upright(self, front: Self) -> Mat4 {
        let (up, front) = (self.vector(), front.vector());
        Mat4::from_mat3(Mat3::from_cols(up.cross(front), up, front).transpose())
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(Self::NAMES[*self as usize])
    }
}

impl FromStr for Direction {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let position = Self::NAMES
            .iter()
            .position(|name| name.eq_ignore_ascii_case(text.trim_start_matches('+')));
        position
            .map(|position| Self::ALL[position])
            .ok_or_else(|| UnknownName::among("axis", text, Self::NAMES))
    }
}
