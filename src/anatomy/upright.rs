//! Guesses the up axis of a motion capture, and the direction that it faces.
//!
//! No single clue is reliable. A rest pose may stand along Y in a file whose motion stands along Z,
//! and a performer may lie, sit or flip. So each direction is scored on several.

use glam::{Mat4, Vec3};

use super::proportions::{Proportions, position};
use crate::figure::Direction;

/// The directions up and to the front, from the world matrices of some frames.
pub(super) fn guess(
    proportions: &Proportions<'_>,
    samples: &[Vec<Mat4>],
) -> (Direction, Direction) {
    let at_rest = body_axis(
        proportions,
        &proportions.figure.rest_pose().world_matrices(),
    );
    let moving = samples
        .iter()
        .map(|world| body_axis(proportions, world))
        .sum::<Vec3>()
        / samples.len() as f32;
    let up = best(|direction| {
        let prior = match direction {
            Direction::Y => 0.75,
            Direction::Z => 0.25,
            _ => -0.5,
        };
        let along = direction.vector();
        prior
            + 0.75 * at_rest.dot(along)
            + 2.0 * moving.dot(along)
            + floor_score(proportions, samples, along)
    });
    let left: Vec3 = samples
        .iter()
        .filter_map(|world| proportions.left(world))
        .sum();
    let facing = left.cross(up.vector()) + 0.01 * up.usual_front().vector();
    (up, best(|direction| facing.dot(direction.vector())))
}

fn best(score: impl Fn(Direction) -> f32) -> Direction {
    let scored = Direction::ALL.map(|direction| (score(direction), direction));
    let best = scored
        .into_iter()
        .reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.map_or(Direction::Y, |(_, direction)| direction)
}

/// The direction from the feet to the head. The hips stand in for whichever is missing.
fn body_axis(proportions: &Proportions<'_>, world: &[Mat4]) -> Vec3 {
    let top = position(world, proportions.head.unwrap_or(proportions.hips));
    let feet = proportions
        .feet
        .iter()
        .map(|&foot| top - position(world, foot));
    let rise = feet
        .reduce(|sum, next| sum + next)
        .unwrap_or(top - position(world, proportions.hips));
    rise.normalize_or_zero()
}

/// Scores the evidence for a floor perpendicular to `up`: the body's lowest point stays at one
/// height, and that height is 0.
fn floor_score(proportions: &Proportions<'_>, samples: &[Vec<Mat4>], up: Vec3) -> f32 {
    const NEAR: f32 = 0.1;
    let height = |world: &[Mat4], node| position(world, node).dot(up) / proportions.stature;
    // A chain that starts at the origin touches every plane through it, which proves nothing.
    let is_person = proportions.head.is_some() && !proportions.feet.is_empty();
    let clearance = if is_person { 0.02 } else { 0.3 };
    let (mut lowest_heights, mut grounded) = (Vec::new(), 0);
    for world in samples {
        let body = proportions.figure.subtree(proportions.hips);
        let lowest = body
            .map(|node| height(world, node))
            .fold(f32::INFINITY, f32::min);
        grounded += usize::from(lowest.abs() < NEAR && height(world, proportions.hips) > clearance);
        lowest_heights.push(lowest);
    }
    lowest_heights.sort_by(f32::total_cmp);
    let median = lowest_heights[lowest_heights.len() / 2];
    let steady = lowest_heights
        .iter()
        .filter(|&lowest| is_person && (lowest - median).abs() < NEAR / 2.0)
        .count();
    (3 * grounded + steady) as f32 / samples.len() as f32
}
