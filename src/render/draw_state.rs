//! Decides how each item is drawn: its level of detail, its faces, its colours and its shadows. No
//! OpenGL is called here.

use std::hash::Hash;
use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::Settings;
use super::details::Details;
use super::frustum::{Frustum, dot_range};
use super::program::Features;
use super::quality::SHADOW_OFFSET_TEXELS;
use super::region::Extent;
use super::tables::{PoseOffsets, PoseTable};
use crate::shape::{AlphaMode, Bounds, Material, Mesh};
use crate::shot::{DrawItem, DrawList};

/// The longest that a segment of a round shape may be in a simplified shadow, in texels.
const SHADOW_SEGMENT_TEXELS: f32 = 12.0;

/// A mesh counts as closed if its gaps are less than this many times the error that is allowed in the
/// picture. Through them one then sees what is behind the mesh, and not its inside.
const GAP_PER_ERROR: f32 = 4.0;

/// An item's material with its look applied, as the shader reads it. Colours are linear.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Finish {
    color_and_opacity: Vec4,
    back_color_and_shininess: Vec4,
    /// The brightness is a factor for the lit colour.
    emission_and_brightness: Vec4,
}

impl Finish {
    fn of(item: &DrawItem, background: Vec3) -> Self {
        let (material, look) = (&item.material, item.look);
        let tinted = |color: Vec3| color.lerp(look.tint.truncate(), look.tint.w);
        let front = tinted(material.color.to_linear());
        let back = material
            .back_color
            .map_or(front, |color| tinted(color.to_linear()));
        // An emission that has a texture is given to the shader with it.
        let emission = if material.emission_texture.is_some() {
            Vec3::ZERO
        } else {
            material.emission.to_linear()
        };
        Self {
            color_and_opacity: front.extend(item.opacity()),
            back_color_and_shininess: back.extend(material.shininess),
            emission_and_brightness: emission.lerp(background, look.fade).extend(1.0 - look.fade),
        }
    }
}

/// What the items of a batch have in common.
#[derive(Clone, Copy)]
pub(super) struct DrawState<'a> {
    pub(super) mesh: &'a Arc<Mesh>,
    /// The level of detail that casts the shadows.
    pub(super) shadow_mesh: &'a Arc<Mesh>,
    pub(super) is_closed: bool,
    pub(super) material: &'a Material,
    pub(super) finish: Finish,
    /// The alpha of the texture and the vertex colours below which nothing is drawn.
    pub(super) alpha_cutoff: f32,
    pub(super) pose: Option<PoseOffsets>,
    pub(super) shows_weights: bool,
    /// Whether the matrices include a reflection, so that front faces wind clockwise.
    pub(super) mirrored: bool,
    pub(super) faces: Faces,
    /// If false, the items are outside the frustum, and are drawn only into the shadow map.
    pub(super) is_in_view: bool,
    pub(super) casts_shadow: bool,
    /// Whether the items may be low enough to cast a contact shadow.
    pub(super) is_near_floor: bool,
}

/// Which faces of a mesh are drawn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Faces {
    /// Back faces are culled, since a closed mesh hides them or the material has none.
    Front,
    Both,
    /// Two passes, so that the near side of a translucent part blends over its far side.
    BackThenFront,
}

/// Works out the state of one item after another.
pub(super) struct StateBuilder<'a> {
    list: &'a DrawList,
    details: &'a Details,
    settings: Settings,
    frustum: Frustum,
    pub(super) poses: PoseTable,
    pub(super) extent: Extent,
    pub(super) sunken_extent: Extent,
    /// The triangles of the items in view, and the pixels of a square as large as each item.
    pub(super) triangles: usize,
    pub(super) pixels: f32,
    /// The item before, whose finish the next one often has too.
    last: Option<(&'a DrawItem, Finish)>,
}

impl<'a> StateBuilder<'a> {
    pub(super) fn new(list: &'a DrawList, details: &'a Details, settings: Settings) -> Self {
        Self {
            list,
            details,
            settings,
            frustum: Frustum::of(&list.eye),
            poses: PoseTable::default(),
            extent: Extent::EMPTY,
            sunken_extent: Extent::EMPTY,
            triangles: 0,
            pixels: 0.0,
            last: None,
        }
    }

    pub(super) fn state_of(&mut self, item: &'a DrawItem) -> Option<DrawState<'a>> {
        let (bounds, material) = (item.loose_bounds()?, &*item.material);
        let (pixel, stretch) = (self.frustum.pixel_size_at(bounds), item.posed().stretch());
        let gap = self.details.widest_gap(&item.mesh);
        let is_closed =
            gap == 0.0 || gap * stretch < GAP_PER_ERROR * self.settings.error_pixels * pixel;
        let is_painted = material.texture.is_some() || !item.mesh.colors.is_empty();
        let may_have_holes = is_painted && material.alpha_mode() != AlphaMode::Opaque;
        let faces = if material.is_one_sided {
            Faces::Front
        } else if item.is_translucent() {
            Faces::BackThenFront
        } else if is_closed && !may_have_holes && !self.frustum.may_cross_near_plane(bounds) {
            Faces::Front
        } else {
            Faces::Both
        };
        let is_in_view = self.frustum.may_intersect(bounds);
        let [mesh, shadow_mesh] = self.levels_of_detail(item, pixel, stretch);
        if is_in_view {
            self.add_extent(bounds);
            self.triangles += mesh.triangles.len();
            self.pixels += (item.mesh.bounds?.size().max_element() * stretch / pixel).powi(2);
        }
        let floor_map = self.list.lighting.floor_map.as_ref();
        Some(DrawState {
            mesh,
            shadow_mesh,
            is_closed,
            material,
            finish: self.finish_of(item),
            alpha_cutoff: match material.alpha_mode() {
                AlphaMode::Mask(cutoff) => cutoff,
                AlphaMode::Opaque | AlphaMode::Blend => 0.0,
            },
            pose: self.poses.add(item),
            shows_weights: item.look.shows_weights,
            mirrored: item.posed().is_mirrored(),
            faces,
            is_in_view,
            casts_shadow: item.look.casts_shadow && item.opacity() >= 0.5,
            is_near_floor: floor_map
                .is_some_and(|map| dot_range(map.world_to_clip.row(2), bounds).0 < 1.0),
        })
    }

    /// The coarsest meshes that look like the item's own: one in the picture, and one in its shadows.
    fn levels_of_detail(&self, item: &'a DrawItem, pixel: f32, stretch: f32) -> [&'a Arc<Mesh>; 2] {
        let (settings, levels) = (self.settings, self.details.levels(item));
        let texel = self.list.lighting.shadow_texel(settings.shadow_side);
        if levels.is_empty() || !settings.simplifies() {
            let seen = settings.segment_pixels * pixel;
            let cast = if settings.simplifies() {
                seen.max(SHADOW_SEGMENT_TEXELS * texel)
            } else {
                seen
            };
            return [seen, cast]
                .map(|longest| item.mesh.level_of_detail(item.mesh_to_world, longest));
        }
        let seen = settings.error_pixels * pixel;
        [seen, seen.max(SHADOW_OFFSET_TEXELS * texel)].map(|allowed| {
            let coarsest = levels
                .iter()
                .rfind(|level| level.error * stretch <= allowed);
            coarsest.map_or(&item.mesh, |level| &level.mesh)
        })
    }

    fn finish_of(&mut self, item: &'a DrawItem) -> Finish {
        let is_same = |(last, _): &(&DrawItem, _)| {
            Arc::ptr_eq(&last.material, &item.material) && last.look == item.look
        };
        let new = || {
            let background = (self.list.background).map_or(Vec3::ONE, |color| color.to_linear());
            (item, Finish::of(item, background))
        };
        self.last
            .insert(self.last.filter(is_same).unwrap_or_else(new))
            .1
    }

    fn add_extent(&mut self, bounds: Bounds) {
        let corners = bounds.corners();
        self.extent = self.extent.union(self.frustum.extent_of(corners));
        let Some(floor) = &self.list.floor else {
            return;
        };
        let up = self.list.lighting.up;
        let plane = up.extend(-up.dot(floor.square_to_world.w_axis.truncate()));
        if dot_range(plane, bounds).0 < 0.0 {
            let below = corners.map(|corner| corner - up * plane.dot(corner.extend(1.0)).max(0.0));
            self.sunken_extent = self.sunken_extent.union(self.frustum.extent_of(below));
        }
    }
}

impl DrawState<'_> {
    /// The state that draws only where a blended texture is solid. Those parts must write their depth,
    /// or the far arm of a character would show through its chest.
    pub(super) fn solid_parts(self) -> Self {
        let faces = if self.faces == Faces::Front {
            Faces::Front
        } else {
            Faces::Both
        };
        Self {
            alpha_cutoff: 0.99,
            faces,
            casts_shadow: false,
            ..self
        }
    }

    pub(super) fn features(&self) -> Features {
        let textured = self.material.texture.is_some();
        let colored = self.material.uses_vertex_colors && !self.mesh.colors.is_empty();
        Features {
            textured,
            colored,
            glows: self.material.emission_texture.is_some(),
            deformed: self.pose.is_some(),
            alpha_tested: (textured || colored) && self.alpha_cutoff > 0.0,
        }
    }

    /// What its shadow needs of the shaders: a texture only if that may cut holes in it.
    pub(super) fn shadow_features(&self) -> Features {
        let Features {
            textured, deformed, ..
        } = self.features();
        let has_holes = textured && self.material.alpha_mode() != AlphaMode::Opaque;
        Features {
            textured: has_holes,
            alpha_tested: has_holes,
            deformed,
            ..Features::default()
        }
    }

    /// What must be equal for two items to share a batch.
    pub(super) fn key(&self) -> impl Hash + Eq + use<> {
        let material = self.material;
        let flags = [
            self.mirrored,
            self.is_closed,
            self.is_in_view,
            self.casts_shadow,
            self.is_near_floor,
            self.shows_weights,
            material.is_unlit,
            material.uses_vertex_colors,
        ];
        (
            [self.mesh, self.shadow_mesh].map(Arc::as_ptr),
            bytemuck::cast::<_, [u32; 12]>(self.finish),
            material
                .has_textures()
                .then_some(std::ptr::from_ref(material)),
            self.alpha_cutoff.to_bits(),
            self.pose,
            self.faces,
            flags,
        )
    }
}
