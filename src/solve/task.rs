//! What the solver is asked for: positions, directions and orientations, each with a weight.

use glam::{DQuat, DVec3};

use crate::figure::{ChannelId, Linkage, NodeId, Point};

/// A point of a figure, or the point halfway between two, such as the middle of the hips.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    At(Point),
    Between([Point; 2]),
}

impl Place {
    /// The points that it is the mean of.
    pub(super) fn points(&self) -> &[Point] {
        match self {
            Self::At(point) => std::slice::from_ref(point),
            Self::Between(points) => points,
        }
    }

    pub(super) fn position(&self, linkage: &Linkage) -> DVec3 {
        let positions = self.points().iter().map(|&point| linkage.position(point));
        positions.sum::<DVec3>() / self.points().len() as f64
    }
}

/// One term of the sum of squares that the solver makes least. Errors are in radians, or in the
/// solver's unit of length, before they are multiplied by the weight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub(super) aim: Aim,
    pub(super) weight: f64,
}

/// A part of the figure, and where it should be in the world.
#[derive(Clone, Copy, Debug)]
pub(super) enum Aim {
    Position(Place, DVec3),
    /// The unit vector from the first place to the second.
    Direction([Place; 2], DVec3),
    Orientation(NodeId, DQuat),
    /// The value of a channel that the solver moves.
    Value(ChannelId, f64),
}

impl Aim {
    pub(super) fn weighted(self, weight: f64) -> Task {
        Task { aim: self, weight }
    }

    /// How many numbers its error has.
    pub(super) fn rows(&self) -> usize {
        if let Self::Value(..) = self { 1 } else { 3 }
    }
}

/// The shortest turn that takes `from` to `to`, as its axis times its angle in radians.
pub(super) fn turn_between(from: DQuat, to: DQuat) -> DVec3 {
    let turn = to * from.inverse();
    if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis()
}
