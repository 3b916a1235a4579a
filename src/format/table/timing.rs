//! The frame rate of a table that has a `time` column.

use crate::clip::DEFAULT_FPS;

/// The median rate of the rows. If their times are those of a steady rate but for being printed
/// with few digits, they are put back on its frames, so that no row falls between two.
pub(super) fn settle(times: &mut [f64]) -> f64 {
    let mut steps: Vec<f64> = times
        .windows(2)
        .map(|pair| pair[1] - pair[0])
        .filter(|&step| step > 0.0)
        .collect();
    if steps.is_empty() {
        return DEFAULT_FPS;
    }
    steps.sort_by(f64::total_cmp);
    let median = steps[(steps.len() - 1) / 2]
        .midpoint(steps[steps.len() / 2])
        .recip();
    // Each rate to try, with the share of a frame by which a time may miss it.
    let candidates = [
        (median.round(), 1e-4),
        (median, 1e-4),
        (median.round(), 0.011),
    ];
    let fits = |&(rate, slack): &(f64, f64)| {
        (rate / median - 1.0).abs() < 0.02
            && times
                .iter()
                .all(|time| (time * rate - (time * rate).round()).abs() < slack)
    };
    let Some((rate, _)) = candidates.into_iter().find(fits) else {
        return median;
    };
    times
        .iter_mut()
        .for_each(|time| *time = (*time * rate).round() / rate);
    rate
}
