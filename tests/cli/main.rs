//! `info`, `matrices` and `trace`, and the flags and exit codes that all commands share.
#![cfg(feature = "cli")]

#[path = "../support/mod.rs"]
mod support;

use std::io::Read;
use std::process::Stdio;

use manikin::glam::{Vec3, vec3};
use serde_json::json;
use support::{Scratch, world};

//  base (tx) - "up.per" (rz) - lower (rz) - hand
//                            \ twin (rz, follows "up.per")
const ARM: &str = "
joint.base.tx = [0, 5]
joint.'up.per' = { parent = 'base', rz = [-90, 90] }
joint.lower = { parent = 'up.per', at = [1, 0, 0], rz = [0, 150] }
joint.twin = { parent = 'up.per', channels = [{ name = 'rz', follow = ['up.per', 'rz'] }] }
part.hand = { parent = 'lower', at = [1, 0, 0], shape = 'box' }
clip.slide.keys.base.tx = [[0, 0], [1, 3]]
";

fn arm() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("arm.toml", ARM);
    scratch
}

#[test]
fn posing_flags_put_the_hand_where_paper_says() {
    let cases: [(&[&str], Vec3); 6] = [
        (&["--frame", "10"], vec3(3.0, 0.0, 0.0)),
        (&["--frame", "10", "--set", "base=4"], vec3(6.0, 0.0, 0.0)),
        (&["--set", "up.per=200"], vec3(0.0, 2.0, 0.0)),
        (
            &["--set", "up.per.rz=-1.5707963rad", "--set", "lower.rz=90"],
            vec3(1.0, -1.0, 0.0),
        ),
        (
            &["--set", "lower=10", "--set", "lower=90"],
            vec3(1.0, 1.0, 0.0),
        ),
        (&["--reach", "hand=1.2,0.9,0"], vec3(1.2, 0.9, 0.0)),
    ];
    for (flags, want) in cases {
        let got = world(
            &arm().json(&[&["matrices", "arm.toml"], flags].concat()),
            "hand",
        )
        .w_axis
        .truncate();
        assert!(got.abs_diff_eq(want, 1e-4), "{flags:?}: {got}");
    }
    assert!(
        arm()
            .ok(&["info", "arm.toml", "--reach", "hand=2,0,3"])
            .stderr
            .contains("distance left 3.000")
    );
}

#[test]
fn refused_input_exits_with_1_and_a_wrong_call_with_2() {
    let cases = [
        ("--frame=31", 1, "0-30"),
        ("--frames=20-40", 1, "0-30"),
        ("--frames=31-", 1, "0-30"),
        ("--clip=slid", 1, "\"slide\""),
        ("--set=lowr=1", 1, "\"lower\""),
        ("--set=lower.rx=1", 1, "lower.rz"),
        ("--set=twin=1", 1, "follows"),
        ("--set=base=1rad", 1, "no angle"),
        ("--hide=foot*", 1, "foot"),
        ("absent.bvh", 1, "absent.bvh"),
        ("--set=lower", 2, "knee.rx=30"),
        ("--set=lower=nan", 2, "finite"),
        ("--frames=9-3", 2, "10-99"),
        ("--frames=0-9x0", 2, "10-99"),
        ("--reach=hand=1,2", 2, "three"),
        ("--up=w", 2, "-z"),
    ];
    for (argument, code, says) in cases {
        let run = arm().run(&["matrices", "arm.toml", argument]);
        assert!(
            run.code == Some(code) && run.stderr.contains(says) && run.stdout.is_empty(),
            "{argument}: {run:?}"
        );
    }
}

#[test]
fn info_describes_the_pose_that_is_asked_for() {
    let info = arm().json(&["info", "arm.toml", "--frame", "10", "--json"]);
    assert_eq!(
        [&info["frames"], &info["fps"], &info["endless"]],
        [&json!(31), &json!(30.0), &json!(false)]
    );
    assert_eq!(info["bounds"], json!([[2.5, -0.5, -0.5], [3.5, 0.5, 0.5]]));
    let slide = json!({"name": "tx", "motion": "translate", "axis": [1.0, 0.0, 0.0], "min": 0.0, "max": 5.0, "rest": 0.0, "value": 1.0, "follows": null});
    assert_eq!(info["nodes"][0]["channels"][0], slide);
    for (flags, is_shown) in [
        (["--hide=lower", "--json"], false),
        (["--hide=h*d", "--json"], false),
        (["--hide=twin", "--json"], true),
    ] {
        assert_eq!(
            arm().json(&[&["info", "arm.toml"], &flags[..]].concat())["bounds"].is_array(),
            is_shown,
            "{flags:?}"
        );
    }
    assert!(
        arm()
            .ok(&["info", "arm.toml"])
            .stdout
            .contains("    joint lower  rz 0..150\n      part hand\n")
    );
}

#[test]
fn matrices_prints_the_frames_in_order_and_names_as_text() {
    let scratch = Scratch::new();
    scratch.write(
        "a.toml",
        "fps = 1\njoint.'=a,\"б\"'.tx = 'free'\nclip.c.sweep.'=a,\"б\"'.tx = 1",
    );
    let csv = scratch
        .ok(&["matrices", "a.toml", "--frames", "0-99999x3", "--csv"])
        .stdout;
    assert!(
        csv.starts_with("frame,time,\"'=a,\"\"б\"\".x\","),
        "{}",
        &csv[..60]
    );
    assert!(
        csv.lines().skip(1).eq((0..100_000)
            .step_by(3)
            .map(|frame| format!("{frame},{frame}.0,{frame}.0,0.0,0.0")))
    );
    assert_eq!(
        scratch.json(&["matrices", "a.toml"])["nodes"][0]["name"],
        "=a,\"б\""
    );
}

#[test]
fn an_open_range_runs_to_the_end_and_a_star_picks_nodes() {
    let csv = arm()
        .ok(&[
            "matrices", "arm.toml", "--frames", "15-x15", "--node", "b*", "--csv",
        ])
        .stdout;
    assert_eq!(
        csv,
        "frame,time,base.x,base.y,base.z\n15,0.5,1.5,0.0,0.0\n30,1.0,3.0,0.0,0.0\n"
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let scratch = Scratch::new();
    let mut command = scratch.command(&["matrices", "demo:robot", "--frames", "0-9999999"]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn trace_keeps_the_calls_that_place_a_node() {
    let text = arm()
        .ok(&["trace", "arm.toml", "--node", "lower", "--set", "lower=30"])
        .stdout;
    let calls: Vec<&str> = text.lines().map(|line| line[..50].trim_end()).collect();
    let want = [
        "push",
        "  translate(0, 0, 0)",
        "  push",
        "    rotate(0, 0, 0, 1)",
        "    push",
        "      translate(1, 0, 0)",
        "      rotate(30, 0, 0, 1)",
        "      draw",
    ];
    assert_eq!(calls, want);
}

#[test]
fn trace_lists_a_shapes_own_calls_between_a_push_and_a_pop() {
    let scratch = Scratch::new();
    let rig = "part.a.shapes = [{ shape = 'box', at = [0, 1, 0], size = [2, 3, 4] }]\npart.b.parent = 'a'";
    scratch.write("rig.toml", rig);
    let trace = scratch.json(&["trace", "rig.toml", "--shapes", "--json"]);
    let calls = trace["calls"].as_array().unwrap();
    let of_shape = calls.iter().filter(|call| call["shape"] == 0);
    let names: Vec<_> = of_shape
        .map(|call| call["call"].as_str().unwrap())
        .collect();
    assert_eq!(names, ["push", "translate", "scale", "shape", "pop"]);
    let corner =
        |call: usize| support::matrix(&calls[call]["world"]).transform_point3([1.0; 3].into());
    assert_eq!(
        [5, 8].map(|call| corner(call).to_array()),
        [[2.0, 4.0, 4.0], [1.0; 3]]
    );
    let code = scratch
        .ok(&["trace", "rig.toml", "--shapes", "--gl"])
        .stdout;
    assert!(code.contains("draw_shape(\"a\", 0, \"box\");"), "{code}");
}

#[test]
fn trace_as_c_is_balanced_and_warns_past_a_depth_of_32() {
    let scratch = Scratch::new();
    let chain: String = (1..32)
        .map(|link| format!("part.p{link}.parent = 'p{}'\n", link - 1))
        .collect();
    scratch.write(
        "chain.toml",
        format!(
            "[part]\n'*/ \"x\"' = {{}}\np0 = {{}}\n{}",
            chain.replace("part.", "")
        ),
    );
    for (node, warns) in [("p30", false), ("p31", true), ("*/ \"x\"", false)] {
        let run = scratch.ok(&["trace", "chain.toml", "--gl", "--node", node]);
        assert_eq!(
            run.stdout.matches("glPushMatrix").count(),
            run.stdout.matches("glPopMatrix").count()
        );
        assert!(run.stdout.contains(&format!("draw({node:?});")));
        assert_eq!(run.stderr.contains("32"), warns, "{node}");
    }
}

#[test]
fn compared_figures_share_one_clock() {
    let scratch = arm();
    scratch.write("fast.toml", format!("fps = 60\n{ARM}"));
    let hand = |name: &str, flags: &[&str]| {
        let frame = scratch.json(
            &[
                &["matrices", "arm.toml", "fast.toml", "--frame", "20"],
                flags,
            ]
            .concat(),
        );
        world(&frame, &format!("{name}/hand")).w_axis.truncate()
    };
    for name in ["arm", "fast"] {
        assert!(
            hand(name, &["--overlaid"]).abs_diff_eq(vec3(3.0, 0.0, 0.0), 1e-5),
            "{name}"
        );
    }
    assert!(hand("fast", &[]).x > hand("arm", &[]).x + 1.0);
}

#[test]
fn it_has_a_version_examples_and_completions() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.ok(&["--version"]).stdout.trim(),
        concat!("manikin ", env!("CARGO_PKG_VERSION"))
    );
    for command in ["info", "matrices", "trace", "render", "export", "check"] {
        assert!(
            scratch
                .ok(&[command, "--help"])
                .stdout
                .contains(&format!("  manikin {command} ")),
            "{command}"
        );
    }
    assert!(
        scratch
            .ok(&["completions", "bash"])
            .stdout
            .contains("--source-fps")
    );
}
