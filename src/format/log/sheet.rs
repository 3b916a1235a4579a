//! Collects rows of numbers whose columns are known, and makes recordings of them.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use glam::DVec3;

use super::column::{Column, ColumnKind, Coordinate, Unit};
use super::quaternion::OrderRule;
use super::{Place, Take, base, timing};
use crate::clip::{Blend, DEFAULT_FPS, Recording};
use crate::figure::{AngleUnit, ChannelId, Figure, FigureKind, Motion};
use crate::file::Diagnostic;
use crate::format::{Loader, recorded};

/// Where one row is in its file, for messages.
pub(crate) trait Cells {
    /// A cell as it is written.
    fn text(&self, column: usize) -> String;
    fn fault(&self, column: usize, cause: String, cure: &str) -> Diagnostic;
}

/// A row of an array.
pub(crate) struct ArrayRow<'a> {
    pub(crate) path: &'a Path,
    pub(crate) index: usize,
    pub(crate) numbers: Vec<f64>,
}

impl Cells for ArrayRow<'_> {
    fn text(&self, column: usize) -> String {
        (self.numbers[column] as f32).to_string()
    }

    fn fault(&self, _: usize, cause: String, cure: &str) -> Diagnostic {
        Diagnostic::new(self.path, format!("in row {}, {cause}", self.index), cure)
    }
}

pub(crate) struct Sheet<'a> {
    figure: &'a Figure,
    path: &'a Path,
    columns: &'a [Column],
    rows: usize,
    times: Vec<f64>,
    /// The numbers of the channel columns, row after row, with NaN for a gap.
    values: Vec<f64>,
    /// For each quaternion's yaw channel, its numbers in each row.
    quaternions: BTreeMap<ChannelId, Vec<[f64; 4]>>,
    has_gaps: bool,
    /// Whether the warning about the angle unit has been given.
    warned_of_unit: bool,
    /// Whether its angles mean what they say, and never wrap as those of a capture do.
    is_linear: bool,
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(figure: &'a Figure, path: &'a Path, columns: &'a [Column]) -> Self {
        Self {
            figure,
            path,
            columns,
            rows: 0,
            times: Vec::new(),
            values: Vec::new(),
            quaternions: BTreeMap::new(),
            has_gaps: false,
            warned_of_unit: false,
            is_linear: false,
        }
    }

    /// Marks the rows as a program's output, in which a machine's joints never take the short way round.
    pub(crate) fn of_a_program(self) -> Self {
        Self {
            is_linear: self.figure.kind() == FigureKind::Machine,
            ..self
        }
    }

    /// Adds a row, which has a number for each column.
    pub(crate) fn add(
        &mut self,
        numbers: &[f64],
        cells: &dyn Cells,
        loader: &mut Loader,
    ) -> Result<(), Diagnostic> {
        recorded::reserve(&mut self.values, numbers.len(), self.path)?;
        for (index, (column, &number)) in self.columns.iter().zip(numbers).enumerate() {
            match column.kind {
                ColumnKind::Time => self.add_time(
                    number / column.unit.map_or(1.0, Unit::per_second),
                    index,
                    cells,
                )?,
                ColumnKind::Value(Coordinate::Channel(id)) => {
                    let value = self.converted(number, id, index, cells, loader);
                    self.values.push(value);
                }
                ColumnKind::Value(Coordinate::Quaternion { yaw, component }) => {
                    let rows = self.quaternions.entry(yaw).or_default();
                    rows.resize(self.rows + 1, [f64::NAN; 4]);
                    rows[self.rows][component] = number;
                }
                ColumnKind::Nanoseconds
                | ColumnKind::Episode
                | ColumnKind::Unused
                | ColumnKind::Unknown => continue,
            }
            if number.is_nan() && !std::mem::replace(&mut self.has_gaps, true) {
                let cause = format!(
                    "the cell \"{}\" under \"{}\" is empty or not finite",
                    cells.text(index),
                    column.heading
                );
                loader.warn(|| cells.fault(index, cause, recorded::HELD));
            }
        }
        self.rows += 1;
        Ok(())
    }

    fn add_time(
        &mut self,
        seconds: f64,
        column: usize,
        cells: &dyn Cells,
    ) -> Result<(), Diagnostic> {
        match self.times.last() {
            _ if seconds.is_nan() => Err(cells.fault(
                column,
                "this time is not a number".to_owned(),
                "correct it, or remove the row",
            )),
            Some(&last) if last > seconds => Err(cells.fault(
                column,
                format!("the time falls from {last} to {}", cells.text(column)),
                "sort the rows by time",
            )),
            _ => {
                self.times.push(seconds);
                Ok(())
            }
        }
    }

    /// `number` in the unit of its channel.
    fn converted(
        &mut self,
        number: f64,
        id: ChannelId,
        column: usize,
        cells: &dyn Cells,
        loader: &mut Loader,
    ) -> f64 {
        let (channel, Column { heading, unit, .. }) = (&self.figure[id], &self.columns[column]);
        let stated = loader.options.angles.or(unit.and_then(Unit::of_angles));
        let value = self.columns[column].converted(number, self.figure, id, stated);
        let is_assumed_radians = stated.is_none()
            && channel.motion() == Motion::Rotate
            && self.figure.angle_unit() == AngleUnit::Radians;
        let is_implausible = (value - channel.clamp(value)).abs() > 360.0;
        if is_assumed_radians
            && is_implausible
            && !std::mem::replace(&mut self.warned_of_unit, true)
        {
            let cause = format!(
                "{} radians is over a turn past the limit of \"{heading}\"",
                cells.text(column)
            );
            loader.warn(|| {
                cells.fault(
                    column,
                    cause,
                    "if the table is in degrees, add --angles degrees",
                )
            });
        }
        value
    }

    /// The take of the rows, of which there must be one. `rate` is the frame rate that the file states.
    pub(crate) fn into_take(
        mut self,
        order: OrderRule,
        rate: Option<f64>,
        place: Place<'_>,
        loader: &mut Loader,
    ) -> Result<Take, Diagnostic> {
        let channels: Vec<ChannelId> = self
            .columns
            .iter()
            .filter_map(|column| column.kind.channel())
            .collect();
        recorded::fill_gaps(&mut self.values, &channels, self.figure);
        let rotations = self.rotations(&channels, order, place, loader);

        let (wanted, time) = (
            loader.options.source_fps,
            self.columns
                .iter()
                .find(|column| column.kind == ColumnKind::Time),
        );
        let own = time
            .map(|column| timing::rate(&mut self.times, column.unit, place, loader))
            .transpose()?;
        let stated = wanted.or(own).or(rate);
        let fps = stated.unwrap_or(DEFAULT_FPS);
        self.times
            .iter_mut()
            .for_each(|time| *time *= own.unwrap_or(fps) / fps);

        let plain = Recording::from_checked(channels, self.rows, self.values).with_blend(
            if self.is_linear && own.is_none() {
                Blend::Linear
            } else {
                Blend::for_rate(fps)
            },
        );
        let timed = |recording: Recording| match (own, stated) {
            (Some(_), _) => recording.with_times(&self.times[..]),
            (None, Some(_)) => recording,
            (None, None) => recording.with_assumed_rate(),
        };
        Ok(Take {
            recordings: joined(plain, rotations).into_iter().map(timed).collect(),
            fps,
            episode: None,
            up: None,
        })
    }

    /// The yaw, pitch and roll of each joint that is given as one rotation: by a quaternion, or by some
    /// of a base's angles.
    fn rotations(
        &self,
        channels: &[ChannelId],
        order: OrderRule,
        place: Place<'_>,
        loader: &mut Loader,
    ) -> Option<Recording> {
        let mut angles = BTreeMap::<ChannelId, Vec<DVec3>>::new();
        let three = |yaw: ChannelId| [0, 1, 2].map(|index| ChannelId::at(yaw.index() + index));
        let rest = |yaw: ChannelId| DVec3::from(three(yaw).map(|id| self.figure[id].rest()));
        let base = base::channels(self.figure).map(|[_, _, _, yaw, ..]| yaw);
        if !self.quaternions.is_empty() {
            let order = order.order(
                base.and_then(|yaw| self.quaternions.get(&yaw))
                    .map_or(&[], Vec::as_slice),
                place,
                loader,
            );
            for (&yaw, rows) in &self.quaternions {
                if rows.contains(&[0.0; 4]) {
                    loader
                        .warn(|| place("a quaternion is all zeros".into(), recorded::HELD.into()));
                }
                angles.insert(yaw, order.angles(rows.iter().copied(), rest(yaw)).collect());
            }
        }
        // A rig's own joint keeps the rule for its tables, in which slow rows are linear keys.
        let is_robot = |&yaw: &ChannelId| {
            let joint = &self.figure[self.figure.joint_of(yaw)];
            joint.optional_channels().is_some() || joint.column_order().is_some()
        };
        if let Some(yaw) = base
            .filter(is_robot)
            .filter(|&yaw| three(yaw).iter().any(|id| channels.contains(id)))
        {
            let columns = three(yaw).map(|id| channels.iter().position(|&own| own == id));
            let in_row = |row: &[f64]| {
                DVec3::from([0, 1, 2].map(|index| columns[index].map_or(0.0, |column| row[column])))
            };
            angles
                .entry(yaw)
                .or_insert_with(|| self.values.chunks(channels.len()).map(in_row).collect());
        }
        let values = (0..self.rows)
            .flat_map(|row| angles.values().flat_map(move |rows| rows[row].to_array()));
        let channels: Vec<ChannelId> = angles.keys().flat_map(|&yaw| three(yaw)).collect();
        (!channels.is_empty())
            .then(|| Recording::from_checked(channels, self.rows, values.collect()))
    }
}

/// The recordings that play `plain`, with `rotations` in place of any of its columns for the same
/// channels. They are one, unless they blend in different ways.
fn joined(plain: Recording, rotations: Option<Recording>) -> Vec<Recording> {
    let Some(rotations) = rotations else {
        return vec![plain];
    };
    let replaced: HashSet<&ChannelId> = rotations.channels().iter().collect();
    let kept: Vec<usize> = (0..plain.channels().len())
        .filter(|&column| !replaced.contains(&plain.channels()[column]))
        .collect();
    let is_one = plain.blend() == rotations.blend();
    let added = if is_one {
        rotations.channels().len()
    } else {
        0
    };
    let channels = kept
        .iter()
        .map(|&column| plain.channels()[column])
        .chain(rotations.channels()[..added].iter().copied());
    let rows = plain.rows().zip(rotations.rows());
    let values = rows.flat_map(|(own, angles)| {
        kept.iter()
            .map(|&column| own[column])
            .chain(angles[..added].iter().copied())
    });
    let first = Recording::from_checked(channels.collect(), plain.rows().len(), values.collect())
        .with_blend(plain.blend());
    if is_one {
        vec![first]
    } else {
        vec![first, rotations]
    }
}
