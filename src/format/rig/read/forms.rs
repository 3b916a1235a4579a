//! The kinds of generated shape, and the keys that each takes.

use glam::{Vec2, Vec3};

use super::Result;
use super::containing_box::ContainingBox;
use super::field::{Field, Table};
use super::vocabulary::{self, Keys};
use crate::shape::{Form, MAX_SEGMENTS, Ring, SIDES, Shape};

/// What a kind of shape is made from.
pub(super) struct Recipe<'a, 'b> {
    pub(super) table: Table<'a>,
    pub(super) size: Vec3,
    pub(super) frame: Option<&'b ContainingBox<'a>>,
    /// The point of the containing box at which the shape's node stands.
    pub(super) spot: Vec3,
}

/// The keys that a kind takes, and its maker.
type Kind = (Keys, fn(&Recipe) -> Result<Shape>);

pub(super) const KINDS: [(&str, Kind); 10] = [
    ("box", (&["radius"], cuboid)),
    ("sphere", (&["sides", "stacks"], sphere)),
    (
        "cylinder",
        (&["sides"], |recipe| {
            recipe.round(SIDES, |sides| Form::Cylinder { sides })
        }),
    ),
    (
        "cone",
        (&["sides"], |recipe| {
            recipe.round(SIDES, |sides| Form::Cone { sides })
        }),
    ),
    (
        "capsule",
        (&["sides"], |recipe| {
            recipe.round(SIDES, |sides| Form::Capsule { sides })
        }),
    ),
    ("torus", (&["sides", "tube_sides"], torus)),
    (
        "ellipse",
        (&["sides"], |recipe| {
            recipe.round(WIDE_SIDES, |sides| Form::Ellipse { sides })
        }),
    ),
    ("polygon", (&["outline", "thickness"], polygon)),
    ("wedge", (&["rings", "wedge"], wedge)),
    ("tube", (&["rings", "wedge", "sides", "closed"], tube)),
];

/// The sides of shapes whose whole outline shows at once.
const WIDE_SIDES: u32 = SIDES * 3 / 2;
/// The most rings of a tube, or corners of a polygon.
const MAX_POINTS: usize = 10_000;

impl Recipe<'_, '_> {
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

    /// The faces of the named wedge, as the node sees them, or the rings that are written out.
    fn rings(&self) -> Result<Vec<Ring>> {
        match self.table.one_of(&["rings", "wedge"])? {
            Some(name) if name.key == "wedge" => {
                let faces =
                    ContainingBox::needed_by(self.frame, name)?.wedge(name.text()?, name)?;
                Ok(faces
                    .map(|face| Ring {
                        center: face.center - self.spot,
                        ..face
                    })
                    .to_vec())
            }
            _ => points(self.table.require("rings")?, ring),
        }
    }
}

fn cuboid(recipe: &Recipe) -> Result<Shape> {
    Ok(Shape::rounded_cuboid(recipe.size, recipe.length("radius")?))
}

fn sphere(recipe: &Recipe) -> Result<Shape> {
    let sides = recipe.segments("sides", 3, SIDES)?;
    Ok(Shape::globe(
        recipe.size,
        sides,
        recipe.segments("stacks", 2, sides.div_ceil(2))?,
    ))
}

fn torus(recipe: &Recipe) -> Result<Shape> {
    let tube_sides = recipe.segments("tube_sides", 3, SIDES / 2)?;
    recipe.round(WIDE_SIDES, |sides| Form::Torus { sides, tube_sides })
}

fn polygon(recipe: &Recipe) -> Result<Shape> {
    let field = recipe.table.require("outline")?;
    let outline = points(field, |corner| {
        corner
            .numbers("[x, y]")
            .map(|[x, y]| Vec2::new(x as f32, y as f32))
    })?;
    let cure = "list three corners or more, in order around the edge";
    Shape::polygon(&outline, recipe.length("thickness")?)
        .map_err(|error| field.error(error.to_string(), cure))
}

fn wedge(recipe: &Recipe) -> Result<Shape> {
    match recipe.rings()?[..] {
        [top, bottom] => Ok(Shape::wedge(top, bottom)),
        _ => Err(recipe
            .table
            .require("rings")?
            .expected("two rings", "[TOP, BOTTOM]")),
    }
}

fn tube(recipe: &Recipe) -> Result<Shape> {
    let closed = recipe.table.read("closed", |field| {
        field.spread("[first, last]", Field::boolean)
    })?;
    let sides = recipe.segments("sides", 3, SIDES / 2)?;
    Shape::tube(&recipe.rings()?, sides, closed.unwrap_or([true; 2]))
        .map_err(|error| recipe.table.field.error(error.to_string(), "add a ring"))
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
        return Err(list.fault("passes the limit of 10,000 items", "use a mesh file"));
    }
    Ok(points)
}
