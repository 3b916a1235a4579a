//! Bakes each take into keys on every frame.

use std::collections::HashSet;
use std::sync::Arc;

use super::{morphs, values};
use crate::clip::Keyframes;
use crate::file::Diagnostic;
use crate::format::budget::Budget;
use crate::format::character::{Animation, Name, Property, Track};
use crate::format::mesh::MeshFile;

/// Samples the takes of `nodes` at the file's frame rate, to be played at `played_fps`.
pub(super) fn bake(
    scene: &ufbx::Scene,
    nodes: &[&ufbx::Node],
    [fps, played_fps]: [f64; 2],
    file: &MeshFile<'_>,
) -> Result<Vec<Animation>, Diagnostic> {
    let (mut animations, keys) = (Vec::new(), Budget::for_keys(file.path));
    for (index, stack) in scene.anim_stacks.iter().enumerate() {
        // FBX counts time in ticks, which do not divide every frame evenly.
        const TOLERANCE: f64 = 1e-3;
        let last = ((stack.time_end - stack.time_begin) * fps - TOLERANCE)
            .ceil()
            .max(0.0);
        let frames = (last as usize).saturating_add(1);
        let animated: HashSet<u32> = stack
            .layers
            .iter()
            .flat_map(|layer| &layer.anim_props)
            .map(|prop| prop.element.element_id)
            .collect();
        let moved = || {
            nodes
                .iter()
                .enumerate()
                .filter(|(_, node)| can_move(node, &animated))
        };
        let morphed = || {
            let meshes = nodes
                .iter()
                .enumerate()
                .filter_map(|(index, node)| Some((index, node.mesh.as_deref()?)));
            meshes.filter(|(_, mesh)| {
                morphs::targets(mesh)
                    .any(|(channel, _)| animated.contains(&channel.element.element_id))
            })
        };
        let per_frame = 3 * moved().count()
            + morphed()
                .map(|(_, mesh)| morphs::targets(mesh).count())
                .sum::<usize>();
        keys.spend(frames.saturating_mul(per_frame).saturating_add(nodes.len()))?;

        let times: Arc<[f64]> = (0..if per_frame == 0 { 0 } else { frames })
            .map(|frame| frame as f64 / played_fps)
            .collect();
        let file_times = || (0..frames).map(|frame| stack.time_begin + frame as f64 / fps);
        let mut tracks = Vec::new();
        let mut add = |node: usize, property: Property, values: Vec<f32>| {
            tracks.push(Track {
                node,
                property,
                keyframes: keyframes(&times, values),
            })
        };
        for (index, node) in moved() {
            let [mut translations, mut rotations, mut scales] = [const { Vec::new() }; 3];
            for parts in
                file_times().map(|time| values::trs(node.evaluate_transform(&stack.anim, time)))
            {
                translations.extend(parts.translation.as_vec3().to_array());
                rotations.extend(parts.rotation.as_quat().to_array());
                scales.extend(parts.scale.as_vec3().to_array());
            }
            add(index, Property::Translation, translations);
            add(index, Property::Rotation, rotations);
            add(index, Property::Scale, scales);
        }
        for (index, mesh) in morphed() {
            let weights = file_times().flat_map(|time| {
                morphs::targets(mesh).map(move |(channel, shape)| {
                    morphs::weight(
                        channel,
                        shape,
                        channel.evaluate_blend_weight(&stack.anim, time),
                    )
                })
            });
            add(index, Property::Weights, weights.collect());
        }

        let written = &*stack.element.name;
        if !tracks
            .iter()
            .all(|track| track.keyframes.values.iter().all(|value| value.is_finite()))
        {
            return Err(file.broken(format!(
                "the take \"{written}\" has a number that is not finite"
            )));
        }
        let name = if written.is_empty() {
            Name::MadeUp(format!("animation_{index}"))
        } else {
            Name::Written(written.to_owned())
        };
        animations.push(Animation {
            name,
            fps: played_fps,
            tracks,
        });
    }
    Ok(animations)
}

/// Whether a take that animates these elements may move `node` on its parent. A scale helper follows its
/// model's scale, and so does the place of a child that ignores that scale.
fn can_move(node: &ufbx::Node, animated: &HashSet<u32>) -> bool {
    animated.contains(&node.element.element_id)
        || node.is_scale_helper
        || node
            .parent
            .as_ref()
            .is_some_and(|parent| parent.scale_helper.is_some())
}

/// Keys with `values` at `times`. If all are the same, only the first and the last are kept.
fn keyframes(times: &Arc<[f64]>, mut values: Vec<f32>) -> Keyframes {
    let width = values.len() / times.len();
    if times.len() > 2
        && values
            .chunks(width)
            .all(|vector| *vector == values[..width])
    {
        values.truncate(2 * width);
        return Keyframes::linear([0.0, times[times.len() - 1]].into(), values);
    }
    Keyframes::linear(Arc::clone(times), values)
}
