//! Indexed triangles with a normal at each vertex.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::deformation::Extents;
use super::level_of_detail::LevelsOfDetail;
use super::{Bounds, Displacement, Influence, PerVertex, ShapeError};

/// Triangles, wound counter-clockwise from outside, with a unit normal at each vertex.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) normals: Vec<Vec3>,
    /// One per vertex, or none at all.
    pub(crate) uvs: Vec<Vec2>,
    /// Linear colour and alpha: one per vertex, or none at all.
    pub(crate) colors: Vec<Vec4>,
    /// The joints that move each vertex, if its node has a skin.
    pub(crate) influences: PerVertex<Influence>,
    /// The morph targets that move each vertex.
    pub(crate) displacements: PerVertex<Displacement>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// The bounding box of the vertices; `finished` sets it.
    pub(crate) bounds: Option<Bounds>,
    /// `finished` sets these too.
    pub(crate) extents: Extents,
    /// Whether it is known that its back faces cannot be seen from outside.
    #[cfg_attr(not(feature = "render"), allow(dead_code))]
    pub(crate) is_closed: bool,
    /// The coarser meshes of a generated round shape.
    pub(crate) levels_of_detail: Option<Arc<LevelsOfDetail>>,
}

/// Faces that meet at a sharper angle than this keep the edge between them.
pub(crate) const CREASE_DEGREES: f32 = 35.0;

impl Mesh {
    /// A mesh from vertices, and triangles that wind counter-clockwise from outside. Normals are
    /// computed: smooth, except at edges sharper than 35 degrees, where vertices are duplicated.
    ///
    /// # Errors
    /// If a triangle names a vertex that does not exist, or a position is not finite.
    pub fn new(
        positions: impl Into<Vec<Vec3>>,
        triangles: impl Into<Vec<[u32; 3]>>,
    ) -> Result<Self, ShapeError> {
        Self::from_triangles(positions.into(), Vec::new(), triangles.into())
    }

    /// A mesh from a file's triangles: smooth where the surface is, and sharp at its edges.
    /// `uvs` has one entry per position, or none. Unused vertices are dropped.
    pub(crate) fn from_triangles(
        positions: Vec<Vec3>,
        uvs: Vec<Vec2>,
        triangles: Vec<[u32; 3]>,
    ) -> Result<Self, ShapeError> {
        let known = |&index: &u32| (index as usize) < positions.len();
        if !triangles.as_flattened().iter().all(known)
            || !(uvs.is_empty() || uvs.len() == positions.len())
        {
            return Err(ShapeError::MissingVertex);
        }
        if !positions.iter().all(|position| position.is_finite())
            || !uvs.iter().all(|uv| uv.is_finite())
        {
            return Err(ShapeError::NotFinite);
        }
        Ok(Self {
            positions,
            uvs,
            triangles,
            ..Self::default()
        }
        .creased(CREASE_DEGREES))
    }

    /// Finishes a mesh whose arrays a reader has filled. Triangles that are not finite, and unused
    /// vertices, are dropped. If it has no normals, they are computed with a crease angle of `degrees`.
    pub(crate) fn checked(mut self, degrees: f32) -> Result<Self, ShapeError> {
        let count = self.positions.len();
        let lengths = [self.normals.len(), self.uvs.len(), self.colors.len()];
        if lengths.iter().any(|&length| length != 0 && length != count)
            || self
                .triangles
                .as_flattened()
                .iter()
                .any(|&vertex| vertex as usize >= count)
        {
            return Err(ShapeError::MissingVertex);
        }
        let moves_finitely = |by: &Displacement| by.position.is_finite() && by.normal.is_finite();
        if !self.displacements.all().iter().all(moves_finitely) {
            return Err(ShapeError::NotFinite);
        }
        self.triangles.retain(|corners| {
            corners
                .iter()
                .all(|&vertex| self.positions[vertex as usize].is_finite())
        });
        self.uvs
            .iter_mut()
            .filter(|uv| !uv.is_finite())
            .for_each(|uv| *uv = Vec2::ZERO);
        self.colors.iter_mut().for_each(|color| {
            *color = color.map(|part| if part > 0.0 { part.min(1.0) } else { 0.0 })
        });
        // Some exporters write normals that are all zero.
        if !self
            .normals
            .iter()
            .any(|normal| normal.try_normalize().is_some())
        {
            return Ok(self.creased(degrees));
        }
        self.normals
            .iter_mut()
            .for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        Ok(self.with_only(|_| true))
    }

    /// A mesh of only the `wanted` triangles, and the vertices that they use.
    pub(crate) fn with_only(&self, wanted: impl Fn([u32; 3]) -> bool) -> Self {
        self.with_triangles(
            self.triangles
                .iter()
                .copied()
                .filter(|&corners| wanted(corners)),
        )
    }

    /// A mesh of these `triangles`, and the vertices that they use.
    pub(super) fn with_triangles(&self, triangles: impl Iterator<Item = [u32; 3]>) -> Self {
        let (mut sources, mut indices) = (Vec::new(), vec![None; self.positions.len()]);
        let mut renumber = |vertex: u32| {
            *indices[vertex as usize].get_or_insert_with(|| {
                sources.push(vertex);
                sources.len() as u32 - 1
            })
        };
        let triangles = triangles
            .map(|corners| corners.map(&mut renumber))
            .collect();
        Self {
            triangles,
            ..self.select(&sources)
        }
        .finished()
    }

    /// A mesh of these `vertices`, with no triangles yet.
    pub(super) fn select(&self, vertices: &[u32]) -> Self {
        fn select<T: Copy>(all: &[T], vertices: &[u32]) -> Vec<T> {
            vertices
                .iter()
                .filter_map(|&vertex| all.get(vertex as usize).copied())
                .collect()
        }
        Self {
            positions: select(&self.positions, vertices),
            normals: select(&self.normals, vertices),
            uvs: select(&self.uvs, vertices),
            colors: select(&self.colors, vertices),
            influences: self.influences.select(vertices),
            displacements: self.displacements.select(vertices),
            ..Self::default()
        }
    }

    /// Whether two vertices have the same texture coordinates and colour, and move alike.
    pub(super) fn are_alike(&self, a: usize, b: usize) -> bool {
        self.uvs.get(a) == self.uvs.get(b)
            && self.colors.get(a) == self.colors.get(b)
            && self.move_alike(a, b)
    }

    /// Whether the skin and the morph targets do the same to two vertices.
    pub(super) fn move_alike(&self, a: usize, b: usize) -> bool {
        self.influences.of(a) == self.influences.of(b)
            && self.displacements.of(a) == self.displacements.of(b)
    }

    /// Where each vertex is, before any skin or morph target moves it.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// The outward unit normal at each vertex.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }

    /// The three vertices of each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    pub(crate) fn bounds_under(&self, mesh_to_world: Mat4) -> Option<Bounds> {
        Bounds::of(
            self.positions
                .iter()
                .map(|&position| mesh_to_world.transform_point3(position)),
        )
    }

    pub(super) fn add_vertex(&mut self, position: Vec3, normal: Vec3) -> u32 {
        self.positions.push(position);
        self.normals.push(normal.normalize_or(Vec3::Y));
        self.positions.len() as u32 - 1
    }

    /// Adds a triangle, unless two of its corners meet, as they do at a pole or a tip.
    pub(super) fn add_triangle(&mut self, corners: [u32; 3]) {
        let [a, b, c] = corners.map(|corner| self.positions[corner as usize]);
        if a != b && b != c && c != a {
            self.triangles.push(corners);
        }
    }

    /// Adds a grid of vertices, `columns` to a row. From outside, columns run right and rows up.
    pub(super) fn add_grid(
        &mut self,
        columns: u32,
        vertices: impl IntoIterator<Item = (Vec3, Vec3)>,
    ) {
        let first = self.positions.len() as u32;
        for (position, normal) in vertices {
            self.add_vertex(position, normal);
        }
        for low in first..self.positions.len() as u32 - columns {
            if (low - first) % columns != columns - 1 {
                let high = low + columns;
                self.add_triangle([low, low + 1, high + 1]);
                self.add_triangle([low, high + 1, high]);
            }
        }
    }

    /// Adds a flat convex face, whose corners run counter-clockwise from outside.
    pub(super) fn add_face(&mut self, corners: &[Vec3]) {
        let fan_normals = corners
            .windows(2)
            .map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0]));
        let normal = fan_normals.sum();
        let first = self.positions.len() as u32;
        for &corner in corners {
            let last = self.add_vertex(corner, normal);
            if last >= first + 2 {
                self.add_triangle([first, last - 1, last]);
            }
        }
    }

    pub(crate) fn finished(mut self) -> Self {
        self.bounds = self.bounds_under(Mat4::IDENTITY);
        self.extents = Extents::of(&self);
        self
    }
}
