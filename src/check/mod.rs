//! Finds faults in a figure's motion: exceeded limits of position and speed, jumps, and feet that sink or slide.
//!
//! False alarms would make the check useless, so each rule tolerates what real performers and real
//! capture systems do. Lengths are judged against the figure's own size, and times in seconds, so
//! no rule depends on the file's unit, frame rate or up axis.
//!
//! [`diff`] compares a motion with another, or with the matrices of another program.

pub mod diff;
mod feet;
mod jumps;
mod limits;
mod speed;

use std::convert::Infallible;
use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use glam::{Mat4, Vec3};
use rayon::prelude::*;

use crate::anatomy::{Body, is_digit, moves_whole_body};
use crate::clip::{Clip, ClipKind};
use crate::figure::{Figure, FigureKind, NodeId, Pose};

/// The most frames of a clip that [`inspect`] looks at.
pub const MOST_FRAMES: u64 = 2_000_000;

/// A kind of finding. It displays as `limit`, `jump`, `floor`, `slide` or `speed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// A recorded value lies beyond its channel's limits.
    Limit,
    /// A joint turns or moves far more in one frame than in those around it.
    Jump,
    /// A foot is under the floor.
    Floor,
    /// The foot that bears the figure's weight slides along the floor.
    Slide,
    /// A recorded channel is faster than its [speed limit](crate::Channel::max_speed).
    Speed,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Limit => "limit",
            Self::Jump => "jump",
            Self::Floor => "floor",
            Self::Slide => "slide",
            Self::Speed => "speed",
        })
    }
}

/// One fault, of one node, over a run of frames.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Finding {
    /// What kind of fault it is.
    pub fault: Fault,
    /// The joint or the foot.
    pub node: NodeId,
    /// The first frame at fault. For a jump, the first frame after it.
    pub frame: u64,
    /// The last frame at fault. For a spike (a jump and back), the frame on which it returns.
    pub last_frame: u64,
    /// The time of the first logged row at fault, if it lies between two frames.
    pub time: Option<Duration>,
    /// What happens, worded to follow the node's name: `jumps by 62 degrees`.
    pub description: String,
}

/// Lists the faults of `clip`, which must have been built for `figure`, in the order of frames.
///
/// Every clip that a file gave is checked for jumps. Only recorded motion is checked for the other faults: keys are
/// clamped to the limits, and where an animator puts the feet is a choice.
///
/// ```
/// use manikin::{Channel, Clip, Figure, Motion, Node, check, glam::Vec3};
///
/// let mut figure = Figure::builder();
/// figure.add(Node::joint("knee").channel(Channel::new("rx", Motion::Rotate, Vec3::X)));
/// let figure = figure.build()?;
/// let keys = [(0.0, 0.0), (1.0, 0.0), (1.0, 90.0), (2.0, 90.0)];
/// let clip = Clip::builder("snap").keys(figure.find_channel("knee")?, keys).build(&figure)?;
///
/// let findings = check::inspect(&figure, &clip);
/// assert_eq!((findings[0].fault, findings[0].frame), (check::Fault::Jump, 30));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn inspect(figure: &Figure, clip: &Clip) -> Vec<Finding> {
    if clip.kind() == ClipKind::Generated {
        return Vec::new();
    }
    let bodies = Body::all_of(figure);
    let mut inspection = Inspection {
        figure,
        clip,
        first: 0,
        end: clip.frames().min(MOST_FRAMES),
    };
    let (mut jumps, has_calibration_pose) = jumps::find(&inspection, &bodies);
    inspection.first = has_calibration_pose.into();

    let mut findings = Vec::new();
    if clip.kind() == ClipKind::Recorded {
        findings.extend(limits::find(&inspection));
        findings.extend(feet::find(&inspection, &bodies));
    }
    let mut speeds = speed::find(&inspection);
    speeds.retain(|finding| !is_only_a_jump(finding, &jumps, &inspection));
    findings.retain_mut(|finding| merge_with_jumps(finding, &mut jumps, &inspection));
    findings.extend(jumps.into_iter().chain(speeds));
    findings.sort_by_key(|finding| (finding.frame, finding.node));
    findings
}

/// Whether one of the `jumps` accounts for the whole of a finding about `speed`.
fn is_only_a_jump(speed: &Finding, jumps: &[Finding], inspection: &Inspection<'_>) -> bool {
    let slack = inspection.frames_in(0.1) + 1;
    let mut near = jumps[jumps.partition_point(|jump| jump.frame < speed.frame)..]
        .iter()
        .take_while(|jump| jump.frame <= speed.frame + slack);
    near.any(|jump| jump.node == speed.node && speed.last_frame <= jump.last_frame + slack)
}

/// Merges the jumps at the start and end of a fault into its `finding`. Returns false if a jump
/// already explains the fault, so that `finding` should be dropped.
fn merge_with_jumps(
    finding: &mut Finding,
    jumps: &mut Vec<Finding>,
    inspection: &Inspection<'_>,
) -> bool {
    let figure = inspection.figure;
    // A foot that is in the air at the jump comes down a little later.
    let delay = if finding.fault == Fault::Floor {
        inspection.frames_in(0.3)
    } else {
        0
    };
    let moves_it = |joint: NodeId| match finding.fault {
        Fault::Limit => joint == finding.node,
        _ => figure.is_within(finding.node, joint),
    };
    let first_from = |frame: u64| jumps.partition_point(|jump| jump.frame < frame);
    let before = first_from(finding.frame.saturating_sub(delay))..first_from(finding.frame + 1);
    let is_cause = |jump: &Finding| {
        moves_it(jump.node)
            && (jump.frame == finding.frame
                || jump.last_frame == jump.frame && moves_whole_body(figure, jump.node))
    };
    let Some(into) = before.rev().find(|&at| is_cause(&jumps[at])) else {
        return true;
    };
    let cause = jumps[into].node;
    // A leg that jumps takes its foot along, so reporting the jump is enough.
    if finding.fault != Fault::Limit && !moves_whole_body(figure, cause) {
        return false;
    }
    let mut after = first_from(finding.last_frame + 1)..first_from(finding.last_frame + 2 + delay);
    if let Some(out) = after.find(|&at| jumps[at].node == cause) {
        jumps.remove(out);
    }
    let jump = jumps.remove(into);
    finding.frame = jump.frame;
    finding.description += &format!(", as {} {}", figure[cause].name(), jump.description);
    true
}

/// A figure, its clip, and the range of frames to check.
struct Inspection<'a> {
    figure: &'a Figure,
    clip: &'a Clip,
    first: u64,
    end: u64,
}

impl Inspection<'_> {
    fn for_each_pose(&self, mut visit: impl FnMut(u64, &Pose)) {
        let mut pose = self.figure.rest_pose();
        for frame in self.first..self.end {
            self.clip.apply(frame, &mut pose);
            visit(frame, &pose);
        }
    }

    /// What `measure` finds in each frame's pose and world matrices, in order. The frames are
    /// measured on all cores, a few thousand matrices at a time.
    fn measure_poses<T: Send>(
        &self,
        measure: impl Fn(&Pose, &[Mat4]) -> T + Sync,
    ) -> impl Iterator<Item = T> {
        const MATRICES_PER_JOB: usize = 8192;
        let per_job = MATRICES_PER_JOB.div_ceil(self.figure.nodes().len().max(1));
        let mut starts = (self.first..self.end).step_by(per_job);
        let rounds = std::iter::from_fn(move || {
            let job = |&start: &u64| {
                let mut found = Vec::with_capacity(per_job);
                let Ok(()) = self.figure.traverse_many::<_, Infallible>(
                    (start..self.end).take(per_job),
                    |&frame, pose| self.clip.apply(frame, pose),
                    |_, pose, world| {
                        found.push(measure(pose, world));
                        Ok(())
                    },
                );
                found
            };
            let round = Vec::from_iter(starts.by_ref().take(4 * rayon::current_num_threads()));
            (!round.is_empty()).then(|| round.par_iter().map(job).collect::<Vec<_>>())
        });
        rounds.flatten().flatten()
    }

    fn is_performer(&self, node: NodeId) -> bool {
        self.figure.kind_at(node) == FigureKind::Performer
    }

    /// Whether `joint` is in a performer's finger or toe, which capture systems track poorly.
    fn is_noisy(&self, joint: NodeId) -> bool {
        self.is_performer(joint) && is_digit(self.figure, joint)
    }

    fn frames_in(&self, seconds: f64) -> u64 {
        (seconds * self.clip.fps()).round() as u64
    }
}

/// Joins ascending `frames` into runs, across gaps of up to `gap` frames.
fn runs(frames: impl IntoIterator<Item = u64>, gap: u64) -> Vec<RangeInclusive<u64>> {
    let mut runs: Vec<RangeInclusive<u64>> = Vec::new();
    for frame in frames {
        match runs.last_mut() {
            Some(run) if frame - run.end() <= gap + 1 => *run = *run.start()..=frame,
            _ => runs.push(frame..=frame),
        }
    }
    runs
}

/// The median of `values`, which this reorders. There must be at least one.
fn median(values: &mut [f32]) -> f32 {
    *values
        .select_nth_unstable_by(values.len() / 2, f32::total_cmp)
        .1
}

fn median_vector(vectors: &[Vec3]) -> Vec3 {
    let along = |axis: usize| {
        median(
            &mut vectors
                .iter()
                .map(|vector| vector[axis])
                .collect::<Vec<_>>(),
        )
    };
    Vec3::new(along(0), along(1), along(2))
}

/// Formats a positive amount with about three significant digits.
fn rounded(amount: impl Into<f64>) -> String {
    let amount = amount.into();
    format!(
        "{amount:.*}",
        (2.0 - amount.log10().floor()).clamp(0.0, 12.0) as usize
    )
}
