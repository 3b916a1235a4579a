//! What is drawn at a link: primitives and mesh files, with their materials.

use std::collections::{HashMap, HashSet};
use std::f32::consts::FRAC_PI_2;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DQuat, DVec3, EulerRot, Mat4, Vec3};

use super::locate::Locator;
use super::values::{Origin, child, children, number, numbers, vector};
use crate::file::Diagnostic;
use crate::file::xml::Element;
use crate::format::{Loader, material};
use crate::shape::{Color, Form, Material, Shape, Texture};

pub(super) struct Visuals<'a> {
    /// The element that defines each material's name.
    materials: HashMap<&'a str, Element<'a>>,
    locator: Locator,
    /// The shape for each mesh `filename`, or `None` if it could not be read.
    meshes: HashMap<&'a str, Option<Shape>>,
}

impl<'a> Visuals<'a> {
    /// Collects the robot's materials, and reads all its meshes.
    pub(super) fn of(robot: Element<'a>, path: &Path, loader: &mut Loader) -> Self {
        let visuals = || children(robot, "link").flat_map(|link| children(link, "visual"));
        let mut materials = HashMap::new();
        let inline = visuals().filter_map(|visual| child(visual, "material"));
        for material in children(robot, "material")
            .chain(inline)
            .filter(|&material| is_defined(material))
        {
            if let Some(name) = material.attribute("name").filter(|name| !name.is_empty()) {
                materials.entry(name).or_insert(material);
            }
        }
        let locator = Locator::new(path, loader.options.packages.clone(), loader.store.clone());
        let mut own = Self {
            materials,
            locator,
            meshes: HashMap::new(),
        };
        own.read_meshes(
            visuals().filter_map(|visual| child(child(visual, "geometry")?, "mesh")),
            loader,
        );
        own
    }

    fn read_meshes(&mut self, uses: impl Iterator<Item = Element<'a>>, loader: &mut Loader) {
        let mut names = HashSet::new();
        let first_uses = uses.filter(|&mesh| names.insert(filename(mesh)));
        let found: Vec<(Element<'a>, PathBuf)> = first_uses
            .filter_map(|mesh| Some((mesh, self.locate(mesh, loader)?)))
            .collect();
        let paths: Vec<&Path> = found.iter().map(|(_, path)| path.as_path()).collect();
        for (&(mesh, _), shape) in found.iter().zip(loader.meshes(&paths)) {
            let shape = shape.map_err(|error| {
                let cause = format!(
                    "the mesh \"{}\" is left out: {}",
                    filename(mesh),
                    error.without_cure()
                );
                loader.warn(|| mesh.fault_in("filename", cause, error.cure()));
            });
            self.meshes.insert(
                filename(mesh),
                shape.ok().map(|shape| loader.with_mesh_up(shape)),
            );
        }
    }

    /// The file that a `mesh` or a `texture` names.
    fn locate(&mut self, element: Element<'_>, loader: &mut Loader) -> Option<PathBuf> {
        let found = self.locator.find(filename(element)).map_err(|looked| {
            let cause = format!(
                "the {} \"{}\" is missing",
                element.qualified_name(),
                filename(element)
            );
            loader.warn(|| element.fault_in("filename", cause, looked));
        });
        found.ok()
    }

    /// The shape of one `visual`, unless it cannot be drawn.
    pub(super) fn shape(
        &mut self,
        visual: Element<'a>,
        loader: &mut Loader,
    ) -> Result<Option<Shape>, Diagnostic> {
        let Origin { xyz, rpy } = Origin::of(visual)?;
        let geometry = child(visual, "geometry").and_then(|geometry| geometry.children().next());
        let shape = match geometry {
            Some(mesh) if mesh.qualified_name() == "mesh" => self.mesh(mesh)?,
            Some(geometry) => primitive(geometry, loader)?,
            None => {
                loader.warn(|| visual.fault("this visual has no geometry", "it is left out"));
                None
            }
        };
        let Some(shape) = shape else { return Ok(None) };
        let rotation = DQuat::from_euler(EulerRot::ZYX, rpy.z, rpy.y, rpy.x).as_quat();
        let shape = shape.transformed(Mat4::from_rotation_translation(rotation, xyz.as_vec3()));
        Ok(Some(self.with_material(shape, visual, loader)))
    }

    fn mesh(&self, mesh: Element<'_>) -> Result<Option<Shape>, Diagnostic> {
        let scale = match numbers(mesh, "scale", &[3, 1])?[..] {
            [x, y, z] => DVec3::new(x, y, z),
            [all] => DVec3::splat(all),
            _ => DVec3::ONE,
        };
        let shape = self.meshes.get(filename(mesh)).cloned().flatten();
        Ok(shape.map(|shape| shape.transformed(Mat4::from_diagonal(scale.as_vec3().extend(1.0)))))
    }

    fn with_material(
        &mut self,
        mut shape: Shape,
        visual: Element<'a>,
        loader: &mut Loader,
    ) -> Shape {
        let definition = child(visual, "material").and_then(|material| {
            // As in urdfdom, the first definition of a name wins, even over a colour given right here.
            let named = material
                .attribute("name")
                .and_then(|name| self.materials.get(name).copied());
            named.or(Some(material).filter(|&material| is_defined(material)))
        });
        let Some(definition) = definition else {
            return shape;
        };
        let rgba = child(definition, "color")
            .map_or(Ok(Vec::new()), |color| numbers(color, "rgba", &[4, 3]));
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
                shape.with_uvs()
            } else {
                shape
            };
        }
        shape.dressed_in(Arc::new(material))
    }

    fn texture(&mut self, material: Element<'_>, loader: &mut Loader) -> Option<Arc<Texture>> {
        let texture =
            child(material, "texture").filter(|&texture| !filename(texture).is_empty())?;
        let path = self.locate(texture, loader)?;
        loader.texture(&path)
    }
}

fn filename(element: Element<'_>) -> &str {
    element.attribute("filename").unwrap_or_default()
}

fn is_defined(material: Element<'_>) -> bool {
    let has = |name, attribute| {
        child(material, name).is_some_and(|part| part.attribute(attribute).is_some())
    };
    has("color", "rgba") || has("texture", "filename")
}

fn primitive(geometry: Element<'_>, loader: &mut Loader) -> Result<Option<Shape>, Diagnostic> {
    let name = geometry.qualified_name();
    let width = number(geometry, "radius")?.map(|radius| 2.0 * radius.abs() as f32);
    let length = number(geometry, "length")?.map(|length| length.abs() as f32);
    // Our round shapes stand along Y, and URDF's along Z.
    let along_z = |shape: Shape| shape.transformed(Mat4::from_rotation_x(FRAC_PI_2));
    let shape = match (name, width, length) {
        ("box", ..) => vector(geometry, "size")?.map(|size| Shape::cuboid(size.abs().as_vec3())),
        ("sphere", Some(width), _) => Some(Shape::sphere(Vec3::splat(width))),
        ("cylinder", Some(width), Some(length)) => {
            Some(along_z(Shape::cylinder(Vec3::new(width, length, width))))
        }
        ("capsule", Some(width), Some(length)) => Some(along_z(Shape::capsule(Vec3::new(
            width,
            length + width,
            width,
        )))),
        _ => None,
    };
    if shape.is_none() {
        let cure = "it is left out; use a mesh, a box with a size, a sphere with a radius, or a cylinder or capsule with a radius and a length";
        loader.warn(|| geometry.fault(format!("this <{name}> cannot be drawn"), cure));
    }
    Ok(shape)
}
