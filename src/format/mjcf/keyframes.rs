//! Each `key` of a model, as a clip of one frame.

use glam::{DQuat, DVec3};

use super::placement::from_wxyz;
use crate::clip::{Clip, Recording};
use crate::figure::{EulerAxes, Figure, Motion, Pose, UniqueNames};
use crate::file::Diagnostic;
use crate::file::xml::Tag;
use crate::format::Loader;
use crate::format::log::{Coordinate, qpos};

/// The limit on the values of all keys, each of which has one for every channel.
const MAX_VALUES: usize = 20_000_000;

pub(super) fn clips(
    root: &Tag,
    figure: &Figure,
    loader: &mut Loader,
) -> Result<Vec<Clip>, Diagnostic> {
    let keys = || root.all("keyframe").flat_map(|section| section.all("key"));
    let mut names = UniqueNames::reserving(keys().filter_map(|key| key.attribute("name")));
    let (layout, channels) = (qpos(figure), Vec::from_iter(figure.independent_channels()));
    let mut clips = Vec::new();
    for (index, key) in keys().enumerate() {
        let name = match key.attribute("name").filter(|name| !name.is_empty()) {
            Some(name) => names.written(name),
            None => names.made_up(format!("key_{index}")),
        };
        if index * layout.len() > MAX_VALUES {
            return Err(key.fault(
                "the keys exceed the limit of 20,000,000 values",
                "put the motion in a table",
            ));
        }
        if key.attribute("mpos").or(key.attribute("mquat")).is_some() {
            loader.warn(|| {
                key.fault(
                    format!("the mpos and mquat of the key \"{name}\" are ignored"),
                    "mocap bodies stay where the file places them",
                )
            });
        }
        let pose = pose(key, &name, &layout, figure)?;
        let values: Vec<f64> = channels.iter().map(|&id| pose.get(id)).collect();
        let clip =
            Recording::new(&channels[..], values).map(|row| Clip::builder(&name).recording(row));
        let clip = if channels.is_empty() {
            Ok(Clip::builder(&name))
        } else {
            clip
        };
        clips.push(
            clip.and_then(|clip| clip.build(figure))
                .map_err(|error| key.fault(error.cause, error.cure))?,
        );
    }
    Ok(clips)
}

/// The rest pose, with as many values replaced as the key has.
fn pose(key: &Tag, name: &str, layout: &[Coordinate], figure: &Figure) -> Result<Pose, Diagnostic> {
    let numbers = key.numbers("qpos", &[])?;
    if numbers.len() > layout.len() {
        let cause = format!(
            "the key \"{name}\" has {} numbers, and the model's qpos has {}",
            numbers.len(),
            layout.len()
        );
        return Err(key.fault_in("qpos", cause, "give it no more than that"));
    }
    let mut pose = figure.rest_pose();
    pose.change(|channels, values| {
        for (at, (coordinate, &number)) in layout.iter().zip(&numbers).enumerate() {
            match *coordinate {
                Coordinate::Channel(id) if channels[id.index()].motion() == Motion::Rotate => {
                    values[id.index()] = number.to_degrees()
                }
                Coordinate::Channel(id) => values[id.index()] = number,
                Coordinate::Quaternion { yaw, component: 0 } => {
                    let angles = &mut values[yaw.index()..];
                    let DQuat { x, y, z, w } =
                        EulerAxes::YAW_PITCH_ROLL.rotation(DVec3::from_slice(angles));
                    let mut wxyz = [w, x, y, z];
                    wxyz.iter_mut()
                        .zip(&numbers[at..])
                        .for_each(|(own, given)| *own = *given);
                    // MuJoCo takes a quaternion of zeros for no rotation.
                    let rotation = from_wxyz(wxyz).unwrap_or_default();
                    EulerAxes::YAW_PITCH_ROLL
                        .angles(rotation, DVec3::ZERO)
                        .write_to_slice(angles);
                }
                Coordinate::Quaternion { .. } => {}
            }
        }
    });
    Ok(pose)
}
