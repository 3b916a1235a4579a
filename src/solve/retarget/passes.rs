//! Works out the target's poses, in passes over the frames.
//!
//! The first points the trunk and the legs as the source's point. That shows where the feet would
//! go, and so how to hold them. The second holds them, and solves the arms and the head. The last
//! measures the result.

use glam::{DQuat, DVec3};

use super::arm::Arm;
use super::plan::Plan;
use super::report::Retargeting;
use super::tracker::{FIRST_RESTARTS, SourceFrame, Tracker, largest_turn};
use super::walk::{Step, Walk};
use crate::anatomy::{FootState, twist_between, upright_axes};
use crate::figure::{ChannelId, Linkage, NodeId, Pose};
use crate::solve::baked::Baked;
use crate::solve::range::{SPEED_GAIN, StepLimits, keep_to_speed};

/// From one frame to the next, a solved hinge turns at most this many times as far as any bone of
/// the source does, plus these degrees a second.
const TURN_FACTOR: f64 = 1.5;
const TURN_ALLOWANCE: f64 = 150.0;
/// A leg may turn this much further than an arm before it is held back, as that moves a planted foot.
const LEG_ALLOWANCE: f64 = 1.25;
/// Legs with limits may be unable to hold a foot. The hips then leave their path to help, at up to this
/// many leg lengths a second.
const STRAYING: f64 = 1.2;

pub(super) struct Passes<'a> {
    plan: &'a Plan,
    source: Source<'a>,
    walk: Option<Walk<'a>>,
    /// The trunk and the legs, if the figures are humanoids.
    body: Option<Tracker<'a>>,
    arms: Vec<Arm<'a>>,
    /// The channels that need no solver.
    copied: Vec<ChannelId>,
    /// For each frame so far, the most degrees that a hinge may turn.
    max_turns: Vec<f64>,
    /// The rotations that were to be followed on the last frame.
    rotations: Vec<DQuat>,
    /// For each frame so far, the direction of each of the plan's bones in the source.
    directions: Vec<DVec3>,
}

struct Source<'a> {
    motion: &'a Baked,
    world: Linkage,
    /// Its pelvis, if the turns of that are left out because the target cannot leave its place.
    pivot: Option<NodeId>,
}

impl Source<'_> {
    fn at(&mut self, frame: usize, plan: &Plan) -> SourceFrame<'_> {
        let (pose, [target, source]) = (&self.motion.poses[frame], &plan.stances);
        self.world.update(pose);
        let turn = self.pivot.map_or(plan.turn, |pelvis| {
            let upright = upright_axes(source.figure()).inverse();
            let moved = self.world.rotation(pelvis) * source.world.rotation(pelvis).inverse();
            let left = upright * moved * source.axes * DVec3::X;
            target.axes * twist_between(DVec3::Y, left, DVec3::X) * upright
        });
        let world = &self.world;
        SourceFrame { pose, world, turn }
    }
}

impl<'a> Passes<'a> {
    /// `pivot` is the source's pelvis if there is no `walk`, and `length` is that of a limb.
    pub(super) fn new(
        plan: &'a Plan,
        motion: &'a Baked,
        walk: Option<Walk<'a>>,
        pivot: Option<NodeId>,
        length: f64,
    ) -> Self {
        let stances = plan.stances.each_ref().map(|own| &own.pose);
        let root = walk.iter().flat_map(|own| own.root.variables()).collect();
        let arm = |group| Arm::new(Tracker::new(group, stances, Vec::new(), length), motion.fps);
        let world = Linkage::whole(stances[1]);
        Self {
            plan,
            source: Source {
                motion,
                world,
                pivot,
            },
            walk,
            body: (plan.groups.first()).map(|group| Tracker::new(group, stances, root, length)),
            arms: plan.groups.iter().skip(1).map(arm).collect(),
            copied: plan.transfer.channels(plan.figures()[0]),
            max_turns: Vec::new(),
            rotations: Vec::new(),
            directions: Vec::new(),
        }
    }

    /// Calls `progress` with the steps done and their total, and fills in the errors in `report`.
    pub(super) fn run(
        mut self,
        report: &mut Retargeting,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Vec<Pose> {
        let (count, fps) = (self.source.motion.poses.len(), self.source.motion.fps);
        let (mut poses, mut steps) = (Vec::<Pose>::with_capacity(count), Vec::new());
        for frame in 0..count {
            let previous = poses.last();
            let mut pose = previous.unwrap_or(&self.plan.stances[0].pose).clone();
            steps.extend(self.first_pass(frame, &mut pose, previous));
            poses.push(pose);
            progress(frame as u64, 2 * count as u64);
        }
        let footings = self.walk.as_ref().map(|own| own.footings(&steps));
        let body_is_free = self.body.iter().all(|own| own.hinges.is_empty());
        let mut last_on_path: Option<Pose> = None;
        for frame in 0..count {
            let source = self.source.at(frame, self.plan);
            let (done, rest) = poses.split_at_mut(frame);
            if let (Some(body), Some(walk), Some(feet)) = (&mut self.body, &self.walk, &footings) {
                let mut tasks = body.tasks(source);
                tasks.extend(feet.iter().flat_map(|own| own.tasks(frame)));
                tasks.push(walk.hips_task(source.world));
                let limits = StepLimits {
                    previous: done.last(),
                    earlier: done.iter().nth_back(1),
                    fps,
                    max_turn: self.max_turns[frame],
                };
                let on_path = rest[0].clone();
                let range = |id| match (done.last(), &last_on_path) {
                    (Some(previous), Some(before)) if walk.root.slides_by(id) && !body_is_free => {
                        let same_offset = on_path.get(id) + previous.get(id) - before.get(id);
                        [-1.0, 1.0]
                            .map(|sign| same_offset + sign * STRAYING * walk.leg_length / fps)
                    }
                    _ => limits.range(&on_path, id),
                };
                body.settle(&mut rest[0], &tasks, range);
                last_on_path = Some(on_path);
                body.restrain(&mut poses[..=frame], LEG_ALLOWANCE * self.max_turns[frame]);
            }
            for arm in &mut self.arms {
                arm.follow(&mut poses[..=frame], source, self.max_turns[frame]);
            }
            progress((count + frame) as u64, 2 * count as u64);
        }
        let first = usize::from(self.source.motion.opens_on_calibration());
        for &id in self.arms.iter().flat_map(|own| &own.tracker.hinges) {
            keep_to_speed(&mut poses[first..], id, (fps, SPEED_GAIN));
        }
        self.finish(&mut poses, report);
        for id in self.walk.iter().flat_map(Walk::bent_channels) {
            keep_to_speed(&mut poses[first..], id, (fps, SPEED_GAIN));
        }
        poses
    }

    /// The first pass, for one frame. Returns where that puts the feet.
    fn first_pass(
        &mut self,
        frame: usize,
        pose: &mut Pose,
        previous: Option<&Pose>,
    ) -> Option<[Step; 2]> {
        let (plan, fps) = (self.plan, self.source.motion.fps);
        let (source, stance) = (self.source.at(frame, plan), &plan.stances[0].pose);
        let mut limits = StepLimits {
            previous,
            earlier: None,
            fps,
            max_turn: f64::INFINITY,
        };
        plan.transfer.apply(source.pose, pose);
        pose.change(|_, values| {
            for &id in &self.copied {
                let [min, max] = limits.range(stance, id);
                values[id.index()] = values[id.index()].clamp(min, max);
            }
        });

        let followers = plan.groups.iter().flat_map(|own| &own.followers);
        let rotations = followers.map(|own| own.rotation(source.world)).collect();
        limits.max_turn =
            TURN_FACTOR * largest_turn(&mut self.rotations, rotations) + TURN_ALLOWANCE / fps;
        self.max_turns.push(limits.max_turn);
        self.directions.extend(
            plan.bones()
                .map(|own| source.turn * own.direction(1, source.world)),
        );

        let body = self.body.as_mut()?;
        let mut tasks = body.tasks(source);
        if let Some(walk) = &mut self.walk {
            walk.catch_up(pose, source.world);
            tasks.push(walk.hips_task(source.world));
        }
        match previous {
            Some(_) => body.refine(pose, &tasks, |id| limits.range(stance, id)),
            None => body.search(pose, &tasks, FIRST_RESTARTS),
        };
        let (followers, world) = (&body.group.followers, body.world(pose));
        Some(self.walk.as_ref()?.feet.each_ref().map(|foot| {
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

    /// The last pass: bends the toes, and measures the angles between the bones of the two figures.
    fn finish(&self, poses: &mut [Pose], report: &mut Retargeting) {
        let ends = self.plan.bones().flat_map(|own| &own.ends[0]);
        let nodes = ends.flat_map(|own| own.points()).map(|own| own.node);
        let toes = self
            .walk
            .iter()
            .flat_map(|own| own.feet)
            .filter_map(|own| own.toe_joint);
        let mut world = Linkage::new(&poses[0], nodes.chain(toes));
        let mut directions = self.directions.iter();
        for (frame, pose) in poses.iter_mut().enumerate() {
            world.update(pose);
            self.walk.iter().for_each(|own| own.bend_toes(pose, &world));
            for (bone, &wanted) in self.plan.bones().zip(&mut directions) {
                let own = bone.direction(0, &world);
                let degrees = own
                    .cross(wanted)
                    .length()
                    .atan2(own.dot(wanted))
                    .to_degrees();
                report.mean_degrees += degrees / self.directions.len() as f64;
                if degrees > report.worst_degrees {
                    (report.worst_degrees, report.worst_frame) = (degrees, frame as u64);
                    report.worst_bone.clone_from(&bone.name);
                }
            }
        }
    }
}
