//! Lays out skins and morph targets as the two arrays that `shaders/deformation.glsl` reads.
//! No OpenGL is called here.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec4;

use crate::shape::{Deformation, Mesh};
use crate::shot::DrawItem;

/// Four indices, or the bits of four floats.
type Texel = [u32; 4];

fn bits(vector: Vec4) -> Texel {
    vector.to_array().map(f32::to_bits)
}

/// A texel for each vertex that says where its lists are, then one for each influence, and two for
/// each displacement.
pub(super) fn mesh_table(mesh: &Mesh) -> Vec<Texel> {
    let first_influence = mesh.positions.len();
    let first_displacement = first_influence + mesh.influences.all().len();
    let lists = (0..mesh.positions.len()).map(|vertex| {
        let (influences, displacements) = (
            mesh.influences.range_of(vertex),
            mesh.displacements.range_of(vertex),
        );
        [
            first_influence + influences.start,
            first_influence + influences.end,
            first_displacement + 2 * displacements.start,
            first_displacement + 2 * displacements.end,
        ]
        .map(|index| index as u32)
    });
    let influences = mesh
        .influences
        .all()
        .iter()
        .map(|influence| [influence.joint, influence.weight.to_bits(), 0, 0]);
    let displacements = mesh.displacements.all().iter().flat_map(|displacement| {
        let [x, y, z] = displacement.position.to_array().map(f32::to_bits);
        [
            [x, y, z, displacement.target],
            bits(displacement.normal.extend(0.0)),
        ]
    });
    lists.chain(influences).chain(displacements).collect()
}

/// Where one item's numbers are in the [`PoseTable`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PoseOffsets {
    /// -1 if it has no skin.
    pub(super) first_joint: i32,
    pub(super) first_weight: i32,
}

/// For each deformed item: three rows of a matrix and a tint for each joint, and then its morph weights.
#[derive(Default)]
pub(super) struct PoseTable {
    pub(super) texels: Vec<Texel>,
    /// The meshes of a node share their numbers, unless they are tinted.
    untinted: HashMap<*const Deformation, PoseOffsets>,
}

impl PoseTable {
    /// Adds the numbers of `item`, if it is deformed.
    pub(super) fn add(&mut self, item: &DrawItem) -> Option<PoseOffsets> {
        let deformation = item.deformation.as_ref()?;
        let key = item
            .joint_tints
            .is_empty()
            .then_some(Arc::as_ptr(deformation));
        if let Some(&known) = key.and_then(|key| self.untinted.get(&key)) {
            return Some(known);
        }
        let first_joint = if deformation.palette.is_empty() {
            -1
        } else {
            self.texels.len() as i32
        };
        for (joint, matrix) in deformation.palette.iter().enumerate() {
            let tint = item
                .joint_tints
                .get(joint)
                .map_or(Vec4::ZERO, |tint| tint.with_w(1.0) * tint.w);
            self.texels
                .extend([matrix.row(0), matrix.row(1), matrix.row(2), tint].map(bits));
        }
        let offsets = PoseOffsets {
            first_joint,
            first_weight: self.texels.len() as i32,
        };
        self.texels.extend(
            deformation
                .weights
                .iter()
                .map(|&weight| bits(Vec4::splat(weight))),
        );
        self.untinted.extend(key.map(|key| (key, offsets)));
        Some(offsets)
    }
}
