//! Tells how nearly closed a mesh is. The back faces of a closed one cannot be seen from outside.

use std::collections::BTreeMap;

use glam::DVec3;
use meshoptimizer_rs::{Positions, Workspace, generate_position_remap};

use super::Mesh;

impl Mesh {
    /// For each vertex, the first one that has the same position.
    pub(super) fn welded(&self) -> Option<Vec<u32>> {
        let positions = Positions::from_packed(bytemuck::cast_slice(&self.positions));
        generate_position_remap(positions, &mut Workspace::default()).ok()
    }

    /// About how wide the widest place is where a back face can be seen: a hole, or a piece that is
    /// inside out. Meshes from CAD programs often have cracks that are far narrower than a pixel.
    pub(crate) fn widest_gap(&self) -> f32 {
        let (Some(welded), Some(bounds)) = (self.welded(), self.bounds) else {
            return f32::INFINITY;
        };
        // A pose can open a seam by any amount, as between two lips.
        let may_part = |(vertex, &first): (usize, &u32)| !self.move_alike(vertex, first as usize);
        if welded.iter().enumerate().any(may_part) {
            return f32::INFINITY;
        }
        let triangles: Vec<[u32; 3]> = (self.triangles.iter())
            .map(|corners| corners.map(|own| welded[own as usize]))
            .collect();
        let points: Vec<DVec3> = (self.positions.iter())
            .map(|&own| (own - bounds.center()).as_dvec3())
            .collect();
        let widest_hole = widest_hole(&open_edges(&triangles, points.len()), &points);
        widest_hole.max(widest_inverted_piece(&triangles, &points)) as f32
    }
}

/// The edges that the triangles run along more often one way than the other.
fn open_edges(triangles: &[[u32; 3]], vertices: usize) -> Vec<[u32; 2]> {
    let edges = || (triangles.iter()).flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    // Where every edge has its opposite, these sums cancel. That rules out most edges quickly.
    let hash = |vertex: u32| {
        let mixed = (u64::from(vertex) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 29).wrapping_mul(mixed | 1)
    };
    let mut sums = vec![0u64; vertices];
    for [from, to] in edges() {
        sums[from as usize] = sums[from as usize].wrapping_add(hash(to));
        sums[to as usize] = sums[to as usize].wrapping_sub(hash(from));
    }
    let mut counts = BTreeMap::<[u32; 2], i32>::new();
    for [from, to] in edges().filter(|ends| ends.iter().all(|&end| sums[end as usize] != 0)) {
        *counts.entry([from.min(to), from.max(to)]).or_default() += to.cmp(&from) as i32;
    }
    let open = counts.into_iter().filter(|&(_, count)| count != 0);
    open.map(|(edge, _)| edge).collect()
}

/// The most that four times a hole's area is of its perimeter. For a round hole, that is its diameter.
fn widest_hole(edges: &[[u32; 2]], points: &[DVec3]) -> f64 {
    let mut rims = DisjointSets::new(points.len());
    edges.iter().for_each(|&[a, b]| rims.join(a, b));
    let mut holes = BTreeMap::<u32, (f64, f64)>::new();
    for &edge in edges {
        // The hole is measured as a fan of triangles from one of its vertices.
        let hub = rims.find(edge[0]);
        let [a, b] = edge.map(|end| points[end as usize] - points[hub as usize]);
        let (area, perimeter) = holes.entry(hub).or_default();
        *area += a.cross(b).length() / 2.0;
        *perimeter += a.distance(b);
    }
    let widths = holes
        .values()
        .map(|(area, perimeter)| 4.0 * area / perimeter);
    widths.fold(0.0, f64::max)
}

/// The longest side of any connected piece whose triangles face inwards, which makes its volume negative.
fn widest_inverted_piece(triangles: &[[u32; 3]], points: &[DVec3]) -> f64 {
    let mut pieces = DisjointSets::new(points.len());
    for &[a, b, c] in triangles {
        pieces.join(a, b);
        pieces.join(a, c);
    }
    let mut volumes = vec![0.0; points.len()];
    for corners in triangles {
        let [a, b, c] = corners.map(|own| points[own as usize]);
        volumes[pieces.find(corners[0]) as usize] += a.dot(b.cross(c)) / 6.0;
    }
    let mut inverted = BTreeMap::<u32, (DVec3, DVec3)>::new();
    for (vertex, &point) in (0..).zip(points) {
        let piece = pieces.find(vertex);
        if volumes[piece as usize] < 0.0 {
            let (low, high) = inverted.entry(piece).or_insert((point, point));
            (*low, *high) = (low.min(point), high.max(point));
        }
    }
    let widths = inverted
        .values()
        .map(|(low, high)| (high - low).max_element());
    widths.fold(0.0, f64::max)
}

/// Union-find. Each vertex points to another of its set, or to itself if it stands for the set.
struct DisjointSets(Vec<u32>);

impl DisjointSets {
    fn new(vertices: usize) -> Self {
        Self((0..vertices as u32).collect())
    }

    fn find(&mut self, mut vertex: u32) -> u32 {
        while self.0[vertex as usize] != vertex {
            let grandparent = self.0[self.0[vertex as usize] as usize];
            self.0[vertex as usize] = grandparent;
            vertex = grandparent;
        }
        vertex
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    /// The widest gap of tetrahedra in a row, each of a size and of some faces.
    fn gap(each: &[(f32, &[[u32; 3]])]) -> f32 {
        let (mut positions, mut triangles) = (Vec::new(), Vec::new());
        for (index, (size, faces)) in (0..).zip(each) {
            let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
            positions.extend(corners.map(|own| size * own + index as f32));
            triangles.extend(faces.iter().map(|face| face.map(|own| own + 4 * index)));
        }
        Mesh::new(positions, triangles).unwrap().widest_gap()
    }

    #[test]
    fn holes_are_measured_and_pieces_that_are_inside_out_are_found() {
        let outward = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
        let inward = outward.map(|[a, b, c]| [a, c, b]);
        let one_flipped = [inward[0], outward[1], outward[2], outward[3]];
        assert_eq!(gap(&[(9.0, &outward), (2.0, &outward)]), 0.0);
        // The hole is a right triangle, and this is the diameter of the circle inscribed in it.
        let hole = gap(&[(9.0, &outward[1..])]);
        assert!((hole - 9.0 * (2.0 - 2f32.sqrt())).abs() < 1e-5, "{hole}");
        assert!(gap(&[(9.0, &one_flipped)]) >= hole);
        assert_eq!(gap(&[(9.0, &inward)]), 9.0);
        assert_eq!(gap(&[(9.0, &outward), (0.5, &inward)]), 0.5);
    }

    #[test]
    fn a_seam_that_a_skin_can_open_is_a_gap() {
        let mut cube = Mesh::clone(&crate::shape::Shape::cuboid(Vec3::ONE).surfaces[0].mesh);
        assert_eq!(cube.widest_gap(), 0.0);
        for normal in cube.normals.clone() {
            let is_lid = normal == Vec3::Y;
            cube.influences.push_weights([(is_lid.into(), 1.0)]);
        }
        assert_eq!(cube.widest_gap(), f32::INFINITY);
    }
}
