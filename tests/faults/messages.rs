//! An error says what will really help.

use crate::{Scratch, assert_says};

#[test]
fn a_first_rigs_mistakes_get_their_own_cures() {
    let scratch = Scratch::of("");
    scratch.write("quoted.toml", "[part.a]\nat = ['pi / 2', 0, 0]");
    let cases: [(&str, &[&str]); 7] = [
        ("rigs/children.toml", &["give each child a parent"]),
        ("rigs/nested.toml", &["parent = \"a\""]),
        (
            "rigs/nochan.toml",
            &["give the joint \"a\"", "rz = \"free\""],
        ),
        ("rigs/rep3.toml", &["\"once\", \"loop\", \"bounce\""]),
        ("rigs/expr.toml", &["sums are not worked out"]),
        ("quoted.toml", &["sums are not worked out"]),
        ("meshes/s_cut.stl", &["cut short", "2 of its 3 triangles"]),
    ];
    for (name, parts) in cases {
        let run = scratch.run(&["info", name]);
        assert_eq!(run.code, Some(1));
        assert_says(&run.stderr, parts);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_gives_a_command_that_draws_the_users_files() {
    let scratch = Scratch::of("robots/two-logs-overlaid");
    std::fs::rename(scratch.path("cmd.csv"), scratch.path("my log.csv")).unwrap();
    let error = scratch
        .run(&["arm.urdf", "my log.csv", "--angles", "deg"])
        .stderr;
    let (_, arguments) = error.split_once(": manikin ").unwrap();
    assert_eq!(
        arguments,
        "render arm.urdf 'my log.csv' --angles=degrees -o picture.png\n"
    );
    assert_eq!(scratch.bash(&format!("$M {arguments}")).code, Some(0));
}

#[test]
#[cfg(target_os = "linux")]
fn a_driver_that_is_too_old_is_not_said_to_be_missing() {
    let run = Scratch::new().bash("MESA_GL_VERSION_OVERRIDE=2.1 $M render demo:cube -o a.png");
    assert_says(&run.stderr, &["older version", "MESA_GL_VERSION_OVERRIDE"]);
    assert!(!run.stderr.contains("install"), "{}", run.stderr);
}

#[test]
fn the_graphics_device_can_be_chosen_and_is_named() {
    let scratch = Scratch::new();
    let chosen = scratch
        .line_ok("render demo:cube -o a.png --size 20x20 --device 0")
        .stderr;
    let name = chosen.strip_prefix("drawing with ").unwrap().trim();
    assert_says(
        &scratch.line("render demo:cube -o a.png --device 99").stderr,
        &["no graphics device 99", &format!("0 is {name}")],
    );
}

#[test]
fn a_tiny_figures_lengths_have_significant_digits() {
    let scratch = Scratch::new();
    scratch.write(
        "tiny.toml",
        "[part.a]\nshape = 'box'\nsize = [2e-6, 4e-6, 1e-6]\nat = [0, 1.25e-6, 0]",
    );
    assert_says(
        &scratch.line_ok("info tiny.toml").stdout,
        &["(-0.000001, -0.00000075, -0.0000005) to (0.000001, 0.00000325, 0.0000005)"],
    );
    assert_says(
        &scratch.line_ok("trace tiny.toml").stdout,
        &["translate(0, 0.00000125, 0)", "at (0, 0.00000125, 0)"],
    );
}

#[test]
fn a_missing_comma_before_a_minus_sign_is_not_taken_for_a_sum() {
    let scratch = Scratch::new();
    scratch.write("rig.toml", "[joint.a]\nat = [0 -1 0]");
    let message = scratch.line("info rig.toml").stderr;
    assert!(
        message.contains("commas") && !message.contains("sums"),
        "{message}"
    );
}
