//! The colours and textures of a robot's visuals.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DVec3, Vec2};

use super::geometry::{filename, locate};
use crate::file::xml::Tag;
use crate::format::robot::{DefectKind, Locator};
use crate::format::{Loader, material};
use crate::shape::{Color, Form, Material, Shape, Texture};

pub(super) struct Materials<'a> {
    /// The element that defines each name.
    materials: HashMap<&'a str, &'a Tag>,
    locator: Locator,
}

impl<'a> Materials<'a> {
    pub(super) fn of(robot: &'a Tag, locator: Locator, loader: &mut Loader) -> Self {
        let inline = robot
            .all("link")
            .flat_map(|link| link.all("visual"))
            .filter_map(|visual| visual.child("material"));
        let named = |material: &'a Tag| {
            Some((
                material.attribute("name").filter(|name| !name.is_empty())?,
                material,
            ))
        };
        let mut materials = HashMap::new();
        for (name, material) in robot
            .all("material")
            .chain(inline.clone())
            .filter(|material| is_defined(material))
            .filter_map(named)
        {
            materials.entry(name).or_insert(material);
        }
        let mut undefined = HashSet::new();
        for (name, material) in inline
            .filter_map(named)
            .filter(|(name, _)| !materials.contains_key(name) && undefined.insert(*name))
        {
            let cause = format!("the material \"{name}\" is not defined");
            loader.defect(DefectKind::Material, || {
                material.fault_in(
                    "name",
                    cause,
                    "give it a <color rgba=\"...\"/>, here or under <robot>",
                )
            });
        }
        Self { materials, locator }
    }

    /// `shape` with the material of its `visual`.
    pub(super) fn dressed(
        &mut self,
        mut shape: Shape,
        visual: &'a Tag,
        loader: &mut Loader,
    ) -> Shape {
        let definition = visual.child("material").and_then(|material| {
            // As in urdfdom, the first definition of a name wins, even over a colour given right here.
            let named = material
                .attribute("name")
                .and_then(|name| self.materials.get(name).copied());
            named.or(Some(material).filter(|&material| is_defined(material)))
        });
        let Some(definition) = definition else {
            return shape;
        };
        let rgba = definition
            .child("color")
            .map_or(Ok(Vec::new()), |color| color.numbers("rgba", &[4, 3]));
        let rgba = rgba.unwrap_or_else(|error| {
            let cure = format!("the colour is ignored; {}", error.cure());
            loader.warn(|| error.with_cure(cure));
            Vec::new()
        });
        let mut material = match rgba[..] {
            [red, green, blue, ref alpha @ ..] => {
                Material::from(material::color(DVec3::new(red, green, blue).as_vec3()))
                    .with_opacity(alpha.first().map_or(1.0, |&alpha| alpha as f32))
            }
            _ => Material::default(),
        };
        let is_primitive = !matches!(*shape.form, Form::File(_));
        let has_uvs = shape.meshes().all(|(mesh, ..)| !mesh.uvs.is_empty());
        if (is_primitive || has_uvs)
            && let Some(texture) = self.texture(definition, loader)
        {
            (material.color, material.texture) = (Color::WHITE, Some(texture));
            shape = if is_primitive {
                shape.with_uvs(Vec2::ONE)
            } else {
                shape
            };
        }
        shape.dressed_in(Arc::new(material))
    }

    fn texture(&mut self, material: &Tag, loader: &mut Loader) -> Option<Arc<Texture>> {
        let texture = material
            .child("texture")
            .filter(|&texture| !filename(texture).is_empty())?;
        let path = locate(
            texture,
            &mut self.locator,
            |loader, problem| loader.warn(problem),
            loader,
        )?;
        loader.texture(&path)
    }
}

fn is_defined(material: &Tag) -> bool {
    let has = |name: &str, attribute: &str| {
        material
            .child(name)
            .is_some_and(|part| part.attribute(attribute).is_some())
    };
    has("color", "rgba") || has("texture", "filename")
}
