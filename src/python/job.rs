//! Runs work without the GIL, while the calling thread watches for Ctrl+C.
//!
//! Each job has threads of its own, which end with it. rayon's global pool is never used, because its
//! threads would be missing in a forked child.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;

use super::errors::{Message, exception};
use crate::cli::console::{Console, Writing};
use crate::cli::failure::Failure;
use crate::cli::threads::STACK_BYTES;
use crate::file::Diagnostic;

/// How often Python gets to run its signal handlers.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// A result, with the warnings and the notes that came with it.
pub type Answer<T> = (T, Vec<Message>, Vec<String>);

#[derive(Default)]
pub struct Job {
    is_stopped: AtomicBool,
    /// It is held while a file is written, so that Ctrl+C can wait until the temporary file is gone.
    writing: Mutex<()>,
    messages: Mutex<(Vec<Message>, Vec<String>)>,
}

impl Job {
    /// Ends the work if the caller has given up. It unwinds, so it also serves in a callback that
    /// cannot return an error.
    pub fn stop_if_asked(&self) {
        if self.is_stopped.load(SeqCst) {
            resume_unwind(Box::new("stopped"));
        }
    }

    fn add(&self, add: impl FnOnce(&mut Vec<Message>, &mut Vec<String>)) {
        let (warnings, notes) = &mut *self.messages.lock().unwrap_or_else(PoisonError::into_inner);
        add(warnings, notes);
    }

    pub fn answer<T>(&self, result: T) -> Answer<T> {
        let mut messages = self.messages.lock().unwrap_or_else(PoisonError::into_inner);
        let (warnings, notes) = std::mem::take(&mut *messages);
        (result, warnings, notes)
    }

    /// Waits for the result, or else for a signal's handler to raise an exception.
    fn wait<T: Send>(
        &self,
        py: Python<'_>,
        mut results: Receiver<Result<T, Failure>>,
    ) -> PyResult<T> {
        loop {
            let receiver = &mut results;
            match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
                Ok(result) => return result.map_err(exception),
                Err(RecvTimeoutError::Disconnected) => unreachable!("a job always answers"),
                Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| {
                    self.is_stopped.store(true, SeqCst);
                    py.detach(|| drop(self.writing.lock()));
                })?,
            }
        }
    }
}

impl Console for Job {
    fn remark(&self, text: &str) {
        self.note(text);
    }

    fn note(&self, text: &str) {
        self.add(|_, notes| notes.push(text.to_owned()));
    }

    fn warn(&self, text: &str) {
        self.add(|warnings, _| warnings.push(text.into()));
    }

    fn warn_of_file(&self, warning: &Diagnostic) {
        self.add(|warnings, _| warnings.push(warning.into()));
    }

    fn write(&self, _: &Path, work: Writing) -> Result<(), Failure> {
        let _writing = self.writing.lock();
        self.stop_if_asked();
        let warnings = work(&mut |_, _| match self.is_stopped.load(SeqCst) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })?;
        self.report(&warnings, &[]);
        Ok(())
    }
}

/// Runs `work` on all cores. After Ctrl+C the call returns at once, and work that cannot be stopped
/// ends unseen.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Arc<Job>) -> Result<T, Failure> + Send + 'static,
) -> PyResult<Answer<T>> {
    let (job, (sender, results)) = (Arc::new(Job::default()), channel());
    let own = Arc::clone(&job);
    thread::Builder::new()
        .spawn(move || sender.send(in_pool(usize::MAX, || work(&own))).is_ok())?;
    job.wait(py, results).map(|result| job.answer(result))
}

/// As `run`, on at most `threads` cores, for work that borrows an array. It cannot be left to end
/// unseen, so it must call [`Job::stop_if_asked`] often.
pub fn run_borrowed(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce(&Job) -> Result<(), Failure> + Send,
) -> PyResult<()> {
    let (job, (sender, results)) = (&Job::default(), channel());
    thread::scope(|scope| {
        let send = move || sender.send(in_pool(threads, || work(job))).is_ok();
        thread::Builder::new().spawn_scoped(scope, send)?;
        job.wait(py, results)
    })
}

fn in_pool<T: Send>(
    threads: usize,
    work: impl FnOnce() -> Result<T, Failure> + Send,
) -> Result<T, Failure> {
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .num_threads(threads.min(cores()));
    let starting = starting_threads();
    let result = pool.build_scoped(rayon::ThreadBuilder::run, |pool| {
        drop(starting);
        without_panic(|| pool.install(work))
    });
    result.map_err(|error| {
        Failure::refused(format!(
            "cannot start a thread: {error}; close some programs"
        ))
    })?
}

/// A fork waits for this lock. With glibc, one that catches a thread being started can corrupt the child's heap.
pub fn starting_threads() -> MutexGuard<'static, ()> {
    static STARTING: Mutex<()> = Mutex::new(());
    STARTING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// As many as rayon would use.
fn cores() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS")
        .ok()
        .and_then(|text| text.parse().ok());
    (asked.or_else(|| thread::available_parallelism().ok())).map_or(1, NonZero::get)
}

/// Turns a panic into an ordinary error.
pub fn without_panic<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Failure::refused(
            "manikin itself failed; please report this, with the files",
        ))
    })
}
