//! Finds recorded motion that is faster than a channel's speed limit.
//!
//! A speed is the mean between two recorded rows. The joint must have been at least that fast at
//! some moment between them, however it moved.

use std::time::Duration;

use super::{Fault, Finding, Inspection, rounded};
use crate::clip::{PlacedRecording, SAME_FRAME, frame_at};
use crate::figure::{AngleUnit, ChannelId, Motion, nearest_angle};

/// The least seconds that a speed is measured over, and the factor by which it may pass the limit.
/// Both allow for rounded values.
const STEADY_CLOCK: (f64, f64) = (0.0095, 1.02);
/// The same for rows at uneven times, which are often when a message arrived and not when it was
/// measured.
const UNEVEN_CLOCK: (f64, f64) = (0.05, 1.1);
/// Violations up to this many seconds apart make one finding.
const MAX_GAP: f64 = 0.5;

/// A stretch of time in which a channel is too fast.
struct Run {
    from: f64,
    to: f64,
    fastest: f64,
}

pub(super) fn find(inspection: &Inspection<'_>) -> Vec<Finding> {
    let (figure, mut findings) = (inspection.figure, Vec::new());
    for PlacedRecording {
        recording,
        start,
        fps,
    } in inspection.clip.recordings()
    {
        let is_checked = |&(_, id): &(usize, ChannelId)| {
            figure[id].max_speed().is_finite() && figure[id].leader.is_none()
        };
        let columns: Vec<(usize, ChannelId)> = recording
            .channels()
            .iter()
            .copied()
            .enumerate()
            .filter(is_checked)
            .collect();
        if columns.is_empty() || recording.has_assumed_rate() {
            continue;
        }
        let time_of = |row: usize| {
            start
                + recording
                    .times()
                    .map_or(row as f64 / fps, |times| times[row])
        };
        let times: Vec<f64> = (0..recording.rows().len()).map(time_of).collect();
        let (window, tolerance) = if is_steady(&times) {
            STEADY_CLOCK
        } else {
            UNEVEN_CLOCK
        };
        let spans = spans(&times, window);
        for (column, id) in columns {
            let (channel, mut runs) = (&figure[id], Vec::<Run>::new());
            // Without limits, an angle may have been wrapped, so only the shorter way is certain.
            let may_wrap = channel.motion() == Motion::Rotate && !channel.is_limited();
            for &(first, last) in &spans {
                let (before, after) = (recording.row(first)[column], recording.row(last)[column]);
                let after = if may_wrap {
                    nearest_angle(after, before)
                } else {
                    after
                };
                let (from, to) = (times[first], times[last]);
                let speed = (after - before).abs() / (to - from);
                match runs.last_mut() {
                    _ if speed <= tolerance * channel.max_speed() => {}
                    Some(run) if from - run.to <= MAX_GAP => {
                        (run.to, run.fastest) = (to, run.fastest.max(speed))
                    }
                    _ => runs.push(Run {
                        from,
                        to,
                        fastest: speed,
                    }),
                }
            }
            findings.extend(
                runs.iter()
                    .map(|run| finding(inspection, id, run))
                    .filter(|finding| finding.frame < inspection.end),
            );
        }
    }
    findings
}

/// Whether the rows are evenly spaced, but for some that are missing.
fn is_steady(times: &[f64]) -> bool {
    let steps = || times.windows(2).map(|pair| pair[1] - pair[0]);
    let shortest = steps().fold(f64::INFINITY, f64::min);
    let is_whole = |steps: f64| (steps - steps.round()).abs() < 0.01 * steps && steps < 10.0;
    10 * steps().filter(|step| is_whole(step / shortest)).count() >= 9 * steps().count()
}

/// Each row with the first later one that is at least `window` seconds on.
fn spans(times: &[f64], window: f64) -> Vec<(usize, usize)> {
    let spans = (0..times.len()).map(|first| {
        (
            first,
            times.partition_point(|&time| time - times[first] < window),
        )
    });
    spans.take_while(|&(_, last)| last < times.len()).collect()
}

fn finding(inspection: &Inspection<'_>, id: ChannelId, run: &Run) -> Finding {
    let (figure, fps) = (inspection.figure, inspection.clip.fps());
    let (factor, unit) = match (figure[id].motion(), figure.angle_unit()) {
        (Motion::Rotate, AngleUnit::Radians) => (1f64.to_radians(), "radians"),
        (Motion::Rotate, _) => (1.0, "degrees"),
        (Motion::Translate, _) if figure.meters_per_unit() == Some(1.0) => (1.0, "metres"),
        _ => (1.0, "units"),
    };
    let (frame, last_frame) = (frame_at(run.from, fps), frame_at(run.to, fps));
    let [fastest, limit] =
        [run.fastest, figure[id].max_speed()].map(|speed| rounded(speed * factor));
    Finding {
        fault: Fault::Speed,
        node: figure.joint_of(id),
        frame,
        last_frame,
        time: Duration::try_from_secs_f64(run.from)
            .ok()
            .filter(|_| run.from * fps - frame as f64 > SAME_FRAME),
        description: format!(
            "moves at up to {fastest} {unit} a second, past its limit of {limit}, until frame {last_frame}"
        ),
    }
}
