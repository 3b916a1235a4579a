//! What the rules find, and what they tolerate, at any unit, rate and up axis.

use manikin::check::{Fault, inspect};
use manikin::format::{LoadOptions, load};
use manikin::glam::{DVec3, dvec3};

use crate::support::Scratch;
use crate::walker::{Row, STYLES, bvh};

/// Each finding's fault, node and frame.
fn findings(files: &[(&str, &str)]) -> Vec<(Fault, String, u64)> {
    let scratch = Scratch::new();
    let paths: Vec<_> = files
        .iter()
        .map(|(name, text)| scratch.write(name, text))
        .collect();
    let scene = load(&paths, &LoadOptions::default()).unwrap().scene;
    let found = inspect(scene.figure(), scene.clip().unwrap()).into_iter();
    found
        .map(|each| {
            (
                each.fault,
                scene.figure()[each.node].name().to_owned(),
                each.frame,
            )
        })
        .collect()
}

/// From 0 before `start` to 1 at `end`.
fn rising(row: &Row, start: f64, end: f64) -> f64 {
    ((row.seconds - start) / (end - start)).clamp(0.0, 1.0)
}

fn when(condition: bool) -> f64 {
    f64::from(u8::from(condition))
}

#[test]
fn what_clean_takes_do_is_not_reported() {
    type Edit = fn(u64, &mut Row);
    let cases: [(&str, Edit); 12] = [
        ("a plain walk", |_, _| {}),
        ("a calibration pose first", |frame, row| {
            if frame == 0 {
                row.straighten();
                row.hips = DVec3::ZERO
            }
        }),
        ("a wrap at 180", |_, row| {
            row.joint("Chest").y = (row.seconds * 200.0 + 180.0) % 360.0 - 180.0
        }),
        ("an Euler flip", |frame, row| {
            *row.joint("Arm") += DVec3::splat(180.0) * when(frame > 40)
        }),
        ("a noisy thumb", |frame, row| {
            row.joint("Thumb").z = 35.0 * when(frame % 17 == 0)
        }),
        ("a fast punch", |_, row| {
            row.joint("Forearm").x -= 100.0 * rising(row, 1.0, 1.15)
        }),
        ("a leap", |_, row| {
            row.hips.y += (0.4 - 4.9 * (row.seconds - 2.0).powi(2)).max(0.0)
        }),
        ("a flip", |_, row| {
            row.hips.y += (0.8 - 4.9 * (row.seconds - 2.0).powi(2)).max(0.0);
            row.joint("Hips").x = 360.0 * rising(row, 1.7, 2.3);
        }),
        ("stairs, downwards", |_, row| {
            row.hips.y += 0.5 - 0.5 * rising(row, 2.5, 3.3)
        }),
        ("a floor below the origin", |_, row| row.hips.y -= 0.88),
        ("a treadmill", |_, row| row.hips.z = 0.0),
        ("being dragged, lying", |_, row| {
            row.straighten();
            row.joint("Hips").x = -90.0;
            row.hips.y = 0.08
        }),
    ];
    for style in STYLES {
        for (name, edit) in cases {
            assert_eq!(
                findings(&[("take.bvh", &bvh(style, edit))]),
                [],
                "{name}, {style:?}"
            );
        }
    }
}

#[test]
fn a_jump_is_found_once_on_the_frame_that_it_lands_on() {
    type Shift = fn(&mut Row, f64);
    let shifts: [(&str, Shift); 5] = [
        ("Forearm", |row, by| row.joint("Forearm").z += 40.0 * by),
        ("Head", |row, by| row.joint("Head").y += 180.0 * by),
        ("Thumb", |row, by| row.joint("Thumb").x += 120.0 * by),
        ("Hips", |row, by| row.hips += dvec3(0.3, 0.0, -0.1) * by),
        ("Chest", |row, by| {
            row.joint("Chest").x += 90.0 * by;
            row.joint("Head").x += 50.0 * by
        }),
    ];
    for style in STYLES {
        let last = (4.0 * style.fps) as u64 - 1;
        for (joint, shift) in shifts {
            for frames in [37..=37, 37..=38, 37..=last, 2..=2, last..=last] {
                let take = bvh(style, |frame, row| {
                    shift(row, when(frames.contains(&frame)))
                });
                let want = (Fault::Jump, joint.to_owned(), *frames.start());
                assert_eq!(
                    findings(&[("take.bvh", &take)]),
                    [want],
                    "{frames:?}, {style:?}"
                );
            }
        }
    }
}

#[test]
fn sunk_and_sliding_feet_are_found_once_where_they_begin() {
    type Edit = fn(&mut Row);
    // The fault, and the seconds within which it must be said to begin.
    let cases: [(Fault, [f64; 2], Edit); 6] = [
        (Fault::Floor, [1.0, 1.0], |row| {
            row.hips.y -= 0.2 * when((1.0..2.0).contains(&row.seconds))
        }),
        (Fault::Floor, [1.0, 1.0], |row| {
            row.hips.y -= 0.3 * when(row.seconds >= 1.0)
        }),
        (Fault::Floor, [1.1, 1.25], |row| {
            row.hips.y -= 0.2 * (rising(row, 1.0, 1.5) - rising(row, 2.0, 2.5))
        }),
        (Fault::Floor, [1.0, 1.0], |row| {
            row.hips.y -= 0.88 + 0.2 * when((1.0..2.0).contains(&row.seconds))
        }),
        (Fault::Slide, [1.0, 1.05], |row| {
            row.hips.x += 0.4 * rising(row, 1.0, 2.0)
        }),
        (Fault::Slide, [1.15, 1.22], |row| {
            row.hips.z += 0.2 * rising(row, 1.15, 1.4)
        }),
    ];
    for style in STYLES {
        for (case, (fault, [from, to], edit)) in cases.into_iter().enumerate() {
            let found = findings(&[("take.bvh", &bvh(style, |_, row| edit(row)))]);
            let is_right = matches!(&found[..], [(got, node, frame)]
                if *got == fault && node.ends_with("Foot") && (from..=to).contains(&(*frame as f64 / style.fps)));
            assert!(is_right, "case {case}, {style:?}: {found:?}");
        }
    }
}

const SKELETON: &str = ":root\norder TX TY TZ RX RY RZ\naxis XYZ\nposition 0 0 0\norientation 0 0 0\n:bonedata\n\
    begin\nname arm\ndirection 1 0 0\nlength 5\naxis 0 0 0 XYZ\ndof rx ry rz\nlimits (-60 90)\n(-90 90)\n(-90 90)\nend\n\
    :hierarchy\nbegin\nroot arm\nend\n";

#[test]
fn a_performer_s_limits_have_leeway_and_apply_to_the_rotation() {
    type Angles = fn(f64) -> [f64; 3];
    let cases: [(Angles, Option<u64>); 6] = [
        (|frame| [(frame - 60.0).max(0.0) + 37.0, 0.0, 0.0], None),
        (|_| [110.0, 0.0, 0.0], None),
        (|frame| [10.0 + 360.0 * when(frame > 50.0), 0.0, 0.0], None),
        (|_| [190.0, 170.0, 200.0], None),
        (
            |frame| [0.0, 0.0, 2.0 * (frame - 60.0).abs().min(50.0) - 111.0],
            Some(55),
        ),
        (
            |frame| [130.0 * when((40.0..60.0).contains(&frame)), 0.0, 0.0],
            Some(40),
        ),
    ];
    for (case, (angles, want)) in cases.into_iter().enumerate() {
        let row = |frame: u8| {
            let [x, y, z] = angles(frame.into());
            format!("{frame}\nroot 0 0 0 0 0 0\narm {x} {y} {z}\n")
        };
        let motion = ":DEGREES\n".to_owned() + &(0..120).map(row).collect::<String>();
        let want = Vec::from_iter(want.map(|frame| (Fault::Limit, "arm".to_owned(), frame)));
        assert_eq!(
            findings(&[("a.asf", SKELETON), ("a.amc", &motion)]),
            want,
            "case {case}"
        );
    }
}

#[test]
fn a_robot_s_limits_are_exact() {
    let robot = r#"<robot name="r"><link name="a"/><link name="b"/><joint name="elbow" type="revolute">
        <parent link="a"/><child link="b"/><limit lower="-1" upper="1"/></joint></robot>"#;
    for (peak, want) in [
        (1.0, vec![]),
        (1.01, vec![(Fault::Limit, "elbow".to_owned(), 1)]),
    ] {
        let table = format!("time,elbow\n0,0\n1,{peak}\n2,0\n");
        assert_eq!(findings(&[("r.urdf", robot), ("moves.csv", &table)]), want);
    }
}

#[test]
fn a_joint_s_rotation_is_judged_apart_from_its_scale_and_translation() {
    let step = |degrees: u32| format!("rz = [[0, 0], [1, 0], [1, {degrees}], [2, {degrees}]]");
    // The joint's channels, their keys, and whether it jumps.
    let cases = [
        ("'rz', 'sy'", "sy = [[0, 1], [2, -1.01]]".to_owned(), false),
        ("'rz', 'sy'", format!("sy = [[0, 0]], {}", step(80)), true),
        ("'rz', 'tx'", format!("tx = [[0, 5]], {}", step(10)), false),
        ("'tx', 'rz'", format!("tx = [[0, 5]], {}", step(80)), true),
    ];
    for (channels, keys, jumps) in cases {
        let rig = format!(
            "joint.j.channels = [{channels}]\npart.tip = {{ parent = 'j', at = [0, 1, 0] }}\nclip.c.keys.j = {{ {keys} }}"
        );
        assert_eq!(
            findings(&[("rig.toml", &rig)]),
            Vec::from_iter(jumps.then(|| (Fault::Jump, "j".to_owned(), 30))),
            "{rig}"
        );
    }
}
