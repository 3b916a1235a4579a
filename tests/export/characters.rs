//! Skins, morphs and curves in glb, with the `gltf` crate as the reader.

use gltf::Gltf;
use gltf::animation::{Interpolation, Property};
use serde_json::{Value, json};

use crate::character::{NO_TURN, QUARTER, arm_with};
use crate::support::Scratch;

const TAKE: &str = include_str!("../faults/files/captures/export-changes-values.bvh");

fn export(scratch: &Scratch, input: &str, flags: &[&str]) -> Gltf {
    scratch.ok(&[&["export", input, "-o", "out.glb"], flags].concat());
    Gltf::open(scratch.path("out.glb")).unwrap()
}

#[track_caller]
fn assert_bounds(scratch: &Scratch, args: &[&str], want: &Value) {
    let corners = |bounds: &Value| {
        serde_json::from_value::<[[f64; 3]; 2]>(bounds.clone())
            .unwrap()
            .concat()
    };
    let got = corners(&scratch.json(&[&["info", "--json"], args].concat())["bounds"]);
    assert!(
        got.iter()
            .zip(corners(want))
            .all(|(got, want)| (got - want).abs() < 1e-3),
        "{got:?} is not {want}"
    );
}

#[test]
fn a_character_keeps_its_skin_its_morphs_and_its_very_keys() {
    let scratch = Scratch::new();
    scratch.write(
        "arm.glb",
        arm_with(|file| {
            (
                file.json["meshes"][0]["weights"],
                file.json["nodes"][1]["rotation"],
            ) = (json!([0.5]), json!(QUARTER));
            file.animate((1, "rotation"), "STEP", &[0.0, 0.123], &[NO_TURN, QUARTER]);
        }),
    );
    let file = export(&scratch, "arm.glb", &[]);
    let joints: Vec<_> = file
        .skins()
        .next()
        .unwrap()
        .joints()
        .map(|joint| joint.name().unwrap())
        .collect();
    assert_eq!(joints, ["shoulder", "elbow"]);
    let sampler = file.animations().next().unwrap().samplers().next().unwrap();
    assert_eq!(
        (sampler.interpolation(), sampler.input().count()),
        (Interpolation::Step, 2)
    );
    assert_bounds(
        &scratch,
        &["out.glb", "--time=0.122"],
        &json!([[0, 0.75, 0], [2.5, 1.25, 0]]),
    );
    assert_bounds(
        &scratch,
        &["out.glb", "--time=0.123", "--set=skin.reach=1"],
        &json!([[0, 0.75, 0], [1.25, 3, 0]]),
    );
}

#[test]
fn a_changed_clip_is_sampled_with_its_weights() {
    let scratch = Scratch::new();
    scratch.write(
        "arm.glb",
        arm_with(|file| file.animate((2, "weights"), "LINEAR", &[0., 1.], &[[0.], [1.]])),
    );
    let file = export(
        &scratch,
        "arm.glb",
        &["--frames=15-30", "--set=elbow.rz=90"],
    );
    let properties: Vec<_> = file
        .animations()
        .next()
        .unwrap()
        .channels()
        .map(|channel| channel.target().property())
        .collect();
    assert_eq!(
        properties,
        [Property::Rotation, Property::MorphTargetWeights]
    );
    assert_bounds(
        &scratch,
        &["out.glb"],
        &json!([[0, 0.75, 0], [1.25, 2.5, 0]]),
    );
}

#[test]
fn a_mirrored_character_and_one_in_centimetres_keep_their_shape() {
    let scratch = Scratch::new();
    scratch.write("arm.glb", arm_with(|_| {}));
    scratch.write(
        "rig.toml",
        "use.other = { file = 'arm.glb', own_axes = true, mirror = true }",
    );
    export(&scratch, "rig.toml", &[]);
    assert_bounds(
        &scratch,
        &["out.glb", "--time=1"],
        &json!([[-1.25, 0.75, 0], [0, 2, 0]]),
    );
    scratch.write("arm.fbx", include_bytes!("../readers/files/arm-binary.fbx"));
    export(&scratch, "arm.fbx", &[]);
    assert_bounds(
        &scratch,
        &["out.glb", "--time=1"],
        &json!([[0, 0.75, 0], [1.25, 2, 0]]),
    );
}

#[test]
fn a_capture_becomes_one_skin_with_every_node_as_a_joint() {
    let scratch = Scratch::new();
    scratch.write("take.bvh", TAKE);
    let (file, info) = (
        export(&scratch, "take.bvh", &[]),
        scratch.json(&["info", "--json", "take.bvh", "--frame=2"]),
    );
    let [skin] = &file.skins().collect::<Vec<_>>()[..] else {
        panic!("there is not one skin")
    };
    assert_eq!(
        (skin.joints().count(), file.meshes().count()),
        (info["nodes"].as_array().unwrap().len(), 1)
    );
    assert_bounds(&scratch, &["out.glb", "--frame=2"], &info["bounds"]);
}

#[test]
fn other_formats_say_that_they_lose_the_skin() {
    let scratch = Scratch::new();
    scratch.write(
        "arm.glb",
        arm_with(|file| file.animate((2, "weights"), "LINEAR", &[0., 1.], &[[0.], [1.]])),
    );
    for (name, says) in [
        ("out.bvh", "morph targets"),
        ("out.npz", "skins"),
        ("out.toml", "character's"),
    ] {
        let stderr = scratch.ok(&["export", "arm.glb", "-o", name]).stderr;
        assert!(stderr.contains(says), "{stderr}");
        scratch.ok(&["info", name]);
    }
}

#[test]
fn the_unit_of_a_rig_scales_nothing() {
    let scratch = Scratch::new();
    scratch.write(
        "rig.toml",
        "meters_per_unit = 0.01\npart.a = { shape = 'box', size = [2, 2, 2] }",
    );
    export(&scratch, "rig.toml", &[]);
    assert_bounds(&scratch, &["out.glb"], &json!([[-1, -1, -1], [1, 1, 1]]));
}
