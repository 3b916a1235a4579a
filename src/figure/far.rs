//! Positions far from the origin, such as map coordinates.
//!
//! The stack is `f32`, which rounds 5,400,000 to the nearest half. Its rotations are still precise.
//! So for a far pose, the offsets are summed apart from it, in `f64`, and matrices are given
//! relative to a point near the figure.

use glam::{DVec3, Mat4, Vec3};

use super::trs::{axis_angle, widen};
use super::{ChannelId, Motion, Node, NodeId, Pose, Transform};
use crate::stack::MatrixStack;

/// Beyond this, a few sums in `f32` lose a thousandth.
const FAR: f64 = 2048.0;

impl Pose {
    /// Each node's position in the world, at its [`NodeId::index`], if the pose has an offset that
    /// is too large for `f32` to hold to a thousandth. Otherwise its matrices are precise enough.
    pub fn far_positions(&self) -> Option<Vec<DVec3>> {
        let figure = self.figure();
        let is_far = |value: &f64| value.abs() > FAR;
        let translates_far =
            |id: ChannelId| figure[id].motion() == Motion::Translate && is_far(&self.get(id));
        // The first test is only a quick way to rule out the second.
        let has_far_channel =
            self.values().iter().any(is_far) && figure.channels().any(translates_far);
        if !(has_far_channel || figure.tree.has_far_placement) {
            return None;
        }
        let (world, mut positions) = (
            self.world_matrices(),
            vec![DVec3::ZERO; figure.nodes().len()],
        );
        for node in figure.depth_first() {
            let offset = self.position_on_parent(node);
            positions[node.index()] = figure[node].parent().map_or(offset, |parent| {
                positions[parent.index()]
                    + world[parent.index()].as_dmat4().transform_vector3(offset)
            });
        }
        Some(positions)
    }

    /// The translation of the node's local matrix.
    pub(crate) fn position_on_parent(&self, node: NodeId) -> DVec3 {
        let figure = self.figure();
        let moved =
            figure[node]
                .channels()
                .rfold(DVec3::ZERO, |point, id| match figure[id].motion() {
                    Motion::Translate => point + figure[id].axis().as_dvec3() * self.get(id),
                    _ => figure[id].transform(self.get(id)).moved(point),
                });
        figure[node]
            .placement()
            .iter()
            .rfold(moved, |point, call| call.moved(point))
    }

    /// A point in the midst of the nodes if the pose is far, and otherwise the world's origin.
    pub(crate) fn local_origin(&self) -> Vec3 {
        let Some(mut positions) = self.far_positions() else {
            return Vec3::ZERO;
        };
        let middle = positions.len() / 2;
        let median = |axis: usize| {
            positions
                .select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis]))
                .1[axis]
        };
        DVec3::from([0, 1, 2].map(median)).as_vec3()
    }

    /// As [`traverse`](Self::traverse) on a stack that holds `base`, in a world whose origin has
    /// been moved to the point `origin`.
    pub(crate) fn traverse_from(
        &self,
        origin: Vec3,
        base: Mat4,
        mut visit: impl FnMut(&Node, Mat4),
    ) {
        let mut stack = MatrixStack::new();
        let Some(positions) = self.far_positions() else {
            stack.load(base);
            stack.translate(-origin);
            return self.traverse(&mut stack, visit);
        };
        self.traverse(&mut stack, |node, mut matrix| {
            let position = positions[node.id().index()] - origin.as_dvec3();
            matrix.w_axis = position.as_vec3().extend(1.0);
            visit(node, base * matrix);
        });
    }

    /// As [`world_matrices`](Self::world_matrices), relative to the point `origin`.
    pub(crate) fn matrices_from(&self, origin: Vec3) -> Vec<Mat4> {
        let mut matrices = vec![Mat4::IDENTITY; self.figure().nodes().len()];
        self.traverse_from(origin, Mat4::IDENTITY, |node, matrix| {
            matrices[node.id().index()] = matrix
        });
        matrices
    }

    /// The position of one node in the world, which is precise also [far](Self::far_positions) from the origin.
    pub fn position(&self, node: NodeId) -> DVec3 {
        self.far_positions().map_or_else(
            || self.world_matrix(node).w_axis.truncate().as_dvec3(),
            |all| all[node.index()],
        )
    }
}

impl Transform {
    /// The calls that translate by `offset`: none for zero, and two for a far offset whose digits
    /// one call would lose.
    pub(crate) fn translations(offset: DVec3) -> impl Iterator<Item = Self> {
        // An `f32` is written to a file as its shortest decimal, which must be as good.
        let is_rounded = || {
            [offset.as_vec3().as_dvec3(), widen(offset.as_vec3())]
                .iter()
                .any(|single| !single.abs_diff_eq(offset, 3e-4))
        };
        // `f32` holds whole thousands exactly, up to a hundred million.
        let is_split = (FAR..1e8).contains(&offset.abs().max_element()) && is_rounded();
        let coarse = if is_split {
            (offset / 1e3).round() * 1e3 + 0.0
        } else {
            DVec3::ZERO
        };
        let parts = [coarse, offset - coarse]
            .into_iter()
            .map(|part| part.as_vec3());
        parts
            .filter(|&part| part != Vec3::ZERO)
            .map(Self::Translate)
    }

    /// `point` after this call.
    fn moved(self, point: DVec3) -> DVec3 {
        match self {
            Self::Translate(offset) => point + offset.as_dvec3(),
            Self::Multiply(matrix) => matrix.as_dmat4().transform_point3(point),
            Self::Scale(factors) => point * factors.as_dvec3(),
            Self::Rotate(..) if point == DVec3::ZERO => point,
            Self::Rotate(degrees, axis) => axis_angle(degrees.into(), axis.as_dvec3()) * point,
        }
    }
}

/// Whether any of `nodes` is placed far from its parent.
pub(super) fn has_far_placement(nodes: &[Node]) -> bool {
    let mut calls = nodes.iter().flat_map(Node::placement);
    calls.any(|call| call.moved(DVec3::ZERO).abs().max_element() > FAR)
}
