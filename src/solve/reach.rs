//! Inverse kinematics: bends a chain of joints, within its limits, until a node is at a point.
//!
//! A search that gets stuck starts again from a fixed series of other poses, so the result is
//! always the same.

use glam::{DQuat, DVec3, Quat, Vec3};

use super::chain::{ChainChannel, chains};
use super::jacobian::Variable;
use super::solver::{Effort, Solver};
use super::task::{Aim, Place, Task, turn_between};
use crate::anatomy::moves_whole_body;
use crate::figure::{ChannelId, Linkage, NodeId, Pose};

const RESTARTS: usize = 40;
/// The distance that counts as reaching the target, as a fraction of the chain's length.
const TOLERANCE: f64 = 1e-5;
/// The length, in chain lengths, that counts as much as a turn of one radian.
const RADIAN: f64 = 0.3;

/// A place in the world, and perhaps an orientation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub(crate) position: DVec3,
    pub(crate) orientation: Option<DQuat>,
}

impl Goal {
    pub(crate) fn at(position: DVec3) -> Self {
        Self {
            position,
            orientation: None,
        }
    }

    fn tasks(self, node: NodeId) -> Vec<Task> {
        let position = Aim::Position(Place::At(node.into()), self.position).weighted(1.0);
        let turn = (self.orientation).map(|own| Aim::Orientation(node, own).weighted(RADIAN));
        [position].into_iter().chain(turn).collect()
    }

    /// The distance and the radians from `node` to the goal.
    fn errors(self, pose: &Pose, node: NodeId) -> (f64, f64) {
        let linkage = Linkage::new(pose, [node]);
        let turn = |wanted| turn_between(linkage.rotation(node), wanted).length();
        (
            linkage.position(node).distance(self.position),
            self.orientation.map_or(0.0, turn),
        )
    }
}

impl Pose {
    /// Rotates and translates the joints above `node`, within their limits, to bring it to `target`
    /// in the world. Returns the distance that is left.
    ///
    /// The nearest limb moves first, and the body joins in only if that falls short. Translations
    /// without limits stay put, as does a root that has one: they would carry the whole figure
    /// there. They move only when nothing else can.
    pub fn reach(&mut self, node: NodeId, target: Vec3) -> f32 {
        reach(self, node, Goal::at(target.as_dvec3()))
    }

    /// As [`reach`](Self::reach), and also turns `node` to `orientation` in the world. If it cannot do
    /// both, it strikes a balance. Returns the distance and the degrees that are left.
    pub fn reach_oriented(&mut self, node: NodeId, target: Vec3, orientation: Quat) -> (f32, f32) {
        let goal = Goal {
            position: target.as_dvec3(),
            orientation: Some(orientation.as_dquat().normalize()),
        };
        let distance = reach(self, node, goal);
        let (_, turn) = goal.errors(self, node);
        (distance, turn.to_degrees() as f32)
    }
}

/// As [`Pose::reach`].
pub(crate) fn reach(pose: &mut Pose, node: NodeId, goal: Goal) -> f32 {
    reach_with_restarts(pose, node, goal, RESTARTS)
}

/// With no restarts the pose changes smoothly with the goal, as a drag needs.
pub(crate) fn reach_with_restarts(
    start: &mut Pose,
    node: NodeId,
    goal: Goal,
    restarts: usize,
) -> f32 {
    let (length, tasks) = (chain_length(start, node, goal.position), goal.tasks(node));
    let error_of = |pose: &Pose| {
        let (distance, turn) = goal.errors(pose, node);
        (distance / length).hypot(turn * RADIAN)
    };
    let mut best = (error_of(start), start.clone());
    let chains = chains(start, node);
    let attempts =
        (0..=restarts).flat_map(|restart| chains.iter().map(move |chain| (restart, chain)));
    for (restart, chain) in attempts {
        if best.0 <= TOLERANCE || !best.0.is_finite() {
            break;
        }
        let variables = chain.iter().map(|dof| Variable::Channel(dof.channel));
        let mut solver = Solver::new(start, variables.collect(), [node], length);
        let (mut pose, range) = (start.clone(), |id| range_in(chain, id));
        if restart > 0 {
            solver.scatter(&mut pose, range, restart);
        }
        solver.solve(&mut pose, &tasks, range, Effort::SEARCH);
        let error = error_of(&pose);
        // A later attempt may be contorted, so it wins only if it gets clearly nearer.
        let is_first = restart == 0 && best.1.values() == start.values();
        let margin = if is_first || error <= TOLERANCE {
            0.0
        } else {
            0.02 * best.0
        };
        if error < best.0 - margin {
            best = (error, pose);
        }
    }
    *start = best.1;
    goal.errors(start, node).0 as f32
}

fn range_in(chain: &[ChainChannel], channel: ChannelId) -> [f64; 2] {
    let dof = chain.iter().find(|dof| dof.channel == channel);
    dof.map_or([0.0; 2], |dof| [dof.min, dof.max])
}

/// The length of the bones above `node`, which makes rotations and translations comparable.
fn chain_length(pose: &Pose, node: NodeId, target: DVec3) -> f64 {
    let (figure, linkage) = (pose.figure(), Linkage::new(pose, [node]));
    let bone = |child: NodeId| {
        // The way from the origin to a figure that has travelled is no bone.
        let is_travel = moves_whole_body(figure, child) && figure.translates_freely(child);
        let parent = figure[child].parent().filter(|_| !is_travel)?;
        Some(linkage.position(child).distance(linkage.position(parent)))
    };
    let bones = figure.path_to_root(node).filter_map(bone).sum();
    let lengths = [bones, linkage.position(node).distance(target)];
    lengths.into_iter().find(|&own| own > 0.0).unwrap_or(1.0)
}
