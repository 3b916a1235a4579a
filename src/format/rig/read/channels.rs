//! A joint's channels: the nine standard ones in their fixed order, then those that it lists.

use glam::Vec3;

use super::field::{Field, Table};
use super::{Result, vocabulary};
use crate::figure::{Channel, Motion, UnknownName};

const ORDERS: [(&str, [&str; 3]); 6] = [
    ("xyz", ["rx", "ry", "rz"]),
    ("xzy", ["rx", "rz", "ry"]),
    ("yxz", ["ry", "rx", "rz"]),
    ("yzx", ["ry", "rz", "rx"]),
    ("zxy", ["rz", "rx", "ry"]),
    ("zyx", ["rz", "ry", "rx"]),
];

pub(super) fn read(joint: Table) -> Result<Vec<Channel>> {
    let mut names = Channel::STANDARD;
    if let Some(rotations) = joint.read("order", |field| field.choice(&ORDERS))? {
        names[3..6].copy_from_slice(&rotations);
    }
    let mut channels = Vec::new();
    for field in names.into_iter().filter_map(|name| joint.get(name)) {
        channels.push(limited(standard(field.key, field)?, field)?);
    }
    channels.extend(
        joint
            .read("channels", |list| list.each(listed))?
            .unwrap_or_default(),
    );
    Ok(channels)
}

/// The field in `joint` that gives the channel `name`.
pub(super) fn field_of<'a>(joint: Table<'a>, name: &str) -> Option<Field<'a>> {
    let is_it = |item: &Field| {
        let named = item.as_table().and_then(|table| table.get("name"));
        named.unwrap_or(*item).as_text() == Some(name)
    };
    joint.get("channels")?.as_list()?.into_iter().rfind(is_it)
}

/// `"joint.channel"`, split at the last dot, or `["joint", "channel"]`.
pub(super) fn full_name(field: Field<'_>) -> Result<(&str, &str)> {
    let Some(text) = field.as_text() else {
        let [joint, channel] = field.items("[\"knee\", \"rx\"]")?;
        return Ok((joint.text()?, channel.text()?));
    };
    text.rsplit_once('.')
        .ok_or_else(|| field.expected("a joint and a channel", "\"knee.rx\""))
}

fn standard(name: &str, field: Field) -> Result<Channel> {
    Channel::standard(name).ok_or_else(|| {
        let unknown = UnknownName::among("standard channel", name, Channel::STANDARD);
        let cure = "use one of tx to sz, or give an axis, as in rotate = [0, 0, 1]";
        field.error(unknown.cause, cure)
    })
}

/// Reads a channel's limits: `"free"`, `[min, max]` or a table.
fn limited(channel: Channel, field: Field) -> Result<Channel> {
    if field.as_table().is_some() {
        detailed(channel, field.table_of(&[vocabulary::CHANNEL])?)
    } else if field.as_list().is_some() {
        let [min, max] = field.numbers("[min, max]")?;
        Ok(channel.with_limits(min, max))
    } else if field.as_text() == Some("free") {
        Ok(channel)
    } else {
        Err(field.expected(
            "its limits",
            "\"free\", [-30, 45] or { min = 0, max = 70, rest = 10 }",
        ))
    }
}

fn listed(item: Field) -> Result<Channel> {
    if let Some(name) = item.as_text() {
        return standard(name, item);
    }
    let table = item.table_of(&[vocabulary::LISTED_CHANNEL, vocabulary::CHANNEL])?;
    let name = table.require("name")?.text()?;
    let along = |motion, axis: Vec3| Channel::new(name.to_owned(), motion, axis);
    let channel = match table.one_of(&["rotate", "translate", "scale"])? {
        None => standard(name, item)?,
        Some(axis) if axis.key == "rotate" => along(Motion::Rotate, axis.direction()?),
        Some(axis) if axis.key == "translate" => along(Motion::Translate, axis.direction()?),
        Some(axis) => along(Motion::Scale, axis.direction()?),
    };
    detailed(channel, table)
}

fn detailed(channel: Channel, table: Table) -> Result<Channel> {
    let number = |key, default| Ok(table.read(key, Field::number)?.unwrap_or(default));
    let rest = number("rest", channel.rest())?;
    let (min, max) = (
        number("min", f64::NEG_INFINITY)?,
        number("max", f64::INFINITY)?,
    );
    let mut channel = channel.with_limits(min, max).with_rest(rest);
    if let Some(max_speed) = table.read("max_speed", Field::exact_positive)? {
        channel = channel.with_max_speed(max_speed);
    }
    if table.read("clamp_rest", Field::boolean)? == Some(false) {
        channel = channel.with_unclamped_rest();
    }
    table.only_with("follow", &["multiplier", "offset"])?;
    Ok(match table.read("follow", full_name)? {
        None => channel,
        Some((joint, leader)) => channel.following(
            joint,
            leader,
            number("multiplier", 1.0)?,
            number("offset", 0.0)?,
        ),
    })
}
