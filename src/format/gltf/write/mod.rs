//! Binary glTF 2.0: the named tree, its meshes and materials, and every clip as sampled keys.
//!
//! A node that is several [segments](Segment) gets a helper node above it for each but the
//! last. One more above all the roots turns the figure Y-up and scales it, if either is needed.

mod animation;
mod document;
mod materials;
mod meshes;

use std::io::Write;

use glam::{DQuat, DVec3, Quat};
use serde_json::{Value, json};

use animation::Mover;
use document::Document;
use meshes::Meshes;

use crate::format::writing::{Export, names_beside};

use crate::figure::{Figure, Pose, Segment, Trs};
use crate::file::{Progress, WriteError};
use crate::format::Losses;
use crate::scene::Scene;

/// The three properties of a glTF node that place it, in the order of [`numbers_of`].
const PROPERTIES: [(&str, usize); 3] = [("translation", 3), ("rotation", 4), ("scale", 3)];

pub(super) fn write(
    out: &mut dyn Write,
    export: &Export,
    progress: &mut Progress,
) -> Result<Losses, WriteError> {
    let (clips, scale) = (&export.clips, export.scale());
    let (scene, opening) = (clips[0].scene, clips[0].pose_at(0.0));
    let mut document = Document::default();
    let movers = add_tree(&mut document, scene, &opening, scale)?;
    if scene.clip().is_some() && !movers.is_empty() {
        clips.iter().for_each(|clip| progress.expect(clip.count));
        for clip in clips {
            animation::add(&mut document, clip, &movers, progress)?;
        }
    }
    document.write(out)?;
    Ok(Losses::new())
}

/// Adds the nodes as they stand in `pose`, and returns those that can move. The figure's own nodes
/// keep their indices, and helpers follow them.
fn add_tree(
    document: &mut Document,
    scene: &Scene,
    pose: &Pose,
    scale: f64,
) -> Result<Vec<Mover>, WriteError> {
    let figure = scene.figure();
    let (mut names, mut meshes) = (names_beside(figure), Meshes::default());
    let (mut nodes, mut movers) = (vec![Value::Null; figure.nodes().len()], Vec::new());
    // The outermost glTF node of each of the figure's, which is what its parent holds.
    let mut outermost: Vec<usize> = (0..nodes.len()).collect();
    for node in figure.nodes() {
        let own = node.id().index();
        for (count, segment) in Segment::all_of(node, figure).into_iter().rev().enumerate() {
            let trs = segment.in_pose(pose);
            if count == 0 {
                nodes[own] = placed(node.name(), trs, &[])?;
            } else {
                let name = names.made_up(format!("{}_placement", node.name()));
                nodes.push(placed(&name, trs, &[outermost[own]])?);
                outermost[own] = nodes.len() - 1;
            }
            if !segment.channels.is_empty() {
                movers.push(Mover::new(outermost[own], segment, trs));
            }
        }
        if !scene.is_hidden(node.id())
            && let Some(mesh) = meshes.add(document, node)?
        {
            nodes[own]["mesh"] = mesh.into();
        }
    }
    for parent in figure.nodes().iter().filter(|n| !n.children().is_empty()) {
        let children = parent.children().iter().map(|id| outermost[id.index()]);
        nodes[parent.id().index()]["children"] = children.collect();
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
    Ok(movers)
}

/// The shortest turn that makes Y up, and the change of units.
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
