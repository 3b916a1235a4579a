//! Faults of a description that change no picture, but would break or mislead a simulator.

use std::fmt;

use crate::file::Diagnostic;

/// A fault in a robot's description, which
/// [`find_defects`](crate::format::LoadOptions::find_defects) asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Defect {
    /// What it is about.
    pub kind: DefectKind,
    /// Its place, its cause and its cure.
    pub diagnostic: Diagnostic,
}

/// What a [`Defect`] is about. It displays as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DefectKind {
    /// A mass is negative, or not a number.
    Mass,
    /// No body can have the inertia.
    Inertia,
    /// A collision shape is malformed, or its mesh cannot be read.
    Collision,
    /// A joint's limits seem to be in the wrong unit, or are incomplete.
    Limit,
    /// A mesh seems to be in millimetres.
    Scale,
    /// A material is not defined.
    Material,
}

impl fmt::Display for DefectKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}
