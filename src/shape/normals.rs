//! Computes vertex normals from triangles, with a crease angle.

use glam::Vec3;

use super::Mesh;

/// The most faces that are blended at one point, so that a huge fan does not take quadratic time.
const MAX_BLENDED: usize = 64;

impl Mesh {
    /// Gives each corner the mean normal of the faces that meet there within `degrees` of its own.
    /// Faces meet where their corners coincide, whether or not they share a vertex.
    pub(crate) fn creased(self, degrees: f32) -> Self {
        let threshold = degrees.to_radians().cos() - 1e-5;
        let vertices = self.triangles.as_flattened();
        let position = |corner: usize| self.positions[vertices[corner] as usize];
        let face_normal = |face: usize| {
            let [a, b, c] = [0, 1, 2].map(|corner| position(face * 3 + corner).as_dvec3());
            (b - a).cross(c - a).normalize_or_zero().as_vec3()
        };
        let faces: Vec<Vec3> = (0..self.triangles.len()).map(face_normal).collect();
        // Weighting by angle makes the result independent of how a face was triangulated.
        let angle = |corner: usize| {
            let edge = |step: usize| {
                (position(corner / 3 * 3 + (corner + step) % 3) - position(corner))
                    .normalize_or_zero()
            };
            edge(1).dot(edge(2)).clamp(-1.0, 1.0).acos()
        };

        // Adding 0 turns -0 into 0, so that both sort together.
        let sort_key = |corner: usize| (position(corner) + 0.0).to_array().map(f32::to_bits);
        let mut corners: Vec<([u32; 3], u32)> = (0..vertices.len())
            .map(|corner| (sort_key(corner), corner as u32))
            .collect();
        corners.sort_unstable();

        // For each new vertex: the old one that it is a copy of, and its normal.
        let (mut sources, mut normals) = (Vec::<u32>::new(), Vec::<Vec3>::new());
        let mut triangles = self.triangles.clone();
        let mut blended = Vec::new();
        for coincident in corners.chunk_by(|a, b| a.0 == b.0) {
            let some = coincident
                .iter()
                .step_by(coincident.len().div_ceil(MAX_BLENDED));
            blended.clear();
            blended.extend(
                some.map(|&(_, corner)| (faces[corner as usize / 3], angle(corner as usize))),
            );
            let first_here = sources.len();
            for corner in coincident.iter().map(|&(_, corner)| corner as usize) {
                let own = faces[corner / 3];
                let near = blended
                    .iter()
                    .filter(|(face, _)| face.dot(own) >= threshold);
                let sum: Vec3 = near.map(|&(face, angle)| face * angle).sum();
                let normal = sum.normalize_or(own.normalize_or(Vec3::Y));
                let same = |&vertex: &usize| {
                    normals[vertex].abs_diff_eq(normal, 1e-5)
                        && self.are_alike(sources[vertex] as usize, vertices[corner] as usize)
                };
                let existing = (first_here..sources.len()).take(MAX_BLENDED).find(same);
                triangles[corner / 3][corner % 3] = existing.unwrap_or_else(|| {
                    sources.push(vertices[corner]);
                    normals.push(normal);
                    sources.len() - 1
                }) as u32;
            }
        }
        Self {
            normals,
            triangles,
            ..self.select(&sources)
        }
        .finished()
    }
}
