//! OpenGL objects, each with one owner that deletes it.

use std::rc::Rc;

use glow::{HasContext, PixelUnpackData};

use super::{Gpu, RenderError};
use crate::shape;

/// An object of `gpu`, deleted on drop.
pub(super) struct Owned<Id: Copy> {
    pub(super) gpu: Rc<Gpu>,
    pub(super) id: Id,
    delete: unsafe fn(&glow::Context, Id),
}

impl<Id: Copy> Drop for Owned<Id> {
    fn drop(&mut self) {
        // SAFETY: `gpu` made `id` and is current, `delete` is the function for its kind, and no one
        // else deletes it.
        unsafe { (self.delete)(self.gpu.gl(), self.id) };
    }
}

macro_rules! kinds {
    ($($kind:ident: $native:ident, $web:ident, $create:ident, $delete:ident;)*) => {$(
        #[cfg(not(target_family = "wasm"))]
        pub(super) type $kind = Owned<glow::$native>;
        #[cfg(target_family = "wasm")]
        pub(super) type $kind = Owned<glow::$web>;

        impl $kind {
            pub(super) fn new(gpu: &Rc<Gpu>) -> Result<Self, RenderError> {
                // SAFETY: the context is current.
                let id = unsafe { gpu.gl().$create() }.map_err(RenderError::Driver)?;
                Ok(Self { gpu: Rc::clone(gpu), id, delete: glow::Context::$delete })
            }
        }
    )*};
}

kinds! {
    Buffer: NativeBuffer, WebBufferKey, create_buffer, delete_buffer;
    VertexArray: NativeVertexArray, WebVertexArrayKey, create_vertex_array, delete_vertex_array;
    Texture: NativeTexture, WebTextureKey, create_texture, delete_texture;
    Renderbuffer: NativeRenderbuffer, WebRenderbufferKey, create_renderbuffer, delete_renderbuffer;
    Framebuffer: NativeFramebuffer, WebFramebufferKey, create_framebuffer, delete_framebuffer;
    Program: NativeProgram, WebProgramKey, create_program, delete_program;
}

impl Buffer {
    /// Binds the buffer to `target` and replaces what it holds.
    pub(super) fn fill<T: bytemuck::NoUninit>(&self, target: u32, items: &[T], usage: u32) {
        let gl = self.gpu.gl();
        // SAFETY: the context is current, and the call copies from a live slice.
        unsafe {
            gl.bind_buffer(target, Some(self.id));
            gl.buffer_data_u8_slice(target, bytemuck::cast_slice(items), usage);
        }
    }

    /// Points the bound vertex array's attributes, from location `first` on, at this buffer's
    /// interleaved records, starting at record `skip`. `widths` is the number of floats in each
    /// attribute. A record serves one vertex or, with a `divisor` of 1, one instance.
    pub(super) fn bind_attributes(&self, first: u32, widths: &[i32], skip: usize, divisor: u32) {
        let (gl, stride) = (self.gpu.gl(), 4 * widths.iter().sum::<i32>());
        let mut offset = skip as i32 * stride;
        // SAFETY: the context is current, and the offsets are into this buffer, not client memory.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.id));
            for (location, &width) in (first..).zip(widths) {
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_pointer_f32(location, width, glow::FLOAT, false, stride, offset);
                gl.vertex_attrib_divisor(location, divisor);
                offset += 4 * width;
            }
        }
    }
}

impl VertexArray {
    pub(super) fn bind(&self) {
        // SAFETY: the context is current and owns the array.
        unsafe { self.gpu.gl().bind_vertex_array(Some(self.id)) };
    }
}

impl Texture {
    /// The texture unit that surfaces and labels sample from.
    pub(super) const PICTURE_UNIT: u32 = 0;
    pub(super) const SHADOW_UNIT: u32 = 1;
    pub(super) const GLOW_UNIT: u32 = 2;
    pub(super) const MESH_TABLE_UNIT: u32 = 3;
    pub(super) const POSE_TABLE_UNIT: u32 = 4;
    pub(super) const FLOOR_MAP_UNIT: u32 = 5;
    pub(super) const HEIGHT_MAP_UNIT: u32 = 6;
    /// No shader reads this one, so a texture that is being drawn into can be set up there.
    pub(super) const SPARE_UNIT: u32 = 7;

    /// A repeating sRGB texture with mipmaps. A picture over the driver's size limit is subsampled.
    pub(super) fn of(
        gpu: &Rc<Gpu>,
        picture: &shape::Texture,
        unit: u32,
    ) -> Result<Self, RenderError> {
        let step = picture
            .width
            .max(picture.height)
            .div_ceil(gpu.limit(glow::MAX_TEXTURE_SIZE).max(1))
            .max(1) as usize;
        let rows = picture
            .rgba
            .as_chunks::<4>()
            .0
            .chunks_exact(picture.width.max(1) as usize)
            .step_by(step);
        let height = rows.len();
        let pixels: Vec<[u8; 4]> = rows
            .flat_map(|row| row.iter().step_by(step).copied())
            .collect();
        let (width, data) = (
            pixels.len() / height.max(1),
            PixelUnpackData::Slice(Some(pixels.as_flattened())),
        );

        let (texture, gl) = (Self::new(gpu)?, gpu.gl());
        texture.bind(unit);
        // SAFETY: the context is current, and `pixels` holds exactly `width * height` texels.
        unsafe {
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                glow::SRGB8_ALPHA8 as i32,
                width as i32,
                height as i32,
                0,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                data,
            );
            gl.tex_parameter_i32(
                glow::TEXTURE_2D,
                glow::TEXTURE_MIN_FILTER,
                glow::LINEAR_MIPMAP_LINEAR as i32,
            );
            gl.generate_mipmap(glow::TEXTURE_2D);
        }
        Ok(texture)
    }

    /// Binds it as a picture of a surface.
    pub(super) fn bind_picture(&self, unit: u32, sampling: shape::Sampling) {
        self.bind(unit);
        self.set_parameters([
            (glow::TEXTURE_WRAP_S, sampling.wrap[0].code()),
            (glow::TEXTURE_WRAP_T, sampling.wrap[1].code()),
            (
                glow::TEXTURE_MAG_FILTER,
                if sampling.is_pixelated {
                    glow::NEAREST
                } else {
                    glow::LINEAR
                },
            ),
        ]);
    }

    /// Binds it, and fills it with `texels`, for a shader to read as an array.
    pub(super) fn fill_table(
        &self,
        unit: u32,
        mut texels: Vec<[u32; 4]>,
    ) -> Result<(), RenderError> {
        let longest = self.gpu.limit(glow::MAX_TEXTURE_SIZE).max(1) as usize;
        let width = texels.len().clamp(1, longest);
        let height = texels.len().div_ceil(width).max(1);
        if height > longest {
            return Err(RenderError::Driver(
                "the skins and morph targets do not fit in a texture".to_owned(),
            ));
        }
        texels.resize(width * height, [0; 4]);
        self.bind(unit);
        self.set_filter(glow::NEAREST);
        // SAFETY: the context is current, and `texels` holds exactly `width * height` of them.
        unsafe {
            self.gpu.gl().tex_image_2d(
                glow::TEXTURE_2D,
                0,
                glow::RGBA32UI as i32,
                width as i32,
                height as i32,
                0,
                glow::RGBA_INTEGER,
                glow::UNSIGNED_INT,
                PixelUnpackData::Slice(Some(bytemuck::cast_slice(&texels))),
            );
        }
        Ok(())
    }

    /// It must be bound.
    pub(super) fn set_filter(&self, filter: u32) {
        self.set_parameters(
            [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER].map(|name| (name, filter)),
        );
    }

    /// It must be bound.
    pub(super) fn set_parameters(&self, parameters: impl IntoIterator<Item = (u32, u32)>) {
        for (name, value) in parameters {
            // SAFETY: the context is current, and both values are constants of OpenGL.
            unsafe {
                self.gpu
                    .gl()
                    .tex_parameter_i32(glow::TEXTURE_2D, name, value as i32)
            };
        }
    }

    pub(super) fn bind(&self, unit: u32) {
        let gl = self.gpu.gl();
        // SAFETY: the context is current and owns the texture.
        unsafe {
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(glow::TEXTURE_2D, Some(self.id));
        }
    }
}
