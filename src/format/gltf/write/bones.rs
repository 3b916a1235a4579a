//! Finds the shapes that stretch as the figure moves, and so need a glTF node of their own.

use std::collections::HashSet;

use glam::Mat4;

use crate::clip::{Clip, Entry};
use crate::figure::{ChannelId, Motion, Pose};
use crate::scene::Scene;
use crate::shape::{Bone, Shape};

/// The `shapes` that stay as they are in `pose`, and those that stretch, each turned to lie along Y.
pub(super) fn split(
    shapes: &[Shape],
    pose: &Pose,
    varying: &HashSet<ChannelId>,
) -> (Vec<Shape>, Vec<(Bone, Shape)>) {
    let (figure, mut rigid, mut stretching) = (pose.figure(), Vec::new(), Vec::new());
    let moves = |bone: &Bone| {
        figure[figure.tip_of(bone)]
            .channels()
            .any(|id| varying.contains(&id))
    };
    for shape in shapes.iter().cloned() {
        match shape.bone.as_deref().cloned() {
            None => rigid.push(shape),
            Some(bone) if !moves(&bone) => rigid.push(shape.transformed(pose.bone_matrix(&bone))),
            Some(bone) => {
                let along_y = shape.transformed(Mat4::from_quat(bone.frame().inverse().as_quat()));
                stretching.push((bone, along_y));
            }
        }
    }
    (rigid, stretching)
}

/// The translation channels that have more than one value in the scene's clips.
pub(super) fn varying_channels(scene: &Scene) -> HashSet<ChannelId> {
    let figure = scene.figure();
    let mut varying: HashSet<ChannelId> = figure.followers().collect();
    for entry in Clip::nested_entries(scene.clips().map(|(_, clip)| clip)) {
        let varies = |&(column, id): &(usize, ChannelId)| match &entry {
            Entry::Recording(recording)
                if scene.clips().len() == 1 && figure[id].motion() == Motion::Translate =>
            {
                let mut values = recording.rows().map(|row| row[column]);
                values
                    .next()
                    .is_some_and(|first| values.any(|value| value != first))
            }
            Entry::Curve(curve) if figure[id].motion() == Motion::Translate => {
                !curve.keyframes.stay_at(&[0.0; 3], 0.0)
            }
            _ => true,
        };
        varying.extend(
            entry
                .channels()
                .into_iter()
                .enumerate()
                .filter(varies)
                .map(|(_, id)| id),
        );
    }
    varying.retain(|&id| figure[id].motion() == Motion::Translate);
    varying
}
