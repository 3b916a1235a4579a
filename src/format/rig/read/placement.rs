//! The fixed calls that place a node or a shape: `at`, then `rotate`, `scale` and `matrix`.

use glam::{Mat4, Vec3};

use super::containing_box::ContainingBox;
use super::field::{Field, Table};
use super::{Result, vocabulary};
use crate::figure::{NodeBuilder, Transform};

#[derive(Clone, Default)]
pub(super) struct Placement {
    pub(super) offset: Vec3,
    /// The point of the containing box that `at` named, if it named one.
    pub(super) spot: Option<Vec3>,
    after: Vec<Transform>,
}

impl Placement {
    /// `origin` is the point of the containing box that the placement starts from.
    pub(super) fn read(table: Table, frame: Option<&ContainingBox>, origin: Vec3) -> Result<Self> {
        let mut placement = Self::default();
        if let Some(at) = table.get("at") {
            if at.as_text().is_some() || at.as_table().is_some() {
                let spot = ContainingBox::needed_by(frame, at)?.point(at)?;
                (placement.offset, placement.spot) = (spot - origin, Some(spot));
            } else {
                placement.offset = at.vector()?;
            }
        }
        placement.after = table.read("rotate", turns)?.unwrap_or_default();
        placement
            .after
            .extend(table.read("scale", Field::factors)?.map(Transform::Scale));
        placement
            .after
            .extend(table.read("matrix", matrix)?.map(Transform::Multiply));
        Ok(placement)
    }

    fn calls(&self) -> impl Iterator<Item = Transform> {
        let moved = (self.offset != Vec3::ZERO).then_some(Transform::Translate(self.offset));
        moved.into_iter().chain(self.after.iter().copied())
    }

    pub(super) fn place(&self, node: NodeBuilder) -> NodeBuilder {
        self.calls().fold(node, NodeBuilder::place)
    }

    pub(super) fn matrix(&self) -> Mat4 {
        Transform::product(self.calls())
    }
}

/// Rx Ry Rz, less those that do nothing, or one turn about any axis.
fn turns(field: Field) -> Result<Vec<Transform>> {
    // Whole turns come off before the angle narrows.
    let turn = |degrees: f64, axis| Transform::Rotate((degrees % 360.0) as f32, axis);
    if field.as_table().is_some() {
        let table = field.table_of(&[vocabulary::TURN])?;
        let degrees = table.require("degrees")?.number()?;
        return Ok(vec![turn(degrees, table.require("axis")?.direction()?)]);
    }
    let about_axes = field.exact_vector()?.to_array().into_iter().zip(Vec3::AXES);
    let needed = about_axes.filter(|&(degrees, _)| degrees != 0.0);
    Ok(needed.map(|(degrees, axis)| turn(degrees, axis)).collect())
}

fn matrix(field: Field) -> Result<Mat4> {
    let numbers = field.numbers("OpenGL: column after column")?;
    Ok(Mat4::from_cols_array(&numbers.map(|number| number as f32)))
}
