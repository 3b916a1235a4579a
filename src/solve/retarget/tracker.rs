//! Solves one group of the target's joints, frame after frame.

use std::ops::Range;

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
/// With a larger error than this, in radians, a group is stuck. Most come free again soon, and
/// swinging over takes time too, so other starts are tried only after some seconds of patience.
const STUCK: f64 = 0.35;
const PATIENCE: f64 = 0.7;
/// How many are tried then, and the seconds until the next try.
const RESTARTS_WHEN_STUCK: usize = 4;
const RETRY: f64 = 0.15;
/// The degrees a second at which a hinge swings over to another solution.
const UNWINDING_SPEED: f64 = 500.0;

/// The most degrees a second that a hinge speeds up by in one frame. A glitch in a capture then
/// does not become a jolt. It may slow down at once, so it never overshoots.
const SPEED_GAIN: f64 = 380.0;

/// The values that the channels may have on one frame.
#[derive(Clone, Copy)]
pub(super) struct Reach<'a> {
    /// The frame before, unless this is the first.
    pub(super) previous: Option<&'a Pose>,
    /// The frame before that, if hinges are to gather speed gradually.
    pub(super) earlier: Option<&'a Pose>,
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
            Some(previous) => {
                let last_step = self
                    .earlier
                    .filter(|_| is_hinge)
                    .map(|own| previous.get(id) - own.get(id));
                let most = |sign: f64| {
                    last_step.map_or(step, |last| {
                        step.min((sign * last).max(0.0) + SPEED_GAIN / self.fps)
                    })
                };
                [-1.0, 1.0].map(|sign| previous.get(id) + sign * most(sign))
            }
            None => [f64::NEG_INFINITY, f64::INFINITY],
        };
        ends.map(|own| channel.clamp(own))
    }
}

/// The most degrees from any of the `last` rotations to the `new` one, which takes its place.
pub(super) fn largest_turn(last: &mut Vec<DQuat>, new: Vec<DQuat>) -> f64 {
    let nearest = last
        .iter()
        .zip(&new)
        .map(|(a, b)| a.dot(*b).abs())
        .fold(1.0, f64::min);
    *last = new;
    2.0 * nearest.acos().to_degrees()
}

fn limits(pose: &Pose, id: ChannelId) -> [f64; 2] {
    [pose.figure()[id].min(), pose.figure()[id].max()]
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
    /// The rotation of each joint in the world, on the last frame.
    rotations: Vec<DQuat>,
    /// The solution that it is swinging over to, if any.
    unwinding: Option<Pose>,
    /// The seconds that it has been stuck for.
    stuck: f64,
    /// The seconds until it may look for another solution again, and the starts that it tried last.
    wait: f64,
    restarts: Range<usize>,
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
            rotations: Vec::new(),
            unwinding: None,
            stuck: 0.0,
            wait: 0.0,
            restarts: 0..0,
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
        self.search(pose, &tasks, 0..RESTARTS);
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

    /// As `solve`, for an arm or a neck. Following the source can wind its hinges up against their
    /// limits, while another solution fits far better. It then swings over to that one, smoothly.
    pub(super) fn solve_or_unwind(
        &mut self,
        pose: &mut Pose,
        source: SourceFrame<'_>,
        reach: Reach<'_>,
    ) {
        let Some(previous) = reach.previous else {
            return self.solve(pose, source, Vec::new(), reach);
        };
        let (tasks, stance) = (Vec::from_iter(self.tasks(source)), self.stance);
        pose.change(|_, values| {
            self.solver
                .columns()
                .for_each(|id| values[id.index()] = previous.get(id))
        });
        let mut other = pose.clone();
        if let Some(goal) = self.unwinding.take() {
            other.change(|_, values| {
                self.hinges
                    .iter()
                    .for_each(|own| values[own.0.index()] = goal.get(own.0))
            });
            self.solver
                .solve(&mut other, &tasks, |id| limits(stance, id), Effort::TRACK);
        } else {
            let error =
                self.solver
                    .solve(pose, &tasks, |id| reach.range(stance, id), Effort::TRACK);
            self.stuck = if error < STUCK {
                0.0
            } else {
                self.stuck + 1.0 / reach.fps
            };
            self.wait -= 1.0 / reach.fps;
            if self.stuck < PATIENCE || self.wait > 0.0 || self.hinges.len() < 3 {
                return;
            }
            // An arm that only lags behind for its speed limits is not stuck.
            let near =
                self.solver
                    .solve(&mut other, &tasks, |id| limits(stance, id), Effort::TRACK);
            self.wait = RETRY;
            self.restarts = self.restarts.end..self.restarts.end + RESTARTS_WHEN_STUCK;
            if near < STUCK || self.search(&mut other, &tasks, self.restarts.clone()) > 0.5 * near {
                return;
            }
        }
        (self.unwinding, self.stuck) = (self.approach(pose, other, reach), 0.0);
    }

    /// Moves `pose` towards `goal`, with all hinges arriving together. Returns the goal if it is not there yet.
    fn approach(&self, pose: &mut Pose, goal: Pose, reach: Reach<'_>) -> Option<Pose> {
        let (previous, max_turn) = (
            reach.previous?,
            reach.max_turn.min(UNWINDING_SPEED / reach.fps),
        );
        let fraction = |&(id, _): &(ChannelId, _)| {
            let [min, max] = Reach { max_turn, ..reach }.range(self.stance, id);
            let (from, to) = (previous.get(id), goal.get(id));
            if (min..=max).contains(&to) {
                1.0
            } else {
                (to.clamp(min, max) - from) / (to - from)
            }
        };
        let t = self.hinges.iter().map(fraction).fold(1.0, f64::min);
        pose.clone_from(&goal);
        self.shorten(pose, previous, t);
        (t < 1.0).then_some(goal)
    }

    /// Holds the group back if its hinges together turn a bone further than one alone may.
    pub(super) fn restrain(&mut self, pose: &mut Pose, reach: Reach<'_>) {
        if self.hinges.len() < 2 {
            return;
        }
        let turn = self.note_rotations(pose);
        if let Some(previous) = reach.previous.filter(|_| turn > reach.max_turn) {
            self.shorten(pose, previous, reach.max_turn / turn);
            self.note_rotations(pose);
        }
    }

    /// Returns the most degrees that a joint has turned in the world since the last call.
    fn note_rotations(&mut self, pose: &Pose) -> f64 {
        self.solver.mechanism.follow(pose);
        let world = &self.solver.mechanism.linkage;
        let rotations = self.group.joints.iter().map(|&own| world.rotation(own));
        largest_turn(&mut self.rotations, rotations.collect())
    }

    /// Lets each hinge go only the fraction `t` of its way from the `previous` pose.
    fn shorten(&self, pose: &mut Pose, previous: &Pose, t: f64) {
        for &(id, _) in &self.hinges {
            pose.set(id, previous.get(id) + t * (pose.get(id) - previous.get(id)));
        }
    }

    /// Makes `pose` the best result, whatever came before, from itself and from these `restarts`.
    /// Returns its error.
    fn search(&mut self, pose: &mut Pose, tasks: &[Task], restarts: Range<usize>) -> f64 {
        let range = |id| limits(self.stance, id);
        let mut least = self.solver.solve(pose, tasks, range, Effort::SEARCH);
        for restart in restarts.take_while(|_| !self.hinges.is_empty()) {
            let mut other = pose.clone();
            self.solver.scatter(&mut other, range, restart + 1);
            let error = self.solver.solve(&mut other, tasks, range, Effort::SEARCH);
            if error < 0.95 * least {
                (*pose, least) = (other, error);
            }
        }
        least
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
