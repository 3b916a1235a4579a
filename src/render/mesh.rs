//! A mesh on the GPU.

use std::ops::Range;
use std::rc::Rc;

use glow::HasContext;

use super::batch::Instance;
use super::object::{Buffer, VertexArray};
use super::{Gpu, RenderError};
use crate::shape::Mesh;

/// The number of floats in a position, a normal and a texture coordinate.
const VERTEX_WIDTHS: [i32; 3] = [3, 3, 2];

pub(super) struct GpuMesh {
    array: VertexArray,
    index_count: i32,
    _buffers: [Buffer; 2],
}

impl GpuMesh {
    pub(super) fn new(gpu: &Rc<Gpu>, mesh: &Mesh) -> Result<Self, RenderError> {
        let vertex = |index: usize| {
            let (position, normal, uv) = (
                mesh.positions[index],
                mesh.normals[index],
                mesh.uvs.get(index).copied().unwrap_or_default(),
            );
            [
                position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y,
            ]
        };
        let (array, vertices, triangles) =
            (VertexArray::new(gpu)?, Buffer::new(gpu)?, Buffer::new(gpu)?);
        array.bind();
        vertices.fill(
            glow::ARRAY_BUFFER,
            &(0..mesh.positions.len()).map(vertex).collect::<Vec<_>>(),
            glow::STATIC_DRAW,
        );
        vertices.bind_attributes(0, &VERTEX_WIDTHS, 0, 0);
        triangles.fill(
            glow::ELEMENT_ARRAY_BUFFER,
            &mesh.triangles,
            glow::STATIC_DRAW,
        );
        Ok(Self {
            array,
            index_count: 3 * mesh.triangles.len() as i32,
            _buffers: [vertices, triangles],
        })
    }

    /// Draws the mesh once for each of the [`Instance`]s in `range` of `instances`.
    pub(super) fn draw(&self, instances: &Buffer, range: Range<usize>) {
        self.array.bind();
        instances.bind_attributes(
            VERTEX_WIDTHS.len() as u32,
            &Instance::WIDTHS,
            range.start,
            1,
        );
        // SAFETY: the context is current, a mesh's triangles index only its own vertices, and the
        // range comes from the batches that filled `instances`.
        unsafe {
            self.array.gpu.gl().draw_elements_instanced(
                glow::TRIANGLES,
                self.index_count,
                glow::UNSIGNED_INT,
                0,
                range.len() as i32,
            )
        };
    }
}
