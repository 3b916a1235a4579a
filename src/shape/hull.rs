//! The convex hull of a set of points, by the Quickhull method.
//!
//! The points are snapped to a grid, so that the test of which side of a face a point lies on is
//! exact. With rounding errors, the many coplanar points of a CAD mesh would tear the hull.

use std::collections::HashMap;

use glam::{I64Vec3, Vec3};

use super::{Bounds, Mesh};

/// Cells along the longest side. Products of three coordinates then fit in an `i64`.
const GRID: f32 = (1 << 19) as f32;

struct Face {
    corners: [usize; 3],
    /// The points that lie above this face and are not yet in the hull.
    outside: Vec<usize>,
    is_removed: bool,
}

struct Hull {
    points: Vec<I64Vec3>,
    faces: Vec<Face>,
    /// The face on the left of each directed edge.
    edges: HashMap<[usize; 2], usize>,
}

impl Mesh {
    /// The convex hull of `positions`, unless they all lie in one plane.
    pub(crate) fn convex_hull(positions: &[Vec3]) -> Option<Self> {
        let bounds = Bounds::of(positions.iter().copied())
            .filter(|_| positions.iter().all(|position| position.is_finite()))?;
        let scale = GRID / bounds.size().max_element();
        let snapped = |&position: &Vec3| {
            ((position - bounds.min()) * scale)
                .round()
                .min(Vec3::splat(GRID))
                .as_i64vec3()
        };
        let mut hull = Hull::tetrahedron(positions.iter().map(snapped).collect())?;
        let mut next = 0;
        while next < hull.faces.len() {
            hull.grow_over(next);
            next += 1;
        }
        let faces = hull.faces.iter().filter(|face| !face.is_removed);
        let triangles: Vec<_> = faces
            .map(|face| face.corners.map(|corner| corner as u32))
            .collect();
        Self::new(positions, triangles).ok()
    }
}

impl Hull {
    /// A first hull of four points that lie far apart.
    fn tetrahedron(points: Vec<I64Vec3>) -> Option<Self> {
        let mut hull = Self {
            points,
            faces: Vec::new(),
            edges: HashMap::new(),
        };
        let (points, all) = (&hull.points, 0..hull.points.len());
        let a = all.clone().min_by_key(|&point| points[point].to_array())?;
        let from_a = |point: usize| points[point] - points[a];
        let b = all
            .clone()
            .max_by_key(|&point| from_a(point).length_squared())?;
        let c = all
            .clone()
            .max_by_key(|&point| from_a(point).cross(from_a(b)).abs().element_sum())?;
        let d = all
            .clone()
            .max_by_key(|&point| hull.height([a, b, c], point).abs())?;
        let [b, c] = match hull.height([a, b, c], d) {
            0 => return None,
            ..0 => [b, c],
            _ => [c, b],
        };
        hull.add_faces([[a, b, c], [b, a, d], [c, b, d], [a, c, d]], all.collect());
        Some(hull)
    }

    /// How far `point` lies above a face, times twice the face's area.
    fn height(&self, corners: [usize; 3], point: usize) -> i64 {
        let [a, b, c] = corners.map(|corner| self.points[corner]);
        (b - a).cross(c - a).dot(self.points[point] - a)
    }

    /// Adds faces, and gives each of `points` to the first of them that it lies above.
    fn add_faces(&mut self, faces: impl IntoIterator<Item = [usize; 3]>, mut points: Vec<usize>) {
        for corners in faces {
            let outside = points
                .extract_if(.., |point| self.height(corners, *point) > 0)
                .collect();
            self.edges
                .extend(edges_of(corners).map(|edge| (edge, self.faces.len())));
            self.faces.push(Face {
                corners,
                outside,
                is_removed: false,
            });
        }
    }

    /// Takes in the highest point above a face: the faces that it sees give way to a cone from
    /// their rim to the point.
    fn grow_over(&mut self, face: usize) {
        let Face {
            corners, outside, ..
        } = &self.faces[face];
        let Some(&tip) = outside
            .iter()
            .max_by_key(|&&point| self.height(*corners, point))
        else {
            return;
        };
        let (mut seen, mut cone, mut points) = (vec![face], Vec::new(), Vec::new());
        self.faces[face].is_removed = true;
        while let Some(face) = seen.pop() {
            points.append(&mut self.faces[face].outside);
            for [from, to] in edges_of(self.faces[face].corners) {
                let neighbour = self.edges[&[to, from]];
                if self.height(self.faces[neighbour].corners, tip) <= 0 {
                    cone.push([from, to, tip]);
                } else if !std::mem::replace(&mut self.faces[neighbour].is_removed, true) {
                    seen.push(neighbour);
                }
            }
        }
        self.add_faces(cone, points);
    }
}

fn edges_of([a, b, c]: [usize; 3]) -> [[usize; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}
