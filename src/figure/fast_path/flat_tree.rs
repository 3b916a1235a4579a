//! A figure's tree as a list, in the order in which the plain walk visits it.

use std::ops::Range;

use super::operation::Operation;
use crate::figure::{Channel, Node, NodeId, Transform};

#[derive(Debug)]
pub(in crate::figure) struct FlatTree {
    pub(super) entries: Vec<FlatNode>,
    /// The index of each node's entry.
    entry_of: Vec<u32>,
    operations: Vec<Operation>,
    /// Whether every matrix has 0, 0, 0, 1 for its last row.
    pub(super) is_affine: bool,
    /// The most matrices that a walk has saved at one time.
    pub(super) most_saved: usize,
}

#[derive(Debug)]
pub(super) struct FlatNode {
    pub(super) node: NodeId,
    pub(super) is_first_child: bool,
    pub(super) is_last_child: bool,
    operations: Range<u32>,
}

impl FlatTree {
    pub(in crate::figure) fn new(nodes: &[Node], roots: &[NodeId], channels: &[Channel]) -> Self {
        let mut tree = Self {
            entries: Vec::with_capacity(nodes.len()),
            entry_of: vec![0; nodes.len()],
            operations: Vec::new(),
            is_affine: true,
            most_saved: 0,
        };
        let siblings = |node: &Node| {
            node.parent()
                .map_or(roots, |id| nodes[id.index()].children())
        };
        let mut waiting: Vec<NodeId> = roots.iter().rev().copied().collect();
        while let Some(id) = waiting.pop() {
            let node = &nodes[id.index()];
            tree.add(node, siblings(node), channels);
            waiting.extend(node.children().iter().rev());
        }
        tree.is_affine = !(tree.operations.iter()).any(|own| matches!(own, Operation::Multiply(_)));
        // A first child saves its parent's matrix, and the last child needs it last.
        let mut saved = 0;
        for entry in &tree.entries {
            saved = saved + usize::from(entry.is_first_child) - usize::from(entry.is_last_child);
            tree.most_saved = tree.most_saved.max(saved);
        }
        tree
    }

    fn add(&mut self, node: &Node, siblings: &[NodeId], channels: &[Channel]) {
        let first_operation = self.operations.len() as u32;
        let placement = Transform::product(node.placement().iter().copied());
        self.operations.extend(Operation::of_placement(placement));
        let own = node.channels.clone();
        (self.operations).extend(own.map(|index| Operation::of(index, &channels[index as usize])));

        self.entry_of[node.id().index()] = self.entries.len() as u32;
        self.entries.push(FlatNode {
            node: node.id(),
            is_first_child: siblings.first() == Some(&node.id()),
            is_last_child: siblings.last() == Some(&node.id()),
            operations: first_operation..self.operations.len() as u32,
        });
    }

    pub(super) fn entry(&self, node: NodeId) -> &FlatNode {
        &self.entries[self.entry_of[node.index()] as usize]
    }

    #[inline(always)]
    pub(super) fn operations_of(&self, entry: &FlatNode) -> &[Operation] {
        &self.operations[entry.operations.start as usize..entry.operations.end as usize]
    }
}
