//! The traversal: a depth-first walk of the figure's tree with a matrix stack.
//!
//! `manikin trace` and the window's stack debugger show the calls that this walk makes.

use super::{Call, Node, Pose, Step, Transform};
use crate::stack::MatrixStack;

impl Pose {
    /// Walks the figure on `stack`, and passes each call to `watch` just after it is made.
    ///
    /// [`traverse`](Self::traverse) is faster if only the matrices are wanted.
    pub fn trace(&self, stack: &mut MatrixStack, mut watch: impl FnMut(Step<'_>)) {
        for &root in self.figure().roots() {
            self.walk(&self.figure()[root], stack, &mut watch);
        }
    }

    fn walk(&self, node: &Node, stack: &mut MatrixStack, watch: &mut dyn FnMut(Step<'_>)) {
        stack.push(); // Save the parent's matrix.
        watch(Step::new(node, Call::Push, stack));

        // The placement is fixed: it puts the node on its parent.
        for &transform in node.placement() {
            transform.apply(stack);
            watch(Step::new(node, Call::Transform(transform), stack));
        }

        // The channels move: each is one rotate, translate or scale by its value in this pose.
        for id in node.channels() {
            let transform = self.figure()[id].transform(self.get(id));
            transform.apply(stack);
            watch(Step::new(node, Call::Transform(transform), stack).made_by(id));
        }

        // The top of the stack is now the node's world matrix, under which its shapes are drawn.
        watch(Step::new(node, Call::Draw, stack));
        for &child in node.children() {
            self.walk(&self.figure()[child], stack, watch);
        }

        stack.pop().expect("this node pushed"); // Back to the parent's matrix.
        watch(Step::new(node, Call::Pop, stack));
    }
}

impl Transform {
    /// Makes the call on `stack`.
    pub fn apply(&self, stack: &mut MatrixStack) {
        match *self {
            Self::Translate(offset) => stack.translate(offset),
            Self::Rotate(degrees, axis) => stack.rotate(degrees, axis),
            Self::Scale(factors) => stack.scale(factors),
            Self::Multiply(matrix) => stack.multiply(matrix),
        }
    }
}
