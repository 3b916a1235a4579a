//! What value a clip gives on each frame, and how many frames it has.

use manikin::glam::{Vec3, vec3};
use manikin::{Channel, Clip, ClipBuilder, Figure, Node, Repeat, Slot, Sweep};

use crate::{Dials, clip, ramp};

#[test]
fn keys_are_linear_hold_their_ends_and_jump_at_equal_times() {
    let dials = Dials::new();
    let keys = [(0.5, 10.0), (1.5, 370.0), (1.5, -20.0), (2.0, -10.0)];
    let clip = dials.build(clip("a").keys(dials.wheel, keys));
    let values = [
        (0, 10.0),
        (5, 10.0),
        (10, 190.0),
        (14, 334.0),
        (15, -20.0),
        (20, -10.0),
        (999, -10.0),
        (6, 46.0),
    ];
    dials.expect(&clip, dials.wheel, &values);
}

#[test]
fn keys_are_clamped_after_interpolation() {
    let dials = Dials::new();
    let clip = dials.build(ramp("a", dials.hinge, 1.0, 100.0));
    dials.expect(&clip, dials.hinge, &[(4, 40.0), (5, 45.0), (10, 45.0)]);
}

#[test]
fn what_a_clip_does_not_move_goes_to_rest() {
    let dials = Dials::new();
    let mut pose = dials.figure.rest_pose();
    pose.set(dials.lift, 9.0);
    dials
        .build(ramp("a", dials.wheel, 1.0, 100.0))
        .apply_at(0.25, &mut pose);
    assert_eq!(pose.values(), [25.0, 0.0, 0.0, 2.0]);
}

#[test]
fn sweeps_reflect_at_each_limit_and_otherwise_keep_going() {
    let dials = Dials::new();
    let part = Sweep::new(-4.0).between(0.0, 10.0).starting_at(6.0);
    let cases = [
        (
            dials.hinge,
            Sweep::new(10.0),
            [
                (4, 40.0),
                (5, 40.0),
                (12, -30.0),
                (13, -20.0),
                (1_000_003, -20.0),
            ],
        ),
        (
            dials.hinge,
            part,
            [(0, 6.0), (1, 2.0), (2, 2.0), (4, 10.0), (1_000_003, 6.0)],
        ),
        (
            dials.hinge,
            Sweep::new(10.0).between(-900.0, 900.0),
            [(0, 0.0), (4, 40.0), (5, 40.0), (12, -30.0), (15, 0.0)],
        ),
        (
            dials.wheel,
            Sweep::new(7.0),
            [
                (0, 0.0),
                (1, 7.0),
                (52, 364.0),
                (100, 700.0),
                (1_000_003, 7_000_021.0),
            ],
        ),
        (
            dials.lift,
            Sweep::new(-1.5),
            [(0, 2.0), (1, 0.5), (2, 1.0), (3, 2.5), (100, 148.0)],
        ),
    ];
    for (channel, sweep, values) in cases {
        dials.expect(
            &dials.build(clip("a").sweep(channel, sweep)),
            channel,
            &values,
        );
    }
}

#[test]
fn at_a_boundary_the_next_cycle_has_begun() {
    let dials = Dials::new();
    // 0.3 is not 3 times 0.1 in binary, so these boundaries need the slack.
    let cases = [
        (
            Repeat::Once,
            [
                (2, 20.0),
                (3, 30.0),
                (4, 30.0),
                (9, 30.0),
                (1_000_003, 30.0),
            ],
        ),
        (
            Repeat::Loop,
            [
                (2, 20.0),
                (3, 0.0),
                (9, 0.0),
                (1_000_002, 0.0),
                (1_000_003, 10.0),
            ],
        ),
        (
            Repeat::Bounce,
            [
                (3, 30.0),
                (4, 20.0),
                (6, 0.0),
                (1_000_002, 0.0),
                (1_000_003, 10.0),
            ],
        ),
    ];
    for (repeat, values) in cases {
        let clip = dials.build(ramp("a", dials.wheel, 0.1 + 0.2, 30.0).repeat(repeat));
        dials.expect(&clip, dials.wheel, &values);
    }
}

#[test]
fn finished_steps_hold_and_later_ones_touch_nothing() {
    let dials = Dials::new();
    let steps = [
        ramp("turn", dials.wheel, 1.0, 100.0),
        ramp("rise", dials.lift, 1.0, 10.0),
        ramp("again", dials.wheel, 0.5, 5.0),
    ];
    let clip = dials.build(clip("all").sequence(steps.map(|step| dials.build(step))));
    dials.expect(
        &clip,
        dials.wheel,
        &[(5, 50.0), (19, 100.0), (20, 0.0), (25, 5.0)],
    );
    dials.expect(
        &clip,
        dials.lift,
        &[(9, 2.0), (10, 0.0), (15, 5.0), (25, 10.0)],
    );
    assert_eq!(clip.last_frame(), Some(25));
}

#[test]
fn an_endless_step_plays_one_cycle_and_holds_its_end() {
    let dials = Dials::new();
    let slide = |repeat| ramp("slide", dials.slide, 1.0, 10.0).repeat(repeat);
    // The step, the frames of its cycle, and the value that it leaves.
    let cases = [
        (slide(Repeat::Loop), 10, 10.0),
        (slide(Repeat::Bounce), 20, 0.0),
        (clip("sweep").sweep(dials.slide, Sweep::new(3.0)), 10, 30.0),
        (
            clip("wrapped").together(dials.build(slide(Repeat::Loop)), 0.0),
            10,
            10.0,
        ),
    ];
    for (step, cycle, end) in cases {
        let steps = [step, ramp("next", dials.wheel, 1.0, 10.0)].map(|step| dials.build(step));
        let clip = dials.build(clip("all").sequence(steps));
        dials.expect(&clip, dials.slide, &[(cycle, end), (cycle + 7, end)]);
        dials.expect(&clip, dials.wheel, &[(cycle + 7, 7.0)]);
        assert_eq!(clip.last_frame(), Some(cycle + 10));
    }
}

#[test]
fn members_play_together_on_their_own_cycles_and_the_later_wins() {
    let dials = Dials::new();
    let spin = dials.build(ramp("spin", dials.wheel, 0.4, 4.0).repeat(Repeat::Loop));
    let late = dials.build(ramp("late", dials.lift, 1.0, 10.0));
    let clip = dials.build(
        ramp("all", dials.lift, 2.0, 200.0)
            .together(spin, 0.0)
            .together(late, 1.5),
    );
    dials.expect(&clip, dials.wheel, &[(3, 3.0), (4, 0.0), (1_000_003, 3.0)]);
    dials.expect(
        &clip,
        dials.lift,
        &[(14, 140.0), (15, 0.0), (20, 5.0), (99, 10.0)],
    );
}

#[test]
fn relative_keys_count_from_where_the_previous_step_ended() {
    let dials = Dials::new();
    let stride = dials.build(clip("stride").relative_keys(dials.lift, [(0.0, 0.0), (1.0, 10.0)]));
    let clip = dials.build(clip("walk").sequence(vec![stride; 3]).repeat(Repeat::Loop));
    dials.expect(
        &clip,
        dials.lift,
        &[(0, 2.0), (15, 17.0), (29, 31.0), (30, 2.0)],
    );
}

#[test]
fn a_length_is_rounded_up_so_the_last_frame_holds_the_end() {
    let dials = Dials::new();
    for (seconds, frames) in [
        (0.0, 1),
        (1.0, 11),
        (1.01, 12),
        (0.1 + 0.2, 4),
        (1.0 + 5e-8, 11),
        (1.0 + 2e-7, 12),
    ] {
        let clip = dials.build(ramp("a", dials.wheel, seconds, 77.0));
        assert_eq!(
            (clip.frames(), clip.is_endless()),
            (frames, false),
            "{seconds}"
        );
        dials.expect(&clip, dials.wheel, &[(frames - 1, 77.0)]);
    }
}

#[test]
fn an_endless_clip_has_the_fewest_frames_that_bring_it_back() {
    let dials = Dials::new();
    let cycle = |seconds| ramp("a", dials.wheel, seconds, 1.0).repeat(Repeat::Loop);
    let pair = |a, b| {
        clip("both")
            .together(dials.build(cycle(a)), 0.0)
            .together(dials.build(cycle(b)), 0.0)
    };
    let sweep = |channel, step| clip("a").sweep(channel, Sweep::new(step));
    // The clip, its frames, and whether it is then back at its start.
    let cases = [
        (cycle(0.7), 7, true),
        (cycle(0.25), 5, true),
        (cycle(0.7).repeat(Repeat::Bounce), 14, true),
        (cycle(100.0), 1000, true),
        (cycle(0.0), 1, true),
        (pair(0.4, 0.6), 12, true),
        (pair(12.0, 20.0), 600, true),
        (pair(7.0, 9.0), 90, false),
        (sweep(dials.hinge, 10.0), 15, true),
        (sweep(dials.hinge, 4.0), 75, true),
        (sweep(dials.wheel, -10.0), 36, true),
        (sweep(dials.wheel, 0.0), 1, true),
        (sweep(dials.slide, 0.5), 10, false),
        (cycle(0.6).sweep(dials.hinge, Sweep::new(10.0)), 30, true),
    ];
    for (case, (clip, frames, closes)) in cases.into_iter().enumerate() {
        let clip = dials.build(clip);
        assert_eq!(
            (clip.frames(), clip.closes(), clip.last_frame()),
            (frames, closes, None),
            "case {case}"
        );
    }
}

#[test]
fn a_refusal_says_why() {
    let dials = Dials::new();
    let keys = |keys: &[(f64, f64)]| clip("a").keys(dials.wheel, keys.to_vec());
    let nest = |times, copies| {
        let wrap = |inner: ClipBuilder, _| clip("outer").sequence(vec![dials.build(inner); copies]);
        (0..times).fold(keys(&[(0.0, 1.0)]), wrap)
    };
    let cases = [
        (keys(&[]), "empty list"),
        (keys(&[(1.0, 0.0), (0.5, 0.0)]), "fall from 1 to 0.5"),
        (keys(&[(-1.0, 0.0)]), "the time -1"),
        (keys(&[(f64::NAN, 0.0)]), "the time NaN"),
        (keys(&[(0.0, 1e39)]), "not finite"),
        (keys(&[(1e300, 0.0)]), "2^31 frames"),
        (clip("a").fps(0.0), "frames a second"),
        (
            clip("a").sweep(dials.wheel, Sweep::new(f64::NAN)),
            "not finite",
        ),
        (
            clip("a").sweep(dials.wheel, Sweep::new(1e-30)),
            "2^31 frames",
        ),
        (
            clip("a").sweep(dials.wheel, Sweep::new(1.0).between(2.0, 1.0)),
            "min 2 above max 1",
        ),
        (
            clip("a").together(dials.build(clip("b")), -1.0),
            "start of \"b\"",
        ),
        (nest(20, 2), "1,000,000 steps"),
        (nest(1024, 1), "1,024 clips"),
    ];
    for (clip, says) in cases {
        let error = clip.build(&dials.figure).unwrap_err().to_string();
        assert!(error.contains(says), "{error} lacks {says}");
    }
    dials.expect(&dials.build(nest(1023, 1)), dials.wheel, &[(0, 1.0)]);
    assert!(
        keys(&[(0.0, 1.0)])
            .build(&Figure::builder().build().unwrap())
            .is_err()
    );
}

#[test]
fn a_clip_moves_a_follower_only_through_its_leader() {
    let mut gears = Figure::builder();
    gears.add(Node::joint("big").channel(Channel::rz()));
    gears.add(Node::joint("small").channel(Channel::rz().following("big", "rz", -3.0, 0.0)));
    let gears = gears.build().unwrap();
    let turn = |name| ramp("turn", gears.find_channel(name).unwrap(), 1.0, 10.0).build(&gears);
    assert!(
        turn("small")
            .unwrap_err()
            .to_string()
            .contains("move big.rz")
    );
    let mut pose = gears.rest_pose();
    turn("big").unwrap().apply(5, &mut pose);
    assert_eq!(pose.values(), [5.0, -15.0]);
}

#[test]
fn slots_chain_and_land_exactly_on_their_ends() {
    let channels = [Channel::tx(), Channel::ty(), Channel::rz(), Channel::sx()];
    let mut figure = Figure::builder();
    let cube = figure.add(
        channels
            .into_iter()
            .fold(Node::joint("cube"), |node, channel| node.channel(channel)),
    );
    let figure = figure.build().unwrap();
    let build = |slot| Clip::builder("slot").slot(slot).build(&figure);
    let first = Slot::new(cube, 1.0)
        .position(Vec3::X, vec3(3.0, 4.0, 0.0))
        .rotation(None, Vec3::Z * 360.0);
    let second = Slot::new(cube, 0.77)
        .position(None, vec3(0.1, 4.0, 0.0))
        .scale(None, vec3(0.3, 1.0, 1.0));
    let chain = clip("chain").sequence([first, second].map(|slot| build(slot).unwrap()));
    let (chain, mut pose) = (chain.build(&figure).unwrap(), figure.rest_pose());
    let cases = [
        (0, [1.0, 0.0, 0.0, 1.0]),
        (5, [2.0, 2.0, 180.0, 1.0]),
        (10, [3.0, 4.0, 360.0, 1.0]),
        (18, [0.1f32, 4.0, 360.0, 0.3]),
    ];
    for (frame, values) in cases {
        chain.apply(frame, &mut pose);
        assert_eq!(pose.values(), values.map(f64::from), "frame {frame}");
    }
    assert_eq!(chain.last_frame(), Some(18));
    let error = build(Slot::new(cube, 1.0).position(None, Vec3::Z)).unwrap_err();
    assert!(error.to_string().contains("cube.tz"), "{error}");
}
