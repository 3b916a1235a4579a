//! NumPy's files: `.npy` holds one array, and `.npz` is a zip of them. Nothing is ever unpickled.
//!
//! They hold a robot's motion, or a person's: an SMPL take, a body model, joint positions, or the arrays
//! that the writer here makes.

mod archive;
mod array;
mod base;
mod body_model;
mod exported;
mod joint_order;
mod motion;
mod packing;
mod people;
mod positions;
mod robot;
mod skeleton;
mod smpl;
mod write;

use std::path::Path;

use super::detect::Confidence;
use super::{Content, Format, Reader, Writer, rig};
use crate::figure::Direction;
use crate::file::Store;

pub(super) static NPY: Format = Format {
    name: "NPY",
    extensions: &["npy"],
    recognise: |head| Confidence::Certain.when(head.bytes.starts_with(array::MAGIC)),
    reader: Reader::Motion(robot::from_array),
    writer: None,
};

pub(super) static NPZ: Format = Format {
    name: "NPZ",
    extensions: &["npz"],
    recognise: |head| {
        Confidence::Certain
            .when(head.bytes.starts_with(b"PK\x03\x04") && head.text.contains(".npy"))
    },
    reader: Reader::Motion(robot::from_archive),
    writer: Some(Writer {
        extension: "npz",
        holds_every_clip: false,
        can_scale: true,
        up_axes: &Direction::ALL,
        write: write::write,
    }),
};

pub(super) static SMPL_TAKE: Content = Content {
    format: Format::for_content("SMPL take", smpl::read),
    container: &NPZ,
    matches: |path, store| archive::has_any(path, store, &smpl::KEYS),
    as_motion: Some(|path, store, figure| {
        if figure.is(&BODY_MODEL.format) {
            Some(&SMPL_TAKE.format)
        } else {
            // A robot's log may have such keys too.
            let is_log = !figure.is(&SMPL_TAKE.format) && has_joint_values(path, store);
            (figure.is_robot() || is_log).then_some(&NPZ)
        }
    }),
    is_searched: true,
};

pub(super) static BODY_MODEL: Content = Content {
    format: Format::for_content("body model", body_model::read),
    container: &NPZ,
    matches: |path, store| archive::has_any(path, store, &["v_template"]),
    as_motion: None,
    is_searched: false,
};

pub(super) static SKELETON: Content = Content {
    format: Format::for_content("exported arrays", exported::read),
    container: &NPZ,
    matches: |path, store| archive::has_any(path, store, &[exported::ROTATIONS]),
    as_motion: Some(|path, store, figure| {
        let has_joints = figure.is_robot() || figure.is(&rig::RIG);
        (has_joints && has_joint_values(path, store)).then_some(&NPZ)
    }),
    is_searched: true,
};

pub(super) static POSITIONS: Content = Content {
    format: Format::for_content("joint positions", positions::read),
    container: &NPY,
    matches: positions::matches,
    as_motion: Some(|_, _, figure| figure.is_robot().then_some(&NPY)),
    is_searched: true,
};

fn has_joint_values(path: &Path, store: &Store) -> bool {
    archive::has_any(path, store, &robot::JOINTS) == Some(true)
}
