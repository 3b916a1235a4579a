//! Where the feet are on each frame, where the floor is, and when they are under it.
//!
//! Lengths here are in body sizes, and places are upright: Y is the height.

mod slides;

use std::ops::{Range, RangeInclusive};

use glam::{Mat4, Vec3};

use super::{Fault, Finding, Take, median, rounded, runs};
use crate::anatomy::{Body, feet};
use crate::figure::NodeId;
use crate::stack::MatrixStack;

/// How far below its standing height a foot may dip. Toes do, as they push off.
const DEEPEST: f32 = 0.04;
/// The heights at which a foot stands on the file's own floor, which is at 0.
const ON_ZERO: Range<f32> = -0.03..0.08;
/// The least share of the frames on which it must stand there, for that floor to be believed.
const GROUNDED_SHARE: f32 = 0.1;
/// How high a foot's lowest joint can be and still touch the floor.
const TOUCHING: f32 = 0.025;

/// Where one joint is on each frame.
struct Path {
    joint: NodeId,
    /// The ankle of its foot, which a finding names.
    foot: NodeId,
    places: Vec<Vec3>,
}

/// The paths of one body's feet and hips.
struct Gait<'a> {
    take: &'a Take<'a>,
    size: f32,
    hips: Path,
    feet: Vec<Path>,
}

pub(super) fn find(take: &Take<'_>, bodies: &[Body]) -> Vec<Finding> {
    let mut gaits: Vec<Gait<'_>> = bodies
        .iter()
        .filter_map(|body| Gait::of(take, body))
        .collect();
    if gaits.is_empty() {
        return Vec::new();
    }
    let (mut stack, mut world) = (
        MatrixStack::new(),
        vec![Mat4::IDENTITY; take.figure.nodes().len()],
    );
    stack.load(take.figure.to_upright());
    take.for_each_pose(|_, pose| {
        pose.traverse(&mut stack, |node, matrix| world[node.id().index()] = matrix);
        for gait in &mut gaits {
            for path in gait.feet.iter_mut().chain([&mut gait.hips]) {
                path.places
                    .push(world[path.joint.index()].w_axis.truncate() / gait.size);
            }
        }
    });
    gaits.iter().flat_map(Gait::findings).collect()
}

impl<'a> Gait<'a> {
    fn of(take: &'a Take<'a>, body: &Body) -> Option<Self> {
        let figure = take.figure;
        let mut ankles = feet(figure, body.root);
        ankles.retain(|&ankle| take.is_performer(ankle));
        let &[first, .., last] = ankles.as_slice() else {
            return None;
        };
        let hips = figure
            .path_to_root(first)
            .find(|&node| figure.path_to_root(last).any(|other| other == node))?;
        let path = |joint, foot| Path {
            joint,
            foot,
            places: Vec::new(),
        };
        let paths = ankles
            .iter()
            .flat_map(|&ankle| figure.subtree(ankle).map(move |joint| path(joint, ankle)));
        // Feet that hang from a fixed root have no floor to stand on.
        let can_walk = figure.path_to_root(hips).any(|above| {
            figure[above]
                .channels()
                .any(|id| figure[id].is_free_translation())
        });
        (can_walk && body.size > 0.0).then(|| Self {
            take,
            size: body.size,
            hips: path(hips, hips),
            feet: paths.collect(),
        })
    }

    fn findings(&self) -> Vec<Finding> {
        let Some(level) = self.standing_height() else {
            return Vec::new();
        };
        let sinkings = self.sinkings(level);
        let mut findings: Vec<Finding> = sinkings
            .iter()
            .map(|run| self.sinking(run, level))
            .collect();
        findings.extend(self.slides(level, &sinkings));
        findings
    }

    /// Counted from the first frame that is judged.
    fn frames(&self) -> Range<u64> {
        0..self.hips.places.len() as u64
    }

    /// The height of the lowest joint of the feet, and its foot.
    fn lowest(&self, at: u64) -> (f32, NodeId) {
        lowest_of(
            self.feet
                .iter()
                .map(|path| (path.places[at as usize].y, path.foot)),
        )
    }

    /// The height at which the feet stand: near 0 if they are ever there for long, and otherwise
    /// the one that they keep most of the time, since not every file has its floor at 0.
    fn standing_height(&self) -> Option<f32> {
        let mut all: Vec<f32> = self.frames().map(|at| self.lowest(at).0).collect();
        let mut grounded: Vec<f32> = all
            .iter()
            .copied()
            .filter(|height| ON_ZERO.contains(height))
            .collect();
        let usual = median(&mut all);
        let steady = all
            .iter()
            .filter(|&height| (height - usual).abs() < TOUCHING)
            .count();
        let is_steady = 2 * steady > all.len();
        let is_grounded = grounded.len() as f32 >= GROUNDED_SHARE * all.len() as f32;
        if is_grounded && !(is_steady && ON_ZERO.contains(&usual)) {
            Some(median(&mut grounded))
        } else {
            is_steady.then_some(usual)
        }
    }

    fn sinkings(&self, level: f32) -> Vec<RangeInclusive<u64>> {
        // Coming down from a step onto the file's own floor is no fault.
        let is_sunk = |height: f32| height < level - DEEPEST && !ON_ZERO.contains(&height);
        let sunk = self.frames().filter(|&at| is_sunk(self.lowest(at).0));
        let mut runs = runs(sunk, self.take.frames_in(0.25));
        runs.retain(|run| run.end() - run.start() >= self.take.frames_in(0.03).max(1));
        runs
    }

    fn sinking(&self, run: &RangeInclusive<u64>, level: f32) -> Finding {
        let (height, foot) = lowest_of(run.clone().map(|at| self.lowest(at)));
        let depth = rounded((level - height) * self.size);
        self.finding(
            Fault::Floor,
            foot,
            run,
            &format!("is under the floor by up to {depth} units"),
        )
    }

    fn finding(
        &self,
        fault: Fault,
        node: NodeId,
        run: &RangeInclusive<u64>,
        text: &str,
    ) -> Finding {
        let (frame, last_frame) = (self.take.first + run.start(), self.take.first + run.end());
        Finding {
            fault,
            node,
            frame,
            last_frame,
            description: format!("{text} until frame {last_frame}"),
        }
    }
}

fn lowest_of(feet: impl Iterator<Item = (f32, NodeId)>) -> (f32, NodeId) {
    feet.min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("a gait has feet, and a run has frames")
}
