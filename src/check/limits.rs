//! Recorded values beyond a channel's limits.
//!
//! A robot's limits are exact. A performer's come from a template, which clean takes overstep by
//! some degrees all the time, and apply to the rotation, however its angles are written.

use super::{Fault, Finding, Take, rounded, runs};
use crate::figure::{ChannelId, Motion, NodeId, Pose};

/// The degrees that a performer may overstep a limit by.
const LEEWAY: f64 = 10.0;
/// The same for a joint that is out of its limits on this share of the frames: they do not fit it.
const HABIT: (f64, f64) = (25.0, 0.5);
/// Breaks less than this many seconds apart are one.
const GAP: f64 = 0.5;

#[derive(Clone, Copy)]
struct Break {
    frame: u64,
    channel: ChannelId,
    /// Positive above the upper limit.
    by: f64,
}

pub(super) fn find(take: &Take<'_>) -> Vec<Finding> {
    let figure = take.figure;
    let is_judged = |&joint: &NodeId| {
        figure[joint].channels().any(|id| figure[id].is_limited()) && !take.is_noisy(joint)
    };
    let judged = figure.depth_first().filter(is_judged);
    let mut joints: Vec<(NodeId, bool, Vec<Break>)> = judged
        .map(|joint| (joint, take.is_performer(joint), Vec::new()))
        .collect();
    take.for_each_pose(|frame, pose| {
        for (joint, is_performer, breaks) in &mut joints {
            let worst = if *is_performer {
                worst_of_rotation(pose, *joint)
            } else {
                worst(pose, *joint, |id| pose.get(id))
            };
            breaks.extend(worst.map(|(channel, by)| Break { frame, channel, by }));
        }
    });
    let mut findings = Vec::new();
    for (joint, is_performer, mut breaks) in joints {
        if is_performer {
            let is_habit = breaks.len() as f64 >= HABIT.1 * take.end as f64;
            let leeway = if is_habit { HABIT.0 } else { LEEWAY };
            breaks.retain(|each| {
                each.by.abs() > leeway || figure[each.channel].motion() != Motion::Rotate
            });
        }
        let mut rest = breaks.as_slice();
        for run in runs(breaks.iter().map(|each| each.frame), take.frames_in(GAP)) {
            let (own, later) = rest.split_at(rest.partition_point(|each| each.frame <= *run.end()));
            findings.push(finding(take, joint, own));
            rest = later;
        }
    }
    findings
}

/// The channel of `joint` that lies furthest beyond a limit, and by how much. A follower is never
/// held to its limits.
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

/// As `worst`, for whichever angles give the same rotation and fit best. Whole turns change
/// nothing, and Euler angles (a, b, c) turn as (a + 180, 180 - b, c + 180) do.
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
    let turns: Vec<ChannelId> = figure[joint]
        .channels()
        .filter(|&id| figure[id].motion() == Motion::Rotate)
        .collect();
    let [first, middle, last] = turns[..] else {
        return Some(plain);
    };
    let flipped = worst(pose, joint, |id| match pose.get(id) {
        value if id == middle => nearest(id, 180.0 - value),
        value if id == first || id == last => nearest(id, value + 180.0),
        value => value,
    })?;
    Some(if flipped.1.abs() < plain.1.abs() {
        flipped
    } else {
        plain
    })
}

fn finding(take: &Take<'_>, joint: NodeId, run: &[Break]) -> Finding {
    let worst = run.iter().fold(run[0], |most, &each| {
        if each.by.abs() > most.by.abs() {
            each
        } else {
            most
        }
    });
    let channel = &take.figure[worst.channel];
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
    let description = format!(
        "breaks its {} limit of {} by up to {} {unit} until frame {last_frame}",
        channel.name(),
        (limit * 1e4).round() / 1e4,
        rounded(worst.by.abs()),
    );
    Finding {
        fault: Fault::Limit,
        node: joint,
        frame: run[0].frame,
        last_frame,
        description,
    }
}
