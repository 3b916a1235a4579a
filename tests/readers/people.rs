//! People in NumPy's files: SMPL takes, body models and joint positions.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use manikin::format::find_figures;
use manikin::glam::{Quat, vec3};
use manikin::{Direction, NodeId, Scene};

use super::arrays::{floats, npy, npz};
use super::character::arm_with;
use super::*;

/// Two rows of `joints` rotation vectors. In the second, the joint `turned` has made a quarter turn about Z.
fn poses(joints: usize, turned: usize) -> Vec<u8> {
    let mut numbers = vec![0.0; 6 * joints];
    numbers[3 * (joints + turned) + 2] = FRAC_PI_2;
    floats(&format!("2, {}", 3 * joints), &numbers)
}

pub(super) fn take() -> Vec<u8> {
    let trans = floats("2, 3", &[0.0, 0.0, 0.0, 1.0, 2.0, 3.0]);
    npz(&[
        ("poses", poses(24, 18)),
        ("trans", trans),
        ("betas", floats("2,", &[2.0, 7.0])),
        ("mocap_framerate", floats("", &[120.0])),
    ])
}

/// A body of one triangle. Its first vertex is every joint but the left elbow, which is the second and carries
/// the third. Its one shape moves that third vertex along X.
pub(super) fn body(joints: usize) -> Vec<u8> {
    let regressor: Vec<f64> = (0..joints)
        .flat_map(|joint| {
            if joint == 18 {
                [0.0, 1.0, 0.0]
            } else {
                [1.0, 0.0, 0.0]
            }
        })
        .collect();
    let weights: Vec<f64> = [0, 0, 18]
        .iter()
        .flat_map(|&own| (0..joints).map(move |joint| f64::from(joint == own)))
        .collect();
    npz(&[
        (
            "v_template",
            floats("3, 3", &[0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 2.0, 1.0, 1.0]),
        ),
        (
            "shapedirs",
            floats("3, 3, 1", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0]),
        ),
        ("J_regressor", floats(&format!("{joints}, 3"), &regressor)),
        ("weights", floats(&format!("3, {joints}"), &weights)),
        ("f", npy("|u1", "1, 3", false, &[0, 1, 2])),
        (
            "kintree_table",
            npy("|u1", &format!("2, {joints}"), false, &vec![0; 2 * joints]),
        ),
        ("bs_style", npy("|O", "", false, b"a pickle")),
    ])
}

/// The 22 joints of the built-in skeleton, as `pose` bends it in each of `rows` frames.
fn positions_of(
    rows: usize,
    pose: impl Fn(f64) -> Vec<(&'static str, f64)>,
) -> (Vec<Vec<manikin::glam::Mat4>>, Vec<f64>) {
    let scene = open_bytes("rest.npz", npz(&[("poses", poses(22, 0))]))
        .unwrap()
        .scene;
    let frame = |row: usize| {
        let mut bent = scene.figure().rest_pose();
        for (channel, degrees) in pose(row as f64 / rows as f64) {
            bent.set(scene.figure().find_channel(channel).unwrap(), degrees);
        }
        bent.world_matrices()[..22].to_vec()
    };
    let world: Vec<_> = (0..rows).map(frame).collect();
    let numbers = world
        .iter()
        .flatten()
        .flat_map(|matrix| matrix.w_axis.truncate().as_dvec3().to_array())
        .collect();
    (world, numbers)
}

pub(super) fn positions() -> Vec<u8> {
    floats(
        "2, 22, 3",
        &positions_of(2, |t| vec![("left_knee.rx", 90.0 * t)]).1,
    )
}

fn rotation(scene: &Scene, frame: usize, joint: NodeId) -> Quat {
    Quat::from_mat4(&scene.pose(frame as u64).world_matrix(joint))
}

#[test]
fn a_take_turns_the_joint_that_has_its_number() {
    let cases = [
        (22, 21, "right_wrist"),
        (24, 22, "left_hand"),
        (52, 28, "left_pinky1"),
        (55, 22, "jaw"),
        (55, 54, "right_thumb3"),
    ];
    for (joints, turned, name) in cases {
        let loaded = open_bytes("take.npz", npz(&[("poses", poses(joints, turned))])).unwrap();
        assert!(
            (value(&loaded, 1, &format!("{name}.rz")) - 90.0).abs() < 1e-9,
            "{name}"
        );
        assert_eq!(
            (loaded.scene.fps(), loaded.scene.figure().up()),
            (30.0, Direction::Y)
        );
    }
    let in_parts = open_bytes(
        "take.npz",
        npz(&[("pose_body", poses(21, 0)), ("pose_hand", poses(30, 15))]),
    )
    .unwrap();
    assert!(
        (value(&in_parts, 1, "left_hip.rz") + value(&in_parts, 1, "right_index1.rz") - 180.0).abs()
            < 1e-9
    );
}

#[test]
fn alone_its_pelvis_is_at_trans_and_it_may_stand_along_z() {
    let loaded = open_bytes("take.npz", take()).unwrap();
    assert_at(&loaded, 1, "pelvis", [1.0, 2.0, 3.0]);
    assert_eq!(loaded.scene.fps(), 120.0);
    let upright = [
        ("root_orient", floats("1, 3", &[FRAC_PI_2, 0.0, 0.0])),
        ("trans", floats("1, 3", &[0.0, 0.0, 0.95])),
    ];
    assert_eq!(
        open_bytes("take.npz", npz(&upright))
            .unwrap()
            .scene
            .figure()
            .up(),
        Direction::Z
    );
}

#[test]
fn a_body_model_is_shaped_by_the_betas_and_driven_by_name() {
    for (joints, order) in [
        (24, ["body.npz", "take.npz"]),
        (55, ["take.npz", "body.npz"]),
    ] {
        let folder = Folder::with(&[]);
        folder.write("body.npz", body(joints));
        folder.write("take.npz", take());
        assert_bounds(
            &folder.load(&["body.npz"]).unwrap(),
            [0.0, 1.0, 0.0],
            [2.0, 1.0, 1.0],
        );
        let loaded = folder.load(&order).unwrap();
        assert_bounds(&loaded, [0.0, 1.0, 0.0], [3.0, 1.0, 1.0]);
        assert_bounds_at(&loaded, 1.0, [1.0, 3.0, 3.0], [2.0, 5.0, 4.0]);
    }
}

#[test]
fn positions_give_back_the_twist_of_a_bent_limb_and_a_straight_one_stays_steady() {
    // The left arm hangs and twists with its elbow bent. The right one straightens and bends again.
    let (world, numbers) = positions_of(60, |t| {
        let bend = 160.0 * (t - 0.5).abs() - 20.0;
        vec![
            ("pelvis.ry", 300.0 * t),
            ("left_shoulder.rz", -70.0),
            ("left_shoulder.rx", 120.0 * t - 60.0),
            ("left_elbow.ry", -80.0),
            ("right_shoulder.rx", 50.0),
            ("right_elbow.ry", bend.max(0.0)),
        ]
    });
    let scene = open_bytes("walk.npy", floats("60, 22, 3", &numbers))
        .unwrap()
        .scene;
    assert_eq!(
        (scene.fps(), scene.figure().channels().len()),
        (20.0, 3 + 3 * 22)
    );
    for (frame, true_world) in world.iter().enumerate() {
        for (name, most) in [
            ("pelvis", 6.0),
            ("left_shoulder", 1.0),
            ("left_elbow", 1.0),
            ("right_shoulder", 10.0),
            ("left_hip", 1.0),
        ] {
            let joint = scene.figure().find_node(name).unwrap();
            let degrees = rotation(&scene, frame, joint)
                .angle_between(Quat::from_mat4(&true_world[joint.index()]))
                .to_degrees();
            assert!(
                degrees < most,
                "{name} is {degrees} degrees off in frame {frame}"
            );
        }
    }
}

#[test]
fn every_joint_lands_on_its_position_in_any_skeleton_and_layout() {
    let mut random = fastrand::Rng::with_seed(1);
    for (joints, fps) in [
        (17, 30.0),
        (21, 12.5),
        (22, 20.0),
        (24, 30.0),
        (52, 30.0),
        (55, 30.0),
    ] {
        let numbers: Vec<f64> = (0..2 * joints * 3).map(|_| random.f64()).collect();
        let time_last: Vec<f64> = (0..joints * 3)
            .flat_map(|column| [numbers[column], numbers[joints * 3 + column]])
            .collect();
        for array in [
            floats(&format!("2, {joints}, 3"), &numbers),
            floats(&format!("1, {joints}, 3, 2"), &time_last),
        ] {
            let scene = open_bytes("joints.npy", array).unwrap().scene;
            assert_eq!((scene.fps(), scene.frames()), (fps, 2));
            for (matrix, want) in scene
                .pose(1)
                .world_matrices()
                .iter()
                .zip(numbers[joints * 3..].chunks(3))
            {
                assert!(
                    matrix
                        .w_axis
                        .truncate()
                        .abs_diff_eq(vec3(want[0] as f32, want[1] as f32, want[2] as f32), 1e-5),
                    "{joints}"
                );
            }
        }
    }
    let batch = open_bytes(
        "batch.npy",
        floats("2, 1, 22, 3", &positions_of(2, |_| Vec::new()).1),
    )
    .unwrap();
    assert!(batch.scene.find_clip("batch_1").is_ok());
}

#[test]
fn features_add_up_their_turns_and_steps() {
    // The first row turns a quarter and steps 1 ahead. In the second, the left hip is 0.5 to the side.
    let mut numbers = vec![0.0; 2 * 263];
    (numbers[0], numbers[2], numbers[263 + 3], numbers[263 + 4]) = (-FRAC_PI_4, 1.0, 0.9, 0.5);
    let loaded = open_bytes("features.npy", floats("2, 263", &numbers)).unwrap();
    assert_at(&loaded, 1, "pelvis", [1.0, 0.9, 0.0]);
    assert_at(&loaded, 1, "left_hip", [1.0, 0.0, -0.5]);
    assert_warns(&loaded, "normalised");
}

#[test]
fn a_lost_joint_stays_where_it_was() {
    let (world, mut numbers) = positions_of(2, |t| vec![("pelvis.tx", t)]);
    numbers[66 + 3 * 15] = f64::NAN;
    let loaded = open_bytes("joints.npy", floats("2, 22, 3", &numbers)).unwrap();
    assert_warns(&loaded, "row 1, joint 15");
    assert_at(&loaded, 1, "head", world[0][15].w_axis.truncate().into());
}

#[test]
fn what_fits_no_skeleton_is_refused() {
    let cases = [
        ("a.npy", floats("1, 5, 3", &[0.0; 15]), "5 joints"),
        ("a.npy", floats("1, 5", &[0.0; 5]), "needs a figure"),
        ("a.npy", npy("|O", "", false, b"a pickle"), "savez"),
        ("a.npz", npz(&[("poses", poses(29, 0))]), "87 numbers"),
        (
            "a.npz",
            npz(&[
                ("poses", poses(24, 0)),
                ("trans", floats("1, 3", &[0.0; 3])),
            ]),
            "has 1 rows",
        ),
        (
            "a.npz",
            npz(&[("labels", poses(1, 0))]),
            "its keys are: labels",
        ),
        ("a.npz", npz(&[("dof_pos", poses(1, 0))]), "needs a figure"),
        ("a.npz", body(20), "20 joints"),
    ];
    for (name, bytes, says) in cases {
        assert_refused(open_bytes(name, bytes), says);
    }
}

#[test]
fn takes_are_compared_and_a_search_finds_them_but_no_other_arrays_or_meshes() {
    let robot = "<robot name='r'><link name='a'><visual><geometry><mesh filename='meshes/link.glb'/></geometry></visual></link></robot>";
    let folder = Folder::with(&[("robot.urdf", robot), ("still.gltf", GLTF)]);
    let files = [
        ("body.npz", body(24)),
        ("hero.glb", arm_with(|_| {})),
        ("joints.npy", positions()),
        ("log.npz", include_bytes!("files/moves.npz").into()),
        ("mean.npy", floats("263,", &[0.0; 263])),
        ("meshes/link.glb", arm_with(|_| {})),
        ("take.npz", take()),
    ];
    files
        .iter()
        .for_each(|(name, bytes)| folder.write(name, bytes));
    let found = find_figures(&[folder.path("")]).concat();
    assert_eq!(
        found,
        ["hero.glb", "joints.npy", "robot.urdf", "take.npz"].map(|name| folder.path(name))
    );
    let compared = folder
        .load(&["take.npz", "joints.npy", "hero.glb"])
        .unwrap();
    assert!(
        ["take/pelvis", "joints/pelvis", "hero/elbow"]
            .iter()
            .all(|name| names(&compared).contains(name))
    );
}

#[test]
fn a_search_lists_what_is_too_damaged_to_tell_and_no_robot_hides_a_namesake() {
    let robot = "<robot name='r'><link name='a'><collision><geometry><mesh filename='meshes/b.glb'/></geometry></collision></link></robot>";
    let (folder, glb) = (
        Folder::with(&[("c.npy", ""), ("robot.urdf", robot)]),
        arm_with(|_| {}),
    );
    for (name, bytes) in [
        ("a.npz", &take()[..200]),
        ("b.glb", &glb[..200]),
        ("meshes/b.glb", &glb),
    ] {
        folder.write(name, bytes);
    }
    assert_eq!(
        find_figures(&[folder.path("")]).concat(),
        ["a.npz", "b.glb", "c.npy", "robot.urdf"].map(|name| folder.path(name))
    );
}

#[test]
fn a_body_model_before_a_folder_carries_each_of_its_takes() {
    let folder = Folder::with(&[]);
    for (name, bytes) in [
        ("body.npz", body(24)),
        ("set/a.npz", take()),
        ("set/b.npz", take()),
    ] {
        folder.write(name, bytes);
    }
    let want =
        ["set/a.npz", "set/b.npz"].map(|take| vec![folder.path("body.npz"), folder.path(take)]);
    assert_eq!(
        find_figures(&[folder.path("body.npz"), folder.path("set")]),
        want
    );
}

#[test]
fn an_archive_is_the_motion_of_a_rig_if_it_has_joint_values() {
    let folder = Folder::with(&[("rig.toml", "joint.hinge.rx = 'free'")]);
    folder.write(
        "log.npz",
        npz(&[
            ("root_orient", poses(1, 0)),
            ("dof_pos", floats("2, 1", &[0.0, 1.0])),
        ]),
    );
    folder.write("take.npz", take());
    assert_eq!(
        names(&folder.load(&["rig.toml", "log.npz"]).unwrap()),
        ["hinge"]
    );
    assert!(names(&folder.load(&["rig.toml", "take.npz"]).unwrap()).contains(&"take/pelvis"));
}

#[test]
fn a_take_warns_of_what_it_cannot_read_and_of_degrees() {
    let mut degrees = vec![0.0; 66];
    degrees[12] = 45.0;
    for (members, says) in [
        (
            vec![
                ("body_pose", poses(21, 0)),
                ("left_hand_pose", poses(15, 0)),
            ],
            "pose_hand",
        ),
        (
            vec![("poses", poses(22, 0)), ("root_trans", poses(1, 0))],
            "\"root_trans\" is not read",
        ),
        (vec![("poses", floats("1, 1, 66", &degrees))], "degrees"),
    ] {
        assert_warns(&open_bytes("take.npz", npz(&members)).unwrap(), says);
    }
}

#[test]
fn rows_of_padding_hold_the_last_pose() {
    let (world, mut numbers) = positions_of(2, |t| vec![("left_knee.rx", 90.0 * t)]);
    numbers.resize(5 * 66, 0.0);
    let loaded = open_bytes("padded.npy", floats("5, 22, 3", &numbers)).unwrap();
    assert_warns(&loaded, "row 2");
    assert_at(
        &loaded,
        4,
        "left_ankle",
        world[1][7].w_axis.truncate().to_array(),
    );
}
