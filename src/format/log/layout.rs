//! The order of the values in a row that has no names.

use std::collections::HashSet;

use super::column::{Column, ColumnKind, Coordinate};
use super::quaternion::OrderRule;
use super::{Place, base, columns_text};
use crate::figure::{ChannelId, ColumnOrder, Figure, NodeId};
use crate::file::Diagnostic;

/// The numbers of MuJoCo's `qpos`. There are none unless the figure came from MJCF.
pub(crate) fn qpos(figure: &Figure) -> Vec<Coordinate> {
    let joints = figure
        .nodes()
        .iter()
        .filter(|node| node.column_order() == Some(ColumnOrder::Qpos));
    joints
        .flat_map(|joint| coordinates(figure, joint.id()))
        .collect()
}

/// The numbers of one joint, with a quaternion in place of the last three channels of a ball or a
/// floating joint.
fn coordinates(figure: &Figure, joint: NodeId) -> Vec<Coordinate> {
    let mut channels: Vec<ChannelId> = figure[joint].channels().collect();
    let yaw = channels
        .len()
        .checked_sub(3)
        .map(|first| channels.split_off(first)[0]);
    let quaternion = yaw
        .into_iter()
        .flat_map(|yaw| (0..4).map(move |component| Coordinate::Quaternion { yaw, component }));
    channels
        .into_iter()
        .map(Coordinate::Channel)
        .chain(quaternion)
        .collect()
}

/// The rows without names that a figure takes.
pub(crate) struct Layout<'a> {
    figure: &'a Figure,
    /// The joints that follow none, in the order of the file. A base is not among them.
    pub(crate) joints: Vec<ChannelId>,
    /// The position and the quaternion of the base, if the figure can have one.
    pub(crate) base: Vec<Coordinate>,
    qpos: Vec<Coordinate>,
}

impl<'a> Layout<'a> {
    pub(crate) fn of(figure: &'a Figure) -> Self {
        let base = figure.base_joint();
        let column_order = |id: ChannelId| figure[figure.joint_of(id)].column_order();
        let is_listed = |&id: &ChannelId| {
            let joint = &figure[figure.joint_of(id)];
            let is_quaternion =
                joint.column_order() == Some(ColumnOrder::Qpos) && joint.channels().len() > 1;
            Some(joint.id()) != base && joint.optional_channels().is_none() && !is_quaternion
        };
        let mut joints: Vec<ChannelId> = figure.independent_channels().filter(is_listed).collect();
        let rank = |id: &ChannelId| {
            if let Some(ColumnOrder::Rank(rank)) = column_order(*id) {
                Some(rank)
            } else {
                None
            }
        };
        // A rig may join several robots, whose ranks would then be mixed up.
        if joints.iter().filter_map(rank).collect::<HashSet<_>>().len() == joints.len() {
            joints.sort_by_key(rank);
        }
        let is_all_qpos = joints
            .iter()
            .all(|&id| column_order(id) == Some(ColumnOrder::Qpos));
        Self {
            figure,
            joints,
            base: base
                .map(|joint| coordinates(figure, joint))
                .unwrap_or_default(),
            qpos: if is_all_qpos {
                qpos(figure)
            } else {
                Vec::new()
            },
        }
    }

    /// Whether a row is MuJoCo's `qpos`.
    pub(crate) fn is_qpos(&self) -> bool {
        !self.qpos.is_empty()
    }

    /// Whether rows for this figure differ from those for a rig that has the same channels.
    pub(crate) fn needs_file_order(&self) -> bool {
        !self.joints.is_sorted() || self.is_qpos() && self.qpos.len() != self.joints.len()
    }

    /// The widths that a row may have.
    pub(crate) fn widths(&self) -> Vec<usize> {
        match (self.qpos.len(), self.base.len(), self.joints.len()) {
            (0, 0, joints) => vec![joints],
            (0, base, joints) => vec![joints, base + joints],
            (qpos, ..) => vec![qpos],
        }
    }

    /// The columns of a row of `width` values, and how to tell the order of its quaternions.
    pub(crate) fn columns(
        &self,
        width: usize,
        place: Place<'_>,
    ) -> Result<(Vec<Column>, OrderRule), Diagnostic> {
        if !self.widths().contains(&width) {
            return Err(self.wrong_width(width, place));
        }
        if self.is_qpos() {
            return Ok((self.named(&self.qpos), OrderRule::Qpos));
        }
        let base = self.named(&self.base[..width - self.joints.len()]);
        Ok((
            [base, self.of_channels(&self.joints)].concat(),
            OrderRule::Guess,
        ))
    }

    fn wrong_width(&self, width: usize, place: Place<'_>) -> Diagnostic {
        let takes = match self.widths()[..] {
            [joints, both] => {
                format!("{joints}, or {both} with a base's position and quaternion first")
            }
            _ if !self.is_qpos() => self.joints.len().to_string(),
            _ => format!("the {} of its qpos", self.qpos.len()),
        };
        place(
            format!(
                "it has {} with no names, and the figure takes {takes}",
                columns_text(width)
            ),
            self.advice(width),
        )
    }

    /// The cure for `width` columns that have no names.
    pub(crate) fn advice(&self, width: usize) -> String {
        /// A wider row gets advice for only its start.
        const MOST_ADVISED: usize = 1000;
        let unknown = Column {
            heading: String::new(),
            kind: ColumnKind::Unknown,
            unit: None,
        };
        self.advice_for(&vec![unknown; width.min(MOST_ADVISED)])
    }

    pub(crate) fn of_channels(&self, channels: &[ChannelId]) -> Vec<Column> {
        self.named(&Vec::from_iter(
            channels.iter().map(|&id| Coordinate::Channel(id)),
        ))
    }

    /// The columns for one joint's numbers, as `qpos` has them.
    pub(crate) fn of_joint(&self, joint: NodeId) -> Vec<Column> {
        self.named(&coordinates(self.figure, joint))
    }

    /// A column for each of `coordinates`. That of a follower is not used.
    pub(crate) fn named(&self, coordinates: &[Coordinate]) -> Vec<Column> {
        let column = |&coordinate: &Coordinate| {
            let (Coordinate::Channel(id) | Coordinate::Quaternion { yaw: id, .. }) = coordinate;
            let kind = if self.figure[id].leader.is_some() {
                ColumnKind::Unused
            } else {
                ColumnKind::Value(coordinate)
            };
            Column {
                heading: self.heading(id),
                kind,
                unit: None,
            }
        };
        coordinates.iter().map(column).collect()
    }

    pub(crate) fn heading(&self, channel: ChannelId) -> String {
        let joint = &self.figure[self.figure.joint_of(channel)];
        if joint.channels().len() == 1 {
            joint.name().to_owned()
        } else {
            self.figure.channel_name(channel)
        }
    }

    /// The cure for `columns` that are unknown: a `--columns` that has the right count, and gives them
    /// to the joints in order.
    pub(crate) fn advice_for(&self, columns: &[Column]) -> String {
        let unknown = columns
            .iter()
            .filter(|column| column.kind == ColumnKind::Unknown)
            .count();
        let has_time = columns.iter().any(|column| column.kind == ColumnKind::Time);
        let (time, base): (&[&str], &[&str]) = match unknown.saturating_sub(self.joints.len()) {
            1 if !has_time => (&["time"], &[]),
            7 if !self.base.is_empty() => (&[], &base::HEADINGS),
            8 if !self.base.is_empty() && !has_time => (&["time"], &base::HEADINGS),
            _ => (&[], &[]),
        };
        let mut names = time
            .iter()
            .chain(base)
            .map(|&name| name.to_owned())
            .chain(self.joints.iter().map(|&id| self.heading(id)));
        let name = |column: &Column| match column.kind {
            ColumnKind::Unknown => names.next().unwrap_or("_".to_owned()),
            ColumnKind::Unused => "_".to_owned(),
            _ => column.heading.clone(),
        };
        let list = columns.iter().map(name).collect::<Vec<_>>().join(",");
        let is_plain = list
            .chars()
            .all(|letter| letter.is_alphanumeric() || "_-./,%".contains(letter));
        let list = if is_plain {
            list
        } else {
            format!("'{}'", list.replace('\'', r"'\''"))
        };
        format!("say what each column is, with _ to skip one, as in: --columns={list}")
    }
}
