//! What moves channels in a clip: keys, relative keys, sweeps, slots and recordings.

use glam::DVec3;

use super::field::{Field, Table};
use super::vocabulary::{MOVE, SLOT, SWEEP};
use super::{Context, Result, recording};
use crate::clip::{ClipBuilder, Keys, KeysFrom, Layer, Slot, Sweep};
use crate::figure::{ChannelId, Figure, NodeId, NodeKind, UnknownName};

/// The most names and keys that the patterns of one rig may go through.
const MAX_PATTERN_WORK: usize = 50_000_000;

/// One entry of a clip that moves something.
pub(super) struct Motion<'a> {
    pub(super) field: Field<'a>,
    kind: Kind<'a>,
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Keys(Target<'a>, KeysFrom),
    Sweep(Target<'a>),
    Slot,
    Recording,
}

/// A joint, or a pattern of joints, and a channel unless the joint has just one.
#[derive(Clone, Copy)]
struct Target<'a> {
    joint: Field<'a>,
    channel: Option<Field<'a>>,
}

/// Every motion in `clip`, in no particular order.
pub(super) fn list(clip: Table<'_>) -> Result<Vec<Motion<'_>>> {
    let entries = |key| {
        Ok(clip
            .read(key, Field::table)?
            .into_iter()
            .flat_map(Table::entries))
    };
    let mut motions = Vec::new();
    for (key, from) in [
        ("keys", Some(KeysFrom::Zero)),
        ("relative", Some(KeysFrom::Offset)),
        ("sweep", None),
    ] {
        motions.extend(entries(key)?.flat_map(Target::all_in).map(|target| Motion {
            field: target.channel.unwrap_or(target.joint),
            kind: from.map_or(Kind::Sweep(target), |from| Kind::Keys(target, from)),
        }));
    }
    motions.extend(entries("slot")?.map(|field| Motion {
        field,
        kind: Kind::Slot,
    }));
    motions.extend(clip.get("recording").map(|field| Motion {
        field,
        kind: Kind::Recording,
    }));
    Ok(motions)
}

impl Motion<'_> {
    /// Returns the clip, and how many additions were made to it.
    pub(super) fn add_to(
        &self,
        clip: ClipBuilder,
        figure: &Figure,
        context: &mut Context,
    ) -> Result<(ClipBuilder, usize)> {
        let (field, work) = (self.field, &mut context.pattern_work);
        Ok(match self.kind {
            Kind::Keys(target, from) => {
                let (points, from) = points(field, from)?;
                let channels = target.channels(figure, points.len(), work)?;
                let keys = |&channel| {
                    Layer::Keys(Keys {
                        channel,
                        points: points.clone(),
                        from,
                    })
                };
                (
                    channels.iter().map(keys).fold(clip, ClipBuilder::layer),
                    channels.len(),
                )
            }
            Kind::Sweep(target) => {
                let (sweep, channels) = (sweep(field)?, target.channels(figure, 1, work)?);
                (
                    channels
                        .iter()
                        .fold(clip, |clip, &id| clip.sweep(id, sweep)),
                    channels.len(),
                )
            }
            Kind::Slot => (clip.slot(slot(field, figure)?), 1),
            Kind::Recording => (
                clip.recording(recording::read(field, figure, context.loader)?),
                1,
            ),
        })
    }
}

impl<'a> Target<'a> {
    fn all_in(joint: Field<'a>) -> Vec<Self> {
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

    /// A pattern adds to `work` the names that it tries, and `cost` for each that fits.
    fn channels(self, figure: &Figure, cost: usize, work: &mut usize) -> Result<Vec<ChannelId>> {
        let name = self.joint.key;
        if !name.contains('*') || figure.node_named(name).is_some() {
            let channel = match self.channel {
                Some(channel) => channel_on(
                    figure,
                    joint(figure, name, self.joint)?,
                    channel.key,
                    channel,
                )?,
                None => figure
                    .find_channel(name)
                    .map_err(|unknown| self.joint.unknown(unknown))?,
            };
            return Ok(vec![channel]);
        }
        let wanted = self.channel.map(|channel| channel.key);
        let joints = figure.nodes().iter().filter(|node| fits(name, node.name()));
        let channels = joints
            .flat_map(|node| node.channels())
            .filter(|&id| figure[id].leader.is_none());
        let channels: Vec<_> = channels
            .filter(|&id| wanted.is_none_or(|name| figure[id].name() == name))
            .collect();
        *work += figure.nodes().len() + figure.channels().len() + channels.len() * cost;
        if channels.is_empty() {
            let cause = format!("no channel fits \"{name}.{}\"", wanted.unwrap_or("*"));
            Err(self
                .joint
                .error(cause, "check the names; * stands for any run of letters"))
        } else if *work > MAX_PATTERN_WORK {
            let cause = "the patterns pass the limit of 50,000,000 names and keys";
            Err(self.joint.error(cause, "name the joints in full"))
        } else {
            Ok(channels)
        }
    }
}

/// Whether `name` is `pattern`, which has a `*`, with any letters in place of each `*`.
fn fits(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('*');
    let (first, last) = (
        pieces.next().unwrap_or(""),
        pieces.next_back().unwrap_or(""),
    );
    let middle = name
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    middle
        .and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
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
        let known: Vec<String> = node.channels().map(|id| figure.channel_name(id)).collect();
        let mut unknown = UnknownName::among("channel", &format!("{}.{name}", node.name()), &known);
        if known.is_empty() {
            unknown.cure = format!(
                "only a joint with channels moves, and \"{}\" has none",
                node.name()
            );
        }
        field.unknown(unknown)
    })
}

/// `[[seconds, value], ...]`, where the first value of plain keys may be `"current"`.
fn points(list: Field, mut from: KeysFrom) -> Result<(Vec<(f64, f64)>, KeysFrom)> {
    let mut points = Vec::new();
    let malformed = || list.expected("a list of keys", "[[0, -30], [0.4, 45]]");
    for key in list.as_list().ok_or_else(malformed)? {
        let [seconds, value] = key.items("[[seconds, value], ...]")?;
        if points.is_empty() && from == KeysFrom::Zero && value.as_text() == Some("current") {
            from = KeysFrom::Current;
            points.push((seconds.number()?, 0.0));
        } else {
            points.push((seconds.number()?, value.number()?));
        }
    }
    Ok((points, from))
}

fn sweep(field: Field) -> Result<Sweep> {
    if field.as_table().is_none() {
        return field.number().map(Sweep::new);
    }
    let table = field.table_of(&[SWEEP])?;
    let whole = Sweep::new(table.require("step")?.number()?);
    Ok(Sweep {
        min: table.read("min", Field::number)?.unwrap_or(whole.min),
        max: table.read("max", Field::number)?.unwrap_or(whole.max),
        from: table.read("from", Field::number)?,
        ..whole
    })
}

fn slot(field: Field, figure: &Figure) -> Result<Slot> {
    let table = field.table_of(&[SLOT])?;
    let mut slot = Slot::new(
        joint(figure, field.key, field)?,
        table.require("seconds")?.not_negative()?,
    );
    for (moved, key) in slot.moves.iter_mut().zip(["position", "rotation", "scale"]) {
        *moved = table.read(key, ends)?;
    }
    if slot.moves == [None; 3] {
        return Err(field.fault("moves nothing", "add a position, a rotation or a scale"));
    }
    Ok(slot)
}

/// The end of a slot's move alone, or `{ from, to }`. One number will do for a scale.
fn ends(field: Field) -> Result<(Option<DVec3>, DVec3)> {
    let vector = |value: Field| match field.key {
        "scale" => value.spread("[x, y, z]", Field::number).map(DVec3::from),
        _ => value.exact_vector(),
    };
    if field.as_table().is_none() {
        return Ok((None, vector(field)?));
    }
    let table = field.table_of(&[MOVE])?;
    Ok((table.read("from", vector)?, vector(table.require("to")?)?))
}
