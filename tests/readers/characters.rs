//! glTF characters. Each case changes one thing in the [arm](Gltf::arm), and its answer is worked by hand.

use manikin::glam::{Quat, vec3};
use manikin::{ClipKind, Direction, FigureKind};
use serde_json::json;

use super::character::{Gltf, NO_TURN, QUARTER, arm_with};
use super::*;

type Change = fn(&mut Gltf);

fn arm(change: impl FnOnce(&mut Gltf)) -> Result<Loaded, Diagnostic> {
    open_bytes("arm.glb", arm_with(change))
}

/// After a second, the forearm points up.
#[track_caller]
pub(super) fn assert_bends(loaded: &Loaded) {
    assert_bounds_at(loaded, 0.0, [0.0, 0.75, 0.0], [2.0, 1.25, 0.0]);
    assert_bounds_at(loaded, 1.0, [0.0, 0.75, 0.0], [1.25, 2.0, 0.0]);
}

#[test]
fn a_character_has_its_own_names_axes_and_clips() {
    let loaded = arm(|_| {}).unwrap();
    let (figure, clip) = (loaded.scene.figure(), loaded.scene.clip().unwrap());
    assert_eq!(names(&loaded), ["shoulder", "elbow", "skin"]);
    assert_eq!(
        (figure.up(), figure.kind(), figure.meters_per_unit()),
        (Direction::Y, FigureKind::Performer, Some(1.0))
    );
    assert_eq!(
        (clip.name(), clip.frames(), clip.kind()),
        ("bend", 31, ClipKind::Keyed)
    );
    assert!((value(&loaded, 10, "elbow.rz") - 30.0).abs() < 1e-4);
    assert_bends(&loaded);
    assert_warns(&loaded, "");
}

#[test]
fn every_way_of_storing_a_skin_bends_alike() {
    let changes: [Change; 9] = [
        |file| file.json["nodes"][2]["translation"] = json!([5, 6, 7]),
        |file| {
            file.json["nodes"][0] = json!({ "children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1] })
        },
        |file| file.json["scenes"][0]["nodes"] = json!([0, 1, 2]),
        |file| file.json["scenes"][0]["nodes"] = json!([2]),
        // Weights that do not sum to 1.
        |file| {
            file.primitive()["attributes"]["WEIGHTS_0"] = file
                .floats(
                    [[3., 0., 0., 0.], [0.2, 0.2, 0., 0.], [0., 0.1, 0., 0.]]
                        .map(|own| [own; 2])
                        .as_flattened(),
                )
                .into()
        },
        // The elbow's weights in a second set, as normalised bytes.
        |file| {
            let [first, second] = [[255, 128, 0], [0, 128, 255]].map(|own| {
                file.accessor(
                    &own.map(|weight| [weight, 0, 0, 0].repeat(2)).concat(),
                    5121,
                    4,
                    6,
                )
            });
            [first, second]
                .into_iter()
                .for_each(|index| file.json["accessors"][index]["normalized"] = true.into());
            let joints = file.shorts(&[[1, 0, 0, 0]; 6]);
            let attributes = &mut file.primitive()["attributes"];
            (
                attributes["WEIGHTS_0"],
                attributes["WEIGHTS_1"],
                attributes["JOINTS_1"],
            ) = (first.into(), second.into(), joints.into());
        },
        // The joints in another order.
        |file| {
            let binds = [-1., 0.].map(|x| {
                [
                    1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, -1., 0., 1.,
                ]
            });
            file.json["skins"][0] =
                json!({ "joints": [1, 0], "inverseBindMatrices": file.floats(&binds) });
            file.primitive()["attributes"]["JOINTS_0"] = file.shorts(&[[1, 0, 0, 0]; 6]).into();
        },
        // Positions as strided whole numbers, which the inverse bind matrices scale.
        |file| {
            let numbers = [0u16, 4, 8].map(|x| [x, 3, 0, 99, x, 5, 0, 99]);
            let positions = file.accessor(bytemuck::cast_slice(&numbers), 5123, 3, 6);
            file.json["bufferViews"][positions]["byteStride"] = 8.into();
            file.primitive()["attributes"]["POSITION"] = positions.into();
            let binds = [0., -1.].map(|x| {
                [
                    0.25, 0., 0., 0., 0., 0.25, 0., 0., 0., 0., 0.25, 0., x, -1., 0., 1.,
                ]
            });
            file.json["skins"][0]["inverseBindMatrices"] = file.floats(&binds).into();
            file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        },
        // A vertex that no triangle uses.
        |file| {
            let positions = [
                [0., 0.75, 0.],
                [50., 50., 50.],
                [1., 0.75, 0.],
                [1., 1.25, 0.],
                [2., 0.75, 0.],
                [2., 1.25, 0.],
            ];
            file.primitive()["attributes"]["POSITION"] = file.floats(&positions).into();
            file.primitive()["indices"] =
                file.shorts(&[0, 2, 3, 2, 4, 5].map(|index| [index])).into();
        },
    ];
    for change in changes {
        assert_bends(&arm(change).unwrap());
    }
}

#[test]
fn compressed_files_bend_too() {
    // glTF Transform packed these from the arm, and rounded its positions.
    let meshopt = ("meshopt", &include_bytes!("files/arm-meshopt.glb")[..]);
    let draco =
        cfg!(feature = "draco").then_some(("draco", &include_bytes!("files/arm-draco.glb")[..]));
    for (name, bytes) in draco.into_iter().chain([meshopt]) {
        let scene = open_bytes("arm.glb", bytes).unwrap().scene;
        let highest = scene.bounds(&scene.pose_at(1.0)).unwrap().max();
        assert!(
            highest.abs_diff_eq(vec3(1.25, 2.0, 0.0), 2e-3),
            "{name}: {highest}"
        );
    }
}

#[test]
fn the_bind_pose_is_not_the_rest_pose() {
    let unbound = arm(|file| {
        _ = file.json["skins"][0]
            .as_object_mut()
            .unwrap()
            .remove("inverseBindMatrices")
    });
    assert_bounds(&unbound.unwrap(), [0.0, 1.75, 0.0], [3.0, 2.25, 0.0]);
    let bent = arm(|file| {
        (file.json["animations"], file.json["nodes"][1]["rotation"]) = (json!([]), json!(QUARTER))
    });
    assert_bounds(&bent.unwrap(), [0.0, 0.75, 0.0], [1.25, 2.0, 0.0]);
    // Vertices that have no weight go with their own node.
    let loose = arm(|file| {
        file.primitive()["attributes"]["WEIGHTS_0"] = file.floats(&[[0.0; 4]; 6]).into();
        file.json["nodes"][2]["translation"] = json!([0, 0, 3]);
    });
    assert_bounds_at(&loose.unwrap(), 1.0, [0.0, 0.75, 3.0], [2.0, 1.25, 3.0]);
}

#[test]
fn morphs_come_before_the_skin_at_the_clips_weight_or_the_nodes_or_the_meshes() {
    let of_mesh = arm(|file| file.json["meshes"][0]["weights"] = json!([2]));
    assert_bounds_at(&of_mesh.unwrap(), 1.0, [0.0, 0.75, 0.0], [1.25, 4.0, 0.0]);
    let of_node = arm(|file| {
        (
            file.json["meshes"][0]["weights"],
            file.json["nodes"][2]["weights"],
        ) = (json!([2]), json!([-0.5]))
    });
    assert_bounds(&of_node.unwrap(), [0.0, 0.75, 0.0], [1.5, 1.25, 0.0]);
    let of_clip = arm(|file| {
        file.animate((2, "weights"), "LINEAR", &[0., 1.], &[[0.], [4.]]);
        // The target as a sparse accessor over zeros.
        let sparse = json!({
            "count": 1,
            "indices": { "bufferView": file.view(&[5]), "componentType": 5121 },
            "values": { "bufferView": file.view(bytemuck::cast_slice(&[0f32, 0., 1.])) },
        });
        let target = file.add(
            "accessors",
            json!({ "componentType": 5126, "type": "VEC3", "count": 6, "sparse": sparse }),
        );
        file.primitive()["targets"][0]["POSITION"] = target.into();
    })
    .unwrap();
    assert_bounds_at(&of_clip, 0.5, [0.0, 0.75, 0.0], [2.0, 1.25, 2.0]);
    assert_eq!(value(&of_clip, 15, "skin.reach"), 2.0);
}

#[test]
fn keys_are_interpolated_as_gltf_says() {
    // The keys of the elbow, a time, and where its X axis then ends.
    let cases: [(Change, f64, [f32; 3]); 10] = [
        (
            |file| {
                file.animate(
                    (1, "rotation"),
                    "LINEAR",
                    &[0., 1.],
                    &[NO_TURN, QUARTER.map(|part| -2.0 * part)],
                )
            },
            1.0 / 3.0,
            [1.866_025, 1.5, 0.0],
        ),
        (
            |file| file.animate((1, "rotation"), "LINEAR", &[2., 3.], &[QUARTER, NO_TURN]),
            1.0,
            [1.0, 2.0, 0.0],
        ),
        (
            |file| file.animate((1, "rotation"), "STEP", &[0., 0.107], &[NO_TURN, QUARTER]),
            0.1069,
            [2.0, 1.0, 0.0],
        ),
        (
            |file| file.animate((1, "rotation"), "STEP", &[0., 20.107], &[NO_TURN, QUARTER]),
            20.107,
            [1.0, 2.0, 0.0],
        ),
        // Halfway to a half turn about Y lies gimbal lock.
        (
            |file| {
                file.animate(
                    (1, "rotation"),
                    "LINEAR",
                    &[0., 1.],
                    &[NO_TURN, [0., 1., 0., 1e-9]],
                )
            },
            0.5,
            [1.0, 1.0, -1.0],
        ),
        // A key replaces the rest value.
        (
            |file| {
                file.animate(
                    (1, "translation"),
                    "LINEAR",
                    &[0., 1.],
                    &[[0., 0., 2.], [0., 0., 4.]],
                )
            },
            0.5,
            [1.0, 1.0, 3.0],
        ),
        (
            |file| file.animate((1, "scale"), "LINEAR", &[0., 1.], &[[1.; 3], [-3., 1., 1.]]),
            0.5,
            [0.0, 1.0, 0.0],
        ),
        // An out-tangent of 4 a second adds 4 × 2 / 8 halfway through a gap of 2 seconds.
        (
            |file| {
                file.animate(
                    (1, "translation"),
                    "CUBICSPLINE",
                    &[0., 2.],
                    &[
                        [9.; 3],
                        [0.; 3],
                        [0., 0., 4.],
                        [0.; 3],
                        [2., 0., 0.],
                        [9.; 3],
                    ],
                )
            },
            1.0,
            [2.0, 1.0, 1.0],
        ),
        (
            |file| {
                file.animate(
                    (1, "rotation"),
                    "CUBICSPLINE",
                    &[0., 1.],
                    &[
                        [0.; 4],
                        NO_TURN,
                        [0.; 4],
                        [0.; 4],
                        [0., 0., 1., 0.],
                        [0.; 4],
                    ],
                )
            },
            0.5,
            [1.0, 2.0, 0.0],
        ),
        (
            |file| {
                file.json["nodes"][1]["rotation"] = json!(QUARTER);
                file.animate(
                    (1, "translation"),
                    "LINEAR",
                    &[0., 1.],
                    &[[1., 0., 0.], [3., 0., 0.]],
                );
            },
            0.5,
            [2.0, 2.0, 0.0],
        ),
    ];
    for (change, seconds, want) in cases {
        assert_point(
            &arm(change).unwrap(),
            seconds,
            "elbow",
            [1.0, 0.0, 0.0],
            want,
        );
    }
}

#[test]
fn a_clip_has_the_rate_of_its_keys_and_lasts_until_the_last() {
    for (rate, keys, kind) in [
        (24.0, 50, ClipKind::Recorded),
        (60.0, 7, ClipKind::Recorded),
        (25.0, 2, ClipKind::Keyed),
    ] {
        let times: Vec<f32> = (0..keys).map(|key| key as f32 / rate).collect();
        // Nothing moves, and the clip still has its length.
        let scene = arm(|file| file.animate((1, "scale"), "LINEAR", &times, &vec![[1.0; 3]; keys]))
            .unwrap()
            .scene;
        assert_eq!((scene.fps(), scene.frames()), (rate.into(), keys as u64));
        let turning =
            arm(|file| file.animate((1, "rotation"), "LINEAR", &times, &vec![QUARTER; keys]))
                .unwrap();
        assert_eq!(turning.scene.clip().unwrap().kind(), kind);
    }
}

#[test]
fn angles_carry_on_past_a_half_turn() {
    let keys = [0.0, 120.0, 240.0, 360.0]
        .map(|degrees: f32| Quat::from_rotation_z(degrees.to_radians()).to_array());
    let loaded =
        arm(|file| file.animate((1, "rotation"), "LINEAR", &[0., 1., 2., 3.], &keys)).unwrap();
    assert!((value(&loaded, 75, "elbow.rz") - 300.0).abs() < 1e-3);
}

#[test]
fn names_are_made_unique_depth_first_and_other_scenes_are_left_out() {
    let loaded = arm(|file| {
        let other = file.add("nodes", json!({ "name": "elbow" }));
        file.json["scenes"] = json!([{ "nodes": [other] }, { "nodes": [2, 0] }]);
        (
            file.json["scene"],
            file.json["nodes"][2]["name"],
            file.json["nodes"][0]["name"],
        ) = (1.into(), "elbow".into(), "".into());
        let mut unnamed = file.json["animations"][0].clone();
        (unnamed["name"], unnamed["channels"][0]["target"]["node"]) = (json!(null), other.into());
        file.add("animations", unnamed);
    })
    .unwrap();
    assert_eq!(names(&loaded), ["elbow", "node_0", "elbow_2"]);
    assert!(loaded.scene.find_clip("animation_1").is_ok());
}

#[test]
fn what_cannot_be_right_is_refused() {
    let cases: [(Change, &str); 8] = [
        (
            |file| file.json["extensionsRequired"] = json!(["ACME_keys"]),
            "ACME_keys",
        ),
        (
            |file| file.json["nodes"][1]["children"] = json!([0]),
            "cycle",
        ),
        (
            |file| file.json["nodes"][2]["children"] = json!([1]),
            "more than one parent",
        ),
        (
            |file| file.json["skins"][0]["joints"] = json!([0]),
            "no joint 1",
        ),
        (
            |file| file.json["skins"][0]["joints"] = json!([0, 9]),
            "does not exist",
        ),
        (
            |file| file.animate((1, "rotation"), "LINEAR", &[0., 1., 2.], &[QUARTER; 2]),
            "sampler 0",
        ),
        (
            |file| file.animate((1, "rotation"), "LINEAR", &[1., 0.], &[QUARTER; 2]),
            "out of order",
        ),
        (
            |file| {
                let packed = json!({ "buffer": 0, "byteLength": 16, "byteStride": 256, "count": 4_000_000, "mode": "ATTRIBUTES" });
                file.json["bufferViews"][0]["extensions"] =
                    json!({ "EXT_meshopt_compression": packed });
            },
            "unpacked bytes",
        ),
    ];
    for (change, says) in cases {
        assert_refused(arm(change), says);
    }
    let unpainted = arm(|file| file.json["extensionsRequired"] = json!(["KHR_materials_sheen"]));
    assert_warns(&unpainted.unwrap(), "KHR_materials_sheen");
}

#[test]
fn a_skeleton_without_a_mesh_gets_a_body_and_the_first_vrm_faces_away() {
    let loaded = open_bytes(
        "arm.vrma",
        arm_with(|file| {
            (file.json["nodes"][2], file.json["extensions"]) = (json!({}), json!({ "VRM": {} }))
        }),
    )
    .unwrap();
    assert!(loaded.scene.bounds(&loaded.scene.pose(0)).unwrap().size().x >= 1.0);
    assert_eq!(loaded.scene.figure().front(), Direction::NegZ);
}

#[test]
fn as_a_mesh_it_is_still_and_z_up() {
    let still =
        arm(|file| (file.json["skins"], file.json["animations"]) = (json!([]), json!([]))).unwrap();
    assert_eq!(
        (names(&still), still.scene.figure().up()),
        (vec!["arm"], Direction::Z)
    );
    let folder = Folder::with(&[("rig.toml", "part.p.mesh = 'arm.glb'")]);
    folder.write("arm.glb", arm_with(|_| {}));
    for loaded in [still, folder.load(&["rig.toml"]).unwrap()] {
        assert_bounds_at(&loaded, 1.0, [0.0, 0.0, 0.75], [2.0, 0.0, 1.25]);
    }
}

#[test]
fn a_rig_that_uses_a_character_stands_as_it_does_with_a_still_mesh() {
    // The rig has a part and a clip with names that the character has too, and the character one with the file's.
    let rig = "use.figure = { file = 'arm.glb', prefix = '' }
joint.elbow = { parent = 'arm', at = [0, 0, 2], rx = 'free' }
clip.bend.keys.elbow = [[0, 0], [1, 90]]";
    let folder = Folder::with(&[("rig.toml", rig)]);
    folder.write(
        "arm.glb",
        arm_with(|file| file.json["nodes"][2]["name"] = "arm".into()),
    );
    let loaded = folder.load(&["rig.toml"]).unwrap();
    assert_eq!(
        names(&loaded),
        ["arm", "arm_axes", "shoulder", "elbow_2", "arm_2", "elbow"]
    );
    assert_eq!(
        (loaded.scene.figure().up(), loaded.scene.fps()),
        (Direction::Z, 30.0)
    );
    assert_at(&loaded, 0, "elbow", [0.0, 0.0, 2.0]);
    assert_bounds_at(&loaded, 1.0, [0.0, 0.0, 0.75], [2.0, 0.0, 1.25]);
}

#[test]
fn each_copy_in_a_crowd_has_its_own_skin_and_a_mirrored_one_is_a_mirror_image() {
    let crowd = "use.row = { file = 'arm.glb', own_axes = true, count = [1, 1, 2], spacing = [0, 0, 2], stagger = 1 }";
    let folder = Folder::with(&[
        ("crowd.toml", crowd),
        (
            "mirror.toml",
            "use.other = { file = 'arm.glb', own_axes = true, mirror = true }",
        ),
    ]);
    folder.write("arm.glb", arm_with(|_| {}));
    assert_bounds_at(
        &folder.load(&["crowd.toml"]).unwrap(),
        1.0,
        [0.0, 0.75, -1.0],
        [2.0, 2.0, 1.0],
    );
    assert_bounds_at(
        &folder.load(&["mirror.toml"]).unwrap(),
        1.0,
        [-1.25, 0.75, 0.0],
        [0.0, 2.0, 0.0],
    );
}

#[test]
fn hiding_a_joint_hides_its_part_of_the_skin() {
    let mut loaded = arm(|_| {}).unwrap();
    loaded
        .scene
        .set_hidden(loaded.scene.figure().find_node("elbow").unwrap(), true);
    assert_bounds(&loaded, [0.0, 0.75, 0.0], [1.0, 1.25, 0.0]);
}

#[test]
fn what_a_mesh_lacks_is_said() {
    assert_refused(
        arm(|file| file.json["nodes"][2]["mesh"] = json!(7)),
        "mesh 7",
    );
    let few_normals =
        arm(|file| file.primitive()["attributes"]["NORMAL"] = file.floats(&[[0., 0., 1.]]).into());
    assert_warns(&few_normals.unwrap(), "NORMAL");
    let far = arm(|file| {
        file.primitive()["targets"][0]["POSITION"] = file.floats(&[[1e18, 0., 0.]; 6]).into();
        file.json["nodes"][2]["weights"] = json!([1e30]);
    });
    assert_refused(far, "1e37");
}

#[test]
fn shared_data_cannot_expand_past_the_limits() {
    fn repeated(list: &mut serde_json::Value, index: usize, times: usize) {
        *list = vec![list[index].clone(); times].into();
    }
    let colors = arm(|file| {
        file.primitive()["attributes"]["COLOR_0"] = file.floats(&[[1.; 4]; 10_000]).into();
        let attributes = file.primitive()["attributes"].take();
        *file.primitive() = json!({ "attributes": { "POSITION": attributes["POSITION"], "COLOR_0": attributes["COLOR_0"] } });
        repeated(&mut file.json["meshes"][0]["primitives"], 0, 4_000);
    });
    assert_refused(colors, "134,217,728 numbers");
    let copies = arm(|file| {
        repeated(&mut file.json["meshes"][0]["primitives"], 0, 1_000);
        (0..1_000).for_each(|_| _ = file.add("nodes", json!({ "mesh": 0, "skin": 0 })));
        file.json["scenes"][0]["nodes"] = (0..1_003).filter(|&node| node != 1).collect();
    });
    assert_refused(copies, "1,000,000 placed meshes");
}
