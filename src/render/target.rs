//! The picture that is drawn into, and how it leaves the GPU.

use std::rc::Rc;

use glam::UVec2;
use glow::{HasContext, PixelPackData};

use super::framebuffer::Image;
use super::{Gpu, RenderError, Settings};

/// An sRGB picture.
pub(crate) struct Target {
    pub(super) image: Image,
    pub(super) encodes_srgb: bool,
}

impl Target {
    /// A target of `size`, which is the `old` one if that will do.
    pub(super) fn fitting(
        gpu: &Rc<Gpu>,
        old: Option<Self>,
        size: UVec2,
        settings: Settings,
    ) -> Result<Self, RenderError> {
        let encodes_srgb = settings.encodes_srgb;
        let old = old.filter(|old| old.encodes_srgb == encodes_srgb);
        Ok(Self {
            image: Image::fitting(gpu, old.map(|old| old.image), settings.color_format(), size)?,
            encodes_srgb,
        })
    }

    /// Copies the pixels just painted into `rgba`, the bottom row first.
    pub(super) fn read(&self, rgba: &mut Vec<u8>) {
        let [width, height] = self.image.size.as_ivec2().to_array();
        rgba.resize(width as usize * height as usize * 4, 0);
        // SAFETY: the context is current, and `rgba` is exactly the size of these pixels.
        unsafe {
            self.image.framebuffer.gpu.gl().read_pixels(
                0,
                0,
                width,
                height,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                PixelPackData::Slice(Some(rgba)),
            )
        };
    }

    /// Copies the picture last painted into `region` of the window, which must be bound.
    #[cfg(feature = "studio")]
    pub(super) fn show(&self, region: super::Region) {
        let framebuffer = &self.image.framebuffer;
        framebuffer.bind(glow::READ_FRAMEBUFFER);
        framebuffer
            .gpu
            .blit(self.image.size, region.corner, region.size);
    }
}
