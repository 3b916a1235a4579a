//! BVH: the tree as joints with offsets, then a row of channel values for each frame.
//!
//! The figure's axes are not converted, and every node keeps its world position on every frame.

mod hierarchy;

use std::io::{self, Write};

use hierarchy::{BvhJoint, Hierarchy};

use crate::figure::Direction;
use crate::file::{Progress, WriteError};
use crate::format::Losses;
use crate::format::writing::{
    Export, ROWS_BETWEEN_FRAMES, each_pose, has_own_meshes, helper_names, tidy,
};
use crate::scene::{Scene, Stage};

pub(super) fn write(
    out: &mut dyn Write,
    export: &Export,
    progress: &mut Progress,
) -> Result<Losses, WriteError> {
    let (sampler, scale) = (&export.clips[0], export.scale());
    if sampler.scene.figure().nodes().is_empty() {
        return Err(WriteError::refused(
            "the figure has no nodes, and BVH needs a root",
            "add a joint, or choose another format",
        ));
    }
    progress.add_total(2 * sampler.count);
    let mut hierarchy = Hierarchy::fit(sampler, scale, progress)?;
    let sampler = &if hierarchy.is_capture {
        sampler.as_recorded()
    } else {
        sampler.clone()
    };
    let renamed = write_hierarchy(out, &hierarchy, sampler.scene)?;
    writeln!(out, "MOTION\nFrames: {}", sampler.count)?;
    writeln!(out, "Frame Time: {}", tidy(1.0 / sampler.fps))?;
    each_pose(sampler, progress, |_, pose| {
        for (column, value) in hierarchy.row(pose).into_iter().enumerate() {
            let space = if column == 0 { "" } else { " " };
            write!(out, "{space}{}", tidy(value))?;
        }
        Ok(writeln!(out)?)
    })?;

    let mut lost = losses(sampler.scene, &hierarchy);
    lost.extend(renamed);
    lost.extend(sampler.skips_rows().then(|| ROWS_BETWEEN_FRAMES.to_owned()));
    Ok(lost)
}

/// Writes the `HIERARCHY`. Returns the first name that had to change, to report as a loss.
fn write_hierarchy(
    out: &mut dyn Write,
    hierarchy: &Hierarchy,
    scene: &Scene,
) -> io::Result<Option<String>> {
    let (mut names, mut renamed) = (helper_names(scene.figure()), None);
    writeln!(out, "HIERARCHY")?;
    for (index, joint) in hierarchy.joints.iter().enumerate() {
        let own = joint.node.map(|node| scene.figure()[node].name());
        let name = match own {
            Some(own) if own == on_one_line(own) => own.to_owned(),
            Some(own) => {
                renamed.get_or_insert_with(|| format!("names such as {own:?}"));
                names.made_up(on_one_line(own))
            }
            None => names.made_up("world".to_owned()),
        };
        open_block(out, joint, &name)?;

        let next_depth = hierarchy.joints.get(index + 1).map_or(0, |next| next.depth);
        // Many readers need every chain to end in an End Site.
        if next_depth <= joint.depth && !joint.is_end_site && !hierarchy.is_capture {
            let indent = "\t".repeat(joint.depth + 1);
            writeln!(out, "{indent}End Site\n{indent}{{")?;
            writeln!(out, "{indent}\tOFFSET 0 0 0\n{indent}}}")?;
        }
        for depth in (next_depth..=joint.depth).rev() {
            writeln!(out, "{}}}", "\t".repeat(depth))?;
        }
    }
    Ok(renamed)
}

fn open_block(out: &mut dyn Write, joint: &BvhJoint, name: &str) -> io::Result<()> {
    let indent = "\t".repeat(joint.depth);
    match joint.depth {
        0 => writeln!(out, "ROOT {name}")?,
        _ if joint.is_end_site => writeln!(out, "{indent}End Site")?,
        _ => writeln!(out, "{indent}JOINT {name}")?,
    }
    let [x, y, z] = joint.offset.to_array().map(tidy);
    writeln!(out, "{indent}{{\n{indent}\tOFFSET {x} {y} {z}")?;
    if !joint.is_end_site {
        let channels = joint.channel_names();
        write!(out, "{indent}\tCHANNELS {}", channels.len())?;
        for channel in channels {
            write!(out, " {channel}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// A BVH name is the rest of its line, trimmed.
fn on_one_line(name: &str) -> String {
    match name.trim_ascii() {
        "" => "_".to_owned(),
        trimmed => trimmed.replace(char::is_control, "_"),
    }
}

fn losses(scene: &Scene, hierarchy: &Hierarchy) -> Vec<String> {
    let figure = scene.figure();
    let has_shapes = figure.nodes().iter().any(|node| !node.shapes().is_empty());
    let has_followers = figure.channels().any(|id| figure.leader_of(id).is_some());
    let up = format!("that {} is up", figure.up());
    // A capture's bone shapes and up axis are inferred whenever it is read, so they are not lost.
    let is_model = !hierarchy.is_performance || has_own_meshes(figure);
    [
        (is_model && has_shapes, "shapes and materials"),
        (figure.has_morphs(), "morph targets"),
        (hierarchy::has_limits(figure), "limits"),
        (has_followers, "that one channel follows another"),
        (
            hierarchy.loses_scale,
            "scale (it is baked into the joints' positions)",
        ),
        (scene.has_other_clips(), "the other clips"),
        (
            scene.clip().is_some_and(|clip| clip.is_endless()),
            "that the clip is endless",
        ),
        (scene.stage != Stage::default(), "lights, cameras and floor"),
        (is_model && figure.up() != Direction::Y, &up),
    ]
    .into_iter()
    .filter(|&(lost, _)| lost)
    .map(|(_, what)| what.to_owned())
    .collect()
}
