//! The framebuffers that are drawn into: the picture, and the shadow map.

use std::rc::Rc;

use glam::UVec2;
use glow::{HasContext, PixelPackData};

use super::multisample::Multisampled;
use super::object::{Framebuffer, Renderbuffer, Texture};
use super::{Gpu, Quality, RenderError};

/// A rectangle of pixels. As in OpenGL, its corner is the bottom left one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub(crate) corner: UVec2,
    pub(crate) size: UVec2,
}

/// An sRGB picture with a depth buffer, multisampled if the driver supports it.
pub(crate) struct Target {
    pub(super) size: UVec2,
    /// The quality that was requested. The driver may offer fewer samples.
    pub(super) quality: Quality,
    picture: Framebuffer,
    /// The framebuffer to draw into when multisampling. It is then resolved into `picture`.
    multisampled: Option<Multisampled>,
    colors: Texture,
    _depths: Option<Renderbuffer>,
}

impl Target {
    pub(super) fn new(gpu: &Rc<Gpu>, size: UVec2, quality: Quality) -> Result<Self, RenderError> {
        let format = if quality.encodes_srgb {
            glow::RGBA8
        } else {
            glow::SRGB8_ALPHA8
        };
        let multisampled = Multisampled::new(gpu, size, format, quality.samples);

        let picture = Framebuffer::new(gpu)?;
        picture.bind(glow::FRAMEBUFFER);
        let colors = Texture::attached(
            gpu,
            (glow::COLOR_ATTACHMENT0, format),
            size,
            Texture::PICTURE_UNIT,
        )?;
        let depths = (multisampled.is_none())
            .then(|| Renderbuffer::attached(gpu, Renderbuffer::DEPTH, size, 0))
            .transpose()?;
        Ok(Self {
            size,
            quality,
            picture: picture.checked()?,
            multisampled,
            colors,
            _depths: depths,
        })
    }

    pub(super) fn bind(&self) {
        let drawn = self
            .multisampled
            .as_ref()
            .map_or(&self.picture, |multisampled| &multisampled.framebuffer);
        drawn.bind(glow::FRAMEBUFFER);
    }

    /// [Resolves](Multisampled::resolve) a target that is multisampled.
    pub(super) fn resolve(&self) -> Option<u32> {
        self.multisampled
            .as_ref()?
            .resolve(&self.picture, self.size)
    }

    /// The pixels just painted, the bottom row first.
    pub(super) fn read(&self) -> Vec<u8> {
        let mut rgba = vec![0; self.size.x as usize * self.size.y as usize * 4];
        let [width, height] = self.size.as_ivec2().to_array();
        // SAFETY: the context is current, and `rgba` is exactly the size of these pixels.
        unsafe {
            self.picture.gpu.gl().read_pixels(
                0,
                0,
                width,
                height,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                PixelPackData::Slice(Some(&mut rgba)),
            )
        };
        rgba
    }

    /// Copies the picture last painted into `region` of the window, which must be bound.
    #[cfg(feature = "studio")]
    pub(super) fn show(&self, region: Region) {
        self.picture.bind(glow::READ_FRAMEBUFFER);
        self.picture.gpu.blit(self.size, region.corner, region.size);
    }

    /// Prepares for a shader to do what [`show`](Self::show) does.
    #[cfg(feature = "studio")]
    pub(super) fn bind_to_show(&self, region: Region) {
        let (corner, size, gl) = (
            region.corner.as_ivec2(),
            region.size.as_ivec2(),
            self.picture.gpu.gl(),
        );
        self.colors.bind(Texture::PICTURE_UNIT);
        self.picture.gpu.cull(None, false);
        // SAFETY: the context is current.
        unsafe {
            gl.viewport(corner.x, corner.y, size.x, size.y);
            gl.disable(glow::BLEND);
            gl.disable(glow::DEPTH_TEST);
        }
    }
}

/// A depth texture of the scene as the light sees it.
pub(super) struct ShadowMap {
    pub(super) side: u32,
    pub(super) framebuffer: Framebuffer,
    pub(super) depths: Texture,
}

impl ShadowMap {
    pub(super) fn new(gpu: &Rc<Gpu>, side: u32) -> Result<Self, RenderError> {
        let (framebuffer, gl) = (Framebuffer::new(gpu)?, gpu.gl());
        framebuffer.bind(glow::FRAMEBUFFER);
        let attachment = (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT32F);
        let depths = Texture::attached(gpu, attachment, UVec2::splat(side), Texture::SHADOW_UNIT)?;
        depths.set_parameters([
            (glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE),
            (glow::TEXTURE_COMPARE_FUNC, glow::LEQUAL),
        ]);
        // SAFETY: the context is current, and these calls take only constants.
        unsafe {
            gl.draw_buffers(&[glow::NONE]);
            gl.read_buffer(glow::NONE);
        }
        Ok(Self {
            side,
            framebuffer: framebuffer.checked()?,
            depths,
        })
    }
}
