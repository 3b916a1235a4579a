//! From a file's colours to materials.

use std::sync::Arc;

use glam::Vec3;

use crate::shape::{Color, Material, Texture};

/// A colour from a file's numbers, whatever they are.
pub(super) fn color(rgb: Vec3) -> Color {
    let [red, green, blue] = rgb
        .to_array()
        .map(|part| if part > 0.0 { part.min(1.0) } else { 0.0 });
    Color::rgb(red, green, blue)
}

/// The material of OBJ and COLLADA, in which a texture stands in for the diffuse colour.
/// Exporters disagree on whether 0 is solid or invisible, and no one models an invisible part.
pub(super) fn diffuse(
    rgb: Option<Vec3>,
    texture: Option<Arc<Texture>>,
    opacity: f32,
) -> Option<Arc<Material>> {
    let color = if texture.is_some() {
        Color::WHITE
    } else {
        color(rgb?)
    };
    let material = Material {
        texture,
        ..color.into()
    };
    Some(Arc::new(material.with_opacity(if opacity > 0.01 {
        opacity
    } else {
        1.0
    })))
}
