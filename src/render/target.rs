//! The framebuffers that are drawn into: the picture, and the shadow map.

use std::rc::Rc;

use glam::UVec2;
use glow::{HasContext, PixelPackData, PixelUnpackData};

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
    _storage: Vec<Renderbuffer>,
}

struct Multisampled {
    samples: u32,
    framebuffer: Framebuffer,
    colors: Texture,
    _depths: Renderbuffer,
}

const DEPTH: (u32, u32) = (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24);

impl Multisampled {
    fn new(gpu: &Rc<Gpu>, size: UVec2, format: u32, samples: u32) -> Result<Self, RenderError> {
        let (framebuffer, colors, gl) = (Framebuffer::new(gpu)?, Texture::new(gpu)?, gpu.gl());
        let (kind, [width, height]) = (glow::TEXTURE_2D_MULTISAMPLE, size.as_ivec2().to_array());
        framebuffer.bind(glow::FRAMEBUFFER);
        // SAFETY: the context is current and owns both objects.
        unsafe {
            gl.bind_texture(kind, Some(colors.id));
            gl.tex_image_2d_multisample(kind, samples as i32, format as i32, width, height, true);
            gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                kind,
                Some(colors.id),
                0,
            );
        }
        Ok(Self {
            samples,
            _depths: Renderbuffer::attached(gpu, DEPTH, size, samples)?,
            framebuffer: framebuffer.checked()?,
            colors,
        })
    }
}

impl Renderbuffer {
    /// Gives the bound framebuffer one more attachment.
    fn attached(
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

impl Target {
    pub(super) fn new(gpu: &Rc<Gpu>, size: UVec2, quality: Quality) -> Result<Self, RenderError> {
        let format = if quality.encodes_srgb {
            glow::RGBA8
        } else {
            glow::SRGB8_ALPHA8
        };
        let offered = quality
            .samples
            .min(gpu.limit(glow::MAX_COLOR_TEXTURE_SAMPLES));
        let multisampled = (offered > 1)
            .then(|| Multisampled::new(gpu, size, format, offered).ok())
            .flatten();

        let picture = Framebuffer::new(gpu)?;
        picture.bind(glow::FRAMEBUFFER);
        let storage = std::iter::once((glow::COLOR_ATTACHMENT0, format))
            .chain(multisampled.is_none().then_some(DEPTH))
            .map(|attachment| Renderbuffer::attached(gpu, attachment, size, 0))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            size,
            quality,
            picture: picture.checked()?,
            multisampled,
            _storage: storage,
        })
    }

    pub(super) fn bind(&self) {
        let drawn = self
            .multisampled
            .as_ref()
            .map_or(&self.picture, |multisampled| &multisampled.framebuffer);
        drawn.bind(glow::FRAMEBUFFER);
    }

    /// If the target is multisampled, binds it for the resolve pass and returns the sample count.
    pub(super) fn begin_resolving(&self) -> Option<u32> {
        let (multisampled, gl) = (self.multisampled.as_ref()?, self.picture.gpu.gl());
        self.picture.bind(glow::FRAMEBUFFER);
        // SAFETY: the context is current and owns the texture.
        unsafe {
            gl.viewport(0, 0, self.size.x as i32, self.size.y as i32);
            gl.disable(glow::BLEND);
            gl.active_texture(glow::TEXTURE0 + Texture::PICTURE_UNIT);
            gl.bind_texture(glow::TEXTURE_2D_MULTISAMPLE, Some(multisampled.colors.id));
        }
        Some(multisampled.samples)
    }

    #[cfg(feature = "studio")]
    fn blit(&self, to: Region) {
        let (from, low, high) = (
            self.size.as_ivec2(),
            to.corner.as_ivec2(),
            (to.corner + to.size).as_ivec2(),
        );
        let filter = if to.size == self.size {
            glow::NEAREST
        } else {
            glow::LINEAR
        };
        // SAFETY: the context is current, and OpenGL clips both rectangles.
        unsafe {
            self.picture.gpu.gl().blit_framebuffer(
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
    pub(crate) fn show(&self, region: Region) {
        self.picture.bind(glow::READ_FRAMEBUFFER);
        self.blit(region);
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
        let (framebuffer, depths, gl) = (Framebuffer::new(gpu)?, Texture::new(gpu)?, gpu.gl());
        let settings = [
            (glow::TEXTURE_MIN_FILTER, glow::LINEAR),
            (glow::TEXTURE_MAG_FILTER, glow::LINEAR),
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE),
            (glow::TEXTURE_COMPARE_FUNC, glow::LEQUAL),
        ];
        depths.bind(Texture::SHADOW_UNIT);
        framebuffer.bind(glow::FRAMEBUFFER);
        // SAFETY: the context is current and owns both objects, and no pixels are passed.
        unsafe {
            let (format, side) = (glow::DEPTH_COMPONENT32F as i32, side as i32);
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                format,
                side,
                side,
                0,
                glow::DEPTH_COMPONENT,
                glow::FLOAT,
                PixelUnpackData::Slice(None),
            );
            for (name, value) in settings {
                gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32);
            }
            gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::DEPTH_ATTACHMENT,
                glow::TEXTURE_2D,
                Some(depths.id),
                0,
            );
            gl.draw_buffer(glow::NONE);
            gl.read_buffer(glow::NONE);
        }
        Ok(Self {
            side,
            framebuffer: framebuffer.checked()?,
            depths,
        })
    }
}

impl Framebuffer {
    pub(super) fn bind(&self, target: u32) {
        // SAFETY: the context is current and owns the framebuffer.
        unsafe { self.gpu.gl().bind_framebuffer(target, Some(self.id)) };
    }

    /// Returns this framebuffer, which must be bound, if it is complete.
    fn checked(self) -> Result<Self, RenderError> {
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
