//! The optimised traversal. It gives the same matrices as the plain walk in `traversal.rs`, up to
//! rounding, and `tests/shortcuts` compares the two. Read the plain one first: this adds only
//! speed.
//!
//! - `flat_tree.rs` turns the tree into a list, and multiplies each node's fixed placement once.
//! - `operation.rs` changes only those columns of the matrix that a call affects.
//! - `sines.rs` computes the sines and cosines of many angles at once.
//! - `lanes.rs` walks the list for eight poses at once.
//! - This file walks it for one pose, and saves a matrix only where the tree branches.

mod flat_tree;
mod lanes;
mod operation;
mod sines;

use glam::{Mat4, Vec4};

use flat_tree::FlatNode;
pub(super) use flat_tree::FlatTree;
use operation::Values;
use sines::SineCache;

use super::{Node, NodeId, Pose};
use crate::stack::MatrixStack;

impl Pose {
    /// Gives `visit` each node with its `node_to_world` matrix, depth first.
    ///
    /// The world is the top of `stack`, which ends as it began. Reusing a stack avoids allocation.
    ///
    /// ```
    /// # let pose = manikin::Figure::builder().build()?.rest_pose();
    /// pose.traverse(&mut manikin::MatrixStack::new(), |node, node_to_world| {
    ///     println!("{} is at {}", node.name(), node_to_world.w_axis.truncate());
    /// });
    /// # Ok::<(), manikin::BuildError>(())
    /// ```
    pub fn traverse(&self, stack: &mut MatrixStack, mut visit: impl FnMut(&Node, Mat4)) {
        let (nodes, mut walker) = (self.figure().nodes(), Walker::new(self));
        let world = stack.top();
        let mut top = world;
        for entry in &walker.tree.entries {
            match (entry.is_first_child, entry.is_last_child) {
                (true, true) => {}
                (true, false) => {
                    stack.load(top);
                    stack.push();
                }
                (false, is_last) => {
                    stack.pop().expect("the first child pushed");
                    top = stack.top();
                    if !is_last {
                        stack.push();
                    }
                }
            }
            top = walker.apply(entry, top);
            visit(&nodes[entry.node.index()], top);
        }
        stack.load(world);
    }

    /// Each node's `node_to_parent` matrix, at its [`NodeId::index`].
    pub fn local_matrices(&self) -> Vec<Mat4> {
        let mut walker = Walker::new(self);
        let mut matrices = vec![Mat4::IDENTITY; walker.tree.entries.len()];
        for entry in &walker.tree.entries {
            matrices[entry.node.index()] = walker.apply(entry, Mat4::IDENTITY);
        }
        matrices
    }

    /// The product of the local matrices of `nodes`, from left to right.
    pub(super) fn product_of(&self, nodes: impl IntoIterator<Item = NodeId>) -> Mat4 {
        let mut walker = Walker::new(self);
        let entries = nodes
            .into_iter()
            .map(|node| self.figure().tree.flat.entry(node));
        entries.fold(Mat4::IDENTITY, |product, entry| {
            walker.apply(entry, product)
        })
    }
}

/// Applies the entries of a [`FlatTree`] with the values of one pose.
struct Walker<'a> {
    tree: &'a FlatTree,
    values: &'a [f64],
    sines: SineCache<'a>,
}

impl<'a> Walker<'a> {
    #[inline]
    fn new(pose: &'a Pose) -> Self {
        Self {
            tree: &pose.figure().tree.flat,
            values: pose.values(),
            sines: SineCache::of(pose.values()),
        }
    }

    /// `top` times the local matrix of the entry's node.
    #[inline(always)]
    fn apply(&mut self, entry: &FlatNode, top: Mat4) -> Mat4 {
        let mut columns: [Vec4; 4] = bytemuck::cast(top);
        for operation in self.tree.operations_of(entry) {
            columns = operation.apply(columns, self);
        }
        bytemuck::cast(columns)
    }
}

impl Values for Walker<'_> {
    type Number = f32;
    type Column = Vec4;

    #[inline(always)]
    fn value(&self, channel: usize) -> f32 {
        self.values[channel] as f32
    }

    #[inline(always)]
    fn sin_cos(&mut self, channel: usize) -> (f32, f32) {
        self.sines.get(channel)
    }
}
