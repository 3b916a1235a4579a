//! A clip's recorded motion: rows in the rig itself, or a table in a file.

use std::collections::HashSet;

use super::field::Field;
use super::vocabulary::RECORDING;
use super::{Context, Result, channels, target};
use crate::clip::{Layer, Recording};
use crate::figure::{ChannelId, Figure};
use crate::format::gather;

pub(super) fn read(field: Field, figure: &Figure, context: &mut Context) -> Result<Recording> {
    let table = field.table_of(&[RECORDING])?;
    if let Some(file) = table.get("file") {
        for key in ["channels", "rows", "times"] {
            table.one_of(&["file", key])?;
        }
        return from_file(file, figure, context);
    }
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
    let Some(list) = table.get("times") else {
        return Ok(Recording::by_frame(columns, rows.len(), values));
    };
    let times = list.each(Field::number)?;
    if times.len() != rows.len() {
        let fault = format!("has {} times for {} rows", times.len(), rows.len());
        return Err(list.fault(&fault, "give one time for each row"));
    }
    Ok(Recording::timed(columns, times, values))
}

fn from_file(file: Field, figure: &Figure, context: &mut Context) -> Result<Recording> {
    let path = file.path()?;
    let clip = context
        .loader
        .table(&path, figure)
        .map_err(|problem| file.blame(problem))?;
    let Some(Layer::Recording(recording)) = clip.content.layers.first() else {
        return Err(file.fault("holds no recorded motion", "name a table of channels"));
    };
    if !context.copies.tables.insert(gather::identity(&path)) {
        context.copies.charge(recording.values.len(), file)?;
    }
    Ok(recording.clone())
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
