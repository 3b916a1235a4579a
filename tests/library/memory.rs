//! Reading from memory, and writing to any writer.

use std::io::Cursor;
use std::ops::ControlFlow;

use manikin::Color;
use manikin::format::{LoadOptions, MemoryFiles, export, load_from_memory};
use manikin::glam::{Vec3, vec3};

use crate::{exported, load, try_load};

const ROBOT: &str = r#"<robot name="arm">
<link name="base"><visual><geometry><mesh filename="package://parts/meshes/base.stl"/></geometry></visual></link>
<link name="hand">
  <visual><geometry><mesh filename="../meshes/hand.obj"/></geometry></visual>
  <visual><geometry><mesh filename="package://arm/meshes/missing.dae"/></geometry></visual>
</link>
<joint name="wrist" type="continuous"><parent link="base"/><child link="hand"/><origin xyz="0 0 5"/></joint>
</robot>"#;

/// One triangle in a binary STL.
fn stl(corners: [[f32; 3]; 3]) -> Vec<u8> {
    let numbers = corners
        .as_flattened()
        .iter()
        .flat_map(|number| number.to_le_bytes());
    [
        vec![0; 80],
        1u32.to_le_bytes().to_vec(),
        vec![0; 12],
        numbers.collect(),
        vec![0; 2],
    ]
    .concat()
}

#[test]
fn a_robot_finds_its_packages_meshes_materials_and_textures_in_memory() {
    let mut texture = Cursor::new(Vec::new());
    image::RgbaImage::new(1, 1)
        .write_to(&mut texture, image::ImageFormat::Png)
        .unwrap();
    let mut memory = MemoryFiles::new();
    memory.insert("work/arm/urdf/arm.urdf", ROBOT);
    // The package is found by the name in its package.xml, which its folder does not have.
    memory.insert(
        "work/parts-main/package.xml",
        "<package><name>parts</name></package>",
    );
    memory.insert(
        "work/parts-main/meshes/base.stl",
        stl([[0.0; 3], [-2.0, 0.0, 0.0], [0.0, -3.0, 0.0]]),
    );
    memory.insert(
        "work/arm/meshes/hand.obj",
        "mtllib hand.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 1\nvt 0 0\nusemtl red\nf 1 2 3\nusemtl skin\nf 1/1 3/1 2/1\n",
    );
    memory.insert(
        "work/arm/meshes/hand.mtl",
        "newmtl red\nKd 1 0 0\nnewmtl skin\nmap_Kd C:\\art\\skin.png\n",
    );
    memory.insert("work/arm/textures/skin.png", texture.into_inner());

    let loaded = load_from_memory(
        &memory,
        &["./work/arm/urdf/arm.urdf"],
        &LoadOptions::default(),
    )
    .unwrap();
    let (scene, figure) = (&loaded.scene, loaded.scene.figure());
    let bounds = scene.bounds(&figure.rest_pose()).unwrap();
    assert_eq!(
        (bounds.min(), bounds.max()),
        (vec3(-2.0, -3.0, 0.0), vec3(1.0, 1.0, 6.0))
    );
    let hand = &figure[figure.find_node("hand").unwrap()].shapes()[0];
    let colors: Vec<Color> = hand
        .meshes()
        .map(|(_, material, _)| material.color())
        .collect();
    assert_eq!(colors, [Color::rgb(1.0, 0.0, 0.0), Color::WHITE]);
    assert!(loaded.files.iter().any(|file| file.ends_with("skin.png")));
    let [warning] = &loaded.warnings[..] else {
        panic!("{:?}", loaded.warnings)
    };
    assert!(
        warning.cause().contains("missing.dae") && warning.line() == Some(5),
        "{warning}"
    );
}

const TAKE: &str = "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 1 Yposition\n}\nMOTION\nFrames: 2\nFrame Time: 0.5\n1\n2\n";

#[test]
fn files_lead_to_other_files_in_memory() {
    let files = [
        ("rigs/stage.toml", "use.a.file = '../takes/hop.bvh'"),
        ("takes/hop.bvh", TAKE),
        ("07.asf", ":root\norder TX\n"),
        ("08.asf", ":root\norder TZ\n"),
        ("08_01.amc", ":DEGREES\n1\nroot 0\n2\nroot 3\n"),
    ];
    for (named, node, want) in [
        ("rigs/stage.toml", "a_hips", 2.0 * Vec3::Y),
        ("08_01.amc", "root", 3.0 * Vec3::Z),
        ("08.asf", "root", 3.0 * Vec3::Z),
    ] {
        let scene = try_load(&files, &[named]).unwrap().scene;
        let matrix = scene
            .pose(1)
            .world_matrix(scene.figure().find_node(node).unwrap());
        assert_eq!(matrix.w_axis.truncate(), want, "{named}");
    }
}

#[test]
fn what_is_not_in_memory_is_not_looked_for_on_the_disk() {
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/readers/files/take.bvh");
    let rig = format!("use.a.file = '{on_disk}'");
    let files = [("rig.toml", rig.as_str()), ("takes/hop.bvh", TAKE)];
    for (named, cause) in [
        (on_disk, "in memory"),
        ("rig.toml", "in memory"),
        ("takes", "folder"),
    ] {
        let error = try_load(&files, &[named]).unwrap_err();
        assert!(error.cause().contains(cause), "{named}: {error}");
    }
}

#[test]
fn every_export_goes_to_any_writer() {
    let scene = load(&[("hop.bvh", TAKE)]);
    assert_eq!(
        export::EXTENSIONS[..7],
        ["glb", "bvh", "npz", "csv", "toml", "svg", "dot"]
    );
    assert_eq!(exported(&scene, "out.bvh").0.replace('\t', ""), TAKE);
    assert_eq!(exported(&scene, "out.CSV").0, "time,hips.ty\n0,1\n0.5,2\n");
    assert!(exported(&scene, "out.glb").0.starts_with("glTF\x02"));
    assert!(exported(&scene, "out.toml").0.contains("[joint.hips]"));

    let (mut too_small, go_on) = ([0; 8], |_, _| ControlFlow::Continue(()));
    let error = export::write(
        &scene,
        &mut too_small[..],
        "out.bvh",
        &Default::default(),
        go_on,
    )
    .unwrap_err();
    assert!(
        error.path().ends_with("out.bvh") && error.cause().starts_with("cannot write"),
        "{error}"
    );
}

#[test]
fn a_far_position_is_exported_with_all_its_digits() {
    let rig = "joint.base = { at = [0.1, 0, 0], tx = 'free', rz = [-9, 9] }\nclip.c.keys.base.tx = [[0, 500000.001]]";
    let text = exported(&load(&[("rig.toml", rig)]), "out.bvh").0;
    assert!(text.ends_with("\n500000.101 0 0 0 0 0\n"), "{text}");
}

#[test]
fn an_obj_is_known_by_its_vertices_however_long_its_header() {
    let text = "# A licence.\n".repeat(5000) + "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n";
    let scene = load(&[("misnamed.stl", &text)]);
    assert_eq!(
        scene.bounds(&scene.pose(0)).unwrap().max(),
        vec3(2.0, 3.0, 0.0)
    );
}
