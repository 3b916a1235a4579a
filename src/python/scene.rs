//! A scene, which never changes, and the functions that make a changed copy.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use super::columns::{Columns, rows_of};
use super::errors::exception;
use super::flags::parse;
use super::job::{self, Answer, Job};
use crate::cli::console::Console;
use crate::cli::failure::Failure;
use crate::cli::input::Request;
use crate::cli::posing::{self, PoseArgs};
use crate::clip::ClipKind;
use crate::figure::ChannelId;
use crate::file::Store;
use crate::format::rows::{self, Rows};
use crate::scene;
use crate::solve::Edit;

#[pyclass(frozen, module = "manikin._native")]
#[derive(Clone)]
pub struct Scene {
    pub scene: scene::Scene,
    pub(super) store: Store,
    /// The files that were named, and how they were read.
    pub request: Arc<Request>,
    /// Every file on the disk that it was made from.
    pub files_read: Arc<[PathBuf]>,
    /// Whether it is just what its files say, so that their text may stand for it.
    pub is_as_read: bool,
}

#[pymethods]
impl Scene {
    /// Each node's name and its parent's index, depth first.
    fn nodes(&self) -> Vec<(&str, isize)> {
        let figure = self.scene.figure();
        let (mut places, mut nodes) = (vec![0; figure.nodes().len()], Vec::new());
        for (place, node) in (0..).zip(figure.depth_first()) {
            places[node.index()] = place;
            let parent = figure[node].parent().map_or(-1, |own| places[own.index()]);
            nodes.push((figure[node].name(), parent));
        }
        nodes
    }

    /// Each column's name, and its minimum, maximum and rest value in the unit of the tables.
    fn channels(&self) -> Vec<(String, [f64; 3])> {
        let figure = self.scene.figure();
        let describe = |id: ChannelId| {
            let values = [figure[id].min(), figure[id].max(), figure[id].rest()];
            (
                figure.channel_name(id),
                values.map(|value| figure.in_table_unit(id, value)),
            )
        };
        figure.independent_channels().map(describe).collect()
    }

    #[getter]
    fn clips(&self) -> Vec<&str> {
        self.scene.clips().map(|(_, clip)| clip.name()).collect()
    }

    #[getter]
    fn clip(&self) -> Option<&str> {
        self.scene.clip().map(|clip| clip.name())
    }

    #[getter]
    fn clip_kind(&self) -> Option<String> {
        self.scene.clip().map(|clip| clip.kind().to_string())
    }

    /// Whether it holds channels, or reaches for something.
    #[getter]
    fn has_holds(&self) -> bool {
        !(self.scene.settings.is_empty() && self.scene.goals.is_empty())
    }

    #[getter]
    fn frames(&self) -> u64 {
        self.scene.frames().max(1)
    }

    #[getter]
    fn fps(&self) -> f64 {
        self.scene.fps()
    }

    #[getter]
    fn up(&self) -> String {
        self.scene.figure().up().to_string()
    }

    #[getter]
    fn angles(&self) -> String {
        self.scene.figure().angle_unit().to_string()
    }
}

impl Scene {
    /// The scene with the `posing` flags applied.
    pub fn under(&self, posing: &PoseArgs, job: &Job) -> Result<scene::Scene, Failure> {
        let mut scene = self.scene.clone();
        posing.apply(&mut scene, job)?;
        Ok(scene)
    }

    fn changed(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut scene::Scene, &Job) -> Result<(), Failure> + Send + 'static,
    ) -> PyResult<Answer<Self>> {
        let mut copy = Self {
            is_as_read: false,
            ..self.clone()
        };
        job::run(py, move |job| {
            let before = copy.scene.clone();
            change(&mut copy.scene, job)?;
            copy.scene.hide_as(&before);
            Ok(copy)
        })
    }

    /// A copy that will not be saved over the files of `others` either.
    fn made_also_from(&self, others: &[Self]) -> Self {
        let files = [self]
            .into_iter()
            .chain(others)
            .flat_map(|own| own.files_read.iter());
        Self {
            files_read: files.cloned().collect(),
            ..self.clone()
        }
    }

    fn with_edit(&self, py: Python<'_>, edit: Edit) -> PyResult<Answer<Self>> {
        self.changed(py, move |scene, job| {
            let note = scene.edit(&edit).map_err(Failure::refused)?;
            job.report(&[], note.as_slice());
            Ok(())
        })
    }
}

#[pyfunction]
pub fn posed(py: Python<'_>, scene: &Scene, words: Vec<OsString>) -> PyResult<Answer<Scene>> {
    let posing: PoseArgs = parse(words)?;
    scene.changed(py, move |scene, job| posing.apply(scene, job))
}

/// Holds each channel at a value, which is in the unit of the tables.
#[pyfunction]
pub fn held(py: Python<'_>, scene: &Scene, values: Vec<(String, f64)>) -> PyResult<Answer<Scene>> {
    scene.changed(py, move |scene, job| {
        values.into_iter().try_for_each(|(name, value)| {
            let (channel, factor) = rows::channel_named(scene.figure(), &name)?;
            posing::set(
                scene,
                &name,
                channel,
                value * factor,
                scene.figure().angle_unit(),
                job,
            )
        })
    })
}

#[pyfunction]
pub fn edited(py: Python<'_>, scene: &Scene, name: &str) -> PyResult<Answer<Scene>> {
    let edit = Edit::NAMED.into_iter().find(|(known, _)| *known == name);
    let (_, edit) =
        edit.ok_or_else(|| exception(Failure::Usage(format!("there is no edit {name}"))))?;
    scene.with_edit(py, edit)
}

#[pyfunction]
pub fn joined(
    py: Python<'_>,
    scene: &Scene,
    clips: Vec<String>,
    blend: Option<f64>,
) -> PyResult<Answer<Scene>> {
    let blend = blend.unwrap_or(Edit::USUAL_BLEND);
    scene.with_edit(py, Edit::Join { clips, blend })
}

#[pyfunction]
pub fn retargeted(
    py: Python<'_>,
    scene: &Scene,
    source: &Scene,
    pairs: Vec<(String, Option<String>)>,
) -> PyResult<Answer<Scene>> {
    let (scene, source) = (
        scene.made_also_from(std::slice::from_ref(source)),
        source.scene.clone(),
    );
    scene.changed(py, move |scene, job| {
        if source
            .clip()
            .is_some_and(|clip| clip.kind() == ClipKind::Generated)
        {
            return Err(Failure::refused(
                "the source has no motion of its own; write figure.retargeted(take), in that order",
            ));
        }
        (scene.settings, scene.goals) = Default::default();
        let pairs = Vec::from_iter(
            pairs
                .iter()
                .map(|(own, other)| (own.as_str(), other.as_deref())),
        );
        let name = source.clip().map_or("", |clip| clip.name());
        (scene.retarget_as(name, &source, &pairs, &mut |_, _| job.stop_if_asked()))
            .map_err(Failure::refused)?;
        if let Some(report) = scene.retargeting() {
            job.note(&report.to_string());
            job.report(&[], &report.notes);
            if let Some((cause, cure)) = report.warning() {
                job.warn(&format!("{cause}; {cure}"));
            }
        }
        Ok(())
    })
}

/// `scene` and the `others`, under their `names`, as one figure.
#[pyfunction(signature = (scene, names, overlaid, *others))]
pub fn compared(
    py: Python<'_>,
    scene: &Scene,
    names: Vec<String>,
    overlaid: bool,
    others: Vec<PyRef<'_, Scene>>,
) -> PyResult<Answer<Scene>> {
    let others = Vec::from_iter(others.iter().map(|own| Scene::clone(own)));
    scene.made_also_from(&others).changed(py, move |scene, _| {
        let scenes = [&*scene]
            .into_iter()
            .chain(others.iter().map(|own| &own.scene));
        let named = Vec::from_iter(names.iter().map(String::as_str).zip(scenes));
        *scene = scene::Scene::compare(&named, overlaid).map_err(Failure::refused)?;
        Ok(())
    })
}

#[pyfunction]
pub fn with_rows(
    py: Python<'_>,
    scene: &Scene,
    name: String,
    values: PyReadonlyArray2<'_, f64>,
    columns: Columns,
) -> PyResult<Answer<Scene>> {
    let ((header, options), rows) = (columns.parsed()?, rows_of(&values)?);
    let (numbers, count, width) = (rows.numbers.to_vec(), rows.count, rows.width);
    scene.changed(py, move |scene, job| {
        let rows = Rows {
            numbers: &numbers,
            count,
            width,
        };
        job.report(&rows::play(scene, &name, &header, rows, options)?, &[]);
        Ok(())
    })
}
