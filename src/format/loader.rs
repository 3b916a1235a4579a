//! Loads files into a scene: picks the reader, and keeps the state that all readers share.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::detect::{demo_name, stem};
use super::gather::{self, Group};
use super::log::{Take, with_takes};
use super::mesh::{MeshFile, ReadLog};
use super::mesh_cache::{self, MeshCache};
use super::motion::Watch;
use super::{Defect, DefectKind, Format, Input, LoadOptions, Reader, gltf, table};
use crate::figure::{Direction, Figure, FigureKind, Node, UnknownName};
use crate::file::{Diagnostic, MemoryFiles, Source, Store};
use crate::scene::{Scene, overflow, put_on_one_clock};
use crate::shape::{Form, Shape, Texture};

/// How deep files may include one another. Each level takes a good deal of the call stack.
const MAX_NESTING: usize = 32;
const MAX_WARNINGS: usize = 500;

/// The result of loading.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The figure, its clips and its stage.
    pub scene: Scene,
    /// The problems that were repaired or ignored.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read: those that were named, and those that they refer to.
    pub files: Vec<PathBuf>,
    /// The faults in a robot's description, if [`find_defects`](LoadOptions::find_defects) is set.
    pub defects: Vec<Defect>,
    /// What retargeting and edits have to say: how near a result is to its source, and what was chosen.
    pub notes: Vec<String>,
    /// The timestamp that became time 0, if the motion is a log that has timestamps.
    pub(super) clock_start: Option<f64>,
}

/// Reads a figure and its motions, or several figures to compare.
///
/// A motion (AMC, a table, NumPy arrays or an MCAP log) becomes a clip of the figure named before it, and the first
/// one plays. Given half of an ASF/AMC pair, it looks for the other half in the same folder.
///
/// A file may be a pipe, or `-` for standard input. A process reads each pipe once, and keeps its
/// bytes.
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
/// If a file cannot be read, or has a problem that cannot be repaired.
pub fn load(files: &[impl AsRef<Path>], options: &LoadOptions) -> Result<Loaded, Diagnostic> {
    load_from(Store::Disk, files, options, Watch::default())
}

/// As [`load`]. While a clip is retargeted, `watch` gets its name, the steps done and their total.
///
/// # Errors
/// As [`load`].
pub fn load_watched(
    files: &[impl AsRef<Path>],
    options: &LoadOptions,
    watch: impl FnMut(&str, u64, u64) + Send + 'static,
) -> Result<Loaded, Diagnostic> {
    load_from(Store::Disk, files, options, Watch(Some(Box::new(watch))))
}

/// As [`load`], with no disk: `files`, and all that they refer to, are looked for in `memory`.
///
/// ```
/// use manikin::format::{self, LoadOptions, MemoryFiles};
///
/// let mut memory = MemoryFiles::new();
/// memory.insert("lid.toml", "[joint.lid]\nrx = [0, 110]");
/// let loaded = format::load_from_memory(&memory, &["lid.toml"], &LoadOptions::default())?;
/// assert!(loaded.scene.figure().find_channel("lid.rx").is_ok());
/// # Ok::<(), format::Diagnostic>(())
/// ```
///
/// # Errors
/// As [`load`].
pub fn load_from_memory(
    memory: &MemoryFiles,
    files: &[impl AsRef<Path>],
    options: &LoadOptions,
) -> Result<Loaded, Diagnostic> {
    load_from(
        Store::Memory(Arc::new(memory.clone())),
        files,
        options,
        Watch::default(),
    )
}

pub(crate) fn load_from(
    store: Store,
    files: &[impl AsRef<Path>],
    options: &LoadOptions,
    watch: Watch,
) -> Result<Loaded, Diagnostic> {
    let files: Vec<&Path> = files.iter().map(AsRef::as_ref).collect();
    let motions = options.motion.iter().map(PathBuf::as_path);
    (files.iter().copied().chain(motions)).try_for_each(|file| store.receive(file))?;
    let mut loader = Loader {
        store,
        watch,
        ..Loader::new(options.clone())
    };
    let mut scene = loader.load(&files)?;
    loader.warn_of_unused_arguments(files[0]);
    if let Some(up) = options.up {
        scene.set_up_axis(up);
    }
    Ok(Loaded {
        scene,
        defects: loader.defects,
        notes: loader.notes,
        warnings: loader.warnings,
        files: loader.files,
        clock_start: loader.clock_start,
    })
}

/// The state of one load, which a rig file shares with the files that it refers to.
/// Each file is read once, however often it is asked for.
#[derive(Debug, Default)]
pub(crate) struct Loader {
    pub(crate) options: LoadOptions,
    pub(crate) warnings: Vec<Diagnostic>,
    /// Every file that was read, so that the window can watch them.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) notes: Vec<String>,
    pub(super) store: Store,
    pub(super) watch: Watch,
    defects: Vec<Defect>,
    /// The arguments that xacro files have declared or asked for.
    known_arguments: BTreeSet<String>,
    meshes: MeshCache,
    noted: HashSet<PathBuf>,
    /// The scenes that have been read from each list of files, with the options that they had.
    scenes: HashMap<Vec<PathBuf>, Vec<(LoadOptions, Scene)>>,
    /// The scenes that a rig has asked for with a motion or edits.
    with_clips: Vec<((Vec<PathBuf>, LoadOptions), Scene)>,
    /// The stack of files being read, each included by the one before. It detects cycles.
    include_stack: Vec<PathBuf>,
    /// The timestamp that became time 0 in the last table that was read, if it had timestamps.
    pub(super) clock_start: Option<f64>,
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
        self.load_figures(files, &self.options.clone())
    }

    /// The figures among `files`, each with its motions.
    pub(super) fn groups(&mut self, files: &[&Path]) -> Result<Vec<Group>, Diagnostic> {
        let mut known = Vec::new();
        for &file in files {
            self.note(file);
            known.push(Input {
                path: file.to_owned(),
                format: Format::of(file, &self.store)?,
            });
        }
        Ok(gather::group(known, &self.store))
    }

    /// `asked` says which clips to make, and whether a figure that has several motions is read once
    /// for each.
    fn load_figures(&mut self, files: &[&Path], asked: &LoadOptions) -> Result<Scene, Diagnostic> {
        let mut scenes = Vec::new();
        for group in self.groups(files)? {
            let read = match &group[..] {
                [figure, motions @ ..] if motions.len() > 1 && asked.overlaid => {
                    self.read_each_motion(figure, motions)?
                }
                _ => vec![(stem(&group[0].path), self.read_once(&group)?)],
            };
            for (name, scene) in read {
                scenes.push((name, self.with_new_clips(scene, &group[0].path, asked)?));
            }
        }
        match scenes.len() {
            0 => Err(Diagnostic::new(
                "manikin",
                "there is no file to read",
                "name one",
            )),
            1 => Ok(scenes.remove(0).1),
            _ => {
                let named: Vec<_> = scenes
                    .iter()
                    .map(|(name, scene)| (name.as_str(), scene))
                    .collect();
                Scene::compare(&named, self.options.overlaid)
                    .map_err(|error| Diagnostic::new(files[0], error.cause, error.cure))
            }
        }
    }

    /// A scene for each of a figure's `motions`, under that motion's name.
    fn read_each_motion(
        &mut self,
        figure: &Input,
        motions: &[Input],
    ) -> Result<Vec<(String, Scene)>, Diagnostic> {
        let (mut scenes, mut starts) = (Vec::new(), Vec::new());
        for motion in motions {
            self.clock_start = None;
            scenes.push(self.read_once(&vec![figure.clone(), motion.clone()])?);
            starts.push(self.clock_start);
        }
        if let Some(starts) = starts.into_iter().collect::<Option<Vec<f64>>>() {
            put_on_one_clock(&mut scenes, &starts);
        }
        Ok(motions
            .iter()
            .map(|motion| stem(&motion.path))
            .zip(scenes)
            .collect())
    }

    /// As `load`, with the `defaults` for whatever the options do not set.
    pub(super) fn load_with(
        &mut self,
        files: &[&Path],
        defaults: LoadOptions,
    ) -> Result<Scene, Diagnostic> {
        // Only the rig may ask to compare motions, since that changes the names that the rig refers to.
        let merged = self.options.or(defaults.clone());
        let own = std::mem::replace(&mut self.options, merged);
        let scene = self.load_figures_once(files, defaults);
        self.options = own;
        scene
    }

    /// As `load_figures`. The window reads a rig again after every edit, and retargeting takes time.
    fn load_figures_once(
        &mut self,
        files: &[&Path],
        asked: LoadOptions,
    ) -> Result<Scene, Diagnostic> {
        if !asked.makes_clips() {
            return self.load_figures(files, &asked);
        }
        let key = (
            Vec::from_iter(files.iter().map(|own| self.store.identity(own))),
            asked,
        );
        if let Some((_, scene)) = self.with_clips.iter().find(|(own, _)| *own == key) {
            return Ok(scene.clone());
        }
        let scene = self.load_figures(files, &key.1)?;
        self.with_clips.push((key, scene.clone()));
        Ok(scene)
    }

    pub(super) fn read_once(&mut self, group: &Group) -> Result<Scene, Diagnostic> {
        let key: Vec<PathBuf> = group
            .iter()
            .map(|input| self.store.identity(&input.path))
            .collect();
        let mut known = self.scenes.get(&key).into_iter().flatten();
        if let Some((_, scene)) = known.find(|(options, _)| *options == self.options) {
            return Ok(scene.clone());
        }
        let path = &group[0].path;
        if self.include_stack.contains(&key[0]) {
            return Err(Diagnostic::new(
                path,
                "the file includes itself, in a cycle",
                "remove one of the references",
            ));
        }
        if self.include_stack.len() == MAX_NESTING {
            let cause = format!("files include one another past the limit of {MAX_NESTING} deep");
            return Err(Diagnostic::new(path, cause, "nest fewer files"));
        }
        self.include_stack.push(key[0].clone());
        let scene = self.read(group);
        self.include_stack.pop();
        let scene = scene?;
        self.scenes
            .entry(key)
            .or_default()
            .push((self.options.clone(), scene.clone()));
        Ok(scene)
    }

    fn read(&mut self, group: &Group) -> Result<Scene, Diagnostic> {
        let (path, motions) = (&group[0].path, &group[1..]);
        self.note(path);
        let scene = self.figure(&group[0], motions)?;
        overflow::check(&scene).map_err(|error| Diagnostic::new(path, error.cause, error.cure))?;
        self.with_motions(scene, path, motions)
    }

    /// `scene`, from the file at `path`, with a clip for each take in `motions`. The first plays.
    fn with_motions(
        &mut self,
        scene: Scene,
        path: &Path,
        motions: &[Input],
    ) -> Result<Scene, Diagnostic> {
        let readers = motions.iter().filter_map(|motion| {
            if let Reader::Motion(read) = motion.format.reader {
                Some((&motion.path, read))
            } else {
                None
            }
        });
        if readers.clone().next().is_none() {
            return Ok(scene);
        }
        let full = scene
            .figure()
            .with_all_optional_channels()
            .map_err(|error| Diagnostic::new(path, error.cause, error.cure))?;
        let mut takes = Vec::new();
        for (motion, read) in readers {
            takes.extend(
                read(motion, &full, self)?
                    .into_iter()
                    .map(|take| (motion.as_path(), take.name(motion), take)),
            );
        }
        with_takes(scene, path, &full, takes)
    }

    fn figure(&mut self, file: &Input, motions: &[Input]) -> Result<Scene, Diagnostic> {
        let (path, extensions) = (&file.path, file.format.extensions);
        let (cause, cure) = match file.format.reader {
            Reader::Figure(read) | Reader::Robot { read, .. } => return read(path, motions, self),
            Reader::Mesh { is_in_meters, .. } => return self.lone_mesh(path, is_in_meters),
            Reader::Companion { of, .. } => (
                format!(
                    "this motion needs its {} skeleton, and none beside it matches",
                    of.name
                ),
                format!(
                    "name both: manikin skeleton.{} motion.{}",
                    of.extensions[0], extensions[0]
                ),
            ),
            // The reader of the figures that such files usually hold can best say what this one lacks.
            Reader::Motion(_) if let Some(content) = file.format.contents().next() => {
                return self.figure(&gather::input(path, &content.format), motions);
            }
            Reader::Motion(_) => (
                "this motion needs a figure".to_owned(),
                format!(
                    "name the figure first: manikin robot.urdf moves.{}",
                    extensions[0]
                ),
            ),
            Reader::None => (
                format!("manikin writes {}, but does not read it", file.format.name),
                "name the figure that it was exported from".to_owned(),
            ),
        };
        Err(Diagnostic::new(path, cause, cure))
    }

    /// Loads a mesh file as a figure of one part, Z-up like a robot's parts.
    fn lone_mesh(&mut self, path: &Path, is_in_meters: bool) -> Result<Scene, Diagnostic> {
        let mut figure = Figure::builder();
        let shape = self.mesh(path)?;
        figure.add(Node::part(&stem(path)).shape(self.with_mesh_up(shape)));
        let figure = figure
            .build()
            .map_err(|error| Diagnostic::new(path, error.cause, error.cure))?;
        Ok(Scene::new(
            figure
                .with_up(Direction::Z)
                .with_kind(FigureKind::Drawing)
                .with_meters_per_unit(is_in_meters.then_some(1.0)),
        ))
    }

    /// The takes in a motion file, for `figure` as it is. A file of no such format is read as a table.
    pub(super) fn takes(&mut self, path: &Path, figure: &Figure) -> Result<Vec<Take>, Diagnostic> {
        self.note(path);
        match Format::of(path, &self.store).map(|format| &format.reader) {
            Ok(Reader::Motion(read)) => read(path, figure, self),
            _ => table::takes(path, figure, self),
        }
    }

    /// The text of a file.
    pub(super) fn text(&mut self, path: &Path) -> Result<Source, Diagnostic> {
        self.note(path);
        self.store.text(path)
    }

    /// The shape in a mesh file.
    pub(super) fn mesh(&mut self, path: &Path) -> Result<Shape, Diagnostic> {
        self.meshes(&[path]).remove(0)
    }

    /// The shape in each of several mesh files, which are read in parallel.
    pub(super) fn meshes(&mut self, paths: &[&Path]) -> Vec<Result<Shape, Diagnostic>> {
        self.read_meshes(paths, false)
    }

    /// As `meshes`, without looking for their material files and textures.
    pub(super) fn bare_meshes(&mut self, paths: &[&Path]) -> Vec<Result<Shape, Diagnostic>> {
        self.read_meshes(paths, true)
    }

    fn read_meshes(&mut self, paths: &[&Path], is_bare: bool) -> Vec<Result<Shape, Diagnostic>> {
        let (shapes, notes) = self.meshes.read(paths, is_bare, &self.store);
        self.keep(notes);
        shapes
    }

    /// Lets `read` read a figure's file that holds its own meshes.
    pub(super) fn read_meshes_with<T>(
        &mut self,
        path: &Path,
        read: impl FnOnce(&mut MeshFile<'_>) -> T,
    ) -> T {
        let (result, mut notes) =
            MeshFile::read_with(path, false, &self.store, &self.meshes.textures, read);
        mesh_cache::shorten(&mut notes.warnings);
        self.keep(notes);
        result
    }

    fn keep(&mut self, notes: ReadLog) {
        notes.files.iter().for_each(|file| self.note(file));
        notes
            .warnings
            .into_iter()
            .for_each(|warning| self.warn(|| warning));
    }

    /// The shape of a mesh file, turned as the option `mesh_up` asks if the file is glTF.
    pub(super) fn with_mesh_up(&self, shape: Shape) -> Shape {
        match (&*shape.form, self.options.mesh_up) {
            (Form::File(path), Some(up))
                if Format::of(path, &self.store).is_ok_and(|format| format.is(&gltf::GLTF)) =>
            {
                shape.transformed(gltf::correction_for(up))
            }
            _ => shape,
        }
    }

    /// The texture in an image file. If it cannot be read, warns and returns `None`.
    pub(super) fn texture(&mut self, path: &Path) -> Option<Arc<Texture>> {
        self.note(path);
        let texture = self.meshes.textures.read(path, &self.store);
        texture.map_err(|error| self.warn(|| error)).ok()
    }

    /// Records that `file` is read, or would be if it were there.
    pub(crate) fn note(&mut self, file: &Path) {
        if demo_name(file).is_none() && self.noted.insert(file.to_owned()) {
            self.files.push(file.to_owned());
        }
    }

    /// Records that a xacro file declares or asks for an argument.
    pub(super) fn note_argument(&mut self, name: &str) {
        if !self.known_arguments.contains(name) {
            self.known_arguments.insert(name.to_owned());
        }
    }

    /// Warns about each argument that no file took. A check gives its arguments to many figures, so
    /// there that is no fault.
    pub(crate) fn warn_of_unused_arguments(&mut self, path: &Path) {
        for (name, _) in self.options.arguments.clone() {
            if !self.known_arguments.contains(&name) && !self.options.find_defects {
                let UnknownName { cause, cure } =
                    UnknownName::among("xacro argument", &name, &self.known_arguments);
                self.warn(|| Diagnostic::new(path, format!("{cause}, so it is ignored"), cure));
            }
        }
    }

    /// Reports a fault in a description: as a defect if those are asked for, and otherwise as a warning
    /// if it changes what the overlays for physics show.
    pub(super) fn defect(&mut self, kind: DefectKind, diagnostic: impl FnOnce() -> Diagnostic) {
        if !self.options.find_defects {
            if matches!(
                kind,
                DefectKind::Mass | DefectKind::Inertia | DefectKind::Collision
            ) {
                self.warn(diagnostic);
            }
        } else if self.defects.len() < MAX_WARNINGS {
            let defect = Defect {
                kind,
                diagnostic: diagnostic(),
            };
            self.defects
                .extend(Some(defect).filter(|defect| !self.defects.contains(defect)));
        }
    }

    /// Adds a warning, unless it is a duplicate. Finding a warning's line takes a pass over the
    /// file, so after `MAX_WARNINGS` the closure is not even called.
    pub(crate) fn warn(&mut self, warning: impl FnOnce() -> Diagnostic) {
        if self.warnings.len() > MAX_WARNINGS {
            return;
        }
        let mut warning = warning();
        if self.warnings.len() == MAX_WARNINGS {
            warning = Diagnostic::new(
                warning.path(),
                "there are more warnings",
                "fix those above to see them",
            );
        }
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
