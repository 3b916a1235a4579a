//! `--time` gives one pose in every command: between two rows of a capture, the slerped one.

use manikin::glam::{Mat4, Quat, Vec3};

use crate::figures::{capture, worlds};
use crate::support::{Scratch, matrix};

/// Z, X and Y angles that flip over gimbal lock between two rows a tenth of a second apart.
const ROWS: [[f64; 3]; 2] = [[10.0, 70.0, 20.0], [-150.0, 75.0, -160.0]];

fn folder() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("take.bvh", capture(10.0, &ROWS));
    scratch
}

#[track_caller]
fn assert_half_way(hip: Mat4, case: &str) {
    let [from, to] = ROWS.map(|row| {
        let [z, x, y] = row.map(|degrees| degrees.to_radians() as f32);
        Quat::from_rotation_z(z) * Quat::from_rotation_x(x) * Quat::from_rotation_y(y)
    });
    let difference = Quat::from_mat4(&hip) * from.slerp(to, 0.5).inverse();
    let degrees = 2.0 * difference.xyz().length().asin().to_degrees();
    assert!(degrees < 0.01, "{case}: off by {degrees} degrees");
    assert_eq!(hip.w_axis.truncate(), Vec3::new(0.5, 9.25, 0.0), "{case}");
}

#[test]
fn matrices_trace_and_info_give_the_slerped_pose() {
    let scratch = folder();
    let run = |command: &[&str]| scratch.json(&[command, &["take.bvh", "--time=0.05"]].concat());
    let (matrices, trace, info) = (
        run(&["matrices"]),
        run(&["trace", "--json", "--node=hip"]),
        run(&["info", "--json"]),
    );
    for object in [&matrices, &trace, &info] {
        assert_eq!(
            (object["frame"].as_u64(), object["time"].as_f64()),
            (Some(0), Some(0.05))
        );
    }
    assert_half_way(matrix(&matrices["nodes"][0]["world"]), "matrices");
    assert_half_way(
        matrix(&trace["calls"].as_array().unwrap().last().unwrap()["world"]),
        "trace",
    );
    assert_eq!(info["nodes"][0]["channels"][0]["value"], 0.5);
}

#[test]
fn every_export_holds_the_slerped_pose() {
    let scratch = folder();
    for (flag, frame, frames) in [("--time=0.05", 0, 1), ("--fps=20", 1, 3)] {
        for files in [&["out.bvh"][..], &["out.toml"], &["take.bvh", "out.csv"]] {
            scratch.ok(&["export", "take.bvh", flag, "-o", files[files.len() - 1]]);
            let all = worlds(&scratch, &[files, &["--frames=all"]].concat());
            assert_eq!(all.len(), frames, "{flag} {files:?}");
            assert_half_way(all[frame]["hip"], &format!("{flag} {files:?}"));
        }
    }
    scratch.ok(&["export", "take.bvh", "--time=0.05", "-o", "out.glb"]);
    let file = gltf::Gltf::open(scratch.path("out.glb")).unwrap();
    let hip = file
        .nodes()
        .find(|node| node.name() == Some("hip"))
        .unwrap();
    assert_half_way(Mat4::from_cols_array_2d(&hip.transform().matrix()), "glb");
}

#[test]
fn a_picture_at_a_time_is_the_picture_of_that_pose() {
    let scratch = Scratch::new();
    scratch.write("rig.toml", "fps = 1\nview = 'c'\ncamera.c.at = [0, 0, 8]\njoint.cube = { tx = 'free', shape = 'box' }\nclip.c.keys.cube = [[0, 0], [1, 2]]");
    for name in ["out.png", "out.gif"] {
        let picture = |flags: &[&str]| {
            scratch.ok(&[
                &[
                    "render",
                    "rig.toml",
                    "--size=80x60",
                    "--no-floor",
                    "-o",
                    name,
                ],
                flags,
            ]
            .concat());
            std::fs::read(scratch.path(name)).unwrap()
        };
        let at_time = picture(&["--time=0.5"]);
        assert!(at_time == picture(&["--frame=0", "--set=cube=1"]), "{name}");
        assert!(at_time != picture(&["--frame=0"]), "{name}");
    }
}

#[test]
fn a_time_that_the_clip_lacks_is_refused() {
    let scratch = folder();
    let cases: [(&[&str], i32, &str); 5] = [
        (&["--time=0.2"], 1, "the last frame is at 0.1 s"),
        (&["--time", "-1"], 2, "from 0 up"),
        (&["--time=nan"], 2, "from 0 up"),
        (&["--time=0", "--frame=0"], 2, "--frame"),
        (&["--time=0", "--frames=all"], 2, "--frames"),
    ];
    for (flags, code, says) in cases {
        let run = scratch.run(&[&["matrices", "take.bvh"], flags].concat());
        assert!(
            run.code == Some(code) && run.stderr.contains(says),
            "{flags:?}: {run:?}"
        );
    }
}
