//! Marks on a picture: lines, dots, axes and tints, given in world coordinates.

use std::collections::HashSet;

use glam::{Mat4, Vec2, Vec3, Vec4, vec2};

use super::{AXIS_COLORS, DrawItem, DrawList, Label, Look, Side, Stroke};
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
    /// Lines and text grow with the picture, so that a large one can be shown small. On a dense screen,
    /// they stay legible in a small one.
    pub(crate) fn pen_scale(&self) -> f32 {
        (self.eye.size.min_element() / 720.0).max(0.85 * self.pixel_density)
    }

    pub(crate) fn label_height(&self) -> f32 {
        15.0 * self.pen_scale()
    }

    /// Draws a line through points of the world.
    pub(crate) fn path(&mut self, points: impl IntoIterator<Item = Vec3>, pen: Pen) {
        let eye = self.eye;
        self.pixel_path(points.into_iter().map(|point| eye.pixel(point)), pen);
    }

    /// Draws a line through pixels, with a gap wherever there is none.
    fn pixel_path(&mut self, pixels: impl IntoIterator<Item = Option<Vec2>>, pen: Pen) {
        let (color, width) = (
            pen.color.to_linear().extend(pen.opacity).to_array(),
            pen.width * self.pen_scale(),
        );
        let mut previous = None;
        for pixel in pixels {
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

    pub(crate) fn arrow(&mut self, ends: [Vec3; 2], pen: Pen) {
        self.path(ends, pen);
        if let [Some(start), Some(tip)] = ends.map(|end| self.eye.pixel(end)) {
            let back = (start - tip).clamp_length_max(12.0 * self.pen_scale());
            let barbs = [0.45, -0.45].map(|side| Some(tip + back + back.perp() * side));
            self.pixel_path([barbs[0], Some(tip), barbs[1]], pen);
        }
    }

    /// Draws the axes of `frame` as named arrows, of the same size at any zoom. An axis that is
    /// scaled less than another is shorter. If the origin is outside the picture, they stand at the
    /// nearest edge, and say so.
    pub(crate) fn axes_in_view(&mut self, frame: Mat4, text_scale: f32) {
        let (size, height) = (self.eye.size, self.label_height() * text_scale);
        let length = (80.0 * self.pen_scale()).min(size.min_element() / 5.0);
        let mut origin = frame.w_axis.truncate();
        let pixel = self.eye.pixel(origin).filter(|pixel| pixel.is_finite());
        let margin = Vec2::splat(length + height).min(size / 2.0);
        let inside = pixel
            .unwrap_or(size * vec2(0.5, 1.0))
            .clamp(margin, size - margin);
        let axes = Vec3::AXES.map(|axis| frame.transform_vector3(axis));
        let longest = axes.iter().map(|axis| axis.length()).fold(0.0, f32::max);
        let axes = axes.map(|axis| axis.normalize_or_zero() * (axis.length() / longest).max(0.25));
        let tips_of = |list: &Self, origin: Vec3, length: f32| {
            axes.map(|axis| origin + axis * length / list.eye.pixels_per_unit(origin))
        };
        let is_seen = |point: &Vec3| self.eye.visible_pixel(*point).is_some();
        let mut labels = Vec::new();
        // Near an edge, shorter arrows in the right place are better than long ones elsewhere.
        let fits =
            |&length: &f32| is_seen(&origin) && tips_of(self, origin, length).iter().all(is_seen);
        let fitting = [1.0, 0.7, 0.45, 0.25]
            .map(|part| part * length)
            .into_iter()
            .find(fits);
        if fitting.is_none() {
            let (near, direction) = self.eye.ray(inside);
            origin = near + direction * 10.0 * length / self.eye.pixels_per_unit(near);
            let pen = Pen::new(Color::hex(0x3c4858), 1.6);
            self.pixel_path(
                [Some(inside), pixel],
                Pen {
                    opacity: 0.5,
                    ..pen
                },
            );
            labels.push((
                "moved into view",
                inside + Vec2::Y * height,
                inside.x > size.x / 2.0,
            ));
        }
        let tips = tips_of(self, origin, fitting.unwrap_or(length));
        for ((tip, color), name) in tips.into_iter().zip(AXIS_COLORS).zip(["x", "y", "z"]) {
            self.arrow([origin, tip], Pen::new(color, 4.0));
            let ends = self.eye.pixel(origin).zip(self.eye.pixel(tip));
            labels.extend(ends.map(|(start, tip)| (name, tip, tip.x < start.x)));
        }
        self.labels
            .extend(labels.into_iter().map(|(text, anchor, leftwards)| Label {
                text: text.to_owned(),
                anchor,
                side: Side::left_if(leftwards),
                height,
            }));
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
