//! One clip as a glTF animation: a linear key on every frame, for whatever moves.

use std::collections::HashMap;

use glam::Vec4;
use serde_json::json;

use super::document::{Document, Purpose};
use super::{PROPERTIES, numbers_of};
use crate::clip::SAME_FRAME;
use crate::figure::{Motion, Pose, Segment, Trs};
use crate::file::{Progress, WriteError};
use crate::format::writing::each_pose;
use crate::scene::Sampler;

/// Players take the shortest way between two rotations, so a larger turn gets keys in between.
const LARGEST_TURN: f64 = 90.0;
/// The most keys from one frame to the next.
const MOST_PIECES: f64 = 64.0;

/// A glTF node that channels move.
pub(super) struct Mover {
    node: usize,
    segment: Segment,
    /// What the node has when no animation plays.
    still: [[f32; 4]; 3],
}

impl Mover {
    pub(super) fn new(node: usize, segment: Segment, still: Trs) -> Self {
        let still = numbers_of(still);
        Self {
            node,
            segment,
            still,
        }
    }
}

/// The keys of one clip so far.
struct Curves<'a> {
    movers: &'a [Mover],
    times: Vec<f32>,
    /// The values of each property of each mover. One that has not changed yet holds just one.
    tracks: Vec<[Vec<[f32; 4]>; 3]>,
    /// How many tracks have changed.
    changing: u64,
}

pub(super) fn add(
    document: &mut Document,
    clip: &Sampler,
    movers: &[Mover],
    progress: &mut Progress,
) -> Result<(), WriteError> {
    let mut curves = Curves {
        movers,
        times: Vec::new(),
        tracks: vec![Default::default(); movers.len()],
        changing: 0,
    };
    let mut last = (0.0, clip.pose_at(0.0));
    let mut reach = |seconds: f64, pose: &Pose| {
        let seconds = seconds.min(clip.seconds);
        for between in moments_between(clip, (last.0, &last.1), (seconds, pose)) {
            curves.push(between, &clip.pose_at(between));
        }
        curves.push(seconds, pose);
        last = (seconds, pose.clone());
        let count = clip.count.max(curves.times.len() as u64);
        document.check_limits(count.saturating_mul(4 + 16 * curves.changing))
    };
    each_pose(clip, progress, &mut reach)?;
    if clip.is_cycle {
        // The key that closes the loop, without which it would be a frame short.
        reach(clip.seconds, &clip.pose_at(clip.seconds))?;
    }
    curves.finish(document, clip.scene.clip().map_or("", |clip| clip.name()))
}

/// The extra keys that a fast turn between two frames needs.
fn moments_between(clip: &Sampler, from: (f64, &Pose), to: (f64, &Pose)) -> Vec<f64> {
    let figure = clip.scene.figure();
    let largest_turn = |pose: &Pose| {
        let turns = figure.channels();
        (turns.filter(|&id| figure[id].motion() == Motion::Rotate))
            .map(|id| (pose.get(id) - from.1.get(id)).abs())
            .fold(0.0, f64::max)
    };
    if clip.has_wrapping_angles() || largest_turn(to.1) <= LARGEST_TURN {
        return Vec::new();
    }
    // Just before the frame, so that a jump on it, such as a loop's from 360 to 0, is no turn.
    let turn = largest_turn(&clip.pose_at(to.0 - 10.0 * SAME_FRAME / clip.scene.fps()));
    let pieces = (turn / LARGEST_TURN).ceil().min(MOST_PIECES);
    (1..pieces as u32)
        .map(|piece| from.0 + (to.0 - from.0) * f64::from(piece) / pieces)
        .collect()
}

impl Curves<'_> {
    fn push(&mut self, seconds: f64, pose: &Pose) {
        // Times must rise, also once they are narrowed.
        if self.times.last() >= Some(&(seconds as f32)) {
            return;
        }
        for (mover, tracks) in self.movers.iter().zip(&mut self.tracks) {
            let mut numbers = numbers_of(mover.segment.in_pose(pose));
            // q and -q are one rotation, but some players go the long way from one to the other.
            let before = Vec4::from(*tracks[1].last().unwrap_or(&mover.still[1]));
            if before.dot(numbers[1].into()) < 0.0 {
                numbers[1] = numbers[1].map(|number| -number);
            }
            for (track, value) in tracks.iter_mut().zip(numbers) {
                if let [only] = track[..] {
                    if only == value {
                        continue;
                    }
                    track.resize(self.times.len(), only);
                    self.changing += 1;
                }
                track.push(value);
            }
        }
        self.times.push(seconds as f32);
    }

    fn finish(mut self, document: &mut Document, name: &str) -> Result<(), WriteError> {
        let mut ends = vec![0.0, self.times[self.times.len() - 1]];
        ends.dedup();
        let (mut inputs, mut samplers, mut channels) = (HashMap::new(), Vec::new(), Vec::new());
        for (mover, tracks) in self.movers.iter().zip(&mut self.tracks) {
            for (index, (property, width)) in PROPERTIES.into_iter().enumerate() {
                let mut values = std::mem::take(&mut tracks[index]);
                // An animation needs a track, even if nothing moves.
                let is_needed = self.changing == 0 && channels.is_empty();
                if values == [mover.still[index]] && !is_needed {
                    continue;
                }
                let times = if values.len() == 1 {
                    &ends
                } else {
                    &self.times
                };
                values.resize(times.len(), values[0]);
                let input = match inputs.get(&times.len()) {
                    Some(&input) => input,
                    None => document.floats(times, 1, Purpose::Other)?,
                };
                inputs.insert(times.len(), input);
                let numbers = values.iter().flat_map(|value| &value[..width]);
                let numbers: Vec<f32> = numbers.copied().collect();
                let output = document.floats(&numbers, width, Purpose::Other)?;
                let target = json!({ "node": mover.node, "path": property });
                channels.push(json!({ "sampler": samplers.len(), "target": target }));
                samplers.push(json!({ "input": input, "output": output }));
            }
        }
        let animation = json!({ "name": name, "samplers": samplers, "channels": channels });
        document.add("animations", animation);
        Ok(())
    }
}
