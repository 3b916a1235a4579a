//! From rows to a clip.

use std::path::Path;

use super::{Header, Rows, fault, same_channel, still_held, with_all_optional_channels};
use crate::clip::{Clip, ClipKind};
use crate::file::Diagnostic;
use crate::format::log::{ArrayRow, ColumnKind, Sheet, with_takes};
use crate::format::{LoadOptions, Loader};
use crate::scene::Scene;

/// Gives `scene` a clip called `name` that plays `rows`, of which there must be one. Only a channel
/// without a column stays set, and nothing is reached. Without a rate or times, they have the rate of the motion that played before.
/// Returns the warnings.
pub(crate) fn play(
    scene: &mut Scene,
    name: &str,
    header: &Header,
    rows: Rows,
    options: LoadOptions,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (mut loader, nowhere) = (Loader::new(options), Path::new(""));
    let full = with_all_optional_channels(scene.figure())?;
    let (columns, order) = header.columns(scene.figure(), &full, rows, &mut loader)?;
    if loader.options.source_fps.is_some() && columns.iter().any(|own| own.kind == ColumnKind::Time)
    {
        return Err(fault(
            "the rows have both times and a frame rate",
            "leave one out",
        ));
    }

    let mut sheet = Sheet::new(&full, nowhere, &columns).of_a_program();
    for index in 0..rows.count {
        let row = ArrayRow {
            path: nowhere,
            index,
            numbers: rows.row(index).to_vec(),
        };
        sheet.add(&row.numbers, &row, &mut loader)?;
    }
    let before = scene.clip().filter(|own| own.kind() != ClipKind::Generated);
    let take = sheet.into_take(order, before.map(Clip::fps), &fault, &mut loader)?;

    let held = still_held(scene, &full, &columns);
    let takes = vec![(nowhere, scene.unused_clip_name(name), take)];
    *scene = with_takes(scene.clone(), nowhere, &full, takes)?;
    let in_scene = |(id, value)| Some((same_channel(&full, id, scene.figure())?, value));
    scene.settings = held.into_iter().filter_map(in_scene).collect();
    scene.goals.clear();
    Ok(loader.warnings)
}
