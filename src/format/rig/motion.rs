//! What moves channels in a clip: keys, relative keys, sweeps, slots and recordings.

use glam::DVec3;

use super::field::Field;
use super::target::{self, Target};
use super::vocabulary::{MOVE, SLOT, SWEEP};
use super::{Context, Result, recording};
use crate::clip::{ClipBuilder, Keys, KeysFrom, Layer, Slot, Sweep};
use crate::figure::Figure;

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

/// The motions under one key of a clip, in file order.
pub(super) fn list(under: Field<'_>) -> Result<Vec<Motion<'_>>> {
    if under.key == "recording" {
        return Ok(vec![Motion {
            field: under,
            kind: Kind::Recording,
        }]);
    }
    let mut motions = Vec::new();
    for field in under.table()?.entries() {
        if under.key == "slot" {
            motions.push(Motion {
                field,
                kind: Kind::Slot,
            });
            continue;
        }
        motions.extend(Target::all_in(field).into_iter().map(|target| Motion {
            field: target.field(),
            kind: match under.key {
                "keys" => Kind::Keys(target, KeysFrom::Zero),
                "relative" => Kind::Keys(target, KeysFrom::Offset),
                _ => Kind::Sweep(target),
            },
        }));
    }
    motions.sort_by_cached_key(|motion| motion.field.position());
    Ok(motions)
}

impl Motion<'_> {
    /// Returns the clip, and how many additions were made to it.
    pub(super) fn add_to(
        &self,
        mut clip: ClipBuilder,
        figure: &Figure,
        context: &mut Context,
    ) -> Result<(ClipBuilder, usize)> {
        let (field, mut added) = (self.field, 0);
        match self.kind {
            Kind::Keys(target, from) => {
                let (points, from) = points(field, from)?;
                for channel in target.channels(figure, points.len(), &mut context.copies)? {
                    let points = points.clone();
                    clip = clip.layer(Layer::Keys(Keys {
                        channel,
                        points,
                        from,
                    }));
                    added += 1;
                }
            }
            Kind::Sweep(target) => {
                let sweep = sweep(field)?;
                for channel in target.channels(figure, 1, &mut context.copies)? {
                    clip = clip.sweep(channel, sweep);
                    added += 1;
                }
            }
            Kind::Slot => return Ok((clip.slot(slot(field, figure)?), 1)),
            Kind::Recording => {
                let recording = recording::read(field, figure, context)?;
                return Ok((clip.recording(recording), 1));
            }
        }
        Ok((clip, added))
    }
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
        target::joint(figure, field.key, field)?,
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
