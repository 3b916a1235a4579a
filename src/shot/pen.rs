//! Marks on a picture: lines, dots, axes and tints, given in world coordinates.

use std::collections::HashSet;

use glam::{Mat4, Vec3, Vec4};

use super::{AXIS_COLORS, DrawItem, DrawList, Look, Stroke};
use crate::figure::{Figure, NodeId, NodeKind};
use crate::shape::Color;

/// The colour that marks what is selected.
pub(crate) const SELECTED: Color = Color::hex(0xffc21a);

/// How a line looks. Its width is in pixels of a picture 720 high.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub(crate) color: Color,
    pub(crate) width: f32,
    pub(crate) opacity: f32,
}

impl Pen {
    pub(crate) const fn new(color: Color, width: f32) -> Self {
        Self {
            color,
            width,
            opacity: 1.0,
        }
    }
}

impl DrawList {
    /// Lines and text grow with the picture, so that a large one can be shown small.
    pub(crate) fn pen_scale(&self) -> f32 {
        (self.eye.size.min_element() / 720.0).max(0.85)
    }

    /// Draws a line through points of the world.
    pub(crate) fn path(&mut self, points: impl IntoIterator<Item = Vec3>, pen: Pen) {
        let (color, width) = (
            pen.color.to_linear().extend(pen.opacity).to_array(),
            pen.width * self.pen_scale(),
        );
        let mut previous = None;
        for pixel in points.into_iter().map(|point| self.eye.pixel(point)) {
            self.strokes
                .extend(previous.zip(pixel).map(|(from, to)| Stroke {
                    ends: [from, to],
                    color,
                    width,
                }));
            previous = pixel;
        }
    }

    pub(crate) fn dot(&mut self, point: Vec3, pen: Pen) {
        self.path(
            [point, point],
            Pen {
                color: Color::WHITE,
                width: pen.width + 2.5,
                ..pen
            },
        );
        self.path([point, point], pen);
    }

    /// Draws the three axes of `frame`, each `length` long.
    pub(crate) fn axes(&mut self, frame: Mat4, length: f32, width: f32) {
        let origin = frame.w_axis.truncate();
        for (axis, color) in Vec3::AXES.into_iter().zip(AXIS_COLORS) {
            self.path(
                [
                    origin,
                    origin + frame.transform_vector3(axis).normalize_or_zero() * length,
                ],
                Pen::new(color, width),
            );
        }
    }

    /// Tints the limb of each of `nodes`: its own shapes, those of the parts that it carries, and
    /// what it moves of a skin.
    pub(crate) fn tint_limbs(&mut self, figure: &Figure, nodes: &HashSet<NodeId>, look: Look) {
        for item in self
            .items
            .iter_mut()
            .filter(|item| !nodes.is_empty() && !item.look.shows_weights)
        {
            let Some(node) = item.node else { continue };
            let is_skin =
                item.tint_joints(figure, |joint| nodes.contains(&joint).then_some(look.tint));
            if nodes.contains(&node)
                || !is_skin
                    && nearest_joint(figure, node).is_some_and(|joint| nodes.contains(&joint))
            {
                item.look = look;
            }
        }
    }

    /// Colours every skin by the weight that `joint` has in it.
    pub(crate) fn show_weights(&mut self, figure: &Figure, joint: NodeId) {
        for item in &mut self.items {
            let amount = |own: NodeId| Some(Vec4::W * f32::from(own == joint));
            item.look.shows_weights = item.tint_joints(figure, amount);
        }
    }
}

impl DrawItem {
    /// Gives the joints of its skin the tints that `tint_of` has for them. Returns whether it has a skin.
    pub(crate) fn tint_joints(
        &mut self,
        figure: &Figure,
        tint_of: impl Fn(NodeId) -> Option<Vec4>,
    ) -> bool {
        let joints = self.node.map_or(&[][..], |node| figure[node].skin_joints());
        for (index, tint) in joints
            .iter()
            .enumerate()
            .filter_map(|(index, &joint)| Some((index, tint_of(joint)?)))
        {
            self.joint_tints.resize(joints.len(), Vec4::ZERO);
            self.joint_tints[index] = tint;
        }
        !joints.is_empty()
    }
}

/// `node` if it is a joint, or else the first joint above it.
pub(super) fn nearest_joint(figure: &Figure, node: NodeId) -> Option<NodeId> {
    figure
        .path_to_root(node)
        .find(|&node| figure[node].kind() == NodeKind::Joint)
}
