//! Shapes from an outline in the XY plane.

use glam::{DVec2, Vec2, Vec3};

use super::lathe::circle;
use super::{Mesh, ShapeError};

/// Twice the area inside `outline`, positive if it runs counter-clockwise.
fn signed_area(outline: &[DVec2]) -> f64 {
    outline
        .windows(2)
        .map(|edge| (edge[0] - outline[0]).perp_dot(edge[1] - outline[0]))
        .sum()
}

/// Splits a polygon into counter-clockwise triangles. `points` has its outline, and then the outline
/// of each hole, starting at the indices in `holes`.
pub(super) fn clip_ears(points: &[DVec2], holes: &[usize]) -> Option<Vec<[usize; 3]>> {
    let coordinates: Vec<f64> = points.iter().flat_map(DVec2::to_array).collect();
    let corners = earcutr::earcut(&coordinates, holes, 2).ok()?;
    let wound = |&[a, b, c]: &[usize; 3]| {
        if signed_area(&[points[a], points[b], points[c]]) < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    };
    Some(corners.as_chunks().0.iter().map(wound).collect())
}

/// Splits `outline` into counter-clockwise triangles, unless it has no area or crosses itself.
pub(super) fn triangulate(outline: &[Vec2]) -> Result<Vec<[u32; 3]>, ShapeError> {
    if !outline.iter().all(|point| point.is_finite()) {
        return Err(ShapeError::NotFinite);
    }
    let outline: Vec<DVec2> = outline.iter().map(|point| point.as_dvec2()).collect();
    let area = signed_area(&outline).abs();
    if area == 0.0 {
        return Err(ShapeError::BadOutline);
    }
    let triangles = clip_ears(&outline, &[]).ok_or(ShapeError::BadOutline)?;
    let covered: f64 = triangles
        .iter()
        .map(|corners| signed_area(&corners.map(|corner| outline[corner])))
        .sum();
    // If the outline crosses itself, parts of its signed area cancel, and the two areas differ.
    if (covered - area).abs() > area * 1e-6 {
        return Err(ShapeError::BadOutline);
    }
    Ok(triangles
        .iter()
        .map(|corners| corners.map(|corner| corner as u32))
        .collect())
}

/// The polygon as a solid of `thickness`, or as one sheet if that is 0.
pub(super) fn slab(outline: &[Vec2], triangles: &[[u32; 3]], thickness: f32) -> Mesh {
    let mut mesh = Mesh::default();
    let at = |corner: u32, side: f32| outline[corner as usize].extend(side * thickness / 2.0);
    for &[a, b, c] in triangles {
        mesh.add_face(&[at(a, 1.0), at(b, 1.0), at(c, 1.0)]);
    }
    if thickness == 0.0 {
        return mesh;
    }
    // The side wall follows the triangles' edges, not the outline: they skip collinear points.
    let edges_of = |&[a, b, c]: &[u32; 3]| [(a, b), (b, c), (c, a)];
    let edges: std::collections::BTreeSet<_> = triangles.iter().flat_map(edges_of).collect();
    for &(from, to) in edges
        .iter()
        .filter(|&&(from, to)| !edges.contains(&(to, from)))
    {
        mesh.add_face(&[at(from, -1.0), at(to, -1.0), at(to, 1.0), at(from, 1.0)]);
    }
    for &[a, b, c] in triangles {
        mesh.add_face(&[at(a, -1.0), at(c, -1.0), at(b, -1.0)]);
    }
    mesh
}

pub(super) fn ellipse(sides: u32) -> Mesh {
    let rim: Vec<Vec3> = (0..sides)
        .map(|side| (circle(side, sides) / 2.0).extend(0.0))
        .collect();
    let mut mesh = Mesh::default();
    mesh.add_face(&rim);
    mesh
}
