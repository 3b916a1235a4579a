//! Writes skins: a character's own, and one for the body of a capture.
//!
//! Other programs make a skeleton only of the nodes that are in a skin. So a capture's shapes are joined
//! into one mesh, in which each vertex has all its weight on one joint.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Mat4};
use indexmap::IndexMap;
use serde_json::json;

use super::document::{GlbBuilder, Purpose};
use super::meshes::transformed_normals;
use crate::figure::{Figure, Node, NodeId, Pose};
use crate::file::WriteError;
use crate::shape::{Material, Mesh, Shape, Surface, mirrors};

/// glTF numbers the joints of a skin in 16 bits.
const MAX_JOINTS: usize = 1 << 16;

/// The glTF node of each joint, with its inverse bind matrix.
pub(super) type Joints = Vec<(usize, Mat4)>;

#[derive(Default)]
pub(super) struct Skins {
    /// The index of each skin, by its nodes and the bits of its matrices.
    known: HashMap<(Vec<usize>, Vec<u32>), usize>,
}

impl Skins {
    pub(super) fn add(
        &mut self,
        document: &mut GlbBuilder,
        joints: &Joints,
    ) -> Result<usize, WriteError> {
        if joints.len() > MAX_JOINTS {
            return Err(WriteError::refused(
                "a skin exceeds glTF's limit of 65,536 joints",
                "split it",
            ));
        }
        // An inverse may be a little off in its last row, which must be exact.
        let numbers: Vec<f32> = joints
            .iter()
            .flat_map(|&(_, matrix)| Mat4::from(Affine3A::from_mat4(matrix)).to_cols_array())
            .collect();
        let key = (
            joints.iter().map(|&(node, _)| node).collect(),
            bytemuck::cast_slice(&numbers).to_vec(),
        );
        if !self.known.contains_key(&key) {
            let skin = json!({ "joints": key.0, "inverseBindMatrices": document.floats(&numbers, 16, Purpose::Other)? });
            self.known.insert(key.clone(), document.add("skins", skin));
        }
        Ok(self.known[&key])
    }
}

/// The joints of the skin of `node`, if it has one. The node itself comes last if some vertex has no weights.
pub(super) fn own_joints(node: &Node, shapes: &[Shape]) -> Option<Joints> {
    let skin = node.skin.as_ref()?;
    let mut meshes = shapes.iter().flat_map(Shape::meshes);
    let has_loose_vertex = meshes.any(|(mesh, ..)| {
        (0..mesh.positions.len()).any(|vertex| mesh.influences.of(vertex).is_empty())
    });
    let joints = skin
        .joints
        .iter()
        .map(|joint| joint.index())
        .zip(skin.inverse_binds.iter().copied());
    Some(
        joints
            .chain(has_loose_vertex.then_some((node.id().index(), Mat4::IDENTITY)))
            .collect(),
    )
}

/// Whether the joints of some skin are not all in one tree, which glTF asks for.
pub(super) fn any_spans_trees(figure: &Figure) -> bool {
    let spans_trees = |joints: Joints| {
        let mut roots = joints
            .into_iter()
            .map(|(joint, _)| figure.path_to_root(NodeId::at(joint)).last());
        roots
            .next()
            .is_some_and(|first| roots.any(|root| root != first))
    };
    figure
        .nodes()
        .iter()
        .filter_map(|node| own_joints(node, node.shapes()))
        .any(spans_trees)
}

/// The body of one capture, as it is collected node by node.
pub(super) struct Body {
    pub(super) top: NodeId,
    pub(super) joints: Joints,
    /// Each mesh, with its material, its joint's index, and its matrix at rest.
    parts: Vec<(Arc<Mesh>, Arc<Material>, u32, Mat4)>,
}

/// The bodies of a figure's captures.
pub(super) struct Bodies {
    pub(super) all: Vec<Body>,
    /// For each node of a body: the index of that body, and the node's matrix at rest on the body's parent.
    places: HashMap<NodeId, (usize, Mat4)>,
}

impl Bodies {
    pub(super) fn of(rest: &Pose) -> Self {
        let (figure, local) = (rest.figure(), rest.local_matrices());
        let is_top = |node: &&Node| {
            figure.is_stated_performer(node.id())
                && !node
                    .parent()
                    .is_some_and(|parent| figure.is_stated_performer(parent))
        };
        let mut bodies = Self {
            all: Vec::new(),
            places: HashMap::new(),
        };
        for top in figure.nodes().iter().filter(is_top) {
            let mut places = HashMap::<NodeId, (usize, Mat4)>::new();
            for node in figure.subtree(top.id()) {
                let above = figure[node].parent().and_then(|parent| places.get(&parent));
                places.insert(
                    node,
                    (
                        bodies.all.len(),
                        above.map_or(Mat4::IDENTITY, |above| above.1) * local[node.index()],
                    ),
                );
            }
            let any = |test: fn(&Node) -> bool| places.keys().any(|&node| test(&figure[node]));
            let is_bare = any(|node| node.channels().len() > 0)
                && !any(|node| node.is_deformed() || node.moves_skin);
            if is_bare
                && 2 * places.len() <= MAX_JOINTS
                && places
                    .values()
                    .all(|(_, matrix)| matrix.inverse().is_finite())
            {
                bodies.all.push(Body {
                    top: top.id(),
                    joints: Vec::new(),
                    parts: Vec::new(),
                });
                bodies.places.extend(places);
            }
        }
        bodies
    }

    /// If `node` is in a body, makes the glTF node `joint` a joint of it that carries `shapes`, and returns
    /// true. `joint_to_node` places it at rest.
    pub(super) fn take(
        &mut self,
        node: NodeId,
        joint: usize,
        joint_to_node: Mat4,
        shapes: &[Shape],
    ) -> bool {
        let Some(&(body, node_to_body)) = self.places.get(&node) else {
            return false;
        };
        let (Body { joints, parts, .. }, bind) =
            (&mut self.all[body], node_to_body * joint_to_node);
        let meshes = shapes.iter().flat_map(Shape::shared_meshes);
        parts.extend(meshes.map(|(mesh, material, matrix)| {
            (
                Arc::clone(mesh),
                Arc::clone(material),
                joints.len() as u32,
                bind * matrix,
            )
        }));
        joints.push((joint, bind.inverse()));
        true
    }
}

impl Body {
    /// What is equal for two bodies that have the same mesh, as those of a crowd do.
    pub(super) fn key(&self) -> Vec<(usize, usize, u32, [u32; 16])> {
        let key = |(mesh, material, joint, matrix): &(Arc<Mesh>, Arc<Material>, u32, Mat4)| {
            (
                Arc::as_ptr(mesh).addr(),
                Arc::as_ptr(material).addr(),
                *joint,
                matrix.to_cols_array().map(f32::to_bits),
            )
        };
        self.parts.iter().map(key).collect()
    }

    /// Its parts, joined into one mesh for each material.
    pub(super) fn shape(&self) -> Shape {
        let mut joined = IndexMap::<String, (Mesh, &Arc<Material>)>::new();
        for (mesh, material, joint, matrix) in &self.parts {
            let is_plain = !material.has_textures() && !material.uses_vertex_colors;
            let key = if is_plain {
                format!("{material:?}")
            } else {
                joined.len().to_string()
            };
            let (whole, _) = joined.entry(key).or_insert((Mesh::default(), material));
            let (first, order) = (
                whole.positions.len() as u32,
                if mirrors(*matrix) {
                    [0, 2, 1]
                } else {
                    [0, 1, 2]
                },
            );
            whole.triangles.extend(
                mesh.triangles
                    .iter()
                    .map(|corners| order.map(|corner| first + corners[corner])),
            );
            whole.positions.extend(
                mesh.positions
                    .iter()
                    .map(|&position| matrix.transform_point3(position)),
            );
            whole.normals.extend(transformed_normals(mesh, *matrix));
            mesh.positions
                .iter()
                .for_each(|_| whole.influences.push_weights([(*joint, 1.0)]));
            if !is_plain {
                (whole.uvs, whole.colors) = (mesh.uvs.clone(), mesh.colors.clone());
            }
        }
        Shape::from_surfaces(Vec::from_iter(
            joined
                .into_values()
                .map(|(mesh, material)| Surface::new(mesh, Some(Arc::clone(material)))),
        ))
    }
}
