//! Rows of numbers that a program hands over or asks for, as poses or as a motion.
//!
//! They follow the rules of a table, with two exceptions. A name that is unknown is an error, since
//! the caller can correct it. Without names, the columns are the figure's channels, whatever their count.

mod motion;
mod read;
mod write;

use std::collections::HashSet;

pub(crate) use motion::play;
pub(crate) use read::RowReader;
pub(crate) use write::RowWriter;

use super::Loader;
use super::log::{Column, ColumnKind, Coordinate, Headings, Layout, OrderRule, Unit};
use crate::figure::{ChannelId, Figure};
use crate::file::Diagnostic;
use crate::scene::Scene;

/// What the columns of the values are.
#[derive(Default)]
pub(crate) enum Naming {
    /// The channels that follow no other, as in an exported table.
    #[default]
    Channels,
    /// As in a table without a header: the joints in the order of a URDF's text, or MuJoCo's `qpos`.
    Bare,
    /// The headings of a table.
    Names(Vec<String>),
}

/// What a row holds: the values, and then perhaps a time, a base's position and a base's quaternion.
#[derive(Default)]
pub(crate) struct Header {
    pub(crate) naming: Naming,
    pub(crate) has_time: bool,
    pub(crate) has_position: bool,
    pub(crate) has_quaternion: bool,
}

/// Numbers that are all finite, row after row.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub(crate) numbers: &'a [f64],
    pub(crate) count: usize,
    pub(crate) width: usize,
}

impl<'a> Rows<'a> {
    pub(crate) fn row(self, index: usize) -> &'a [f64] {
        &self.numbers[index * self.width..][..self.width]
    }
}

/// A diagnostic that is about no file.
fn fault(cause: impl Into<String>, cure: impl Into<String>) -> Diagnostic {
    Diagnostic::new("", cause, cure)
}

fn with_all_optional_channels(figure: &Figure) -> Result<Figure, Diagnostic> {
    (figure.with_all_optional_channels()).map_err(|own| fault(own.cause, own.cure))
}

impl Header {
    /// The columns of `rows`, and how to tell the order of their quaternions. Their
    /// channels are those of `full`, which is `figure`, perhaps with its optional channels.
    fn columns(
        &self,
        figure: &Figure,
        full: &Figure,
        rows: Rows,
        loader: &mut Loader,
    ) -> Result<(Vec<Column>, OrderRule), Diagnostic> {
        let layout = Layout::of(full);
        let added = self.added_columns(&layout)?;
        let width = rows.width - added.len();
        let (mut columns, order) = match &self.naming {
            Naming::Bare => layout.columns(width, &|cause, _| {
                fault(
                    format!("a row does not fit: {cause}"),
                    "give that many, or give the names of the columns",
                )
            })?,
            Naming::Names(names) => (named_columns(full, names, loader)?, OrderRule::Named),
            Naming::Channels => {
                let channels =
                    (figure.independent_channels()).filter_map(|id| same_channel(figure, id, full));
                (
                    layout.of_channels(&Vec::from_iter(channels)),
                    OrderRule::Named,
                )
            }
        };
        if columns.len() != width {
            return Err(self.wrong_width([rows.count, width], columns.len(), &layout));
        }
        let known: HashSet<ColumnKind> = added.iter().map(|column| column.kind).collect();
        if let Some(twice) = columns.iter().find(|column| known.contains(&column.kind)) {
            let cause = format!("\"{}\" is given twice", twice.heading);
            return Err(fault(
                cause,
                "give it among the values or on its own, not both",
            ));
        }
        columns.extend(added);
        Ok((
            columns,
            if self.has_quaternion {
                OrderRule::Guess
            } else {
                order
            },
        ))
    }

    /// The columns after the values.
    fn added_columns(&self, layout: &Layout) -> Result<Vec<Column>, Diagnostic> {
        let mut added = Vec::from_iter(self.has_time.then(|| Column {
            heading: "time".to_owned(),
            kind: ColumnKind::Time,
            unit: Some(Unit::Seconds),
        }));
        for (is_given, part) in [(self.has_position, 0..3), (self.has_quaternion, 3..7)] {
            if is_given {
                let no_base = || {
                    fault(
                        "the figure has no free base",
                        "give its root's channels among the values",
                    )
                };
                added.extend(layout.named(layout.base.get(part).ok_or_else(no_base)?));
            }
        }
        Ok(added)
    }

    fn wrong_width(&self, [rows, width]: [usize; 2], count: usize, layout: &Layout) -> Diagnostic {
        let channels = format!("a row has {width} numbers, and the figure has {count} channels");
        match self.naming {
            Naming::Names(_) => fault(
                format!("a row has {width} numbers, and the names are for {count}"),
                "name every one, with _ for one to skip",
            ),
            _ if rows == count => {
                fault(channels, "if each row is a channel, give the transpose, .T")
            }
            _ if width == count + 6 && !layout.base.is_empty() => fault(
                channels,
                "if they are the values of a scene that has a base, give its channels as the names",
            ),
            _ if layout.widths().contains(&width) => fault(
                channels,
                "if it is MuJoCo's qpos, or a URDF's joints with or without a base, use the layout \"bare\"",
            ),
            _ => fault(
                channels,
                "give one for each, or give the names of the columns",
            ),
        }
    }
}

/// The channel of `other` that has the name of the channel `id` of `figure`.
fn same_channel(figure: &Figure, id: ChannelId, other: &Figure) -> Option<ChannelId> {
    let joint = other.node_named(figure[figure.joint_of(id)].name())?;
    other.channel_on(joint, figure[id].name())
}

/// The channels that `scene` holds and no column moves, as ids of `full`, with their values.
fn still_held(scene: &Scene, full: &Figure, columns: &[Column]) -> Vec<(ChannelId, f64)> {
    let moves = |column: &Column, id: ChannelId| match column.kind.coordinate() {
        Some(Coordinate::Channel(own)) => own == id,
        Some(Coordinate::Quaternion { yaw, .. }) => {
            (yaw.index()..yaw.index() + 3).contains(&id.index())
        }
        None => false,
    };
    (scene.settings.iter())
        .filter_map(|&(id, value)| Some((same_channel(scene.figure(), id, full)?, value)))
        .filter(|&(id, _)| !columns.iter().any(|column| moves(column, id)))
        .collect()
}

fn named_columns(
    figure: &Figure,
    names: &[String],
    loader: &mut Loader,
) -> Result<Vec<Column>, Diagnostic> {
    let headings = Headings::of(figure);
    for name in names {
        known_column(&headings, name).map_err(|error| {
            let cure = format!(
                "{} (to skip a column, leave it out or name it _)",
                error.cure()
            );
            error.with_cure(cure)
        })?;
    }
    let names = names.iter().map(String::as_str);
    headings.columns(names, &|_, cause, cure| fault(cause, cure), loader)
}

fn known_column(headings: &Headings, name: &str) -> Result<Column, Diagnostic> {
    let column = headings.read(name);
    if column.kind == ColumnKind::Unknown {
        let (cause, cure) = headings.why_ignored(name, None);
        return Err(fault(cause, cure));
    }
    Ok(column)
}

/// The channel that a table's heading names, and the factor from the unit of such a column to the pose's.
pub(crate) fn channel_named(figure: &Figure, name: &str) -> Result<(ChannelId, f64), Diagnostic> {
    let column = known_column(&Headings::of(figure), name)?;
    let id = column.kind.channel().ok_or_else(|| not_a_channel(name))?;
    Ok((id, column.converted(1.0, figure, id, None)))
}

fn not_a_channel(name: &str) -> Diagnostic {
    fault(
        format!("\"{name}\" is not a channel"),
        "name one that the figure has",
    )
}
