//! NumPy's files: `.npy` holds one array, and `.npz` is a zip of them. Nothing is ever unpickled.

mod archive;
mod array;
mod base;
mod joint_order;
mod motion;
mod robot;

use super::detect::Confidence;
use super::{Format, Reader};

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
    writer: None,
};
