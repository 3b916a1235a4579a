//! What a clip's keys, sweeps and recordings must satisfy to be played on a figure.

use super::{ClipError, Keys, Recording, Sweep, is_usable};
use crate::figure::{ChannelId, Figure};

fn check_movable(channel: ChannelId, figure: &Figure) -> Result<(), ClipError> {
    if channel.index() >= figure.channels().len() {
        return Err(ClipError::foreign());
    }
    let Some(leader) = figure.leader_of(channel) else {
        return Ok(());
    };
    let leader = figure.channel_name(leader);
    Err(ClipError::new(
        format!(
            "{} follows {leader}, so a clip cannot move it",
            figure.channel_name(channel)
        ),
        format!("move {leader}"),
    ))
}

pub(super) fn check_sweep(
    channel: ChannelId,
    sweep: Sweep,
    figure: &Figure,
) -> Result<(), ClipError> {
    check_movable(channel, figure)?;
    let Sweep {
        step,
        min,
        max,
        from,
    } = sweep;
    let name = figure.channel_name(channel);
    if min > max {
        return Err(ClipError::new(
            format!("the sweep of {name} has min {min} above max {max}"),
            "swap them",
        ));
    }
    if ![step, from.unwrap_or(0.0), min.max(0.0), max.min(0.0)]
        .into_iter()
        .all(is_usable)
        || min.is_nan()
        || max.is_nan()
    {
        return Err(ClipError::new(
            format!("the sweep of {name} has a number that is not finite"),
            "use numbers below 1e38",
        ));
    }
    Ok(())
}

pub(super) fn check_keys(keys: &Keys, figure: &Figure) -> Result<(), ClipError> {
    check_movable(keys.channel, figure)?;
    let name = figure.channel_name(keys.channel);
    if keys.points.is_empty() {
        return Err(ClipError::new(
            format!("{name} has an empty list of keys"),
            "add a key, or remove the list",
        ));
    }
    if !keys.points.iter().all(|&(_, value)| is_usable(value)) {
        return Err(ClipError::new(
            format!("a key of {name} is not finite"),
            "use numbers below 1e38",
        ));
    }
    check_times(&name, keys.points.iter().map(|&(seconds, _)| seconds))
}

pub(super) fn check_recording(recording: &Recording, figure: &Figure) -> Result<(), ClipError> {
    if recording
        .channels()
        .iter()
        .any(|id| id.index() >= figure.channels().len())
    {
        return Err(ClipError::foreign());
    }
    match (recording.rows().len(), recording.times()) {
        (0, _) => Err(ClipError::new("the recording has no rows", "add a row")),
        (rows, Some(times)) if times.len() != rows => Err(ClipError::new(
            format!("the recording has {} times for {rows} rows", times.len()),
            "give one time for each row",
        )),
        (_, times) => check_times("the recording", times.unwrap_or_default().iter().copied()),
    }
}

pub(super) fn check_times(
    owner: &str,
    times: impl IntoIterator<Item = f64>,
) -> Result<(), ClipError> {
    let mut latest = 0.0;
    for seconds in times {
        if !seconds.is_finite() || seconds < 0.0 {
            return Err(ClipError::new(
                format!("{owner} has the time {seconds}"),
                "use finite seconds, from 0 up",
            ));
        }
        if seconds < latest {
            return Err(ClipError::new(
                format!("the times of {owner} fall from {latest} to {seconds}"),
                "put them in order of time",
            ));
        }
        latest = seconds;
    }
    Ok(())
}
