//! The shortcuts that keep large jobs linear change no result. `tests/benches` measures their cost.

use manikin::{Channel, Clip, Figure, Node, Player, Repeat, Slot, Sweep, glam::Vec3};

use crate::support::world;
use crate::{Scratch, assert_says};

#[test]
fn a_long_sequence_gives_what_its_steps_give_one_by_one() {
    let mut figure = Figure::builder();
    let joint = figure.add(
        Node::joint("a")
            .channel(Channel::tx().with_limits(-9.0, 9.0))
            .channel(Channel::ty()),
    );
    let figure = figure.build().unwrap();
    let [limited, free] = ["a.tx", "a.ty"].map(|name| figure.find_channel(name).unwrap());
    let mut random = fastrand::Rng::with_seed(3);
    let moves: Vec<(bool, f64)> = (0..300)
        .map(|index| {
            (
                index > 150 && random.u8(..20) == 0,
                f64::from(random.i8(-4..=4)),
            )
        })
        .collect();
    let step = |&(is_absolute, value): &(bool, f64)| {
        let (step, keys) = (Clip::builder("step"), [(0.0, 0.0), (0.1, value)]);
        let step = if is_absolute {
            step.slot(Slot::new(joint, 0.1).position(None, Vec3::new(1.0, 1.0, 0.0) * value as f32))
        } else {
            step.relative_keys(limited, keys).relative_keys(free, keys)
        };
        step.build(&figure).unwrap()
    };
    // The sweeps below it give the sequence other values to start from on each frame.
    let clip = Clip::builder("all")
        .sweep(limited, Sweep::new(0.01))
        .sweep(free, Sweep::new(0.01))
        .sequence(moves.iter().map(step))
        .repeat(Repeat::Once)
        .build(&figure)
        .unwrap();
    let mut pose = figure.rest_pose();
    for done in 0..300 {
        let start = 0.03 * done as f64;
        let replay = |limit: f64| {
            moves[..done]
                .iter()
                .fold(start, |sum, &(is_absolute, value)| {
                    if is_absolute {
                        value
                    } else {
                        (sum + value).clamp(-limit, limit)
                    }
                })
        };
        clip.apply(3 * done as u64, &mut pose);
        assert!(
            (pose.get(limited) - replay(9.0)).abs() + (pose.get(free) - replay(1e9)).abs() < 1e-9,
            "after {done} steps"
        );
    }
    let mut player = Player::new(clip);
    assert_eq!((0..1000).map(|_| player.step(1).len()).sum::<usize>(), 300);
}

#[test]
fn a_tour_is_keyed_only_where_a_joint_moves() {
    let scratch = Scratch::new();
    let size = |joints: usize| {
        let joint = |index| {
            format!(
                "<link name='l{index}'/><joint name='j{index}' type='revolute'><parent link='base'/><child link='l{index}'/><limit lower='-1' upper='1'/></joint>"
            )
        };
        scratch.write(
            "r.urdf",
            format!(
                "<robot><link name='base'/>{}</robot>",
                (0..joints).map(joint).collect::<String>()
            ),
        );
        scratch.line_ok("export r.urdf -o r.glb");
        scratch.path("r.glb").metadata().unwrap().len()
    };
    let (small, large) = (size(20), size(200));
    assert!(large < 11 * small, "{small} bytes, then {large}");

    // Each joint takes 80 frames: 20 up to its limit of 1 radian, 40 down, and 20 back.
    let glb = gltf::Gltf::open(scratch.path("r.glb")).unwrap();
    let channel = glb
        .animations()
        .next()
        .unwrap()
        .channels()
        .find(|channel| channel.target().node().name() == Some("j7"))
        .unwrap();
    let reader = channel.reader(|_| glb.blob.as_deref());
    let frames: Vec<u32> = reader
        .read_inputs()
        .unwrap()
        .map(|time| (time * 30.0).round() as u32)
        .collect();
    assert_eq!(
        frames,
        [0].into_iter()
            .chain(560..=640)
            .chain([16_000])
            .collect::<Vec<_>>()
    );
    let Some(gltf::animation::util::ReadOutputs::Rotations(turns)) = reader.read_outputs() else {
        panic!("it turns")
    };
    assert!((turns.into_f32().nth(21).unwrap()[0] - 0.5f32.sin()).abs() < 1e-6);
}

#[test]
fn long_rows_are_read_as_short_ones_are() {
    let scratch = Scratch::new();
    let rows: String = (0..20_000)
        .map(|row| format!("  [{row}, -1.5e0], # {row}\n"))
        .collect();
    let rig = format!(
        "joint.a.channels = ['tx', 'ty']\n[clip.c]\nrecording.channels = ['a.tx', 'a.ty']\nrecording.rows = [\n{rows}]\n"
    );
    scratch.write("rig.toml", &rig);
    assert_eq!(
        world(&scratch.line_json("matrices rig.toml --frame 1999"), "a")
            .w_axis
            .truncate(),
        Vec3::new(1999.0, -1.5, 0.0)
    );
    for (wrong, says) in [
        ("[700 1]", "comma"),
        ("[700]", "1 values for 2 channels"),
        ("[700, 1.2.3]", "1.2.3"),
        ("[700, 'x']", "needs a number"),
    ] {
        scratch.write("rig.toml", rig.replace("[700, -1.5e0]", wrong));
        assert_says(
            &scratch.line("info rig.toml").stderr,
            &["rig.toml:705:", says],
        );
    }
    // The keys of a joint that is called "rows" look the same.
    scratch.write(
        "rig.toml",
        format!("joint.rows.tx = 'free'\nclip.c.keys.rows = [\n{rows}]"),
    );
    assert_eq!(
        world(&scratch.line_json("matrices rig.toml"), "rows")
            .w_axis
            .x,
        -1.5
    );
}
