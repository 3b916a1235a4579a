//! From file names to a scene: picks the reader, and keeps what all readers share.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::gather::{self, Group};
use super::kind::{self, Kind};
use super::source::Source;
use super::{Diagnostic, asf, bvh, mesh, overflow, rig, urdf};
use crate::figure::{AngleUnit, Direction, Figure, Node};
use crate::scene::Scene;

/// How deep files may include one another. Each level takes a good deal of the call stack.
const MAX_NESTING: usize = 32;
const MAX_WARNINGS: usize = 500;

/// What files fail to say, or say wrongly.
#[derive(Clone, Debug, Default, PartialEq)]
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
/// ```
/// use manikin::format::{self, LoadOptions};
///
/// let loaded = format::load(&["demo:arm"], &LoadOptions::default())?;
/// for warning in &loaded.warnings {
///     eprintln!("{}", warning.report("warning"));
/// }
/// assert!(loaded.scene.figure().find_node("elbow").is_ok());
///
/// let error = format::load(&["demo:leg"], &LoadOptions::default()).unwrap_err();
/// assert_eq!(error.cause(), "there is no demo \"leg\"");
/// # Ok::<(), format::Diagnostic>(())
/// ```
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
    pub(super) meshes: mesh::Store,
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
            _ => Scene::compare(scenes, self.options.overlaid)
                .map_err(|(cause, cure)| Diagnostic::new(files[0], cause, cure)),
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
        let (path, motions) = (&group[0].0, &group[1..]);
        self.note(path);
        let mut scene = self.figure(path, group[0].1, motions)?;
        for (index, (table, kind)) in motions.iter().enumerate() {
            if *kind == Kind::Table {
                let clip = self.table(table, scene.figure())?;
                let clip = scene.add_clip(clip);
                if index == 0 {
                    scene.play(clip);
                }
            }
        }
        if group[0].1 == Kind::Urdf
            && motions.is_empty()
            && let Some(tour) = urdf::tour(scene.figure())
        {
            scene.add_clip(tour);
        }
        overflow::check(&scene, path)?;
        Ok(scene)
    }

    fn figure(
        &mut self,
        path: &Path,
        kind: Kind,
        motions: &[(PathBuf, Kind)],
    ) -> Result<Scene, Diagnostic> {
        let orphan = |cause, cure| Err(Diagnostic::new(path, cause, cure));
        match kind {
            Kind::Rig => rig::read(&rig_text(path)?, self),
            Kind::Bvh => bvh::read(path, self),
            Kind::Urdf => urdf::read(path, self),
            Kind::Asf if motions.is_empty() => self.lone_skeleton(path),
            Kind::Asf => {
                let takes = motions.iter().filter(|(_, kind)| *kind == Kind::Amc);
                asf::read(
                    path,
                    &takes.map(|(take, _)| take.as_path()).collect::<Vec<_>>(),
                    self,
                )
            }
            Kind::Mesh => self.lone_mesh(path),
            Kind::Amc => orphan(
                "this motion needs its ASF skeleton, and none beside it matches",
                "name both: manikin skeleton.asf motion.amc",
            ),
            Kind::Table => orphan(
                "a table of motion needs a figure",
                "name that first: manikin robot.urdf moves.csv",
            ),
        }
    }

    /// A skeleton with the motion beside it, if there is one and it fits.
    fn lone_skeleton(&mut self, path: &Path) -> Result<Scene, Diagnostic> {
        let Some(motion) = gather::motion_beside(path) else {
            return asf::read(path, &[], self);
        };
        asf::read(path, &[&motion], self).or_else(|error| {
            let scene = asf::read(path, &[], self)?;
            self.warn(|| error.with_cure("the skeleton is shown without this motion"));
            Ok(scene)
        })
    }

    /// A figure of one part, Z-up as a robot's parts are.
    fn lone_mesh(&mut self, path: &Path) -> Result<Scene, Diagnostic> {
        let mut figure = Figure::builder();
        figure.add(Node::part(&kind::stem(path)).shape(self.mesh(path)?));
        let figure = figure
            .build()
            .map_err(|error| Diagnostic::new(path, error.cause, error.cure))?;
        Ok(Scene::new(figure.with_up(Direction::Z)))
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
