//! The arrays for training, and `--to-up`.

use std::io::Read;

use manikin::glam::{Mat4, Vec3};

use crate::support::{Scratch, world};

/// A walker whose hips move 3 along X in a second. Its left foot stays put, and its right one is lifted.
const WALKER: &str = "fps = 2
up = 'z'
joint.hips = { at = [0, 0, 1], tx = 'free', rz = 'free' }
joint.left_foot = { parent = 'hips', at = [0, 1, -1], tx = 'free' }
joint.right_foot = { parent = 'hips', at = [0, -1, -0.5], rz = 'free' }
clip.step.keys = { hips.tx = [[0, 0], [1, 3]], left_foot = [[0, 0], [1, -3]], right_foot = [[0, 0], [1, 180]] }";

/// The header of an array in `out.npz`, and the bytes of its items.
fn member(scratch: &Scratch, key: &str) -> (String, Vec<u8>) {
    let (mut zip, mut bytes) = (
        zip::ZipArchive::new(std::fs::File::open(scratch.path("out.npz")).unwrap()).unwrap(),
        Vec::new(),
    );
    zip.by_name(&format!("{key}.npy"))
        .unwrap()
        .read_to_end(&mut bytes)
        .unwrap();
    let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    assert_eq!(start % 64, 0);
    (
        String::from_utf8(bytes[10..start].to_vec()).unwrap(),
        bytes[start..].to_vec(),
    )
}

#[track_caller]
fn assert_floats(scratch: &Scratch, key: &str, shape: &str, end: &[f64]) {
    let (header, bytes) = member(scratch, key);
    assert!(
        header.contains("'<f8'") && header.contains(shape),
        "{header}"
    );
    let numbers: Vec<f64> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f64::from_le_bytes(bytes))
        .collect();
    let got = &numbers[numbers.len() - end.len()..];
    assert!(
        got.iter()
            .zip(end)
            .all(|(got, want)| (got - want).abs() < 1e-6),
        "{key} ends in {got:?}"
    );
}

#[test]
fn the_arrays_hold_what_training_needs() {
    let scratch = Scratch::new();
    scratch.write("walker.toml", WALKER);
    scratch.ok(&["export", "walker.toml", "-o", "out.npz", "--scale=2"]);
    assert_floats(&scratch, "fps", "()", &[2.0]);
    assert_floats(
        &scratch,
        "offsets",
        "(3,3,)",
        &[0.0, 0.0, 2.0, 0.0, 2.0, -2.0, 0.0, -2.0, -1.0],
    );
    assert_floats(
        &scratch,
        "local_rotations",
        "(3,3,4,)",
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0],
    );
    assert_floats(
        &scratch,
        "positions",
        "(3,3,3,)",
        &[6.0, 0.0, 2.0, 0.0, 2.0, 0.0, 6.0, -2.0, 1.0],
    );
    assert_floats(
        &scratch,
        "velocities",
        "(3,3,3,)",
        &[6.0, 0.0, 0.0, 0.0, 0.0, 0.0, 6.0, 0.0, 0.0],
    );
    assert_eq!(
        member(&scratch, "parents").1,
        [-1i64, 0, 0].map(i64::to_le_bytes).concat()
    );
    assert_eq!(member(&scratch, "foot_contacts").1, [1, 0, 1, 0, 1, 0]);
    let (header, names) = member(&scratch, "names");
    assert!(
        header.contains("'<U10'") && names.starts_with(b"h\0\0\0i\0\0\0"),
        "{header}"
    );
}

#[test]
fn a_robot_reads_them_back_and_so_does_no_figure_at_all() {
    let scratch = Scratch::new();
    scratch.write("robot.urdf", include_str!("../readers/files/robot.urdf"));
    // Upside down, the base would be more upright if w came first.
    scratch.write(
        "moves.csv",
        "base_x,base_roll,base_yaw,shoulder,lift\n0,3,0,0,0\n1,3,0.1,0.5,0.25\n",
    );
    let want = scratch.json(&["matrices", "robot.urdf", "moves.csv", "--frame=1"]);
    for (up, turn) in [
        ("z", Mat4::IDENTITY),
        ("y", Mat4::from_rotation_x(-90f32.to_radians())),
    ] {
        scratch.ok(&[
            "export",
            "robot.urdf",
            "moves.csv",
            "-o",
            "out.npz",
            "--to-up",
            up,
        ]);
        assert_floats(&scratch, "dof_pos", "(2,2,)", &[0.5, 0.25]);
        for files in [&["robot.urdf", "out.npz"][..], &["out.npz"]] {
            let got = scratch.json(&[&["matrices", "--frame=1"], files].concat());
            for name in want["nodes"]
                .as_array()
                .unwrap()
                .iter()
                .map(|node| node["name"].as_str().unwrap())
            {
                assert!(
                    world(&got, name).abs_diff_eq(turn * world(&want, name), 1e-5),
                    "{files:?}, {up}: {name}"
                );
            }
            assert_eq!(
                scratch.json(&[&["info", "--json"], files].concat())["up"],
                up
            );
        }
    }
}

#[test]
fn to_up_turns_the_data_itself() {
    let scratch = Scratch::new();
    scratch.write("walker.toml", WALKER);
    for name in ["out.npz", "out.bvh", "out.toml", "out.glb"] {
        scratch.ok(&["export", "walker.toml", "-o", name, "--to-up=y"]);
        let foot = world(&scratch.json(&["matrices", name, "--time=1"]), "right_foot")
            .w_axis
            .truncate();
        assert!(
            foot.abs_diff_eq(Vec3::new(3.0, 0.5, 1.0), 1e-5),
            "{name}: {foot}"
        );
    }
    for (name, up, says) in [
        ("out.csv", "y", "no up axis"),
        ("out.glb", "z", "its own up axis"),
    ] {
        assert!(
            scratch
                .run(&["export", "walker.toml", "-o", name, "--to-up", up])
                .stderr
                .contains(says)
        );
    }
}

#[test]
fn the_root_is_the_base_in_the_world_and_a_scaled_export_fits_its_robot() {
    let base = "<link name='world'/><link name='body'/><joint name='free' type='floating'><origin xyz='0 0 1'/><parent link='world'/><child link='body'/></joint>";
    let slider = "<link name='tip'/><joint name='slide' type='prismatic'><limit upper='1'/><parent link='body'/><child link='tip'/></joint>";
    for (joints, table, node, want) in [
        (
            slider,
            "base_z,slide\n0.5,0.25\n",
            "tip",
            Vec3::new(0.25, 1.5, 0.0),
        ),
        (
            "",
            "base_x,base_z\n0,0.5\n",
            "body",
            Vec3::new(0.0, 1.5, 0.0),
        ),
    ] {
        let scratch = Scratch::new();
        scratch.write("a.urdf", format!("<robot name='a'>{base}{joints}</robot>"));
        scratch.write("a.csv", table);
        scratch.ok(&[
            "export",
            "a.urdf",
            "a.csv",
            "-o",
            "out.npz",
            "--to-up=y",
            "--scale=100",
        ]);
        assert_floats(&scratch, "root_pos", "(1,3,)", &[0.0, 150.0, 0.0]);
        let got = world(&scratch.json(&["matrices", "a.urdf", "out.npz"]), node)
            .w_axis
            .truncate();
        assert!(got.abs_diff_eq(want, 1e-5), "{got}");
    }
}
