//! Reads a table's rows into a recording.

use std::path::Path;

use super::cells::{self, Row};
use super::header::{self, ColumnKind, Headings, Unit};
use super::timing;
use crate::clip::{Blend, DEFAULT_FPS, Recording};
use crate::figure::{AngleUnit, Figure, Motion};
use crate::file::Diagnostic;
use crate::format::{Loader, recorded};

/// Reads a table as a recording for `figure`, and returns it with its frame rate.
pub(in crate::format) fn recording(
    path: &Path,
    figure: &Figure,
    loader: &mut Loader,
) -> Result<(Recording, f64), Diagnostic> {
    let (source, headings) = (loader.text(path)?, Headings::of(figure));
    let mut rows = headings.find_header(&source).into_iter().flatten();
    let header = rows
        .next()
        .ok_or_else(|| header::missing(&source, figure))?;
    let mut table = TableReader::new(&header, &headings, figure, loader)?;
    table.read(rows, loader)?;
    table.into_recording(loader)
}

struct TableReader<'a> {
    figure: &'a Figure,
    header: &'a Row<'a>,
    columns: Vec<(ColumnKind, Option<Unit>)>,
    /// The angle unit that the user gave, which overrides the table's.
    angle_override: Option<AngleUnit>,
    rows: usize,
    times: Vec<f64>,
    values: Vec<f64>,
    has_gaps: bool,
    /// Whether the warning about the angle unit has been given.
    warned_of_unit: bool,
}

impl<'a> TableReader<'a> {
    fn new(
        header: &'a Row<'a>,
        headings: &Headings<'_>,
        figure: &'a Figure,
        loader: &mut Loader,
    ) -> Result<Self, Diagnostic> {
        let columns = headings.columns(header, loader)?;
        Ok(Self {
            figure,
            header,
            columns,
            angle_override: loader.options.angles,
            rows: 0,
            times: Vec::new(),
            values: Vec::new(),
            has_gaps: false,
            warned_of_unit: false,
        })
    }

    fn read<'r>(
        &mut self,
        rows: impl Iterator<Item = Row<'r>>,
        loader: &mut Loader,
    ) -> Result<(), Diagnostic> {
        let mut bad_rows = recorded::BadRows::default();
        for row in rows {
            let is_comment = row.cells.get(0).is_some_and(|cell| cell.starts_with("# "));
            if is_comment
                || row.cells == self.header.cells
                || self.rows == 0 && self.take_units(&row)
            {
                continue;
            }
            match self.cells(&row) {
                Ok(cells) => {
                    bad_rows.fail_if_any()?;
                    self.add(&row, &cells, loader)?;
                }
                Err(fault) => bad_rows.note(fault),
            }
        }
        if self.rows == 0 {
            bad_rows.fail_if_any()?;
        }
        bad_rows.warn_and_ignore(loader);
        Ok(())
    }

    /// If `row` is a row of units below the header, records them and returns `true`.
    fn take_units(&mut self, row: &Row<'_>) -> bool {
        let are_units = row
            .cells
            .iter()
            .all(|cell| matches!(cell, "" | "-") || Unit::named(cell).is_some());
        if are_units {
            self.columns
                .iter_mut()
                .zip(&row.cells)
                .for_each(|((_, unit), cell)| *unit = Unit::named(cell).or(*unit));
        }
        are_units
    }

    /// The number in each column that is used. The error is a closure that builds the diagnostic.
    fn cells<'r>(
        &self,
        row: &'r Row<'r>,
    ) -> Result<Vec<(usize, f64)>, impl FnOnce() -> Diagnostic + use<'r, 'a>> {
        let fault = |cell: &'r str, cause: String, cure: &'static str| {
            move || row.fault(cell, format!("this is not a row of motion: {cause}"), cure)
        };
        if let Some(extra) = row
            .cells
            .iter()
            .skip(self.columns.len())
            .find(|cell| !cell.is_empty())
        {
            let cause = format!(
                "it has {} cells under {} headings",
                row.cells.len(),
                self.columns.len()
            );
            return Err(fault(
                extra,
                cause,
                "give every column a heading, and use semicolons between decimal commas",
            ));
        }
        let mut cells = Vec::new();
        for (index, (column, _)) in self.columns.iter().enumerate() {
            let (cell, heading) = (
                row.cells.get(index).unwrap_or_default(),
                &self.header.cells[index],
            );
            match (column, cells::value(cell)) {
                (ColumnKind::Unused | ColumnKind::Unknown, _) => {}
                (_, Some(value)) if value.is_finite() || *column != ColumnKind::Time => {
                    cells.push((index, value))
                }
                _ => {
                    return Err(fault(
                        cell,
                        format!("\"{cell}\" under \"{heading}\" is not a number"),
                        "correct it, or remove the row",
                    ));
                }
            }
        }
        match row.cells.iter().find(|cell| cells::value(cell).is_none()) {
            Some(word) if cells.iter().all(|(_, value)| value.is_nan()) => {
                Err(fault(word, "it has no numbers".to_owned(), "remove it"))
            }
            _ => Ok(cells),
        }
    }

    fn add(
        &mut self,
        row: &Row<'_>,
        cells: &[(usize, f64)],
        loader: &mut Loader,
    ) -> Result<(), Diagnostic> {
        recorded::reserve(&mut self.values, cells.len(), self.header.path())?;
        for &(index, value) in cells {
            let ((column, unit), cell) = (
                self.columns[index],
                row.cells.get(index).unwrap_or_default(),
            );
            let ColumnKind::Channel(id) = column else {
                let seconds = value / unit.map_or(1.0, Unit::per_second);
                if let Some(last) = self.times.last().filter(|&&last| last > seconds) {
                    return Err(row.fault(
                        cell,
                        format!("the time falls from {last} to {cell}"),
                        "sort the rows by time",
                    ));
                }
                self.times.push(seconds);
                continue;
            };
            if value.is_nan() && !std::mem::replace(&mut self.has_gaps, true) {
                let cause = format!(
                    "the cell \"{cell}\" under \"{}\" is empty or not finite",
                    &self.header.cells[index]
                );
                loader.warn(|| row.fault(cell, cause, recorded::HELD));
            }
            let channel = &self.figure[id];
            let stated = self.angle_override.or(unit.and_then(Unit::of_angles));
            let is_radians = channel.motion() == Motion::Rotate
                && stated.unwrap_or(self.figure.angle_unit()) == AngleUnit::Radians;
            let value = if is_radians {
                value.to_degrees()
            } else {
                value
            };
            let is_implausible = is_radians && (value - channel.clamp(value)).abs() > 360.0;
            if is_implausible
                && stated.is_none()
                && !std::mem::replace(&mut self.warned_of_unit, true)
            {
                let heading = &self.header.cells[index];
                let cause =
                    format!("{cell} radians is over a turn past the limit of \"{heading}\"");
                loader.warn(|| {
                    row.fault(
                        cell,
                        cause,
                        "if the table is in degrees, add --angles degrees",
                    )
                });
            }
            self.values.push(value);
        }
        self.rows += 1;
        Ok(())
    }

    /// The recording and its frame rate.
    fn into_recording(mut self, loader: &mut Loader) -> Result<(Recording, f64), Diagnostic> {
        if self.rows == 0 {
            return Err(self.header.fault(
                "",
                "there are no rows below the header",
                "add a row of numbers",
            ));
        }
        let channels = self
            .columns
            .iter()
            .filter_map(|(column, _)| column.channel());
        let channels: Vec<_> = channels.collect();
        recorded::fill_gaps(&mut self.values, &channels, self.figure);
        let recording = Recording::from_checked(channels, self.rows, self.values);
        let wanted = loader.options.source_fps;
        let time = self
            .columns
            .iter()
            .find(|(column, _)| *column == ColumnKind::Time);
        let (recording, fps) = if let Some(&(_, unit)) = time {
            let own = timing::rate(&mut self.times, unit, self.header, loader)?;
            let fps = wanted.unwrap_or(own);
            self.times.iter_mut().for_each(|time| *time *= own / fps);
            (recording.with_times(self.times), fps)
        } else {
            (recording, wanted.unwrap_or(DEFAULT_FPS))
        };
        Ok((recording.with_blend(Blend::for_rate(fps)), fps))
    }
}
