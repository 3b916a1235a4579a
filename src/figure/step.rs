//! What the traversal reports after each call.

use super::{Call, ChannelId, Node};
use crate::stack::MatrixStack;

/// A call that the traversal has just made.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Step<'a> {
    /// The node that the call belongs to.
    pub node: &'a Node,
    /// The call.
    pub call: Call,
    /// The channel that made it, if one did.
    pub channel: Option<ChannelId>,
    /// The index among the node's shapes of the one that the call is for, if it is for one.
    pub shape: Option<usize>,
    /// The stack after the call.
    pub stack: &'a MatrixStack,
}

impl<'a> Step<'a> {
    pub(super) fn new(node: &'a Node, call: Call, stack: &'a MatrixStack) -> Self {
        Self {
            node,
            call,
            channel: None,
            shape: None,
            stack,
        }
    }

    pub(super) fn made_by(self, channel: ChannelId) -> Self {
        Self {
            channel: Some(channel),
            ..self
        }
    }

    pub(super) fn of_shape(self, index: usize) -> Self {
        Self {
            shape: Some(index),
            ..self
        }
    }

    /// How many pushes enclose the call, which is how far a listing indents it.
    pub fn indent(&self) -> usize {
        self.stack.depth() - 1 - usize::from(self.call == Call::Push)
    }
}
