//! Finds joints that rotate or translate far more in one frame than in the frames around it.
//! A "step" is a joint's change from one frame to the next.
//!
//! A joint's angles are compared as one rotation, never angle by angle, so a wrap at 180 degrees or
//! a flip between two sets of Euler angles is not a jump.

use std::collections::VecDeque;

use glam::{DVec3, Mat4, Quat, Vec3};

use super::{Fault, Finding, Inspection, median_vector, rounded};
use crate::anatomy::{Body, moves_whole_body};
use crate::figure::{ChannelId, Figure, Motion, NodeId, Pose};

/// The number of steps on either side that a step is compared with.
const WINDOW_RADIUS: usize = 4;
/// A jump must be this many times larger than the variation among the steps around it.
const OUTLIER_FACTOR: f32 = 4.0;
/// The threshold for a jump in rotation: degrees, plus degrees a second times the frame's duration.
const ROTATION_THRESHOLD: (f32, f32) = (15.0, 300.0);
/// The same for translation, as fractions of the body's size.
const TRANSLATION_THRESHOLD: (f32, f32) = (0.04, 1.2);
/// Below this frame rate, the thresholds stop growing.
const MIN_FPS: f64 = 15.0;
/// The thresholds of a finger or a toe are this many times larger.
const DIGIT_ALLOWANCE: f32 = 3.0;
/// A jump that is undone within this many frames is one spike.
const LONGEST_SPIKE: u64 = 3;

/// The rotation of one joint, or its translation.
struct Track {
    joint: NodeId,
    motion: Motion,
    threshold: f32,
    /// Removes the placement from the joint's local matrix. It is `None` if the joint scales,
    /// which can hide its rotation.
    inverse_placement: Option<Mat4>,
}

impl Track {
    fn new(figure: &Figure, joint: NodeId, motion: Motion, threshold: f32) -> Self {
        let (node, inverse) = (&figure[joint], figure[joint].placement_matrix().inverse());
        let is_separable = inverse.is_finite()
            && node
                .channels()
                .all(|id| figure[id].motion() != Motion::Scale);
        Self {
            joint,
            motion,
            threshold,
            inverse_placement: is_separable.then_some(inverse),
        }
    }

    fn sample(&self, pose: &Pose, local_matrices: &[Mat4]) -> Sample {
        let figure = pose.figure();
        let channels = figure[self.joint]
            .channels()
            .filter(|&id| figure[id].motion() == self.motion);
        if self.motion == Motion::Translate {
            let position = channels
                .map(|id| figure[id].axis().as_dvec3() * pose.get(id))
                .sum();
            return Sample {
                position,
                ..Sample::default()
            };
        }
        let moved = match self.inverse_placement {
            Some(inverse) => inverse * local_matrices[self.joint.index()],
            None => pose.channel_matrix(channels),
        };
        Sample {
            rotation: Quat::from_mat4(&moved),
            ..Sample::default()
        }
    }

    /// The change between two samples: a rotation vector (axis times degrees), or a displacement.
    fn step(&self, from: Sample, to: Sample) -> Vec3 {
        if self.motion != Motion::Rotate {
            return (to.position - from.position).as_vec3();
        }
        let rotation = to.rotation * from.rotation.conjugate();
        let degrees = 2.0 * rotation.xyz().length().atan2(rotation.w.abs()).to_degrees();
        rotation.xyz().normalize_or_zero() * degrees * rotation.w.signum()
    }

    /// Whether one step undoes the other. Near 180 degrees, the axis may point either way.
    fn undoes(&self, a: Vec3, b: Vec3) -> bool {
        let are_half_turns = self.motion == Motion::Rotate && a.length().min(b.length()) > 150.0;
        are_half_turns || (a + b).length() < 0.5 * a.length().max(b.length())
    }
}

/// The value of a track on one frame.
#[derive(Clone, Copy, Default)]
struct Sample {
    rotation: Quat,
    position: DVec3,
}

struct Jump<'a> {
    track: &'a Track,
    frame: u64,
    /// The step minus the median of the steps around it.
    excess: Vec3,
    /// The frame at which it is undone.
    back: Option<u64>,
}

/// One finding for each frame on which joints jump, in order, and whether frame 0 is a calibration
/// pose, such as the T-pose that many captures open with.
pub(super) fn find(inspection: &Inspection<'_>, bodies: &[Body]) -> (Vec<Finding>, bool) {
    let tracks = tracks(inspection, bodies);
    let mut jumps: Vec<Jump<'_>> = every_jump(inspection, &tracks)
        .into_iter()
        .flatten()
        .collect();
    jumps.sort_by_key(|jump| jump.frame);
    let mut opening = jumps
        .iter()
        .take_while(|jump| jump.frame == 1 && jump.back.is_none());
    let has_calibration_pose = opening.any(|jump| {
        jump.track.joint != jumps[0].track.joint || starts_unrotated(inspection, jump.track)
    });
    let by_frame = jumps
        .chunk_by(|a, b| a.frame == b.frame)
        .skip(has_calibration_pose.into());
    (by_frame.map(finding).collect(), has_calibration_pose)
}

/// Whether the track rotates the whole body and is exactly the identity on frame 0. A real
/// performer never is, so that frame is a calibration pose.
fn starts_unrotated(inspection: &Inspection<'_>, track: &Track) -> bool {
    let mut pose = inspection.figure.rest_pose();
    inspection.clip.apply(0, &mut pose);
    moves_whole_body(inspection.figure, track.joint)
        && track.motion == Motion::Rotate
        && track
            .sample(&pose, &pose.local_matrices())
            .rotation
            .abs_diff_eq(Quat::IDENTITY, 1e-6)
}

fn tracks(inspection: &Inspection<'_>, bodies: &[Body]) -> Vec<Track> {
    let (figure, world) = (
        inspection.figure,
        inspection.figure.rest_pose().world_matrices(),
    );
    let threshold = |(base, per_second): (f32, f32)| {
        base + per_second / inspection.clip.fps().max(MIN_FPS) as f32
    };
    let mut tracks = Vec::new();
    for body in bodies {
        for joint in figure.subtree(body.root) {
            let allowance = if inspection.is_noisy(joint) {
                DIGIT_ALLOWANCE
            } else {
                1.0
            };
            let own_size = body.size / world[joint.index()].determinant().abs().cbrt();
            for (motion, threshold) in [
                (
                    Motion::Translate,
                    threshold(TRANSLATION_THRESHOLD) * own_size,
                ),
                (Motion::Rotate, threshold(ROTATION_THRESHOLD)),
            ] {
                let moves =
                    |id: ChannelId| figure[id].motion() == motion && figure.leader_of(id).is_none();
                if threshold > 0.0 && figure[joint].channels().any(moves) {
                    tracks.push(Track::new(figure, joint, motion, threshold * allowance));
                }
            }
        }
    }
    tracks
}

/// The jumps of each track. Only a few frames are kept at a time, however long the clip is.
fn every_jump<'a>(inspection: &Inspection<'_>, tracks: &'a [Track]) -> Vec<Vec<Jump<'a>>> {
    let mut found: Vec<Vec<Jump<'_>>> = tracks.iter().map(|_| Vec::new()).collect();
    let (mut previous, mut window) = (
        vec![Sample::default(); tracks.len()],
        VecDeque::<(u64, Vec<Vec3>)>::new(),
    );
    let mut examine = |window: &VecDeque<(u64, Vec<Vec3>)>, at: usize| {
        let (frame, own) = &window[at];
        for (index, track) in tracks.iter().enumerate() {
            if own[index].length() > track.threshold / 2.0 {
                let steps: Vec<Vec3> = window.iter().map(|(_, steps)| steps[index]).collect();
                record_if_jump(&mut found[index], track, *frame, &steps, at);
            }
        }
    };
    let frames = inspection.measure_poses(|pose, _| {
        let local_matrices = pose.local_matrices();
        Vec::from_iter(
            tracks
                .iter()
                .map(|track| track.sample(pose, &local_matrices)),
        )
    });
    for (frame, samples) in (inspection.first..).zip(frames) {
        let pairs = tracks.iter().zip(previous.iter().zip(&samples));
        let steps = (pairs.map(|(track, (&before, &sample))| track.step(before, sample))).collect();
        previous = samples;
        if frame > inspection.first {
            if window.len() > 2 * WINDOW_RADIUS {
                window.pop_front();
            }
            window.push_back((frame, steps));
            if let Some(middle) = window.len().checked_sub(WINDOW_RADIUS + 1) {
                examine(&window, middle);
            }
        }
    }
    (window.len().saturating_sub(WINDOW_RADIUS)..window.len()).for_each(|at| examine(&window, at));
    found
}

/// Records the step `at` of `steps`, which ends on `frame`, if it is a jump or the end of one.
fn record_if_jump<'a>(
    found: &mut Vec<Jump<'a>>,
    track: &'a Track,
    frame: u64,
    steps: &[Vec3],
    at: usize,
) {
    // A spike takes two steps, so at least three are needed to find a typical one.
    if steps.len() < 3 {
        return;
    }
    let typical = median_vector(steps);
    let excess = steps[at] - typical;
    if let Some(last) = found.last_mut()
        && last.back.is_none()
        && frame - last.frame <= LONGEST_SPIKE
        && track.undoes(excess, last.excess)
    {
        last.back = Some(frame);
        return;
    }
    let mut deviations: Vec<f32> = steps.iter().map(|step| step.distance(typical)).collect();
    deviations.sort_by(|a, b| b.total_cmp(a));
    if excess.length() > track.threshold.max(OUTLIER_FACTOR * deviations[2]) {
        // The first step of a spike may be just under the threshold while its return is over it.
        let is_return = at > 0 && track.undoes(excess, steps[at - 1] - typical);
        let (frame, back) = if is_return {
            (frame - 1, Some(frame))
        } else {
            (frame, None)
        };
        match found.last_mut() {
            // A jump that is spread over two frames is still one.
            Some(last) if last.frame + 1 == frame && last.back.is_none() => last.excess += excess,
            _ => found.push(Jump {
                track,
                frame,
                excess,
                back,
            }),
        }
    }
}

/// The finding for all the jumps on one frame. It names the largest.
fn finding(jumps: &[Jump<'_>]) -> Finding {
    let size = |jump: &Jump<'_>| jump.excess.length() / jump.track.threshold;
    let largest = jumps.iter().fold(
        &jumps[0],
        |most, jump| if size(jump) > size(most) { jump } else { most },
    );
    let Jump {
        track,
        frame,
        excess,
        back,
    } = *largest;
    let unit = if track.motion == Motion::Rotate {
        "degrees"
    } else {
        "units"
    };
    let mut description = format!("jumps by {} {unit}", rounded(excess.length()));
    if let Some(back) = back {
        description += &format!(" and back at frame {back}");
    }
    match jumps
        .chunk_by(|a, b| a.track.joint == b.track.joint)
        .count()
        - 1
    {
        0 => {}
        1 => description += ", with 1 other joint",
        others => description += &format!(", with {others} other joints"),
    }
    Finding {
        fault: Fault::Jump,
        node: track.joint,
        frame,
        last_frame: back.unwrap_or(frame),
        time: None,
        description,
    }
}
