//! Sorts a draw list's items into as few instanced draws as it can. No OpenGL is called here.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec4};

use crate::scene::{DrawList, Item};
use crate::shape::{Mesh, Texture};

/// What the vertex shader is told about one item. Colours are linear.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    mesh_to_world_rows: [Vec4; 3],
    color_and_opacity: Vec4,
    back_color_and_shininess: Vec4,
    emission_and_brightness: Vec4,
}

impl Instance {
    /// The floats of each attribute.
    pub(super) const WIDTHS: [i32; 6] = [4; 6];

    fn of(item: &Item, haze: Vec3) -> Self {
        let (material, look) = (&item.material, item.look);
        let tinted = |color: Vec3| color.lerp(look.tint.truncate(), look.tint.w);
        let front = tinted(material.color.to_linear());
        let back = material
            .back_color
            .map_or(front, |color| tinted(color.to_linear()));
        Self {
            mesh_to_world_rows: [0, 1, 2].map(|row| item.mesh_to_world.row(row)),
            color_and_opacity: front.extend(item.opacity()),
            back_color_and_shininess: back.extend(material.shininess),
            emission_and_brightness: material
                .emission
                .to_linear()
                .lerp(haze, look.fade)
                .extend(1.0 - look.fade),
        }
    }
}

/// One instanced draw.
pub(super) struct Batch<'a> {
    pub(super) mesh: &'a Arc<Mesh>,
    pub(super) texture: Option<&'a Arc<Texture>>,
    /// Whether the matrices mirror, so that the outside winds clockwise.
    pub(super) mirrored: bool,
    pub(super) casts_shadow: bool,
    pub(super) instances: Range<usize>,
}

pub(super) struct Batches<'a> {
    pub(super) instances: Vec<Instance>,
    /// One for each mesh, texture and handedness.
    pub(super) opaque: Vec<Batch<'a>>,
    /// One for each item, from back to front.
    pub(super) translucent: Vec<Batch<'a>>,
}

impl<'a> Batches<'a> {
    pub(super) fn of(list: &'a DrawList) -> Self {
        let haze = list.background.map_or(Vec3::ONE, |color| color.to_linear());
        let visible = list
            .items
            .iter()
            .filter(|item| item.opacity() > 0.0 && item.mesh_to_world.is_finite());
        let (opaque, mut translucent): (Vec<&Item>, Vec<&Item>) =
            visible.partition(|item| item.opacity() >= 1.0);
        let depth = |item: &Item| {
            item.loose_bounds().map_or(0.0, |bounds| {
                list.eye.world_to_eye.transform_point3(bounds.center()).z
            })
        };
        translucent.sort_by(|a, b| depth(a).total_cmp(&depth(b)));

        let mut instances = Vec::with_capacity(list.items.len());
        let mut batch = |items: &[&'a Item]| {
            let (first, start) = (items[0], instances.len());
            instances.extend(items.iter().map(|item| Instance::of(item, haze)));
            let (mesh, texture) = (&first.mesh, first.material.texture.as_ref());
            Batch {
                mesh,
                texture,
                mirrored: is_mirrored(first),
                casts_shadow: first.look.casts_shadow && first.opacity() >= 0.5,
                instances: start..instances.len(),
            }
        };
        let opaque = grouped(opaque).iter().map(|items| batch(items)).collect();
        let translucent = translucent.chunks(1).map(batch).collect();
        Self {
            instances,
            opaque,
            translucent,
        }
    }
}

fn is_mirrored(item: &Item) -> bool {
    glam::Mat3::from_mat4(item.mesh_to_world)
        .as_dmat3()
        .determinant()
        < 0.0
}

/// Groups come in the order of their first items, not of their addresses, so that where surfaces
/// coincide the same one wins in every run.
fn grouped(items: Vec<&Item>) -> Vec<Vec<&Item>> {
    let (mut groups, mut places) = (Vec::<Vec<&Item>>::new(), std::collections::HashMap::new());
    for item in items {
        let key = (
            Arc::as_ptr(&item.mesh),
            item.material.texture.as_ref().map(Arc::as_ptr),
            is_mirrored(item),
            item.look.casts_shadow,
        );
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(item);
    }
    groups
}
