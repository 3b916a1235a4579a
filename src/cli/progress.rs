//! Long work on a terminal: a bar, and a Ctrl-C that lets the work tidy up before the command ends.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Once;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::say;

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
/// Work that is over sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

const IDLE: u8 = 0;
const WRITING: u8 = 1;
const STOPPING: u8 = 2;
static STATE: AtomicU8 = AtomicU8::new(IDLE);

/// Hears how many frames are done out of how many, and says whether to go on.
pub type Watch<'a> = &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>;

/// Runs `work`, which writes `path`. After a Ctrl-C it is told to stop, and then the command ends.
pub fn watched<T>(path: &Path, work: impl FnOnce(Watch) -> T) -> T {
    static HANDLER: Once = Once::new();
    // If no handler can be set, Ctrl-C ends the command at once, and the old file is still whole.
    HANDLER.call_once(|| drop(ctrlc::set_handler(interrupt)));

    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
    let bar = ProgressBar::no_length()
        .with_style(style.expect("the template is valid"))
        .with_message(path.display().to_string());
    STATE.store(WRITING, SeqCst);
    let result = work(&mut |done, total| {
        if bar.elapsed() > PATIENCE {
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
