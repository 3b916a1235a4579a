//! Reads the tree of nodes: as one still mesh, or as a character with its skins.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DQuat, DVec3, DVec4, Mat4, Vec3, Vec4};
use gltf::json::{self, Index};

use super::animations;
use super::data::Data;
use super::document::Document;
use super::meshes::Meshes;
use crate::figure::{Direction, MAX_DEPTH, NodeId, Skin, Trs};
use crate::file::Diagnostic;
use crate::format::budget::Budget;
use crate::format::character::{Character, FileNode, Name, Rest};
use crate::format::mesh::MeshFile;
use crate::format::scene_graph::{self, Branch};
use crate::shape::Surface;

pub(super) const Y_UP_TO_Z_UP: Mat4 = Mat4::from_cols(Vec4::X, Vec4::Z, Vec4::NEG_Y, Vec4::W);
const NO_SUCH_NODE: &str = "it names a node that does not exist";

/// The triangles of the default scene, rotated from Y-up to Z-up.
pub(super) fn still_mesh(
    document: &Document<'_>,
    file: &mut MeshFile<'_>,
) -> Result<Vec<Surface>, Diagnostic> {
    document.check_extensions(|name| !name.ends_with("_compression"), file)?;
    if !document.root.animations.is_empty() {
        file.warn(
            "as a mesh, glTF stands still, so its animation is ignored",
            "to play it, open the file itself, or [use] it in a rig",
        );
    }
    let data = Data::read(document, file)?;
    let mut meshes = Meshes::new(document, &data, false, file)?;
    scene_graph::flatten(
        file.path,
        &document.scene_roots().unwrap_or_default(),
        Y_UP_TO_Z_UP,
        |index| {
            let node: &json::Node = document
                .root
                .nodes
                .get(index)
                .ok_or_else(|| file.broken(NO_SUCH_NODE))?;
            Ok(Branch {
                node_to_parent: match rest(node) {
                    Rest::Matrix(matrix) => matrix,
                    Rest::Parts(parts) => parts.matrix().as_affine3a().into(),
                },
                surfaces: node
                    .mesh
                    .map(|mesh| meshes.surfaces(mesh, file))
                    .transpose()?
                    .unwrap_or_default(),
                children: node.children.iter().flatten().map(Index::value).collect(),
            })
        },
    )
}

/// The character of the default scene. Its roots hang from the last of the `holders`, if there are any.
pub(super) fn character(
    document: &Document<'_>,
    holders: Vec<FileNode>,
    file: &mut MeshFile<'_>,
) -> Result<Character, Diagnostic> {
    document.check_extensions(
        |name| {
            ["light", "material", "texture"]
                .iter()
                .any(|word| name.contains(word))
        },
        file,
    )?;
    let (root, data, parents) = (
        &document.root,
        Data::read(document, file)?,
        parents(document, file)?,
    );
    let order = depth_first(document, &parents).ok_or_else(|| file.broken(NO_SUCH_NODE))?;
    let ids: HashMap<usize, usize> = order.iter().copied().zip(holders.len()..).collect();

    let (top, mut nodes) = (holders.len().checked_sub(1), holders);
    let (mut meshes, mut skins) = (Meshes::new(document, &data, true, file)?, HashMap::new());
    let (triangles, attachments) = (
        Budget::for_triangles(file.path),
        Budget::for_attachments(file.path),
    );
    for index in order {
        let own = &root.nodes[index];
        let name = own
            .name
            .clone()
            .filter(|name| !name.is_empty())
            .map_or(Name::MadeUp(format!("node_{index}")), Name::Written);
        let parent = parents[index]
            .and_then(|parent| ids.get(&parent).copied())
            .filter(|&parent| parent < nodes.len());
        let mut node = FileNode::new(name, parent.or(top), rest(own));
        if let Some(mesh) = own.mesh {
            node.surfaces = meshes.surfaces(mesh, file)?;
            node.morphs = morphs(document, own, mesh);
            if let Some(index) = own.skin {
                if let Entry::Vacant(new) = skins.entry(index) {
                    new.insert(skin(root.get(index), &data, &ids, file)?);
                }
                node.skin = Some(skins[&index].clone());
            }
            triangles.spend(
                node.surfaces
                    .iter()
                    .map(|surface| surface.mesh.triangles.len())
                    .sum(),
            )?;
            attachments.spend(node.attachments())?;
        }
        nodes.push(node);
    }
    for index in bones(document) {
        ids.get(&index)
            .into_iter()
            .for_each(|&id| nodes[id].is_bone = true);
    }
    Ok(Character {
        animations: animations::read(document, &data, &ids, &nodes, file)?,
        nodes,
        up: Direction::Y,
        // VRM faced the other way until its version 1.
        front: if document.json["extensions"].get("VRM").is_some() {
            Direction::NegZ
        } else {
            Direction::Z
        },
        meters_per_unit: 1.0,
        taken_names: Vec::new(),
    })
}

fn rest(node: &json::Node) -> Rest {
    let rotation = node
        .rotation
        .and_then(|rotation| DVec4::from(rotation.0.map(f64::from)).try_normalize());
    let parts = Trs {
        translation: Vec3::from(node.translation.unwrap_or_default()).as_dvec3(),
        rotation: rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        scale: node
            .scale
            .map_or(DVec3::ONE, |scale| Vec3::from(scale).as_dvec3()),
    };
    node.matrix.as_ref().map_or(Rest::Parts(parts), |matrix| {
        Rest::Matrix(Mat4::from_cols_array(matrix))
    })
}

/// The parent of each node, after checking that they make trees.
fn parents(document: &Document<'_>, file: &MeshFile<'_>) -> Result<Vec<Option<usize>>, Diagnostic> {
    let nodes = &document.root.nodes;
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for child in node.children.iter().flatten().map(Index::value) {
            let parent = parents
                .get_mut(child)
                .ok_or_else(|| file.broken(NO_SUCH_NODE))?;
            if parent.replace(index).is_some() {
                return Err(file.broken(format!("node {child} has more than one parent")));
            }
        }
    }
    match (0..nodes.len()).find(|&node| ancestors(node, &parents).nth(MAX_DEPTH).is_some()) {
        Some(node) => Err(file.broken(format!(
            "the parents of node {node} form a cycle, or exceed the depth limit of 1,024"
        ))),
        None => Ok(parents),
    }
}

fn ancestors(node: usize, parents: &[Option<usize>]) -> impl Iterator<Item = usize> {
    std::iter::successors(parents[node], |&above| parents[above])
}

/// The nodes of the scene, and then any other trees that its skins need. `None` if one does not exist.
fn depth_first(document: &Document<'_>, parents: &[Option<usize>]) -> Option<Vec<usize>> {
    let root = &document.root;
    let mut tops = document
        .scene_roots()
        .unwrap_or_else(|| (0..parents.len()).collect());
    let listed: HashSet<usize> = tops.iter().copied().collect();
    if tops.iter().any(|&top| top >= parents.len()) {
        return None;
    }
    // Some exporters list every node in the scene, and not only the roots.
    tops.retain(|&top| !ancestors(top, parents).any(|above| listed.contains(&above)));

    let (mut order, mut seen, mut seen_skins) = (Vec::new(), HashSet::new(), HashSet::new());
    let mut next = 0;
    while let Some(&top) = tops.get(next) {
        next += 1;
        let mut waiting = vec![top];
        while let Some(index) = waiting.pop() {
            if !seen.insert(index) {
                continue;
            }
            order.push(index);
            let node = &root.nodes[index];
            waiting.extend(node.children.iter().flatten().rev().map(Index::value));
            let skin = node
                .skin
                .filter(|&skin| seen_skins.insert(skin))
                .and_then(|skin| root.get(skin));
            for joint in skin.iter().flat_map(|skin| &skin.joints).map(Index::value) {
                parents.get(joint)?;
                let path = || std::iter::once(joint).chain(ancestors(joint, parents));
                tops.extend(
                    path()
                        .last()
                        .filter(|_| !path().any(|above| listed.contains(&above))),
                );
            }
        }
    }
    Some(order)
}

/// The nodes that are in any skin, or that VRM calls bones.
fn bones(document: &Document<'_>) -> impl Iterator<Item = usize> {
    let humanoid = ["VRMC_vrm", "VRMC_vrm_animation"]
        .map(|name| document.json["extensions"][name]["humanoid"]["humanBones"].as_object());
    let named = humanoid
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|(_, bone)| Some(bone["node"].as_u64()? as usize));
    document
        .root
        .skins
        .iter()
        .flat_map(|skin| &skin.joints)
        .map(Index::value)
        .chain(named)
}

fn skin(
    skin: Option<&json::Skin>,
    data: &Data<'_>,
    ids: &HashMap<usize, usize>,
    file: &MeshFile<'_>,
) -> Result<Skin, Diagnostic> {
    let skin = skin.ok_or_else(|| file.broken("it names a skin that does not exist"))?;
    let joints: Arc<[NodeId]> = skin
        .joints
        .iter()
        .map(|joint| NodeId::at(ids[&joint.value()]))
        .collect();
    let inverse_binds = match skin
        .inverse_bind_matrices
        .map(|accessor| data.numbers(accessor))
        .transpose()?
    {
        None => vec![Mat4::IDENTITY; joints.len()],
        Some(numbers) if numbers.width == 16 && numbers.len() >= joints.len() => numbers
            .vectors([0.0; 16])
            .iter()
            .take(joints.len())
            .map(Mat4::from_cols_array)
            .collect(),
        Some(_) => return Err(file.broken("a skin has fewer inverse bind matrices than joints")),
    };
    Ok(Skin {
        joints,
        inverse_binds: inverse_binds.into(),
    })
}

/// The name and the rest weight of each morph target of the `node`'s mesh.
fn morphs(
    document: &Document<'_>,
    node: &json::Node,
    index: Index<json::Mesh>,
) -> Vec<(String, f32)> {
    let Some(mesh) = document.root.get(index) else {
        return Vec::new();
    };
    let count = mesh
        .primitives
        .iter()
        .flat_map(|primitive| &primitive.targets)
        .map(Vec::len)
        .max();
    let (json, weights) = (
        &document.json["meshes"][index.value()],
        node.weights.as_ref().or(mesh.weights.as_ref()),
    );
    let morph = |target: usize| {
        let name = [json, &json["primitives"][0]]
            .into_iter()
            .find_map(|owner| owner["extras"]["targetNames"][target].as_str());
        let name = name
            .filter(|name| !name.is_empty())
            .map_or_else(|| format!("morph_{target}"), str::to_owned);
        (
            name,
            weights
                .and_then(|weights| weights.get(target).copied())
                .unwrap_or(0.0),
        )
    };
    (0..count.unwrap_or(0)).map(morph).collect()
}
