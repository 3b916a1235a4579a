//! Hands and feet. Sizes are in statures.

use glam::{Vec2, Vec3, vec2};

use super::profile::{FINGER, FOOT, MITTEN, PALM};
use super::workshop::{Span, Workshop, unit};
use crate::anatomy::bones::largest;
use crate::anatomy::names::BodyPart;
use crate::anatomy::sample::Sample;
use crate::figure::NodeId;

const WRIST_RADIUS: f32 = 0.0135;
const FINGER_RADIUS: f32 = 0.005;
const HAND_LENGTH: f32 = 0.1;
/// The width and the thickness of a hand.
const HAND: Vec2 = vec2(0.05, 0.021);

const ANKLE_RADIUS: f32 = 0.019;
const FOOT_WIDTH: f32 = 0.056;
/// The least height of a foot.
const FOOT_HEIGHT: f32 = 0.046;
/// How far the heel is behind the ankle.
const HEEL: f32 = 0.032;
/// How far the sole is below the toes' joints.
const SOLE: f32 = 0.012;

/// `across` gives the direction of the hand's width, for a hand with no fingers to tell it.
pub(super) fn hand(workshop: &mut Workshop<'_>, wrist: NodeId, across: impl Fn(&Sample) -> Vec3) {
    let bones = workshop.bones;
    workshop.ball(wrist, WRIST_RADIUS * workshop.stature);
    let is_fingertip = |&node: &NodeId| {
        bones.children(node).next().is_none()
            && bones.path_length(wrist, node) > 0.4 * bones.below(wrist).reach
    };
    let fingertips: Vec<NodeId> = bones.subtree(wrist).filter(is_fingertip).collect();
    if fingertips.len() >= 3 {
        palm(workshop, wrist, fingertips);
    } else {
        mitten(workshop, wrist, workshop.direction(wrist, across));
    }
    for bone in bones.subtree(wrist).skip(1) {
        if !workshop.is_done(bone) {
            let is_in_palm = bones.parent(bone) == Some(wrist);
            let radius = FINGER_RADIUS * workshop.stature;
            if is_in_palm {
                workshop.capsule(bone, 1.15 * radius)
            } else {
                workshop.segment(bone, radius, &FINGER)
            }
        }
    }
}

/// The palm reaches from the wrist to the knuckles of all fingers but the thumb.
fn palm(workshop: &mut Workshop<'_>, wrist: NodeId, mut fingertips: Vec<NodeId>) {
    let bones = workshop.bones;
    let length = |tip: NodeId| bones.path_length(wrist, tip);
    let is_thumb = |&tip: &NodeId| {
        bones
            .path(wrist, tip)
            .into_iter()
            .any(|node| bones.is_named(node, BodyPart::Thumb))
    };
    let shortest = (0..fingertips.len())
        .min_by(|&a, &b| length(fingertips[a]).total_cmp(&length(fingertips[b])))
        .filter(|_| fingertips.len() >= 5);
    if let Some(thumb) = fingertips.iter().position(is_thumb).or(shortest) {
        fingertips.remove(thumb);
    }
    let knuckle = |tip: NodeId| {
        let joint = bones
            .path(wrist, tip)
            .into_iter()
            .find(|&joint| length(joint) > 0.36 * length(tip));
        workshop.point(wrist, |pose| pose.position(joint.unwrap_or(tip)))
    };
    let knuckles: Vec<Vec3> = fingertips.into_iter().map(knuckle).collect();
    let middle = knuckles.iter().sum::<Vec3>() / knuckles.len() as f32;
    let gaps = knuckles
        .iter()
        .flat_map(|&a| knuckles.iter().map(move |&b| b - a));
    let across = largest(gaps, Vec3::length).unwrap_or_default();
    let width =
        (across.length() / workshop.local(wrist, 1.0) + 3.0 * FINGER_RADIUS).clamp(0.03, 0.07);
    let span = Span {
        from: Vec3::ZERO,
        to: middle * 0.98,
        across,
        width_and_depth: HAND.with_x(width) * workshop.stature,
    };
    workshop.lathed(wrist, &PALM, span, None);
}

/// One piece, or a palm and flat fingers if the hand has a joint for them.
fn mitten(workshop: &mut Workshop<'_>, wrist: NodeId, across: Vec3) {
    let (bones, stature) = (workshop.bones, workshop.stature);
    let is_finger = |&child: &NodeId| !bones.is_named(child, BodyPart::Thumb);
    let finger = largest(bones.children(wrist).filter(is_finger), |child| {
        bones.branch_length(child)
    });
    let path = finger.map_or(Vec::new(), |finger| bones.main_path(finger));
    let is_apart = |&&joint: &&NodeId| bones.path_length(wrist, joint) > 0.01 * stature;
    let along = match path.iter().find(is_apart) {
        Some(&joint) => workshop.point(wrist, |pose| pose.position(joint)),
        None => workshop.vector(wrist, |pose| last_bone(workshop, wrist, pose)),
    };
    let width_and_depth = HAND * stature;
    let reach = finger.map_or(0.0, |finger| bones.branch_length(finger)) / stature;
    let knuckle = path.iter().position(|&joint| {
        (0.035..reach - 0.03).contains(&(bones.path_length(wrist, joint) / stature))
    });
    let Some(knuckle) = knuckle else {
        let to = unit(along).unwrap_or_default()
            * workshop.local(wrist, reach.clamp(HAND_LENGTH, 1.5 * HAND_LENGTH));
        let bone = finger.filter(|&finger| bones.length(finger) > 0.04 * stature);
        workshop.lathed(
            wrist,
            &MITTEN,
            Span {
                from: Vec3::ZERO,
                to,
                across,
                width_and_depth,
            },
            bone,
        );
        // Anything that hangs from these bones needs them to join it to the hand.
        let unused: Vec<NodeId> = path
            .iter()
            .rev()
            .take_while(|&&joint| bones.children(joint).nth(1).is_none())
            .copied()
            .collect();
        return workshop.skip(unused);
    };
    let to = workshop.point(wrist, |pose| pose.position(path[knuckle]));
    workshop.lathed(
        wrist,
        &PALM,
        Span {
            from: Vec3::ZERO,
            to: to * 1.1,
            across,
            width_and_depth,
        },
        None,
    );
    for &bone in &path[knuckle + 1..] {
        workshop.skip([bone]);
        flat_digits(
            workshop,
            bone,
            wrist,
            across,
            width_and_depth * vec2(0.88, 0.62),
        );
    }
}

/// One flat capsule on `bone`, for all the fingers or all the toes. `across` is the direction of its
/// width, in the coordinates of `joint`: the wrist or the ankle.
fn flat_digits(
    workshop: &mut Workshop<'_>,
    bone: NodeId,
    joint: NodeId,
    across: Vec3,
    width_and_depth: Vec2,
) {
    if let Some((base, span)) = workshop.span_of(bone, 0.0) {
        let across = workshop.direction(base, |pose| {
            pose.world[joint.index()].transform_vector3(across)
        });
        workshop.capsule_around(
            base,
            Span {
                across,
                width_and_depth,
                ..span
            },
            Some(bone),
        );
    }
}

/// The nearest bone above `node` that has a length.
pub(super) fn last_bone(workshop: &Workshop<'_>, node: NodeId, pose: &Sample) -> Vec3 {
    let above = workshop
        .bones
        .path_to_top(node)
        .map(|above| pose.between(above, node));
    above
        .into_iter()
        .find(|bone| bone.length() > 0.005 * workshop.stature)
        .unwrap_or_default()
}

/// A foot with a flat sole, and a piece for the toes if they have a joint. `left` gives the
/// direction to the body's left.
pub(super) fn foot(
    workshop: &mut Workshop<'_>,
    ankle: NodeId,
    knee: NodeId,
    left: impl Fn(&Sample) -> Vec3,
) {
    let (bones, stature, one) = (workshop.bones, workshop.stature, workshop.local(ankle, 1.0));
    workshop.ball(ankle, ANKLE_RADIUS * stature);
    let (path, up) = (
        bones.main_path(ankle),
        workshop.direction(ankle, |pose| pose.between(ankle, knee)),
    );
    let place = |joint: NodeId| workshop.point(ankle, |pose| pose.position(joint)) / one;
    // The ball of the foot is the first joint that is well ahead of the ankle.
    let ball = path
        .iter()
        .position(|&joint| place(joint).reject_from_normalized(up).length() > 0.03);
    if ball.is_none() && bones.below(ankle).reach > 0.08 * stature {
        // The foot is in line with the shin, so there is no telling where its sole is.
        return path[1..]
            .iter()
            .for_each(|&bone| workshop.capsule(bone, ANKLE_RADIUS * stature));
    }
    let ahead = ball.map_or_else(
        || workshop.direction(ankle, left).cross(up) * 0.1 - up * 0.03,
        |ball| place(path[ball]),
    );
    let front = unit(ahead.reject_from_normalized(up)).unwrap_or(up.any_orthonormal_vector());
    let toes = ball.map_or(&[][..], |ball| &path[ball + 1..]);
    let has_toes = toes.iter().map(|&bone| bones.length(bone)).sum::<f32>() > 0.012 * stature;
    let sole = ahead.dot(up).clamp(-0.07, 0.0) - if has_toes { SOLE } else { SOLE / 3.0 };
    let top = (sole + FOOT_HEIGHT).max(0.006);
    let length = if has_toes {
        ahead.dot(front) + 0.012
    } else {
        (ahead.dot(front) + 0.02).max(0.105)
    };
    let middle = up * sole.midpoint(top);
    let span = Span {
        from: (middle - front * HEEL) * one,
        to: (middle + front * length) * one,
        across: front.cross(up),
        width_and_depth: vec2(FOOT_WIDTH, top - sole) * stature,
    };
    let bone = path.get(1).copied().filter(|_| ball == Some(1));
    workshop.lathed(ankle, &FOOT, span, bone);
    for &bone in toes.iter().filter(|_| has_toes) {
        let width_and_depth = vec2(0.92 * FOOT_WIDTH, 2.0 * SOLE) * stature;
        flat_digits(workshop, bone, ankle, span.across, width_and_depth);
    }
    // Thin bones inside the foot hold the toes to it, however its joints move.
    let to_toes = path[1..=ball.unwrap_or(0)].iter().filter(|_| has_toes);
    to_toes.for_each(|&bone| workshop.capsule(bone, 0.5 * SOLE * stature));
    workshop.skip(bones.subtree(ankle).skip(1));
}
