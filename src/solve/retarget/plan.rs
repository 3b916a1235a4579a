//! What each joint of the target is to follow.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::report::JointPair;
use crate::anatomy::Stance;
use crate::figure::{Figure, Linkage, NodeId};
use crate::solve::task::Place;
use crate::solve::transfer::{Partners, Transfer};

/// A target joint that the user has paired with a source joint, or with none.
#[derive(Clone, Copy)]
pub(super) struct Given {
    pub(super) target: NodeId,
    pub(super) source: Option<NodeId>,
}

/// A node of the target that turns as a node of the source does, or as a mix of two.
pub(super) struct Follower {
    pub(super) node: NodeId,
    /// Each source node, and what to multiply its rotation by to get the target's.
    leaders: [(NodeId, DQuat); 2],
    /// How far it is from the first to the second.
    mix: f64,
    pub(super) weight: f64,
}

impl Follower {
    /// Its rotation in the source's world.
    pub(super) fn rotation(&self, source: &Linkage) -> DQuat {
        let of = |(node, offset): (NodeId, DQuat)| source.rotation(node) * offset;
        if self.mix == 0.0 {
            return of(self.leaders[0]);
        }
        of(self.leaders[0]).slerp(of(self.leaders[1]), self.mix)
    }
}

/// A line through the target that should be parallel to one through the source.
pub(super) struct Bone {
    pub(super) name: String,
    pub(super) ends: [[Place; 2]; 2],
    pub(super) weight: f64,
}

impl Bone {
    /// Its direction in the target, for `figure` 0, or in the source, for 1.
    pub(super) fn direction(&self, figure: usize, world: &Linkage) -> DVec3 {
        let [from, to] = self.ends[figure].map(|end| end.position(world));
        (to - from).normalize_or_zero()
    }
}

/// Joints that are solved together, and what they are solved for.
#[derive(Default)]
pub(super) struct Group {
    pub(super) joints: Vec<NodeId>,
    pub(super) followers: Vec<Follower>,
    pub(super) bones: Vec<Bone>,
}

pub(super) struct Plan {
    pub(super) stances: [Stance; 2],
    /// The joints that need no solver.
    pub(super) transfer: Transfer,
    /// A humanoid's trunk and legs come first, and then its arms and its head.
    pub(super) groups: Vec<Group>,
    /// Bones that are only measured.
    pub(super) measured: Vec<Bone>,
    /// For each target node that is matched, its source node and their alignment.
    pub(super) matched: HashMap<NodeId, (NodeId, DMat3)>,
    pub(super) pairs: Vec<JointPair>,
    /// The alignment of the two stances as wholes.
    pub(super) alignment: DMat3,
    /// The rotation from the source's world to the target's, and the ratio of their lengths.
    pub(super) turn: DQuat,
    pub(super) scale: f64,
}

impl Plan {
    pub(super) fn new(stances: [&Stance; 2], alignment: DMat3, turn: DQuat, scale: f64) -> Self {
        Self {
            stances: stances.map(Stance::clone),
            transfer: Transfer::default(),
            groups: Vec::new(),
            measured: Vec::new(),
            matched: HashMap::new(),
            pairs: Vec::new(),
            alignment,
            turn,
            scale,
        }
    }

    pub(super) fn figures(&self) -> [&Figure; 2] {
        self.stances.each_ref().map(Stance::figure)
    }

    pub(super) fn bones(&self) -> impl Iterator<Item = &Bone> {
        self.groups
            .iter()
            .flat_map(|own| &own.bones)
            .chain(&self.measured)
    }

    /// From the source's world to the target's.
    pub(super) fn mapping(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(DVec3::splat(self.scale), self.turn, DVec3::ZERO)
    }

    /// Makes a target joint follow the partner that the user has given it, or keep still.
    pub(super) fn obey(&mut self, Given { target, source }: Given) {
        let figure = self.figures()[0].clone();
        let is_in_limb = |own: &Group| own.joints.contains(&target) && !own.bones.is_empty();
        let matched = self.matched.get(&target).copied();
        // A hinge of a limb has been given its role already.
        if source.is_some()
            && matched.map_or(self.groups.iter().any(is_in_limb), |own| {
                Some(own.0) == source
            })
        {
            return;
        }
        self.transfer.remove(&figure, target);
        self.pairs.retain(|own| own.target != figure[target].name());
        let alignment = matched.map_or(self.alignment, |own| own.1);
        let leader = source.map(|own| {
            self.follower(target, ([own; 2], 0.0), alignment, 0.0)
                .leaders
        });
        let mut followers = self.groups.iter_mut().flat_map(|own| &mut own.followers);
        match (followers.find(|own| own.node == target), source.zip(leader)) {
            (Some(follower), Some((source, leaders))) => {
                (follower.leaders, follower.mix) = (leaders, 0.0);
                return self.record("as given", [target, source], alignment);
            }
            (Some(follower), None) => follower.weight = 0.0,
            (None, Some((source, _))) => {
                self.copy("as given", [target, source], false, |above| above)
            }
            (None, None) => {}
        }
        (self.groups.iter_mut()).for_each(|group| group.joints.retain(|&own| own != target));
    }

    pub(super) fn record(&mut self, role: &str, [target, source]: [NodeId; 2], alignment: DMat3) {
        let [targets, sources] = self.figures();
        let pair = JointPair {
            target: targets[target].name().to_owned(),
            source: sources[source].name().to_owned(),
            role: role.to_owned(),
        };
        self.pairs.push(pair);
        self.matched.insert(target, (source, alignment));
    }

    /// A follower that is the fraction `mix` of the way from one of `leaders` to the other.
    pub(super) fn follower(
        &self,
        node: NodeId,
        (leaders, mix): ([NodeId; 2], f64),
        alignment: DMat3,
        weight: f64,
    ) -> Follower {
        let [target, source] = &self.stances;
        let aligned = DQuat::from_mat3(&alignment) * target.world.rotation(node);
        let with_offset = |own| (own, source.world.rotation(own).inverse() * aligned);
        Follower {
            node,
            leaders: leaders.map(with_offset),
            mix,
            weight,
        }
    }

    /// The nearest matched node above the target's `node`: its source node and their alignment.
    pub(super) fn matched_above(&self, node: NodeId) -> Option<(NodeId, DMat3)> {
        let mut above = self.figures()[0].path_to_root(node).skip(1);
        above.find_map(|own| self.matched.get(&own).copied())
    }

    /// Makes one joint copy the rotation of another, and its translation too if `translates`.
    /// `align` gives their alignment from that of the joints above them.
    pub(super) fn copy(
        &mut self,
        role: &str,
        joints: [NodeId; 2],
        translates: bool,
        align: impl FnOnce(DMat3) -> DMat3,
    ) {
        let matched = self.matched_above(joints[0]).map(|(_, own)| own);
        let below = align(matched.unwrap_or(self.alignment));
        let partners = Partners {
            joints,
            above: matched.unwrap_or(DMat3::from_quat(self.turn.inverse())),
            below,
        };
        let stances = self.stances.each_ref();
        let conversions = partners.conversions(stances);
        (self.transfer).add_rotation(stances.map(Stance::figure), joints, conversions);
        if translates {
            (self.transfer).add_translation(stances, joints, conversions[0], self.scale);
        }
        self.record(role, joints, below);
    }

    /// Makes each morph target copy the source's of the same name.
    pub(super) fn copy_morphs(&mut self) {
        let [targets, sources] = self.stances.each_ref().map(Stance::figure);
        let all = sources.nodes().iter().flat_map(|node| node.morphs());
        let by_name: HashMap<&str, _> = all.map(|id| (sources[id].name(), id)).collect();
        for id in targets.nodes().iter().flat_map(|node| node.morphs()) {
            let on_same_node = sources.channel_named(&targets.channel_name(id));
            if let Some(source) = on_same_node.or(by_name.get(targets[id].name()).copied()) {
                self.transfer.add_channel(id, source, 1.0);
            }
        }
    }
}
