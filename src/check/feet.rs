//! Tracks the feet, estimates the height of the floor, and finds feet that sink below it.
//!
//! Lengths are fractions of the body's size. Positions are in upright coordinates: Y is the height.

mod slides;

use std::ops::{Range, RangeInclusive};

use glam::Vec3;

use super::{Fault, Finding, Inspection, median, rounded, runs};
use crate::anatomy::{Body, feet};
use crate::figure::NodeId;

/// How far below its standing height a foot may dip. Toes do, as they push off.
const MAX_DIP: f32 = 0.04;
/// The heights at which a foot stands on the file's own floor, which is at 0.
const NEAR_ZERO: Range<f32> = -0.03..0.08;
/// The floor is taken to be at 0 if a foot stands there for at least this fraction of the frames.
const MIN_GROUNDED_FRACTION: f32 = 0.1;
/// How high a foot's lowest joint can be and still touch the floor.
const CONTACT_HEIGHT: f32 = 0.025;

/// The position of one joint on each frame.
struct Trajectory {
    joint: NodeId,
    /// The ankle of its foot, which a finding names.
    foot: NodeId,
    positions: Vec<Vec3>,
}

/// The trajectories of one body's feet and hips.
struct Gait<'a> {
    inspection: &'a Inspection<'a>,
    size: f32,
    hips: Trajectory,
    feet: Vec<Trajectory>,
}

pub(super) fn find(inspection: &Inspection<'_>, bodies: &[Body]) -> Vec<Finding> {
    let mut gaits: Vec<Gait<'_>> = bodies
        .iter()
        .filter_map(|body| Gait::of(inspection, body))
        .collect();
    if gaits.is_empty() {
        return Vec::new();
    }
    let (mut pose, to_upright) = (
        inspection.figure.rest_pose(),
        inspection.figure.to_upright(),
    );
    inspection.clip.apply(inspection.end / 2, &mut pose);
    // Heights still count from the file's own floor.
    let origin = pose
        .local_origin()
        .reject_from_normalized(inspection.figure.up().vector());
    let mut paths: Vec<(&mut Trajectory, f32)> = Vec::new();
    for Gait {
        feet, hips, size, ..
    } in &mut gaits
    {
        paths.extend(feet.iter_mut().chain([hips]).map(|path| (path, *size)));
    }
    let joints: Vec<usize> = paths.iter().map(|(path, _)| path.joint.index()).collect();
    let frames = inspection.measure_poses(|pose, world| {
        let far = pose.far_positions();
        let position = |&joint: &usize| match &far {
            Some(far) => (far[joint] - origin.as_dvec3()).as_vec3(),
            None => world[joint].w_axis.truncate() - origin,
        };
        Vec::from_iter(joints.iter().map(position))
    });
    for positions in frames {
        for ((path, size), position) in paths.iter_mut().zip(positions) {
            (path.positions).push(to_upright.transform_vector3(position) / *size);
        }
    }
    gaits.iter().flat_map(Gait::findings).collect()
}

impl<'a> Gait<'a> {
    fn of(inspection: &'a Inspection<'a>, body: &Body) -> Option<Self> {
        let figure = inspection.figure;
        let mut ankles = feet(figure, body.root);
        ankles.retain(|&ankle| inspection.is_performer(ankle));
        let &[first, .., last] = ankles.as_slice() else {
            return None;
        };
        let hips = figure
            .path_to_root(first)
            .find(|&node| figure.path_to_root(last).any(|other| other == node))?;
        let path = |joint, foot| Trajectory {
            joint,
            foot,
            positions: Vec::new(),
        };
        let paths = ankles
            .iter()
            .flat_map(|&ankle| figure.subtree(ankle).map(move |joint| path(joint, ankle)));
        // Feet that hang from a fixed root have no floor to stand on.
        let can_walk = figure
            .path_to_root(hips)
            .any(|above| figure.translates_freely(above));
        (can_walk && body.size > 0.0).then(|| Self {
            inspection,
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

    /// The frame indices, counted from the first frame that is checked.
    fn frames(&self) -> Range<u64> {
        0..self.hips.positions.len() as u64
    }

    /// The height of the lowest joint of the feet, and its foot.
    fn lowest(&self, at: u64) -> (f32, NodeId) {
        lowest_of(
            self.feet
                .iter()
                .map(|path| (path.positions[at as usize].y, path.foot)),
        )
    }

    /// The height at which the feet stand: near 0 if they are ever there for long, and otherwise
    /// their median height if it is steady, since not every file has its floor at 0.
    fn standing_height(&self) -> Option<f32> {
        let mut all: Vec<f32> = self.frames().map(|at| self.lowest(at).0).collect();
        let mut grounded: Vec<f32> = all
            .iter()
            .copied()
            .filter(|height| NEAR_ZERO.contains(height))
            .collect();
        let usual = median(&mut all);
        let steady = all
            .iter()
            .filter(|&height| (height - usual).abs() < CONTACT_HEIGHT)
            .count();
        let is_steady = 2 * steady > all.len();
        let is_grounded = grounded.len() as f32 >= MIN_GROUNDED_FRACTION * all.len() as f32;
        if is_grounded && !(is_steady && NEAR_ZERO.contains(&usual)) {
            Some(median(&mut grounded))
        } else {
            is_steady.then_some(usual)
        }
    }

    fn sinkings(&self, level: f32) -> Vec<RangeInclusive<u64>> {
        // Coming down from a step onto the file's own floor is not a fault.
        let is_sunk = |height: f32| height < level - MAX_DIP && !NEAR_ZERO.contains(&height);
        let sunk = self.frames().filter(|&at| is_sunk(self.lowest(at).0));
        let mut runs = runs(sunk, self.inspection.frames_in(0.25));
        runs.retain(|run| run.end() - run.start() >= self.inspection.frames_in(0.03).max(1));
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
        let (frame, last_frame) = (
            self.inspection.first + run.start(),
            self.inspection.first + run.end(),
        );
        Finding {
            fault,
            node,
            frame,
            last_frame,
            time: None,
            description: format!("{text} until frame {last_frame}"),
        }
    }
}

fn lowest_of(feet: impl Iterator<Item = (f32, NodeId)>) -> (f32, NodeId) {
    feet.min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("a gait has feet, and a run has frames")
}
