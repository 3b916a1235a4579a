//! The skeletons of motion research, which a file names only by its number of joints.
//!
//! At rest each stands in a T-pose, with +Y up, +Z ahead and +X to its left. The offsets are round
//! numbers for a person 1.72 m tall, and come from no body model.

use glam::{DVec3, dvec3};

use super::skeleton::Bone;

/// A joint's name, and the index of its parent. The first is the root.
type Joints = &'static [(&'static str, usize)];

#[rustfmt::skip]
const SMPL_BODY: Joints = &[
    ("pelvis", 0), ("left_hip", 0), ("right_hip", 0), ("spine1", 0), ("left_knee", 1), ("right_knee", 2),
    ("spine2", 3), ("left_ankle", 4), ("right_ankle", 5), ("spine3", 6), ("left_foot", 7), ("right_foot", 8),
    ("neck", 9), ("left_collar", 9), ("right_collar", 9), ("head", 12), ("left_shoulder", 13),
    ("right_shoulder", 14), ("left_elbow", 16), ("right_elbow", 17), ("left_wrist", 18), ("right_wrist", 19),
];
const SMPL_HANDS: Joints = &[("left_hand", 20), ("right_hand", 21)];
const SMPL_FACE: Joints = &[("jaw", 15), ("left_eye", 15), ("right_eye", 15)];
const FINGERS: [&str; 5] = ["index", "middle", "pinky", "ring", "thumb"];

#[rustfmt::skip]
const KIT: Joints = &[
    ("pelvis", 0), ("spine1", 0), ("spine2", 1), ("neck", 2), ("head", 3),
    ("left_shoulder", 3), ("left_elbow", 5), ("left_wrist", 6),
    ("right_shoulder", 3), ("right_elbow", 8), ("right_wrist", 9),
    ("left_hip", 0), ("left_knee", 11), ("left_ankle", 12), ("left_foot", 13), ("left_toe", 14),
    ("right_hip", 0), ("right_knee", 16), ("right_ankle", 17), ("right_foot", 18), ("right_toe", 19),
];

#[rustfmt::skip]
const HUMAN36M: Joints = &[
    ("pelvis", 0), ("right_hip", 0), ("right_knee", 1), ("right_ankle", 2),
    ("left_hip", 0), ("left_knee", 4), ("left_ankle", 5), ("spine", 0), ("thorax", 7), ("neck", 8), ("head", 9),
    ("left_shoulder", 8), ("left_elbow", 11), ("left_wrist", 12),
    ("right_shoulder", 8), ("right_elbow", 14), ("right_wrist", 15),
];

/// The numbers of joints of SMPL's body alone, of SMPL, of SMPL-H and of SMPL-X.
pub(super) const SMPL_COUNTS: [usize; 4] = [22, 24, 52, 55];
/// The length of a leg of these skeletons, from the hip to the ankle.
pub(super) const LEG: f64 = 0.82;

/// The skeleton that has `count` joints, in metres.
pub(super) fn bones(count: usize) -> Option<Vec<Bone>> {
    let lists: &[Joints] = match count {
        17 => &[HUMAN36M],
        21 => &[KIT],
        22 | 52 => &[SMPL_BODY],
        24 => &[SMPL_BODY, SMPL_HANDS],
        55 => &[SMPL_BODY, SMPL_FACE],
        _ => return None,
    };
    let bone = |name: &str, parent: Option<usize>| Bone::new(name, parent, sided(name, offset));
    let joints = lists.iter().copied().flatten().enumerate();
    let mut bones: Vec<Bone> = joints
        .map(|(index, &(name, parent))| bone(name, (index > 0).then_some(parent)))
        .collect();
    for (side, wrist) in [("left", 20), ("right", 21)]
        .into_iter()
        .filter(|_| count >= 52)
    {
        for (finger, number) in FINGERS
            .iter()
            .flat_map(|finger| [1, 2, 3].map(|number| (finger, number)))
        {
            bones.push(bone(
                &format!("{side}_{finger}{number}"),
                Some(if number == 1 { wrist } else { bones.len() - 1 }),
            ));
        }
    }
    Some(bones)
}

/// Adds a part at the end of the head and of each limb, as a capture has, so that the body has somewhere to
/// end. Their offsets are multiplied by `scale`, whose X is negative if left and right are swapped.
pub(super) fn add_ends(bones: &mut Vec<Bone>, scale: DVec3) {
    // The other skeletons have the head's joint at its top.
    let ends_at_top = !SMPL_COUNTS.contains(&bones.len());
    for index in 0..bones.len() {
        let name = &bones[index].name;
        let is_last = if name == "head" {
            !ends_at_top
        } else {
            bones.iter().all(|bone| bone.parent != Some(index))
        };
        let offset = sided(name, end) * scale;
        if is_last && offset != DVec3::ZERO {
            bones.push(Bone {
                rotates: false,
                ..Bone::new(format!("{name}_end"), Some(index), offset)
            });
        }
    }
}

/// The vector that `of_left` has for the joint `name`, or its mirror image for one on the right.
fn sided(name: &str, of_left: fn(&str) -> DVec3) -> DVec3 {
    match name.strip_prefix("right_") {
        Some(part) => of_left(part) * dvec3(-1.0, 1.0, 1.0) + 0.0,
        None => of_left(name.trim_start_matches("left_")),
    }
}

fn offset(part: &str) -> DVec3 {
    DVec3::from(match part {
        "hip" => [0.085, -0.08, 0.0],
        "knee" | "ankle" => [0.0, -LEG / 2.0, 0.0],
        "foot" => [0.0, -0.055, 0.125],
        "spine1" => [0.0, 0.11, -0.01],
        "spine2" => [0.0, 0.13, 0.0],
        "spine3" => [0.0, 0.06, 0.0],
        "neck" => [0.0, 0.21, -0.01],
        "head" => [0.0, 0.08, 0.02],
        "jaw" => [0.0, -0.005, 0.03],
        "eye" => [0.03, 0.06, 0.075],
        "collar" => [0.07, 0.12, 0.0],
        "shoulder" => [0.11, 0.03, 0.0],
        "elbow" => [0.27, 0.0, 0.0],
        "wrist" => [0.25, 0.0, 0.0],
        "hand" => [0.09, 0.0, 0.0],
        "index1" => [0.095, 0.0, 0.025],
        "middle1" => [0.1, 0.0, 0.0],
        "ring1" => [0.095, 0.0, -0.02],
        "pinky1" => [0.085, 0.0, -0.04],
        "thumb1" => [0.035, -0.015, 0.025],
        "thumb2" | "thumb3" => [0.022, -0.003, 0.018],
        "index2" | "middle2" | "ring2" => [0.035, 0.0, 0.0],
        "index3" | "middle3" | "ring3" | "pinky2" | "pinky3" => [0.022, 0.0, 0.0],
        _ => [0.0; 3],
    })
}

fn end(part: &str) -> DVec3 {
    DVec3::from(match part {
        "head" => [0.0, 0.17, 0.0],
        "ankle" => [0.0, -0.06, 0.16],
        "foot" => [0.0, 0.0, 0.06],
        "wrist" => [0.17, 0.0, 0.0],
        "hand" => [0.08, 0.0, 0.0],
        "thumb3" => [0.02, 0.0, 0.016],
        "index3" | "middle3" | "ring3" | "pinky3" => [0.022, 0.0, 0.0],
        _ => [0.0; 3],
    })
}
