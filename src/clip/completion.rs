//! Which clips and steps finish within a span of time.
//!
//! A span excludes its start and includes its end, so consecutive spans report each completion
//! once, however many frames they skip.

use std::sync::Arc;

use super::{Clip, Layer, Member, Repeat};

/// A clip, a cycle of one, or a step of a sequence has finished.
#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    name: Arc<str>,
    seconds: f64,
}

impl Completion {
    /// The name of the clip that finished.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// When it finished, in seconds since frame 0 of the clip that is playing.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }
}

impl Clip {
    /// Everything that finishes after `after` and no later than `until` seconds, in order.
    /// A step comes before the sequence that it ends.
    pub(super) fn completions(&self, after: f64, until: f64) -> Vec<Completion> {
        let mut found = Vec::new();
        let tolerance = super::SAME_FRAME / self.fps();
        self.find_completions(
            Span {
                after: after + tolerance,
                until: until + tolerance,
                stop: f64::INFINITY,
                tolerance,
            },
            0.0,
            false,
            &mut found,
        );
        found.sort_by(|a, b| {
            (a.seconds / tolerance)
                .round()
                .total_cmp(&(b.seconds / tolerance).round())
        });
        found
    }

    /// Searches a clip that began at `start`. A step of a sequence stops after one cycle.
    fn find_completions(&self, span: Span, start: f64, is_step: bool, found: &mut Vec<Completion>) {
        let span = if is_step {
            span.ending_by(start + self.cycle())
        } else {
            span
        };
        if span.until <= span.after.max(start - span.tolerance) {
            return;
        }
        let length = self.content.timing.length;
        let period = if self.content.repeat == Repeat::Bounce {
            2.0 * length
        } else {
            length
        };
        if self.content.repeat == Repeat::Once || period <= span.tolerance {
            self.find_in_layers(span, start, found);
            if is_step || !self.is_endless() {
                self.report(span, start + self.cycle(), found);
            }
            return;
        }
        let cycle_at = |seconds: f64| ((seconds - start) / period).max(0.0) as u64;
        for cycle in cycle_at(span.after)..=cycle_at(span.until) {
            // Steps finish only on the forward pass of a bounce.
            let begin = start + cycle as f64 * period;
            if begin + span.tolerance > span.stop {
                break;
            }
            self.find_in_layers(span.ending_by(begin + length), begin, found);
            self.report(span, begin + period, found);
        }
    }

    fn find_in_layers(&self, span: Span, begin: f64, found: &mut Vec<Completion>) {
        for layer in &self.content.layers {
            match layer {
                Layer::Together(member) => member.find_completions(span, begin, found),
                Layer::Sequence(sequence) => {
                    // Only the steps that overlap the span can finish in it.
                    let first = sequence.finished_by(span.after - begin - 2.0 * span.tolerance);
                    let last = sequence.finished_by(span.until - begin + 2.0 * span.tolerance);
                    for (index, step) in
                        sequence.steps.iter().enumerate().take(last + 1).skip(first)
                    {
                        step.find_completions(span, begin + sequence.start_of(index), true, found);
                    }
                }
                Layer::Keys(_) | Layer::Sweep(_) | Layer::Recording(_) | Layer::Curve(_) => {}
            }
        }
    }

    fn report(&self, span: Span, seconds: f64, found: &mut Vec<Completion>) {
        if span.after < seconds && seconds <= span.until {
            found.push(Completion {
                name: Arc::clone(&self.name),
                seconds,
            });
        }
    }
}

impl Member {
    /// Searches in its own time, for an outer clip that began at `begin`.
    fn find_completions(&self, outer: Span, begin: f64, found: &mut Vec<Completion>) {
        let mut span = Span {
            after: self.own_time(outer.after - begin),
            until: self.own_time(outer.until - begin),
            stop: self.own_time(outer.stop - begin),
            tolerance: outer.tolerance * self.cue.speed,
        };
        if self.first() > 0.0 {
            span.after = span.after.max(self.first() + span.tolerance);
        }
        span = self.last().map_or(span, |last| span.ending_by(last));
        let known = found.len();
        for pass in self.pass_at(span.after)..=self.pass_at(span.until) {
            let start = pass as f64 * self.clip.cycle();
            self.clip.find_completions(span, start, false, found);
        }
        for completion in &mut found[known..] {
            completion.seconds = begin + self.outer_time(completion.seconds);
        }
    }
}

#[derive(Clone, Copy)]
struct Span {
    after: f64,
    until: f64,
    /// When the enclosing step or cycle ends. No new cycle begins after that.
    stop: f64,
    tolerance: f64,
}

impl Span {
    fn ending_by(self, seconds: f64) -> Self {
        Self {
            until: self.until.min(seconds + self.tolerance),
            stop: self.stop.min(seconds),
            ..self
        }
    }
}
