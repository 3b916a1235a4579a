//! Writes one clip as a glTF animation, with a linear key on every frame for whatever moves.

use std::collections::HashMap;

use glam::Vec4;
use serde_json::json;

use super::document::{GlbBuilder, Purpose};
use super::{PROPERTIES, numbers_of};
use crate::clip::SAME_FRAME;
use crate::figure::{Motion, Pose, Segment, Trs};
use crate::file::{Progress, WriteError};
use crate::format::writing::each_pose;
use crate::scene::Sampler;

/// Players interpolate along the shortest arc, so a rotation of more degrees needs extra keys.
const MAX_STEP_DEGREES: f64 = 90.0;
/// The limit on the keys from one frame to the next.
const MAX_SUBDIVISIONS: f64 = 64.0;

/// A glTF node that channels move.
pub(super) struct AnimatedNode {
    node: usize,
    segment: Segment,
    /// The node's translation, rotation and scale when no animation plays.
    still: [[f32; 4]; 3],
}

impl AnimatedNode {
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
struct AnimationBuilder<'a> {
    animated_nodes: &'a [AnimatedNode],
    times: Vec<f32>,
    /// The values of each property of each node. A track that is constant so far has just one.
    tracks: Vec<[Vec<[f32; 4]>; 3]>,
    /// How many tracks are not constant.
    changing: u64,
}

pub(super) fn add(
    document: &mut GlbBuilder,
    clip: &Sampler,
    animated_nodes: &[AnimatedNode],
    progress: &mut Progress,
) -> Result<(), WriteError> {
    let mut builder = AnimationBuilder {
        animated_nodes,
        times: Vec::new(),
        tracks: vec![Default::default(); animated_nodes.len()],
        changing: 0,
    };
    let mut last = (0.0, clip.pose_at(0.0));
    let mut add_keys = |seconds: f64, pose: &Pose| {
        let seconds = seconds.min(clip.seconds);
        for between in times_between(clip, (last.0, &last.1), (seconds, pose)) {
            builder.push(between, &clip.pose_at(between));
        }
        builder.push(seconds, pose);
        last = (seconds, pose.clone());
        let count = clip.count.max(builder.times.len() as u64);
        document.check_size_limit(count.saturating_mul(4 + 16 * builder.changing))
    };
    each_pose(clip, progress, &mut add_keys)?;
    if clip.is_cycle {
        // Add the key that closes the loop, which would otherwise be one frame short.
        add_keys(clip.seconds, &clip.pose_at(clip.seconds))?;
    }
    builder.finish(document, clip.scene.clip().map_or("", |clip| clip.name()))
}

/// The times of the extra keys that a fast rotation between two frames needs.
fn times_between(clip: &Sampler, from: (f64, &Pose), to: (f64, &Pose)) -> Vec<f64> {
    let figure = clip.scene.figure();
    let largest_rotation = |pose: &Pose| {
        let turns = figure
            .channels()
            .filter(|&id| figure[id].motion() == Motion::Rotate);
        let steps = turns.map(|id| (id, (pose.get(id) - from.1.get(id)).abs()));
        // A player takes the shortest arc, which is right for a captured angle.
        let too_large =
            steps.filter(|&(id, step)| step > MAX_STEP_DEGREES && !clip.takes_shortest_arc(id));
        too_large.map(|(_, step)| step).fold(0.0, f64::max)
    };
    if largest_rotation(to.1) <= MAX_STEP_DEGREES {
        return Vec::new();
    }
    // Sample just before the frame, so that a jump on it, as from 360 to 0 in a loop, is ignored.
    let degrees = largest_rotation(&clip.pose_at(to.0 - 10.0 * SAME_FRAME / clip.scene.fps()));
    let pieces = (degrees / MAX_STEP_DEGREES).ceil().min(MAX_SUBDIVISIONS);
    (1..pieces as u32)
        .map(|piece| from.0 + (to.0 - from.0) * f64::from(piece) / pieces)
        .collect()
}

impl AnimationBuilder<'_> {
    fn push(&mut self, seconds: f64, pose: &Pose) {
        // Times must increase strictly, even as `f32`.
        if self.times.last() >= Some(&(seconds as f32)) {
            return;
        }
        let local_matrices = pose.local_matrices();
        for (animated, tracks) in self.animated_nodes.iter().zip(&mut self.tracks) {
            let mut numbers = numbers_of(animated.segment.in_pose(pose, &local_matrices));
            // q and -q are the same rotation, but some players interpolate the long way between
            // them.
            let before = Vec4::from(*tracks[1].last().unwrap_or(&animated.still[1]));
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

    fn finish(mut self, document: &mut GlbBuilder, name: &str) -> Result<(), WriteError> {
        let mut ends = vec![0.0, self.times[self.times.len() - 1]];
        ends.dedup();
        let (mut inputs, mut samplers, mut channels) = (HashMap::new(), Vec::new(), Vec::new());
        for (animated, tracks) in self.animated_nodes.iter().zip(&mut self.tracks) {
            for (index, (property, width)) in PROPERTIES.into_iter().enumerate() {
                let mut values = std::mem::take(&mut tracks[index]);
                // An animation needs a track, even if nothing moves.
                let is_needed = self.changing == 0 && channels.is_empty();
                if values == [animated.still[index]] && !is_needed {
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
                let target = json!({ "node": animated.node, "path": property });
                channels.push(json!({ "sampler": samplers.len(), "target": target }));
                samplers.push(json!({ "input": input, "output": output }));
            }
        }
        let animation = json!({ "name": name, "samplers": samplers, "channels": channels });
        document.add("animations", animation);
        Ok(())
    }
}
