//! Gives a skeleton the body of an artist's wooden manikin: a head, a chest and a pelvis, tapered
//! limbs with a ball at each joint, and hands and feet. The left side is redder, the right greener.
//!
//! Sizes are fractions of the body's stature, so they suit any unit of length. The shapes go on the
//! joints themselves, and no node is added. Every bone of a body lies within some shape, so the body
//! is one piece.

mod extremities;
mod head;
mod limbs;
mod profile;
mod trunk;
mod workshop;

use super::bones::Bones;
use super::layout::{Layout, Species};
use super::sample::Sample;
use crate::shape::Shape;
use workshop::Workshop;

/// The shapes of each node.
pub(super) fn shapes(
    bones: &Bones<'_>,
    layouts: &[Layout],
    rest: &Sample,
    samples: &[Sample],
) -> Vec<Vec<Shape>> {
    let mut workshop = Workshop::new(bones, samples);
    for layout in layouts {
        workshop.stature = layout.stature;
        workshop.poses = if stands_at_rest(bones, layout, rest) {
            std::slice::from_ref(rest)
        } else {
            samples
        };
        if workshop.is_detailed() {
            add_known_parts(&mut workshop, layout);
        }
        add_other_bones(&mut workshop, layout);
    }
    workshop.shapes
}

/// Whether the rest pose is a person who stands, and so shows best which way each part faces. In
/// some files it is a heap, or has other bones than the motion.
fn stands_at_rest(bones: &Bones<'_>, layout: &Layout, rest: &Sample) -> bool {
    let is_usual = |bone| {
        bones.parent(bone).is_none_or(|base| {
            (rest.between(base, bone).length() - bones.length(bone)).abs() < 0.02 * layout.stature
        })
    };
    layout.posture(rest).is_some_and(|posture| posture < -0.85)
        && bones.subtree(layout.top).all(is_usual)
}

fn add_known_parts(workshop: &mut Workshop<'_>, layout: &Layout) {
    for &hand in &layout.bare_hands {
        extremities::hand(workshop, hand, |_| glam::Vec3::ZERO);
    }
    for pair in layout.legs.iter().chain(&layout.arms) {
        (0..2).for_each(|side| workshop.tint(pair.limbs[side][0], side));
    }
    match layout.species {
        Species::Person => {
            let girdles = limbs::of_person(workshop, layout);
            trunk::of_person(workshop, layout, girdles);
            head::of_person(workshop, layout);
        }
        Species::Animal => {
            let radius = trunk::of_animal(workshop, layout);
            limbs::of_animal(workshop, layout, radius);
            head::of_animal(workshop, layout, radius);
        }
        Species::Other => {
            let radius = trunk::of_other(workshop, layout);
            head::of_animal(workshop, layout, radius);
        }
    }
}

/// Tails, wings, and all of a body that is not recognised.
fn add_other_bones(workshop: &mut Workshop<'_>, layout: &Layout) {
    let (bones, stature) = (workshop.bones, layout.stature);
    let is_person = layout.species == Species::Person && workshop.is_detailed();
    for bone in bones.subtree(layout.top).skip(1) {
        if workshop.is_done(bone) {
            continue;
        }
        // On a person, one long bone that leads nowhere is a marker of some kind.
        let length = bones.branch_length(bone);
        let is_marker = || {
            length > 0.2 * stature
                && bones
                    .subtree(bone)
                    .any(|own| bones.length(own) > 0.9 * length)
        };
        let starts_branch = bones
            .parent(bone)
            .is_some_and(|base| bones.children(base).nth(1).is_some());
        if is_person && starts_branch && is_marker() {
            workshop.skip(bones.subtree(bone));
        } else {
            workshop.plain_segment(
                bone,
                if is_person {
                    0.014 * stature
                } else {
                    f32::INFINITY
                },
            );
        }
    }
    // A body with no bones would otherwise be invisible.
    if bones
        .subtree(layout.top)
        .all(|node| workshop.shapes[node.index()].is_empty())
    {
        workshop.ball(layout.top, 0.05 * stature);
    }
}
