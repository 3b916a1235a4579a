//! A progress bar for long jobs, and signal handlers that let them clean up before exiting.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::{consts, flag};

use crate::cli::failure::say;
use crate::cli::text::escaped;

/// The conventional exit code after Ctrl-C.
const INTERRUPTED: i32 = 130;
/// Work that is over sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(300);

struct Signals {
    /// While nothing is being written, a signal ends the command at once.
    is_idle: Arc<AtomicBool>,
    was_signalled: Arc<AtomicBool>,
}

impl Signals {
    fn catch() -> Self {
        let (is_idle, was_signalled) = (Arc::default(), Arc::default());
        for signal in [consts::SIGINT, consts::SIGTERM]
            .into_iter()
            .chain(hang_up())
        {
            // Without a handler the signal ends the command at once, and the old file is intact.
            let _ = flag::register_conditional_shutdown(signal, INTERRUPTED, Arc::clone(&is_idle))
                .and_then(|_| flag::register(signal, Arc::clone(&was_signalled)));
        }
        Self {
            is_idle,
            was_signalled,
        }
    }
}

/// SIGHUP, unless the command was started with it ignored, as by `nohup`: a handler would undo that.
#[cfg(target_os = "linux")]
fn hang_up() -> Option<i32> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let ignored = status
        .lines()
        .find_map(|line| line.strip_prefix("SigIgn:"))?;
    let ignored = u128::from_str_radix(ignored.trim(), 16).ok()?;
    Some(consts::SIGHUP).filter(|signal| ignored & (1 << (signal - 1)) == 0)
}

/// Only Linux tells whether SIGHUP is ignored without `unsafe` code, so elsewhere it is left alone.
#[cfg(not(target_os = "linux"))]
fn hang_up() -> Option<i32> {
    None
}

fn new_bar(name: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
    ProgressBar::no_length()
        .with_style(style.expect("the template is valid"))
        .with_message(escaped(name))
        .with_finish(ProgressFinish::AndClear)
}

fn advance(bar: &ProgressBar, done: u64, total: u64) {
    if bar.elapsed() > BAR_DELAY {
        bar.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
    }
}

/// A callback that shows a bar for each clip that is retargeted. Nothing is written meanwhile, so a
/// signal may end the command at once.
pub fn retargeting_bar() -> impl FnMut(&str, u64, u64) + Send {
    let mut bar = None;
    move |name, done, total| {
        if done == 0 {
            bar = Some(new_bar(name));
        }
        bar.iter().for_each(|bar| advance(bar, done, total));
    }
}

/// A callback that gets the frames done and the total, and returns whether to continue.
pub type Watch<'a> = &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>;

/// Runs `work`, which writes `path`. After a signal it is told to stop, and then the command ends.
pub fn with_progress<T>(path: &Path, work: impl FnOnce(Watch) -> T) -> T {
    static CAUGHT: LazyLock<Signals> = LazyLock::new(Signals::catch);
    let bar = new_bar(&path.display().to_string());
    CAUGHT.is_idle.store(false, SeqCst);
    let result = work(&mut |done, total| {
        advance(&bar, done, total);
        if CAUGHT.was_signalled.load(SeqCst) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    bar.finish_and_clear();
    CAUGHT.is_idle.store(true, SeqCst);
    if CAUGHT.was_signalled.load(SeqCst) {
        say("interrupted; no file is left half written");
        std::process::exit(INTERRUPTED);
    }
    result
}
