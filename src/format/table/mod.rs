//! Tables of motion for any figure: CSV or TSV, as people and their tools write them.

mod cells;
mod header;
mod messages;
mod plot_juggler;
mod read;
mod write;

use std::path::Path;

use super::detect::{Confidence, Head};
use super::log::{Headings, Take};
use super::{Format, Loader, Reader, Writer};
use crate::figure::Figure;
use crate::file::{Diagnostic, number};

const DELIMITERS: [char; 3] = [',', ';', '\t'];

pub(super) static TABLE: Format = Format {
    name: "CSV",
    extensions: &["csv", "tsv"],
    recognise,
    reader: Reader::Motion(takes),
    writer: Some(Writer {
        extension: "csv",
        holds_every_clip: false,
        can_scale: false,
        up_axes: &[],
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
        let is_spaced_row = |line: &str| line.split_ascii_whitespace().all(is_row);
        Confidence::Possible.when(
            head.lines().any(|line| is_row(line) || is_spaced_row(line))
                || head.line(0).matches(',').count() > 3,
        )
    }
}

pub(super) fn takes(
    path: &Path,
    figure: &Figure,
    loader: &mut Loader,
) -> Result<Vec<Take>, Diagnostic> {
    let (source, headings) = (loader.text(path)?, Headings::of(figure));
    if loader.options.columns.is_empty()
        && let Some(take) = messages::take(&source, figure, &headings, loader)?
    {
        return Ok(vec![take]);
    }
    read::takes(&source, figure, &headings, loader)
}
