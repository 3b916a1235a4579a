//! What is drawn at a node: its own `shape` or `mesh`, and then its list of `shapes`.

use std::sync::Arc;

use glam::{Mat3, Mat4, Vec3};

use super::containing_box::ContainingBox;
use super::context::Context;
use super::field::{Field, Table};
use super::forms::{KINDS, ShapeParams};
use super::placement::Placement;
use super::vocabulary::{BONE, FORM, KeyNames, LOOK, PLACEMENT, SHAPE};
use super::{Result, warnings};
use crate::file::Finder;
use crate::shape::{Bone, Material, Shape};

/// For each `axis`, the rotations that align a round shape's Y, and a flat shape's Z, with it.
const AXES: [(&str, (Mat3, Mat3)); 3] = {
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    [
        (
            "x",
            (
                Mat3::from_cols(Vec3::NEG_Y, x, z),
                Mat3::from_cols(Vec3::NEG_Z, y, x),
            ),
        ),
        ("y", (Mat3::IDENTITY, Mat3::from_cols(x, Vec3::NEG_Z, y))),
        ("z", (Mat3::from_cols(x, z, Vec3::NEG_Y), Mat3::IDENTITY)),
    ]
};

type ApplyShading = fn(Shape) -> Shape;
const SHADINGS: [(&str, ApplyShading); 2] = [("flat", Shape::flat), ("smooth", Shape::smooth)];

/// The shapes of `node`, which is at `box_position` in the containing box.
pub(super) fn read<'a>(
    node: Table<'a>,
    box_position: Vec3,
    context: &mut Context<'a>,
) -> Result<Vec<Shape>> {
    let look = context.materials.look(node, None)?;
    let mut shapes = Vec::new();
    if node.any_of(SHAPE).or(node.any_of(FORM)).is_some() {
        shapes.extend(shape(node, box_position, look.clone(), context)?);
    }
    for item in node.read("shapes", Field::list)?.unwrap_or_default() {
        let table = item.table_of(&[SHAPE, FORM, LOOK, PLACEMENT])?;
        let placement = Placement::read(table, context.containing_box.as_ref(), box_position)?;
        warnings::of_matrix(table, context.loader);
        let look = context.materials.look(table, look.clone())?;
        let shape = shape(
            table,
            placement.box_position.unwrap_or(box_position),
            look,
            context,
        )?;
        shapes.extend(shape.map(|shape| shape.transformed(placement.matrix())));
    }
    Ok(shapes)
}

/// The shape that `table` describes, unless it is a mesh file that cannot be read.
fn shape<'a>(
    table: Table<'a>,
    box_position: Vec3,
    look: Option<Arc<Material>>,
    context: &mut Context<'a>,
) -> Result<Option<Shape>> {
    let containing_box = context.containing_box.as_ref();
    let rotation = rotation(table)?;
    let size = table
        .read("size", |field| {
            size(field, is_flat(table), rotation, containing_box)
        })?
        .unwrap_or(Vec3::ONE);
    let shading = table.read("shading", |field| field.choice(&SHADINGS))?;

    let mut shape = if let Some(file) = table
        .one_of(&["shape", "mesh"])?
        .filter(|key| key.key == "mesh")
    {
        check_keys(table, "mesh", &[])?;
        let Some(shape) = mesh(file, context)? else {
            return Ok(None);
        };
        shape
    } else {
        let kind = table.require("shape")?;
        let (keys, make) = kind.choice(&KINDS)?;
        check_keys(table, kind.text()?, keys)?;
        make(&ShapeParams {
            table,
            size,
            containing_box,
            box_position,
        })?
    };
    shape.size = size;
    if let Some(shade) = shading {
        shape = shade(shape);
    }
    if shading.is_some() || table.get("shape").is_some() {
        context.geometry.count(&shape, table.field)?;
    }
    shape.bone = table.read("bone", bone)?;
    shape = look.into_iter().fold(shape, Shape::dressed_in);
    Ok(Some(shape.transformed(Mat4::from_mat3(rotation))))
}

fn bone(field: Field) -> Result<Arc<Bone>> {
    let table = field.table_of(&[BONE])?;
    Ok(Arc::new(Bone {
        child: table.require("child")?.text()?.to_owned(),
        tip: table.require("at")?.direction()?,
    }))
}

fn check_keys(table: Table, kind: &str, suitable: KeyNames) -> Result<()> {
    let mut unsuitable = FORM.iter().filter(|key| !suitable.contains(key));
    match unsuitable.find_map(|key| table.get(key)) {
        None => Ok(()),
        Some(field) => {
            let choices = [&["size"], suitable].concat().join(", ");
            Err(field.fault(
                &format!("is not a key of a {kind}"),
                format!("it takes {choices}"),
            ))
        }
    }
}

fn rotation(table: Table) -> Result<Mat3> {
    let (round, flat) = table
        .read("axis", |field| field.choice(&AXES))?
        .unwrap_or_default();
    Ok(if is_flat(table) { flat } else { round })
}

fn is_flat(table: Table) -> bool {
    matches!(
        table.get("shape").and_then(Field::as_text),
        Some("ellipse" | "polygon")
    )
}

/// The size along the shape's own axes, before `rotation`. The file gives it along the node's axes,
/// unless it gives just the width and height of a flat shape.
fn size(
    field: Field,
    is_flat: bool,
    rotation: Mat3,
    containing_box: Option<&ContainingBox>,
) -> Result<Vec3> {
    let along_node = match field.as_list().as_deref() {
        Some([width, height]) if is_flat => {
            return Ok(Vec3::new(width.float()?, height.float()?, 1.0));
        }
        None if field.as_table().is_some() => {
            ContainingBox::needed_by(containing_box, field)?.size(field)?
        }
        _ => field.factors()?,
    };
    Ok(rotation.transpose().abs() * along_node)
}

/// Loads a mesh file. One that cannot be read is warned about once, and gives `None`.
fn mesh(field: Field, context: &mut Context) -> Result<Option<Shape>> {
    let (name, path) = (field.text()?, field.path()?);
    let path = Finder::default()
        .find(std::slice::from_ref(&path), &context.loader.store)
        .unwrap_or(path);
    let read = context.loader.mesh(&path);
    if let Err(problem) = &read
        && context.geometry.unreadable.insert(path)
    {
        let cause = format!("the mesh \"{name}\" is left out: {}", problem.cause());
        context.loader.warn(|| field.error(cause, problem.cure()));
    }
    Ok(read.ok())
}
