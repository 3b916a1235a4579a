//! The rig file.

use super::source::Source;
use super::{Diagnostic, Loader};
use crate::scene::Scene;

/// Reads a rig. Files that it names are looked for beside `source.path`.
pub(crate) fn read(source: &Source, _loader: &mut Loader) -> Result<Scene, Diagnostic> {
    Err(Diagnostic::new(
        &source.path,
        "rig files cannot be read yet",
        "use another format",
    ))
}

/// The text of the built-in figure `demo:NAME`.
pub(crate) fn demo(name: &str) -> Result<Source, Diagnostic> {
    Err(Diagnostic::new(
        format!("demo:{name}"),
        "there are no demos yet",
        "name a file",
    ))
}
