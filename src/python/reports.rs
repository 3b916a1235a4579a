//! What `info`, `trace`, `check` and `diff` print, as JSON and as text.

use std::ffi::OsString;
use std::sync::Arc;

use glam::DMat4;
use indicatif::ProgressBar;
use numpy::{PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;

use super::flags::{Posed, parse};
use super::job::{self, Answer, Job};
use super::loading;
use super::scene::Scene;
use crate::check::diff::{self, Options, Report, Sample};
use crate::cli::check::{self as checking, report::Problem, report::findings};
use crate::cli::diff::{CompareArgs, Verdict, is_between_frames};
use crate::cli::failure::Failure;
use crate::cli::info::Info;
use crate::cli::posing::PoseArgs;
use crate::cli::trace::TraceArgs;
use crate::file::{Store, pipe};

/// A report as JSON, and as text for people.
type Printed = (String, String);
/// Problems as JSON, and a line of text for each.
type Listed = (String, Vec<String>);

#[pyfunction]
pub fn info(py: Python<'_>, scene: &Scene, words: Vec<OsString>) -> PyResult<Answer<String>> {
    let (posing, scene): (PoseArgs, _) = (parse(words)?, scene.scene.clone());
    job::run(py, move |_| {
        Ok(serde_json::to_string(&Info::of(
            &scene,
            posing.moment(&scene)?,
        )?)?)
    })
}

#[pyfunction]
pub fn trace(py: Python<'_>, scene: &Scene, words: Vec<OsString>) -> PyResult<Answer<Printed>> {
    let (Posed::<TraceArgs> { own, posing }, scene) = (parse(words)?, scene.scene.clone());
    job::run(py, move |_| {
        let trace = own.trace(&scene, posing.moment(&scene)?)?;
        let (mut json, mut text) = (Vec::new(), Vec::new());
        trace.write_json(&mut json)?;
        trace.write_text(&mut text)?;
        Ok([json, text]
            .map(|own| String::from_utf8_lossy(&own).into_owned())
            .into())
    })
}

/// The faults of the clip that plays.
#[pyfunction]
pub fn check(py: Python<'_>, scene: &Scene) -> PyResult<Answer<Listed>> {
    let Scene { scene, request, .. } = scene.clone();
    job::run(py, move |_| {
        let file = request.files.last().cloned().unwrap_or_default();
        let found = scene.clip().map(|clip| findings(&scene, clip, &file, None));
        listed(&found.unwrap_or_default())
    })
}

#[pyfunction]
pub fn check_files(py: Python<'_>, words: Vec<OsString>) -> PyResult<Answer<Listed>> {
    let arguments: checking::Arguments = parse(words)?;
    job::run(py, move |job| {
        let (figures, options) = arguments.figures()?;
        let _pipes = pipe::Forget(figures.concat());
        let on_batch = &mut |_: &[_]| {
            job.stop_if_asked();
            Ok(())
        };
        let found = checking::examine_all(&figures, &options, &ProgressBar::hidden(), on_batch)?;
        listed(&found)
    })
}

#[pyfunction]
pub fn diff_files(py: Python<'_>, words: Vec<OsString>) -> PyResult<Answer<Printed>> {
    let arguments: crate::cli::diff::Arguments = parse(words)?;
    job::run(py, move |job| {
        let request = arguments.input.request();
        let _pipes = pipe::Forget([request.all_files(), arguments.against.clone()].concat());
        let loaded = loading::read(Store::Disk, &request, job)?;
        Ok(printed(&arguments.compare(loaded, &**job)?))
    })
}

#[pyfunction]
pub fn diff_scenes(
    py: Python<'_>,
    scene: &Scene,
    other: &Scene,
    words: Vec<OsString>,
) -> PyResult<Answer<Printed>> {
    let other = other.scene.clone();
    compare(py, scene, words, move |scene, options, _| {
        Ok(diff::scenes(scene, &other, options)?)
    })
}

/// `matrices` has the axes frame, node, and the 16 numbers row by row.
#[pyfunction]
pub fn diff_matrices(
    scene: &Scene,
    names: Vec<String>,
    matrices: PyReadonlyArray3<'_, f64>,
    words: Vec<OsString>,
) -> PyResult<Answer<Printed>> {
    let (frames, numbers) = (matrices.shape()[0], matrices.as_slice()?.to_vec());
    compare(matrices.py(), scene, words, move |scene, options, job| {
        let mut matrices =
            (numbers.chunks_exact(16)).map(|own| DMat4::from_cols_slice(own).transpose());
        let samples = (0..frames).map(|_| {
            job.stop_if_asked();
            let matrices = names.iter().cloned().zip(&mut matrices).collect();
            Ok(Sample {
                matrices,
                ..Sample::default()
            })
        });
        diff::matrices(scene, samples, options)
    })
}

fn compare(
    py: Python<'_>,
    scene: &Scene,
    words: Vec<OsString>,
    report: impl FnOnce(&crate::scene::Scene, &Options, &Arc<Job>) -> Result<Report, Failure>
    + Send
    + 'static,
) -> PyResult<Answer<Printed>> {
    let (Posed::<CompareArgs> { own, posing }, scene) = (parse(words)?, scene.scene.clone());
    job::run(py, move |job| {
        let options = own.options(&scene, &posing)?;
        let report = report(&scene, &options, job)?;
        let trace = report.first_wrong.as_ref().map(|wrong| {
            let moment = match is_between_frames(wrong, &scene) {
                true => format!("time={}", wrong.time),
                false => format!("frame={}", wrong.frame),
            };
            let node = serde_json::Value::from(scene.figure()[wrong.node].name());
            format!("print(scene.trace({moment}, node={node}))")
        });
        Ok(printed(&Verdict {
            report,
            scene,
            trace: trace.unwrap_or_default(),
            is_partial: options.partial,
        }))
    })
}

fn listed(problems: &[Problem]) -> Result<Listed, Failure> {
    let lines = problems.iter().map(Problem::summary).collect();
    Ok((serde_json::to_string(problems)?, lines))
}

fn printed(verdict: &Verdict) -> Printed {
    (verdict.json().to_string(), verdict.text())
}
