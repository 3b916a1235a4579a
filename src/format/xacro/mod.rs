//! xacro, the macro language in which most ROS robots are written. It expands to URDF.
//!
//! The expansion is one pass over the XML in the order of the text. It gives a tree of tags that
//! remember their file, their line and the macro calls that made them, so that the URDF reader's
//! messages point at what the author wrote.

mod expand;
mod expander;
mod functions;
mod include;
mod macros;
mod properties;
mod python;
mod scope;
mod substitute;
mod yaml;

use std::io::Write;
use std::path::Path;

use super::detect::Confidence;
use super::{Format, LoadOptions, Loader, Reader, urdf};
use crate::file::xml::Tag;
use crate::file::{self, Diagnostic, Store, write_atomically};
use expander::Expander;

pub(super) static XACRO: Format = Format {
    name: "xacro",
    extensions: &["xacro"],
    // By its content it counts as URDF, which has the same reader.
    recognise: |_| Confidence::No,
    reader: Reader::Robot {
        read: urdf::read,
        outline: urdf::outline,
    },
    writer: None,
};

const PREFIX: &str = "xacro:";

/// Whether the file at `path` has the extension of xacro.
pub(super) fn is_named_as_xacro(path: &Path) -> bool {
    XACRO.extensions.contains(&file::extension(path).as_str())
}

/// Whether the file that has this `root` needs expanding.
pub(super) fn is_xacro(root: &Tag) -> bool {
    is_named_as_xacro(&root.source.path)
        || root.descendants().any(|tag| tag.name().starts_with(PREFIX))
}

pub(super) fn expand(root: &Tag, loader: &mut Loader) -> Result<Tag, Diagnostic> {
    Expander::new(root, loader).document(root)
}

/// Expands the xacro file `source`, and writes the URDF to `path`. No mesh is read. Of the `options`,
/// only the arguments and the packages matter. Returns the warnings.
///
/// # Errors
/// If `source` is not xacro or cannot be expanded, or if `path` cannot be written or is one of the
/// files that were read. Any existing file at `path` is then left as it was.
pub fn expand_xacro(
    source: impl AsRef<Path>,
    path: impl AsRef<Path>,
    options: &LoadOptions,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    expand_xacro_from(Store::Disk, source.as_ref(), path.as_ref(), options)
}

pub(crate) fn expand_xacro_from(
    store: Store,
    source: &Path,
    path: &Path,
    options: &LoadOptions,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mut loader = Loader::new(options.clone());
    loader.store = store;
    let not_xacro = || {
        Diagnostic::new(
            source,
            "only xacro is written as URDF, and this is not xacro",
            "export it as glb or toml",
        )
    };
    loader.store.receive(source)?;
    let format = Format::of(source, &loader.store)?;
    if !(format.is(&XACRO) || format.is(&urdf::URDF)) {
        return Err(not_xacro());
    }
    let root = Some(Tag::parse(loader.text(source)?)?)
        .filter(is_xacro)
        .ok_or_else(not_xacro)?;
    let robot = expand(&root, &mut loader)?;
    if loader
        .files
        .iter()
        .any(|read| loader.store.identity(read) == loader.store.identity(path))
    {
        return Err(Diagnostic::new(
            path,
            "it is one of the files that were read, so it is left as it is",
            "choose another name",
        ));
    }
    write_atomically(path, |out| {
        writeln!(out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>")?;
        writeln!(
            out,
            "<!-- Expanded from xacro. Make changes in the xacro files, not here. -->"
        )?;
        robot.write(out, 0)?;
        Ok(writeln!(out)?)
    })?;
    loader.warn_of_unused_arguments(source);
    Ok(loader.warnings)
}
