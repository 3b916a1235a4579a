//! Sorts a draw list's items into as few instanced draws as it can. No OpenGL is called here.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::frustum::Frustum;
use super::program::Features;
use super::tables::{PoseOffsets, PoseTable};
use crate::shape::{AlphaMode, Material, Mesh};
use crate::shot::{DrawItem, DrawList};

/// The per-instance vertex attributes of one item. Colours are linear.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    mesh_to_world_rows: [Vec4; 3],
    color_and_opacity: Vec4,
    back_color_and_shininess: Vec4,
    emission_and_brightness: Vec4,
}

impl Instance {
    /// The number of floats in each attribute.
    pub(super) const WIDTHS: [i32; 6] = [4; 6];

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
            mesh_to_world_rows: [0, 1, 2].map(|row| item.mesh_to_world.row(row)),
            color_and_opacity: front.extend(item.opacity()),
            back_color_and_shininess: back.extend(material.shininess),
            emission_and_brightness: emission.lerp(background, look.fade).extend(1.0 - look.fade),
        }
    }
}

/// One instanced draw.
pub(super) struct Batch<'a> {
    pub(super) state: DrawState<'a>,
    pub(super) instances: Range<usize>,
}

/// What the items of a batch have in common.
#[derive(Clone, Copy)]
pub(super) struct DrawState<'a> {
    pub(super) mesh: &'a Arc<Mesh>,
    /// That of the first item. The others' may differ in what an [`Instance`] holds.
    pub(super) material: &'a Material,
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

impl<'a> DrawState<'a> {
    fn of(
        item: &'a DrawItem,
        frustum: &Frustum,
        segment_pixels: f32,
        poses: &mut PoseTable,
    ) -> Option<Self> {
        let (bounds, material) = (item.loose_bounds()?, &*item.material);
        let longest = segment_pixels * frustum.pixel_size_at(bounds);
        let faces = if material.is_one_sided {
            Faces::Front
        } else if item.is_translucent() {
            Faces::BackThenFront
        } else if item.mesh.is_closed
            && material.texture.is_none()
            && !frustum.may_cross_near_plane(bounds)
        {
            Faces::Front
        } else {
            Faces::Both
        };
        Some(Self {
            mesh: item.mesh.level_of_detail(item.mesh_to_world, longest),
            material,
            alpha_cutoff: match material.alpha_mode() {
                AlphaMode::Mask(cutoff) => cutoff,
                AlphaMode::Opaque | AlphaMode::Blend => 0.0,
            },
            pose: poses.add(item),
            shows_weights: item.look.shows_weights,
            mirrored: item.posed().is_mirrored(),
            faces,
            is_in_view: frustum.may_intersect(bounds),
            casts_shadow: item.look.casts_shadow && item.opacity() >= 0.5,
        })
    }

    /// The state that draws only where a blended texture is solid. Those parts must write their depth,
    /// or the far arm of a character would show through its chest.
    fn solid_parts(self) -> Self {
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

    fn key(&self) -> impl Hash + Eq + use<> {
        let material = self.material;
        let flags = [
            self.mirrored,
            self.is_in_view,
            self.casts_shadow,
            self.shows_weights,
            material.is_unlit,
            material.uses_vertex_colors,
        ];
        (
            Arc::as_ptr(self.mesh),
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

type ItemWithState<'a> = (&'a DrawItem, DrawState<'a>);

pub(super) struct Batches<'a> {
    pub(super) instances: Vec<Instance>,
    pub(super) poses: PoseTable,
    /// One for each style.
    pub(super) opaque: Vec<Batch<'a>>,
    /// One for each item, from back to front.
    pub(super) translucent: Vec<Batch<'a>>,
}

impl<'a> Batches<'a> {
    /// The level of detail keeps each segment of a curve within `segment_pixels` on screen.
    pub(super) fn of(list: &'a DrawList, segment_pixels: f32) -> Self {
        let background = list.background.map_or(Vec3::ONE, |color| color.to_linear());
        let frustum = Frustum::of(&list.eye);
        let mut poses = PoseTable::default();
        let (mut opaque, mut translucent): (Vec<ItemWithState<'_>>, Vec<ItemWithState<'_>>) = list
            .items
            .iter()
            .filter(|item| item.opacity() > 0.0 && item.mesh_to_world.is_finite())
            .filter_map(|item| {
                Some((
                    item,
                    DrawState::of(item, &frustum, segment_pixels, &mut poses)?,
                ))
            })
            .partition(|(item, _)| !item.is_translucent());
        let partly_solid = translucent.iter().filter(|(item, _)| item.opacity() == 1.0);
        opaque.extend(partly_solid.map(|&(item, state)| (item, state.solid_parts())));
        let depth = |(item, _): &ItemWithState<'_>| {
            item.loose_bounds().map_or(0.0, |bounds| {
                list.eye.world_to_eye.transform_point3(bounds.center()).z
            })
        };
        translucent.sort_by(|a, b| depth(a).total_cmp(&depth(b)));

        let mut instances = Vec::with_capacity(list.items.len());
        let mut batch = |items: &[ItemWithState<'a>]| {
            let start = instances.len();
            instances.extend(items.iter().map(|(item, _)| Instance::of(item, background)));
            Batch {
                state: items[0].1,
                instances: start..instances.len(),
            }
        };
        let opaque = grouped(opaque).iter().map(|items| batch(items)).collect();
        let translucent = translucent.chunks(1).map(batch).collect();
        Self {
            instances,
            poses,
            opaque,
            translucent,
        }
    }
}

/// Groups come in the order of their first items, not of their addresses, so that where surfaces
/// coincide the same one wins in every run.
fn grouped(items: Vec<ItemWithState<'_>>) -> Vec<Vec<ItemWithState<'_>>> {
    let (mut groups, mut indices) = (Vec::<Vec<_>>::new(), HashMap::new());
    for (item, state) in items {
        let index = *indices.entry(state.key()).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push((item, state));
    }
    groups
}
