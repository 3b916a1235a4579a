//! Reads files into a scene, and keeps a copy of them for pickles.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyType};

use super::flags::parse;
use super::job::{self, Answer, Job};
use super::scene::Scene;
use crate::cli::console::Console;
use crate::cli::failure::Failure;
use crate::cli::input::Request;
use crate::cli::posing::SceneArgs;
use crate::file::snapshot::{self, Known};
use crate::file::{Store, pipe};
use crate::format::{self, Loaded, Watch};

/// The files that a scene was read from. Each is its bytes, the stamp of a large one, or `None` if it was only found.
#[pyclass(frozen, module = "manikin._native")]
pub struct Snapshot(snapshot::Snapshot);

#[derive(FromPyObject, IntoPyObject)]
enum File<B> {
    Bytes(B),
    Stamp(String),
}

type Files<B> = BTreeMap<PathBuf, Option<File<B>>>;
type Links = BTreeMap<PathBuf, PathBuf>;
type Searches = Vec<(Vec<PathBuf>, Vec<PathBuf>)>;
type State<'py> = (Files<Bound<'py, PyBytes>>, Links, Searches);

#[pymethods]
impl Snapshot {
    #[new]
    fn new(files: Files<PyBackedBytes>, links: Links, searches: Searches) -> Self {
        let known = |file: Option<File<PyBackedBytes>>| match file {
            Some(File::Bytes(bytes)) => Known::Bytes(Arc::from(&*bytes)),
            Some(File::Stamp(stamp)) => Known::Stamp(stamp),
            None => Known::Exists,
        };
        let snapshot = snapshot::Snapshot::default();
        snapshot.contents().files =
            (files.into_iter().map(|(path, file)| (path, known(file)))).collect();
        snapshot.contents().links = links;
        snapshot.contents().searches = searches.into_iter().collect();
        Self(snapshot)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, State<'py>) {
        let contents = self.0.contents().clone();
        let file = |known| match known {
            Known::Bytes(bytes) => Some(File::Bytes(PyBytes::new(py, &bytes))),
            Known::Stamp(stamp) => Some(File::Stamp(stamp)),
            Known::Exists => None,
        };
        let files = (contents.files.into_iter()).map(|(path, known)| (path, file(known)));
        let searches = contents.searches.into_iter().collect();
        (
            py.get_type::<Self>(),
            (files.collect(), contents.links, searches),
        )
    }
}

/// Reads the files and flags in `words`, whose paths start from `folder`. `physics` adds a robot's
/// collision shapes and inertias.
#[pyfunction]
pub fn load(
    py: Python<'_>,
    snapshot: &Snapshot,
    words: Vec<OsString>,
    folder: PathBuf,
    physics: bool,
) -> PyResult<Answer<Scene>> {
    let (arguments, snapshot): (SceneArgs, _) = (parse(words)?, snapshot.0.clone());
    job::run(py, move |job| {
        let mut request = arguments.request();
        request.options.physics = physics;
        let packages = request.options.packages.iter_mut().map(|(_, path)| path);
        for path in (request.files.iter_mut().chain(&mut request.options.motion)).chain(packages) {
            let is_on_disk = format::demo_name(path).is_none()
                && path != Path::new("-")
                && snapshot.copy_of(path).is_none();
            if is_on_disk {
                *path = folder.join(&path);
            }
        }
        let store = Store::Snapshot(snapshot);
        let _pipes = pipe::Forget(request.all_files());
        let mut loaded = read(store.clone(), &request, job)?;
        arguments.posing.apply(&mut loaded.scene, &**job)?;
        // A file that was named, and still has a relative path, is not on the disk.
        let on_disk = (loaded.files.iter())
            .filter(|path| path.is_absolute() || !request.files.contains(path));
        Ok(Scene {
            files_read: on_disk.map(|path| folder.join(path)).collect(),
            scene: loaded.scene,
            is_as_read: !(request.makes_clips() || arguments.posing.changes_anything()),
            store,
            request: Arc::new(request),
        })
    })
}

pub fn read(store: Store, request: &Request, job: &Arc<Job>) -> Result<Loaded, Failure> {
    let own = Arc::clone(job);
    let watch = Watch(Some(Box::new(move |_, _, _| own.stop_if_asked())));
    let loaded = format::load_from(store, &request.files, &request.options, watch)?;
    job.report(&loaded.warnings, &loaded.notes);
    Ok(loaded)
}
