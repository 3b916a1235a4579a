//! Binary glTF 2.0: the named tree, its meshes and materials, and every clip as sampled keys.
//!
//! A node of several [segments](Segment) gets a helper node above it for each but the last. An
//! extra root rotates the figure to Y-up and scales it, if either is needed. A shape that
//! stretches to a moving child is on a helper node below its own.

mod animation;
mod bones;
mod document;
mod materials;
mod meshes;

use std::io::Write;

use glam::{DQuat, DVec3, Quat, Vec3};
use serde_json::{Value, json};

use animation::{AnimatedNodes, Driver};
use document::GlbBuilder;
use meshes::Meshes;

use crate::format::writing::{Export, helper_names};

use crate::figure::{Figure, Pose, Segment, Trs};
use crate::file::{Progress, WriteError};
use crate::format::Losses;
use crate::scene::{Sampler, Scene, Survey};

/// The transform properties of a glTF node and their widths, in the order of [`numbers_of`].
const PROPERTIES: [(&str, usize); 3] = [("translation", 3), ("rotation", 4), ("scale", 3)];

pub(super) fn write(
    out: &mut dyn Write,
    export: &Export,
    progress: &mut Progress,
) -> Result<Losses, WriteError> {
    let clips: Vec<Sampler> = export.clips.iter().map(Sampler::with_logged_rows).collect();
    let scale = export.scale();
    let (scene, opening) = (clips[0].scene, clips[0].pose_at(0.0));
    let mut document = GlbBuilder::default();
    let animated_nodes = add_tree(&mut document, scene, &opening, scale)?;
    if scene.clip().is_some() && !animated_nodes.is_empty() {
        clips.iter().for_each(|clip| progress.add_total(clip.count));
        for clip in &clips {
            animation::add(&mut document, clip, &animated_nodes, progress)?;
        }
    }
    document.write(out)?;
    let is_far = Survey::origin_of(scene) != Vec3::ZERO;
    Ok(Losses::from_iter(is_far.then(|| {
        "the fine digits of a position this far from the origin".to_owned()
    })))
}

/// Adds the nodes with their transforms in `pose`, and returns those that can move. The figure's
/// own nodes keep their indices, and helpers follow them.
fn add_tree(
    document: &mut GlbBuilder,
    scene: &Scene,
    pose: &Pose,
    scale: f64,
) -> Result<AnimatedNodes, WriteError> {
    let (figure, local_matrices) = (scene.figure(), pose.local_matrices());
    let (mut names, mut meshes) = (helper_names(figure), Meshes::default());
    let (mut nodes, mut animated_nodes) = (
        vec![Value::Null; figure.nodes().len()],
        AnimatedNodes::default(),
    );
    let (varying, mut helpers) = (bones::varying_channels(scene), Vec::new());
    // For each node of the figure, its outermost glTF node, which its parent lists as a child.
    let mut outermost: Vec<usize> = (0..nodes.len()).collect();
    for node in figure.nodes() {
        let own = node.id().index();
        for (count, segment) in Segment::all_of(node, figure).into_iter().rev().enumerate() {
            let trs = segment.in_pose(pose, |node| local_matrices[node.index()]);
            if count == 0 {
                nodes[own] = placed(node.name(), trs, &[])?;
            } else {
                let name = names.made_up(format!("{}_placement", node.name()));
                nodes.push(placed(&name, trs, &[outermost[own]])?);
                outermost[own] = nodes.len() - 1;
            }
            animated_nodes.add(outermost[own], Driver::Segment(segment), trs, figure);
        }
        let shapes = if scene.is_hidden(node.id()) {
            &[]
        } else {
            node.shapes()
        };
        let (rigid, stretching) = bones::split(shapes, pose, &varying);
        for (bone, along_y) in stretching {
            let (name, trs) = (
                names.made_up(format!("{}_bone", bone.child)),
                pose.bone_frame(&bone),
            );
            let mut helper = placed(&name, trs, &[])?;
            helper["mesh"] = meshes.add(document, &name, &[along_y])?.into();
            animated_nodes.add(nodes.len(), Driver::Bone(bone), trs, figure);
            helpers.push((own, nodes.len()));
            nodes.push(helper);
        }
        if let Some(mesh) = meshes.add(document, node.name(), &rigid)? {
            nodes[own]["mesh"] = mesh.into();
        }
    }
    for parent in figure.nodes().iter().filter(|n| !n.children().is_empty()) {
        let children = parent.children().iter().map(|id| outermost[id.index()]);
        nodes[parent.id().index()]["children"] = children.collect();
    }
    for (parent, helper) in helpers {
        if let Value::Array(children) = &mut nodes[parent]["children"] {
            children.push(helper.into());
        }
    }
    let mut roots: Vec<usize> = (figure.roots().iter().map(|id| outermost[id.index()])).collect();
    let world = figure_to_gltf(figure, scale);
    if world != Trs::IDENTITY || roots.is_empty() {
        nodes.push(placed(&names.made_up("world".to_owned()), world, &roots)?);
        roots = vec![nodes.len() - 1];
    }
    for node in nodes {
        document.add("nodes", node);
    }
    document.add("scenes", json!({ "nodes": roots }));
    Ok(animated_nodes)
}

/// The smallest rotation that makes Y up, and the change of units.
fn figure_to_gltf(figure: &Figure, scale: f64) -> Trs {
    let upright = figure.up().to_upright(figure.up().usual_front());
    let rotation: DQuat = Quat::from_mat4(&upright).as_dquat();
    Trs {
        translation: DVec3::ZERO,
        rotation,
        scale: DVec3::splat(scale),
    }
}

fn placed(name: &str, trs: Trs, children: &[usize]) -> Result<Value, WriteError> {
    let mut node = json!({ "name": name });
    let properties = numbers_of(trs).into_iter().zip(numbers_of(Trs::IDENTITY));
    for ((property, width), (numbers, default)) in PROPERTIES.into_iter().zip(properties) {
        document::check_finite(&numbers)?;
        if numbers != default {
            node[property] = numbers[..width].into();
        }
    }
    if !children.is_empty() {
        node["children"] = children.into();
    }
    Ok(node)
}

/// Translation, rotation and scale as glTF stores them, each padded to four numbers.
fn numbers_of(trs: Trs) -> [[f32; 4]; 3] {
    [
        trs.translation.as_vec3().extend(0.0).to_array(),
        trs.rotation.normalize().as_quat().to_array(),
        trs.scale.as_vec3().extend(0.0).to_array(),
    ]
}
