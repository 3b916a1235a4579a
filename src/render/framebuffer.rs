//! Framebuffers, and the images that are attached to them.

use std::rc::Rc;

use glam::{IVec2, UVec2};
use glow::{HasContext, PixelUnpackData};

use super::object::{Framebuffer, Renderbuffer, Texture};
use super::{Gpu, RenderError};

impl Framebuffer {
    /// A new one, bound so that it can be given attachments.
    pub(super) fn bound(gpu: &Rc<Gpu>) -> Result<Self, RenderError> {
        let framebuffer = Self::new(gpu)?;
        framebuffer.bind(glow::FRAMEBUFFER);
        Ok(framebuffer)
    }

    pub(super) fn bind(&self, target: u32) {
        // SAFETY: the context is current and owns the framebuffer.
        unsafe { self.gpu.gl().bind_framebuffer(target, Some(self.id)) };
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

/// A texture of colours or of depths, and the framebuffer that draws into it.
pub(super) struct Image {
    pub(super) size: UVec2,
    pub(super) framebuffer: Framebuffer,
    pub(super) texture: Texture,
}

impl Image {
    /// An image of `size`. It is the `old` one, which has this `format`, if that has the size.
    pub(super) fn fitting(
        gpu: &Rc<Gpu>,
        old: Option<Self>,
        format: u32,
        size: UVec2,
    ) -> Result<Self, RenderError> {
        (old.filter(|old| old.size == size)).map_or_else(|| Self::new(gpu, format, size), Ok)
    }

    /// Its framebuffer is left bound.
    pub(super) fn new(gpu: &Rc<Gpu>, format: u32, size: UVec2) -> Result<Self, RenderError> {
        let (framebuffer, texture) = (Framebuffer::bound(gpu)?, Texture::new(gpu)?);
        let (gl, kind, [width, height]) = (gpu.gl(), glow::TEXTURE_2D, size.as_ivec2().to_array());
        let holds_depths = format == glow::DEPTH_COMPONENT32F;
        let (attachment, layout, number) = if holds_depths {
            (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT, glow::FLOAT)
        } else {
            (glow::COLOR_ATTACHMENT0, glow::RGBA, glow::UNSIGNED_BYTE)
        };
        texture.bind(Texture::SPARE_UNIT);
        texture.set_filter(glow::LINEAR);
        texture.set_parameters([
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
        ]);
        // SAFETY: the context is current and owns the texture, and no pixels are passed.
        unsafe {
            let (format, none) = (format as i32, PixelUnpackData::Slice(None));
            gl.tex_image_2d(kind, 0, format, width, height, 0, layout, number, none);
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, kind, Some(texture.id), 0);
            if holds_depths {
                gl.draw_buffers(&[glow::NONE]);
                gl.read_buffer(glow::NONE);
            }
        }
        gpu.check_framebuffer()?;
        Ok(Self {
            size,
            framebuffer,
            texture,
        })
    }

    /// Prepares to draw over all of it.
    pub(super) fn begin(&self) {
        self.framebuffer.bind(glow::FRAMEBUFFER);
        self.framebuffer.gpu.viewport(IVec2::ZERO, self.size);
    }
}

impl Gpu {
    /// Checks that the bound framebuffer is complete.
    pub(super) fn check_framebuffer(&self) -> Result<(), RenderError> {
        self.check()?;
        // SAFETY: the context is current.
        match unsafe { self.gl().check_framebuffer_status(glow::FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(()),
            status => Err(RenderError::Driver(format!(
                "it cannot draw into a framebuffer ({status:#06x})"
            ))),
        }
    }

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
