//! Runs every `sh` block of the README and the manual, and follows every link between the pages.
#![cfg(all(feature = "cli", target_os = "linux"))]

mod architecture;
#[path = "../support/desktop.rs"]
mod desktop;
mod lessons;
#[path = "../support/person.rs"]
mod person;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use desktop::Desktop;
use support::Scratch;

const COMMANDS: [&str; 8] = [
    "info",
    "matrices",
    "trace",
    "render",
    "export",
    "check",
    "diff",
    "completions",
];

/// The leg that the manual calls `rig.toml`.
const LEG: &str = "[joint.hip]\nat = [0.2, 2, 0]\nrx = [-30, 45]
[part.thigh]\nparent = 'hip'\nat = [0, -0.5, 0]\nshape = 'box'\nsize = [0.3, 1, 0.3]
[clip.kick]\nrepeat = 'bounce'\nkeys.hip.rx = [[0, -30], [0.4, 45]]\n";

/// A capture, less its rows.
const TAKE: &str = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 2 Zrotation Xrotation
End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 12\nFrame Time: 0.04\n";

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<(PathBuf, String)> {
    let manual = fs::read_dir(root().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = manual
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([root().join("README.md")]);
    pages
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// Each fenced block of a page, with its language.
fn fenced(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap())
}

/// The `sh` blocks that stand on their own. Those of the lessons need the steps before them.
fn blocks() -> Vec<(PathBuf, String)> {
    let mut blocks = Vec::new();
    for (path, text) in pages() {
        if !path.ends_with("tutorial.md") && !path.ends_with("exercises.md") {
            let scripts = fenced(&text).filter(|&(language, _)| language == "sh");
            blocks.extend(scripts.map(|(_, block)| (path.clone(), block.to_owned())));
        }
    }
    blocks
}

/// Runs `script`, which must succeed, and returns what it prints.
#[track_caller]
fn run_in(folder: &Path, script: &str) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_manikin")).parent().unwrap();
    let search_path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell
        .args(["-e", "-o", "pipefail", "-c", script])
        .current_dir(folder)
        .env("PATH", search_path)
        .env("PYTHONDONTWRITEBYTECODE", "1")
        .env("SLURM_ARRAY_TASK_ID", "0")
        .env("SLURM_ARRAY_TASK_COUNT", "1");
    let output = shell.output().unwrap();
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{script}\n{stdout}{stderr}");
    stdout.into_owned()
}

/// The arguments of a line that opens the window.
fn window_arguments(line: &str) -> Option<Vec<&str>> {
    let mut words = line.split('#').next()?.split_whitespace();
    let arguments: Vec<&str> = (words.next()? == "manikin").then(|| words.collect())?;
    arguments
        .first()
        .is_none_or(|first| !COMMANDS.contains(first))
        .then_some(arguments)
}

/// A folder with the files that the manual speaks of.
fn users_folder() -> Scratch {
    let (scratch, files) = (Scratch::new(), root().join("tests/readers/files"));
    for entry in fs::read_dir(&files).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), scratch.root().join(entry.file_name())).unwrap();
    }
    let rows: String = (0..12).map(|frame| format!("{frame} 0\n")).collect();
    for name in [
        "take.bvh",
        "other.bvh",
        "takes/first.bvh",
        "takes/more/second.bvh",
    ] {
        scratch.write(name, format!("{TAKE}{rows}"));
    }
    scratch.write("rig.toml", LEG);
    for (name, heading) in [("walk.bvh", 0.0), ("dance.bvh", 90.0)] {
        scratch.write(name, person::walk(50, heading, |_| Default::default()));
    }
    scratch.write("g1.urdf", include_str!("../motions/files/humanoid.xacro"));
    for (name, fixture) in [
        ("hero.glb", "arm-meshopt.glb"),
        ("dance.fbx", "arm-binary.fbx"),
    ] {
        fs::copy(files.join(fixture), scratch.path(name)).unwrap();
    }
    scratch
}

#[test]
fn every_command_succeeds() {
    assert!(blocks().len() > 10);
    for (_, block) in blocks() {
        let script: Vec<&str> = block
            .lines()
            .filter(|line| window_arguments(line).is_none())
            .collect();
        run_in(users_folder().root(), &script.join("\n"));
    }
}

#[test]
fn every_window_opens() {
    let blocks = blocks();
    let mut calls: Vec<Vec<&str>> = blocks
        .iter()
        .flat_map(|(_, block)| block.lines().filter_map(window_arguments))
        .collect();
    calls.sort();
    calls.dedup();
    assert!(!calls.is_empty());
    for arguments in calls {
        let title = Desktop::open(users_folder(), &arguments, &[]).title();
        // For a folder, the title names a file in it.
        let first = arguments.first().unwrap_or(&"demo:robot");
        let file = title.split(" - ").next().unwrap();
        assert!(
            title.starts_with(first) || users_folder().path(first).join(file).is_file(),
            "{arguments:?}: {title}"
        );
    }
}

#[test]
fn every_link_leads_somewhere() {
    for (page, text) in pages() {
        let targets = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(
                page.with_file_name(target).exists(),
                "{}: {target}",
                page.display()
            );
        }
    }
}
