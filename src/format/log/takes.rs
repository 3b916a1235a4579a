//! Gives a scene the takes that were read for its figure.

use std::collections::HashSet;
use std::path::Path;

use super::Take;
use crate::clip::Recording;
use crate::figure::Figure;
use crate::file::Diagnostic;
use crate::scene::{Scene, overflow};

/// `scene`, from the file at `path`, with a clip for each of `takes`, which come with their files and
/// their names. The first plays. They were read for `full`, the figure with all its optional channels.
/// A base, or a floating or planar joint, that one of them drives gains its channels.
pub(in crate::format) fn with_takes(
    mut scene: Scene,
    path: &Path,
    full: &Figure,
    takes: Vec<(&Path, String, Take)>,
) -> Result<Scene, Diagnostic> {
    let (mut clips, mut driven, mut up) = (Vec::new(), HashSet::new(), None);
    for (motion, name, take) in takes {
        let channels = take.recordings.iter().flat_map(Recording::channels);
        driven.extend(channels.map(|&id| full[full.joint_of(id)].name()));
        up = up.or(take.up);
        clips.push((motion, take.into_clip(&name, motion, full)?));
    }
    let up = up.unwrap_or(scene.figure().up());
    let new_base = driven
        .iter()
        .copied()
        .find(|name| scene.figure().node_named(name).is_none());
    let figure = scene
        .figure()
        .with_optional_channels(|joint| driven.contains(joint), new_base)
        .map_err(|error| Diagnostic::new(path, error.cause, error.cure))?;
    scene
        .replace_figure(figure)
        .map_err(|error| Diagnostic::new(path, error.cause, error.cure))?;
    scene.set_up_axis(up);
    for (index, (motion, clip)) in clips.into_iter().enumerate() {
        let blame = |cause, cure| Diagnostic::new(motion, cause, cure);
        // It is checked alone, so that an error names its file.
        let mut alone = Scene::new(scene.figure().clone());
        alone
            .try_add_clip(clip.clone())
            .map_err(|error| blame(error.cause, error.cure))?;
        overflow::check(&alone).map_err(|error| blame(error.cause, error.cure))?;
        let clip = scene
            .try_add_clip(clip)
            .map_err(|error| blame(error.cause, error.cure))?;
        if index == 0 {
            scene.play(clip);
        }
    }
    Ok(scene)
}
