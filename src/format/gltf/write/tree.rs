//! Writes the nodes, with their meshes and skins.
//!
//! The figure's own nodes keep their indices, and helpers follow them. A node of several
//! [segments](Segment) gets a helper above it for each but the last. A shape that stretches to a moving
//! child is on a helper below its node. An extra root makes the figure Y-up and scales it, if need be.

use std::collections::{HashMap, HashSet};

use glam::{DQuat, DVec3, Mat4, Quat};
use serde_json::{Value, json};

use super::animation::{AnimatedNodes, Driver, PROPERTIES, numbers_of};
use super::bones;
use super::document::{self, GlbBuilder};
use super::meshes::{Deformers, Meshes};
use super::skins::{self, Bodies, Skins};
use crate::figure::{ChannelId, Figure, Node, Pose, Segment, Trs, UniqueNames};
use crate::file::WriteError;
use crate::format::writing::helper_names;
use crate::scene::Scene;

struct Tree<'a> {
    document: &'a mut GlbBuilder,
    pose: &'a Pose,
    rest: Pose,
    nodes: Vec<Value>,
    names: UniqueNames<'a>,
    animated: AnimatedNodes,
    meshes: Meshes,
    skins: Skins,
    bodies: Bodies,
}

/// Adds the nodes with their transforms in `pose`, and returns those that can move.
pub(super) fn add(
    document: &mut GlbBuilder,
    scene: &Scene,
    pose: &Pose,
    scale: f64,
) -> Result<AnimatedNodes, WriteError> {
    let (figure, local_matrices, varying) = (
        pose.figure(),
        pose.local_matrices(),
        bones::varying_channels(scene),
    );
    let rest = figure.rest_pose();
    let mut tree = Tree {
        document,
        pose,
        nodes: vec![Value::Null; figure.nodes().len()],
        names: helper_names(figure),
        animated: AnimatedNodes::default(),
        meshes: Meshes::default(),
        skins: Skins::default(),
        bodies: Bodies::of(&rest),
        rest,
    };
    // For each node of the figure: its outermost glTF node, which its parent lists, and its helpers.
    let (mut outermost, mut helpers) = (Vec::new(), Vec::new());
    for node in figure.nodes() {
        outermost.push(tree.add_segments(node, &local_matrices)?);
        helpers.push(tree.add_shapes(node, scene, &varying)?);
    }
    for (node, helpers) in figure.nodes().iter().zip(helpers) {
        let children: Vec<usize> = node
            .children()
            .iter()
            .map(|id| outermost[id.index()])
            .chain(helpers)
            .collect();
        if !children.is_empty() {
            tree.nodes[node.id().index()]["children"] = children.into();
        }
    }
    let mut roots: Vec<usize> = figure
        .roots()
        .iter()
        .map(|id| outermost[id.index()])
        .collect();
    let world = figure_to_gltf(figure, scale);
    if world != Trs::IDENTITY || roots.is_empty() || skins::any_spans_trees(figure) {
        roots = vec![tree.add_helper("world".to_owned(), world, &roots)?];
    }
    roots.extend(tree.add_bodies()?);
    for node in tree.nodes {
        tree.document.add("nodes", node);
    }
    tree.document.add("scenes", json!({ "nodes": roots }));
    Ok(tree.animated)
}

impl Tree<'_> {
    fn add_helper(
        &mut self,
        name: String,
        trs: Trs,
        children: &[usize],
    ) -> Result<usize, WriteError> {
        self.nodes
            .push(placed(&self.names.made_up(name), trs, children)?);
        Ok(self.nodes.len() - 1)
    }

    /// Returns the outermost of the glTF nodes that make up `node`.
    fn add_segments(&mut self, node: &Node, local_matrices: &[Mat4]) -> Result<usize, WriteError> {
        let (figure, mut outermost) = (self.pose.figure(), node.id().index());
        for (count, segment) in Segment::all_of(node, figure).into_iter().rev().enumerate() {
            let trs = segment.in_pose(self.pose, |node| local_matrices[node.index()]);
            if count == 0 {
                self.nodes[outermost] = placed(node.name(), trs, &[])?;
            } else {
                outermost =
                    self.add_helper(format!("{}_placement", node.name()), trs, &[outermost])?;
            }
            self.animated
                .add(outermost, Driver::Segment(segment), trs, figure);
        }
        Ok(outermost)
    }

    /// Returns the helpers that carry the shapes that stretch.
    fn add_shapes(
        &mut self,
        node: &Node,
        scene: &Scene,
        varying: &HashSet<ChannelId>,
    ) -> Result<Vec<usize>, WriteError> {
        let (figure, own, mut helpers) = (self.pose.figure(), node.id().index(), Vec::new());
        let (rigid, stretching) = bones::split(scene.visible_shapes(node), self.pose, varying);
        if !self.bodies.take(node.id(), own, Mat4::IDENTITY, &rigid) {
            let joints = skins::own_joints(node, &rigid);
            let weights: Vec<(ChannelId, f32)> = node
                .morphs()
                .map(|id| (id, self.pose.get(id) as f32))
                .collect();
            let deformers = Deformers {
                joints: joints.as_ref().map_or(0, Vec::len),
                morphs: weights
                    .iter()
                    .map(|&(id, weight)| (figure[id].name(), weight))
                    .collect(),
            };
            if let Some(mesh) = self
                .meshes
                .add(self.document, node.name(), &rigid, &deformers)?
            {
                self.nodes[own]["mesh"] = mesh.into();
                self.animated.add_morphs(own, weights);
                if let Some(joints) = joints {
                    self.nodes[own]["skin"] = self.skins.add(self.document, &joints)?.into();
                }
            }
        }
        for (bone, along_y) in stretching {
            let (name, trs, shapes) = (
                format!("{}_bone", bone.child),
                self.pose.bone_frame(&bone),
                [along_y],
            );
            let helper = self.add_helper(name.clone(), trs, &[])?;
            if !self.bodies.take(
                node.id(),
                helper,
                self.rest.bone_frame(&bone).matrix().as_affine3a().into(),
                &shapes,
            ) {
                self.nodes[helper]["mesh"] = self
                    .meshes
                    .add(self.document, &name, &shapes, &Deformers::default())?
                    .into();
            }
            self.animated.add(helper, Driver::Bone(bone), trs, figure);
            helpers.push(helper);
        }
        Ok(helpers)
    }

    /// Adds a root node with a skinned mesh for each capture, and returns them.
    fn add_bodies(&mut self) -> Result<Vec<usize>, WriteError> {
        let (bodies, mut known, mut roots) = (
            std::mem::take(&mut self.bodies.all),
            HashMap::new(),
            Vec::new(),
        );
        for body in &bodies {
            let (name, key) = (
                format!("{}_body", self.pose.figure()[body.top].name()),
                body.key(),
            );
            if !known.contains_key(&key) {
                let deformers = Deformers {
                    joints: body.joints.len(),
                    morphs: Vec::new(),
                };
                known.insert(
                    key.clone(),
                    self.meshes
                        .add(self.document, &name, &[body.shape()], &deformers)?,
                );
            }
            if let Some(mesh) = known[&key] {
                let node = self.add_helper(name, Trs::IDENTITY, &[])?;
                self.nodes[node]["mesh"] = mesh.into();
                self.nodes[node]["skin"] = self.skins.add(self.document, &body.joints)?.into();
                roots.push(node);
            }
        }
        Ok(roots)
    }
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
