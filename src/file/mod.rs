//! Low-level file handling: reading from disk or memory, parsing text, numbers and XML, atomic
//! writes, progress and diagnostics. This module knows nothing about figures.

pub(crate) mod archive;
#[cfg(not(browser))]
mod atomic;
mod diagnostic;
mod finder;
mod memory;
pub(crate) mod number;
#[cfg(browser)]
mod page_disk;
pub(crate) mod pipe;
mod progress;
pub(crate) mod snapshot;
mod source;
mod store;
mod write_error;
pub(crate) mod xml;

use std::path::Path;

#[cfg(not(browser))]
pub(crate) use atomic::write_atomically;
pub use diagnostic::Diagnostic;
pub(crate) use finder::Finder;
pub use memory::MemoryFiles;
pub(crate) use memory::normalized;
#[cfg(browser)]
pub(crate) use page_disk::{page_disk, write_atomically};
pub(crate) use progress::Progress;
pub(crate) use source::{Source, decode, encode_like};
pub(crate) use store::{MAX_BYTES, Store, Stream};
pub(crate) use write_error::WriteError;

/// The extension of `path` in lower case, or an empty string if it has none.
pub(crate) fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_ascii_lowercase()
}

/// The folder in which to look for the files that `file` names. For a pipe it is the current one.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent()
        .filter(|_| pipe::received(file).is_none())
        .unwrap_or(Path::new(""))
}
