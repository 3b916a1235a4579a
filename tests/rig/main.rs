//! The rig file and the built-in figures, through the library.

mod clips;
mod composites;
mod demos;
mod docs;
mod easing;
mod format_1;
mod nodes;
mod refusals;
mod schema;

use std::path::{Path, PathBuf};

use manikin::format::{self, Diagnostic, LoadOptions, Loaded};
use manikin::glam::{Mat4, Vec3};
use manikin::{Bounds, Scene};

fn in_repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn text_of(path: &str) -> String {
    std::fs::read_to_string(in_repo(path)).unwrap()
}

fn open(file: impl AsRef<Path>) -> Result<Loaded, Diagnostic> {
    format::load(&[file], &LoadOptions::default())
}

/// Loads `text` as `rig.toml`, in a folder with the `others`, each a name and a text.
fn load_beside(text: &str, others: &[(&str, &str)]) -> Result<Loaded, Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in others.iter().chain(&[("rig.toml", text)]) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    open(folder.path().join("rig.toml"))
}

#[track_caller]
fn rig(text: &str) -> Scene {
    load_beside(text, &[]).unwrap().scene
}

#[track_caller]
fn playing(mut scene: Scene, clip: &str) -> Scene {
    scene.play(scene.find_clip(clip).unwrap());
    scene
}

fn node_names(scene: &Scene) -> Vec<&str> {
    scene
        .figure()
        .nodes()
        .iter()
        .map(|node| node.name())
        .collect()
}

fn clip_names(scene: &Scene) -> Vec<&str> {
    scene.clips().map(|(_, clip)| clip.name()).collect()
}

#[track_caller]
fn world(scene: &Scene, frame: u64, node: &str) -> Mat4 {
    scene
        .pose(frame)
        .world_matrix(scene.figure().find_node(node).unwrap())
}

#[track_caller]
fn place(scene: &Scene, frame: u64, node: &str) -> Vec3 {
    world(scene, frame, node).w_axis.truncate()
}

#[track_caller]
fn value(scene: &Scene, frame: u64, channel: &str) -> f64 {
    scene
        .pose(frame)
        .get(scene.figure().find_channel(channel).unwrap())
}

fn bounds(scene: &Scene, frame: u64) -> Bounds {
    scene.bounds(&scene.pose(frame)).unwrap()
}

#[track_caller]
fn assert_near(got: Vec3, want: [f32; 3], what: &str) {
    assert!(
        got.abs_diff_eq(want.into(), 1e-3),
        "{what}: {got} != {want:?}"
    );
}
