//! Matrices in the coordinates of a node, in place of the world's.

use glam::DMat4;

use super::{NodeId, Pose};

/// The coordinates that a node's matrix leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// The world's.
    World,
    /// Those of each node's own parent, which gives the local matrices.
    Parent,
    /// Those of one node.
    Node(NodeId),
}

impl Pose {
    /// Each node's matrix to `space`, at its [`NodeId::index`]. Translations stay precise
    /// [far](Self::far_positions) from the origin. If the node of `space` is scaled to nothing, the
    /// matrices are not finite.
    pub fn matrices_in(&self, space: Space) -> Vec<DMat4> {
        let mut matrices: Vec<DMat4> = match space {
            Space::Parent => self.local_matrices(),
            Space::World | Space::Node(_) => self.world_matrices(),
        }
        .iter()
        .map(|matrix| matrix.as_dmat4())
        .collect();
        for (index, far) in self.far_positions().into_iter().flatten().enumerate() {
            let position = if space == Space::Parent {
                self.position_on_parent(NodeId::at(index))
            } else {
                far
            };
            matrices[index].w_axis = position.extend(1.0);
        }
        if let Space::Node(node) = space {
            let world_to_node = matrices[node.index()].inverse();
            matrices
                .iter_mut()
                .for_each(|matrix| *matrix = world_to_node * *matrix);
        }
        matrices
    }
}
