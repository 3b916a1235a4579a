//! Follows a humanoid's ankles and toes through a motion, and finds when each is planted.
//!
//! Lengths in the constants are in legs, and speeds in legs a second.

use std::ops::Range;

use glam::{DQuat, DVec3};

use super::humanoid::{Foot, Humanoid};
use crate::figure::{Figure, Linkage, Pose};

/// A planted point is slower than this, and this near to its lowest height.
const STILL: f64 = 0.27;
const LOW: f64 = 0.07;
/// A shorter plant, in seconds, is a foot that only skims the floor.
const BRIEF: f64 = 0.06;
/// If the hips stay this near to where they start, the motion is in place.
const IN_PLACE: f64 = 0.4;

/// One foot on one frame.
#[derive(Clone, Copy)]
pub(crate) struct FootState {
    /// The ankle and the toe.
    pub(crate) points: [DVec3; 2],
    pub(crate) rotation: DQuat,
}

impl FootState {
    pub(crate) fn of(foot: &Foot, world: &Linkage) -> Self {
        Self {
            points: [foot.ankle, foot.toe].map(|point| world.position(point)),
            rotation: world.rotation(foot.node),
        }
    }
}

/// Which points count as planted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Planted {
    /// Those that are still.
    Still,
    /// Also those that bear the weight while they slide.
    Bearing,
}

pub(crate) struct Gait {
    /// The left foot and the right on each frame.
    pub(crate) feet: Vec<[FootState; 2]>,
    /// For each frame and foot, whether the ankle and the toe are planted.
    pub(crate) planted: Vec<[[bool; 2]; 2]>,
    /// The usual height of a planted ankle, and of a planted toe.
    pub(crate) heights: [f64; 2],
    /// How far the floor moves in a frame. It is zero unless the figure walks in place.
    pub(crate) treadmill: DVec3,
    pub(crate) up: DVec3,
    pub(crate) fps: f64,
    leg: f64,
    figure: Figure,
}

impl Gait {
    /// The gait of `body` in one or more `poses`, if it has legs.
    pub(crate) fn of(body: &Humanoid, poses: &[Pose], fps: f64, rule: Planted) -> Option<Self> {
        let (feet, up) = (body.feet.as_ref()?, body.stance.figure().up().vector());
        let mut gait = Self {
            feet: Vec::new(),
            planted: Vec::new(),
            heights: [0.0; 2],
            treadmill: DVec3::ZERO,
            up: up.as_dvec3(),
            fps,
            figure: body.stance.figure().clone(),
            leg: body.limb_length(),
        };
        let nodes = feet.iter().flat_map(|own| [own.node, own.ankle.node]);
        let (mut world, mut hips) = (Linkage::new(&poses[0], nodes), Vec::new());
        for pose in poses {
            world.update(pose);
            gait.feet
                .push(feet.each_ref().map(|own| FootState::of(own, &world)));
            hips.push(world.position(body.pelvis()));
        }
        gait.heights = [0, 1].map(|point| quantile(gait.heights_of(point, |_, _| true), 0.05));
        if hips
            .iter()
            .all(|&own| gait.figure.level(own - hips[0]).length() < IN_PLACE * gait.leg)
        {
            gait.treadmill = gait.usual_slide();
        }
        gait.find_plants(rule);
        for point in 0..2 {
            let planted = gait.heights_of(point, |frame, side| gait.planted[frame][side][point]);
            if !planted.is_empty() {
                gait.heights[point] = quantile(planted, 0.5);
            }
        }
        Some(gait)
    }

    /// The normal of a sole in its foot's coordinates, if the foot is ever planted flat.
    pub(crate) fn sole_normal(&self, side: usize) -> Option<DVec3> {
        let frames = self.feet.iter().zip(&self.planted);
        let flat = frames.filter(|(_, planted)| planted[side] == [true; 2]);
        let normals = flat.map(|(feet, _)| feet[side].rotation.inverse() * self.up);
        normals.sum::<DVec3>().try_normalize()
    }

    fn heights_of(&self, point: usize, counts: impl Fn(usize, usize) -> bool) -> Vec<f64> {
        let all = (0..self.feet.len()).flat_map(|frame| [(frame, 0), (frame, 1)]);
        all.filter(|&(frame, side)| counts(frame, side))
            .map(|(frame, side)| self.feet[frame][side].points[point].dot(self.up))
            .collect()
    }

    /// How far a point moves in a frame, if it is low. The mean over a 15th of a second hides noise.
    fn step_if_low(&self, frame: usize, side: usize, point: usize) -> Option<DVec3> {
        let reach = (self.fps / 30.0).round().max(1.0) as usize;
        let (before, after) = (
            frame.saturating_sub(reach),
            (frame + reach).min(self.feet.len() - 1),
        );
        let at = |frame: usize| self.feet[frame][side].points[point];
        let is_low = at(frame).dot(self.up) < self.heights[point] + LOW * self.leg;
        is_low.then(|| (at(after) - at(before)) / (after - before).max(1) as f64 - self.treadmill)
    }

    /// The step of the slowest low point, which bears the weight.
    fn slide(&self, frame: usize) -> Option<DVec3> {
        let steps = (0..4).filter_map(|index| self.step_if_low(frame, index / 2, index % 2));
        steps.min_by(|a, b| a.length().total_cmp(&b.length()))
    }

    /// The median step of the lowest point, unless that is as good as still.
    fn usual_slide(&self) -> DVec3 {
        let of_lowest = |frame: usize| {
            let height = |&index: &usize| {
                self.feet[frame][index / 2].points[index % 2].dot(self.up) - self.heights[index % 2]
            };
            let lowest = (0..4).min_by(|a, b| height(a).total_cmp(&height(b)))?;
            self.step_if_low(frame, lowest / 2, lowest % 2)
        };
        let steps: Vec<DVec3> = (0..self.feet.len()).filter_map(of_lowest).collect();
        let median = |axis: usize| quantile(steps.iter().map(|own| own[axis]).collect(), 0.5);
        let step = self.figure.level(DVec3::from([0, 1, 2].map(median)));
        let moves = step.length() * self.fps > STILL * self.leg;
        if moves { step } else { DVec3::ZERO }
    }

    fn find_plants(&mut self, rule: Planted) {
        let (count, still) = (self.feet.len(), STILL * self.leg / self.fps);
        let mut planted = vec![[[false; 2]; 2]; count];
        for (side, point) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let is_down = |frame: usize| {
                let slide = self.slide(frame).filter(|_| rule == Planted::Bearing);
                let slide = self.figure.level(slide.unwrap_or_default());
                let step = self.step_if_low(frame, side, point);
                step.is_some_and(|step| step.length().min(step.distance(slide)) < still)
            };
            for run in runs(count, is_down).filter(|run| run.len() as f64 > BRIEF * self.fps) {
                (planted[run].iter_mut()).for_each(|frame| frame[side][point] = true);
            }
        }
        self.planted = planted;
    }
}

/// Each stretch of the frames below `count` for which `holds` is true.
pub(crate) fn runs(
    count: usize,
    holds: impl Fn(usize) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = (next..count).find(|&frame| holds(frame))?;
        next = (start..count).find(|&frame| !holds(frame)).unwrap_or(count);
        Some(start..next)
    })
}

/// The value that this `fraction` of `values` lie below, or 0 if there are none.
pub(crate) fn quantile(mut values: Vec<f64>, fraction: f64) -> f64 {
    if values.is_empty() {
        return 0.0;
    }
    let index = (fraction * values.len() as f64) as usize;
    *values.select_nth_unstable_by(index, f64::total_cmp).1
}
