//! What the built-in figures promise, checked from their matrices on every frame.

use manikin::{NodeKind, Scene};

use crate::{assert_near, bounds, clip_names, open, place, playing, rig, text_of, value, world};

pub const NAMES: [&str; 8] = [
    "robot", "android", "arm", "cube", "gymnast", "planets", "lamp", "dog",
];

fn demo(name: &str) -> Scene {
    let loaded = open(format!("demo:{name}")).unwrap();
    assert_eq!(loaded.warnings, []);
    loaded.scene
}

fn height(scene: &Scene) -> f32 {
    let standing = scene.bounds(&scene.figure().rest_pose()).unwrap();
    standing.max().y - standing.min().y
}

#[test]
fn nothing_sinks_through_its_floor() {
    for (name, floor) in [
        ("robot", 0.0),
        ("android", -0.075),
        ("cube", -0.5),
        ("gymnast", 0.0),
        ("dog", 0.0),
    ] {
        let scene = demo(name);
        for clip in clip_names(&scene) {
            let scene = playing(scene.clone(), clip);
            for frame in 0..scene.frames() {
                let depth = floor - bounds(&scene, frame).min().y;
                assert!(
                    depth < 0.005 * height(&scene),
                    "{name} {clip} {frame}: {depth}"
                );
            }
        }
    }
}

#[test]
fn the_robot_walks_on_one_period_with_a_foot_on_the_floor() {
    let scene = demo("robot");
    assert_eq!(
        (clip_names(&scene), scene.frames()),
        (vec!["walk", "wave", "bow"], 40)
    );
    for frame in 0..40 {
        let gap = bounds(&scene, frame).min().y;
        assert!(gap < 0.006 * height(&scene), "frame {frame}: {gap}");
        let later = place(&scene, frame + 20, "rightAnkle");
        assert_near(
            place(&scene, frame, "leftAnkle"),
            [-later.x, later.y, later.z],
            "half a cycle on",
        );
    }
    let change = |channel| value(&scene, 1, channel) - value(&scene, 0, channel);
    assert!(change("leftHip.rx") * change("leftShoulder.rx") < 0.0);
}

#[test]
fn the_robots_parts_and_joints_alternate() {
    let scene = demo("robot");
    let figure = scene.figure();
    assert_eq!(figure.roots(), [figure.find_node("lowerBody").unwrap()]);
    for joint in figure
        .nodes()
        .iter()
        .filter(|node| node.kind() == NodeKind::Joint)
    {
        assert_eq!(
            figure[joint.parent().unwrap()].kind(),
            NodeKind::Part,
            "{}",
            joint.name()
        );
        let limited = joint
            .channels()
            .filter(|&id| (figure[id].max() - figure[id].min()).is_finite());
        assert_eq!(limited.count(), 3, "{}", joint.name());
    }
}

#[test]
fn the_androids_box_alone_resizes_it() {
    let text = text_of("src/demos/android.toml");
    let wide = playing(
        rig(&text.replace("size = [2, 8, 1]", "size = [3, 8, 2]")),
        "turn",
    );
    // A head is 1 by 1 here, and the top is at 8 1/12.
    let pivots = [
        ("left_hip", [0.44, 4.0833, 0.0]),
        ("right_knee", [-0.45, 2.0833, 0.5]),
        ("left_shoulder", [1.2, 6.5833, 0.0]),
        ("right_elbow", [-1.32, 5.0833, 0.0]),
        ("left_eye", [0.25, 7.5833, 0.6]),
    ];
    for (node, want) in pivots {
        assert_near(place(&wide, 0, node), want, node);
    }
    assert_near(
        bounds(&wide, 0).max(),
        [1.57, 8.0833, 1.55],
        "elbow, crown and toe",
    );

    let patrol = playing(wide, "patrol");
    assert_eq!(patrol.frames(), 984);
    for matrix in (0..984).flat_map(|frame| patrol.pose(frame).world_matrices()) {
        assert!(
            (0..3).all(|axis| (matrix.col(axis).length() - 1.0).abs() < 1e-5),
            "{matrix}"
        );
    }
}

#[test]
fn the_gymnast_travels_far_and_stays_planted() {
    let feet = &["left_foot", "right_foot"][..];
    // An exercise, what is planted, and the frames that it spends in the air.
    let exercises = [
        ("squat", feet, 0..0),
        ("toe_touch", feet, 0..0),
        ("sit_up", feet, 0..0),
        (
            "push_up",
            &["left_foot", "right_foot", "left_hand", "right_hand"],
            0..0,
        ),
        ("balance", &["left_foot"], 0..0),
        ("jump", feet, 25..42),
    ];
    assert_eq!(
        clip_names(&demo("gymnast")),
        exercises.clone().map(|(name, ..)| name)
    );
    for (clip, planted, airborne) in exercises {
        let scene = playing(demo("gymnast"), clip);
        let (height, frames) = (height(&scene), 0..scene.frames());
        let moved = |node, frame| place(&scene, frame, node).distance(place(&scene, 0, node));
        let travel = frames
            .clone()
            .map(|frame| moved("head", frame))
            .fold(0.0, f32::max);
        assert!(travel >= 0.15 * height, "{clip}: {travel}");

        for &node in planted {
            let shape = &scene.figure()[scene.figure().find_node(node).unwrap()].shapes()[0];
            let outline = |frame| {
                shape
                    .clone()
                    .transformed(world(&scene, frame, node))
                    .bounds()
                    .unwrap()
            };
            for frame in frames.clone().filter(|frame| !airborne.contains(frame)) {
                let (first, now) = (outline(0), outline(frame));
                let slip = now
                    .min()
                    .distance(first.min())
                    .max(now.max().distance(first.max()));
                let worst = slip.max(moved(node, frame)).max(now.min().y.abs());
                assert!(worst <= 0.01 * height, "{clip} {node} {frame}: {worst}");
            }
        }
    }
}

#[test]
fn the_cube_lands_exactly_on_each_end_value() {
    let scene = demo("cube");
    assert_eq!(scene.frames(), 91);
    let at = |frame| {
        (
            value(&scene, frame, "cube.ty"),
            value(&scene, frame, "cube.ry"),
        )
    };
    assert_eq!([at(45), at(90)], [(2.0, 0.0), (2.0, 360.0)]);
    let relay = playing(scene, "relay");
    assert_eq!(value(&relay, relay.frames() - 1, "ball.sx"), 0.7);
}

#[test]
fn the_arm_and_the_planets_carry_their_children() {
    assert_near(
        place(&demo("planets"), 60, "planet"),
        [0.0, 0.0, -3.4],
        "a quarter of an orbit",
    );
    let arm = demo("arm");
    let wrist = arm
        .figure()
        .rest_pose()
        .world_matrix(arm.figure().find_node("wrist").unwrap());
    assert_near(
        wrist.w_axis.truncate(),
        [0.5, 0.8, 0.0],
        "the hanging wrist",
    );
}
