//! Writes one clip as a glTF animation, with a linear key on every frame on which a node moves.

use std::collections::hash_map::{Entry, HashMap};

use glam::{Mat4, Vec4};
use serde_json::{Value, json};

use super::document::{GlbBuilder, Purpose};

use crate::clip::{Interpolation, SAME_FRAME};
use crate::figure::{ChannelId, Figure, Motion, NodeId, Pose, Segment, Trs};
use crate::file::{Progress, WriteError};
use crate::scene::{Change, Sampler};
use crate::shape::Bone;

/// The transform properties of a glTF node and their widths, in the order of [`numbers_of`].
pub(super) const PROPERTIES: [(&str, usize); 3] =
    [("translation", 3), ("rotation", 4), ("scale", 3)];
/// Players interpolate along the shortest arc, so a rotation of more degrees needs extra keys.
const MAX_STEP_DEGREES: f64 = 90.0;
/// The limit on the keys from one frame to the next.
const MAX_SUBDIVISIONS: f64 = 64.0;
/// A key's time and value.
const BYTES_PER_KEY: u64 = 20;

/// What gives a glTF node its transform.
pub(super) enum Driver {
    Segment(Segment),
    Bone(Bone),
}

impl Driver {
    pub(super) fn in_pose(&self, pose: &Pose, local_matrix: impl FnOnce(NodeId) -> Mat4) -> Trs {
        match self {
            Self::Segment(segment) => segment.in_pose(pose, local_matrix),
            Self::Bone(bone) => pose.bone_frame(bone),
        }
    }
}

/// A glTF node that channels move.
struct AnimatedNode {
    node: usize,
    driver: Driver,
    /// The node's translation, rotation and scale when no animation plays.
    still: [[f32; 4]; 3],
}

#[derive(Default)]
pub(super) struct AnimatedNodes {
    nodes: Vec<AnimatedNode>,
    /// For each channel, the indices in `nodes` of those that it moves.
    moved_by: HashMap<ChannelId, Vec<usize>>,
    /// Each glTF node that has morph targets, with their channels and their weights when no animation plays.
    morphed: Vec<(usize, Vec<(ChannelId, f32)>)>,
}

impl AnimatedNodes {
    /// Adds the glTF node with the index `node`, if anything can move it.
    pub(super) fn add(&mut self, node: usize, driver: Driver, still: Trs, figure: &Figure) {
        let channels = match &driver {
            Driver::Segment(segment) => segment.channels.clone(),
            Driver::Bone(bone) => figure[figure.tip_of(bone)].channels().collect(),
        };
        for &channel in &channels {
            self.moved_by
                .entry(channel)
                .or_default()
                .push(self.nodes.len());
        }
        if !channels.is_empty() {
            self.nodes.push(AnimatedNode {
                node,
                driver,
                still: numbers_of(still),
            });
        }
    }

    pub(super) fn add_morphs(&mut self, node: usize, morphs: Vec<(ChannelId, f32)>) {
        self.morphed
            .extend((!morphs.is_empty()).then_some((node, morphs)));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.morphed.is_empty()
    }

    /// The glTF node whose first morph weight is `channel`.
    pub(super) fn morphed_by(&self, channel: ChannelId) -> Option<usize> {
        self.morphed
            .iter()
            .find(|(_, morphs)| morphs[0].0 == channel)
            .map(|&(node, _)| node)
    }

    /// The glTF node that `channel` moves, if it moves no other, and what comes before its channels.
    pub(super) fn only_segment_of(&self, channel: ChannelId) -> Option<(usize, Trs)> {
        let &[index] = self.moved_by.get(&channel)?.as_slice() else {
            return None;
        };
        let AnimatedNode {
            node,
            driver: Driver::Segment(segment),
            ..
        } = &self.nodes[index]
        else {
            return None;
        };
        Some((*node, segment.fixed))
    }

    fn changed_by(&self, changes: &[Change]) -> Vec<usize> {
        let mut changed: Vec<usize> = changes
            .iter()
            .filter_map(|change| self.moved_by.get(&change.channel))
            .flatten()
            .copied()
            .collect();
        changed.sort_unstable();
        changed.dedup();
        changed
    }
}

/// The keys of one property of one node, each with the index of its time. Between two that are not
/// neighbours in time, the value stays the same.
#[derive(Clone, Default)]
struct Track(Vec<(u32, [f32; 4])>);

impl Track {
    fn set(&mut self, index: u32, value: [f32; 4]) {
        if self.0.last().is_none_or(|&(_, last)| last != value) {
            self.hold_until(index.saturating_sub(1));
            self.0.push((index, value));
        }
    }

    fn hold_until(&mut self, index: u32) {
        if let Some(&(_, value)) = self.0.last().filter(|(last, _)| *last < index) {
            self.0.push((index, value));
        }
    }

    /// The keys up to the time `last`. A track that has most of the times gets them all, so that it
    /// can share its list of times with others.
    fn finished(mut self, last: u32) -> Vec<(u32, [f32; 4])> {
        let is_dense = self.0.len() > (last as usize / 2).max(1);
        self.hold_until(last);
        if !is_dense {
            return self.0;
        }
        let held = self
            .0
            .windows(2)
            .flat_map(|pair| (pair[0].0..pair[1].0).map(|index| (index, pair[0].1)));
        held.chain(self.0.last().copied()).collect()
    }
}

/// The keys of one clip so far.
struct AnimationBuilder<'a> {
    animated: &'a AnimatedNodes,
    times: Vec<f32>,
    tracks: Vec<[Track; 3]>,
    /// For each node that has morph targets, their weights at each time.
    weights: Vec<Vec<f32>>,
    keys: u64,
}

pub(super) fn add(
    document: &mut GlbBuilder,
    clip: &Sampler,
    animated: &AnimatedNodes,
    progress: &mut Progress,
) -> Result<(), WriteError> {
    let mut builder = AnimationBuilder {
        animated,
        weights: vec![Vec::new(); animated.morphed.len()],
        times: Vec::new(),
        tracks: vec![Default::default(); animated.nodes.len()],
        keys: 0,
    };
    // The nodes that have changed since the last keys were added. At first that is all of them.
    let (mut changed, mut previous, mut done) = (Vec::from_iter(0..animated.nodes.len()), 0.0, 0);
    clip.each_change(|seconds, pose, changes| {
        changed.extend(animated.changed_by(changes));
        for between in times_between(clip, [previous, seconds], pose, changes) {
            builder.push(between, &clip.pose_at(between), &changed);
        }
        if builder.push(seconds, pose, &changed) {
            changed.clear();
        }
        (previous, done) = (seconds, done + 1);
        // After a fair sample, refuse early what would be too large in the end.
        let expected = builder.keys.saturating_mul(if done > 1000 {
            (clip.count / done).max(1)
        } else {
            1
        });
        document.check_size_limit(expected.saturating_mul(BYTES_PER_KEY).max(4 * clip.count))?;
        if done <= clip.count {
            progress.step()
        } else {
            Ok(())
        }
    })?;
    builder.finish(document, clip.scene.clip().map_or("", |clip| clip.name()))
}

/// The times of the extra keys that a fast rotation between two frames needs. `pose` is the second.
fn times_between(
    clip: &Sampler,
    [from, to]: [f64; 2],
    pose: &Pose,
    changes: &[Change],
) -> Vec<f64> {
    // A player takes the shortest arc, which is right for a captured angle.
    let is_too_large = |change: &&Change| {
        change.by.abs() > MAX_STEP_DEGREES
            && pose.figure()[change.channel].motion() == Motion::Rotate
            && !clip.takes_shortest_arc(change.channel)
    };
    if !changes.iter().any(|change| is_too_large(&change)) {
        return Vec::new();
    }
    // Sample just before the frame, so that a jump on it, as from 360 to 0 in a loop, is ignored.
    let before = clip.pose_at(to - 10.0 * SAME_FRAME / clip.scene.fps());
    let turned =
        |&Change { channel, by }: &Change| (before.get(channel) - pose.get(channel) + by).abs();
    let degrees = changes
        .iter()
        .filter(is_too_large)
        .map(turned)
        .fold(0.0, f64::max);
    let pieces = (degrees / MAX_STEP_DEGREES).ceil().min(MAX_SUBDIVISIONS);
    (1..pieces as u32)
        .map(|piece| from + (to - from) * f64::from(piece) / pieces)
        .collect()
}

impl AnimationBuilder<'_> {
    /// Adds keys for the `changed` nodes. Returns false if it cannot, since times must increase
    /// strictly, even as `f32`.
    fn push(&mut self, seconds: f64, pose: &Pose, changed: &[usize]) -> bool {
        if self.times.last() >= Some(&(seconds as f32)) {
            return false;
        }
        // For more than a few nodes, it is faster to compute all local matrices at once.
        let all = (8 * changed.len() > pose.figure().nodes().len()).then(|| pose.local_matrices());
        let local_matrix = |node: NodeId| {
            all.as_ref()
                .map_or_else(|| pose.local_matrix(node), |all| all[node.index()])
        };
        for &index in changed {
            let (animated, tracks) = (&self.animated.nodes[index], &mut self.tracks[index]);
            let mut numbers = numbers_of(animated.driver.in_pose(pose, local_matrix));
            // q and -q are the same rotation, but some players interpolate the long way between
            // them.
            let before = tracks[1]
                .0
                .last()
                .map_or(animated.still[1], |&(_, value)| value);
            if Vec4::from(before).dot(numbers[1].into()) < 0.0 {
                numbers[1] = numbers[1].map(|number| -number);
            }
            for (track, value) in tracks.iter_mut().zip(numbers) {
                let had = track.0.len();
                track.set(self.times.len() as u32, value);
                self.keys += (track.0.len() - had) as u64;
            }
        }
        for ((_, morphs), weights) in self.animated.morphed.iter().zip(&mut self.weights) {
            weights.extend(morphs.iter().map(|&(channel, _)| pose.get(channel) as f32));
            self.keys += morphs.len() as u64 / 4;
        }
        self.times.push(seconds as f32);
        true
    }

    fn finish(self, document: &mut GlbBuilder, name: &str) -> Result<(), WriteError> {
        // An animation needs a track, even if nothing moves: a node's, or else one of weights.
        let changed_weights: Vec<_> = self
            .animated
            .morphed
            .iter()
            .zip(&self.weights)
            .filter(|((_, morphs), weights)| {
                let stills = morphs.iter().map(|(_, still)| still).cycle();
                self.tracks.is_empty()
                    || weights
                        .iter()
                        .zip(stills)
                        .any(|(weight, still)| weight != still)
            })
            .collect();
        let moves = !changed_weights.is_empty()
            || self.tracks.iter().flatten().any(|track| track.0.len() > 1);
        let mut samplers = Samplers::default();
        for (animated, tracks) in self.animated.nodes.iter().zip(self.tracks) {
            for (((property, width), track), still) in
                PROPERTIES.into_iter().zip(tracks).zip(animated.still)
            {
                let is_needed = !moves && samplers.channels.is_empty();
                if track.0 == [(0, still)] && !is_needed {
                    continue;
                }
                let keys = track.finished(self.times.len() as u32 - 1);
                let numbers: Vec<f32> = keys
                    .iter()
                    .flat_map(|(_, value)| &value[..width])
                    .copied()
                    .collect();
                let times = keys.iter().map(|&(index, _)| self.times[index as usize]);
                samplers.add(
                    document,
                    (animated.node, property),
                    Interpolation::Linear,
                    times,
                    &numbers,
                )?;
            }
        }
        for ((node, _), weights) in changed_weights {
            samplers.add(
                document,
                (*node, "weights"),
                Interpolation::Linear,
                self.times.iter().copied(),
                weights,
            )?;
        }
        samplers.finish(document, name);
        Ok(())
    }
}

/// The samplers and the channels of one animation.
#[derive(Default)]
pub(super) struct Samplers {
    /// The accessor of each list of times, by their bits.
    inputs: HashMap<Vec<u32>, usize>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl Samplers {
    pub(super) fn add(
        &mut self,
        document: &mut GlbBuilder,
        (node, property): (usize, &str),
        interpolation: Interpolation,
        times: impl Iterator<Item = f32>,
        values: &[f32],
    ) -> Result<(), WriteError> {
        let input = match self.inputs.entry(times.map(f32::to_bits).collect()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let accessor =
                    document.floats(bytemuck::cast_slice(new.key()), 1, Purpose::Other)?;
                *new.insert(accessor)
            }
        };
        let width = PROPERTIES
            .iter()
            .find(|(own, _)| *own == property)
            .map_or(1, |&(_, width)| width);
        let mut sampler =
            json!({ "input": input, "output": document.floats(values, width, Purpose::Other)? });
        match interpolation {
            Interpolation::Linear => {}
            Interpolation::Step => sampler["interpolation"] = "STEP".into(),
            Interpolation::Cubic => sampler["interpolation"] = "CUBICSPLINE".into(),
        }
        self.channels.push(
            json!({ "sampler": self.samplers.len(), "target": { "node": node, "path": property } }),
        );
        self.samplers.push(sampler);
        Ok(())
    }

    pub(super) fn finish(self, document: &mut GlbBuilder, name: &str) {
        document.add(
            "animations",
            json!({ "name": name, "samplers": self.samplers, "channels": self.channels }),
        );
    }
}

/// Translation, rotation and scale as glTF stores them, each padded to four numbers.
pub(super) fn numbers_of(trs: Trs) -> [[f32; 4]; 3] {
    [
        trs.translation.as_vec3().extend(0.0).to_array(),
        trs.rotation.normalize().as_quat().to_array(),
        trs.scale.as_vec3().extend(0.0).to_array(),
    ]
}
