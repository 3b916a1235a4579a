//! The native half of the Python package, `manikin._native`. The other half is in `manikin/`.
//!
//! Python turns keyword arguments into the command's flags, and the command's own code parses and
//! applies them. So the two agree, and a new flag needs only its line in `manikin/_options.py`.

mod arrays;
mod columns;
mod drawing;
mod errors;
mod flags;
mod job;
mod loading;
mod reports;
mod rig;
mod scene;
mod stack;

use std::any::Any;
use std::cell::RefCell;
use std::ffi::OsString;

use pyo3::prelude::*;

use crate::file::pipe::pipes;
use crate::render::IS_MAIN_THREAD;
use crate::shape::shared_meshes;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        after_fork,
        arrays::{forward, matrices, reach, values},
        before_fork, command,
        drawing::{is_drawn, render, save, show},
        loading::{Snapshot, load},
        reports::{check, check_files, diff_files, diff_matrices, diff_scenes, info, trace},
        rig::{toml_key, toml_value},
        scene::{Scene, compared, edited, held, joined, posed, retargeted, with_rows},
        stack::Stack,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

/// Runs the `manikin` command, and returns its exit code. Call it on the main thread.
#[pyfunction]
fn command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    IS_MAIN_THREAD.set(true);
    py.detach(|| crate::cli::main(words))
}

thread_local! {
    static HELD_FOR_FORK: RefCell<Option<Box<dyn Any>>> = const { RefCell::new(None) };
}

/// Takes every lock that jobs share. If another thread had one during a fork, the child would wait for ever.
#[pyfunction]
fn before_fork() {
    let locks = (job::starting_threads(), shared_meshes(), pipes());
    HELD_FOR_FORK.set(Some(Box::new(locks)));
}

#[pyfunction]
fn after_fork() {
    HELD_FOR_FORK.set(None);
}
