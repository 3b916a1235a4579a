//! Copies one figure into another: a limb written once, or one member of a crowd.
//!
//! Mirroring puts no reflection into a node's matrix. With F = scale(-1, 1, 1), each local matrix
//! M becomes F·M·F, so the same limits and keys give the mirrored motion. Only shapes reflect.

use std::sync::Arc;

use glam::{DMat3, Mat4, Vec3, vec3};

use super::{
    BuildError, Channel, Figure, FigureBuilder, Motion, Node, NodeBuilder, NodeId, Parent,
    Transform,
};
use crate::shape::{Bone, Shape};

const FLIP: Vec3 = vec3(-1.0, 1.0, 1.0);

/// Describes how a figure is copied into another. [`FigureBuilder::graft`] makes the copy.
#[derive(Clone, Debug)]
#[must_use = "give it to a FigureBuilder"]
pub struct Graft<'a> {
    figure: &'a Figure,
    prefix: &'a str,
    parent: Option<Parent>,
    mirrored: bool,
}

impl<'a> Graft<'a> {
    /// A copy of `figure`, with `prefix` before the name of each node.
    pub fn new(figure: &'a Figure, prefix: &'a str) -> Self {
        Self {
            figure,
            prefix,
            parent: None,
            mirrored: false,
        }
    }

    /// Hangs the copy's roots from `parent`, a name or a [`NodeId`].
    pub fn parent(self, parent: impl Into<Parent>) -> Self {
        Self {
            parent: Some(parent.into()),
            ..self
        }
    }

    /// Sets whether the copy is mirrored in X. The same channel values then give the mirror image.
    pub fn mirrored(self, mirrored: bool) -> Self {
        Self { mirrored, ..self }
    }
}

impl FigureBuilder {
    /// Adds a copy of every node of another figure. [`Clip::grafted`](crate::Clip::grafted) makes
    /// that figure's clips move the copy.
    ///
    /// # Errors
    /// If the figure would exceed a limit on its size.
    pub fn graft(&mut self, graft: Graft<'_>) -> Result<(), BuildError> {
        self.graft_restyled(graft, |shape| shape).map(drop)
    }

    /// As `graft`, with each shape passed through `restyle`. Returns the index of the copy's first
    /// channel.
    pub(crate) fn graft_restyled(
        &mut self,
        graft: Graft<'_>,
        restyle: impl Fn(Shape) -> Shape,
    ) -> Result<usize, BuildError> {
        let Graft {
            figure,
            prefix,
            parent,
            mirrored,
        } = graft;
        let rename = |name: &str| format!("{prefix}{name}");
        self.check_limits(
            figure.nodes().len(),
            figure.channels().len(),
            figure.nodes().iter().map(Node::mesh_count).sum(),
        )?;
        let (first_node, first_channel) = (self.nodes.len(), self.channels.len());
        for original in figure.nodes() {
            let NodeBuilder {
                mut node,
                parent: own_parent,
                mut channels,
            } = figure.copy_of(original, first_node);
            (node.name, node.figure_kind) = (
                rename(&original.name).into(),
                figure.declared_kind_at(original.id),
            );
            node.shapes = node.shapes.into_iter().map(&restyle).collect();
            for bone in node
                .shapes
                .iter_mut()
                .filter_map(|shape| shape.bone.as_mut())
            {
                let tip = if mirrored {
                    flipped(bone.tip)
                } else {
                    bone.tip
                };
                *bone = Bone {
                    child: rename(&bone.child),
                    tip,
                }
                .into();
            }

            for leader in channels
                .iter_mut()
                .filter_map(|channel| channel.leader.as_mut())
            {
                leader.joint = rename(&leader.joint);
            }
            if mirrored {
                mirror(&mut node, &mut channels);
            }

            self.add(NodeBuilder {
                node,
                parent: own_parent.or_else(|| parent.clone()),
                channels,
            });
        }
        Ok(first_channel)
    }
}

impl Figure {
    /// A copy of `node`, for a builder in which the copies of this figure's nodes start at the index `first`.
    pub(super) fn copy_of(&self, node: &Node, first: usize) -> NodeBuilder {
        let skin = node.skin.as_ref().map(|skin| skin.shifted(first).into());
        NodeBuilder {
            node: Node {
                children: Vec::new(),
                parent: None,
                skin,
                ..node.clone()
            },
            parent: node
                .parent
                .map(|id| Parent::Id(NodeId::at(first + id.index()))),
            channels: node.all_channels().map(|id| self[id].clone()).collect(),
        }
    }
}

/// Negates X. Adding 0 turns -0 into 0, which a trace would otherwise print.
fn flipped(vector: Vec3) -> Vec3 {
    vector * FLIP + 0.0
}

fn mirror(node: &mut Node, channels: &mut [Channel]) {
    let flip = Mat4::from_scale(FLIP);
    node.pivot = flipped(node.pivot);
    for transform in &mut node.placement {
        *transform = match *transform {
            Transform::Translate(offset) => Transform::Translate(flipped(offset)),
            Transform::Rotate(degrees, Vec3::X) => Transform::Rotate(degrees, Vec3::X),
            Transform::Rotate(degrees, axis) => Transform::Rotate(0.0 - degrees, flipped(axis)),
            Transform::Scale(factors) => Transform::Scale(factors),
            Transform::Multiply(matrix) => Transform::Multiply(flip * matrix * flip),
        };
    }
    for channel in channels {
        channel.axis = match channel.motion {
            Motion::Translate => flipped(channel.axis),
            Motion::Rotate => flipped(-channel.axis),
            Motion::Scale | Motion::Morph => channel.axis,
        };
    }
    for shape in &mut node.shapes {
        shape.shape_to_node = flip * shape.shape_to_node;
    }
    if let Some(skin) = node.skin.as_mut().map(Arc::make_mut) {
        skin.inverse_binds = skin
            .inverse_binds
            .iter()
            .map(|&matrix| flip * matrix * flip)
            .collect();
    }
    if let Some(mechanics) = node.mechanics.as_mut().map(Arc::make_mut) {
        for shape in &mut mechanics.collision_shapes {
            shape.shape_to_node = flip * shape.shape_to_node;
        }
        if let Some(inertia) = &mut mechanics.inertia {
            let flip = DMat3::from_diagonal(FLIP.into());
            (inertia.center, inertia.tensor) =
                (flip * inertia.center, flip * inertia.tensor * flip);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_values_give_the_mirror_image_with_no_reflection_in_a_matrix() {
        let (slant, flip) = (vec3(1.0, 2.0, -3.0), Mat4::from_scale(FLIP));
        let mut arm = Figure::builder();
        let shoulder = Node::joint("shoulder")
            .at(slant)
            .rotate(20.0, Vec3::X)
            .rotate(30.0, slant);
        let channels = Channel::STANDARD.into_iter().filter_map(Channel::standard);
        arm.add(channels.fold(shoulder, NodeBuilder::channel));
        let follower =
            Channel::new("bend", Motion::Rotate, slant).following("shoulder", "ry", 9.0, 1.0);
        let elbow = Node::joint("elbow").parent("shoulder").channel(follower);
        let shear = Mat4::from_cols_array(&[
            1., 0.3, 0., 0., 0.2, 1., 0., 0., 0., 0., 1., 0., 4., 5., 6., 1.,
        ]);
        arm.add(
            elbow
                .multiply(shear)
                .shape(Shape::cone(Vec3::ONE).at(slant)),
        );
        let arm = arm.build().unwrap();

        let mut both = Figure::builder();
        for (prefix, mirrored) in [("left_", false), ("right_", true)] {
            both.graft(Graft::new(&arm, prefix).mirrored(mirrored))
                .unwrap();
        }
        let mut pose = both.build().unwrap().rest_pose();
        for id in pose.figure().channels() {
            pose.set(id, 1.0 + 0.1 * (id.index() % arm.channels().len()) as f64);
        }
        let world = pose.world_matrices();
        for (left, right) in world[..2].iter().zip(&world[2..]) {
            assert!(right.abs_diff_eq(flip * *left * flip, 1e-4) && right.determinant() > 0.0);
        }
        let cone = |node: usize| world[node] * pose.figure().nodes()[node].shapes[0].shape_to_node;
        assert!(cone(3).abs_diff_eq(flip * cone(1), 1e-4));
    }
}
