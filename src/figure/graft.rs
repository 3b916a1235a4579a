//! Copies one figure into another: a limb written once, or one member of a crowd.
//!
//! Mirroring puts no reflection into a node's matrix. With F = scale(-1, 1, 1), each local matrix
//! M becomes F·M·F, so the same limits and keys give the mirrored motion. Only shapes reflect.

use glam::{Mat4, Vec3, vec3};

use super::{
    BuildError, Channel, Figure, FigureBuilder, Motion, Node, NodeBuilder, NodeId, Parent,
    Transform,
};
use crate::shape::Shape;
use crate::stack::Axis;

const FLIP: Vec3 = vec3(-1.0, 1.0, 1.0);

impl FigureBuilder {
    /// Adds a copy of every node of `figure`, named by `rename`, with its roots under `parent`.
    /// `restyle` sees each shape. Returns the index of the copy's first channel, by which the
    /// figure's clips must be shifted to move the copy.
    pub(crate) fn graft(
        &mut self,
        figure: &Figure,
        parent: Option<Parent>,
        mirrored: bool,
        rename: impl Fn(&str) -> String,
        restyle: impl Fn(Shape) -> Shape,
    ) -> Result<usize, BuildError> {
        self.check_room_for(
            figure.nodes().len(),
            figure.channels().len(),
            figure.nodes().iter().map(Node::mesh_count).sum(),
        )?;
        let (first_node, first_channel) = (self.nodes.len(), self.channels.len());
        for original in figure.nodes() {
            let mut node = Node {
                name: rename(&original.name).into(),
                children: Vec::new(),
                parent: None,
                ..original.clone()
            };
            node.shapes = node.shapes.into_iter().map(&restyle).collect();
            let mut channels: Vec<Channel> =
                original.channels().map(|id| figure[id].clone()).collect();
            for leader in channels
                .iter_mut()
                .filter_map(|channel| channel.leader.as_mut())
            {
                leader.joint = rename(&leader.joint);
            }
            if mirrored {
                mirror(&mut node, &mut channels);
            }
            let own_parent = original
                .parent
                .map(|id| Parent::Id(NodeId::at(first_node + id.index())));
            self.add(NodeBuilder {
                node,
                parent: own_parent.or_else(|| parent.clone()),
                channels,
            });
        }
        Ok(first_channel)
    }
}

fn mirror(node: &mut Node, channels: &mut [Channel]) {
    let flip = Mat4::from_scale(FLIP);
    for transform in &mut node.placement {
        *transform = match *transform {
            Transform::Translate(offset) => Transform::Translate(offset * FLIP),
            Transform::Rotate(degrees, Vec3::X) => Transform::Rotate(degrees, Vec3::X),
            Transform::Rotate(degrees, axis) => Transform::Rotate(-degrees, axis * FLIP),
            Transform::Scale(factors) => Transform::Scale(factors),
            Transform::Multiply(matrix) => Transform::Multiply(flip * matrix * flip),
        };
    }
    for channel in channels {
        channel.axis = match channel.motion {
            Motion::Translate => Axis::along(channel.axis() * FLIP),
            Motion::Rotate => Axis::along(channel.axis() * -FLIP),
            Motion::Scale => channel.axis,
        };
    }
    for shape in &mut node.shapes {
        shape.shape_to_node = flip * shape.shape_to_node;
    }
}
