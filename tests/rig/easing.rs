//! Easing, the cues of nested clips, pivots, and lights and cameras on nodes.

use std::ops::ControlFlow;

use manikin::format::export;
use manikin::glam::{Mat4, Vec3, vec3};
use manikin::{Call, Clip, Cue, Easing, MatrixStack, Player, Scene, Shot, Slot, View};

use crate::{assert_near, load_beside, open, place, rig, value, world};

const SLIDER: &str = "joint.j = { tx = [-10, 10], ty = 'free' }\n";

fn clip(text: &str) -> Scene {
    rig(&format!("{SLIDER}[clip.c]\n{text}"))
}

fn at(scene: &Scene, seconds: f64) -> f64 {
    scene.pose_at(seconds).values()[0]
}

#[test]
fn each_easing_follows_its_formula_wherever_it_is_set() {
    type Formula = fn(f64) -> f64;
    let easings: [(&str, Easing, Formula); 6] = [
        ("linear", Easing::Linear, |t| t),
        ("step", Easing::Step, |t| t.floor()),
        ("in", Easing::In, |t| t.powi(2)),
        ("out", Easing::Out, |t| 2.0 * t - t.powi(2)),
        ("in-out", Easing::InOut, |t| {
            3.0 * t.powi(2) - 2.0 * t.powi(3)
        }),
        // With no key on either side, it starts and ends at rest.
        ("smooth", Easing::Smooth, |t| {
            3.0 * t.powi(2) - 2.0 * t.powi(3)
        }),
    ];
    let slot = "slot.j = { seconds = 2, position = { from = [0.1, 0, 0], to = [7.3, 0, 0] }";
    for (name, easing, formula) in easings {
        let mut scenes = Vec::from(
            [
                format!("keys.j.tx = [[0, 0.1, '{name}'], [2, 7.3]]"),
                format!("ease = 'in'\nkeys.j.tx = ['out', [0, 0.1, '{name}'], [2, 7.3]]"),
                format!("ease = 'in'\nkeys.j.tx = ['{name}', [0, 0.1], [2, 7.3]]"),
                format!("ease = '{name}'\nkeys.j.tx = [[0, 0.1], [2, 7.3]]"),
                format!("ease = '{name}'\nrelative.j.tx = [[0, 0.1], [2, 7.3]]"),
                format!("ease = '{name}'\nsequence = [{{ {slot} }} }}]"),
                format!("ease = 'in'\n{slot}, ease = '{name}' }}"),
            ]
            .map(|text| clip(&text)),
        );
        let mut built = rig(SLIDER);
        let tx = built.figure().find_channel("j.tx").unwrap();
        let keys = Clip::builder("c").eased_keys(tx, [(0.0, 0.1, easing), (2.0, 7.3, easing)]);
        built.add_clip(keys.build(built.figure()).unwrap());
        scenes.push(built);
        for (index, scene) in scenes.iter().enumerate() {
            assert_eq!(
                [at(scene, 0.0), at(scene, 2.0)],
                [0.1, 7.3],
                "{name} {index}"
            );
            for t in (0..=97).map(|step| f64::from(step) / 97.0) {
                let (got, want) = (at(scene, 2.0 * t), 0.1 + 7.2 * formula(t));
                assert!(
                    (got - want).abs() < 1e-12,
                    "{name} {index} at {t}: {got} != {want}"
                );
            }
        }
    }
}

#[test]
fn a_smooth_curve_is_the_monotone_cubic_worked_on_paper() {
    // The secants are 1 and 2, over 1 and 2 seconds. Their weights are 5 and 4, so the slope at the
    // key between them is 9 / (5/1 + 4/2) = 9/7. At the peak and at the ends it is 0.
    let scene = clip("keys.j.tx = ['smooth', [0, 0], [1, 1], [3, 5], [4, 2]]");
    // Half-way, a Hermite cubic is the mean of its ends plus (first slope - last) × seconds / 8.
    let slope = 9.0 / 7.0;
    for (seconds, want) in [
        (0.5, 0.5 - slope / 8.0),
        (2.0, 3.0 + slope / 4.0),
        (3.5, 3.5),
    ] {
        assert!((at(&scene, seconds) - want).abs() < 1e-12, "{seconds}");
    }
}

#[test]
fn a_smooth_curve_hits_its_keys_stays_between_them_and_has_no_corner() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..200 {
        let mut keys = vec![(0.0, f64::from(random.i8(-10..=10)))];
        for index in 0..6 {
            let value = if index == 5 {
                keys[0].1
            } else {
                random.i8(-10..=10).into()
            };
            keys.push((keys[index].0 + f64::from(random.u8(1..20)) / 8.0, value));
        }
        let list: Vec<String> = keys
            .iter()
            .map(|(time, value)| format!("[{time}, {value}]"))
            .collect();
        // ty has no limit to hide an overshoot.
        let scene = clip(&format!(
            "repeat = 'loop'\nkeys.j.ty = ['smooth', {}]",
            list.join(",")
        ));
        let at = |seconds: f64| scene.pose_at(seconds).values()[1];
        for &[(start, from), (end, to)] in keys.array_windows() {
            assert_eq!(at(end), to, "{keys:?}");
            let mut between =
                (1..40).map(|step| at(start + (end - start) * f64::from(step) / 40.0));
            assert!(
                between.all(|value| (from.min(to)..=from.max(to)).contains(&value)),
                "{keys:?}"
            );
            let bend = (at(end + 1e-6) - 2.0 * to + at(end - 1e-6)) / 1e-6;
            assert!(bend.abs() < 0.05, "{keys:?} at {end}: {bend}");
        }
    }
}

#[test]
fn a_cue_shifts_speeds_up_and_repeats_a_clip() {
    let members = "[clip.once]\nkeys.j.tx = [[0, 0], [2, 8]]
        [clip.looping]\nrepeat = 'loop'\nkeys.j.tx = [[0, 0], [2, 8]]
        [clip.adding]\nrelative.j.tx = [[0, 0], [1, 2]]";
    // How it is played, its last frame or its cycle, and some (seconds, value).
    type Case = (&'static str, Result<u64, u64>, &'static [(f64, f64)]);
    let cases: [Case; 9] = [
        (
            "together = [{ clip = 'looping', phase = 0.25 }]",
            Err(60),
            &[(0.0, 2.0), (1.0, 6.0), (1.75, 1.0)],
        ),
        (
            "together = [{ clip = 'looping', phase = -0.25 }]",
            Err(60),
            &[(0.0, 6.0)],
        ),
        (
            "together = [{ clip = 'looping', speed = 4 }]",
            Err(15),
            &[(0.25, 4.0), (100.125, 2.0)],
        ),
        (
            "together = [{ clip = 'looping', count = 2 }]",
            Ok(120),
            &[(2.0, 0.0), (3.0, 4.0), (4.0, 8.0), (9.0, 8.0)],
        ),
        (
            "together = [{ clip = 'once', speed = 0.5, start = 1 }]",
            Ok(150),
            &[(0.5, 0.0), (3.0, 4.0)],
        ),
        (
            "together = [{ clip = 'once', phase = 0.5 }]",
            Ok(60),
            &[(0.0, 4.0), (1.5, 2.0), (7.0, 4.0)],
        ),
        (
            "together = [{ clip = 'adding', count = 3 }]",
            Ok(90),
            &[(1.5, 3.0), (3.0, 6.0), (5.0, 6.0)],
        ),
        (
            "sequence = [{ clip = 'looping', speed = 2 }, 'adding']",
            Ok(60),
            &[(0.5, 4.0), (1.5, 9.0)],
        ),
        (
            "sequence = [{ count = 2, relative.j.tx = [[0, 0], [1, -1]] }, 'adding']",
            Ok(90),
            &[(2.5, -1.0)],
        ),
    ];
    for (text, length, samples) in cases {
        let scene = clip(&format!("{text}\n{members}"));
        assert_eq!(
            scene.clip().unwrap().last_frame().ok_or(scene.frames()),
            length,
            "{text}"
        );
        for &(seconds, want) in samples {
            assert!(
                (at(&scene, seconds) - want).abs() < 1e-9,
                "{text} at {seconds}: {}",
                at(&scene, seconds)
            );
        }
    }
}

#[test]
fn a_high_count_gives_what_as_many_steps_do() {
    let step = "[clip.s]\nrelative.j = { tx = [[0, 0], [1, 0.25]], ty = [[0, 0], [1, -3]] }";
    let counted = clip(&format!(
        "together = [{{ clip = 's', count = 70 }}]\n{step}"
    ));
    let listed = clip(&format!("sequence = [{}]\n{step}", "'s',".repeat(70)));
    assert_eq!(counted.pose_at(70.0).values(), [10.0, -210.0]);
    for seconds in (0..150).map(|half| f64::from(half) / 2.0) {
        assert_eq!(
            counted.pose_at(seconds).values(),
            listed.pose_at(seconds).values(),
            "{seconds}"
        );
    }
}

#[test]
fn each_repeat_of_a_cued_clip_completes_once() {
    let figure = rig(SLIDER).figure().clone();
    let slot = Slot::new(figure.find_node("j").unwrap(), 2.0).position(Vec3::ZERO, Vec3::X);
    let step = Clip::builder("step")
        .slot(slot.easing(Easing::Out))
        .build(&figure)
        .unwrap();
    let cue = Cue::at(1.0).speed(2.0).phase(0.5).count(3);
    let mut player = Player::new(Clip::builder("all").cue(step, cue).build(&figure).unwrap());
    let completed = (0..130).flat_map(|_| player.step(1));
    let heard: Vec<_> = completed
        .map(|own| format!("{} {}", own.name(), own.seconds()))
        .collect();
    assert_eq!(heard, ["step 1.5", "step 2.5", "step 3.5", "all 4"]);
}

#[test]
fn every_export_keeps_the_eased_motion() {
    let folder = tempfile::tempdir().unwrap();
    for (demo, node) in [("demo:lamp", "neck"), ("demo:dog", "front_left_paw")] {
        let scene = open(demo).unwrap().scene;
        for name in ["out.toml", "out.glb", "out.bvh", "out.npz"] {
            let path = folder.path().join(name);
            export::save(&scene, &path, &Default::default(), |_, _| {
                ControlFlow::Continue(())
            })
            .unwrap();
            let read = open(&path).unwrap().scene;
            for frame in 0..scene.frames() {
                let want = place(&scene, frame, node).to_array();
                assert_near(
                    place(&read, frame, node),
                    want,
                    &format!("{demo} {name} {frame}"),
                );
            }
        }
        let copy = open(folder.path().join("out.toml")).unwrap().scene;
        let [got, want] = [&copy, &scene].map(|scene| scene.pose_at(0.51).values().to_vec());
        assert_eq!(got, want, "a rig keeps the curves between the frames too");
    }
}

const DOOR: &str = "[composite.door]
joint.leaf = { at = [0, 1, 0], pivot = [2, 0, 0], rz = { rest = 90 }, shape = 'box', size = [4, 1, 1] }
part.knob = { parent = 'leaf', at = [-1, 0, 0] }
[use]
a = { composite = 'door' }
b = { composite = 'door', mirror = true }
[part]
sign = { parent = 'a_leaf', at = [0, 3, 0] }
other_sign = { parent = 'b_leaf', at = [0, 3, 0] }
";

#[test]
fn a_node_turns_its_shapes_and_children_about_its_pivot() {
    let scene = rig(DOOR);
    // A quarter turn about (2, 1) takes an offset (x, y) from there to (-y, x).
    for (node, want) in [
        ("a_leaf", [2.0, 1.0, 0.0]),
        ("a_knob", [2.0, -2.0, 0.0]),
        ("sign", [-1.0, -1.0, 0.0]),
        ("b_knob", [-2.0, -2.0, 0.0]),
        ("other_sign", [1.0, -1.0, 0.0]),
    ] {
        assert_near(place(&scene, 0, node), want, node);
    }
    let leaf = &scene.figure()[scene.figure().find_node("a_leaf").unwrap()];
    let shape = leaf.shapes()[0]
        .clone()
        .transformed(world(&scene, 0, "a_leaf"));
    assert_near(
        shape.bounds().unwrap().center(),
        [2.0, -1.0, 0.0],
        "the box",
    );
}

#[test]
fn the_calls_of_each_shape_multiply_to_the_matrix_that_draws_it() {
    let demos = crate::demos::NAMES.map(|name| open(format!("demo:{name}")).unwrap().scene);
    for scene in demos.into_iter().chain([rig(DOOR)]) {
        let (pose, mut count) = (scene.pose_at(0.3), 0);
        pose.trace_with_shapes(&mut MatrixStack::new(), |step| {
            if let (Call::Shape, Some(index)) = (step.call, step.shape) {
                let (.., mesh_to_node) = step.node.shapes()[index].meshes().next().unwrap();
                let want: Mat4 = pose.world_matrix(step.node.id()) * mesh_to_node;
                assert!(
                    step.stack.top().abs_diff_eq(want, 1e-4),
                    "{}",
                    step.node.name()
                );
                count += 1;
            }
        });
        let nodes = scene.figure().nodes().iter();
        assert_eq!(count, nodes.map(|node| node.shapes().len()).sum::<usize>());
    }
}

#[test]
fn a_camera_rides_and_rolls_with_its_node() {
    let scene = rig(
        "view = 'eye'\ncamera.eye = { parent = 'head', at = [0, 1, 5], target = [0, 1, 0] }
        joint.head = { tx = 'free', rz = 'free', shape = 'box' }
        clip.c.keys.head = { tx = [[0, 0], [1, 10]], rz = [[0, 0], [1, 90]] }",
    );
    let list = Shot::new(scene, View::default(), [64, 64])
        .unwrap()
        .draw_list(1.0);
    let eye_to_world = list.world_to_eye().inverse();
    assert_near(
        eye_to_world.transform_point3(Vec3::ZERO),
        [9.0, 0.0, 5.0],
        "the eye",
    );
    assert_near(
        eye_to_world.transform_vector3(Vec3::Y),
        [-1.0, 0.0, 0.0],
        "its up",
    );
}

#[test]
fn the_dogs_planted_paws_stay_put_and_the_lamp_flies_in_a_parabola() {
    let dog = crate::playing(open("demo:dog").unwrap().scene, "stroll");
    for (paw, lands) in [
        ("hind_left_paw", 36),
        ("front_left_paw", 9),
        ("hind_right_paw", 18),
        ("front_right_paw", 27),
    ] {
        for frame in lands..=lands + 24 {
            let slip = place(&dog, frame, paw) - place(&dog, lands, paw);
            assert!(
                slip.abs().cmplt(vec3(1e-4, 0.01, 0.015)).all(),
                "{paw} {frame}: {slip}"
            );
        }
    }
    let lamp = open("demo:lamp").unwrap().scene;
    let height = |frame| value(&lamp, frame, "base.ty");
    for frame in 13..27 {
        // It rises 0.8 in 7.5 frames, so gravity is 2 × 0.8 / 7.5² a frame.
        let acceleration = height(frame + 1) - 2.0 * height(frame) + height(frame - 1);
        assert!((acceleration + 1.6 / 56.25).abs() < 1e-9, "{frame}");
    }
    assert_eq!(value(&lamp, lamp.frames() - 1, "route.ry"), 360.0);
}

#[test]
fn mistakes_in_these_keys_are_refused_with_a_cure() {
    for (text, cure) in [
        ("clip.c.keys.j.tx = [[0, 0, 'inout']]", "in-out"),
        ("clip.c.keys.j.tx = [[0, 0, 1]]", "in-out"),
        ("clip.c.easing = 'in'", "\"ease\""),
        ("clip.c.together = [{ phase = 180 }]", "0.5"),
        ("clip.c.together = [{ speed = 0 }]", "above 0"),
        ("clip.c.sequence = [{ count = 1.5 }]", "whole number"),
        (
            "clip.c.together = [{ count = 1e6, together = [{ count = 1e6 }] }]",
            "loop it",
        ),
        ("light.l = { parent = 'k', at = [0, 0, 0] }", "j"),
        ("light.l = { at = [0, 1, 0], cone = 30 }", "target"),
        ("light.l = { at = [0, 1, 0], target = [0, 1, 0] }", "away"),
    ] {
        let error = load_beside(&format!("{SLIDER}{text}"), &[]).unwrap_err();
        assert!(
            error.line() == Some(2) && error.cure().contains(cure),
            "{text}: {error}"
        );
    }
}

#[test]
fn an_easing_that_reaches_no_key_and_a_counted_repeat_are_pointed_out() {
    let text =
        |line: &str| format!("{SLIDER}clip.a.keys.j.tx = [[0, 0], [1, 1]]\n[clip.b]\n{line}");
    let warnings = |line| load_beside(&text(line), &[]).unwrap().warnings;
    let unused = warnings("ease = 'in'\ntogether = ['a']");
    assert!(
        unused[0].to_string().contains("changes nothing"),
        "{unused:?}"
    );
    assert!(warnings("ease = 'in'\nsequence = [{ keys.j.tx = [[0, 0], [1, 1]] }]").is_empty());
    let error = load_beside(&text("repeat = 3"), &[]).unwrap_err();
    assert!(error.to_string().contains("count = 3"), "{error}");
}
