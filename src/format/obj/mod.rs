//! Wavefront OBJ, with the colours and textures of its MTL files.

mod mtl;

use std::cell::RefCell;
use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use memchr::memmem;

use crate::file::Diagnostic;
use crate::format::detect::Confidence;
use crate::format::mesh::MeshFile;
use crate::format::{Format, Reader};
use crate::shape::{Corners, Mesh, Surface, polygon_corners};
use mtl::{MtlMaterial, argument};

pub(super) static OBJ: Format = Format {
    name: "OBJ",
    extensions: &["obj"],
    recognise: |_| Confidence::No,
    reader: Reader::Mesh {
        recognise: |head, bytes| {
            Confidence::Likely.when(
                head.extension == "obj"
                    || head.has_line_starting(&["v "])
                    || !head.is_binary() && memmem::find(bytes, b"\nv ").is_some(),
            )
        },
        read,
        is_in_meters: false,
    },
    writer: None,
};

fn read(bytes: Vec<u8>, file: &mut MeshFile<'_>) -> Result<Vec<Surface>, Diagnostic> {
    let source = file.text(bytes);
    let options = tobj::LoadOptions {
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let shared = RefCell::new((&mut *file, Vec::<MtlMaterial>::new()));
    let loaded = tobj::load_obj_buf(
        &mut essentials(&source.text).as_bytes(),
        &options,
        |names| {
            let (file, materials) = &mut *shared.borrow_mut();
            let added = if file.is_bare {
                Vec::new()
            } else {
                mtl::read(&names.to_string_lossy(), file)
            };
            // The parser needs only their names and their number.
            let by_name = added
                .iter()
                .map(|material| material.name.clone())
                .zip(0..)
                .collect();
            let stand_ins = vec![tobj::Material::default(); added.len()];
            materials.extend(added);
            Ok((stand_ins, by_name))
        },
    );
    let (_, materials) = shared.into_inner();
    let (models, _) =
        loaded.map_err(|error| file.broken(format!("the OBJ does not parse: {error}")))?;
    if file.is_bare && models.iter().all(|model| model.mesh.indices.is_empty()) {
        return Ok(Vec::from_iter(hull_of_vertices(&source.text)));
    }
    let mut by_material = BTreeMap::<Option<usize>, Corners>::new();
    for tobj::Model { mesh, .. } in models {
        let material = mesh.material_id.and_then(|id| materials.get(id));
        add_faces(
            &mesh,
            material,
            by_material.entry(mesh.material_id).or_default(),
        );
    }
    let mut surfaces = Vec::new();
    for (id, mut corners) in by_material {
        let has_uvs = !corners.uvs.is_empty();
        corners.uvs.resize(
            if has_uvs { corners.positions.len() } else { 0 },
            Vec2::ZERO,
        );
        let material = id.and_then(|id| materials.get(id)?.material(has_uvs, file));
        surfaces.push(Surface::new(file.mesh(corners)?, material));
    }
    Ok(surfaces)
}

/// A simulator takes a file with no faces for the convex hull of its vertices.
fn hull_of_vertices(text: &str) -> Option<Surface> {
    let vertex = |line: &str| {
        let mut numbers = line
            .trim_ascii_start()
            .strip_prefix("v ")?
            .split_ascii_whitespace()
            .map(|word| word.parse().ok());
        Some(Vec3::new(
            numbers.next()??,
            numbers.next()??,
            numbers.next()??,
        ))
    };
    Mesh::convex_hull(&text.lines().filter_map(vertex).collect::<Vec<_>>())
        .map(|hull| Surface::new(hull, None))
}

fn add_faces(mesh: &tobj::Mesh, material: Option<&MtlMaterial>, corners: &mut Corners) {
    let position = |corner: usize| {
        let position = mesh
            .positions
            .as_chunks()
            .0
            .get(mesh.indices[corner] as usize);
        position.map_or(Vec3::NAN, |&position| Vec3::from(position))
    };
    let mut add = |corner: usize| {
        let uv = mesh
            .texcoord_indices
            .get(corner)
            .and_then(|&index| mesh.texcoords.as_chunks().0.get(index as usize));
        corners.positions.push(position(corner));
        if let Some(&uv) = uv {
            let Vec2 { x: u, y: v } =
                material.map_or(uv.into(), |material| material.transformed(uv.into()));
            corners.uvs.resize(corners.positions.len() - 1, Vec2::ZERO);
            corners.uvs.push(Vec2::new(u, 1.0 - v));
        }
    };
    // The parser lists no face sizes if all are 3.
    if mesh.face_arities.is_empty() {
        return (0..mesh.indices.len()).for_each(add);
    }
    let mut first = 0;
    for &count in &mesh.face_arities {
        let face = first..first + count as usize;
        let points: Vec<Vec3> = face.clone().map(position).collect();
        polygon_corners(&points, &[])
            .into_iter()
            .for_each(|corner| add(first + corner));
        first = face.end;
    }
}

/// Keeps only what is drawn, since the parser can fail on the rest: a vertex's weight, a normal
/// that is not a number, a comment after a face.
fn essentials(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for line in text.replace("\\\n", " ").lines() {
        let words = line
            .split_ascii_whitespace()
            .take_while(|word| !word.starts_with('#'));
        let mut keep = |words: &mut dyn Iterator<Item = &str>| {
            words.for_each(|word| kept.extend([word, " "]));
            kept.push('\n');
        };
        match words.clone().next() {
            Some("v") => keep(&mut words.take(4)),
            Some("vt") => keep(&mut words.chain(["0"]).take(3)),
            Some("f") if words.clone().nth(3).is_some() => keep(&mut words.into_iter()),
            Some("usemtl" | "mtllib") if argument(line).is_empty() => {}
            Some("usemtl" | "mtllib") => {
                kept.extend([line.trim_ascii().replacen('\t', " ", 1).as_str(), "\n"])
            }
            _ => {}
        }
    }
    kept
}
