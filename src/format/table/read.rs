//! Reads a table that has a column for each value.

use std::path::Path;

use super::cells::{self, Row};
use super::header::Table;
use crate::figure::Figure;
use crate::file::{Diagnostic, Source};
use crate::format::log::{Column, ColumnKind, Headings, Sheet, Take, Unit};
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
    while let Some(units) = rows.next_if(are_units) {
        for (column, cell) in columns.iter_mut().zip(&units.cells) {
            column.unit = Unit::named(cell).or(column.unit);
        }
    }
    let rate = headings.apply_known_layout(&mut columns);
    let sheets = sheets(rows, &columns, figure, &source.path, loader)?;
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

fn are_units(row: &Row<'_>) -> bool {
    row.cells
        .iter()
        .all(|cell| matches!(cell, "" | "-") || Unit::named(cell).is_some())
}

/// The rows of each episode, after its number.
fn sheets<'a, 'r>(
    rows: impl Iterator<Item = Row<'r>>,
    columns: &'a [Column],
    figure: &'a Figure,
    path: &'a Path,
    loader: &mut Loader,
) -> Result<Vec<(Option<f64>, Sheet<'a>)>, Diagnostic> {
    let (mut sheets, mut bad_rows) = (
        Vec::<(Option<f64>, Sheet<'_>)>::new(),
        recorded::BadRows::default(),
    );
    let episode_column = columns
        .iter()
        .position(|column| column.kind == ColumnKind::Episode);
    for row in rows {
        let numbers = match numbers(&row, columns) {
            Ok(numbers) => numbers,
            Err(fault) => {
                bad_rows.note(fault);
                continue;
            }
        };
        bad_rows.fail_if_any()?;
        let episode = episode_column
            .map(|column| numbers[column])
            .filter(|episode| episode.is_finite());
        if sheets
            .last()
            .is_none_or(|(last, _)| episode.is_some() && *last != episode)
        {
            sheets.push((episode, Sheet::new(figure, path, columns)));
        }
        if let Some((_, sheet)) = sheets.last_mut() {
            sheet.add(&numbers, &row, loader)?;
        }
    }
    if sheets.is_empty() {
        bad_rows.fail_if_any()?;
    }
    bad_rows.warn_and_ignore(loader);
    Ok(sheets)
}

/// The number in each column, or NaN in one that is not used. The error is a closure that builds the
/// diagnostic.
fn numbers<'r>(
    row: &'r Row<'r>,
    columns: &[Column],
) -> Result<Vec<f64>, impl FnOnce() -> Diagnostic + use<'r>> {
    let fault = |cell: &'r str, cause: String, cure: &'static str| {
        move || row.fault(cell, format!("this is not a row of motion: {cause}"), cure)
    };
    if let Some(extra) = row
        .cells
        .iter()
        .skip(columns.len())
        .find(|cell| !cell.is_empty())
    {
        let cause = format!(
            "it has {} cells under {} headings",
            row.cells.len(),
            columns.len()
        );
        return Err(fault(
            extra,
            cause,
            "give every column a heading, and use semicolons between decimal commas",
        ));
    }
    let mut numbers = vec![f64::NAN; columns.len()];
    for (index, Column { heading, kind, .. }) in columns
        .iter()
        .enumerate()
        .filter(|(_, column)| column.kind.is_used())
    {
        let cell = row.cell(index);
        numbers[index] = match cells::value(cell) {
            Some(value) if value.is_finite() || *kind != ColumnKind::Time => value,
            _ if *kind == ColumnKind::Episode => f64::NAN,
            _ => {
                return Err(fault(
                    cell,
                    format!("\"{cell}\" under \"{heading}\" is not a number"),
                    "correct it, or remove the row",
                ));
            }
        };
    }
    if numbers.iter().all(|number| number.is_nan())
        && let Some(word) = row.cells.iter().find(|cell| cells::value(cell).is_none())
    {
        return Err(fault(word, "it has no numbers".to_owned(), "remove it"));
    }
    Ok(numbers)
}
