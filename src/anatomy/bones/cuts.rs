//! Cuts the bones that belong to no body, and chooses the bodies among the pieces.

use super::{Bones, SPAN_PER_STATURE, largest};
use crate::anatomy::names::BodyPart;
use crate::figure::NodeId;

impl Bones<'_> {
    /// `variations` has how much the length of each bone varies.
    pub(super) fn cut_into_bodies(&mut self, variations: &[f32]) {
        let props = self.cut_props();
        self.cut_stretching(variations);
        self.cut_references();
        self.choose_bodies(&props);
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
                && !below.has_body
                && 2 * below.nodes < self.lengths.len()
        };
        // For each node, the length of the arm above the hand that it is in, and of its own limb.
        let (mut arms, mut limbs) = (
            vec![0f32; self.lengths.len()],
            vec![0f32; self.lengths.len()],
        );
        let mut props = Vec::from_iter(self.nodes().filter(|&node| is_helper(node)));
        for (node, parent) in self
            .figure
            .depth_first()
            .filter_map(|node| Some((node, self.parent(node)?)))
        {
            let (arm, below) = (arms[parent.index()], self.below(node));
            // A bare hand's forearm is too short to compare with, so only the arms of a body with a head count.
            let is_on_arm =
                self.below(parent).has_head && !below.has_head || limbs[parent.index()] > 0.0;
            limbs[node.index()] = if is_on_arm {
                limbs[parent.index()] + self.length(node).max(f32::MIN_POSITIVE)
            } else {
                0.0
            };
            let starts_hand = arm == 0.0 && self.own_parts[node.index()].has_hand;
            arms[node.index()] = if starts_hand {
                limbs[node.index()]
            } else {
                arm
            };
            if arm > 0.0 && self.length(node) > 0.5 * arm {
                // The prop starts where it leaves the hand.
                let is_only_child = |above: &NodeId| {
                    self.children(*above).nth(1).is_none()
                        && !self.own_parts[above.index()].has_hand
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
        let longest = |&node: &NodeId| largest(self.children(node), |child| self.below(child).span);
        let mut path = std::iter::successors(Some(top), longest);
        // A root may fork too, into controls, so the named hips of a whole person come first.
        let is_named = |node: NodeId| self.is_named(node, BodyPart::Hips);
        let of_person = path
            .clone()
            .find(|&node| is_named(node) && self.below(node).has_head && self.below(node).has_foot);
        let Some(hips) = of_person.or_else(|| path.find(|&node| limbs(node) > 2 || is_named(node)))
        else {
            return Vec::new();
        };
        let above: Vec<NodeId> = self.path_to_top(hips).collect();
        let is_hips = limbs(hips) > 1
            && (is_named(hips) || self.below(hips).has_head && self.below(hips).has_foot);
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

    /// Of the pieces that the cuts leave, it keeps the largest, and any of a similar size.
    fn choose_bodies(&mut self, props: &[NodeId]) {
        let mut is_prop = vec![false; self.lengths.len()];
        props.iter().for_each(|prop| is_prop[prop.index()] = true);
        for node in self.figure.depth_first().map(|id| &self.figure[id]) {
            is_prop[node.id().index()] |=
                node.parent().is_some_and(|parent| is_prop[parent.index()]);
        }
        let mut tops: Vec<NodeId> = self.tops().collect();
        tops.sort_by(|&a, &b| self.below(b).span.total_cmp(&self.below(a).span));
        tops.sort_by_key(|&top| {
            (
                is_prop[top.index()],
                !self.below(top).has_anatomy,
                std::cmp::Reverse(self.below(top).nodes),
            )
        });
        let main = self.below(tops[0]);
        let is_body = |&top: &NodeId| {
            let own = self.below(top);
            let is_whole_tree = self.figure[top].parent().is_none()
                && own.nodes == self.figure.subtree(top).count();
            let is_large = 3 * own.nodes >= main.nodes && 3.0 * own.span > main.span;
            !is_prop[top.index()]
                && (is_large || is_whole_tree && (own.has_anatomy || !main.has_head))
        };
        self.bodies = tops[..1]
            .iter()
            .copied()
            .chain(tops[1..].iter().copied().filter(is_body))
            .collect();
    }
}
