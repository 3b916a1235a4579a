//! Zip files that hold other files, such as a robot with its meshes.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// A name and its bytes.
pub(crate) type Entry = (PathBuf, Vec<u8>);

/// A zip file of `entries`, in their order.
pub(crate) fn pack(entries: &[Entry]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for (name, bytes) in entries {
        zip.start_file(with_slashes(name), options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// A relative path as a zip file or an address writes it.
pub(crate) fn with_slashes(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/")
}

/// The files in `bytes`, which are those of the zip file `path`. No name leads out of its folder.
#[cfg(any(browser, test))]
pub(crate) fn unpack(path: &Path, bytes: &[u8]) -> Result<Vec<Entry>, super::Diagnostic> {
    use std::io::Read;

    use super::{Diagnostic, normalized};

    /// A browser gives a page at most 4 GiB, and figures take more than their files.
    const MAX_UNPACKED: u64 = 1 << 30;

    let broken = |error: &dyn std::fmt::Display| {
        let cause = format!("it cannot be unpacked: {error}");
        Diagnostic::new(path, cause, "unpack it yourself, and open the folder")
    };
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| broken(&error))?;
    let (mut entries, mut room) = (Vec::new(), MAX_UNPACKED);
    for index in 0..zip.len() {
        let mut file = zip.by_index(index).map_err(|error| broken(&error))?;
        let name = file
            .name()
            .map_err(|error| broken(&error))?
            .replace('\\', "/");
        if name.ends_with('/') {
            continue;
        }
        let size = file.size();
        room = room.checked_sub(size).ok_or_else(|| {
            Diagnostic::new(
                path,
                "it unpacks to more than the limit of 1 GiB",
                "pack only the figure that you need",
            )
        })?;
        let mut bytes = Vec::new();
        // The reader compares the checksum when it is asked for more than there is.
        (file.by_ref().take(size + 1).read_to_end(&mut bytes)).map_err(|error| broken(&error))?;
        entries.push((normalized(Path::new(&name)), bytes));
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_inside_the_folder() {
        let names = ["../../up.stl", "windows\\arm.stl", "plain/arm.urdf"];
        let zip = pack(&names.map(|name| (name.into(), name.into()))).unwrap();
        let wanted = ["up.stl", "windows/arm.stl", "plain/arm.urdf"].map(PathBuf::from);
        let wanted = Vec::from_iter(wanted.into_iter().zip(names.map(Vec::from)));
        assert_eq!(unpack(Path::new("a.zip"), &zip).unwrap(), wanted);
    }

    #[test]
    fn a_cut_file_is_an_error() {
        let zip = pack(&[("arm.urdf".into(), vec![7; 500])]).unwrap();
        let error = unpack(Path::new("a.zip"), &zip[..zip.len() / 2]).unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with("a.zip: it cannot be unpacked")
        );
    }
}
