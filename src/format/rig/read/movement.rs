//! Reads the entries that animate channels: keys, relative keys, sweeps, slots and recordings.

use glam::DVec3;

use super::context::Context;
use super::field::Field;
use super::target::{self, ChannelPattern};
use super::vocabulary::{MOVE, SLOT, SWEEP};
use super::{Result, recording, warnings};
use crate::clip::{ClipBuilder, Easing, Entry, KeyMode, Keys, Slot, Sweep};
use crate::figure::Figure;

/// One entry of a clip that moves something.
pub(super) struct Movement<'a> {
    pub(super) field: Field<'a>,
    kind: MovementKind<'a>,
}

#[derive(Clone, Copy)]
enum MovementKind<'a> {
    Keys(ChannelPattern<'a>, KeyMode),
    Sweep(ChannelPattern<'a>),
    Slot,
    Recording,
}

/// The movements under one key of a clip, in file order.
pub(super) fn list(under: Field<'_>) -> Result<Vec<Movement<'_>>> {
    if under.key == "recording" {
        return Ok(vec![Movement {
            field: under,
            kind: MovementKind::Recording,
        }]);
    }
    let mut movements = Vec::new();
    for field in under.table()?.entries() {
        if under.key == "slot" {
            movements.push(Movement {
                field,
                kind: MovementKind::Slot,
            });
            continue;
        }
        movements.extend(
            ChannelPattern::all_in(field)
                .into_iter()
                .map(|target| Movement {
                    field: target.field(),
                    kind: match under.key {
                        "keys" => MovementKind::Keys(target, KeyMode::Absolute),
                        "relative" => MovementKind::Keys(target, KeyMode::Relative),
                        _ => MovementKind::Sweep(target),
                    },
                }),
        );
    }
    movements.sort_by_cached_key(|movement| movement.field.position());
    Ok(movements)
}

impl Movement<'_> {
    /// Adds this entry to `clip`, whose default is `easing`. Returns the builder and the number of
    /// additions made.
    pub(super) fn add_to(
        &self,
        mut clip: ClipBuilder,
        easing: Easing,
        figure: &Figure,
        context: &mut Context,
    ) -> Result<(ClipBuilder, usize)> {
        let (field, mut added) = (self.field, 0);
        match self.kind {
            MovementKind::Keys(target, mode) => {
                let (points, mode) = points(field, mode, easing)?;
                for channel in target.channels(figure, points.len(), &mut context.clip_budget)? {
                    let keys = Keys::eased(channel, points.iter().copied(), mode);
                    warnings::of_keys(field, &keys, figure, context.loader);
                    clip = clip.entry(Entry::Keys(keys));
                    added += 1;
                }
            }
            MovementKind::Sweep(target) => {
                let sweep = sweep(field)?;
                for channel in target.channels(figure, 1, &mut context.clip_budget)? {
                    let stated = [sweep.min, sweep.max]
                        .into_iter()
                        .filter(|end| end.is_finite())
                        .chain(sweep.from);
                    warnings::of_values(field, stated, channel, figure, context.loader);
                    clip = clip.sweep(channel, sweep);
                    added += 1;
                }
            }
            MovementKind::Slot => {
                let slot = slot(field, easing, figure)?;
                for keys in slot.keys(figure).unwrap_or_default() {
                    warnings::of_keys(field, &keys, figure, context.loader);
                }
                return Ok((clip.slot(slot), 1));
            }
            MovementKind::Recording => {
                for recording in recording::read(field, figure, context)? {
                    clip = clip.recording(recording);
                    added += 1;
                }
            }
        }
        Ok((clip, added))
    }
}

/// A key's seconds, value and easing.
type Point = (f64, f64, Easing);

/// `[[seconds, value], ...]`, where the first value of plain keys may be `"current"`. An easing may
/// come before all the keys, or last in one key.
fn points(list: Field, mut mode: KeyMode, easing: Easing) -> Result<(Vec<Point>, KeyMode)> {
    let malformed = || list.expected("a list of keys", "[[0, -30], [0.4, 45]]");
    let items = list.as_list().ok_or_else(malformed)?;
    let (easing, keys) = match &items[..] {
        [word, keys @ ..] if word.as_text().is_some() => (word.easing()?, keys),
        keys => (easing, keys),
    };
    let mut points = Vec::new();
    for key in keys {
        let (seconds, value, easing) = match key.as_list().as_deref() {
            Some(&[seconds, value]) => (seconds, value, easing),
            Some(&[seconds, value, word]) if word.as_text().is_some() => {
                (seconds, value, word.easing()?)
            }
            _ => {
                let example = "[[seconds, value], [seconds, value, \"in-out\"], ...]";
                return Err(key.expected("a list of 2", example));
            }
        };
        if points.is_empty() && mode == KeyMode::Absolute && value.as_text() == Some("current") {
            mode = KeyMode::FromCurrent;
            points.push((seconds.number()?, 0.0, easing));
        } else {
            points.push((seconds.number()?, value.number()?, easing));
        }
    }
    Ok((points, mode))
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

fn slot(field: Field, easing: Easing, figure: &Figure) -> Result<Slot> {
    let table = field.table_of(&[SLOT])?;
    let mut slot = Slot::new(
        target::joint(figure, field.key, field)?,
        table.require("seconds")?.not_negative()?,
    )
    .easing(table.read("ease", Field::easing)?.unwrap_or(easing));
    for (moved, key) in slot.moves.iter_mut().zip(["position", "rotation", "scale"]) {
        *moved = table.read(key, ends)?;
    }
    if slot.moves == [None; 3] {
        return Err(field.fault("moves nothing", "add a position, a rotation or a scale"));
    }
    Ok(slot)
}

/// A slot's end value alone, or `{ from, to }`. A scale may be a single number.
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
