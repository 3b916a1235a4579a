//! A mesh on the GPU.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use glow::HasContext;

use super::object::{Buffer, Texture, VertexArray};
use super::tables::mesh_table;
use super::{Gpu, RenderError};
use crate::shape::Mesh;

/// The number of floats in a position, a normal and a texture coordinate.
const VERTEX_WIDTHS: [i32; 3] = [3, 3, 2];

/// The same for the rows of an [`Instance`](super::batch::Instance).
const INSTANCE_WIDTHS: [i32; 3] = [4; 3];

/// Vertex colours come after those.
const COLOR_LOCATION: u32 = (VERTEX_WIDTHS.len() + INSTANCE_WIDTHS.len()) as u32;

pub(super) struct GpuMesh {
    table: OnceCell<Texture>,
    array: VertexArray,
    index_count: i32,
    _buffers: Vec<Buffer>,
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
        let mut buffers = vec![vertices, triangles];
        if !mesh.colors.is_empty() {
            let colors = Buffer::new(gpu)?;
            colors.fill(glow::ARRAY_BUFFER, &mesh.colors, glow::STATIC_DRAW);
            colors.bind_attributes(COLOR_LOCATION, &[4], 0, 0);
            buffers.push(colors);
        }
        Ok(Self {
            table: OnceCell::new(),
            array,
            index_count: 3 * mesh.triangles.len() as i32,
            _buffers: buffers,
        })
    }

    /// Binds the influences and displacements of `mesh`, which this is a copy of.
    pub(super) fn bind_table(&self, mesh: &Mesh) -> Result<(), RenderError> {
        if let Some(table) = self.table.get() {
            table.bind(Texture::MESH_TABLE_UNIT);
            return Ok(());
        }
        let table = Texture::new(&self.array.gpu)?;
        table.fill_table(Texture::MESH_TABLE_UNIT, mesh_table(mesh))?;
        self.table.get_or_init(|| table);
        Ok(())
    }

    /// Draws the mesh once for each of the instances in `range` of `instances`.
    pub(super) fn draw(&self, instances: &Buffer, range: Range<usize>) {
        self.array.bind();
        instances.bind_attributes(VERTEX_WIDTHS.len() as u32, &INSTANCE_WIDTHS, range.start, 1);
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
