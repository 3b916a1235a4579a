//! Steps through the calls of one frame's traversal, while the figure builds up part by part.

use glam::{Mat4, Vec4};

use crate::figure::{Call, ChannelId, Figure, NodeId, Pose};
use crate::shape::Color;
use crate::shot::{DrawList, Look, Pen, SELECTED};
use crate::stack::MatrixStack;

/// Parts that are not yet drawn are translucent, unless there are more than this: each is a draw
/// call.
const MAX_GHOSTS: usize = 400;

/// One call, as the traversal made it.
pub(super) struct CallLine {
    pub(super) node: NodeId,
    pub(super) call: Call,
    pub(super) channel: Option<ChannelId>,
    pub(super) indent: usize,
}

pub(super) struct Debugger {
    pub(super) lines: Vec<CallLine>,
    /// The call that was made last.
    pub(super) cursor: usize,
    /// The stack after that call, from the bottom up, each matrix with the node that pushed it.
    pub(super) stack: Vec<(Option<NodeId>, Mat4)>,
    /// Where the stack puts each node.
    origins: Vec<Vec4>,
}

impl Debugger {
    /// Starts at the push of `node`, or at the first call.
    pub(super) fn new(pose: &Pose, node: Option<NodeId>) -> Self {
        let mut debugger = Self {
            lines: Vec::new(),
            cursor: 0,
            stack: Vec::new(),
            origins: Vec::new(),
        };
        debugger.follow(pose);
        debugger.cursor = debugger
            .lines
            .iter()
            .position(|line| Some(line.node) == node)
            .unwrap_or(0);
        debugger
    }

    /// Runs the real traversal on `pose`, and keeps its calls and the stack at the cursor.
    pub(super) fn follow(&mut self, pose: &Pose) {
        self.lines.clear();
        self.stack = vec![(None, Mat4::IDENTITY)];
        self.origins.resize(pose.figure().nodes().len(), Vec4::W);
        pose.trace(&mut MatrixStack::new(), |step| {
            if step.call == Call::Draw {
                self.origins[step.node.id().index()] = step.stack.top().w_axis;
            }
            if self.lines.len() == self.cursor {
                let path = pose
                    .figure()
                    .path_to_root(step.node.id())
                    .skip(usize::from(step.call == Call::Pop));
                self.stack = path
                    .map(Some)
                    .chain([None])
                    .zip(step.stack.matrices().rev())
                    .collect();
                self.stack.reverse();
            }
            self.lines.push(CallLine {
                node: step.node.id(),
                call: step.call,
                channel: step.channel,
                indent: step.indent(),
            });
        });
        self.step(0);
    }

    pub(super) fn step(&mut self, by: isize) {
        self.cursor = self
            .cursor
            .saturating_add_signed(by)
            .min(self.lines.len().saturating_sub(1));
    }

    pub(super) fn step_to_draw(&mut self, by: isize) {
        self.step(by);
        while (1..self.lines.len().saturating_sub(1)).contains(&self.cursor)
            && self.lines[self.cursor].call != Call::Draw
        {
            self.step(by);
        }
    }

    pub(super) fn go_to_draw(&mut self, node: NodeId) {
        let draw = self
            .lines
            .iter()
            .position(|line| line.node == node && line.call == Call::Draw);
        self.cursor = draw.unwrap_or(self.cursor);
    }

    /// Fades the parts that are not yet drawn, and shows the origins on the stack and the current
    /// axes.
    pub(super) fn draw(&self, list: &mut DrawList, figure: &Figure, world: &[Mat4], size: f32) {
        let mut drawn = vec![false; figure.nodes().len()];
        for line in self
            .lines
            .iter()
            .take(self.cursor + 1)
            .filter(|line| line.call == Call::Draw)
        {
            drawn[line.node.index()] = true;
        }
        let just_drawn = self
            .lines
            .get(self.cursor)
            .filter(|line| line.call == Call::Draw)
            .map(|line| line.node);
        let opacity = if list.items.len() > MAX_GHOSTS {
            0.0
        } else {
            0.1
        };
        // A skin cannot be drawn limb by limb, so its limbs get their colours as their joints are reached.
        let joint_tint = |joint: NodeId| match drawn[joint.index()] {
            false => Some(Look::tinted(Color::hex(0xdde3ea), 1.0).tint),
            true => (Some(joint) == just_drawn).then(|| Look::tinted(SELECTED, 0.6).tint),
        };
        for item in &mut list.items {
            if item.look.shows_weights || item.tint_joints(figure, joint_tint) {
                continue;
            }
            match item.node {
                Some(node) if !drawn[node.index()] => {
                    item.look = Look {
                        opacity,
                        ..Look::tinted(Color::hex(0x607080), 0.8)
                    }
                }
                Some(_) if item.node == just_drawn => item.look = Look::tinted(SELECTED, 0.6),
                _ => {}
            }
        }
        let pen = Pen {
            opacity: 0.7,
            ..Pen::new(Color::hex(0x3c4858), 1.6)
        };
        // A far figure is drawn from another origin than the stack's, and more precisely. So each
        // matrix is moved as its node's is.
        let shown = |&(node, mut matrix): &(Option<NodeId>, Mat4)| {
            let (stacked, drawn) = node.map_or((Vec4::W, (-list.origin).extend(1.0)), |node| {
                (self.origins[node.index()], world[node.index()].w_axis)
            });
            matrix.w_axis = matrix.w_axis - stacked + drawn;
            matrix
        };
        let matrices: Vec<Mat4> = self.stack.iter().map(shown).collect();
        let origins = matrices.iter().map(|matrix| matrix.w_axis.truncate());
        list.path(origins.clone(), pen);
        origins.for_each(|origin| list.dot(origin, Pen { width: 4.5, ..pen }));
        if let Some(&top) = matrices.last() {
            list.axes(top, 0.14 * size, 4.0);
        }
    }
}
