//! Sorts a draw list's items into as few instanced draws as it can. No OpenGL is called here.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec4;

use super::Settings;
use super::details::Details;
use super::draw_state::{DrawState, StateBuilder};
use super::region::Extent;
use super::tables::PoseTable;
use crate::shot::{DrawItem, DrawList};

/// The per-instance vertex attributes of one item: the first three rows of its matrix.
pub(super) type Instance = [Vec4; 3];

/// One instanced draw.
pub(super) struct Batch<'a> {
    pub(super) state: DrawState<'a>,
    pub(super) instances: Range<usize>,
}

type ItemWithState<'a> = (&'a DrawItem, DrawState<'a>);

pub(super) struct Batches<'a> {
    pub(super) instances: Vec<Instance>,
    pub(super) poses: PoseTable,
    /// One for each state.
    pub(super) opaque: Vec<Batch<'a>>,
    /// One for each item, from back to front.
    pub(super) translucent: Vec<Batch<'a>>,
    /// The part of the picture that the items may cover, and the part where they may be below the floor.
    pub(super) extent: Extent,
    pub(super) sunken_extent: Extent,
    /// How dense the triangles are in the picture. It does not change as the figure's parts turn.
    pub(super) triangles_per_pixel: f32,
}

impl<'a> Batches<'a> {
    pub(super) fn of(list: &'a DrawList, details: &'a Details, settings: Settings) -> Self {
        let mut states = StateBuilder::new(list, details, settings);
        let (mut opaque, mut translucent): (Vec<ItemWithState<'_>>, Vec<ItemWithState<'_>>) = list
            .items
            .iter()
            .filter(|item| item.opacity() > 0.0 && item.mesh_to_world.is_finite())
            .filter_map(|item| Some((item, states.state_of(item)?)))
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
            instances.extend(
                items
                    .iter()
                    .map(|(item, _)| [0, 1, 2].map(|row| item.mesh_to_world.row(row))),
            );
            Batch {
                state: items[0].1,
                instances: start..instances.len(),
            }
        };
        let opaque = grouped(opaque).iter().map(|items| batch(items)).collect();
        let translucent = translucent.chunks(1).map(batch).collect();
        Self {
            instances,
            triangles_per_pixel: states.triangles as f32 / states.pixels,
            poses: states.poses,
            opaque,
            translucent,
            extent: states.extent,
            sunken_extent: states.sunken_extent,
        }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Batch<'a>> {
        self.opaque.iter().chain(&self.translucent)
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
