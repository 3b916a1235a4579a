//! The one inverse kinematics solver, for reaching, dragging, retargeting and locking feet.
//!
//! It is damped least squares (Levenberg-Marquardt) with limits. It starts from the pose that it is
//! given, so starting from the last frame's result keeps a motion on one solution.

use nalgebra::DVector;

use super::jacobian::{Linearization, Mechanism, Variable};
use super::least_squares::LeastSquares;
use super::task::Task;
use crate::figure::{ChannelId, NodeId, Pose};

/// The most that any variable moves in a step: radians, or the solver's lengths.
const MAX_STEP: f64 = 0.4;
/// With more damping than this, no step helps.
const MAX_DAMPING: f64 = 100.0;
const MIN_DAMPING: f64 = 1e-10;

/// How hard a search tries.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    steps: usize,
    /// The first step's damping.
    damping: f64,
    /// A step that moves no variable further than this is the last.
    last_step: f64,
}

impl Effort {
    /// For a start that may be far from the result.
    pub(super) const SEARCH: Self = Self {
        steps: 100,
        damping: 0.01,
        last_step: 1e-6,
    };
    /// For such a start, if it need only show which solution it leads to.
    pub(super) const ROUGH: Self = Self {
        steps: 40,
        last_step: 0.02,
        ..Self::SEARCH
    };
    /// For a start from the previous frame.
    pub(super) const TRACK: Self = Self {
        steps: 20,
        damping: 1e-5,
        last_step: 8e-3,
    };
    /// The same, if a few hundredths of a degree do not matter.
    pub(super) const QUICK: Self = Self {
        last_step: 0.03,
        ..Self::TRACK
    };
}

pub(super) struct Solver {
    pub(super) mechanism: Mechanism,
    now: Linearization,
    trial: Linearization,
}

impl Solver {
    /// A solver that moves `variables`, for tasks about `nodes`. A distance of `length` counts as
    /// much as a turn of one radian.
    pub(super) fn new(
        pose: &Pose,
        variables: Vec<Variable>,
        nodes: impl IntoIterator<Item = NodeId>,
        length: f64,
    ) -> Self {
        Self {
            mechanism: Mechanism::new(pose, variables, nodes, length),
            now: Linearization::default(),
            trial: Linearization::default(),
        }
    }

    /// Moves `pose` towards the `tasks` for as long as that helps, with each channel in its
    /// `range`. Returns the root of the sum of the squared errors that are left.
    pub(super) fn solve(
        &mut self,
        pose: &mut Pose,
        tasks: &[Task],
        range: impl Fn(ChannelId) -> [f64; 2],
        effort: Effort,
    ) -> f64 {
        let ranges_of = |&variable: &Variable| match variable {
            Variable::Channel(id) => std::iter::repeat_n(range(id), 1),
            Variable::Ball(_) => std::iter::repeat_n([f64::NEG_INFINITY, f64::INFINITY], 3),
        };
        let ranges: Vec<[f64; 2]> = self
            .mechanism
            .variables
            .iter()
            .flat_map(ranges_of)
            .collect();
        self.clamp(pose, &ranges);
        self.mechanism.linkage.update(pose);
        self.mechanism.linearize(pose, tasks, &mut self.now);
        let (mut error, mut damping) = (self.now.errors.norm(), effort.damping);
        for _ in 0..effort.steps {
            let Some(step) = self.step(pose, &ranges, damping) else {
                break;
            };
            let before: Vec<f64> = self.columns().map(|id| pose.get(id)).collect();
            self.mechanism.advance(pose, step.as_slice());
            self.clamp(pose, &ranges);
            if step.amax() < effort.last_step {
                break;
            }
            self.mechanism.follow(pose);
            self.mechanism.linearize(pose, tasks, &mut self.trial);
            let gain = error - self.trial.errors.norm();
            if gain > 0.0 {
                std::mem::swap(&mut self.now, &mut self.trial);
                (error, damping) = (error - gain, MIN_DAMPING.max(damping / 3.0));
                if gain < 1e-4 * error {
                    break;
                }
            } else {
                pose.change(|_, values| {
                    (self.columns().zip(before)).for_each(|(id, old)| values[id.index()] = old)
                });
                // Far less damping than the error is as good as none.
                damping = (8.0 * damping).max(0.01 * error);
                if damping > MAX_DAMPING {
                    break;
                }
            }
        }
        error
    }

    /// Offsets each channel within its `range`, for the restart with this `number`. The offsets come
    /// from a low-discrepancy sequence, so they cover the ranges evenly, and are always the same.
    pub(super) fn scatter(
        &self,
        pose: &mut Pose,
        range: impl Fn(ChannelId) -> [f64; 2],
        number: usize,
    ) {
        for (index, id) in self.columns().enumerate() {
            let t = (number as f64 * (index as f64 + 2.5).sqrt()).fract();
            let (around, [min, max]) = (3.0 * self.mechanism.unit(pose.figure(), id), range(id));
            let [low, high] = [-around, around].map(|delta| (pose.get(id) + delta).clamp(min, max));
            pose.set(id, low + t * (high - low));
        }
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = ChannelId> {
        self.mechanism.columns.iter().copied()
    }

    fn clamp(&self, pose: &mut Pose, ranges: &[[f64; 2]]) {
        pose.change(|_, values| {
            for (id, &[min, max]) in self.columns().zip(ranges) {
                values[id.index()] = values[id.index()].clamp(min, max);
            }
        });
    }

    /// One step. A channel that would pass the end of its range stops there, and the others make up
    /// for it. `None` if the numbers are not finite.
    fn step(&self, pose: &Pose, ranges: &[[f64; 2]], damping: f64) -> Option<DVector<f64>> {
        let mut problem = LeastSquares::new(&self.now.jacobian, &self.now.errors);
        let mut stopped = DVector::zeros(ranges.len());
        loop {
            let mut step = problem.solve(damping)?;
            step *= MAX_STEP / step.amax().max(MAX_STEP);
            let allowed = |(column, id): (usize, ChannelId)| {
                let unit = self.mechanism.unit(pose.figure(), id);
                let [min, max] = ranges[column].map(|end| (end - pose.get(id)) / unit);
                Some((column, step[column].clamp(min, max))).filter(|own| own.1 != step[column])
            };
            let blocked: Vec<(usize, f64)> =
                self.columns().enumerate().filter_map(allowed).collect();
            let excess = |&(column, allowed): &(usize, f64)| (step[column] - allowed).abs();
            let Some(worst) = blocked.iter().map(excess).reduce(f64::max) else {
                return Some(step + stopped);
            };
            // One that passes its end only a little may not need to, once the others have stopped.
            for &(column, allowed) in blocked.iter().filter(|own| excess(own) >= 0.3 * worst) {
                problem.fix(column, allowed);
                stopped[column] = allowed;
            }
        }
    }
}
