//! Measures a skeleton's bones, and finds its hips, head, feet and sides.
//!
//! A bone runs from a node's parent to the node, and is indexed by the node's id.

use std::collections::HashMap;

use glam::{Mat4, Vec3};

use super::body::feet;
use super::names::{BodyPart, plain_name};
use crate::figure::{Figure, Node, NodeId};

/// In a person, the path along the bones from toe to fingertip is this many times the height.
const SPAN_PER_STATURE: f32 = 1.35;

pub(super) struct Proportions<'a> {
    pub(super) figure: &'a Figure,
    /// The length of each bone; 0 for one that is no part of the body.
    pub(super) lengths: Vec<f32>,
    /// The length of the longest path from each node down to a leaf.
    pub(super) limb_lengths: Vec<f32>,
    /// About how tall a person with these bones would be.
    pub(super) stature: f32,
    /// The topmost node of the body. Those above it only mark the origin.
    pub(super) hips: NodeId,
    pub(super) head: Option<NodeId>,
    pub(super) feet: Vec<NodeId>,
    /// Nodes on the left, each with its counterpart on the right.
    mirror_pairs: Vec<[NodeId; 2]>,
}

/// The position of `node`, given the `world` matrices of a pose.
pub(super) fn position(world: &[Mat4], node: NodeId) -> Vec3 {
    world[node.index()].w_axis.truncate()
}

impl<'a> Proportions<'a> {
    pub(super) fn of(figure: &'a Figure, world: &[Mat4]) -> Self {
        let length = |node: &Node| {
            let base = position(world, node.parent().unwrap_or(node.id()));
            base.as_dvec3()
                .distance(position(world, node.id()).as_dvec3()) as f32
        };
        let mut proportions = Self {
            figure,

            lengths: figure.nodes().iter().map(length).collect(),
            limb_lengths: Vec::new(),
            stature: 0.0,
            hips: figure.roots()[0],
            head: None,
            feet: Vec::new(),
            mirror_pairs: Vec::new(),
        };
        proportions.measure();
        proportions.drop_reference_bones();
        proportions.measure();
        let is_head = |node: &&Node| node.parent().is_some() && BodyPart::Head.matches(node);
        let names: Vec<String> = figure.nodes().iter().map(plain_name).collect();
        Self {
            head: figure.nodes().iter().find(is_head).map(Node::id),
            feet: figure
                .roots()
                .iter()
                .flat_map(|&root| feet(figure, root))
                .collect(),
            mirror_pairs: mirror_pairs(&names),
            ..proportions
        }
    }

    pub(super) fn is_named(&self, node: NodeId, part: BodyPart) -> bool {
        part.matches(&self.figure[node])
    }

    /// The direction to the figure's left, if its joints are named for their sides.
    pub(super) fn left(&self, world: &[Mat4]) -> Option<Vec3> {
        // Pairs near the trunk get the most weight, since hands and feet can cross sides.
        let across = |&[left, right]: &[NodeId; 2]| {
            let weight = (self.limb_lengths[left.index()] / self.stature).powi(4) + 1e-6;
            (position(world, left) - position(world, right)).normalize_or_zero() * weight
        };
        self.mirror_pairs
            .iter()
            .map(across)
            .sum::<Vec3>()
            .try_normalize()
    }

    fn measure(&mut self) {
        self.limb_lengths = vec![0.0; self.lengths.len()];
        let mut span = 0f32;
        for node in self.figure.nodes().iter().rev() {
            if let Some(parent) = node.parent() {
                let path_length =
                    self.lengths[node.id().index()] + self.limb_lengths[node.id().index()];
                let longest = &mut self.limb_lengths[parent.index()];
                (span, *longest) = (span.max(*longest + path_length), longest.max(path_length));
            }
        }
        self.stature = if span > 0.0 {
            span / SPAN_PER_STATURE
        } else {
            1.0
        };
    }

    /// Many files hang the hips from a root that stays on the floor, or at the origin. This finds
    /// the hips, and leaves the bones above them out of the body.
    fn drop_reference_bones(&mut self) {
        let forks = |node: NodeId| self.figure[node].children().len() > 2;
        let mut hips = self.hips;
        while !forks(hips) && !self.is_named(hips, BodyPart::Hips) {
            let path_length = |child: &&NodeId| self.limb_lengths[child.index()].to_bits();
            let Some(&child) = self.figure[hips].children().iter().max_by_key(path_length) else {
                return;
            };
            hips = child;
        }
        let above: Vec<NodeId> = self.figure.path_to_root(hips).collect();
        let is_hips = self.is_named(hips, BodyPart::Hips) && self.figure[hips].children().len() > 1;
        let is_marker = self.is_named(self.hips, BodyPart::Marker);
        let is_alone = above[1..]
            .iter()
            .all(|&node| self.figure[node].children().len() == 1);
        let length_above: f32 = above.iter().map(|node| self.lengths[node.index()]).sum();
        let is_far = length_above > self.limb_lengths[hips.index()] / 3.0;
        if is_hips && (is_alone || is_far) || is_marker && is_alone && above.len() == 2 {
            above
                .iter()
                .for_each(|node| self.lengths[node.index()] = 0.0);
            self.hips = hips;
        }
    }
}

fn mirror_pairs(names: &[String]) -> Vec<[NodeId; 2]> {
    let nodes = || {
        names
            .iter()
            .enumerate()
            .map(|(index, name)| (name.as_str(), NodeId::at(index)))
    };
    let by_name: HashMap<&str, NodeId> = nodes().collect();
    let mirror_pair = |(name, left): (&str, NodeId)| {
        let spelt_out = name.contains("left").then(|| name.replace("left", "right"));
        let by_letter = name.match_indices('l').take(4).filter_map(|(at, _)| {
            let (before, after) = (&name[..at], &name[at + 1..]);
            (!before.ends_with(char::is_alphabetic)).then(|| format!("{before}r{after}"))
        });
        let right = spelt_out
            .into_iter()
            .chain(by_letter)
            .find_map(|name| by_name.get(name.as_str()))?;
        Some([left, *right])
    };
    nodes().filter_map(mirror_pair).collect()
}
