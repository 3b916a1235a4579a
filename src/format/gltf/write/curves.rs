//! Writes a character's clip with its own keys, so that steps and splines stay exactly as they were.

use std::collections::HashSet;

use glam::{Vec3, Vec4};

use super::animation::{AnimatedNodes, Samplers};
use super::document::GlbBuilder;
use crate::clip::{Curve, Entry, Interpolation, Keyframes};
use crate::figure::{Figure, Motion};
use crate::file::WriteError;
use crate::scene::Sampler;

/// Returns false, and adds nothing, unless the clip is unchanged and all of it is curves that glTF can hold.
pub(super) fn add(
    document: &mut GlbBuilder,
    sampler: &Sampler,
    animated: &AnimatedNodes,
) -> Result<bool, WriteError> {
    let (Some(clip), figure) = (sampler.unchanged_clip(), sampler.scene.figure()) else {
        return Ok(false);
    };
    let mut targets = HashSet::new();
    let track = |entry: Entry| {
        let Entry::Curve(curve) = entry else {
            return None;
        };
        track(&curve, figure, animated)
            .filter(|&(node, property, _)| targets.insert((node, property)))
    };
    let Some(tracks) = clip
        .entries()
        .map(track)
        .collect::<Option<Vec<_>>>()
        .filter(|tracks| !tracks.is_empty())
    else {
        return Ok(false);
    };
    let mut samplers = Samplers::default();
    for (
        node,
        property,
        Keyframes {
            interpolation,
            times,
            values,
        },
    ) in tracks
    {
        samplers.add(
            document,
            (node, property),
            interpolation,
            times.iter().map(|&time| time as f32),
            &values,
        )?;
    }
    samplers.finish(document, clip.name());
    Ok(true)
}

/// The glTF node and the property that `curve` moves, and its keys as the values of that property.
fn track(
    curve: &Curve,
    figure: &Figure,
    animated: &AnimatedNodes,
) -> Option<(usize, &'static str, Keyframes)> {
    let (keyframes, first) = (&curve.keyframes, curve.channels[0]);
    if keyframes.times[0] < 0.0 || !keyframes.times.is_sorted_by(|&a, &b| (a as f32) < b as f32) {
        return None;
    }
    if figure[first].motion() == Motion::Morph {
        return Some((animated.morphed_by(first)?, "weights", keyframes.clone()));
    }
    // A mirrored joint has some of its axes reversed.
    let is_mirrored = curve
        .channels
        .iter()
        .any(|&id| figure[id].axis().min_element() < 0.0);
    let (node, fixed) = animated.only_segment_of(first).filter(|_| !is_mirrored)?;
    let (property, keyframes) = match figure[first].motion() {
        Motion::Rotate => ("rotation", tidied(keyframes.rotated(fixed.rotation))?),
        Motion::Scale => (
            "scale",
            keyframes.map(|factors, _| (fixed.scale.as_vec3() * Vec3::from(factors)).to_array()),
        ),
        _ => {
            let placed = |offset: [f32; 3], is_value: bool| {
                let (offset, matrix) = (Vec3::from(offset).as_dvec3(), fixed.matrix());
                if is_value {
                    matrix.transform_point3(offset)
                } else {
                    matrix.transform_vector3(offset)
                }
                .as_vec3()
                .to_array()
            };
            ("translation", keyframes.map(placed))
        }
    };
    Some((node, property, keyframes))
}

/// The same rotations as unit quaternions whose signs do not flip. A spline cannot be changed so.
fn tidied(keyframes: Keyframes) -> Option<Keyframes> {
    let quaternions = keyframes
        .values
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(Vec4::from);
    if keyframes.interpolation == Interpolation::Cubic {
        return quaternions
            .skip(1)
            .step_by(3)
            .all(|value| (value.length() - 1.0).abs() < 1e-4)
            .then(|| keyframes.clone());
    }
    let values = quaternions.scan(Vec4::W, |previous, own| {
        *previous = own.normalize_or(Vec4::W) * own.dot(*previous).signum();
        Some(previous.to_array())
    });
    Some(Keyframes {
        values: values.flatten().collect(),
        ..keyframes.clone()
    })
}
