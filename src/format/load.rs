//! From file names to a scene: picks the reader, and keeps what all readers share.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::gather::{self, Group};
use super::kind::{self, Kind};
use super::source::Source;
use super::{Diagnostic, bvh, overflow, rig};
use crate::clip::Clip;
use crate::figure::{AngleUnit, Direction, Figure};
use crate::scene::Scene;
use crate::shape::Shape;

/// How deep files may include one another. Each level takes a good deal of the call stack.
const MAX_NESTING: usize = 32;
const MAX_WARNINGS: usize = 500;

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
    /// Every file that was read: those that were named, and those that they led to.
    pub files: Vec<PathBuf>,
}

/// Reads a figure and its motions, or several figures to compare.
///
/// A motion (AMC, or a CSV table) becomes a clip of the figure named before it, and the first
/// one plays. Given half of an ASF/AMC pair, it looks for the other half in the same folder.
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
        files: loader.files,
    })
}

/// The text of `files`, if they are exactly one rig file or demo that can be read.
pub(crate) fn rig_source(files: &[&Path]) -> Option<Source> {
    match files {
        [file] if Kind::of(file) == Ok(Kind::Rig) => rig_text(file).ok(),
        _ => None,
    }
}

fn rig_text(file: &Path) -> Result<Source, Diagnostic> {
    kind::demo_name(file).map_or_else(|| Source::read(file), rig::demo)
}

/// The state of one load, which a rig file shares with the files that it refers to.
/// Each file is read once, however often it is asked for.
#[derive(Debug, Default)]
pub(crate) struct Loader {
    pub(crate) options: LoadOptions,
    pub(crate) warnings: Vec<Diagnostic>,
    /// Every file that was read, so that the window can watch them.
    pub(crate) files: Vec<PathBuf>,
    noted: HashSet<PathBuf>,
    scenes: HashMap<Vec<PathBuf>, Scene>,
    /// The figures that are being read, each included by the one before.
    reading: Vec<PathBuf>,
}

impl Loader {
    pub(crate) fn new(options: LoadOptions) -> Self {
        Self {
            options,
            ..Self::default()
        }
    }

    /// Reads a figure with its motions, or several figures to compare.
    pub(crate) fn load(&mut self, files: &[&Path]) -> Result<Scene, Diagnostic> {
        let mut known = Vec::new();
        for &file in files {
            self.note(file);
            known.push((file.to_owned(), Kind::of(file)?));
        }
        let mut scenes = Vec::new();
        for group in gather::group(known) {
            scenes.push((kind::stem(&group[0].0), self.remembered(&group)?));
        }
        match scenes.len() {
            0 => Err(Diagnostic::new(
                "manikin",
                "there is no file to read",
                "name one",
            )),
            1 => Ok(scenes.remove(0).1),
            _ => Err(Diagnostic::new(
                files[0],
                "figures cannot be compared yet",
                "name one",
            )),
        }
    }

    fn remembered(&mut self, group: &Group) -> Result<Scene, Diagnostic> {
        let key: Vec<PathBuf> = group
            .iter()
            .map(|(path, _)| gather::identity(path))
            .collect();
        if let Some(scene) = self.scenes.get(&key) {
            return Ok(scene.clone());
        }
        let path = &group[0].0;
        if self.reading.contains(&key[0]) {
            return Err(Diagnostic::new(
                path,
                "the file includes itself, in a cycle",
                "remove one of the references",
            ));
        }
        if self.reading.len() == MAX_NESTING {
            let cause = format!("files include one another past the limit of {MAX_NESTING} deep");
            return Err(Diagnostic::new(path, cause, "nest fewer files"));
        }
        self.reading.push(key[0].clone());
        let scene = self.read(group);
        self.reading.pop();
        Ok(self.scenes.entry(key).or_insert(scene?).clone())
    }

    fn read(&mut self, group: &Group) -> Result<Scene, Diagnostic> {
        let (path, kind) = &group[0];
        self.note(path);
        let scene = match kind {
            Kind::Rig => rig::read(&rig_text(path)?, self)?,
            Kind::Bvh => bvh::read(path, self)?,
            _ => {
                return Err(Diagnostic::new(
                    path,
                    "this format cannot be read yet",
                    "use BVH or a rig",
                ));
            }
        };
        overflow::check(&scene, path)?;
        Ok(scene)
    }

    /// The shape in a mesh file.
    pub(crate) fn mesh(&mut self, path: &Path) -> Result<Shape, Diagnostic> {
        Err(Diagnostic::new(
            path,
            "meshes cannot be read yet",
            "use a generated shape",
        ))
    }

    /// The clip in a table of motion for `figure`, named after the file.
    pub(crate) fn table(&mut self, path: &Path, _figure: &Figure) -> Result<Clip, Diagnostic> {
        Err(Diagnostic::new(
            path,
            "tables cannot be read yet",
            "use keys",
        ))
    }

    /// Records that `file` is read.
    pub(super) fn note(&mut self, file: &Path) {
        if kind::demo_name(file).is_none() && self.noted.insert(file.to_owned()) {
            self.files.push(file.to_owned());
        }
    }

    /// Adds a warning, unless it was given before. Finding a warning's line takes a pass over the
    /// file, so past a number that no one would read, they are not even made.
    pub(crate) fn warn(&mut self, warning: impl FnOnce() -> Diagnostic) {
        if self.warnings.len() > MAX_WARNINGS {
            return;
        }
        let mut warning = warning();
        if self.warnings.len() == MAX_WARNINGS {
            warning = Diagnostic::new(
                warning.path(),
                "there are more warnings",
                "mend those above to see them",
            );
        }
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
