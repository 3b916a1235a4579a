//! CSV: a row of channel values for each frame or logged row, in the form that is read back as motion.

use std::io::{self, Write};

use glam::DQuat;

use crate::figure::{ChannelId, Linkage, Pose};
use crate::file::{Progress, WriteError};
use crate::format::Losses;
use crate::format::log::Layout;
use crate::format::writing::{Export, ROWS_BETWEEN_FRAMES, each_pose, tidy};
use crate::scene::Sampler;

pub(super) fn write(
    out: &mut dyn Write,
    export: &Export,
    progress: &mut Progress,
) -> Result<Losses, WriteError> {
    if export.options.bare {
        return write_bare(out, &export.clips[0], progress);
    }
    let sampler = &export.clips[0].with_logged_rows();
    let figure = sampler.scene.figure();
    let columns: Vec<_> = figure.independent_channels().collect();
    let names = columns.iter().map(|&id| as_text(figure.channel_name(id)));
    let mut header = csv::Writer::from_writer(&mut *out);
    header
        .write_record(std::iter::once("time".to_owned()).chain(names))
        .map_err(io::Error::from)?;
    header.flush()?;
    drop(header);

    progress.add_total(sampler.count);
    each_pose(sampler, progress, |seconds, pose| {
        // Write the time in full, since the reader derives the frame rate from it.
        write!(out, "{seconds}")?;
        for &id in &columns {
            write!(out, ",{}", tidy(cell(pose, id)))?;
        }
        Ok(writeln!(out)?)
    })?;
    Ok(Losses::new())
}

/// Rows with no header and no times: the base if there is one, and then the joints.
fn write_bare(
    out: &mut dyn Write,
    sampler: &Sampler,
    progress: &mut Progress,
) -> Result<Losses, WriteError> {
    let figure = sampler.scene.figure();
    let (joints, mut previous) = (Layout::of(figure).joints, DQuat::IDENTITY);
    progress.add_total(sampler.count);
    each_pose(sampler, progress, |_, pose| {
        let mut row = Vec::new();
        if let Some(base) = figure.base_joint() {
            let world = Linkage::new(pose, [base]);
            // A quaternion and its negative are one rotation. The nearer one keeps the columns smooth.
            previous = world.rotation(base) * world.rotation(base).dot(previous).signum();
            row.extend(world.position(base).to_array());
            row.extend(previous.to_array());
        }
        row.extend(joints.iter().map(|&id| cell(pose, id)));
        let cells: Vec<String> = row.into_iter().map(|own| tidy(own).to_string()).collect();
        Ok(writeln!(out, "{}", cells.join(","))?)
    })?;
    Ok(Losses::from_iter(
        sampler.skips_rows().then(|| ROWS_BETWEEN_FRAMES.to_owned()),
    ))
}

/// A channel's value, with an angle in the unit of the figure's tables.
fn cell(pose: &Pose, id: ChannelId) -> f64 {
    pose.figure().in_table_unit(id, pose.get(id))
}

/// Puts a `'` before a name that a spreadsheet would take for a formula.
fn as_text(name: String) -> String {
    if name.starts_with(['=', '+', '-', '@', '\'', '\t', '\r']) {
        format!("'{name}")
    } else {
        name
    }
}
