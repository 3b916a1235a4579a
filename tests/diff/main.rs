//! `manikin diff`, against a program that shares no code with manikin and makes mistakes on purpose.
#![cfg(feature = "cli")]

mod causes;
mod coverage;
mod figures;
mod files;
#[path = "../reference/legacy_gl.rs"]
#[allow(dead_code, reason = "only the modelview stack is used")]
mod legacy_gl;
mod motions;
mod planted;
mod program;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::{Run, Scratch};

/// Runs `manikin diff` with the words of `line`.
fn diff(scratch: &Scratch, line: &str) -> Run {
    scratch.run(&Vec::from_iter(
        ["diff"].into_iter().chain(line.split_whitespace()),
    ))
}

/// The report as JSON. The exit status must match its verdict.
#[track_caller]
fn report(scratch: &Scratch, line: &str) -> Value {
    let run = diff(scratch, &format!("{line} --json"));
    let report: Value =
        serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{line}: {run:?}"));
    assert_eq!(run.code, Some(i32::from(report["agree"] != true)), "{line}");
    report
}

/// The causes that fit the first wrong node, the likeliest first.
fn causes(report: &Value) -> Vec<&str> {
    let explanations = report["first_wrong"]["explanations"].as_array().unwrap();
    explanations
        .iter()
        .map(|own| own["cause"].as_str().unwrap())
        .collect()
}

/// Asserts the exit status, and that the output has each of the `phrases`.
#[track_caller]
fn assert_says(run: &Run, code: i32, phrases: &[&str]) {
    let output = format!("{}{}", run.stdout, run.stderr);
    assert_eq!(run.code, Some(code), "{output}");
    for phrase in phrases {
        assert!(output.contains(phrase), "no {phrase:?} in:\n{output}");
    }
}
