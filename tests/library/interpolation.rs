//! The pose between two rows of a recording.

use manikin::Scene;
use manikin::glam::{DQuat, DVec3};

use crate::{exported, load};

/// The product of rotations about the axes that `order` names, as in "ZXY".
fn rotation(order: &str, degrees: [f64; 3]) -> DQuat {
    let axes = order
        .bytes()
        .map(|letter| DVec3::AXES[usize::from(letter - b'X')]);
    axes.zip(degrees)
        .map(|(axis, degrees)| DQuat::from_axis_angle(axis, degrees.to_radians()))
        .product()
}

/// The degrees between `want` and the world rotation of the node `name` at `seconds`.
fn error(scene: &Scene, name: &str, seconds: f64, want: DQuat) -> f64 {
    let matrix = scene
        .pose_at(seconds)
        .world_matrix(scene.figure().find_node(name).unwrap());
    let difference = DQuat::from_mat4(&matrix.as_dmat4()).normalize() * want.inverse();
    2.0 * difference.xyz().length().asin().to_degrees()
}

/// A ball joint with two rows, a second apart.
fn capture(order: &str, rows: [[f64; 3]; 2]) -> String {
    let channels: String = order
        .chars()
        .map(|axis| format!(" {axis}rotation"))
        .collect();
    let [from, to] = rows.map(|[a, b, c]| format!("{a} {b} {c}"));
    format!(
        "HIERARCHY\nROOT ball\n{{\nOFFSET 0 0 0\nCHANNELS 3{channels}\n}}\nMOTION\nFrames: 2\nFrame Time: 1\n{from}\n{to}\n"
    )
}

#[test]
fn captured_euler_angles_are_slerped_in_all_twelve_orders() {
    let mut random = fastrand::Rng::with_seed(1);
    for order in [
        "XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX", "XYX", "XZX", "YXY", "YZY", "ZXZ", "ZYZ",
    ] {
        // Over each kind of gimbal lock, through 180 degrees, and at random.
        let mut cases = vec![
            [[10.0, 80.0, 20.0], [-170.0, 80.0, -160.0]],
            [[10.0, 10.0, 20.0], [-170.0, 10.0, -160.0]],
            [[175.0, 30.0, -175.0], [-175.0, 30.0, 175.0]],
        ];
        cases.extend(
            (0..30).map(|_| [(); 2].map(|()| [(); 3].map(|()| 360.0 * random.f64() - 180.0))),
        );
        for rows in cases {
            let scene = load(&[("take.bvh", &capture(order, rows))]);
            assert_eq!(
                [0, 1].map(|frame| scene.pose(frame).values().to_vec()),
                rows
            );
            for t in [0.01, 0.5, 0.8] {
                let want = rotation(order, rows[0]).slerp(rotation(order, rows[1]), t);
                assert!(
                    error(&scene, "ball", t, want) < 0.001,
                    "{order} {rows:?} at {t}"
                );
            }
        }
    }
}

#[test]
fn the_angles_between_two_rows_continue_from_the_first() {
    let scene = load(&[(
        "take.bvh",
        &capture("ZXY", [[370.0, 80.0, 20.0], [-170.0, 80.0, -160.0]]),
    )]);
    let got = DVec3::from_slice(scene.pose_at(0.75).values());
    assert!(
        got.abs_diff_eq(DVec3::new(370.0, 95.0, 20.0), 1e-6),
        "{got}"
    );
}

#[test]
fn a_mirrored_copy_of_a_capture_is_slerped_too() {
    let rows = [[10.0, 70.0, 20.0], [-150.0, 75.0, -160.0]];
    let files = [
        (
            "rig.toml",
            "joint.first.rx = 'free'\nuse.m = { file = 'take.bvh', mirror = true }",
        ),
        ("take.bvh", &capture("ZXY", rows)),
    ];
    let scene = crate::try_load(&files, &["rig.toml"]).unwrap().scene;
    let [x, y, z, w] = rotation("ZXY", rows[0])
        .slerp(rotation("ZXY", rows[1]), 0.5)
        .to_array();
    assert!(error(&scene, "m_ball", 0.5, DQuat::from_xyzw(x, -y, -z, w)) < 0.001);
}

#[test]
fn only_captured_rotations_take_the_short_way() {
    const RIG: &str = "joint.ball.channels = ['rx', 'ry', 'rz']\njoint.hinge.rz = 'free'\n";
    const ROWS: &str = "channels = ['ball.rx', 'ball.ry', 'ball.rz', 'hinge.rz'], rows = [[0, 0, 0, 0], [0, 0, 340, 340]]";
    let rig = |clip: &str| load(&[("rig.toml", &format!("{RIG}[clip.c]\n{clip}"))]);
    let table = |rows: &str| load(&[("rig.toml", RIG), ("moves.csv", rows)]);
    let timed = |seconds: f64| {
        table(&format!(
            "time,ball.rz,hinge,ball.rx,ball.ry\n0,0,0,0,0\n{seconds},340,340,0,0\n"
        ))
    };
    // The scene, a time half-way between its two rows, and the angles of the ball and the hinge then.
    let cases = [
        (
            "keys",
            rig("keys.'*'.rz = [[0, 0], [1, 340]]"),
            0.5,
            [170.0, 170.0],
        ),
        (
            "rows with times",
            rig(&format!("recording = {{ {ROWS}, times = [0, 0.02] }}")),
            0.01,
            [170.0, 170.0],
        ),
        (
            "rows with times, slerped",
            rig(&format!(
                "recording = {{ {ROWS}, times = [0, 1], blend = 'slerp' }}"
            )),
            0.5,
            [-10.0, 170.0],
        ),
        (
            "rows",
            rig(&format!("fps = 1\nrecording = {{ {ROWS} }}")),
            0.5,
            [-10.0, -10.0],
        ),
        (
            "rows, linear",
            rig(&format!(
                "fps = 1\nrecording = {{ {ROWS}, blend = 'linear' }}"
            )),
            0.5,
            [170.0, 170.0],
        ),
        (
            "a table of 8 rows a second",
            timed(0.125),
            0.0625,
            [170.0, 170.0],
        ),
        (
            "a table of 10 rows a second",
            timed(0.1),
            0.05,
            [-10.0, 170.0],
        ),
        (
            "a table without times",
            table("ball.rx,ball.ry,ball.rz,hinge\n0,0,0,0\n0,0,340,340\n"),
            1.0 / 60.0,
            [-10.0, -10.0],
        ),
    ];
    for (name, scene, seconds, [ball, hinge]) in cases {
        let saved = load(&[("saved.toml", &exported(&scene, "saved.toml").0)]);
        for scene in [scene, saved] {
            let pose = scene.pose_at(seconds);
            let pairs = pose.values().iter().zip([0.0, 0.0, ball, hinge]);
            assert!(
                pairs
                    .into_iter()
                    .all(|(got, want)| (got - want).abs() < 1e-6),
                "{name}: {:?}",
                pose.values()
            );
        }
    }
}

#[test]
fn a_logged_hinge_is_linear_unless_its_logger_wrapped_it() {
    // The hinge's limits, its values at 50 rows a second, and its angle between the first two.
    let cases: [(&str, &[f64], f64); 6] = [
        ("'free'", &[176.0, -178.0, -172.0], 179.0),
        ("[-180, 180]", &[176.0, -178.0, -172.0], -1.0),
        ("'free'", &[176.0, -178.0], -1.0),
        ("'free'", &[0.0, 360.0, 360.0], 180.0),
        ("'free'", &[0.0, 340.0, 345.0], 170.0),
        ("'free'", &[-120.0, 120.0, 125.0], 0.0),
    ];
    for (limits, values, want) in cases {
        let rows: String = values
            .iter()
            .zip(0..)
            .map(|(value, row)| format!("{},{value}\n", 0.02 * f64::from(row)))
            .collect();
        let scene = load(&[
            ("rig.toml", &format!("joint.wheel.rz = {limits}")),
            ("log.csv", &format!("time,wheel\n{rows}")),
        ]);
        assert!(
            (scene.pose_at(0.01).values()[0] - want).abs() < 1e-6,
            "{limits} {values:?}"
        );
        // An export that is interpolated linearly passes through the same angle.
        let second_row = format!("0.02,{}\n", 2.0 * want - values[0]);
        assert!(
            exported(&scene, "out.csv").0.contains(&second_row),
            "{limits} {values:?}"
        );
    }
}

#[test]
fn a_clip_that_is_saved_as_samples_keeps_its_whole_turns() {
    for clip in [
        "fps = 1\nkeys.wheel = [[0, 0], [1, 360]]",
        "recording = { channels = ['wheel'], rows = [[0], [360]], blend = 'linear' }",
    ] {
        let mut scene = load(&[(
            "rig.toml",
            &format!("joint.wheel.rz = 'free'\njoint.lid.rx = 'free'\n[clip.c]\n{clip}"),
        )]);
        scene.set(scene.figure().find_channel("lid").unwrap(), 1.0);
        let saved = load(&[("saved.toml", &exported(&scene, "saved.toml").0)]);
        assert_eq!(
            saved.pose_at(0.5 / saved.fps()).values(),
            [180.0, 1.0],
            "{clip}"
        );
    }
}
