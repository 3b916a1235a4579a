//! Texture coordinates for generated shapes, which have none of their own.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3, vec2};

use super::{Form, Mesh, Shape, Surface};

impl Shape {
    /// The shape with a whole texture on each flat face, and one wrapped around its round side.
    /// It must be a generated shape that fills the unit cube.
    pub(crate) fn with_uvs(mut self) -> Self {
        let mapped = |surface: &Surface| Surface {
            mesh: Arc::new(mapped(&surface.mesh, &self.form)),
            ..surface.clone()
        };
        self.surfaces = self.surfaces.iter().map(mapped).collect();
        self
    }
}

/// Each triangle gets its own vertices, since coordinates differ across a seam.
fn mapped(old: &Mesh, form: &Form) -> Mesh {
    let mut mesh = Mesh::default();
    for corners in &old.triangles {
        let points = corners.map(|corner| old.positions[corner as usize]);
        let normal = (points[1] - points[0])
            .cross(points[2] - points[0])
            .normalize_or(Vec3::Y);
        let is_flat = match form {
            Form::Box { .. } => true,
            Form::Cylinder { .. } => normal.y.abs() > 0.5,
            _ => false,
        };
        let middle = points.iter().sum();
        let uv = |point| {
            if is_flat {
                on_face(point, normal)
            } else {
                around(point, middle, form)
            }
        };
        mesh.uvs.extend(points.map(uv));
        let vertices = corners.map(|corner| {
            mesh.add_vertex(old.positions[corner as usize], old.normals[corner as usize])
        });
        mesh.triangles.push(vertices);
    }
    mesh.finished()
}

/// Seen from outside, the picture is upright with Z up, as a robot's parts are.
fn on_face(point: Vec3, normal: Vec3) -> Vec2 {
    let up = if normal.z.abs() > 0.5 {
        Vec3::Y
    } else {
        Vec3::Z
    };
    vec2(point.dot(up.cross(normal)), -point.dot(up)) + 0.5
}

/// Longitude and height. The longitude is the one nearest to that of the triangle's `middle`, so
/// that no triangle spans the seam.
fn around(point: Vec3, middle: Vec3, form: &Form) -> Vec2 {
    let [own, middle] = [point, middle].map(|point| vec2(point.z, point.x));
    let longitude = middle.to_angle()
        + if own == Vec2::ZERO {
            0.0
        } else {
            middle.angle_to(own)
        };
    let down = match form {
        Form::Sphere { .. } => (2.0 * point.y).clamp(-1.0, 1.0).acos() / PI,
        _ => 0.5 - point.y,
    };
    vec2(longitude / TAU + 0.5, down)
}
