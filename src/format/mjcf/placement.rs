//! Positions and orientations, in each of MJCF's spellings.

use std::ops::Mul;

use glam::{DMat3, DQuat, DVec3, DVec4, Mat4};

use super::classes::Styled;
use crate::figure::Transform;
use crate::file::Diagnostic;
use crate::file::xml::Tag;

const ORIENTATIONS: [&str; 5] = ["quat", "euler", "axisangle", "xyaxes", "zaxis"];

/// A translation times a rotation.
#[derive(Clone, Copy, Default)]
pub(super) struct Placement {
    pub(super) position: DVec3,
    pub(super) rotation: DQuat,
}

impl Mul for Placement {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self {
            position: self.point(inner.position),
            rotation: self.rotation * inner.rotation,
        }
    }
}

impl Placement {
    pub(super) fn at(position: DVec3) -> Self {
        Self {
            position,
            ..Self::default()
        }
    }

    pub(super) fn point(self, point: DVec3) -> DVec3 {
        self.position + self.rotation * point
    }

    pub(super) fn matrix(self) -> Mat4 {
        Mat4::from_rotation_translation(self.rotation.as_quat(), self.position.as_vec3())
    }

    /// The stack calls that make it.
    pub(super) fn calls(self) -> impl Iterator<Item = Transform> {
        let rotation = if self.rotation.w < 0.0 {
            -self.rotation
        } else {
            self.rotation
        };
        let degrees = 2.0 * rotation.xyz().length().atan2(rotation.w).to_degrees();
        let axis = rotation.xyz().try_normalize().filter(|_| degrees > 1e-9);
        Transform::translations(self.position)
            .chain(axis.map(|axis| Transform::Rotate(degrees as f32, axis.as_vec3() + 0.0)))
    }
}

/// How a model writes its angles.
#[derive(Clone, Copy)]
pub(super) struct Angles<'a> {
    pub(super) are_radians: bool,
    /// Three of the letters x, y and z. A small one turns about a moving axis, a capital about a fixed one.
    pub(super) euler_sequence: &'a str,
}

impl Angles<'_> {
    pub(super) fn degrees(self, angle: f64) -> f64 {
        if self.are_radians {
            angle.to_degrees()
        } else {
            angle
        }
    }

    fn turn(self, axis: DVec3, angle: f64) -> DQuat {
        DQuat::from_axis_angle(axis, self.degrees(angle).to_radians())
    }

    pub(super) fn euler(self, angles: DVec3) -> DQuat {
        self.euler_sequence.bytes().zip(angles.to_array()).fold(
            DQuat::IDENTITY,
            |all, (letter, angle)| {
                let turn = self.turn(
                    DVec3::AXES[usize::from(letter.to_ascii_lowercase() - b'x')],
                    angle,
                );
                if letter.is_ascii_lowercase() {
                    all * turn
                } else {
                    turn * all
                }
            },
        )
    }

    /// The `pos` and the orientation of an element.
    pub(super) fn placement(self, element: &Styled<'_>) -> Result<Placement, Diagnostic> {
        let written = |tag| {
            ORIENTATIONS
                .into_iter()
                .find(|name| Tag::attribute(tag, name).is_some())
                .map(|name| (tag, name))
        };
        let rotation = element
            .layers()
            .find_map(written)
            .map(|(tag, name)| self.orientation(tag, name))
            .transpose()?;
        Ok(Placement {
            position: element.array("pos")?.unwrap_or_default().into(),
            rotation: rotation.unwrap_or_default(),
        })
    }

    /// As `placement`, for a geom or a site. If it has a `fromto`, its half length comes too.
    pub(super) fn placement_or_ends(
        self,
        element: &Styled<'_>,
    ) -> Result<(Placement, Option<f64>), Diagnostic> {
        let Some(ends) = element.array::<6>("fromto")? else {
            return Ok((self.placement(element)?, None));
        };
        let (from, to) = (DVec3::from_slice(&ends), DVec3::from_slice(&ends[3..]));
        let rotation =
            z_along(from - to).ok_or_else(|| degenerate(element.holder("fromto"), "fromto"))?;
        Ok((
            Placement {
                position: from.midpoint(to),
                rotation,
            },
            Some(from.distance(to) / 2.0),
        ))
    }

    fn orientation(self, tag: &Tag, attribute: &str) -> Result<DQuat, Diagnostic> {
        let rotation = match attribute {
            "quat" => tag.array(attribute)?.map(from_wxyz),
            "euler" => tag
                .array(attribute)?
                .map(|angles| Some(self.euler(angles.into()))),
            "axisangle" => tag.array(attribute)?.map(|[x, y, z, angle]| {
                Some(self.turn(DVec3::new(x, y, z).try_normalize()?, angle))
            }),
            "zaxis" => tag.array(attribute)?.map(|axis| z_along(axis.into())),
            _ => tag.array::<6>(attribute)?.map(|axes| {
                let x = DVec3::from_slice(&axes).try_normalize()?;
                let y = DVec3::from_slice(&axes[3..])
                    .reject_from_normalized(x)
                    .try_normalize()?;
                Some(DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))))
            }),
        };
        rotation
            .unwrap_or(Some(DQuat::IDENTITY))
            .ok_or_else(|| degenerate(tag, attribute))
    }
}

pub(super) fn degenerate(tag: &Tag, attribute: &str) -> Diagnostic {
    tag.fault_in(
        attribute,
        format!("this {attribute} gives no direction"),
        "use numbers that make a length above 0",
    )
}

/// The rotation of a quaternion of any length but 0.
pub(super) fn from_wxyz([w, x, y, z]: [f64; 4]) -> Option<DQuat> {
    DVec4::new(x, y, z, w).try_normalize().map(DQuat::from_vec4)
}

/// The shortest turn from Z to `direction`. To -Z, it is half a turn about X.
fn z_along(direction: DVec3) -> Option<DQuat> {
    let unit = direction.try_normalize()?;
    let normal = DVec3::Z.cross(unit);
    let axis = if normal.length() < 1e-7 {
        DVec3::X
    } else {
        normal.normalize()
    };
    Some(DQuat::from_axis_angle(axis, normal.length().atan2(unit.z)))
}
