//! glTF 2.0. The reader turns glTF or GLB into one static mesh; the writer makes an animated GLB.

mod data;
mod read;
mod write;

use glam::Mat4;

use super::detect::{Confidence, Head};
use super::mesh::MeshFile;
use super::{Format, Reader, Writer};
use crate::figure::Direction;
use crate::file::Diagnostic;
use crate::shape::Surface;

/// How a GLB starts: its magic number and its version.
const GLB: &[u8] = b"glTF\x02";

pub(super) static GLTF: Format = Format {
    name: "glTF",
    extensions: &["gltf", "glb"],
    recognise: |head| Confidence::Certain.when(head.line(0).starts_with("gltf\x02")),
    reader: Reader::Mesh {
        recognise,
        read,
        is_in_meters: true,
    },
    writer: Some(Writer {
        extension: "glb",
        holds_every_clip: true,
        can_scale: true,
        write: write::write,
    }),
};

fn recognise(head: &Head, bytes: &[u8]) -> Confidence {
    if bytes.starts_with(GLB) {
        Confidence::Certain
    } else {
        Confidence::Likely.when(head.text.trim_ascii_start().starts_with('{'))
    }
}

fn read(bytes: Vec<u8>, file: &mut MeshFile<'_>) -> Result<Vec<Surface>, Diagnostic> {
    if bytes.starts_with(GLB) {
        read::surfaces(&bytes, file)
    } else {
        read::surfaces(file.text(bytes).text.as_bytes(), file)
    }
}

/// The rotation that makes a mesh Z-up, after it was read as if Y were up, when really `up` is.
pub(super) fn correction_for(up: Direction) -> Mat4 {
    read::Y_UP_TO_Z_UP * up.to_upright(up.usual_front()) * read::Y_UP_TO_Z_UP.transpose()
}
