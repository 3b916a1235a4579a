//! The things that a clip is made of, and the values that each writes at a moment.

use super::sweep::Swing;
use super::{Clip, Moment, Recording};
use crate::figure::{Channel, ChannelId};

#[derive(Debug)]
pub(crate) enum Layer {
    Keys(Keys),
    Sweep(Swing),
    Recording(Recording),
    /// One cycle of each in turn.
    Sequence(Vec<Clip>),
    /// A clip on its own cycle, from `start` seconds on.
    Together {
        clip: Clip,
        start: f64,
    },
}

/// Linear keys on one channel.
#[derive(Clone, Debug)]
pub(crate) struct Keys {
    pub(crate) channel: ChannelId,
    /// Pairs of seconds and value, never empty. Times never fall.
    pub(crate) points: Vec<(f64, f64)>,
    pub(crate) from: KeysFrom,
}

/// What keys make of the value that earlier steps and layers left on their channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeysFrom {
    /// They replace it.
    Zero,
    /// They add to it.
    Offset,
    /// It stands in for the first key's value.
    Current,
}

impl Layer {
    pub(super) fn write(&self, moment: Moment, channels: &[Channel], values: &mut [f64]) {
        let Moment {
            elapsed,
            local,
            slack,
            ..
        } = moment;
        match self {
            Self::Keys(keys) => {
                let index = keys.channel.index();
                values[index] = channels[index].clamp(keys.value(local, slack, values[index]));
            }
            Self::Sweep(swing) => values[swing.channel.index()] = swing.value(elapsed),
            Self::Recording(recording) => recording.write(local, slack, channels, values),
            Self::Sequence(steps) => {
                let mut start = 0.0;
                for step in steps {
                    if local + slack < start + step.cycle() {
                        return step.write(moment.for_member(local - start), channels, values);
                    }
                    let end = Moment {
                        ending: true,
                        ..moment.for_member(step.cycle())
                    };
                    step.write(end, channels, values);
                    start += step.cycle();
                }
            }
            Self::Together { clip, start } => {
                if local + slack >= *start {
                    clip.write(moment.for_member(local - start), channels, values);
                }
            }
        }
    }

    /// The clips directly inside this layer.
    pub(crate) fn members(&self) -> &[Clip] {
        match self {
            Self::Sequence(steps) => steps,
            Self::Together { clip, .. } => std::slice::from_ref(clip),
            Self::Keys(_) | Self::Sweep(_) | Self::Recording(_) => &[],
        }
    }
}

impl Keys {
    fn value(&self, seconds: f64, slack: f64, current: f64) -> f64 {
        let value_of = |key: usize| match self.from {
            KeysFrom::Current if key == 0 => current,
            KeysFrom::Offset => current + self.points[key].1,
            KeysFrom::Zero | KeysFrom::Current => self.points[key].1,
        };
        let (key, share) = locate(self.points.len(), |key| self.points[key].0, seconds, slack);
        if share == 0.0 {
            value_of(key)
        } else {
            value_of(key) + (value_of(key + 1) - value_of(key)) * share
        }
    }
}

/// The last of `count` keys at or before `seconds`, and how far it is from there to the next.
/// The share is exactly 0 on a key, before the first and after the last.
pub(super) fn locate(
    count: usize,
    time_of: impl Fn(usize) -> f64,
    seconds: f64,
    slack: f64,
) -> (usize, f64) {
    let (mut key, mut later) = (0, count);
    while later - key > 1 {
        let middle = key.midpoint(later);
        if time_of(middle) <= seconds + slack {
            key = middle
        } else {
            later = middle
        }
    }
    if later == count || seconds <= time_of(key) + slack {
        return (key, 0.0);
    }
    (
        key,
        (seconds - time_of(key)) / (time_of(later) - time_of(key)),
    )
}
