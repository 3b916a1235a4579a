//! Skeletons that are the walker's own, but for their names, axes, units and rest poses. One answer
//! is right for them.

use manikin::glam::{DMat4, DQuat, DVec3, dvec3};
use manikin::{Channel, Direction, Figure, FigureKind, Node, NodeBuilder, Scene};

use crate::person::{self, joints};
use crate::{degrees_between, largest_slide, position, read, rotation, walk, walk_text};

struct Twin {
    scene: Scene,
    /// For each joint, its name and the rotation from the walker's axes for it to its own.
    joints: Vec<(String, DQuat)>,
    /// From the walker's world to its own.
    turn: DQuat,
    scale: f64,
}

/// The names of Xsens, whose `Shoulder` is the upper arm, with sides as Blender writes them.
fn renamed(name: &str) -> String {
    let words = [
        ("Shoulder", "Collar"),
        ("ForeArm", "Elbow"),
        ("Arm", "Shoulder"),
        ("Hand", "Wrist"),
        ("UpLeg", "Hip"),
        ("Leg", "Knee"),
        ("Foot", "Ankle"),
    ];
    for side in ["Left", "Right"] {
        if let Some(part) = name.strip_prefix(side) {
            let word = words
                .iter()
                .find(|own| own.0 == part)
                .map_or(part, |own| own.1);
            return format!("{word}.{}", &side[..1]);
        }
    }
    name.to_owned()
}

/// `stretch` gives a factor for the bone that ends at each joint.
fn twin(seed: u64, stretch: impl Fn(&str) -> f64) -> Twin {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut between = |low: f64, high: f64| low + (high - low) * random.f64();
    let (scale, is_z_up) = (10f64.powf(between(-1.0, 2.5)), seed % 2 == 1);
    let turn = DQuat::from_rotation_x(if is_z_up { 90f64.to_radians() } else { 0.0 });
    let [lowered, bent, spread] = [between(0.0, 1.5), between(0.0, 1.2), between(0.0, 0.3)];
    let (mut builder, mut twins) = (Figure::builder(), Vec::<(String, DQuat)>::new());
    for (name, parent, offset) in joints() {
        let side = if name.starts_with("Right") { -1.0 } else { 1.0 };
        let posed = match name.trim_start_matches("Left").trim_start_matches("Right") {
            "Arm" => DQuat::from_rotation_z(-side * lowered),
            "ForeArm" => DQuat::from_rotation_y(-side * bent),
            "UpLeg" => DQuat::from_rotation_z(side * spread),
            _ => DQuat::IDENTITY,
        };
        let axes = DQuat::from_scaled_axis(DVec3::from([0; 3].map(|_| between(-2.0, 2.0))));
        let above = parent.map_or(turn, |own| twins[own].1.inverse());
        let placement = DMat4::from_rotation_translation(
            above * posed * axes,
            above * offset * scale * stretch(&name),
        );
        let mut turns = [Channel::rx(), Channel::ry(), Channel::rz()];
        turns.rotate_left(between(0.0, 3.0) as usize);
        let own = renamed(&name);
        let slides = [Channel::tx(), Channel::ty(), Channel::tz()]
            .into_iter()
            .filter(|_| parent.is_none());
        let node = match name.ends_with("End") {
            true => Node::part(&own),
            false => slides
                .chain(turns)
                .fold(Node::joint(&own), NodeBuilder::channel),
        };
        let node = node.multiply(placement.as_mat4());
        builder.add(
            parent
                .into_iter()
                .fold(node, |node, own| node.parent(twins[own].0.as_str())),
        );
        twins.push((own, axes));
    }
    let figure = builder.build().unwrap().with_kind(FigureKind::Performer);
    Twin {
        scene: Scene::new(figure.with_up(if is_z_up { Direction::Z } else { Direction::Y })),
        joints: twins,
        turn,
        scale,
    }
}

/// The names of the walker's joints, with their indices.
fn moving_joints() -> impl Iterator<Item = (usize, String)> {
    let names = joints().into_iter().map(|own| own.0).enumerate();
    names.filter(|own| !own.1.ends_with("End"))
}

#[test]
fn a_take_onto_its_own_skeleton_comes_back() {
    let (source, mut target) = (walk(), walk());
    target.retarget(&source, &[]).unwrap();
    assert_eq!(
        (target.frames(), target.fps()),
        (source.frames(), source.fps())
    );
    assert_eq!(target.clip().unwrap().name(), "walk_2");
    for frame in 0..source.frames() {
        for (_, name) in moving_joints() {
            let degrees = degrees_between(
                rotation(&target, &name, frame),
                rotation(&source, &name, frame),
            );
            assert!(
                degrees < 0.01,
                "{name} is {degrees} degrees off on frame {frame}"
            );
        }
    }
}

#[test]
fn a_take_onto_twins_with_other_axes_units_and_rest_poses_comes_back() {
    let source = walk();
    for seed in 0..12 {
        let mut twin = twin(seed, |_| 1.0);
        twin.scene.retarget(&source, &[]).unwrap();
        for frame in (0..source.frames()).step_by(5) {
            for (index, name) in moving_joints() {
                let (own, axes) = &twin.joints[index];
                let want = twin.turn * rotation(&source, &name, frame) * *axes;
                let degrees = degrees_between(rotation(&twin.scene, own, frame), want);
                assert!(
                    degrees < 0.01,
                    "seed {seed}: {own} is {degrees} degrees off on frame {frame}"
                );
            }
            let travel =
                |scene: &Scene| position(scene, "Hips", frame) - position(scene, "Hips", 0);
            let miss = (travel(&twin.scene) / twin.scale).distance(twin.turn * travel(&source));
            assert!(
                miss < 1e-4,
                "seed {seed}: the hips are {miss} off on frame {frame}"
            );
        }
    }
}

#[test]
fn planted_feet_stay_planted_on_other_legs() {
    let source = walk();
    let stretch = |name: &str| match name {
        "LeftLeg" | "RightLeg" => 1.25,
        "LeftFoot" | "RightFoot" => 0.8,
        _ => 1.0,
    };
    for seed in 0..4 {
        let mut twin = twin(seed, stretch);
        twin.scene.retarget(&source, &[]).unwrap();
        let slide = largest_slide(&twin.scene, ["Ankle.L", "Ankle.R"]) / twin.scale;
        assert!(slide < 2e-4, "seed {seed}: {slide}");
        // The twin has no shapes, so its toe, which is its lowest joint, stands on the floor.
        let toe = twin.turn.inverse() * position(&twin.scene, "Toe.L", 10) / twin.scale;
        assert!(toe.y.abs() < 0.005, "seed {seed}: {toe}");
        let path = position(&twin.scene, "Hips", 72).distance(position(&twin.scene, "Hips", 36))
            / twin.scale;
        let legs = (1.25 * person::THIGH + 0.8 * person::SHIN) / (person::THIGH + person::SHIN);
        assert!(
            (path - person::STRIDE * legs).abs() < 1e-3,
            "seed {seed}: {path}"
        );
    }
}

#[test]
fn a_skeleton_with_no_names_is_matched_by_its_tree_and_lengths() {
    let mut text = walk_text();
    for (index, name) in moving_joints() {
        text = text.replace(&format!(" {name}\n"), &format!(" bone{index}\n"));
    }
    let (source, mut target) = (read("unnamed.bvh", &text), walk());
    target.retarget(&source, &[]).unwrap();
    let pairs = &target.retargeting().unwrap().pairs;
    for name in [
        "Head",
        "LeftArm",
        "LeftForeArm",
        "RightHand",
        "RightUpLeg",
        "LeftLeg",
        "RightFoot",
    ] {
        let index = moving_joints().find(|own| own.1 == name).unwrap().0;
        let pair = pairs.iter().find(|own| own.target == name).unwrap();
        assert_eq!(pair.source, format!("bone{index}"), "{name}");
    }
}

#[test]
fn a_source_that_is_a_heap_at_rest_plays_as_well() {
    // The same walk, with every limb along X at zero angles, as LaFAN1 has it.
    let (source, mut builder) = (walk(), Figure::builder());
    let all = joints();
    for (name, parent, offset) in &all {
        let is_limb = ["Leg", "Foot", "Spine", "Chest", "Neck", "Head"]
            .iter()
            .any(|own| name.ends_with(own));
        let offset = if is_limb && !name.ends_with("UpLeg") {
            dvec3(offset.length(), 0.0, 0.0)
        } else {
            *offset
        };
        let slides = [Channel::tx(), Channel::ty(), Channel::tz()]
            .into_iter()
            .filter(|_| parent.is_none());
        let channels = slides.chain([Channel::rz(), Channel::ry(), Channel::rx()]);
        let node = channels.fold(Node::joint(name).at(offset.as_vec3()), NodeBuilder::channel);
        builder.add(
            parent
                .iter()
                .fold(node, |node, &own| node.parent(all[own].0.as_str())),
        );
    }
    let heap = builder.build().unwrap().with_kind(FigureKind::Performer);
    let mut folded = Scene::new(heap);
    folded.retarget(&source, &[]).unwrap();
    let mut back = walk();
    back.retarget(&folded, &[]).unwrap();
    assert!(
        back.retargeting()
            .unwrap()
            .notes
            .iter()
            .any(|own| own.contains("no standing pose"))
    );
    for frame in (0..source.frames()).step_by(7) {
        for [from, to] in [
            ["LeftUpLeg", "LeftLeg"],
            ["RightLeg", "RightFoot"],
            ["LeftForeArm", "LeftHand"],
        ] {
            let [got, want] =
                [&back, &source].map(|own| position(own, to, frame) - position(own, from, frame));
            assert!(
                got.angle_between(want).to_degrees() < 3.0,
                "{from} on frame {frame}"
            );
        }
    }
}
