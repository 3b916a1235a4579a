//! Finds foot skating: a foot that slides while it bears weight.
//! Lengths are fractions of the body's size.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{CONTACT_HEIGHT, Gait, Trajectory};
use crate::check::{Fault, Finding, median_vector, rounded, runs};

/// How high a joint of a foot can be and still bear weight.
const WEIGHT_BEARING_HEIGHT: f32 = 0.08;
/// A foot slides if it exceeds both this speed, per second, and this total distance.
const SLIDE_SPEED: f32 = 0.1;
const SLIDE_LENGTH: f32 = 0.05;
/// Each pair is a duration in seconds, and the fraction by which the velocity may vary during it.
/// The shorter a slide, the steadier it must be, to tell it from a shuffle or a low hop.
const SLIDE_KINDS: [(f64, f32); 2] = [(0.1, 0.3), (0.22, 0.7)];
/// A pause of up to this many seconds does not end a slide.
const MAX_PAUSE: f64 = 0.04;
/// Within this many seconds of sinking, a foot is passing through the floor, not standing on it.
const SINKING_MARGIN: f64 = 0.3;
/// With hips lower than this, the figure sits, kneels or lies, and its feet bear no weight.
const MIN_HIP_HEIGHT: f32 = 0.35;
/// If the hips stay within this distance, the motion is in place, and the feet have to slide.
const IN_PLACE_RADIUS: f32 = 0.04;

impl Trajectory {
    /// The horizontal displacement from the previous frame to frame `at`. A median over the frames
    /// `around` it filters out noise and jumps without blurring the start of a slide.
    fn displacement(&self, at: usize, around: usize) -> Vec2 {
        let near = &self.positions
            [(at - 1).saturating_sub(around)..self.positions.len().min(at + around + 1)];
        let displacements: Vec<Vec3> = near.windows(2).map(|pair| pair[1] - pair[0]).collect();
        median_vector(&displacements).xz()
    }
}

impl Gait<'_> {
    pub(super) fn slides(&self, level: f32, sinkings: &[RangeInclusive<u64>]) -> Vec<Finding> {
        if !self.travels() {
            return Vec::new();
        }
        let slips: Vec<Option<Vec2>> = self.frames().map(|at| self.slip(at, level)).collect();
        let slipping = self.frames().filter(|&at| slips[at as usize].is_some());
        let margin = self.inspection.frames_in(SINKING_MARGIN);
        let is_apart = |run: &&RangeInclusive<u64>| {
            let next = sinkings.partition_point(|sunk| sunk.end() + margin < *run.start());
            sinkings
                .get(next)
                .is_none_or(|sunk| *sunk.start() > run.end() + margin)
        };
        let runs = runs(slipping, self.inspection.frames_in(MAX_PAUSE));
        runs.iter()
            .filter(is_apart)
            .filter_map(|run| self.slide(run, &slips))
            .collect()
    }

    fn travels(&self) -> bool {
        let mut travelled = Vec2::ZERO;
        self.frames().skip(1).any(|at| {
            travelled += self.hips.displacement(at as usize, 2);
            travelled.length() > IN_PLACE_RADIUS
        })
    }

    /// The displacement of the slowest weight-bearing joint, if even that one slides. A swinging
    /// foot skims the floor too, but then the other one stands still.
    fn slip(&self, at: u64, level: f32) -> Option<Vec2> {
        let touches = (self.lowest(at).0 - level).abs() <= CONTACT_HEIGHT;
        let (at, around) = (at as usize, self.inspection.frames_in(0.03).min(8) as usize);
        if at == 0 || !touches || self.hips.positions[at].y - level < MIN_HIP_HEIGHT {
            return None;
        }
        let bearing = self
            .feet
            .iter()
            .filter(|path| path.positions[at].y - level < WEIGHT_BEARING_HEIGHT);
        bearing
            .map(|path| path.displacement(at, around))
            .min_by(|a, b| a.length().total_cmp(&b.length()))
            .filter(|displacement| {
                displacement.length() * self.inspection.clip.fps() as f32 >= SLIDE_SPEED
            })
    }

    fn slide(&self, run: &RangeInclusive<u64>, slips: &[Option<Vec2>]) -> Option<Finding> {
        let slipping = || run.clone().filter_map(|at| Some((at, slips[at as usize]?)));
        // X and Y hold the displacement and Z the height, so that one median covers all three.
        let states: Vec<Vec3> = slipping()
            .map(|(at, displacement)| displacement.extend(self.lowest(at).0))
            .collect();
        let typical = median_vector(&states);
        let start = SLIDE_KINDS.into_iter().find_map(|(seconds, spread)| {
            let is_typical = |&(at, displacement): &(u64, Vec2)| {
                displacement.distance(typical.xy()) < spread * typical.xy().length()
                    && (self.lowest(at).0 - typical.z).abs() < CONTACT_HEIGHT / 3.0
            };
            let steady: Vec<u64> = slipping().filter(is_typical).map(|(at, _)| at).collect();
            let lasts = steady.len() as u64 >= self.inspection.frames_in(seconds).max(4);
            (lasts && 2 * steady.len() > states.len()).then(|| steady[0])
        })?;
        let length = slipping()
            .map(|(_, displacement)| displacement)
            .sum::<Vec2>()
            .length();
        let text = format!(
            "slides {} units along the floor",
            rounded(length * self.size)
        );
        (length > SLIDE_LENGTH).then(|| {
            self.finding(
                Fault::Slide,
                self.lowest(start).1,
                &(start..=*run.end()),
                &text,
            )
        })
    }
}
