//! A node's shapes as one glTF mesh.
//!
//! Each shape's transform is baked into its vertices, so no viewer has to handle a shear or a
//! negative or zero scale, and the named node carries the mesh itself. Equal shapes share data.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use glam::{DMat3, Mat4, Vec3};
use serde_json::{Value, json};

use super::document::{GlbBuilder, Purpose};
use super::materials::{MaterialCache, Side};

use crate::file::WriteError;
use crate::shape::{Displacement, Influence, Material, Mesh, Shape, mirrors};

/// The cache key of one of a mesh's arrays. Matrices are kept as bits so that they can be hashed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Array {
    Positions([u32; 16]),
    Normals([u32; 16], Side),
    Uvs,
    Colors,
    /// One set of four influences. A vertex that has none gets the last joint of the skin.
    Joints {
        set: usize,
        last: u32,
    },
    Weights {
        set: usize,
    },
    MovedPositions([u32; 16], u32),
    MovedNormals([u32; 16], u32),
    Triangles {
        reversed: bool,
    },
}

/// What deforms a mesh.
#[derive(Default)]
pub(super) struct Deformers<'a> {
    /// How many joints its skin has, or 0.
    pub(super) joints: usize,
    /// The name and the weight of each morph target.
    pub(super) morphs: Vec<(&'a str, f32)>,
}

#[derive(Default)]
pub(super) struct Meshes {
    /// Holding each mesh keeps its address from being used again.
    accessors: HashMap<(*const Mesh, Array), (usize, Arc<Mesh>)>,
    /// The index of each mesh, keyed by its JSON text without its name.
    known: HashMap<String, usize>,
    materials: MaterialCache,
}

impl Meshes {
    /// Returns the index of the mesh for the `shapes` of the node `name`, unless it has nothing to draw.
    pub(super) fn add(
        &mut self,
        document: &mut GlbBuilder,
        name: &str,
        shapes: &[Shape],
        deformers: &Deformers<'_>,
    ) -> Result<Option<usize>, WriteError> {
        let mut primitives = Vec::new();
        let surfaces = shapes.iter().flat_map(|shape| shape.shared_meshes());
        for (mesh, material, mesh_to_node) in surfaces.filter(|(m, ..)| !m.triangles.is_empty()) {
            for &side in Side::all_of(material) {
                let mut primitive =
                    self.primitive(document, (mesh, material, mesh_to_node), side, deformers)?;
                primitive["material"] = self
                    .materials
                    .add(document, material, side, !mesh.uvs.is_empty())?
                    .into();
                primitives.push(primitive);
            }
        }
        if primitives.is_empty() {
            return Ok(None);
        }
        let mut mesh = json!({ "primitives": primitives });
        if !deformers.morphs.is_empty() {
            let (names, weights): (Vec<&str>, Vec<f32>) = deformers.morphs.iter().copied().unzip();
            (mesh["weights"], mesh["extras"]) = (weights.into(), json!({ "targetNames": names }));
        }
        let index = self.known.entry(mesh.to_string()).or_insert_with(|| {
            // three.js names primitives `MESH_1`, `MESH_2`..., which without a suffix could clash
            // with nodes.
            mesh["name"] = format!("{name}_mesh").into();
            document.add("meshes", mesh)
        });
        Ok(Some(*index))
    }

    fn primitive(
        &mut self,
        document: &mut GlbBuilder,
        (mesh, material, mesh_to_node): (&Arc<Mesh>, &Material, Mat4),
        side: Side,
        deformers: &Deformers<'_>,
    ) -> Result<Value, WriteError> {
        let mut accessor = |array| -> Result<Value, WriteError> {
            Ok(match self.accessors.entry((Arc::as_ptr(mesh), array)) {
                Entry::Occupied(known) => known.get().0,
                Entry::Vacant(new) => {
                    new.insert((
                        add_array(document, mesh, mesh_to_node, array)?,
                        Arc::clone(mesh),
                    ))
                    .0
                }
            }
            .into())
        };
        let bits = mesh_to_node.to_cols_array().map(f32::to_bits);
        let mut attributes = json!({ "POSITION": accessor(Array::Positions(bits))?, "NORMAL": accessor(Array::Normals(bits, side))? });
        if material.has_textures() && !mesh.uvs.is_empty() {
            attributes["TEXCOORD_0"] = accessor(Array::Uvs)?;
        }
        if material.uses_vertex_colors && !mesh.colors.is_empty() {
            attributes["COLOR_0"] = accessor(Array::Colors)?;
        }
        if let Some(last) = (deformers.joints as u32).checked_sub(1) {
            let most = (0..mesh.positions.len())
                .map(|vertex| mesh.influences.of(vertex).len())
                .fold(1, usize::max);
            for set in 0..most.div_ceil(4) {
                attributes[format!("JOINTS_{set}")] = accessor(Array::Joints { set, last })?;
                attributes[format!("WEIGHTS_{set}")] = accessor(Array::Weights { set })?;
            }
        }
        let reversed = mirrors(mesh_to_node) != (side == Side::Back);
        let mut primitive = json!({ "attributes": attributes, "indices": accessor(Array::Triangles { reversed })? });
        let moves_normals = side != Side::Back
            && mesh
                .displacements
                .all()
                .iter()
                .any(|by| by.normal != Vec3::ZERO);
        let mut targets = Vec::new();
        for target in 0..deformers.morphs.len() as u32 {
            targets.push(json!({ "POSITION": accessor(Array::MovedPositions(bits, target))? }));
            if moves_normals {
                targets[target as usize]["NORMAL"] = accessor(Array::MovedNormals(bits, target))?;
            }
        }
        if !targets.is_empty() {
            primitive["targets"] = targets.into();
        }
        Ok(primitive)
    }
}

fn add_array(
    document: &mut GlbBuilder,
    mesh: &Mesh,
    mesh_to_node: Mat4,
    array: Array,
) -> Result<usize, WriteError> {
    let vertices = 0..mesh.positions.len();
    // Only a reflection is ever baked into a mesh that has morph targets, so normals move as positions do.
    let moved = |target: u32, part: fn(&Displacement) -> Vec3| {
        let of_target = |vertex: usize| {
            mesh.displacements
                .of(vertex)
                .iter()
                .filter(|by| by.target == target)
                .map(part)
                .sum()
        };
        vertices
            .clone()
            .map(|vertex| mesh_to_node.transform_vector3(of_target(vertex)))
            .collect()
    };
    let influences = |set: usize, last: u32| {
        vertices.clone().flat_map(move |vertex| {
            let whole = [Influence {
                joint: last,
                weight: 1.0,
            }];
            let own = Some(mesh.influences.of(vertex))
                .filter(|own| !own.is_empty())
                .unwrap_or(&whole);
            [0, 1, 2, 3].map(|slot| {
                own.get(4 * set + slot).copied().unwrap_or(Influence {
                    joint: 0,
                    weight: 0.0,
                })
            })
        })
    };
    let vectors: Vec<Vec3> = match array {
        Array::Positions(_) => mesh
            .positions
            .iter()
            .map(|&position| mesh_to_node.transform_point3(position))
            .collect(),
        Array::Normals(_, Side::Back) => transformed_normals(mesh, mesh_to_node)
            .map(|normal| -normal)
            .collect(),
        Array::Normals(..) => transformed_normals(mesh, mesh_to_node).collect(),
        Array::MovedPositions(_, target) => moved(target, |by| by.position),
        Array::MovedNormals(_, target) => moved(target, |by| by.normal),
        Array::Uvs => {
            return document.floats(bytemuck::cast_slice(&mesh.uvs), 2, Purpose::Vertices);
        }
        Array::Colors => {
            return document.floats(bytemuck::cast_slice(&mesh.colors), 4, Purpose::Vertices);
        }
        Array::Joints { set, last } => {
            return document.joints(influences(set, last).map(|own| own.joint as u16));
        }
        Array::Weights { set } => {
            return document.floats(
                &Vec::from_iter(influences(set, 0).map(|own| own.weight)),
                4,
                Purpose::Vertices,
            );
        }
        Array::Triangles { reversed } => {
            let wound = |&[a, b, c]: &[u32; 3]| if reversed { [a, c, b] } else { [a, b, c] };
            return document.indices(&mesh.triangles.iter().flat_map(wound).collect::<Vec<_>>());
        }
    };
    document.floats(bytemuck::cast_slice(&vectors), 3, Purpose::Vertices)
}

/// Transforms normals by the cofactor matrix, which unlike the inverse transpose exists even for a
/// shape that is scaled flat.
pub(super) fn transformed_normals(mesh: &Mesh, mesh_to_node: Mat4) -> impl Iterator<Item = Vec3> {
    let linear = DMat3::from_mat4(mesh_to_node.as_dmat4());
    let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
    let sign = if mirrors(mesh_to_node) { -1.0 } else { 1.0 };
    let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * sign;
    mesh.normals.iter().map(move |normal| {
        (cofactors * normal.as_dvec3())
            .normalize_or(glam::DVec3::Y)
            .as_vec3()
    })
}
