//! Code shared by the readers of characters, glTF and FBX. Both have a tree of nodes, each of which is
//! translation × rotation × scale, and keyframes that replace any of the three.

mod joint;

use std::path::Path;

use glam::Mat4;

use joint::Joint;

use super::capture;
use crate::clip::{Clip, Entry, Keyframes};
use crate::figure::{
    Channel, Direction, Figure, FigureBuilder, FigureKind, Node, NodeBuilder, NodeId, Skin, Trs,
    UniqueNames,
};
use crate::file::Diagnostic;
use crate::scene::{ClipId, Scene};
use crate::shape::{Shape, Surface};

pub(super) struct Character {
    /// Depth first. A node's index here is its id in the figure.
    pub(super) nodes: Vec<FileNode>,
    pub(super) animations: Vec<Animation>,
    pub(super) up: Direction,
    pub(super) front: Direction,
    pub(super) meters_per_unit: f64,
    /// Names that no node or clip may have.
    pub(super) taken_names: Vec<String>,
}

pub(super) enum Name {
    /// As the file has it.
    Written(String),
    MadeUp(String),
    /// One of the [taken names](Character::taken_names), for the node that it was kept for.
    Reserved(String),
}

pub(super) struct FileNode {
    pub(super) name: Name,
    pub(super) parent: Option<usize>,
    pub(super) rest: Rest,
    /// Whether the file calls it a bone, even if no skin or animation uses it.
    pub(super) is_bone: bool,
    pub(super) is_hidden: bool,
    pub(super) surfaces: Vec<Surface>,
    pub(super) skin: Option<Skin>,
    /// The name and the rest weight of each morph target of its surfaces.
    pub(super) morphs: Vec<(String, f32)>,
}

/// A node's local matrix when nothing moves it.
#[derive(Clone, Copy)]
pub(super) enum Rest {
    Parts(Trs),
    Matrix(Mat4),
}

pub(super) struct Animation {
    pub(super) name: Name,
    pub(super) fps: f64,
    pub(super) tracks: Vec<Track>,
}

/// Keyframes that replace one property of one node.
pub(super) struct Track {
    pub(super) node: usize,
    pub(super) property: Property,
    pub(super) keyframes: Keyframes,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Property {
    Translation,
    /// Quaternions, with w last.
    Rotation,
    Scale,
    /// One weight for each of the node's morphs.
    Weights,
}

impl Name {
    fn unique_among(&self, names: &mut UniqueNames<'_>) -> String {
        match self {
            Self::Written(name) => names.written(name),
            Self::MadeUp(name) => names.made_up(name.clone()),
            Self::Reserved(name) => name.clone(),
        }
    }
}

impl FileNode {
    pub(super) fn new(name: Name, parent: Option<usize>, rest: Rest) -> Self {
        Self {
            name,
            parent,
            rest,
            is_bone: false,
            is_hidden: false,
            surfaces: Vec::new(),
            skin: None,
            morphs: Vec::new(),
        }
    }

    /// How many meshes, joints of its skin and morph targets it has.
    pub(super) fn attachments(&self) -> usize {
        self.surfaces.len()
            + self.morphs.len()
            + self.skin.as_ref().map_or(0, |skin| skin.joints.len())
    }

    fn builder(&self, name: &str, joint: Option<&Joint>) -> NodeBuilder {
        let mut node = match (joint, self.rest) {
            (Some(joint), _) => joint.builder(name),
            (None, Rest::Parts(parts)) => parts.calls().fold(Node::part(name), NodeBuilder::place),
            (None, Rest::Matrix(matrix)) => Node::part(name).multiply(matrix),
        };
        node = self
            .parent
            .map(NodeId::at)
            .into_iter()
            .fold(node, NodeBuilder::parent);
        // A dot would make `node.morph` ambiguous.
        let mut names = UniqueNames::reserving(Channel::STANDARD);
        for (name, weight) in &self.morphs {
            node = node.channel(
                Channel::morph(names.made_up(name.replace('.', "_"))).with_rest((*weight).into()),
            );
        }
        let surfaces: Vec<Surface> = self
            .surfaces
            .iter()
            .filter(|surface| !surface.mesh.triangles.is_empty())
            .cloned()
            .collect();
        if !surfaces.is_empty() {
            node = self.skin.clone().into_iter().fold(
                node.shape(Shape::from_surfaces(surfaces)),
                NodeBuilder::skin,
            );
        }
        if self.is_hidden { node.hidden() } else { node }
    }
}

impl Character {
    pub(super) fn into_scene(self, path: &Path) -> Result<Scene, Diagnostic> {
        let joints = Joint::all_of(&self);
        let names = self.unique_names(self.nodes.iter().map(|node| &node.name));
        let nodes: Vec<NodeBuilder> = self
            .nodes
            .iter()
            .zip(&names)
            .zip(&joints)
            .map(|((node, name), joint)| node.builder(name, joint.as_ref()))
            .collect();
        let figure = FigureBuilder::of(nodes.iter().cloned())
            .build()
            .map_err(|error| Diagnostic::new(path, error.cause, error.cure))?;
        let clips = self.clips(&joints, &figure, path)?;

        let has_shapes = figure.nodes().iter().any(|node| !node.shapes().is_empty());
        let has_bones = figure.nodes().iter().any(|node| {
            let is_joint = |id: NodeId| joints[id.index()].is_some();
            is_joint(node.id()) && figure.path_to_root(node.id()).skip(1).any(is_joint)
        });
        let figure = if has_bones && !has_shapes {
            capture::with_body(nodes, &figure, &clips, path)?
        } else if figure.has_skin() {
            figure.with_kind(FigureKind::Performer)
        } else {
            figure.with_kind(FigureKind::Drawing)
        };
        let mut figure = figure
            .with_up(self.up)
            .with_front(self.front)
            .with_meters_per_unit(Some(self.meters_per_unit));
        figure.exports_in_meters = true;
        let mut scene = capture::scene_of(figure, &clips);
        // Exporters often leave an empty take in front of the real one.
        if let Some(index) = self
            .animations
            .iter()
            .position(|animation| !animation.tracks.is_empty())
        {
            scene.play(ClipId(index));
        }
        Ok(scene)
    }

    fn unique_names<'a>(&'a self, all: impl Iterator<Item = &'a Name> + Clone) -> Vec<String> {
        let written = all.clone().filter_map(|name| {
            if let Name::Written(name) = name {
                Some(name)
            } else {
                None
            }
        });
        let mut names =
            UniqueNames::reserving(written.chain(&self.taken_names).map(String::as_str));
        self.taken_names
            .iter()
            .for_each(|name| _ = names.written(name));
        all.map(|name| name.unique_among(&mut names)).collect()
    }

    fn clips(
        &self,
        joints: &[Option<Joint>],
        figure: &Figure,
        path: &Path,
    ) -> Result<Vec<Clip>, Diagnostic> {
        let names = self.unique_names(self.animations.iter().map(|animation| &animation.name));
        let clip = |(animation, name): (&Animation, &String)| {
            let curves = joint::curves(&animation.tracks, joints, figure).map(Entry::Curve);
            let clip = curves.fold(Clip::builder(name).fps(animation.fps), |clip, curve| {
                clip.entry(curve)
            });
            clip.build(figure)
                .map_err(|error| Diagnostic::new(path, error.cause, error.cure))
        };
        self.animations.iter().zip(&names).map(clip).collect()
    }
}
