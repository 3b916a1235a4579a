//! Tables in which each joint has samples of its own: those of ROS's tools, of PlotJuggler, and those
//! with one row for each joint.

use std::collections::BTreeMap;

use super::cells::{self, Row, Rows, find_row};
use super::plot_juggler::Series;
use crate::figure::Figure;
use crate::file::{Diagnostic, Source, number};
use crate::format::log::{Column, ColumnKind, Headings, MessageLog, Stamp, Take, Unit};
use crate::format::{Loader, recorded};

/// The take of a table, if it has one of these layouts.
pub(super) fn take(
    source: &Source,
    figure: &Figure,
    headings: &Headings<'_>,
    loader: &mut Loader,
) -> Result<Option<Take>, Diagnostic> {
    let mut reader = Reader {
        log: MessageLog::new(figure, &source.path),
        skipped: recorded::BadRows::default(),
    };
    // The rows of these layouts name joints too, so the first row that does decides.
    let names_a_joint = |row: &Row<'_>| {
        row.cells
            .iter()
            .any(|cell| headings.read(cell).kind.channel().is_some())
    };
    let decides_layout = |row: &Row<'_>| {
        Kind::of(row, headings).is_some() || names_a_joint(row) && row.cells.len() > 1
    };
    let Some((first, rows)) = find_row(source, decides_layout) else {
        return Ok(None);
    };
    match Kind::of(&first, headings) {
        None => return Ok(None),
        Some(Kind::Rostopic) => reader.joint_states(rows, 4, |row| {
            nanoseconds(row.cell(0), Some(Unit::Nanoseconds))
        })?,
        Some(Kind::Ros2) => {
            reader.joint_states(Box::new(std::iter::once(first).chain(rows)), 3, ros2_time)?
        }
        Some(Kind::PlotJuggler(time)) => reader.plot_juggler(&first, rows, time)?,
        Some(Kind::Long {
            time,
            name,
            position: (position, unit),
        }) => {
            reader.log.angles = unit.and_then(Unit::of_angles);
            reader.long(rows, time, name, position)?
        }
    }
    let cure = match reader.skipped.count() {
        ..2 => "it is skipped".to_owned(),
        count => format!("all {count} such lines are skipped"),
    };
    reader.skipped.warn(loader, &cure);
    reader.log.into_take(loader).map(Some)
}

/// The index of a column, and the unit that its heading states.
type UnitColumn = (usize, Option<Unit>);

enum Kind {
    Rostopic,
    Ros2,
    PlotJuggler(UnitColumn),
    Long {
        time: UnitColumn,
        name: usize,
        position: UnitColumn,
    },
}

impl Kind {
    /// The layout of a table that starts with `row`.
    fn of(row: &Row<'_>, headings: &Headings<'_>) -> Option<Self> {
        let is_word = |column: usize| number::recorded(row.cell(column)).is_none();
        if ros2_time(row).is_some()
            && is_word(2)
            && (is_word(3) && !row.cell(3).is_empty()
                || headings.channel(row.cell(3)).is_some() && row.cell(2).is_empty())
        {
            return Some(Self::Ros2);
        }
        if row.cells.iter().any(|cell| cell == "field.name0") {
            return Some(Self::Rostopic);
        }
        let names_a_joint =
            |cell: &str| !cell.starts_with('/') && headings.read(cell).kind.channel().is_some();
        if row.cells.iter().any(names_a_joint) {
            return None;
        }
        let mut columns = row.cells.iter().map(|cell| headings.read(cell)).enumerate();
        let time = columns
            .find(|(_, column)| column.kind == ColumnKind::Time)
            .map(|(index, Column { unit, .. })| (index, unit))?;
        if row
            .cells
            .iter()
            .any(|cell| cell.starts_with('/') && cell.ends_with("/position"))
        {
            return Some(Self::PlotJuggler(time));
        }
        let column = |names: &[&str]| {
            let named = |name: &&str| {
                row.cells.iter().enumerate().find_map(|(index, cell)| {
                    let (word, rest) = cell.split_at(cell.find(['(', '[']).unwrap_or(cell.len()));
                    let unit = Unit::named(rest).filter(|unit| unit.of_angles().is_some());
                    (word.trim().eq_ignore_ascii_case(name) && (rest.is_empty() || unit.is_some()))
                        .then_some((index, unit))
                })
            };
            names.iter().find_map(named)
        };
        Some(Self::Long {
            time,
            name: column(&["joint_name", "joint", "name", "variable"])?.0,
            position: column(&["position", "pos", "value"])?,
        })
    }
}

struct Reader<'a> {
    log: MessageLog<'a>,
    skipped: recorded::BadRows,
}

impl Reader<'_> {
    fn skip(&mut self, row: &Row<'_>) {
        self.skipped
            .note(|| row.fault("", "this line is not a message", ""));
    }

    /// Rows that have a run of names from the column `first_name` on, and then as many positions.
    fn joint_states(
        &mut self,
        rows: Rows<'_>,
        first_name: usize,
        time: fn(&Row<'_>) -> Option<i64>,
    ) -> Result<(), Diagnostic> {
        for row in rows {
            let is_name = |cell: &&str| {
                !cell.is_empty() && (number::recorded(cell).is_none() || self.log.is_joint(cell))
            };
            let count = row
                .cells
                .iter()
                .skip(first_name)
                .take_while(is_name)
                .count();
            let names = row.cells.iter().skip(first_name).take(count);
            let positions: Vec<f64> = row
                .cells
                .iter()
                .skip(first_name + count)
                .take(count)
                .map_while(number::recorded)
                .collect();
            match time(&row) {
                Some(time) if positions.len() == count => {
                    self.log
                        .add_joints("", Stamp::at(time), names.zip(positions))?
                }
                Some(_) if positions.is_empty() => {}
                _ => self.skip(&row),
            }
        }
        Ok(())
    }

    fn long(
        &mut self,
        rows: Rows<'_>,
        (time, unit): UnitColumn,
        name: usize,
        position: usize,
    ) -> Result<(), Diagnostic> {
        // The rows of one time make one message, so that their joints share a recording.
        let mut messages = BTreeMap::<i64, Vec<(String, f64)>>::new();
        for row in rows {
            match nanoseconds(row.cell(time), unit).zip(cells::value(row.cell(position))) {
                Some((time, position)) => messages
                    .entry(time)
                    .or_default()
                    .push((row.cell(name).to_owned(), position)),
                None => self.skip(&row),
            }
        }
        for (time, joints) in messages {
            self.log.add_joints(
                "",
                Stamp::at(time),
                joints
                    .iter()
                    .map(|(name, position)| (name.as_str(), *position)),
            )?;
        }
        Ok(())
    }

    fn plot_juggler(
        &mut self,
        header: &Row<'_>,
        rows: Rows<'_>,
        (time, unit): UnitColumn,
    ) -> Result<(), Diagnostic> {
        let series = Series::of(header, &self.log);
        for row in rows {
            let Some(stamp) = nanoseconds(row.cell(time), unit).map(Stamp::at) else {
                self.skip(&row);
                continue;
            };
            series.add(&row, stamp, &mut self.log)?;
        }
        Ok(())
    }
}

fn ros2_time(row: &Row<'_>) -> Option<i64> {
    let (seconds, nanoseconds) = (
        row.cell(0).parse::<i32>().ok()?,
        row.cell(1).parse::<u32>().ok()?,
    );
    Some(i64::from(seconds) * 1_000_000_000 + i64::from(nanoseconds))
}

/// A time, which is in seconds if it has no `unit`. Its whole part is read apart, since an `f64` of
/// nanoseconds since 1970 is off by hundreds.
fn nanoseconds(cell: &str, unit: Option<Unit>) -> Option<i64> {
    let per_unit = 1e9 / unit.map_or(1.0, Unit::per_second);
    let (whole, fraction) = cell.split_at(cell.find(['.', ',']).unwrap_or(cell.len()));
    let exact = || {
        let fraction =
            number::recorded(format!("0{fraction}")).filter(|_| !cell.contains(['-', 'e', 'E']))?;
        whole
            .parse::<i64>()
            .ok()?
            .checked_mul(per_unit as i64)?
            .checked_add((fraction * per_unit).round() as i64)
    };
    exact().or_else(|| {
        Some(cells::value(cell)? * per_unit)
            .filter(|time| time.abs() < 9e18)
            .map(|time| time.round() as i64)
    })
}
