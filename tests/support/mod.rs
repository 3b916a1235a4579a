//! Runs the built command in a scratch folder.
#![allow(dead_code, reason = "each test program uses only some of it")]

use std::path::{Path, PathBuf};
use std::process::Command;

use manikin::glam::Mat4;
use serde_json::Value;

/// What a run of the command gave.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A folder that is removed when the test ends.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    /// Writes a file, and the folders that it needs.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command with no display, held to OpenGL 3.3 whatever the driver offers.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_manikin"));
        command.args(args).current_dir(self.root());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.env("XDG_STATE_HOME", self.path("state"));
        command
            .env("MESA_GL_VERSION_OVERRIDE", "3.3")
            .env("MESA_GLSL_VERSION_OVERRIDE", "330");
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        let output = self.command(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> Run {
        let run = self.run(args);
        assert_eq!(run.code, Some(0), "{args:?}: {}", run.stderr);
        run
    }

    /// The one JSON value that a command prints.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(args).stdout).unwrap()
    }
}

/// A matrix from 16 numbers, column-major.
pub fn matrix(numbers: &Value) -> Mat4 {
    Mat4::from_cols_array(&serde_json::from_value(numbers.clone()).unwrap())
}

/// A node's world matrix in one frame of `manikin matrices`.
#[track_caller]
pub fn world(frame: &Value, name: &str) -> Mat4 {
    let node = frame["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|node| node["name"] == name);
    matrix(&node.unwrap_or_else(|| panic!("no node {name}"))["world"])
}
