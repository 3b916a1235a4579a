//! Settings that trade picture quality for speed.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quality {
    pub(super) samples: u32,
    /// The longest that a segment of a curve may be on screen. It selects the level of detail.
    pub(super) segment_pixels: f32,
    pub(super) shadow_side: u32,
    pub(super) shadow_taps: u32,
    /// Whether the shaders write sRGB themselves. Layers are then blended in sRGB, which is
    /// slightly wrong, but on a software renderer it makes the floor much cheaper.
    pub(super) encodes_srgb: bool,
}

impl Quality {
    pub(crate) const BEST: Self = Self {
        samples: 4,
        segment_pixels: 3.5,
        shadow_side: 1024,
        shadow_taps: 4,
        encodes_srgb: false,
    };
    /// For a figure in motion, on a machine without a GPU.
    #[cfg(feature = "studio")]
    pub(crate) const QUICK: Self = Self {
        samples: 1,
        segment_pixels: 8.0,
        shadow_side: 512,
        shadow_taps: 1,
        encodes_srgb: true,
    };
}
