//! Faults that real files and real use brought out, each with the right result. The small inputs in
//! `files/` were written to show them. Expected values are worked out from the text of those files.
#![cfg(feature = "cli")]

mod bodies;
mod cost;
mod far;
#[cfg(unix)]
mod lost_work;
mod messages;
mod pictures;
mod random_bodies;
mod refused;
mod silence;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use manikin::format::{self, Loaded};
use support::{Run, Scratch};

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/faults/files")
        .join(name)
}

fn text(name: &str) -> String {
    fs::read_to_string(file(name)).unwrap()
}

#[track_caller]
fn load(name: &str) -> Loaded {
    format::load(&[file(name)], &Default::default()).unwrap()
}

impl Scratch {
    /// A scratch folder with a copy of all that is in one folder of `files/`.
    fn of(folder: &str) -> Self {
        fn copy(from: &Path, to: &Path) {
            fs::create_dir_all(to).unwrap();
            for entry in fs::read_dir(from).unwrap().flatten() {
                let (from, to) = (entry.path(), to.join(entry.file_name()));
                if from.is_dir() {
                    copy(&from, &to)
                } else {
                    _ = fs::copy(from, to).unwrap()
                }
            }
        }
        let scratch = Self::new();
        copy(&file(folder), scratch.root());
        scratch
    }

    /// Runs the command with the words of `line`.
    fn line(&self, line: &str) -> Run {
        self.run(&line.split(' ').collect::<Vec<_>>())
    }

    #[track_caller]
    fn line_ok(&self, line: &str) -> Run {
        self.ok(&line.split(' ').collect::<Vec<_>>())
    }

    #[track_caller]
    fn line_json(&self, line: &str) -> serde_json::Value {
        self.json(&line.split(' ').collect::<Vec<_>>())
    }

    /// Runs a script of bash, in which `$M` is the command.
    fn bash(&self, script: &str) -> Run {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", script])
            .env("M", env!("CARGO_BIN_EXE_manikin"))
            .current_dir(self.root());
        let output = bash.output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Run {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    fn picture(&self, arguments: &str) -> RgbaImage {
        let size = if arguments.contains("--size") {
            ""
        } else {
            " --size 200x200"
        };
        self.line_ok(&format!("render {arguments} -o picture.png{size}"));
        image::open(self.path("picture.png")).unwrap().to_rgba8()
    }
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
}
