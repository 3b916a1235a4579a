//! What is drawn at a node: its own `shape` or `mesh`, and then its list of `shapes`.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Mat3, Mat4, Vec3};

use super::containing_box::ContainingBox;
use super::field::{Field, Table};
use super::forms::{KINDS, Recipe};
use super::placement::Placement;
use super::vocabulary::{FORM, Keys, LOOK, PLACEMENT, SHAPE};
use super::{Context, Result};
use crate::shape::{Material, Mesh, Shape};

/// The most triangles in all the different meshes that a rig generates or reshades.
const MAX_TRIANGLES: usize = 20_000_000;

/// The turn that lays a shape's own Y along each axis.
const AXES: [(&str, Mat3); 3] = [
    ("x", Mat3::from_cols(Vec3::NEG_Y, Vec3::X, Vec3::Z)),
    ("y", Mat3::IDENTITY),
    ("z", Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y)),
];

/// What the shapes of one rig have cost so far.
#[derive(Default)]
pub(super) struct Geometry {
    /// Each mesh that was made, by its address, which holding it keeps from being used again.
    made: HashMap<*const Mesh, Arc<Mesh>>,
    triangles: usize,
    unreadable: HashSet<PathBuf>,
}

impl Geometry {
    fn count(&mut self, shape: &Shape, field: Field) -> Result<()> {
        for (mesh, ..) in shape.shared_meshes() {
            if self
                .made
                .insert(Arc::as_ptr(mesh), Arc::clone(mesh))
                .is_none()
            {
                self.triangles += mesh.triangles().len();
            }
        }
        if self.triangles > MAX_TRIANGLES {
            let cause = "the rig's different shapes pass the limit of 20,000,000 triangles";
            return Err(field.error(cause, "use fewer sides, or the same shape again"));
        }
        Ok(())
    }
}

/// The shapes of `node`, which stands at `spot` in the containing box.
pub(super) fn read<'a>(
    node: Table<'a>,
    spot: Vec3,
    context: &mut Context<'a>,
) -> Result<Vec<Shape>> {
    let look = context.materials.look(node, None)?;
    let mut shapes = Vec::new();
    if node.any_of(SHAPE).or(node.any_of(FORM)).is_some() {
        shapes.extend(shape(node, spot, look.clone(), context)?);
    }
    for item in node.read("shapes", Field::list)?.unwrap_or_default() {
        let table = item.table_of(&[SHAPE, FORM, LOOK, PLACEMENT])?;
        let placement = Placement::read(table, context.containing_box.as_ref(), spot)?;
        let look = context.materials.look(table, look.clone())?;
        let shape = shape(table, placement.spot.unwrap_or(spot), look, context)?;
        shapes.extend(shape.map(|shape| shape.transformed(placement.matrix())));
    }
    Ok(shapes)
}

/// The shape that `table` describes, unless it is a mesh file that cannot be read.
fn shape<'a>(
    table: Table<'a>,
    spot: Vec3,
    look: Option<Arc<Material>>,
    context: &mut Context<'a>,
) -> Result<Option<Shape>> {
    let frame = context.containing_box.as_ref();
    let turn = table
        .read("axis", |field| field.choice(&AXES))?
        .unwrap_or_default();
    let size = table
        .read("size", |field| size(field, frame))?
        .unwrap_or(Vec3::ONE);
    // `size` is along the node's axes, and the shape is made along its own.
    let size = turn.transpose().abs() * size;
    let shaders: [(_, fn(Shape) -> Shape); 2] = [("flat", Shape::flat), ("smooth", Shape::smooth)];
    let shader = table.read("shading", |field| field.choice(&shaders))?;

    let mut shape = if let Some(file) = table
        .one_of(&["shape", "mesh"])?
        .filter(|key| key.key == "mesh")
    {
        check_suits(table, "mesh", &[])?;
        let Some(shape) = mesh(file, context)? else {
            return Ok(None);
        };
        shape
    } else {
        let kind = table.require("shape")?;
        let (keys, make) = kind.choice(&KINDS)?;
        check_suits(table, kind.text()?, keys)?;
        make(&Recipe {
            table,
            size,
            frame,
            spot,
        })?
    };
    shape.size = size;
    if let Some(shade) = shader {
        shape = shade(shape);
    }
    if shader.is_some() || table.get("shape").is_some() {
        context.geometry.count(&shape, table.field)?;
    }
    shape.material = look.unwrap_or(shape.material);
    Ok(Some(shape.transformed(Mat4::from_mat3(turn))))
}

fn check_suits(table: Table, kind: &str, suitable: Keys) -> Result<()> {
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

/// One number, `[x, y]` for a flat shape, `[x, y, z]`, or a share of the containing box.
fn size(field: Field, frame: Option<&ContainingBox>) -> Result<Vec3> {
    if field.as_table().is_some() {
        return ContainingBox::needed_by(frame, field)?.size(field);
    }
    match field.as_list().as_deref() {
        Some([x, y]) => Ok(Vec3::new(x.float()?, y.float()?, 1.0)),
        _ => field.factors(),
    }
}

/// A file that cannot be read gives one warning, and nothing to draw.
fn mesh(field: Field, context: &mut Context) -> Result<Option<Shape>> {
    let (name, path) = (field.text()?, field.path()?);
    let read = context.loader.mesh(&path);
    if let Err(problem) = &read
        && context.geometry.unreadable.insert(path)
    {
        let cause = format!("the mesh \"{name}\" is left out: {}", problem.cause());
        context.loader.warn(|| field.error(cause, problem.cure()));
    }
    Ok(read.ok())
}
