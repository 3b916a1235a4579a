//! Morph targets and linear blend skinning, on the processor.
//!
//! Bounds and picking use this. `shaders/deformation.glsl` does the same sums for drawing, and a
//! test holds the two together.

use std::collections::BTreeMap;

use glam::{DMat3, Mat4, Vec3};

use super::{Bounds, Mesh, PerVertex};

/// How much one joint moves a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Influence {
    /// An index into the skin's joints.
    pub(crate) joint: u32,
    pub(crate) weight: f32,
}

/// What one morph target adds to a vertex, at a weight of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Displacement {
    pub(crate) target: u32,
    pub(crate) position: Vec3,
    pub(crate) normal: Vec3,
}

/// What a pose does to the meshes of one shape.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Deformation {
    /// For each joint of the skin: its world matrix, times its inverse bind matrix.
    pub(crate) palette: Vec<Mat4>,
    /// The weight of each morph target.
    pub(crate) weights: Vec<f32>,
}

/// What is measured once, so that a deformed mesh can be bounded without visiting its vertices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extents {
    /// The box of the vertices that each joint moves. `None` stands for those that no joint moves.
    boxes: Vec<(Option<u32>, Bounds)>,
    /// How far each morph target moves any vertex.
    distances: Vec<(u32, f32)>,
}

impl PerVertex<Influence> {
    /// Adds a vertex with these pairs of joint and weight: the heaviest first, each joint once, and
    /// divided by their sum.
    pub(crate) fn push_weights(&mut self, pairs: impl IntoIterator<Item = (u32, f32)>) {
        let usable = |&(_, weight): &(u32, f32)| weight > 0.0 && weight.is_finite();
        let mut pairs: Vec<(u32, f32)> = pairs.into_iter().filter(usable).collect();
        pairs.sort_by_key(|&(joint, _)| joint);
        let sum = |pairs: &[(u32, f32)]| pairs.iter().map(|pair| f64::from(pair.1)).sum::<f64>();
        let total = sum(&pairs);
        let mut influences: Vec<Influence> = pairs
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| Influence {
                joint: same[0].0,
                weight: (sum(same) / total) as f32,
            })
            .filter(|influence| influence.weight > 0.0)
            .collect();
        influences.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        self.push(influences);
    }
}

impl Deformation {
    /// Where a vertex of `mesh` lands. One that no joint moves is placed by `mesh_to_world`.
    pub(crate) fn position(&self, mesh: &Mesh, vertex: usize, mesh_to_world: Mat4) -> Vec3 {
        let mut position = mesh.positions[vertex];
        for displacement in mesh.displacements.of(vertex) {
            position += self.weight(displacement.target) * displacement.position;
        }
        match mesh.influences.of(vertex) {
            influences if influences.is_empty() || self.palette.is_empty() => {
                mesh_to_world.transform_point3(position)
            }
            influences => influences
                .iter()
                .map(|&Influence { joint, weight }| {
                    weight * self.palette[joint as usize].transform_point3(position)
                })
                .sum(),
        }
    }

    fn weight(&self, target: u32) -> f32 {
        self.weights.get(target as usize).copied().unwrap_or(0.0)
    }

    /// A box that holds all of the deformed `mesh`. A skinned vertex is a weighted mean of the places
    /// that its joints take it to, so it lies within any box that holds those.
    pub(crate) fn loose_bounds(&self, mesh: &Mesh, mesh_to_world: Mat4) -> Option<Bounds> {
        let margin = mesh.morph_margin(|target| self.weight(target).into()) as f32;
        let placed = |&(joint, bounds): &(Option<u32>, Bounds)| {
            let matrix = joint.and_then(|joint| self.palette.get(joint as usize));
            bounds
                .grown(margin)
                .transformed(*matrix.unwrap_or(&mesh_to_world))
        };
        mesh.extents.boxes.iter().map(placed).reduce(Bounds::union)
    }
}

impl Extents {
    /// The extents of a mesh whose bounds are known.
    pub(super) fn of(mesh: &Mesh) -> Self {
        let (mut boxes, mut distances) = (BTreeMap::new(), BTreeMap::new());
        for &Displacement {
            target, position, ..
        } in mesh.displacements.all()
        {
            let distance: &mut f32 = distances.entry(target).or_default();
            *distance = distance.max(position.length());
        }
        if mesh.influences.is_empty() {
            boxes.extend(mesh.bounds.map(|bounds| (None, bounds)));
        } else {
            for (vertex, &position) in mesh.positions.iter().enumerate() {
                let (influences, point) = (mesh.influences.of(vertex), Bounds::point(position));
                let joints = influences.iter().map(|influence| Some(influence.joint));
                for joint in joints.chain(influences.is_empty().then_some(None)) {
                    let bounds = boxes.entry(joint).or_insert(point);
                    *bounds = bounds.union(point);
                }
            }
        }
        Self {
            boxes: boxes.into_iter().collect(),
            distances: distances.into_iter().collect(),
        }
    }
}

impl Mesh {
    /// A bound on how far the morph targets move any vertex, given the `weight` of each.
    pub(crate) fn morph_margin(&self, weight: impl Fn(u32) -> f64) -> f64 {
        let distances = self.extents.distances.iter();
        distances
            .map(|&(target, distance)| weight(target).abs() * f64::from(distance))
            .sum()
    }

    /// The joints that move any vertex, in order.
    pub(crate) fn joints(&self) -> impl Iterator<Item = u32> {
        self.extents.boxes.iter().filter_map(|&(joint, _)| joint)
    }

    /// The joint that has the most weight at a point of a triangle, which has these barycentric coordinates.
    pub(crate) fn heaviest_joint(&self, corners: [u32; 3], barycentric: Vec3) -> Option<u32> {
        let mut weights = BTreeMap::<u32, f32>::new();
        for (corner, factor) in corners.into_iter().zip(barycentric.to_array()) {
            for influence in self.influences.of(corner as usize) {
                *weights.entry(influence.joint).or_default() += factor * influence.weight;
            }
        }
        weights
            .into_iter()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(joint, _)| joint)
    }
}

/// A mesh, and all that a pose does to it.
#[derive(Clone, Copy)]
pub(crate) struct PosedMesh<'a> {
    pub(crate) mesh: &'a Mesh,
    pub(crate) mesh_to_world: Mat4,
    pub(crate) deformation: Option<&'a Deformation>,
}

impl PosedMesh<'_> {
    /// Where each vertex lands.
    pub(crate) fn positions(self) -> impl Iterator<Item = Vec3> {
        (0..self.mesh.positions.len()).map(move |vertex| match self.deformation {
            Some(deformation) => deformation.position(self.mesh, vertex, self.mesh_to_world),
            None => self
                .mesh_to_world
                .transform_point3(self.mesh.positions[vertex]),
        })
    }

    /// The exact bounding box.
    pub(crate) fn bounds(self) -> Option<Bounds> {
        match self.deformation {
            Some(_) => Bounds::of(self.positions()),
            None => self.mesh.bounds_under(self.mesh_to_world),
        }
    }

    /// A box that holds the mesh, and is quick to find.
    pub(crate) fn loose_bounds(self) -> Option<Bounds> {
        match self.deformation {
            Some(deformation) => deformation.loose_bounds(self.mesh, self.mesh_to_world),
            None => Some(self.mesh.bounds?.transformed(self.mesh_to_world)),
        }
    }

    /// The most that the pose lengthens any of the mesh's axes.
    #[cfg(feature = "render")]
    pub(crate) fn stretch(self) -> f32 {
        let palette = self.deformation.map_or(&[][..], |own| &own.palette);
        let matrices = (self.mesh.extents.boxes.iter())
            .map(|(joint, _)| joint.and_then(|joint| palette.get(joint as usize)))
            .map(|matrix| matrix.unwrap_or(&self.mesh_to_world));
        let lengths = matrices.flat_map(|matrix| [0, 1, 2].map(|axis| matrix.col(axis).length()));
        lengths.fold(0.0, f32::max)
    }

    /// Whether it is reflected, so that its front faces wind clockwise.
    pub(crate) fn is_mirrored(self) -> bool {
        let of_a_joint = || {
            self.deformation?
                .palette
                .get(self.mesh.influences.all().first()?.joint as usize)
        };
        mirrors(*of_a_joint().unwrap_or(&self.mesh_to_world))
    }
}

/// Whether `matrix` has a reflection in it.
pub(crate) fn mirrors(matrix: Mat4) -> bool {
    DMat3::from_mat4(matrix.as_dmat4()).determinant() < 0.0
}
