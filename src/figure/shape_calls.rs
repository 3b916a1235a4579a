//! The calls that place a node's shapes. Each shape has a push and a pop of its own, which is why
//! its size does not reach the node's children.

use glam::{Mat4, Vec3};

use super::{Call, Node, Pose, Step, Transform, Trs};
use crate::shape::Shape;
use crate::stack::MatrixStack;

impl Pose {
    /// As [`trace`](Self::trace), and after a node's draw, for each of its shapes: a push, the
    /// shape's placement and size, [`Call::Shape`], and a pop.
    pub fn trace_with_shapes(&self, stack: &mut MatrixStack, mut watch: impl FnMut(Step<'_>)) {
        self.trace(stack, |step| {
            watch(step);
            if step.call == Call::Draw && !step.node.shapes().is_empty() {
                self.trace_shapes(step.node, &mut step.stack.clone(), &mut watch);
            }
        });
    }

    fn trace_shapes(&self, node: &Node, stack: &mut MatrixStack, watch: &mut dyn FnMut(Step<'_>)) {
        for (index, shape) in node.shapes().iter().enumerate() {
            let mut report = |call, stack: &MatrixStack| {
                watch(Step::new(node, call, stack).of_shape(index));
            };
            stack.push();
            report(Call::Push, stack);
            for transform in self.shape_placement(node, shape) {
                transform.apply(stack);
                report(Call::Transform(transform), stack);
            }
            report(Call::Shape, stack);
            stack.pop().expect("this shape pushed");
            report(Call::Pop, stack);
        }
    }

    fn shape_placement(&self, node: &Node, shape: &Shape) -> Vec<Transform> {
        // A skin is placed by its joints, and not by the top of the stack.
        if node.skin.is_some() {
            return Vec::new();
        }
        let bone = shape.bone.as_ref();
        let mut calls = Vec::from_iter(bone.map(|own| Transform::Multiply(self.bone_matrix(own))));
        calls.extend(Transform::translations((-node.pivot + 0.0).into()));
        let matrix = Transform::Multiply(Mat4::from_translation(node.pivot) * shape.shape_to_node);
        match Trs::of(&[matrix]) {
            Some(parts) => calls.extend(parts.calls()),
            None => calls.push(matrix),
        }
        calls.extend((shape.size != Vec3::ONE).then_some(Transform::Scale(shape.size)));
        calls
    }
}
