//! A framebuffer that has several samples for each pixel.

use std::rc::Rc;

use glam::UVec2;
use glow::HasContext;

use super::object::{Framebuffer, Renderbuffer, Texture};
use super::{Gpu, IS_WEBGL, RenderError};

pub(super) struct Multisampled {
    samples: u32,
    pub(super) framebuffer: Framebuffer,
    /// `None` in WebGL, where the colours are in one of the renderbuffers.
    colors: Option<Texture>,
    _renderbuffers: Vec<Renderbuffer>,
}

impl Multisampled {
    /// One with up to `wanted` samples, unless the driver offers none.
    pub(super) fn new(gpu: &Rc<Gpu>, size: UVec2, format: u32, wanted: u32) -> Option<Self> {
        let limit = if IS_WEBGL {
            glow::MAX_SAMPLES
        } else {
            glow::MAX_COLOR_TEXTURE_SAMPLES
        };
        let samples = Some(wanted.min(gpu.limit(limit))).filter(|&samples| samples > 1)?;
        Self::with_samples(gpu, size, format, samples).ok()
    }

    fn with_samples(
        gpu: &Rc<Gpu>,
        size: UVec2,
        format: u32,
        samples: u32,
    ) -> Result<Self, RenderError> {
        let framebuffer = Framebuffer::new(gpu)?;
        framebuffer.bind(glow::FRAMEBUFFER);
        let colors = (!IS_WEBGL)
            .then(|| attached_texture(gpu, size, format, samples))
            .transpose()?;
        let renderbuffers = std::iter::once(Renderbuffer::DEPTH)
            .chain(IS_WEBGL.then_some((glow::COLOR_ATTACHMENT0, format)))
            .map(|attachment| Renderbuffer::attached(gpu, attachment, size, samples))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            samples,
            framebuffer: framebuffer.checked()?,
            colors,
            _renderbuffers: renderbuffers,
        })
    }

    /// Averages the samples into `picture`, and leaves that bound. If they are in a texture, it only
    /// prepares for the resolve shader to do so, and returns their number.
    pub(super) fn resolve(&self, picture: &Framebuffer, size: UVec2) -> Option<u32> {
        picture.bind(glow::FRAMEBUFFER);
        let Some(colors) = &self.colors else {
            self.framebuffer.bind(glow::READ_FRAMEBUFFER);
            picture.gpu.blit(size, UVec2::ZERO, size);
            picture.bind(glow::READ_FRAMEBUFFER);
            return None;
        };
        let gl = picture.gpu.gl();
        // SAFETY: the context is current and owns the texture.
        unsafe {
            gl.viewport(0, 0, size.x as i32, size.y as i32);
            gl.disable(glow::BLEND);
            gl.active_texture(glow::TEXTURE0 + Texture::PICTURE_UNIT);
            gl.bind_texture(glow::TEXTURE_2D_MULTISAMPLE, Some(colors.id));
        }
        Some(self.samples)
    }
}

/// Gives the bound framebuffer its colours, in a multisample texture.
fn attached_texture(
    gpu: &Rc<Gpu>,
    size: UVec2,
    format: u32,
    samples: u32,
) -> Result<Texture, RenderError> {
    let (colors, gl) = (Texture::new(gpu)?, gpu.gl());
    let (kind, [width, height]) = (glow::TEXTURE_2D_MULTISAMPLE, size.as_ivec2().to_array());
    // SAFETY: the context is current and owns the texture.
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
    Ok(colors)
}
