//! Finds the stretch of a motion that repeats best, and closes it into a loop.

use std::ops::RangeInclusive;

use glam::{DQuat, DVec3};

use super::edited::Edited;
use super::travel::root_of;
use crate::clip::{Clip, ClipError};
use crate::figure::{Figure, Linkage, NodeId, Point};
use crate::solve::baked::Baked;
use crate::solve::root::Root;

/// The shortest cycle, in seconds.
const SHORTEST: f64 = 0.4;
/// Two frames are compared together with those that come this many seconds later, so that their
/// velocities count.
const LOOK_AHEAD: f64 = 0.07;
/// A long motion is first searched at this many frames, and then more finely near the best.
const MAX_CANDIDATES: usize = 400;
const MAX_JOINTS: usize = 64;

pub(crate) fn close_loop(figure: &Figure, clip: &Clip) -> Result<Edited, ClipError> {
    if clip.is_cycle() {
        return Ok(Edited::unchanged(clip, "it loops already"));
    }
    let mut baked = Baked::of(figure, clip)?;
    let mut root = root_of(&baked);
    let frames = Search::new(&baked, root.as_mut()).best().ok_or_else(|| {
        ClipError::new(
            format!("the clip \"{}\" is too short to loop", clip.name()),
            format!("use one of {SHORTEST} seconds or more"),
        )
    })?;
    let note = format!(
        "it loops from frame {} to frame {}",
        frames.start(),
        frames.end()
    );
    baked.poses = baked.poses[frames].to_vec();
    close(&mut baked, root);
    Edited::of(baked, clip.name(), Some(note))
}

/// Makes `baked` a cycle, whose last pose is its first but for the distance that it has travelled.
pub(in crate::solve) fn close(baked: &mut Baked, root: Option<Root>) {
    let (figure, last) = (baked.figure().clone(), baked.poses.len() - 1);
    let mut root = root.or_else(|| root_of(baked));
    let ends = root
        .as_mut()
        .map(|root| [0, last].map(|at| root.locate(&baked.poses[at]).0));
    baked.close();
    baked.is_cycle = true;
    if let Some((mut root, [start, end])) = root.zip(ends) {
        for (frame, pose) in baked.poses.iter_mut().enumerate().skip(1) {
            let travel = figure.level(end - start) * (frame as f64 / last as f64);
            let place = root.locate(pose).0 + travel;
            root.place(pose, DQuat::IDENTITY, place);
        }
    }
}

struct Search {
    /// For each frame, some points of the figure, without its travel.
    shapes: Vec<Vec<DVec3>>,
    /// For each frame, how far those have moved in all since frame 0.
    moved: Vec<f64>,
    first: usize,
    shortest: usize,
    ahead: usize,
}

impl Search {
    fn new(baked: &Baked, mut root: Option<&mut Root>) -> Self {
        let (figure, mut world) = (baked.figure(), Linkage::whole(&baked.poses[0]));
        let points = landmarks(figure, &world);
        let shape = |pose| {
            world.update(pose);
            let origin = root
                .as_mut()
                .map_or(DVec3::ZERO, |own| figure.level(own.locate(pose).0));
            Vec::from_iter(points.iter().map(|&point| world.position(point) - origin))
        };
        let shapes: Vec<Vec<DVec3>> = baked.poses.iter().map(shape).collect();
        let steps = shapes.windows(2).map(|pair| distance(&pair[0], &pair[1]));
        let moved = steps.scan(0.0, |sum, step| {
            *sum += step;
            Some(*sum)
        });
        Self {
            moved: [0.0].into_iter().chain(moved).collect(),
            shapes,
            first: baked.opens_on_calibration().into(),
            shortest: ((SHORTEST * baked.fps).ceil() as usize).max(2),
            ahead: ((LOOK_AHEAD * baked.fps).round() as usize).max(1),
        }
    }

    fn best(&self) -> Option<RangeInclusive<usize>> {
        let last = self.shapes.len() - 1;
        let mut step = self.shapes.len().div_ceil(MAX_CANDIDATES);
        let all = (self.first..=last).step_by(step);
        let mut best = self.best_among(all.clone(), all)?;
        while step > 1 {
            let (reach, finer) = (step, step.div_ceil(8));
            let near = |frame: usize| {
                (self.first.max(frame.saturating_sub(reach))..=last.min(frame + reach))
                    .step_by(finer)
            };
            best = self.best_among(near(best.0), near(best.1)).unwrap_or(best);
            step = finer;
        }
        Some(best.0..=best.1)
    }

    fn best_among(
        &self,
        starts: impl Iterator<Item = usize>,
        ends: impl Iterator<Item = usize> + Clone,
    ) -> Option<(usize, usize)> {
        let pairs = starts.flat_map(|start| ends.clone().map(move |end| (start, end)));
        let long = pairs.filter(|&(start, end)| end >= start + self.shortest);
        let best = long
            .map(|pair| (self.cost(pair), pair))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, pair)| pair)
    }

    /// The gap at the seam, for the pace of the cycle. Otherwise a pause would be best.
    fn cost(&self, (start, end): (usize, usize)) -> f64 {
        let gap = |start: usize, end: usize| distance(&self.shapes[start], &self.shapes[end]);
        let beside = if end + self.ahead < self.shapes.len() {
            gap(start + self.ahead, end + self.ahead)
        } else {
            let back = self.ahead.min(start - self.first);
            gap(start - back, end - back)
        };
        let pace =
            |from: usize, to: usize| (self.moved[to] - self.moved[from]) / (to - from) as f64;
        // Gaps under a frame's motion are all as good, and then the shorter cycle wins.
        let visible = gap(start, end) + beside + pace(self.first, self.moved.len() - 1);
        visible / pace(start, end) * (1.0 + 0.05 * (end - start) as f64 / self.shortest as f64)
    }
}

/// A point at the end of each joint's bone, or beside a joint that has none, for the largest joints.
fn landmarks(figure: &Figure, world: &Linkage) -> Vec<Point> {
    let bone = |node: NodeId| {
        let parent = figure[node]
            .parent()
            .filter(|_| !figure.translates_freely(node));
        parent.map_or(0.0, |own| {
            world.position(own).distance(world.position(node))
        })
    };
    let mut nodes: Vec<NodeId> = figure.depth_first().collect();
    nodes.sort_by(|&a, &b| bone(b).total_cmp(&bone(a)));
    nodes.truncate(MAX_JOINTS);
    // A point off the node's origin shows its rotation too.
    let size = nodes
        .first()
        .map(|&own| 0.2 * bone(own))
        .filter(|&own| own > 0.0);
    let beside = DVec3::new(0.48, 0.6, 0.64) * size.unwrap_or(1.0);
    let point = |&node: &NodeId| world.point_at(node, world.position(node) + beside);
    nodes
        .iter()
        .map(point)
        .filter(|own| own.offset.is_finite())
        .collect()
}

fn distance(one: &[DVec3], other: &[DVec3]) -> f64 {
    let squares = one.iter().zip(other).map(|(a, b)| a.distance_squared(*b));
    squares.sum::<f64>().sqrt()
}
