//! Converts the faces that a file lists into a triangle mesh.

use glam::{DVec2, DVec3, Vec2, Vec3, dvec2};

use super::polygon::clip_ears;
use super::{Mesh, ShapeError};

/// A triangle soup: three corners for each triangle, none of them shared.
#[derive(Default)]
pub(crate) struct Corners {
    pub(crate) positions: Vec<Vec3>,
    /// One for each position, or none at all.
    pub(crate) uvs: Vec<Vec2>,
}

impl Corners {
    /// Leaves out triangles that are not finite, as some exporters write for a degenerate face.
    pub(crate) fn into_mesh(mut self) -> Result<Mesh, ShapeError> {
        let finite = self
            .positions
            .as_chunks::<3>()
            .0
            .iter()
            .zip(0u32..)
            .filter(|(corners, _)| corners.iter().all(|corner| corner.is_finite()));
        let triangles = finite
            .map(|(_, index)| [0, 1, 2].map(|corner| 3 * index + corner))
            .collect();
        self.positions
            .iter_mut()
            .filter(|position| !position.is_finite())
            .for_each(|position| *position = Vec3::ZERO);
        self.uvs
            .iter_mut()
            .filter(|uv| !uv.is_finite())
            .for_each(|uv| *uv = Vec2::ZERO);
        Mesh::from_triangles(self.positions, self.uvs, triangles)
    }
}

/// How the corners of a face make triangles.
#[derive(Clone, Copy)]
pub(crate) enum Face {
    Triangles,
    Fan,
    Strip,
}

impl Face {
    /// The corners of the triangles, three by three, for a face of `count` corners.
    pub(crate) fn corners(self, count: usize) -> impl Iterator<Item = usize> {
        let triangles = if matches!(self, Self::Triangles) {
            count / 3
        } else {
            count.saturating_sub(2)
        };
        (0..triangles).flat_map(move |n| match self {
            Self::Triangles => [3 * n, 3 * n + 1, 3 * n + 2],
            Self::Fan => [0, n + 1, n + 2],
            Self::Strip => [n + n % 2, n + 1 - n % 2, n + 2],
        })
    }
}

/// The corners of the triangles, three by three, for a flat polygon that may be concave. `points`
/// has its outline, and then the outline of each hole, starting at the indices in `holes`.
pub(crate) fn polygon_corners(points: &[Vec3], holes: &[usize]) -> Vec<usize> {
    /// Ear clipping can take quadratic time.
    const MAX_CORNERS: usize = 20_000;
    let outline = &points[..holes.first().map_or(points.len(), |&first| first)];
    let fan = || Face::Fan.corners(outline.len()).collect();
    let normal_of = |[a, b, c]: [usize; 3]| {
        let [a, b, c] = [a, b, c].map(|corner| points[corner].as_dvec3());
        (b - a).cross(c - a)
    };
    let fan_normals = (2..outline.len()).map(|last| normal_of([0, last - 1, last]));
    let Some(normal) = fan_normals.clone().sum::<DVec3>().try_normalize() else {
        return fan();
    };
    let fan_fits = holes.is_empty() && fan_normals.clone().all(|own| own.dot(normal) >= 0.0);
    if fan_fits || points.len() > MAX_CORNERS || !points.iter().all(|point| point.is_finite()) {
        return fan();
    }
    let (x, y) = normal.any_orthonormal_pair();
    let flat: Vec<DVec2> = points
        .iter()
        .map(|point| point.as_dvec3())
        .map(|point| dvec2(point.dot(x), point.dot(y)))
        .collect();
    clip_ears(&flat, holes).map_or_else(fan, Vec::into_flattened)
}
