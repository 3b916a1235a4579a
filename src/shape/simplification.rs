//! Levels of detail for any mesh, by meshoptimizer's edge collapses.
//!
//! A level keeps some of the mesh's own vertices, so skins, morph targets and textures work on it as
//! they do on the whole.

use std::sync::Arc;

use glam::Vec3;
use meshoptimizer_rs::{
    Attributes, Positions, SimplifyOptions, SimplifySettings, VertexFlags, Workspace,
    optimize_vertex_cache, simplify_with_attributes,
};

use super::Mesh;

/// A mesh or a level with fewer triangles than this is not simplified further.
pub(crate) const FEW_TRIANGLES: usize = 400;
/// The part of the triangles that the first level keeps, and the part of the level before that each
/// other keeps. The first step is larger, since it costs the most time.
const KEPT: [f32; 2] = [0.4, 0.7];
/// No level strays further than this part of the mesh's size.
const MAX_ERROR: f32 = 0.1;

// A change of 1 in an attribute counts as moving the surface by so many widths of its triangle.
const NORMAL_WEIGHT: f32 = 0.1;
const UV_WEIGHT: f32 = 10.0;
const COLOR_WEIGHT: f32 = 1.0;
const SKIN_WEIGHT: f32 = 1.0;

/// A coarser copy of a mesh.
#[derive(Debug)]
pub(crate) struct Level {
    pub(crate) mesh: Arc<Mesh>,
    /// An estimate of how far it strays from the mesh, in the mesh's units.
    pub(crate) error: f32,
}

impl Mesh {
    /// Ever coarser copies of the mesh, each made from the one before. There may be none.
    pub(crate) fn simplified(&self, is_textured: bool) -> Vec<Level> {
        if !is_textured && !self.uvs.is_empty() {
            // Texture coordinates that nothing reads would only hold the collapses back.
            let uvs = Vec::new();
            return Self {
                uvs,
                ..self.clone()
            }
            .simplified(false);
        }
        let size = self.bounds.map_or(0.0, |own| own.size().max_element());
        let (mut levels, mut workspace) = (Vec::<Level>::new(), Workspace::default());
        loop {
            let (finer, error, kept) = match levels.last() {
                None => (self, 0.0, KEPT[0]),
                Some(last) => (&*last.mesh, last.error, KEPT[1]),
            };
            let count = finer.triangles.len();
            let coarser = (count >= FEW_TRIANGLES).then(|| {
                finer.collapsed(
                    (kept * count as f32) as usize,
                    MAX_ERROR * size,
                    &mut workspace,
                )
            });
            // A level that saves little is not worth its memory.
            let saves =
                |(mesh, _): &(Self, f32)| (1..count * 9 / 10).contains(&mesh.triangles.len());
            let Some((mesh, added)) = coarser.flatten().filter(saves) else {
                return levels;
            };
            // The errors of successive levels are independent, so their squares add up.
            let (mesh, error) = (Arc::new(mesh), error.hypot(added));
            levels.push(Level { mesh, error });
        }
    }

    /// The mesh with as few as `triangles`, if that takes no more than `max_error`, and its error.
    fn collapsed(
        &self,
        triangles: usize,
        max_error: f32,
        workspace: &mut Workspace,
    ) -> Option<(Self, f32)> {
        let (numbers, weights) = self.attributes();
        let (count, width) = (self.positions.len(), weights.len());
        let mut options = SimplifyOptions::ERROR_ABSOLUTE | SimplifyOptions::PERMISSIVE;
        if !self.influences.is_empty() {
            // Long thin triangles would not bend well.
            options |= SimplifyOptions::REGULARIZE_LIGHT;
        }
        let collapsed = simplify_with_attributes(
            self.triangles.as_flattened(),
            Positions::from_packed(bytemuck::cast_slice(&self.positions)),
            Attributes::from_interleaved(&numbers, count, width, width, 0).ok()?,
            &weights,
            Some(&self.vertex_flags()?),
            SimplifySettings {
                target_index_count: 3 * triangles,
                target_error: max_error,
                options,
            },
            workspace,
        )
        .ok()?;
        let indices = optimize_vertex_cache(&collapsed.indices, count, workspace).ok()?;
        let mesh = self.with_triangles(indices.as_chunks().0.iter().copied());
        Some((mesh, collapsed.error))
    }

    /// The numbers of each vertex, besides its position, that a collapse should change little, and
    /// the weight of each.
    fn attributes(&self) -> (Vec<f32>, Vec<f32>) {
        let mut columns: Vec<(f32, Vec<f32>)> = Vec::new();
        let mut add = |weight: f32, width: usize, numbers: &[f32]| {
            for first in (0..width).filter(|_| !numbers.is_empty()) {
                let column = numbers[first..].iter().step_by(width);
                columns.push((weight, column.copied().collect()));
            }
        };
        add(NORMAL_WEIGHT, 3, bytemuck::cast_slice(&self.normals));
        add(UV_WEIGHT, 2, bytemuck::cast_slice(&self.uvs));
        add(COLOR_WEIGHT, 4, bytemuck::cast_slice(&self.colors));
        add(SKIN_WEIGHT, 3, bytemuck::cast_slice(&self.blended_joints()));
        let vertices = 0..self.positions.len();
        let numbers = vertices.flat_map(|vertex| columns.iter().map(move |(_, own)| own[vertex]));
        let weights = columns.iter().map(|&(weight, _)| weight).collect();
        (numbers.collect(), weights)
    }

    /// Stands for each vertex's skin weights by three numbers: each joint gets a point of its own in
    /// the unit cube, and the vertex blends them.
    fn blended_joints(&self) -> Vec<Vec3> {
        // Multiples of these spread evenly through the cube.
        const STEPS: Vec3 = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
        let blend = |vertex: usize| {
            let influences = self.influences.of(vertex).iter();
            (influences.map(|own| own.weight * (STEPS * own.joint as f32).fract())).sum()
        };
        let vertices = (0..self.positions.len()).filter(|_| !self.influences.is_empty());
        vertices.map(blend).collect()
    }

    /// Keeps every vertex that a morph target moves, and the seams of textures, colours and skins.
    fn vertex_flags(&self) -> Option<Vec<VertexFlags>> {
        let flag = |(vertex, first): (usize, u32)| {
            if !self.displacements.of(vertex).is_empty() {
                VertexFlags::LOCK
            } else if !self.are_alike(vertex, first as usize) {
                VertexFlags::PROTECT
            } else {
                VertexFlags::EMPTY
            }
        };
        Some(self.welded()?.into_iter().enumerate().map(flag).collect())
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;
    use crate::shape::{Displacement, PerVertex, Shape};

    fn ball() -> Mesh {
        Mesh::clone(&Shape::globe(Vec3::splat(2.0), 128, 64).surfaces[0].mesh)
    }

    #[test]
    fn the_levels_of_a_ball_stray_about_as_far_as_they_say() {
        let (levels, mut finer) = (ball().simplified(false), usize::MAX);
        assert!(levels.len() > 5);
        for Level { mesh, error } in levels {
            let middle = |corners: &[u32; 3]| {
                corners
                    .map(|own| mesh.positions[own as usize])
                    .iter()
                    .sum::<Vec3>()
                    / 3.0
            };
            // The mesh of a globe has a radius of a half.
            let depths = mesh.triangles.iter().map(|own| 0.5 - middle(own).length());
            let deepest = depths.fold(0.0, f32::max);
            assert!(
                (0.3..2.0).contains(&(deepest / error)),
                "{deepest} is not about {error}"
            );
            assert!(mesh.triangles.len() < finer && mesh.widest_gap() < 1e-4);
            finer = mesh.triangles.len();
        }
    }

    #[test]
    fn what_a_morph_target_moves_is_kept() {
        let mut mesh = ball();
        let is_moved = |position: &Vec3| position.y > 0.49;
        let up = Displacement {
            target: 0,
            position: Vec3::Y,
            normal: Vec3::ZERO,
        };
        let moved = (0..).zip(&mesh.positions).filter(|(_, own)| is_moved(own));
        mesh.displacements = PerVertex::from_pairs(
            mesh.positions.len(),
            moved.map(|(vertex, _)| (vertex, up)).collect(),
        );
        let coarsest = mesh.simplified(false).pop().unwrap().mesh;
        assert!(coarsest.triangles.len() < mesh.triangles.len() / 4);
        assert!(
            (mesh.positions.iter().filter(|own| is_moved(own)))
                .all(|own| coarsest.positions.contains(own))
        );
    }

    #[test]
    fn a_straight_limb_keeps_the_vertices_that_bend_it() {
        // A flat strip, 100 long, whose weight goes over to the second joint between 45 and 55.
        let mut strip = Mesh::default();
        let vertices =
            (0..=100).flat_map(|y| (0..5).map(move |x| (vec3(x as f32, y as f32, 0.0), Vec3::Z)));
        strip.add_grid(5, vertices);
        for position in strip.positions.clone() {
            let t = ((position.y - 45.0) / 10.0).clamp(0.0, 1.0);
            strip.influences.push_weights([(0, 1.0 - t), (1, t)]);
        }
        let coarsest = strip.finished().simplified(false).pop().unwrap().mesh;
        assert!(coarsest.triangles.len() < 400);
        for y in [45.0, 55.0] {
            assert!(coarsest.positions.iter().any(|own| own.y == y), "{y}");
        }
    }
}
