//! The channels that an entry of a clip moves, by name or by a pattern with `*`.

use super::Result;
use super::expansion::ClipBudget;
use super::field::Field;
use crate::figure::{Channel, ChannelId, Figure, NodeId, NodeKind, UnknownName};

/// A joint, or a pattern of joints, and a channel unless the joint has just one.
#[derive(Clone, Copy)]
pub(super) struct ChannelPattern<'a> {
    joint: Field<'a>,
    channel: Option<Field<'a>>,
}

impl<'a> ChannelPattern<'a> {
    /// Each target under `joint`, an entry of `keys`, `relative` or `sweep`.
    pub(super) fn all_in(joint: Field<'a>) -> Vec<Self> {
        match joint.as_table() {
            Some(table) => table
                .entries()
                .map(|channel| Self {
                    joint,
                    channel: Some(channel),
                })
                .collect(),
            None => vec![Self {
                joint,
                channel: None,
            }],
        }
    }

    /// The field that holds the target's keys or sweep.
    pub(super) fn field(self) -> Field<'a> {
        self.channel.unwrap_or(self.joint)
    }

    /// The matching channels. A pattern charges `budget` for each name tried, and `cost` per match.
    pub(super) fn channels(
        self,
        figure: &Figure,
        cost: usize,
        budget: &mut ClipBudget,
    ) -> Result<Vec<ChannelId>> {
        let Self {
            joint: field,
            channel,
        } = self;
        if !field.key.contains('*') || figure.node_named(field.key).is_some() {
            return Ok(vec![self.only_channel(figure)?]);
        }
        let wanted = channel.map(|channel| channel.key);
        let is_wanted = |channel: &Channel| {
            channel.leader.is_none() && wanted.is_none_or(|name| channel.name() == name)
        };
        let joints = figure.nodes_matching(field.key).into_iter();
        let mut channels: Vec<_> = joints
            .flat_map(|joint| figure[joint].all_channels())
            .collect();
        let tried = figure.nodes().len() + channels.len();
        channels.retain(|&id| is_wanted(&figure[id]));
        budget.charge(tried + channels.len() * cost, field)?;
        if channels.is_empty() {
            let cause = format!(
                "no channel matches \"{}.{}\"",
                field.key,
                wanted.unwrap_or("*")
            );
            return Err(field.error(cause, "check the names; * matches any text"));
        }
        Ok(channels)
    }

    fn only_channel(self, figure: &Figure) -> Result<ChannelId> {
        let Some(channel) = self.channel else {
            let found = figure.find_channel(self.joint.key);
            return found.map_err(|unknown| self.joint.unknown(unknown));
        };
        let joint = joint(figure, self.joint.key, self.joint)?;
        channel_on(figure, joint, channel.key, channel)
    }
}

/// The joint `name`, which `field` asks for.
pub(super) fn joint(figure: &Figure, name: &str, field: Field) -> Result<NodeId> {
    figure.node_named(name).ok_or_else(|| {
        let joints = figure
            .nodes()
            .iter()
            .filter(|node| node.kind() == NodeKind::Joint);
        field.unknown(UnknownName::among(
            "joint",
            name,
            joints.map(|node| node.name()),
        ))
    })
}

/// The channel `name` of `joint`, which `field` asks for.
pub(super) fn channel_on(
    figure: &Figure,
    joint: NodeId,
    name: &str,
    field: Field,
) -> Result<ChannelId> {
    figure.channel_on(joint, name).ok_or_else(|| {
        let node = &figure[joint];
        let known: Vec<String> = node
            .all_channels()
            .map(|id| figure.channel_name(id))
            .collect();
        let mut unknown = UnknownName::among("channel", &format!("{}.{name}", node.name()), &known);
        if node.kind() == NodeKind::Joint && Channel::standard(name).is_some() {
            unknown.cure = format!(
                "give the joint \"{}\" that channel, as in {name} = \"free\"",
                node.name()
            );
            unknown.cure.extend(
                (!known.is_empty()).then(|| format!(", or choose from {}", known.join(", "))),
            );
        } else if known.is_empty() {
            unknown.cure = format!(
                "only a joint with channels moves, and \"{}\" has none",
                node.name()
            );
        }
        field.unknown(unknown)
    })
}
