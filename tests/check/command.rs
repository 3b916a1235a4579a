//! The command: folders, exit codes, JSON, and the commands that it prints.

use serde_json::{Value, json};

use crate::support::Scratch;
use crate::walker::{STYLES, bvh};

fn clean() -> String {
    bvh(STYLES[0], |_, _| {})
}

/// The forearm has a spike at frame 40.
fn faulty() -> String {
    bvh(STYLES[0], |frame, row| {
        row.joint("Forearm").z = if frame == 40 { 60.0 } else { 0.0 }
    })
}

fn miscounted() -> String {
    clean().replace("Frames: 120", "Frames: 7")
}

#[test]
fn errors_fail_and_the_rest_fails_only_when_strict() {
    let scratch = Scratch::new();
    // The text, the lines that it gets, and the exit codes without and with --strict.
    let cases = [
        (clean(), 0, [0, 0]),
        (faulty(), 1, [0, 1]),
        (miscounted(), 1, [0, 1]),
        ("HIERARCHY".to_owned(), 1, [1, 1]),
    ];
    for (text, lines, codes) in cases {
        scratch.write("take.bvh", text);
        let runs = [
            scratch.run(&["check", "take.bvh"]),
            scratch.run(&["check", "take.bvh", "--strict"]),
        ];
        assert_eq!(runs[0].stdout.lines().count(), lines, "{runs:?}");
        assert_eq!(runs.map(|run| run.code), codes.map(Some));
    }
    scratch.write("empty/notes.txt", "");
    for path in ["empty", "absent"] {
        assert_eq!(scratch.run(&["check", path]).code, Some(1), "{path}");
    }
}

#[test]
fn a_folder_is_reported_in_order_and_a_bad_file_stops_nothing() {
    let scratch = Scratch::new();
    scratch.write("takes/a.bvh", "HIERARCHY\nROOT a\n{\nOFFSET 1 2\n}");
    scratch.write("takes/b.bvh", clean());
    scratch.write("takes/day 2/c.bvh", faulty());
    let robot = r#"<robot name="r"><link name="a"><visual><geometry><mesh filename="gone.stl"/></geometry></visual></link></robot>"#;
    scratch.write("takes/robot.urdf", robot);

    let run = scratch.run(&["check", "takes"]);
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert_eq!(lines.len(), 3, "{run:?}");
    assert!(lines[0].starts_with("takes/a.bvh:4: error: "), "{run:?}");
    let want = "takes/day 2/c.bvh: frame 40: jump: Forearm jumps by 60.0 degrees and back at frame 41; \
        see: manikin 'takes/day 2/c.bvh' --frame 40";
    assert_eq!(lines[1], want);
    assert!(
        lines[2].contains("warning") && lines[2].contains("gone.stl"),
        "{run:?}"
    );
    assert_eq!(
        run.stderr,
        "checked 4 figures: 1 error, 1 warning, 1 finding\n"
    );

    let report: Value =
        serde_json::from_str(&scratch.run(&["check", "takes", "--json"]).stdout).unwrap();
    let jump = &report["findings"][1];
    let got = json!([
        report["figures"],
        jump["severity"],
        jump["kind"],
        jump["file"],
        jump["node"],
        jump["frame"]
    ]);
    assert_eq!(
        got,
        json!([4, "finding", "jump", "takes/day 2/c.bvh", "Forearm", 40])
    );
}

#[test]
fn the_demos_are_quiet() {
    let demos = [
        "robot", "arm", "planets", "android", "cube", "gymnast", "lamp", "dog",
    ]
    .map(|name| format!("demo:{name}"));
    let args: Vec<&str> = ["check", "--strict"]
        .into_iter()
        .chain(demos.iter().map(String::as_str))
        .collect();
    assert_eq!(Scratch::new().ok(&args).stdout, "");
}

/// Runs the command at the end of `line` in a shell, with `matrices` in place of the window.
#[cfg(unix)]
fn follow(scratch: &Scratch, line: &str) -> Value {
    let (_, command) = line.rsplit_once("; see: ").unwrap();
    let output = std::process::Command::new("bash")
        .args([
            "-c",
            &format!("manikin() {{ \"$0\" matrices \"$@\"; }}; {command}"),
            env!("CARGO_BIN_EXE_manikin"),
        ])
        .current_dir(scratch.root())
        .output()
        .unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{command}: {output:?}"))
}

#[test]
#[cfg(unix)]
fn the_printed_command_survives_a_shell_whatever_the_names() {
    let names = [
        "-n.bvh",
        "it's \"a\", b.bvh",
        "$HOME `pwd` *.bvh",
        "=1+1.bvh",
        "~.bvh",
        "歩く.bvh",
        "two\nlines'\\.bvh",
        "info",
    ];
    for name in names {
        let scratch = Scratch::new();
        scratch.write(name, faulty().replace("Forearm", "-=\"腕\", 'x'"));
        let stdout = scratch.ok(&["check", "--source-fps=20", "--", name]).stdout;
        assert!(
            stdout.lines().count() == 1 && stdout.contains("-=\"腕\", 'x' jumps"),
            "{stdout}"
        );
        let opened = follow(&scratch, stdout.trim_end());
        assert_eq!(
            json!([opened["frame"], opened["time"]]),
            json!([40, 2.0]),
            "{name}"
        );
    }
}

#[test]
#[cfg(unix)]
fn every_clip_of_a_rig_is_checked_and_the_command_names_it() {
    let scratch = Scratch::new();
    let rig = "[joint.lid]\nrx = 'free'\n[clip.calm]\nkeys.lid.rx = [[2, 0]]\n\
        [clip.\"-it's odd\"]\nkeys.lid.rx = [[1, 0], [1, 90], [2, 90]]";
    scratch.write("rig.toml", rig);
    let stdout = scratch.ok(&["check", "rig.toml"]).stdout;
    assert!(
        stdout.starts_with("rig.toml: clip -it's odd: frame 30: jump: lid"),
        "{stdout}"
    );
    let lid = crate::support::world(&follow(&scratch, stdout.trim_end()), "lid");
    assert_eq!(lid.y_axis.z, 1.0);
}
