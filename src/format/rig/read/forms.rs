//! The kinds of generated shape, and the keys that each takes.

use glam::{Vec2, Vec3};

use super::Result;
use super::containing_box::ContainingBox;
use super::field::{Field, Table};
use super::vocabulary::{self, KeyNames};
use crate::shape::{Form, MAX_SEGMENTS, Ring, SIDES, Shape};

/// The parameters of a generated shape.
pub(super) struct ShapeParams<'a, 'b> {
    pub(super) table: Table<'a>,
    pub(super) size: Vec3,
    pub(super) containing_box: Option<&'b ContainingBox<'a>>,
    /// The position of the shape's node in the containing box.
    pub(super) box_position: Vec3,
}

/// The keys that a kind of shape takes, and the function that builds it.
type ShapeKind = (KeyNames, fn(&ShapeParams) -> Result<Shape>);

pub(super) const KINDS: [(&str, ShapeKind); 10] = [
    ("box", (&["radius"], cuboid)),
    ("sphere", (&["sides", "stacks"], sphere)),
    (
        "cylinder",
        (&["sides"], |params| {
            params.round(SIDES, |sides| Form::Cylinder { sides })
        }),
    ),
    (
        "cone",
        (&["sides"], |params| {
            params.round(SIDES, |sides| Form::Cone { sides })
        }),
    ),
    (
        "capsule",
        (&["sides"], |params| {
            params.round(SIDES, |sides| Form::Capsule { sides })
        }),
    ),
    ("torus", (&["sides", "tube_sides"], torus)),
    (
        "ellipse",
        (&["sides"], |params| {
            params.round(WIDE_SIDES, |sides| Form::Ellipse { sides })
        }),
    ),
    ("polygon", (&["outline", "thickness"], polygon)),
    ("wedge", (&["rings", "wedge"], wedge)),
    ("tube", (&["rings", "wedge", "sides", "closed"], tube)),
];

/// The default number of sides for the torus and the ellipse, whose whole outline is visible.
const WIDE_SIDES: u32 = SIDES * 3 / 2;
/// The limit on the rings of a tube, or the corners of a polygon.
const MAX_POINTS: usize = 10_000;

impl ShapeParams<'_, '_> {
    fn segments(&self, key: &str, least: u32, default: u32) -> Result<u32> {
        let given = self
            .table
            .read(key, |field| field.whole(least..=MAX_SEGMENTS))?;
        Ok(given.unwrap_or(default))
    }

    fn length(&self, key: &str) -> Result<f32> {
        Ok(self.table.read(key, Field::not_negative)?.unwrap_or(0.0) as f32)
    }

    fn round(&self, sides: u32, form: impl FnOnce(u32) -> Form) -> Result<Shape> {
        Ok(Shape::generated(
            form(self.segments("sides", 3, sides)?),
            self.size,
        ))
    }

    /// The faces of the named wedge in the node's space, or else the listed `rings`.
    fn rings(&self) -> Result<Vec<Ring>> {
        match self.table.one_of(&["rings", "wedge"])? {
            Some(name) if name.key == "wedge" => {
                let faces = ContainingBox::needed_by(self.containing_box, name)?
                    .wedge(name.text()?, name)?;
                Ok(faces
                    .map(|face| Ring {
                        center: face.center - self.box_position,
                        ..face
                    })
                    .to_vec())
            }
            _ => points(self.table.require("rings")?, ring),
        }
    }
}

fn cuboid(params: &ShapeParams) -> Result<Shape> {
    Ok(Shape::rounded_cuboid(params.size, params.length("radius")?))
}

fn sphere(params: &ShapeParams) -> Result<Shape> {
    let sides = params.segments("sides", 3, SIDES)?;
    Ok(Shape::globe(
        params.size,
        sides,
        params.segments("stacks", 2, sides.div_ceil(2))?,
    ))
}

fn torus(params: &ShapeParams) -> Result<Shape> {
    let tube_sides = params.segments("tube_sides", 3, SIDES / 2)?;
    params.round(WIDE_SIDES, |sides| Form::Torus { sides, tube_sides })
}

fn polygon(params: &ShapeParams) -> Result<Shape> {
    let field = params.table.require("outline")?;
    let outline = points(field, |corner| {
        corner
            .numbers("[x, y]")
            .map(|[x, y]| Vec2::new(x as f32, y as f32))
    })?;
    Shape::polygon(&outline, params.length("thickness")?)
        .map_err(|error| field.error(error.cause(), error.cure()))
}

fn wedge(params: &ShapeParams) -> Result<Shape> {
    match params.rings()?[..] {
        [top, bottom] => Ok(Shape::wedge(top, bottom)),
        _ => Err(params
            .table
            .require("rings")?
            .expected("two rings", "[TOP, BOTTOM]")),
    }
}

fn tube(params: &ShapeParams) -> Result<Shape> {
    let closed = params.table.read("closed", |field| {
        field.spread("[first, last]", Field::boolean)
    })?;
    let sides = params.segments("sides", 3, SIDES / 2)?;
    Shape::tube(&params.rings()?, sides, closed.unwrap_or([true; 2]))
        .map_err(|error| params.table.field.error(error.cause(), error.cure()))
}

fn ring(field: Field) -> Result<Ring> {
    let table = field.table_of(&[vocabulary::RING])?;
    let [width, depth] = table
        .require("size")?
        .spread("[width, depth]", Field::float)?;
    Ok(Ring::new(
        table.read("at", Field::vector)?.unwrap_or_default(),
        width,
        depth,
    ))
}

fn points<'a, T>(list: Field<'a>, read: impl FnMut(Field<'a>) -> Result<T>) -> Result<Vec<T>> {
    let points = list.each(read)?;
    if points.len() > MAX_POINTS {
        return Err(list.fault("exceeds the limit of 10,000 items", "use a mesh file"));
    }
    Ok(points)
}
