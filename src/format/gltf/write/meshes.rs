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
use crate::shape::{Mesh, Shape};

/// The cache key of one of a mesh's arrays. Matrices are kept as bits so that they can be hashed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Array {
    Positions([u32; 16]),
    Normals([u32; 16], Side),
    Uvs,
    Triangles { reversed: bool },
}

#[derive(Default)]
pub(super) struct Meshes {
    accessors: HashMap<(*const Mesh, Array), usize>,
    /// The index of each mesh, keyed by the JSON text of its primitives.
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
    ) -> Result<Option<usize>, WriteError> {
        let mut primitives = Vec::new();
        let surfaces = shapes.iter().flat_map(|shape| shape.shared_meshes());
        for (mesh, material, mesh_to_node) in surfaces.filter(|(m, ..)| !m.triangles.is_empty()) {
            let is_textured = material.texture.is_some() && !mesh.uvs.is_empty();
            for &side in Side::all_of(material) {
                let mut primitive =
                    self.primitive(document, mesh, mesh_to_node, side, is_textured)?;
                let material = self.materials.add(document, material, side, is_textured)?;
                primitive["material"] = material.into();
                primitives.push(primitive);
            }
        }
        if primitives.is_empty() {
            return Ok(None);
        }
        let primitives = Value::from(primitives);
        let index = self.known.entry(primitives.to_string()).or_insert_with(|| {
            // three.js names primitives `MESH_1`, `MESH_2`..., which without a suffix could clash
            // with nodes.
            let name = format!("{name}_mesh");
            let mesh = json!({ "name": name, "primitives": primitives });
            document.add("meshes", mesh)
        });
        Ok(Some(*index))
    }

    fn primitive(
        &mut self,
        document: &mut GlbBuilder,
        mesh: &Arc<Mesh>,
        mesh_to_node: Mat4,
        side: Side,
        is_textured: bool,
    ) -> Result<Value, WriteError> {
        let mut accessor = |array| -> Result<usize, WriteError> {
            Ok(match self.accessors.entry((Arc::as_ptr(mesh), array)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(add_array(document, mesh, mesh_to_node, array)?),
            })
        };
        let bits = mesh_to_node.to_cols_array().map(f32::to_bits);
        let reversed = mirrors(mesh_to_node) != (side == Side::Back);
        let mut primitive = json!({
            "attributes": {
                "POSITION": accessor(Array::Positions(bits))?,
                "NORMAL": accessor(Array::Normals(bits, side))?,
            },
            "indices": accessor(Array::Triangles { reversed })?,
        });
        if is_textured {
            primitive["attributes"]["TEXCOORD_0"] = accessor(Array::Uvs)?.into();
        }
        Ok(primitive)
    }
}

fn mirrors(matrix: Mat4) -> bool {
    DMat3::from_mat4(matrix.as_dmat4()).determinant() < 0.0
}

fn add_array(
    document: &mut GlbBuilder,
    mesh: &Mesh,
    mesh_to_node: Mat4,
    array: Array,
) -> Result<usize, WriteError> {
    let vectors: Vec<Vec3> = match array {
        Array::Positions(_) => (mesh.positions.iter())
            .map(|&position| mesh_to_node.transform_point3(position))
            .collect(),
        Array::Normals(_, side) => normals(mesh, mesh_to_node, side),
        Array::Uvs => {
            return document.floats(bytemuck::cast_slice(&mesh.uvs), 2, Purpose::Vertices);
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
fn normals(mesh: &Mesh, mesh_to_node: Mat4, side: Side) -> Vec<Vec3> {
    let linear = DMat3::from_mat4(mesh_to_node.as_dmat4());
    let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
    let is_inward = mirrors(mesh_to_node) != (side == Side::Back);
    let sign = if is_inward { -1.0 } else { 1.0 };
    let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * sign;
    let transformed = |normal: &Vec3| (cofactors * normal.as_dvec3()).normalize_or(glam::DVec3::Y);
    mesh.normals
        .iter()
        .map(|n| transformed(n).as_vec3())
        .collect()
}
