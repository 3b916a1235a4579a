//! The head, and what hangs from it.

use glam::{Vec2, Vec3, vec3};

use super::extremities::last_bone;
use super::profile::{HEAD, MUZZLE};
use super::trunk::NECK_RADIUS;
use super::workshop::{Span, Workshop, unit};
use crate::anatomy::layout::Layout;
use crate::anatomy::names::BodyPart;
use crate::figure::NodeId;

/// The width, height and depth of a person's head, in statures.
const SIZE: Vec3 = vec3(0.094, 0.135, 0.112);

/// An egg with its chin to the front. A skeleton that ends at the shoulders gets one too.
pub(super) fn of_person(workshop: &mut Workshop<'_>, layout: &Layout) {
    let Some(node) = layout.head.or(layout.arms.as_ref().map(|arms| arms.fork)) else {
        return;
    };
    let (bones, stature, one) = (workshop.bones, layout.stature, workshop.local(node, 1.0));
    let crown = layout.head.and_then(|head| main_bone(workshop, head, 0.9));
    let neck = workshop.direction(node, |pose| last_bone(workshop, node, pose));
    let Some(up) = crown
        .and_then(|bone| unit(bones.offsets[bone.index()]))
        .or(unit(neck))
    else {
        return;
    };
    // Where the joint is at the base of the neck, the head is further up.
    let to_crown = crown
        .filter(|_| !bones.is_named(node, BodyPart::Head))
        .map_or(0.0, |bone| bones.branch_length(bone) / stature);
    let to_shoulders = layout.arms.as_ref().map_or(1.0, |arms| {
        let shoulders = arms.limbs.each_ref().map(|limb| limb[0]);
        workshop
            .point(node, |pose| pose.midpoint(shoulders))
            .dot(-up)
            / one
    });
    let chin = (to_crown.min(0.2) - SIZE.y)
        .max(0.035 - to_shoulders)
        .clamp(-0.025, 0.15);
    let pair = layout.arms.as_ref().or(layout.legs.as_ref());
    let across = workshop.direction(node, |pose| {
        pair.map_or(Vec3::ZERO, |pair| pair.across(pose))
    });
    let span = Span {
        from: up * chin * one,
        to: up * (chin + SIZE.y) * one,
        across,
        width_and_depth: Vec2::new(SIZE.x, SIZE.z) * stature,
    };
    workshop.lathed(node, &HEAD, span, None);
    workshop.capsule_around(
        node,
        Span {
            from: Vec3::ZERO,
            to: up * (chin + 0.04) * one,
            width_and_depth: Vec2::splat(2.0 * NECK_RADIUS * stature),
            ..span
        },
        None,
    );
    if layout.head.is_some() {
        hide_inner_bones(workshop, node, up, 0.12 * stature);
    }
}

/// A skull that narrows to a muzzle. `radius` is that of the trunk.
pub(super) fn of_animal(workshop: &mut Workshop<'_>, layout: &Layout, radius: f32) {
    let Some(node) = layout.head else { return };
    let (bones, one) = (workshop.bones, workshop.local(node, 1.0) / layout.stature);
    let nose = main_bone(workshop, node, -0.5);
    let neck = workshop.vector(node, |pose| last_bone(workshop, node, pose));
    let Some(ahead) = nose
        .and_then(|bone| unit(bones.offsets[bone.index()]))
        .or(unit(neck))
    else {
        return;
    };
    let length = nose
        .map_or(0.0, |bone| bones.branch_length(bone))
        .clamp(1.4 * radius, 2.6 * radius);
    let span = Span {
        from: -ahead * 0.6 * radius * one,
        to: ahead * length * one,
        across: Vec3::ZERO,
        width_and_depth: Vec2::splat(1.35 * radius),
    };
    workshop.lathed(node, &MUZZLE, span, None);
    hide_inner_bones(workshop, node, ahead, length);
}

/// The bone from `head` that best goes on from the neck, if the cosine between the two is at least
/// `least`. An only bone may be further off.
fn main_bone(workshop: &Workshop<'_>, head: NodeId, least: f32) -> Option<NodeId> {
    let bones = workshop.bones;
    let neck = unit(workshop.vector(head, |pose| last_bone(workshop, head, pose)))?;
    let least = if bones.children(head).count() == 1 {
        least.min(0.3)
    } else {
        least
    };
    let rated = bones
        .children(head)
        .filter(|&bone| !bones.is_named(bone, BodyPart::Ear))
        .filter_map(|bone| Some((unit(bones.offsets[bone.index()])?.dot(neck), bone)));
    rated
        .filter(|&(cosine, _)| cosine > least)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, bone)| bone)
}

/// Leaves out the bones of the face, and those that only mark the head's direction, `along`. A
/// longer chain, such as a trunk, an ear or a plait, is drawn. `size` is about the head's.
fn hide_inner_bones(workshop: &mut Workshop<'_>, head: NodeId, along: Vec3, size: f32) {
    let bones = workshop.bones;
    for branch in bones.children(head) {
        let path = bones.main_path(branch);
        let tip = workshop.point(head, |pose| pose.position(path[path.len() - 1]));
        let is_chain = path
            .iter()
            .filter(|&&bone| bones.length(bone) > 0.1 * size)
            .count()
            > 1;
        let sticks_out = tip.length() > workshop.local(head, size / workshop.stature)
            && unit(tip).is_some_and(|tip| tip.dot(along) < 0.9);
        if !(is_chain && sticks_out) || bones.is_named(branch, BodyPart::Face) {
            workshop.skip(bones.subtree(branch));
        }
    }
}
