//! The comparison of one frame.

use glam::{DMat3, DMat4};

use super::tolerance::{Limits, Rounding, Tolerance};
use crate::clip::frame_at;
use crate::figure::{NodeId, Pose, Space, rotation_of};
use crate::scene::Scene;

/// A time on the expected scene's clock, and the frame at or before it.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub(super) frame: u64,
    pub(super) time: f64,
}

impl Moment {
    pub(super) fn at_time(time: f64, fps: f64) -> Self {
        let frame = frame_at(time, fps);
        Self { frame, time }
    }

    pub(super) fn at_frame(frame: u64, fps: f64) -> Self {
        let time = frame as f64 / fps;
        Self { frame, time }
    }
}

/// When a printed sample is meant to be.
#[derive(Clone, Copy)]
pub(super) struct PrintedMoment {
    pub(super) likeliest: Moment,
    /// A time with few digits may be exact, or may be a frame's time that was rounded.
    pub(super) alternative: Option<Moment>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Right,
    /// Beyond the tolerance, by no more than rounding explains.
    Rounded,
    Wrong,
}

/// The other side's matrix for one node, and how it differs from the expected one.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub(super) matrix: DMat4,
    pub(super) verdict: Verdict,
    /// As a multiple of the tolerance.
    pub(super) error: f64,
    pub(super) distance: f64,
    pub(super) degrees: f64,
}

pub(super) struct Frame {
    pub(super) moment: Moment,
    pub(super) pose: Pose,
    pub(super) limits: Limits,
    /// At each node's index, unless the other side lacks the node.
    pub(super) found: Vec<Option<Found>>,
}

impl Frame {
    pub(super) fn new(
        scene: &Scene,
        moment: Moment,
        matrices: impl Iterator<Item = (NodeId, DMat4)>,
        tolerance: Tolerance,
        rounding: Rounding,
    ) -> Self {
        let pose = scene.pose_at(moment.time);
        let expected = pose.matrices_in(Space::World);
        let limits = Limits {
            tolerance,
            rounding,
            is_far: pose.far_positions().is_some(),
        };
        let mut found = vec![None; expected.len()];
        for (node, matrix) in matrices {
            found[node.index()] = Some(Found::new(expected[node.index()], matrix, &limits));
        }
        Self {
            moment,
            pose,
            limits,
            found,
        }
    }

    /// As `new`, for matrices and a time that may have lost digits.
    pub(super) fn of_printed(
        scene: &Scene,
        moment: PrintedMoment,
        matrices: &[(NodeId, DMat4)],
        tolerance: Tolerance,
    ) -> Self {
        let rounding = Rounding::of(matrices.iter().map(|&(_, matrix)| matrix));
        let at = |moment| Self::new(scene, moment, matrices.iter().copied(), tolerance, rounding);
        let frame = at(moment.likeliest);
        let alternative = moment.alternative.filter(|_| frame.wrong_count() > 0);
        (alternative.map(at))
            .filter(|other| other.wrong_count() < frame.wrong_count())
            .unwrap_or(frame)
    }

    fn wrong_count(&self) -> usize {
        let given = self.found.iter().flatten();
        given.filter(|own| own.verdict != Verdict::Right).count()
    }

    /// A node that is not given counts as right.
    pub(super) fn verdict(&self, node: NodeId) -> Verdict {
        self.found[node.index()].map_or(Verdict::Right, |own| own.verdict)
    }

    /// The nearest node above `node` that the other side has.
    pub(super) fn given_parent(&self, node: NodeId) -> Option<NodeId> {
        let mut above = self.pose.figure().path_to_root(node).skip(1);
        above.find(|above| self.found[above.index()].is_some())
    }
}

impl Found {
    fn new(expected: DMat4, matrix: DMat4, limits: &Limits) -> Self {
        let error = limits.error(expected, matrix);
        let verdict = if error <= 1.0 {
            Verdict::Right
        } else if limits.error_beyond_rounding(expected, matrix) <= 1.0 {
            Verdict::Rounded
        } else {
            Verdict::Wrong
        };
        let (distance, degrees) = if error.is_finite() {
            let offset = (matrix.w_axis - expected.w_axis).truncate();
            (offset.length(), degrees_between(expected, matrix))
        } else {
            (f64::INFINITY, f64::INFINITY)
        };
        Self {
            matrix,
            verdict,
            error,
            distance,
            degrees,
        }
    }
}

/// The angle between the orientations of two matrices.
fn degrees_between(a: DMat4, b: DMat4) -> f64 {
    let [a, b] = [a, b].map(|matrix| rotation_of(DMat3::from_mat4(matrix)));
    // Unlike the arc cosine of w, this keeps its digits for small angles.
    let turn = a.inverse() * b;
    (2.0 * turn.xyz().length().atan2(turn.w.abs())).to_degrees()
}
