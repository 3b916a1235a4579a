//! Finds recorded values beyond a channel's limits.
//!
//! A robot's limits are exact, and hold for every logged row, also between two frames.
//! A performer's come from a template, and even clean captures often
//! exceed them by a few degrees. They apply to the rotation, whichever Euler angles express it.

use std::time::Duration;

use super::{Fault, Finding, Inspection, rounded, runs};
use crate::clip::frame_at;
use crate::figure::{ChannelId, Motion, NodeId, Pose};

/// How many degrees a performer may exceed a limit by.
const TOLERANCE: f64 = 10.0;
/// The tolerance for a joint whose limits fit the performer poorly.
const POOR_FIT_TOLERANCE: f64 = 25.0;
/// Limits fit poorly if the joint exceeds them on at least this fraction of the frames.
const POOR_FIT_FRACTION: f64 = 0.5;
/// Violations up to this many seconds apart make one finding.
const MAX_GAP: f64 = 0.5;

#[derive(Clone, Copy)]
struct Violation {
    frame: u64,
    /// The time of a logged row that lies between two frames.
    time: Option<Duration>,
    channel: ChannelId,
    /// The distance past the limit: positive above the upper one, negative below the lower.
    by: f64,
}

pub(super) fn find(inspection: &Inspection<'_>) -> Vec<Finding> {
    let figure = inspection.figure;
    let is_checked = |&joint: &NodeId| {
        figure[joint].channels().any(|id| figure[id].is_limited()) && !inspection.is_noisy(joint)
    };
    let checked = figure.depth_first().filter(is_checked);
    let mut joints: Vec<(NodeId, bool, Vec<Violation>)> = checked
        .map(|joint| (joint, inspection.is_performer(joint), Vec::new()))
        .collect();
    let mut examine = |frame: u64, time: Option<Duration>, pose: &Pose| {
        for (joint, is_performer, violations) in &mut joints {
            let worst = match is_performer {
                // A performer's calibration pose is exempt.
                true if frame < inspection.first => None,
                true => worst_of_rotation(pose, *joint),
                false => worst(pose, *joint, |id| pose.get(id)),
            };
            violations.extend(worst.map(|(channel, by)| Violation {
                frame,
                time,
                channel,
                by,
            }));
        }
    };
    let (clip, mut pose) = (inspection.clip, figure.rest_pose());
    Inspection {
        first: 0,
        ..*inspection
    }
    .for_each_pose(|frame, pose| examine(frame, None, pose));
    for row in clip
        .logged_rows()
        .iter()
        .filter(|row| !row.is_a_frame(clip.fps()))
    {
        let frame = frame_at(row.seconds, clip.fps());
        if frame < inspection.end {
            row.apply(clip, &mut pose);
            examine(frame, Duration::try_from_secs_f64(row.seconds).ok(), &pose);
        }
    }
    let mut findings = Vec::new();
    for (joint, is_performer, mut violations) in joints {
        violations.sort_by_key(|each| (each.frame, each.time));
        if is_performer {
            let is_poor_fit = violations.len() as f64 >= POOR_FIT_FRACTION * inspection.end as f64;
            let tolerance = if is_poor_fit {
                POOR_FIT_TOLERANCE
            } else {
                TOLERANCE
            };
            violations.retain(|each| {
                each.by.abs() > tolerance || figure[each.channel].motion() != Motion::Rotate
            });
        }
        let mut rest = violations.as_slice();
        for run in runs(
            violations.iter().map(|each| each.frame),
            inspection.frames_in(MAX_GAP),
        ) {
            let (own, later) = rest.split_at(rest.partition_point(|each| each.frame <= *run.end()));
            findings.push(finding(inspection, joint, own));
            rest = later;
        }
    }
    findings
}

/// The channel of `joint` that lies furthest beyond a limit, and by how much. Followers are exempt
/// from their limits.
fn worst(
    pose: &Pose,
    joint: NodeId,
    value_of: impl Fn(ChannelId) -> f64,
) -> Option<(ChannelId, f64)> {
    let figure = pose.figure();
    let values = figure[joint].channels().map(|id| (id, value_of(id)));
    values
        .filter(|&(id, value)| figure[id].is_broken_by(value) && figure[id].leader.is_none())
        .map(|(id, value)| (id, value - figure[id].clamp(value)))
        .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
}

/// As `worst`, for whichever angles give the same rotation and fit best. Adding 360 degrees changes
/// nothing, and every rotation has a second triple of Euler angles.
fn worst_of_rotation(pose: &Pose, joint: NodeId) -> Option<(ChannelId, f64)> {
    let figure = pose.figure();
    let nearest = |id: ChannelId, value: f64| {
        let channel = &figure[id];
        let aim = if channel.is_bounded() {
            channel.min().midpoint(channel.max())
        } else {
            channel.clamp(value)
        };
        let turns = if channel.motion() == Motion::Rotate {
            ((value - aim) / 360.0).round()
        } else {
            0.0
        };
        value - 360.0 * turns
    };
    let plain = worst(pose, joint, |id| nearest(id, pose.get(id)))?;
    let Some(euler) = figure.euler_angles(joint).next() else {
        return Some(plain);
    };
    let angles = euler.read(pose.values());
    let alternate = euler.axes.alternate(angles, angles);
    let flipped = worst(pose, joint, |id| {
        let turn = euler.channels().iter().position(|&own| own == id);
        turn.map_or(pose.get(id), |turn| nearest(id, alternate[turn]))
    })?;
    Some(if flipped.1.abs() < plain.1.abs() {
        flipped
    } else {
        plain
    })
}

fn finding(inspection: &Inspection<'_>, joint: NodeId, run: &[Violation]) -> Finding {
    let worst = run.iter().fold(run[0], |most, &each| {
        if each.by.abs() > most.by.abs() {
            each
        } else {
            most
        }
    });
    let channel = &inspection.figure[worst.channel];
    let limit = if worst.by > 0.0 {
        channel.max()
    } else {
        channel.min()
    };
    let unit = if channel.motion() == Motion::Rotate {
        "degrees"
    } else {
        "units"
    };
    let last_frame = run[run.len() - 1].frame;
    let until = match run[run.len() - 1].time {
        Some(time) => format!("the row at {} s", time.as_secs_f64()),
        None => format!("frame {last_frame}"),
    };
    let description = format!(
        "breaks its {} limit of {} by up to {} {unit} until {until}",
        channel.name(),
        (limit * 1e4).round() / 1e4,
        rounded(worst.by.abs()),
    );
    Finding {
        fault: Fault::Limit,
        node: joint,
        frame: run[0].frame,
        last_frame,
        time: run[0].time,
        description,
    }
}
