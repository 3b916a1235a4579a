//! The triangles of one COLLADA `mesh`.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Library, floats, list};
use crate::file::Diagnostic;
use crate::file::xml::Element;
use crate::format::mesh::MeshFile;
use crate::shape::{Corners, Face, Mesh, polygon_corners};

/// Triangles that share a material.
pub(super) struct TriangleGroup<'a> {
    /// The name by which an instance binds that material.
    pub(super) symbol: Option<&'a str>,
    pub(super) mesh: Arc<Mesh>,
}

/// The `set` of texture coordinates for each material symbol that names one.
pub(super) type UvSets<'a> = BTreeMap<&'a str, &'a str>;

pub(super) fn groups<'a>(
    mesh: Element<'a>,
    uv_sets: &UvSets<'_>,
    file: &MeshFile<'_>,
) -> Result<Vec<TriangleGroup<'a>>, Diagnostic> {
    // Ids are looked up inside this mesh alone, since other meshes often use the same ones.
    let mut sources = Sources {
        library: Library::of(mesh),
        read: HashMap::new(),
    };
    let mut groups = Vec::new();
    for group in mesh.children() {
        let face = match group.local_name() {
            "polylist" | "polygons" => None,
            "triangles" => Some(Face::Triangles),
            "trifans" => Some(Face::Fan),
            "tristrips" => Some(Face::Strip),
            _ => continue,
        };
        let uv_set = group
            .attribute("material")
            .and_then(|symbol| uv_sets.get(symbol).copied());
        let corners = corners(group, face, uv_set, &mut sources)?;
        if !corners.positions.is_empty() {
            groups.push(TriangleGroup {
                symbol: group.attribute("material"),
                mesh: file.mesh(corners)?,
            });
        }
    }
    Ok(groups)
}

/// Without a `face`, the group holds polygons.
fn corners<'a>(
    group: Element<'a>,
    face: Option<Face>,
    uv_set: Option<&str>,
    sources: &mut Sources<'a>,
) -> Result<Corners, Diagnostic> {
    let broken = |cause: &str| {
        group.fault(
            format!("this <{}> {cause}", group.local_name()),
            "export the mesh again",
        )
    };
    let mut corners = Corners::default();
    // Each list of indices, with the element that holds its holes if it has any.
    let holed = group
        .all("ph")
        .filter_map(|holed| Some((holed.child("p")?, Some(holed))));
    let outlines = group.all("p").map(|outline| (outline, None)).chain(holed);
    if outlines
        .clone()
        .all(|(outline, _)| outline.words().next().is_none())
    {
        return Ok(corners);
    }
    let positions = sources
        .input(group, "POSITION", None)?
        .ok_or_else(|| broken("has no positions"))?;
    let uvs = sources.input(group, "TEXCOORD", uv_set).ok().flatten();
    let width = group
        .all("input")
        .map(|input| integer(input, "offset").unwrap_or(0))
        .max()
        .unwrap_or(0)
        + 1;
    let indices = |element| {
        list(element, |word| {
            word.parse::<i64>().ok().map(|index| index as u32)
        })
    };
    let mut counts = group
        .child("vcount")
        .map(indices)
        .transpose()?
        .map(Vec::into_iter);
    let mut add_face = |indices: &[u32], holes: &[usize]| -> Result<(), Diagnostic> {
        let corner = |corner: usize| &indices[corner * width..][..width];
        let position = |index| positions.get(corner(index)).map(Vec3::from);
        let points: Option<Vec<Vec3>> = (0..indices.len() / width).map(position).collect();
        let points = points.ok_or_else(|| broken("names a vertex that does not exist"))?;
        let order = face.map_or_else(
            || polygon_corners(&points, holes),
            |face| face.corners(points.len()).collect(),
        );
        for index in order {
            corners.positions.push(points[index]);
            corners.uvs.extend(uvs.as_ref().map(|uvs| {
                uvs.get(corner(index))
                    .map_or(Vec2::ZERO, |[u, v]| Vec2::new(u, 1.0 - v))
            }));
        }
        Ok(())
    };
    for (outline, holed) in outlines {
        let (mut all, mut holes) = (indices(outline)?, Vec::new());
        for hole in holed.into_iter().flat_map(|holed| holed.all("h")) {
            let hole = indices(hole)?;
            if hole.len() >= 3 * width {
                holes.push(all.len() / width);
                all.truncate(all.len() / width * width);
                all.extend(hole);
            }
        }
        let Some(counts) = counts.as_mut().filter(|_| holed.is_none()) else {
            add_face(&all, &holes)?;
            continue;
        };
        let mut rest = &all[..];
        while rest.len() >= width {
            let count = counts.next().unwrap_or(3) as usize;
            let (own, later) = rest
                .split_at_checked(count.saturating_mul(width))
                .ok_or_else(|| broken("has too few indices"))?;
            add_face(own, &[])?;
            rest = later;
        }
    }
    Ok(corners)
}

fn integer(element: Element<'_>, attribute: &str) -> Option<usize> {
    Some(
        element
            .attribute(attribute)?
            .trim_ascii()
            .parse::<u16>()
            .ok()?
            .into(),
    )
}

/// One vertex attribute, such as the positions.
struct VertexAttribute {
    numbers: Rc<[f32]>,
    /// Where the first item starts in `numbers`, and how far apart the items are.
    start: usize,
    stride: Option<usize>,
    /// Which of a corner's indices picks the item.
    offset: usize,
}

impl VertexAttribute {
    fn get<const N: usize>(&self, corner: &[u32]) -> Option<[f32; N]> {
        let at = self.start
            + (*corner.get(self.offset)? as usize).checked_mul(self.stride.unwrap_or(N))?;
        self.numbers.get(at..)?.first_chunk().copied()
    }
}

struct Sources<'a> {
    library: Library<'a>,
    read: HashMap<Element<'a>, Rc<[f32]>>,
}

impl<'a> Sources<'a> {
    /// The group's input with this `semantic`: its own, or one from its `vertices` element. Of
    /// several, it is the one with this `set`, or else the first.
    fn input(
        &mut self,
        group: Element<'a>,
        semantic: &str,
        set: Option<&str>,
    ) -> Result<Option<VertexAttribute>, Diagnostic> {
        let input_of = |owner: Element<'a>, semantic| {
            let mut inputs = owner
                .all("input")
                .filter(|input| input.attribute("semantic") == Some(semantic));
            let named = inputs
                .clone()
                .find(|input| set.is_some() && input.attribute("set") == set);
            named.or(inputs.next())
        };
        let by_vertex = || {
            let vertex = input_of(group, "VERTEX")?;
            Some((
                vertex,
                input_of(self.library.target("vertices", vertex, "source")?, semantic)?,
            ))
        };
        let found = input_of(group, semantic)
            .map(|own| (own, own))
            .or_else(by_vertex)
            .and_then(|(indexed, input)| {
                let source = self.library.target("source", input, "source")?;
                Some((
                    indexed,
                    source.child("float_array")?,
                    source.find("accessor"),
                ))
            });
        let Some((indexed, array, accessor)) = found else {
            return Ok(None);
        };
        let numbers = self
            .read
            .get(&array)
            .cloned()
            .map_or_else(|| floats(array).map(Rc::from), Ok)?;
        self.read.insert(array, Rc::clone(&numbers));
        Ok(Some(VertexAttribute {
            numbers,
            start: accessor
                .and_then(|accessor| integer(accessor, "offset"))
                .unwrap_or(0),
            stride: accessor.and_then(|accessor| integer(accessor, "stride")),
            offset: integer(indexed, "offset").unwrap_or(0),
        }))
    }
}
