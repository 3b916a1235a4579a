//! What the columns of an array are, as `manikin._arrays.Columns` says it.

use std::ffi::OsString;

use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use super::flags::parse;
use crate::cli::input::LoadArgs;
use crate::format::LoadOptions;
use crate::format::rows::{Header, Naming, Rows};

#[derive(FromPyObject)]
pub struct Columns {
    names: Option<Vec<String>>,
    is_bare: bool,
    /// Flags for reading, such as the unit of the angles.
    words: Vec<OsString>,
    has_time: bool,
    has_position: bool,
    has_quaternion: bool,
}

impl Columns {
    pub(super) fn parsed(self) -> PyResult<(Header, LoadOptions)> {
        let header = Header {
            naming: match self.names {
                Some(names) => Naming::Names(names),
                None if self.is_bare => Naming::Bare,
                None => Naming::Channels,
            },
            has_time: self.has_time,
            has_position: self.has_position,
            has_quaternion: self.has_quaternion,
        };
        // Even an empty line takes longer to parse than a pose does to compute.
        if self.words.is_empty() {
            return Ok((header, LoadOptions::default()));
        }
        Ok((header, parse::<LoadArgs>(self.words)?.request(&[]).options))
    }
}

pub(super) fn rows_of<'a>(array: &'a PyReadonlyArray2<'_, f64>) -> PyResult<Rows<'a>> {
    Ok(Rows {
        numbers: array.as_slice()?,
        count: array.shape()[0],
        width: array.shape()[1],
    })
}
