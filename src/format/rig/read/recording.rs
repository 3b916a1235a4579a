//! A clip's recorded motion: rows in the rig itself, or a table in a file.

use std::collections::HashSet;

use super::context::Context;
use super::field::{Field, Table};
use super::vocabulary::RECORDING;
use super::{Result, channels, target};
use crate::clip::{Blend, Recording};
use crate::figure::{ChannelId, Figure};
use crate::format::table;

const BLENDS: [(&str, Blend); 2] = [("slerp", Blend::Slerp), ("linear", Blend::Linear)];

pub(super) fn read(field: Field, figure: &Figure, context: &mut Context) -> Result<Recording> {
    let table = field.table_of(&[RECORDING])?;
    let recording = match table.get("file") {
        Some(file) => {
            for key in ["channels", "rows", "times"] {
                table.one_of(&["file", key])?;
            }
            from_file(file, figure, context)?
        }
        None => from_rows(table, figure)?,
    };
    let blend = table.read("blend", |field| field.choice(&BLENDS))?;
    Ok(blend.into_iter().fold(recording, Recording::with_blend))
}

/// Rows with `times` are keyframes and blend linearly; rows without are frames of a capture.
fn from_rows(table: Table, figure: &Figure) -> Result<Recording> {
    let columns = columns(table.require("channels")?, figure)?;
    let (rows, mut values) = (table.require("rows")?.list()?, Vec::new());
    for &row in &rows {
        let numbers = row.each(Field::number)?;
        if numbers.len() != columns.len() {
            let cause = format!(
                "this row has {} values for {} channels",
                numbers.len(),
                columns.len()
            );
            return Err(row.error(cause, "give one value for each channel"));
        }
        values.extend(numbers);
    }
    let recording = Recording::from_checked(columns, rows.len(), values);
    let Some(list) = table.get("times") else {
        return Ok(recording);
    };
    let times = list.each(Field::number)?;
    if times.len() != rows.len() {
        let fault = format!("has {} times for {} rows", times.len(), rows.len());
        return Err(list.fault(&fault, "give one time for each row"));
    }
    Ok(recording.with_times(times).with_blend(Blend::Linear))
}

fn from_file(file: Field, figure: &Figure, context: &mut Context) -> Result<Recording> {
    let path = file.path()?;
    let (recording, _) =
        table::recording(&path, figure, context.loader).map_err(|problem| file.blame(problem))?;
    if !context
        .clip_budget
        .tables
        .insert(context.loader.store.identity(&path))
    {
        context
            .clip_budget
            .charge(recording.rows().len() * recording.channels().len(), file)?;
    }
    Ok(recording)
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
