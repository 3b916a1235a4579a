//! toml: a rig's own text, or an editable rig for any other figure.

use std::ops::ControlFlow;
use std::path::Path;

use manikin::{Clip, Sweep, format};

use crate::figures::{AWKWARD, assert_same, capture, whole, worlds};
use crate::support::Scratch;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n";

#[test]
fn a_rig_is_copied_as_it_is_written() {
    let scratch = Scratch::new();
    let rig = "\u{feff}# Mine.\r\n[part.a]   # As typed.\r\nat = [ 1.50, 0, 0 ]\r\n";
    scratch.write("rig.toml", rig);
    scratch.ok(&["export", "rig.toml", "-o", "copy.toml"]);
    assert_eq!(scratch.read("copy.toml"), rig);
    scratch.ok(&["export", "demo:arm", "-o", "arm.toml"]);
    assert_eq!(
        scratch.read("arm.toml"),
        include_str!("../../src/demos/arm.toml")
    );
}

#[test]
fn the_files_that_a_rig_names_are_found_from_its_new_folder() {
    let scratch = Scratch::new();
    let rig = |mesh, take| {
        format!(
            "# Kept.\n[part.sail]\nmesh = {mesh} # Too.\n[use.a]\nfile = [{take}]\n[use.b]\nfile = 'demo:arm'\n"
        )
    };
    scratch.write("old/rig.toml", rig("'meshes/sail.obj'", "'../take.bvh'"));
    scratch.write("old/meshes/sail.obj", TRIANGLE);
    scratch.write("take.bvh", capture(30.0, &[[0.0; 3]]));
    scratch.write("new/deep/.keep", "");
    let want = scratch.json(&["info", "--json", "old/rig.toml"]);

    scratch.ok(&["export", "old/rig.toml", "-o", "new/deep/copy.toml"]);
    let moved = rig("\"../../old/meshes/sail.obj\"", "\"../../take.bvh\"");
    assert_eq!(scratch.read("new/deep/copy.toml"), moved);
    scratch.ok(&["export", "old/rig.toml", "-o", "new/made.toml", "--fps=10"]);
    for copy in ["new/deep/copy.toml", "new/made.toml"] {
        assert_eq!(scratch.ok(&["info", copy]).stderr, "");
        assert_eq!(
            scratch.json(&["info", "--json", copy])["nodes"]
                .as_array()
                .map(Vec::len),
            want["nodes"].as_array().map(Vec::len)
        );
    }
}

#[test]
fn a_rig_that_is_written_anew_says_the_same() {
    let scratch = Scratch::new();
    scratch.write("rig.toml", AWKWARD);
    scratch.write(
        "take.bvh",
        capture(120.0, &[[1.0, 2.0, 3.0], [170.0, -20.0, 1e-9]]),
    );
    for file in ["rig.toml", "take.bvh", "demo:robot", "demo:planets"] {
        scratch.ok(&["export", file, "-o", "new.toml", "--show=*"]);
        assert!(scratch.read("new.toml").starts_with("format = 1\n"));
        let [got, want] =
            ["new.toml", file].map(|file| scratch.json(&["info", "--json", "--show=*", file]));
        for key in ["frames", "fps", "endless", "up", "clips"] {
            assert_eq!(got[key], want[key], "{file}: {key}");
        }
        let corners = |info: &serde_json::Value| {
            serde_json::from_value::<[[f32; 3]; 2]>(info["bounds"].clone())
        };
        let (got_box, want_box) = (corners(&got).unwrap(), corners(&want).unwrap());
        let mut sides = got_box.as_flattened().iter().zip(want_box.as_flattened());
        assert!(
            sides.all(|(a, b)| (a - b).abs() < 1e-4),
            "{file}: {got_box:?} != {want_box:?}"
        );
        for clip in want["clips"].as_array().unwrap() {
            let clip = clip["name"].as_str().unwrap();
            let [got, want] = ["new.toml", file]
                .map(|file| worlds(&scratch, &[file, "--clip", clip, "--frames=allx7"]));
            assert_same(&got, &want, whole);
        }
    }
}

#[test]
fn keys_stay_keys_and_the_stage_is_kept() {
    let scratch = Scratch::new();
    scratch.write("rig.toml", AWKWARD);
    scratch.ok(&["export", "rig.toml", "-o", "new.toml", "--hide=hand"]);
    let text = scratch.read("new.toml");
    let lines = [
        "keys.base.rz = [[0, 0], [1, 360]]",
        "rotate = [0, 90, 40]",
        "tx = [-5, 5]",
        "hidden = true",
        "background = \"#102030\"",
        "color = [0.2, 0.4, 0.61]",
        "orthographic = 8",
        "from = [1, 1, 2]",
    ];
    for line in lines {
        assert!(
            text.lines().any(|written| written == line),
            "{line} is not in\n{text}"
        );
    }
}

#[test]
fn what_is_set_by_hand_is_kept() {
    let scratch = Scratch::new();
    scratch.write("still.toml", "[joint.base]\nrz = 'free'");
    scratch.write("rig.toml", AWKWARD);
    for file in ["still.toml", "rig.toml"] {
        scratch.ok(&["export", file, "-o", "new.toml", "--set=base.rz=25"]);
        let want = worlds(&scratch, &[file, "--set=base.rz=25", "--frames=all"]);
        assert_same(
            &worlds(&scratch, &["new.toml", "--frames=all"]),
            &want,
            whole,
        );
    }
}

#[test]
fn a_programs_clip_keeps_an_order_that_a_rig_does_not_have() {
    let scratch = Scratch::new();
    let load = |path: &Path| format::load(&[path], &Default::default()).unwrap().scene;
    let mut scene = load(&scratch.write("a.toml", "joint.a.rx = 'free'"));
    let rx = scene.figure().find_channel("a").unwrap();
    let clip = Clip::builder("keys_last").sweep(rx, Sweep::new(30.0));
    let clip = clip.keys(rx, [(0.0, 9.0)]).build(scene.figure()).unwrap();
    scene.add_clip(clip);
    let (out, go_on) = (scratch.path("out.toml"), |_, _| ControlFlow::Continue(()));
    format::export::save(&scene, &out, &Default::default(), go_on).unwrap();
    let read = load(&out);
    assert_eq!(
        read.pose(2).get(read.figure().find_channel("a").unwrap()),
        9.0
    );
}
