//! STL, binary and text. The normals that it stores are often wrong, so they are not read.

use glam::Vec3;

use crate::file::{Diagnostic, Source, extension, number};
use crate::format::detect::{Confidence, Head};
use crate::format::mesh::MeshFile;
use crate::format::{Format, Reader};
use crate::shape::{Corners, Face, Surface};

const HEADER: usize = 80;
/// A normal, three corners and two spare bytes.
const FACET: usize = 50;

pub(super) static STL: Format = Format {
    name: "STL",
    extensions: &["stl"],
    recognise: |head| {
        Confidence::Certain
            .when(head.line(0).starts_with("solid") && head.line(1).starts_with("facet"))
    },
    reader: Reader::Mesh {
        recognise,
        read,
        is_in_meters: false,
    },
    writer: None,
};

fn recognise(head: &Head, bytes: &[u8]) -> Confidence {
    if binary_facets(bytes, &head.extension).is_some() {
        Confidence::Certain
    } else {
        Confidence::Possible.when(head.line(0).starts_with("solid") || head.extension == "stl")
    }
}

fn read(bytes: Vec<u8>, file: &mut MeshFile<'_>) -> Result<Vec<Surface>, Diagnostic> {
    let corners = match binary_facets(&bytes, &extension(file.path)) {
        Some(facets) => binary(facets),
        None => {
            // Text has no zero bytes, unless it is UTF-16 or padded, and a binary count has some.
            let is_binary = Head::new(&bytes, file.path).is_binary();
            let counts = count_and_facets(&bytes).map(|(count, rest)| (rest.len() / FACET, count));
            let parsed = text(&file.text(bytes));
            let has_text = parsed
                .as_ref()
                .is_ok_and(|(corners, _)| !corners.positions.is_empty());
            if let Some((whole, count @ 1..)) = counts.filter(|_| is_binary && !has_text) {
                return Err(file.broken(format!(
                    "it is cut short: it has {whole} of its {count} triangles"
                )));
            }
            let (corners, is_whole) = parsed?;
            if !is_whole {
                file.warn(
                    "it is cut short in the middle of a facet",
                    "the facets before that are drawn",
                );
            }
            corners
        }
    };
    Ok(vec![Surface::new(file.mesh(corners)?, None)])
}

/// The facets, if the file is binary, which means long enough for its stated facet count. The first
/// word proves nothing, since many binary files start with `solid` too. Any binary file could pass
/// this test by chance, so only one named `.stl` may have more facets than it states.
fn binary_facets<'a>(bytes: &'a [u8], extension: &str) -> Option<&'a [[u8; FACET]]> {
    let (count, rest) = count_and_facets(bytes)?;
    let (facets, spare) = rest.as_chunks().0.split_at_checked(count)?;
    (count > 0 && (extension == "stl" || spare.is_empty())).then_some(facets)
}

/// The number of facets that a binary file states, and all that follows it.
fn count_and_facets(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (count, rest) = bytes.get(HEADER..)?.split_first_chunk()?;
    Some((u32::from_le_bytes(*count) as usize, rest))
}

fn binary(facets: &[[u8; FACET]]) -> Corners {
    let corner = |bytes: &[u8; 12]| {
        Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(bytes.as_chunks().0[axis])))
    };
    let positions = facets
        .iter()
        .flat_map(|facet| facet[12..48].as_chunks().0.iter().map(corner));
    Corners {
        positions: positions.collect(),
        uvs: Vec::new(),
    }
}

/// The triangles, and whether the last facet is complete.
fn text(source: &Source) -> Result<(Corners, bool), Diagnostic> {
    let (mut corners, mut facet) = (Corners::default(), None);
    let mut words = source.text.split_ascii_whitespace();
    while let Some(word) = words.next() {
        if word.eq_ignore_ascii_case("facet") {
            facet = Some(Vec::new());
        } else if word.eq_ignore_ascii_case("vertex")
            && let Some(facet) = &mut facet
        {
            let mut coordinate = || {
                let value = words
                    .next()
                    .and_then(number::recorded)
                    .map(|value| value as f32);
                value.ok_or_else(|| {
                    source.about(
                        word,
                        "this vertex lacks its three numbers",
                        "check that the file is whole",
                    )
                })
            };
            facet.push(Vec3::new(coordinate()?, coordinate()?, coordinate()?));
        } else if ["endloop", "endfacet"]
            .iter()
            .any(|end| word.eq_ignore_ascii_case(end))
            && let Some(facet) = facet.take()
        {
            corners
                .positions
                .extend(Face::Fan.corners(facet.len()).map(|corner| facet[corner]));
        }
    }
    Ok((corners, facet.is_none()))
}
