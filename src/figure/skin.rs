//! Skins and morph targets: meshes that bend with joints other than their own node.
//!
//! The traversal is the same as for any figure. The world matrices that it gives are the palette.

use std::sync::Arc;

use glam::Mat4;

use super::{BuildError, Node, NodeId, Pose};
use crate::shape::{Deformation, Shape};

/// The joints that move the meshes of a node. A mesh's influences are indices into them.
#[derive(Clone, Debug)]
pub(crate) struct Skin {
    pub(crate) joints: Arc<[NodeId]>,
    /// For each joint, the matrix from the coordinates of the skin's node to the joint's own, as they
    /// were when the mesh was bound to it.
    pub(crate) inverse_binds: Arc<[Mat4]>,
}

impl Skin {
    /// The skin for a copy of its figure whose nodes start at the index `first`.
    pub(super) fn shifted(&self, first: usize) -> Self {
        Self {
            joints: self
                .joints
                .iter()
                .map(|joint| NodeId::at(first + joint.index()))
                .collect(),
            inverse_binds: Arc::clone(&self.inverse_binds),
        }
    }
}

impl Node {
    /// Whether a skin or morph targets change the node's meshes.
    pub(crate) fn is_deformed(&self) -> bool {
        self.skin.is_some() || self.morphs().len() > 0
    }

    /// The joints that the node's meshes bend with. There are none unless it has a skin.
    pub fn skin_joints(&self) -> &[NodeId] {
        self.skin.as_ref().map_or(&[], |skin| &skin.joints)
    }
}

impl Pose {
    /// What this pose does to a `shape` of `node`, given the `world` matrix of every node.
    pub(crate) fn deformation(&self, node: &Node, shape: &Shape, world: &[Mat4]) -> Deformation {
        let joints = node
            .skin
            .iter()
            .flat_map(|skin| skin.joints.iter().zip(&*skin.inverse_binds));
        Deformation {
            palette: joints
                .map(|(joint, &inverse_bind)| {
                    world[joint.index()] * inverse_bind * shape.shape_to_node
                })
                .collect(),
            weights: node.morphs().map(|id| self.get(id) as f32).collect(),
        }
    }
}

/// Checks every skin, and marks the nodes that move its vertices.
pub(super) fn link(nodes: &mut [Node]) -> Result<(), BuildError> {
    let mut moving = Vec::new();
    for node in &*nodes {
        let Some(skin) = &node.skin else { continue };
        let error = |fault: &str| {
            BuildError::new(
                node.id,
                format!("the skin of \"{}\" {fault}", node.name),
                "export it again",
            )
        };
        if !skin.inverse_binds.iter().all(Mat4::is_finite) {
            return Err(error("has an inverse bind matrix that is not finite"));
        }
        for index in node
            .shapes
            .iter()
            .flat_map(Shape::meshes)
            .flat_map(|(mesh, ..)| mesh.joints())
        {
            let joint = skin.joints.get(index as usize);
            moving.push(*joint.ok_or_else(|| {
                error(&format!(
                    "has no joint {index}, on which a vertex has weight"
                ))
            })?);
        }
    }
    moving
        .iter()
        .for_each(|joint| nodes[joint.index()].moves_skin = true);
    Ok(())
}
