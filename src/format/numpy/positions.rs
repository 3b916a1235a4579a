//! Joint positions in one array, as text-to-motion models and pose estimators write them, or as the
//! features of HumanML3D and KIT-ML.

use std::path::Path;

use glam::{DQuat, DVec3, dvec3};

use super::array::{self, Array};
use super::people;
use super::skeleton::{self, Bone, Skeleton};
use crate::anatomy::{self, Tracked};
use crate::clip::DEFAULT_FPS;
use crate::file::{Diagnostic, Store};
use crate::format::detect::stem;
use crate::format::{Input, Loader, capture};
use crate::scene::Scene;

/// How an array holds its clips, each of `rows` frames of `joints` positions.
#[derive(Clone, Copy)]
struct Layout {
    clips: usize,
    rows: usize,
    joints: usize,
    is_time_last: bool,
    /// The width of a row of features, if it holds those.
    features: Option<usize>,
}

impl Layout {
    fn of(shape: &[usize]) -> Option<Self> {
        let features = |clips, rows, width, is_time_last| {
            Some(Self {
                clips,
                rows,
                joints: if width == 263 { 22 } else { 21 },
                is_time_last,
                features: Some(width),
            })
        };
        let positions = |clips, rows, joints, is_time_last| {
            Some(Self {
                clips,
                rows,
                joints,
                is_time_last,
                features: None,
            })
        };
        match *shape {
            [rows, width @ (263 | 251)] => features(1, rows, width, false),
            [clips, width @ (263 | 251), 1, rows] => features(clips, rows, width, true),
            [rows, joints, 3] | [1, rows, joints, 3] if joints != 3 => {
                positions(1, rows, joints, false)
            }
            [joints, 3, rows] => positions(1, rows, joints, true),
            [clips, rows, width @ (263 | 251)] => features(clips, rows, width, false),
            [clips, joints, 3, rows] => positions(clips, rows, joints, true),
            [clips, rows, joints, 3] => positions(clips, rows, joints, false),
            _ => None,
        }
    }

    /// Every position of every clip, frame after frame.
    fn positions(self, array: &Array) -> Vec<DVec3> {
        let width = self.features.unwrap_or(3 * self.joints);
        let mut positions = Vec::with_capacity(self.clips * self.rows * self.joints);
        for clip in 0..self.clips {
            let (mut heading, mut ground) = (0.0, DVec3::ZERO);
            for row in 0..self.rows {
                let number = |column: usize| {
                    let within = if self.is_time_last {
                        column * self.rows + row
                    } else {
                        row * width + column
                    };
                    array.number(clip * self.rows * width + within)
                };
                let vector = |first: usize| DVec3::from([0, 1, 2].map(|axis| number(first + axis)));
                if self.features.is_none() {
                    positions.extend((0..self.joints).map(|joint| vector(3 * joint)));
                    continue;
                }
                // A row has the pelvis's rates of turn and of travel, its height, and then the other
                // joints as seen from the ground below it. The rate of turn is half the angle.
                let turn = DQuat::from_rotation_y(-2.0 * heading);
                positions.push(ground + DVec3::Y * number(3));
                positions
                    .extend((1..self.joints).map(|joint| ground + turn * vector(1 + 3 * joint)));
                if vector(0).is_finite() {
                    heading += number(0);
                    ground +=
                        DQuat::from_rotation_y(-2.0 * heading) * dvec3(number(1), 0.0, number(2));
                }
            }
        }
        positions
    }
}

/// Whether the file has the shape of the positions of a known skeleton, unless it is no array.
pub(super) fn matches(path: &Path, store: &Store) -> Option<bool> {
    let bytes = store
        .first_bytes(path, 4096)
        .ok()
        .filter(|bytes| bytes.starts_with(array::MAGIC))?;
    let layout = array::shape_of_floats(&bytes).and_then(|shape| Layout::of(&shape));
    Some(layout.is_some_and(|layout| people::bones(layout.joints).is_some()))
}

pub(super) fn read(path: &Path, _: &[Input], loader: &mut Loader) -> Result<Scene, Diagnostic> {
    let array = Array::parse(loader.store.bytes(path)?, &|cause, cure| {
        Diagnostic::new(path, cause, cure)
    })?;
    let layout = Layout::of(&array.shape).filter(|_| !array.is_text()).ok_or_else(|| {
        let cure = "for a robot's motion, name the figure first: manikin robot.urdf moves.npy. Save a person's joint positions as (frames, joints, 3), or SMPL's rotations as \"poses\" in an .npz";
        Diagnostic::new(path, format!("an array of the shape {} needs a figure", array.shape_text()), cure)
    })?;
    let Layout {
        clips: count,
        rows,
        joints,
        ..
    } = layout;
    let mut bones = people::bones(joints).ok_or_else(|| {
        let cure =
            "save the 22, 24, 52 or 55 joints of SMPL, the 21 of KIT-ML, or the 17 of Human3.6M";
        Diagnostic::new(
            path,
            format!("it has {joints} joints, and nothing says how they connect"),
            cure,
        )
    })?;
    let mut positions = layout.positions(&array);
    if layout.features.is_none() {
        fill_padding(&mut positions, joints, path, loader);
    }
    for clip in positions.chunks_mut(rows * joints) {
        fill_gaps(clip, joints, path, loader)?;
    }
    if is_lopsided(&bones, &positions) {
        let (guess, cure) = match layout.features {
            Some(_) => (
                "the features seem to be normalised",
                "multiply them by the data set's Std.npy, and add its Mean.npy",
            ),
            None => (
                "these may be rotations, or joints in another order",
                "save SMPL's rotations as \"poses\" in an .npz, or put the joints in the usual order",
            ),
        };
        loader.warn(|| {
            Diagnostic::new(
                path,
                format!("its limbs differ in length from left to right, so {guess}"),
                cure,
            )
        });
    }

    let usual_rate = match joints {
        22 => 20.0,
        21 => 12.5,
        _ => DEFAULT_FPS,
    };
    let fps = loader.options.source_fps.unwrap_or(usual_rate);
    let (names, parents): (Vec<&str>, Vec<Option<usize>>) = bones
        .iter()
        .map(|bone| (bone.name.as_str(), bone.parent))
        .unzip();
    let fit = anatomy::fit_rotations(&Tracked {
        names: &names,
        parents: &parents,
        positions: &positions,
        rows_per_clip: rows,
        fps,
    });
    let local = |row: usize, joint: usize| match parents[joint] {
        None => (positions[row * joints], fit.rotation(row, joint)),
        Some(parent) => {
            let from_world = fit.rotation(row, parent).inverse();
            (
                from_world * (positions[row * joints + joint] - positions[row * joints + parent]),
                from_world * fit.rotation(row, joint),
            )
        }
    };
    bones
        .iter_mut()
        .zip(&fit.offsets)
        .for_each(|(bone, &offset)| bone.offset = offset);
    let extent = positions
        .iter()
        .map(|position| position.abs().max_element())
        .fold(0.0, f64::max);
    skeleton::free_those_that_stretch(&mut bones, count * rows, extent, |row, joint| {
        local(row, joint).0
    });
    let is_in_leg = |bone: &&Bone| ["left_knee", "left_ankle"].contains(&bone.name.as_str());
    let scale = bones
        .iter()
        .filter(is_in_leg)
        .map(|bone| bone.offset.length())
        .sum::<f64>()
        / people::LEG;
    people::add_ends(&mut bones, scale * dvec3(fit.handedness, 1.0, 1.0));

    let (skeleton, mut clips) = (Skeleton::new(bones, path)?, Vec::new());
    for clip in 0..count {
        let name = if count == 1 {
            stem(path)
        } else {
            format!("{}_{clip}", stem(path))
        };
        clips.push(skeleton.clip(
            (path, &name),
            rows,
            fps,
            |row, joint| local(clip * rows + row, joint),
            loader,
        )?);
    }
    Ok(capture::scene_of(skeleton.with_body(&clips)?, &clips))
}

/// Gives the last real pose, or else the first, to each row whose joints are all at one point, as in a
/// batch that was padded with zeros.
fn fill_padding(positions: &mut [DVec3], joints: usize, path: &Path, loader: &mut Loader) {
    let is_padding: Vec<bool> = positions
        .chunks(joints)
        .map(|row| row.iter().all(|&position| position == row[0]))
        .collect();
    let [Some(first), Some(mut real)] =
        [true, false].map(|wanted| is_padding.iter().position(|&own| own == wanted))
    else {
        return;
    };
    loader.warn(|| {
        Diagnostic::new(
            path,
            format!("in row {first}, all joints are at one point"),
            "such rows hold the last pose; cut any padding off",
        )
    });
    for (row, is_padding) in is_padding.into_iter().enumerate() {
        if is_padding {
            positions.copy_within(real * joints..(real + 1) * joints, row * joints);
        } else {
            real = row;
        }
    }
}

/// Gives a joint that was lost for some frames its last known position, or else its first.
fn fill_gaps(
    positions: &mut [DVec3],
    joints: usize,
    path: &Path,
    loader: &mut Loader,
) -> Result<(), Diagnostic> {
    let Some(first) = positions.iter().position(|position| !position.is_finite()) else {
        return Ok(());
    };
    let cause = format!(
        "in row {}, joint {} is not finite",
        first / joints,
        first % joints
    );
    loader.warn(|| {
        Diagnostic::new(
            path,
            cause,
            "a joint that is lost stays where it was last seen",
        )
    });
    for joint in 0..joints {
        let never = || {
            Diagnostic::new(
                path,
                format!("joint {joint} is not finite in any row"),
                "give it a position",
            )
        };
        let mut known = *positions[joint..]
            .iter()
            .step_by(joints)
            .find(|position| position.is_finite())
            .ok_or_else(never)?;
        for position in positions[joint..].iter_mut().step_by(joints) {
            known = if position.is_finite() {
                *position
            } else {
                known
            };
            *position = known;
        }
    }
    Ok(())
}

/// Whether the long bones of the left side are far from as long as those of the right.
fn is_lopsided(bones: &[Bone], positions: &[DVec3]) -> bool {
    let (mut difference, mut total) = (0.0, 0.0);
    for part in ["knee", "ankle", "elbow", "wrist"] {
        let sides = ["left", "right"].map(|side| {
            bones
                .iter()
                .position(|bone| bone.name == format!("{side}_{part}"))
                .unwrap_or(0)
        });
        for frame in positions.chunks(bones.len()) {
            let [left, right] =
                sides.map(|joint| frame[joint].distance(frame[bones[joint].parent.unwrap_or(0)]));
            (difference, total) = (difference + (left - right).abs(), total + left + right);
        }
    }
    difference > 0.1 * total
}
