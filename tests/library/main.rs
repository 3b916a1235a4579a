//! What a program can do with the library alone. Nothing here needs a feature, or touches a disk.

mod clips;
mod interpolation;
mod kinds;
mod memory;
mod scenes;

use manikin::Scene;
use manikin::format::{Diagnostic, LoadOptions, Loaded, MemoryFiles, load_from_memory};

/// Loads the files called `named`, from pairs of name and text.
fn try_load(files: &[(&str, &str)], named: &[&str]) -> Result<Loaded, Diagnostic> {
    let mut memory = MemoryFiles::new();
    files
        .iter()
        .for_each(|(name, text)| memory.insert(name, text));
    load_from_memory(&memory, named, &LoadOptions::default())
}

/// Loads all of `files` together.
#[track_caller]
fn load(files: &[(&str, &str)]) -> Scene {
    let named: Vec<&str> = files.iter().map(|&(name, _)| name).collect();
    try_load(files, &named).unwrap().scene
}

/// The text of `scene` in the format that `name` has, and the warnings.
fn exported(scene: &Scene, name: &str) -> (String, Vec<Diagnostic>) {
    let mut bytes = Vec::new();
    let go_on = |_, _| std::ops::ControlFlow::Continue(());
    let warnings =
        manikin::format::export::write(scene, &mut bytes, name, &Default::default(), go_on)
            .unwrap();
    (String::from_utf8_lossy(&bytes).into_owned(), warnings)
}
