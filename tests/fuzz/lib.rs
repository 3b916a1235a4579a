//! What every fuzz target asks: any bytes give an error, or a figure with finite matrices.

use std::error::Error;

use manikin::check::diff;
use manikin::format::{LoadOptions, MatrixReader, MemoryFiles, load, load_from_memory};

/// Loads the files, each a name and its content, together.
pub fn check(files: &[(&str, &[u8])]) {
    check_beside(files, &[]);
}

/// As `check`, with `others` for the files to refer to.
pub fn check_beside(files: &[(&str, &[u8])], others: &[(&str, &[u8])]) {
    let (mut memory, mut options) = (MemoryFiles::new(), LoadOptions::default());
    for (name, content) in files.iter().chain(others) {
        memory.insert(name, content);
    }
    options.find_defects = true;
    let names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
    let loaded = match load_from_memory(&memory, &names, &options) {
        Ok(loaded) => loaded,
        Err(error) => return drop(error.report("error")),
    };
    for warning in &loaded.warnings {
        warning.report("warning");
    }
    let frames = loaded.scene.frames();
    for frame in [0, frames / 2, frames.saturating_sub(1)] {
        let pose = loaded.scene.pose(frame);
        loaded.scene.bounds(&pose);
        let matrices = pose.world_matrices();
        assert!(matrices.iter().all(|matrix| matrix.is_finite()));
    }
}

/// Compares a file of matrices with the demo arm: any bytes give an error, or a report of some node.
pub fn check_matrices(bytes: &[u8]) {
    let scene = load(&["demo:arm"], &LoadOptions::default()).unwrap().scene;
    let mut memory = MemoryFiles::new();
    memory.insert("matrices.txt", bytes);
    let reader = MatrixReader::from_memory(&memory, "matrices.txt", scene.figure()).unwrap();
    let samples = reader.map(|sample| sample.map_err(|error| error.report("error").into()));
    let options = diff::Options::default();
    if let Ok(report) = diff::matrices::<Box<dyn Error>>(&scene, samples, &options) {
        assert!(report.frames > 0 && !report.nodes.is_empty());
    }
}
