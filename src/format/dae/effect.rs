//! A COLLADA material: the diffuse colour or texture of its effect, and its opacity.

use std::sync::Arc;

use glam::Vec4;

use super::{Library, floats};
use crate::file::xml::Element;
use crate::format::material::diffuse;
use crate::format::mesh::MeshFile;
use crate::shape::{AlphaMode, Material, Sampling, Wrap};

pub(super) fn material<'a>(
    material: Element<'a>,
    library: &Library<'a>,
    file: &mut MeshFile<'_>,
) -> Option<Arc<Material>> {
    let (effect, paint) = effect_and_paint(material, library)?;
    let image_of = |paint: Element<'a>| image_name(paint.child("texture")?, effect, library);
    let image = image_of(paint);
    // The texture's alpha counts only if `transparent` names the same picture.
    let blends = image.is_some() && effect.find("transparent").and_then(image_of) == image;
    let sampling = Sampling {
        is_pixelated: false,
        alpha: if blends {
            AlphaMode::Blend
        } else {
            AlphaMode::Opaque
        },
        wrap: ["wrap_s", "wrap_t"].map(|axis| wrap(paint, effect, axis).unwrap_or_default()),
    };
    let (color, texture) = (rgba(paint), image.and_then(|name| file.texture(name)));
    let opacity = opacity(effect)
        .or(color.map(|color| color.w))
        .unwrap_or(1.0);
    diffuse(color.map(Vec4::truncate), texture, sampling, opacity)
}

/// The name by which the material's texture asks for a set of coordinates.
pub(super) fn uv_name<'a>(material: Element<'a>, library: &Library<'a>) -> Option<&'a str> {
    let (_, paint) = effect_and_paint(material, library)?;
    paint.child("texture")?.attribute("texcoord")
}

/// The material's effect, and the element of it that has the colour or the texture.
fn effect_and_paint<'a>(
    material: Element<'a>,
    library: &Library<'a>,
) -> Option<(Element<'a>, Element<'a>)> {
    let effect = library.target("effect", material.child("instance_effect")?, "url")?;
    let paint = effect
        .find("diffuse")
        .or_else(|| effect.find("constant")?.child("emission"))?;
    Some((effect, paint))
}

fn wrap(paint: Element<'_>, effect: Element<'_>, axis: &str) -> Option<Wrap> {
    let name = paint.child("texture")?.attribute("texture");
    let sampler = effect
        .descendants()
        .find(|parameter| parameter.attribute("sid") == name)?;
    Some(match sampler.child("sampler2D")?.child(axis)?.text() {
        "CLAMP" | "BORDER" => Wrap::Clamp,
        "MIRROR" => Wrap::Mirror,
        _ => Wrap::Repeat,
    })
}

fn rgba(paint: Element<'_>) -> Option<Vec4> {
    match floats(paint.child("color")?).ok()?[..] {
        [red, green, blue] => Some(Vec4::new(red, green, blue, 1.0)),
        [red, green, blue, alpha] => Some(Vec4::new(red, green, blue, alpha)),
        _ => None,
    }
}

fn opacity(effect: Element<'_>) -> Option<f32> {
    let amount = effect
        .find("transparency")
        .and_then(|amount| floats(amount.child("float")?).ok()?.pop());
    let Some(transparent) = effect.find("transparent") else {
        return amount.filter(|&amount| amount < 1.0);
    };
    let (color, amount) = (rgba(transparent)?, amount.unwrap_or(1.0));
    let brightness = color.truncate().element_sum() / 3.0;
    Some(match transparent.attribute("opaque") {
        Some("RGB_ZERO") => 1.0 - brightness * amount,
        Some("RGB_ONE") => brightness * amount,
        Some("A_ZERO") => 1.0 - color.w * amount,
        _ => color.w * amount,
    })
}

/// Follows the references from texture to sampler to surface to image. Exporters may skip steps.
fn image_name<'a>(
    texture: Element<'a>,
    effect: Element<'a>,
    library: &Library<'a>,
) -> Option<&'a str> {
    let mut name = texture.attribute("texture")?;
    for step in ["sampler2D", "surface"] {
        let mut parameters = effect
            .descendants()
            .filter(|parameter| parameter.attribute("sid") == Some(name));
        let next = parameters.find_map(|parameter| {
            let mut pointers = parameter.child(step)?.children();
            pointers.find(|pointer| {
                matches!(
                    pointer.local_name(),
                    "source" | "init_from" | "instance_image"
                )
            })
        });
        name = next.map_or(name, |next| next.attribute("url").unwrap_or(next.text()));
    }
    let file = library.get("image", name)?.child("init_from")?;
    Some(file.child("ref").unwrap_or(file).text())
}
