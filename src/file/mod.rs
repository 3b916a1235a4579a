//! Low-level file handling: reading from disk or memory, parsing text, numbers and XML, atomic
//! writes, progress and diagnostics. This module knows nothing about figures.

mod atomic;
mod diagnostic;
pub(crate) mod number;
mod progress;
mod source;
mod store;
mod write_error;
pub(crate) mod xml;

use std::path::Path;

pub(crate) use atomic::write_atomically;
pub use diagnostic::Diagnostic;
pub(crate) use progress::Progress;
pub(crate) use source::{Source, decode, encode_like};
pub use store::MemoryFiles;
pub(crate) use store::{MAX_BYTES, Store};
pub(crate) use write_error::WriteError;

/// The extension of `path` in lower case, or an empty string if it has none.
pub(crate) fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_ascii_lowercase()
}
