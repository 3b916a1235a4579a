//! Feet that slide while they carry the figure. Lengths are in body sizes.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Gait, Path, TOUCHING};
use crate::check::{Fault, Finding, median_vector, rounded, runs};

/// How high a joint of a foot can be and still bear weight.
const BEARING: f32 = 0.08;
/// A foot slides when it goes this far in a second, and this far in all.
const SLIDE_SPEED: f32 = 0.1;
const SLIDE_LENGTH: f32 = 0.05;
/// The seconds for which it must stay level, and the share by which its steps may differ then.
/// The shorter a slide, the steadier it must be, to tell it from a shuffle or a low hop.
const SLIDE_KINDS: [(f64, f32); 2] = [(0.1, 0.3), (0.22, 0.7)];
/// Slipping that pauses for no more seconds than this goes on.
const PAUSE: f64 = 0.04;
/// For this many seconds around a sinking, a foot is on its way through the floor and not on it.
const AROUND_SINKING: f64 = 0.3;
/// With hips lower than this, the figure sits, kneels or lies, and its feet are free.
const STANDING: f32 = 0.35;
/// Hips that stay within this distance move on the spot, where feet must slide.
const ON_THE_SPOT: f32 = 0.04;

impl Path {
    /// The step along the floor on the way to frame `at`. A median over the frames `around` it
    /// passes over noise and jumps, and keeps the very frame on which a slide begins.
    fn step(&self, at: usize, around: usize) -> Vec2 {
        let near =
            &self.places[(at - 1).saturating_sub(around)..self.places.len().min(at + around + 1)];
        let steps: Vec<Vec3> = near.windows(2).map(|pair| pair[1] - pair[0]).collect();
        median_vector(&steps).xz()
    }
}

impl Gait<'_> {
    pub(super) fn slides(&self, level: f32, sinkings: &[RangeInclusive<u64>]) -> Vec<Finding> {
        if !self.travels() {
            return Vec::new();
        }
        let slips: Vec<Option<Vec2>> = self.frames().map(|at| self.slip(at, level)).collect();
        let slipping = self.frames().filter(|&at| slips[at as usize].is_some());
        let margin = self.take.frames_in(AROUND_SINKING);
        let is_apart = |run: &&RangeInclusive<u64>| {
            let next = sinkings.partition_point(|sunk| sunk.end() + margin < *run.start());
            sinkings
                .get(next)
                .is_none_or(|sunk| *sunk.start() > run.end() + margin)
        };
        let runs = runs(slipping, self.take.frames_in(PAUSE));
        runs.iter()
            .filter(is_apart)
            .filter_map(|run| self.slide(run, &slips))
            .collect()
    }

    fn travels(&self) -> bool {
        let mut way = Vec2::ZERO;
        self.frames().skip(1).any(|at| {
            way += self.hips.step(at as usize, 2);
            way.length() > ON_THE_SPOT
        })
    }

    /// The step of the stillest joint that bears weight, if even that one slides. A swinging foot
    /// skims the floor too, but then the other one stands still.
    fn slip(&self, at: u64, level: f32) -> Option<Vec2> {
        let touches = (self.lowest(at).0 - level).abs() <= TOUCHING;
        let (at, around) = (at as usize, self.take.frames_in(0.03).min(8) as usize);
        if at == 0 || !touches || self.hips.places[at].y - level < STANDING {
            return None;
        }
        let bearing = self
            .feet
            .iter()
            .filter(|path| path.places[at].y - level < BEARING);
        bearing
            .map(|path| path.step(at, around))
            .min_by(|a, b| a.length().total_cmp(&b.length()))
            .filter(|step| step.length() * self.take.clip.fps() as f32 >= SLIDE_SPEED)
    }

    fn slide(&self, run: &RangeInclusive<u64>, slips: &[Option<Vec2>]) -> Option<Finding> {
        let slipping = || run.clone().filter_map(|at| Some((at, slips[at as usize]?)));
        // The height rides along as Z.
        let states: Vec<Vec3> = slipping()
            .map(|(at, step)| step.extend(self.lowest(at).0))
            .collect();
        let usual = median_vector(&states);
        let start = SLIDE_KINDS.into_iter().find_map(|(seconds, spread)| {
            let is_usual = |&(at, step): &(u64, Vec2)| {
                step.distance(usual.xy()) < spread * usual.xy().length()
                    && (self.lowest(at).0 - usual.z).abs() < TOUCHING / 3.0
            };
            let steady: Vec<u64> = slipping().filter(is_usual).map(|(at, _)| at).collect();
            let lasts = steady.len() as u64 >= self.take.frames_in(seconds).max(4);
            (lasts && 2 * steady.len() > states.len()).then(|| steady[0])
        })?;
        let length = slipping().map(|(_, step)| step).sum::<Vec2>().length();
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
