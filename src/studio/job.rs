//! A file that is written on a thread of its own, so that the window can show the progress and
//! cancel it. That thread has no OpenGL context, so it asks the window to draw each picture.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::findings::STACK_BYTES;
use super::work::{Drawn, Outcome, Work};
use crate::file::Diagnostic;
use crate::render::RenderError;
use crate::shot::DrawList;

/// How long the window draws for a job before it attends to the user again.
const TURN: Duration = Duration::from_millis(100);
/// How long it waits for the job to ask for a picture.
const PATIENCE: Duration = Duration::from_millis(12);

pub(super) struct Job {
    pub(super) path: PathBuf,
    status: Arc<Status>,
    wanted: Receiver<(DrawList, Sender<Drawn>)>,
    thread: JoinHandle<Outcome>,
}

#[derive(Default)]
struct Status {
    percent_done: AtomicU64,
    is_cancelled: AtomicBool,
}

/// The writing thread's link to the window.
struct ToWindow {
    status: Arc<Status>,
    ask: Sender<(DrawList, Sender<Drawn>)>,
}

impl ToWindow {
    /// Reports the progress, and says whether to go on.
    fn watch(&self, done: u64, total: u64) -> ControlFlow<()> {
        self.status
            .percent_done
            .store(100 * done / total.max(1), Relaxed);
        if self.status.is_cancelled.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Waits for the window to draw `list`.
    fn draw(&self, list: &DrawList) -> Drawn {
        let (answer, drawn) = channel();
        // If the window no longer listens, the answer's channel closes too.
        let _ = self.ask.send((list.clone(), answer));
        let closed = |_| {
            Err(RenderError::Driver(
                "the window has stopped drawing".to_owned(),
            ))
        };
        drawn.recv().unwrap_or_else(closed)
    }
}

impl Job {
    /// Starts `work`, which makes the file `path`.
    pub(super) fn start(path: PathBuf, work: Work) -> Result<Self, Diagnostic> {
        let (status, (ask, wanted)) = (Arc::<Status>::default(), channel());
        let window = ToWindow {
            status: Arc::clone(&status),
            ask,
        };
        let own = path.clone();
        let write = move || {
            work.run(&own, &mut |list| window.draw(list), &mut |done, total| {
                window.watch(done, total)
            })
        };
        let thread = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(write)
            .map_err(|error| Diagnostic::io(&path, "write", &error))?;
        Ok(Self {
            path,
            status,
            wanted,
            thread,
        })
    }

    pub(super) fn percent_done(&self) -> u64 {
        self.status.percent_done.load(Relaxed)
    }

    /// Lets `draw` make its pictures for a short while. Returns whether it is over.
    pub(super) fn serve(&mut self, mut draw: impl FnMut(&DrawList) -> Drawn) -> bool {
        let end = Instant::now() + TURN;
        while Instant::now() < end
            && let Ok((list, answer)) = self.wanted.recv_timeout(PATIENCE)
        {
            let _ = answer.send(draw(&list));
        }
        self.thread.is_finished()
    }

    /// Stops it, unless it is over, and waits until it has removed any temporary file.
    pub(super) fn end(self) -> Outcome {
        self.status.is_cancelled.store(true, Relaxed);
        drop(self.wanted);
        // The window stays open, so that the user can still save.
        let crashed = |_| {
            Err(Diagnostic::new(
                &self.path,
                "the writer has crashed",
                "try another format",
            ))
        };
        self.thread.join().unwrap_or_else(crashed)
    }
}
