//! Reads animations, with their keys as the file has them.

use std::collections::HashMap;
use std::sync::Arc;

use gltf::json::animation::{self, Sampler};

use super::data::{Data, valid};
use super::document::Document;
use crate::clip::{DEFAULT_FPS, Interpolation, Keyframes};
use crate::file::Diagnostic;
use crate::format::budget::Budget;
use crate::format::character::{Animation, FileNode, Name, Property, Track};
use crate::format::mesh::MeshFile;

/// `ids` has the index among `nodes` of each node of the file that is in the scene.
pub(super) fn read(
    document: &Document<'_>,
    data: &Data<'_>,
    ids: &HashMap<usize, usize>,
    nodes: &[FileNode],
    file: &MeshFile<'_>,
) -> Result<Vec<Animation>, Diagnostic> {
    let (mut animations, keys) = (Vec::new(), Budget::for_keys(file.path));
    for (index, own) in document.root.animations.iter().enumerate() {
        let written = own.name.clone().filter(|name| !name.is_empty());
        let name = written
            .clone()
            .unwrap_or_else(|| format!("animation_{index}"));
        let mut tracks = Vec::new();
        for channel in &own.channels {
            let (Some(&node), Some(path)) = (
                ids.get(&channel.target.node.value()),
                valid(channel.target.path),
            ) else {
                continue;
            };
            let (property, width) = match path {
                animation::Property::Translation => (Property::Translation, 3),
                animation::Property::Rotation => (Property::Rotation, 4),
                animation::Property::Scale => (Property::Scale, 3),
                animation::Property::MorphTargetWeights if nodes[node].morphs.is_empty() => {
                    continue;
                }
                animation::Property::MorphTargetWeights => {
                    (Property::Weights, nodes[node].morphs.len())
                }
            };
            let number = channel.sampler.value();
            let fault = |fault: &str| {
                file.broken(format!(
                    "sampler {number} of the animation \"{name}\" {fault}"
                ))
            };
            let sampler = own
                .samplers
                .get(number)
                .ok_or_else(|| fault("does not exist"))?;
            let keyframes = keyframes(sampler, width, data, &fault)?;
            keys.spend(keyframes.times.len())?;
            if !keyframes.times.is_empty() {
                tracks.push(Track {
                    node,
                    property,
                    keyframes,
                });
            }
        }
        let fps = frame_rate(&tracks);
        tracks
            .iter_mut()
            .for_each(|track| track.keyframes.times = snapped(&track.keyframes.times, fps));
        animations.push(Animation {
            name: written.map_or(Name::MadeUp(name), Name::Written),
            fps,
            tracks,
        });
    }
    Ok(animations)
}

fn keyframes(
    sampler: &Sampler,
    width: usize,
    data: &Data<'_>,
    fault: &dyn Fn(&str) -> Diagnostic,
) -> Result<Keyframes, Diagnostic> {
    let interpolation = match valid(sampler.interpolation) {
        Some(animation::Interpolation::Step) => Interpolation::Step,
        Some(animation::Interpolation::Linear) => Interpolation::Linear,
        Some(animation::Interpolation::CubicSpline) => Interpolation::Cubic,
        None => return Err(fault("has an interpolation that glTF does not define")),
    };
    let (times, values) = (
        data.numbers(sampler.input)?.values,
        data.numbers(sampler.output)?.values,
    );
    let needed = times.len() * width * interpolation.vectors_per_key();
    if values.len() != needed {
        return Err(fault(&format!(
            "has {} numbers for {} times, which need {needed}",
            values.len(),
            times.len()
        )));
    }
    if !times.iter().chain(&values).all(|number| number.is_finite()) {
        return Err(fault("has a number that is not finite"));
    }
    if !times.is_sorted() {
        return Err(fault("has times that are out of order"));
    }
    Ok(Keyframes {
        interpolation,
        times: times.into(),
        values: values.iter().map(|&value| value as f32).collect(),
    })
}

/// The time of the frame that `seconds` stands for, if it is that but for rounding.
fn on_a_frame(seconds: f64, fps: f64) -> Option<f64> {
    let nearest = (seconds * fps).round() / fps;
    ((seconds - nearest).abs() <= 1e-6 + 2.0 * f64::from(f32::EPSILON) * seconds.abs())
        .then_some(nearest)
}

fn snapped(times: &[f64], fps: f64) -> Arc<[f64]> {
    let snapped: Arc<[f64]> = times
        .iter()
        .map(|&seconds| on_a_frame(seconds, fps).unwrap_or(seconds))
        .collect();
    if snapped.is_sorted() {
        snapped
    } else {
        times.into()
    }
}

/// glTF states no frame rate. This is the rate at which the keys were baked, or else the first usual
/// one that has a frame for every key.
fn frame_rate(tracks: &[Track]) -> f64 {
    let longest = tracks
        .iter()
        .map(|track| &track.keyframes)
        .max_by_key(|keyframes| keyframes.times.len());
    let baked = longest
        .filter(|keyframes| keyframes.are_dense())
        .map(Keyframes::rate)
        .filter(|&rate| rate <= 1000.0);
    let rounded = baked
        .into_iter()
        .flat_map(|rate| [rate.round(), (rate * 1.001).round() / 1.001, rate]);
    let fits = |&fps: &f64| {
        tracks
            .iter()
            .flat_map(|track| track.keyframes.times.iter())
            .all(|&seconds| on_a_frame(seconds, fps).is_some())
    };
    rounded
        .chain([DEFAULT_FPS, 24.0, 25.0, 60.0, 50.0, 120.0])
        .find(fits)
        .unwrap_or(DEFAULT_FPS)
}
