//! Reads back the arrays that `write.rs` exports: as a skeleton, or as the motion of their robot.

use std::path::Path;
use std::str::FromStr;

use glam::{DQuat, DVec3, DVec4};

use super::archive::Archive;
use super::array::Array;
use super::skeleton::{self, Bone, Skeleton};
use crate::clip::DEFAULT_FPS;
use crate::figure::{Figure, MAX_NODES, Motion, UniqueNames};
use crate::file::Diagnostic;
use crate::format::detect::stem;
use crate::format::log::{ArrayRow, Column, Headings, Layout, OrderRule, Sheet, Take};
use crate::format::{Input, Loader, capture};
use crate::scene::Scene;

/// The key by which such a file is known.
pub(super) const ROTATIONS: &str = "local_rotations";

pub(super) fn read(path: &Path, _: &[Input], loader: &mut Loader) -> Result<Scene, Diagnostic> {
    let mut archive = Archive::open(path, &loader.store)?;
    let mut bones = bones(&mut archive)?;
    let (count, rotations) = (
        bones.len(),
        archive.numbers(ROTATIONS, &[0, bones.len(), 4])?,
    );
    let rows = rotations.shape[0];
    let positions = archive.numbers("positions", &[rows, count, 3])?;
    let rotation = |row: usize, bone: usize| quaternion(&rotations, row * count + bone);

    let (mut offsets, mut world, mut extent) = (
        Vec::with_capacity(rows * count),
        vec![DQuat::IDENTITY; count],
        0f64,
    );
    for row in 0..rows {
        for (index, bone) in bones.iter().enumerate() {
            let position = positions.vector(row * count + index);
            let (origin, above) = bone
                .parent
                .map_or((DVec3::ZERO, DQuat::IDENTITY), |parent| {
                    (positions.vector(row * count + parent), world[parent])
                });
            offsets.push(above.inverse() * (position - origin));
            (world[index], extent) = (
                above * rotation(row, index),
                extent.max(position.abs().max_element()),
            );
        }
    }
    let offset = |row: usize, bone: usize| offsets[row * count + bone];
    skeleton::free_those_that_stretch(&mut bones, rows, extent, offset);
    for (index, bone) in bones.iter_mut().enumerate() {
        // An end that never turns is a part, as in the figure that it came from.
        let turns = (0..rows).any(|row| {
            (bone.rotation.inverse() * rotation(row, index))
                .xyz()
                .length()
                > 1e-6
        });
        bone.rotates = turns || !bone.name.ends_with("_end");
    }

    let (skeleton, fps) = (
        Skeleton::new(bones, path)?,
        archive
            .rate_or(loader.options.source_fps)?
            .unwrap_or(DEFAULT_FPS),
    );
    let clips = [skeleton.clip(
        (path, &stem(path)),
        rows,
        fps,
        |row, bone| (offset(row, bone), rotation(row, bone)),
        loader,
    )?];
    let figure = skeleton.with_body(&clips)?;
    let unit = scalar(&mut archive, "meters_per_unit")?;
    let up = scalar(&mut archive, "up")?.unwrap_or(figure.up());
    Ok(capture::scene_of(
        figure.with_up(up).with_meters_per_unit(unit),
        &clips,
    ))
}

pub(super) fn on_robot(
    archive: &mut Archive<'_>,
    figure: &Figure,
    loader: &mut Loader,
) -> Result<Take, Diagnostic> {
    let (path, layout) = (archive.path, Layout::of(figure));
    let positions = archive.numbers("root_pos", &[0, 3])?;
    let rows = positions.shape[0];
    let rotations = archive.numbers("root_rot", &[rows, 4])?;
    let scale = scalar(archive, "scale")?
        .filter(|scale: &f64| scale.is_normal())
        .unwrap_or(1.0);

    let base = figure.base_joint().filter(|_| !layout.base.is_empty());
    let (mut columns, mut dofs) = (Vec::new(), None);
    if figure
        .channels()
        .any(|id| Some(figure.joint_of(id)) != base)
    {
        let names = archive
            .first_of(&["dof_names"])?
            .map_or(Vec::new(), |member| member.names());
        let fault = &|_: &str, cause, cure| Diagnostic::new(path, cause, cure);
        columns = Headings::of(figure).columns(names.iter().map(String::as_str), fault, loader)?;
        dofs = Some(archive.numbers("dof_pos", &[rows, names.len()])?);
    }
    let divisor = |column: &Column| match column.kind.channel().map(|id| figure[id].motion()) {
        Some(Motion::Translate) => scale,
        _ => 1.0,
    };
    let divisors: Vec<f64> = columns.iter().map(divisor).collect();
    columns.extend(layout.named(&layout.base));

    // The file has the base's pose in the world, and the joint's channels come after its placement.
    let mut unmoved = figure.rest_pose();
    unmoved.change(|_, values| values.fill(0.0));
    let world_to_placement = base.map(|joint| unmoved.world_matrix(joint).as_dmat4().inverse());

    let mut sheet = Sheet::new(figure, path, &columns).of_a_program();
    for index in 0..rows {
        let values = dofs.iter().flat_map(|dofs| {
            divisors
                .iter()
                .zip(index * divisors.len()..)
                .map(|(divisor, item)| dofs.number(item) / divisor)
        });
        let mut numbers: Vec<f64> = values.collect();
        if let Some(matrix) = world_to_placement {
            numbers.extend(
                matrix
                    .transform_point3(positions.vector(index) / scale)
                    .to_array(),
            );
            numbers.extend(
                (matrix.to_scale_rotation_translation().1 * quaternion(&rotations, index))
                    .to_array(),
            );
        }
        let row = ArrayRow {
            path,
            index,
            numbers,
        };
        sheet.add(&row.numbers, &row, loader)?;
    }
    let rate = archive.rate_or(loader.options.source_fps)?;
    let take = sheet.into_take(
        OrderRule::Named,
        rate,
        &|cause, cure| Diagnostic::new(path, cause, cure),
        loader,
    )?;
    Ok(Take {
        up: scalar(archive, "up")?.filter(|_| base.is_some()),
        ..take
    })
}

/// The one item of an array, if the file has it.
fn scalar<T: FromStr>(
    archive: &mut Archive<'_>,
    key: &'static str,
) -> Result<Option<T>, Diagnostic> {
    Ok(archive
        .first_of(&[key])?
        .and_then(|member| member.array.text(0).parse().ok()))
}

fn bones(archive: &mut Archive<'_>) -> Result<Vec<Bone>, Diagnostic> {
    let (path, parents) = (archive.path, archive.numbers("parents", &[0])?);
    let count = parents.len();
    if count > MAX_NODES {
        return Err(Diagnostic::new(
            path,
            "it exceeds the limit of 1,000,000 nodes",
            "split it into smaller figures",
        ));
    }
    let names = archive
        .first_of(&["names"])?
        .filter(|names| names.array.len() == count);
    let names = names.ok_or_else(|| {
        archive.lacks(
            &format!("array \"names\" of {count} names"),
            "give one name for each of its parents",
        )
    })?;
    let names: Vec<String> = (0..count).map(|index| names.array.text(index)).collect();
    let offsets = archive.numbers("offsets", &[count, 3])?;
    let rests = archive
        .has("rest_rotations")
        .then(|| archive.numbers("rest_rotations", &[count, 4]))
        .transpose()?;

    let mut unique = UniqueNames::reserving(names.iter().map(String::as_str));
    let bone = |(index, name): (usize, &String)| {
        let parent = match parents.number(index) {
            ..0.0 => None,
            parent if parent < index as f64 => Some(parent as usize),
            parent => {
                return Err(Diagnostic::new(
                    path,
                    format!("joint {index} has the parent {parent}"),
                    "list each parent before its children, and -1 for a root",
                ));
            }
        };
        let rotation = rests
            .as_ref()
            .map(|rests| quaternion(rests, index))
            .filter(|rest| rest.is_finite());
        Ok(Bone {
            rotation: rotation.unwrap_or_default(),
            ..Bone::new(unique.written(name), parent, offsets.vector(index))
        })
    };
    names.iter().enumerate().map(bone).collect()
}

/// The rotation that the four numbers from `4 * index` on stand for, or NaN.
fn quaternion(array: &Array, index: usize) -> DQuat {
    DQuat::from_vec4(
        DVec4::from([0, 1, 2, 3].map(|part| array.number(4 * index + part)))
            .normalize_or(DVec4::NAN),
    )
}
