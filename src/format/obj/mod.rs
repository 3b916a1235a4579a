//! Wavefront OBJ, with the colours and textures of its MTL files.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use glam::{Vec2, Vec3};
use memchr::memmem;

use crate::format::material::diffuse;
use crate::format::mesh::MeshFile;
use crate::shape::{Corners, Surface};

use crate::file::{Diagnostic, number};
use crate::format::detect::Confidence;
use crate::format::{Format, Reader};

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
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let shared = RefCell::new(&mut *file);
    let loaded = tobj::load_obj_buf(&mut essentials(&source.text).as_bytes(), &options, |name| {
        let materials = library(name, &mut shared.borrow_mut()).unwrap_or_default();
        let by_name = materials
            .iter()
            .enumerate()
            .map(|(index, material)| (material.name.clone(), index))
            .collect();
        Ok((materials, by_name))
    });
    let (models, materials) =
        loaded.map_err(|error| file.broken(format!("the OBJ does not parse: {error}")))?;
    let materials = materials.unwrap_or_default();

    let mut by_material = BTreeMap::<Option<usize>, Corners>::new();
    for tobj::Model { mesh, .. } in models {
        let corners = by_material.entry(mesh.material_id).or_default();
        for (corner, &index) in mesh.indices.iter().enumerate() {
            let position = mesh.positions.as_chunks().0.get(index as usize);
            let uv = mesh
                .texcoord_indices
                .get(corner)
                .and_then(|&index| mesh.texcoords.as_chunks().0.get(index as usize));
            corners
                .positions
                .push(position.map_or(Vec3::NAN, |&position| Vec3::from(position)));
            if let Some(&[u, v]) = uv {
                corners.uvs.resize(corners.positions.len() - 1, Vec2::ZERO);
                corners.uvs.push(Vec2::new(u, 1.0 - v));
            }
        }
    }
    let mut surfaces = Vec::new();
    for (id, mut corners) in by_material {
        let has_uvs = !corners.uvs.is_empty();
        corners.uvs.resize(
            if has_uvs { corners.positions.len() } else { 0 },
            Vec2::ZERO,
        );
        let own = id.and_then(|id| materials.get(id));
        let material = own.filter(|own| !is_placeholder(own)).and_then(|own| {
            let texture = own
                .diffuse_texture
                .as_ref()
                .filter(|_| has_uvs)
                .and_then(|name| file.texture(name));
            diffuse(
                own.diffuse.map(Vec3::from),
                texture,
                own.dissolve.unwrap_or(1.0),
            )
        });
        surfaces.push(Surface::new(file.mesh(corners)?, material));
    }
    Ok(surfaces)
}

/// Whether it is the grey that Blender writes for a mesh with no material.
fn is_placeholder(material: &tobj::Material) -> bool {
    let is_grey = |[red, green, blue]: [f32; 3]| red == green && green == blue;
    matches!(material.name.as_str(), "None" | "(null)")
        && material.diffuse_texture.is_none()
        && material.diffuse.is_none_or(is_grey)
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

/// All of a line but its first word.
fn argument(line: &str) -> &str {
    line.trim_ascii()
        .split_once([' ', '\t'])
        .map_or("", |(_, rest)| rest.trim_ascii())
}

/// Reads the materials of an MTL file, and skips any invalid line.
fn library(name: &Path, file: &mut MeshFile<'_>) -> Option<Vec<tobj::Material>> {
    // A renamed OBJ still refers to the old MTL name, so fall back on the OBJ's own name.
    let same_name = Some(file.path.with_extension("mtl")).filter(|path| file.store.is_file(path));
    let source = file
        .find(&name.to_string_lossy())
        .or_else(|error| same_name.ok_or(error))
        .and_then(|path| file.store.text(&path));
    let mut materials = Vec::<tobj::Material>::new();
    for line in file.optional(source)?.text.lines() {
        let (mut words, argument) = (line.split_ascii_whitespace(), argument(line));
        let keyword = words.next().unwrap_or_default().to_ascii_lowercase();
        let numbers: Vec<f32> = words
            .map_while(number::recorded)
            .map(|number| number as f32)
            .collect();
        match (keyword.as_str(), materials.last_mut(), &numbers[..]) {
            ("newmtl", ..) => materials.push(tobj::Material {
                name: argument.to_owned(),
                ..Default::default()
            }),
            ("kd", Some(material), &[red, green, blue, ..]) => {
                material.diffuse = Some([red, green, blue])
            }
            ("kd", Some(material), &[grey]) => material.diffuse = Some([grey; 3]),
            ("d", Some(material), &[opacity]) => material.dissolve = Some(opacity),
            ("tr", Some(material), &[transparency]) => {
                material.dissolve = material.dissolve.or(Some(1.0 - transparency))
            }
            ("map_kd", Some(material), _) => {
                // Options such as `-s 1 1 1` come before the name.
                let name = if argument.starts_with('-') {
                    argument.rsplit(' ').next()
                } else {
                    Some(argument)
                };
                material.diffuse_texture = name.filter(|name| !name.is_empty()).map(str::to_owned);
            }
            _ => {}
        }
    }
    Some(materials)
}
