//! A body model of the SMPL family, which the user brings: a skinned mesh whose shape a take's betas set.

use std::path::Path;

use glam::{DVec3, Mat4};

use super::SMPL_TAKE;
use super::archive::Archive;
use super::people::{self, SMPL_COUNTS};
use super::skeleton::{Bone, Skeleton};
use super::smpl::Take;
use crate::clip::Clip;
use crate::figure::{FigureBuilder, FigureKind, Node, NodeId, Skin};
use crate::file::Diagnostic;
use crate::format::{Input, Loader, capture};
use crate::scene::Scene;
use crate::shape::{Color, Mesh, PerVertex, Shape};

const CLAY: Color = Color::hex(0xd8b9a0);

pub(super) fn read(
    path: &Path,
    motions: &[Input],
    loader: &mut Loader,
) -> Result<Scene, Diagnostic> {
    let motions = motions
        .iter()
        .filter(|motion| motion.format.is(&SMPL_TAKE.format));
    let mut takes = motions
        .clone()
        .map(|motion| Take::open(&motion.path, loader))
        .collect::<Result<Vec<_>, _>>()?;
    let betas = takes
        .iter_mut()
        .map(Take::betas)
        .collect::<Result<Vec<_>, _>>()?;
    if let Some((other, _)) = motions.zip(&betas).find(|(_, own)| **own != betas[0]) {
        let cure = "it plays on the first take's body; --overlaid gives each take its own";
        loader
            .warn(|| Diagnostic::new(&other.path, "its betas differ from the first take's", cure));
    }

    let mut archive = Archive::open(path, &loader.store)?;
    let mut bones = joints(&mut archive)?;
    let vertices = vertices(
        &mut archive,
        bones.len(),
        betas.first().map_or(&[], Vec::as_slice),
    )?;
    let regressor = archive.numbers("J_regressor", &[bones.len(), vertices.len()])?;
    let regressed = |joint: usize| {
        vertices
            .iter()
            .zip(joint * vertices.len()..)
            .map(|(vertex, index)| regressor.number(index) * vertex)
            .sum()
    };
    let positions: Vec<DVec3> = (0..bones.len()).map(regressed).collect();
    for (bone, &position) in bones.iter_mut().zip(&positions) {
        bone.offset = position - bone.parent.map_or(DVec3::ZERO, |parent| positions[parent]);
    }

    let skin = Skin {
        joints: (0..bones.len()).map(NodeId::at).collect(),
        inverse_binds: positions
            .iter()
            .map(|position| Mat4::from_translation(-position.as_vec3()))
            .collect(),
    };
    let body = Node::part("body")
        .shape(Shape::mesh(mesh(&mut archive, &vertices, bones.len())?).with_material(CLAY))
        .skin(skin);
    let figure = FigureBuilder::of(bones.iter().map(Bone::node).chain([body])).build();
    let figure = figure.map_err(|error| Diagnostic::new(path, error.cause, error.cure))?;

    let skeleton = Skeleton::new(bones, path)?;
    let clips = takes
        .iter_mut()
        .map(|take| take.clip(&skeleton, loader))
        .collect::<Result<Vec<Clip>, _>>()?;
    let guessed = skeleton.with_body(&clips)?;
    let figure = figure
        .with_kind(FigureKind::Performer)
        .with_meters_per_unit(Some(1.0));
    Ok(capture::scene_of(
        figure.with_up(guessed.up()).with_front(guessed.front()),
        &clips,
    ))
}

/// The joints, with their names and the model's own parents.
fn joints(archive: &mut Archive<'_>) -> Result<Vec<Bone>, Diagnostic> {
    let table = archive.numbers("kintree_table", &[2, 0])?;
    let count = table.shape[1];
    let mut bones = people::bones(count)
        .filter(|_| SMPL_COUNTS.contains(&count))
        .ok_or_else(|| {
            Diagnostic::new(
                archive.path,
                format!("the body model has {count} joints"),
                "name a model of SMPL, SMPL-H or SMPL-X, which have 24, 52 and 55",
            )
        })?;
    for (index, bone) in bones.iter_mut().enumerate().skip(1) {
        let parent = table.number(index);
        if !(0.0..index as f64).contains(&parent) {
            let cause = format!("in \"kintree_table\", joint {index} has the parent {parent}");
            return Err(Diagnostic::new(
                archive.path,
                cause,
                "list each parent before its children",
            ));
        }
        bone.parent = Some(parent as usize);
    }
    Ok(bones)
}

/// The template's vertices, moved by the shapes that `betas` weigh.
fn vertices(
    archive: &mut Archive<'_>,
    joints: usize,
    betas: &[f64],
) -> Result<Vec<DVec3>, Diagnostic> {
    let template = archive.numbers("v_template", &[0, 3])?;
    let mut vertices: Vec<DVec3> = (0..template.shape[0])
        .map(|vertex| template.vector(vertex))
        .collect();
    if betas.is_empty() {
        return Ok(vertices);
    }
    let shapes = archive.numbers("shapedirs", &[vertices.len(), 3, 0])?;
    let stored = shapes.shape[2];
    // SMPL-X keeps its facial expressions after its shapes.
    let of_the_body = match (joints, stored) {
        (55, 400..) => 300,
        (55, _) => stored.min(10),
        _ => stored,
    };
    for (index, coordinate) in vertices
        .iter_mut()
        .flat_map(|vertex| vertex.as_mut())
        .enumerate()
    {
        let weighted = betas
            .iter()
            .take(of_the_body)
            .zip(index * stored..)
            .filter(|(beta, _)| beta.is_finite());
        *coordinate += weighted
            .map(|(beta, item)| beta * shapes.number(item))
            .sum::<f64>();
    }
    Ok(vertices)
}

fn mesh(archive: &mut Archive<'_>, vertices: &[DVec3], joints: usize) -> Result<Mesh, Diagnostic> {
    let (faces, weights) = (
        archive.numbers("f", &[0, 3])?,
        archive.numbers("weights", &[vertices.len(), joints])?,
    );
    let mut influences = PerVertex::default();
    for vertex in 0..vertices.len() {
        influences.push_weights(
            (0..joints).map(|joint| (joint as u32, weights.number(vertex * joints + joint) as f32)),
        );
    }
    // What is no index is put out of range, and so refused below.
    let vertex = |number: f64| {
        if number >= 0.0 {
            number as u32
        } else {
            u32::MAX
        }
    };
    let mesh = Mesh {
        positions: vertices.iter().map(|vertex| vertex.as_vec3()).collect(),
        triangles: (0..faces.shape[0])
            .map(|face| faces.vector(face).to_array().map(vertex))
            .collect(),
        influences,
        ..Mesh::default()
    };
    mesh.checked(180.0).map_err(|error| {
        Diagnostic::new(
            archive.path,
            format!("in \"f\", {}", error.cause()),
            error.cure(),
        )
    })
}
