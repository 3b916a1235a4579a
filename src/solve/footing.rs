//! Plans where the ankles and toes must be, so that planted feet stay planted.
//!
//! Each foot gets a correction to where it would otherwise be. While the foot is planted, that is
//! whatever holds it. Between two plants it eases from one to the next.

use std::ops::Range;

use glam::DVec3;

use super::task::{Aim, Place, Task};
use crate::anatomy::{Foot, FootState, Gait, runs};

/// How strongly a point is held while it is planted, while it would dip into the floor, and otherwise.
const PLANTED: f64 = 30.0;
const SKIMMING: f64 = 8.0;
const SWINGING: f64 = 0.3;
/// How strongly a planted foot keeps its rotation. Its two points alone would let it roll over.
const SOLE: f64 = 0.5;
/// The seconds over which a hold fades, before and after a plant.
const EASE: f64 = 0.12;

/// One foot through a motion.
pub(super) struct Footing<'a> {
    foot: &'a Foot,
    /// Where it should be on each frame, and how strongly its ankle and its toe are held there.
    targets: Vec<FootState>,
    weights: [Vec<f64>; 2],
}

/// When one foot is planted.
#[derive(Clone, Copy)]
pub(super) struct Plants<'a> {
    pub(super) gait: &'a Gait,
    pub(super) side: usize,
}

impl Plants<'_> {
    /// Whether the ankle and the toe are planted on `frame`.
    fn at(self, frame: usize) -> [bool; 2] {
        self.gait.planted[frame][self.side]
    }

    /// A vector for each frame. `of_plant` gives those of each plant, and the rest ease between them.
    pub(super) fn eased(self, of_plant: impl Fn(Range<usize>) -> Vec<DVec3>) -> Vec<DVec3> {
        let (count, mut all) = (self.gait.planted.len(), Vec::<DVec3>::new());
        for plant in runs(count, |frame| self.at(frame).contains(&true)) {
            let (own, gap) = (of_plant(plant.clone()), plant.start - all.len());
            let from = *all.last().unwrap_or(&own[0]);
            let t = |step: usize| smoothstep(step as f64 / (gap + 1) as f64);
            all.extend((1..=gap).map(|step| from.lerp(own[0], t(step))));
            all.extend(own);
        }
        all.resize(count, all.last().copied().unwrap_or_default());
        all
    }

    /// The corrections that hold the foot through one `plant`. `miss` gives the vectors from its ankle
    /// and its toe to their guides.
    fn corrections(
        self,
        plant: Range<usize>,
        up: DVec3,
        miss: impl Fn(usize) -> [DVec3; 2],
    ) -> Vec<DVec3> {
        let mean_of = |vectors: [DVec3; 2], counts: [bool; 2]| match counts {
            [true, false] => vectors[0],
            [false, true] => vectors[1],
            _ => vectors[0].midpoint(vectors[1]),
        };
        // Summing the steps of whichever point is down lets the foot roll from heel to toe.
        let mut sums = vec![DVec3::ZERO];
        for frame in plant.start + 1..plant.end {
            let steps = [0, 1].map(|at| miss(frame)[at] - miss(frame - 1)[at]);
            let stays = [0, 1].map(|at| self.at(frame)[at] && self.at(frame - 1)[at]);
            sums.push(sums[sums.len() - 1] + mean_of(steps, stays));
        }
        // The foot is put down where it needs the least correction.
        let mean = sums.iter().sum::<DVec3>() / sums.len() as f64;
        let correction = |(frame, sum): (usize, DVec3)| {
            let height = mean_of(miss(frame), self.at(frame)).project_onto_normalized(up);
            (sum - mean).reject_from_normalized(up) + height
        };
        plant.zip(sums).map(correction).collect()
    }

    /// The weight of the ankle, for `point` 0, or of the toe, on each frame.
    fn weights(self, point: usize, skims: &[[bool; 2]]) -> Vec<f64> {
        let fade = (SWINGING / PLANTED).powf(1.0 / (EASE * self.gait.fps));
        let count = self.gait.planted.len();
        let (mut weights, mut weight) = (vec![SWINGING; count], SWINGING);
        for frame in (0..count).chain((0..count).rev()) {
            weight = if self.at(frame)[point] {
                PLANTED
            } else {
                (weight * fade).max(if skims[frame][point] { SKIMMING } else { 0.0 })
            };
            weights[frame] = weights[frame].max(weight);
        }
        weights
    }
}

impl<'a> Footing<'a> {
    /// `free` has the foot without any correction. While its ankle or its toe is planted, that must
    /// have the height of its `guide`, and move as that does. `heights` are those that they stand at.
    pub(super) fn plan(
        foot: &'a Foot,
        plants: Plants<'_>,
        mut free: Vec<FootState>,
        guide: impl Fn(usize) -> [DVec3; 2],
        (up, heights): (DVec3, [f64; 2]),
    ) -> Self {
        let miss = |frame: usize| [0, 1].map(|at| guide(frame)[at] - free[frame].points[at]);
        let corrections = plants.eased(|plant| plants.corrections(plant, up, miss));
        let mut skims = Vec::new();
        for (frame, (state, correction)) in free.iter_mut().zip(corrections).enumerate() {
            let (points, guides) = (state.points.map(|own| own + correction), guide(frame));
            // A foot may be as far under the floor as its guide is, and no further.
            let depth = |at: usize| heights[at].min(guides[at].dot(up)) - points[at].dot(up);
            let lift = |at: usize| match plants.at(frame)[at] {
                true => (guides[at] - points[at]).dot(up),
                false => depth(0).max(depth(1)).max(0.0),
            };
            skims.push([0, 1].map(|at| depth(at) > 0.0));
            state.points = [0, 1].map(|at| points[at] + up * lift(at));
        }
        Self {
            foot,
            targets: free,
            weights: [0, 1].map(|point| plants.weights(point, &skims)),
        }
    }

    pub(super) fn tasks(&self, frame: usize) -> [Task; 3] {
        let (target, weights) = (
            self.targets[frame],
            self.weights.each_ref().map(|own| own[frame]),
        );
        let hold = |point, at: usize| {
            Aim::Position(Place::At(point), target.points[at]).weighted(weights[at])
        };
        let sole = SOLE * weights[0].max(weights[1]) / PLANTED;
        [
            hold(self.foot.ankle, 0),
            hold(self.foot.toe, 1),
            Aim::Orientation(self.foot.node, target.rotation).weighted(sole),
        ]
    }
}

/// Rises from 0 to 1 as `t` does, starting and ending level.
pub(super) fn smoothstep(t: f64) -> f64 {
    t * t * (3.0 - 2.0 * t)
}
