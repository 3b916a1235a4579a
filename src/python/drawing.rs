//! Pictures, files and the window.
//!
//! One thread owns the OpenGL context for the life of the process. So any thread can draw, the context
//! and its meshes are kept between calls, and the caller's own context stays current.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use numpy::{PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::errors::exception;
use super::flags::{Posed, parse};
use super::job::{self, Answer, Job};
use super::scene::Scene;
use crate::cli::batch::{Task, check_not_read};
use crate::cli::console::Console;
use crate::cli::export::{self, ExportArgs, Method};
use crate::cli::failure::Failure;
use crate::cli::input::Request;
use crate::cli::render::FilmArgs;
use crate::cli::threads::STACK_BYTES;
use crate::cli::window::WindowArgs;
use crate::render::{IS_MAIN_THREAD, Renderer};
use crate::scene::Frames;
use crate::studio::Studio;
use crate::{file, film, format};

/// Runs `work` with the renderer for the device that `filming` names.
fn draw<T: Send + 'static>(
    py: Python<'_>,
    filming: FilmArgs,
    work: impl FnOnce(&FilmArgs, &mut Renderer, &Job) -> Result<T, Failure> + Send + 'static,
) -> PyResult<Answer<T>> {
    // A pool of one is a thread that runs closures for its callers.
    static GL_THREAD: LazyLock<Result<ThreadPool, ThreadPoolBuildError>> = LazyLock::new(|| {
        ThreadPoolBuilder::new()
            .num_threads(1)
            .stack_size(STACK_BYTES)
            .build()
    });
    thread_local!(static KEPT: RefCell<Option<(Option<usize>, Renderer)>> = const { RefCell::new(None) });

    let with_renderer = move |job: &Job| {
        job.stop_if_asked();
        KEPT.with_borrow_mut(|kept| {
            let (_, renderer) = match kept.take().filter(|(device, _)| *device == filming.device) {
                Some(same) => kept.insert(same),
                None => {
                    let renderer = filming.open_renderer()?;
                    filming.name_device(&renderer, job);
                    kept.insert((filming.device, renderer))
                }
            };
            work(&filming, renderer, job)
        })
    };
    if cfg!(any(windows, target_os = "macos")) {
        // There OpenGL needs the main thread, so Python calls this only in its helper process.
        IS_MAIN_THREAD.set(true);
        let job = Job::default();
        let result = py.detach(|| job::without_panic(|| with_renderer(&job)));
        return Ok(job.answer(result.map_err(exception)?));
    }
    job::run(py, move |job| {
        let thread = GL_THREAD.as_ref().map_err(Failure::refused)?;
        thread.install(|| with_renderer(job))
    })
}

/// Pictures with the axes frame, row, column and RGBA. There is one, unless `frames` is given without `strobe`.
#[pyfunction]
pub fn render<'py>(
    py: Python<'py>,
    scene: &Scene,
    words: Vec<OsString>,
) -> PyResult<Answer<Bound<'py, PyArrayDyn<u8>>>> {
    let (Posed::<FilmArgs> { own, posing }, scene) = (parse(words)?, scene.clone());
    let ((bytes, shape), warnings, notes) = draw(py, own, move |filming, renderer, job| {
        let shot = filming.shot(&scene.under(&posing, job)?, "png", job)?;
        let range =
            (shot.scene()).select(filming.frames.or(posing.frames()).unwrap_or(Frames::ALL))?;
        let (shot, count) = if filming.is_a_film() {
            (shot.for_film(), range.count())
        } else {
            (shot, 1)
        };
        let [width, height] = shot.size.as_uvec2().to_array().map(|side| side as usize);
        let mut bytes = Vec::new();
        (bytes.try_reserve_exact((count as usize).saturating_mul(width * height * 4))).map_err(
            |_| {
                Failure::refused(
                    "the pictures do not fit in memory; choose fewer frames, or save a film",
                )
            },
        )?;
        for frames in range.chunks(range.count() / count) {
            job.stop_if_asked();
            let picture = renderer.render(&filming.still(&shot, frames));
            bytes.extend_from_slice(picture.map_err(Failure::refused)?.rgba());
        }
        Ok((bytes, vec![count as usize, height, width, 4]))
    })?;
    Ok((
        PyArray1::from_vec(py, bytes).reshape(shape)?,
        warnings,
        notes,
    ))
}

/// Whether the file at `path` is a picture or a film.
#[pyfunction]
pub fn is_drawn(path: PathBuf) -> bool {
    film::EXTENSIONS.contains(&file::extension(&path).as_str())
}

/// Writes what `manikin render` or `manikin export` would.
#[pyfunction]
pub fn save(
    py: Python<'_>,
    scene: &Scene,
    path: PathBuf,
    words: Vec<OsString>,
) -> PyResult<Answer<()>> {
    let (extension, scene) = (file::extension(&path), scene.clone());
    check_not_read(&path, &scene.files_read).map_err(exception)?;
    if is_drawn(path.clone()) {
        let Posed::<FilmArgs> { own, posing } = parse(words)?;
        own.check(&extension).map_err(exception)?;
        draw(py, own, move |filming, renderer, job| {
            let scene = scene.under(&posing, job)?;
            let shot = filming.shot(&scene, &extension, job)?;
            let task = Task {
                scene,
                files: Vec::new(),
                output: &path,
                batch: None,
            };
            let frames = filming.frames.or(posing.frames());
            filming
                .write(renderer, &shot, &task, &extension, frames, job)
                .map(drop)
        })
    } else if export::extensions().contains(&extension.as_str()) {
        let flags = parse(words)?;
        job::run(py, move |job| export(&scene, &path, &flags, job))
    } else {
        let known = [film::EXTENSIONS, &export::extensions()]
            .concat()
            .join(", ");
        Err(exception(Failure::Usage(format!(
            "cannot write {}; choose the extension from {known}",
            path.display()
        ))))
    }
}

fn export(scene: &Scene, path: &Path, flags: &Posed<ExportArgs>, job: &Job) -> Result<(), Failure> {
    let (store, no_files) = (&scene.store, Request::default());
    let request = if scene.is_as_read {
        &*scene.request
    } else {
        &no_files
    };
    let (options, method) = flags
        .own
        .plan(&file::extension(path), request, &flags.posing)?;
    if method == Method::ExpandXacro {
        if !scene.is_as_read {
            return Err(Failure::refused(
                "a URDF holds no pose or motion; save the scene as it was loaded",
            ));
        }
        let file = export::xacro_among(&request.files)?;
        return job.write(path, &mut |_| {
            format::expand_xacro_from(store.clone(), file, path, &request.options)
        });
    }
    let posed = scene.under(&flags.posing, job)?;
    job.write(path, &mut |watch| match &request.files[..] {
        [rig] if method == Method::CopyRig && format::copy_rig_from(store, rig, path)? => {
            Ok(Vec::new())
        }
        _ => format::export::save(&posed, path, &options, watch),
    })
}

/// Opens the window, and returns when it is closed. Call it on the main thread.
#[pyfunction]
pub fn show(py: Python<'_>, scene: &Scene, words: Vec<OsString>) -> PyResult<Answer<()>> {
    let (window, job): (WindowArgs, _) = (parse(words)?, Job::default());
    IS_MAIN_THREAD.set(true);
    let open = || {
        window.open(
            Studio::new(scene.scene.clone()),
            "scene.save(\"picture.png\")",
            &job,
        )
    };
    py.detach(|| job::without_panic(open)).map_err(exception)?;
    Ok(job.answer(()))
}
