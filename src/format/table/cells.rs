//! Splits a table into cells and parses their numbers, however a spreadsheet saved them.

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::file::{Diagnostic, Source, number};
use crate::format::log::Unit;

/// The delimiters to try. The comma comes late, so that one column of decimal commas is not split.
pub(super) const DELIMITERS: [u8; 5] = *b";\t,| ";
/// How many title rows may come before the header.
pub(super) const MAX_TITLE_ROWS: usize = 50;

pub(super) type Rows<'a> = Box<dyn Iterator<Item = Row<'a>> + 'a>;

/// A row that is not empty.
#[derive(Clone)]
pub(super) struct Row<'a> {
    pub(super) cells: StringRecord,
    source: &'a Source,
}

impl Row<'_> {
    /// The text in a column, which is empty past the end of the row.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    /// Whether it states the units of the headings above it.
    pub(super) fn is_of_units(&self) -> bool {
        self.cells
            .iter()
            .all(|cell| matches!(cell, "" | "-") || Unit::named(cell).is_some())
    }

    /// The same row in the file, with other cells.
    pub(super) fn with_cells<'c>(&self, cells: impl IntoIterator<Item = &'c str>) -> Self {
        let mut cells = StringRecord::from_iter(cells);
        cells.set_position(self.cells.position().cloned());
        Self {
            cells,
            source: self.source,
        }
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
        .map(move |cells| {
            let row = Row { cells, source };
            if delimiter == b' ' {
                row.with_cells(row.cells.iter().filter(|cell| !matches!(*cell, "" | "#")))
            } else {
                row
            }
        })
        .filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
}

/// The first of the title rows that `is_wanted`, under the first delimiter that gives one, and the
/// rows after it.
pub(super) fn find_row<'s>(
    source: &'s Source,
    is_wanted: impl Fn(&Row<'_>) -> bool,
) -> Option<(Row<'s>, Rows<'s>)> {
    DELIMITERS.into_iter().find_map(|delimiter| {
        let mut rows = rows(source, delimiter);
        let found = rows.by_ref().take(MAX_TITLE_ROWS).find(&is_wanted)?;
        Some((found, Box::new(rows) as Rows<'s>))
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
