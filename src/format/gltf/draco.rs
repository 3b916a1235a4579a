//! A primitive whose triangles and attributes are compressed with Draco.

use std::collections::HashMap;

use serde_json::Value;

use super::data::{Data, Numbers};
use crate::file::Diagnostic;
use crate::format::mesh::MeshFile;

pub(super) struct Unpacked {
    pub(super) triangles: Vec<[u32; 3]>,
    /// The numbers that stand in for each accessor, by its index.
    pub(super) accessors: HashMap<usize, Numbers>,
}

/// Unpacks the `primitive`, if it is compressed.
pub(super) fn unpack(
    primitive: &Value,
    data: &Data<'_>,
    file: &MeshFile<'_>,
) -> Result<Option<Unpacked>, Diagnostic> {
    let packed = primitive["extensions"].get("KHR_draco_mesh_compression");
    packed
        .map(|packed| decode(packed, &primitive["attributes"], data, file))
        .transpose()
}

#[cfg(feature = "draco")]
fn decode(
    packed: &Value,
    attributes: &Value,
    data: &Data<'_>,
    file: &MeshFile<'_>,
) -> Result<Unpacked, Diagnostic> {
    use draco_core::{DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};
    use gltf::json::Index;

    /// About what the decoder needs for each point, and for each triangle.
    const BYTES_EACH: u64 = 64;
    let index = |value: &Value| u32::try_from(value.as_u64()?).ok();
    let bytes = index(&packed["bufferView"])
        .and_then(|view| data.view(Index::new(view)))
        .ok_or_else(|| data.broken())?;
    let (mut limits, left) = (DecodeLimits::default(), data.unpacking.left());
    (
        limits.max_points,
        limits.max_faces,
        limits.max_decoded_bytes,
    ) = (left / BYTES_EACH, left / BYTES_EACH, left);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(
            &mut DecoderBuffer::new(bytes).with_limits(limits),
            &mut mesh,
        )
        .map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded => data.unpacking.exceeded(),
            _ => file.broken(format!("its Draco data cannot be unpacked: {error}")),
        })?;
    data.unpacking
        .spend(bytes.len() + size_of::<[u32; 3]>() * mesh.num_faces())?;

    let mut accessors = HashMap::new();
    for (name, id) in packed["attributes"].as_object().into_iter().flatten() {
        let Some(accessor) = index(&attributes[name]) else {
            continue;
        };
        let attribute = index(id).and_then(|id| mesh.attribute_by_unique_id(id));
        let (attribute, layout) = attribute
            .zip(data.layout(Index::new(accessor)))
            .ok_or_else(|| data.broken())?;
        data.unpacking
            .spend(size_of::<f32>() * mesh.num_points() * layout.width)?;
        let stored = attribute.read_f32s(mesh.num_points(), layout.width);
        let values = stored
            .into_iter()
            .map(|number| layout.scaled(number.into()))
            .collect();
        accessors.insert(
            accessor as usize,
            Numbers {
                width: layout.width,
                values,
            },
        );
    }
    Ok(Unpacked {
        triangles: mesh
            .faces()
            .iter()
            .map(|face| face.map(|point| point.0))
            .collect(),
        accessors,
    })
}

#[cfg(not(feature = "draco"))]
fn decode(_: &Value, _: &Value, _: &Data<'_>, file: &MeshFile<'_>) -> Result<Unpacked, Diagnostic> {
    Err(Diagnostic::new(
        file.path,
        "it needs KHR_draco_mesh_compression",
        "build manikin with the feature \"draco\"",
    ))
}
