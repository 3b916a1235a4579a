//! Clips that play one after another.
//!
//! A finished step holds its end values, which may build on those of the steps before it. So that a
//! late frame need not replay them all, a long sequence keeps their effect at checkpoints.

use std::sync::OnceLock;

use super::value::{Effect, Value};
use super::{Clip, ClipTime};
use crate::figure::Channel;

/// The fewest steps from one checkpoint to the next.
pub(super) const MIN_INTERVAL: usize = 16;

#[derive(Debug)]
pub(super) struct Sequence {
    pub(super) steps: Vec<Clip>,
    /// When each step ends.
    ends: Vec<f64>,
    checkpoints: OnceLock<Checkpoints>,
}

#[derive(Debug)]
struct Checkpoints {
    /// The steps between checkpoints. It is at least the number of moving channels, so that their
    /// memory is in proportion to the steps.
    interval: usize,
    /// For each, the effect of all earlier steps on each channel that they move, by its index.
    effects: Vec<Vec<(usize, Effect)>>,
}

impl Sequence {
    pub(super) fn new(steps: Vec<Clip>) -> Self {
        let ends = steps.iter().scan(0.0, |end, step| {
            *end += step.cycle();
            Some(*end)
        });
        Self {
            ends: ends.collect(),
            steps,
            checkpoints: OnceLock::new(),
        }
    }

    /// When the step with this index starts. After the last, that is the end of the sequence.
    pub(super) fn start_of(&self, index: usize) -> f64 {
        index.checked_sub(1).map_or(0.0, |before| self.ends[before])
    }

    /// How many steps end at or before `seconds`.
    pub(super) fn finished_by(&self, seconds: f64) -> usize {
        self.ends.partition_point(|&end| end <= seconds)
    }

    pub(super) fn write<V: Value>(&self, moment: ClipTime, channels: &[Channel], values: &mut [V]) {
        let (finished, mut skipped) = (self.finished_by(moment.local + moment.tolerance), 0);
        if finished >= MIN_INTERVAL {
            let Checkpoints { interval, effects } = self
                .checkpoints
                .get_or_init(|| self.find_checkpoints(channels));
            skipped = finished / interval * interval;
            for &(index, effect) in &effects[finished / interval] {
                values[index] = values[index].after(effect);
            }
        }
        write_ends(&self.steps[skipped..finished], channels, values);
        if let Some(step) = self.steps.get(finished) {
            step.write(
                moment.for_member(moment.local - self.start_of(finished)),
                channels,
                values,
            );
        }
    }

    fn find_checkpoints(&self, channels: &[Channel]) -> Checkpoints {
        let mut effects = vec![Effect::NONE; channels.len()];
        let mut moved: Vec<usize> = Clip::nested_entries(&self.steps)
            .flat_map(|entry| entry.channels())
            .map(|id| id.index())
            .collect();
        moved.sort_unstable();
        moved.dedup();
        let interval = moved.len().max(MIN_INTERVAL);
        let after_each = self.steps.chunks_exact(interval).map(|steps| {
            write_ends(steps, channels, &mut effects);
            moved.iter().map(|&index| (index, effects[index])).collect()
        });
        Checkpoints {
            interval,
            effects: std::iter::once(Vec::new()).chain(after_each).collect(),
        }
    }
}

fn write_ends<V: Value>(steps: &[Clip], channels: &[Channel], values: &mut [V]) {
    for step in steps {
        step.write_end(channels, values);
    }
}
