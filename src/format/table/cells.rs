//! Splits a table into cells and parses their numbers, however a spreadsheet saved them.

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::file::{Diagnostic, Source, number};

/// A row that is not empty.
pub(super) struct Row<'a> {
    pub(super) cells: StringRecord,
    source: &'a Source,
}

impl Row<'_> {
    pub(super) fn path(&self) -> &std::path::Path {
        &self.source.path
    }

    /// A diagnostic that points at `cell`, which is one of the row's.
    pub(super) fn fault(
        &self,
        cell: &str,
        cause: impl Into<String>,
        cure: impl Into<String>,
    ) -> Diagnostic {
        let start = self
            .cells
            .position()
            .map_or(0, |position| position.byte() as usize);
        let rest = self.source.text.get(start..).unwrap_or_default();
        let line = rest.trim_start_matches('\n').lines().next().unwrap_or(rest);
        let place = line
            .find(cell)
            .filter(|_| !cell.is_empty())
            .map_or(line, |at| &line[at..at + cell.len()]);
        self.source.about(place, cause, cure)
    }
}

pub(super) fn rows(source: &Source, delimiter: u8) -> impl Iterator<Item = Row<'_>> {
    let mut reader = ReaderBuilder::new();
    reader
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All);
    // Reading can only fail on text that is not UTF-8, and this was decoded.
    let records = reader
        .from_reader(source.text.as_bytes())
        .into_records()
        .flatten();
    records
        .filter(|cells| cells.iter().any(|cell| !cell.is_empty()))
        .map(move |mut cells| {
            if delimiter == b' ' {
                let position = cells.position().cloned();
                cells = cells
                    .iter()
                    .filter(|cell| !matches!(*cell, "" | "#"))
                    .collect();
                cells.set_position(position);
            }
            Row { cells, source }
        })
}

/// The number in a cell, or NaN for one that is empty or not finite.
pub(super) fn value(cell: &str) -> Option<f64> {
    const MISSING: [&str; 7] = ["", "na", "n/a", "#n/a", "null", "none", "-"];
    number::recorded(cell).or_else(|| {
        if MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word)) {
            return Some(f64::NAN);
        }
        let cell = cell
            .trim_start_matches('\'')
            .trim_matches('"')
            .replace('\u{2212}', "-");
        // With both a point and a comma, the later is the decimal mark and the other groups digits.
        let grouping = match (cell.rfind('.'), cell.rfind(',')) {
            (Some(point), Some(comma)) => {
                if point < comma {
                    '.'
                } else {
                    ','
                }
            }
            _ => '\'',
        };
        let whole = cell
            .rsplit_once(['.', ','])
            .map_or(cell.as_str(), |(whole, _)| whole);
        let marks = [grouping, ' ', '\u{a0}', '\u{202f}'];
        let is_grouped = whole.split(marks).skip(1).all(|group| group.len() == 3);
        number::recorded(whole.replace(marks, "") + &cell[whole.len()..]).filter(|_| is_grouped)
    })
}
