//! The colours, materials and textures of geoms.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, DVec3, DVec4, Vec2, Vec3, vec2};

use super::classes::{Key, Styled, unknown};
use super::model::Model;
use crate::file::{Diagnostic, Finder};
use crate::format::{Loader, material};
use crate::shape::{Form, Material, Shape, Texture};

/// The colour of a geom that has none of its own, which is the only one that a material replaces.
const GREY: [f64; 4] = [0.5, 0.5, 0.5, 1.0];

/// What a texture asset comes to.
#[derive(Clone)]
enum Paint {
    /// One colour, which multiplies the geom's.
    Plain(Vec3),
    Image(Arc<Texture>),
}

#[derive(Default)]
pub(super) struct Materials {
    finder: Finder,
    paints: HashMap<Key, Paint>,
    /// Each geom's shape so far, for its copies to share.
    dressed: HashMap<Key, Shape>,
}

/// The geom's own colour, or else its material's.
pub(super) fn rgba<'a>(geom: &Styled<'a>, model: &'a Model<'a>) -> Result<DVec4, Diagnostic> {
    let own = geom.padded("rgba", GREY)?;
    let material = geom
        .text("material")
        .and_then(|name| model.asset("material", name))
        .filter(|_| own == GREY);
    material
        .map_or(Ok(own), |material| material.padded("rgba", [1.0; 4]))
        .map(DVec4::from)
}

impl Materials {
    /// `shape`, which is that of `geom` in its own coordinates, with its colour and its material.
    pub(super) fn dressed<'a>(
        &mut self,
        mut shape: Shape,
        geom: &Styled<'a>,
        model: &'a Model<'a>,
        loader: &mut Loader,
    ) -> Result<Shape, Diagnostic> {
        if let Some(known) = self.dressed.get(&geom.key()) {
            return Ok(known.clone());
        }
        let rgba = rgba(geom, model)?.as_vec4();
        let mut look = Material::from(material::color(rgba.truncate())).with_opacity(rgba.w);
        if let Some(asset) = named_asset(geom, "material", model, loader) {
            let [shininess, specular] = [asset.number("shininess")?, asset.number("specular")?]
                .map(|given| given.unwrap_or(0.5) as f32);
            look = look.with_shininess(if specular > 0.0 {
                128.0 * shininess
            } else {
                0.0
            });
            look.emission =
                material::color(rgba.truncate() * asset.number("emission")?.unwrap_or(0.0) as f32);
            let mut layers = asset.layers().flat_map(|tag| tag.all("layer"));
            let layer = layers
                .find(|layer| matches!(layer.attribute("role"), Some("rgb" | "rgba")))
                .map(Styled::plain);
            if let Some(texture) =
                named_asset(layer.as_ref().unwrap_or(asset), "texture", model, loader)
            {
                match self.paint(texture, model, loader)? {
                    Paint::Plain(color) => look.color = material::color(rgba.truncate() * color),
                    Paint::Image(image) => {
                        (look.texture, shape) = (Some(image), mapped(shape, texture, asset)?)
                    }
                }
            }
        }
        let shape = shape.repainted(Arc::new(look));
        self.dressed.insert(geom.key(), shape.clone());
        Ok(shape)
    }

    fn paint(
        &mut self,
        texture: &Styled<'_>,
        model: &Model<'_>,
        loader: &mut Loader,
    ) -> Result<Paint, Diagnostic> {
        if !self.paints.contains_key(&texture.key()) {
            let paint = match texture.text("file").or(texture.text("filefront")) {
                None => built_in(texture)?,
                Some(name) => {
                    let path = model
                        .find_file(texture.tag, name, &mut self.finder, loader)
                        .map_err(|missing| loader.warn(|| missing));
                    path.ok()
                        .and_then(|path| loader.texture(&path))
                        .map_or(Paint::Plain(Vec3::ONE), Paint::Image)
                }
            };
            self.paints.insert(texture.key(), paint);
        }
        Ok(self.paints[&texture.key()].clone())
    }
}

/// The asset that `user` names in the attribute called `kind`. An unknown name is a warning.
fn named_asset<'a>(
    user: &Styled<'a>,
    kind: &'a str,
    model: &'a Model<'a>,
    loader: &mut Loader,
) -> Option<&'a Styled<'a>> {
    let asset = model.asset(kind, user.text(kind)?);
    if asset.is_none() {
        loader.warn(|| unknown(user.holder(kind), kind, kind, model.asset_names(kind)));
    }
    asset
}

/// `shape` with coordinates for `texture`, unless it has its own. An image may be a grid of the
/// faces of a cube.
fn mapped(shape: Shape, texture: &Styled<'_>, material: &Styled<'_>) -> Result<Shape, Diagnostic> {
    let is_flat = texture.text("type") == Some("2d");
    if shape.meshes().all(|(mesh, ..)| !mesh.uvs.is_empty()) {
        return Ok(shape);
    }
    if is_flat && !matches!(*shape.form, Form::File(_) | Form::Triangles) {
        let repeats = DVec2::from(material.padded("texrepeat", [1.0; 2])?);
        return Ok(shape.with_uvs(repeats.as_vec2()));
    }
    let [rows, columns] = texture
        .array("gridsize")?
        .unwrap_or([1.0; 2])
        .map(|count| count.max(1.0) as f32);
    let layout = texture.text("gridlayout").unwrap_or_default();
    Ok(shape.with_cube_uvs(|face, uv: Vec2| {
        let cell = layout
            .find(['R', 'L', 'U', 'D', 'F', 'B'][face])
            .unwrap_or(0) as f32;
        (vec2(cell % columns, (cell / columns).floor()) + uv) / vec2(columns, rows)
    }))
}

/// A checker, or the mean colour of another texture that MuJoCo generates.
fn built_in(texture: &Styled<'_>) -> Result<Paint, Diagnostic> {
    const SIDE: u32 = 64;
    let [first, second] = [
        texture.padded("rgb1", [0.8; 3])?,
        texture.padded("rgb2", [0.5; 3])?,
    ]
    .map(|rgb| DVec3::from(rgb).as_vec3());
    Ok(match texture.text("builtin") {
        Some("flat") => Paint::Plain(first),
        Some("gradient") => Paint::Plain(first.midpoint(second)),
        Some("checker") => {
            let color = |at: u32| {
                if (at % SIDE < SIDE / 2) == (at / SIDE < SIDE / 2) {
                    first
                } else {
                    second
                }
            };
            let rgba = (0..SIDE * SIDE).flat_map(|at| {
                material::color(color(at))
                    .to_bytes()
                    .into_iter()
                    .chain([255])
            });
            Paint::Image(Arc::new(Texture {
                width: SIDE,
                height: SIDE,
                rgba: rgba.collect(),
            }))
        }
        _ => Paint::Plain(Vec3::ONE),
    })
}
