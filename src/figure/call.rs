//! The calls that the traversal makes, and their text: `rotate(30, 1, 0, 0)`.

use std::fmt;

use glam::{Mat4, Vec3};

use crate::stack::MatrixStack;

/// One call that changes the top of the stack.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Transform {
    /// [`MatrixStack::translate`].
    Translate(Vec3),
    /// [`MatrixStack::rotate`]: the degrees, then the axis.
    Rotate(f32, Vec3),
    /// [`MatrixStack::scale`].
    Scale(Vec3),
    /// [`MatrixStack::multiply`].
    Multiply(Mat4),
}

/// One call of the traversal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Call {
    /// Saves the parent's matrix.
    Push,
    /// A call of the node's placement, or one of its channels.
    Transform(Transform),
    /// The node is in place: the top of the stack is its `node_to_world`. Every node has this
    /// call, whether or not it has shapes.
    Draw,
    /// One of the node's shapes is drawn under the top of the stack. Only
    /// [`trace_with_shapes`](crate::Pose::trace_with_shapes) reports this call.
    Shape,
    /// Returns to the parent's matrix.
    Pop,
}

impl Transform {
    /// The matrix that `calls` leave on a new stack.
    pub(crate) fn product(calls: impl IntoIterator<Item = Self>) -> Mat4 {
        let mut stack = MatrixStack::new();
        calls.into_iter().for_each(|call| call.apply(&mut stack));
        stack.top()
    }
}

impl Call {
    /// `push`, `translate`, `rotate`, `scale`, `multiply`, `draw`, `shape` or `pop`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Push => "push",
            Self::Transform(Transform::Translate(_)) => "translate",
            Self::Transform(Transform::Rotate(..)) => "rotate",
            Self::Transform(Transform::Scale(_)) => "scale",
            Self::Transform(Transform::Multiply(_)) => "multiply",
            Self::Draw => "draw",
            Self::Shape => "shape",
            Self::Pop => "pop",
        }
    }

    /// The arguments of the matching OpenGL call, in OpenGL's order.
    pub fn arguments(self) -> Vec<f32> {
        let numbers = match self {
            Self::Transform(Transform::Translate(vector) | Transform::Scale(vector)) => {
                &vector.to_array()[..]
            }
            Self::Transform(Transform::Rotate(degrees, axis)) => &[degrees, axis.x, axis.y, axis.z],
            Self::Transform(Transform::Multiply(matrix)) => &matrix.to_cols_array(),
            Self::Push | Self::Draw | Self::Shape | Self::Pop => &[],
        };
        // Adding 0 turns -0 into 0.
        numbers.iter().map(|number| number + 0.0).collect()
    }
}

impl fmt::Display for Call {
    /// A precision, as in `{:.3}`, is the most decimals to show.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded = |number: f32| match out.precision() {
            Some(decimals) => format!("{number:.decimals$}").parse().unwrap_or(number) + 0.0,
            None => number,
        };
        let numbers: Vec<String> = self
            .arguments()
            .into_iter()
            .map(|number| rounded(number).to_string())
            .collect();
        out.write_str(self.name())?;
        if numbers.is_empty() {
            Ok(())
        } else {
            write!(out, "({})", numbers.join(", "))
        }
    }
}
