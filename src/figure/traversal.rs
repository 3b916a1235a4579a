//! The one traversal: push, place, apply the channels, draw, recurse into the children, pop.
//!
//! Drawing, world matrices, bounds, the stack debugger and every export are its visitors.
//! Vectors are columns, so a child's transform multiplies on the right of its parent's.

use glam::{Mat4, Vec3};

use super::{Channel, ChannelId, Motion, Node, Pose, Transform};
use crate::stack::{Axis, MatrixStack, Turns};

/// One call of the traversal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[repr(u8)] // A tag of its own lets the compiler drop the calls that a visitor ignores.
pub enum Call {
    /// Saves the parent's matrix.
    Push,
    /// A call of the node's placement, or one of its channels.
    Transform(Transform),
    /// The node is in place: the top of the stack is its `node_to_world`. Every node has this
    /// call, whether or not it has shapes.
    Draw,
    /// Returns to the parent's matrix.
    Pop,
}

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
    /// The stack after the call.
    pub stack: &'a MatrixStack,
}

impl Pose {
    /// Walks the figure depth-first and gives `visit` each node with its `node_to_world` matrix.
    ///
    /// The world is the top of `stack`, which ends as it began. A stack that is used again needs
    /// no new memory.
    ///
    /// ```
    /// # let pose = manikin::Figure::builder().build()?.rest_pose();
    /// pose.traverse(&mut manikin::MatrixStack::new(), |node, node_to_world| {
    ///     println!("{} is at {}", node.name(), node_to_world.w_axis.truncate());
    /// });
    /// # Ok::<(), manikin::BuildError>(())
    /// ```
    pub fn traverse(&self, stack: &mut MatrixStack, mut visit: impl FnMut(&Node, Mat4)) {
        self.walk::<false>(stack, |step| {
            if matches!(step.call, Call::Draw) {
                visit(step.node, step.stack.top());
            }
        });
    }

    /// The same walk, showing `watch` every call on the stack.
    pub fn trace(&self, stack: &mut MatrixStack, watch: impl FnMut(Step<'_>)) {
        self.walk::<true>(stack, watch);
    }

    fn walk<const EVERY_CALL: bool>(&self, stack: &mut MatrixStack, watch: impl FnMut(Step<'_>)) {
        let mut walk = Walk::<_, EVERY_CALL> {
            nodes: self.figure().nodes(),
            channels: self.figure().channel_list(),
            values: self.values(),
            turns: Turns::of(self.values()),
            watch,
        };
        for &root in self.figure().roots() {
            walk.node(&self.figure()[root], stack);
        }
    }
}

/// Unless `watch` is to see `EVERY_CALL`, a joint's three Euler angles are applied in one go.
struct Walk<'a, Watch, const EVERY_CALL: bool> {
    nodes: &'a [Node],
    channels: &'a [Channel],
    values: &'a [f64],
    turns: Turns<'a>,
    watch: Watch,
}

impl<Watch: FnMut(Step<'_>), const EVERY_CALL: bool> Walk<'_, Watch, EVERY_CALL> {
    fn node(&mut self, node: &Node, stack: &mut MatrixStack) {
        let scope = stack.open_scope();
        self.report(node, Call::Push, None, stack);
        for transform in node.placement() {
            transform.apply(stack);
            self.report(node, Call::Transform(*transform), None, stack);
        }
        self.apply_channels(node, stack);
        self.report(node, Call::Draw, None, stack);
        for &child in node.children() {
            self.node(&self.nodes[child.index()], stack);
        }
        stack.close_scope(scope);
        self.report(node, Call::Pop, None, stack);
    }

    // Without optimising, inlining would only swell each level of the recursion.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply_channels(&mut self, node: &Node, stack: &mut MatrixStack) {
        if let Some(order) = node.euler.filter(|_| !EVERY_CALL) {
            return stack.turn_thrice(self.turns.get(node.channels.start as usize), order);
        }
        for channel in node.channels() {
            let transform = self.apply_channel(channel, stack);
            self.report(node, Call::Transform(transform), Some(channel), stack);
        }
    }

    /// Makes the channel's one call, and says which it was.
    #[inline(always)]
    fn apply_channel(&mut self, id: ChannelId, stack: &mut MatrixStack) -> Transform {
        let (channel, value) = (&self.channels[id.index()], self.values[id.index()]);
        let transform = match channel.motion {
            Motion::Rotate => {
                let [turn] = self.turns.get(id.index());
                stack.turn(turn, channel.axis.unwrap_or(Axis::X));
                return Transform::Rotate((value % 360.0) as f32, channel.axis());
            }
            Motion::Translate => Transform::Translate(channel.axis() * value as f32),
            Motion::Scale => {
                Transform::Scale(channel.axis() * value as f32 + (Vec3::ONE - channel.axis()))
            }
        };
        transform.apply(stack);
        transform
    }

    #[inline(always)]
    fn report(&mut self, node: &Node, call: Call, channel: Option<ChannelId>, stack: &MatrixStack) {
        (self.watch)(Step {
            node,
            call,
            channel,
            stack,
        });
    }
}
