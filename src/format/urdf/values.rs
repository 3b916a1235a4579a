//! The vectors and origins that all parts of a URDF are made of.

use glam::{DQuat, DVec3, DVec4, EulerRot};

use crate::file::Diagnostic;
use crate::file::xml::Tag;

pub(super) fn vector(element: &Tag, attribute: &str) -> Result<Option<DVec3>, Diagnostic> {
    Ok(element.array(attribute)?.map(DVec3::from))
}

/// An `origin`: `T(xyz) * Rz(yaw) * Ry(pitch) * Rx(roll)`. URDF 1.1 may give the rotation as a
/// quaternion.
#[derive(Default)]
pub(super) struct Origin {
    pub(super) xyz: DVec3,
    /// Roll, pitch and yaw, in radians.
    pub(super) rpy: DVec3,
}

impl Origin {
    pub(super) fn rotation(&self) -> DQuat {
        DQuat::from_euler(EulerRot::ZYX, self.rpy.z, self.rpy.y, self.rpy.x)
    }

    pub(super) fn of(owner: &Tag) -> Result<Self, Diagnostic> {
        let Some(origin) = owner.child("origin") else {
            return Ok(Self::default());
        };
        let rpy = match (
            vector(origin, "rpy")?,
            &origin.numbers("quat_xyzw", &[4])?[..],
        ) {
            (rpy, []) => rpy.unwrap_or_default(),
            (None, xyzw) => {
                let no_length = || {
                    origin.fault_in(
                        "quat_xyzw",
                        "this quaternion has no length",
                        "for no rotation, write 0 0 0 1",
                    )
                };
                let unit = DVec4::from_slice(xyzw)
                    .try_normalize()
                    .ok_or_else(no_length)?;
                let (yaw, pitch, roll) = DQuat::from_vec4(unit).to_euler(EulerRot::ZYX);
                DVec3::new(roll, pitch, yaw)
            }
            (Some(_), _) => {
                return Err(origin.fault(
                    "this <origin> has both rpy and quat_xyzw",
                    "remove one of the two",
                ));
            }
        };
        Ok(Self {
            xyz: vector(origin, "xyz")?.unwrap_or_default(),
            rpy,
        })
    }
}
