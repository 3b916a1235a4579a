//! Guesses the up axis of a motion capture, and the direction that it faces.
//!
//! No single clue is reliable. A rest pose may stand along Y in a file whose motion stands along Z,
//! and a performer may lie, sit or flip. So each direction is scored on several.

use glam::Vec3;

use super::body::feet;
use super::bones::{Bones, SPAN_PER_STATURE};
use super::layout::{Layout, Species};
use super::sample::Sample;
use crate::figure::{Direction, NodeId};

/// The directions up and to the front.
pub(super) fn guess(
    bones: &Bones<'_>,
    layout: &Layout,
    rest: &Sample,
    samples: &[Sample],
) -> (Direction, Direction) {
    let mut feet = feet(bones.figure, layout.top);
    feet.retain(|&foot| bones.path_to_top(foot).last() == Some(layout.top));
    match &layout.legs {
        _ if !feet.is_empty() => {}
        Some(legs) => feet.extend(legs.limbs.iter().filter_map(|limb| limb.last())),
        // The tips of all the legs of an insect or a spider.
        None if layout.species == Species::Other && layout.bare_hands.is_empty() => {
            let sided = bones.mirror_pairs.iter().flatten().copied();
            feet.extend(sided.filter(|&node| bones.children(node).next().is_none()));
        }
        None => {}
    }
    let at_rest = body_axis(layout, &feet, rest);
    let moving = samples
        .iter()
        .map(|sample| body_axis(layout, &feet, sample))
        .sum::<Vec3>()
        / samples.len() as f32;
    let has_head_and_feet = layout.head.is_some() && !feet.is_empty();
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
            + floor_score(bones, layout, has_head_and_feet, samples, along)
    });
    let left: Vec3 = samples
        .iter()
        .filter_map(|sample| left(bones, layout, sample))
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
fn body_axis(layout: &Layout, feet: &[NodeId], sample: &Sample) -> Vec3 {
    let top = match &layout.legs {
        // An animal's head is ahead of its feet as much as above them.
        Some(legs) if layout.species == Species::Animal => return -legs.outwards(sample),
        None if feet.len() > 2 => layout.top,
        _ => layout.head.unwrap_or(layout.top),
    };
    let rises = feet.iter().map(|&foot| sample.between(foot, top));
    let rise = rises
        .reduce(|sum, next| sum + next)
        .unwrap_or(sample.between(layout.top, top));
    rise.normalize_or_zero()
}

/// The direction to the figure's left, if it has two sides.
fn left(bones: &Bones<'_>, layout: &Layout, sample: &Sample) -> Option<Vec3> {
    // Pairs near the trunk get the most weight, since hands and feet can cross sides.
    let across = |&[left, right]: &[NodeId; 2]| {
        let weight = (bones.below(left).reach / layout.stature).powi(4) + 1e-6;
        sample.between(right, left).normalize_or_zero() * weight
    };
    let named = bones
        .mirror_pairs
        .iter()
        .map(across)
        .sum::<Vec3>()
        .try_normalize();
    named.or_else(|| Some(layout.legs.as_ref()?.across(sample)))
}

/// Scores the evidence for a floor perpendicular to `up`: the body's lowest point stays at one
/// height, and that height is 0.
fn floor_score(
    bones: &Bones<'_>,
    layout: &Layout,
    has_head_and_feet: bool,
    samples: &[Sample],
    up: Vec3,
) -> f32 {
    const NEAR: f32 = 0.1;
    let stature = (bones.below(layout.top).span / SPAN_PER_STATURE).max(f32::MIN_POSITIVE);
    let height =
        |sample: &Sample, node| (sample.position(node).dot(up) + sample.origin.dot(up)) / stature;
    // A chain that starts at the origin touches every plane through it, which proves nothing.
    let clearance = if has_head_and_feet { 0.02 } else { 0.3 };
    let (mut lowest_heights, mut grounded) = (Vec::new(), 0);
    for sample in samples {
        let body = bones.subtree(layout.top);
        let lowest = body
            .map(|node| height(sample, node))
            .fold(f32::INFINITY, f32::min);
        grounded += usize::from(lowest.abs() < NEAR && height(sample, layout.top) > clearance);
        lowest_heights.push(lowest);
    }
    lowest_heights.sort_by(f32::total_cmp);
    let median = lowest_heights[lowest_heights.len() / 2];
    let steady = lowest_heights
        .iter()
        .filter(|&lowest| has_head_and_feet && (lowest - median).abs() < NEAR / 2.0)
        .count();
    (3 * grounded + steady) as f32 / samples.len() as f32
}
