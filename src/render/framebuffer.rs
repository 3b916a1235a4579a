//! Framebuffers, and the images that are attached to them.

use std::rc::Rc;

use glam::UVec2;
use glow::{HasContext, PixelUnpackData};

use super::object::{Framebuffer, Renderbuffer, Texture};
use super::{Gpu, RenderError};

impl Framebuffer {
    pub(super) fn bind(&self, target: u32) {
        // SAFETY: the context is current and owns the framebuffer.
        unsafe { self.gpu.gl().bind_framebuffer(target, Some(self.id)) };
    }

    /// Returns this framebuffer, which must be bound, if it is complete.
    pub(super) fn checked(self) -> Result<Self, RenderError> {
        self.gpu.check()?;
        // SAFETY: the context is current.
        match unsafe { self.gpu.gl().check_framebuffer_status(glow::FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(self),
            status => Err(RenderError::Driver(format!(
                "it cannot draw into a framebuffer ({status:#06x})"
            ))),
        }
    }
}

impl Renderbuffer {
    pub(super) const DEPTH: (u32, u32) = (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24);

    /// Gives the bound framebuffer one more attachment.
    pub(super) fn attached(
        gpu: &Rc<Gpu>,
        (attachment, format): (u32, u32),
        size: UVec2,
        samples: u32,
    ) -> Result<Self, RenderError> {
        let (buffer, gl, kind) = (Self::new(gpu)?, gpu.gl(), glow::RENDERBUFFER);
        let [width, height] = size.as_ivec2().to_array();
        // SAFETY: the context is current and owns the buffer.
        unsafe {
            gl.bind_renderbuffer(kind, Some(buffer.id));
            gl.renderbuffer_storage_multisample(kind, samples as i32, format, width, height);
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, kind, Some(buffer.id));
        }
        Ok(buffer)
    }
}

impl Texture {
    /// Gives the bound framebuffer one more attachment, which a shader can read from `unit`.
    pub(super) fn attached(
        gpu: &Rc<Gpu>,
        (attachment, format): (u32, u32),
        size: UVec2,
        unit: u32,
    ) -> Result<Self, RenderError> {
        let (texture, gl, kind) = (Self::new(gpu)?, gpu.gl(), glow::TEXTURE_2D);
        let [width, height] = size.as_ivec2().to_array();
        let (layout, number) = if attachment == glow::DEPTH_ATTACHMENT {
            (glow::DEPTH_COMPONENT, glow::FLOAT)
        } else {
            (glow::RGBA, glow::UNSIGNED_BYTE)
        };
        texture.bind(unit);
        texture.set_parameters([
            (glow::TEXTURE_MIN_FILTER, glow::LINEAR),
            (glow::TEXTURE_MAG_FILTER, glow::LINEAR),
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
        ]);
        // SAFETY: the context is current and owns the texture, and no pixels are passed.
        unsafe {
            let (format, none) = (format as i32, PixelUnpackData::Slice(None));
            gl.tex_image_2d(kind, 0, format, width, height, 0, layout, number, none);
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, kind, Some(texture.id), 0);
        }
        Ok(texture)
    }
}

impl Gpu {
    /// Copies `size` pixels of the framebuffer that is bound for reading to the one that is bound for
    /// drawing, where they fill `to_size` pixels from `corner`.
    pub(super) fn blit(&self, size: UVec2, corner: UVec2, to_size: UVec2) {
        let (from, low, high) = (
            size.as_ivec2(),
            corner.as_ivec2(),
            (corner + to_size).as_ivec2(),
        );
        let filter = if to_size == size {
            glow::NEAREST
        } else {
            glow::LINEAR
        };
        // SAFETY: the context is current, and OpenGL clips both rectangles.
        unsafe {
            self.gl().blit_framebuffer(
                0,
                0,
                from.x,
                from.y,
                low.x,
                low.y,
                high.x,
                high.y,
                glow::COLOR_BUFFER_BIT,
                filter,
            )
        };
    }
}
