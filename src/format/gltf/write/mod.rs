//! Binary glTF 2.0: the named tree, its meshes, skins and materials, and every clip.

mod animation;
mod bones;
mod curves;
mod document;
mod materials;
mod meshes;
mod skins;
mod tree;

use std::io::Write;

use glam::Vec3;

use document::GlbBuilder;

use crate::clip::{Clip, Entry};
use crate::file::{Progress, WriteError};
use crate::format::Losses;
use crate::format::writing::Export;
use crate::scene::{Sampler, Survey};

pub(super) fn write(
    out: &mut dyn Write,
    export: &Export,
    progress: &mut Progress,
) -> Result<Losses, WriteError> {
    let clips: Vec<Sampler> = export.clips.iter().map(Sampler::with_logged_rows).collect();
    let scene = clips[0].scene;
    let has_curves = Clip::nested_entries(scene.clips().map(|(_, clip)| clip))
        .any(|entry| matches!(entry, Entry::Curve(_)));
    // A character keeps its rest pose, on which its clips rely. Any other figure opens as its clip does.
    let is_character = has_curves || scene.figure().has_skin();
    let still = if is_character && scene.clip().is_some() {
        scene.figure().rest_pose()
    } else {
        clips[0].pose_at(0.0)
    };
    let to_meters = scene
        .figure()
        .meters_per_unit()
        .filter(|_| scene.figure().exports_in_meters);
    let scale = export.options.scale.or(to_meters).unwrap_or(1.0);

    let mut document = GlbBuilder::default();
    let animated_nodes = tree::add(&mut document, scene, &still, scale)?;
    if scene.clip().is_some() && !animated_nodes.is_empty() {
        clips.iter().for_each(|clip| progress.add_total(clip.count));
        for clip in &clips {
            if !curves::add(&mut document, clip, &animated_nodes)? {
                animation::add(&mut document, clip, &animated_nodes, progress)?;
            }
        }
    }
    document.write(out)?;
    let is_far = Survey::origin_of(scene) != Vec3::ZERO;
    Ok(Losses::from_iter(is_far.then(|| {
        "the fine digits of a position this far from the origin".to_owned()
    })))
}
