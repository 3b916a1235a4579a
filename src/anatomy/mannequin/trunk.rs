//! The trunk and the neck. Each function gives every bone from the hips to the head a shape.

use glam::{Vec2, Vec3, vec2};

use super::limbs::Girdles;
use super::profile::{CHEST, PELVIS};
use super::workshop::{Span, Workshop, unit};
use crate::anatomy::layout::{Layout, Pair};
use crate::anatomy::sample::Sample;
use crate::figure::NodeId;

pub(super) const NECK_RADIUS: f32 = 0.023;

/// The usual distance from the hip joints up to the shoulder joints, in statures.
const HEIGHT: f32 = 0.29;

/// A person's spine. A place on it is a fraction, from 0 at the hips to 1 at the shoulders.
struct Spine {
    nodes: Vec<NodeId>,
    /// The place of each of the nodes.
    places: Vec<f32>,
    ends: [[NodeId; 2]; 2],
}

impl Spine {
    /// The index of the node that carries the place `t`.
    fn index_at(&self, t: f32) -> usize {
        self.places
            .iter()
            .rposition(|&place| place <= t)
            .unwrap_or(0)
    }

    fn point(&self, t: f32, pose: &Sample) -> Vec3 {
        let index = self.index_at(t);
        match (self.places[index], self.places.get(index + 1)) {
            (below, Some(above)) if below <= t => pose.position(self.nodes[index]).lerp(
                pose.position(self.nodes[index + 1]),
                (t - below) / (above - below),
            ),
            _ => pose
                .midpoint(self.ends[0])
                .lerp(pose.midpoint(self.ends[1]), t),
        }
    }

    /// The node that carries the place `t`, and the bone on from it if that is long enough to steer
    /// a piece.
    fn carrier(&self, t: f32, workshop: &Workshop<'_>) -> (NodeId, Option<NodeId>) {
        let (index, bones) = (self.index_at(t), workshop.bones);
        let steers = |&&bone: &&NodeId| {
            bones.parent(bone) == Some(self.nodes[index])
                && bones.length(bone) > 0.06 * workshop.stature
        };
        (
            self.nodes[index],
            self.nodes.get(index + 1).filter(steers).copied(),
        )
    }
}

/// A pelvis and a chest, with a ball between them.
pub(super) fn of_person(
    workshop: &mut Workshop<'_>,
    layout: &Layout,
    Girdles { hips, shoulders }: Girdles,
) {
    let (nodes, stature) = (layout.trunk(workshop.bones), layout.stature);
    capsules(workshop, &nodes, |_| NECK_RADIUS * stature);
    let ends = [
        hips.unwrap_or([nodes[0]; 2]),
        shoulders.unwrap_or([nodes[nodes.len().saturating_sub(2)]; 2]),
    ];
    let rise = |pose: &Sample| pose.midpoint(ends[1]) - pose.midpoint(ends[0]);
    let height = workshop.mean(|pose| rise(pose).length());
    let place = |&node: &NodeId| {
        workshop.mean(|pose| {
            (pose.position(node) - pose.midpoint(ends[0])).dot(unit(rise(pose)).unwrap_or_default())
        }) / height
    };
    let spine = Spine {
        places: nodes.iter().map(place).collect(),
        nodes,
        ends,
    };
    let [hip_width, shoulder_width] = ends
        .map(|[left, right]| workshop.mean(|pose| pose.between(left, right).length()) / stature);
    let (lower, upper) = (
        layout.legs.as_ref().or(layout.arms.as_ref()),
        layout.arms.as_ref().or(layout.legs.as_ref()),
    );
    let left =
        |pair: Option<&Pair>, pose: &Sample| pair.map_or(Vec3::ZERO, |pair| pair.across(pose));
    let has_chest = height > 0.1 * stature;
    let scale = if has_chest {
        (height / stature).clamp(0.2, 0.4)
    } else {
        HEIGHT
    };

    if has_chest || layout.legs.is_some() {
        let (node, one) = (spine.nodes[0], workshop.local(spine.nodes[0], scale));
        let middle = workshop.point(node, |pose| pose.midpoint(ends[0]));
        let up = workshop.direction(node, |pose| match &layout.legs {
            Some(legs) if !has_chest => -legs.outwards(pose),
            _ => spine.point(0.45, pose) - pose.midpoint(ends[0]),
        });
        let width_and_depth = vec2((hip_width + 0.075).clamp(0.16, 0.24), 0.118) * stature;
        let across = workshop.direction(node, |pose| left(lower, pose));
        workshop.lathed(
            node,
            &PELVIS,
            Span {
                from: middle - up * 0.13 * one,
                to: middle + up * 0.3 * one,
                across,
                width_and_depth,
            },
            None,
        );
    }
    if has_chest {
        let ((node, bone), waist) = (spine.carrier(0.38, workshop), vec2(0.122, 0.098) * stature);
        let middle = workshop.point(node, |pose| spine.point(0.34, pose));
        let half = workshop.direction(node, |pose| {
            spine.point(0.55, pose) - spine.point(0.15, pose)
        }) * workshop.local(node, 0.25 * scale);
        let across = workshop.direction(node, |pose| left(lower, pose));
        workshop.ellipsoid(
            node,
            Span {
                from: middle - half,
                to: middle + half,
                across,
                width_and_depth: waist,
            },
            bone,
        );

        let (node, bone) = spine.carrier(0.7, workshop);
        let [from, top] = [
            workshop.point(node, |pose| spine.point(0.41, pose)),
            workshop.point(node, |pose| pose.midpoint(ends[1])),
        ];
        let to = top + unit(top - from).unwrap_or_default() * workshop.local(node, 0.028);
        let width = if shoulders.is_some() {
            (shoulder_width - 0.025).clamp(0.15, 0.22)
        } else {
            0.18
        };
        let across = workshop.direction(node, |pose| left(upper, pose));
        workshop.lathed(
            node,
            &CHEST,
            Span {
                from,
                to,
                across,
                width_and_depth: Vec2::new(width, 0.122) * stature,
            },
            bone,
        );
    }
}

/// A barrel, deepest at the chest, and a neck. Returns the barrel's radius.
pub(super) fn of_animal(workshop: &mut Workshop<'_>, layout: &Layout) -> f32 {
    let (bones, nodes) = (workshop.bones, layout.trunk(workshop.bones));
    let chest = layout
        .arms
        .as_ref()
        .map_or(nodes[nodes.len() / 2], |arms| arms.fork);
    let barrel = bones.path_length(nodes[0], chest).max(0.1 * layout.stature);
    let leg = layout
        .legs
        .as_ref()
        .map_or(barrel, |legs| legs.length(bones));
    let radius = (0.21 * barrel).clamp(0.12 * leg, 0.36 * leg);
    capsules(workshop, &nodes, |distance| {
        radius
            * if distance < barrel {
                0.86 + 0.2 * distance / barrel
            } else {
                0.56
            }
    });
    radius
}

/// For a body of no known kind, the bones to its head are as thick as a neck. Returns a radius to
/// size the head by.
pub(super) fn of_other(workshop: &mut Workshop<'_>, layout: &Layout) -> f32 {
    let radius = 0.04 * layout.stature;
    capsules(workshop, &layout.trunk(workshop.bones), |_| radius);
    2.0 * radius
}

/// `radius` gets the distance along the path to the middle of a bone.
fn capsules(workshop: &mut Workshop<'_>, path: &[NodeId], radius: impl Fn(f32) -> f32) {
    let mut distance = 0.0;
    for pair in path.windows(2) {
        let bone = workshop.bones.bone_between(pair[0], pair[1]);
        let length = workshop.bones.length(bone);
        workshop.capsule(bone, radius(distance + length / 2.0));
        distance += length;
    }
}
