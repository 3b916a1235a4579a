//! Joints that turn or move far more in one frame than in the frames around it.
//!
//! A joint's turns are compared as one rotation, never angle by angle, so a wrap at 180 degrees or
//! a flip between two sets of Euler angles is no jump.

use std::collections::VecDeque;

use glam::{Mat4, Quat, Vec3};

use super::{Fault, Finding, Take, median_vector, rounded};
use crate::anatomy::{Body, is_carrier};
use crate::figure::{ChannelId, Motion, NodeId, Pose};

/// The steps on either side that a step is compared with.
const AROUND: usize = 4;
/// How many times a jump must exceed the unevenness of the steps around it.
const CONTRAST: f32 = 4.0;
/// The least jump in degrees, and what a joint may add to that in each second of a frame.
const LEAST_TURN: (f32, f32) = (15.0, 300.0);
/// The same for a slide, in body sizes.
const LEAST_SLIDE: (f32, f32) = (0.04, 1.2);
/// Below this many frames a second, the least jump grows no further.
const SLOWEST: f64 = 15.0;
/// How many times more a finger or a toe may do.
const DIGIT_ALLOWANCE: f32 = 3.0;
/// A jump that is undone within this many frames is one spike.
const LONGEST_SPIKE: u64 = 3;

/// The turns of one joint, or its slides.
struct Track {
    joint: NodeId,
    motion: Motion,
    least: f32,
    /// Takes the placement off the joint's local matrix, which leaves what its channels do.
    inverse_placement: Mat4,
}

impl Track {
    fn read(&self, pose: &Pose) -> Reading {
        let moved = self.inverse_placement * pose.local_matrix(self.joint);
        let (_, rotation, position) = moved.to_scale_rotation_translation();
        Reading { rotation, position }
    }

    /// The change between two readings: the axis times the degrees, or the way travelled.
    fn step(&self, from: Reading, to: Reading) -> Vec3 {
        if self.motion != Motion::Rotate {
            return to.position - from.position;
        }
        let turn = to.rotation * from.rotation.conjugate();
        let degrees = 2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees();
        turn.xyz().normalize_or_zero() * degrees * turn.w.signum()
    }

    /// Whether one step takes back the other. Near half a turn, the axis may point either way.
    fn undoes(&self, a: Vec3, b: Vec3) -> bool {
        let are_half_turns = self.motion == Motion::Rotate && a.length().min(b.length()) > 150.0;
        are_half_turns || (a + b).length() < 0.5 * a.length().max(b.length())
    }
}

/// Where a track is on one frame.
#[derive(Clone, Copy, Default)]
struct Reading {
    rotation: Quat,
    position: Vec3,
}

struct Jump<'a> {
    track: &'a Track,
    frame: u64,
    /// What the step has beyond the usual one there.
    excess: Vec3,
    /// The frame at which it is undone.
    back: Option<u64>,
}

/// One finding for each frame on which joints jump, in order, and whether frame 0 is a calibration
/// pose, such as the T that many captures open with.
pub(super) fn find(take: &Take<'_>, bodies: &[Body]) -> (Vec<Finding>, bool) {
    let tracks = tracks(take, bodies);
    let mut jumps: Vec<Jump<'_>> = every_jump(take, &tracks).into_iter().flatten().collect();
    jumps.sort_by_key(|jump| jump.frame);
    let mut opening = jumps
        .iter()
        .take_while(|jump| jump.frame == 1 && jump.back.is_none());
    let is_calibrated = opening
        .any(|jump| jump.track.joint != jumps[0].track.joint || leaves_rest(take, jump.track));
    let by_frame = jumps
        .chunk_by(|a, b| a.frame == b.frame)
        .skip(is_calibrated.into());
    (by_frame.map(finding).collect(), is_calibrated)
}

/// Whether the track turns a whole body that is not turned at all at first, as no performer is.
fn leaves_rest(take: &Take<'_>, track: &Track) -> bool {
    let mut pose = take.figure.rest_pose();
    take.clip.apply(0, &mut pose);
    is_carrier(take.figure, track.joint)
        && track.motion == Motion::Rotate
        && track.read(&pose).rotation.abs_diff_eq(Quat::IDENTITY, 1e-6)
}

fn tracks(take: &Take<'_>, bodies: &[Body]) -> Vec<Track> {
    let (figure, world) = (take.figure, take.figure.rest_pose().world_matrices());
    let least = |(at_once, per_second): (f32, f32)| {
        at_once + per_second / take.clip.fps().max(SLOWEST) as f32
    };
    let mut tracks = Vec::new();
    for body in bodies {
        for joint in figure.subtree(body.root) {
            let allowance = if take.is_noisy(joint) {
                DIGIT_ALLOWANCE
            } else {
                1.0
            };
            let own_size = body.size / world[joint.index()].determinant().abs().cbrt();
            for (motion, least) in [
                (Motion::Translate, least(LEAST_SLIDE) * own_size),
                (Motion::Rotate, least(LEAST_TURN)),
            ] {
                let moves =
                    |id: ChannelId| figure[id].motion() == motion && figure.leader_of(id).is_none();
                if least > 0.0 && figure[joint].channels().any(moves) {
                    tracks.push(Track {
                        joint,
                        motion,
                        least: least * allowance,
                        inverse_placement: figure[joint].placement_matrix().inverse(),
                    });
                }
            }
        }
    }
    tracks
}

/// The jumps of each track. Only a few frames are kept at a time, however long the clip is.
fn every_jump<'a>(take: &Take<'_>, tracks: &'a [Track]) -> Vec<Vec<Jump<'a>>> {
    let mut found: Vec<Vec<Jump<'_>>> = tracks.iter().map(|_| Vec::new()).collect();
    let (mut readings, mut window) = (
        vec![Reading::default(); tracks.len()],
        VecDeque::<(u64, Vec<Vec3>)>::new(),
    );
    let mut judge = |window: &VecDeque<(u64, Vec<Vec3>)>, at: usize| {
        let (frame, own) = &window[at];
        for (index, track) in tracks.iter().enumerate() {
            if own[index].length() > track.least / 2.0 {
                let steps: Vec<Vec3> = window.iter().map(|(_, steps)| steps[index]).collect();
                note(&mut found[index], track, *frame, &steps, at);
            }
        }
    };
    take.for_each_pose(|frame, pose| {
        let step = |(track, last): (&Track, &mut Reading)| {
            let reading = track.read(pose);
            track.step(std::mem::replace(last, reading), reading)
        };
        let steps = tracks.iter().zip(&mut readings).map(step).collect();
        if frame > take.first {
            if window.len() > 2 * AROUND {
                window.pop_front();
            }
            window.push_back((frame, steps));
            if let Some(middle) = window.len().checked_sub(AROUND + 1) {
                judge(&window, middle);
            }
        }
    });
    (window.len().saturating_sub(AROUND)..window.len()).for_each(|at| judge(&window, at));
    found
}

/// Notes the step `at` of `steps`, which lands on `frame`, if it is a jump or the end of one.
fn note<'a>(found: &mut Vec<Jump<'a>>, track: &'a Track, frame: u64, steps: &[Vec3], at: usize) {
    // A spike takes two steps, so with fewer than three there is no typical step to compare against.
    if steps.len() < 3 {
        return;
    }
    let usual = median_vector(steps);
    let excess = steps[at] - usual;
    if let Some(last) = found.last_mut()
        && last.back.is_none()
        && frame - last.frame <= LONGEST_SPIKE
        && track.undoes(excess, last.excess)
    {
        last.back = Some(frame);
        return;
    }
    let mut unevenness: Vec<f32> = steps.iter().map(|step| step.distance(usual)).collect();
    unevenness.sort_by(|a, b| b.total_cmp(a));
    if excess.length() > track.least.max(CONTRAST * unevenness[2]) {
        // The way into a spike may have fallen just short, where the way out does not.
        let is_way_out = at > 0 && track.undoes(excess, steps[at - 1] - usual);
        let (frame, back) = if is_way_out {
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

/// Names the largest of the jumps that land on one frame.
fn finding(jumps: &[Jump<'_>]) -> Finding {
    let size = |jump: &Jump<'_>| jump.excess.length() / jump.track.least;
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
        description,
    }
}
