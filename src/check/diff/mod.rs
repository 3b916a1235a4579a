//! Compares a scene with another scene, or with matrices from another program, frame by frame and
//! node by name.
//!
//! A wrong matrix makes everything below it wrong, so the comparison looks for the first node that
//! is wrong while its parent is right. It then makes each of the usual mistakes on purpose, and
//! reports those that give the same wrong matrices.

// Measuring the differences.
mod clock;
mod frame;
mod report;
mod schedule;
mod tally;
mod tolerance;

// Explaining them.
mod calls;
mod candidates;
mod diagnosis;
mod explanation;
mod hint;
mod mistake;
mod replay;
mod variants;
mod wording;

use glam::DMat4;
use rayon::prelude::*;

use crate::figure::{NodeId, Space};
use crate::scene::{FrameError, Frames, Scene};
use clock::SharedClock;
use frame::Frame;
pub use report::{Cause, ErrorStatistics, Explanation, NodeErrors, Report, UnknownNode, WrongNode};
use schedule::Schedule;
use tally::Tally;
use tolerance::{Rounding, Tolerance};

/// About how many matrices are compared at once. It bounds the memory that a long log takes.
const MATRICES_PER_BATCH: usize = 1 << 15;

/// What to compare, and how closely.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// How far a node's origin, and the tip of each of its unit axes, may be from where it should
    /// be. The default is 0.001, or for the origins of a large figure, 1/50,000 of its size.
    pub tolerance: Option<f64>,
    /// The tolerance of the axes alone, in degrees.
    pub angle_tolerance: Option<f64>,
    /// The frames to compare, which the other side must all have. By default they are all the frames
    /// of a scene, or those that the matrices give.
    pub frames: Option<Frames>,
    /// The nodes to compare. If it is empty, all are.
    pub nodes: Vec<NodeId>,
    /// Whether the two can agree although the other side lacks nodes or frames.
    pub partial: bool,
    /// For two logs with timestamps: the seconds by which the other one began later.
    pub delay: Option<f64>,
}

/// The world matrices that another program gives for one frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The frame's number. Samples with neither a number nor a time are the chosen frames in turn.
    pub frame: Option<u64>,
    /// The time in seconds. It overrules the number.
    pub time: Option<f64>,
    /// Each node's name and `node_to_world` matrix.
    pub matrices: Vec<(String, DMat4)>,
}

/// Why two things cannot be compared.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; {cure}")]
pub struct DiffError {
    cause: String,
    cure: String,
}

impl DiffError {
    fn new(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        let (cause, cure) = (cause.into(), cure.into());
        Self { cause, cure }
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it.
    pub fn cure(&self) -> &str {
        &self.cure
    }
}

impl From<FrameError> for DiffError {
    fn from(error: FrameError) -> Self {
        Self::new(error.cause(), error.cure())
    }
}

/// Compares the clips that two scenes play, on one clock. The ids in the report are `expected`'s.
///
/// ```
/// use manikin::check::diff::{self, Cause, Options};
/// use manikin::format::{self, LoadOptions};
///
/// let mut expected = format::load(&["demo:arm"], &LoadOptions::default())?.scene;
/// let (mut found, bend) = (expected.clone(), expected.figure().find_channel("elbow.rx")?);
/// expected.set(bend, -30.0);
/// found.set(bend, 30.0);
///
/// let wrong = diff::scenes(&expected, &found, &Options::default())?.first_wrong.unwrap();
/// assert_eq!(expected.figure()[wrong.node].name(), "elbow");
/// assert_eq!(wrong.explanations[0].cause, Cause::Sign);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the two share no name or no frame, or `expected` lacks a frame that `options` chooses.
pub fn scenes(expected: &Scene, found: &Scene, options: &Options) -> Result<Report, DiffError> {
    let clock = SharedClock::new(expected, found, options)?;
    let tolerance = Tolerance::new(expected.figure(), options);
    let mut tally = Tally::new(expected.figure(), options);
    let ids: Vec<Option<NodeId>> = (found.figure().nodes().iter())
        .map(|node| tally.node_named(node.name()))
        .collect();
    let mut moments = clock.moments();
    loop {
        let batch = Vec::from_iter(moments.by_ref().take(frames_per_batch(expected)));
        if batch.is_empty() {
            return tally.report(tolerance, clock.remarks());
        }
        let frames = batch.into_par_iter().map(|(moment, other_time)| {
            let matrices = found.pose_at(other_time).matrices_in(Space::World);
            let named = (ids.iter().zip(matrices)).filter_map(|(&id, own)| Some((id?, own)));
            Frame::new(expected, moment, named, tolerance, Rounding::NONE)
        });
        tally.extend(frames.collect());
    }
}

/// Compares the clip that a scene plays with the `samples` of another program, which it takes a few
/// at a time. [`load_other`](crate::format::load_other) reads them from a file.
///
/// # Errors
/// The first error among the samples. A [`DiffError`] if they share no name or no frame with the
/// scene, or the scene lacks a frame that `options` chooses.
pub fn matrices<E: From<DiffError>>(
    expected: &Scene,
    samples: impl IntoIterator<Item = Result<Sample, E>>,
    options: &Options,
) -> Result<Report, E> {
    let mut schedule = Schedule::new(expected, options)?;
    let tolerance = Tolerance::new(expected.figure(), options);
    let mut tally = Tally::new(expected.figure(), options);
    let (mut samples, mut batch) = (samples.into_iter().peekable(), Vec::new());
    while let Some(sample) = samples.next() {
        let sample = sample?;
        if let Some(moment) = schedule.place(&sample)? {
            let named = (sample.matrices.iter())
                .filter_map(|(name, matrix)| Some((tally.node_named(name)?, *matrix)));
            batch.push((moment, Vec::from_iter(named)));
        }
        if batch.len() == frames_per_batch(expected) || samples.peek().is_none() {
            let frames = (batch.par_drain(..))
                .map(|(moment, named)| Frame::of_printed(expected, moment, &named, tolerance));
            tally.extend(frames.collect());
        }
    }
    Ok(tally.report(tolerance, schedule.remarks()?)?)
}

fn frames_per_batch(scene: &Scene) -> usize {
    MATRICES_PER_BATCH.div_ceil(scene.figure().nodes().len().max(1))
}
