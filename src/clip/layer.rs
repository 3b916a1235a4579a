//! The layers of a clip, and the channel values that each one writes at a given time.

use super::recording::RecordingLayer;
use super::sequence::Sequence;
use super::sweep::SweepLayer;
use super::value::{Effect, Value};
use super::{Clip, ClipTime, Curve, Keys, Member};
use crate::figure::Channel;

#[derive(Debug)]
pub(super) enum Layer {
    Keys(Keys),
    Sweep(SweepLayer),
    Recording(RecordingLayer),
    Curve(Curve),
    Sequence(Sequence),
    /// A clip on its own cycle.
    Together(Member),
}

impl Layer {
    pub(super) fn write<V: Value>(&self, moment: ClipTime, channels: &[Channel], values: &mut [V]) {
        let ClipTime {
            elapsed,
            local,
            tolerance,
            ..
        } = moment;
        match self {
            Self::Keys(keys) => {
                let index = keys.channel.index();
                values[index] = values[index].keyed(keys, local, tolerance, &channels[index]);
            }
            Self::Sweep(sweep_layer) => {
                values[sweep_layer.channel.index()] = V::constant(sweep_layer.value(elapsed))
            }
            Self::Recording(layer) => {
                V::record(layer, local, tolerance, values);
                for (id, stride) in layer.recording.strides() {
                    values[id.index()] =
                        values[id.index()].after(Effect::adding(moment.cycles * stride));
                }
            }
            Self::Curve(curve) => curve.write(local, tolerance, |index, value| {
                values[index] = V::constant(value)
            }),
            Self::Sequence(sequence) => sequence.write(moment, channels, values),
            Self::Together(member) => member.write(moment, channels, values),
        }
    }

    /// Whether each cycle of it starts where the last one ended.
    pub(super) fn travels(&self) -> bool {
        matches!(self, Self::Recording(layer) if layer.recording.strides().next().is_some())
    }

    /// The clips directly inside this layer.
    pub(super) fn members(&self) -> &[Clip] {
        match self {
            Self::Sequence(sequence) => &sequence.steps,
            Self::Together(member) => std::slice::from_ref(&member.clip),
            Self::Keys(_) | Self::Sweep(_) | Self::Recording(_) | Self::Curve(_) => &[],
        }
    }
}
