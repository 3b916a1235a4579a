//! Which nodes and frames are compared, and which must be there.

use crate::figures;
use crate::program::{print, run};
use crate::support::Scratch;
use crate::{assert_says, diff, report};

/// The right matrices for each of the capture's five frames.
fn frames(scratch: &Scratch) -> Vec<String> {
    figures::write_capture(scratch);
    let frame = |frame| {
        let nodes = figures::traced(scratch, &format!("take.bvh --frame {frame}")).nodes;
        print(&nodes, &run(&nodes, &|_| None), 6)
    };
    (0..5).map(frame).collect()
}

fn without(text: &str, word: &str) -> String {
    text.split_inclusive('\n')
        .filter(|line| !line.to_lowercase().contains(word))
        .collect()
}

/// Each case is the matrices for the capture, the flags, the exit status, and a phrase of the report.
fn check<const N: usize>(scratch: &Scratch, cases: [(String, &str, i32, &str); N]) {
    for (text, flags, code, phrase) in cases {
        scratch.write("m.txt", text);
        assert_says(
            &diff(scratch, &format!("take.bvh --against m.txt {flags}")),
            code,
            &[phrase],
        );
    }
}

#[test]
fn missing_nodes_fail_unless_they_are_all_the_parts_or_are_excused() {
    let scratch = Scratch::new();
    let all = frames(&scratch);
    let no_knee = without(&all[0], "left2");
    let cases = [
        (no_knee.clone(), "", 1, "incomplete: 1 node missing: Left2"),
        (
            no_knee.clone(),
            "--partial",
            0,
            "note: 1 node missing: Left2",
        ),
        (no_knee.clone(), "--node Right*", 0, "They agree"),
        (no_knee, "--node Left2", 1, "none of the nodes"),
        (
            without(&all[0], "end"),
            "",
            0,
            "has no parts, so those (3) are not compared",
        ),
        (
            all[0].rsplitn(3, '\n').last().unwrap().to_owned(),
            "",
            1,
            "1 node missing",
        ),
        (
            all[0].clone() + &without(&all[1], "left2"),
            "",
            1,
            "from some frames or all: Left2",
        ),
        (
            all[0].replace("Left2", "left_2"),
            "",
            1,
            "did you mean \"Left2\"?",
        ),
        (
            format!("frame 0\n{}frame 1\n", all[0]),
            "",
            1,
            "13 nodes missing",
        ),
    ];
    check(&scratch, cases);
}

#[test]
fn frames_are_placed_by_their_labels_or_in_turn() {
    let scratch = Scratch::new();
    let all = frames(&scratch);
    let labelled = format!("frame 3\n{}frame 1\n{}", all[3], all[1]);
    let cases = [
        (all.concat(), "--frames all", 0, "in 5 frames"),
        (all.concat(), "--frames 0-1", 0, "in 2 frames"),
        (all.concat(), "--frame 2", 1, "do not say which is which"),
        (
            all[..3].concat(),
            "",
            0,
            "of the clip's 5 frames, the matrices give only 3",
        ),
        (
            all[..3].concat(),
            "--frames all",
            1,
            "of the 5 chosen frames, the matrices give only 3",
        ),
        (all.concat() + &all[4], "", 1, "have 1 more after those"),
        (all[1].clone() + &all[3], "--frames 1-3x2", 0, "in 2 frames"),
        (all[2].clone(), "--time 0.08", 0, "in 1 frame"),
        (all[2].clone(), "", 1, "is \"Hips\", at frame 0"),
        (format!("time 0.08\n{}", all[2]), "", 0, "in 1 frame"),
        (labelled.clone(), "", 0, "in 2 frames"),
        (labelled.clone(), "--frame 1", 0, "in 1 frame"),
        (labelled.clone(), "--frames 1-3", 1, "give only 2"),
        (
            labelled,
            "--frame 2 --partial",
            1,
            "none of the chosen frames",
        ),
        (
            format!("frame 9\n{}", all[4]),
            "--partial",
            1,
            "past the end",
        ),
    ];
    check(&scratch, cases);
}

#[test]
fn what_matrices_prints_carries_its_own_times() {
    let scratch = Scratch::new();
    figures::write_capture(&scratch);
    let cases = [
        ("take.bvh", "--frames all", "--frames all", 5),
        ("take.bvh", "--frames 1-4x3", "", 2),
        ("take.bvh", "--time 0.0403", "", 1),
        ("take.bvh", "--time 0.1", "--time 0.1", 1),
        ("take.bvh", "--fps 60", "--frames all", 11),
        ("take.bvh", "--fps 10", "", 3),
        (
            "demo:robot --clip walk --set neck.ry=20",
            "--frames 0-1999",
            "",
            2000,
        ),
    ];
    for (files, printed, compared, count) in cases {
        let command = format!("matrices {files} {printed}");
        scratch.write(
            "m.jsonl",
            scratch.ok(&Vec::from_iter(command.split(' '))).stdout,
        );
        let report = report(
            &scratch,
            &format!("{files} {compared} --against m.jsonl --tolerance 0"),
        );
        assert!(
            report["agree"] == true && report["frames"] == count,
            "{command}: {report}"
        );
    }
}

#[test]
fn a_centimetre_shows_in_map_coordinates() {
    let scratch = Scratch::new();
    scratch.write(
        "map.toml",
        "[part.map]\n[part.car]\nparent = 'map'\nat = [512345.678, 5412345.678, 0]",
    );
    for (north, code, phrase) in [
        ("5412345.678", 0, "They agree"),
        ("5412345.688", 1, "The first wrong node is \"car\""),
    ] {
        let axes = "1 0 0 0 0 1 0 0 0 0 1 0";
        scratch.write(
            "m.txt",
            format!("map {axes} 0 0 0 1\ncar {axes} 512345.678 {north} 0 1"),
        );
        let run = diff(&scratch, "map.toml --against m.txt");
        assert_says(&run, code, &[phrase]);
        assert!(!run.stdout.contains("rounding"));
    }
}

#[test]
fn a_few_samples_between_frames_do_not_pass_for_every_frame() {
    let scratch = Scratch::new();
    scratch.write(
        "still.toml",
        "joint.j.tx = 'free'\nclip.c.keys.j.tx = [[0, 0], [1, 0]]",
    );
    let sample = |time| format!("time {time}\nj 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1\n");
    scratch.write("out.txt", sample(0.01) + &sample(0.99));
    let run = diff(&scratch, "still.toml --frames all --against out.txt");
    assert_says(&run, 1, &["incomplete"]);
}
