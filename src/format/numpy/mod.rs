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
mod people;
mod positions;
mod robot;
mod skeleton;
mod smpl;
mod write;

use super::detect::Confidence;
use super::{Format, Inside, Reader, Writer, rig};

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
        write: write::write,
    }),
};

pub(super) static SMPL_TAKE: Inside = Inside {
    format: Format::of_figures("SMPL take", smpl::read),
    of: &NPZ,
    holds: |path, store| archive::has_any(path, store, &smpl::KEYS),
    plays_on: Some(|figure| figure.is_robot() || figure.is(&BODY_MODEL.format)),
    is_searched: true,
};

pub(super) static BODY_MODEL: Inside = Inside {
    format: Format::of_figures("body model", body_model::read),
    of: &NPZ,
    holds: |path, store| archive::has_any(path, store, &["v_template"]),
    plays_on: None,
    is_searched: false,
};

pub(super) static SKELETON: Inside = Inside {
    format: Format::of_figures("exported arrays", exported::read),
    of: &NPZ,
    holds: |path, store| archive::has_any(path, store, &[exported::ROTATIONS]),
    plays_on: Some(|figure| figure.is_robot() || figure.is(&rig::RIG)),
    is_searched: true,
};

pub(super) static POSITIONS: Inside = Inside {
    format: Format::of_figures("joint positions", positions::read),
    of: &NPY,
    holds: positions::is_in,
    plays_on: Some(Format::is_robot),
    is_searched: true,
};
