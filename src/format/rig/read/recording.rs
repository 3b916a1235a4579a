//! A clip's recorded motion: rows in the rig itself, or a table in a file.

use std::collections::HashSet;
use std::ops::Range;

use toml_edit::Value;

use super::context::Context;
use super::field::{Field, Table};
use super::vocabulary::RECORDING;
use super::{Result, channels, target};
use crate::clip::{Blend, Recording};
use crate::figure::{ChannelId, Figure};
use crate::file::number;
use crate::format::rig::long_rows;

const BLENDS: [(&str, Blend); 2] = [("slerp", Blend::Slerp), ("linear", Blend::Linear)];

pub(super) fn read(field: Field, figure: &Figure, context: &mut Context) -> Result<Vec<Recording>> {
    let table = field.table_of(&[RECORDING])?;
    let recordings = match table.get("file") {
        Some(file) => {
            for key in ["channels", "rows", "times"] {
                table.one_of(&["file", key])?;
            }
            from_file(file, figure, context)?
        }
        None => vec![from_rows(table, figure)?],
    };
    let blend = table.read("blend", |field| field.choice(&BLENDS))?;
    let travels = table.flag("travels")?;
    Ok(recordings
        .into_iter()
        .map(|own| if travels { own.travelling(figure) } else { own })
        .map(|recording| blend.into_iter().fold(recording, Recording::with_blend))
        .collect())
}

/// Rows with `times` are keyframes and blend linearly; rows without are frames of a capture.
fn from_rows(table: Table, figure: &Figure) -> Result<Recording> {
    let columns = columns(table.require("channels")?, figure)?;
    let (rows, values) = rows(table.require("rows")?, columns.len())?;
    let recording = Recording::from_checked(columns, rows, values);
    let Some(list) = table.get("times") else {
        return Ok(recording);
    };
    let times = list.each(Field::number)?;
    if times.len() != rows {
        let fault = format!("has {} times for {rows} rows", times.len());
        return Err(list.fault(&fault, "give one time for each row"));
    }
    Ok(recording.with_times(times).with_blend(Blend::Linear))
}

/// The number of rows, and their values.
fn rows(list: Field, width: usize) -> Result<(usize, Vec<f64>)> {
    let (source, mut count, mut values) = (list.source, 0, Vec::new());
    let mut end_row = |values: &[f64], place: Range<usize>| {
        let length = values.len() - count * width;
        count += 1;
        let cause = || format!("this row has {length} values for {width} channels");
        if length == width {
            Ok(())
        } else {
            Err(source.at(place, cause(), "give one value for each channel"))
        }
    };
    let (parsed, span) = (
        list.list()?,
        list.value().and_then(Value::span).unwrap_or_default(),
    );
    for row in &parsed {
        values.extend(row.each(Field::number)?);
        end_row(
            &values,
            row.value().and_then(Value::span).unwrap_or_default(),
        )?;
    }
    // A long list was hidden from the parser, and appears empty.
    let inside = source
        .text
        .get(span.start + 1..span.end.saturating_sub(1))
        .filter(|_| parsed.is_empty());
    for token in long_rows::tokens(inside.unwrap_or_default()) {
        match token {
            "[" | "," => {}
            "]" => end_row(&values, source.range_of(token))?,
            word => values.push(number::finite(word).ok_or_else(|| {
                source.about(
                    word,
                    format!("\"{word}\" is not a finite number"),
                    "correct it",
                )
            })?),
        }
    }
    Ok((count, values))
}

/// The first take of a motion file.
fn from_file(file: Field, figure: &Figure, context: &mut Context) -> Result<Vec<Recording>> {
    let path = file.path()?;
    let takes = context
        .loader
        .takes(&path, figure)
        .map_err(|problem| file.blame(problem))?;
    let recordings = takes
        .into_iter()
        .next()
        .map(|take| take.recordings)
        .unwrap_or_default();
    if !context
        .clip_budget
        .tables
        .insert(context.loader.store.identity(&path))
    {
        let values = recordings
            .iter()
            .map(|recording| recording.rows().len() * recording.channels().len());
        context.clip_budget.charge(values.sum(), file)?;
    }
    Ok(recordings)
}

fn columns(list: Field, figure: &Figure) -> Result<Vec<ChannelId>> {
    let mut seen = HashSet::new();
    list.each(|item| {
        let channel = if let Some(name) = item.as_text() {
            figure
                .find_channel(name)
                .map_err(|unknown| item.unknown(unknown))?
        } else {
            let (joint, name) = channels::full_name(item)?;
            target::channel_on(figure, target::joint(figure, joint, item)?, name, item)?
        };
        if !seen.insert(channel) {
            let cause = format!("{} is recorded twice", figure.channel_name(channel));
            return Err(item.error(cause, "remove one of the two columns"));
        }
        Ok(channel)
    })
}
