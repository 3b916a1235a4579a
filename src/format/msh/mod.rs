//! MuJoCo's binary mesh format: four counts, and then positions, normals, texture coordinates and faces.

use glam::{Vec2, Vec3};

use crate::file::Diagnostic;
use crate::format::detect::Confidence;
use crate::format::mesh::MeshFile;
use crate::format::{Format, Reader};
use crate::shape::{Mesh, Surface};

pub(super) static MSH: Format = Format {
    name: "MSH",
    extensions: &["msh"],
    recognise: |_| Confidence::No,
    reader: Reader::Mesh {
        recognise: |head, _| Confidence::Certain.when(head.extension == "msh"),
        read,
        is_in_meters: false,
    },
    writer: None,
};

/// Every number takes four bytes, little-endian.
type Word = [u8; 4];

fn read(bytes: Vec<u8>, file: &mut MeshFile<'_>) -> Result<Vec<Surface>, Diagnostic> {
    let cut_short = || file.broken("it is shorter than its counts say, or is not MuJoCo's MSH");
    let [positions, _, uvs, faces] = arrays(bytes.as_chunks().0).ok_or_else(cut_short)?;
    let positions: Vec<Vec3> = positions
        .as_chunks()
        .0
        .iter()
        .map(|words| words.map(f32::from_le_bytes).into())
        .collect();
    if faces.is_empty() {
        return Ok(Vec::from_iter(
            Mesh::convex_hull(&positions).map(|hull| Surface::new(hull, None)),
        ));
    }
    let uvs: Vec<Vec2> = uvs
        .as_chunks()
        .0
        .iter()
        .map(|words| words.map(f32::from_le_bytes).into())
        .collect();
    let triangles = faces
        .as_chunks::<3>()
        .0
        .iter()
        .map(|words| words.map(u32::from_le_bytes))
        .collect();
    let mesh = Mesh::from_triangles(positions, uvs, triangles)
        .map_err(|error| file.broken(error.cause()))?;
    Ok(vec![Surface::new(mesh, None)])
}

fn arrays(words: &[Word]) -> Option<[&[Word]; 4]> {
    let (counts, mut rest) = words.split_first_chunk::<4>()?;
    let mut arrays: [&[Word]; 4] = [&[]; 4];
    for ((array, count), width) in arrays.iter_mut().zip(counts).zip([3, 3, 2, 3]) {
        (*array, rest) =
            rest.split_at_checked((u32::from_le_bytes(*count) as usize).checked_mul(width)?)?;
    }
    Some(arrays)
}
