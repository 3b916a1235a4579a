//! Code shared by the readers of robot descriptions: URDF, xacro and MJCF.

mod defect;
mod locate;
mod outline;
pub(super) mod plausibility;
mod tour;

use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Vec3};

pub use defect::{Defect, DefectKind};
pub(super) use locate::Locator;
pub(super) use outline::Outline;
pub(super) use tour::tour;

use crate::figure::{AngleUnit, Direction, Figure, FigureKind};
use crate::shape::Shape;

/// Declares what every robot description has in common.
pub(super) fn as_machine(figure: Figure) -> Figure {
    figure
        .with_kind(FigureKind::Machine)
        .with_up(Direction::Z)
        .with_front(Direction::X)
        .with_angle_unit(AngleUnit::Radians)
        .with_meters_per_unit(Some(1.0))
}

/// A cylinder along Z.
pub(super) fn cylinder(radius: f32, length: f32) -> Shape {
    along_z(Shape::cylinder(Vec3::new(
        2.0 * radius,
        length,
        2.0 * radius,
    )))
}

/// A capsule along Z. Its caps come on top of `length`.
pub(super) fn capsule(radius: f32, length: f32) -> Shape {
    along_z(Shape::capsule(Vec3::new(
        2.0 * radius,
        length + 2.0 * radius,
        2.0 * radius,
    )))
}

/// Our round shapes stand along Y.
fn along_z(shape: Shape) -> Shape {
    shape.transformed(Mat4::from_rotation_x(FRAC_PI_2))
}
