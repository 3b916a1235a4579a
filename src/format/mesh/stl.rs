//! STL, binary and text. The normals that it stores are often wrong, so they are not read.

use glam::Vec3;

use super::{Corners, Face};
use crate::format::source::Source;
use crate::format::{Diagnostic, number};

const HEADER: usize = 80;
/// A normal, three corners and two spare bytes.
const FACET: usize = 50;

/// The triangles, if the file is binary: it is long enough for the count that it states.
/// Its first word proves nothing, since many binary files start with `solid` too.
/// Any binary file may pass by chance, so only one that `is_called_stl` may have facets to spare.
pub(super) fn binary(bytes: &[u8], is_called_stl: bool) -> Option<Corners> {
    let (count, rest) = bytes.get(HEADER..)?.split_first_chunk()?;
    let count = u32::from_le_bytes(*count) as usize;
    let (facets, spare) = rest.as_chunks::<FACET>().0.split_at_checked(count)?;
    let corner = |bytes: &[u8; 12]| {
        Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(bytes.as_chunks().0[axis])))
    };
    let positions = facets
        .iter()
        .flat_map(|facet| facet[12..48].as_chunks().0.iter().map(corner));
    (count > 0 && (is_called_stl || spare.is_empty())).then(|| Corners {
        positions: positions.collect(),
        uvs: Vec::new(),
    })
}

pub(super) fn text(source: &Source) -> Result<Corners, Diagnostic> {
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
    Ok(corners)
}
