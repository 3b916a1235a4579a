//! BVH and CSV: they read back to the same places, and nothing spins when they are resampled.

use manikin::glam::{Mat4, Quat, Vec3};

use crate::figures::{AWKWARD, assert_same, capture, position, whole, worlds};
use crate::support::Scratch;

/// The numbers of a BVH's or a CSV's rows.
fn rows(text: &str) -> Vec<Vec<f64>> {
    let row = |line: &str| {
        line.split([' ', ','])
            .map(|cell| cell.parse().ok())
            .collect()
    };
    text.lines().filter_map(row).collect()
}

#[test]
fn any_figure_keeps_its_positions_in_bvh_and_is_told_what_is_lost() {
    let scratch = Scratch::new();
    scratch.write("rig.toml", AWKWARD);
    let run = scratch.ok(&["export", "rig.toml", "-o", "rig.bvh"]);
    for lost in [
        "shapes",
        "limits",
        "follows",
        "scale",
        "other clips",
        "z is up",
    ] {
        assert!(run.stderr.contains(lost), "{lost}: {}", run.stderr);
    }
    let mut want = worlds(&scratch, &["rig.toml", "--frames=all"]);
    assert_same(
        &worlds(&scratch, &["rig.bvh", "--frames=all"]),
        &want,
        position,
    );
    for pair in rows(&scratch.read("rig.bvh")).windows(2) {
        let steps = pair[0].iter().zip(&pair[1]).map(|(a, b)| (a - b).abs());
        assert!(steps.fold(0.0, f64::max) < 90.0, "a jump in {pair:?}");
    }

    scratch.ok(&["export", "rig.toml", "-o", "half.bvh", "--scale=0.5"]);
    for matrix in want.iter_mut().flat_map(|world| world.values_mut()) {
        *matrix = Mat4::from_scale(Vec3::splat(0.5)) * *matrix;
    }
    assert_same(
        &worlds(&scratch, &["half.bvh", "--frames=all"]),
        &want,
        position,
    );
}

#[test]
fn a_bvh_exported_again_keeps_its_channels_and_values() {
    let scratch = Scratch::new();
    let take = capture(25.0, &[[1.5, -100.123456, 3.0], [20.0, 30.0, -40.0]]);
    scratch.write("take.bvh", &take);
    let run = scratch.ok(&["export", "take.bvh", "-o", "again.bvh"]);
    assert_eq!(run.stderr, "");
    assert_eq!(scratch.read("again.bvh").replace('\t', ""), take);
}

#[test]
fn a_table_reads_back_and_its_names_stay_text() {
    let scratch = Scratch::new();
    scratch.write("rig.toml", AWKWARD);
    scratch.write("radians.toml", format!("angles = \"radians\"\n{AWKWARD}"));
    for (rig, last_turn) in [("rig.toml", 360.0), ("radians.toml", std::f64::consts::TAU)] {
        scratch.ok(&["export", rig, "-o", "moves.csv"]);
        let table = scratch.read("moves.csv");
        let header = table.lines().next().unwrap();
        assert!(
            header.starts_with(r#"time,base.tx,base.rz,"'=arm, ""левая"" {.rz","#),
            "{header}"
        );
        assert!(header.ends_with(",'-wrist.1.hinge"), "{header}");
        assert!((rows(&table)[30][2] - last_turn).abs() < 1e-9);
        let got = worlds(
            &scratch,
            &[rig, "moves.csv", "--clip=moves", "--frames=all"],
        );
        assert_same(&got, &worlds(&scratch, &[rig, "--frames=all"]), whole);
    }
}

#[test]
fn frames_trim_and_fps_resamples_at_the_same_speed() {
    let scratch = Scratch::new();
    let turns: Vec<[f64; 3]> = (0..25).map(|frame| [f64::from(frame), 0.0, 0.0]).collect();
    scratch.write("take.bvh", capture(120.0, &turns));
    let cases: [(&[&str], &str, f64); 4] = [
        (&["--frames=3-9"], "3-9", 120.0),
        (&["--frames=2-20x5"], "2-17x5", 24.0),
        (&["--fps=30"], "0-24x4", 30.0),
        (&["--frames=1-9", "--fps=60"], "1-9x2", 60.0),
    ];
    for (flags, frames, fps) in cases {
        let want = worlds(&scratch, &["take.bvh", "--frames", frames]);
        for files in [
            &["out.bvh"][..],
            &["out.toml"],
            &["take.bvh", "--clip=out", "out.csv"],
        ] {
            scratch.ok(&[&["export", "take.bvh", "-o", files[files.len() - 1]], flags].concat());
            assert_same(
                &worlds(&scratch, &[files, &["--frames=all"]].concat()),
                &want,
                whole,
            );
            let rate = scratch.json(&[&["info", "--json"], files].concat())["fps"].as_f64();
            assert!(
                (rate.unwrap() - fps).abs() < 1e-3,
                "{files:?} {flags:?}: {rate:?}"
            );
        }
    }
}

#[test]
fn recorded_angles_that_wrap_or_flip_do_not_spin() {
    let scratch = Scratch::new();
    // Each is a turn of 4 degrees in all: through 180, and over the pole.
    let cases = [
        [[178.0, 0.0, 0.0], [-178.0, 0.0, 0.0]],
        [[10.0, 88.0, 20.0], [-170.0, 88.0, -160.0]],
    ];
    for turns in cases {
        scratch.write("take.bvh", capture(30.0, &turns));
        for (out, files) in [
            ("out.bvh", &["out.bvh"][..]),
            ("out.csv", &["take.bvh", "out.csv", "--clip=out"]),
        ] {
            scratch.ok(&["export", "take.bvh", "-o", out, "--fps=120"]);
            let worlds = worlds(&scratch, &[files, &["--frames=all"]].concat());
            assert_eq!(worlds.len(), 5);
            for pair in worlds.windows(2) {
                let [from, to] = [0, 1].map(|frame| Quat::from_mat4(&pair[frame]["hip"]));
                let degrees = from.angle_between(to).to_degrees();
                assert!(
                    (degrees - 1.0).abs() < 0.1,
                    "{turns:?}: a step of {degrees}"
                );
            }
            for pair in rows(&scratch.read(out)).windows(2) {
                assert!(
                    pair[0]
                        .iter()
                        .zip(&pair[1])
                        .all(|(a, b)| (a - b).abs() < 1.1),
                    "{pair:?}"
                );
            }
        }
    }
}

#[test]
fn a_refused_export_leaves_every_file_as_it_was() {
    let scratch = Scratch::new();
    let take = capture(30.0, &[[0.0; 3]; 2]);
    scratch.write("take.bvh", &take);
    let cases: [(&[&str], i32, &str); 6] = [
        (
            &["-o", "./take.bvh", "--fps=10"],
            1,
            "one of the files that were read",
        ),
        (&["-o", "out.fbx"], 2, "glb, bvh, npz, csv, toml"),
        (&["-o", "out.csv", "--scale=2"], 2, "--scale"),
        (&["-o", "out.glb", "--frames=0-2"], 1, "0-1"),
        (&["-o", "out.glb", "--fps=1e9"], 1, "rate"),
        (&["-o", "nowhere/out.glb"], 1, "cannot write"),
    ];
    for (flags, code, says) in cases {
        let run = scratch.run(&[&["export", "take.bvh"], flags].concat());
        assert_eq!(run.code, Some(code), "{flags:?}");
        assert!(run.stderr.contains(says), "{flags:?}: {}", run.stderr);
    }
    assert_eq!(scratch.root().read_dir().unwrap().count(), 1);
    assert_eq!(scratch.read("take.bvh"), take);
}
