//! A rig with every key of format 1 keeps its meaning.

use manikin::glam::Mat4;
use manikin::{AngleUnit, Direction, FigureKind, Scene};
use serde_json::Value;

use crate::{assert_near, in_repo, open, place, text_of, world};

fn fixture() -> Scene {
    let loaded = open(in_repo("tests/fixtures/format-1/rig.toml")).unwrap();
    assert_eq!(loaded.warnings, []);
    loaded.scene
}

#[test]
fn its_matrices_are_the_recorded_ones() {
    let (scene, recorded) = (fixture(), text_of("tests/fixtures/format-1/matrices.jsonl"));
    assert_eq!(recorded.lines().count(), 7);
    for line in recorded.lines() {
        let frame: Value = serde_json::from_str(line).unwrap();
        let (number, nodes) = (
            frame["frame"].as_u64().unwrap(),
            frame["nodes"].as_array().unwrap(),
        );
        assert_eq!(nodes.len(), scene.figure().nodes().len());
        for node in nodes {
            let name = node["name"].as_str().unwrap();
            let want =
                Mat4::from_cols_array(&serde_json::from_value(node["world"].clone()).unwrap());
            assert!(
                world(&scene, number, name).abs_diff_eq(want, 1e-4),
                "{name} at {number}"
            );
        }
    }
}

#[test]
fn it_agrees_with_places_worked_by_hand() {
    let scene = fixture();
    let half = 0.5_f32.sqrt();
    let cases = [
        // The base has risen by 2 and doubled, and its rest turns +Y to -X.
        (10, "mast.1", [-1.0, 2.0, 0.0]),
        // The top is at 4.5 and the wedge 0.5 below; its front is 0.25 ahead of z = 0.5.
        (0, "pivot", [0.5, 4.0, 0.75]),
        (0, "post", [1.0, 2.0, 0.0]),
        (0, "right_tip", [-2.5, 4.0, 0.75]),
        // The wing points up, and the table has turned the pivot by 45 degrees.
        (10, "left.tip", [1.5, 4.0 + 2.0 * half, 0.75 + 2.0 * half]),
        (15, "flock_2_tip", [4.0, 10.0, 0.0]),
        (10, "guest_hips_end", [1.0, 0.0, 0.0]),
    ];
    for (frame, node, want) in cases {
        assert_near(place(&scene, frame, node), want, node);
    }
    let figure = scene.figure();
    assert_eq!(
        (figure.front(), figure.angle_unit()),
        (Direction::NegZ, AngleUnit::Radians)
    );
    assert_eq!(
        scene.cameras().collect::<Vec<_>>(),
        ["near", "wide", "plan"]
    );
}

#[test]
fn the_optional_keys_keep_their_meaning() {
    let scene = open(in_repo("tests/fixtures/format-1/optional-keys.toml"))
        .unwrap()
        .scene;
    let figure = scene.figure();
    assert_eq!(
        (figure.kind(), figure.meters_per_unit()),
        (FigureKind::Machine, Some(0.01))
    );
    // The post was made for a lamp at 1, and stretches to where the lamp is.
    assert!((scene.bounds(&scene.pose(0)).unwrap().max().y - 40.0).abs() < 1e-4);
    // The latch, which comes last, rests outside its limits.
    assert_eq!(scene.pose_at(0.25).values(), [0.0, 0.0, 90.0, 0.0]);
}

#[test]
fn the_keys_that_make_clips_keep_their_meaning() {
    let mut scene = open(in_repo("tests/fixtures/format-1/motion-keys.toml"))
        .unwrap()
        .scene;
    assert_near(place(&scene, 5, "cart"), [15.0, 0.0, 0.0], "five cycles");
    // The guest goes 4 along X, and then again from there.
    scene.play(scene.find_clip("guest_joined").unwrap());
    assert_near(place(&scene, 2, "guest_hips"), [8.0, 0.0, 0.0], "joined");
}

#[test]
fn the_keys_for_easing_cues_and_pivots_keep_their_meaning() {
    let scene = open(in_repo("tests/fixtures/format-1/easing-keys.toml"))
        .unwrap()
        .scene;
    assert_eq!(scene.frames(), 9);
    // Half-way through `open`, the lid has slid 3/4 of 8, and has turned the knob to below its pivot.
    assert_near(place(&scene, 0, "knob"), [7.0, -1.0, 0.0], "at its phase");
    // A quarter of the way, it has slid 7/16 of 8, and the step is still to come.
    assert_near(
        place(&scene, 3, "knob"),
        [3.5, 0.0, 0.0],
        "in its second cycle",
    );
}
