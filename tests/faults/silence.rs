//! What is ignored, clamped or dropped is said, and a check passes nothing over.

use manikin::glam::Vec3;

use crate::support::world;
use crate::{Scratch, assert_says, load, text};

/// The rows of a CSV table below its header.
fn rows(table: &str) -> Vec<Vec<f64>> {
    table
        .lines()
        .skip(1)
        .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect())
        .collect()
}

#[test]
fn a_quaternion_turns_an_origin() {
    let frame = Scratch::of("robots").line_json("matrices u_quat.urdf");
    assert!(
        world(&frame, "b")
            .transform_point3(Vec3::X)
            .abs_diff_eq(Vec3::new(0.0, 1.0, 1.0), 1e-6)
    );
}

#[test]
fn each_likely_mistake_gets_a_warning_that_names_it() {
    let cases: [(&str, &[&[&str]]); 6] = [
        (
            "robots/typos-pass/attribute.urdf",
            &[&[":5:", "\"xzy\"", "\"xyz\"?"], &["\"ryp\"", "\"rpy\"?"]],
        ),
        (
            "robots/typos-pass/element.urdf",
            &[&["<orign>", "<origin>?"], &["<axsi>", "<axis>?"]],
        ),
        ("robots/frozen-joints/r.urdf", &[&["\"j\" cannot move"]]),
        ("rigs/rowmajor.toml", &[&[":3:", "transposed"]]),
        (
            "rigs/overlimit.toml",
            &[&[":6:", "90 is past the limit of a.rx", "stops at 45"]],
        ),
        (
            "rigs/mirror-at.toml",
            &[
                &["\"fl\" and \"fr\"", "same place", "[-0.25, -0.15, 0.6]"],
                &["\"bl\" and \"br\""],
            ],
        ),
    ];
    for (name, wanted) in cases {
        let warnings = load(name).warnings;
        assert_eq!(warnings.len(), wanted.len(), "{warnings:?}");
        warnings
            .iter()
            .zip(wanted)
            .for_each(|(warning, parts)| assert_says(&warning.to_string(), parts));
    }
}

#[test]
fn whatever_a_rig_clamps_gets_a_warning() {
    let scratch = Scratch::new();
    for extra in [
        "clip.c.slot.a = { seconds = 1, rotation = [50, 0, 0] }",
        "clip.c.sweep.a.rx = { step = 1, max = 50 }",
        "joint.b.rx = { max = 45, rest = 50 }",
    ] {
        scratch.write("rig.toml", format!("joint.a.rx = [-45, 45]\n{extra}"));
        assert_says(
            &scratch.line_ok("info rig.toml").stderr,
            &["rig.toml:2:", "50", "45"],
        );
    }
}

#[test]
fn a_machines_limits_are_exact_on_a_free_base_and_on_frame_0() {
    let scratch = Scratch::of("robots/limit-hidden-by-free-base");
    scratch.write("start.csv", "j,base.rx\n1.1,0\n0,2\n0,2\n0,2\n0,2\n0,2\n");
    // 1.15, 1.4 and 1.1 radians, against a limit of 1.
    for (log, degrees) in [("over", "8.59"), ("over23", "22.9"), ("start", "5.73")] {
        let run = scratch.line(&format!("check free.toml {log}.csv --strict"));
        assert_eq!(run.code, Some(1));
        assert_says(
            &run.stdout,
            &[&format!(
                "limit: j breaks its angle limit of 57.2958 by up to {degrees} degrees"
            )],
        );
    }
}

#[test]
fn every_logged_row_is_checked_and_kept() {
    let scratch = Scratch::of("robots/uneven-rows");
    scratch.write(
        "twice.csv",
        text("robots/uneven-rows/log.csv").replace("0.35,", "0.4,"),
    );
    for (log, time) in [("log.csv", "0.35"), ("twice.csv", "0.4")] {
        let run = scratch.line(&format!("check arm.urdf {log} --strict"));
        assert_eq!(run.code, Some(1));
        assert_says(
            &run.stdout,
            &[
                "by up to 28.6 degrees",
                &format!("the row at {time} s"),
                &format!("--time {time}"),
            ],
        );
        scratch.line_ok(&format!("export arm.urdf {log} -o out.csv"));
        assert_eq!(rows(&scratch.read("out.csv")), rows(&scratch.read(log)));
    }
    assert_says(
        &scratch.line_ok("export arm.urdf log.csv -o out.bvh").stderr,
        &["rows that lie between two frames"],
    );
    scratch.line_ok("export arm.urdf log.csv -o out.glb");
    let glb = gltf::Gltf::open(scratch.path("out.glb")).unwrap();
    let channel = glb.animations().next().unwrap().channels().next().unwrap();
    assert!(
        channel
            .reader(|_| glb.blob.as_deref())
            .read_inputs()
            .unwrap()
            .any(|time| time == 0.35)
    );
}

#[test]
fn rows_that_come_in_bursts_make_about_as_many_frames() {
    let scratch = Scratch::of("robots/uneven-rows");
    let row = |index: u32| {
        format!(
            "{:.5},{}\n",
            f64::from(index / 3) / 10.0 + f64::from(index % 3) * 2e-5,
            f64::from(index) / 1800.0
        )
    };
    scratch.write(
        "bursts.csv",
        "time,j\n".to_owned() + &(0..1800).map(row).collect::<String>(),
    );
    let info = scratch.line_json("info arm.urdf bursts.csv --json");
    assert_eq!(
        (info["fps"].as_f64(), info["frames"].as_u64()),
        (Some(30.0), Some(1799))
    );
    scratch.line_ok("export arm.urdf bursts.csv -o out.csv");
    assert_eq!(rows(&scratch.read("out.csv")).len(), 1800);

    // Six long bursts, a second apart.
    let row = |index: u32| {
        format!(
            "{:.5},0\n",
            f64::from(index / 300) + f64::from(index % 300) * 2e-5
        )
    };
    scratch.write(
        "long.csv",
        "time,j\n".to_owned() + &(0..1800).map(row).collect::<String>(),
    );
    let frames = scratch.line_json("info arm.urdf long.csv --json")["frames"]
        .as_u64()
        .unwrap();
    assert!(frames.abs_diff(1800) < 10, "{frames}");
}

#[test]
fn two_logs_overlaid_are_two_robots() {
    let frame = Scratch::of("robots/two-logs-overlaid")
        .line_json("matrices arm.urdf cmd.csv meas.csv --overlaid --time 1");
    for (name, radians) in [("cmd/b", 1f32), ("meas/b", 0.5)] {
        assert!(
            (world(&frame, name).x_axis.y - radians.sin()).abs() < 1e-6,
            "{name}"
        );
    }
}

#[test]
fn overlaid_logs_keep_their_shared_clock() {
    let scratch = Scratch::of("robots/two-logs-overlaid");
    let joint = scratch.read("cmd.csv").lines().next().unwrap().to_owned();
    // Both turn by a quarter of a radian each second, and the second log starts a second later.
    scratch.write(
        "early.csv",
        format!("{joint}\n1700000000,0\n1700000001,0.25\n1700000002,0.5\n1700000003,0.75"),
    );
    scratch.write(
        "late.csv",
        format!("{joint}\n1700000001,0.25\n1700000002,0.5\n1700000003,0.75"),
    );
    let frame = scratch.line_json("matrices arm.urdf late.csv early.csv --overlaid --time 2");
    for name in ["early/b", "late/b"] {
        assert!(
            (world(&frame, name).x_axis.y - 0.5f32.sin()).abs() < 1e-6,
            "{name}"
        );
    }
}

#[test]
fn a_correction_leaves_a_recording_past_its_limit() {
    let scratch = Scratch::new();
    scratch.write("rig.toml", "joint.a.tx = [0, 2]\n[clip.c]\nfps = 1\nrecording = { channels = ['a.tx'], rows = [[3], [3], [3], [1]] }\nrelative.a.tx = [[0, 0], [1, -0.5], [2, 1], [3, 5]]");
    for (frame, wanted) in [3.0, 2.5, 3.0, 2.0].into_iter().enumerate() {
        let matrices = scratch.line_json(&format!("matrices rig.toml --frame {frame}"));
        assert_eq!(world(&matrices, "a").w_axis.x, wanted, "at {frame}");
    }
}

#[test]
fn what_another_format_would_mean_is_named_in_a_urdf() {
    let scratch = Scratch::new();
    let cases = [
        ("<axis>0 1 0</axis>", "text inside <axis>"),
        ("<origin pos='0 0 1'/>", "\"xyz\"?"),
        ("<pose/>", "<origin>?"),
        ("<origin/><origin/>", "second <origin>"),
    ];
    for (inside, says) in cases {
        scratch.write("r.urdf", format!("<robot name='r'><link name='a'/><link name='b'/><joint name='j' type='continuous'><parent link='a'/><child link='b'/>{inside}</joint></robot>"));
        assert_says(&scratch.line_ok("info r.urdf").stderr, &[says]);
    }
}

#[test]
fn overlaid_leaves_the_clips_of_a_rig_as_they_are() {
    let scratch = Scratch::of("robots/two-logs-overlaid");
    let rig = "use.arm = { file = ['arm.urdf', 'cmd.csv', 'meas.csv'], prefix = '' }\nclip.c.together = ['meas']";
    scratch.write("a.toml", rig);
    scratch.write("b.toml", rig);
    let frame = scratch.line_json("matrices a.toml b.toml --overlaid --time 1");
    assert!((world(&frame, "a/b").x_axis.y - 0.5f32.sin()).abs() < 1e-6);
}

#[test]
fn a_search_finds_a_rig_however_its_tables_are_written() {
    let scratch = Scratch::new();
    let rigs = [
        "joint.a.rx = [9, 1]",
        "[use.x]\nfile = 'absent.bvh'",
        "part = { a = { shape = 'blob' } }",
        "[ 'joint' . a ]\nrx = 1",
    ];
    for (index, rig) in rigs.iter().enumerate() {
        scratch.write(&format!("d/{index}.toml"), rig);
    }
    scratch.write(
        "d/Cargo.toml",
        "[package]\nname = 'x'\n[dependencies]\nclip.workspace = true",
    );
    assert_says(
        &scratch.line("check d --strict").stderr,
        &["checked 4 figures: 4 errors"],
    );
}

#[test]
#[cfg(unix)]
fn a_check_gives_its_verdict_when_nothing_reads_its_output() {
    let scratch = Scratch::of("rigs");
    for flag in ["--strict", "--json"] {
        let run = scratch.bash(&format!(
            "{{ sleep 0.3; $M check . {flag}; echo $? >&2; }} | true"
        ));
        assert!(run.stderr.ends_with("\n1\n"), "{}", run.stderr);
    }
}

#[test]
fn a_motion_that_states_its_rate_has_it() {
    assert_eq!(load("captures/amc-rate/a_1.amc").scene.fps(), 60.0);
    assert_eq!(
        Scratch::of("captures/amc-rate").line_json("info a_1.amc --source-fps 25 --json")["fps"],
        25.0
    );
}

#[test]
fn bvh_to_bvh_copies_the_numbers_and_other_exports_unwrap() {
    let scratch = Scratch::of("captures");
    let motion = |name: &str| {
        scratch
            .read(name)
            .lines()
            .skip_while(|line| !line.starts_with("Frame Time"))
            .skip(1)
            .collect::<Vec<_>>()
            .join("\n")
    };
    scratch.line_ok("export export-changes-values.bvh -o same.bvh");
    assert_eq!(motion("same.bvh"), motion("export-changes-values.bvh"));
    scratch.line_ok("export export-changes-values.bvh -o out.csv");
    assert_eq!(rows(&scratch.read("out.csv"))[3][6], 185.0);
    scratch.line_ok("export export-changes-values.bvh -o faster.bvh --fps 60");
    assert_says(&motion("faster.bvh"), &[" 190"]);
}

#[test]
fn no_name_reaches_the_terminal_as_a_command() {
    let scratch = Scratch::new();
    let rig = r#"joint."a\u001b[2J\u009b".channels = [{ name = "b\u001b", rotate = [1, 0, 0], max = 1 }]
        camera."c\u001b".at = [0, 0, 5]
        clip."d\u001b".keys."a\u001b[2J\u009b" = [[0, 5]]"#;
    scratch.write("e\x1b.toml", rig);
    scratch.write("bad\x1b.toml", "part.a.parent = \"x\\u001b\"\n");
    scratch.write("raw\x1b.bvh", "HIERARCHY\n\x1b[2J\n");
    for line in [
        "info e\x1b.toml",
        "trace e\x1b.toml",
        "trace e\x1b.toml --gl",
        "info e\x1b.toml --clip x",
        "info bad\x1b.toml",
        "info raw\x1b.bvh",
        "check .",
    ] {
        let run = scratch.line(line);
        let shown = run.stdout + &run.stderr;
        assert!(!shown.contains(['\x1b', '\u{9b}']), "{line:?}: {shown:?}");
        assert!(
            shown.contains("\\u{1b}") || shown.contains('␛'),
            "{line:?}: {shown:?}"
        );
    }
}
