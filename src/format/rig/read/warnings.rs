//! Warnings for what is valid in a rig, but is clamped or is probably not what was meant.

use std::collections::HashMap;

use super::channels::field_of;
use super::field::{Field, Table};
use crate::clip::Keys;
use crate::figure::{Channel, ChannelId, Figure};
use crate::format::Loader;

/// A `matrix` whose last row is not 0, 0, 0, 1. Typed row after row, its translation ends up there.
pub(super) fn of_matrix(table: Table, loader: &mut Loader) {
    let Some(field) = table.get("matrix") else {
        return;
    };
    let Ok(numbers) = field.numbers::<16>("") else {
        return;
    };
    if [3, 7, 11, 15].map(|index| numbers[index]) == [0.0, 0.0, 0.0, 1.0] {
        return;
    }
    let fault = if numbers[12..] == [0.0, 0.0, 0.0, 1.0] {
        "looks transposed: its translation is in its last row"
    } else {
        "has a last row other than 0, 0, 0, 1"
    };
    let cure = "write it column after column, as OpenGL does, so that it ends in x, y, z, 1";
    loader.warn(|| field.fault(fault, cure));
}

pub(super) fn of_rest_values(joint: Table, channels: &[Channel], loader: &mut Loader) {
    for (channel, rest) in channels
        .iter()
        .filter_map(|channel| Some((channel, channel.clamped_rest()?)))
    {
        let field = field_of(joint, channel.name())
            .or(joint.get(channel.name()))
            .unwrap_or(joint.field);
        let cause = format!(
            "the rest value {rest} of {}.{} is past its limit",
            joint.field.key,
            channel.name()
        );
        loader.warn(|| field.error(cause, format!("it rests at {}", channel.rest())));
    }
}

pub(super) fn of_keys(field: Field, keys: &Keys, figure: &Figure, loader: &mut Loader) {
    if !keys.is_relative() {
        let points = keys.points().iter().skip(keys.starts_from_current().into());
        of_values(
            field,
            points.map(|&(_, value)| value),
            keys.channel(),
            figure,
            loader,
        );
    }
}

/// A clip's `ease` does not reach the clips that it plays by name.
pub(super) fn of_unused_easing(clip: Table, loader: &mut Loader) {
    let is_inline = |item: Field| item.as_table().is_some_and(|own| own.get("clip").is_none());
    let lists = ["sequence", "together"].map(|key| clip.get(key).and_then(Field::as_list));
    let items = Vec::from_iter(lists.into_iter().flatten().flatten());
    let is_used = clip.any_of(&["keys", "relative", "slot"]).is_some()
        || items.iter().copied().any(is_inline);
    if let Some(ease) = clip.get("ease").filter(|_| !is_used && !items.is_empty()) {
        let cure = "this clip has no keys of its own; put it in the clips that it plays";
        loader.warn(|| ease.fault("changes nothing", cure));
    }
}

/// The first of a clip's `values` for a channel that lies past one of its limits.
pub(super) fn of_values(
    field: Field,
    mut values: impl Iterator<Item = f64>,
    id: ChannelId,
    figure: &Figure,
    loader: &mut Loader,
) {
    if let Some(value) = values.find(|&value| figure[id].is_broken_by(value)) {
        loader.warn(|| {
            let cause = format!("{value} is past the limit of {}", figure.channel_name(id));
            field.error(
                cause,
                format!(
                    "it stops at {}; widen the limits to go further",
                    figure[id].clamp(value)
                ),
            )
        });
    }
}

/// Two uses at one place to the side, of which one is mirrored. `mirror` does not move a copy.
pub(super) fn of_mirrored_uses<'a>(uses: impl Iterator<Item = Table<'a>>, loader: &mut Loader) {
    let mut places = HashMap::new();
    for table in uses {
        let at = table.get("at").and_then(|at| at.exact_vector().ok());
        let Some(at) = at.filter(|at| at.x != 0.0 && table.any_of(&["rotate", "matrix"]).is_none())
        else {
            continue;
        };
        let names =
            ["composite", "file", "parent"].map(|key| table.get(key).and_then(Field::as_text));
        let is_mirrored = table.flag("mirror") == Ok(true);
        let place = (names, at.to_array().map(f64::to_bits));
        if let Some(other) = places.get(&(place, !is_mirrored)) {
            let cause = format!(
                "\"{other}\" and \"{}\" land in the same place: mirror flips a copy, but not its \"at\"",
                table.field.key
            );
            loader.warn(|| {
                table.field.error(
                    cause,
                    format!(
                        "for the other side, write at = [{}, {}, {}]",
                        -at.x, at.y, at.z
                    ),
                )
            });
        }
        places.insert((place, is_mirrored), table.field.key);
    }
}
