//! What the two syntaxes of a file of matrices are parsed into.

use glam::DMat4;

pub(super) enum Item {
    /// A new frame begins.
    Frame(Label),
    Matrix(Entry),
}

/// What a file says about when a frame is.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Label {
    pub(super) frame: Option<u64>,
    pub(super) time: Option<f64>,
}

pub(super) struct Entry {
    pub(super) name: String,
    pub(super) matrix: DMat4,
    /// Its frame, if each matrix states its own.
    pub(super) label: Option<Label>,
    pub(super) line: usize,
}
