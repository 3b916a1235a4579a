//! Turns a figure, so that another axis is up.

use super::{Direction, Figure, FigureBuilder, Node, Trs};

impl Figure {
    /// The figure with a rotation in front of each root, which makes `up` its up axis. Its ids stay valid.
    pub(crate) fn turned(&self, up: Direction) -> Self {
        let rotation = self.up.turn_to(up);
        let turned = |node: &Node| {
            let mut copy = self.copy_of(node, 0);
            if node.parent.is_none() {
                copy.node.placement.splice(
                    0..0,
                    Trs {
                        rotation,
                        ..Trs::IDENTITY
                    }
                    .calls(),
                );
            }
            copy
        };
        let figure = FigureBuilder::of(self.nodes().iter().map(turned))
            .build()
            .expect("the same nodes were built before");
        let ahead = (rotation * self.front.vector().as_dvec3())
            .round()
            .as_vec3();
        let front = Direction::ALL
            .into_iter()
            .find(|direction| direction.vector() == ahead);
        Self {
            tree: figure.tree,
            up,
            front: front.unwrap_or(up.usual_front()),
            ..*self
        }
    }
}
