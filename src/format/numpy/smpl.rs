//! A take of AMASS, or of anything else that writes SMPL's rotation vectors.

use std::f64::consts::TAU;
use std::path::Path;

use glam::{DQuat, DVec3};

use super::archive::{Archive, Member};
use super::array::Array;
use super::people::{self, SMPL_COUNTS};
use super::robot;
use super::skeleton::Skeleton;
use crate::clip::{Clip, DEFAULT_FPS};
use crate::file::Diagnostic;
use crate::format::detect::stem;
use crate::format::{Input, Loader, capture};
use crate::scene::Scene;

/// A take has at least one of these.
pub(super) const KEYS: [&str; 5] = [
    "poses",
    "root_orient",
    "global_orient",
    "pose_body",
    "body_pose",
];

pub(super) struct Take<'a> {
    archive: Archive<'a>,
    rows: usize,
    /// The name of each of its joints.
    names: Vec<String>,
    /// Each array of rotations, with the index of its first joint and its number of joints.
    parts: Vec<(Array, usize, usize)>,
    translations: Option<Array>,
}

/// A take alone, on a skeleton of our own.
pub(super) fn read(path: &Path, _: &[Input], loader: &mut Loader) -> Result<Scene, Diagnostic> {
    let mut take = Take::open(path, loader)?;
    let mut bones = people::bones(take.names.len()).unwrap_or_default();
    people::add_ends(&mut bones, DVec3::ONE);
    let skeleton = Skeleton::new(bones, path)?;
    let clips = [take.clip(&skeleton, loader)?];
    Ok(capture::scene_of(
        skeleton.with_body(&clips)?.with_meters_per_unit(Some(1.0)),
        &clips,
    ))
}

impl<'a> Take<'a> {
    pub(super) fn open(path: &'a Path, loader: &Loader) -> Result<Self, Diagnostic> {
        let mut archive = Archive::open(path, &loader.store)?;
        if !KEYS.iter().any(|key| archive.has(key)) {
            return Err(if robot::JOINTS.iter().any(|key| archive.has(key)) {
                Diagnostic::new(
                    path,
                    "this motion needs a figure",
                    "name the figure first: manikin robot.urdf moves.npz",
                )
            } else {
                archive.lacks("motion of a person", "save SMPL's rotation vectors as \"poses\", or joint positions alone in an .npy")
            });
        }
        let mut rows = None;
        let mut read = |keys: &[&'static str], counts: &[usize]| {
            archive
                .first_of(keys)?
                .map(|member| vectors(member, counts, &mut rows, path))
                .transpose()
        };
        let (count, parts) = match read(&["poses"], &SMPL_COUNTS)? {
            Some((poses, count)) => (count, vec![(poses, 0, count)]),
            None => {
                let root = read(&["root_orient", "global_orient"], &[1])?;
                let body = read(&["pose_body", "body_pose"], &[21, 23])?;
                let (jaw, eyes, hands) = (
                    read(&["pose_jaw"], &[1])?,
                    read(&["pose_eye"], &[2])?,
                    read(&["pose_hand"], &[30])?,
                );
                let count = match &body {
                    _ if jaw.is_some() || eyes.is_some() => 55,
                    _ if hands.is_some() => 52,
                    body => body.as_ref().map_or(22, |(_, joints)| joints + 1),
                };
                // Each part, with the joints that it may set.
                let ranges = [
                    (root, 0..1),
                    (body, 1..if count == 24 { 24 } else { 22 }),
                    (jaw, 22..23),
                    (eyes, 23..25),
                    (hands, count.max(30) - 30..count),
                ];
                let parts = ranges
                    .into_iter()
                    .filter_map(|(part, range)| Some((part?.0, range.start, range.len())));
                (count, parts.collect())
            }
        };
        let translations = read(&["trans", "transl"], &[1])?.map(|(array, _)| array);
        let names = people::bones(count)
            .into_iter()
            .flatten()
            .map(|bone| bone.name)
            .collect();
        Ok(Self {
            rows: rows.unwrap_or(1),
            archive,
            names,
            parts,
            translations,
        })
    }

    /// The first row of its shape coefficients, if it has any.
    pub(super) fn betas(&mut self) -> Result<Vec<f64>, Diagnostic> {
        let member = self
            .archive
            .first_of(&["betas"])?
            .filter(|member| !member.array.is_text());
        let first_row = |Member { array, .. }| {
            (0..array.shape.last().copied().unwrap_or(1))
                .map(|index| array.number(index))
                .collect()
        };
        Ok(member.map(first_row).unwrap_or_default())
    }

    /// Warns about keys that seem to hold what the take otherwise lacks, and about angles that seem to be degrees.
    fn warn_of_doubts(&self, loader: &mut Loader) {
        let path = self.archive.path;
        for key in self.archive.keys() {
            let cure = match key.as_str() {
                "left_hand_pose" | "right_hand_pose" if self.names.len() < 52 => {
                    "save both hands, 30 rotation vectors in a row, as pose_hand"
                }
                "jaw_pose" | "leye_pose" | "reye_pose" if self.names.len() < 55 => {
                    "save the jaw as pose_jaw, and both eyes as pose_eye"
                }
                _ if key.contains("trans") && self.translations.is_none() => {
                    "save the pelvis's translation as trans"
                }
                _ => continue,
            };
            loader.warn(|| Diagnostic::new(path, format!("\"{key}\" is not read"), cure));
        }
        // Only the root, which is joint 0, may really wind up turn after turn.
        let has_two_turns = |(array, first, _): &(Array, usize, usize)| {
            let joints = array.len() / 3 / self.rows;
            (0..array.len() / 3).any(|index| {
                first + index % joints > 0
                    && (2.0 * TAU..f64::INFINITY).contains(&array.vector(index).length())
            })
        };
        if self.parts.iter().any(has_two_turns) {
            loader.warn(|| Diagnostic::new(path, "a joint turns by more than two whole turns, so the rotations may be in degrees", "save them in radians"));
        }
    }

    /// The take on the joints of `skeleton` that have the same names as its own.
    pub(super) fn clip(
        &mut self,
        skeleton: &Skeleton<'_>,
        loader: &mut Loader,
    ) -> Result<Clip, Diagnostic> {
        let fps = self
            .archive
            .rate_or(loader.options.source_fps)?
            .unwrap_or(DEFAULT_FPS);
        self.warn_of_doubts(loader);
        let source = |name: &String| {
            let joint = self.names.iter().position(|own| own == name)?;
            let (array, first, _) = self
                .parts
                .iter()
                .find(|&&(_, first, count)| (first..first + count).contains(&joint))?;
            Some((array, joint - first))
        };
        let sources: Vec<Option<(&Array, usize)>> = skeleton
            .bones()
            .iter()
            .map(|bone| source(&bone.name))
            .collect();
        let local = |row: usize, bone: usize| {
            let vector = sources[bone].map_or(DVec3::ZERO, |(array, joint)| {
                array.vector(row * (array.len() / 3 / self.rows) + joint)
            });
            let translation = self
                .translations
                .as_ref()
                .filter(|_| bone == 0)
                .map_or(DVec3::ZERO, |array| array.vector(row));
            (
                skeleton.bones()[bone].offset + translation,
                DQuat::from_scaled_axis(vector),
            )
        };
        let path = self.archive.path;
        skeleton.clip((path, &stem(path)), self.rows, fps, local, loader)
    }
}

/// Checks that `member` has one of the `counts` of vectors in each row, and as many `rows` as the arrays
/// before it. Returns its array and its count.
fn vectors(
    Member { key, array }: Member,
    counts: &[usize],
    rows: &mut Option<usize>,
    path: &Path,
) -> Result<(Array, usize), Diagnostic> {
    let (own_rows, width) = match array.shape[..] {
        [width] => (1, width),
        [rows, width] => (rows, width),
        [rows, joints, 3] | [1, rows, joints, 3] => (rows, 3 * joints),
        [1, rows, width] => (rows, width),
        _ => (0, 0),
    };
    let widths: Vec<String> = counts.iter().map(|count| (3 * count).to_string()).collect();
    if array.is_text() || !counts.iter().any(|count| 3 * count == width) {
        let cause = match width {
            0 => format!("\"{key}\" has the shape {}", array.shape_text()),
            _ => format!("\"{key}\" has {width} numbers in a row, which fits no skeleton"),
        };
        return Err(Diagnostic::new(
            path,
            cause,
            format!(
                "give it one row for each frame, with three numbers for each vector; the widths that fit are {}",
                widths.join(", ")
            ),
        ));
    }
    match *rows.get_or_insert(own_rows) {
        others if others != own_rows => Err(Diagnostic::new(
            path,
            format!("\"{key}\" has {own_rows} rows, and the rotations before it {others}"),
            "give every array one row for each frame",
        )),
        _ => Ok((array, width / 3)),
    }
}
