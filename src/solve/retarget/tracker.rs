//! Solves one group of the target's joints, frame after frame.

use glam::DQuat;

use super::plan::Group;
use crate::figure::{ChannelId, Linkage, Motion, Pose};
use crate::solve::jacobian::Variable;
use crate::solve::solver::{Effort, Solver};
use crate::solve::task::{Aim, Task};

/// The weight that draws a hinge to its usual value, which settles what nothing else does.
const POSTURE: f64 = 0.03;
/// How many other starts are tried for hinges on the first frame. Three hinges have two solutions.
const RESTARTS: usize = 12;

/// The values that the channels may have on one frame.
#[derive(Clone, Copy)]
pub(super) struct Reach<'a> {
    /// The frame before, unless this is the first.
    pub(super) previous: Option<&'a Pose>,
    pub(super) fps: f64,
    /// The most degrees that a solved hinge may turn, so that it never flips to another solution.
    pub(super) max_turn: f64,
}

impl Reach<'_> {
    /// The range of a channel of `pose`, within its limits of position and speed.
    pub(super) fn range(self, pose: &Pose, id: ChannelId) -> [f64; 2] {
        let channel = &pose.figure()[id];
        let is_hinge = channel.motion() == Motion::Rotate;
        let max_turn = if is_hinge {
            self.max_turn
        } else {
            f64::INFINITY
        };
        // A file that gives a speed limit of 0 has none.
        let max_step = Some(channel.max_speed() / self.fps).filter(|&own| own > 0.0);
        let step = max_step.map_or(max_turn, |own| own.min(max_turn));
        let ends = match self.previous {
            Some(previous) => [-step, step].map(|own| previous.get(id) + own),
            None => [f64::NEG_INFINITY, f64::INFINITY],
        };
        ends.map(|own| channel.clamp(own))
    }
}

/// The source on one frame.
#[derive(Clone, Copy)]
pub(super) struct SourceFrame<'a> {
    pub(super) pose: &'a Pose,
    pub(super) world: &'a Linkage,
    /// The rotation from its world to the target's.
    pub(super) turn: DQuat,
}

pub(super) struct Tracker<'a> {
    group: &'a Group,
    solver: Solver,
    stance: &'a Pose,
    /// Each channel that is no part of a ball, and the source's channel of the same name.
    hinges: Vec<(ChannelId, Option<ChannelId>)>,
}

impl<'a> Tracker<'a> {
    /// It also moves the `root` variables. `length` is that of a limb.
    pub(super) fn new(
        group: &'a Group,
        [stance, source]: [&'a Pose; 2],
        root: Vec<Variable>,
        length: f64,
    ) -> Self {
        let figure = stance.figure();
        let variables = Variable::turning(figure, root, &group.joints);
        let hinges = variables.iter().filter_map(|variable| match *variable {
            Variable::Channel(id) if figure[id].motion() == Motion::Rotate => {
                let namesake = source.figure().channel_named(&figure.channel_name(id));
                Some((
                    id,
                    namesake.filter(|&own| source.figure()[own] == figure[id]),
                ))
            }
            _ => None,
        });
        let ends = group.bones.iter().flat_map(|own| &own.ends[0]);
        let points = ends.flat_map(|own| own.points()).map(|own| own.node);
        let nodes = points
            .chain(group.joints.iter().copied())
            .chain(group.followers.iter().map(|own| own.node));
        Self {
            group,
            stance,
            hinges: hinges.collect(),
            solver: Solver::new(stance, variables, nodes, length),
        }
    }

    pub(super) fn length(&self) -> f64 {
        self.solver.mechanism.length
    }

    /// The nodes of the group, in `pose`.
    pub(super) fn world(&mut self, pose: &Pose) -> &Linkage {
        self.solver.mechanism.follow(pose);
        &self.solver.mechanism.linkage
    }

    /// Gives the group's joints in `pose` the values that they had on the `previous` frame.
    pub(super) fn start_from(&self, previous: Option<&Pose>, pose: &mut Pose) {
        if let Some(previous) = previous {
            pose.change(|_, values| {
                self.solver
                    .columns()
                    .for_each(|id| values[id.index()] = previous.get(id))
            });
        }
    }

    /// Moves the group's joints in `pose` to follow `source`, and to do some more `tasks`.
    pub(super) fn solve(
        &mut self,
        pose: &mut Pose,
        source: SourceFrame<'_>,
        mut tasks: Vec<Task>,
        reach: Reach<'_>,
    ) {
        if reach.previous.is_some() {
            return self.refine(pose, source, tasks, reach);
        }
        tasks.extend(self.tasks(source));
        let range = |id| reach.range(self.stance, id);
        let mut least = self.solver.solve(pose, &tasks, range, Effort::SEARCH);
        for restart in (1..=RESTARTS).take_while(|_| !self.hinges.is_empty()) {
            let mut other = pose.clone();
            self.solver.scatter(&mut other, range, restart);
            let error = self.solver.solve(&mut other, &tasks, range, Effort::SEARCH);
            if error < 0.95 * least {
                (*pose, least) = (other, error);
            }
        }
    }

    /// As `solve`, for a `pose` that is near the result already.
    pub(super) fn refine(
        &mut self,
        pose: &mut Pose,
        source: SourceFrame<'_>,
        mut tasks: Vec<Task>,
        reach: Reach<'_>,
    ) {
        tasks.extend(self.tasks(source));
        (self.solver).solve(
            pose,
            &tasks,
            |id| reach.range(self.stance, id),
            Effort::TRACK,
        );
    }

    fn tasks(&self, source: SourceFrame<'_>) -> impl Iterator<Item = Task> {
        let bones = self.group.bones.iter().map(move |bone| {
            let direction = source.turn * bone.direction(1, source.world);
            Aim::Direction(bone.ends[0], direction).weighted(bone.weight)
        });
        let followers = self.group.followers.iter().map(move |follower| {
            let rotation = source.turn * follower.rotation(source.world);
            Aim::Orientation(follower.node, rotation).weighted(follower.weight)
        });
        let postures = self.hinges.iter().map(move |&(id, namesake)| {
            let usual = namesake.map_or(self.stance.get(id), |own| source.pose.get(own));
            Aim::Value(id, usual).weighted(POSTURE)
        });
        bones.chain(followers).chain(postures)
    }
}
