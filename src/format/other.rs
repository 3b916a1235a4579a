//! Reads the other side of a [comparison](crate::check::diff): a figure, a motion, or matrices.

use std::path::{Path, PathBuf};

use super::matrices::{MatrixReader, holds_matrices};
use super::{LoadOptions, Loaded, Loader, load};
use crate::file::{Diagnostic, Store, pipe};

/// What a scene is compared with.
#[derive(Debug)]
#[non_exhaustive]
pub enum Other {
    /// A figure, or the same figure with another motion.
    #[non_exhaustive]
    Scene {
        /// The scene and its warnings.
        loaded: Box<Loaded>,
        /// Whether the files held only a motion, which plays on the first side's figure.
        is_motion: bool,
        /// If both sides are logs with timestamps, the seconds by which this one began later.
        delay: Option<f64>,
    },
    /// Matrices from another program.
    Matrices(MatrixReader),
}

/// Reads the `other` files, to compare them with what was `loaded` from `files`.
///
/// A motion without a figure plays on the figure of `files`. The motions and the edits of `options`
/// do not apply, so that their result can be compared with a file.
///
/// # Errors
/// As [`load`].
pub fn load_other(
    loaded: &Loaded,
    files: &[impl AsRef<Path>],
    other: &[impl AsRef<Path>],
    options: &LoadOptions,
) -> Result<Other, Diagnostic> {
    let (figure, store) = (loaded.scene.figure(), Store::Disk);
    let other: Vec<&Path> = other.iter().map(AsRef::as_ref).collect();
    other.iter().try_for_each(|file| pipe::receive(file))?;
    if let Some(&path) = (other.iter()).find(|path| holds_matrices(path, figure, &store)) {
        if other.len() > 1 {
            let cause = "it holds matrices, which cannot be combined with other files";
            return Err(Diagnostic::new(
                path,
                cause,
                "compare with one file at a time",
            ));
        }
        return MatrixReader::open(path, figure, &store).map(Other::Matrices);
    }

    let files: Vec<&Path> = files.iter().map(AsRef::as_ref).collect();
    let mut loader = Loader::default();
    let own_figure: Option<PathBuf> = match &loader.groups(&files)?[..] {
        [group] => Some(group[0].path.clone()),
        _ => None,
    };
    let together: Vec<&Path> = (own_figure.as_deref().into_iter())
        .chain(other.iter().copied())
        .collect();
    let is_motion = !other.is_empty() && loader.groups(&together)?.len() == 1;
    let paths = if is_motion { together } else { other };
    let mut other = load(&paths, &options.without_new_clips())?;
    other.warnings.retain(|own| !loaded.warnings.contains(own));
    Ok(Other::Scene {
        delay: (other.clock_start.zip(loaded.clock_start)).map(|(other, own)| other - own),
        loaded: Box::new(other),
        is_motion,
    })
}
