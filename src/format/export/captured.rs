//! Recorded angles, which wrap at 180 degrees and flip near gimbal lock.
//!
//! Neither shows while frames are played one by one, but either becomes a spin once something
//! interpolates. Keyed angles mean what they say, so that 0 to 360 stays a whole turn.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use glam::DVec3;

use super::euler::{EulerAxes, twin, unwrapped, unwrapped_angle};
use crate::clip::{Clip, Layer, SAME_FRAME};
use crate::figure::{ChannelId, Motion, Pose};
use crate::scene::Scene;

/// A table with times is a capture from this many rows a second; a sparser one is keys.
const SLOWEST_CAPTURE: f64 = 10.0;
/// Euler angles that change by less than this between frames can be blended one by one.
const GENTLE_DEGREES: f64 = 30.0;
/// A triple whose twin is within this of the frame before has flipped.
const FLIP_DEGREES: f64 = 60.0;

/// The angles that the clip that plays takes from recordings, by their indices in a pose.
pub(crate) struct CapturedAngles {
    all: BTreeSet<usize>,
    /// The first of each three in a row that are one joint's Euler angles.
    triples: Vec<(usize, EulerAxes)>,
}

impl CapturedAngles {
    pub(crate) fn of(scene: &Scene) -> Self {
        let figure = scene.figure();
        let mut all = scene.clip().map(recorded_channels).unwrap_or_default();
        all.retain(|&index| figure[ChannelId::at(index)].motion() == Motion::Rotate);
        // A whole turn of a leader is not a whole turn of its follower.
        for leader in figure.channels().filter_map(|id| figure.leader_of(id)) {
            all.remove(&leader.index());
        }
        let mut triples: Vec<(usize, EulerAxes)> = Vec::new();
        for &first in &all {
            let ids = [first, first + 1, first + 2].map(ChannelId::at);
            let is_triple = triples.last().is_none_or(|&(last, _)| last + 3 <= first)
                && ids.iter().all(|id| all.contains(&id.index()))
                && figure.joint_of(ids[0]) == figure.joint_of(ids[2]);
            if is_triple {
                let axes = EulerAxes::new(ids.map(|id| figure[id].axis().as_dvec3()));
                triples.extend(axes.map(|axes| (first, axes)));
            }
        }
        Self { all, triples }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// As [`Scene::apply_at`], and between two frames without a spin.
    pub(crate) fn apply_at(&self, scene: &Scene, seconds: f64, pose: &mut Pose) {
        scene.apply_at(seconds, pose);
        let frame = seconds * scene.fps();
        if !self.is_empty() && (frame - frame.round()).abs() > SAME_FRAME {
            let [before, after] = [0, 1].map(|later| scene.pose(frame as u64 + later));
            pose.change(|_, values| {
                self.blend(before.values(), after.values(), frame.fract(), values)
            });
        }
    }

    /// Mends `values`, which lie `share` of the way from the frame `before` to the frame `after`.
    fn blend(&self, before: &[f64], after: &[f64], share: f64, values: &mut [f64]) {
        for &index in &self.all {
            let (from, to) = (before[index], unwrapped_angle(after[index], before[index]));
            if to != after[index] {
                values[index] = from + (to - from) * share;
            }
        }
        for &(first, axes) in &self.triples {
            let (from, to) = (triple(before, first), triple(after, first));
            if (unwrapped(to, from) - from).abs().max_element() > GENTLE_DEGREES {
                let between = axes.rotation(from).slerp(axes.rotation(to), share);
                let angles = axes.angles(between, from);
                angles.write_to_slice(&mut values[first..]);
            }
        }
    }

    /// Respells `values`, without moving anything, so that they carry on from `previous`.
    pub(super) fn continue_from(&self, previous: &[f64], values: &mut [f64]) {
        for &index in &self.all {
            values[index] = unwrapped_angle(values[index], previous[index]);
        }
        for &(first, _) in &self.triples {
            let (near, own) = (triple(previous, first), triple(values, first));
            let other = unwrapped(twin(own), near);
            if other.distance(near) < own.distance(near).min(FLIP_DEGREES) {
                other.write_to_slice(&mut values[first..]);
            }
        }
    }
}

fn triple(values: &[f64], first: usize) -> DVec3 {
    DVec3::from_slice(&values[first..])
}

/// The index of each channel that a capture in `clip`, or in a clip inside it, moves.
fn recorded_channels(clip: &Clip) -> BTreeSet<usize> {
    let (mut channels, mut seen) = (BTreeSet::new(), HashSet::new());
    let mut waiting = vec![(clip, clip.shift)];
    while let Some((clip, shift)) = waiting.pop() {
        if !seen.insert((Arc::as_ptr(&clip.content), shift)) {
            continue;
        }
        for layer in &clip.content.layers {
            if let Layer::Recording(recording) = layer
                && (recording.times.is_empty() || clip.fps() >= SLOWEST_CAPTURE)
            {
                channels.extend(recording.columns.iter().map(|id| id.index() + shift));
            }
            let members = layer.members().iter();
            waiting.extend(members.map(|member| (member, shift + member.shift)));
        }
    }
    channels
}
