//! The layer that the figure is drawn in, which is then blended over the floor.
//!
//! Only the figure needs a depth buffer and several samples for each pixel, and it seldom fills a
//! quarter of the picture. So the layer is only as large as the figure.

use std::rc::Rc;

use glam::UVec2;
use glow::HasContext;

use super::framebuffer::Image;
use super::object::{Framebuffer, Renderbuffer, Texture};
use super::{Gpu, IS_WEBGL, RenderError, Settings};

/// The sides are multiples of this, so that one layer serves many frames.
const SIDE_STEP: u32 = 64;

pub(super) struct Layer {
    size: UVec2,
    /// Those that were asked for. The driver may offer fewer samples.
    settings: Settings,
    storage: Storage,
    _depths: Renderbuffer,
}

enum Storage {
    /// One sample for each pixel.
    Plain(Image),
    /// A shader reads each sample.
    Multisampled(Framebuffer, Texture, u32),
    /// In WebGL a shader cannot, so the samples are first averaged into the image.
    Blitted(
        Framebuffer,
        Image,
        #[expect(dead_code, reason = "it is attached")] Renderbuffer,
    ),
}

impl Layer {
    /// A layer of at least `size`. It is the `old` one, if that is not much larger.
    pub(super) fn fitting(
        gpu: &Rc<Gpu>,
        old: Option<Self>,
        size: UVec2,
        settings: Settings,
    ) -> Result<Self, RenderError> {
        let size = size.map(|side| side.next_multiple_of(SIDE_STEP));
        let fits = |old: &Self| {
            old.settings == settings
                && old.size.cmpge(size).all()
                && old.size.element_product() / 3 <= size.element_product() / 2
        };
        old.filter(fits).map_or_else(
            || {
                let limit = gpu.limit(if IS_WEBGL {
                    glow::MAX_SAMPLES
                } else {
                    glow::MAX_COLOR_TEXTURE_SAMPLES
                });
                Self::new(gpu, size, settings, settings.samples.min(limit))
                    .or_else(|_| Self::new(gpu, size, settings, 1))
            },
            Ok,
        )
    }

    fn new(
        gpu: &Rc<Gpu>,
        size: UVec2,
        settings: Settings,
        samples: u32,
    ) -> Result<Self, RenderError> {
        let (format, samples) = (
            settings.color_format(),
            if samples > 1 { samples } else { 0 },
        );
        let image = || Image::new(gpu, format, size);
        let storage = if samples == 0 {
            Storage::Plain(image()?)
        } else if IS_WEBGL {
            let (image, framebuffer) = (image()?, Framebuffer::bound(gpu)?);
            let colors =
                Renderbuffer::attached(gpu, (glow::COLOR_ATTACHMENT0, format), size, samples)?;
            Storage::Blitted(framebuffer, image, colors)
        } else {
            let framebuffer = Framebuffer::bound(gpu)?;
            Storage::Multisampled(
                framebuffer,
                attached_texture(gpu, size, format, samples)?,
                samples,
            )
        };
        let depths = Renderbuffer::attached(gpu, Renderbuffer::DEPTH, size, samples)?;
        gpu.check_framebuffer()?;
        Ok(Self {
            size,
            settings,
            storage,
            _depths: depths,
        })
    }

    /// Binds the layer for drawing.
    pub(super) fn bind(&self) {
        let (Storage::Plain(Image { framebuffer, .. })
        | Storage::Multisampled(framebuffer, ..)
        | Storage::Blitted(framebuffer, ..)) = &self.storage;
        framebuffer.bind(glow::FRAMEBUFFER);
    }

    /// Binds the layer's colours for a shader to read, and returns the samples in each texel.
    pub(super) fn bind_colors(&self) -> u32 {
        match &self.storage {
            Storage::Plain(image) => image.texture.bind(Texture::PICTURE_UNIT),
            Storage::Blitted(framebuffer, image, _) => {
                image.framebuffer.bind(glow::DRAW_FRAMEBUFFER);
                framebuffer.gpu.blit(self.size, UVec2::ZERO, self.size);
                image.texture.bind(Texture::PICTURE_UNIT);
            }
            Storage::Multisampled(_, colors, samples) => {
                let gl = colors.gpu.gl();
                // SAFETY: the context is current and owns the texture.
                unsafe {
                    gl.active_texture(glow::TEXTURE0 + Texture::PICTURE_UNIT);
                    gl.bind_texture(glow::TEXTURE_2D_MULTISAMPLE, Some(colors.id));
                }
                return *samples;
            }
        }
        1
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
