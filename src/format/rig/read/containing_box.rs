//! The containing box and its wedges: sizes and positions that follow the box when it is resized.
//!
//! The box stands on the origin, centred on Y. Everything in it is measured in its divisions:
//! X and Z from its axis, and Y downwards from its top. Nothing is scaled by a matrix, so the axes
//! of joints keep their unit length.

use std::collections::BTreeMap;

use glam::{Vec3, vec3};

use super::field::{Field, Table};
use super::{Result, vocabulary};
use crate::figure::UnknownName;
use crate::shape::Ring;

pub(super) struct ContainingBox<'a> {
    /// The size of one division.
    unit: Vec3,
    /// How many divisions the top is above the origin.
    top: f32,
    /// The top and bottom faces of each wedge.
    wedges: BTreeMap<&'a str, [Ring; 2]>,
}

/// The named points on a face of a wedge: a suffix, and an offset in half-widths and half-depths.
const POINTS: [(&str, Vec3); 5] = [
    ("", Vec3::ZERO),
    ("_front", Vec3::Z),
    ("_back", Vec3::NEG_Z),
    ("_left", Vec3::X),
    ("_right", Vec3::NEG_X),
];
const LEVELS: [(&str, f32); 3] = [("top", 0.0), ("middle", 0.5), ("bottom", 1.0)];

impl<'a> ContainingBox<'a> {
    pub(super) fn read(top: Table<'a>) -> Result<Option<Self>> {
        top.only_with("box", &["wedge"])?;
        let Some(table) = top.read("box", |field| field.table_of(&[vocabulary::BOX]))? else {
            return Ok(None);
        };
        let sides = |field: Field| field.spread("[x, y, z]", Field::positive).map(Vec3::from);
        let divisions = table.read("divisions", sides)?.unwrap_or(Vec3::ONE);
        let mut containing_box = Self {
            unit: sides(table.require("size")?)? / divisions,
            top: table.read("top", Field::float)?.unwrap_or(divisions.y),
            wedges: BTreeMap::new(),
        };
        for field in top.named("wedge")? {
            containing_box
                .wedges
                .insert(field.key, containing_box.faces(field)?);
        }
        Ok(Some(containing_box))
    }

    /// The containing box, or an error at `field` if the rig has none.
    pub(super) fn needed_by<'b>(
        containing_box: Option<&'b Self>,
        field: Field,
    ) -> Result<&'b Self> {
        let cure = "give plain numbers, as in [0, 1, 0], or add a [box]";
        containing_box
            .ok_or_else(|| field.fault("is measured in a containing box, and there is none", cure))
    }

    fn locate(&self, x: f32, down: f32, z: f32) -> Vec3 {
        vec3(x, self.top - down, z) * self.unit
    }

    fn faces(&self, field: Field) -> Result<[Ring; 2]> {
        let table = field.table_of(&[vocabulary::WEDGE])?;
        let pair = |field: Field| field.spread::<2, _>("[top, bottom]", Field::float);
        let (width, depth) = (
            pair(table.require("width")?)?,
            pair(table.require("depth")?)?,
        );
        let x = table.read("x", pair)?.unwrap_or_default();
        let z = table.read("z", pair)?.unwrap_or_default();
        let down = table.read("down", Field::float)?.unwrap_or_default();
        let down = [down, down + table.require("height")?.positive()?];
        let faces = [0, 1].map(|face| {
            let center = self.locate(x[face], down[face], z[face]);
            Ring::new(center, width[face] * self.unit.x, depth[face] * self.unit.z)
        });
        if faces
            .iter()
            .all(|face| (face.center + face.width + face.depth).is_finite())
        {
            Ok(faces)
        } else {
            Err(field.fault("has a size that is not finite", "use smaller numbers"))
        }
    }

    /// The faces of the wedge `name`, which `field` asks for.
    pub(super) fn wedge(&self, name: &str, field: Field) -> Result<[Ring; 2]> {
        let unknown = || field.unknown(UnknownName::among("wedge", name, self.wedges.keys()));
        self.wedges.get(name).copied().ok_or_else(unknown)
    }

    /// `{ x, down, z }`, or a named point of a wedge such as `"shin.top_front"`.
    pub(super) fn point(&self, field: Field) -> Result<Vec3> {
        let Some(text) = field.as_text() else {
            let table = field.table_of(&[vocabulary::BOX_POINT])?;
            let along = |key| table.read(key, Field::float).map(Option::unwrap_or_default);
            return Ok(self.locate(along("x")?, along("down")?, along("z")?));
        };
        let unnamed = || field.expected("a wedge and one of its points", "\"thigh.top\"");
        let (wedge, point) = text.rsplit_once('.').ok_or_else(unnamed)?;
        let faces = self.wedge(wedge, field)?;
        let named = || {
            LEVELS.iter().flat_map(|&(level, t)| {
                POINTS.map(|(side, offset)| (format!("{level}{side}"), t, offset))
            })
        };
        let (_, t, offset) = named().find(|(name, ..)| name == point).ok_or_else(|| {
            field.unknown(UnknownName::among(
                "point",
                point,
                named().map(|(name, ..)| name),
            ))
        })?;
        let [top, bottom] =
            faces.map(|face| face.center + offset * vec3(face.width, 0.0, face.depth) / 2.0);
        Ok(top.lerp(bottom, t))
    }

    /// `{ width, height, depth }`.
    pub(super) fn size(&self, field: Field) -> Result<Vec3> {
        let table = field.table_of(&[vocabulary::BOX_SIZE])?;
        let along = |key| table.require(key)?.float();
        Ok(vec3(along("width")?, along("height")?, along("depth")?) * self.unit)
    }
}
