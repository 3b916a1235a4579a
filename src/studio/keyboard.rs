//! What the mouse does, done with keys: going through the tree, posing, and moving the camera.

use glam::{Vec2, Vec3};

use super::workspace::{Notice, Workspace};
use crate::figure::{ChannelId, NodeId};
use crate::shot::{Orbit, OrbitCamera, Viewpoint};

/// A direction in the tree, or on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arrow {
    Up,
    Down,
    Left,
    Right,
}

impl Arrow {
    /// In the view's pixels, whose Y runs down.
    fn vector(self) -> Vec2 {
        match self {
            Self::Up => Vec2::NEG_Y,
            Self::Down => Vec2::Y,
            Self::Left => Vec2::NEG_X,
            Self::Right => Vec2::X,
        }
    }
}

/// Where the automatic camera looks from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Front,
    Right,
    Top,
    Corner,
}

const ORBIT_DEGREES: f32 = 15.0;
/// As a fraction of the view's height.
const PAN_STEP: f32 = 0.05;

impl Workspace {
    /// The rows of the tree: each node that is in no folded branch, with its depth.
    pub(super) fn tree_rows(&self) -> Vec<(NodeId, usize)> {
        let figure = self.scene().figure();
        let mut waiting = Vec::from_iter(figure.roots().iter().rev().map(|&root| (root, 0)));
        let mut rows = Vec::new();
        while let Some((node, depth)) = waiting.pop() {
            rows.push((node, depth));
            if !self.folded.contains(&node) {
                let children = figure[node].children().iter().rev();
                waiting.extend(children.map(|&child| (child, depth + 1)));
            }
        }
        rows
    }

    /// Up and down go from row to row. Left folds a branch or else goes to the parent, and right
    /// unfolds it or else goes to the first child.
    pub(super) fn go_through_tree(&mut self, arrow: Arrow) {
        let (figure, rows) = (self.scene().figure().clone(), self.tree_rows());
        let row = rows
            .iter()
            .position(|&(node, _)| Some(node) == self.selection);
        let node_in = |row: usize| rows.get(row).map(|&(node, _)| node);
        let next = match (arrow, row.zip(self.selection)) {
            (_, None) => node_in(0),
            (Arrow::Up, Some((row, _))) => node_in(row.saturating_sub(1)),
            (Arrow::Down, Some((row, _))) => node_in(row + 1),
            (Arrow::Left, Some((_, node))) => {
                let is_folding = !figure[node].children().is_empty() && self.folded.insert(node);
                figure[node].parent().filter(|_| !is_folding)
            }
            (Arrow::Right, Some((_, node))) => {
                let is_unfolding = self.folded.remove(&node);
                figure[node]
                    .children()
                    .first()
                    .copied()
                    .filter(|_| !is_unfolding)
            }
        };
        if next.is_some() {
            self.select(next);
        }
    }

    pub(super) fn hide_selection(&mut self) {
        if let Some(node) = self.selection {
            let is_hidden = self.scene().is_hidden(node);
            self.shot.scene.set_hidden(node, !is_hidden);
        }
    }

    /// Selects a later or an earlier channel of the selected node.
    pub(super) fn change_channel(&mut self, by: isize) {
        let figure = self.scene().figure();
        let turns = self
            .selected_joint()
            .into_iter()
            .flat_map(|joint| figure[joint].channels());
        let morphs = self
            .selection
            .into_iter()
            .flat_map(|node| figure[node].morphs());
        let channels: Vec<ChannelId> = turns.chain(morphs).collect();
        let index = channels.iter().position(|&id| Some(id) == self.channel);
        let next = index.map_or(0, |index| {
            (index as isize + by).rem_euclid(channels.len() as isize)
        });
        self.channel = channels.get(next as usize).copied();
        self.report_channel();
    }

    /// Changes the selected channel by a number of [steps](Self::drag_step).
    pub(super) fn nudge(&mut self, steps: i8) {
        if let Some(id) = self
            .channel
            .filter(|&id| self.pose.figure().leader_of(id).is_none())
        {
            let value = self.pose.get(id) + f64::from(steps) * self.drag_step(id);
            self.hold_once([(id, self.rounded(id, value))]);
        }
        self.report_channel();
    }

    /// Says the selected channel's value, since its slider may be out of sight.
    fn report_channel(&mut self) {
        let figure = self.pose.figure();
        self.notice = Some(Notice::Done(match self.channel {
            Some(id) => {
                let value = self.shown.value_text(&figure[id], self.pose.get(id));
                format!("{} = {value}", figure.channel_name(id))
            }
            None => "Select a joint first: Alt+Down goes through the tree.".to_owned(),
        }));
    }

    /// Moves the camera round the figure, the way that `arrow` points.
    pub(super) fn orbit_by_key(&mut self, arrow: Arrow) {
        self.orbit(arrow.vector() * Vec2::new(1.0, -1.0) * ORBIT_DEGREES);
    }

    pub(super) fn pan_by_key(&mut self, arrow: Arrow) {
        self.pan(-arrow.vector() * PAN_STEP);
    }

    /// Turns the automatic camera to look from an upright `direction`.
    pub(super) fn look_from(&mut self, direction: Vec3) {
        let angles = OrbitCamera::angles_of(direction);
        self.set_viewpoint(Viewpoint::Angles(angles.x, angles.y));
    }

    pub(super) fn look_from_side(&mut self, side: Side) {
        match side {
            Side::Front => self.look_from(Vec3::Z),
            Side::Right => self.look_from(Vec3::NEG_X),
            Side::Top => self.look_from(Vec3::Y),
            Side::Corner => self.set_viewpoint(Viewpoint::THREE_QUARTER),
        }
    }

    pub(super) fn set_viewpoint(&mut self, viewpoint: Viewpoint) {
        (self.shot.view.viewpoint, self.shot.orbit) = (viewpoint, Orbit::default());
    }
}
