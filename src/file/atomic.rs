//! Atomic writes: a file is either replaced completely or left as it was.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::{Diagnostic, Store, WriteError};

/// Lets `write` fill a temporary file beside `path`, and then renames it to `path`.
pub(crate) fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<(), WriteError>,
) -> Result<(), Diagnostic> {
    let attempt = || -> Result<(), WriteError> {
        // If `path` is a symbolic link, replace its target and not the link.
        let path = Store::Disk.identity(path);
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
        // Creating it through `File` gives it normal permissions, not a temporary file's private
        // ones.
        let temporary = tempfile::Builder::new()
            .prefix(".manikin-")
            .make_in(folder, |path| File::create_new(path))?;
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
