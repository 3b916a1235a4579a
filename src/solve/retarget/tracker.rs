//! Solves one group of the target's joints on one frame.

use std::ops::Range;

use glam::DQuat;

use super::plan::Group;
use crate::figure::{ChannelId, Linkage, Motion, Pose};
use crate::solve::jacobian::Variable;
use crate::solve::solver::{Effort, Solver};
use crate::solve::task::{Aim, Task};

/// The weight that draws a hinge to its usual value, which settles what nothing else does.
const POSTURE: f64 = 0.03;
/// With a larger error than this, in radians, other starts are worth trying.
pub(super) const STUCK: f64 = 0.35;
/// The other starts that are tried for hinges on the first frame. Three hinges have two solutions.
pub(super) const FIRST_RESTARTS: Range<usize> = 1..13;

/// The source on one frame.
#[derive(Clone, Copy)]
pub(super) struct SourceFrame<'a> {
    pub(super) pose: &'a Pose,
    pub(super) world: &'a Linkage,
    /// The rotation from its world to the target's.
    pub(super) turn: DQuat,
}

pub(super) struct Tracker<'a> {
    pub(super) group: &'a Group,
    solver: Solver,
    stance: &'a Pose,
    /// The rotations that are no part of a ball.
    pub(super) hinges: Vec<ChannelId>,
    /// For each hinge, the source's channel that is just like it, if there is one.
    namesakes: Vec<Option<ChannelId>>,
    /// The rotation of each joint in the world, on the last frame that was restrained.
    pub(super) rotations: Vec<DQuat>,
}

impl<'a> Tracker<'a> {
    /// It also moves the `root` variables. `length` is that of a limb.
    pub(super) fn new(
        group: &'a Group,
        [stance, source]: [&'a Pose; 2],
        root: Vec<Variable>,
        length: f64,
    ) -> Self {
        let (figure, other) = (stance.figure(), source.figure());
        let variables = Variable::turning(figure, root, &group.joints);
        let hinges = variables.iter().filter_map(|variable| match *variable {
            Variable::Channel(id) if figure[id].motion() == Motion::Rotate => Some(id),
            _ => None,
        });
        let hinges: Vec<ChannelId> = hinges.collect();
        let namesake = |&id: &ChannelId| {
            let named = other.channel_named(&figure.channel_name(id));
            named.filter(|&own| other[own] == figure[id])
        };
        let ends = group.bones.iter().flat_map(|own| &own.ends[0]);
        let points = ends.flat_map(|own| own.points()).map(|own| own.node);
        let followers = group.followers.iter().map(|own| own.node);
        let nodes = points.chain(followers).chain(group.joints.iter().copied());
        Self {
            group,
            stance,
            namesakes: hinges.iter().map(namesake).collect(),
            hinges,
            rotations: Vec::new(),
            solver: Solver::new(stance, variables, nodes, length),
        }
    }

    /// The tasks that make the group follow `source`.
    pub(super) fn tasks(&self, source: SourceFrame<'_>) -> Vec<Task> {
        let bones = self.group.bones.iter().map(|bone| {
            let direction = source.turn * bone.direction(1, source.world);
            Aim::Direction(bone.ends[0], direction).weighted(bone.weight)
        });
        let followers = self.group.followers.iter().map(|follower| {
            let rotation = source.turn * follower.rotation(source.world);
            Aim::Orientation(follower.node, rotation).weighted(follower.weight)
        });
        let postures = self
            .hinges
            .iter()
            .zip(&self.namesakes)
            .map(|(&id, namesake)| {
                let usual = namesake.map_or(self.stance.get(id), |own| source.pose.get(own));
                Aim::Value(id, usual).weighted(POSTURE)
            });
        bones.chain(followers).chain(postures).collect()
    }

    /// Solves for a `pose` that is near the result already. Returns the error that is left.
    pub(super) fn refine(
        &mut self,
        pose: &mut Pose,
        tasks: &[Task],
        range: impl Fn(ChannelId) -> [f64; 2],
    ) -> f64 {
        // Hinges can seldom follow exactly. Ball joints can, and then should.
        let effort = if self.hinges.is_empty() {
            Effort::TRACK
        } else {
            Effort::QUICK
        };
        self.solver.solve(pose, tasks, range, effort)
    }

    /// As `refine`, for tasks that hold the feet, and so must be met closely.
    pub(super) fn settle(
        &mut self,
        pose: &mut Pose,
        tasks: &[Task],
        range: impl Fn(ChannelId) -> [f64; 2],
    ) {
        self.solver.solve(pose, tasks, range, Effort::TRACK);
    }

    /// Makes `pose` the best result within the limits, from itself and from the `restarts` with these
    /// numbers. Returns its error.
    pub(super) fn search(
        &mut self,
        pose: &mut Pose,
        tasks: &[Task],
        restarts: Range<usize>,
    ) -> f64 {
        let figure = self.stance.figure();
        let range = |id: ChannelId| [figure[id].min(), figure[id].max()];
        let mut least = self.solver.solve(pose, tasks, range, Effort::ROUGH);
        for restart in restarts {
            if least < STUCK || self.hinges.is_empty() {
                break;
            }
            let mut other = pose.clone();
            self.solver.scatter(&mut other, range, restart);
            let error = self.solver.solve(&mut other, tasks, range, Effort::ROUGH);
            if error < 0.95 * least {
                (*pose, least) = (other, error);
            }
        }
        self.refine(pose, tasks, range)
    }

    /// Holds the last of `poses` back if its hinges together turn a bone by over `max_turn` degrees.
    pub(super) fn restrain(&mut self, poses: &mut [Pose], max_turn: f64) {
        if self.hinges.is_empty() {
            return;
        }
        let turn = self.note_rotations(&poses[poses.len() - 1]);
        if let [.., previous, pose] = poses
            && turn > max_turn
        {
            let (t, variables) = (max_turn / turn, &self.solver.mechanism.variables);
            pose.change(|_, values| {
                for id in self.hinges.iter().map(|own| own.index()) {
                    values[id] = previous.values()[id] + t * (values[id] - previous.values()[id]);
                }
                for variable in variables {
                    if let Variable::Ball(ball) = variable {
                        ball.set(
                            ball.rotation_in(previous.values())
                                .slerp(ball.rotation_in(values), t),
                            values,
                        );
                    }
                }
            });
            self.note_rotations(pose);
        }
    }

    /// Returns the most degrees that a joint has turned in the world since the last call.
    fn note_rotations(&mut self, pose: &Pose) -> f64 {
        let (joints, world) = (&self.group.joints, self.world(pose));
        let rotations = joints.iter().map(|&own| world.rotation(own)).collect();
        largest_turn(&mut self.rotations, rotations)
    }

    /// Gives the group's joints in `pose` the values that they have in `model`.
    pub(super) fn copy(&self, model: &Pose, pose: &mut Pose) {
        pose.change(|_, values| {
            self.solver
                .columns()
                .for_each(|id| values[id.index()] = model.get(id))
        });
    }

    /// Makes `pose` count as the last that was solved.
    pub(super) fn return_to(&mut self, pose: &Pose) {
        self.solver.mechanism.linkage.update(pose);
    }

    /// The matrices in `pose`, if only the group's joints have moved since it was solved.
    pub(super) fn world(&mut self, pose: &Pose) -> &Linkage {
        self.solver.mechanism.follow(pose);
        &self.solver.mechanism.linkage
    }
}

/// The most degrees from any of the `last` rotations to the `new` one, which takes its place.
pub(super) fn largest_turn(last: &mut Vec<DQuat>, new: Vec<DQuat>) -> f64 {
    let cosines = last.iter().zip(&new).map(|(a, b)| a.dot(*b).abs());
    let least = cosines.fold(1.0, f64::min);
    *last = new;
    2.0 * least.acos().to_degrees()
}
