//! Atomic writes: a file is either replaced completely or left as it was.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{Diagnostic, WriteError};

/// Lets `write` fill a temporary file beside `path`, and then renames it to `path`.
pub(crate) fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), WriteError>,
) -> Result<(), Diagnostic> {
    let attempt = || -> Result<(), WriteError> {
        // If `path` is a symbolic link, replace its target and not the link.
        let path = link_target(path)?;
        let old = path.metadata().ok();
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::from(io::ErrorKind::PermissionDenied).into());
        }
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not an ordinary file").into());
        }
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let temporary = tempfile::Builder::new()
            .prefix(".manikin-")
            .make_in(folder, |path| create(path, old.as_ref()))?;
        let mut out = BufWriter::new(temporary.as_file());
        write(&mut out)?;
        out.flush()?;
        drop(out);
        if let Some(old) = old {
            temporary.as_file().set_permissions(old.permissions())?;
            temporary.as_file().sync_all()?;
        }
        temporary.persist(&path).map_err(io::Error::from)?;
        Ok(())
    };
    attempt().map_err(|error| error.about(path))
}

/// The file that `path` leads to through any symbolic links. It need not exist.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else {
            return Ok(path);
        };
        path = path.parent().unwrap_or(Path::new("")).join(target);
    }
    Err(io::Error::other("its symbolic links form a cycle"))
}

/// Creates a file with normal permissions, or with no more than those of the `old` file that it
/// will replace, so that private content is never readable by others.
#[cfg_attr(not(unix), allow(unused_variables))]
fn create(path: &Path, old: Option<&Metadata>) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    if let Some(old) = old {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
        options.mode(old.mode() & 0o777);
    }
    options.write(true).create_new(true).open(path)
}
