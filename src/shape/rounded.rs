//! The box with rounded edges.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;

use super::Mesh;

/// The unit cube, rounded with `radii` along each axis. Each face bends through half of an edge's
/// quarter circle in `steps` steps.
pub(super) fn cuboid(radii: Vec3, steps: u32) -> Mesh {
    // Each grid line is a pair: the end of the inner box that it is at (-1 or 1), and the slope of
    // the normal towards that end.
    let slope = |step: u32| {
        if step == steps {
            1.0
        } else {
            (FRAC_PI_4 * step as f32 / steps as f32).tan()
        }
    };
    let low = (0..=steps).rev().map(|step| (-1.0, -slope(step)));
    let grid_lines: Vec<(f32, f32)> = low
        .chain((0..=steps).map(|step| (1.0, slope(step))))
        .collect();

    let mut mesh = Mesh::default();
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    for (right, up) in [(x, y), (y, x), (y, z), (z, y), (z, x), (x, z)] {
        let out = right.cross(up);
        let vertex = |across: (f32, f32), along: (f32, f32)| {
            let corner = (out + right * across.0 + up * along.0) * (0.5 - radii);
            let normal = (out + right * across.1 + up * along.1).normalize();
            (corner + normal * radii, normal / radii)
        };
        let vertices = grid_lines
            .iter()
            .flat_map(|&along| grid_lines.iter().map(move |&across| vertex(across, along)));
        mesh.add_grid(grid_lines.len() as u32, vertices);
    }
    mesh
}
