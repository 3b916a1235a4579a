//! Shapes from an outline in the XY plane.

use glam::{Vec2, Vec3};

use super::lathe::circle;
use super::{Mesh, ShapeError};

/// Twice the area inside `outline`, positive if it runs counter-clockwise.
fn signed_area(outline: &[Vec2]) -> f64 {
    let from_first = |point: Vec2| point.as_dvec2() - outline[0].as_dvec2();
    outline
        .windows(2)
        .map(|edge| from_first(edge[0]).perp_dot(from_first(edge[1])))
        .sum()
}

/// Splits `outline` into counter-clockwise triangles, by ear clipping.
pub(super) fn triangulate(outline: &[Vec2]) -> Result<Vec<[u32; 3]>, ShapeError> {
    if !outline.iter().all(|point| point.is_finite()) {
        return Err(ShapeError::NotFinite);
    }
    let area = signed_area(outline).abs();
    if area == 0.0 {
        return Err(ShapeError::BadOutline);
    }
    let coordinates: Vec<f64> = outline
        .iter()
        .flat_map(|point| point.as_dvec2().to_array())
        .collect();
    let corners = earcutr::earcut(&coordinates, &[], 2).map_err(|_| ShapeError::BadOutline)?;
    let (mut triangles, mut covered) = (Vec::new(), 0.0);
    for &[a, b, c] in corners.as_chunks().0 {
        let own = signed_area(&[outline[a], outline[b], outline[c]]);
        covered += own.abs();
        triangles.push(if own < 0.0 { [a, c, b] } else { [a, b, c] }.map(|corner| corner as u32));
    }
    // If the outline crosses itself, parts of its signed area cancel, and the two areas differ.
    if (covered - area).abs() > area * 1e-6 {
        return Err(ShapeError::BadOutline);
    }
    Ok(triangles)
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
