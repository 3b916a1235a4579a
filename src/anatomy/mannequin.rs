//! Gives a skeleton the body of a wooden manikin: a capsule on each bone and a ball at each joint.
//!
//! Sizes are fractions of the figure's stature (its standing height), so they suit any unit of
//! length. The shapes go on the joints themselves, and no node is added.

use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2, Vec3, vec2, vec3};

use super::names::BodyPart;
use super::proportions::{Proportions, position};
use crate::figure::{NodeBuilder, NodeId};
use crate::shape::{Color, Form, Material, SIDES, Shape};

const WOOD: Color = Color::hex(0xdcae78);
const DARK_WOOD: Color = Color::hex(0xa8703f);
/// The width, height and depth of the head.
const HEAD: Vec3 = vec3(0.098, 0.135, 0.112);
const NECK_RADIUS: f32 = 0.022;
/// Half the trunk's width at even steps from the hips to the neck. `TRUNK_DEPTH` is the ratio of
/// its depth to its width.
const TRUNK: [f32; 5] = [0.074, 0.058, 0.07, 0.086, 0.078];
const TRUNK_DEPTH: f32 = 0.72;
/// A figure of more nodes than this gets coarse capsules and no balls.
const MAX_DETAILED_NODES: usize = 2000;

/// The region of the body that a node's bones belong to.
#[derive(Clone, Copy, PartialEq)]
enum BoneRole {
    Limb,
    /// The path from the hips to the head. The number is how far along it the node is, from 0 to 1.
    Spine(f32),
    Face,
}

struct Mannequin<'a> {
    proportions: &'a Proportions<'a>,
    samples: &'a [Vec<Mat4>],
    regions: Vec<BoneRole>,
    left: Option<Vec3>,
    is_detailed: bool,
    wood: Arc<Material>,
    ball: Shape,
}

pub(super) fn add_shapes<'a>(
    nodes: Vec<NodeBuilder>,
    proportions: &'a Proportions<'a>,
    samples: &'a [Vec<Mat4>],
) -> impl Iterator<Item = NodeBuilder> {
    let mannequin = Mannequin {
        proportions,
        samples,
        regions: regions(proportions),
        left: proportions.left(&samples[0]),
        is_detailed: nodes.len() <= MAX_DETAILED_NODES,
        wood: Material::from(WOOD).into(),
        ball: Shape::globe(Vec3::ONE, 24, 12).with_material(DARK_WOOD),
    };
    let with_shapes = move |(index, node)| {
        mannequin
            .shapes(NodeId::at(index))
            .into_iter()
            .fold(node, NodeBuilder::shape)
    };
    nodes.into_iter().enumerate().map(with_shapes)
}

fn regions(proportions: &Proportions<'_>) -> Vec<BoneRole> {
    let mut regions = vec![BoneRole::Limb; proportions.lengths.len()];
    if let Some(head) = proportions.head {
        proportions
            .figure
            .subtree(head)
            .for_each(|node| regions[node.index()] = BoneRole::Face);
        let spine = || proportions.figure.path_to_root(head);
        let whole: f32 = spine().map(|node| proportions.lengths[node.index()]).sum();
        let mut below = whole;
        for node in spine() {
            regions[node.index()] = BoneRole::Spine(below / whole);
            below -= proportions.lengths[node.index()];
        }
    }
    regions
}

impl Mannequin<'_> {
    fn shapes(&self, node: NodeId) -> Vec<Shape> {
        let Proportions {
            figure,
            stature,
            head,
            limb_lengths,
            ..
        } = self.proportions;
        if *head == Some(node) {
            return self.head(node).into_iter().collect();
        }
        let (mut shapes, mut ball) = (Vec::new(), 0f32);
        for &tip in figure[node]
            .children()
            .iter()
            .filter(|&&tip| self.is_rigid(node, tip))
        {
            let (girth, overhang) = self.girth(node, tip);
            shapes.extend(self.capsule(node, tip, girth, overhang));
            if self.has_ball(node, tip) {
                ball = ball.max(0.82 * girth.x);
            }
        }
        if figure[node].parent().is_none()
            && figure
                .subtree(node)
                .all(|node| limb_lengths[node.index()] == 0.0)
        {
            // A root with no bones would otherwise be invisible.
            ball = 0.05 * stature;
        }
        if ball > 0.0 && self.is_detailed {
            shapes.push(
                self.ball
                    .clone()
                    .transformed(Mat4::from_scale(Vec3::splat(2.0 * ball))),
            );
        }
        shapes
    }

    /// A ball marks where a limb bends. A collar bone gets none, as it would poke out of the chest.
    fn has_ball(&self, base: NodeId, tip: NodeId) -> bool {
        let is_limb = |node: NodeId| self.regions[node.index()] == BoneRole::Limb;
        let is_long = self.proportions.lengths[tip.index()] > 0.15 * self.proportions.stature;
        is_limb(base) && (is_long || self.proportions.figure[base].parent().is_none_or(is_limb))
    }

    /// Whether the bone is part of the body, and keeps its length. A bone to a prop stretches.
    fn is_rigid(&self, base: NodeId, tip: NodeId) -> bool {
        let (length, stature) = (
            self.proportions.lengths[tip.index()],
            self.proportions.stature,
        );
        let stretches = |world: &Vec<Mat4>| {
            (position(world, base).distance(position(world, tip)) - length).abs() > stature / 2.0
        };
        length > 1e-3 * stature.min(self.proportions.limb_lengths[base.index()])
            && !self.samples.iter().any(stretches)
    }

    /// Half the width and depth of a bone's capsule, and how far it reaches past each end.
    fn girth(&self, base: NodeId, tip: NodeId) -> (Vec2, f32) {
        let Proportions {
            lengths,
            limb_lengths,
            stature,
            head,
            ..
        } = self.proportions;
        let length = lengths[tip.index()] / stature;
        let (girth, overhang) = match [base, tip].map(|node| self.regions[node.index()]) {
            [BoneRole::Spine(from), BoneRole::Spine(to)] => {
                if self.proportions.is_named(base, BodyPart::Neck)
                    || *head == Some(tip) && length < 0.15
                {
                    (Vec2::splat(NECK_RADIUS), NECK_RADIUS)
                } else {
                    // The neck takes the last fifth of the spine.
                    let step = (from.midpoint(to) / 0.8 * TRUNK.len() as f32) as usize;
                    let width = TRUNK[step.min(TRUNK.len() - 1)];
                    let width = if self.left.is_some() {
                        width
                    } else {
                        width * 0.8
                    };
                    let depth = if self.left.is_some() {
                        width * TRUNK_DEPTH
                    } else {
                        width
                    };
                    (
                        vec2(width, depth),
                        (1.3 * depth - length / 2.0).max(0.5 * depth),
                    )
                }
            }
            [BoneRole::Face, _] => (Vec2::splat((0.15 * length).min(0.004)), 0.0),
            _ if self.proportions.is_named(base, BodyPart::Foot) && length < 0.2 => (
                vec2(0.024, 0.019).min(Vec2::splat(0.7 * length)),
                0.012f32.min(length / 2.0),
            ),
            _ => {
                // A bone is thicker the further it is from the tip of its limb.
                let limb_length = length + limb_lengths[tip.index()] / stature;
                let is_digit = self.proportions.is_named(base, BodyPart::Finger);
                let max_radius = if is_digit && limb_length < 0.12 {
                    0.007
                } else {
                    0.044 * limb_length.sqrt()
                };
                (Vec2::splat(max_radius.min(0.33 * length)), 0.0)
            }
        };
        (girth * stature, overhang * stature)
    }

    fn capsule(&self, base: NodeId, tip: NodeId, girth: Vec2, overhang: f32) -> Option<Shape> {
        let world = &self.samples[0];
        let (from, to) = (position(world, base), position(world, tip));
        let size = vec3(
            2.0 * girth.x,
            self.proportions.lengths[tip.index()] + 2.0 * overhang,
            2.0 * girth.y,
        );
        let sides = if self.is_detailed { SIDES } else { 6 };
        self.fitted(
            Shape::generated(Form::Capsule { sides }, size),
            base,
            from.midpoint(to),
            to - from,
        )
    }

    /// An ellipsoid along the bone that best continues the neck, or along the neck if none does.
    fn head(&self, head: NodeId) -> Option<Shape> {
        let (
            Proportions {
                figure, stature, ..
            },
            world,
        ) = (self.proportions, &self.samples[0]);
        let base = position(world, head);
        let neck = figure
            .path_to_root(head)
            .find_map(|node| (base - position(world, node)).try_normalize())?;
        let bones = figure[head]
            .children()
            .iter()
            .filter_map(|&tip| (position(world, tip) - base).try_normalize());
        let is_only_bone = figure[head].children().len() == 1;
        let crown = bones.filter(|bone| bone.dot(neck) > if is_only_bone { 0.3 } else { 0.9 });
        let along = crown
            .max_by(|a, b| a.dot(neck).total_cmp(&b.dot(neck)))
            .unwrap_or(neck);
        self.fitted(
            Shape::sphere(HEAD * stature),
            head,
            base + along * (0.33 * HEAD.y * stature),
            along,
        )
    }

    /// Puts `shape` on `node` so that in the first frame it is at `center`, with its Y axis `along`
    /// a bone and its X axis to the figure's left.
    fn fitted(&self, mut shape: Shape, node: NodeId, center: Vec3, along: Vec3) -> Option<Shape> {
        let y = along.try_normalize()?;
        let left = self
            .left
            .and_then(|left| left.reject_from_normalized(y).try_normalize());
        let x = left.unwrap_or_else(|| y.any_orthonormal_vector());
        let shape_to_world = Mat4::from_mat3_translation(Mat3::from_cols(x, y, x.cross(y)), center);
        let node_to_world = self.samples[0][node.index()].as_dmat4();
        let shape_to_node = (node_to_world.try_inverse()? * shape_to_world.as_dmat4()).as_mat4();
        shape.material = self.wood.clone();
        shape_to_node
            .is_finite()
            .then(|| shape.transformed(shape_to_node))
    }
}
