//! Poses and matrices as NumPy arrays. The last two axes of a matrix are its rows and its columns.

use std::ffi::OsString;

use glam::{DQuat, DVec3, Mat4};
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;

use super::columns::{Columns, rows_of};
use super::errors::exception;
use super::flags::{Posed, parse};
use super::job::{self, Answer, Job};
use super::scene::Scene;
use crate::cli::console::Console;
use crate::cli::failure::Failure;
use crate::cli::json::check_finite;
use crate::cli::selection::{Selection, SelectionArgs, quaternion, too_many_frames};
use crate::figure::{Figure, Pose};
use crate::format::LoadOptions;
use crate::format::rows::{Header, RowReader, RowWriter, Rows};
use crate::scene::Sampler;

/// About how many matrices a thread computes at a time.
const MATRICES_PER_TASK: usize = 4096;
/// With fewer matrices than this, a further thread costs more to start than it saves.
const MATRICES_PER_THREAD: usize = 16_384;

/// NumPy allocates it, since it asks for huge pages, and raises `MemoryError` where Rust would abort.
pub fn empty<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    let array = (py.import("numpy")?).call_method1("empty", (shape, numpy::dtype::<T>(py)))?;
    Ok(array.cast_into()?)
}

trait Float: Element + Copy + From<f32> {
    fn rounded(value: f64) -> Self;
}

impl Float for f32 {
    fn rounded(value: f64) -> Self {
        value as Self
    }
}

impl Float for f64 {
    fn rounded(value: f64) -> Self {
        value
    }
}

/// What is wanted of each node's matrix.
#[derive(Clone, Copy)]
enum Item {
    Matrix,
    Position,
    Quaternion,
}

impl Item {
    fn shape(self) -> &'static [usize] {
        match self {
            Self::Matrix => &[4, 4],
            Self::Position => &[3],
            Self::Quaternion => &[4],
        }
    }

    /// `far` is the position, if the matrix has lost its digits.
    #[inline]
    fn write<T: Float>(self, matrix: Mat4, far: Option<DVec3>, out: &mut [T]) {
        let position = || {
            far.map_or(matrix.w_axis.truncate().to_array().map(T::from), |own| {
                own.to_array().map(T::rounded)
            })
        };
        match self {
            Self::Matrix => {
                out.copy_from_slice(&matrix.transpose().to_cols_array().map(T::from));
                if far.is_some() {
                    [out[3], out[7], out[11]] = position();
                }
            }
            Self::Position => out.copy_from_slice(&position()),
            Self::Quaternion => out.copy_from_slice(&quaternion(matrix).to_array().map(T::rounded)),
        }
    }
}

/// An item for each of some nodes, in each of some poses.
struct Table<'a, F> {
    figure: &'a Figure,
    selection: Selection,
    rows: usize,
    /// Makes the pose of a row.
    pose_of: F,
    item: Item,
    /// Whether a pose may take long, as when it reaches for something.
    is_slow: bool,
}

impl<F: Fn(usize, &mut Pose) + Sync> Table<'_, F> {
    fn to_array<'py, T: Float>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let array = empty::<T>(
            py,
            &[&[self.rows, self.selection.nodes.len()], self.item.shape()].concat(),
        )?;
        let mut writable = array.try_readwrite()?;
        let (out, nodes) = (writable.as_slice_mut()?, self.figure.nodes().len());
        let threads = if self.is_slow {
            self.rows
        } else {
            self.rows * nodes / MATRICES_PER_THREAD
        };
        if out.is_empty() {
            return Ok(array.clone().into_any());
        }
        if threads == 0 {
            py.detach(|| job::without_panic(|| self.fill(0, out, &Job::default())))
                .map_err(exception)?;
        } else {
            let (rows_per_task, width) = (MATRICES_PER_TASK.div_ceil(nodes), out.len() / self.rows);
            job::run_borrowed(py, threads, |job| {
                let tasks = out.par_chunks_mut(rows_per_task * width).enumerate();
                tasks.try_for_each(|(task, out)| self.fill(task * rows_per_task, out, job))
            })?;
        }
        drop(writable);
        Ok(array.into_any())
    }

    /// Fills `out` with the rows from `first` on.
    fn fill<T: Float>(&self, first: usize, out: &mut [T], job: &Job) -> Result<(), Failure> {
        let size: usize = self.item.shape().iter().product();
        let rows = (first..).zip(out.chunks_exact_mut(size * self.selection.nodes.len()));
        let pose_of = |&(row, _): &(usize, _), pose: &mut Pose| {
            job.stop_if_asked();
            (self.pose_of)(row, pose);
        };
        (self.selection).place_many(self.figure, rows, pose_of, |(row, out), matrices, far| {
            for (&node, out) in self.selection.nodes.iter().zip(out.chunks_exact_mut(size)) {
                let matrix = matrices[node.index()];
                check_finite(&self.figure[node], matrix, row as u64)?;
                self.item
                    .write(matrix, far.as_ref().map(|far| far[node.index()]), out);
            }
            Ok(())
        })
    }
}

/// The matrices that `manikin matrices` prints with these flags, or their "positions" or "quaternions".
#[pyfunction]
pub fn matrices<'py>(
    py: Python<'py>,
    scene: &Scene,
    words: Vec<OsString>,
    item: &str,
) -> PyResult<Bound<'py, PyAny>> {
    let (Posed::<SelectionArgs> { own, posing }, scene) = (parse(words)?, &scene.scene);
    let range = own.range(scene, &posing).map_err(exception)?;
    let moments = own.moments(scene, range).map_err(exception)?;
    let mut times = Vec::new();
    times
        .try_reserve_exact(moments.size_hint().0)
        .map_err(|_| exception(too_many_frames()))?;
    times.extend(moments.map(|(_, time)| time));
    let table = Table {
        figure: scene.figure(),
        selection: own.selection(scene.figure()).map_err(exception)?,
        rows: times.len(),
        pose_of: |row: usize, pose: &mut Pose| scene.apply_at(times[row], pose),
        item: match item {
            "positions" => Item::Position,
            "quaternions" => Item::Quaternion,
            _ => Item::Matrix,
        },
        is_slow: !scene.goals.is_empty(),
    };
    table.to_array::<f64>(py)
}

/// The matrices for each row of `values`, as `f32` if `is_single`.
#[pyfunction]
pub fn forward<'py>(
    scene: &Scene,
    values: PyReadonlyArray2<'py, f64>,
    columns: Columns,
    nodes: Vec<String>,
    relative_to: Option<String>,
    local: bool,
    is_single: bool,
) -> PyResult<Answer<Bound<'py, PyAny>>> {
    let (py, figure, job) = (values.py(), scene.scene.figure(), Job::default());
    let ((header, options), rows) = (columns.parsed()?, rows_of(&values)?);
    let reader = RowReader::new(&scene.scene, &header, rows, &options).map_err(exception)?;
    job.report(&reader.warnings, &[]);
    let selecting = SelectionArgs {
        node: nodes,
        relative_to,
        local,
        ..SelectionArgs::default()
    };
    let mut selection = selecting.selection(&reader.figure).map_err(exception)?;
    if !reader.figure.is_same(figure) {
        // The scene's `names` are those of the result, so a base that was added for the rows is left out.
        (selection.nodes).retain(|&node| figure.node_named(reader.figure[node].name()).is_some());
    }
    let table = Table {
        figure: &reader.figure,
        selection,
        rows: rows.count,
        pose_of: |row: usize, pose: &mut Pose| reader.read(rows.row(row), pose),
        item: Item::Matrix,
        is_slow: false,
    };
    let array = if is_single {
        table.to_array::<f32>(py)
    } else {
        table.to_array::<f64>(py)
    };
    Ok(job.answer(array?))
}

/// A row for each frame that these flags choose, with its angles unwrapped as `manikin export` does.
#[pyfunction]
pub fn values<'py>(
    py: Python<'py>,
    scene: &Scene,
    words: Vec<OsString>,
    columns: Columns,
) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
    let (Posed::<SelectionArgs> { own, posing }, scene) = (parse(words)?, &scene.scene);
    let range = own.range(scene, &posing).map_err(exception)?;
    let sampler =
        Sampler::new(scene, range, own.fps).ok_or_else(|| exception(too_many_frames()))?;
    let (header, options) = columns.parsed()?;
    let writer = RowWriter::new(scene.figure(), &header.naming, &options).map_err(exception)?;
    let array = empty(py, &[sampler.count as usize, writer.width()])?;
    let mut writable = array.try_readwrite()?;
    let mut cells = writable.as_slice_mut()?.iter_mut();
    job::run_borrowed(py, 1, |job| {
        sampler.each(|_, pose| {
            job.stop_if_asked();
            (writer.row(pose).zip(&mut cells)).for_each(|(value, cell)| *cell = value);
            Ok(())
        })
    })?;
    drop(writable);
    Ok(array)
}

/// The values, and the distance and the degrees that are left.
type Reached = (Vec<f64>, f32, Option<f32>);

/// From the pose `start`, brings `node` to `target`.
#[pyfunction]
pub fn reach(
    scene: &Scene,
    start: PyReadonlyArray1<'_, f64>,
    node: String,
    target: [f64; 3],
    orientation: Option<[f64; 4]>,
) -> PyResult<Answer<Reached>> {
    let (py, scene, start) = (start.py(), scene.scene.clone(), start.as_slice()?.to_vec());
    job::run(py, move |_| {
        let figure = scene.figure();
        let (node, target, mut pose) = (
            figure.find_node(&node)?,
            DVec3::from(target).as_vec3(),
            figure.rest_pose(),
        );
        let rows = Rows {
            numbers: &start,
            count: 1,
            width: start.len(),
        };
        RowReader::new(&scene, &Header::default(), rows, &LoadOptions::default())?
            .read(&start, &mut pose);
        let (distance, degrees) = match orientation.map(|own| DQuat::from_array(own).normalize()) {
            None => (pose.reach(node, target), None),
            Some(turn) => {
                let (distance, degrees) = pose.reach_oriented(node, target, turn.as_quat());
                (distance, Some(degrees))
            }
        };
        let values =
            (figure.independent_channels()).map(|id| figure.in_table_unit(id, pose.get(id)));
        Ok((values.collect(), distance, degrees))
    })
}
