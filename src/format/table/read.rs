//! Reads a table that has a column for each value.

use super::cells::{self, Row};
use super::header::Table;
use crate::figure::Figure;
use crate::file::{Diagnostic, Source, number};
use crate::format::log::{Cells, Column, ColumnKind, Headings, OrderRule, Sheet, Take, Unit};
use crate::format::{Loader, recorded};

/// One take, or one for each episode.
pub(super) fn takes(
    source: &Source,
    figure: &Figure,
    headings: &Headings<'_>,
    loader: &mut Loader,
) -> Result<Vec<Take>, Diagnostic> {
    let Table {
        mut columns,
        order,
        top,
        has_header,
        rows,
    } = Table::of(source, figure, headings, loader)?;
    let is_comment =
        |row: &Row<'_>| row.cell(0).starts_with("# ") || has_header && row.cells == top.cells;
    let mut rows = rows.filter(|row| !is_comment(row)).peekable();
    while let Some(units) = rows.next_if(Row::is_of_units) {
        for (column, cell) in columns.iter_mut().zip(&units.cells) {
            column.unit = Unit::named(cell).or(column.unit);
        }
    }
    let rate = headings.apply_known_layout(&mut columns);
    if let Some(first) = rows.peek() {
        warn_of_unnamed_times(first, &columns, loader);
    }
    let selection = Selection::of(columns);
    let new_sheet = || {
        let sheet = Sheet::new(figure, &source.path, &selection.columns);
        if order == OrderRule::Named {
            sheet
        } else {
            sheet.of_a_program()
        }
    };
    let sheets = selection.sheets(rows, new_sheet, loader)?;
    if sheets.is_empty() {
        return Err(top.fault(
            "",
            "there are no rows below the header",
            "add a row of numbers",
        ));
    }
    let has_several = sheets.len() > 1;
    let take = |(episode, sheet): (Option<f64>, Sheet<'_>)| {
        let take = sheet.into_take(
            order,
            rate,
            &|cause, cure| top.fault("", cause, cure),
            loader,
        )?;
        Ok(Take {
            episode: episode.filter(|_| has_several),
            ..take
        })
    };
    sheets.into_iter().map(take).collect()
}

/// pandas writes its index under an empty heading, even if it holds times.
fn warn_of_unnamed_times(row: &Row<'_>, columns: &[Column], loader: &mut Loader) {
    let is_unnamed = columns
        .first()
        .is_some_and(|first| first.heading.is_empty());
    let has_decimals = row.cell(0).contains('.') && number::finite(row.cell(0)).is_some();
    if is_unnamed && has_decimals && columns.iter().all(|column| column.kind != ColumnKind::Time) {
        loader.warn(|| {
            row.fault(
                row.cell(0),
                "the first column has no name, so it is skipped",
                "if it holds times, call it time",
            )
        });
    }
}

/// The columns that are used, which may be few of very many.
struct Selection {
    columns: Vec<Column>,
    /// The index of each in the table.
    places: Vec<usize>,
    /// The number of all columns.
    width: usize,
}

impl Selection {
    fn of(all: Vec<Column>) -> Self {
        let width = all.len();
        let (places, columns) = all
            .into_iter()
            .enumerate()
            .filter(|(_, column)| column.kind.is_used())
            .unzip();
        Self {
            columns,
            places,
            width,
        }
    }

    fn find(&self, kind: ColumnKind) -> Option<usize> {
        self.columns.iter().position(|column| column.kind == kind)
    }

    /// The rows of each episode, after its number. Episodes whose times run on are one.
    fn sheets<'a, 'r>(
        &'a self,
        rows: impl Iterator<Item = Row<'r>>,
        new_sheet: impl Fn() -> Sheet<'a>,
        loader: &mut Loader,
    ) -> Result<Vec<(Option<f64>, Sheet<'a>)>, Diagnostic> {
        let (mut sheets, mut bad_rows) = (Vec::new(), recorded::BadRows::default());
        let [episode_column, time_column, nanosecond_column] = [
            ColumnKind::Episode,
            ColumnKind::Time,
            ColumnKind::Nanoseconds,
        ]
        .map(|kind| self.find(kind));
        let mut last = (None, None);
        for row in rows {
            let mut numbers = match self.numbers(&row) {
                Ok(numbers) => numbers,
                Err(fault) => {
                    bad_rows.note(fault);
                    continue;
                }
            };
            bad_rows.fail_if_any()?;
            let finite =
                |column: Option<usize>| Some(numbers[column?]).filter(|number| number.is_finite());
            let episode = finite(episode_column).or(last.0);
            if let (Some(time), Some(nanoseconds)) = (time_column, finite(nanosecond_column)) {
                numbers[time] += nanoseconds / 1e9;
            }
            let time = time_column.map(|column| numbers[column]);
            if sheets.is_empty() || episode != last.0 && time <= last.1 {
                sheets.push((episode, new_sheet()));
            }
            last = (episode, time);
            if let Some((_, sheet)) = sheets.last_mut() {
                sheet.add(
                    &numbers,
                    &SelectedCells {
                        row: &row,
                        places: &self.places,
                    },
                    loader,
                )?;
            }
        }
        if sheets.is_empty() {
            bad_rows.fail_if_any()?;
        }
        bad_rows.warn_and_ignore(loader);
        Ok(sheets)
    }

    /// The number in each column. The error is a closure that builds the diagnostic.
    fn numbers<'r>(
        &self,
        row: &'r Row<'r>,
    ) -> Result<Vec<f64>, impl FnOnce() -> Diagnostic + use<'r>> {
        let fault = |cell: &'r str, cause: String, cure: &'static str| {
            move || row.fault(cell, format!("this is not a row of motion: {cause}"), cure)
        };
        if let Some(extra) = row
            .cells
            .iter()
            .skip(self.width)
            .find(|cell| !cell.is_empty())
        {
            let cause = format!(
                "it has {} cells under {} headings",
                row.cells.len(),
                self.width
            );
            return Err(fault(
                extra,
                cause,
                "give every column a heading, and use semicolons between decimal commas",
            ));
        }
        let mut numbers = Vec::with_capacity(self.columns.len());
        for (Column { heading, kind, .. }, &place) in self.columns.iter().zip(&self.places) {
            let cell = row.cell(place);
            numbers.push(match cells::value(cell) {
                Some(value) if value.is_finite() || *kind != ColumnKind::Time => value,
                _ if matches!(kind, ColumnKind::Episode | ColumnKind::Nanoseconds) => f64::NAN,
                _ => {
                    return Err(fault(
                        cell,
                        format!("\"{cell}\" under \"{heading}\" is not a number"),
                        "correct it, or remove the row",
                    ));
                }
            });
        }
        if numbers.iter().all(|number| number.is_nan())
            && let Some(word) = row.cells.iter().find(|cell| cells::value(cell).is_none())
        {
            return Err(fault(word, "it has no numbers".to_owned(), "remove it"));
        }
        Ok(numbers)
    }
}

struct SelectedCells<'a> {
    row: &'a Row<'a>,
    places: &'a [usize],
}

impl Cells for SelectedCells<'_> {
    fn text(&self, column: usize) -> String {
        self.row.cell(self.places[column]).to_owned()
    }

    fn fault(&self, column: usize, cause: String, cure: &str) -> Diagnostic {
        self.row
            .fault(self.row.cell(self.places[column]), cause, cure)
    }
}
