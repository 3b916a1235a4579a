//! Arms and legs, from the trunk to the wrist or the ankle.

use super::extremities;
use super::profile::LIMB;
use super::workshop::{Span, Workshop, unit};
use crate::anatomy::layout::{Layout, Pair};
use crate::anatomy::names::BodyPart;
use crate::anatomy::sample::Sample;
use crate::figure::NodeId;

/// The hip joints and the shoulder joints, each as left and right.
pub(super) struct Girdles {
    pub(super) hips: Option<[NodeId; 2]>,
    pub(super) shoulders: Option<[NodeId; 2]>,
}

/// The sizes of one kind of limb, in statures.
struct Build {
    /// The radius at the hip or the shoulder, and at the ankle or the wrist.
    radii: [f32; 2],
    /// The radius of the bones from the spine to there.
    girdle_radius: f32,
    /// The longest that the foot or the hand is, if it has no name.
    end_length: f32,
    /// The names of its last joint, the best first.
    end_names: &'static [BodyPart],
}

const LEG: Build = Build {
    radii: [0.045, 0.022],
    girdle_radius: 0.03,
    end_length: 0.17,
    end_names: &[BodyPart::Foot],
};
const ARM: Build = Build {
    radii: [0.03, 0.017],
    girdle_radius: 0.02,
    end_length: 0.13,
    end_names: &[BodyPart::Hand, BodyPart::Wrist],
};

pub(super) fn of_person(workshop: &mut Workshop<'_>, layout: &Layout) -> Girdles {
    let trunk = layout.trunk(workshop.bones);
    let up = |pose: &Sample| pose.between(trunk[0], trunk[trunk.len() - 1]);
    let hips = layout.legs.as_ref().map(|legs| {
        legs.limbs.each_ref().map(|limb| {
            let (hip, ankle) = (hip_index(workshop, limb), end_index(workshop, limb, &LEG));
            segments(workshop, limb, [hip.min(ankle), ankle], &LEG);
            let knee = limb[..ankle].iter().rfind(|&&node| {
                workshop.bones.path_length(node, limb[ankle]) > 0.1 * workshop.stature
            });
            extremities::foot(
                workshop,
                limb[ankle],
                knee.copied().unwrap_or(legs.fork),
                |pose| legs.across(pose),
            );
            limb[hip.min(ankle)]
        })
    });
    let shoulders = layout.arms.as_ref().map(|arms| {
        arms.limbs.each_ref().map(|limb| {
            let (shoulder, wrist) = (
                shoulder_index(workshop, arms, limb),
                end_index(workshop, limb, &ARM),
            );
            segments(workshop, limb, [shoulder.min(wrist), wrist], &ARM);
            // With the arms out or at the sides, the thumbs are to the front.
            extremities::hand(workshop, limb[wrist], |pose| {
                arms.across(pose).cross(up(pose))
            });
            limb[shoulder.min(wrist)]
        })
    });
    Girdles { hips, shoulders }
}

/// `trunk_radius` is that of the animal's trunk.
pub(super) fn of_animal(workshop: &mut Workshop<'_>, layout: &Layout, trunk_radius: f32) {
    let bones = workshop.bones;
    for limb in layout
        .legs
        .iter()
        .chain(&layout.arms)
        .flat_map(|pair| &pair.limbs)
    {
        let whole = bones.below(limb[0]).reach;
        let radius = (0.6 * trunk_radius)
            .min(0.125 * whole)
            .max(0.01 * workshop.stature);
        workshop.capsule(limb[0], radius);
        for &bone in &limb[1..] {
            let to_go = bones.branch_length(bone) / whole;
            if bones.below(bone).reach > 0.0 {
                workshop.segment(bone, radius * (0.3 + 0.7 * to_go), &LIMB);
            } else {
                workshop.capsule(bone, radius * 0.42);
            }
        }
    }
}

/// The first joint of a leg that a long bone starts at.
fn hip_index(workshop: &Workshop<'_>, leg: &[NodeId]) -> usize {
    let is_long = |pair: &[NodeId]| {
        workshop.bones.length(pair[1]) > 0.115 * workshop.stature
            || workshop.bones.is_named(pair[1], BodyPart::Twist)
    };
    leg.windows(2).position(is_long).unwrap_or(0)
}

/// The first joint of an arm that is clear of the spine.
fn shoulder_index(workshop: &Workshop<'_>, arms: &Pair, arm: &[NodeId]) -> usize {
    let to_side = |node: NodeId| {
        workshop.mean(|pose| pose.between(arms.fork, node).dot(arms.across(pose)).abs())
    };
    let is_shoulder = |pair: &[NodeId]| {
        to_side(pair[0]) > 0.06 * workshop.stature
            || workshop.bones.length(pair[1]) > 0.15 * workshop.stature
    };
    arm.windows(2).position(is_shoulder).unwrap_or(0)
}

/// The ankle or the wrist.
fn end_index(workshop: &Workshop<'_>, limb: &[NodeId], build: &Build) -> usize {
    let bones = workshop.bones;
    let named = build
        .end_names
        .iter()
        .find_map(|&part| limb.iter().position(|&node| bones.is_named(node, part)));
    let near_end = || {
        limb.iter()
            .skip(2)
            .position(|&node| bones.below(node).reach <= build.end_length * workshop.stature)
            .map(|index| index + 2)
    };
    named.or_else(near_end).unwrap_or(limb.len() - 1)
}

/// The bones of `limb` down to the joint `last`. Those down to the joint `first` are its girdle.
fn segments(
    workshop: &mut Workshop<'_>,
    limb: &[NodeId],
    [first, last]: [usize; 2],
    build: &Build,
) {
    let (bones, stature) = (workshop.bones, workshop.stature);
    limb[..=first]
        .iter()
        .for_each(|&bone| workshop.capsule(bone, build.girdle_radius * stature));
    let (whole, mut base) = (bones.path_length(limb[first], limb[last]), first);
    // The knee or the elbow may stay straight through a whole take, and is still a joint.
    let off_middle =
        |&joint: &usize| (bones.path_length(limb[first], limb[joint]) - whole / 2.0).abs();
    let hinge = (first + 1..last).min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)));
    while base < last {
        let done = bones.path_length(limb[first], limb[base]) / whole.max(f32::MIN_POSITIVE);
        let radius = stature * (build.radii[0] + (build.radii[1] - build.radii[0]) * done);
        // A twist joint does not bend, so one piece covers the bones on both sides of it.
        let tip = (base + 1..last)
            .find(|&joint| {
                Some(joint) == hinge || !only_twists(workshop, &limb[joint - 1..=joint + 1])
            })
            .unwrap_or(last);
        let bone = limb[base + 1];
        match workshop.span_of(bone, radius).filter(|_| tip > base + 1) {
            None => workshop.segment(bone, radius, &LIMB),
            Some((node, span)) => {
                let to = span.to * (bones.path_length(node, limb[tip]) / bones.length(bone));
                workshop.jointed(node, Span { to, ..span }, &LIMB, bone);
                limb[base + 1..=tip]
                    .iter()
                    .for_each(|&bone| workshop.capsule(bone, 0.45 * radius));
            }
        }
        base = if workshop.is_done(limb[tip]) {
            tip
        } else {
            base + 1
        };
    }
}

/// Whether the middle one of three joints stays in line with the others.
fn only_twists(workshop: &Workshop<'_>, joints: &[NodeId]) -> bool {
    let is_straight = |pose: &Sample| {
        let [upper, lower] =
            [0, 1].map(|index| unit(pose.between(joints[index], joints[index + 1])));
        upper
            .zip(lower)
            .is_some_and(|(upper, lower)| upper.dot(lower) > 0.99)
    };
    workshop.samples.iter().all(is_straight)
}
