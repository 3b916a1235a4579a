//! Finds a table's header, and matches its columns to channels.

use std::collections::{HashMap, HashSet};

use super::cells::{Row, rows, value};
use crate::figure::{AngleUnit, ChannelId, Figure, UnknownName};
use crate::file::{Diagnostic, Source};
use crate::format::Loader;

/// The delimiters to try. The comma comes late, so that one column of decimal commas is not split.
const DELIMITERS: [u8; 5] = *b";\t,| ";
/// How many title rows may come before the header.
const MAX_TITLE_ROWS: usize = 50;

/// Headings of the time column and of row counters, in the form that [`normalized`] returns.
const TIMES: [&str; 7] = ["time", "t", "seconds", "sec", "secs", "stamp", "timestamp"];
const COUNTERS: [&str; 8] = [
    "",
    "frame",
    "frames",
    "index",
    "row",
    "step",
    "id",
    "unnamed:_0",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ColumnKind {
    Time,
    Channel(ChannelId),
    /// A column that is recognised but not needed, such as a row number or a joint's velocity.
    Unused,
    Unknown,
}

impl ColumnKind {
    pub(super) fn channel(self) -> Option<ChannelId> {
        match self {
            Self::Channel(id) => Some(id),
            Self::Time | Self::Unused | Self::Unknown => None,
        }
    }
}

/// A unit that a heading states, as in `knee (deg)`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Degrees,
    Radians,
    Seconds,
    Milliseconds,
    Microseconds,
    Nanoseconds,
    /// Lengths are never converted: the figure's own unit is assumed to be metres.
    Meters,
}

impl Unit {
    pub(super) fn of_angles(self) -> Option<AngleUnit> {
        match self {
            Self::Degrees => Some(AngleUnit::Degrees),
            Self::Radians => Some(AngleUnit::Radians),
            _ => None,
        }
    }

    /// How many of this unit of time make a second.
    pub(super) fn per_second(self) -> f64 {
        match self {
            Self::Milliseconds => 1e3,
            Self::Microseconds => 1e6,
            Self::Nanoseconds => 1e9,
            _ => 1.0,
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Some(
            match normalized(name.trim_matches(['(', ')', '[', ']', ' '])).as_str() {
                "deg" | "degree" | "degrees" | "°" => Self::Degrees,
                "rad" | "radian" | "radians" => Self::Radians,
                "s" | "sec" | "secs" | "seconds" => Self::Seconds,
                "ms" | "milliseconds" => Self::Milliseconds,
                "us" | "µs" | "microseconds" => Self::Microseconds,
                "ns" | "nanoseconds" => Self::Nanoseconds,
                "m" | "meters" | "metres" => Self::Meters,
                _ => return None,
            },
        )
    }
}

/// Matches headings to a figure's channels: exactly if possible, else ignoring case and separators.
pub(super) struct Headings<'a> {
    figure: &'a Figure,
    /// Holds `None` where two channels have the same normalised name.
    by_normalized_name: HashMap<String, Option<ChannelId>>,
}

impl<'a> Headings<'a> {
    pub(super) fn of(figure: &'a Figure) -> Self {
        let mut by_normalized_name = HashMap::new();
        for id in figure.channels() {
            let joint = &figure[figure.joint_of(id)];
            let short = (joint.channels().len() == 1).then(|| normalized(joint.name()));
            for name in short
                .into_iter()
                .chain([normalized(&figure.channel_name(id))])
            {
                by_normalized_name
                    .entry(name)
                    .and_modify(|known| *known = None)
                    .or_insert(Some(id));
            }
        }
        Self {
            figure,
            by_normalized_name,
        }
    }

    /// The header and the rows below it. It tries each delimiter on the first rows, and takes as
    /// the header the row with the most recognised columns.
    pub(super) fn find_header<'s>(
        &self,
        source: &'s Source,
    ) -> Option<impl Iterator<Item = Row<'s>> + use<'s>> {
        let named = |row: &Row<'_>| {
            let columns = row.cells.iter().map(|cell| self.read(cell).0);
            columns
                .filter(|column| matches!(column, ColumnKind::Time | ColumnKind::Channel(_)))
                .count()
        };
        let mut best = (0, 0, 0);
        for delimiter in DELIMITERS {
            let is_data = |row: &Row<'_>| {
                row.cells.len() > 1 && row.cells.iter().all(|cell| value(cell).is_some())
            };
            let mut data = 0;
            for (index, row) in rows(source, delimiter).take(MAX_TITLE_ROWS).enumerate() {
                if named(&row) > best.0 {
                    best = (named(&row), delimiter, index);
                }
                data += usize::from(is_data(&row));
                if data > 3 {
                    break;
                }
            }
        }
        let (count, delimiter, index) = best;
        (count > 0).then(|| rows(source, delimiter).skip(index))
    }

    /// The meaning of each cell of `header`. One that cannot be used is `Unknown`, with a warning.
    pub(super) fn columns(
        &self,
        header: &Row<'_>,
        loader: &mut Loader,
    ) -> Result<Vec<(ColumnKind, Option<Unit>)>, Diagnostic> {
        let (mut columns, mut seen) = (Vec::new(), HashSet::new());
        for name in &header.cells {
            let (mut column, unit) = self.read(name);
            let leader = column.channel().and_then(|id| self.figure.leader_of(id));
            if column == ColumnKind::Unknown || leader.is_some() {
                loader.warn(|| {
                    let (cause, cure) = self.why_ignored(name, leader);
                    header.fault(
                        name,
                        format!("the column \"{name}\" is ignored: {cause}"),
                        cure,
                    )
                });
                column = ColumnKind::Unknown;
            } else if column != ColumnKind::Unused && !seen.insert(column) {
                let cause = format!("the column \"{name}\" repeats an earlier one");
                return Err(header.fault(name, cause, "remove one of the two"));
            }
            columns.push((column, unit));
        }
        let has =
            |wanted: fn(ColumnKind) -> bool| columns.iter().any(|&(column, _)| wanted(column));
        if has(|column| column == ColumnKind::Unknown) && !has(|column| column.channel().is_some())
        {
            let cause = "no column of this header names a joint that can be moved";
            return Err(header.fault("", cause, example(self.figure)));
        }
        Ok(columns)
    }

    /// The cause and the cure for the warning about an ignored column.
    fn why_ignored(&self, name: &str, leader: Option<ChannelId>) -> (String, String) {
        if let Some(leader) = leader {
            let cause = format!("it follows {}", self.figure.channel_name(leader));
            return (cause, "move its leader".to_owned());
        }
        let unknown = self.figure.find_channel(name).err();
        unknown
            .map(|UnknownName { cause, cure }| (cause, cure))
            .unwrap_or_default()
    }

    fn read(&self, heading: &str) -> (ColumnKind, Option<Unit>) {
        match self.column(heading) {
            // As `rostopic echo -p` writes it.
            ColumnKind::Unknown if heading == "%time" => {
                (ColumnKind::Time, Some(Unit::Nanoseconds))
            }
            ColumnKind::Unknown => self
                .qualified(heading)
                .unwrap_or((ColumnKind::Unknown, None)),
            whole => (whole, None),
        }
    }

    /// Parses a name with a suffix: a unit, as in `knee (deg)` and `time_ms`, or a ROS joint state
    /// field.
    fn qualified(&self, heading: &str) -> Option<(ColumnKind, Option<Unit>)> {
        let (name, last) = heading.rsplit_once(['(', '[', '_', '/', '.'])?;
        let column =
            Some(self.column(name.trim())).filter(|&known| known != ColumnKind::Unknown)?;
        match last {
            "position" => Some((column, None)),
            "velocity" | "effort" => Some((ColumnKind::Unused, None)),
            _ => Some((column, Some(Unit::named(last)?))),
        }
    }

    fn column(&self, name: &str) -> ColumnKind {
        // A leading `'` escapes a formula in a spreadsheet, and NumPy starts a header with `#`.
        let unquoted = name.strip_prefix('\'').unwrap_or(name);
        let plain = normalized(unquoted.trim_start_matches('#'));
        let exact = || {
            self.figure
                .channel_named(unquoted)
                .or_else(|| self.figure.channel_named(name))
        };
        let channel = || exact().or_else(|| *self.by_normalized_name.get(&plain)?);
        match channel() {
            Some(id) if name != "time" => ColumnKind::Channel(id),
            _ if TIMES.contains(&plain.as_str()) => ColumnKind::Time,
            _ if COUNTERS.contains(&plain.as_str()) => ColumnKind::Unused,
            _ => ColumnKind::Unknown,
        }
    }
}

/// The error for a table with no header.
pub(super) fn missing(source: &Source, figure: &Figure) -> Diagnostic {
    let first = source
        .text
        .trim_ascii_start()
        .lines()
        .next()
        .unwrap_or_default();
    source.about(
        first,
        "no row is a header that names the figure's joints",
        example(figure),
    )
}

/// The cure for a header that does not fit `figure`.
fn example(figure: &Figure) -> String {
    const LISTED: usize = 12;
    let free = figure.independent_channels();
    let mut names: Vec<String> = free
        .take(LISTED + 1)
        .map(|id| figure.channel_name(id))
        .collect();
    if let Some(more) = names.get_mut(LISTED) {
        "...".clone_into(more);
    }
    format!("start with a row such as: time,{}", names.join(","))
}

fn normalized(name: &str) -> String {
    name.trim()
        .to_lowercase()
        .replace(|letter: char| letter.is_whitespace() || letter == '-', "_")
}
