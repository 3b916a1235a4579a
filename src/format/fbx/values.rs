//! ufbx's vectors and matrices as glam's.

use glam::{DQuat, DVec3, DVec4, Mat4, Vec3, dvec3, dvec4};

use crate::figure::Trs;

fn precise(vector: ufbx::Vec3) -> DVec3 {
    dvec3(vector.x, vector.y, vector.z)
}

pub(super) fn vec3(vector: ufbx::Vec3) -> Vec3 {
    precise(vector).as_vec3()
}

pub(super) fn rgb(color: ufbx::Vec4) -> Vec3 {
    dvec3(color.x, color.y, color.z).as_vec3()
}

pub(super) fn trs(transform: ufbx::Transform) -> Trs {
    let ufbx::Quat { x, y, z, w } = transform.rotation;
    Trs {
        translation: precise(transform.translation),
        rotation: DQuat::from_vec4(dvec4(x, y, z, w).normalize_or(DVec4::W)),
        scale: precise(transform.scale),
    }
}

pub(super) fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ];
    glam::DMat4::from_cols_array_2d(&columns).as_mat4()
}
