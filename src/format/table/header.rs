//! Finds out what a table's columns are: from its header, from `--columns`, or from their count.

use super::cells::{DELIMITERS, MAX_TITLE_ROWS, Row, Rows, find_row, rows, value};
use crate::figure::Figure;
use crate::file::{Diagnostic, Source};
use crate::format::Loader;
use crate::format::log::{Column, ColumnKind, Headings, Layout, OrderRule};

/// The headings under which LeRobot puts a whole row of values in one cell, the better one first.
const BRACKETED: [&str; 2] = ["observation.state", "action"];

/// A table whose columns are known.
pub(super) struct Table<'a> {
    pub(super) columns: Vec<Column>,
    pub(super) order: OrderRule,
    /// The row that messages about the whole table point at: its header, or else its first.
    pub(super) top: Row<'a>,
    /// Whether `top` is a header, which may be repeated further down.
    pub(super) has_header: bool,
    pub(super) rows: Rows<'a>,
}

impl<'a> Table<'a> {
    pub(super) fn of(
        source: &'a Source,
        figure: &Figure,
        headings: &Headings<'_>,
        loader: &mut Loader,
    ) -> Result<Self, Diagnostic> {
        let header = find_header(source, headings).filter(|_| loader.options.columns.is_empty());
        let kinds = || {
            header
                .iter()
                .flat_map(|(header, _)| &header.cells)
                .map(|cell| headings.read(cell).kind)
        };
        let is_usable = kinds().any(|kind| kind.coordinate().is_some())
            || kinds().all(|kind| kind != ColumnKind::Unknown);
        if let Some((top, rows)) = header.filter(|_| is_usable) {
            let columns = headings.columns(
                &top.cells,
                &|name, cause, cure| top.fault(name, cause, cure),
                loader,
            )?;
            return Ok(Self {
                columns,
                order: OrderRule::Named,
                top,
                has_header: true,
                rows,
            });
        }
        Self::bracketed(source, headings, loader)
            .unwrap_or_else(|| Self::bare(source, figure, headings, loader))
    }

    /// A table whose header, if it has one, names no joint or is replaced by `--columns`.
    fn bare(
        source: &'a Source,
        figure: &Figure,
        headings: &Headings<'_>,
        loader: &mut Loader,
    ) -> Result<Self, Diagnostic> {
        let names = loader.options.columns.clone();
        let given = names.len();
        let widths = if given > 0 {
            vec![given]
        } else {
            Layout::of(figure).widths()
        };
        let mut rows = rows(source, delimiter(source, &widths)).peekable();
        let (mut header, mut units) = (None, None);
        while let Some(title) =
            rows.next_if(|row| is_title(row, &names) || is_pandas_header(row) && header.is_none())
        {
            if header.is_some() && title.is_of_units() {
                units = Some(title);
            } else {
                header = Some(title);
            }
        }
        let Some(top) = rows.peek().cloned() else {
            let first = source
                .text
                .trim_ascii_start()
                .lines()
                .next()
                .unwrap_or_default();
            let cure =
                "give it a header that names the figure's joints, and rows of numbers below that";
            return Err(source.about(first, "no row is a row of numbers", cure));
        };
        let header = header.filter(|header| width_of(header) >= width_of(&top));
        // An empty last cell is a gap if the width needs it, and else follows a trailing delimiter.
        let first = header.as_ref().unwrap_or(&top);
        let width = [width_of(first), first.cells.len()]
            .into_iter()
            .find(|width| widths.contains(width))
            .unwrap_or(width_of(first));
        let skipped = usize::from(
            header
                .as_ref()
                .is_some_and(|header| header.cell(0).is_empty())
                && given != width,
        );
        if let Some(header) = header
            .as_ref()
            .filter(|header| given == 0 && !is_pandas_header(header))
        {
            headings.columns(
                header.cells.iter().take(width),
                &|name, cause, cure| header.fault(name, cause, cure),
                loader,
            )?;
        }
        let (values, order) = headings.given_or_bare(
            width - skipped,
            &|cause, cure| top.fault("", cause, cure),
            loader,
        )?;
        let columns = std::iter::repeat_n(headings.read(""), skipped)
            .chain(values)
            .collect();
        Ok(Self {
            columns,
            order,
            has_header: header.is_some(),
            top: header.unwrap_or(top),
            rows: Box::new(units.into_iter().chain(rows)),
        })
    }

    /// LeRobot's table as pandas writes it, with the cell `[1.5 -2. ...]` spread out into columns.
    fn bracketed(
        source: &'a Source,
        headings: &Headings<'_>,
        loader: &mut Loader,
    ) -> Option<Result<Self, Diagnostic>> {
        let list_in = |row: &Row<'_>| {
            BRACKETED
                .iter()
                .find_map(|name| row.cells.iter().position(|cell| cell == *name))
        };
        let (header, rows) = find_row(source, |row| list_in(row).is_some())?;
        let (list, mut rows) = (list_in(&header)?, rows.peekable());
        let width = items(
            rows.peek()
                .filter(|row| row.cell(list).starts_with('['))?
                .cell(list),
        )
        .count();
        let others = header
            .cells
            .iter()
            .map(|cell| headings.read(cell))
            .zip(0..)
            .filter(|(column, _)| column.kind.is_used());
        let (others, places): (Vec<Column>, Vec<usize>) = others.unzip();
        let spread = move |row: Row<'a>| {
            row.with_cells(
                places
                    .iter()
                    .map(|&place| row.cell(place))
                    .chain(items(row.cell(list))),
            )
        };
        let values = headings.given_or_bare(
            width,
            &|cause, cure| header.fault(header.cell(list), cause, cure),
            loader,
        );
        Some(values.map(|(values, order)| Self {
            columns: [others, values].concat(),
            order,
            top: spread(header),
            has_header: true,
            rows: Box::new(rows.map(spread)),
        }))
    }
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(|letter: char| letter.is_whitespace() || "[],".contains(letter))
        .filter(|item| !item.is_empty())
}

/// The header and the rows below it. It tries each delimiter on the first rows, and takes as the
/// header the row with the most recognised columns.
fn find_header<'s>(source: &'s Source, headings: &Headings<'_>) -> Option<(Row<'s>, Rows<'s>)> {
    let named = |row: &Row<'_>| {
        let count = row
            .cells
            .iter()
            .filter(|cell| headings.read(cell).kind.is_used())
            .count();
        // Some robots number their joints, but a row of values is no header for that.
        if numbers_in(row) == width_of(row) && count < width_of(row) {
            0
        } else {
            count
        }
    };
    let mut best = (0, 0, 0);
    for delimiter in DELIMITERS {
        let is_data = |row: &Row<'_>| {
            row.cells.len() > 1 && row.cells.iter().all(|cell| value(cell).is_some())
        };
        let mut data = 0;
        for (index, row) in rows(source, delimiter).take(MAX_TITLE_ROWS).enumerate() {
            if named(&row) > best.0 && (data == 0 || !is_data(&row)) {
                best = (named(&row), delimiter, index);
            }
            data += usize::from(is_data(&row));
            if data > 3 {
                break;
            }
        }
    }
    let (count, delimiter, index) = best;
    let mut rows = rows(source, delimiter).skip(index);
    Some((rows.next().filter(|_| count > 0)?, Box::new(rows)))
}

/// The delimiter that makes the most numbers of one of the first rows. A row of numbers with one of
/// the expected `widths` settles it.
fn delimiter(source: &Source, widths: &[usize]) -> u8 {
    let score = |row: Row<'_>| {
        let (numbers, width) = (numbers_in(&row), width_of(&row));
        (
            numbers == width && widths.contains(&width),
            numbers > 0 && widths.contains(&width),
            2 * numbers as i64 - width as i64,
        )
    };
    let best = |&delimiter: &u8| {
        rows(source, delimiter)
            .take(MAX_TITLE_ROWS)
            .map(score)
            .max()
    };
    DELIMITERS
        .into_iter()
        .rev()
        .max_by_key(best)
        .unwrap_or(b',')
}

/// Whether the row is mostly words, in those of its cells that the user's `names` do not skip.
fn is_title(row: &Row<'_>, names: &[String]) -> bool {
    if names.len() == row.cells.len() && !row.cell(0).starts_with('#') {
        let kept = row.cells.iter().zip(names).filter(|(_, name)| *name != "_");
        return is_comment_or_words(&row.with_cells(kept.map(|(cell, _)| cell)));
    }
    is_comment_or_words(row)
}

fn is_comment_or_words(row: &Row<'_>) -> bool {
    let values = row
        .cells
        .iter()
        .filter(|cell| value(cell).is_some_and(f64::is_finite))
        .count();
    row.cell(0).starts_with('#') || numbers_in(row) < width_of(row) && 3 * values < width_of(row)
}

fn numbers_in(row: &Row<'_>) -> usize {
    row.cells
        .iter()
        .take(width_of(row))
        .filter(|cell| value(cell).is_some())
        .count()
}

/// The number of cells, without empty ones at the end.
fn width_of(row: &Row<'_>) -> usize {
    row.cells.len()
        - row
            .cells
            .iter()
            .rev()
            .take_while(|cell| cell.is_empty())
            .count()
}

/// Whether the row is `0,1,2`..., after an empty cell if there is an index.
fn is_pandas_header(row: &Row<'_>) -> bool {
    let numbers = row.cells.iter().skip(usize::from(row.cell(0).is_empty()));
    row.cells.len() > 1
        && numbers
            .enumerate()
            .all(|(index, cell)| cell.trim_start_matches(['#', ' ']) == index.to_string())
}
