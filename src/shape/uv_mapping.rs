//! Texture coordinates for shapes that have none of their own.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2, Vec3, vec2, vec3};

use super::{Form, Mesh, Shape, Surface};

/// For each face of a cube map, the directions of its right, its bottom and its middle.
const CUBE_FACES: [[Vec3; 3]; 6] = [
    [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X],
    [Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X],
    [Vec3::X, Vec3::Z, Vec3::Y],
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::X, Vec3::NEG_Y, Vec3::Z],
    [Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z],
];

/// How often in a row a triangle may be halved to keep a cube map straight on it.
const MAX_SPLITS: u32 = 6;

/// A point of a triangle, in barycentric coordinates, and its place in the texture.
struct Corner {
    weights: Vec3,
    uv: Vec2,
}

impl Shape {
    /// The shape with a texture on each flat face and around its round side, tiled `repeats` times
    /// across and down. It must be a generated shape that fills the unit cube.
    pub(crate) fn with_uvs(self, repeats: Vec2) -> Self {
        let form = Arc::clone(&self.form);
        self.mapped(|points, _| {
            let normal = (points.y_axis - points.x_axis)
                .cross(points.z_axis - points.x_axis)
                .normalize_or(Vec3::Y);
            let is_flat = match *form {
                Form::Box { .. } => true,
                Form::Cylinder { .. } => normal.y.abs() > 0.5,
                _ => false,
            };
            let corner = |weights: Vec3| {
                let point = points * weights;
                let uv = if is_flat {
                    on_face(point, normal)
                } else {
                    around(point, points * Vec3::ONE, &form)
                };
                Corner {
                    weights,
                    uv: uv * repeats,
                }
            };
            vec![Vec3::AXES.map(corner)]
        })
    }

    /// The shape with a cube map projected onto it from its middle. `place` takes the index of a face, in
    /// OpenGL's order of +X, -X, +Y, -Y, +Z and -Z, and coordinates on it, to those in the texture.
    pub(crate) fn with_cube_uvs(self, place: impl Fn(usize, Vec2) -> Vec2) -> Self {
        let Some(bounds) = self.bounds() else {
            return self;
        };
        let node_to_cube = Mat4::from_scale(bounds.size().max(Vec3::splat(1e-9)).recip())
            * Mat4::from_translation(-bounds.center());
        self.mapped(|points, mesh_to_node| {
            let [a, b, c] = Vec3::AXES
                .map(|weights| (node_to_cube * mesh_to_node).transform_point3(points * weights));
            let mut pieces = Vec::new();
            for (face, axes) in CUBE_FACES.iter().enumerate() {
                let to_face = Mat3::from_cols(axes[0], axes[1], axes[2]).transpose()
                    * Mat3::from_cols(a, b, c);
                let corner = |weights: Vec3| {
                    let point = to_face * weights;
                    let on_face =
                        (point.truncate() / point.z.max(1e-9)).clamp(Vec2::NEG_ONE, Vec2::ONE);
                    Corner {
                        weights,
                        uv: place(face, (on_face + 1.0) / 2.0),
                    }
                };
                pieces.extend(
                    pieces_on_face(to_face)
                        .into_iter()
                        .flat_map(|piece| subdivided(piece, to_face, MAX_SPLITS))
                        .map(|piece| piece.map(corner)),
                );
            }
            pieces
        })
    }

    /// Each triangle gets its own vertices, since coordinates differ across a seam. `pieces` is given
    /// its corners as columns, and the matrix of its mesh, and gives the triangles that replace it.
    fn mapped(mut self, pieces: impl Fn(Mat3, Mat4) -> Vec<[Corner; 3]>) -> Self {
        let mapped = |(surface, (old, _, mesh_to_node)): (&Surface, (&Mesh, _, Mat4))| {
            let mut mesh = Mesh::default();
            for triangle in &old.triangles {
                let [points, normals] = [&old.positions, &old.normals].map(|all| {
                    let [a, b, c] = triangle.map(|vertex| all[vertex as usize]);
                    Mat3::from_cols(a, b, c)
                });
                for piece in pieces(points, mesh_to_node) {
                    let vertices = piece.map(|Corner { weights, uv }| {
                        mesh.uvs.push(uv);
                        mesh.add_vertex(points * weights, normals * weights)
                    });
                    mesh.triangles.push(vertices);
                }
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

/// The part of a triangle that projects onto one face of a cube, by Sutherland and Hodgman's clipping.
/// It is in barycentric coordinates, which `to_face` takes to the axes of that face.
fn pieces_on_face(to_face: Mat3) -> Vec<[Vec3; 3]> {
    let mut polygon = Vec3::AXES.to_vec();
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
        let (inside, mut clipped) = (
            |point: Vec3| (Vec3::Z - side).dot(to_face * point),
            Vec::new(),
        );
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            if inside(from) >= 0.0 {
                clipped.push(from);
            }
            if inside(from) * inside(to) < 0.0 {
                clipped.push(from.lerp(to, inside(from) / (inside(from) - inside(to))));
            }
        }
        polygon = clipped;
    }
    (2..polygon.len())
        .map(|last| [polygon[0], polygon[last - 1], polygon[last]])
        // The determinant is the piece's share of the area. A triangle that only touches the face has none.
        .filter(|&[a, b, c]| Mat3::from_cols(a, b, c).determinant() > 1e-5)
        .collect()
}

/// The projection is not linear, but the GPU interpolates as if it were, which bends a texture on a
/// long triangle. This halves the edge whose middle is furthest off, until all are close enough.
fn subdivided(piece: [Vec3; 3], to_face: Mat3, splits_left: u32) -> Vec<[Vec3; 3]> {
    if splits_left == 0 {
        return vec![piece];
    }
    let error = |[from, to, _]: [Vec3; 3]| {
        let [from, to] = [to_face * from, to_face * to];
        let projected = |point: Vec3| point / point.z;
        projected(from + to).distance(projected(from).midpoint(projected(to)))
    };
    let [a, b, c] = piece;
    let worst = [[a, b, c], [b, c, a], [c, a, b]]
        .into_iter()
        .map(|corners| (error(corners), corners))
        .max_by(|(one, _), (other, _)| one.total_cmp(other));
    match worst {
        Some((error, [a, b, c])) if error > 0.005 => [[a, a.midpoint(b), c], [a.midpoint(b), b, c]]
            .into_iter()
            .flat_map(|half| subdivided(half, to_face, splits_left - 1))
            .collect(),
        _ => vec![piece],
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
    // A robot's cylinder is turned so that its axis is Z, but its sphere is not.
    let [point, middle] = [point, middle].map(|point| match form {
        Form::Sphere { .. } => vec3(point.x, point.z, -point.y),
        _ => point,
    });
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_texture_repeats_on_each_face() {
        let mapped = Shape::cuboid(Vec3::ONE).with_uvs(vec2(3.0, 2.0));
        let uvs = mapped.surfaces[0].mesh.uvs.iter().copied();
        assert_eq!(uvs.clone().reduce(Vec2::min), Some(Vec2::ZERO));
        assert_eq!(uvs.reduce(Vec2::max), Some(vec2(3.0, 2.0)));
    }

    #[test]
    fn a_cube_map_on_a_sphere_has_no_torn_seam() {
        // The faces lie in a row, with a gap between them.
        let sphere = Shape::globe(Vec3::ONE, 7, 5);
        let mapped = (sphere.clone()).with_cube_uvs(|face, uv| uv + vec2(2.0 * face as f32, 0.0));
        let mesh = &mapped.surfaces[0].mesh;
        let middle = sphere.bounds().unwrap().center();
        let size = sphere.bounds().unwrap().size();
        for (&position, uv) in mesh.positions.iter().zip(&mesh.uvs) {
            let face = ((uv.x + 0.5) / 2.0) as usize;
            let [s, t] = [uv.x - 2.0 * face as f32, uv.y].map(|place| 2.0 * place - 1.0);
            // OpenGL's table of cube map faces, read backwards.
            let direction = [
                vec3(1.0, -t, -s),
                vec3(-1.0, -t, s),
                vec3(s, 1.0, t),
                vec3(s, -1.0, -t),
                vec3(s, -t, 1.0),
                vec3(-s, -t, -1.0),
            ][face];
            let wanted = ((position - middle) / size).normalize();
            assert!(direction.normalize().abs_diff_eq(wanted, 1e-4), "{uv}");
        }

        let area = |mesh: &Mesh| -> f32 {
            let of = |triangle: &[u32; 3]| {
                let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
                (b - a).cross(c - a).length() / 2.0
            };
            mesh.triangles.iter().map(of).sum()
        };
        assert!((area(mesh) - area(&sphere.surfaces[0].mesh)).abs() < 1e-3);
    }
}
