//! Matches the names of columns to a figure's channels.

use std::collections::{HashMap, HashSet};

use super::column::{Column, ColumnKind, Coordinate, Unit, normalized};
use super::layout::Layout;
use super::quaternion::OrderRule;
use super::{Place, base, columns_text, listed};
use crate::figure::{ChannelId, Figure, Motion, UnknownName};
use crate::file::Diagnostic;
use crate::format::Loader;

/// Headings of the time column and of row counters, in the form that [`normalized`] returns.
const TIMES: [&str; 7] = ["time", "t", "seconds", "sec", "secs", "stamp", "timestamp"];
/// These often stand beside another time, which then counts.
const OTHER_TIMES: [&str; 3] = ["__time", "ros_time", "time_sec"];
const NANOSECONDS: [&str; 3] = ["nanosec", "nsec", "nsecs"];
const COUNTERS: [&str; 11] = [
    "",
    "_",
    "frame",
    "frames",
    "index",
    "row",
    "step",
    "id",
    "unnamed:_0",
    "frame_index",
    "task_index",
];

/// Matches headings exactly if possible, and else ignoring case and separators.
pub(crate) struct Headings<'a> {
    figure: &'a Figure,
    /// Holds `None` where two channels have the same normalised name.
    by_normalized_name: HashMap<String, Option<ChannelId>>,
    base: Option<[ChannelId; 6]>,
}

impl<'a> Headings<'a> {
    pub(crate) fn of(figure: &'a Figure) -> Self {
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
            base: base::channels(figure),
        }
    }

    /// The meaning of each of `names`. One that cannot be used is `Unknown`, with a warning.
    /// `fault` makes a diagnostic about one name, from the name, a cause and a cure.
    pub(crate) fn columns<'n>(
        &self,
        names: impl IntoIterator<Item = &'n str>,
        fault: &dyn Fn(&str, String, String) -> Diagnostic,
        loader: &mut Loader,
    ) -> Result<Vec<Column>, Diagnostic> {
        let mut columns: Vec<Column> = names.into_iter().map(|name| self.read(name)).collect();
        let mut ignored = Vec::new();
        for Column { heading, kind, .. } in &mut columns {
            let leader = kind.channel().and_then(|id| self.figure.leader_of(id));
            if *kind == ColumnKind::Unknown || leader.is_some() {
                ignored.push((heading.clone(), leader));
                *kind = ColumnKind::Unknown;
            }
        }
        // Nanoseconds add to whole seconds only, and beside any other time they are part of it already.
        if !columns.iter().any(|column| {
            column.kind == ColumnKind::Time && plain(&column.heading).starts_with("sec")
        }) {
            for column in columns
                .iter_mut()
                .filter(|column| column.kind == ColumnKind::Nanoseconds)
            {
                column.kind = ColumnKind::Unused;
            }
        }
        self.drop_repeats(&mut columns, fault, loader)?;
        if !ignored.is_empty()
            && columns
                .iter()
                .all(|column| column.kind.coordinate().is_none())
        {
            let cause = format!(
                "no column names a joint that can be moved: it has {}",
                listed(columns.iter().map(|column| &column.heading))
            );
            return Err(fault(
                "",
                cause,
                Layout::of(self.figure).advice_for(&columns),
            ));
        }
        let is_quaternion = |column: &&Column| {
            matches!(
                column.kind.coordinate(),
                Some(Coordinate::Quaternion { .. })
            )
        };
        if let (count @ 1..4, Some(first)) = (
            columns.iter().filter(is_quaternion).count(),
            columns.iter().find(is_quaternion),
        ) {
            let cause = format!("the base's quaternion has {count} of its 4 columns");
            return Err(fault(
                &first.heading,
                cause,
                "add the others; if they are angles, call them base_roll, base_pitch and base_yaw"
                    .into(),
            ));
        }
        for (name, leader) in ignored {
            loader.warn(|| {
                let (cause, cure) = self.why_ignored(&name, leader);
                fault(
                    &name,
                    format!("the column \"{name}\" is ignored: {cause}"),
                    cure,
                )
            });
        }
        Ok(columns)
    }

    /// Of two columns with one meaning, ignores that with the less usual heading. Two usual ones are an
    /// error.
    fn drop_repeats(
        &self,
        columns: &mut [Column],
        fault: &dyn Fn(&str, String, String) -> Diagnostic,
        loader: &mut Loader,
    ) -> Result<(), Diagnostic> {
        let mut used: Vec<&mut Column> = columns
            .iter_mut()
            .filter(|column| column.kind.is_used())
            .collect();
        used.sort_by_cached_key(|column| !self.is_usual(column));
        let mut seen = HashSet::new();
        for column in used.into_iter().filter(|column| !seen.insert(column.kind)) {
            let heading = &column.heading;
            if self.is_usual(column) {
                return Err(fault(
                    heading,
                    format!("the column \"{heading}\" repeats an earlier one"),
                    "remove one of the two".into(),
                ));
            }
            loader.warn(|| {
                fault(
                    heading,
                    format!(
                        "the column \"{heading}\" is ignored: another one gives the same value"
                    ),
                    "to use it, remove the other".into(),
                )
            });
            column.kind = ColumnKind::Unused;
        }
        Ok(())
    }

    /// Whether a heading can hardly mean anything else. `knee_pos` beside `knee` may be a target.
    fn is_usual(
        &self,
        Column {
            heading,
            kind,
            unit,
        }: &Column,
    ) -> bool {
        let stem = heading.rsplit_once(['(', '[', '_', '/', '.']);
        let (stem, last) = stem.map_or(("", String::new()), |(stem, last)| {
            (stem.trim(), last.to_lowercase())
        });
        match kind {
            ColumnKind::Time => !OTHER_TIMES
                .iter()
                .any(|time| plain(heading).starts_with(time)),
            _ if self.channel(heading).is_some() => true,
            _ => {
                self.channel(stem).is_some()
                    && !matches!(&*last, "pos" | "dof")
                    && unit.is_none_or(|unit| unit.per_meter() == 1.0)
            }
        }
    }

    /// The columns that the user has named, if they did. There must be `width` of them.
    pub(crate) fn given(
        &self,
        width: usize,
        place: Place<'_>,
        loader: &mut Loader,
    ) -> Result<Option<Vec<Column>>, Diagnostic> {
        let names = loader.options.columns.clone();
        match names.len() {
            0 => Ok(None),
            count if count == width => self
                .columns(
                    names.iter().map(String::as_str),
                    &|_, cause, cure| place(cause, cure),
                    loader,
                )
                .map(Some),
            count => Err(place(
                format!(
                    "the motion has {}, and --columns names {count}",
                    columns_text(width)
                ),
                "name every one, with _ for one to skip".into(),
            )),
        }
    }

    /// The columns of a row of `width` values that has no names of its own, and how to tell the order
    /// of its quaternions.
    pub(crate) fn given_or_bare(
        &self,
        width: usize,
        place: Place<'_>,
        loader: &mut Loader,
    ) -> Result<(Vec<Column>, OrderRule), Diagnostic> {
        match self.given(width, place, loader)? {
            Some(columns) => Ok((columns, OrderRule::Named)),
            None => Layout::of(self.figure).columns(width, place),
        }
    }

    /// The cause and the cure for the warning about an ignored column.
    pub(crate) fn why_ignored(&self, name: &str, leader: Option<ChannelId>) -> (String, String) {
        if let Some(leader) = leader {
            return (
                format!("it follows {}", self.figure.channel_name(leader)),
                "move its leader".to_owned(),
            );
        }
        let unknown = self.figure.find_channel(name).err();
        unknown
            .map(|UnknownName { cause, cure }| (cause, cure))
            .unwrap_or_default()
    }

    /// The meaning of one heading.
    pub(crate) fn read(&self, heading: &str) -> Column {
        let (kind, unit) = match self.kind(heading) {
            // As `rostopic echo -p` writes it.
            ColumnKind::Unknown if heading == "%time" => {
                (ColumnKind::Time, Some(Unit::Nanoseconds))
            }
            ColumnKind::Unknown => self
                .qualified(heading)
                .unwrap_or((ColumnKind::Unknown, None)),
            whole => (whole, None),
        };
        Column {
            heading: heading.to_owned(),
            kind,
            unit,
        }
    }

    /// Parses a name with a suffix: a unit, as in `knee (deg)` and `time_ms`, or a field of a joint's
    /// state.
    fn qualified(&self, heading: &str) -> Option<(ColumnKind, Option<Unit>)> {
        let (name, last) = heading.rsplit_once(['(', '[', '_', '/', '.'])?;
        let kind = Some(self.kind(name.trim())).filter(|&known| known != ColumnKind::Unknown)?;
        match last.to_lowercase().as_str() {
            "position" => Some((kind, None)),
            "pos" | "dof" => kind.channel().map(|_| (kind, None)),
            "velocity" | "vel" | "effort" => Some((ColumnKind::Unused, None)),
            _ => Some((kind, Some(Unit::named(last)?))),
        }
    }

    /// The channel that `name` alone names.
    pub(crate) fn channel(&self, name: &str) -> Option<ChannelId> {
        // A leading `'` escapes a formula in a spreadsheet.
        let exact = name
            .strip_prefix('\'')
            .and_then(|unquoted| self.figure.channel_named(unquoted));
        exact
            .or_else(|| self.figure.channel_named(name))
            .or_else(|| *self.by_normalized_name.get(&plain(name))?)
    }

    fn kind(&self, name: &str) -> ColumnKind {
        let plain = plain(name);
        match self.channel(name) {
            Some(id) if name != "time" => ColumnKind::Value(Coordinate::Channel(id)),
            _ if TIMES.iter().chain(&OTHER_TIMES).any(|time| *time == plain) => ColumnKind::Time,
            _ if NANOSECONDS.contains(&plain.as_str()) => ColumnKind::Nanoseconds,
            _ if COUNTERS.contains(&plain.as_str()) => ColumnKind::Unused,
            _ if plain == "episode_index" => ColumnKind::Episode,
            _ => self
                .base
                .and_then(|base| base::coordinate(&plain, base))
                .map_or(ColumnKind::Unknown, ColumnKind::Value),
        }
    }

    /// If `columns` are those of the Bones-SEED data set, gives them its units, and returns its rate.
    /// Its files state neither.
    pub(crate) fn apply_known_layout(&self, columns: &mut [Column]) -> Option<f64> {
        columns
            .iter()
            .find(|column| column.kind.is_used() && plain(&column.heading) == "root_translatex")?;
        for column in columns {
            match column.kind.channel() {
                Some(id) if self.figure[id].motion() == Motion::Rotate => {
                    _ = column.unit.get_or_insert(Unit::Degrees)
                }
                Some(id) if self.base.is_some_and(|base| base.contains(&id)) => {
                    _ = column.unit.get_or_insert(Unit::Centimeters)
                }
                _ => {}
            }
        }
        Some(120.0)
    }
}

/// `name` normalised, and without the `#` that NumPy starts a header with.
fn plain(name: &str) -> String {
    normalized(name.trim_start_matches('\'').trim_start_matches('#'))
}
