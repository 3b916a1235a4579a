//! Reads a node's mesh, with its skin and its blend shapes.
//!
//! FBX gives positions, weights and blend shapes for each control point, and all else for each corner of
//! a face. A vertex of ours is a control point with one normal, texture coordinate and colour.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4, vec2};

use super::materials::{self, Paint};
use super::morphs;
use super::values::{matrix, rgb, vec3};
use crate::figure::{NodeId, Skin};
use crate::file::Diagnostic;
use crate::format::budget::Budget;
use crate::format::character::FileNode;
use crate::format::material::color;
use crate::format::mesh::MeshFile;
use crate::shape::{
    CREASE_DEGREES, Color, Displacement, Influence, Material, Mesh, PerVertex, Surface,
};

pub(super) struct Meshes<'a> {
    /// The index in the figure of each node, by its id in the file.
    ids: &'a HashMap<u32, usize>,
    paints: Vec<Paint<'a>>,
    /// By the ids of the mesh and of its node's materials.
    known: HashMap<Vec<u32>, (Vec<Surface>, Option<Skin>)>,
    triangles: Budget,
    displacements: Budget,
    attachments: Budget,
}

/// What moves each control point of a mesh.
struct ControlPoints {
    influences: PerVertex<Influence>,
    displacements: PerVertex<Displacement>,
}

impl<'a> Meshes<'a> {
    pub(super) fn new(
        scene: &'a ufbx::Scene,
        ids: &'a HashMap<u32, usize>,
        file: &mut MeshFile<'_>,
    ) -> Result<Self, Diagnostic> {
        Ok(Self {
            ids,
            paints: materials::read(scene, file)?,
            known: HashMap::new(),
            triangles: Budget::for_triangles(file.path),
            displacements: Budget::for_displacements(file.path),
            attachments: Budget::for_attachments(file.path),
        })
    }

    /// Gives `node` the mesh of `own`, if that has one.
    pub(super) fn add_to(
        &mut self,
        node: &mut FileNode,
        own: &ufbx::Node,
        file: &mut MeshFile<'_>,
    ) -> Result<(), Diagnostic> {
        let Some(mesh) = own.mesh.as_deref() else {
            return Ok(());
        };
        self.triangles.spend(mesh.num_triangles)?;
        let materials = if own.materials.is_empty() {
            &mesh.materials
        } else {
            &own.materials
        };
        let key: Vec<u32> = materials
            .iter()
            .map(|material| material.element.typed_id)
            .chain([mesh.element.typed_id])
            .collect();
        if !self.known.contains_key(&key) {
            let (skin, influences) = self.skin(mesh, file);
            let points = ControlPoints {
                influences,
                displacements: self.displacements(mesh)?,
            };
            let surface = |part: &ufbx::MeshPart| {
                let paint = materials
                    .get(part.index as usize)
                    .map(|material| &self.paints[material.element.typed_id as usize]);
                let mesh = triangles(mesh, part, paint, &points);
                self.displacements.spend(mesh.displacements.all().len())?;
                Ok(painted(
                    mesh.checked(CREASE_DEGREES)
                        .map_err(|error| file.broken(error.cause()))?,
                    paint,
                ))
            };
            let surfaces = mesh
                .material_parts
                .iter()
                .map(surface)
                .collect::<Result<_, Diagnostic>>()?;
            self.known.insert(key.clone(), (surfaces, skin));
        }
        (node.surfaces, node.skin) = self.known[&key].clone();
        let morph = |(channel, shape)| {
            (
                morphs::name(channel, shape),
                morphs::weight(channel, shape, channel.weight),
            )
        };
        node.morphs = morphs::targets(mesh).map(morph).collect();
        self.attachments.spend(node.attachments())
    }

    /// The mesh's skin, and the influences on each of its control points.
    fn skin(
        &self,
        mesh: &ufbx::Mesh,
        file: &mut MeshFile<'_>,
    ) -> (Option<Skin>, PerVertex<Influence>) {
        let mut influences = PerVertex::default();
        let Some(deformer) = mesh.skin_deformers.first() else {
            return (None, influences);
        };
        if matches!(
            deformer.skinning_method,
            ufbx::SkinningMethod::DualQuaternion | ufbx::SkinningMethod::BlendedDqLinear
        ) {
            file.warn(
                "a skin asks for dual quaternions",
                "it is blended linearly, so joints that twist far look thinner",
            );
        }
        let (mut joints, mut inverse_binds, mut slots) =
            (Vec::new(), Vec::<Mat4>::new(), HashMap::new());
        let mut slot_of = |cluster: &ufbx::SkinCluster| {
            let joint = NodeId::at(
                *self
                    .ids
                    .get(&cluster.bone_node.as_ref()?.element.typed_id)?,
            );
            Some(*slots.entry(joint).or_insert_with(|| {
                joints.push(joint);
                inverse_binds.push(matrix(&cluster.geometry_to_bone));
                joints.len() as u32 - 1
            }))
        };
        let slots: Vec<Option<u32>> = (&deformer.clusters).into_iter().map(&mut slot_of).collect();
        for point in &deformer.vertices {
            let weights = deformer
                .weights
                .iter()
                .skip(point.weight_begin as usize)
                .take(point.num_weights as usize);
            influences.push_weights(weights.filter_map(|own| {
                Some((
                    (*slots.get(own.cluster_index as usize)?)?,
                    own.weight as f32,
                ))
            }));
        }
        (
            (!joints.is_empty()).then(|| Skin {
                joints: joints.into(),
                inverse_binds: inverse_binds.into(),
            }),
            influences,
        )
    }

    fn displacements(&self, mesh: &ufbx::Mesh) -> Result<PerVertex<Displacement>, Diagnostic> {
        let mut pairs = Vec::new();
        for ((channel, index), target) in morphs::targets(mesh).zip(0..) {
            let shape = &channel.keyframes[index].shape;
            self.displacements.spend(shape.num_offsets)?;
            for (offset, (&point, &position)) in shape
                .offset_vertices
                .iter()
                .zip(&shape.position_offsets)
                .enumerate()
            {
                let weight = shape
                    .offset_weights
                    .get(offset)
                    .map_or(1.0, |&weight| weight as f32);
                let normal = shape
                    .normal_offsets
                    .get(offset)
                    .copied()
                    .map_or(Vec3::ZERO, vec3);
                pairs.push((
                    point,
                    Displacement {
                        target,
                        position: weight * vec3(position),
                        normal: weight * normal,
                    },
                ));
            }
        }
        pairs.retain(|(_, by)| by.position != Vec3::ZERO || by.normal != Vec3::ZERO);
        Ok(PerVertex::from_pairs(mesh.num_vertices, pairs))
    }
}

/// The faces of `source` that have one material.
fn triangles(
    source: &ufbx::Mesh,
    part: &ufbx::MeshPart,
    paint: Option<&Paint<'_>>,
    points: &ControlPoints,
) -> Mesh {
    let named_set = source
        .uv_sets
        .iter()
        .find(|set| paint.is_some_and(|paint| set.name == paint.uv_set));
    let uvs = named_set.map_or(&source.vertex_uv, |set| &set.vertex_uv);
    let uv_to_texture = paint.map_or(Mat4::IDENTITY, |paint| paint.uv_to_texture);
    let (mut mesh, mut known) = (Mesh::default(), HashMap::new());
    let mut vertex_at = |corner: u32| {
        let corner = corner as usize;
        let point = source.vertex_indices[corner] as usize;
        let normal = source
            .vertex_normal
            .exists
            .then(|| vec3(source.vertex_normal[corner]));
        let uv = uvs.exists.then(|| {
            uv_to_texture.transform_point3(Vec3::new(
                uvs[corner].x as f32,
                uvs[corner].y as f32,
                0.0,
            ))
        });
        let tint = source
            .vertex_color
            .exists
            .then(|| rgb(source.vertex_color[corner]));
        let key = [normal, uv, tint]
            .map(|vector| vector.unwrap_or_default().to_array().map(f32::to_bits));
        *known.entry((point, key)).or_insert_with(|| {
            mesh.positions.push(vec3(source.vertices[point]));
            mesh.normals.extend(normal);
            // FBX counts V from the bottom of the picture.
            mesh.uvs.extend(uv.map(|uv| vec2(uv.x, 1.0 - uv.y)));
            mesh.colors
                .extend(tint.map(|tint| color(tint).to_linear().extend(1.0)));
            mesh.influences
                .push(points.influences.of(point).iter().copied());
            mesh.displacements
                .push(points.displacements.of(point).iter().copied());
            mesh.positions.len() as u32 - 1
        })
    };
    let (mut corners, mut triangles) = (Vec::new(), Vec::new());
    for face in part
        .face_indices
        .iter()
        .map(|&face| source.faces[face as usize])
        .filter(|face| face.num_indices >= 3)
    {
        corners.resize(3 * (face.num_indices as usize - 2), 0);
        let count = source.triangulate_face(&mut corners, face) as usize;
        triangles.extend(
            corners
                .as_chunks::<3>()
                .0
                .iter()
                .take(count)
                .map(|triangle| triangle.map(&mut vertex_at)),
        );
    }
    Mesh { triangles, ..mesh }
}

/// Vertex colours count only without a texture, and unless they are black: games keep other data in them.
fn painted(mut mesh: Mesh, paint: Option<&Paint<'_>>) -> Surface {
    let material = paint.and_then(|paint| paint.material.clone());
    let is_textured = material
        .as_ref()
        .is_some_and(|material| material.texture.is_some());
    if is_textured
        || mesh.colors.iter().all(|&color| color == Vec4::W)
        || mesh.colors.iter().all(|&color| color == Vec4::ONE)
    {
        mesh.colors.clear();
        return Surface::new(mesh, material);
    }
    let material = Material {
        uses_vertex_colors: true,
        color: Color::WHITE,
        ..material.map(Arc::unwrap_or_clone).unwrap_or_default()
    };
    Surface::new(mesh, Some(material.into()))
}
