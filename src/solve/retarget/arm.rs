//! Follows the source with an arm, or with a neck, frame after frame.
//!
//! Three hinges reach one rotation in two ways. Going on from the last frame can lead into the way
//! that ends at a limit. When that happens, the other way is traced back in time, and the motion
//! changes over to it where that shows least, which is usually where the two ways met.

use std::collections::VecDeque;
use std::ops::Range;

use super::tracker::{FIRST_RESTARTS, STUCK, SourceFrame, Tracker};
use crate::figure::Pose;
use crate::solve::range::StepLimits;
use crate::solve::task::Task;

/// How many other starts are tried when an arm is stuck, and the seconds until the next try.
const RESTARTS: usize = 4;
const RETRY: f64 = 0.2;
/// The seconds for which another solution is traced back.
const MEMORY: f64 = 2.0;
/// The degrees a second at which hinges change over.
const CHANGEOVER_SPEED: f64 = 180.0;

/// What one frame asked for, and what it got.
struct Solved {
    tasks: Vec<Task>,
    max_turn: f64,
    error: f64,
}

pub(super) struct Arm<'a> {
    pub(super) tracker: Tracker<'a>,
    fps: f64,
    /// The latest frames, the last one first.
    recent: VecDeque<Solved>,
    /// For how many frames it has been stuck.
    stuck: usize,
    /// The numbers of the starts that it tried last.
    restarts: Range<usize>,
}

impl<'a> Arm<'a> {
    pub(super) fn new(tracker: Tracker<'a>, fps: f64) -> Self {
        Self {
            tracker,
            fps,
            recent: VecDeque::new(),
            stuck: 0,
            restarts: FIRST_RESTARTS,
        }
    }

    /// Solves the last of `poses`, and may revise those before it. No hinge, and no bone that hinges
    /// move, turns by over `max_turn` degrees.
    pub(super) fn follow(&mut self, poses: &mut [Pose], source: SourceFrame<'_>, max_turn: f64) {
        let tasks = self.tracker.tasks(source);
        let error = match poses {
            [.., previous, pose] => self.go_on(previous, pose, &tasks, max_turn),
            _ => self.tracker.search(&mut poses[0], &tasks, FIRST_RESTARTS),
        };
        if self.tracker.hinges.len() < 3 {
            return;
        }
        self.recent.push_front(Solved {
            tasks,
            max_turn,
            error,
        });
        self.recent.truncate(1 + (MEMORY * self.fps) as usize);
        self.stuck = if error < STUCK { 0 } else { self.stuck + 1 };
        if self.stuck > 0
            && self
                .stuck
                .is_multiple_of((RETRY * self.fps).ceil() as usize)
        {
            self.try_another_way(poses);
        }
        self.tracker.restrain(poses, max_turn);
    }

    fn go_on(&mut self, neighbour: &Pose, pose: &mut Pose, tasks: &[Task], max_turn: f64) -> f64 {
        let limits = StepLimits {
            previous: Some(neighbour),
            earlier: None,
            fps: self.fps,
            max_turn,
        };
        self.tracker.copy(neighbour, pose);
        self.tracker
            .refine(pose, tasks, |id| limits.range(neighbour, id))
    }

    fn try_another_way(&mut self, poses: &mut [Pose]) {
        let (last, mut other) = (poses.len() - 1, poses[poses.len() - 1].clone());
        self.restarts = self.restarts.end..self.restarts.end + RESTARTS;
        let error = self
            .tracker
            .search(&mut other, &self.recent[0].tasks, self.restarts.clone());
        if error < 0.6 * self.recent[0].error {
            let way = self.trace_back(poses, other, error);
            if let Some((first, _)) = way.last() {
                self.ease_into(&mut poses[..=last + 1 - way.len()], first);
                self.stuck = 0;
                self.tracker.rotations.clear();
            }
            for (back, (pose, error)) in way.into_iter().enumerate() {
                (poses[last - back], self.recent[back].error) = (pose, error);
            }
        }
        // The solver was last given some other frame.
        self.tracker.return_to(&poses[last]);
    }

    /// The poses and errors that lead up to `other`, the last one first, from the frame where it is
    /// best to change over to them. There are none if that is not worth it.
    fn trace_back(&mut self, poses: &[Pose], other: Pose, error: f64) -> Vec<(Pose, f64)> {
        let (recent, mut way) = (std::mem::take(&mut self.recent), vec![(other, error)]);
        // An arm is likely to stay stuck for as long again as it has been.
        let mut gain = (recent[0].error.powi(2) - error.powi(2)) * self.stuck as f64;
        let mut best = (0.0, 0);
        for (back, (old, solved)) in poses.iter().rev().zip(&recent).enumerate() {
            if back > 0 {
                let mut pose = old.clone();
                let error = self.go_on(
                    &way[back - 1].0,
                    &mut pose,
                    &solved.tasks,
                    0.7 * recent[back - 1].max_turn,
                );
                way.push((pose, error));
            }
            gain += solved.error.powi(2) - way[back].1.powi(2);
            // While it changes over, the arm is off by about a third of the way that its hinges go.
            let gap = self.gap(old, &way[back].0);
            let frames = self.frames_to_change_over(gap).min(poses.len() - 1 - back);
            let worth = gain - frames as f64 * (gap.to_radians() / 3.0).min(1.0).powi(2);
            if worth > best.0 {
                best = (worth, back + 1);
            }
        }
        self.recent = recent;
        way.truncate(best.1);
        way
    }

    /// Bends the end of `poses`, so that it would lead to `goal` in place of its last pose.
    fn ease_into(&self, poses: &mut [Pose], goal: &Pose) {
        let old = poses[poses.len() - 1].clone();
        let frames = self.frames_to_change_over(self.gap(&old, goal));
        for (back, pose) in poses.iter_mut().rev().enumerate().take(frames) {
            let t = 1.0 - back as f64 / frames as f64;
            for &id in &self.tracker.hinges {
                pose.set(id, pose.get(id) + t * (goal.get(id) - old.get(id)));
            }
        }
    }

    /// The most degrees by which a hinge differs between two poses.
    fn gap(&self, one: &Pose, other: &Pose) -> f64 {
        let gaps = self
            .tracker
            .hinges
            .iter()
            .map(|&id| (one.get(id) - other.get(id)).abs());
        gaps.fold(0.0, f64::max)
    }

    fn frames_to_change_over(&self, degrees: f64) -> usize {
        (degrees / CHANGEOVER_SPEED * self.fps).ceil() as usize
    }
}
