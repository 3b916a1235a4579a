//! Building and reading clips, and playing them on another figure.

use manikin::glam::Vec3;
use manikin::{Blend, Channel, Clip, Figure, Graft, Node, Recording, Scene, Sweep};

use crate::load;

/// A figure with a root of this name for each of `names`, which turns about Z.
fn hinges(names: &[&str]) -> Figure {
    let mut figure = Figure::builder();
    for name in names {
        figure.add(Node::joint(name).channel(Channel::rz()));
    }
    figure.build().unwrap()
}

#[test]
fn a_program_can_record_a_clip() {
    let figure = hinges(&["a", "b"]);
    let [a, b] = ["a", "b"].map(|name| figure.find_channel(name).unwrap());
    let rows = Recording::new([b, a], [0.0, 1.0, 360.0, 2.0, 360.0, 4.0]).unwrap();
    let cases = [
        (rows.clone(), 3, [1.5, 0.0]),
        (rows.clone().with_blend(Blend::Linear), 3, [1.5, 180.0]),
        (rows.with_times([0.0, 2.0, 3.0]), 4, [1.25, 90.0]),
    ];
    for (recording, frames, want) in cases {
        let clip = Clip::builder("c")
            .fps(1.0)
            .recording(recording)
            .build(&figure)
            .unwrap();
        let mut pose = figure.rest_pose();
        clip.apply_at(0.5, &mut pose);
        assert_eq!((clip.frames(), pose.values()), (frames, &want[..]));
    }
}

#[test]
fn a_bad_recording_is_refused() {
    let figure = hinges(&["a"]);
    let (a, foreign) = (
        figure.find_channel("a").unwrap(),
        hinges(&["a", "b"]).find_channel("b").unwrap(),
    );
    let timed = |times: &[f64]| Recording::new([a], [1.0, 2.0]).map(|rows| rows.with_times(times));
    let cases = [
        (Recording::new([a], []), "0 values"),
        (Recording::new([], [1.0]), "0 channels"),
        (Recording::new([a, foreign], [1.0; 3]), "3 values"),
        (Recording::new([a], [1.0, f64::NAN]), "row 1, column 0"),
        (Recording::new([a, a], [1.0; 2]), "twice"),
        (Recording::new([foreign], [1.0]), "not in this figure"),
        (timed(&[0.0]), "1 times for 2 rows"),
        (timed(&[1.0, 0.0]), "fall"),
    ];
    for (recording, says) in cases {
        let error = recording
            .and_then(|rows| Clip::builder("c").recording(rows).build(&figure))
            .unwrap_err();
        assert!(
            error.cause().contains(says) && !error.cure().is_empty(),
            "{says}: {error}"
        );
    }
}

#[test]
fn keys_are_read_with_the_ids_of_the_figure_that_plays_them() {
    let rig = "joint.first.rx = 'free'\nuse.left.composite = 'leg'\n[composite.leg]\njoint.knee = { rx = 'free', ty = 'free' }
clip.kick = { keys.knee.rx = [[0, 'current'], [1, 45]], relative.knee.ty = [[0, 2]] }";
    let scene = load(&[("rig.toml", rig)]);
    let keys: Vec<_> = scene.clip().unwrap().keys().collect();
    let described = keys.iter().map(|keys| {
        (
            scene.figure().channel_name(keys.channel()),
            keys.points().last().copied(),
            keys.starts_from_current(),
            keys.is_relative(),
        )
    });
    assert_eq!(
        described.collect::<Vec<_>>(),
        [
            ("left_knee.rx".into(), Some((1.0, 45.0)), true, false),
            ("left_knee.ty".into(), Some((0.0, 2.0)), false, true)
        ]
    );
}

/// Moves a, b, c and d to 1, 2, 3 and 4 at frame 1, each in another way.
fn clip_of_every_kind(figure: &Figure) -> Clip {
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| figure.find_channel(name).unwrap());
    let recorded =
        Clip::builder("recorded").recording(Recording::new([c], [0.0, 3.0, 0.0]).unwrap());
    let step = Clip::builder("step").keys(d, [(0.0, 4.0)]);
    Clip::builder("all")
        .keys(a, [(0.0, 1.0)])
        .sweep(b, Sweep::new(2.0))
        .together(recorded.build(figure).unwrap(), 0.0)
        .sequence([step.build(figure).unwrap()])
        .build(figure)
        .unwrap()
}

#[test]
fn another_figure_s_clip_moves_the_channels_of_the_same_names() {
    let clip = clip_of_every_kind(&hinges(&["a", "b", "c", "d", "unmoved"]));
    let other = hinges(&["d", "extra", "c", "b", "a"]);
    let nested = Clip::builder("outer")
        .together(clip.clone(), 0.0)
        .build(&other)
        .unwrap();
    for clip in [clip, nested] {
        let mut scene = Scene::new(other.clone());
        scene.add_clip(clip);
        assert_eq!(scene.pose(1).values(), [4.0, 0.0, 3.0, 2.0, 1.0]);
    }
}

#[test]
fn a_clip_that_does_not_fit_is_refused() {
    let clip = clip_of_every_kind(&hinges(&["a", "b", "c", "d"]));
    let mut scene = Scene::new(hinges(&["a", "b", "x", "d"]));
    let error = scene.try_add_clip(clip.clone()).unwrap_err();
    assert!(error.cause().contains("c.rz"), "{error}");
    assert_eq!(scene.clips().len(), 0);
    assert!(
        Clip::builder("outer")
            .sequence([clip])
            .build(scene.figure())
            .is_err()
    );
}

#[test]
#[should_panic(expected = "a.rz, which is not in this figure")]
fn add_clip_does_not_play_a_clip_that_does_not_fit() {
    Scene::new(hinges(&["w", "x", "y", "z"]))
        .add_clip(clip_of_every_kind(&hinges(&["a", "b", "c", "d"])));
}

#[test]
fn a_grafted_limb_brings_its_clip_and_can_be_mirrored() {
    let wing = load(&[(
        "wing.toml",
        "joint.root.rz = 'free'\npart.tip = { parent = 'root', at = [2, 0, 0] }\nclip.lift.keys.root = [[0, 0], [1, 90]]",
    )]);
    let mut bird = Figure::builder();
    bird.add(Node::joint("body").at(Vec3::Z).channel(Channel::tx()));
    for (prefix, mirrored) in [("left_", false), ("right_", true)] {
        bird.graft(
            Graft::new(wing.figure(), prefix)
                .parent("body")
                .mirrored(mirrored),
        )
        .unwrap();
    }
    let mut scene = Scene::new(bird.build().unwrap());
    scene.add_clip(
        wing.clip()
            .unwrap()
            .grafted(scene.figure(), "right_")
            .unwrap(),
    );
    assert_eq!(scene.clip().unwrap().name(), "right_lift");

    let tips = scene.figure().find_nodes("*_tip").unwrap();
    for (frame, want) in [
        (0, [[2.0, 0.0, 1.0], [-2.0, 0.0, 1.0]]),
        (30, [[2.0, 0.0, 1.0], [0.0, 2.0, 1.0]]),
    ] {
        let places = tips.iter().map(|&tip| {
            scene
                .pose(frame)
                .world_matrix(tip)
                .w_axis
                .truncate()
                .to_array()
        });
        assert_eq!(places.collect::<Vec<_>>(), want, "frame {frame}");
    }
}
