//! Marks on a picture: lines, dots, axes and tints, given in world coordinates.

use std::collections::HashSet;

use glam::{Mat4, Vec3};

use super::{AXIS_COLORS, DrawList, Look, Stroke};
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

    /// Tints the limb of each of `nodes`: its own shapes and those of the parts that it carries.
    pub(crate) fn tint_limbs(&mut self, figure: &Figure, nodes: &HashSet<NodeId>, look: Look) {
        for item in self.items.iter_mut().filter(|_| !nodes.is_empty()) {
            if item.node.is_some_and(|node| {
                nodes.contains(&node)
                    || nearest_joint(figure, node).is_some_and(|joint| nodes.contains(&joint))
            }) {
                item.look = look;
            }
        }
    }
}

/// `node` if it is a joint, or else the first joint above it.
pub(super) fn nearest_joint(figure: &Figure, node: NodeId) -> Option<NodeId> {
    figure
        .path_to_root(node)
        .find(|&node| figure[node].kind() == NodeKind::Joint)
}
