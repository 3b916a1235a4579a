//! Mesh assets. Only those that a geom uses are read, each of them once.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use glam::{DVec3, Mat4, Vec2, Vec3};

use super::classes::{Key, Styled, unknown};
use super::model::Model;
use super::placement::from_wxyz;
use crate::file::xml::Tag;
use crate::file::{Diagnostic, Finder};
use crate::format::Loader;
use crate::shape::{Mesh, Shape};

#[derive(Default)]
pub(super) struct Meshes<'a> {
    /// The shape of each mesh, or why it is left out.
    shapes: HashMap<Key, Result<Shape, Diagnostic>>,
    hulls: HashMap<Key, Shape>,
    /// The tag and the scaled shape of each mesh that could be read.
    pub(super) scaled: Vec<(&'a Tag, Shape)>,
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

impl<'a> Meshes<'a> {
    /// Reads `meshes`. Their files are read in parallel.
    pub(super) fn read(
        &mut self,
        meshes: &[(&'a Styled<'a>, &Model<'_>)],
        loader: &mut Loader,
    ) -> Result<(), Diagnostic> {
        let (mut seen, mut finder) = (HashSet::new(), Finder::default());
        let mut in_files: Vec<(&Styled<'a>, PathBuf)> = Vec::new();
        for &(mesh, model) in meshes.iter().filter(|(mesh, _)| seen.insert(mesh.key())) {
            match mesh
                .tag
                .attribute("file")
                .map(|name| model.find_file(mesh.tag, name, &mut finder, loader))
            {
                Some(Ok(path)) => in_files.push((mesh, path)),
                Some(Err(missing)) => self.add(mesh, Err(missing))?,
                None => self.add(mesh, inline_mesh(mesh.tag))?,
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
            self.add(mesh, shape.map_err(left_out))?;
        }
        Ok(())
    }

    fn add(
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
        self.scaled
            .extend(shape.iter().map(|shape| (mesh.tag, shape.clone())));
        self.shapes.insert(mesh.key(), shape);
        Ok(())
    }

    /// The shape of a mesh that [was read](Self::read).
    pub(super) fn shape(&self, mesh: &Styled<'_>) -> Result<Shape, Diagnostic> {
        self.shapes[&mesh.key()].clone()
    }

    /// The convex hull of a mesh, which is what MuJoCo collides.
    pub(super) fn hull(&mut self, mesh: &Styled<'_>) -> Result<Shape, Diagnostic> {
        let shape = self.shape(mesh)?;
        Ok(self
            .hulls
            .entry(mesh.key())
            .or_insert_with(|| shape.convex_hull().unwrap_or(shape))
            .clone())
    }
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
