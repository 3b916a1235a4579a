//! Shows what a simulator sees of a robot: its collision shapes, and the inertia of each link.

use std::sync::{Arc, LazyLock};

use glam::{Mat4, Vec3};

use super::pen::Pen;
use super::{DrawItem, DrawList, Look, Shot};
use crate::figure::{NodeId, Pose};
use crate::scene::PlacedMesh;
use crate::shape::{Color, Material, Mesh, Shape};

/// Neighbouring links take these in turn, so that it shows where one ends.
const COLLISION: [Color; 2] = [Color::hex(0xe8892b), Color::hex(0x2f9e8f)];
const INERTIA: Color = Color::hex(0xc0398c);

static UNIT_CUBE: LazyLock<Shape> = LazyLock::new(|| Shape::cuboid(Vec3::ONE));

/// The look of the visual shapes around what is shown.
pub(super) const FAINT: Look = Look {
    opacity: 0.13,
    casts_shadow: false,
    ..Look::PLAIN
};

impl Shot {
    /// Whether the overlay for collision shapes or for inertia is on, and the figure has something for
    /// it to show.
    pub fn shows_physics(&self) -> bool {
        let (overlays, mut nodes) = (&self.view.overlays, self.scene.figure().nodes().iter());
        (overlays.collision || overlays.inertia)
            && nodes.any(|node| {
                overlays.collision && !node.collision_shapes().is_empty()
                    || overlays.inertia && node.inertia().is_some()
            })
    }

    pub(super) fn add_physics_items(&self, items: &mut Vec<DrawItem>, pose: &Pose) {
        let (overlays, figure, origin) = (&self.view.overlays, pose.figure(), self.survey.origin);
        let mut add = |node: NodeId, mesh: &Arc<Mesh>, mesh_to_world: Mat4, look: Look| {
            items.push(DrawItem {
                mesh: Arc::clone(mesh),
                material: Material::shared_default(),
                mesh_to_world,
                origin,
                node: Some(node),
                look,
                deformation: None,
                joint_tints: Vec::new(),
            });
        };
        if overlays.collision {
            self.scene.with_collision_shapes().for_each_mesh(
                pose,
                origin,
                Mat4::IDENTITY,
                |PlacedMesh {
                     node,
                     mesh,
                     mesh_to_world,
                     ..
                 }| {
                    let node = node.id();
                    let above = figure
                        .path_to_root(node)
                        .skip(1)
                        .filter(|&link| !figure[link].collision_shapes().is_empty());
                    let opacity = if overlays.inertia { 0.3 } else { 1.0 };
                    add(
                        node,
                        mesh,
                        mesh_to_world,
                        Look {
                            opacity,
                            ..Look::tinted(COLLISION[above.count() % 2], 1.0)
                        },
                    );
                },
            );
        }
        let boxes = self.inertia_boxes(pose).into_iter();
        for (node, cube_to_world) in boxes.filter(|&(_, cube)| !self.dwarfs_the_figure(cube)) {
            add(
                node,
                &UNIT_CUBE.surfaces[0].mesh,
                cube_to_world,
                Look {
                    opacity: 0.55,
                    ..Look::tinted(INERTIA, 1.0)
                },
            );
        }
    }

    /// Draws each centre of mass, and the edges of the boxes that are too large to fill.
    pub(super) fn add_inertia_marks(&self, list: &mut DrawList, pose: &Pose) {
        for (_, cube_to_world) in self.inertia_boxes(pose) {
            if self.dwarfs_the_figure(cube_to_world) {
                for edge in cube_edges() {
                    let ends = edge.map(|end| cube_to_world.transform_point3(end));
                    list.path(
                        ends,
                        Pen {
                            opacity: 0.5,
                            ..Pen::new(INERTIA, 1.0)
                        },
                    );
                }
            }
            list.dot(
                cube_to_world.w_axis.truncate(),
                Pen::new(Color::hex(0x4a1236), 5.0),
            );
        }
    }

    /// A sensor's made-up inertia often gives a box larger than the robot, which would hide everything.
    fn dwarfs_the_figure(&self, cube_to_world: Mat4) -> bool {
        let diagonal = cube_to_world.transform_vector3(Vec3::ONE).length();
        // The figure's own diagonal is at most the root of 3 times its longest side.
        diagonal > 1.75 * self.survey.size
    }

    /// For each link with a mass, the matrix from a unit cube to the uniform box of the same inertia.
    fn inertia_boxes(&self, pose: &Pose) -> Vec<(NodeId, Mat4)> {
        let mut boxes = Vec::new();
        if self.view.overlays.inertia {
            pose.traverse_from(self.survey.origin, Mat4::IDENTITY, |node, node_to_world| {
                if let Some(inertia) = node.inertia().filter(|_| !self.scene.is_hidden(node.id())) {
                    let (axes, sides) = inertia.equivalent_box();
                    // A side of 0 would make the matrix singular.
                    let sides = sides.as_vec3().max(Vec3::splat(1e-4 * self.survey.size));
                    let cube_to_node = Mat4::from_scale_rotation_translation(
                        sides,
                        axes.as_quat(),
                        inertia.center.as_vec3(),
                    );
                    boxes.extend(
                        cube_to_node
                            .is_finite()
                            .then_some((node.id(), node_to_world * cube_to_node)),
                    );
                }
            });
        }
        boxes
    }
}

/// The twelve edges of the unit cube.
fn cube_edges() -> impl Iterator<Item = [Vec3; 2]> {
    (0..3).flat_map(|axis| {
        let [along, across, up] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3] / 2.0);
        [across + up, across - up, up - across, -across - up]
            .map(|middle| [middle - along, middle + along])
    })
}
