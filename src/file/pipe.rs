//! Standard input and other pipes. A pipe can be read only once, and a file is opened several times
//! to detect its format and to read it, so the bytes are kept until the process ends, or Python's call does.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use super::{Diagnostic, MAX_BYTES};

/// How long to wait for a program to open the other end of a named pipe.
const PATIENCE: Duration = Duration::from_secs(3);

pub(crate) fn pipes() -> MutexGuard<'static, BTreeMap<PathBuf, Arc<[u8]>>> {
    static PIPES: Mutex<BTreeMap<PathBuf, Arc<[u8]>>> = Mutex::new(BTreeMap::new());
    PIPES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// When it is dropped, the pipes among these paths are forgotten, so that a long-lived process reads them afresh.
#[cfg(feature = "python")]
pub(crate) struct Forget(pub(crate) Vec<PathBuf>);

#[cfg(feature = "python")]
impl Drop for Forget {
    fn drop(&mut self) {
        pipes().retain(|path, _| !self.0.contains(path));
    }
}

/// What was read from `path`, if it is a pipe that was [received](receive).
pub(crate) fn received(path: &Path) -> Option<Arc<[u8]>> {
    pipes().get(path).cloned()
}

/// Reads `path` to its end if it is a pipe, or `-` for standard input. Only paths that the user
/// names come here, so that no file can make a reader wait on a pipe.
pub(crate) fn receive(path: &Path) -> Result<(), Diagnostic> {
    let is_stdin = path == Path::new("-") && !path.exists();
    if !(is_stdin || is_pipe(path)) || received(path).is_some() {
        return Ok(());
    }
    if is_stdin && io::stdin().is_terminal() {
        let cure = "pipe a file in, as in: cat robot.urdf | manikin info -";
        return Err(Diagnostic::new(path, "standard input is a terminal", cure));
    }
    let pipe: Box<dyn Read> = if is_stdin {
        Box::new(io::stdin())
    } else {
        Box::new(open(path)?)
    };
    let mut bytes = Vec::new();
    // One byte too many is enough for the store to refuse it.
    pipe.take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Diagnostic::io(path, "read", &error))?;
    pipes().insert(path.to_owned(), bytes.into());
    Ok(())
}

/// Opening a pipe blocks until it has a writer, so another thread does the waiting.
fn open(path: &Path) -> Result<File, Diagnostic> {
    let ((sender, opened), own) = (mpsc::channel(), path.to_owned());
    std::thread::spawn(move || sender.send(File::open(own)));
    let opened = opened.recv_timeout(PATIENCE).map_err(|_| {
        Diagnostic::new(
            path,
            "it is a pipe that nothing writes to",
            "start the writer first, or name an ordinary file",
        )
    })?;
    opened.map_err(|error| Diagnostic::io(path, "read", &error))
}

#[cfg(unix)]
fn is_pipe(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    path.metadata()
        .is_ok_and(|about| about.file_type().is_fifo())
}

#[cfg(not(unix))]
fn is_pipe(_: &Path) -> bool {
    false
}
