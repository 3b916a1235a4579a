//! What the columns of a table stand for.

use std::collections::{HashMap, HashSet};

use super::cells::{Row, rows, value};
use crate::figure::{AngleUnit, ChannelId, Figure, UnknownName};
use crate::file::{Diagnostic, Source};
use crate::format::Loader;

/// A comma comes late, so that a lone column of decimal commas is not split.
const DELIMITERS: [u8; 5] = *b";\t,| ";
/// How many rows of title may stand above the header.
const MOST_TITLES: usize = 50;

/// Headings of the time, and of columns that only count the rows, as [`loose`] spells them.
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
pub(super) enum Column {
    Time,
    Channel(ChannelId),
    /// One that is known and not needed, such as a row's number or a joint's velocity.
    Aside,
    Unknown,
}

impl Column {
    pub(super) fn channel(self) -> Option<ChannelId> {
        match self {
            Self::Channel(id) => Some(id),
            Self::Time | Self::Aside | Self::Unknown => None,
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
    /// A figure's lengths stay in its own unit, which this is taken to be.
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

    /// How many of a unit of time make a second.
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
            match loose(name.trim_matches(['(', ')', '[', ']', ' '])).as_str() {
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

/// Matches headings to a figure's channels: exactly if it can, and else loosely.
pub(super) struct Headings<'a> {
    figure: &'a Figure,
    /// Holds `None` where two channels differ only in their case.
    by_loose_name: HashMap<String, Option<ChannelId>>,
}

impl<'a> Headings<'a> {
    pub(super) fn of(figure: &'a Figure) -> Self {
        let mut by_loose_name = HashMap::new();
        for id in figure.channels() {
            let joint = &figure[figure.joint_of(id)];
            let short = (joint.channels().len() == 1).then(|| loose(joint.name()));
            for name in short.into_iter().chain([loose(&figure.channel_name(id))]) {
                by_loose_name
                    .entry(name)
                    .and_modify(|known| *known = None)
                    .or_insert(Some(id));
            }
        }
        Self {
            figure,
            by_loose_name,
        }
    }

    /// The header and the rows below it. Of all the ways to split the first rows, the header is the
    /// row that names the most columns.
    pub(super) fn find_header<'s>(
        &self,
        source: &'s Source,
    ) -> Option<impl Iterator<Item = Row<'s>> + use<'s>> {
        let named = |row: &Row<'_>| {
            let columns = row.cells.iter().map(|cell| self.read(cell).0);
            columns
                .filter(|column| matches!(column, Column::Time | Column::Channel(_)))
                .count()
        };
        let mut best = (0, 0, 0);
        for delimiter in DELIMITERS {
            let is_data = |row: &Row<'_>| {
                row.cells.len() > 1 && row.cells.iter().all(|cell| value(cell).is_some())
            };
            let mut data = 0;
            for (index, row) in rows(source, delimiter).take(MOST_TITLES).enumerate() {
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

    /// What each cell of `header` stands for. One that cannot be used is unknown, with a warning.
    pub(super) fn columns(
        &self,
        header: &Row<'_>,
        loader: &mut Loader,
    ) -> Result<Vec<(Column, Option<Unit>)>, Diagnostic> {
        let (mut columns, mut seen) = (Vec::new(), HashSet::new());
        for name in &header.cells {
            let (mut column, unit) = self.read(name);
            let leader = column.channel().and_then(|id| self.figure.leader_of(id));
            if column == Column::Unknown || leader.is_some() {
                loader.warn(|| {
                    let (cause, cure) = self.why_ignored(name, leader);
                    header.fault(
                        name,
                        format!("the column \"{name}\" is ignored: {cause}"),
                        cure,
                    )
                });
                column = Column::Unknown;
            } else if column != Column::Aside && !seen.insert(column) {
                let cause = format!("the column \"{name}\" repeats an earlier one");
                return Err(header.fault(name, cause, "remove one of the two"));
            }
            columns.push((column, unit));
        }
        let has = |wanted: fn(Column) -> bool| columns.iter().any(|&(column, _)| wanted(column));
        if has(|column| column == Column::Unknown) && !has(|column| column.channel().is_some()) {
            let cause = "no column of this header names a joint that can be moved";
            return Err(header.fault("", cause, example(self.figure)));
        }
        Ok(columns)
    }

    /// The cause and the cure.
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

    fn read(&self, heading: &str) -> (Column, Option<Unit>) {
        match self.column(heading) {
            // As `rostopic echo -p` writes it.
            Column::Unknown if heading == "%time" => (Column::Time, Some(Unit::Nanoseconds)),
            Column::Unknown => self.qualified(heading).unwrap_or((Column::Unknown, None)),
            whole => (whole, None),
        }
    }

    /// A name and then its unit, as in `knee (deg)` and `time_ms`, or a part of a joint's state.
    fn qualified(&self, heading: &str) -> Option<(Column, Option<Unit>)> {
        let (name, last) = heading.rsplit_once(['(', '[', '_', '/', '.'])?;
        let column = Some(self.column(name.trim())).filter(|&known| known != Column::Unknown)?;
        match last {
            "position" => Some((column, None)),
            "velocity" | "effort" => Some((Column::Aside, None)),
            _ => Some((column, Some(Unit::named(last)?))),
        }
    }

    fn column(&self, name: &str) -> Column {
        // A `'` keeps a spreadsheet from taking a name for a formula, and NumPy starts with `#`.
        let unquoted = name.strip_prefix('\'').unwrap_or(name);
        let plain = loose(unquoted.trim_start_matches('#'));
        let exact = || {
            self.figure
                .channel_named(unquoted)
                .or_else(|| self.figure.channel_named(name))
        };
        let channel = || exact().or_else(|| *self.by_loose_name.get(&plain)?);
        match channel() {
            Some(id) if name != "time" => Column::Channel(id),
            _ if TIMES.contains(&plain.as_str()) => Column::Time,
            _ if COUNTERS.contains(&plain.as_str()) => Column::Aside,
            _ => Column::Unknown,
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

fn loose(name: &str) -> String {
    name.trim()
        .to_lowercase()
        .replace(|letter: char| letter.is_whitespace() || letter == '-', "_")
}
