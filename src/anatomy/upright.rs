//! Guesses which way is up in a capture, and which way it faces.
//!
//! No one clue will do. A rest pose may stand along Y in a file whose motion stands along Z, and
//! a performer may lie, sit or flip. So each direction gets a score from several.

use glam::{Mat4, Vec3};

use super::proportions::{Proportions, place};
use crate::figure::Direction;

/// The directions up and to the front, from the world matrices of some frames.
pub(super) fn guess(
    proportions: &Proportions<'_>,
    samples: &[Vec<Mat4>],
) -> (Direction, Direction) {
    let at_rest = posture(
        proportions,
        &proportions.figure.rest_pose().world_matrices(),
    );
    let moving = samples
        .iter()
        .map(|world| posture(proportions, world))
        .sum::<Vec3>()
        / samples.len() as f32;
    let up = best(|direction| {
        let habit = match direction {
            Direction::Y => 0.75,
            Direction::Z => 0.25,
            _ => -0.5,
        };
        let along = direction.vector();
        habit
            + 0.75 * at_rest.dot(along)
            + 2.0 * moving.dot(along)
            + floor(proportions, samples, along)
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
fn posture(proportions: &Proportions<'_>, world: &[Mat4]) -> Vec3 {
    let top = place(world, proportions.head.unwrap_or(proportions.hips));
    let feet = proportions
        .feet
        .iter()
        .map(|&foot| top - place(world, foot));
    let rise = feet
        .reduce(|sum, next| sum + next)
        .unwrap_or(top - place(world, proportions.hips));
    rise.normalize_or_zero()
}

/// How much it looks as if a floor lay across `up`: the body's lowest point stays at one height,
/// and that height is 0.
fn floor(proportions: &Proportions<'_>, samples: &[Vec<Mat4>], up: Vec3) -> f32 {
    const NEAR: f32 = 0.1;
    let height = |world: &[Mat4], node| place(world, node).dot(up) / proportions.stature;
    // A chain that starts at the origin touches every plane through it, which proves nothing.
    let is_person = proportions.head.is_some() && !proportions.feet.is_empty();
    let clearance = if is_person { 0.02 } else { 0.3 };
    let (mut lowests, mut grounded) = (Vec::new(), 0);
    for world in samples {
        let body = proportions.figure.subtree(proportions.hips);
        let lowest = body
            .map(|node| height(world, node))
            .fold(f32::INFINITY, f32::min);
        grounded += usize::from(lowest.abs() < NEAR && height(world, proportions.hips) > clearance);
        lowests.push(lowest);
    }
    lowests.sort_by(f32::total_cmp);
    let median = lowests[lowests.len() / 2];
    let steady = lowests
        .iter()
        .filter(|&lowest| is_person && (lowest - median).abs() < NEAR / 2.0)
        .count();
    (3 * grounded + steady) as f32 / samples.len() as f32
}
