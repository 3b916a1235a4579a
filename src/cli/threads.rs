//! Threads that read files.

use std::{panic, thread};

use crate::cli::failure::Failure;

/// Workers get as much stack as the main thread, so that any file that loads there loads here.
pub const STACK_BYTES: usize = 8 << 20;

/// Calls `here` on this thread, while another calls `aside`.
pub fn at_once<A, B: Send>(
    here: impl FnOnce() -> A,
    aside: impl FnOnce() -> B + Send,
) -> Result<(A, B), Failure> {
    thread::scope(|scope| {
        let other = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, aside);
        let other = other.map_err(|error| {
            Failure::refused(format!(
                "cannot start a thread: {error}; close some programs"
            ))
        })?;
        Ok((
            here(),
            other
                .join()
                .unwrap_or_else(|payload| panic::resume_unwind(payload)),
        ))
    })
}
