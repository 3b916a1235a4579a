//! A progress bar for long jobs, and a Ctrl-C handler that lets them clean up before exiting.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Once;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::say;

/// The conventional exit code after Ctrl-C.
const INTERRUPTED: i32 = 130;
/// Work that is over sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(300);

const IDLE: u8 = 0;
const WRITING: u8 = 1;
const STOPPING: u8 = 2;
static STATE: AtomicU8 = AtomicU8::new(IDLE);

/// A callback that gets the frames done and the total, and returns whether to continue.
pub type Watch<'a> = &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>;

/// Runs `work`, which writes `path`. After a Ctrl-C it is told to stop, and then the command ends.
pub fn with_progress<T>(path: &Path, work: impl FnOnce(Watch) -> T) -> T {
    static HANDLER: Once = Once::new();
    // If no handler can be set, Ctrl-C ends the command at once, and the old file is still intact.
    HANDLER.call_once(|| drop(ctrlc::set_handler(interrupt)));

    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
    let bar = ProgressBar::no_length()
        .with_style(style.expect("the template is valid"))
        .with_message(path.display().to_string());
    STATE.store(WRITING, SeqCst);
    let result = work(&mut |done, total| {
        if bar.elapsed() > BAR_DELAY {
            bar.update(|state| {
                state.set_len(total);
                state.set_pos(done);
            });
        }
        match STATE.load(SeqCst) {
            STOPPING => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    });
    bar.finish_and_clear();
    if STATE.swap(IDLE, SeqCst) == STOPPING {
        say("interrupted; no file is left half written");
        std::process::exit(INTERRUPTED);
    }
    result
}

fn interrupt() {
    if STATE.swap(STOPPING, SeqCst) == IDLE {
        std::process::exit(INTERRUPTED);
    }
}
