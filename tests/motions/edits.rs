//! Mirroring, looping, joining, locking feet and taking out travel.

use manikin::check::Fault;
use manikin::glam::{DVec3, dvec3};
use manikin::{Edit, Scene};

use crate::person::{self, PERIOD, STRIDE};
use crate::{
    HUMANOID, degrees_between, faults, largest_slide, position, read, rotation, walk, walk_text,
};

fn edited(mut scene: Scene, edits: &[Edit]) -> Scene {
    edits.iter().for_each(|edit| _ = scene.edit(edit).unwrap());
    scene
}

fn names(scene: &Scene) -> impl Iterator<Item = &str> {
    scene.figure().nodes().iter().map(|own| own.name())
}

/// The largest change, from one frame to the next, in the step that any node takes into `frame`.
fn jolt(scene: &Scene, frame: u64) -> f64 {
    let jolt = |name: &str| {
        let [before, now, after] =
            [frame - 1, frame, frame + 1].map(|own| position(scene, name, own));
        (after - now).distance(now - before)
    };
    names(scene).map(jolt).fold(0.0, f64::max)
}

fn walking_robot() -> Scene {
    let mut robot = read("robot.xacro", HUMANOID);
    robot.retarget(&walk(), &[]).unwrap();
    robot
}

#[test]
fn mirroring_swaps_the_paths_of_the_hands() {
    let person = read("walk.bvh", &person::walk(40, 25.0, |_| DVec3::X));
    let cases = [
        (person, ["LeftHand", "RightHand"], dvec3(-1.0, 1.0, 1.0)),
        (
            walking_robot(),
            ["arm_left_6", "arm_right_6"],
            dvec3(1.0, -1.0, 1.0),
        ),
    ];
    for (scene, [left, right], mirror) in cases {
        let mirrored = edited(scene.clone(), &[Edit::Mirror]);
        for frame in 0..scene.frames() {
            for (one, other) in [(left, right), (right, left)] {
                let (got, want) = (
                    position(&mirrored, one, frame),
                    position(&scene, other, frame) * mirror,
                );
                assert!(
                    got.distance(want) < 1e-5,
                    "{one} on frame {frame}: {got} != {want}"
                );
            }
        }
    }
}

#[test]
fn sides_are_found_although_an_exporter_has_numbered_every_node() {
    let mut text = walk_text();
    for (index, (name, ..)) in person::joints().iter().enumerate() {
        text = text.replace(&format!(" {name}\n"), &format!(" {name}_0{index}\n"));
    }
    let scene = read("walk.bvh", &text);
    let named = |start: &str| names(&scene).find(|own| own.starts_with(start)).unwrap();
    let got = position(
        &edited(scene.clone(), &[Edit::Mirror]),
        named("LeftHand_"),
        9,
    );
    assert!(got.distance(position(&scene, named("RightHand_"), 9) * dvec3(-1.0, 1.0, 1.0)) < 1e-5);
}

#[test]
fn mirroring_twice_changes_nothing_even_on_a_lopsided_skeleton() {
    let lopsided = walk_text().replacen("OFFSET 0.28 0 0", "OFFSET 0.27 0.03 -0.02", 1);
    assert_ne!(lopsided, walk_text());
    let demo = manikin::format::load(&["demo:robot"], &Default::default())
        .unwrap()
        .scene;
    for scene in [read("walk.bvh", &lopsided), walking_robot(), demo] {
        let back = edited(scene.clone(), &[Edit::Mirror, Edit::Mirror]);
        assert_eq!(back.frames(), scene.frames());
        for frame in (0..scene.frames()).step_by(3) {
            for name in names(&scene) {
                assert!(
                    position(&back, name, frame).distance(position(&scene, name, frame)) < 1e-5,
                    "{name}"
                );
                assert!(
                    degrees_between(rotation(&back, name, frame), rotation(&scene, name, frame))
                        < 1e-3,
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn a_looped_take_has_no_jump_at_its_seam_and_walks_on() {
    // The head turns and the body sinks all the while, so no two frames are alike.
    let take = read(
        "walk.bvh",
        &person::walk(65, 0.0, |frame| DVec3::NEG_Y * 0.001 * frame as f64),
    );
    let looped = edited(take.clone(), &[Edit::Loop]);
    assert!(looped.clip().unwrap().is_endless());
    let cycle = looped.frames();
    assert!(cycle.abs_diff(PERIOD) <= 1, "{cycle}");
    assert_eq!(edited(walk(), &[Edit::Loop]).frames(), PERIOD);
    let usual = (1..take.frames() - 1)
        .map(|frame| jolt(&take, frame))
        .fold(0.0, f64::max);
    for frame in cycle - 2..cycle + 3 {
        assert!(jolt(&looped, frame) < 1.05 * usual, "frame {frame}");
    }
    for name in names(&looped) {
        let travel = position(&looped, name, PERIOD * cycle + 5) - position(&looped, name, 5);
        assert!(
            travel.distance(DVec3::Z * cycle as f64 * STRIDE) < 1e-4,
            "{name}: {travel}"
        );
    }
    assert!(edited(looped, &[Edit::InPlace]).clip().unwrap().closes());
}

#[test]
fn in_place_takes_out_the_travel_and_keeps_the_sway() {
    let sway =
        |frame: u64| dvec3(0.03, 0.02, 0.0) * (std::f64::consts::TAU * frame as f64 / 18.0).sin();
    let take = read("walk.bvh", &person::walk(108, 0.0, sway));
    let still = edited(take.clone(), &[Edit::InPlace]);
    for frame in 25..83 {
        let moved = position(&still, "Hips", frame) - position(&still, "Hips", 36);
        assert!(
            moved.distance(sway(frame)) < 0.005,
            "frame {frame}: {moved}"
        );
        assert!(
            degrees_between(
                rotation(&still, "LeftLeg", frame),
                rotation(&take, "LeftLeg", frame)
            ) < 1e-4
        );
    }
}

#[test]
fn locking_the_feet_removes_a_slide_that_was_planted() {
    for (axis, speed) in [(DVec3::X, 0.012), (DVec3::Z, -0.015)] {
        let drift = |frame: u64| axis * speed * (frame.clamp(40, 52) - 40) as f64;
        let take = read("walk.bvh", &person::walk(108, 0.0, drift));
        assert_eq!(faults(&take), [Fault::Slide]);
        let locked = edited(take, &[Edit::LockFeet]);
        assert_eq!(faults(&locked), []);
        assert!(largest_slide(&locked, ["LeftFoot", "RightFoot"]) < 5e-4);
    }
    let (clean, locked) = (walk(), edited(walk(), &[Edit::LockFeet]));
    assert!((0..108).all(|frame| {
        position(&locked, "LeftLeg", frame).distance(position(&clean, "LeftLeg", frame)) < 0.01
    }));
}

#[test]
fn a_joined_clip_starts_where_the_last_one_ended() {
    let mut scene = walk();
    let elsewhere = read(
        "other.bvh",
        &person::walk(72, 120.0, |_| dvec3(40.0, 0.0, -7.0)),
    );
    scene
        .try_add_clip(elsewhere.clip().unwrap().clone())
        .unwrap();
    let clips = vec!["walk".to_owned(), "other".to_owned()];
    let joined = edited(scene, &[Edit::Join { clips, blend: 0.2 }]);
    assert_eq!(
        (joined.clip().unwrap().name(), joined.frames()),
        ("joined", 108 + 72 - 7)
    );
    assert!(!faults(&joined).contains(&Fault::Jump));
    for frame in 0..joined.frames() {
        let want = dvec3(0.0, 0.93, STRIDE * frame as f64 / PERIOD as f64);
        assert!(
            position(&joined, "Hips", frame).distance(want) < 1e-4,
            "frame {frame}"
        );
    }
}

#[test]
fn an_edit_that_does_not_suit_the_figure_is_refused() {
    let mut arm = manikin::format::load(&["demo:arm"], &Default::default())
        .unwrap()
        .scene;
    assert!(
        arm.edit(&Edit::Mirror)
            .unwrap_err()
            .cause()
            .contains("no left and right")
    );
    assert!(
        arm.edit(&Edit::LockFeet)
            .unwrap_err()
            .cause()
            .contains("humanoid")
    );
    assert!(
        arm.edit(&Edit::InPlace)
            .unwrap()
            .unwrap()
            .contains("stays as it is")
    );
    let mut brief = read("walk.bvh", &person::walk(5, 0.0, |_| DVec3::ZERO));
    assert!(
        brief
            .edit(&Edit::Loop)
            .unwrap_err()
            .cause()
            .contains("too short")
    );
}
