//! NumPy's files. NumPy itself wrote those in `files/`.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::*;

pub(super) fn npy(descr: &str, shape: &str, is_fortran: bool, items: &[u8]) -> Vec<u8> {
    let header = format!(
        "{{'descr': '{descr}', 'fortran_order': {}, 'shape': ({shape}), }}\n",
        if is_fortran { "True" } else { "False" }
    );
    [
        b"\x93NUMPY\x02\0".as_slice(),
        &(header.len() as u32).to_le_bytes(),
        header.as_bytes(),
        items,
    ]
    .concat()
}

pub(super) fn floats(shape: &str, numbers: &[f64]) -> Vec<u8> {
    npy(
        "<f8",
        shape,
        false,
        &Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes())),
    )
}

pub(super) fn npz(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (key, bytes) in members {
        zip.start_file(
            format!("{key}.npy"),
            SimpleFileOptions::default().compression_method(CompressionMethod::Deflated),
        )
        .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn numpys_own_files_play() {
    assert_arm(
        &drive("m.npy", include_bytes!("files/moves.npy"), |_| {}).unwrap(),
        1.0 / 30.0,
        [1.0, 0.25],
    );
    // It also holds a pickled object, which is not needed.
    let loaded = drive("m.npz", include_bytes!("files/moves.npz"), |_| {}).unwrap();
    assert_arm(&loaded, 0.04, [-1.0, 0.5]);
    assert_point(&loaded, 0.03, "base", [0.0; 3], [1.5, 0.0, 0.0]);
}

#[test]
fn every_type_and_order_of_items_is_read() {
    // The second row is (-1, 0), and the first (0, 1).
    let arrays = [
        npy("|i1", "2, 2", false, &[0, 1, 255, 0]),
        npy("|i1", "2, 2", true, &[0, 255, 1, 0]),
        npy(">i2", "1, 2, 2", false, &[0, 0, 0, 1, 255, 255, 0, 0]),
        npy("<f2", "2L, 2L", false, &[0, 0, 0, 0x3c, 0, 0xbc, 0, 0]),
        npy(
            ">f4",
            "2, 2",
            false,
            [0f32, 1.0, -1.0, 0.0].map(f32::to_be_bytes).as_flattened(),
        ),
    ];
    for array in arrays {
        let loaded = drive("m.npy", array, |_| {}).unwrap();
        assert_arm(&loaded, 0.0, [0.0, 1.0]);
        assert_arm(&loaded, 1.0 / 30.0, [-1.0, 0.0]);
    }
}

#[test]
fn the_base_comes_from_qpos_or_from_a_body() {
    let names = |names: &str| {
        npy(
            "|S8",
            &format!("{},", names.len() / 8),
            false,
            names.replace(' ', "\0").as_bytes(),
        )
    };
    // Half a turn about Z with w first, which a guess would read as no turn.
    let archives = [
        vec![
            (
                "qpos",
                floats("1, 9", &[5., 0., 0., 0., 0., 0., 1., 0.5, 0.]),
            ),
            ("joint_names", names("lift    shoulder")),
            ("dt", floats("", &[0.02])),
        ],
        vec![
            ("dof_positions", floats("1, 2", &[0.0, 0.5])),
            ("dof_names", names("shoulderlift    ")),
            ("body_names", names("hand    base    ")),
            (
                "body_positions",
                floats("1, 2, 3", &[9., 9., 9., 5., 0., 0.]),
            ),
            (
                "body_rotations",
                floats("1, 2, 4", &[1., 0., 0., 0., 0., 0., 0., 1.]),
            ),
            ("fps", floats("1,", &[50.0])),
        ],
    ];
    for members in archives {
        let loaded = drive("m.npz", npz(&members), |_| {}).unwrap();
        assert_warns(&loaded, "");
        assert_at(&loaded, 0, "hand", [4.0, 0.0, 1.5]);
        assert_eq!(loaded.scene.fps(), 50.0);
    }
}

#[test]
fn the_order_of_unnamed_joints_is_measured_against_the_bodies() {
    //  base - b (X) - deep (Y)
    //       \ a (Z)
    let slide = |name: &str, parent: &str, axis: &str| {
        format!(
            "<link name='{name}_'/><joint name='{name}' type='prismatic'><parent link='{parent}'/><child link='{name}_'/><axis xyz='{axis}'/><limit upper='9'/></joint>"
        )
    };
    let robot = format!(
        "<robot><link name='base'/>{}{}{}</robot>",
        slide("deep", "b_", "0 1 0"),
        slide("b", "base", "1 0 0"),
        slide("a", "base", "0 0 1")
    );
    let play = |values: [f64; 3]| {
        let folder = Folder::with(&[("r.urdf", &robot)]);
        let bodies = floats("1, 4, 3", &[0., 0., 0., 1., 0., 0., 1., 2., 0., 0., 0., 3.]);
        folder.write(
            "m.npz",
            npz(&[
                ("joint_pos", floats("1, 3", &values)),
                ("body_pos_w", bodies),
            ]),
        );
        folder.load(&["r.urdf", "m.npz"])
    };
    for (values, says) in [
        ([2., 1., 3.], "file"),
        ([1., 2., 3.], "depth first"),
        ([1., 3., 2.], "level by level"),
        ([3., 1., 2.], "by name"),
    ] {
        let loaded = play(values).unwrap();
        assert_warns(&loaded, says);
        assert_at(&loaded, 0, "deep_", [1.0, 2.0, 0.0]);
    }
    assert_refused(play([3., 2., 1.]), "--columns");
}

#[test]
fn a_transposed_array_and_an_unread_key_get_a_hint() {
    assert_refused(
        drive("m.npy", floats("2, 5", &[0.0; 10]), |_| {}),
        "save its transpose",
    );
    for key in ["timestamps", "root_position", "names"] {
        let members = [
            ("dof", floats("1, 2", &[0.0; 2])),
            (key, floats("1,", &[0.0])),
        ];
        assert_warns(
            &drive("m.npz", npz(&members), |_| {}).unwrap(),
            &format!("\"{key}\" is not read"),
        );
    }
}

#[test]
fn objects_odd_shapes_and_bombs_are_refused() {
    let joints = ("dof", floats("1, 2", &[0.0; 2]));
    let cases = [
        (
            vec![
                joints.clone(),
                ("joint_names", npy("|O", "2,", false, b"\x80\x04")),
            ],
            "\"joint_names\" cannot be read: it holds Python objects, and a pickle is never run",
        ),
        (vec![("poses", floats("1,", &[0.0]))], "its keys are: poses"),
        (
            vec![("dof", floats("2, 2, 2", &[0.0; 8]))],
            "the shape (2, 2, 2)",
        ),
        (
            vec![("dof", floats("4000000000, 2", &[0.0; 2]))],
            "cut short",
        ),
        (
            vec![joints, ("root_pos", floats("2, 3", &[0.0; 6]))],
            "the shape (1, 3)",
        ),
        (
            vec![(
                "dof",
                npy("|i1", "20000000, 2", false, &vec![0; 40_000_000]),
            )],
            "unpacks to",
        ),
        (
            vec![("dof", npy("|i1", "5000000, 2", false, &vec![0; 10_000_000]))],
            "unpacks to 40000000 bytes",
        ),
    ];
    for (members, says) in cases {
        assert_refused(drive("m.npz", npz(&members), |_| {}), says);
    }
}
