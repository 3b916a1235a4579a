//! Mesh files: STL, OBJ, COLLADA and glTF. Each becomes one shape, in the file's own unit of length.

mod corners;
mod dae;
mod gltf;
mod instances;
mod obj;
mod paint;
mod stl;
mod store;
mod texture;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Mat4;

use super::source::{self, Source};
use super::{Diagnostic, kind};
use crate::shape::{Material, Mesh, Shape, Surface, Texture};
use corners::{Corners, Face};
pub(super) use paint::color;
use paint::diffuse;
pub(super) use store::Store;
use texture::Textures;

/// What reading a mesh has to tell the loader, which is on another thread.
#[derive(Default)]
struct Notes {
    files: Vec<PathBuf>,
    warnings: Vec<Diagnostic>,
}

/// The reading of one mesh file.
struct Reading<'a> {
    path: &'a Path,
    textures: &'a Textures,
    notes: Notes,
}

impl<'a> Reading<'a> {
    fn shape(path: &'a Path, textures: &'a Textures) -> (Result<Shape, Diagnostic>, Notes) {
        let notes = Notes {
            files: vec![path.to_owned()],
            warnings: Vec::new(),
        };
        let mut reading = Self {
            path,
            textures,
            notes,
        };
        let shape = reading.surfaces().and_then(|mut surfaces| {
            surfaces.retain(|surface| !surface.mesh.triangles.is_empty());
            if surfaces.is_empty() {
                return Err(reading.broken("it has no triangles"));
            }
            Ok(Shape::from_file(path.to_owned(), surfaces.into()))
        });
        (shape, reading.notes)
    }

    /// Picks the reader by the content, and by the extension only where that says nothing.
    fn surfaces(&mut self) -> Result<Vec<Surface>, Diagnostic> {
        let bytes = source::read_bytes(self.path)?;
        if bytes.starts_with(b"glTF\x02") {
            return gltf::read(&bytes, self);
        }
        let extension = kind::extension(self.path);
        if let Some(corners) = stl::binary(&bytes, extension == "stl") {
            return Ok(vec![surface(corners.into_mesh(self)?, None)]);
        }
        let source = Source::new(self.path, source::decode(bytes));
        let start = source.text.trim_ascii_start();
        if start.starts_with("version https://git-lfs") {
            Err(Diagnostic::new(
                self.path,
                "it is a Git LFS pointer, and not the mesh itself",
                "fetch it with: git lfs pull",
            ))
        } else if start.starts_with('<') {
            dae::read(source, self)
        } else if start.starts_with('{') {
            gltf::read(start.as_bytes(), self)
        } else if start
            .lines()
            .any(|line| line.trim_ascii_start().starts_with("v "))
            || extension == "obj"
        {
            obj::read(&source, self)
        } else if super::number::strip_word(start.as_bytes(), b"solid").is_some()
            || extension == "stl"
        {
            Ok(vec![surface(stl::text(&source)?.into_mesh(self)?, None)])
        } else {
            Err(Diagnostic::new(
                self.path,
                "it is no kind of mesh that manikin reads",
                "convert it to STL, OBJ, COLLADA or glTF",
            ))
        }
    }

    fn broken(&self, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::new(
            self.path,
            cause,
            "check that the file is whole, or export it again",
        )
    }

    /// Finds a file that the mesh names. Exporters often write a path on their own machine, so it
    /// is also looked for by its last part, where textures are usually kept.
    fn find(&mut self, name: &str) -> Result<PathBuf, Diagnostic> {
        const USUAL: [&str; 5] = [
            "",
            "textures",
            "../textures",
            "materials/textures",
            "../materials/textures",
        ];
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let written = name
            .strip_prefix("file://")
            .unwrap_or(name)
            .replace('\\', "/");
        let spellings = [percent_decoded(&written), written];
        let whole = spellings.iter().map(|name| folder.join(name));
        let last_parts = spellings.iter().filter_map(|name| name.rsplit('/').next());
        let moved = last_parts.flat_map(|name| USUAL.map(|usual| folder.join(usual).join(name)));
        let found = whole.chain(moved).find(|path| path.is_file());
        self.notes.files.extend(found.clone());
        found.ok_or_else(|| {
            Diagnostic::new(
                self.path,
                format!("the file \"{name}\" that it names is missing"),
                "put that beside the mesh",
            )
        })
    }

    fn texture(&mut self, name: &str) -> Option<Arc<Texture>> {
        let texture = self.find(name).and_then(|path| self.textures.read(&path));
        self.optional(texture)
    }

    /// A missing texture or material file costs only the colour.
    fn optional<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result
            .map_err(|error| {
                self.notes
                    .warnings
                    .push(error.with_cure("the mesh is drawn without it"))
            })
            .ok()
    }
}

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let byte = part
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(byte.unwrap_or(b'%'));
        bytes.extend(&part.as_bytes()[if byte.is_some() { 2 } else { 0 }..]);
    }
    source::decode(bytes)
}

fn surface(mesh: Arc<Mesh>, material: Option<Arc<Material>>) -> Surface {
    Surface {
        mesh,
        material,
        mesh_to_shape: Mat4::IDENTITY,
    }
}
