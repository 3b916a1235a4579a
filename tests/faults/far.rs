//! A figure at map coordinates is printed and drawn to a millimetre.

use serde_json::Value;

use crate::Scratch;

const FAR: [f64; 3] = [500_000.123, 1.0, 5_400_000.456];

/// `far.bvh` and `near.bvh`: a person, in metres, who walks 13 mm along Z in each of 20 frames.
fn takes() -> Scratch {
    let scratch = Scratch::new();
    let take = crate::text("captures/no-head.bvh");
    let in_metres = |line: &str| match line.trim().strip_prefix("OFFSET") {
        Some(numbers) => numbers
            .split_whitespace()
            .fold("OFFSET".to_owned(), |line, number| {
                format!("{line} {}", number.parse::<f64>().unwrap() / 100.0)
            }),
        None => line.to_owned(),
    };
    let hierarchy: Vec<String> = take
        .lines()
        .take_while(|line| *line != "MOTION")
        .map(in_metres)
        .collect();
    for (name, [x, y, z]) in [("far.bvh", FAR), ("near.bvh", [0.0, 1.0, 0.0])] {
        let row = |frame: u32| {
            format!(
                "{x} {y} {}{}\n",
                z + 0.013 * f64::from(frame),
                " 0".repeat(57)
            )
        };
        scratch.write(
            name,
            format!(
                "{}\nMOTION\nFrames: 20\nFrame Time: 0.04\n{}",
                hierarchy.join("\n"),
                (0..20).map(row).collect::<String>()
            ),
        );
    }
    scratch
}

#[track_caller]
fn assert_at(numbers: &[Value], offset: [f64; 3]) {
    for axis in 0..3 {
        assert!(
            (numbers[axis].as_f64().unwrap() - FAR[axis] - offset[axis]).abs() < 1e-4,
            "{numbers:?}"
        );
    }
}

fn position(node: &Value) -> &[Value] {
    &node["world"].as_array().unwrap()[12..]
}

#[test]
fn it_is_printed_to_a_millimetre() {
    let (scratch, toe) = (takes(), [0.09, -0.94, 0.13 + 0.039]);
    assert_at(
        position(&scratch.line_json("matrices far.bvh --frame 3 --node LeftToe")["nodes"][0]),
        toe,
    );
    let trace = scratch.line_json("trace far.bvh --frame 3 --node LeftToe --json");
    assert_at(
        position(trace["calls"].as_array().unwrap().last().unwrap()),
        toe,
    );
    assert!(
        scratch
            .line_ok("trace far.bvh --frame 3")
            .stdout
            .contains("LeftToe at (500000.213, 0.06, 5400000.625)")
    );
    assert!(
        scratch
            .line_ok("matrices far.bvh --frame 3 --node LeftToe --csv")
            .stdout
            .ends_with(",500000.213,0.06,5400000.625\n")
    );

    let near = scratch.line_json("info near.bvh --json")["bounds"][1].clone();
    let corner = [0, 1, 2].map(|axis| near[axis].as_f64().unwrap() - [0.0, 1.0, 0.0][axis]);
    assert_at(
        scratch.line_json("info far.bvh --json")["bounds"][1]
            .as_array()
            .unwrap(),
        corner,
    );
}

#[test]
fn a_fixed_place_keeps_its_digits_in_every_format_and_through_an_export() {
    let (scratch, [x, y, z]) = (Scratch::new(), FAR);
    scratch.write("a.toml", format!("joint.a.at = [{x}, {y}, {z}]"));
    scratch.write(
        "a.bvh",
        format!("HIERARCHY\nROOT a\n{{\nOFFSET {x} {y} {z}\n}}"),
    );
    scratch.write("a.urdf", format!("<robot><link name='map'/><link name='b'/><joint name='a' type='fixed'><parent link='map'/><child link='b'/><origin xyz='{x} {y} {z}'/></joint></robot>"));
    scratch.line_ok("export a.urdf -o again.toml");
    scratch.line_ok("export a.urdf -o again.bvh");
    for name in ["a.toml", "a.bvh", "a.urdf", "again.toml", "again.bvh"] {
        assert_at(
            position(&scratch.line_json(&format!("matrices {name} --node a"))["nodes"][0]),
            [0.0; 3],
        );
    }
}

#[test]
fn it_is_drawn_as_it_is_at_the_origin() {
    let scratch = takes();
    for arguments in [
        "@ --frame 7",
        "@ --strobe 3",
        "@ --skeleton --axes --trail LeftHand --onion 1 --follow",
        "near.bvh @",
        "@ @ --overlaid",
    ] {
        let [far, near] = ["far.bvh", "near.bvh"].map(|name| {
            scratch.picture(&format!(
                "{} --no-floor --size 400x400",
                arguments.replace('@', name)
            ))
        });
        // The legend, with the files' names, is in the lowest rows.
        let pairs = far.pixels().zip(near.pixels()).take(400 * 350);
        let different = pairs
            .filter(|(a, b)| (0..3).any(|part| a[part].abs_diff(b[part]) > 70))
            .count();
        assert!(different < 20, "{arguments}: {different} pixels differ");
    }
}

#[test]
fn its_check_finds_what_it_finds_at_the_origin_and_glb_says_what_it_loses() {
    let scratch = takes();
    let findings = |name: &str| {
        scratch
            .line(&format!("check {name}"))
            .stdout
            .replace(name, "")
    };
    assert_eq!(findings("far.bvh"), findings("near.bvh"));
    assert!(findings("far.bvh").contains("slide"));
    assert!(
        scratch
            .line_ok("export far.bvh -o far.glb")
            .stderr
            .contains("far from the origin")
    );
}

#[test]
fn a_far_figure_below_another_root_keeps_its_travel_in_a_bvh() {
    let scratch = Scratch::new();
    scratch.write("rig.toml", "part.site = {}\njoint.a = { parent = 'site', tz = 'free' }\n[clip.c]\nfps = 1\nkeys.a.tz = [[0, 5400000.1], [1, 5400000.3]]");
    scratch.line_ok("export rig.toml -o out.bvh");
    let positions = scratch
        .line_ok("matrices out.bvh --frame 1 --node a --csv")
        .stdout;
    assert!(positions.trim_end().ends_with(",5400000.3"), "{positions}");
}
