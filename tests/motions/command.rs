//! `--motion` and the edits, on the command line and in a rig.

use manikin::glam::{DQuat, DVec3, EulerRot};
use serde_json::Value;

use crate::support::{Scratch, world};
use crate::{HUMANOID, degrees_between, person, walk_text};

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("robot.xacro", HUMANOID);
    scratch.write("takes/walk.bvh", walk_text());
    scratch.write(
        "takes/more/short.bvh",
        person::walk(20, 90.0, |_| DVec3::ZERO),
    );
    scratch
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn source_of<'a>(info: &'a Value, target: &str) -> Option<&'a str> {
    let pairs = info["retargeting"]["pairs"].as_array().unwrap();
    pairs.iter().find(|own| own["target"] == target)?["source"].as_str()
}

#[test]
fn info_shows_the_match_and_match_corrects_it() {
    let (scratch, line) = (scratch(), "info demo:robot --motion takes/walk.bvh");
    let run = scratch.ok(&words(line));
    assert!(
        run.stdout.contains("left knee       leftKnee = LeftLeg"),
        "{}",
        run.stdout
    );
    assert!(
        run.stderr.contains("on average") && run.stderr.contains("floating_base"),
        "{}",
        run.stderr
    );

    let info = scratch.json(&words(&format!(
        "{line} --json --match neck= --match leftElbow=RightForeArm"
    )));
    assert_eq!(source_of(&info, "leftKnee"), Some("LeftLeg"));
    assert_eq!(source_of(&info, "leftElbow"), Some("RightForeArm"));
    assert_eq!(source_of(&info, "leftIndexCurl"), Some("RightIndex2"));
    assert_eq!(source_of(&info, "neck"), None);

    let info = scratch.json(&words(&format!(
        "{line} --json --match waist=Neck --match leftIndexCurl=LeftPinky1"
    )));
    assert_eq!(source_of(&info, "waist"), Some("Neck"));
    assert_eq!(source_of(&info, "leftIndexCurl"), Some("LeftPinky1"));
    for pair in ["leftKnee=LeftForeArm", "leftAnkle=LeftUpLeg"] {
        let run = scratch.run(&words(&format!("{line} --match {pair}")));
        assert!(
            run.code == Some(1) && run.stderr.contains("correct that pair"),
            "{run:?}"
        );
    }
    let run = scratch.run(&words(&format!("{line} --match leftKnee=LeftLg")));
    assert!(
        run.code == Some(1) && run.stderr.contains("did you mean \"LeftLeg\""),
        "{run:?}"
    );
}

#[test]
fn a_bare_table_has_the_base_and_then_the_joints_and_reads_back() {
    let (scratch, line) = (
        scratch(),
        "export robot.xacro --motion takes/more/short.bvh -o",
    );
    for output in ["named.csv", "bare.csv --layout bare", "arrays.npz"] {
        scratch.ok(&words(&format!("{line} {output}")));
    }
    let numbers = |row: &str| Vec::from_iter(row.split(',').map(|own| own.parse::<f64>().unwrap()));
    let (named, bare) = (scratch.read("named.csv"), scratch.read("bare.csv"));
    let headings: Vec<&str> = named.lines().next().unwrap().split(',').collect();
    assert_eq!(headings[..2], ["time", "floating_base.tx"]);
    assert_eq!(bare.lines().count(), 20);
    for (named, bare) in named
        .lines()
        .skip(1)
        .map(numbers)
        .zip(bare.lines().map(numbers))
    {
        assert_eq!((bare.len(), &bare[..3]), (7 + 28, &named[1..4]));
        let base = DQuat::from_euler(EulerRot::ZYX, named[4], named[5], named[6]);
        assert!(degrees_between(DQuat::from_slice(&bare[3..7]), base) < 1e-6);
        // The file has four joints of the trunk, and then the left leg.
        let knee = headings
            .iter()
            .position(|&own| own == "leg_left_4_joint.angle");
        assert_eq!(bare[7 + 4 + 3], named[knee.unwrap()]);
    }
    let hand = |files: &str| {
        world(
            &scratch.json(&words(&format!("matrices robot.xacro {files} --frame 19"))),
            "arm_left_6",
        )
    };
    for file in ["named.csv", "bare.csv", "arrays.npz"] {
        assert!(
            hand(file).abs_diff_eq(hand("--motion takes/more/short.bvh"), 1e-4),
            "{file}"
        );
    }
}

#[test]
fn a_folder_of_takes_goes_onto_one_figure_and_a_bad_one_stops_no_other() {
    let scratch = scratch();
    scratch.write(
        "takes/lid.toml",
        "[joint.lid]\nrx = [0, 110]\n[clip.open]\nkeys.lid.rx = [[0, 0], [1, 90]]",
    );
    let line = words("export robot.xacro --motion takes -o out --format csv");
    let run = scratch.run(&line);
    assert!(
        run.code == Some(1)
            && run
                .stderr
                .contains("2 written, 0 skipped as already done, 1 failed"),
        "{run:?}"
    );
    let rows = ["out/walk.csv", "out/more/short.csv"].map(|own| scratch.read(own).lines().count());
    assert_eq!(rows, [1 + 108, 1 + 20]);
    assert!(scratch.run(&line).stderr.contains("0 written, 2 skipped"));
    assert_eq!(
        scratch
            .run(&words(
                "export demo:robot --motion takes/walk.bvh -o takes/walk.bvh"
            ))
            .code,
        Some(1)
    );
    assert_eq!(scratch.read("takes/walk.bvh"), walk_text());
}

#[test]
fn a_use_names_a_motion_and_its_edits_as_the_flags_do() {
    let scratch = scratch();
    let rig = "[use.bot]\nfile = 'robot.xacro'\nprefix = ''\nmotion = ['takes/walk.bvh', 'takes/more/short.bvh']
match = { head_2_joint = '' }\njoin = ['short', 'walk']\nblend = 0.1\nedit = ['mirror', 'in-place']";
    scratch.write("rig.toml", rig);
    scratch.write("copies/keep", "");
    scratch.ok(&words("export rig.toml -o copies/rig.toml"));
    let flags = "robot.xacro --motion takes/walk.bvh takes/more/short.bvh --match head_2_joint= --join short,walk --blend 0.1 --mirror --in-place";
    let [used, flagged] = ["copies/rig.toml", flags]
        .map(|own| scratch.json(&words(&format!("matrices {own} --frame 100"))));
    for node in ["head_2", "arm_right_6", "leg_left_6"] {
        assert_eq!(world(&used, node), world(&flagged, node), "{node}");
    }
}

#[test]
fn edits_change_every_take_and_a_loop_still_travels_in_a_rig() {
    let scratch = scratch();
    let hips =
        |line: &str| world(&scratch.json(&words(&format!("matrices {line}"))), "Hips").w_axis;
    scratch.ok(&words(
        "export takes/walk.bvh --motion takes --in-place -o all.glb",
    ));
    for clip in ["short", "walk_2"] {
        let [start, end] =
            [0, 19].map(|frame| hips(&format!("all.glb --clip {clip} --frame {frame}")));
        assert!(start.distance(end) < 1e-3, "{clip}");
    }
    for flags in ["", " --fps 60"] {
        scratch.ok(&words(&format!(
            "export takes/walk.bvh --loop -o loop.toml{flags}"
        )));
        let [start, later] = [0, 12].map(|seconds| hips(&format!("loop.toml --time {seconds}")));
        assert!(
            (later.z - start.z - 10.0 * person::STRIDE as f32).abs() < 1e-3,
            "{flags}"
        );
    }
}

#[test]
fn the_ghost_stands_beside_the_figure() {
    let scratch = scratch();
    let covered = |more: &str| {
        let line = format!(
            "render robot.xacro --motion takes/walk.bvh -o a.png --size 320x180 --transparent --no-shadows{more}"
        );
        scratch.ok(&words(&line));
        let picture = image::open(scratch.path("a.png")).unwrap().into_rgba8();
        let count = |columns: std::ops::Range<u32>| {
            picture
                .enumerate_pixels()
                .filter(|own| columns.contains(&own.0) && own.2[3] > 0)
                .count()
        };
        [count(0..110), count(210..320)]
    };
    let (alone, with_ghost) = (covered(""), covered(" --ghost"));
    assert!(
        alone == [0, 0] && with_ghost[0] > 500 && with_ghost[1] == 0,
        "{alone:?} {with_ghost:?}"
    );
}
