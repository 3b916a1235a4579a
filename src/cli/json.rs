//! How the commands format the library's values as JSON.

use std::io::Write;

use manikin::glam::{DVec3, Mat4, Vec3};
use manikin::{Figure, Node, NodeKind};
use serde::Serialize;

use crate::cli::failure::Failure;

/// The fields that say which node an object is about.
#[derive(Serialize)]
pub struct NodeFields<'a> {
    pub name: &'a str,
    pub kind: &'static str,
    parent: Option<&'a str>,
}

impl<'a> NodeFields<'a> {
    pub fn of(node: &'a Node, figure: &'a Figure) -> Self {
        let kind = if node.kind() == NodeKind::Joint {
            "joint"
        } else {
            "part"
        };
        Self {
            name: node.name(),
            kind,
            parent: node.parent().map(|parent| figure[parent].name()),
        }
    }
}

/// A number of a matrix or a position. It is an `f64` only if an `f32` would lose its digits.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Number {
    Single(f32),
    Double(f64),
}

impl Number {
    pub fn get(self) -> f64 {
        match self {
            Self::Single(number) => number.into(),
            Self::Double(number) => number,
        }
    }
}

/// The coordinates of `point`, or of the same point in `f64` if it is `far`. None is -0.
pub fn position(point: Vec3, far: Option<DVec3>) -> [Number; 3] {
    match far {
        None => (point + 0.0).to_array().map(Number::Single),
        // The digits past these are rounding errors of the bones.
        Some(point) => ((point * 1e6).round() / 1e6 + 0.0)
            .to_array()
            .map(Number::Double),
    }
}

/// Column-major, with its translation as by [`position`].
pub fn matrix(matrix: Mat4, far: Option<DVec3>) -> [Number; 16] {
    let mut numbers = matrix
        .to_cols_array()
        .map(|number| Number::Single(number + 0.0));
    numbers[12..15].copy_from_slice(&position(matrix.w_axis.truncate(), far));
    numbers
}

/// A product of finite matrices can overflow to infinity, which JSON and CSV cannot represent.
pub fn check_finite(node: &Node, node_to_world: Mat4, frame: u64) -> Result<(), Failure> {
    if node_to_world.is_finite() {
        return Ok(());
    }
    Err(Failure::refused(format!(
        "the matrix of \"{}\" is not finite at frame {frame}; use smaller scales and offsets above it",
        node.name()
    )))
}

pub fn write_line(out: &mut (impl Write + ?Sized), value: &impl Serialize) -> Result<(), Failure> {
    serde_json::to_writer(&mut *out, value)?;
    Ok(out.write_all(b"\n")?)
}
