//! What every fuzz target asks: any bytes give an error, or a figure with finite matrices.

use manikin::format::{LoadOptions, MemoryFiles, load_from_memory};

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
