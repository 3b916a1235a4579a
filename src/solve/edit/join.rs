//! Joins clips into one, in which each starts where the last one ended.

use glam::DQuat;

use super::edited::Edited;
use super::travel::root_of;
use crate::clip::{Clip, ClipError};
use crate::figure::{Figure, Pose, twist_angle};
use crate::solve::baked::Baked;
use crate::solve::footing::smoothstep;
use crate::solve::mixer::Mixer;
use crate::solve::root::Root;

/// Each of `clips` fades into the next for `blend` seconds. The result has the rate of the first.
pub(crate) fn join(
    figure: &Figure,
    clips: &[&Clip],
    blend: f64,
    name: &str,
) -> Result<Edited, ClipError> {
    let Some(first) = clips.first().filter(|_| blend >= 0.0) else {
        return Err(ClipError::new(
            "there is no clip to join, or the blend is negative",
            "name one clip or more, and give 0 seconds or more",
        ));
    };
    let (fps, mixer) = (first.fps(), Mixer::of(figure));
    let seconds = clips.iter().map(|own| own.frames() as f64 / own.fps());
    Baked::check_size(figure, (seconds.sum::<f64>() * fps) as u64)?;
    let mut joined = resampled(figure, first, fps)?;
    for clip in &clips[1..] {
        let mut next = resampled(figure, clip, fps)?;
        // The two share at least one frame, on which they meet.
        let longest = joined.poses.len().min(next.poses.len()).div_ceil(2);
        let overlap = ((blend * fps).round() as usize)
            .saturating_add(1)
            .min(longest);
        let start = joined.poses.len() - overlap;
        if let Some(mut root) = root_of(&next) {
            let meeting = &joined.poses[start + overlap / 2];
            carry_to(&mut root, &mut next.poses, overlap / 2, meeting);
        }
        for (index, (own, other)) in joined.poses[start..]
            .iter_mut()
            .zip(&next.poses)
            .enumerate()
        {
            let t = smoothstep((index + 1) as f64 / (overlap + 1) as f64);
            mixer.offset(own, [&own.clone(), other], t);
        }
        joined.keeps_limits &= next.keeps_limits;
        joined.poses.extend(next.poses.drain(overlap..));
    }
    Edited::of(joined, name, None)
}

/// One pass through `clip`, at `fps` and without a calibration pose.
fn resampled(figure: &Figure, clip: &Clip, fps: f64) -> Result<Baked, ClipError> {
    let own = Baked::of(figure, clip)?;
    let start = f64::from(own.opens_on_calibration()) / own.fps;
    let seconds = (own.poses.len() - 1) as f64 / own.fps - start;
    let pose = |frame: u64| {
        let mut pose = figure.rest_pose();
        clip.apply_at(start + frame as f64 / fps, &mut pose);
        pose
    };
    Ok(Baked {
        poses: (0..=(seconds * fps + 0.01) as u64).map(pose).collect(),
        fps,
        is_cycle: false,
        ..own
    })
}

/// Moves and turns all `poses` over the floor, so that the one at `index` stands and faces as
/// `meeting` does.
fn carry_to(root: &mut Root, poses: &mut [Pose], index: usize, meeting: &Pose) {
    let (figure, (to, facing)) = (meeting.figure(), root.locate(meeting));
    let ((from, rotation), up) = (root.locate(&poses[index]), figure.up().vector().as_dvec3());
    let turn = DQuat::from_axis_angle(
        up,
        twist_angle(facing * rotation.inverse(), up).to_radians(),
    );
    for pose in poses {
        let place = from + figure.level(to - from) + turn * (root.locate(pose).0 - from);
        root.place(pose, turn, place);
    }
}
