//! The body of a capture: whole, with one head, and without its props.

use image::RgbaImage;
use manikin::glam::Vec3;
use manikin::{Bounds, Scene};

use crate::{Scratch, load, text};

/// The number of separate pieces in a transparent picture, and the larger of the fractions of its
/// width and of its height that they span.
pub fn silhouette(picture: &RgbaImage) -> (usize, f64) {
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    let mut unseen: Vec<bool> = picture.pixels().map(|pixel| pixel[3] > 0).collect();
    let (mut pieces, mut low, mut high) = (0, [width, height], [0, 0]);
    for start in 0..width * height {
        let mut waiting = vec![[start % width, start / width]];
        pieces += usize::from(unseen[start as usize]);
        while let Some([x, y]) = waiting.pop() {
            if (0..width).contains(&x)
                && (0..height).contains(&y)
                && std::mem::take(&mut unseen[(y * width + x) as usize])
            {
                (low, high) = (
                    [low[0].min(x), low[1].min(y)],
                    [high[0].max(x + 1), high[1].max(y + 1)],
                );
                waiting.extend((0..9).map(|index| [x + index % 3 - 1, y + index / 3 - 1]));
            }
        }
    }
    (
        pieces,
        f64::max(
            f64::from(high[0] - low[0]) / f64::from(width),
            f64::from(high[1] - low[1]) / f64::from(height),
        ),
    )
}

fn bounds(scene: &Scene) -> Bounds {
    scene.bounds(&scene.pose(0)).unwrap()
}

/// The size of all the shapes of one joint.
fn size_of(scene: &Scene, joint: &str) -> Vec3 {
    let shapes = scene.figure()[scene.figure().find_node(joint).unwrap()].shapes();
    let corners = shapes
        .iter()
        .flat_map(|shape| shape.bounds().map(|bounds| [bounds.min(), bounds.max()]))
        .flatten();
    corners.clone().reduce(Vec3::max).unwrap_or_default()
        - corners.reduce(Vec3::min).unwrap_or_default()
}

#[test]
fn each_body_is_one_piece_that_fills_the_picture() {
    let scratch = Scratch::of("captures");
    scratch.line_ok("export moved-joints-detach.bvh -o moved.toml");
    let takes = [
        "limb-vanishes.bvh",
        "moved-joints-detach.bvh --frame 29",
        "moved.toml --frame 29",
        "moved-joints-detach.bvh --set LeftLeg.tx=40",
        "trunk-detached.bvh",
        "still-root-tiny.bvh",
        "still-root-tiny.bvh --frame 90",
        "dog.bvh",
        "hand.bvh",
        "man-unnamed.bvh",
    ];
    for take in takes {
        for view in ["front", "side", "32,14"] {
            let (pieces, span) = silhouette(&scratch.picture(&format!(
                "{take} --view {view} --transparent --no-shadows --size 400x400"
            )));
            assert!(
                pieces == 1 && span > 0.65,
                "{take} from {view}: {pieces} pieces span {span}"
            );
        }
    }
}

#[test]
fn a_glb_has_the_bones_where_the_joints_have_moved_them() {
    let scratch = Scratch::of("captures");
    scratch.line_ok("export moved-joints-detach.bvh --frames 28-29 -o moved.glb");
    // Read again, it is a still mesh in its first pose.
    assert_eq!(
        silhouette(&scratch.picture("moved.glb --transparent --no-shadows --size 400x400")).0,
        1
    );
    let glb = gltf::Gltf::open(scratch.path("moved.glb")).unwrap();
    let animated: Vec<_> = glb
        .animations()
        .next()
        .unwrap()
        .channels()
        .map(|channel| channel.target().node().name().unwrap().to_owned())
        .collect();
    assert!(
        animated.contains(&"LeftHand_bone".to_owned())
            && !animated.contains(&"Neck_bone".to_owned()),
        "{animated:?}"
    );
}

#[test]
fn props_and_helpers_change_nothing_and_there_is_one_head() {
    let scratch = Scratch::of("captures");
    let plain = bounds(&load("captures/export-changes-values.bvh").scene);
    scratch.write(
        "unnamed-prop.bvh",
        text("captures/prop-club.bvh").replace("Prop1", "Bone9"),
    );
    scratch.write(
        "unnamed-marker.bvh",
        text("captures/footsteps.bvh").replace("Bip01_Footsteps", "Bone9"),
    );
    for name in [
        "head-antenna",
        "no-head",
        "prop-club",
        "footsteps",
        "unnamed-prop",
        "unnamed-marker",
    ] {
        let scene =
            manikin::format::load(&[scratch.path(&format!("{name}.bvh"))], &Default::default())
                .unwrap()
                .scene;
        // The hips are at 94, the toes at 0, and the head runs from 155 to 173.
        let own = bounds(&scene);
        assert!(
            (own.max().y - 173.0).abs() < 3.0
                && (own.size().y - plain.size().y).abs() < 2.0
                && own.size().z < 35.0,
            "{name}: {own:?}"
        );
        let head = size_of(&scene, if name == "no-head" { "Neck1" } else { "Head" });
        assert!(
            (14.0..20.0).contains(&head.x) && (20.0..28.0).contains(&head.y),
            "{name}: {head}"
        );
        for helper in ["Prop1", "Bone9", "Bip01", "HeadTop_End"]
            .into_iter()
            .filter(|name| scene.figure().find_node(name).is_ok())
        {
            assert_eq!(size_of(&scene, helper), Vec3::ZERO, "{name}: {helper}");
        }
    }
}

#[test]
fn the_left_is_redder_than_the_right_with_or_without_names() {
    for name in ["no-head", "man-unnamed", "dog", "hands"] {
        let scene = load(&format!("captures/{name}.bvh")).scene;
        let list = manikin::Shot::new(scene, Default::default(), [64, 64])
            .unwrap()
            .draw_list(0.0);
        // Each of these faces +Z, so its left is +X.
        let redness = |side: f32| {
            let outermost = list.items().iter().max_by(|a, b| {
                (side * a.mesh_to_world().w_axis.x).total_cmp(&(side * b.mesh_to_world().w_axis.x))
            });
            let [red, green, _] = outermost.unwrap().material().color().to_array();
            red - green
        };
        assert!(redness(1.0) > redness(-1.0) + 0.15, "{name}");
    }
}

#[test]
fn a_dog_has_a_barrel_and_a_hand_has_a_palm() {
    let (dog, hand) = (
        load("captures/dog.bvh").scene,
        load("captures/hand.bvh").scene,
    );
    assert!(size_of(&dog, "Spine").x > 2.0 * size_of(&dog, "LeftForeArm").x);
    assert!(size_of(&dog, "Head").z > 17.0 && size_of(&dog, "Tail2").x < 4.0);
    let (palm, finger) = (size_of(&hand, "LeftHand"), size_of(&hand, "LeftMiddle2"));
    assert!(
        palm.z > 6.0 && palm.z > 1.5 * palm.y && finger.z < 2.2,
        "{palm} {finger}"
    );
}

#[test]
fn a_prefix_on_every_name_changes_nothing() {
    let (scratch, plain) = (Scratch::new(), text("window/long-take.bvh"));
    let picture = |prefix: &str| {
        let named = plain
            .replace("JOINT ", &format!("JOINT {prefix}"))
            .replace("ROOT ", &format!("ROOT {prefix}"));
        scratch.write("take.bvh", named);
        scratch.picture("take.bvh")
    };
    let wanted = picture("");
    for prefix in ["Dummy_", "Swordsman", "Cam:", "Troll ", "Headless_"] {
        assert!(picture(prefix) == wanted, "{prefix}");
    }
}

#[test]
fn a_root_on_the_floor_that_forks_into_controls_is_not_drawn() {
    let (scratch, plain) = (Scratch::new(), text("window/long-take.bvh"));
    let tree = &plain[plain.find("ROOT").unwrap() + 4..plain.find("MOTION").unwrap()];
    let controls =
        "JOINT interaction\n{\nOFFSET 0 0 0\n}\nJOINT center_of_mass\n{\nOFFSET 0 0 0\n}\n";
    let tree = tree.replacen("OFFSET 0 0 0", "OFFSET 0 95 0", 1);
    scratch.write(
        "take.bvh",
        format!("HIERARCHY\nROOT root\n{{\n{controls}JOINT{tree}}}\nMOTION\n"),
    );
    let scene = manikin::format::load(&[scratch.path("take.bvh")], &Default::default())
        .unwrap()
        .scene;
    assert_eq!(
        scene
            .pose(0)
            .world_matrix(scene.figure().find_node("Hips").unwrap())
            .w_axis
            .y,
        95.0
    );
    assert_eq!(size_of(&scene, "root"), Vec3::ZERO);
}

#[test]
fn japanese_names_and_hair_give_the_same_body() {
    let (scratch, plain) = (Scratch::new(), text("window/long-take.bvh"));
    let words = [
        ("Left", "左"),
        ("Right", "右"),
        ("Hips", "腰"),
        ("Head", "頭"),
        ("Hand", "手首"),
        ("Foot", "足首"),
        ("Toe", "つま先"),
    ];
    let japanese = words.iter().fold(plain.clone(), |text, (english, own)| {
        text.replace(english, own)
    });
    let hair = "JOINT 髪\n{\nOFFSET 0 0 -9\nJOINT 髪2\n{\nOFFSET 0 -40 -20\n}\n}\nJOINT Spine";
    let [wanted, got] = [plain, japanese.replacen("JOINT Spine", hair, 1)].map(|text| {
        scratch.write("take.bvh", text);
        bounds(
            &manikin::format::load(&[scratch.path("take.bvh")], &Default::default())
                .unwrap()
                .scene,
        )
    });
    assert!(
        got.min().abs_diff_eq(wanted.min(), 1.0) && got.max().abs_diff_eq(wanted.max(), 1.0),
        "{got:?} {wanted:?}"
    );
}

#[test]
fn two_performers_with_their_own_namespaces_get_the_same_body() {
    let (scratch, plain) = (Scratch::new(), text("window/long-take.bvh"));
    let tree = &plain[plain.find("ROOT").unwrap()..plain.find("MOTION").unwrap()];
    let [one, other] = ["a:", "b:"].map(|space| {
        tree.replace("JOINT ", &format!("JOINT {space}"))
            .replace("ROOT ", &format!("ROOT {space}"))
    });
    scratch.write("two.bvh", format!("HIERARCHY\n{one}{other}MOTION\n"));
    let scene = manikin::format::load(&[scratch.path("two.bvh")], &Default::default())
        .unwrap()
        .scene;
    for joint in ["Chest", "Head", "LeftArm"] {
        assert_eq!(
            size_of(&scene, &format!("a:{joint}")),
            size_of(&scene, &format!("b:{joint}"))
        );
    }
    assert_eq!(scene.figure().front(), manikin::Direction::Z);
}
