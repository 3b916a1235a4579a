//! Rows of numbers that a program hands over, as poses or as a motion.
//!
//! They follow the rules of a table, with two exceptions. A name that is unknown is an error, since
//! the caller can correct it. Without names, the columns are the figure's channels, whatever their count.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use glam::DVec3;

use super::log::{
    ArrayRow, Column, ColumnKind, Coordinate, Headings, Layout, OrderRule, Sheet, Unit, with_takes,
};
use super::{LoadOptions, Loader, QuaternionOrder};
use crate::clip::{Clip, ClipKind};
use crate::figure::{ChannelId, Figure, Pose};
use crate::file::Diagnostic;
use crate::scene::Scene;

/// What the columns of the rows are.
pub(crate) enum Naming {
    /// The channels that follow no other, as in an exported table.
    Channels,
    /// As in a table without a header: the joints in the order of a URDF's text, or MuJoCo's `qpos`.
    Bare,
    /// The headings of a table.
    Names(Vec<String>),
}

/// A diagnostic that is about no file.
fn fault(cause: String, cure: String) -> Diagnostic {
    Diagnostic::new("", cause, cure)
}

impl Naming {
    /// The columns of a row of `width` numbers, and how to tell the order of its quaternions. They are
    /// those of `full`, which is `figure`, perhaps with its optional channels.
    fn columns(
        &self,
        [figure, full]: [&Figure; 2],
        width: usize,
        loader: &mut Loader,
    ) -> Result<(Vec<Column>, OrderRule), Diagnostic> {
        let columns = match self {
            Self::Bare => return bare_columns(full, width),
            Self::Names(names) => named_columns(full, names, loader)?,
            Self::Channels => {
                let in_full = |id| match figure.is_same(full) {
                    true => Some(id),
                    false => full.channel_on(
                        full.node_named(figure[figure.joint_of(id)].name())?,
                        figure[id].name(),
                    ),
                };
                let channels = Vec::from_iter(figure.independent_channels().filter_map(in_full));
                Layout::of(full).of_channels(&channels)
            }
        };
        let (cause, cure) = match (self, columns.len()) {
            (_, count) if count == width => return Ok((columns, OrderRule::Named)),
            (Self::Channels, count) if Layout::of(full).widths().contains(&width) => (
                format!("the figure has {count} channels"),
                "if it is MuJoCo's qpos, or starts with a base's position and quaternion, use the layout \"bare\"",
            ),
            (Self::Channels, count) => (
                format!("the figure has {count} channels"),
                "give one for each, or give the names of the columns",
            ),
            (_, count) => (
                format!("there are {count} names"),
                "name every one, with _ for one to skip",
            ),
        };
        Err(fault(
            format!("a row has {width} numbers, and {cause}"),
            cure.to_owned(),
        ))
    }
}

fn bare_columns(figure: &Figure, width: usize) -> Result<(Vec<Column>, OrderRule), Diagnostic> {
    let cure = "give that many, or give the names of the columns";
    Layout::of(figure).columns(width, &|cause, _| {
        fault(format!("a row does not fit: {cause}"), cure.to_owned())
    })
}

fn named_columns(
    figure: &Figure,
    names: &[String],
    loader: &mut Loader,
) -> Result<Vec<Column>, Diagnostic> {
    let headings = Headings::of(figure);
    if let Some(name) = names
        .iter()
        .find(|name| headings.read(name).kind == ColumnKind::Unknown)
    {
        let (cause, cure) = headings.why_ignored(name, None);
        return Err(fault(cause, cure));
    }
    headings.columns(
        names.iter().map(String::as_str),
        &|_, cause, cure| fault(cause, cure),
        loader,
    )
}

/// Turns rows into poses.
pub(crate) struct PoseColumns {
    /// A column, its channel, and the factor from the column's unit to the pose's.
    channels: Vec<(usize, ChannelId, f64)>,
    /// The first of three angles, and the four columns of the quaternion that gives them.
    quaternions: Vec<(ChannelId, [usize; 4])>,
    order: QuaternionOrder,
}

impl PoseColumns {
    /// The columns of rows of `width` numbers, and any warnings.
    pub(crate) fn new(
        figure: &Figure,
        naming: &Naming,
        width: usize,
        options: LoadOptions,
    ) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let mut loader = Loader::new(options);
        let (columns, rule) = naming.columns([figure; 2], width, &mut loader)?;
        let (mut channels, mut quaternions) = (Vec::new(), BTreeMap::new());
        for (index, column) in columns.iter().enumerate() {
            match column.kind.coordinate() {
                Some(Coordinate::Channel(id)) => {
                    channels.push((
                        index,
                        id,
                        column.converted(1.0, figure, id, loader.options.angles),
                    ));
                }
                Some(Coordinate::Quaternion { yaw, component }) => {
                    quaternions.entry(yaw).or_insert([0; 4])[component] = index;
                }
                None => {}
            }
        }
        let order = match quaternions.is_empty() {
            true => QuaternionOrder::Xyzw,
            false => rule.order(&[], &fault, &mut loader),
        };
        let quaternions = quaternions.into_iter().collect();
        Ok((
            Self {
                channels,
                quaternions,
                order,
            },
            loader.warnings,
        ))
    }

    /// Makes `pose` that of `row`. As in a recording, no value is clamped, and a channel that has no
    /// column is at rest.
    pub(crate) fn read(&self, row: &[f64], pose: &mut Pose) {
        pose.change_from_rest(|_, values| {
            for &(column, channel, factor) in &self.channels {
                values[channel.index()] = row[column] * factor;
            }
            for &(yaw, columns) in &self.quaternions {
                let (angles, numbers) =
                    (&mut values[yaw.index()..][..3], columns.map(|at| row[at]));
                for found in self
                    .order
                    .angles([numbers].into_iter(), DVec3::from_slice(angles))
                {
                    found.write_to_slice(angles);
                }
            }
        });
    }
}

/// A motion as rows of numbers, all finite.
pub(crate) struct Rows {
    /// The name for its clip.
    pub(crate) name: String,
    pub(crate) naming: Naming,
    pub(crate) count: usize,
    /// Row after row.
    pub(crate) values: Vec<f64>,
    /// Each of these is empty, or has 1, 3 or 4 numbers for every row.
    pub(crate) times: Vec<f64>,
    pub(crate) base_positions: Vec<f64>,
    pub(crate) base_quaternions: Vec<f64>,
}

impl Rows {
    /// `scene` with these rows as the clip that plays, and with nothing set or reached. Without a rate or
    /// times, they have the rate of the motion that played before. Returns any warnings too.
    pub(crate) fn play_on(
        &self,
        mut scene: Scene,
        options: LoadOptions,
    ) -> Result<(Scene, Vec<Diagnostic>), Diagnostic> {
        let (mut loader, nowhere) = (Loader::new(options), Path::new(""));
        let full = (scene.figure().with_all_optional_channels())
            .map_err(|own| fault(own.cause, own.cure))?;
        let (columns, order) = self.columns([scene.figure(), &full], &mut loader)?;

        let mut sheet = Sheet::new(&full, nowhere, &columns).of_a_program();
        let mut row = ArrayRow {
            path: nowhere,
            index: 0,
            numbers: Vec::new(),
        };
        for index in 0..self.count {
            row.index = index;
            row.numbers.clear();
            for part in [
                &self.values,
                &self.times,
                &self.base_positions,
                &self.base_quaternions,
            ] {
                let width = part.len() / self.count;
                row.numbers.extend(&part[index * width..][..width]);
            }
            sheet.add(&row.numbers, &row, &mut loader)?;
        }
        let before = scene
            .clip()
            .filter(|clip| clip.kind() != ClipKind::Generated);
        let take = sheet.into_take(order, before.map(Clip::fps), &fault, &mut loader)?;

        // A clip is named after its file, without the extension.
        let file = format!("{}.npy", scene.unused_clip_name(&self.name));
        (scene.settings, scene.goals) = Default::default();
        let scene = with_takes(scene, nowhere, &full, vec![(Path::new(&file), take)]);
        Ok((
            scene.map_err(|own| fault(own.cause().into(), own.cure().into()))?,
            loader.warnings,
        ))
    }

    /// The columns of the values, and then those of the times and the base.
    fn columns(
        &self,
        figures: [&Figure; 2],
        loader: &mut Loader,
    ) -> Result<(Vec<Column>, OrderRule), Diagnostic> {
        let (mut columns, mut order) =
            self.naming
                .columns(figures, self.values.len() / self.count, loader)?;
        let layout = Layout::of(figures[1]);
        let mut added = Vec::from_iter((!self.times.is_empty()).then(|| Column {
            heading: "time".to_owned(),
            kind: ColumnKind::Time,
            unit: Some(Unit::Seconds),
        }));
        for (numbers, part) in [(&self.base_positions, 0..3), (&self.base_quaternions, 3..7)] {
            if !numbers.is_empty() {
                added.extend(layout.named(layout.base.get(part).ok_or_else(no_base)?));
            }
        }
        if !self.base_quaternions.is_empty() {
            order = OrderRule::Guess;
        }
        let known: HashSet<ColumnKind> = columns.iter().map(|column| column.kind).collect();
        if let Some(twice) = added.iter().find(|column| known.contains(&column.kind)) {
            let cause = format!("\"{}\" is given twice", twice.heading);
            return Err(fault(
                cause,
                "give it among the values or on its own, not both".into(),
            ));
        }
        columns.extend(added);
        Ok((columns, order))
    }
}

fn no_base() -> Diagnostic {
    fault(
        "the figure has no free base".into(),
        "give its root's channels among the values".into(),
    )
}
