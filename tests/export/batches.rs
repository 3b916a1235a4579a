//! A folder in and a folder out.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::figures::capture;
use crate::support::Scratch;

fn takes() -> Scratch {
    let scratch = Scratch::new();
    for name in ["takes/walk.bvh", "takes/day 2/-run.v2.bvh"] {
        scratch.write(name, capture(30.0, &[[0.0; 3]; 2]));
    }
    scratch.write("takes/notes.txt", "Not a figure.");
    scratch
}

#[test]
fn a_batch_mirrors_the_folder_goes_past_bad_files_and_skips_what_is_done() {
    let scratch = takes();
    scratch.write("takes/bad.bvh", "HIERARCHY\nROOT");
    let export = |flags: &[&str]| {
        scratch.run(&[&["export", "takes", "-o", "out", "--format=csv"], flags].concat())
    };
    let run = export(&[]);
    assert_eq!(run.code, Some(1));
    assert!(
        run.stderr.contains("bad.bvh") && run.stderr.contains("2 written, 0 skipped"),
        "{}",
        run.stderr
    );
    assert!(scratch.read("out/day 2/-run.v2.csv").starts_with("time,"));

    scratch.write("out/walk.csv", "done");
    assert!(export(&[]).stderr.contains("0 written, 2 skipped"));
    assert_eq!(scratch.read("out/walk.csv"), "done");
    assert!(export(&["--force"]).stderr.contains("2 written"));

    let changed = File::options()
        .append(true)
        .open(scratch.path("takes/walk.bvh"));
    changed
        .unwrap()
        .set_modified(SystemTime::now() + Duration::from_secs(60))
        .unwrap();
    assert!(export(&[]).stderr.contains("1 written, 1 skipped"));
}

#[test]
fn figures_of_one_name_get_a_file_each() {
    let scratch = takes();
    scratch.write("takes/walk.toml", "[joint.a]");
    scratch.ok(&["export", "takes", "-o", "out"]);
    assert!(
        ["out/walk.bvh.glb", "out/walk.toml.glb"]
            .iter()
            .all(|name| scratch.path(name).is_file())
    );
}

#[test]
fn a_batch_neither_takes_its_results_for_input_nor_overwrites_its_input() {
    for out in ["takes/rigs", "takes"] {
        let scratch = takes();
        let export = || {
            scratch
                .ok(&["export", "takes", "-o", out, "--format=toml"])
                .stderr
        };
        assert!(export().contains("2 written, 0 skipped"));
        assert!(export().contains("0 written, 2 skipped"), "{out}");
    }
    let scratch = takes();
    let before = scratch.read("takes/walk.bvh");
    let run = scratch.run(&["export", "takes", "-o", "takes", "--format=bvh", "--fps=5"]);
    assert_eq!(
        (run.code, scratch.read("takes/walk.bvh")),
        (Some(1), before)
    );
}
