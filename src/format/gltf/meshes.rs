//! Reads the triangles of a mesh, with all that its vertices have.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index};
use serde_json::Value;

use super::data::{Data, Numbers};
use super::document::Document;
use super::draco;
use super::materials::{self, Paint};
use crate::file::Diagnostic;
use crate::format::budget::Budget;
use crate::format::material::linear_color;
use crate::format::mesh::MeshFile;
use crate::shape::{
    CREASE_DEGREES, Color, Displacement, Face, Influence, Material, Mesh, PerVertex, Surface,
};

pub(super) struct Meshes<'a> {
    document: &'a Document<'a>,
    data: &'a Data<'a>,
    /// A still mesh has no skin or morph targets, and its normals are computed, as any mesh file's are.
    is_character: bool,
    paints: Vec<Paint>,
    known: HashMap<usize, Vec<Surface>>,
    triangles: Budget,
    displacements: Budget,
}

/// The attributes of one primitive's vertices.
struct Attributes<'a> {
    primitive: &'a Primitive,
    data: &'a Data<'a>,
    unpacked: HashMap<usize, Numbers>,
}

impl Attributes<'_> {
    fn take(&mut self, semantic: Semantic) -> Result<Option<Numbers>, Diagnostic> {
        let read = |&accessor: &Index<Accessor>| {
            self.unpacked
                .remove(&accessor.value())
                .map_or_else(|| self.data.numbers(accessor), Ok)
        };
        self.primitive
            .attributes
            .get(&Valid(semantic))
            .map(read)
            .transpose()
    }

    /// An attribute that a mesh can do without. It is left out unless it has a vector for each of `count` vertices.
    fn optional<const N: usize, V: From<[f32; N]>>(
        &mut self,
        semantic: Semantic,
        count: usize,
        file: &mut MeshFile<'_>,
    ) -> Result<Vec<V>, Diagnostic> {
        Ok(match self.take(semantic.clone())? {
            Some(numbers) if numbers.len() == count => numbers.vectors([1.0; N]),
            Some(_) => {
                file.warn(
                    &format!(
                        "a mesh has another number of {} than of vertices",
                        semantic.to_string()
                    ),
                    "it is drawn without them",
                );
                Vec::new()
            }
            None => Vec::new(),
        })
    }

    fn influences(&mut self, count: usize) -> Result<PerVertex<Influence>, Diagnostic> {
        let (mut sets, mut influences) = (Vec::new(), PerVertex::default());
        while let Some(joints) = self.take(Semantic::Joints(sets.len() as u32))? {
            let weights = self.take(Semantic::Weights(sets.len() as u32))?;
            let weights = weights.filter(|weights| weights.len() == count && joints.len() == count);
            sets.push((joints, weights.ok_or_else(|| self.data.broken())?));
        }
        for vertex in (0..count).filter(|_| !sets.is_empty()) {
            let pairs = sets
                .iter()
                .flat_map(|(joints, weights)| joints.item(vertex).iter().zip(weights.item(vertex)));
            influences.push_weights(pairs.map(|(&joint, &weight)| (joint as u32, weight as f32)));
        }
        Ok(influences)
    }
}

impl<'a> Meshes<'a> {
    pub(super) fn new(
        document: &'a Document<'a>,
        data: &'a Data<'a>,
        is_character: bool,
        file: &mut MeshFile<'_>,
    ) -> Result<Self, Diagnostic> {
        Ok(Self {
            document,
            data,
            is_character,
            paints: materials::read(document, data, is_character, file)?,
            known: HashMap::new(),
            triangles: Budget::for_triangles(file.path),
            displacements: Budget::for_displacements(file.path),
        })
    }

    /// A surface for each primitive of the mesh that has triangles.
    pub(super) fn surfaces(
        &mut self,
        index: Index<json::Mesh>,
        file: &mut MeshFile<'_>,
    ) -> Result<Vec<Surface>, Diagnostic> {
        if let Some(known) = self.known.get(&index.value()) {
            return Ok(known.clone());
        }
        let mut surfaces = Vec::new();
        let mesh = self.document.root.get(index).ok_or_else(|| {
            file.broken(format!("a node has the mesh {index}, which does not exist"))
        })?;
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let face = match primitive.mode {
                Valid(Mode::Triangles) => Face::Triangles,
                Valid(Mode::TriangleFan) => Face::Fan,
                Valid(Mode::TriangleStrip) => Face::Strip,
                _ => continue,
            };
            let paint = primitive
                .material
                .and_then(|material| self.paints.get(material.value()));
            let json = &self.document.json["meshes"][index.value()]["primitives"][number];
            surfaces.extend(self.surface(primitive, json, face, paint, file)?);
        }
        self.known.insert(index.value(), surfaces.clone());
        Ok(surfaces)
    }

    /// The material for a mesh, with its vertex colours. A still mesh gives them up for their mean.
    fn material(&self, mesh: &mut Mesh, paint: Option<&Paint>) -> Option<Arc<Material>> {
        let material = paint.map(|paint| Arc::clone(&paint.material));
        if mesh.colors.is_empty() {
            return material;
        }
        let mut material = material.map_or(Color::WHITE.into(), Arc::unwrap_or_clone);
        if self.is_character {
            material.uses_vertex_colors = true;
        } else {
            let colors = std::mem::take(&mut mesh.colors);
            let sum: DVec3 = colors.iter().map(|color| color.truncate().as_dvec3()).sum();
            material.color =
                linear_color(material.color.to_linear() * (sum / colors.len() as f64).as_vec3());
        }
        Some(Arc::new(material))
    }

    /// The surface of a primitive, unless it has no positions.
    fn surface(
        &self,
        primitive: &Primitive,
        json: &Value,
        face: Face,
        paint: Option<&Paint>,
        file: &mut MeshFile<'_>,
    ) -> Result<Option<Surface>, Diagnostic> {
        let (unpacked_triangles, unpacked) = draco::unpack(json, self.data, file)?
            .map(|own| (own.triangles, own.accessors))
            .unzip();
        let mut attributes = Attributes {
            primitive,
            data: self.data,
            unpacked: unpacked.unwrap_or_default(),
        };
        let Some(positions) = attributes.take(Semantic::Positions)? else {
            return Ok(None);
        };
        let count = positions.len();
        let triangles =
            unpacked_triangles.map_or_else(|| self.triangles(primitive, face, count), Ok)?;
        self.triangles.spend(triangles.len())?;
        let uvs: Vec<Vec2> = attributes.optional(
            Semantic::TexCoords(paint.map_or(0, |paint| paint.uv_set)),
            count,
            file,
        )?;
        let mut mesh = Mesh {
            positions: positions.vectors([0.0; 3]),
            uvs: uvs
                .into_iter()
                .map(|uv| paint.map_or(uv, |paint| paint.uv_transform.transform_point2(uv)))
                .collect(),
            colors: attributes.optional(Semantic::Colors(0), count, file)?,
            triangles,
            ..Mesh::default()
        };
        if self.is_character {
            mesh.normals = attributes.optional(Semantic::Normals, count, file)?;
            mesh.influences = attributes.influences(count)?;
            mesh.displacements = self.displacements(primitive, &mesh)?;
        }
        let material = self.material(&mut mesh, paint);
        // glTF shades a mesh that has no normals flat.
        let checked = mesh.checked(if self.is_character {
            0.0
        } else {
            CREASE_DEGREES
        });
        let mesh = checked.map_err(|_| self.data.broken())?;
        Ok(Some(Surface::new(mesh, material)))
    }

    fn triangles(
        &self,
        primitive: &Primitive,
        face: Face,
        vertices: usize,
    ) -> Result<Vec<[u32; 3]>, Diagnostic> {
        let indices = primitive
            .indices
            .map(|indices| self.data.numbers(indices))
            .transpose()?;
        let vertex = |corner: usize| {
            indices
                .as_ref()
                .map_or(corner as u32, |indices| indices.item(corner)[0] as u32)
        };
        let corners: Vec<u32> = face
            .corners(indices.as_ref().map_or(vertices, Numbers::len))
            .map(vertex)
            .collect();
        Ok(corners.as_chunks().0.to_vec())
    }

    /// What the morph targets do to the vertices that `mesh` uses. Its primitives often share all of them.
    fn displacements(
        &self,
        primitive: &Primitive,
        mesh: &Mesh,
    ) -> Result<PerVertex<Displacement>, Diagnostic> {
        let (count, mut pairs) = (mesh.positions.len(), Vec::new());
        let Some(targets) = &primitive.targets else {
            return Ok(PerVertex::default());
        };
        let mut used = mesh.triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let read = |accessor: Option<Index<Accessor>>| match accessor
            .map(|accessor| self.data.numbers(accessor))
            .transpose()?
        {
            Some(numbers) if numbers.len() != count => Err(self.data.broken()),
            numbers => {
                Ok(numbers.map_or(Vec::new(), |numbers| numbers.vectors::<3, Vec3>([0.0; 3])))
            }
        };
        for (own, target) in targets.iter().zip(0..) {
            let (positions, normals, before) =
                (read(own.positions)?, read(own.normals)?, pairs.len());
            if positions.is_empty() && normals.is_empty() {
                continue;
            }
            for &vertex in &used {
                let [position, normal] = [&positions, &normals]
                    .map(|all| all.get(vertex as usize).copied().unwrap_or_default());
                if position != Vec3::ZERO || normal != Vec3::ZERO {
                    pairs.push((
                        vertex,
                        Displacement {
                            target,
                            position,
                            normal,
                        },
                    ));
                }
            }
            self.displacements.spend(pairs.len() - before)?;
        }
        Ok(PerVertex::from_pairs(count, pairs))
    }
}
