//! Characters: the shader's skinning beside the processor's, and their materials.

use manikin::glam::{Quat, Vec2, Vec3};
use manikin::{Shot, View, format};
use serde_json::json;

use super::character::{Gltf, arm_with};
use super::*;

/// The arm on the [`stage`], where a unit is 50 pixels, and its picture with `args`.
fn on_stage(glb: &[u8], args: &[&str]) -> (Scratch, RgbaImage) {
    let scratch = Scratch::new();
    scratch.write("arm.glb", glb);
    let placed = "use.arm = { file = 'arm.glb', own_axes = true, prefix = '', at = [-1, -1, 0] }";
    scratch.write("rig.toml", stage("[0, 0, 1]") + placed);
    scratch.ok(&[
        &["render", "rig.toml", "-o", "out.png", "--size=200x200"],
        args,
    ]
    .concat());
    let picture = image::open(scratch.path("out.png")).unwrap().to_rgba8();
    (scratch, picture)
}

/// The colours near the shoulder and near the hand of the straight arm.
fn ends(change: impl FnOnce(&mut Gltf), args: &[&str]) -> [[u8; 3]; 2] {
    let picture = on_stage(&arm_with(change), args).1;
    [51, 148]
        .map(|x| picture.get_pixel(x, 100).0)
        .map(|[red, green, blue, _]| [red, green, blue].map(|part| part / 64))
}

/// The arm as a strip on a chain of 300 joints, each turned a little, with six weights on every vertex.
fn tentacle(file: &mut Gltf) {
    const JOINTS: usize = 300;
    let x = |joint: usize| joint as f32 / 150.0;
    let link = |joint: usize| {
        let children = Vec::from_iter((joint + 1 < JOINTS).then_some(joint + 1));
        let at = if joint == 0 {
            [0.0, 1.0, 0.0]
        } else {
            [x(1), 0.0, 0.0]
        };
        json!({ "translation": at, "rotation": Quat::from_rotation_z(0.008).to_array(), "children": children })
    };
    file.json["nodes"] = (0..JOINTS)
        .map(link)
        .chain([json!({ "mesh": 0, "skin": 0, "weights": [0.5] })])
        .collect();
    (file.json["scenes"][0]["nodes"], file.json["animations"]) = (json!([JOINTS, 0]), json!([]));
    let binds: Vec<_> = (0..JOINTS)
        .map(|joint| {
            [
                1.,
                0.,
                0.,
                0.,
                0.,
                1.,
                0.,
                0.,
                0.,
                0.,
                1.,
                0.,
                -x(joint),
                -1.,
                0.,
                1.,
            ]
        })
        .collect();
    file.json["skins"][0] =
        json!({ "joints": Vec::from_iter(0..JOINTS), "inverseBindMatrices": file.floats(&binds) });
    let vertices = || (0..JOINTS).flat_map(|joint| [(joint, -1.0), (joint, 1.0)]);
    let set = |offsets: [usize; 4]| {
        Vec::from_iter(
            vertices().map(|(joint, _)| offsets.map(|by| joint.saturating_sub(by) as u16)),
        )
    };
    *file.primitive() = json!({
        "attributes": {
            "POSITION": file.floats(&Vec::from_iter(vertices().map(|(joint, side)| [x(joint), 1.0 + 0.1 * side, 0.0]))),
            "JOINTS_0": file.shorts(&set([0, 1, 2, 3])),
            "JOINTS_1": file.shorts(&set([30, 60, 0, 0])),
            "WEIGHTS_0": file.floats(&[[0.2; 4]; 2 * JOINTS]),
            "WEIGHTS_1": file.floats(&[[0.1, 0.1, 0.0, 0.0]; 2 * JOINTS]),
        },
        "targets": [{ "POSITION": file.floats(&Vec::from_iter(vertices().map(|(joint, side)| [0.0, 0.2 * side * x(joint), 0.0]))) }],
        "mode": 5,
        "material": 0,
    });
}

#[test]
fn a_bent_limbs_pixels_land_where_its_skinned_vertices_and_the_camera_say() {
    // Each file, and a point that its skin covers only when it is bent, worked by hand.
    for (glb, seconds, bent) in [
        (arm_with(|_| {}), 1.0, [100, 55]),
        (arm_with(tentacle), 0.0, [97, 32]),
    ] {
        let (scratch, picture) = on_stage(&glb, &[&format!("--time={seconds}")]);
        assert!(is_red(picture.get_pixel(bent[0], bent[1]).0));

        let scene = format::load(&[scratch.path("rig.toml")], &Default::default())
            .unwrap()
            .scene;
        let list = Shot::new(scene, View::default(), [200, 200])
            .unwrap()
            .draw_list(seconds);
        let pixels: Vec<Vec2> = list.items()[0]
            .positions()
            .map(|position: Vec3| list.pixel(position).unwrap())
            .collect();
        let is_covered = |point: Vec2| {
            list.items()[0].mesh().triangles().iter().any(|corners| {
                let [a, b, c] = corners.map(|corner| pixels[corner as usize] - point);
                let sides = [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)];
                sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
            })
        };
        let mut inside = 0;
        for (x, y, pixel) in picture.enumerate_pixels() {
            // A pixel on an edge may be either.
            let corners = [(0, 0), (0, 1), (1, 0), (1, 1)]
                .map(|(right, down)| is_covered(Vec2::new((x + right) as f32, (y + down) as f32)));
            assert!(
                corners.contains(&is_red(pixel.0)),
                "({x}, {y}) is {pixel:?}"
            );
            inside += usize::from(corners == [true; 4]);
        }
        assert!(inside > 1500, "{inside}");
    }
}

#[test]
fn a_skin_casts_the_shadow_of_its_pose() {
    let scratch = Scratch::new();
    scratch.write("arm.glb", arm_with(|_| {}));
    // With nothing but its shadow on the floor, the picture's opaque pixels are the arm's and the rest the shadow's.
    let shadow = |time: &str| {
        scratch.ok(&[
            "render",
            "arm.glb",
            "--transparent",
            "--view=0,60",
            "--zoom=0.5",
            "--size=300x300",
            time,
            "-o",
            "out.png",
        ]);
        blob(
            &image::open(scratch.path("out.png")).unwrap().to_rgba8(),
            |[red, _, _, alpha]| alpha > 20 && red < 40,
        )
    };
    let [(straight, area), (bent, _)] = ["--time=0", "--time=1"].map(shadow);
    assert!(
        area > 100 && straight.distance(bent) > 5.0,
        "{area} pixels at {straight}, then at {bent}"
    );
}

#[test]
fn a_character_has_its_own_colours() {
    const RED: [u8; 3] = [3, 0, 0];
    const BLUE: [u8; 3] = [0, 0, 3];
    const BLACK: [u8; 3] = [0; 3];
    fn material(file: &mut Gltf) -> &mut serde_json::Value {
        &mut file.json["materials"][0]
    }
    fn textured(file: &mut Gltf, alpha_mode: &str) {
        let texture = file.texture(&[[255, 0, 0, 255], [0, 0, 255, 0]]);
        *material(file) = json!({ "pbrMetallicRoughness": { "baseColorTexture": texture }, "alphaMode": alpha_mode });
    }
    fn facing_away(file: &mut Gltf) {
        file.primitive()["indices"] = file
            .shorts(&[0, 3, 2, 0, 1, 3, 2, 4, 5, 2, 5, 3].map(|index| [index]))
            .into();
    }
    fn sideways_normals(file: &mut Gltf) {
        file.primitive()["attributes"]["NORMAL"] = file.floats(&[[0.0, 1.0, 0.0]; 6]).into();
    }
    type Change = fn(&mut Gltf);
    let cases: [(&str, Change, [[u8; 3]; 2]); 11] = [
        ("metal", |_| {}, [RED, RED]),
        ("normals", sideways_normals, [BLACK, BLACK]),
        (
            "unlit",
            |file| {
                sideways_normals(file);
                material(file)["extensions"] = json!({ "KHR_materials_unlit": {} })
            },
            [RED, RED],
        ),
        ("both sides", facing_away, [RED, RED]),
        (
            "one side",
            |file| {
                facing_away(file);
                material(file)["doubleSided"] = false.into()
            },
            [BLACK, RED],
        ),
        ("opaque", |file| textured(file, "OPAQUE"), [RED, BLUE]),
        ("mask", |file| textured(file, "MASK"), [RED, BLACK]),
        ("blend", |file| textured(file, "BLEND"), [RED, BLACK]),
        (
            "vertex colours",
            |file| {
                file.primitive()["attributes"]["COLOR_0"] = file
                    .floats(
                        [[1., 0., 0.], [0., 1., 0.], [0., 0., 1.]]
                            .map(|own| [own; 2])
                            .as_flattened(),
                    )
                    .into();
                *material(file) = json!({});
            },
            [RED, BLUE],
        ),
        (
            "emission",
            |file| {
                sideways_normals(file);
                *material(file) = json!({ "emissiveFactor": [1, 0, 1], "emissiveTexture": file.texture(&[[255, 255, 0, 255], [0, 0, 255, 255]]) });
            },
            [RED, BLUE],
        ),
        (
            "specular and glossiness",
            |file| material(file)["extensions"] = json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseFactor": [0, 0, 1, 1], "glossinessFactor": 0 } }),
            [BLUE, BLUE],
        ),
    ];
    for (name, change, want) in cases {
        assert_eq!(ends(change, &[]), want, "{name}");
        // An export looks the same.
        let (scratch, picture) = on_stage(&arm_with(change), &[]);
        scratch.ok(&["export", "arm.glb", "-o", "again.glb"]);
        let again = on_stage(&std::fs::read(scratch.path("again.glb")).unwrap(), &[]).1;
        assert!(
            picture
                .iter()
                .zip(again.iter())
                .all(|(a, b)| a.abs_diff(*b) < 4),
            "{name}"
        );
    }
}

#[test]
fn the_solid_part_of_a_blended_texture_hides_what_is_behind_it() {
    // The forearm is folded back behind the upper arm, and is drawn after it.
    let glb = arm_with(|file| {
        let texture = file.texture(&[[255, 0, 0, 255], [0, 0, 255, 255]]);
        file.json["materials"][0] = json!({ "pbrMetallicRoughness": { "baseColorTexture": texture }, "alphaMode": "BLEND", "doubleSided": true });
    });
    let picture = on_stage(&glb, &["--set=elbow.rz=175", "--set=elbow.ry=10"]).1;
    assert!(
        is_red(picture.get_pixel(60, 100).0),
        "{:?}",
        picture.get_pixel(60, 100)
    );
}

#[test]
fn weights_show_from_blue_for_none_to_red_for_all() {
    assert_eq!(ends(|_| {}, &["--weights=elbow"]), [[0, 0, 3], [3, 0, 0]]);
    assert_eq!(
        ends(|_| {}, &["--weights=shoulder"]),
        [[3, 0, 0], [0, 0, 3]]
    );
}

#[test]
fn a_skin_whose_normals_lie_along_it_does_not_shade_itself() {
    let scratch = Scratch::new();
    scratch.write(
        "arm.glb",
        arm_with(|file| {
            file.primitive()["attributes"]["NORMAL"] = file.floats(&[[0., 1., 0.]; 6]).into()
        }),
    );
    scratch.ok(&["render", "arm.glb", "-o", "out.png", "--size=300x300"]);
    let picture = image::open(scratch.path("out.png")).unwrap().to_rgba8();
    let is_inside = |&(x, y, _): &(u32, u32, _)| {
        (x.max(2) - 2..(x + 3).min(300))
            .all(|x| (y.max(2) - 2..(y + 3).min(300)).all(|y| is_red(picture.get_pixel(x, y).0)))
    };
    let reds: Vec<u8> = picture
        .enumerate_pixels()
        .filter(is_inside)
        .map(|(.., pixel)| pixel[0])
        .collect();
    let spread = reds.iter().max().unwrap() - reds.iter().min().unwrap();
    assert!(reds.len() > 1000 && spread < 4, "{}, {spread}", reds.len());
}
