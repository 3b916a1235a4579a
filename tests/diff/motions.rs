//! Two motions or two figures. The robot's tip is 2 m from its one hinge.

use serde_json::Value;

use crate::support::Scratch;
use crate::{assert_says, diff, figures, report};

const ROBOT: &str = "<robot name='r'><link name='base'/><link name='arm'/><link name='tip'/>
<joint name='hinge' type='continuous'><parent link='base'/><child link='arm'/><axis xyz='0 0 1'/></joint>
<joint name='end' type='fixed'><parent link='arm'/><child link='tip'/><origin xyz='2 0 0'/></joint></robot>";

/// A log of `rows` at `fps`, whose clock begins at `start`.
fn log(start: f64, fps: f64, rows: u32, radians: impl Fn(f64) -> f64) -> String {
    let times = (0..rows).map(|row| f64::from(row) / fps);
    let rows = times.map(|time| format!("{},{}\n", start + time, radians(time)));
    format!("time,hinge\n{}", String::from_iter(rows))
}

/// The robot, and a command to turn at one radian a second, for a second.
fn folder() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("r.urdf", ROBOT);
    scratch.write("cmd.csv", log(0.0, 10.0, 11, |time| time));
    scratch
}

#[track_caller]
fn assert_near(value: &Value, want: f64) {
    assert!(
        (value.as_f64().unwrap() - want).abs() < 1e-4,
        "{value} != {want}"
    );
}

#[test]
fn the_errors_of_a_measured_log_are_those_on_paper() {
    let scratch = folder();
    let error = |time: f64| if time == 0.7 { 0.1 } else { 0.01 };
    scratch.write("meas.csv", log(0.0, 10.0, 11, |time| time + error(time)));
    let report = report(&scratch, "r.urdf cmd.csv --against meas.csv");
    assert_eq!(report["first_wrong"]["node"], "hinge");
    assert_eq!(report["first_wrong"]["cause"], Value::Null);

    let tip = &report["nodes"][4];
    let chord = |radians: f64| 4.0 * (radians / 2.0).sin();
    assert_eq!(tip["name"], "tip");
    assert_near(&tip["position"]["max"], chord(0.1));
    assert_near(
        &tip["position"]["mean"],
        (chord(0.1) + 10.0 * chord(0.01)) / 11.0,
    );
    assert_near(&tip["angle"]["max"], 0.1_f64.to_degrees());
    assert_near(&tip["angle"]["mean"], 0.2_f64.to_degrees() / 11.0);
    assert_eq!([&tip["position"]["frame"], &tip["angle"]["frame"]], [7, 7]);

    for (flags, code) in [
        ("--tolerance 0.19", 1),
        ("--tolerance 0.21", 0),
        ("--tolerance 0.21 --angle-tolerance 5", 1),
        ("--tolerance 0.03 --frames 0-6", 0),
        ("--tolerance 0.11 --node arm", 0),
    ] {
        let run = diff(
            &scratch,
            &format!("r.urdf cmd.csv --against meas.csv {flags}"),
        );
        assert_says(&run, code, &["position error", "largest"]);
    }
}

#[test]
fn other_rates_and_lengths_are_compared_on_one_clock() {
    let scratch = folder();
    let spike = |time: f64| if time == 0.52 { 2.0 } else { time };
    let cases = [
        (
            log(0.0, 50.0, 51, |time| time),
            "",
            0,
            "10 against 50 frames a second",
        ),
        (log(0.0, 4.0, 5, |time| time), "", 0, "in 11 frames"),
        (log(0.0, 50.0, 51, spike), "", 1, "at 0.52 s, after frame 5"),
        (
            log(0.0, 10.0, 10, |time| time),
            "",
            1,
            "incomplete: the other motion runs from 0 to 0.9 s",
        ),
        (
            log(0.0, 10.0, 15, |time| time),
            "",
            1,
            "runs from 0 to 1.4 s",
        ),
        (
            log(0.0, 10.0, 6, |time| time),
            "--partial",
            0,
            "in 6 frames",
        ),
        (
            log(0.0, 10.0, 6, |time| time),
            "--frames 0-5",
            0,
            "in 6 frames",
        ),
        (
            log(0.0, 10.0, 6, |time| time),
            "--frames 0-6",
            1,
            "incomplete",
        ),
        (
            log(0.0, 10.0, 6, |time| time),
            "--frame 8",
            1,
            "choose frames that both have",
        ),
        (
            log(0.0, 10.0, 11, |time| -time),
            "",
            1,
            "Cause: a wrong sign",
        ),
        (
            log(0.0, 10.0, 11, f64::to_radians),
            "",
            1,
            "Cause: radians for degrees",
        ),
    ];
    for (text, flags, code, phrase) in cases {
        scratch.write("meas.csv", text);
        let run = diff(
            &scratch,
            &format!("r.urdf cmd.csv --against meas.csv {flags}"),
        );
        assert_says(&run, code, &[phrase]);
    }
}

#[test]
fn logs_with_timestamps_share_their_clock() {
    let scratch = folder();
    scratch.write("early.csv", log(1.7e9, 4.0, 9, |time| time));
    scratch.write("late.csv", log(1.7e9 + 0.5, 4.0, 9, |time| time + 0.5));
    for files in [
        "early.csv --against late.csv",
        "late.csv --against early.csv",
    ] {
        assert_says(
            &diff(&scratch, &format!("r.urdf {files}")),
            0,
            &["in 7 frames", "timestamps"],
        );
    }
}

#[test]
fn another_figure_is_posed_in_the_same_way() {
    let scratch = folder();
    scratch.write("same.urdf", ROBOT);
    scratch.write("long.urdf", ROBOT.replace("2 0 0", "2.5 0 0"));
    assert_says(
        &diff(&scratch, "r.urdf --against same.urdf --set hinge=30"),
        0,
        &["They agree"],
    );
    let run = diff(&scratch, "r.urdf cmd.csv --against long.urdf cmd.csv");
    assert_says(
        &run,
        1,
        &["is \"end\"", "off by 0.5,", "None of the usual causes"],
    );
    assert_says(
        &diff(&scratch, "demo:robot --clip wave --against demo:robot"),
        0,
        &["They agree"],
    );
    assert_says(
        &diff(&scratch, "r.urdf --against demo:planets"),
        1,
        &["share no name"],
    );
}

#[test]
fn a_capture_agrees_with_its_exports_and_not_with_another_euler_order() {
    let scratch = Scratch::new();
    figures::write_capture(&scratch);
    for copy in ["copy.bvh", "copy.toml", "copy.csv"] {
        scratch.ok(&["export", "take.bvh", "-o", copy]);
        assert_says(
            &diff(&scratch, &format!("take.bvh --against {copy}")),
            0,
            &["13 nodes in 5 frames"],
        );
    }
    let text = scratch.read("take.bvh");
    scratch.write(
        "other.bvh",
        text.replace(
            "3 Zrotation Xrotation Yrotation",
            "3 Xrotation Yrotation Zrotation",
        ),
    );
    let phrases = [
        "is \"Left1\"",
        "another Euler order",
        "about X, Y, Z in place of Z, X, Y",
    ];
    assert_says(&diff(&scratch, "take.bvh --against other.bvh"), 1, &phrases);
}
