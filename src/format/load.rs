//! From file names to a scene: picks the reader, and keeps what all readers share.

use std::path::{Path, PathBuf};

use super::Diagnostic;
use crate::figure::{AngleUnit, Direction};
use crate::scene::Scene;

/// What files fail to say, or say wrongly.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Which way is up, in place of the file's word or a guess.
    pub up: Option<Direction>,
    /// The frames a second of recorded motion, in place of the file's.
    pub source_fps: Option<f64>,
    /// The unit of the angles in a table, in place of the figure's own.
    pub angles: Option<AngleUnit>,
    /// The folder of each `package://` name, in place of searching for it.
    pub packages: Vec<(String, PathBuf)>,
    /// Whether several figures stand in one place, and not side by side.
    pub overlaid: bool,
}

/// What reading gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The figure, its clips and its surroundings.
    pub scene: Scene,
    /// The flaws that were mended or passed over.
    pub warnings: Vec<Diagnostic>,
}

/// Reads a figure and its motion.
///
/// # Errors
/// If a file cannot be read, or has a flaw that cannot be mended.
pub fn load(files: &[impl AsRef<Path>], options: &LoadOptions) -> Result<Loaded, Diagnostic> {
    let files: Vec<&Path> = files.iter().map(AsRef::as_ref).collect();
    let mut loader = Loader::new(options.clone());
    let mut scene = loader.load(&files)?;
    if let Some(up) = options.up {
        scene.set_up(up);
    }
    Ok(Loaded {
        scene,
        warnings: loader.warnings,
    })
}

/// The state of one load, which a rig file shares with the files that it refers to.
#[derive(Debug, Default)]
pub(crate) struct Loader {
    pub(crate) options: LoadOptions,
    pub(crate) warnings: Vec<Diagnostic>,
    /// Every file that was read, so that the window can watch them.
    pub(crate) files: Vec<PathBuf>,
}

impl Loader {
    pub(crate) fn new(options: LoadOptions) -> Self {
        Self {
            options,
            ..Self::default()
        }
    }

    pub(crate) fn load(&mut self, files: &[&Path]) -> Result<Scene, Diagnostic> {
        let source = match files[0]
            .to_str()
            .and_then(|name| name.strip_prefix("demo:"))
        {
            Some(name) => super::rig::demo(name)?,
            None => super::source::Source::read(files[0])?,
        };
        super::rig::read(&source, self)
    }

    /// The shape in a mesh file, which is read once however often it is asked for.
    pub(crate) fn mesh(&mut self, path: &Path) -> Result<crate::shape::Shape, Diagnostic> {
        Err(Diagnostic::new(
            path,
            "meshes cannot be read yet",
            "use a generated shape",
        ))
    }
}
