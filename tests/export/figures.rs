//! The figures that the tests export, and the comparison of two sets of files.

use std::collections::BTreeMap;

use manikin::glam::Mat4;
use serde_json::Value;

use crate::support::{Scratch, matrix};

/// All that is awkward for another format: a whole turn, a turning child of an unevenly scaled
/// parent, a shear, a mirror, a slanted axis, a follower, flat shapes, two roots, Z up, odd names.
pub const AWKWARD: &str = include_str!("../fixtures/awkward.toml");

/// A hip and a knee at `fps`, with a row of the hip's Z, X and Y angles for each of `turns`.
pub fn capture(fps: f64, turns: &[[f64; 3]]) -> String {
    let row = |(frame, [z, x, y]): (usize, &[f64; 3])| format!("{frame} 9.25 0 {z} {x} {y} 12.5\n");
    let rows: String = turns.iter().enumerate().map(row).collect();
    format!(
        "HIERARCHY\nROOT hip\n{{\nOFFSET 0 0 0\n\
        CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n\
        JOINT left knee\n{{\nOFFSET 1 -4 0.1\nCHANNELS 1 Xrotation\n\
        End Site\n{{\nOFFSET 0 -4 0\n}}\n}}\n}}\n\
        MOTION\nFrames: {}\nFrame Time: {}\n{rows}",
        turns.len(),
        1.0 / fps
    )
}

pub type World = BTreeMap<String, Mat4>;

/// Each node's world matrix on each frame that `manikin matrices ARGS` prints.
pub fn worlds(scratch: &Scratch, args: &[&str]) -> Vec<World> {
    let world = |line: &str| {
        let frame: Value = serde_json::from_str(line).unwrap();
        let nodes = frame["nodes"].as_array().unwrap().iter();
        let named = |node: &Value| {
            (
                node["name"].as_str().unwrap().to_owned(),
                matrix(&node["world"]),
            )
        };
        nodes.map(named).collect()
    };
    let run = scratch.ok(&[&["matrices"], args].concat());
    run.stdout.lines().map(world).collect()
}

/// Checks that `got` has the frames of `want`, and that `part` of each matrix is the same in both.
#[track_caller]
pub fn assert_same(got: &[World], want: &[World], part: fn(Mat4) -> Mat4) {
    assert_eq!(got.len(), want.len(), "frames");
    for (frame, (got, want)) in got.iter().zip(want).enumerate() {
        for (name, &want) in want {
            let (got, want) = (part(got[name]), part(want));
            assert!(
                got.abs_diff_eq(want, 1e-4),
                "{name} at {frame}: {got} != {want}"
            );
        }
    }
}

pub fn whole(matrix: Mat4) -> Mat4 {
    matrix
}

pub fn position(matrix: Mat4) -> Mat4 {
    Mat4::from_translation(matrix.w_axis.truncate())
}
