//! Everything that one picture shows, as plain data. The renderer knows nothing else.

use std::sync::Arc;

use glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{Eye, FloorMap, Quality};
use crate::figure::NodeId;
use crate::shape::{AlphaMode, Bounds, Color, Deformation, Material, Mesh, PosedMesh};

/// One picture, ready to draw: meshes with their matrices, the camera, lights, floor and overlays.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawList {
    /// The point of the world that all its fields are relative to. Its methods use the world itself.
    pub(crate) origin: Vec3,
    pub(crate) eye: Eye,
    pub(crate) items: Vec<DrawItem>,
    pub(crate) lighting: Lighting,
    /// `None` leaves the picture transparent.
    pub(crate) background: Option<Color>,
    pub(crate) floor: Option<FloorQuad>,
    pub(crate) strokes: Vec<Stroke>,
    pub(crate) labels: Vec<Label>,
    /// As the shot's.
    pub(crate) pixel_density: f32,
    /// As the view's.
    pub(crate) quality: Option<Quality>,
    /// Smaller pictures that are drawn in this one, each with its top left corner.
    pub(crate) panels: Vec<(UVec2, Self)>,
}

impl DrawList {
    /// The picture's width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.eye.size.as_uvec2().to_array()
    }

    /// A picture of `size` that has only this one's background.
    pub(super) fn emptied(&self, size: Vec2) -> Self {
        Self {
            eye: Eye { size, ..self.eye },
            items: Vec::new(),
            lighting: Lighting {
                lights: Vec::new(),
                world_to_shadow: None,
                floor_map: None,
                ..self.lighting
            },
            floor: None,
            strokes: Vec::new(),
            labels: Vec::new(),
            panels: Vec::new(),
            ..*self
        }
    }

    /// The meshes to draw: the figure's in the order of the traversal, and any scenery. A picture
    /// [in panels](crate::Shot::in_panels) has none of its own.
    pub fn items(&self) -> &[DrawItem] {
        &self.items
    }

    /// The view matrix.
    pub fn world_to_eye(&self) -> Mat4 {
        self.eye.world_to_eye * Mat4::from_translation(-self.origin)
    }

    /// The projection matrix. Clip space is OpenGL's.
    pub fn eye_to_clip(&self) -> Mat4 {
        self.eye.eye_to_clip
    }

    /// Where a point of the world appears, in pixels from the top left corner, unless it is behind
    /// the camera.
    pub fn pixel(&self, point: Vec3) -> Option<Vec2> {
        self.eye.pixel(point - self.origin)
    }
}

/// A mesh, its material, and the top of the stack when it was drawn.
#[derive(Clone, Debug)]
pub struct DrawItem {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) material: Arc<Material>,
    /// Relative to `origin`, which is the draw list's.
    pub(crate) mesh_to_world: Mat4,
    pub(crate) origin: Vec3,
    /// `None` for scenery and ghosts, which cannot be picked.
    pub(crate) node: Option<NodeId>,
    pub(crate) look: Look,
    pub(crate) deformation: Option<Arc<Deformation>>,
    /// A [tint](Look::tint) for each joint of its skin, or none at all. A vertex blends them by its weights.
    pub(crate) joint_tints: Vec<Vec4>,
}

impl PartialEq for DrawItem {
    /// Meshes and materials are compared by pointer. That is fast, but equal copies compare as
    /// unequal.
    fn eq(&self, other: &Self) -> bool {
        let shared =
            Arc::ptr_eq(&self.mesh, &other.mesh) && Arc::ptr_eq(&self.material, &other.material);
        shared
            && (self.mesh_to_world, self.node, self.look)
                == (other.mesh_to_world, other.node, other.look)
            && (&self.deformation, &self.joint_tints) == (&other.deformation, &other.joint_tints)
    }
}

impl DrawItem {
    /// The triangles.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// How they look.
    pub fn material(&self) -> &Material {
        &self.material
    }

    /// The model matrix. A skin or morph targets may move the vertices from where it puts them:
    /// [`positions`](Self::positions) allows for that.
    pub fn mesh_to_world(&self) -> Mat4 {
        Mat4::from_translation(self.origin) * self.mesh_to_world
    }

    /// Where each vertex of the mesh is in the world, morphed and skinned.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.posed()
            .positions()
            .map(|position| self.origin + position)
    }

    pub(crate) fn posed(&self) -> PosedMesh<'_> {
        PosedMesh {
            mesh: &self.mesh,
            mesh_to_world: self.mesh_to_world,
            deformation: self.deformation.as_deref(),
        }
    }

    /// The node that carries the mesh. Scenery, onion skins and a strobe's earlier poses have none.
    pub fn node(&self) -> Option<NodeId> {
        self.node
    }

    pub(crate) fn opacity(&self) -> f32 {
        self.material.opacity * self.look.opacity
    }

    pub(crate) fn is_translucent(&self) -> bool {
        self.opacity() < 1.0 || self.material.alpha_mode() == AlphaMode::Blend
    }

    /// A conservative bounding box of the mesh in world space.
    pub(crate) fn loose_bounds(&self) -> Option<Bounds> {
        self.posed().loose_bounds()
    }
}

/// Changes to an item's material: to highlight it, to fade it, or to make a ghost of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    /// Linear colour, and how much of the surface's colour it replaces.
    pub(crate) tint: Vec4,
    /// How far the lit colour is washed out towards the background.
    pub(crate) fade: f32,
    pub(crate) opacity: f32,
    pub(crate) casts_shadow: bool,
    /// Whether a skin's colour shows how much weight its tinted joints have.
    pub(crate) shows_weights: bool,
}

impl Look {
    pub(crate) const PLAIN: Self = Self {
        tint: Vec4::ZERO,
        fade: 0.0,
        opacity: 1.0,
        casts_shadow: true,
        shows_weights: false,
    };

    pub(crate) fn tinted(color: Color, amount: f32) -> Self {
        Self {
            tint: color.to_linear().extend(amount),
            ..Self::PLAIN
        }
    }
}

/// The lights, in world coordinates and linear colour.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lighting {
    pub(crate) up: Vec3,
    pub(crate) ambient: Vec3,
    pub(crate) lights: Vec<PlacedLight>,
    /// The first light's view-projection matrix for the shadow map, if there are shadows.
    pub(crate) world_to_shadow: Option<Mat4>,
    /// Where the shadows are on the floor, if there are both.
    pub(crate) floor_map: Option<FloorMap>,
    /// The direction of the rim light, and 1 if there is one, else 0. Only the default lights have one.
    pub(crate) rim: Vec4,
}

#[cfg(feature = "render")]
impl Lighting {
    /// The width of a texel in world units, in a shadow map of this `side`, or 0 if there is no map.
    pub(crate) fn shadow_texel(&self, side: u32) -> f32 {
        (self.world_to_shadow).map_or(0.0, |own| {
            2.0 * own.row(0).truncate().length_recip() / side as f32
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlacedLight {
    /// A direction if w is 0, and else a point.
    pub(crate) position: Vec4,
    pub(crate) color: Vec3,
    /// A spot light's unit axis, and the cosine of the angle from there to the edge of its cone.
    pub(crate) cone: Option<Vec4>,
}

/// The top of the floor: the square from -1 to 1 in X and Z, transformed by `square_to_world`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FloorQuad {
    pub(crate) square_to_world: Mat4,
    /// Linear colour and opacity. A floor with no opacity still shows shadows.
    pub(crate) color: Vec4,
    /// Whether the scene's lights shade it. Otherwise it has just its colour.
    pub(crate) lit: bool,
    /// Whether it fades away towards its edge.
    pub(crate) fades: bool,
    /// Grid cells from the centre to the edge, or 0 for no grid.
    pub(crate) cells: f32,
    /// Where the centre is in the grid, in cells.
    pub(crate) center_cell: Vec2,
}

#[cfg_attr(not(feature = "render"), allow(dead_code))]
impl FloorQuad {
    /// The lowest and the highest corner of the part of the square that a map with this matrix shows.
    pub(crate) fn part_under(&self, world_to_map: Mat4) -> [Vec2; 2] {
        let map_to_square = (world_to_map * self.square_to_world)
            .as_dmat4()
            .inverse()
            .as_mat4();
        let [a, b] = [Vec2::NEG_ONE, Vec2::ONE]
            .map(|corner| map_to_square.transform_point3(corner.extend(0.0)).xz());
        [a.min(b), a.max(b)].map(|corner| corner.max(Vec2::NEG_ONE).min(Vec2::ONE))
    }
}

/// A line with round ends over the picture, in pixels. With equal ends it is a dot.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Stroke {
    pub(crate) ends: [Vec2; 2],
    /// Linear colour and opacity.
    pub(crate) color: [f32; 4],
    pub(crate) width: f32,
}

/// Text over the picture, in pixels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub(crate) text: String,
    /// The point that it stands beside.
    pub(crate) anchor: Vec2,
    pub(crate) side: Side,
    pub(crate) height: f32,
}

/// Where a label is, seen from its anchor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Side {
    Left,
    Center,
    Right,
}

impl Side {
    pub(crate) fn left_if(is_left: bool) -> Self {
        if is_left { Self::Left } else { Self::Right }
    }
}
