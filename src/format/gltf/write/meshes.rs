//! A node's shapes as one glTF mesh.
//!
//! Each shape's size and place are worked into its vertices, so no viewer meets a sheared,
//! mirrored or zero scale, and the named node carries the mesh itself. Equal shapes share bytes.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use glam::{DMat3, Mat4, Vec3};
use serde_json::{Value, json};

use super::document::{Document, Purpose};
use super::materials::{Materials, Side};
use crate::figure::Node;
use crate::file::WriteError;
use crate::shape::Mesh;

/// One of a mesh's arrays, as a node needs it. Matrices are kept as bits so that they hash.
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
    /// The index of each mesh, by the text of its primitives.
    known: HashMap<String, usize>,
    materials: Materials,
}

impl Meshes {
    /// Returns the index of the node's mesh, unless it has nothing to draw.
    pub(super) fn add(
        &mut self,
        document: &mut Document,
        node: &Node,
    ) -> Result<Option<usize>, WriteError> {
        let mut primitives = Vec::new();
        let surfaces = node.shapes().iter().flat_map(|shape| shape.shared_meshes());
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
            // three.js numbers a mesh's primitives after it, and `arm_2` may well be a node's name.
            let name = format!("{}_mesh", node.name());
            let mesh = json!({ "name": name, "primitives": primitives });
            document.add("meshes", mesh)
        });
        Ok(Some(*index))
    }

    fn primitive(
        &mut self,
        document: &mut Document,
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
    document: &mut Document,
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

/// By the matrix of cofactors, which unlike the inverse exists for a shape that is squashed flat.
fn normals(mesh: &Mesh, mesh_to_node: Mat4, side: Side) -> Vec<Vec3> {
    let linear = DMat3::from_mat4(mesh_to_node.as_dmat4());
    let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
    let is_inward = mirrors(mesh_to_node) != (side == Side::Back);
    let sign = if is_inward { -1.0 } else { 1.0 };
    let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * sign;
    let turned = |normal: &Vec3| (cofactors * normal.as_dvec3()).normalize_or(glam::DVec3::Y);
    mesh.normals.iter().map(|n| turned(n).as_vec3()).collect()
}
