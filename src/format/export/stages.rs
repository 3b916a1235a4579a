//! A node's calls, regrouped for formats whose nodes can only translate, rotate and then scale.
//!
//! Most nodes are one such stage. A turn after an uneven scale would shear, which no single stage
//! can say, so it starts another. A general matrix is at most two: U·S, then Vᵀ.

use glam::{DAffine3, DMat3, DQuat, DVec3, Mat4, Vec3};

use crate::figure::{ChannelId, Figure, Motion, Node, Pose, Transform};

/// Differences below this share are the rounding of `f32`.
const ROUNDING: f64 = 1e-6;

/// Translation × rotation × scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Trs {
    pub(super) translation: DVec3,
    pub(super) rotation: DQuat,
    pub(super) scale: DVec3,
}

impl Trs {
    pub(super) const IDENTITY: Self = Self {
        translation: DVec3::ZERO,
        rotation: DQuat::IDENTITY,
        scale: DVec3::ONE,
    };

    pub(super) fn matrix(self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    fn translate(&mut self, offset: DVec3) {
        self.translation += self.rotation * (self.scale * offset);
    }
}

/// Fixed calls, and then channels, whose product is a [`Trs`] in every pose.
#[derive(Clone, Debug)]
pub(super) struct Stage {
    pub(super) fixed: Trs,
    pub(super) channels: Vec<ChannelId>,
    has_scale_channel: bool,
}

impl Stage {
    fn new() -> Self {
        Self {
            fixed: Trs::IDENTITY,
            channels: Vec::new(),
            has_scale_channel: false,
        }
    }

    pub(super) fn in_pose(&self, pose: &Pose) -> Trs {
        let mut trs = self.fixed;
        for &id in &self.channels {
            let (channel, value) = (&pose.figure()[id], pose.get(id));
            let axis = channel.axis().as_dvec3();
            match channel.motion() {
                Motion::Translate => trs.translate(axis * value),
                Motion::Rotate => trs.rotation *= turn(value, axis),
                Motion::Scale => trs.scale *= axis * value + (DVec3::ONE - axis),
            }
        }
        trs
    }

    fn can_turn(&self) -> bool {
        let scale = self.fixed.scale;
        !self.has_scale_channel
            && scale.abs_diff_eq(DVec3::splat(scale.x), ROUNDING * scale.x.abs())
    }
}

/// The stages of one node, outermost first. There is at least one.
pub(super) fn stages_of(node: &Node, figure: &Figure) -> Vec<Stage> {
    let mut chain = Chain::of(node.placement());
    for id in node.channels() {
        match figure[id].motion() {
            Motion::Rotate => chain.prepare_to_turn(),
            Motion::Scale => chain.open.has_scale_channel = true,
            Motion::Translate => {}
        }
        chain.open.channels.push(id);
    }
    chain.done.push(chain.open);
    chain.done
}

/// The product of `calls`, unless it shears.
pub(super) fn as_trs(calls: &[Transform]) -> Option<Trs> {
    let chain = Chain::of(calls);
    chain.done.is_empty().then_some(chain.open.fixed)
}

struct Chain {
    done: Vec<Stage>,
    open: Stage,
}

impl Chain {
    fn of(calls: &[Transform]) -> Self {
        let mut chain = Self {
            done: Vec::new(),
            open: Stage::new(),
        };
        for call in calls {
            match *call {
                Transform::Translate(offset) => chain.open.fixed.translate(widen(offset)),
                Transform::Rotate(degrees, axis) => chain.rotate(turn(degrees.into(), widen(axis))),
                Transform::Scale(factors) => chain.open.fixed.scale *= widen(factors),
                Transform::Multiply(matrix) => chain.multiply(matrix),
            }
        }
        chain
    }

    fn prepare_to_turn(&mut self) {
        if !self.open.can_turn() {
            let full = std::mem::replace(&mut self.open, Stage::new());
            self.done.push(full);
        }
    }

    fn rotate(&mut self, rotation: DQuat) {
        if !rotation.abs_diff_eq(DQuat::IDENTITY, f64::EPSILON) {
            self.prepare_to_turn();
            self.open.fixed.rotation *= rotation;
        }
    }

    fn multiply(&mut self, matrix: Mat4) {
        self.open.fixed.translate(widen(matrix.w_axis.truncate()));
        let (outer, stretch, inner) = singular_values(DMat3::from_mat4(matrix.as_dmat4()));
        self.rotate(outer);
        self.open.fixed.scale *= stretch;
        self.rotate(inner);
    }
}

fn turn(degrees: f64, axis: DVec3) -> DQuat {
    axis.try_normalize().map_or(DQuat::IDENTITY, |axis| {
        DQuat::from_axis_angle(axis, (degrees % 360.0).to_radians())
    })
}

/// The numbers as they were typed: 0.1 stays 0.1, and does not become 0.10000000149.
fn widen(vector: Vec3) -> DVec3 {
    let widen = |number: f32| number.to_string().parse().unwrap_or(number.into());
    DVec3::from_array(vector.to_array().map(widen))
}

/// `matrix` as rotation × scale × rotation, by Jacobi's method: turn pairs of columns until all
/// stand at right angles. A mirror shows as a negative scale.
fn singular_values(mut matrix: DMat3) -> (DQuat, DVec3, DQuat) {
    const SWEEPS: usize = 20;
    let mut turned_by = DQuat::IDENTITY;
    for axis in (0..3).cycle().take(3 * SWEEPS) {
        let (a, b) = (matrix.col((axis + 1) % 3), matrix.col((axis + 2) % 3));
        if a.dot(b).abs() > ROUNDING * a.length() * b.length() {
            let angle = (2.0 * a.dot(b) / (a.length_squared() - b.length_squared())).atan() / 2.0;
            let step = DQuat::from_axis_angle(DVec3::AXES[axis], angle);
            matrix *= DMat3::from_quat(step);
            turned_by *= step;
        }
    }
    let frame = frame_along(matrix);
    let stretch = [0, 1, 2].map(|axis| match frame.col(axis).dot(matrix.col(axis)) {
        factor if (factor.abs() - 1.0).abs() < ROUNDING => factor.signum(),
        factor => factor,
    });
    (
        DQuat::from_mat3(&frame).normalize(),
        DVec3::from_array(stretch),
        turned_by.inverse(),
    )
}

/// A right-handed frame along `columns`, which stand at right angles but may be zero.
fn frame_along(columns: DMat3) -> DMat3 {
    let length = |axis: usize| columns.col(axis).length();
    // Among equals X comes last, and so takes the sign of a mirror.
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
    fn stages_multiply_to_what_the_stack_gives() {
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
            let stages = stages_of(&figure[id], &figure);
            let got = stages.iter().fold(DAffine3::IDENTITY, |product, stage| {
                product * stage.in_pose(&pose).matrix()
            });
            let (got, want) = (glam::DMat4::from(got), pose.world_matrix(id).as_dmat4());
            assert!(got.abs_diff_eq(want, 1e-4), "{numbers:?}: {got} != {want}");
        }
    }
}
