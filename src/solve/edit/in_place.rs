//! Takes a figure's travel out of its motion, as if it were on a treadmill.

use glam::{DQuat, DVec3};

use super::edited::Edited;
use super::travel::root_of;
use crate::clip::{Clip, ClipError};
use crate::figure::Figure;
use crate::solve::baked::Baked;

/// Travel is what remains of the path when it is smoothed over this many seconds either way. The
/// rest is the sway of the steps.
const SMOOTHING: f64 = 0.75;

pub(crate) fn in_place(figure: &Figure, clip: &Clip) -> Result<Edited, ClipError> {
    let mut baked = Baked::of(figure, clip)?;
    let Some(mut root) = root_of(&baked) else {
        return Ok(Edited::unchanged(
            clip,
            "the figure has no free root to travel by",
        ));
    };
    let path: Vec<DVec3> = baked.poses.iter().map(|pose| root.locate(pose).0).collect();
    let (first, last) = (usize::from(baked.opens_on_calibration()), path.len() - 1);
    let travel = |frame: usize| match frame.checked_sub(first) {
        _ if baked.is_cycle => path[0].lerp(path[last], frame as f64 / last.max(1) as f64),
        Some(own) => on_fitted_line(&path[first..], own, (SMOOTHING * baked.fps) as usize),
        None => path[frame],
    };
    let start = travel(first);
    let places = (0..=last).map(|frame| path[frame] - figure.level(travel(frame) - start));
    for (place, pose) in Vec::from_iter(places).into_iter().zip(&mut baked.poses) {
        root.place(pose, DQuat::IDENTITY, place);
    }
    Edited::of(baked, clip.name(), None)
}

/// The point at `frame` of the straight line that best fits `path` within `reach` frames, with
/// nearer frames counting more. Unlike a mean, it does not lag at the ends.
fn on_fitted_line(path: &[DVec3], frame: usize, reach: usize) -> DVec3 {
    const MAX_SAMPLES: usize = 128;
    let near = frame.saturating_sub(reach)..path.len().min(frame + reach + 1);
    let (mut sums, mut moments) = ([0.0; 3], [DVec3::ZERO; 2]);
    for other in near.step_by(1 + reach / MAX_SAMPLES) {
        let t = (other as f64 - frame as f64) / (reach + 1) as f64;
        let weight = 1.0 - t.abs();
        sums = [0, 1, 2].map(|power| sums[power] + weight * t.powi(power as i32));
        moments = [0, 1].map(|power| moments[power] + path[other] * weight * t.powi(power as i32));
    }
    let determinant = sums[0] * sums[2] - sums[1] * sums[1];
    if determinant > 0.0 {
        (moments[0] * sums[2] - moments[1] * sums[1]) / determinant
    } else {
        path[frame]
    }
}
