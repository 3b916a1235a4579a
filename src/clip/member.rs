//! A clip that another plays: when it starts, how fast it goes, and how often it repeats.

use std::sync::OnceLock;

use super::sequence::MIN_INTERVAL;
use super::value::{Effect, Value};
use super::{Clip, ClipError, ClipTime};
use crate::figure::Channel;

/// How one clip plays another. [`ClipBuilder::cue`](crate::ClipBuilder::cue) takes one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "give it to a ClipBuilder"]
pub struct Cue {
    pub(crate) start: f64,
    pub(crate) speed: f64,
    pub(crate) phase: f64,
    pub(crate) count: Option<u32>,
}

impl Cue {
    /// Plays the clip as it is, from `start` seconds on.
    pub fn at(start: f64) -> Self {
        Self {
            start,
            speed: 1.0,
            phase: 0.0,
            count: None,
        }
    }

    /// Plays it `speed` times as fast.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Begins this fraction of the way through its cycle: 0.5 puts one leg half a stride ahead.
    pub fn phase(self, phase: f64) -> Self {
        Self { phase, ..self }
    }

    /// Plays this many cycles, and then holds the values.
    pub fn count(self, count: u32) -> Self {
        let count = Some(count);
        Self { count, ..self }
    }

    /// Whether it does more than delay the clip.
    pub(crate) fn retimes(self) -> bool {
        self != Self::at(self.start)
    }

    pub(super) fn check(self, name: &str) -> Result<(), ClipError> {
        let (fault, cure) = if !(1e-6..=1e6).contains(&self.speed) {
            let cure = "use a speed above 0, up to 1,000,000";
            (format!("the speed {}", self.speed), cure)
        } else if !self.phase.is_finite() {
            (format!("the phase {}", self.phase), "use one from 0 to 1")
        } else if self.count == Some(0) {
            ("the count 0".to_owned(), "use 1 or more")
        } else {
            return Ok(());
        };
        Err(ClipError::new(format!("\"{name}\" has {fault}"), cure))
    }
}

/// A clip with its cue. Its *own time* is that within the clip, with the phase and the speed applied.
#[derive(Debug)]
pub(super) struct Member {
    pub(super) clip: Clip,
    pub(super) cue: Cue,
    /// What one pass does to each channel that it moves, by its index. Only a high count needs it.
    effects: OnceLock<Vec<(usize, Effect)>>,
}

impl Member {
    pub(super) fn new(clip: Clip, cue: Cue) -> Self {
        let effects = OnceLock::new();
        Self { clip, cue, effects }
    }

    /// The own time at which it begins.
    pub(super) fn first(&self) -> f64 {
        self.cue.phase.rem_euclid(1.0) * self.clip.cycle()
    }

    /// The own time at which it stops, unless it is endless.
    pub(super) fn last(&self) -> Option<f64> {
        let count = self.cue.count.or((!self.clip.is_endless()).then_some(1))?;
        Some(self.first() + f64::from(count) * self.clip.cycle())
    }

    /// How often the clip is started. An endless one repeats by itself.
    pub(super) fn passes(&self) -> u64 {
        if self.clip.is_endless() {
            return 1;
        }
        u64::from(self.cue.count.unwrap_or(1)) + u64::from(self.first() > 0.0)
    }

    /// The pass that plays at an own time.
    pub(super) fn pass_at(&self, seconds: f64) -> u64 {
        ((seconds / self.clip.cycle()) as u64).min(self.passes() - 1)
    }

    /// The outer clip's time at which it has played all its cycles, or one if it is endless.
    pub(super) fn end(&self) -> f64 {
        let cycles = f64::from(self.cue.count.unwrap_or(1));
        self.cue.start + cycles * self.clip.cycle() / self.cue.speed
    }

    /// The own time at a time of the outer clip.
    pub(super) fn own_time(&self, seconds: f64) -> f64 {
        self.first() + (seconds - self.cue.start) * self.cue.speed
    }

    /// The inverse of `own_time`.
    pub(super) fn outer_time(&self, seconds: f64) -> f64 {
        self.cue.start + (seconds - self.first()) / self.cue.speed
    }

    pub(super) fn write<V: Value>(&self, moment: ClipTime, channels: &[Channel], values: &mut [V]) {
        if moment.local + moment.tolerance < self.cue.start {
            return;
        }
        let (mut seconds, mut moment) = (self.own_time(moment.local), moment);
        moment.tolerance *= self.cue.speed;
        if let Some(last) = self.last()
            && self.cue.retimes()
            && seconds + moment.tolerance >= last
        {
            (seconds, moment.ending) = (last, true);
        }
        // Each pass starts from the end of the one before, as the steps of a sequence do.
        let finished = self.pass_at(seconds + moment.margin());
        self.write_passes(finished, channels, values);
        let within = seconds - finished as f64 * self.clip.cycle();
        self.clip.write(moment.for_member(within), channels, values);
    }

    /// Writes the end of this many passes, without replaying each of very many.
    fn write_passes<V: Value>(&self, passes: u64, channels: &[Channel], values: &mut [V]) {
        if passes < MIN_INTERVAL as u64 {
            return (0..passes).for_each(|_| self.clip.write_end(channels, values));
        }
        let effects = self.effects.get_or_init(|| {
            let mut effects = vec![Effect::NONE; channels.len()];
            self.clip.write_end(channels, &mut effects);
            let effects = effects.into_iter().enumerate();
            effects
                .filter(|&(_, effect)| effect != Effect::NONE)
                .collect()
        });
        for &(index, effect) in effects {
            values[index] = values[index].after(effect.repeated(passes));
        }
    }
}
