//! CSV: a row of channel values for each frame, in the form that is read back as motion.

use std::io::{self, Write};

use super::sampling::Sampler;
use super::tidy;
use crate::figure::{AngleUnit, Motion};
use crate::format::job::{Failure, Progress};

pub(super) fn write(
    out: &mut impl Write,
    sampler: &Sampler,
    progress: &mut Progress,
) -> Result<(), Failure> {
    let figure = sampler.scene.figure();
    let columns = super::free_channels(figure);
    let names = columns.iter().map(|&id| as_text(figure.channel_name(id)));
    let mut header = csv::Writer::from_writer(&mut *out);
    header
        .write_record(std::iter::once("time".to_owned()).chain(names))
        .map_err(io::Error::from)?;
    header.flush()?;
    drop(header);

    progress.expect(sampler.count);
    sampler.each(progress, |seconds, pose| {
        // Every digit of the time counts, since the rate is worked out from it.
        write!(out, "{seconds}")?;
        for &id in &columns {
            let value = match (figure[id].motion(), figure.angle_unit()) {
                (Motion::Rotate, AngleUnit::Radians) => pose.get(id).to_radians(),
                _ => pose.get(id),
            };
            write!(out, ",{}", tidy(value))?;
        }
        Ok(writeln!(out)?)
    })
}

/// Puts a `'` before a name that a spreadsheet would take for a formula.
fn as_text(name: String) -> String {
    if name.starts_with(['=', '+', '-', '@', '\'', '\t', '\r']) {
        format!("'{name}")
    } else {
        name
    }
}
