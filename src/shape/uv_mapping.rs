//! Texture coordinates for shapes that have none of their own.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, vec2};

use super::{Form, Mesh, Shape, Surface};

impl Shape {
    /// The shape with a whole texture on each flat face, and one wrapped around its round side.
    /// It must be a generated shape that fills the unit cube.
    pub(crate) fn with_uvs(self) -> Self {
        let form = Arc::clone(&self.form);
        self.mapped(|points, _| {
            let normal = (points[1] - points[0])
                .cross(points[2] - points[0])
                .normalize_or(Vec3::Y);
            let is_flat = match *form {
                Form::Box { .. } => true,
                Form::Cylinder { .. } => normal.y.abs() > 0.5,
                _ => false,
            };
            points.map(|point| {
                if is_flat {
                    on_face(point, normal)
                } else {
                    around(point, points.iter().sum(), &form)
                }
            })
        })
    }

    /// The shape with a cube map projected onto it from its middle. `place` takes the index of a face, in
    /// OpenGL's order of +X, -X, +Y, -Y, +Z and -Z, and coordinates on it, to those in the texture.
    pub(crate) fn with_cube_uvs(self, place: impl Fn(usize, Vec2) -> Vec2) -> Self {
        let Some(bounds) = self.bounds() else {
            return self;
        };
        self.mapped(|points, mesh_to_node| {
            let directions = points.map(|point| {
                (mesh_to_node.transform_point3(point) - bounds.center())
                    / bounds.size().max(Vec3::splat(1e-9))
            });
            // A whole triangle takes the face that its middle points to.
            let middle: Vec3 = directions.iter().sum();
            let axis = middle.abs().max_position();
            let face = 2 * axis + usize::from(middle[axis] < 0.0);
            directions.map(|direction| {
                let Vec3 { x, y, z } = direction / direction[axis].abs().max(1e-9);
                let on_face = [
                    vec2(-z, -y),
                    vec2(z, -y),
                    vec2(x, z),
                    vec2(x, -z),
                    vec2(x, -y),
                    vec2(-x, -y),
                ][face];
                place(face, (on_face.clamp(Vec2::NEG_ONE, Vec2::ONE) + 1.0) / 2.0)
            })
        })
    }

    /// Each triangle gets its own vertices, since coordinates differ across a seam. `uvs` is given its
    /// corners, and the matrix of its mesh.
    fn mapped(mut self, uvs: impl Fn([Vec3; 3], Mat4) -> [Vec2; 3]) -> Self {
        let mapped = |(surface, (old, _, mesh_to_node)): (&Surface, (&Mesh, _, Mat4))| {
            let mut mesh = Mesh::default();
            for corners in old
                .triangles
                .iter()
                .map(|corners| corners.map(|corner| corner as usize))
            {
                mesh.uvs.extend(uvs(
                    corners.map(|corner| old.positions[corner]),
                    mesh_to_node,
                ));
                let vertices = corners
                    .map(|corner| mesh.add_vertex(old.positions[corner], old.normals[corner]));
                mesh.triangles.push(vertices);
            }
            Surface {
                mesh: Arc::new(mesh.finished()),
                ..surface.clone()
            }
        };
        self.surfaces = self
            .surfaces
            .iter()
            .zip(self.meshes())
            .map(mapped)
            .collect();
        self
    }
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
