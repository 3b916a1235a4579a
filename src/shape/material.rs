//! How a surface looks. Colours are sRGB, as people type them, and become linear only for lighting.

use std::sync::{Arc, LazyLock};

use glam::Vec3;

/// An sRGB colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(Vec3);

impl Color {
    /// No light at all.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Full light.
    pub const WHITE: Self = Self::hex(0xffffff);

    /// From red, green and blue, each between 0 and 1.
    pub const fn rgb(red: f32, green: f32, blue: f32) -> Self {
        Self(Vec3::new(red, green, blue))
    }

    /// From the six digits that CSS uses: `0xff8800` is orange.
    pub const fn hex(digits: u32) -> Self {
        let [_, red, green, blue] = digits.to_be_bytes();
        Self::rgb(
            red as f32 / 255.0,
            green as f32 / 255.0,
            blue as f32 / 255.0,
        )
    }

    /// Red, green and blue, each between 0 and 1.
    pub fn to_array(self) -> [f32; 3] {
        self.0.to_array()
    }

    /// Red, green and blue, each rounded to a byte.
    pub(crate) fn to_bytes(self) -> [u8; 3] {
        self.to_array().map(|value| (value * 255.0).round() as u8)
    }

    /// From linear RGB, which is how glTF states colours.
    pub(crate) fn from_linear(light: Vec3) -> Self {
        Self(light.map(|c| {
            if c <= 0.003_130_8 {
                c * 12.92
            } else {
                1.055 * c.powf(1.0 / 2.4) - 0.055
            }
        }))
    }

    pub(crate) fn to_linear(self) -> Vec3 {
        self.0.map(|c| {
            if c <= 0.04045 {
                c / 12.92
            } else {
                ((c + 0.055) / 1.055).powf(2.4)
            }
        })
    }
}

/// An image texture: sRGB with straight alpha, its top row first. Texture coordinates
/// are glTF's: (0, 0) is the top left corner.
#[derive(Debug, PartialEq)]
pub(crate) struct Texture {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) rgba: Vec<u8>,
}

/// What the alpha of a material's texture and vertex colours means. These are glTF's modes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum AlphaMode {
    /// It is ignored.
    #[default]
    Opaque,
    /// The surface is cut away where it is below this cutoff, and is solid elsewhere.
    Mask(f32),
    /// It multiplies the opacity.
    Blend,
}

/// What a texture shows outside the coordinates from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

/// How a material applies its texture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sampling {
    pub(crate) alpha: AlphaMode,
    /// Along U and along V.
    pub(crate) wrap: [Wrap; 2],
    /// Whether its texels stay sharp squares when it is enlarged.
    pub(crate) is_pixelated: bool,
}

impl Wrap {
    /// OpenGL's constant, which glTF uses too.
    pub(crate) fn code(self) -> u32 {
        match self {
            Self::Repeat => 0x2901,
            Self::Clamp => 0x812f,
            Self::Mirror => 0x8370,
        }
    }
}

/// How a surface responds to light. The default is a matt light grey.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub(crate) color: Color,
    pub(crate) back_color: Option<Color>,
    pub(crate) shininess: f32,
    pub(crate) emission: Color,
    pub(crate) opacity: f32,
    /// Multiplies `color`.
    pub(crate) texture: Option<Arc<Texture>>,
    /// Multiplies `emission`.
    pub(crate) emission_texture: Option<Arc<Texture>>,
    pub(crate) sampling: Sampling,
    /// Whether the colours of the mesh's vertices multiply `color`, as a texture does.
    pub(crate) uses_vertex_colors: bool,
    /// Whether it shows its colour as it is, whatever the lights.
    pub(crate) is_unlit: bool,
    /// Whether its back faces are left out.
    pub(crate) is_one_sided: bool,
}

impl Default for Material {
    fn default() -> Self {
        Color::hex(0xb8bcc4).into()
    }
}

impl From<Color> for Material {
    fn from(color: Color) -> Self {
        Self {
            color,
            back_color: None,
            shininess: 24.0,
            emission: Color::BLACK,
            opacity: 1.0,
            texture: None,
            emission_texture: None,
            sampling: Sampling::default(),
            uses_vertex_colors: false,
            is_unlit: false,
            is_one_sided: false,
        }
    }
}

impl Material {
    pub(crate) fn shared_default() -> Arc<Self> {
        static DEFAULT: LazyLock<Arc<Material>> = LazyLock::new(Arc::default);
        Arc::clone(&DEFAULT)
    }

    /// What the alpha of its texture and its vertex colours means, if it has either.
    pub(crate) fn alpha_mode(&self) -> AlphaMode {
        if self.texture.is_some() || self.uses_vertex_colors {
            self.sampling.alpha
        } else {
            AlphaMode::Opaque
        }
    }

    pub(crate) fn has_textures(&self) -> bool {
        self.texture.is_some() || self.emission_texture.is_some()
    }

    /// The roughness, from 0 to 1, whose highlight is as wide as this material's.
    pub(crate) fn roughness(&self) -> f32 {
        (2.0 / (self.shininess + 2.0)).powf(0.25)
    }

    /// The inverse of [`roughness`](Self::roughness).
    pub(crate) fn with_roughness(self, roughness: f32) -> Self {
        self.with_shininess(2.0 / roughness.max(0.1).powi(4) - 2.0)
    }

    /// The colour of the front faces.
    pub fn color(&self) -> Color {
        self.color
    }

    /// Sets another colour for the back faces, which show on flat shapes and in open tubes.
    #[must_use]
    pub fn with_back_color(self, color: Color) -> Self {
        Self {
            back_color: Some(color),
            ..self
        }
    }

    /// Sets the specular highlight, as `GL_SHININESS` does: from 0 for none to 128 for polished.
    #[must_use]
    pub fn with_shininess(self, shininess: f32) -> Self {
        Self {
            shininess: shininess.clamp(0.0, 128.0),
            ..self
        }
    }

    /// Sets the light that the surface gives off. It lights nothing else.
    #[must_use]
    pub fn with_emission(self, emission: Color) -> Self {
        Self { emission, ..self }
    }

    /// Sets the opacity, from 0 for invisible to 1 for solid.
    #[must_use]
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self {
            opacity: opacity.clamp(0.0, 1.0),
            ..self
        }
    }
}
