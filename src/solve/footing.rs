//! Plans where the ankles and toes must be, so that planted feet stay planted.
//!
//! Each foot gets a correction to where it would otherwise be. While the foot is planted, that is
//! whatever holds it. Between two plants it eases from one to the next.

use glam::DVec3;

use super::task::{Aim, Place, Task};
use crate::anatomy::{Foot, Gait, runs};

/// How strongly a point is held while it is planted, and while it swings.
const PLANTED: f64 = 30.0;
const SWINGING: f64 = 0.3;
/// The seconds over which a hold fades, before and after a plant.
const EASE: f64 = 0.12;

/// The ankle and the toe of the left foot, and of the right.
pub(super) type FeetPoints = [[DVec3; 2]; 2];

pub(super) struct Footing {
    /// Where the points should be on each frame.
    pub(super) targets: Vec<FeetPoints>,
    weights: Vec<[[f64; 2]; 2]>,
}

impl Footing {
    /// `free` has the points without any correction. While `gait` has a point planted, it must have
    /// the height of its `guide`, and move as that does. `floors` has the least height of each.
    pub(super) fn plan(
        gait: &Gait,
        up: DVec3,
        free: &[FeetPoints],
        guide: &[FeetPoints],
        floors: [f64; 2],
    ) -> Self {
        let mut footing = Self {
            targets: free.to_vec(),
            weights: vec![[[SWINGING; 2]; 2]; free.len()],
        };
        for side in 0..2 {
            let planted = |frame: usize| gait.planted[frame][side];
            let miss =
                |frame: usize| [0, 1].map(|at| guide[frame][side][at] - free[frame][side][at]);
            let corrections = corrections(free.len(), up, planted, miss);
            for (frame, correction) in corrections.into_iter().enumerate() {
                let points = &mut footing.targets[frame][side];
                *points = points.map(|own| own + correction);
                // A foot may be as far under the floor as its guide is, and no further.
                let depth =
                    |at: usize| floors[at].min(guide[frame][side][at].dot(up)) - points[at].dot(up);
                let lift = up * depth(0).max(depth(1)).max(0.0);
                *points = points.map(|own| own + lift);
                for at in (0..2).filter(|&at| planted(frame)[at]) {
                    points[at] += up * (guide[frame][side][at] - points[at]).dot(up);
                }
            }
            (0..2).for_each(|at| footing.hold(side, at, |frame| planted(frame)[at], gait.fps));
        }
        footing
    }

    fn hold(&mut self, side: usize, at: usize, is_planted: impl Fn(usize) -> bool, fps: f64) {
        let fade = (SWINGING / PLANTED).powf(1.0 / (EASE * fps));
        let count = self.weights.len();
        let mut weight = SWINGING;
        for frame in (0..count).chain((0..count).rev()) {
            weight = if is_planted(frame) {
                PLANTED
            } else {
                weight * fade
            };
            let own = &mut self.weights[frame][side][at];
            *own = own.max(weight);
        }
    }

    pub(super) fn tasks(&self, frame: usize, feet: &[Foot; 2]) -> impl Iterator<Item = Task> {
        [(0, 0), (0, 1), (1, 0), (1, 1)]
            .into_iter()
            .map(move |(side, at)| {
                let point = Place::At([feet[side].ankle, feet[side].toe][at]);
                Aim::Position(point, self.targets[frame][side][at])
                    .weighted(self.weights[frame][side][at])
            })
    }
}

/// One foot's correction on each frame. `miss` gives the vectors from its ankle and its toe to their
/// guides.
fn corrections(
    count: usize,
    up: DVec3,
    planted: impl Fn(usize) -> [bool; 2],
    miss: impl Fn(usize) -> [DVec3; 2],
) -> Vec<DVec3> {
    let mean_of = |vectors: [DVec3; 2], counts: [bool; 2]| match counts {
        [true, false] => vectors[0],
        [false, true] => vectors[1],
        _ => vectors[0].midpoint(vectors[1]),
    };
    let mut all = vec![DVec3::ZERO; count];
    let mut previous_end = None;
    for run in runs(count, |frame| planted(frame).contains(&true)) {
        // Summing the steps of whichever point is down lets the foot roll from heel to toe.
        for frame in run.start + 1..run.end {
            let steps = [0, 1].map(|at| miss(frame)[at] - miss(frame - 1)[at]);
            let stays = [0, 1].map(|at| planted(frame)[at] && planted(frame - 1)[at]);
            all[frame] = all[frame - 1] + mean_of(steps, stays);
        }
        // The foot is put down where it needs the least correction.
        let mean = all[run.clone()].iter().sum::<DVec3>() / run.len() as f64;
        for frame in run.clone() {
            let height = mean_of(miss(frame), planted(frame)).project_onto_normalized(up);
            all[frame] = (all[frame] - mean).reject_from_normalized(up) + height;
        }
        let (from, to) = (previous_end.unwrap_or(run.start), run.start);
        for frame in previous_end.map_or(0, |end| end + 1)..to {
            let t = (frame as f64 - from as f64) / (to - from).max(1) as f64;
            all[frame] = all[from].lerp(all[to], smoothstep(t));
        }
        previous_end = Some(run.end - 1);
    }
    if let Some(end) = previous_end {
        let last = all[end];
        all[end..].fill(last);
    }
    all
}

/// Rises from 0 to 1 as `t` does, starting and ending level.
pub(super) fn smoothstep(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
