//! A node's calls in `f64`, and ways to pick some of them.
//!
//! A [`Transform`] will not do here: it rounds far offsets, and has lost the whole turns of its
//! angle, which matter once degrees are taken for radians.

use glam::{DMat4, DVec3};

use crate::figure::{Motion, NodeId, Pose, Transform};

#[derive(Clone, Copy)]
pub(super) enum Operation {
    Translate(DVec3),
    /// The degrees, and a unit axis or zero.
    Rotate(f64, DVec3),
    Scale(DVec3),
    Multiply(DMat4),
}

#[derive(Clone, Copy)]
pub(super) struct PreciseCall {
    pub(super) operation: Operation,
    source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Placement,
    Channels,
}

impl PreciseCall {
    /// The calls of `node`: its placement, and then its channels.
    pub(super) fn all_of(node: NodeId, pose: &Pose) -> Vec<Self> {
        let figure = pose.figure();
        let placement = figure[node].placement().iter().map(|&call| Self {
            operation: call.into(),
            source: Source::Placement,
        });
        let channels = figure[node].channels().map(|id| {
            let (axis, value) = (figure[id].axis().as_dvec3().normalize(), pose.get(id));
            let operation = match figure[id].motion() {
                Motion::Rotate => Operation::Rotate(value, axis),
                Motion::Translate => Operation::Translate(figure[id].axis().as_dvec3() * value),
                _ => figure[id].transform(value).into(),
            };
            Self {
                operation,
                source: Source::Channels,
            }
        });
        placement.chain(channels).collect()
    }

    pub(super) fn matrix(&self) -> DMat4 {
        match self.operation {
            Operation::Translate(offset) => DMat4::from_translation(offset),
            Operation::Rotate(_, DVec3::ZERO) => DMat4::IDENTITY,
            Operation::Rotate(degrees, axis) => DMat4::from_axis_angle(axis, degrees.to_radians()),
            Operation::Scale(factors) => DMat4::from_diagonal(factors.extend(1.0)),
            Operation::Multiply(matrix) => matrix,
        }
    }

    pub(super) fn motion(&self) -> Option<Motion> {
        match self.operation {
            Operation::Translate(_) => Some(Motion::Translate),
            Operation::Rotate(..) => Some(Motion::Rotate),
            Operation::Scale(_) => Some(Motion::Scale),
            Operation::Multiply(_) => None,
        }
    }

    /// 0, 1 or 2, if it rotates about X, Y or Z.
    pub(super) fn coordinate_axis(&self) -> Option<usize> {
        let Operation::Rotate(_, axis) = self.operation else {
            return None;
        };
        DVec3::AXES.iter().position(|&own| own == axis.abs())
    }
}

impl From<Transform> for Operation {
    fn from(call: Transform) -> Self {
        match call {
            Transform::Translate(offset) => Self::Translate(offset.as_dvec3()),
            Transform::Rotate(degrees, axis) => {
                Self::Rotate(degrees.into(), axis.as_dvec3().normalize_or_zero())
            }
            Transform::Scale(factors) => Self::Scale(factors.as_dvec3()),
            Transform::Multiply(matrix) => Self::Multiply(matrix.as_dmat4()),
        }
    }
}

pub(super) fn product(calls: &[PreciseCall]) -> DMat4 {
    calls.iter().map(PreciseCall::matrix).product()
}

/// The calls of a node that meet every condition that is set.
#[derive(Clone, Copy, Default)]
pub(super) struct Selection {
    pub(super) index: Option<usize>,
    pub(super) motion: Option<Motion>,
    pub(super) source: Option<Source>,
    /// The rotations about this axis, or this coordinate of the translations.
    pub(super) axis: Option<usize>,
}

impl Selection {
    pub(super) fn contains(self, index: usize, call: &PreciseCall) -> bool {
        let has_axis =
            |axis| call.motion() == Some(Motion::Translate) || call.coordinate_axis() == Some(axis);
        self.index.is_none_or(|own| own == index)
            && self.motion.is_none_or(|own| Some(own) == call.motion())
            && self.source.is_none_or(|own| own == call.source)
            && self.axis.is_none_or(has_axis)
    }

    pub(super) fn indices(self, calls: &[PreciseCall]) -> Vec<usize> {
        (0..calls.len())
            .filter(|&index| self.contains(index, &calls[index]))
            .collect()
    }

    /// Lets `change` edit or reorder the selected calls, while the others keep their places.
    pub(super) fn edit(self, calls: &mut [PreciseCall], change: impl FnOnce(&mut [PreciseCall])) {
        let indices = self.indices(calls);
        let mut selected: Vec<PreciseCall> = indices.iter().map(|&index| calls[index]).collect();
        change(&mut selected);
        for (index, call) in indices.into_iter().zip(selected) {
            calls[index] = call;
        }
    }

    /// Replaces the operation of each selected call.
    pub(super) fn map(self, calls: &mut [PreciseCall], change: impl Fn(&PreciseCall) -> Operation) {
        for index in self.indices(calls) {
            calls[index].operation = change(&calls[index]);
        }
    }

    /// The selected calls, and the others.
    pub(super) fn split(self, calls: &[PreciseCall]) -> [Vec<PreciseCall>; 2] {
        let mut halves = [Vec::new(), Vec::new()];
        for (index, call) in calls.iter().enumerate() {
            halves[usize::from(!self.contains(index, call))].push(*call);
        }
        halves
    }
}
