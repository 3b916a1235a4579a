//! How the commands format the library's values as JSON.

use std::io::Write;

use manikin::glam::Mat4;
use manikin::{Figure, Node, NodeKind};
use serde::Serialize;

use crate::failure::Failure;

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

/// Column-major, and with no -0.
pub fn matrix(matrix: Mat4) -> [f32; 16] {
    matrix.to_cols_array().map(|number| number + 0.0)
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
