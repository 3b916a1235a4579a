//! Retargeting, and the edits of a clip.
#![cfg(feature = "cli")]

mod command;
mod edits;
#[path = "../support/person.rs"]
mod person;
mod robots;
#[path = "../support/mod.rs"]
mod support;
mod twins;

use manikin::Scene;
use manikin::check::{Fault, inspect};
use manikin::format::{LoadOptions, MemoryFiles, load_from_memory};
use manikin::glam::{DQuat, DVec3};

const HUMANOID: &str = include_str!("files/humanoid.xacro");

fn read(name: &str, text: &str) -> Scene {
    let mut memory = MemoryFiles::new();
    memory.insert(name, text);
    load_from_memory(&memory, &[name], &LoadOptions::default())
        .unwrap()
        .scene
}

/// Three strides along +Z.
fn walk_text() -> String {
    person::walk(3 * person::PERIOD, 0.0, |_| DVec3::ZERO)
}

fn walk() -> Scene {
    read("walk.bvh", &walk_text())
}

fn position(scene: &Scene, node: &str, frame: u64) -> DVec3 {
    scene
        .pose(frame)
        .position(scene.figure().find_node(node).unwrap())
}

fn rotation(scene: &Scene, node: &str, frame: u64) -> DQuat {
    let matrix = scene
        .pose(frame)
        .world_matrix(scene.figure().find_node(node).unwrap());
    matrix
        .as_dmat4()
        .to_scale_rotation_translation()
        .1
        .normalize()
}

/// Precise for small angles too.
fn degrees_between(a: DQuat, b: DQuat) -> f64 {
    2.0 * (a * b.inverse())
        .xyz()
        .length()
        .min(1.0)
        .asin()
        .to_degrees()
}

/// What `check` finds in the clip that plays.
fn faults(scene: &Scene) -> Vec<Fault> {
    let findings = inspect(scene.figure(), scene.clip().unwrap());
    findings.iter().map(|own| own.fault).collect()
}

/// The furthest that an ankle moves in a frame while the walk has it planted.
fn largest_slide(scene: &Scene, ankles: [&str; 2]) -> f64 {
    let mut largest = 0f64;
    for (side, ankle) in ["Left", "Right"].into_iter().zip(ankles) {
        for frame in (1..scene.frames()).filter(|&own| person::is_planted(side, own)) {
            let [before, now] = [frame - 1, frame].map(|own| position(scene, ankle, own));
            largest = largest.max(before.distance(now));
        }
    }
    largest
}
