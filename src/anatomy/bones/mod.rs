//! Measures a skeleton's bones, and divides them into bodies.
//!
//! A bone runs from a node's parent to the node, and is indexed by the node's id. Files also have
//! bones that belong to no body: from a root that stays at the origin, and to props and controls.
//! Those are cut, so that they are neither drawn nor measured.

mod cuts;

use glam::Vec3;

use super::names::{BodyPart, mirror_pairs, own_names};
use super::sample::Sample;
use crate::figure::{Figure, FigureKind, NodeId, NodeKind};

/// In a person, the path along the bones from toe to fingertip is this many times the height.
pub(super) const SPAN_PER_STATURE: f32 = 1.37;

/// What hangs from a node, itself included.
#[derive(Clone, Copy, Default)]
pub(super) struct Subtree {
    pub(super) nodes: usize,
    /// The length of the longest path down to a leaf.
    pub(super) reach: f32,
    /// The length of the longest path between any two of its nodes.
    pub(super) span: f32,
    pub(super) has_head: bool,
    pub(super) has_hand: bool,
    pub(super) has_foot: bool,
    /// Whether any node is a joint. A robot's fixed joints do not count.
    pub(super) has_joint: bool,
    /// Whether any node is named as a part of a body other than a foot, which controls are named after.
    has_body: bool,
    /// Whether any node is named as a part of a body.
    has_anatomy: bool,
    /// Whether it has nodes that are named for the left side, and for the right.
    pub(super) sides: [bool; 2],
}

pub(super) struct Bones<'a> {
    pub(super) figure: &'a Figure,
    names: Vec<&'a str>,
    /// The usual length of each bone, in the world.
    lengths: Vec<f32>,
    /// Each bone as a vector in its parent's coordinates, when it has that length.
    pub(super) offsets: Vec<Vec3>,
    is_cut: Vec<bool>,
    subtrees: Vec<Subtree>,
    /// What each node is named as, as if nothing hung from it.
    own_parts: Vec<Subtree>,
    pub(super) mirror_pairs: Vec<[NodeId; 2]>,
    /// The topmost node of each body, the largest body first. There is at least one.
    pub(super) bodies: Vec<NodeId>,
}

impl<'a> Bones<'a> {
    pub(super) fn of(figure: &'a Figure, samples: &[Sample]) -> Self {
        let mut bones = Self {
            figure,
            names: own_names(figure),
            lengths: Vec::new(),
            offsets: Vec::new(),
            is_cut: figure
                .nodes()
                .iter()
                .map(|node| node.parent().is_none())
                .collect(),
            subtrees: Vec::new(),
            own_parts: Vec::new(),
            mirror_pairs: mirror_pairs(figure),
            bodies: Vec::new(),
        };
        bones.read_names();
        let variations = bones.measure(samples);
        bones.sum_up();
        bones.cut_into_bodies(&variations);
        bones
    }

    pub(super) fn is_named(&self, node: NodeId, part: BodyPart) -> bool {
        part.is_in(self.names[node.index()])
    }

    /// The length of the bone that ends at `node`.
    pub(super) fn length(&self, node: NodeId) -> f32 {
        self.lengths[node.index()]
    }

    pub(super) fn below(&self, node: NodeId) -> Subtree {
        self.subtrees[node.index()]
    }

    /// The length of the bone that ends at `node`, and of the longest path on from there.
    pub(super) fn branch_length(&self, node: NodeId) -> f32 {
        self.length(node) + self.below(node).reach
    }

    /// The parent of `node` in its body.
    pub(super) fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.figure[node]
            .parent()
            .filter(|_| !self.is_cut[node.index()])
    }

    pub(super) fn children(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + Clone {
        self.figure[node]
            .children()
            .iter()
            .copied()
            .filter(|child| !self.is_cut[child.index()])
    }

    /// `node` and all of its body that is below it, each parent before its children.
    pub(super) fn subtree(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let mut waiting = vec![node];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(self.children(next).rev());
            Some(next)
        })
    }

    /// `node`, then its parent, and so on up to the top of its body.
    pub(super) fn path_to_top(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// The nodes from `from` to `to`, which are in one body.
    pub(super) fn path(&self, from: NodeId, to: NodeId) -> Vec<NodeId> {
        let [mut up, mut down] = [from, to].map(|end| Vec::from_iter(self.path_to_top(end)));
        let shared = up
            .iter()
            .rev()
            .zip(down.iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        up.truncate(up.len() + 1 - shared);
        down.truncate(down.len() - shared);
        up.into_iter().chain(down.into_iter().rev()).collect()
    }

    /// The bone between two nodes that are next to each other.
    pub(super) fn bone_between(&self, a: NodeId, b: NodeId) -> NodeId {
        if self.parent(b) == Some(a) { b } else { a }
    }

    pub(super) fn path_length(&self, from: NodeId, to: NodeId) -> f32 {
        self.path(from, to)
            .windows(2)
            .map(|pair| self.length(self.bone_between(pair[0], pair[1])))
            .sum()
    }

    /// The path from `node` down to a leaf: to a hand or a foot if there is one, else the longest.
    pub(super) fn main_path(&self, node: NodeId) -> Vec<NodeId> {
        let has_extremity =
            |child: NodeId| self.below(child).has_hand || self.below(child).has_foot;
        let order = |&a: &NodeId, &b: &NodeId| {
            has_extremity(a)
                .cmp(&has_extremity(b))
                .then(self.branch_length(a).total_cmp(&self.branch_length(b)))
        };
        std::iter::successors(Some(node), |&node| self.children(node).max_by(order)).collect()
    }

    fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.figure.nodes().len()).map(NodeId::at)
    }

    fn read_names(&mut self) {
        let leaf = |node: NodeId| {
            let is_helper = self.is_named(node, BodyPart::Helper);
            let is = |parts: &[BodyPart]| {
                !is_helper && parts.iter().any(|&part| self.is_named(node, part))
            };
            let (has_head, has_hand, has_foot) = (
                is(&[BodyPart::Head]),
                is(&[BodyPart::Hand, BodyPart::Wrist]),
                is(&[BodyPart::Foot]),
            );
            let has_body = has_head || has_hand || is(&[BodyPart::Hips, BodyPart::Limb]);
            Subtree {
                nodes: 1,
                has_head,
                has_hand,
                has_foot,
                has_joint: self.figure[node].channels().len() > 0
                    || self.figure[node].kind() == NodeKind::Joint
                        && self.figure.kind_at(node) != FigureKind::Machine,
                has_body,
                has_anatomy: has_body || has_foot,
                ..Subtree::default()
            }
        };
        self.own_parts = self.nodes().map(leaf).collect();
        for (side, node) in self
            .mirror_pairs
            .iter()
            .flat_map(|pair| pair.iter().enumerate())
        {
            self.own_parts[node.index()].sides[side] = true;
        }
    }

    /// Takes the median length of each bone, and returns how much each varies.
    fn measure(&mut self, samples: &[Sample]) -> Vec<f32> {
        let mut variations = Vec::new();
        for node in self.figure.nodes() {
            let measure = |sample: &Sample| {
                let offset = sample.offsets[node.id().index()];
                let length = |parent: NodeId| {
                    sample.world[parent.index()]
                        .transform_vector3(offset)
                        .as_dvec3()
                        .length() as f32
                };
                (node.parent().map_or(0.0, length), offset)
            };
            let mut all: Vec<(f32, Vec3)> = samples.iter().map(measure).collect();
            all.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (shortest, median, longest) = (all[0], all[all.len() / 2], all[all.len() - 1]);
            // A bone that mostly has no length still needs a shape for when it has one.
            let (length, offset) = if median.0 > 0.1 * longest.0 {
                median
            } else {
                longest
            };
            self.lengths.push(length);
            self.offsets.push(offset);
            variations.push(longest.0 - shortest.0);
        }
        variations
    }

    /// Works out the subtrees again, after a cut.
    fn sum_up(&mut self) {
        self.subtrees.clone_from(&self.own_parts);
        for node in Vec::from_iter(self.figure.depth_first()).into_iter().rev() {
            let Some(parent) = self.parent(node) else {
                continue;
            };
            let (own, branch) = (self.below(node), self.branch_length(node));
            let all = &mut self.subtrees[parent.index()];
            *all = Subtree {
                nodes: all.nodes + own.nodes,
                reach: all.reach.max(branch),
                span: all.span.max(own.span).max(all.reach + branch),
                has_head: all.has_head || own.has_head,
                has_hand: all.has_hand || own.has_hand,
                has_foot: all.has_foot || own.has_foot,
                has_joint: all.has_joint || own.has_joint,
                has_body: all.has_body || own.has_body,
                has_anatomy: all.has_anatomy || own.has_anatomy,
                // A left arm is on the left, although its gripper has a right finger.
                sides: match self.own_parts[parent.index()].sides {
                    [false, false] => [0, 1].map(|side| all.sides[side] || own.sides[side]),
                    named => named,
                },
            };
        }
    }
}

/// The item with the greatest `measure`.
pub(super) fn largest<T: Copy>(
    items: impl Iterator<Item = T>,
    measure: impl Fn(T) -> f32,
) -> Option<T> {
    items.max_by(|&a, &b| measure(a).total_cmp(&measure(b)))
}
