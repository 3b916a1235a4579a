//! MCAP, the log format of ROS 2: one file, or a rosbag2 folder of them.
//!
//! A log is mostly camera images, so it is streamed, and only its joint states and the transforms of
//! the robot's base are kept. The index is not used, since a recorder that is killed writes none.

mod cdr;
mod chunk;
mod records;
mod topics;

use std::path::{Path, PathBuf};

use super::detect::Confidence;
use super::log::Take;
use super::{Format, Loader, Reader};
use crate::figure::Figure;
use crate::file::{Diagnostic, Store};
use topics::Topics;

pub(super) static MCAP: Format = Format {
    name: "MCAP",
    extensions: &["mcap"],
    recognise: |head| Confidence::Certain.when(head.bytes.starts_with(records::MAGIC)),
    reader: Reader::Motion(read),
    writer: None,
};

/// The MCAP files directly in `folder`. If there are any, it is a rosbag2.
pub(super) fn files_in(folder: &Path, store: &Store) -> Vec<PathBuf> {
    let mut files = MCAP.files_among(&store.entries(folder).unwrap_or_default());
    files.retain(|file| store.is_file(file));
    files
}

fn read(path: &Path, figure: &Figure, loader: &mut Loader) -> Result<Vec<Take>, Diagnostic> {
    let files = if loader.store.is_dir(path) {
        files_in(path, &loader.store)
    } else {
        vec![path.to_owned()]
    };
    let mut topics = Topics::new(figure, path);
    for file in &files {
        loader.note(file);
        records::read(file, &mut topics, loader)?;
    }
    Ok(vec![topics.into_take(loader)?])
}
