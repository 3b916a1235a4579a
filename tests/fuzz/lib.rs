//! What every fuzz target asks: any bytes give an error, or a figure with finite matrices.

use std::sync::LazyLock;

use manikin::format::{LoadOptions, load};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

/// Writes the files, each a name and its content, and loads them together.
pub fn check(files: &[(&str, &[u8])]) {
    let write = |(name, content): &(&str, &[u8])| {
        let path = FOLDER.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    };
    let paths: Vec<_> = files.iter().map(write).collect();
    let loaded = match load(&paths, &LoadOptions::default()) {
        Ok(loaded) => loaded,
        Err(error) => return drop(error.report("error")),
    };
    for warning in &loaded.warnings {
        warning.report("warning");
    }
    let frames = loaded.scene.frames();
    for frame in [0, frames / 2, frames.saturating_sub(1)] {
        let matrices = loaded.scene.pose(frame).world_matrices();
        assert!(matrices.iter().all(|matrix| matrix.is_finite()));
    }
}
