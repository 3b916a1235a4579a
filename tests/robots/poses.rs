//! The forms in which `matrices` gives poses, and `--reach` with an orientation.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use manikin::glam::{Mat4, Vec3};

use super::support::world;
use super::*;

fn assert_rows(output: &str, header: &str, want: &[&[f64]]) {
    assert_eq!(
        (output.lines().next(), output.lines().count()),
        (Some(header), want.len() + 1),
        "{output}"
    );
    for (line, want) in output.lines().skip(1).zip(want) {
        let cells: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        assert!(
            cells.len() == want.len()
                && cells
                    .iter()
                    .zip(*want)
                    .all(|(got, want)| (got - want).abs() < 1e-5),
            "{line}: {want:?}"
        );
    }
}

#[test]
fn poses_come_in_other_spaces_forms_rates_and_units() {
    let scratch = Scratch::new();
    scratch.write("r.urdf", robot("", LIMIT));
    scratch.write("m.csv", "time,base_z,j\n0,4,0\n1,6,1.5707963");
    let csv = |flags: &str| {
        scratch
            .ok(&Vec::from_iter(
                format!("matrices r.urdf m.csv --csv {flags}").split(' '),
            ))
            .stdout
    };
    let (start, half) = ("frame,time,b.x,b.y,b.z", FRAC_1_SQRT_2);
    assert_rows(
        &csv("--node b --frame 1 --rotation quat"),
        &format!("{start},b.qx,b.qy,b.qz,b.qw"),
        &[&[1., 1., 1., 0., 6., 0., 0., half, half]],
    );
    assert_rows(
        &csv("--node b --frame 1 --rotation rpy --local"),
        &format!("{start},b.roll,b.pitch,b.yaw"),
        &[&[1., 1., 0., 0., 0., 0., 0., 0.]],
    );
    let inverse = csv("--node a --frame 1 --rotation rpy --relative-to b");
    assert_rows(
        &inverse,
        "frame,time,a.x,a.y,a.z,a.roll,a.pitch,a.yaw",
        &[&[1., 1., 0., 1., 0., 0., 0., -FRAC_PI_2]],
    );
    assert_rows(
        &csv("--node b --fps 2 --scale 10"),
        start,
        &[
            &[0., 0., 10., 0., 40.],
            &[1., 0.5, 10., 0., 50.],
            &[2., 1., 10., 0., 60.],
        ],
    );
    assert_eq!(
        scratch
            .run(&["matrices", "r.urdf", "--rotation", "quat"])
            .code,
        Some(2)
    );
}

#[test]
fn reach_turns_a_node_too() {
    let scratch = Scratch::new();
    let hinges = "joint.a.rz = 'free'\njoint.b = { parent = 'a', at = [1, 0, 0], rz = 'free' }
        joint.c = { parent = 'b', at = [1, 0, 0], rz = 'free', rx = 'free' }\npart.tip = { parent = 'c', at = [0.5, 0, 0] }";
    scratch.write("r.toml", hinges);
    let want = Mat4::from_translation(Vec3::new(1.0, 1.5, 0.0))
        * Mat4::from_rotation_z(90f32.to_radians());
    for turn in ["0,0,90", "0,0,1.5707963rad", "0,0,1,1"] {
        let frame = scratch.json(&["matrices", "r.toml", &format!("--reach=tip=1,1.5,0,{turn}")]);
        assert!(world(&frame, "tip").abs_diff_eq(want, 1e-3), "{turn}");
    }
    // A lone hinge about Z cannot roll.
    scratch.write("r.toml", "joint.a.rz = 'free'\npart.tip.parent = 'a'");
    let run = scratch.ok(&["info", "r.toml", "--reach=tip=0,0,0,30,0,0"]);
    assert!(run.stderr.contains("angle left 30.0"), "{run:?}");
}
