//! Matches two humanoids part by part.
//!
//! Each limb of the target's stance is swung onto the source's, from the trunk outwards. From then
//! on it turns as the source's does, so the two rest poses do not matter.

use glam::{DMat3, DVec3};

use super::plan::{Bone, Group, Plan};
use crate::anatomy::{Humanoid, Limb, LimbKind, SIDES, twist_between, upright_axes};
use crate::figure::NodeId;
use crate::solve::task::Place;
use crate::solve::transfer::aligned;

/// The weights of the solver's tasks. The directions of bones count most. The twist of a limb gives
/// way, because an elbow or a knee with one axis reaches only if the bone above turns to suit it.
const BONE: f64 = 1.0;
const HIP_LINE: f64 = 1.0;
const TRUNK: f64 = 1.0;
const SPINE: f64 = 0.25;
const TWIST: f64 = 0.12;
const FOOT: f64 = 0.3;
const HAND: f64 = 0.1;

/// Of a longer spine or neck only so many joints bend, since solving takes time with their cube.
const MAX_CHAIN: usize = 16;

const FINGER_NAMES: [&str; 5] = ["thumb", "index", "middle", "ring", "little"];

pub(super) struct Humanoids<'a> {
    pub(super) bodies: [&'a Humanoid; 2],
    /// The normal of each sole in the stances, left and right. `None` if the feet are of one build,
    /// and should simply point alike.
    pub(super) soles: Option<[[DVec3; 2]; 2]>,
}

impl Humanoids<'_> {
    /// `None` if they have neither legs nor arms in common.
    pub(super) fn plan(&self) -> Option<Plan> {
        let [legs, arms] = [LimbKind::Leg, LimbKind::Arm].map(|kind| self.limbs(kind));
        let stances = self.bodies.map(|own| &own.stance);
        let [target, source] = legs.or(arms)?;
        let length = |pair: &[Limb; 2], at: usize| -> f64 {
            pair.iter()
                .flat_map(|own| own.lengths(&stances[at].world))
                .sum()
        };
        let worlds = stances.map(|own| upright_axes(own.figure()));
        let mut plan = Plan::new(
            stances,
            DMat3::from_quat(stances[1].axes * stances[0].axes.inverse()),
            worlds[0] * worlds[1].inverse(),
            length(target, 0) / length(source, 1),
        );
        let mut body = self.trunk(&mut plan);
        let mut others = Vec::new();
        for side in 0..2 {
            if let Some(legs) = legs {
                self.limb(
                    &mut plan,
                    &mut body,
                    LimbKind::Leg,
                    side,
                    legs.map(|own| &own[side]),
                );
            }
            if let Some(arms) = arms {
                let (arms, mut group) = (arms.map(|own| &own[side]), Group::default());
                self.collar(&mut plan, &mut body, side, arms);
                self.limb(&mut plan, &mut group, LimbKind::Arm, side, arms);
                others.push(group);
            }
        }
        if let [Some(target), Some(source)] = self.bodies.map(|own| own.neck.as_ref()) {
            let mut group = Group::default();
            chain(&mut plan, &mut group, ["neck", "head"], [target, source]);
            // It comes before the arms, which may hang from the neck.
            others.insert(0, group);
        }
        plan.groups = [body].into_iter().chain(others).collect();
        Some(plan)
    }

    fn limbs(&self, kind: LimbKind) -> Option<[&[Limb; 2]; 2]> {
        Some([self.bodies[0].limbs(kind)?, self.bodies[1].limbs(kind)?])
    }

    fn trunk(&self, plan: &mut Plan) -> Group {
        let (mut group, pelvises) = (Group::default(), self.bodies.map(Humanoid::pelvis));
        let [legs, arms] = [LimbKind::Leg, LimbKind::Arm].map(|kind| self.limbs(kind));
        follow(plan, &mut group, "pelvis", pelvises, plan.alignment, SPINE);
        if arms.is_some() {
            chain(
                plan,
                &mut group,
                ["spine", "chest"],
                self.bodies.map(|own| &own.spine),
            );
        }
        if let Some(legs) = legs {
            group.joints.push(pelvises[0]);
            group.bones.push(Bone {
                name: "hip line".to_owned(),
                ends: legs.map(|own| [1, 0].map(|side| Place::At(own[side].points[0]))),
                weight: HIP_LINE,
            });
        }
        let has_length = |bone: &Bone, at: usize| {
            let [from, to] = bone.ends[at].map(|own| own.position(&self.bodies[at].stance.world));
            from.distance(to) > 1e-3 * self.bodies[at].limb_length()
        };
        group
            .bones
            .retain(|own| has_length(own, 0) && has_length(own, 1));
        if let (Some(legs), Some(arms)) = (legs, arms) {
            group.bones.push(Bone {
                name: "trunk".to_owned(),
                ends: [0, 1].map(|at| [legs[at], arms[at]].map(between_tops)),
                weight: TRUNK,
            });
        }
        group
    }

    /// A collar only shrugs as the source's does: skeletons start their collars in different places,
    /// so its direction says little.
    fn collar(&self, plan: &mut Plan, group: &mut Group, side: usize, arms: [&Limb; 2]) {
        if let [Some(target), Some(source)] = arms.map(|own| own.collar) {
            group.joints.push(target);
            let role = format!("{} collar", SIDES[side]);
            follow(plan, group, &role, [target, source], plan.alignment, SPINE);
        }
    }

    fn limb(
        &self,
        plan: &mut Plan,
        group: &mut Group,
        kind: LimbKind,
        side: usize,
        limbs: [&Limb; 2],
    ) {
        let name = |word: &str| format!("{} {word}", SIDES[side]);
        let mut alignment = plan.alignment;
        group.joints.extend(limbs[0].joints.concat());
        for at in 0..2 {
            let bone = Bone {
                name: name(kind.segments()[at]),
                ends: limbs.map(|own| [at, at + 1].map(|end| Place::At(own.points[end]))),
                weight: BONE,
            };
            alignment = aligned(
                alignment,
                [0, 1].map(|own| bone.direction(own, &plan.stances[own].world)),
            );
            let carriers = limbs.map(|own| own.joints[at][own.joints[at].len() - 1]);
            follow(
                plan,
                group,
                &name(kind.joints()[at]),
                carriers,
                alignment,
                TWIST,
            );
            group.bones.push(bone);
        }
        let (ends, role) = (limbs.map(Limb::end), name(kind.joints()[2]));
        if limbs[0].joints[2].is_empty() {
            return;
        }
        if kind == LimbKind::Leg {
            follow(
                plan,
                group,
                &role,
                ends,
                self.foot_alignment(side, alignment),
                FOOT,
            );
            let toes = self.bodies.map(|own| own.feet.as_ref()?[side].toe_joint);
            if let [Some(target), Some(source)] = toes {
                plan.copy(&name("toes"), [target, source], false, |foot| foot);
            }
        } else {
            follow(
                plan,
                group,
                &role,
                ends,
                self.hand_alignment(side, ends, alignment),
                HAND,
            );
            self.fingers(plan, side);
        }
    }

    /// Ankles stand at different heights, so soles are laid on each other, and not bones.
    fn foot_alignment(&self, side: usize, shin: DMat3) -> DMat3 {
        let feet = self
            .bodies
            .map(|own| Some((&own.feet.as_ref()?[side], &own.stance)));
        let [Some(target), Some(source)] = feet else {
            return shin;
        };
        let Some(soles) = self.soles else {
            return aligned(
                shin,
                [target, source].map(|(foot, stance)| foot.span(stance)),
            );
        };
        let [target, source] = [(target, 0), (source, 1)]
            .map(|((foot, stance), at)| foot.axes(stance, soles[at][side]));
        DMat3::from_quat(source * target.inverse())
    }

    /// Palms are laid on each other if both hands have knuckles that show them.
    fn hand_alignment(&self, side: usize, wrists: [NodeId; 2], forearm: DMat3) -> DMat3 {
        let fingers = self.bodies.map(|own| &own.fingers[side]);
        let has_finger = |&number: &usize| fingers.iter().all(|own| own[number].len() > 1);
        let (Some(inner), Some(outer)) = ((1..3).find(has_finger), (3..5).rfind(has_finger)) else {
            return forearm;
        };
        let [target, source] = [0, 1].map(|at| {
            let world = &self.bodies[at].stance.world;
            let [inner, outer] = [inner, outer].map(|own| world.position(fingers[at][own][0]));
            [
                inner.midpoint(outer) - world.position(wrists[at]),
                inner - outer,
            ]
        });
        let along = aligned(forearm, [target[0], source[0]]);
        let twist = twist_between(
            source[0].normalize_or(DVec3::X),
            along * target[1],
            source[1],
        );
        DMat3::from_quat(twist) * along
    }

    fn fingers(&self, plan: &mut Plan, side: usize) {
        for (number, name) in FINGER_NAMES.into_iter().enumerate() {
            let fingers = self.bodies.map(|own| &own.fingers[side][number]);
            // One joint alone stands for all the fingers, or for none that was captured.
            if fingers[1].len() < 2 {
                continue;
            }
            for at in 0..fingers[0].len().min(fingers[1].len()) {
                let bones = [0, 1].map(|own| {
                    let (stance, joint) = (&self.bodies[own].stance, fingers[own][at]);
                    let tip = fingers[own]
                        .get(at + 1)
                        .or(stance.figure()[joint].children().first());
                    tip.map_or(DVec3::ZERO, |&tip| stance.world.direction(joint, tip))
                });
                let role = format!("{} {name} {}", SIDES[side], at + 1);
                plan.copy(&role, fingers.map(|own| own[at]), false, |above| {
                    aligned(above, bones)
                });
            }
        }
    }
}

/// The middle of the hips, or of the shoulders.
pub(super) fn between_tops(limbs: &[Limb; 2]) -> Place {
    Place::Between(limbs.each_ref().map(|own| own.points[0]))
}

fn follow(
    plan: &mut Plan,
    group: &mut Group,
    role: &str,
    nodes: [NodeId; 2],
    alignment: DMat3,
    weight: f64,
) {
    let follower = plan.follower(nodes[0], ([nodes[1]; 2], 0.0), alignment, weight);
    group.followers.push(follower);
    plan.record(role, nodes, alignment);
}

/// A spine or a neck, after its first node. The last nodes follow each other. The ball joints on the
/// way share out the source's bend, however many each figure has.
fn chain(plan: &mut Plan, group: &mut Group, roles: [&str; 2], paths: [&Vec<NodeId>; 2]) {
    let [targets, sources] = [0, 1].map(|at| {
        let (path, figure) = (paths[at], plan.figures()[at]);
        let is_end = |node: NodeId| node == path[0] || node == path[path.len() - 1];
        let counts = |&node: &NodeId| is_end(node) || figure.rotations_of(node).count() > 1;
        Vec::from_iter(path.iter().copied().filter(counts))
    });
    let is_joint = |node: &&NodeId| plan.figures()[0].rotations_of(**node).next().is_some();
    let joints = Vec::from_iter(paths[0][1..].iter().filter(is_joint));
    let stride = joints.len().div_ceil(MAX_CHAIN).max(1);
    group
        .joints
        .extend(joints.into_iter().rev().step_by(stride).rev());
    let (count, last) = (targets.len() - 1, sources.len() - 1);
    for (index, &node) in targets.iter().enumerate().skip(1) {
        let (below, mix) = (
            index * last / count,
            (index * last % count) as f64 / count as f64,
        );
        let leaders = [sources[below], sources[last.min(below + 1)]];
        group
            .followers
            .push(plan.follower(node, (leaders, mix), plan.alignment, SPINE));
        let nearest = leaders[usize::from(mix > 0.5)];
        plan.record(
            roles[usize::from(index == count)],
            [node, nearest],
            plan.alignment,
        );
    }
}
