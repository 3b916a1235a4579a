//! The shapes of visuals and collisions: primitives and mesh files.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use glam::{DVec3, Mat4, Vec3};

use super::values::{Origin, vector};
use crate::file::Diagnostic;
use crate::file::xml::Tag;
use crate::format::Loader;
use crate::format::robot::{self, Locator};
use crate::shape::Shape;

/// What is done with a problem that only leaves a shape out.
pub(super) type Report = fn(&mut Loader, &dyn Fn() -> Diagnostic);

/// Makes the shapes of one kind of element: `visual` or `collision`.
pub(super) struct Geometries<'a> {
    report: Report,
    /// The shape for each mesh `filename` that could be read.
    meshes: HashMap<&'a str, Shape>,
    /// Each use of a mesh so far, with its scale.
    pub(super) scaled_meshes: Vec<(&'a Tag, Shape)>,
}

impl<'a> Geometries<'a> {
    /// Reads the meshes of all the elements called `kind`.
    pub(super) fn of(
        robot: &'a Tag,
        kind: &str,
        locator: &mut Locator,
        report: Report,
        loader: &mut Loader,
    ) -> Self {
        let (mut names, mut found) = (HashSet::new(), Vec::new());
        let uses = robot
            .all("link")
            .flat_map(|link| link.all(kind))
            .filter_map(|owner| owner.child("geometry")?.child("mesh"));
        for mesh in uses.filter(|&mesh| names.insert(filename(mesh))) {
            found.extend(locate(mesh, locator, report, loader).map(|path| (mesh, path)));
        }
        let paths: Vec<&Path> = found.iter().map(|(_, path)| path.as_path()).collect();
        // A simulator has no use for the materials of a collision mesh.
        let shapes = if kind == "visual" {
            loader.meshes(&paths)
        } else {
            loader.bare_meshes(&paths)
        };
        let mut meshes = HashMap::new();
        for (&(mesh, _), shape) in found.iter().zip(shapes) {
            match shape {
                Ok(shape) => _ = meshes.insert(filename(mesh), loader.with_mesh_up(shape)),
                Err(error) => report(loader, &|| {
                    let cause = format!(
                        "the mesh \"{}\" is left out: {}",
                        filename(mesh),
                        error.without_cure()
                    );
                    mesh.fault_in("filename", cause, error.cure())
                }),
            }
        }
        Self {
            report,
            meshes,
            scaled_meshes: Vec::new(),
        }
    }

    /// The shape of a `visual` or a `collision` at its origin, unless it cannot be drawn.
    pub(super) fn shape(
        &mut self,
        owner: &'a Tag,
        loader: &mut Loader,
    ) -> Result<Option<Shape>, Diagnostic> {
        let origin = Origin::of(owner)?;
        let shape = match owner
            .child("geometry")
            .and_then(|geometry| geometry.children().next())
        {
            Some(mesh) if mesh.name() == "mesh" => self.mesh(mesh)?,
            Some(geometry) => {
                let shape = primitive(geometry)?;
                if shape.is_none() {
                    let cure = "it is left out; use a mesh, a box with a size, a sphere with a radius, or a cylinder or capsule with a radius and a length";
                    (self.report)(loader, &|| {
                        geometry.fault(format!("this <{}> cannot be drawn", geometry.name), cure)
                    });
                }
                shape
            }
            None => {
                (self.report)(loader, &|| {
                    owner.fault(
                        format!("this {} has no geometry", owner.name),
                        "it is left out",
                    )
                });
                None
            }
        };
        let placement =
            Mat4::from_rotation_translation(origin.rotation().as_quat(), origin.xyz.as_vec3());
        Ok(shape.map(|shape| shape.transformed(placement)))
    }

    fn mesh(&mut self, mesh: &'a Tag) -> Result<Option<Shape>, Diagnostic> {
        let scale = match mesh.numbers("scale", &[3, 1])?[..] {
            [x, y, z] => DVec3::new(x, y, z),
            [all] => DVec3::splat(all),
            _ => DVec3::ONE,
        };
        let shape = self.meshes.get(filename(mesh)).cloned();
        let shape =
            shape.map(|shape| shape.transformed(Mat4::from_diagonal(scale.as_vec3().extend(1.0))));
        self.scaled_meshes
            .extend(shape.clone().map(|shape| (mesh, shape)));
        Ok(shape)
    }
}

pub(super) fn filename(element: &Tag) -> &str {
    element.attribute("filename").unwrap_or_default()
}

/// The file that a `mesh` or a `texture` names.
pub(super) fn locate(
    element: &Tag,
    locator: &mut Locator,
    report: Report,
    loader: &mut Loader,
) -> Option<PathBuf> {
    let found = locator.find(filename(element)).map_err(|looked| {
        let cause = format!("the {} \"{}\" is missing", element.name, filename(element));
        report(loader, &|| element.fault_in("filename", &cause, &looked));
    });
    found.ok()
}

fn primitive(geometry: &Tag) -> Result<Option<Shape>, Diagnostic> {
    let radius = geometry.number("radius")?.map(|radius| radius.abs() as f32);
    let length = geometry.number("length")?.map(|length| length.abs() as f32);
    Ok(match (geometry.name(), radius, length) {
        ("box", ..) => vector(geometry, "size")?.map(|size| Shape::cuboid(size.abs().as_vec3())),
        ("sphere", Some(radius), _) => Some(Shape::sphere(Vec3::splat(2.0 * radius))),
        ("cylinder", Some(radius), Some(length)) => Some(robot::cylinder(radius, length)),
        ("capsule", Some(radius), Some(length)) => Some(robot::capsule(radius, length)),
        _ => None,
    })
}
