//! Reads a table's rows into a recording.

use std::path::Path;

use super::cells::{self, Row};
use super::header::{self, Column, Headings, Unit};
use super::timing;
use crate::clip::{Blend, DEFAULT_FPS, Recording};
use crate::figure::{AngleUnit, Figure, Motion};
use crate::file::Diagnostic;
use crate::format::{Loader, recorded};

/// A table with fewer rows a second than this holds keys, and not a capture.
const SLOWEST_CAPTURE: f64 = 10.0;

/// The motion in a table for `figure`, and its frames a second.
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
    let mut table = Table::new(&header, &headings, figure, loader)?;
    table.read(rows, loader)?;
    table.into_recording(loader)
}

struct Table<'a> {
    figure: &'a Figure,
    header: &'a Row<'a>,
    columns: Vec<(Column, Option<Unit>)>,
    /// The unit of angles that the user gave, which outranks the table's own word.
    told: Option<AngleUnit>,
    rows: usize,
    times: Vec<f64>,
    values: Vec<f64>,
    has_gaps: bool,
    /// Whether the unit of the angles has been warned of.
    is_doubted: bool,
}

impl<'a> Table<'a> {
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
            told: loader.options.angles,
            rows: 0,
            times: Vec::new(),
            values: Vec::new(),
            has_gaps: false,
            is_doubted: false,
        })
    }

    fn read<'r>(
        &mut self,
        rows: impl Iterator<Item = Row<'r>>,
        loader: &mut Loader,
    ) -> Result<(), Diagnostic> {
        let mut strays = recorded::Strays::default();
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
                    strays.refuse_any()?;
                    self.add(&row, &cells, loader)?;
                }
                Err(fault) => strays.note(fault),
            }
        }
        if self.rows == 0 {
            strays.refuse_any()?;
        }
        strays.pass_over(loader);
        Ok(())
    }

    /// Notes a row of units below the header, if `row` is one.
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

    /// The number in each column that is used, or else a way to say why this is not a row.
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
                (Column::Aside | Column::Unknown, _) => {}
                (_, Some(value)) if value.is_finite() || *column != Column::Time => {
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
            let Column::Channel(id) = column else {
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
            let stated = self.told.or(unit.and_then(Unit::of_angles));
            let is_radians = channel.motion() == Motion::Rotate
                && stated.unwrap_or(self.figure.angle_unit()) == AngleUnit::Radians;
            let value = if is_radians {
                value.to_degrees()
            } else {
                value
            };
            let is_wild = is_radians && (value - channel.clamp(value)).abs() > 360.0;
            if is_wild && stated.is_none() && !std::mem::replace(&mut self.is_doubted, true) {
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

    /// The recording, and its frames a second.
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
            .find(|(column, _)| *column == Column::Time);
        let (recording, fps) = if let Some(&(_, unit)) = time {
            let own = timing::rate(&mut self.times, unit, self.header, loader)?;
            let fps = wanted.unwrap_or(own);
            self.times.iter_mut().for_each(|time| *time *= own / fps);
            (recording.with_times(self.times), fps)
        } else {
            (recording, wanted.unwrap_or(DEFAULT_FPS))
        };
        let blend = if fps < SLOWEST_CAPTURE {
            Blend::Linear
        } else {
            Blend::Slerp
        };
        Ok((recording.with_blend(blend), fps))
    }
}
