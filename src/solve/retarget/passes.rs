//! Works out the target's poses, in two passes over the frames.
//!
//! The first points the trunk and the legs as the source's point. That shows where the feet would
//! go, and so how to hold them. The second holds them, and then solves the arms and the head.

use glam::{DQuat, DVec3};

use super::plan::Plan;
use super::report::Retargeting;
use super::tracker::{Reach, SourceFrame, Tracker, largest_turn};
use super::walk::{Step, Walk};
use crate::anatomy::{FootState, twist_between, upright_axes};
use crate::figure::{ChannelId, Linkage, NodeId, Pose};
use crate::solve::baked::Baked;

/// From one frame to the next, a solved hinge turns at most this many times as far as any bone of
/// the source does, plus these degrees a second.
const TURN_FACTOR: f64 = 1.5;
const TURN_ALLOWANCE: f64 = 150.0;

pub(super) struct Passes<'a> {
    plan: &'a Plan,
    source: &'a Baked,
    walk: Option<Walk<'a>>,
    /// The source's pelvis, if its turns are left out because the target cannot leave its place.
    pivot: Option<NodeId>,
    trackers: Vec<Tracker<'a>>,
    copied: Vec<ChannelId>,
    /// For each frame so far, the most degrees that a hinge may turn.
    max_turns: Vec<f64>,
    /// The rotations that were to be followed on the last frame.
    rotations: Vec<DQuat>,
    /// The target's and the source's, on the frame in hand.
    worlds: [Linkage; 2],
}

impl<'a> Passes<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        source: &'a Baked,
        walk: Option<Walk<'a>>,
        pivot: Option<NodeId>,
        length: f64,
    ) -> Self {
        let stances = plan.stances.each_ref().map(|own| &own.pose);
        let tracker = |(index, group)| {
            let root = walk
                .iter()
                .filter(|_| index == 0)
                .flat_map(|own| own.root.variables());
            Tracker::new(group, stances, root.collect(), length)
        };
        Self {
            plan,
            source,
            trackers: plan.groups.iter().enumerate().map(tracker).collect(),
            walk,
            pivot,
            copied: plan.transfer.channels(plan.figures()[0]),
            max_turns: Vec::new(),
            rotations: Vec::new(),
            worlds: stances.map(Linkage::whole),
        }
    }

    /// Calls `progress` with the steps done and their total, and fills in the errors in `report`.
    pub(super) fn run(
        mut self,
        report: &mut Retargeting,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Vec<Pose> {
        let count = self.source.poses.len();
        let (mut poses, mut steps) = (Vec::<Pose>::with_capacity(count), Vec::new());
        for frame in 0..count {
            let previous = poses.last();
            let mut pose = previous.unwrap_or(&self.plan.stances[0].pose).clone();
            steps.extend(self.point(frame, &mut pose, previous));
            poses.push(pose);
            progress(frame as u64, 2 * count as u64);
        }
        let footings = self.walk.as_ref().map(|own| own.footings(&steps));
        let mut errors = Errors::default();
        for frame in 0..count {
            let (done, rest) = poses.split_at_mut(frame);
            let (pose, mut reach) = (&mut rest[0], self.reach(frame, done.last()));
            reach.earlier = done.iter().nth_back(1);
            self.worlds[1].update(&self.source.poses[frame]);
            let source = SourceFrame {
                pose: &self.source.poses[frame],
                world: &self.worlds[1],
                turn: self.turn(),
            };
            if let (Some(walk), Some(footings)) = (&self.walk, &footings) {
                let hips = walk.hips_task(walk.hips_at(source.world));
                let tasks = footings
                    .iter()
                    .flat_map(|own| own.tasks(frame))
                    .chain([hips]);
                self.trackers[0].refine(pose, source, tasks.collect(), reach);
            }
            for tracker in self.trackers.iter_mut().skip(1) {
                tracker.solve_or_unwind(pose, source, reach);
                tracker.restrain(pose, reach);
            }
            let turn = source.turn;
            self.worlds[0].update(pose);
            (self.walk.iter()).for_each(|own| own.bend_toes(pose, &self.worlds[0]));
            errors.add(self.plan, &self.worlds, turn, frame, report);
            progress((count + frame) as u64, 2 * count as u64);
        }
        poses
    }

    /// The first pass, for one frame. Returns where that puts the feet.
    fn point(
        &mut self,
        frame: usize,
        pose: &mut Pose,
        previous: Option<&Pose>,
    ) -> Option<[Step; 2]> {
        self.worlds[1].update(&self.source.poses[frame]);
        self.note_max_turn();
        let reach = self.reach(frame, previous);
        self.copy(frame, pose, reach);
        let source = SourceFrame {
            pose: &self.source.poses[frame],
            world: &self.worlds[1],
            turn: self.turn(),
        };
        let (body, followers) = (self.trackers.first_mut()?, &self.plan.groups[0].followers);
        let Some(walk) = &mut self.walk else {
            body.solve(pose, source, Vec::new(), reach);
            return None;
        };
        // The solver takes short steps, and a take may start anywhere.
        let hips = walk.hips_at(source.world);
        if walk.root.locate(pose).0.distance(hips) > body.length() {
            walk.root.place(pose, DQuat::IDENTITY, hips);
        }
        body.solve(pose, source, vec![walk.hips_task(hips)], reach);
        let world = body.world(pose);
        Some(walk.feet.each_ref().map(|foot| {
            let reached = FootState::of(foot, world);
            let follower = followers
                .iter()
                .find(|own| own.node == foot.node && foot.has_ankle);
            let wanted = follower.map_or(reached.rotation, |own| {
                source.turn * own.rotation(source.world)
            });
            Step { reached, wanted }
        }))
    }

    fn note_max_turn(&mut self) {
        let followers = self.plan.groups.iter().flat_map(|own| &own.followers);
        let rotations = followers.map(|own| own.rotation(&self.worlds[1]));
        let turn = largest_turn(&mut self.rotations, rotations.collect());
        self.max_turns
            .push(TURN_FACTOR * turn + TURN_ALLOWANCE / self.source.fps);
    }

    /// Poses the joints that need no solver.
    fn copy(&self, frame: usize, pose: &mut Pose, reach: Reach<'_>) {
        self.plan.transfer.apply(&self.source.poses[frame], pose);
        let reach = Reach {
            max_turn: f64::INFINITY,
            ..reach
        };
        pose.change(|_, values| {
            for &id in &self.copied {
                let [min, max] = reach.range(&self.plan.stances[0].pose, id);
                values[id.index()] = values[id.index()].clamp(min, max);
            }
        });
    }

    fn reach<'b>(&self, frame: usize, previous: Option<&'b Pose>) -> Reach<'b> {
        Reach {
            previous,
            earlier: None,
            fps: self.source.fps,
            max_turn: self.max_turns[frame],
        }
    }

    /// The rotation from the source's world to the target's, on the frame in hand.
    fn turn(&self) -> DQuat {
        let Some(pelvis) = self.pivot else {
            return self.plan.turn;
        };
        let ([target, source], up) = (&self.plan.stances, DVec3::Y);
        let upright = upright_axes(source.figure()).inverse();
        let moved = self.worlds[1].rotation(pelvis) * source.world.rotation(pelvis).inverse();
        let left = upright * moved * source.axes * DVec3::X;
        target.axes * twist_between(up, left, DVec3::X) * upright
    }
}

/// The angles between the bones of the two figures, so far.
#[derive(Default)]
struct Errors {
    sum: f64,
    count: f64,
}

impl Errors {
    fn add(
        &mut self,
        plan: &Plan,
        worlds: &[Linkage; 2],
        turn: DQuat,
        frame: usize,
        report: &mut Retargeting,
    ) {
        let solved = plan.groups.iter().flat_map(|own| &own.bones);
        for bone in solved.chain(&plan.measured) {
            let (target, source) = (
                bone.direction(0, &worlds[0]),
                turn * bone.direction(1, &worlds[1]),
            );
            let degrees = target
                .cross(source)
                .length()
                .atan2(target.dot(source))
                .to_degrees();
            (self.sum, self.count) = (self.sum + degrees, self.count + 1.0);
            report.mean_degrees = self.sum / self.count;
            if degrees > report.worst_degrees {
                (report.worst_degrees, report.worst_frame) = (degrees, frame as u64);
                report.worst_bone.clone_from(&bone.name);
            }
        }
    }
}
