//! The result of a comparison.

use std::fmt;

use glam::DMat4;

use crate::figure::{ChannelId, NodeId, Transform};

/// How two things differ.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Whether every matrix is within the tolerance, and nothing that is required is missing.
    pub agrees: bool,
    /// How many frames were compared.
    pub frames: u64,
    /// The tolerance of positions that applied.
    pub tolerance: f64,
    /// The tolerance of axes that applied, in degrees.
    pub angle_tolerance: f64,
    /// The errors of each node that was compared, parents first.
    pub nodes: Vec<NodeErrors>,
    /// The first node that is wrong while its parent is right, if any node is wrong.
    pub first_wrong: Option<WrongNode>,
    /// The required nodes that the other side lacks, in some frames or in all.
    pub missing_nodes: Vec<NodeId>,
    /// Why the frames of the two sides do not match up, if they do not.
    pub missing_frames: Option<String>,
    /// The first 100 names that only the other side has.
    pub unknown_nodes: Vec<UnknownNode>,
    /// What else a reader should know, such as what was left out and which clock was used.
    pub notes: Vec<String>,
}

/// One node's errors over all the frames.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeErrors {
    /// The node.
    pub node: NodeId,
    /// In how many frames the other side has it.
    pub frames: u64,
    /// In how many of those it is beyond the tolerance.
    pub wrong_frames: u64,
    /// The distance between the two positions in the world.
    pub position: ErrorStatistics,
    /// The angle between the two orientations in the world, in degrees.
    pub angle: ErrorStatistics,
}

/// The mean and the largest of some errors. A matrix that is not finite has an infinite error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ErrorStatistics {
    /// The mean error.
    pub mean: f64,
    /// The largest error.
    pub max: f64,
    /// The frame at or before `time`.
    pub frame: u64,
    /// When the largest error first occurs, in seconds.
    pub time: f64,
}

/// A name that the expected figure does not have.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownNode {
    /// The name.
    pub name: String,
    /// The node that it may be a misspelling of.
    pub suggestion: Option<NodeId>,
}

/// A node that is wrong while its parent is right, in the first frame in which it is wrong.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WrongNode {
    /// The node.
    pub node: NodeId,
    /// The nearest node above it that the other side has.
    pub parent: Option<NodeId>,
    /// The frame at or before `time`.
    pub frame: u64,
    /// The time in seconds.
    pub time: f64,
    /// How far it is from where it should be.
    pub distance: f64,
    /// By how many degrees it is turned from how it should be.
    pub degrees: f64,
    /// The right matrix from the node to `parent`, or to the world if there is none.
    pub expected_local: DMat4,
    /// The other side's matrix from the node to `parent`.
    pub found_local: DMat4,
    /// The calls that make `expected_local`, each with its channel if it comes from one.
    pub calls: Vec<(Transform, Option<ChannelId>)>,
    /// The causes that fit, the likeliest first. There may be none.
    pub explanations: Vec<Explanation>,
    /// If no cause fits: a sentence on how the matrix differs, such as by one angle.
    pub hint: Option<String>,
    /// The other nodes that are wrong, in some frame, while their parents are right.
    pub others: Vec<NodeId>,
}

/// A mistake that gives the wrong matrix.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// What kind of mistake it is.
    pub cause: Cause,
    /// The node whose code is at fault, such as the one whose pop is missing.
    pub culprit: NodeId,
    /// Whether other nodes have the same mistake.
    pub everywhere: bool,
    /// Whether it also gives the matrices of all the other nodes, in the frames that it was tried on.
    pub explains_all: bool,
    /// What the other program does, as a sentence.
    pub description: String,
    /// What to do about it, as a sentence.
    pub cure: String,
}

/// A kind of mistake. It displays in words, such as `a missing pop`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// A node's calls are made in the wrong order.
    Order,
    /// Its rotations are made in another Euler order.
    Euler,
    /// Radians are given for degrees, or degrees for radians.
    Radians,
    /// An angle or an offset has the wrong sign.
    Sign,
    /// A matrix is transposed.
    Transposed,
    /// A matrix is multiplied on the left.
    Left,
    /// A pop is missing.
    Pop,
    /// A scale that is meant for one shape reaches other nodes.
    Scale,
    /// A call is left out.
    Call,
    /// A node starts from the matrix of a node above its parent, or from the identity.
    Parent,
    /// One more matrix, such as the camera's, is applied to the whole figure.
    View,
    /// Lengths are in another unit.
    Unit,
    /// The numbers have too few digits.
    Rounding,
    /// A number is infinite, or is not a number.
    NotFinite,
}

impl Cause {
    /// One word for it, such as `pop`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Order => ("order", "calls in the wrong order"),
            Self::Euler => ("euler", "another Euler order"),
            Self::Radians => ("radians", "radians for degrees"),
            Self::Sign => ("sign", "a wrong sign"),
            Self::Transposed => ("transposed", "a transposed matrix"),
            Self::Left => ("left", "multiplied on the left"),
            Self::Pop => ("pop", "a missing pop"),
            Self::Scale => ("scale", "a scale that leaks"),
            Self::Call => ("call", "a call that is not made"),
            Self::Parent => ("parent", "the wrong parent"),
            Self::View => ("view", "an extra matrix on the whole figure"),
            Self::Unit => ("unit", "another unit of length"),
            Self::Rounding => ("rounding", "only rounding"),
            Self::NotFinite => ("nan", "a number that is NaN or infinite"),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.words().1)
    }
}
