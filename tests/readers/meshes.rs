//! Mesh files, and how a URDF finds them. Every `part.*` fills the box from 0 to (1, 2, 3).

use manikin::Color;

use super::*;

fn robot(attributes: &str) -> String {
    edit(URDF, "box size=\"1 2 3\"", &format!("mesh {attributes}"))
}

/// The colour of the figure's first mesh.
pub fn color(loaded: &Loaded) -> Color {
    loaded.scene.figure().nodes()[0].shapes()[0]
        .meshes()
        .next()
        .unwrap()
        .1
        .color()
}

#[test]
fn every_format_gives_the_same_box_whatever_its_extension() {
    let robots_own = [1.0, 0.0, 0.0];
    let weighted = edit(
        OBJ,
        "v 1 2 3",
        "v 1 2 3 0.5 # weight\nvn nan(ind) 0 0\nl 1 2",
    );
    let cases = [
        (STL.into(), robots_own),
        (binary_stl(1), robots_own),
        (OBJ.into(), [1.0, 0.5, 0.0]),
        (weighted.into(), [1.0, 0.5, 0.0]),
        (DAE.into(), [0.0, 0.5, 1.0]),
        (GLTF.into(), [1.0, 0.5, 0.0]),
        (glb(), [1.0, 0.5, 0.0]),
    ];
    for (bytes, want) in cases {
        let folder = Folder::with(&[
            ("robot.urdf", &robot("filename=\"part.mesh\"")),
            ("part.mtl", MTL),
        ]);
        folder.write("part.mesh", bytes);
        let loaded = folder.load(&["robot.urdf"]).unwrap();
        assert_warns(&loaded, "");
        assert_bounds(&loaded, [0.0; 3], [1.0, 2.0, 3.0]);
        assert!(
            Vec3::from(color(&loaded).to_array()).abs_diff_eq(want.into(), 1e-3),
            "{want:?}"
        );
    }
}

#[test]
fn collada_nodes_multiply_in_the_order_written() {
    let cases = [
        (
            "<translate>2 0 0</translate><rotate>0 0 1 90</rotate>",
            [-1.0, 0.0, 0.0],
            [1.0, 1.0, 3.0],
        ),
        (
            "<rotate>0 0 1 90</rotate><translate>2 0 0</translate>",
            [-2.0, 1.0, 0.0],
            [0.0, 2.0, 3.0],
        ),
        (
            "<matrix>1 0 0 8 0 1 0 0 0 0 1 0 0 0 0 1</matrix>",
            [4.0, 0.0, 0.0],
            [5.0, 2.0, 3.0],
        ),
        (
            "<node><scale>-1 1 1</scale><instance_node url=\"#n\"/></node>",
            [-1.0, 0.0, 0.0],
            [1.0, 2.0, 3.0],
        ),
    ];
    for (calls, min, max) in cases {
        assert_bounds(
            &open(&[("part.dae", &edit(DAE, "<scale>1 1 1</scale>", calls))]).unwrap(),
            min,
            max,
        );
    }
}

#[test]
fn a_scale_is_three_numbers_or_one() {
    for (scale, min, max) in [
        ("2", [0.0; 3], [2.0, 4.0, 6.0]),
        ("-1 1 2", [-1.0, 0.0, 0.0], [0.0, 2.0, 6.0]),
    ] {
        let text = robot(&format!("filename=\"part.stl\" scale=\"{scale}\""));
        assert_bounds(
            &Folder::with(&[("robot.urdf", &text), ("part.stl", STL)])
                .load(&["robot.urdf"])
                .unwrap(),
            min,
            max,
        );
    }
}

#[test]
fn the_first_place_that_has_the_mesh_wins() {
    // The name, where the mesh is, and where another one is that must lose.
    let cases = [
        (
            "package://arm/m/a.stl",
            "ws/renamed/m/a.stl",
            "ws/arm/m/a.stl",
        ),
        (
            "package://tool/m/a.stl",
            "ws/tool/m/a.stl",
            "ws/tool-main/m/a.stl",
        ),
        (
            "package://tool/m/a.stl",
            "ws/tool-main/m/a.stl",
            "ws/renamed/urdf/m/a.stl",
        ),
        ("model://other/m/a.stl", "ws/renamed/m/a.stl", "ws/m/a.stl"),
        (
            "file://..\\m\\a b.stl",
            "ws/renamed/m/a b.stl",
            "ws/m/a b.stl",
        ),
        ("m/a.stl", "ws/m/a.stl", "m/a.stl"),
        ("package://given/a.stl", "elsewhere/a.stl", "ws/given/a.stl"),
    ];
    for (name, right, wrong) in cases {
        let folder = Folder::with(&[
            (
                "ws/renamed/urdf/robot.urdf",
                &robot(&format!("filename=\"{name}\"")),
            ),
            (
                "ws/renamed/package.xml",
                "<package><name> arm </name></package>",
            ),
            (
                "ws/tool-main/package.xml",
                "<package><name>tool</name></package>",
            ),
            (right, STL),
            (wrong, &edit(STL, "0 2 3", "0 9 9")),
        ]);
        let given = ("given".to_owned(), folder.path("elsewhere"));
        let loaded = folder.load_with(&["ws/renamed/urdf/robot.urdf"], |options| {
            options.packages.push(given)
        });
        assert_bounds(&loaded.unwrap(), [0.0; 3], [1.0, 2.0, 3.0]);
    }
}

#[test]
fn a_bad_mesh_is_one_warning_however_often_it_is_used() {
    let packed = edit(
        GLTF,
        "\"scenes\"",
        "\"extensionsRequired\": [\"EXT_new_compression\"], \"scenes\"",
    );
    let cases = [
        ("other.stl", STL, "--package arm=DIR"),
        (
            "part.stl",
            "version https://git-lfs.github.com/spec/v1\n",
            "git lfs pull",
        ),
        ("part.stl", "solid empty\nendsolid\n", "no triangles"),
        ("part.stl", &packed, "EXT_new_compression"),
    ];
    let text = robot("filename=\"package://arm/part.stl\"");
    let visual = text.lines().find(|line| line.contains("<visual>")).unwrap();
    let text = edit(&text, visual, &visual.repeat(2));
    for (name, content, says) in cases {
        let loaded = Folder::with(&[("robot.urdf", &text), (name, content)])
            .load(&["robot.urdf"])
            .unwrap();
        assert_warns(&loaded, says);
        assert_warns(&loaded, "part.stl");
        assert_at(&loaded, 0, "hand", [1.0, 0.0, 1.0]);
    }
}

#[test]
fn a_missing_material_or_texture_costs_only_the_colour() {
    let textured = format!("{MTL}map_Kd C:\\art\\skin.png\n");
    let folder = Folder::with(&[("part.obj", OBJ)]);
    assert_warns(&folder.load(&["part.obj"]).unwrap(), "part.mtl");
    folder.write("part.mtl", textured);
    assert_warns(&folder.load(&["part.obj"]).unwrap(), "skin.png");
    folder.write("textures/skin.png", "");
    assert_warns(&folder.load(&["part.obj"]).unwrap(), "cannot be read");
    for (width, warning, want) in [
        (16_385, "16,384", Color::rgb(1.0, 0.5, 0.0)),
        (2, "", Color::WHITE),
    ] {
        image::RgbImage::new(width, 1)
            .save(folder.path("textures/skin.png"))
            .unwrap();
        let loaded = folder.load(&["part.obj"]).unwrap();
        assert_warns(&loaded, warning);
        assert_eq!((color(&loaded), loaded.files.len()), (want, 3));
    }
}

#[test]
fn many_missing_material_files_are_counted_and_a_renamed_one_is_found() {
    let visual = |n| format!("<visual><geometry><mesh filename='{n}.obj'/></geometry></visual>");
    let visuals: String = (0..10).map(visual).collect();
    let folder = Folder::with(&[
        (
            "a.urdf",
            &format!("<robot><link name='a'>{visuals}</link></robot>"),
        ),
        ("0.mtl", MTL),
    ]);
    (0..10).for_each(|n| folder.write(&format!("{n}.obj"), OBJ));
    let loaded = folder.load(&["a.urdf"]).unwrap();
    assert_eq!(
        (color(&loaded), loaded.warnings.len()),
        (Color::rgb(1.0, 0.5, 0.0), 5)
    );
    assert!(loaded.warnings[4].cause().starts_with("5 more"));
}

#[test]
fn only_a_file_called_stl_may_be_far_longer_than_its_count() {
    for (name, warning) in [("part.STL", ""), ("part.3ds", "part.3ds")] {
        let folder = Folder::with(&[("robot.urdf", &robot(&format!("filename='{name}'")))]);
        folder.write(name, [binary_stl(1), vec![0; 500]].concat());
        assert_warns(&folder.load(&["robot.urdf"]).unwrap(), warning);
    }
}

#[cfg(unix)]
#[test]
fn a_package_is_found_beside_a_link_to_the_robots_own() {
    let folder = Folder::with(&[
        (
            "store/arm/robot.urdf",
            &robot("filename='package://tool/a.stl'"),
        ),
        ("ws/tool/a.stl", STL),
    ]);
    std::os::unix::fs::symlink(folder.path("store/arm"), folder.path("ws/arm")).unwrap();
    let loaded = folder.load(&["ws/arm/robot.urdf"]).unwrap();
    assert_bounds(&loaded, [0.0; 3], [1.0, 2.0, 3.0]);
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    // Vertex 2, which is (0, 3, -2), gets the value of vertex 1.
    let sparse = r#""sparse": {"count": 1, "values": {"bufferView": 0, "byteOffset": 12},
        "indices": {"bufferView": 0, "byteOffset": 38, "componentType": 5121}}"#;
    for stored in [r#""bufferView": 0,"#, ""] {
        let new = format!(r#"{stored} {sparse}, "componentType": 5126"#);
        let text = edit(GLTF, r#""bufferView": 0, "componentType": 5126"#, &new);
        assert_bounds(
            &open(&[("a.gltf", &text)]).unwrap(),
            [0.0; 3],
            [1.0, 0.0, 0.0],
        );
    }
}

#[test]
fn the_mean_vertex_colour_tints_the_base_colour() {
    // The positions as colours: their mean is (1/3, 1, -2/3). A linear third is 0.6125 in sRGB.
    let text = edit(GLTF, r#""POSITION": 0"#, r#""POSITION": 0, "COLOR_0": 0"#);
    let got = Vec3::from(color(&open(&[("a.gltf", &text)]).unwrap()).to_array());
    assert!(got.abs_diff_eq(Vec3::new(0.6125, 0.5, 0.0), 1e-3), "{got}");
}

#[test]
fn a_placeholder_material_gives_way_to_the_robots() {
    for (name, want) in [("None", [1.0, 0.0, 0.0]), ("steel", [0.8; 3])] {
        let folder = Folder::with(&[
            ("robot.urdf", &robot("filename='a.obj'")),
            (
                "a.obj",
                &format!("mtllib a.mtl\nusemtl {name}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"),
            ),
            ("a.mtl", &format!("newmtl {name}\nKd 0.8 0.8 0.8")),
        ]);
        assert_eq!(
            color(&folder.load(&["robot.urdf"]).unwrap()).to_array(),
            want
        );
    }
}
