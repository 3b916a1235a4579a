//! Measures a skeleton's bones, and divides them into bodies.
//!
//! A bone runs from a node's parent to the node, and is indexed by the node's id. Files also have
//! bones that belong to no body: from a root that stays at the origin, and to props and controls.
//! Those are cut, so that they are neither drawn nor measured.

use glam::Vec3;

use super::names::{BodyPart, mirror_pairs};
use super::sample::Sample;
use crate::figure::{Figure, NodeId};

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
    /// Whether any node is named as a part of a body.
    has_anatomy: bool,
    /// Whether it has nodes that are named for the left side, and for the right.
    pub(super) sides: [bool; 2],
}

pub(super) struct Bones<'a> {
    pub(super) figure: &'a Figure,
    /// The usual length of each bone, in the world.
    lengths: Vec<f32>,
    /// Each bone as a vector in its parent's coordinates, when it has that length.
    pub(super) offsets: Vec<Vec3>,
    is_cut: Vec<bool>,
    subtrees: Vec<Subtree>,
    /// Each node as a subtree of one.
    leaves: Vec<Subtree>,
    pub(super) mirror_pairs: Vec<[NodeId; 2]>,
    /// The topmost node of each body, the largest body first. There is at least one.
    pub(super) bodies: Vec<NodeId>,
}

impl<'a> Bones<'a> {
    /// In `figure`, parents must come before their children.
    pub(super) fn of(figure: &'a Figure, samples: &[Sample]) -> Self {
        let mut bones = Self {
            figure,
            lengths: Vec::new(),
            offsets: Vec::new(),
            is_cut: figure
                .nodes()
                .iter()
                .map(|node| node.parent().is_none())
                .collect(),
            subtrees: Vec::new(),
            leaves: Vec::new(),
            mirror_pairs: mirror_pairs(figure),
            bodies: Vec::new(),
        };
        bones.read_names();
        let variations = bones.measure(samples);
        bones.sum_up();
        let props = bones.cut_props();
        bones.cut_stretching(&variations);
        bones.cut_references();
        bones.choose_bodies(&props);
        bones
    }

    pub(super) fn is_named(&self, node: NodeId, part: BodyPart) -> bool {
        part.matches(&self.figure[node])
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
        let rank = |&child: &NodeId| {
            (
                self.below(child).has_hand || self.below(child).has_foot,
                self.branch_length(child).to_bits(),
            )
        };
        std::iter::successors(Some(node), |&node| self.children(node).max_by_key(rank)).collect()
    }

    fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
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
            let has_anatomy =
                has_head || has_hand || has_foot || is(&[BodyPart::Hips, BodyPart::Limb]);
            Subtree {
                nodes: 1,
                has_head,
                has_hand,
                has_foot,
                has_anatomy,
                ..Subtree::default()
            }
        };
        self.leaves = self.nodes().map(leaf).collect();
        for (side, node) in self
            .mirror_pairs
            .iter()
            .flat_map(|pair| pair.iter().enumerate())
        {
            self.leaves[node.index()].sides[side] = true;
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
        self.subtrees.clone_from(&self.leaves);
        for node in self.nodes().rev() {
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
                has_anatomy: all.has_anatomy || own.has_anatomy,
                sides: [0, 1].map(|side| all.sides[side] || own.sides[side]),
            };
        }
    }

    fn cut(&mut self, bones: impl IntoIterator<Item = NodeId>) {
        bones
            .into_iter()
            .for_each(|node| self.is_cut[node.index()] = true);
        self.sum_up();
    }

    /// Cuts off what is named as a prop or a control, and any bone in a hand that is over half as
    /// long as its arm. Returns the nodes that are cut off.
    fn cut_props(&mut self) -> Vec<NodeId> {
        let is_helper = |node: NodeId| {
            let below = self.below(node);
            self.is_named(node, BodyPart::Helper)
                && !below.has_anatomy
                && 2 * below.nodes < self.lengths.len()
        };
        // For each node, the length of the arm above the hand that it is in, and of its own limb.
        let (mut arms, mut limbs) = (
            vec![0f32; self.lengths.len()],
            vec![0f32; self.lengths.len()],
        );
        let mut props = Vec::from_iter(self.nodes().filter(|&node| is_helper(node)));
        for (node, parent) in self
            .nodes()
            .filter_map(|node| Some((node, self.parent(node)?)))
        {
            let (arm, below) = (arms[parent.index()], self.below(node));
            // A bare hand may have a stub of an arm, which is no measure.
            let is_on_arm =
                self.below(parent).has_head && !below.has_head || limbs[parent.index()] > 0.0;
            limbs[node.index()] = if is_on_arm {
                limbs[parent.index()] + self.length(node).max(f32::MIN_POSITIVE)
            } else {
                0.0
            };
            let starts_hand = arm == 0.0 && self.leaves[node.index()].has_hand;
            arms[node.index()] = if starts_hand {
                limbs[node.index()]
            } else {
                arm
            };
            if arm > 0.0 && self.length(node) > 0.5 * arm {
                // The prop starts where it leaves the hand.
                let is_only_child = |above: &NodeId| {
                    self.children(*above).nth(1).is_none() && !self.leaves[above.index()].has_hand
                };
                props.push(
                    self.path_to_top(node)
                        .skip(1)
                        .take_while(is_only_child)
                        .last()
                        .unwrap_or(node),
                );
            }
        }
        self.cut(props.iter().copied());
        props
    }

    /// Cuts each bone whose length varies by half the body's height, unless it is within a body: it
    /// leads from the origin to a figure that walks away, or to an object that is put down.
    fn cut_stretching(&mut self, variations: &[f32]) {
        let all = self.lengths.clone();
        let steady = all.iter().zip(variations).map(|(&length, &variation)| {
            if variation < 0.5 * length {
                length
            } else {
                0.0
            }
        });
        self.lengths = steady.collect();
        self.sum_up();
        let stature = self
            .subtrees
            .iter()
            .fold(0.0, |most, below| below.span.max(most))
            / SPAN_PER_STATURE;
        self.lengths = all;
        let is_loose = |&node: &NodeId| {
            let is_at_top = |parent| {
                self.path_to_top(parent)
                    .skip(1)
                    .all(|above| self.children(above).nth(1).is_none())
            };
            stature > 0.0
                && variations[node.index()] > stature / 2.0
                && (!self.below(node).has_anatomy || self.parent(node).is_some_and(is_at_top))
        };
        let loose: Vec<NodeId> = self.nodes().filter(is_loose).collect();
        self.cut(loose);
    }

    /// Many files hang the hips from a root that stays on the floor or at the origin, and some hang
    /// several performers, or two bare hands, from one.
    fn cut_references(&mut self) {
        let is_performer = |node: &NodeId| self.below(*node).has_head && self.below(*node).has_foot;
        let holds_hands = |node: NodeId| {
            self.is_named(node, BodyPart::Marker)
                && !self.below(node).has_head
                && self.children(node).all(|child| self.below(child).has_hand)
        };
        let shared = self.nodes().filter(|&node| {
            self.children(node).filter(is_performer).nth(1).is_some() || holds_hands(node)
        });
        let performers: Vec<NodeId> = shared.flat_map(|node| self.children(node)).collect();
        self.cut(performers);
        let references: Vec<NodeId> = self
            .tops()
            .flat_map(|top| self.references_below(top))
            .collect();
        self.cut(references);
    }

    /// The path from the hips up to `top`, if what is above the hips only marks a place.
    fn references_below(&self, top: NodeId) -> Vec<NodeId> {
        let limbs = |node: NodeId| self.children(node).count();
        let longest = |&node: &NodeId| {
            self.children(node)
                .max_by_key(|&child| self.below(child).span.to_bits())
        };
        let mut path = std::iter::successors(Some(top), longest);
        let Some(hips) = path.find(|&node| limbs(node) > 2 || self.is_named(node, BodyPart::Hips))
        else {
            return Vec::new();
        };
        let above: Vec<NodeId> = self.path_to_top(hips).collect();
        let is_hips = limbs(hips) > 1
            && (self.is_named(hips, BodyPart::Hips)
                || self.below(hips).has_head && self.below(hips).has_foot);
        let is_alone = above[1..].iter().all(|&node| limbs(node) == 1);
        let is_far = self.path_length(top, hips) > self.below(hips).reach / 3.0
            && 2 * self.below(hips).nodes > self.below(top).nodes;
        let is_marked = is_alone && above.len() == 2 && self.is_named(top, BodyPart::Marker);
        if is_hips && (is_alone || is_far) || is_marked {
            above
        } else {
            Vec::new()
        }
    }

    fn tops(&self) -> impl Iterator<Item = NodeId> {
        self.nodes().filter(|node| self.is_cut[node.index()])
    }

    /// Of the pieces that the cuts leave, it keeps the largest, and any that are of its order.
    fn choose_bodies(&mut self, props: &[NodeId]) {
        let mut is_prop = vec![false; self.lengths.len()];
        props.iter().for_each(|prop| is_prop[prop.index()] = true);
        for node in self.figure.nodes() {
            is_prop[node.id().index()] |=
                node.parent().is_some_and(|parent| is_prop[parent.index()]);
        }
        let mut tops: Vec<NodeId> = self.tops().collect();
        tops.sort_by_key(|&top| {
            (
                is_prop[top.index()],
                !self.below(top).has_anatomy,
                std::cmp::Reverse((self.below(top).nodes, self.below(top).span.to_bits())),
            )
        });
        let largest = self.below(tops[0]);
        let is_body = |&top: &NodeId| {
            let own = self.below(top);
            let is_whole_tree = self.figure[top].parent().is_none()
                && own.nodes == self.figure.subtree(top).count();
            let is_large = 3 * own.nodes >= largest.nodes && 3.0 * own.span > largest.span;
            !is_prop[top.index()]
                && (is_large || is_whole_tree && (own.has_anatomy || !largest.has_head))
        };
        self.bodies = tops[..1]
            .iter()
            .copied()
            .chain(tops[1..].iter().copied().filter(is_body))
            .collect();
    }
}
