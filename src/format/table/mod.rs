//! Tables of motion for any figure: CSV or TSV, whose header names joints or channels.

mod cells;
mod header;
mod read;
mod timing;
mod write;

use std::path::Path;

pub(super) use read::recording;

use super::detect::{Confidence, Head};
use super::{Format, Loader, Reader, Writer, recorded};
use crate::clip::Clip;
use crate::figure::Figure;
use crate::file::{Diagnostic, number};

const DELIMITERS: [char; 3] = [',', ';', '\t'];

pub(super) static TABLE: Format = Format {
    name: "CSV",
    extensions: &["csv", "tsv"],
    recognise,
    reader: Reader::Motion(clip),
    writer: Some(Writer {
        extension: "csv",
        holds_every_clip: false,
        can_scale: false,
        write: write::write,
    }),
};

fn recognise(head: &Head) -> Confidence {
    let is_row = |line: &str| {
        line.split(DELIMITERS)
            .all(|cell| number::recorded(cell.trim_ascii()).is_some())
    };
    if head.line(0).contains(DELIMITERS) && is_row(head.line(1)) {
        Confidence::Certain
    } else {
        Confidence::Possible.when(head.lines().any(is_row))
    }
}

fn clip(path: &Path, figure: &Figure, loader: &mut Loader) -> Result<Clip, Diagnostic> {
    let (recording, fps) = recording(path, figure, loader)?;
    recorded::clip(path, recording, fps, figure)
}
