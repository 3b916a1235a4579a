//! FBX. `arm.fbx` is the [arm](super::character::Gltf::arm) as text, at 25 frames a second, with a take
//! that starts after one second. Each case adds to it, and its answer is worked by hand.

use manikin::Direction;

use super::characters::assert_bends;
use super::*;

pub(super) const FBX: &str = include_str!("files/arm.fbx");
/// Blender exported this from the arm, with its default settings and an embedded texture.
pub(super) const BINARY: &[u8] = include_bytes!("files/arm-binary.fbx");

/// Loads the arm with more properties, each a model, a name and its numbers.
fn arm(properties: &[(&str, &str, &str)]) -> Loaded {
    let add = |text: String, (model, name, numbers): &(&str, &str, &str)| {
        edit(
            &text,
            &format!(";{model}"),
            &format!("P: \"{name}\", \"Vector3D\", \"Vector\", \"\",{numbers}\n;{model}"),
        )
    };
    open_bytes("arm.fbx", properties.iter().fold(FBX.to_owned(), add)).unwrap()
}

#[test]
fn a_take_starts_at_time_0_and_plays_at_the_files_rate() {
    let loaded = arm(&[]);
    let (figure, clip) = (loaded.scene.figure(), loaded.scene.clip().unwrap());
    assert_eq!(names(&loaded), ["rig:shoulder", "rig:elbow", "skin"]);
    assert_eq!(
        (clip.name(), clip.fps(), clip.frames()),
        ("rig|bend", 25.0, 26)
    );
    assert_eq!(
        (figure.up(), figure.meters_per_unit()),
        (Direction::Y, Some(0.01))
    );
    assert_bends(&loaded);
    assert_warns(&loaded, "");
}

#[test]
fn another_up_axis_turns_nothing() {
    let text = edit(
        FBX,
        "\"UpAxis\", \"int\", \"Integer\", \"\",1",
        "\"UpAxis\", \"int\", \"Integer\", \"\",2",
    );
    let loaded = open_bytes(
        "arm.FBX",
        edit(
            &text,
            "\"FrontAxis\", \"int\", \"Integer\", \"\",2",
            "\"FrontAxis\", \"int\", \"Integer\", \"\",1",
        ),
    )
    .unwrap();
    assert_eq!(
        (loaded.scene.figure().up(), loaded.scene.figure().front()),
        (Direction::Z, Direction::Y)
    );
    assert_bends(&loaded);
}

#[test]
fn a_matrix_includes_pivots_and_the_turns_before_and_after() {
    let active = ("elbow", "RotationActive", "1");
    // Where the elbow's X axis ends once it has turned a quarter about Z.
    let cases: [(&[_], [f32; 3]); 4] = [
        (
            &[active, ("elbow", "PreRotation", "90,0,0")],
            [1.0, 1.0, 1.0],
        ),
        (
            &[active, ("elbow", "PostRotation", "0,0,90")],
            [2.0, 1.0, 0.0],
        ),
        (&[("elbow", "RotationPivot", "1,0,0")], [2.0, 1.0, 0.0]),
        (&[("shoulder", "Lcl Scaling", "2,3,1")], [2.0, 4.0, 0.0]),
    ];
    for (properties, want) in cases {
        assert_point(&arm(properties), 1.0, "rig:elbow", [1.0, 0.0, 0.0], want);
    }
}

#[test]
fn a_child_may_ignore_its_parents_scale_which_the_parent_keeps() {
    let text = edit(
        FBX,
        "\"InheritType\", \"enum\", \"\", \"\",1",
        "\"InheritType\", \"enum\", \"\", \"\",2",
    );
    let loaded = open_bytes(
        "arm.fbx",
        edit(
            &text,
            ";shoulder",
            "P: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",2,3,1",
        ),
    )
    .unwrap();
    assert_point(
        &loaded,
        1.0,
        "rig:shoulder",
        [1.0, 1.0, 0.0],
        [2.0, 4.0, 0.0],
    );
    assert_point(&loaded, 1.0, "rig:elbow", [1.0, 0.0, 0.0], [2.0, 2.0, 0.0]);
}

#[test]
fn a_geometric_transform_moves_only_the_mesh() {
    let rigid = edit(FBX, "\tC: \"OO\",6,4\n", "");
    let loaded = open_bytes(
        "arm.fbx",
        edit(
            &rigid,
            ";skin",
            "P: \"GeometricTranslation\", \"Vector3D\", \"Vector\", \"\",0,0,5",
        ),
    )
    .unwrap();
    assert_at(&loaded, 0, "skin", [0.0; 3]);
    assert_bounds(&loaded, [0.0, 0.75, 5.0], [2.0, 1.25, 5.0]);
}

#[test]
fn blend_shapes_count_at_their_animated_weight_and_pass_through_their_in_betweens() {
    let animated = edit(
        &edit(FBX, "14,2, \"Lcl Rotation\"", "14,10, \"DeformPercent\""),
        "d|Z",
        "d|DeformPercent",
    );
    assert_bounds_at(
        &open_bytes("arm.fbx", &animated).unwrap(),
        1.0,
        [0.0, 0.75, 0.0],
        [2.9, 1.25, 0.0],
    );

    // At 50% the end is lifted by 1 along Z, and at 90% four fifths of the way from there to the full shape.
    let lifted = "Geometry: 20, \"Geometry::lift\", \"Shape\" {\nIndexes: *1 {\na: 5\n}\nVertices: *3 {\na: 0,0,1\n}\n}";
    let text = edit(
        &edit(&animated, ";objects", lifted),
        "C: \"OO\",11,10",
        "C: \"OO\",20,10\nC: \"OO\",11,10",
    );
    let text = edit(&text, "*1 {\n\t\t\ta: 100", "*2 {\na: 50,100");
    assert_bounds_at(
        &open_bytes("arm.fbx", text).unwrap(),
        1.0,
        [0.0, 0.75, 0.0],
        [2.8, 1.25, 0.2],
    );
}

#[test]
fn an_outside_texture_is_found_beside_the_file_whatever_its_path() {
    let texture =
        "Texture: 20, \"Texture::skin\", \"\" {\nRelativeFilename: \"..\\..\\art\\Skin.png\"\n}";
    let text = edit(
        &edit(FBX, ";objects", texture),
        "C: \"OO\",5,3",
        "C: \"OO\",5,3\nC: \"OP\",20,5, \"DiffuseColor\"",
    );
    let folder = Folder::with(&[("arm.fbx", &text)]);
    assert_warns(&folder.load(&["arm.fbx"]).unwrap(), "Skin.png");
    image::RgbImage::new(1, 1)
        .save(folder.path("skin.png"))
        .unwrap();
    let loaded = folder.load(&["arm.fbx"]).unwrap();
    assert_warns(&loaded, "");
    assert!(loaded.files.contains(&folder.path("skin.png")));
}

#[test]
fn blenders_file_is_a_hundred_times_as_large_and_has_its_texture_inside() {
    let loaded = open_bytes("arm.fbx", BINARY).unwrap();
    let highest = loaded
        .scene
        .bounds(&loaded.scene.pose_at(1.0))
        .unwrap()
        .max();
    assert!(
        highest.abs_diff_eq([125.0, 200.0, 0.0].into(), 0.01),
        "{highest}"
    );
    assert_warns(&loaded, "");
}

#[test]
fn a_file_that_is_cut_short_or_asks_for_too_much_is_refused() {
    assert_refused(
        open_bytes("arm.fbx", &BINARY[..BINARY.len() / 2]),
        "cut short",
    );
    for end in ["Connections:", "\tC: \"OO\",9,4", "\tDeformer: 6"] {
        assert_refused(
            open_bytes("arm.fbx", FBX.split_once(end).unwrap().0),
            "cut short",
        );
    }
    assert_refused(
        open_bytes(
            "arm.fbx",
            edit(FBX, "\"\",92372316000", "\"\",92372316000000000"),
        ),
        "30,000,000 keyframes",
    );
}
