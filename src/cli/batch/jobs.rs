//! Lists the figures of a batch, and names the output file of each.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use manikin::format::{find_figures, folders_to_search};

use crate::cli::failure::Failure;
use crate::cli::input::Request;

/// The files of one figure, and the file to write.
type Job = (Vec<PathBuf>, PathBuf);

/// The files and folders that were named.
pub struct Inputs {
    paths: Vec<PathBuf>,
    /// The index in `paths` of each folder.
    folders: HashMap<PathBuf, usize>,
    identities: HashSet<PathBuf>,
    /// The folder of each named file, so that `takes/*.bvh` is as safe as `takes`.
    homes: HashSet<PathBuf>,
}

impl Inputs {
    pub fn of(paths: &[PathBuf]) -> Self {
        let searched = folders_to_search(paths);
        let folders = paths
            .iter()
            .cloned()
            .enumerate()
            .filter(|(_, path)| searched.contains(path));
        Self {
            paths: paths.to_vec(),
            folders: folders.rev().map(|(index, path)| (path, index)).collect(),
            identities: paths.iter().map(|path| identity(path)).collect(),
            homes: paths
                .iter()
                .filter(|path| path.is_file())
                .map(|file| home(file))
                .collect(),
        }
    }

    /// Whether `file` was named, lies beside a file that was, or lies in a folder that was, directly or
    /// through a link.
    pub fn contain(&self, file: &Path) -> bool {
        let is_named = |place: &Path| self.identities.contains(place);
        let is_inside = |path: &Path| identity(path).ancestors().any(is_named);
        // A folder that is linked into an input is searched too. A path with `..` may leave it again.
        let mut as_written = file
            .ancestors()
            .take_while(|above| above.file_name().is_some());
        as_written.any(is_inside) || self.homes.contains(&home(file))
    }

    /// The first of the named folders that holds `file`.
    fn folder_of(&self, file: &Path) -> Option<&PathBuf> {
        let first = file
            .ancestors()
            .filter_map(|above| self.folders.get(above))
            .min()?;
        Some(&self.paths[*first])
    }
}

/// The folder that holds `file`.
fn home(file: &Path) -> PathBuf {
    identity(&Path::new(".").join(file.parent().unwrap_or(file)))
}

/// What to read for each file that is written in the folder `output`: each figure, with each take that
/// it is given. Several takes name the files, and then each of several figures gets a subfolder.
pub fn list(
    request: &Request,
    output: &Path,
    extension: &str,
) -> Result<Vec<(Request, PathBuf)>, Failure> {
    let (figures, motion) = (
        figures_in(&Inputs::of(&request.files), output, extension)?,
        &request.options.motion,
    );
    let job = |files: &[PathBuf], motion: &[PathBuf]| {
        let mut job = Request {
            files: files.to_vec(),
            options: request.options.clone(),
        };
        job.options.motion = motion.to_vec();
        job
    };
    if request.joins_clips() || motion.is_empty() {
        return Ok(figures
            .into_iter()
            .map(|(files, file)| (job(&files, motion), file))
            .collect());
    }
    let takes = figures_in(&Inputs::of(motion), output, extension)?;
    let is_one_take = takes.len() == 1 && folders_to_search(motion).is_empty();
    let mut jobs = Vec::new();
    for (files, for_figure) in &figures {
        for (take, for_take) in &takes {
            let file = match (figures.len(), for_take.strip_prefix(output)) {
                (2.., _) if is_one_take => for_figure.clone(),
                (2.., Ok(name)) => for_figure.with_extension("").join(name),
                _ => for_take.clone(),
            };
            jobs.push((job(files, take), file));
        }
    }
    Ok(jobs)
}

/// A job for each figure in `inputs`. The folder `output` mirrors their subfolders.
fn figures_in(inputs: &Inputs, output: &Path, extension: &str) -> Result<Vec<Job>, Failure> {
    let out = identity(output);
    let mut jobs = Vec::new();
    for files in find_figures(&inputs.paths) {
        let Some(file) = files.last() else { continue };
        let folder = inputs.folder_of(file);
        let name = folder.and_then(|folder| file.strip_prefix(folder).ok());
        let name = name.or(file.file_name().map(Path::new)).unwrap_or(file);
        let name = name
            .to_str()
            .and_then(|name| name.strip_prefix("demo:"))
            .map_or(name, Path::new);
        // Skip files in an output folder inside the input folder, which are earlier results.
        let is_result = folder.is_some_and(|folder| {
            identity(file).starts_with(&out) && !identity(folder).starts_with(&out)
        });
        if !is_result {
            let result = output.join(name);
            jobs.push((files, result));
        }
    }
    if jobs.is_empty() {
        return Err(Failure::refused(
            "there is no figure in that folder; name one with rigs, captures, characters, robots or NumPy takes",
        ));
    }
    name_outputs(&mut jobs, extension);
    Ok(jobs)
}

/// Gives each output its extension. Names that would collide also keep their input's extension, as
/// in `walk.bvh.glb`. If they still collide, the later ones are numbered.
fn name_outputs(jobs: &mut Vec<Job>, extension: &str) {
    let mut claims: HashMap<PathBuf, usize> = HashMap::new();
    let plain = |output: &Path| output.with_extension(extension);
    for (_, output) in jobs.iter() {
        *claims.entry(plain(output)).or_default() += 1;
    }
    // Written beside its input, an earlier result looks like a figure of the same name.
    jobs.retain(|(files, output)| {
        let is_result = claims[&plain(output)] > 1 && is_among(&plain(output), files);
        claims
            .entry(plain(output))
            .and_modify(|count| *count -= usize::from(is_result));
        !is_result
    });
    let mut seen: HashMap<PathBuf, usize> = HashMap::new();
    for (_, output) in jobs {
        let count = seen.entry(output.clone()).or_default();
        *count += 1;
        *output = match (claims[&plain(output)], *count) {
            (1, _) => plain(output),
            (_, 1) => output.with_added_extension(extension),
            (_, count) => output.with_added_extension(format!("{count}.{extension}")),
        };
    }
}

pub fn is_among(file: &Path, others: &[PathBuf]) -> bool {
    let file = identity(file);
    others.iter().any(|other| identity(other) == file)
}

/// The canonical path, which is the same for all paths to one file.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
