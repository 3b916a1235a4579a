//! The fixed transform of a node or a shape: `at`, then a node's `pivot`, `rotate`, `scale` and `matrix`.

use glam::{DVec3, Mat4, Vec3};

use super::containing_box::ContainingBox;
use super::field::{Field, Table};
use super::{Result, vocabulary};
use crate::figure::{NodeBuilder, Transform};

#[derive(Clone, Default)]
pub(super) struct Placement {
    pub(super) offset: DVec3,
    /// The point of the containing box that `at` named, if it named one.
    pub(super) box_position: Option<Vec3>,
    pivot: Option<Vec3>,
    after: Vec<Transform>,
}

impl Placement {
    /// `origin` is the point of the containing box that the placement starts from.
    pub(super) fn read(
        table: Table,
        containing_box: Option<&ContainingBox>,
        origin: Vec3,
    ) -> Result<Self> {
        let mut placement = Self::default();
        if let Some(at) = table.get("at") {
            if is_in_box(at) {
                let box_position = ContainingBox::needed_by(containing_box, at)?.point(at)?;
                (placement.offset, placement.box_position) =
                    ((box_position - origin).as_dvec3(), Some(box_position));
            } else {
                placement.offset = at.exact_vector()?;
            }
        }
        placement.pivot = table.read("pivot", |pivot| match is_in_box(pivot) {
            true => Ok(
                ContainingBox::needed_by(containing_box, pivot)?.point(pivot)?
                    - placement.box_position.unwrap_or(origin),
            ),
            false => pivot.vector(),
        })?;
        placement.after = table.read("rotate", rotations)?.unwrap_or_default();
        placement
            .after
            .extend(table.read("scale", Field::factors)?.map(Transform::Scale));
        placement
            .after
            .extend(table.read("matrix", matrix)?.map(Transform::Multiply));
        Ok(placement)
    }

    pub(super) fn place(&self, node: NodeBuilder) -> NodeBuilder {
        let node = Transform::translations(self.offset).fold(node, NodeBuilder::place);
        let node = self.pivot.into_iter().fold(node, NodeBuilder::pivot);
        self.after.iter().copied().fold(node, NodeBuilder::place)
    }

    pub(super) fn matrix(&self) -> Mat4 {
        Transform::product(Transform::translations(self.offset).chain(self.after.iter().copied()))
    }
}

/// Whether a point is one of the containing box, and not three numbers.
pub(super) fn is_in_box(point: Field) -> bool {
    point.as_text().is_some() || point.as_table().is_some()
}

/// Euler angles as `Rx * Ry * Rz`, without the zero rotations, or one rotation about any axis.
fn rotations(field: Field) -> Result<Vec<Transform>> {
    // Reduce the angle modulo 360 first, so that `f32` keeps its precision.
    let rotation = |degrees: f64, axis| Transform::Rotate((degrees % 360.0) as f32, axis);
    if field.as_table().is_some() {
        let table = field.table_of(&[vocabulary::AXIS_ANGLE])?;
        let degrees = table.require("degrees")?.number()?;
        return Ok(vec![rotation(degrees, table.require("axis")?.direction()?)]);
    }
    let about_axes = field.exact_vector()?.to_array().into_iter().zip(Vec3::AXES);
    let needed = about_axes.filter(|&(degrees, _)| degrees != 0.0);
    Ok(needed
        .map(|(degrees, axis)| rotation(degrees, axis))
        .collect())
}

fn matrix(field: Field) -> Result<Mat4> {
    let numbers = field.numbers("OpenGL: column after column")?;
    Ok(Mat4::from_cols_array(&numbers.map(|number| number as f32)))
}
