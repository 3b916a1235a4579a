//! The tutorial is followed from top to bottom, and the exercises are done.

use std::fs;

use crate::support::{self, Scratch};
use crate::{fenced, root, run_in};

/// Writes the tutorial's files, runs its commands, and finds each output that it shows.
fn follow_the_tutorial() -> Scratch {
    let (folder, mut printed) = (Scratch::new(), None::<String>);
    let page = fs::read_to_string(root().join("docs/tutorial.md")).unwrap();
    for (language, block) in fenced(&page) {
        match language {
            "toml" | "python" => {
                let heading = block.lines().next().unwrap().trim_start_matches("# ");
                let (name, before) = match heading.strip_suffix(", continued") {
                    Some(name) => (name, folder.read(name)),
                    None => (heading, String::new()),
                };
                folder.write(name, before + block);
                if language == "toml" {
                    assert_eq!(folder.ok(&["info", name]).stderr, "", "{block}");
                }
                printed = None;
            }
            "sh" => printed = Some(run_in(folder.root(), block)),
            _ => {
                if let Some(printed) = printed.take() {
                    assert!(printed.contains(block), "{block} is not in\n{printed}");
                }
            }
        }
    }
    folder
}

#[test]
fn the_tutorial_shows_what_its_commands_print_and_its_cure_works() {
    let folder = follow_the_tutorial();
    let posed = [
        "matrices",
        "leg.toml",
        "--set",
        "trunk.ty=1",
        "--set",
        "trunk.rx=90",
    ];
    let rows = support::world(&folder.json(&posed), "trunk")
        .transpose()
        .to_cols_array();
    assert_eq!(
        rows,
        [
            1., 0., 0., 0., 0., 0., -1., 3.6, 0., 1., 0., 0., 0., 0., 0., 1.
        ]
    );

    let (wrong, right) = (
        "rotate_x(70)), translate(0, -1, 0))",
        "translate(0, -1, 0)), rotate_x(70))",
    );
    folder.write("leg.py", folder.read("leg.py").replace(wrong, right));
    let grade =
        "python3 leg.py | manikin diff leg.toml --set hip.rx=-40 --set knee.rx=70 --against -";
    assert!(run_in(folder.root(), grade).contains("agree"));
}

#[test]
fn each_reference_answer_passes_and_each_starting_point_fails() {
    let folder = root().join("docs/exercises");
    let page = fs::read_to_string(root().join("docs/exercises.md")).unwrap();
    assert_eq!(fenced(&page).count(), 3);
    for (_, check) in fenced(&page) {
        assert!(run_in(&folder, check).contains("agree"), "{check}");
    }
    let linear = r#"sed 's/, "out"//; s/, "in"//; s|\.\./|'"$PWD"'/|' answers/ball.toml"#;
    let swap = r"sed '/rotate_z(45)/{h;d};/translate(1, 0, 0)/G' crab.py | python3";
    for (answer, arguments, finding) in [
        ("python3 crab.py", "crab.toml", "calls in the wrong order"),
        (swap, "crab.toml", "a missing pop"),
        (
            linear,
            "answers/ball.toml --frames all",
            "\"ball\", at frame 1",
        ),
    ] {
        let report = run_in(
            &folder,
            &format!("! {answer} | manikin diff {arguments} --against -"),
        );
        assert!(report.contains(finding), "{answer}: {report}");
    }
}
