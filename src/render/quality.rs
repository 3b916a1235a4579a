//! How much work a picture may take.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quality {
    pub(super) samples: u32,
    /// Round shapes are drawn with fewer segments while these stay shorter than this.
    pub(super) segment_pixels: f32,
    pub(super) shadow_side: u32,
    pub(super) shadow_taps: u32,
    /// Whether the shaders write sRGB themselves. Layers are then blended in sRGB, which is
    /// slightly off, but without a GPU it makes the floor much cheaper.
    pub(super) encodes: bool,
}

impl Quality {
    pub(crate) const BEST: Self = Self {
        samples: 4,
        segment_pixels: 3.5,
        shadow_side: 1024,
        shadow_taps: 9,
        encodes: false,
    };
    /// For a figure in motion, on a machine without a GPU.
    #[cfg(feature = "studio")]
    pub(crate) const QUICK: Self = Self {
        samples: 1,
        segment_pixels: 8.0,
        shadow_side: 512,
        shadow_taps: 1,
        encodes: true,
    };
}
