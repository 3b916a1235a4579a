//! Converts a file's colours to materials.

use std::sync::Arc;

use glam::Vec3;

use crate::shape::{Color, Material, Sampling, Texture};

/// Clamps each component to the range 0 to 1. NaN becomes 0.
pub(super) fn color(rgb: Vec3) -> Color {
    let [red, green, blue] = rgb
        .to_array()
        .map(|part| if part > 0.0 { part.min(1.0) } else { 0.0 });
    Color::rgb(red, green, blue)
}

/// As [`color`], from linear RGB.
pub(super) fn linear_color(rgb: Vec3) -> Color {
    color(Color::from_linear(rgb).to_array().into())
}

/// The material of OBJ, COLLADA and FBX, in which a texture replaces the diffuse colour. An opacity of
/// about 0 counts as opaque: exporters disagree on its meaning, and no one models invisible parts.
pub(super) fn diffuse(
    rgb: Option<Vec3>,
    texture: Option<Arc<Texture>>,
    sampling: Sampling,
    opacity: f32,
) -> Option<Arc<Material>> {
    let color = if texture.is_some() {
        Color::WHITE
    } else {
        color(rgb?)
    };
    let material = Material {
        texture,
        sampling,
        ..color.into()
    };
    Some(Arc::new(material.with_opacity(if opacity > 0.01 {
        opacity
    } else {
        1.0
    })))
}
