//! Code shared by the mesh readers. A file becomes one shape, in its own unit of length.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::detect::{self, Confidence, Head};
use super::texture::{self, Textures};
use super::{Format, Reader};
use crate::file::{self, Diagnostic, Source, Store};
use crate::shape::{Corners, Mesh, Shape, Surface, Texture};

/// The files read and the warnings raised by a worker thread, to be passed on to the loader.
#[derive(Default)]
pub(super) struct ReadLog {
    pub(super) files: Vec<PathBuf>,
    pub(super) warnings: Vec<Diagnostic>,
}

/// A file of meshes that is being read.
pub(super) struct MeshFile<'a> {
    pub(super) path: &'a Path,
    pub(super) store: &'a Store,
    /// Whether only the geometry is wanted, so that no other file is looked for.
    pub(super) is_bare: bool,
    textures: &'a Textures,
    log: ReadLog,
}

pub(super) fn read(
    path: &Path,
    is_bare: bool,
    store: &Store,
    textures: &Textures,
) -> (Result<Shape, Diagnostic>, ReadLog) {
    MeshFile::read_with(path, is_bare, store, textures, |file| {
        let mut surfaces = file.surfaces()?;
        surfaces.retain(|surface| !surface.mesh.triangles.is_empty());
        if surfaces.is_empty() {
            return Err(file.broken("it has no triangles"));
        }
        Ok(Shape::from_file(path.to_owned(), surfaces.into()))
    })
}

/// Where a texture's image is.
pub(super) enum Image<'a> {
    File(&'a str),
    Embedded(Cow<'a, [u8]>),
}

impl MeshFile<'_> {
    /// Lets `read` read the file at `path`, and returns what it noted along the way too.
    pub(super) fn read_with<T>(
        path: &Path,
        is_bare: bool,
        store: &Store,
        textures: &Textures,
        read: impl FnOnce(&mut MeshFile<'_>) -> T,
    ) -> (T, ReadLog) {
        let log = ReadLog {
            files: vec![path.to_owned()],
            warnings: Vec::new(),
        };
        let mut file = MeshFile {
            path,
            store,
            is_bare,
            textures,
            log,
        };
        (read(&mut file), file.log)
    }

    /// The bytes of the file, unless it only stands in for them.
    pub(super) fn bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        let bytes = self.store.bytes(self.path)?;
        if Head::new(&bytes, self.path)
            .line(0)
            .starts_with("version https://git-lfs")
        {
            return Err(Diagnostic::new(
                self.path,
                "it is a Git LFS pointer, and not the mesh itself",
                "fetch it with: git lfs pull",
            ));
        }
        Ok(bytes)
    }

    fn surfaces(&mut self) -> Result<Vec<Surface>, Diagnostic> {
        let bytes = self.bytes()?;
        let head = Head::new(&bytes, self.path);
        let confidence = |format: &Format| match format.reader {
            Reader::Mesh { recognise, .. } => recognise(&head, &bytes),
            _ => Confidence::No,
        };
        if let Some(Reader::Mesh { read, .. }) =
            detect::surest(confidence).map(|(format, _)| &format.reader)
        {
            return read(bytes, self);
        }
        let known = detect::names(|format| matches!(format.reader, Reader::Mesh { .. }));
        Err(Diagnostic::new(
            self.path,
            "it is not in a mesh format that manikin reads",
            format!("convert it to one of these: {known}"),
        ))
    }

    /// The file's `bytes` as text.
    pub(super) fn text(&self, bytes: Vec<u8>) -> Source {
        Source::new(self.path, file::decode(bytes))
    }

    pub(super) fn mesh(&self, corners: Corners) -> Result<Arc<Mesh>, Diagnostic> {
        corners
            .into_mesh()
            .map(Arc::new)
            .map_err(|error| self.broken(error.cause()))
    }

    pub(super) fn broken(&self, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::new(
            self.path,
            cause,
            "check that the file is whole, or export it again",
        )
    }

    pub(super) fn warn(&mut self, cause: &str, cure: &str) {
        self.log
            .warnings
            .push(Diagnostic::new(self.path, cause, cure));
    }

    /// Finds a file that the mesh refers to. Exporters often write a path from their own machine,
    /// so the bare file name is also tried in the usual texture folders.
    pub(super) fn find(&mut self, name: &str) -> Result<PathBuf, Diagnostic> {
        const USUAL: [&str; 5] = [
            "",
            "textures",
            "../textures",
            "materials/textures",
            "../materials/textures",
        ];
        let folder = file::folder_of(self.path);
        let written = name
            .strip_prefix("file://")
            .unwrap_or(name)
            .replace('\\', "/");
        let variants = [percent_decoded(&written), written];
        let whole = variants.iter().map(|name| folder.join(name));
        let last_parts = variants.iter().filter_map(|name| name.rsplit('/').next());
        let moved = last_parts.flat_map(|name| USUAL.map(|usual| folder.join(usual).join(name)));
        let found =
            file::Finder::default().find(&whole.chain(moved).collect::<Vec<_>>(), self.store);
        self.log.files.extend(found.clone());
        found.ok_or_else(|| {
            Diagnostic::new(
                self.path,
                format!("the file \"{name}\" that it names is missing"),
                "put that beside the mesh",
            )
        })
    }

    pub(super) fn texture(&mut self, name: &str) -> Option<Arc<Texture>> {
        if self.is_bare {
            return None;
        }
        let texture = self
            .find(name)
            .and_then(|path| self.textures.read(&path, self.store));
        self.optional(texture)
    }

    /// The textures of numbered `images`. One that cannot be read is warned about.
    pub(super) fn textures(
        &mut self,
        images: Vec<(usize, Image<'_>)>,
    ) -> Result<HashMap<usize, Arc<Texture>>, Diagnostic> {
        let (mut textures, mut embedded) = (HashMap::new(), Vec::new());
        for (number, image) in images {
            match image {
                Image::File(name) => {
                    textures.extend(self.texture(name).map(|texture| (number, texture)))
                }
                Image::Embedded(bytes) => embedded.push((number, bytes)),
            }
        }
        for (number, texture) in texture::decode_all(&embedded, self.path)? {
            textures.extend(self.optional(texture).map(|texture| (number, texture)));
        }
        Ok(textures)
    }

    /// Turns an error into a warning. A mesh can be drawn without its texture or material file.
    pub(super) fn optional<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result
            .map_err(|error| {
                self.log
                    .warnings
                    .push(error.with_cure("the mesh is drawn without it"))
            })
            .ok()
    }
}

/// `text` with escapes such as `%20` decoded, as in a URI.
pub(super) fn percent_decoded(text: &str) -> String {
    file::decode(percent_encoding::percent_decode_str(text).collect())
}
