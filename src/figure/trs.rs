//! A node's local matrix as translation × rotation × scale (TRS), which is all that glTF and BVH
//! can store.
//!
//! Most local matrices are one TRS. A rotation after a non-uniform scale makes a shear, so there
//! the node's calls are split into segments, each of which is a TRS. A general matrix takes at
//! most two, from its singular value decomposition: U·S, then Vᵀ.

use glam::{DAffine3, DMat3, DQuat, DVec3, Mat4, Vec3};

use super::{ChannelId, Figure, Motion, Node, NodeId, Pose, Transform};

/// Relative differences below this are `f32` rounding error.
const ROUNDING: f64 = 1e-6;

/// Translation × rotation × scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Trs {
    pub(crate) translation: DVec3,
    pub(crate) rotation: DQuat,
    pub(crate) scale: DVec3,
}

impl Trs {
    pub(crate) const IDENTITY: Self = Self {
        translation: DVec3::ZERO,
        rotation: DQuat::IDENTITY,
        scale: DVec3::ONE,
    };

    pub(crate) fn matrix(self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// The product of `calls`, unless it shears.
    pub(crate) fn of(calls: &[Transform]) -> Option<Self> {
        let splitter = Splitter::of(calls);
        splitter.done.is_empty().then_some(splitter.current.fixed)
    }

    /// The calls that make it, without those that would do nothing.
    pub(crate) fn calls(self) -> impl Iterator<Item = Transform> {
        let rotation = if self.rotation.w < 0.0 {
            -self.rotation
        } else {
            self.rotation
        };
        let degrees = 2.0 * rotation.xyz().length().atan2(rotation.w).to_degrees();
        let axis = rotation.xyz().try_normalize();
        let rotate = axis.map(|axis| Transform::Rotate(degrees as f32, axis.as_vec3() + 0.0));
        let scale = (self.scale != DVec3::ONE).then(|| Transform::Scale(self.scale.as_vec3()));
        Transform::translations(self.translation)
            .chain(rotate)
            .chain(scale)
    }

    fn translate(&mut self, offset: DVec3) {
        self.translation += self.rotation * (self.scale * offset);
    }
}

/// Fixed calls, and then channels, whose product is a [`Trs`] in every pose.
#[derive(Clone, Debug)]
pub(crate) struct Segment {
    pub(crate) fixed: Trs,
    pub(crate) channels: Vec<ChannelId>,
    has_scale_channel: bool,
    /// The node, if the segment is its whole local matrix and has no scale. Most are.
    rigid_node: Option<NodeId>,
}

impl Segment {
    fn new() -> Self {
        Self {
            fixed: Trs::IDENTITY,
            channels: Vec::new(),
            has_scale_channel: false,
            rigid_node: None,
        }
    }

    /// The segments of `node`, outermost first. Their product is its local matrix.
    pub(crate) fn all_of(node: &Node, figure: &Figure) -> Vec<Self> {
        let mut splitter = Splitter::of(node.placement());
        for id in node.channels() {
            match figure[id].motion() {
                Motion::Rotate => splitter.prepare_to_rotate(),
                Motion::Scale => splitter.current.has_scale_channel = true,
                Motion::Translate | Motion::Morph => {}
            }
            splitter.current.channels.push(id);
        }
        let Splitter {
            mut done,
            mut current,
        } = splitter;
        let is_rigid =
            done.is_empty() && !current.has_scale_channel && current.fixed.scale == DVec3::ONE;
        current.rigid_node = is_rigid.then_some(node.id());
        done.push(current);
        done
    }

    /// The segment's factor of the local matrix in `pose`. `local_matrix` gives that of a node.
    pub(crate) fn in_pose(&self, pose: &Pose, local_matrix: impl FnOnce(NodeId) -> Mat4) -> Trs {
        let (figure, channels, mut trs) =
            (pose.figure(), self.channels.iter().copied(), self.fixed);
        if self.channels.is_empty() {
            return trs;
        }
        let only = |motion| {
            channels
                .clone()
                .filter(move |&id| figure[id].motion() == motion)
        };
        let rotation_of = |matrix: Mat4| DQuat::from_mat4(&matrix.as_dmat4()).normalize();

        // Where it can, it keeps the pose's own digits: `f32` rounds a far position to centimetres.
        trs.translate(if figure.translations_come_first(channels.clone()) {
            only(Motion::Translate)
                .map(|id| figure[id].axis().as_dvec3() * pose.get(id))
                .sum()
        } else {
            widen(pose.channel_matrix(channels.clone()).w_axis.truncate())
        });
        if let Some(node) = self.rigid_node {
            trs.rotation = rotation_of(local_matrix(node));
        } else {
            // A scale of 0 or below hides the rotation in a matrix, so the two are kept apart.
            trs.rotation *= rotation_of(pose.channel_matrix(only(Motion::Rotate)));
            trs.scale *= widen(
                pose.channel_matrix(only(Motion::Scale))
                    .diagonal()
                    .truncate(),
            );
        }
        trs
    }

    fn can_rotate(&self) -> bool {
        let scale = self.fixed.scale;
        !self.has_scale_channel
            && scale.abs_diff_eq(DVec3::splat(scale.x), ROUNDING * scale.x.abs())
    }
}

/// Takes calls one by one, and starts a new segment wherever the current one would shear.
struct Splitter {
    done: Vec<Segment>,
    current: Segment,
}

impl Splitter {
    fn of(calls: &[Transform]) -> Self {
        let mut splitter = Self {
            done: Vec::new(),
            current: Segment::new(),
        };
        for call in calls {
            match *call {
                Transform::Translate(offset) => splitter.current.fixed.translate(widen(offset)),
                Transform::Rotate(degrees, axis) => {
                    splitter.rotate(axis_angle(degrees.into(), widen(axis)))
                }
                Transform::Scale(factors) => splitter.current.fixed.scale *= widen(factors),
                Transform::Multiply(matrix) => splitter.multiply(matrix),
            }
        }
        splitter
    }

    fn prepare_to_rotate(&mut self) {
        if !self.current.can_rotate() {
            let full = std::mem::replace(&mut self.current, Segment::new());
            self.done.push(full);
        }
    }

    fn rotate(&mut self, rotation: DQuat) {
        if !rotation.abs_diff_eq(DQuat::IDENTITY, f64::EPSILON) {
            self.prepare_to_rotate();
            self.current.fixed.rotation *= rotation;
        }
    }

    fn multiply(&mut self, matrix: Mat4) {
        self.current
            .fixed
            .translate(widen(matrix.w_axis.truncate()));
        let (outer, stretch, inner) = svd(DMat3::from_mat4(matrix.as_dmat4()));
        self.rotate(outer);
        self.current.fixed.scale *= stretch;
        self.rotate(inner);
    }
}

pub(super) fn axis_angle(degrees: f64, axis: DVec3) -> DQuat {
    axis.try_normalize().map_or(DQuat::IDENTITY, |axis| {
        DQuat::from_axis_angle(axis, (degrees % 360.0).to_radians())
    })
}

/// Converts to `f64` through the shortest decimal: 0.1 stays 0.1, and does not become
/// 0.10000000149.
pub(super) fn widen(vector: Vec3) -> DVec3 {
    let widen = |number: f32| number.to_string().parse().unwrap_or(number.into());
    DVec3::from_array(vector.to_array().map(widen))
}

/// The singular value decomposition of `matrix`, as rotation × scale × rotation. The one-sided
/// Jacobi method rotates pairs of columns until all are orthogonal. A reflection becomes a negative
/// scale.
fn svd(mut matrix: DMat3) -> (DQuat, DVec3, DQuat) {
    const SWEEPS: usize = 20;
    let mut rotated_by = DQuat::IDENTITY;
    for axis in (0..3).cycle().take(3 * SWEEPS) {
        let (a, b) = (matrix.col((axis + 1) % 3), matrix.col((axis + 2) % 3));
        if a.dot(b).abs() > ROUNDING * a.length() * b.length() {
            let angle = (2.0 * a.dot(b) / (a.length_squared() - b.length_squared())).atan() / 2.0;
            let step = DQuat::from_axis_angle(DVec3::AXES[axis], angle);
            matrix *= DMat3::from_quat(step);
            rotated_by *= step;
        }
    }
    let basis = basis_along(matrix);
    let stretch = [0, 1, 2].map(|axis| match basis.col(axis).dot(matrix.col(axis)) {
        factor if (factor.abs() - 1.0).abs() < ROUNDING => factor.signum(),
        factor => factor,
    });
    (
        DQuat::from_mat3(&basis).normalize(),
        DVec3::from_array(stretch),
        rotated_by.inverse(),
    )
}

/// A right-handed orthonormal basis along `columns`, which are orthogonal but may be zero.
fn basis_along(columns: DMat3) -> DMat3 {
    let length = |axis: usize| columns.col(axis).length();
    // Among equal lengths X comes last, and so takes the negative scale of a reflection.
    let mut order = [2, 1, 0];
    order.sort_by(|&a, &b| length(b).total_cmp(&length(a)));
    let [long, middle, short] = order;

    let mut axes = DVec3::AXES;
    axes[long] = columns.col(long).normalize_or(axes[long]);
    axes[middle] = if length(middle) > length(long) * 1e-12 {
        columns.col(middle).reject_from(axes[long]).normalize()
    } else {
        axes[long].any_orthonormal_vector()
    };
    axes[short] = axes[(short + 1) % 3].cross(axes[(short + 2) % 3]);
    DMat3::from_cols(axes[0], axes[1], axes[2])
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;
    use crate::figure::Channel;

    #[test]
    fn segments_multiply_to_the_local_matrix() {
        let matrices = [
            [1.0, 0.0, 0.0, 0.7, 1.0, 0.0, 0.0, -0.4, 1.0],
            [0.3, 2.0, -1.0, 0.5, 0.1, 4.0, -2.0, 1.0, 0.2],
            [-1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
            [0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0],
            [1.0, 2.0, 3.0, 2.0, 4.0, 6.0, 0.0, 1.0, 0.0],
            [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0],
            [0.0; 9],
        ];
        for numbers in matrices {
            let matrix = Mat4::from_mat3(glam::Mat3::from_cols_array(&numbers));
            let mut figure = Figure::builder();
            let joint = Node::joint("joint").scale(vec3(1.0, 2.0, 3.0));
            let id = figure.add(
                (joint.multiply(matrix).at(Vec3::ONE))
                    .channel(Channel::sx().with_rest(2.0))
                    .channel(Channel::rz().with_rest(30.0))
                    .channel(Channel::ty().with_rest(0.5)),
            );
            let figure = figure.build().unwrap();
            let pose = figure.rest_pose();
            let segments = Segment::all_of(&figure[id], &figure);
            let got = segments
                .iter()
                .fold(DAffine3::IDENTITY, |product, segment| {
                    product
                        * segment
                            .in_pose(&pose, |node| pose.local_matrix(node))
                            .matrix()
                });
            let (got, want) = (glam::DMat4::from(got), pose.local_matrix(id).as_dmat4());
            assert!(got.abs_diff_eq(want, 1e-4), "{numbers:?}: {got} != {want}");
        }
    }
}
