//! Surfaces of revolution, made by revolving a profile about Y. Each fills the unit cube.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, vec2, vec3};

use super::Mesh;

/// The point `step` of `steps` around the unit circle. It is exact at each quarter and after a
/// whole turn, so that poles and seams close.
pub(super) fn circle(step: u32, steps: u32) -> Vec2 {
    let point = DVec2::from_angle(TAU * f64::from(step % steps) / f64::from(steps));
    point
        .as_vec2()
        .map(|value| if value.abs() < 1e-9 { 0.0 } else { value })
}

/// The point `step` of `steps` along the right half of the unit circle, from the bottom up.
fn meridian(step: u32, steps: u32) -> Vec2 {
    -circle(step, 2 * steps).perp()
}

/// Revolves a profile of (point, normal), each as (radius, height), listed from the bottom up.
fn revolve(mesh: &mut Mesh, sides: u32, profile: impl IntoIterator<Item = (Vec2, Vec2)>) {
    let ring = |(point, normal): (Vec2, Vec2)| {
        (0..=sides).map(move |side| {
            let heading = circle(side, sides);
            let revolved = |flat: Vec2| vec3(flat.x * heading.y, flat.y, flat.x * heading.x);
            (revolved(point), revolved(normal))
        })
    };
    mesh.add_grid(sides + 1, profile.into_iter().flat_map(ring));
}

fn revolved(sides: u32, profile: impl IntoIterator<Item = (Vec2, Vec2)>) -> Mesh {
    let mut mesh = Mesh::default();
    revolve(&mut mesh, sides, profile);
    mesh
}

pub(super) fn sphere(slices: u32, stacks: u32) -> Mesh {
    revolved(
        slices,
        (0..=stacks)
            .map(|stack| meridian(stack, stacks))
            .map(|normal| (normal / 2.0, normal)),
    )
}

/// A cylinder if `top_radius` is a half, and a cone if it is 0.
pub(super) fn truncated_cone(sides: u32, top_radius: f32) -> Mesh {
    let corners = [
        vec2(0.0, -0.5),
        vec2(0.5, -0.5),
        vec2(top_radius, 0.5),
        vec2(0.0, 0.5),
    ];
    let mut mesh = Mesh::default();
    for edge in corners.windows(2).filter(|edge| edge[0] != edge[1]) {
        let normal = -(edge[1] - edge[0]).perp();
        revolve(&mut mesh, sides, [(edge[0], normal), (edge[1], normal)]);
    }
    mesh
}

/// `cap` is the fraction of the height that each round end takes.
pub(super) fn capsule(sides: u32, cap: f32) -> Mesh {
    let (stacks, radii) = (sides.div_ceil(4), vec2(0.5, cap));
    let end = |first: u32, center: f32| {
        let arc = (first..=first + stacks).map(move |stack| meridian(stack, 2 * stacks));
        arc.map(move |unit| (unit * radii + Vec2::Y * center, unit / radii))
    };
    revolved(sides, end(0, cap - 0.5).chain(end(stacks, 0.5 - cap)))
}

/// `radius` is the tube's radius as a fraction of the torus's width.
pub(super) fn torus(sides: u32, tube_sides: u32, radius: f32) -> Mesh {
    let radii = vec2(radius, 0.5);
    let section = (0..=tube_sides).map(|side| circle(side, tube_sides));
    revolved(
        sides,
        section.map(|unit| (unit * radii + Vec2::X * (0.5 - radius), unit / radii)),
    )
}
