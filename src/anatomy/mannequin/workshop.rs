//! Puts shapes on a skeleton's nodes, and keeps track of which bones have one.
//!
//! Points and directions are in the coordinates of the node that carries the shape. Widths are in
//! the world's unit, whatever the node's scale.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2, Vec3, vec3};

use super::profile::{self, Profile};
use crate::anatomy::bones::Bones;
use crate::anatomy::sample::Sample;
use crate::figure::{Motion, NodeId};
use crate::shape::{Bone, Color, Form, Material, SIDES, Shape};

/// The colours of the pieces and of the balls: in the middle, on the left and on the right.
const WOODS: [[u32; 2]; 3] = [
    [0xdfb886, 0xa9794a],
    [0xe0a07c, 0xac6444],
    [0xb5bfae, 0x74877a],
];

/// A figure of more nodes than this gets only coarse capsules.
const MAX_DETAILED_NODES: usize = 2000;

/// Where a piece goes on its node.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) from: Vec3,
    pub(super) to: Vec3,
    /// The direction of its width. It is only a hint, and may be zero.
    pub(super) across: Vec3,
    pub(super) width_and_depth: Vec2,
}

pub(super) struct Workshop<'a> {
    pub(super) bones: &'a Bones<'a>,
    pub(super) samples: &'a [Sample],
    /// The poses in which directions are measured: the samples, or the rest pose.
    pub(super) poses: &'a [Sample],
    pub(super) stature: f32,
    pub(super) shapes: Vec<Vec<Shape>>,
    /// Whether each bone has its shape, or is to have none.
    is_done: Vec<bool>,
    /// Each node's row in `WOODS`.
    tints: Vec<usize>,
    materials: [[Arc<Material>; 2]; 3],
    lathed_shapes: HashMap<*const Profile, Shape>,
}

impl<'a> Workshop<'a> {
    pub(super) fn new(bones: &'a Bones<'a>, samples: &'a [Sample]) -> Self {
        let count = bones.figure.nodes().len();
        let mut workshop = Self {
            bones,
            samples,
            poses: samples,
            stature: 1.0,
            shapes: vec![Vec::new(); count],
            is_done: vec![false; count],
            tints: vec![0; count],
            materials: WOODS
                .map(|pair| pair.map(|digits| Material::from(Color::hex(digits)).into())),
            lathed_shapes: HashMap::new(),
        };
        for (side, node) in bones
            .mirror_pairs
            .iter()
            .flat_map(|pair| pair.iter().enumerate())
        {
            workshop.tints[node.index()] = 1 + side;
        }
        workshop
    }

    pub(super) fn is_detailed(&self) -> bool {
        self.shapes.len() <= MAX_DETAILED_NODES
    }

    /// Tints `node` and all below it for `side`: 0 for the left, and 1 for the right.
    pub(super) fn tint(&mut self, node: NodeId, side: usize) {
        self.bones
            .subtree(node)
            .for_each(|node| self.tints[node.index()] = 1 + side);
    }

    pub(super) fn is_done(&self, bone: NodeId) -> bool {
        self.is_done[bone.index()]
    }

    /// Leaves these bones without shapes of their own.
    pub(super) fn skip(&mut self, bones: impl IntoIterator<Item = NodeId>) {
        bones
            .into_iter()
            .for_each(|bone| self.is_done[bone.index()] = true);
    }

    /// The mean of `measure` over the poses.
    pub(super) fn mean(&self, measure: impl Fn(&Sample) -> f32) -> f32 {
        self.poses.iter().map(measure).sum::<f32>() / self.poses.len() as f32
    }

    /// The mean over the poses of a vector of the world, in the coordinates of `node`.
    pub(super) fn vector(&self, node: NodeId, vector: impl Fn(&Sample) -> Vec3) -> Vec3 {
        let local = |pose: &Sample| {
            pose.world[node.index()]
                .as_dmat4()
                .try_inverse()
                .map_or(Vec3::ZERO, |inverse| {
                    inverse.transform_vector3(vector(pose).as_dvec3()).as_vec3()
                })
        };
        self.poses.iter().map(local).sum::<Vec3>() / self.poses.len() as f32
    }

    /// As `vector`, for a point.
    pub(super) fn point(&self, node: NodeId, point: impl Fn(&Sample) -> Vec3) -> Vec3 {
        self.vector(node, |pose| point(pose) - pose.position(node))
    }

    /// As `vector`, for a unit direction. One that is near an axis of the node is taken to be that
    /// axis, since a mean over a motion is always a little off.
    pub(super) fn direction(&self, node: NodeId, vector: impl Fn(&Sample) -> Vec3) -> Vec3 {
        const COS_15_DEGREES: f32 = 0.966;
        let direction = self
            .vector(node, |pose| unit(vector(pose)).unwrap_or_default())
            .normalize_or_zero();
        let axis = Vec3::AXES[direction.abs().max_position()];
        if direction.dot(axis).abs() > COS_15_DEGREES {
            axis * direction.dot(axis).signum()
        } else {
            direction
        }
    }

    /// The length in the coordinates of `node` of so many `statures`.
    pub(super) fn local(&self, node: NodeId, statures: f32) -> f32 {
        statures * self.stature / self.scale(node)
    }

    fn scale(&self, node: NodeId) -> f32 {
        let scale = |pose: &Sample| {
            pose.world[node.index()]
                .as_dmat4()
                .determinant()
                .abs()
                .cbrt() as f32
        };
        self.poses
            .iter()
            .map(scale)
            .find(|scale| scale.is_normal())
            .unwrap_or(1.0)
    }

    /// A profile, revolved along `span`. With a `bone`, it follows that bone if its length or direction can change.
    pub(super) fn lathed(
        &mut self,
        node: NodeId,
        profile: &'static Profile,
        span: Span,
        bone: Option<NodeId>,
    ) {
        let shape = self
            .lathed_shapes
            .entry(profile)
            .or_insert_with(|| profile.shape())
            .clone();
        let size = self.size(node, span);
        self.place(node, Shape { size, ..shape }, span, span.from, bone, false);
    }

    /// An ellipsoid, in the darker wood of a joint.
    pub(super) fn ellipsoid(&mut self, node: NodeId, span: Span, bone: Option<NodeId>) {
        let shape = Shape::globe(self.size(node, span), 24, 12);
        self.place(node, shape, span, span.from.midpoint(span.to), bone, true);
    }

    pub(super) fn ball(&mut self, node: NodeId, radius: f32) {
        let half = Vec3::Y * radius / self.scale(node);
        self.ellipsoid(
            node,
            Span {
                from: -half,
                to: half,
                across: Vec3::X,
                width_and_depth: Vec2::splat(2.0 * radius),
            },
            None,
        );
    }

    /// A capsule around `span`, whose round ends are centred on the span's.
    pub(super) fn capsule_around(&mut self, node: NodeId, span: Span, bone: Option<NodeId>) {
        let size = self.size(node, span);
        let sides = if self.is_detailed() { SIDES } else { 6 };
        let shape = Shape::generated(
            Form::Capsule { sides },
            size.with_y(size.y + size.x.min(size.z)),
        );
        self.place(node, shape, span, span.from.midpoint(span.to), bone, false);
    }

    /// The span of `bone` itself, with the node that it starts at, unless it has no length.
    pub(super) fn span_of(&self, bone: NodeId, radius: f32) -> Option<(NodeId, Span)> {
        let span = Span {
            from: Vec3::ZERO,
            to: self.bones.offsets[bone.index()],
            across: Vec3::ZERO,
            width_and_depth: Vec2::splat(2.0 * radius),
        };
        self.bones
            .parent(bone)
            .filter(|_| self.bones.length(bone) > 1e-3 * self.stature)
            .map(|base| (base, span))
    }

    /// Gives `bone` a capsule.
    pub(super) fn capsule(&mut self, bone: NodeId, radius: f32) {
        self.skip([bone]);
        if let Some((base, span)) = self.span_of(bone, radius) {
            self.capsule_around(base, span, Some(bone));
        }
    }

    /// Gives `bone` a ball at its base and a tapered piece, or a capsule if it is too short for that.
    pub(super) fn segment(&mut self, bone: NodeId, radius: f32, profile: &'static Profile) {
        let is_slender = self.is_detailed() && self.bones.length(bone) > 2.5 * radius;
        let Some((base, span)) = self.span_of(bone, radius).filter(|_| is_slender) else {
            return self.capsule(bone, radius);
        };
        self.skip([bone]);
        self.jointed(base, span, profile, bone);
    }

    /// A ball at `base`, and a piece that starts just clear of its middle.
    pub(super) fn jointed(
        &mut self,
        base: NodeId,
        span: Span,
        profile: &'static Profile,
        bone: NodeId,
    ) {
        let radius = span.width_and_depth.x / 2.0;
        self.ball(base, 0.8 * radius);
        let clear = unit(span.to).unwrap_or_default() * 0.25 * radius / self.scale(base);
        self.lathed(
            base,
            profile,
            Span {
                from: clear,
                ..span
            },
            Some(bone),
        );
    }

    /// A bone of no known part: the further it is from the end of its branch, the thicker.
    pub(super) fn plain_segment(&mut self, bone: NodeId, max_radius: f32) {
        let radius = 0.046 * (self.bones.branch_length(bone) * self.stature).sqrt();
        self.segment(
            bone,
            radius.min(max_radius).max(0.005 * self.stature),
            &profile::LIMB,
        );
    }

    fn size(&self, node: NodeId, span: Span) -> Vec3 {
        let Vec2 { x: width, y: depth } = span.width_and_depth / self.scale(node);
        vec3(
            width,
            (span.to - span.from).as_dvec3().length() as f32,
            depth,
        )
    }

    fn place(
        &mut self,
        node: NodeId,
        mut shape: Shape,
        span: Span,
        origin: Vec3,
        bone: Option<NodeId>,
        is_joint: bool,
    ) {
        let Some(y) = unit(span.to - span.from)
            .filter(|_| shape.size.to_array().iter().all(|side| side.is_normal()))
        else {
            return;
        };
        // What is left of a direction almost along Y is rounding error, and not perpendicular to it.
        let across = unit(span.across)
            .unwrap_or_default()
            .reject_from_normalized(y);
        let x = if across.length() > 0.1 {
            across.normalize()
        } else {
            y.any_orthonormal_vector()
        };
        let figure = self.bones.figure;
        let can_move = |&bone: &NodeId| {
            figure[bone]
                .channels()
                .any(|id| figure[id].motion() == Motion::Translate)
        };
        shape.bone = bone.filter(can_move).map(|bone| {
            Arc::new(Bone {
                child: figure[bone].name().to_owned(),
                tip: self.bones.offsets[bone.index()],
            })
        });
        // A bone that leaves the trunk has its limb's colour.
        let wood = self.tints[bone.unwrap_or(node).index()].max(self.tints[node.index()]);
        shape.material = Arc::clone(&self.materials[wood][usize::from(is_joint)]);
        self.shapes[node.index()].push(shape.transformed(Mat4::from_mat3_translation(
            Mat3::from_cols(x, y, x.cross(y)),
            origin,
        )));
    }
}

/// `vector` with a length of 1, in any unit of length, unless it is zero.
pub(super) fn unit(vector: Vec3) -> Option<Vec3> {
    Some(vector.as_dvec3().try_normalize()?.as_vec3())
}
