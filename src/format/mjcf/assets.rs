//! Meshes, materials and textures. Only those that a geom uses are read, each of them once.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec3, DVec4, Mat4, Vec2, Vec3};

use super::classes::{Styled, unknown};
use super::model::Model;
use super::placement::from_wxyz;
use crate::file::xml::Tag;
use crate::file::{Diagnostic, Finder};
use crate::format::{Loader, material};
use crate::shape::{Form, Material, Mesh, Shape, Texture};

/// The colour of a geom that has none of its own, which is the only one that a material replaces.
const GREY: [f64; 4] = [0.5, 0.5, 0.5, 1.0];

/// Identifies an asset by its tag.
fn key(asset: &Styled<'_>) -> usize {
    std::ptr::from_ref(asset.tag).addr()
}

#[derive(Default)]
pub(super) struct Assets<'a> {
    finder: Finder,
    /// The shape of each mesh, or why it is left out.
    meshes: HashMap<usize, Result<Shape, Diagnostic>>,
    hulls: HashMap<usize, Shape>,
    textures: HashMap<usize, Option<Arc<Texture>>>,
    /// The shape and tag of each mesh that could be read.
    pub(super) scaled_meshes: Vec<(&'a Tag, Shape)>,
}

/// The mesh that `geom` names, if it names one.
pub(super) fn mesh_of<'a>(
    geom: &Styled<'a>,
    model: &'a Model<'a>,
) -> Result<Option<&'a Styled<'a>>, Diagnostic> {
    let asset = |name| {
        model.asset("mesh", name).ok_or_else(|| {
            unknown(
                geom.holder("mesh"),
                "mesh",
                "mesh",
                model.asset_names("mesh"),
            )
        })
    };
    geom.text("mesh").map(asset).transpose()
}

impl<'a> Assets<'a> {
    /// Reads `meshes`. Their files are read in parallel.
    pub(super) fn read_meshes(
        &mut self,
        meshes: &[(&'a Styled<'a>, &Model<'_>)],
        loader: &mut Loader,
    ) -> Result<(), Diagnostic> {
        let mut seen = HashSet::new();
        let mut in_files: Vec<(&Styled<'a>, PathBuf)> = Vec::new();
        for &(mesh, model) in meshes.iter().filter(|(mesh, _)| seen.insert(key(mesh))) {
            match mesh
                .tag
                .attribute("file")
                .map(|name| self.find(mesh.tag, name, model, loader))
            {
                Some(Ok(path)) => in_files.push((mesh, path)),
                Some(Err(missing)) => self.add_mesh(mesh, Err(missing))?,
                None => self.add_mesh(mesh, inline_mesh(mesh.tag))?,
            }
        }
        let paths: Vec<&Path> = in_files.iter().map(|(_, path)| path.as_path()).collect();
        for ((mesh, _), shape) in in_files.iter().zip(loader.bare_meshes(&paths)) {
            let left_out = |error: Diagnostic| {
                mesh.tag.fault_in(
                    "file",
                    format!("this mesh is left out: {}", error.without_cure()),
                    error.cure(),
                )
            };
            self.add_mesh(mesh, shape.map_err(left_out))?;
        }
        Ok(())
    }

    fn find(
        &mut self,
        asset: &Tag,
        name: &str,
        model: &Model<'_>,
        loader: &Loader,
    ) -> Result<PathBuf, Diagnostic> {
        let places = model.places_of(asset, name);
        self.finder.find(&places, &loader.store).ok_or_else(|| {
            asset.fault_in(
                "file",
                format!("the {} \"{name}\" is missing", asset.name),
                format!("looked for {}", places[0].display()),
            )
        })
    }

    fn add_mesh(
        &mut self,
        mesh: &Styled<'a>,
        shape: Result<Shape, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let scale = mesh.array("scale")?.map_or(DVec3::ONE, DVec3::from);
        let rotation = mesh
            .array("refquat")?
            .and_then(from_wxyz)
            .unwrap_or_default();
        let origin = DVec3::from(mesh.array("refpos")?.unwrap_or_default());
        let matrix = Mat4::from_diagonal(scale.as_vec3().extend(1.0))
            * Mat4::from_quat(rotation.inverse().as_quat())
            * Mat4::from_translation(-origin.as_vec3());
        let shape = shape.map(|shape| shape.transformed(matrix));
        self.scaled_meshes
            .extend(shape.iter().map(|shape| (mesh.tag, shape.clone())));
        self.meshes.insert(key(mesh), shape);
        Ok(())
    }

    /// The shape of a mesh that [was read](Self::read_meshes).
    pub(super) fn mesh(&self, mesh: &Styled<'_>) -> Result<Shape, Diagnostic> {
        self.meshes[&key(mesh)].clone()
    }

    /// The convex hull of a mesh, which is what MuJoCo collides.
    pub(super) fn hull(&mut self, mesh: &Styled<'_>) -> Result<Shape, Diagnostic> {
        let shape = self.mesh(mesh)?;
        Ok(self
            .hulls
            .entry(key(mesh))
            .or_insert_with(|| shape.convex_hull().unwrap_or(shape))
            .clone())
    }

    /// `shape` with the colour and the material of `geom`.
    pub(super) fn dressed(
        &mut self,
        mut shape: Shape,
        geom: &Styled<'a>,
        model: &'a Model<'a>,
        loader: &mut Loader,
    ) -> Result<Shape, Diagnostic> {
        let rgba = rgba(geom, model)?.as_vec4();
        let mut look = Material::from(material::color(rgba.truncate())).with_opacity(rgba.w);
        let Some(asset) = geom
            .text("material")
            .map(|name| model.asset("material", name))
        else {
            return Ok(shape.repainted(Arc::new(look)));
        };
        let Some(asset) = asset else {
            loader.warn(|| {
                unknown(
                    geom.holder("material"),
                    "material",
                    "material",
                    model.asset_names("material"),
                )
            });
            return Ok(shape.repainted(Arc::new(look)));
        };
        let [shininess, specular] = [asset.number("shininess")?, asset.number("specular")?]
            .map(|given| given.unwrap_or(0.5) as f32);
        look = look.with_shininess(if specular > 0.0 {
            128.0 * shininess
        } else {
            0.0
        });
        look.emission =
            material::color(rgba.truncate() * asset.number("emission")?.unwrap_or(0.0) as f32);
        if let Some(texture) = self.texture(asset, model, loader)? {
            let is_primitive = !matches!(*shape.form, Form::File(_) | Form::Triangles);
            let is_mapped = is_primitive || shape.meshes().all(|(mesh, ..)| !mesh.uvs.is_empty());
            if is_mapped && texture.width * texture.height > 1 {
                look.texture = Some(texture);
                shape = if is_primitive {
                    shape.with_uvs()
                } else {
                    shape
                };
            } else {
                look.color =
                    material::color(rgba.truncate() * Vec3::from(texture.mean_color().to_array()));
            }
        }
        Ok(shape.repainted(Arc::new(look)))
    }

    /// The colour texture of a material.
    fn texture(
        &mut self,
        material: &Styled<'a>,
        model: &'a Model<'a>,
        loader: &mut Loader,
    ) -> Result<Option<Arc<Texture>>, Diagnostic> {
        let layer = material
            .layers()
            .flat_map(|tag| tag.all("layer"))
            .find(|layer| matches!(layer.attribute("role"), Some("rgb" | "rgba")));
        let user = layer.unwrap_or(material.holder("texture"));
        let Some(name) = user.attribute("texture").filter(|name| !name.is_empty()) else {
            return Ok(None);
        };
        let Some(asset) = model.asset("texture", name) else {
            loader.warn(|| unknown(user, "texture", "texture", model.asset_names("texture")));
            return Ok(None);
        };
        if !self.textures.contains_key(&key(asset)) {
            let texture = match asset
                .text("file")
                .or(asset.text("filefront"))
                .map(|name| self.find(asset.tag, name, model, loader))
            {
                Some(Ok(path)) => loader.texture(&path),
                Some(Err(missing)) => {
                    loader.warn(|| missing);
                    None
                }
                None => built_in_texture(asset)?,
            };
            self.textures.insert(key(asset), texture);
        }
        Ok(self.textures[&key(asset)].clone())
    }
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

/// A mesh whose vertices stand in the model itself. Without faces it is their convex hull.
fn inline_mesh(tag: &Tag) -> Result<Shape, Diagnostic> {
    let left_out = |cause: &str| {
        tag.fault(
            format!("this mesh is left out: {cause}"),
            "give it a file, or at least four vertices that are not in one plane",
        )
    };
    let (vertices, faces, uvs) = (
        tag.numbers("vertex", &[])?,
        tag.numbers("face", &[])?,
        tag.numbers("texcoord", &[])?,
    );
    let positions: Vec<Vec3> = vertices
        .as_chunks()
        .0
        .iter()
        .map(|&position| DVec3::from(position).as_vec3())
        .collect();
    if faces.is_empty() {
        return Mesh::convex_hull(&positions)
            .map(Shape::mesh)
            .ok_or_else(|| left_out("it has no file and no volume"));
    }
    let triangles = faces
        .as_chunks::<3>()
        .0
        .iter()
        .map(|corners| corners.map(|corner| corner as i64 as u32))
        .collect();
    let uvs = uvs
        .as_chunks()
        .0
        .iter()
        .map(|&[u, v]| Vec2::new(u as f32, v as f32))
        .collect();
    Mesh::from_triangles(positions, uvs, triangles)
        .map(Shape::mesh)
        .map_err(|error| left_out(&error.cause()))
}

/// A checker, or one pixel for a texture that is flat or a gradient.
fn built_in_texture(asset: &Styled<'_>) -> Result<Option<Arc<Texture>>, Diagnostic> {
    const SIDE: u32 = 64;
    let (first, second) = (
        DVec3::from(asset.padded("rgb1", [0.8; 3])?),
        DVec3::from(asset.padded("rgb2", [0.5; 3])?),
    );
    let pixel = |rgb: DVec3| {
        material::color(rgb.as_vec3())
            .to_bytes()
            .into_iter()
            .chain([255])
    };
    let (side, rgba) = match asset.text("builtin") {
        Some("flat") => (1, pixel(first).collect()),
        Some("gradient") => (1, pixel(first.midpoint(second)).collect()),
        Some("checker") => {
            let is_first = |at: u32| (at % SIDE < SIDE / 2) == (at / SIDE < SIDE / 2);
            (
                SIDE,
                (0..SIDE * SIDE)
                    .flat_map(|at| pixel(if is_first(at) { first } else { second }))
                    .collect(),
            )
        }
        _ => return Ok(None),
    };
    Ok(Some(Arc::new(Texture {
        width: side,
        height: side,
        rgba,
    })))
}
