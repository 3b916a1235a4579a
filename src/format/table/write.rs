//! CSV: a row of channel values for each frame or logged row, in the form that is read back as motion.

use std::io::{self, Write};

use crate::figure::{AngleUnit, Motion};
use crate::file::{Progress, WriteError};
use crate::format::Losses;
use crate::format::writing::{Export, each_pose, tidy};

pub(super) fn write(
    out: &mut dyn Write,
    export: &Export,
    progress: &mut Progress,
) -> Result<Losses, WriteError> {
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
            let value = match (figure[id].motion(), figure.angle_unit()) {
                (Motion::Rotate, AngleUnit::Radians) => pose.get(id).to_radians(),
                _ => pose.get(id),
            };
            write!(out, ",{}", tidy(value))?;
        }
        Ok(writeln!(out)?)
    })?;
    Ok(Losses::new())
}

/// Puts a `'` before a name that a spreadsheet would take for a formula.
fn as_text(name: String) -> String {
    if name.starts_with(['=', '+', '-', '@', '\'', '\t', '\r']) {
        format!("'{name}")
    } else {
        name
    }
}
