//! The visible meshes of a scene in a pose, and their bounds.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Mat4, Vec3};

use super::{Purpose, Scene};
use crate::figure::{Node, NodeId, Pose};
use crate::shape::{Bounds, Deformation, Material, Mesh, PosedMesh, Shape, Surface};

/// One mesh of a node, in a pose.
pub(crate) struct PlacedMesh<'a> {
    pub(crate) node: &'a Node,
    pub(crate) mesh: &'a Arc<Mesh>,
    pub(crate) material: &'a Arc<Material>,
    pub(crate) mesh_to_world: Mat4,
    pub(crate) deformation: Option<&'a Arc<Deformation>>,
}

impl PlacedMesh<'_> {
    pub(crate) fn posed(&self) -> PosedMesh<'_> {
        PosedMesh {
            mesh: self.mesh,
            mesh_to_world: self.mesh_to_world,
            deformation: self.deformation.map(|shared| &**shared),
        }
    }
}

impl Scene {
    /// The tight world-space bounding box of the visible shapes in `pose`, if there are any.
    pub fn bounds(&self, pose: &Pose) -> Option<Bounds> {
        self.bounds_in(Vec3::ZERO, Mat4::IDENTITY, pose)
    }

    /// The lowest and the highest corner of the [`bounds`](Self::bounds), in `f64`, if `pose` has
    /// [far positions](Pose::far_positions).
    pub fn far_bounds(&self, pose: &Pose) -> Option<[DVec3; 2]> {
        let origin = Some(pose.local_origin()).filter(|&origin| origin != Vec3::ZERO)?;
        let bounds = self.bounds_in(origin, Mat4::IDENTITY, pose)?;
        Some([bounds.min(), bounds.max()].map(|corner| origin.as_dvec3() + corner.as_dvec3()))
    }

    /// The bounds relative to the point `origin`, in the axes that `world_to_space` turns them to.
    pub(crate) fn bounds_in(
        &self,
        origin: Vec3,
        world_to_space: Mat4,
        pose: &Pose,
    ) -> Option<Bounds> {
        let mut bounds: Option<Bounds> = None;
        self.for_each_mesh(pose, origin, world_to_space, |placed| {
            // Most meshes lie well inside the bounds so far, so their vertices can be skipped.
            let loose = placed.posed().loose_bounds();
            if bounds
                .zip(loose)
                .is_none_or(|(known, loose)| known.union(loose) != known)
            {
                bounds = placed
                    .posed()
                    .bounds()
                    .into_iter()
                    .chain(bounds)
                    .reduce(Bounds::union);
            }
        });
        bounds
    }

    /// The same scene with each node's collision shapes in place of its visual ones.
    pub(crate) fn with_collision_shapes(&self) -> Self {
        Self {
            purpose: Purpose::Collision,
            ..self.clone()
        }
    }

    /// Traverses `pose` from `base`, and gives `visit` each visible mesh, placed relative to the
    /// point `origin`.
    pub(crate) fn for_each_mesh(
        &self,
        pose: &Pose,
        origin: Vec3,
        base: Mat4,
        mut visit: impl FnMut(PlacedMesh<'_>),
    ) {
        // A skin's joints may come after its own node, so their matrices are found first.
        let world: Vec<Mat4> = if self.figure.has_skin() {
            pose.matrices_from(origin)
                .iter()
                .map(|&matrix| base * matrix)
                .collect()
        } else {
            Vec::new()
        };
        pose.traverse_from(origin, base, |node, node_to_world| {
            for shape in self.visible_shapes(node) {
                let to_world = shape
                    .bone
                    .as_ref()
                    .map_or(node_to_world, |bone| node_to_world * pose.bone_matrix(bone));
                let top = to_world * shape.sized_to_node();
                place_shape(pose, &world, (node, shape), top, &mut visit);
            }
        });
    }

    /// As `for_each_mesh`, with the nodes at `world`. `top_of` gives the matrix of a node's shape of
    /// some index, with its placement and size, or `None` to leave it out.
    pub(crate) fn for_each_mesh_at(
        &self,
        pose: &Pose,
        world: &[Mat4],
        top_of: impl Fn((NodeId, usize)) -> Option<Mat4>,
        mut visit: impl FnMut(PlacedMesh<'_>),
    ) {
        for node in self.figure.nodes() {
            for (index, shape) in self.visible_shapes(node).iter().enumerate() {
                if let Some(top) = top_of((node.id(), index)) {
                    place_shape(pose, world, (node, shape), top, &mut visit);
                }
            }
        }
    }

    /// What is drawn at `node`. A skin is drawn without the limbs of its hidden joints.
    pub(crate) fn visible_shapes<'a>(&'a self, node: &'a Node) -> &'a [Shape] {
        match self.purpose {
            _ if self.is_hidden(node.id()) => &[],
            Purpose::Collision => node.collision_shapes(),
            Purpose::Visual if node.skin.is_none() => node.shapes(),
            Purpose::Visual => self
                .trimmed
                .get_or_init(|| self.trim_skins())
                .get(&node.id())
                .map_or(node.shapes(), Vec::as_slice),
        }
    }

    /// The shapes of each skin that has a hidden joint, less the triangles that belong to such joints.
    fn trim_skins(&self) -> HashMap<NodeId, Vec<Shape>> {
        let trimmed = |node: &Node| {
            let is_hidden = |joint: u32| self.is_hidden(node.skin_joints()[joint as usize]);
            let trim = |surface: &Surface| {
                let is_shown = |corners| {
                    !surface
                        .mesh
                        .heaviest_joint(corners, Vec3::ONE)
                        .is_some_and(is_hidden)
                };
                Surface {
                    mesh: surface.mesh.with_only(is_shown).into(),
                    ..surface.clone()
                }
            };
            let shapes = node.shapes().iter().map(|shape| Shape {
                surfaces: shape.surfaces.iter().map(trim).collect(),
                ..shape.clone()
            });
            (node.id(), shapes.collect())
        };
        let nodes = self.figure.nodes().iter();
        nodes
            .filter(|node| {
                node.skin_joints()
                    .iter()
                    .any(|&joint| self.is_hidden(joint))
            })
            .map(trimmed)
            .collect()
    }
}

/// Gives `visit` each mesh of a node's shape, under the matrix `top`. A skin needs the `world`
/// matrix of every node.
#[inline]
fn place_shape(
    pose: &Pose,
    world: &[Mat4],
    (node, shape): (&Node, &Shape),
    top: Mat4,
    visit: &mut impl FnMut(PlacedMesh<'_>),
) {
    let deformation = node
        .is_deformed()
        .then(|| Arc::new(pose.deformation(node, shape, world)));
    for surface in shape.surfaces.iter() {
        visit(PlacedMesh {
            node,
            mesh: &surface.mesh,
            material: shape.material_of(surface),
            mesh_to_world: top * surface.mesh_to_shape,
            deformation: deformation.as_ref(),
        });
    }
}
