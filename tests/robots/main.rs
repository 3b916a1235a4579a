//! What the command does with robots: checks, exports, poses and the overlays for physics.
#![cfg(feature = "cli")]

mod defects;
mod exports;
mod physics;
mod poses;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::Scratch;

/// A link `a`, and a link `b` on a hinge `j` about Z that is 1 along X. Each part is on its own line.
fn robot(in_b: &str, limit: &str) -> String {
    format!(
        "<robot name='r'>\n<link name='a'/>\n<link name='b'>{in_b}</link>
<joint name='j' type='revolute'><parent link='a'/><child link='b'/><origin xyz='1 0 0'/><axis xyz='0 0 1'/>
<limit {limit}/></joint></robot>"
    )
}

const LIMIT: &str = "lower='-2' upper='2' effort='1' velocity='1'";

/// The kind and the line of everything that `check` reports.
fn findings(scratch: &Scratch, files: &[&str]) -> Vec<(String, Option<u64>)> {
    let report: Value =
        serde_json::from_str(&scratch.run(&[&["check", "--json"], files].concat()).stdout).unwrap();
    let all = report["findings"].as_array().unwrap().iter();
    all.map(|finding| {
        (
            finding["kind"].as_str().unwrap().to_owned(),
            finding["line"].as_u64(),
        )
    })
    .collect()
}
