//! The frame rate of rows or samples that have times.

use super::Place;
use super::column::Unit;
use crate::clip::DEFAULT_FPS;
use crate::file::{Diagnostic, number};
use crate::format::Loader;

/// A table that starts later than this many seconds is assumed to have wall-clock timestamps.
const LATEST_START: f64 = 3600.0;
/// Seconds since 1970 stay below this for thousands of years, so larger times are in a smaller unit.
const LATEST_DATE: f64 = 1e11;
/// With at least this many rows, this many seconds apart, the times are probably milliseconds.
const SUSPECT: (usize, f64) = (10, 4.0);

/// The frame rate of rows at `times`, which must not be empty. Negative times and timestamps are
/// shifted to start at 0. `unit` is the one that the heading states.
pub(super) fn rate(
    times: &mut [f64],
    unit: Option<Unit>,
    place: Place<'_>,
    loader: &mut Loader,
) -> Result<f64, Diagnostic> {
    let start = times[0];
    if !(0.0..=LATEST_START).contains(&start) {
        let cause = format!("the times start at {start}");
        loader.warn(|| place(cause, "they are counted from there".into()));
        times.iter_mut().for_each(|time| *time -= start);
        loader.clock_start = Some(start);
    }
    let fps = snap_to_frames(times);
    let unit_problem = || {
        let cause = format!("the rows are {} seconds apart", fps.recip() as f32);
        let cure = "check the unit, and state it in the heading: time (s), (ms), (us) or (ns)";
        place(cause, cure.into())
    };
    if !number::is_rate(fps) {
        return Err(unit_problem());
    }
    let are_sparse = times.len() >= SUSPECT.0 && fps.recip() >= SUSPECT.1;
    if unit.is_none() && (are_sparse || start > LATEST_DATE) {
        loader.warn(unit_problem);
    }
    warn_of_ties(times, place, loader);
    Ok(fps)
}

/// Warns if most of the `times`, which are in order, come from too coarse a clock to tell apart.
pub(super) fn warn_of_ties(times: &[f64], place: Place<'_>, loader: &mut Loader) {
    let ties = times.windows(2).filter(|pair| pair[0] == pair[1]).count();
    if 3 * ties > 2 * times.len() {
        let cause = format!(
            "{ties} of {} samples have the same time as the one before, and only the last at each time is shown",
            times.len()
        );
        loader.warn(|| place(cause, "give the times more digits".into()));
    }
}

/// The frame rate of one joint's samples, at these times in order, if they have one. It is the median
/// rate, or else the mean one if that would make over four frames of each sample.
pub(super) fn rate_of_samples(times: &[f64]) -> Option<f64> {
    let steps = sorted_steps(times);
    let mean =
        Some(steps.len() as f64 / steps.iter().sum::<f64>()).filter(|_| !steps.is_empty())?;
    let rate = Some(median(&steps).recip())
        .filter(|&median| median <= 4.0 * mean)
        .unwrap_or(mean);
    Some(if (rate.round() / rate - 1.0).abs() < 1e-4 {
        rate.round()
    } else {
        rate
    })
}

/// The times from each row to the next that are above 0, the shortest first.
fn sorted_steps(times: &[f64]) -> Vec<f64> {
    let mut steps: Vec<f64> = times
        .windows(2)
        .map(|pair| pair[1] - pair[0])
        .filter(|&step| step > 0.0)
        .collect();
    steps.sort_by(f64::total_cmp);
    steps
}

fn median(sorted: &[f64]) -> f64 {
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

/// The median frame rate. If the times are those of a steady rate, but printed with few digits,
/// they are snapped to its frames, so that no row falls between two.
fn snap_to_frames(times: &mut [f64]) -> f64 {
    let steps = sorted_steps(times);
    if steps.is_empty() {
        return DEFAULT_FPS;
    }
    let median = median(&steps).recip();
    if let Some(mean) = rate_of_bursts(&steps, median) {
        return mean;
    }
    // Each rate to try, with the fraction of a frame by which a time may miss it.
    let candidates = [
        (median.round(), 1e-4),
        (median, 1e-4),
        (median.round(), 0.011),
    ];
    let fits = |&(rate, tolerance): &(f64, f64)| {
        (rate / median - 1.0).abs() < 0.02
            && times
                .iter()
                .all(|time| (time * rate - (time * rate).round()).abs() < tolerance)
    };
    let Some((rate, _)) = candidates.into_iter().find(fits) else {
        return median;
    };
    times
        .iter_mut()
        .for_each(|time| *time = (*time * rate).round() / rate);
    rate
}

/// The mean rate of rows that come in bursts, as from a logger that writes several messages at
/// once. Their `median` rate is that within a burst, and would make far more frames than rows.
fn rate_of_bursts(sorted_steps: &[f64], median: f64) -> Option<f64> {
    const SLOWEST_BURST: f64 = 100.0;
    const FASTEST_STEADY_LOG: f64 = 2500.0;
    // In a steady log the few longest steps may be pauses, which say nothing about the rate.
    let pauses = if median > FASTEST_STEADY_LOG {
        0
    } else {
        sorted_steps.len().div_ceil(200)
    };
    let usual = &sorted_steps[..sorted_steps.len() - pauses];
    let mean = usual.len() as f64 / usual.iter().sum::<f64>();
    (median > SLOWEST_BURST.max(4.0 * mean) && mean > 0.0)
        .then(|| if mean < 10.0 { mean } else { mean.round() })
}
