//! A node's table: its parent, placement, channels and shapes.

use std::io::Write;

use super::shapes::Shapes;
use super::syntax::{TableText, column, list, number, numbers, text};
use crate::figure::{Channel, ChannelId, Motion, Node, NodeKind, Pose};
use crate::file::WriteError;
use crate::scene::Scene;

pub(super) fn write(
    out: &mut dyn Write,
    node: &Node,
    scene: &Scene,
    rest: &Pose,
    shapes: &mut Shapes,
) -> Result<(), WriteError> {
    let (figure, mut table) = (scene.figure(), TableText::default());
    table.add_some("parent", node.parent().map(|id| text(figure[id].name())));
    table.add_placement(node.placement(), node.placement_matrix());
    let with_rest = |id: ChannelId| match &figure[id] {
        follower if follower.leader.is_some() => (follower, follower.rest()),
        channel => (channel, rest.get(id)),
    };
    add_channels(
        &mut table,
        &node.channels().map(with_rest).collect::<Vec<_>>(),
    );
    shapes.add(&mut table, node.shapes())?;
    let is_hidden = scene.is_hidden(node.id()) && !node.shapes().is_empty();
    table.add_if(is_hidden, "hidden", true);
    let kind = match node.kind() {
        NodeKind::Joint => "joint",
        NodeKind::Part => "part",
    };
    Ok(table.write_as(out, kind, node.name())?)
}

/// Adds the channels with their rest values: each under its own key if possible, or else as a list.
fn add_channels(table: &mut TableText, channels: &[(&Channel, f64)]) {
    let rank = |(channel, _): &(&Channel, f64)| match channel.motion() {
        Motion::Translate => (0, channel.name().to_owned()),
        Motion::Rotate => (1, String::new()),
        Motion::Scale | Motion::Morph => (2, channel.name().to_owned()),
    };
    let is_plain =
        |(channel, _): &(&Channel, f64)| is_standard(channel) && channel.leader.is_none();
    if !(channels.iter().all(is_plain) && channels.is_sorted_by_key(rank)) {
        let items = channels
            .iter()
            .map(|&(channel, rest)| in_full(channel, rest));
        return table.add("channels", column(items));
    }
    let rotation_axes = channels
        .iter()
        .filter_map(|(c, _)| c.name().strip_prefix('r'));
    let mut order: String = rotation_axes.collect();
    if !order.chars().is_sorted() {
        order.extend("xyz".chars().find(|&axis| !order.contains(axis)));
        table.add("order", text(&order));
    }
    for &(channel, rest) in channels {
        let mut range = TableText::default();
        add_range(&mut range, channel, rest);
        let value = if range.is_empty() {
            text("free")
        } else if channel.is_bounded()
            && rest == usual_rest(channel)
            && channel.max_speed().is_infinite()
        {
            list([channel.min(), channel.max()].map(number))
        } else {
            range.inline()
        };
        table.add(channel.name(), value);
    }
}

/// Whether the name alone, such as `rx`, says how the channel moves.
fn is_standard(channel: &Channel) -> bool {
    Channel::standard(channel.name())
        .is_some_and(|own| own.motion() == channel.motion() && own.axis() == channel.axis())
}

fn usual_rest(channel: &Channel) -> f64 {
    channel.clamp(f64::from(channel.motion() == Motion::Scale))
}

fn add_range(entries: &mut TableText, channel: &Channel, rest: f64) {
    entries.add_if(channel.min().is_finite(), "min", number(channel.min()));
    entries.add_if(channel.max().is_finite(), "max", number(channel.max()));
    entries.add_if(rest != usual_rest(channel), "rest", number(rest));
    entries.add_if(channel.clamp(rest) != rest, "clamp_rest", false);
    entries.add_if(
        channel.max_speed().is_finite(),
        "max_speed",
        number(channel.max_speed()),
    );
}

fn in_full(channel: &Channel, rest: f64) -> String {
    let mut entries = TableText::default();
    entries.add("name", text(channel.name()));
    let motion = match channel.motion() {
        Motion::Rotate => "rotate",
        Motion::Translate => "translate",
        Motion::Scale => "scale",
        Motion::Morph => unreachable!("a node lists its morphs apart from its channels"),
    };
    let axis = numbers(channel.axis().to_array());
    entries.add_if(!is_standard(channel), motion, axis);
    add_range(&mut entries, channel, rest);
    if let Some(leader) = &channel.leader {
        entries.add("follow", list([text(&leader.joint), text(&leader.channel)]));
        entries.add_if(
            leader.multiplier != 1.0,
            "multiplier",
            number(leader.multiplier),
        );
        entries.add_if(leader.offset != 0.0, "offset", number(leader.offset));
    }
    entries.inline()
}
