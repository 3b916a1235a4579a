//! Any skeleton gets a whole body: people with any names, props and proportions, and random trees.

use fastrand::Rng;
use image::{RgbaImage, imageops};
use manikin::format::{self, MemoryFiles};
use manikin::glam::{DQuat, DVec3, Mat3, dvec3};
use manikin::render::Renderer;
use manikin::{Shot, View};

use crate::bodies::silhouette;

/// A name, the index of the parent, and an offset.
type Joint = (String, usize, DVec3);

fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

fn direction(random: &mut Rng) -> DVec3 {
    let axis = DVec3::AXES[random.usize(..3)] * if random.bool() { 1.0 } else { -1.0 };
    if random.bool() {
        axis
    } else {
        dvec3(random.f64() - 0.5, random.f64() - 0.5, random.f64() - 0.5).normalize_or(axis)
    }
}

fn tree(random: &mut Rng) -> Vec<Joint> {
    let mut joints = vec![("j0".to_owned(), 0, DVec3::ZERO)];
    for index in 1..random.usize(2..30) {
        let parent = if random.u8(..3) == 0 {
            random.usize(..index)
        } else {
            index - 1
        };
        let length = if index > 1 && random.u8(..6) == 0 {
            0.0
        } else {
            between(random, 3.0, 40.0)
        };
        joints.push((format!("j{index}"), parent, direction(random) * length));
    }
    joints
}

/// In a T-pose, with some joints left out and some bones of no length.
fn person(random: &mut Rng) -> Vec<Joint> {
    let mut joints = vec![("Hips".to_owned(), 0, DVec3::ZERO)];
    let mut chain =
        |random: &mut Rng, from: usize, sides: &[(&str, f64)], bones: &[(&str, [i8; 3])]| {
            let (mut ends, mut offsets) = (Vec::new(), Vec::new());
            for &(name, offset) in bones {
                offsets
                    .extend((random.u8(..10) == 0).then(|| (format!("{name}Base"), DVec3::ZERO)));
                let is_optional = offset.iter().all(|part| part.abs() < 16);
                let factor = if is_optional && random.u8(..8) == 0 {
                    0.0
                } else {
                    between(random, 0.7, 1.3)
                };
                offsets.push((name.to_owned(), DVec3::from(offset.map(f64::from)) * factor));
            }
            offsets.truncate((offsets.len() - random.usize(..2)).max(2));
            for &(side, x) in sides {
                ends.push(offsets.iter().fold(from, |parent, (name, offset)| {
                    joints.push((
                        format!("{side}{name}"),
                        parent,
                        *offset * dvec3(x, 1.0, 1.0),
                    ));
                    joints.len() - 1
                }));
            }
            ends[0]
        };
    let (middle, both) = ([("", 1.0)], [("Left", 1.0), ("Right", -1.0)]);
    chain(
        random,
        0,
        &both,
        &[
            ("UpLeg", [9, -4, 0]),
            ("Leg", [0, -42, 0]),
            ("Foot", [0, -41, 0]),
            ("Toe", [0, -6, 13]),
            ("ToeEnd", [0, 0, 6]),
        ],
    );
    let chest = chain(
        random,
        0,
        &middle,
        &[
            ("Spine", [0, 10, 0]),
            ("Spine1", [0, 16, 0]),
            ("Chest", [0, 10, 0]),
        ],
    );
    let hand = chain(
        random,
        chest,
        &both,
        &[
            ("Collar", [3, 12, 0]),
            ("Arm", [14, 0, 0]),
            ("ForeArm", [29, 0, 0]),
            ("Hand", [25, 0, 0]),
            ("Finger", [9, 0, 0]),
        ],
    );
    chain(
        random,
        chest,
        &middle,
        &[
            ("Neck", [0, 17, 0]),
            ("Head", [0, 9, 0]),
            ("HeadTop", [0, 18, 0]),
        ],
    );
    if random.u8(..5) == 0 {
        chain(
            random,
            hand,
            &middle,
            &[("Prop", [4, 0, 0]), ("PropTip", [0, 0, 120])],
        );
    }
    if random.u8(..3) == 0 {
        joints
            .iter_mut()
            .enumerate()
            .for_each(|(index, joint)| joint.0 = format!("j{index}"));
    }
    joints
}

/// Two frames: the rest pose, and a bent one in which position channels may move the joints.
fn bvh(joints: &[Joint], random: &mut Rng) -> String {
    let unit = 10f64.powi(random.i32(-4..=3));
    let turns = [
        (DVec3::X, 0.0),
        (DVec3::X, 90.0),
        (DVec3::Z, -90.0),
        (DVec3::Y, 90.0),
        (DVec3::X, 180.0),
    ];
    let (axis, degrees) = turns[random.usize(..turns.len())];
    let upright = |offset: DVec3| {
        (DQuat::from_axis_angle(axis, f64::to_radians(degrees)) * offset * 1e6).round()
            * (unit / 1e6)
    };
    let words = |vector: DVec3| format!("{} {} {} ", vector.x, vector.y, vector.z);
    let (has_positions, mut text, mut rows) = (
        random.u8(..3) == 0,
        "HIERARCHY\n".to_owned(),
        [String::new(), String::new()],
    );
    // `None` closes a block.
    let mut waiting = vec![Some(0)];
    while let Some(next) = waiting.pop() {
        let Some(index) = next else {
            text += "}\n";
            continue;
        };
        let ((name, _, offset), moves) = (&joints[index], index == 0 || has_positions);
        let (word, channels) = (
            if index == 0 { "ROOT" } else { "JOINT" },
            if moves {
                "6 Xposition Yposition Zposition"
            } else {
                "3"
            },
        );
        text += &format!(
            "{word} {name}\n{{\nOFFSET {}\nCHANNELS {channels} Zrotation Xrotation Yrotation\n",
            words(upright(*offset))
        );
        if moves {
            rows[0] += &words(upright(*offset));
            rows[1] += &words(upright(offset + direction(random) * 0.3 * offset.length()));
        }
        rows[0] += "0 0 0 ";
        rows[1] += &words(direction(random) * between(random, 0.0, 35.0));
        waiting.push(None);
        waiting.extend(
            (1..joints.len())
                .filter(|&child| joints[child].1 == index)
                .map(Some),
        );
    }
    format!(
        "{text}MOTION\nFrames: 2\nFrame Time: 1\n{}\n",
        rows.join("\n")
    )
}

#[test]
fn any_skeleton_gets_a_body_in_one_piece_that_fills_the_picture() {
    let (mut renderer, mut failures) = (Renderer::new().unwrap(), Vec::new());
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let joints = if seed % 3 == 0 {
            tree(random)
        } else {
            person(random)
        };
        let mut files = MemoryFiles::new();
        files.insert("take.bvh", bvh(&joints, random));
        let scene = format::load_from_memory(&files, &["take.bvh"], &Default::default())
            .unwrap()
            .scene;
        let mut view = View::default();
        (view.transparent, view.shadows, view.floor) = (true, false, false);
        let (shot, mut both) = (
            Shot::new(scene, view, [320, 320]).unwrap(),
            RgbaImage::new(320, 320),
        );
        for seconds in [0.0, 1.0] {
            let list = shot.draw_list(seconds);
            for item in list.items() {
                let matrix = Mat3::from_mat4(item.mesh_to_world()).as_dmat3();
                let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(DVec3::normalize);
                assert!(x.cross(y).dot(z) > 0.1, "seed {seed}: {matrix} is singular");
            }
            let picture = renderer.render(&list).unwrap();
            let picture = RgbaImage::from_raw(320, 320, picture.rgba().to_vec()).unwrap();
            let (pieces, _) = silhouette(&picture);
            imageops::overlay(&mut both, &picture, 0, 0);
            failures.extend(
                (pieces != 1).then(|| format!("seed {seed} at {seconds}: {pieces} pieces")),
            );
        }
        // The camera stands still and takes in both frames, so together they must fill the picture.
        let (_, span) = silhouette(&both);
        failures.extend((span < 0.5).then(|| format!("seed {seed} spans {span:.2}")));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
