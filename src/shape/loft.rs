//! Shapes lofted between horizontal cross-sections: the wedge and the tube.

use glam::{Vec2, Vec3, vec2, vec3};

use super::Mesh;
use super::lathe::circle;

/// A horizontal cross-section: a rectangle of a wedge, or the ellipse inside it for a tube.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ring {
    pub(crate) center: Vec3,
    pub(crate) width: f32,
    pub(crate) depth: f32,
}

impl Ring {
    /// A section around `center` that is `width` along X and `depth` along Z.
    pub fn new(center: Vec3, width: f32, depth: f32) -> Self {
        Self {
            center,
            width: width.abs(),
            depth: depth.abs(),
        }
    }

    /// The point at `unit`, whose (1, 0) is the front and (0, 1) the +X side.
    fn point(self, unit: Vec2) -> Vec3 {
        self.center + vec3(unit.y * self.width, 0.0, unit.x * self.depth) / 2.0
    }
}

pub(super) fn wedge(top: Ring, bottom: Ring) -> Mesh {
    let (top, bottom) = if top.center.y < bottom.center.y {
        (bottom, top)
    } else {
        (top, bottom)
    };
    let square = [
        vec2(1.0, -1.0),
        vec2(1.0, 1.0),
        vec2(-1.0, 1.0),
        vec2(-1.0, -1.0),
    ];
    let (high, low) = (
        square.map(|unit| top.point(unit)),
        square.map(|unit| bottom.point(unit)),
    );
    let mut mesh = Mesh::default();
    mesh.add_face(&high);
    mesh.add_face(&[low[3], low[2], low[1], low[0]]);
    for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        mesh.add_face(&[low[this], low[next], high[next], high[this]]);
    }
    mesh
}

pub(super) fn tube(rings: &[Ring], sides: u32, mut closed: [bool; 2]) -> Mesh {
    let mut rings = rings.to_vec();
    let last = rings.len() - 1;
    if rings[last].center.y < rings[0].center.y {
        rings.reverse();
        closed.reverse();
    }
    let vertex = |row: usize, side: u32| {
        let unit = circle(side, sides);
        let (below, here, above) = (
            rings[row.saturating_sub(1)],
            rings[row],
            rings[last.min(row + 1)],
        );
        let direction =
            |from: Ring, to: Ring| (to.point(unit) - from.point(unit)).normalize_or_zero();
        let tangent = |ring: Ring| ring.point(unit.perp()) - ring.center;
        // A ring that has shrunk to a tip has no tangent, so it uses those of its neighbours.
        let around = tangent(here).normalize_or(tangent(below) + tangent(above));
        (
            here.point(unit),
            around.cross(direction(below, here) + direction(here, above)),
        )
    };
    let mut mesh = Mesh::default();
    let grid = (0..=last).flat_map(|row| (0..=sides).map(move |side| (row, side)));
    mesh.add_grid(sides + 1, grid.map(|(row, side)| vertex(row, side)));

    let rim = |ring: Ring| (0..sides).map(move |side| ring.point(circle(side, sides)));
    if closed[0] {
        mesh.add_face(&rim(rings[0]).rev().collect::<Vec<_>>());
    }
    if closed[1] {
        mesh.add_face(&rim(rings[last]).collect::<Vec<_>>());
    }
    mesh
}
