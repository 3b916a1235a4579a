//! Where bytes come from and go to: the disk or memory, text, numbers and XML, safe writes,
//! progress, and the errors that point into a file. It knows nothing of figures.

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

/// The extension of `path` in lower case, or nothing if it has none.
pub(crate) fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_ascii_lowercase()
}
