//! The layers of a clip, and the channel values that each one writes at a given time.

use super::recording::RecordingLayer;
use super::sweep::SweepLayer;
use super::{Clip, ClipTime, Keys};
use crate::figure::Channel;

#[derive(Debug)]
pub(super) enum Layer {
    Keys(Keys),
    Sweep(SweepLayer),
    Recording(RecordingLayer),
    /// One cycle of each clip in turn.
    Sequence(Vec<Clip>),
    /// A clip on its own cycle, from `start` seconds on.
    Together {
        clip: Clip,
        start: f64,
    },
}

impl Layer {
    pub(super) fn write(&self, moment: ClipTime, channels: &[Channel], values: &mut [f64]) {
        let ClipTime {
            elapsed,
            local,
            tolerance,
            ..
        } = moment;
        match self {
            Self::Keys(keys) => {
                let index = keys.channel.index();
                values[index] = channels[index].clamp(keys.value(local, tolerance, values[index]));
            }
            Self::Sweep(sweep_layer) => {
                values[sweep_layer.channel.index()] = sweep_layer.value(elapsed)
            }
            Self::Recording(recording) => recording.write(local, tolerance, values),
            Self::Sequence(steps) => {
                let mut start = 0.0;
                for step in steps {
                    if local + tolerance < start + step.cycle() {
                        return step.write(moment.for_member(local - start), channels, values);
                    }
                    let end = ClipTime {
                        ending: true,
                        ..moment.for_member(step.cycle())
                    };
                    step.write(end, channels, values);
                    start += step.cycle();
                }
            }
            Self::Together { clip, start } => {
                if local + tolerance >= *start {
                    clip.write(moment.for_member(local - start), channels, values);
                }
            }
        }
    }

    /// The clips directly inside this layer.
    pub(super) fn members(&self) -> &[Clip] {
        match self {
            Self::Sequence(steps) => steps,
            Self::Together { clip, .. } => std::slice::from_ref(clip),
            Self::Keys(_) | Self::Sweep(_) | Self::Recording(_) => &[],
        }
    }
}
