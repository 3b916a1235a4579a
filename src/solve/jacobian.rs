//! The errors of some tasks in a pose, and the Jacobian, which says how each variable changes them.

use std::ops::Range;

use glam::{DMat3, DQuat, DVec3};
use nalgebra::{DMatrix, DVector};

use super::task::{Aim, Place, Task, turn_between};
use crate::figure::{ChannelId, EulerAngles, Figure, Linkage, Motion, NodeId, Pose};

/// Something that the solver may change.
#[derive(Clone, Copy, Debug)]
pub(super) enum Variable {
    Channel(ChannelId),
    /// Three Euler angles without limits. They change as one rotation, which has no gimbal lock.
    Ball(EulerAngles),
}

impl Variable {
    /// `first`, and then the rotations of `joints`, each once, with leaders in place of their followers.
    pub(super) fn turning(figure: &Figure, first: Vec<Self>, joints: &[NodeId]) -> Vec<Self> {
        let mut all = first;
        for &joint in joints {
            let hinges = figure
                .rotations_of(joint)
                .map(|id| Self::Channel(figure.driver_of(id).0));
            let ball = figure.free_ball(joint).map(|own| vec![Self::Ball(own)]);
            for variable in ball.unwrap_or_else(|| hinges.collect()) {
                if all
                    .iter()
                    .all(|own| own.channels().next() != variable.channels().next())
                {
                    all.push(variable);
                }
            }
        }
        all
    }

    /// The channel of each of its columns in the Jacobian.
    pub(super) fn channels(self) -> impl Iterator<Item = ChannelId> {
        let columns = match self {
            Self::Channel(id) => id.index()..id.index() + 1,
            Self::Ball(angles) => angles.first..angles.first + 3,
        };
        columns.map(ChannelId::at)
    }
}

/// How one column of the Jacobian moves everything below a joint.
struct Mover {
    column: usize,
    /// The channel whose coordinate frame `axis` is in.
    channel: ChannelId,
    /// Its length is the radians, or the distance, for one unit of the column.
    axis: DVec3,
    /// In the world, the point p moves at `linear + spin * (p - center)`.
    linear: DVec3,
    spin: DMat3,
    center: DVec3,
    angular: DVec3,
}

/// The errors of the tasks, a row for each number, and their derivatives, a column for each unknown.
#[derive(Default)]
pub(super) struct Linearization {
    pub(super) errors: DVector<f64>,
    pub(super) jacobian: DMatrix<f64>,
}

/// The part of a figure that the solver moves. A column's unit is a radian, or `length`.
pub(super) struct Mechanism {
    pub(super) linkage: Linkage,
    pub(super) variables: Vec<Variable>,
    /// The channel of each column.
    pub(super) columns: Vec<ChannelId>,
    length: f64,
    movers: Vec<Mover>,
    /// For each node of the linkage, in its order, the movers of that node and of those above it.
    movers_above: Vec<Vec<Range<usize>>>,
}

impl Mechanism {
    /// `nodes` are those that tasks will name.
    pub(super) fn new(
        pose: &Pose,
        variables: Vec<Variable>,
        nodes: impl IntoIterator<Item = NodeId>,
        length: f64,
    ) -> Self {
        let (figure, linkage) = (pose.figure(), Linkage::new(pose, nodes));
        let mut mechanism = Self {
            columns: variables.iter().flat_map(|own| own.channels()).collect(),
            linkage: linkage.clone(),
            variables,
            length,
            movers: Vec::new(),
            movers_above: Vec::new(),
        };
        for node in linkage.nodes() {
            let first = mechanism.movers.len();
            (figure[node].channels()).for_each(|id| mechanism.add_movers(figure, id));
            let parent = figure[node].parent().and_then(|own| linkage.order_of(own));
            let mut above = parent.map_or(Vec::new(), |at| mechanism.movers_above[at].clone());
            match above.last_mut() {
                _ if mechanism.movers.len() == first => {}
                Some(last) if last.end == first => last.end = mechanism.movers.len(),
                _ => above.push(first..mechanism.movers.len()),
            }
            mechanism.movers_above.push(above);
        }
        mechanism
    }

    fn add_movers(&mut self, figure: &Figure, channel: ChannelId) {
        let (driver, multiplier) = figure.driver_of(channel);
        let Some(column) = self.columns.iter().position(|&id| id == driver) else {
            return;
        };
        let ball = self.variables.iter().find_map(|variable| match variable {
            Variable::Ball(angles) if angles.channels().contains(&channel) => Some(angles.first),
            _ => None,
        });
        let rate = multiplier * self.unit(figure, driver);
        let (channel, axis) = match (ball, figure[channel].motion()) {
            (Some(first), _) => (ChannelId::at(first), DVec3::AXES[channel.index() - first]),
            (_, Motion::Rotate) => (
                channel,
                figure[channel].axis().as_dvec3() * rate.to_radians(),
            ),
            (_, Motion::Translate) => (channel, figure[channel].axis().as_dvec3() * rate),
            _ => return,
        };
        self.movers.push(Mover {
            column,
            channel,
            axis,
            linear: DVec3::ZERO,
            spin: DMat3::ZERO,
            center: DVec3::ZERO,
            angular: DVec3::ZERO,
        });
    }

    /// A channel's value for one unit of its column.
    pub(super) fn unit(&self, figure: &Figure, channel: ChannelId) -> f64 {
        if figure[channel].motion() == Motion::Rotate {
            1f64.to_degrees()
        } else {
            self.length
        }
    }

    /// Moves `pose` by `step`, which has a number for each column.
    pub(super) fn advance(&self, pose: &mut Pose, mut step: &[f64]) {
        let figure = pose.figure().clone();
        pose.change(|_, values| {
            for &variable in &self.variables {
                match variable {
                    Variable::Channel(id) => values[id.index()] += step[0] * self.unit(&figure, id),
                    Variable::Ball(ball) => {
                        let turn = DQuat::from_scaled_axis(DVec3::from_slice(step));
                        ball.set(turn * ball.rotation_in(values), values);
                    }
                }
                step = &step[variable.channels().count()..];
            }
        });
    }

    /// Updates the linkage, if only the variables have changed since it last was.
    pub(super) fn follow(&mut self, pose: &Pose) {
        let unmoved = self.movers_above.iter().take_while(|own| own.is_empty());
        self.linkage.update_from(unmoved.count(), pose);
    }

    /// Fills in `out` for `pose`, which the linkage must be in.
    pub(super) fn linearize(&mut self, pose: &Pose, tasks: &[Task], out: &mut Linearization) {
        self.place_movers(pose.figure());
        let rows = tasks.iter().map(|task| task.aim.rows()).sum();
        if out.jacobian.shape() == (rows, self.columns.len()) {
            out.jacobian.as_mut_slice().fill(0.0);
        } else {
            out.jacobian = DMatrix::zeros(rows, self.columns.len());
            out.errors = DVector::zeros(rows);
        }
        let (errors, jacobian) = (out.errors.as_mut_slice(), out.jacobian.as_mut_slice());
        let mut row = 0;
        for &Task { aim, weight } in tasks {
            let mut add = |column: usize, rate: DVec3| {
                let cells = &mut jacobian[column * rows + row..];
                (DVec3::from_slice(cells) + rate * weight).write_to_slice(cells);
            };
            let error = match aim {
                Aim::Position(place, target) => {
                    self.velocities(&place, |column, own| add(column, own / self.length));
                    (target - place.position(&self.linkage)) / self.length
                }
                Aim::Direction([from, to], target) => {
                    let span = to.position(&self.linkage) - from.position(&self.linkage);
                    let (along, length) = span.normalize_and_length();
                    let across = |own: DVec3| own.reject_from_normalized(along) / length.max(1e-30);
                    self.velocities(&to, |column, own| add(column, across(own)));
                    self.velocities(&from, |column, own| add(column, -across(own)));
                    target - along
                }
                Aim::Orientation(node, target) => {
                    (self.movers_of(node)).for_each(|mover| add(mover.column, mover.angular));
                    turn_between(self.linkage.rotation(node), target)
                }
                Aim::Value(channel, target) => {
                    if let Some(column) = self.columns.iter().position(|&id| id == channel) {
                        jacobian[column * rows + row] = weight;
                    }
                    DVec3::X * (target - pose.get(channel)) / self.unit(pose.figure(), channel)
                }
            };
            errors[row..][..aim.rows()].copy_from_slice(&(error * weight).to_array()[..aim.rows()]);
            row += aim.rows();
        }
    }

    fn place_movers(&mut self, figure: &Figure) {
        for mover in &mut self.movers {
            let frame = self.linkage.frame_of(figure, mover.channel);
            let (axis, to_world) = (mover.axis, frame.matrix3);
            if figure[mover.channel].motion() == Motion::Translate {
                mover.linear = to_world * axis;
                continue;
            }
            // Going through the joint's own coordinates is right under any scale or mirror.
            let from_world = to_world.try_inverse().unwrap_or(DMat3::ZERO);
            let [x, y, z] = [0, 1, 2].map(|at| to_world * axis.cross(from_world.col(at)));
            (mover.spin, mover.center) = (DMat3::from_cols(x, y, z), frame.translation);
            mover.angular = (to_world * axis).normalize_or_zero()
                * (axis.length() * to_world.determinant().signum());
        }
    }

    fn movers_of(&self, node: NodeId) -> impl Iterator<Item = &Mover> {
        let order = self.linkage.order_of(node).expect("tasks name known nodes");
        (self.movers_above[order].iter()).flat_map(|range| &self.movers[range.clone()])
    }

    /// Calls `visit` with each column that moves `place`, and the velocity that it gives.
    fn velocities(&self, place: &Place, mut visit: impl FnMut(usize, DVec3)) {
        let share = 1.0 / place.points().len() as f64;
        for &point in place.points() {
            let position = self.linkage.position(point);
            for mover in self.movers_of(point.node) {
                let velocity = mover.linear + mover.spin * (position - mover.center);
                visit(mover.column, velocity * share);
            }
        }
    }
}
