//! Steps through the calls of one frame's traversal, while the figure builds up part by part. Once
//! a call is altered, the whole figure is drawn as the altered calls place it.

use glam::{Mat4, Vec4};

use super::alterations::{Alterations, CallLine, Replay};
use crate::figure::{Call, Figure, NodeId, Pose};
use crate::shape::Color;
use crate::shot::{DrawList, Look, Pen, Placements, SELECTED, Shot};
use crate::stack::MatrixStack;

/// Parts that are not yet drawn are translucent, unless there are more than this: each is a draw
/// call.
const MAX_GHOSTS: usize = 400;

#[derive(Default)]
pub(super) struct Debugger {
    /// The calls, with the alterations made.
    pub(super) lines: Vec<CallLine>,
    /// The row of the call that was made last.
    pub(super) cursor: usize,
    pub(super) alterations: Alterations,
    pub(super) replay: Replay,
    /// Where the true calls put everything, if `replay` is of other calls.
    truth: Option<Placements>,
}

impl Debugger {
    /// Starts at the push of `node`, or at the first call.
    pub(super) fn new(pose: &Pose, node: Option<NodeId>) -> Self {
        let mut debugger = Self::default();
        debugger.follow(pose);
        let mut lines = debugger.lines.iter();
        debugger.cursor = lines
            .position(|line| Some(line.owner.node) == node)
            .unwrap_or(0);
        debugger
    }

    /// Runs the real traversal on `pose`, alters its calls, and keeps the stack at the cursor.
    pub(super) fn follow(&mut self, pose: &Pose) {
        let (mut true_lines, nodes) = (Vec::new(), pose.figure().nodes().len());
        pose.trace_with_shapes(&mut MatrixStack::new(), |step| {
            true_lines.push(CallLine::of(true_lines.len(), step))
        });
        // After a reload, the alterations may name other calls.
        let is_as_it_was =
            |line: &CallLine| true_lines.get(line.id).is_some_and(|own| own.is_like(line));
        if true_lines.len() != self.lines.len() || !self.lines.iter().all(is_as_it_was) {
            self.alterations = Alterations::default();
        }
        self.lines = self.alterations.apply(&true_lines);
        self.step(0);
        self.replay = Replay::of(&mut self.lines, self.cursor, nodes);
        self.truth = self
            .is_altered()
            .then(|| Replay::of(&mut true_lines, self.cursor, nodes).placements);
    }

    pub(super) fn current(&self) -> Option<&CallLine> {
        self.lines.get(self.cursor)
    }

    pub(super) fn is_altered(&self) -> bool {
        !self.alterations.is_empty()
    }

    pub(super) fn step(&mut self, by: isize) {
        let last = self.lines.len().saturating_sub(1);
        self.cursor = self.cursor.saturating_add_signed(by).min(last);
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
        let is_its_draw = |line: &CallLine| line.owner.node == node && line.call == Call::Draw;
        self.cursor = self
            .lines
            .iter()
            .position(is_its_draw)
            .unwrap_or(self.cursor);
    }

    /// Swaps the current call with the one in `row`. The cursor goes with it.
    pub(super) fn swap_with(&mut self, row: usize) {
        if row < self.lines.len() {
            self.alterations.swap([self.cursor, row]);
            self.cursor = row;
        }
    }

    pub(super) fn switch_current(&mut self) {
        if self.current().is_some() {
            self.alterations.switch(self.cursor);
        }
    }

    /// Brings the true calls back. The cursor stays with its call.
    pub(super) fn restore(&mut self) {
        self.cursor = std::mem::take(&mut self.alterations).id_in(self.cursor);
    }

    /// The picture of `pose`, whose nodes the `shot` draws at `world`. `prepare` gets it before the
    /// debugger's own marks are added.
    pub(super) fn draw(
        &self,
        shot: &Shot,
        (pose, seconds): (&Pose, f64),
        world: &[Mat4],
        prepare: impl FnOnce(&mut DrawList),
    ) -> DrawList {
        let truth = self.truth.as_ref().unwrap_or(&self.replay.placements);
        // A far figure is drawn from another origin than the stack's, and more precisely. So each
        // matrix is moved as its node's is.
        let shown = |node: Option<NodeId>, mut matrix: Mat4| {
            let (stacked, drawn) = node
                .map_or((Vec4::W, (-shot.survey.origin).extend(1.0)), |node| {
                    (truth.nodes[node.index()].w_axis, world[node.index()].w_axis)
                });
            matrix.w_axis = matrix.w_axis - stacked + drawn;
            matrix
        };
        let all_shown = |placements: &Placements| Placements {
            nodes: (placements.nodes.iter().enumerate())
                .map(|(index, &matrix)| shown(Some(NodeId::at(index)), matrix))
                .collect(),
            shapes: (placements.shapes.iter())
                .map(|(&shape, &top)| (shape, shown(Some(shape.0), top)))
                .collect(),
        };
        let mut list = if self.is_altered() {
            let [altered, truth] = [&self.replay.placements, truth].map(all_shown);
            shot.draw_altered(pose, seconds, &altered, &truth)
        } else {
            shot.draw_pose(pose, seconds)
        };
        prepare(&mut list);
        if !self.is_altered() {
            self.build_up(&mut list, pose.figure());
        }
        let levels = self.replay.stack.iter();
        let levels = levels.map(|&(owner, matrix)| shown(owner.map(|owner| owner.node), matrix));
        draw_stack(&mut list, &levels.collect::<Vec<_>>(), shot.text_scale);
        list
    }

    /// Fades the parts that are not yet drawn, and tints the one that is being drawn.
    fn build_up(&self, list: &mut DrawList, figure: &Figure) {
        let mut drawn = vec![false; figure.nodes().len()];
        let made = self.lines.iter().take(self.cursor + 1);
        for line in made.filter(|line| line.call == Call::Draw) {
            drawn[line.owner.node.index()] = true;
        }
        let just_drawn = (self.current())
            .filter(|line| line.call == Call::Draw || line.owner.shape.is_some())
            .map(|line| line.owner.node);
        let opacity = if list.items.len() > MAX_GHOSTS {
            0.0
        } else {
            0.16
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
    }
}

/// Joins the origins of the stack's `levels`, and shows the axes of the top one.
fn draw_stack(list: &mut DrawList, levels: &[Mat4], text_scale: f32) {
    let pen = Pen {
        opacity: 0.7,
        ..Pen::new(Color::hex(0x3c4858), 1.6)
    };
    let origins = levels.iter().map(|matrix| matrix.w_axis.truncate());
    list.path(origins.clone(), pen);
    origins.for_each(|origin| list.dot(origin, Pen { width: 4.5, ..pen }));
    if let Some(&top) = levels.last() {
        list.axes_in_view(top, text_scale);
    }
}
