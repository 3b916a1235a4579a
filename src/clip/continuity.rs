//! Unwraps captured angles into continuous curves, for files that other programs interpolate.
//!
//! A capture's rows wrap at 180 degrees and flip near gimbal lock. No pose changes here: only
//! which of the equivalent angles stand for it, so that 178, -178 is written as 178, 182.

use std::collections::{BTreeMap, BTreeSet};

use super::{Clip, Entry};
use crate::figure::{ChannelId, EulerAngles, Pose, nearest_angle};

/// Euler angles have flipped if the other triple for the same rotation is within this many degrees
/// of the previous frame's.
const FLIP_DEGREES: f64 = 60.0;

/// Unwraps the angles of a clip that are interpolated along the shortest arc.
#[derive(Clone, Default)]
pub(crate) struct Unwrapper {
    /// The indices of those angles in a pose's values.
    angles: BTreeSet<usize>,
    /// Those that form Euler angles, keyed by the index of the first of the three.
    triples: BTreeMap<usize, EulerAngles>,
}

impl Unwrapper {
    pub(crate) fn of(clip: &Clip) -> Self {
        let (figure, mut found) = (&clip.figure, Self::default());
        for entry in Clip::nested_entries([clip]) {
            let recording = match entry {
                Entry::Recording(recording) => recording,
                // A curve's angles are continuous already, and they too take the shortest arc.
                Entry::Curve(curve) if curve.is_rotation() => {
                    found
                        .angles
                        .extend(curve.channels.iter().map(|id| id.index()));
                    continue;
                }
                _ => continue,
            };
            // Leaders are left alone: adding 360 degrees to one could move its follower.
            let wrapping = recording
                .channels()
                .iter()
                .enumerate()
                .filter(|&(column, &id)| !figure.is_leader(id) && recording.wraps(column, figure));
            found.angles.extend(wrapping.map(|(_, id)| id.index()));
            for (triple, _) in recording.rotations(figure) {
                found.angles.extend(triple.channels().map(|id| id.index()));
                found.triples.insert(triple.first, triple);
            }
        }
        found
    }

    pub(crate) fn unwraps(&self, channel: ChannelId) -> bool {
        self.angles.contains(&channel.index())
    }

    /// Replaces the angles of `pose` by the equivalent ones that continue from `previous`.
    pub(crate) fn continue_from(&self, previous: &Pose, pose: &mut Pose) {
        let previous = previous.values();
        pose.change(|_, values| {
            for &index in &self.angles {
                values[index] = nearest_angle(values[index], previous[index]);
            }
            for triple in self.triples.values() {
                let (before, now) = (triple.read(previous), triple.read(values));
                let alternate = triple.axes.alternate(now, before);
                if alternate.distance(before) < now.distance(before).min(FLIP_DEGREES) {
                    triple.write(alternate, values);
                }
            }
        });
    }
}
