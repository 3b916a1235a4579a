//! Ordinary files that must open.

use manikin::Material;

use crate::{Scratch, assert_says, load, text};

fn value(loaded: &manikin::format::Loaded, channel: &str, frame: u64) -> f64 {
    loaded
        .scene
        .pose(frame)
        .get(loaded.scene.figure().find_channel(channel).unwrap())
}

#[test]
fn a_capture_with_a_small_flaw_opens_with_one_warning() {
    let cases = [
        ("glued-minus.bvh", "minus sign", 5, "Hips.rz", 4, -3.5),
        (
            "short-row.bvh",
            "holds the row before",
            10,
            "LeftArm.rz",
            5,
            -52.826,
        ),
        ("short-row.bvh", "59 values", 10, "LeftArm.rz", 6, -50.68),
        (
            "amc-padded-zeros/a_1.amc",
            "extra zeros",
            3,
            "shin",
            2,
            30.0,
        ),
    ];
    for (name, warning, frames, channel, frame, wanted) in cases {
        let loaded = load(&format!("captures/{name}"));
        assert_eq!(
            (
                loaded.warnings.len(),
                loaded.scene.frames(),
                value(&loaded, channel, frame)
            ),
            (1, frames, wanted),
            "{name}"
        );
        assert_says(&loaded.warnings[0].to_string(), &[warning]);
    }
}

#[test]
fn spare_values_that_are_not_zero_are_still_refused() {
    let scratch = Scratch::of("captures/amc-padded-zeros");
    scratch.write(
        "a_1.amc",
        scratch
            .read("a_1.amc")
            .replace("shin 20 0 0", "shin 20 0 1"),
    );
    assert_says(
        &scratch.line("info a_1.amc").stderr,
        &["error", "3 values for 1 dofs"],
    );
}

#[test]
fn a_motion_is_paired_by_the_words_of_its_name() {
    assert!(
        load("captures/amc-pairing/41_03-hop.amc")
            .files
            .iter()
            .any(|file| file.ends_with("41-hop.asf"))
    );
}

#[test]
fn what_urdfdom_opens_opens() {
    assert_eq!(load("robots/u_amp.urdf").scene.figure().nodes().len(), 3);
    let loaded = load("robots/u_bad_colour.urdf");
    assert_says(
        &loaded.warnings[0].to_string(),
        &["rgba", "the colour is ignored"],
    );
    let (_, material, _) = loaded.scene.figure().nodes()[0].shapes()[0]
        .meshes()
        .next()
        .unwrap();
    assert_eq!(*material, Material::default());
}

#[test]
fn an_entity_is_not_mistaken_for_a_bomb() {
    let scratch = Scratch::new();
    let links: String = (0..400).map(|index| format!("<link name='&p;{index}'/><joint name='j{index}' type='fixed'><parent link='base'/><child link='&p;{index}'/></joint>")).collect();
    scratch.write("r.urdf", format!("<!DOCTYPE robot [<!ENTITY p 'left_'>]><robot><link name='base'/>{links}<!-- [m] --></robot>"));
    assert_says(&scratch.line_ok("info r.urdf").stdout, &["part left_399"]);
}

#[test]
fn a_mesh_is_found_however_its_path_is_spelt() {
    let scratch = Scratch::of("robots/foreign-file-uri");
    std::fs::copy(
        scratch.path("bot/meshes/c.stl"),
        scratch.path("bot/meshes/my cone.stl"),
    )
    .unwrap();
    let written = "file:///opt/ws/install/bot/share/bot/meshes/c.stl";
    let urdf = text("robots/foreign-file-uri/bot/urdf/r.urdf");
    for name in [
        written,
        "package://bot/Meshes/C.STL",
        "../meshes/my%20cone.stl",
        "package://bot/meshes/My%20Cone.stl",
        r"C:\ws\src\bot\meshes\c.stl",
    ] {
        scratch.write("bot/urdf/r.urdf", urdf.replace(written, name));
        let run = scratch.line_ok("info bot/urdf/r.urdf");
        assert_eq!(
            (&*run.stderr, run.stdout.contains("bounds")),
            ("", true),
            "{name}"
        );
    }
}

#[test]
fn valid_gltf_with_an_empty_scene_or_primitive_opens() {
    for name in ["g_empty_scene", "g_no_position"] {
        let loaded = load(&format!("meshes/{name}.gltf"));
        let meshes = loaded.scene.figure().nodes()[0].shapes()[0].meshes();
        assert_eq!(
            (
                meshes
                    .map(|(mesh, ..)| mesh.triangles().len())
                    .sum::<usize>(),
                &loaded.warnings[..]
            ),
            (2, &[][..])
        );
    }
}

#[test]
#[cfg(unix)]
fn a_pipe_reads_like_a_file() {
    let scratch = Scratch::of("robots/glb-z-up");
    scratch.write("take.bvh", text("captures/no-head.bvh"));
    scratch.write("rig.toml", "[part.a]\nmesh = 'cone.stl'");
    for name in ["stl.urdf", "take.bvh", "rig.toml"] {
        let nodes = |info: &str| {
            let info: serde_json::Value = serde_json::from_str(info).unwrap();
            ["nodes", "bounds", "frames"].map(|key| info[key].clone())
        };
        let wanted = nodes(&scratch.line_ok(&format!("info {name} --json")).stdout);
        for script in [
            "cat @ | $M info - --json",
            "$M info <(cat @) --json",
            "mkfifo p; cat @ >p & $M info p --json; rm p",
        ] {
            assert_eq!(
                nodes(&scratch.bash(&script.replace('@', name)).stdout),
                wanted,
                "{script} {name}"
            );
        }
        assert_says(
            &scratch.bash(&format!("$M check - <{name}")).stderr,
            &["1 figure: 0 errors, 0 warnings"],
        );
    }
    assert_says(
        &scratch.bash("mkfifo p; $M info p").stderr,
        &["nothing writes to"],
    );
}

#[test]
fn a_text_stl_may_be_padded_with_zeros() {
    let scratch = Scratch::new();
    let facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 3 0\nendloop\nendfacet";
    scratch.write("a.stl", format!("solid a\n{facet}\nendsolid a\n\0\0\0\0"));
    assert_eq!(
        scratch.line_json("info a.stl --json")["bounds"][1],
        serde_json::json!([2.0, 3.0, 0.0])
    );
}

#[test]
fn a_bvh_of_mostly_short_rows_is_refused_and_a_glued_offset_is_named() {
    let scratch = Scratch::new();
    let top = "HIERARCHY\nROOT a\n{\nOFFSET 1-2 3\nCHANNELS 2 Xrotation Yrotation\n}\nMOTION\nFrame Time: 1\n0 0\n";
    scratch.write("short.bvh", format!("{top}{}0 0\n", "0\n".repeat(500)));
    assert_says(
        &scratch.line("info short.bvh").stderr,
        &["error", "short.bvh:10:"],
    );
    scratch.write("glued.bvh", top);
    let run = scratch.line_ok("matrices glued.bvh --csv");
    assert_says(&run.stderr, &["glued.bvh:4:", "minus sign"]);
    assert_says(&run.stdout, &["1.0,-2.0,3.0"]);
}
