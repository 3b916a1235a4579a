//! The settings that trade picture quality for speed.

use glam::UVec2;

use super::details::is_large;
use crate::shot::{DrawList, Quality};

/// How far off a surface its shadow is looked up, in texels. A simplified mesh may stray that far in
/// the shadow map without shading the finer one that is seen.
pub(super) const SHADOW_OFFSET_TEXELS: f32 = 2.5;
/// The most samples in the figure's layer, which bounds its memory to 256 MiB.
const MAX_SAMPLES: u64 = 1 << 25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub(super) samples: u32,
    /// The figure is drawn this many times wider and higher than it is shown.
    pub(super) supersampling: u32,
    /// The longest that a segment of a curve may be on screen. It selects the level of detail.
    pub(super) segment_pixels: f32,
    /// How far a simplified mesh may stray from the true one on screen. At 0, none is simplified.
    pub(super) error_pixels: f32,
    pub(super) shadow_side: u32,
    pub(super) shadow_taps: u32,
    /// Whether the shaders write sRGB themselves. Layers are then blended in sRGB, which is
    /// slightly wrong, but much cheaper on a software renderer.
    pub(super) encodes_srgb: bool,
}

impl Settings {
    const FULL: Self = Self {
        samples: 4,
        supersampling: 1,
        segment_pixels: 3.5,
        error_pixels: 0.0,
        shadow_side: 1024,
        shadow_taps: 4,
        encodes_srgb: false,
    };
    /// For a figure that moves in the window, on a machine without a GPU.
    #[cfg(feature = "studio")]
    pub(crate) const DRAFT: Self = Self {
        samples: 1,
        supersampling: 1,
        segment_pixels: 8.0,
        error_pixels: 1.0,
        shadow_side: 512,
        shadow_taps: 1,
        encodes_srgb: true,
    };

    /// The same number of samples, in the way that suits a software renderer.
    ///
    /// It drops a triangle that misses every pixel's centre at once, but with multisampling it
    /// searches for samples in it. So triangles far smaller than a pixel are faster on a finer grid.
    pub(super) fn for_software(self, triangles_per_pixel: f32) -> Self {
        if triangles_per_pixel > 4.0 && (self.samples, self.supersampling) == (4, 1) {
            Self {
                samples: 1,
                supersampling: 2,
                ..self
            }
        } else {
            self
        }
    }

    /// Gives up supersampling if a layer for `size` pixels would be too large with it.
    pub(super) fn within(self, size: UVec2, largest_side: u32) -> Self {
        let size = size * self.supersampling;
        let samples = size.as_u64vec2().element_product() * u64::from(self.samples);
        if self.supersampling > 1 && (size.max_element() > largest_side || samples > MAX_SAMPLES) {
            Self {
                samples: Self::FULL.samples,
                supersampling: 1,
                ..self
            }
        } else {
            self
        }
    }

    /// The format of the images that hold colours.
    pub(super) fn color_format(self) -> u32 {
        if self.encodes_srgb {
            glow::RGBA8
        } else {
            glow::SRGB8_ALPHA8
        }
    }

    /// The settings that `list` asks for, or else those of the `usual` quality.
    pub(crate) fn of(list: &DrawList, usual: Quality) -> Self {
        match list.quality.unwrap_or(usual) {
            Quality::Fast if list.items.iter().any(|item| is_large(&item.mesh)) => Self {
                error_pixels: 0.5,
                shadow_taps: 1,
                ..Self::FULL
            },
            Quality::Fast | Quality::Full => Self::FULL,
            Quality::High => Self {
                supersampling: 2,
                segment_pixels: 1.5,
                shadow_side: 2048,
                ..Self::FULL
            },
        }
    }

    /// Whether large meshes are drawn through their levels of detail.
    pub(crate) fn simplifies(self) -> bool {
        self.error_pixels > 0.0
    }
}
