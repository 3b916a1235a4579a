//! The stack's calls, each as the few sums that it makes of a matrix's columns.
//!
//! The same code serves one pose and eight, so both give the same digits.

use std::ops::{Add, Mul, Sub};

use glam::{Mat3, Mat4, Vec3, Vec4};

use crate::figure::{Channel, Motion};

/// The values of the channels, in one pose or in several.
pub(super) trait Values {
    /// A number for each pose.
    type Number: Copy + Mul<f32, Output = Self::Number> + Add<f32, Output = Self::Number>;
    /// A column of the matrix of each pose.
    type Column: Copy
        + Add<Output = Self::Column>
        + Sub<Output = Self::Column>
        + Mul<f32, Output = Self::Column>
        + Mul<Self::Number, Output = Self::Column>;

    fn value(&self, channel: usize) -> Self::Number;
    fn sin_cos(&mut self, channel: usize) -> (Self::Number, Self::Number);
}

/// A `u32` is the index of a channel.
#[derive(Debug)]
pub(super) enum Operation {
    Translate(Vec3),
    /// A placement's rotations and scales.
    Linear(Mat3),
    /// A placement that is not affine.
    Multiply(Box<Mat4>),
    Slide(u32, Vec3),
    Scale(u32, Vec3),
    RotateX(u32),
    RotateY(u32),
    RotateZ(u32),
    /// A rotation about -X, -Y or -Z, as many of a robot's are.
    UnrotateX(u32),
    UnrotateY(u32),
    UnrotateZ(u32),
    /// A rotation about any other unit axis.
    Rotate(u32, Vec3),
}

impl Operation {
    /// What multiplies by `placement`. For the identity, that is nothing.
    pub(super) fn of_placement(placement: Mat4) -> impl Iterator<Item = Self> {
        let (offset, linear) = (placement.w_axis.truncate(), Mat3::from_mat4(placement));
        let operations = if placement.row(3) == Vec4::W {
            [
                (offset != Vec3::ZERO).then_some(Self::Translate(offset)),
                (linear != Mat3::IDENTITY).then_some(Self::Linear(linear)),
            ]
        } else {
            [Some(Self::Multiply(Box::new(placement))), None]
        };
        operations.into_iter().flatten()
    }

    /// The call that `channel`, which has this `index`, makes.
    pub(super) fn of(index: u32, channel: &Channel) -> Self {
        match (channel.motion, channel.axis) {
            (Motion::Translate, axis) => Self::Slide(index, axis),
            (Motion::Scale, axis) => Self::Scale(index, axis),
            (Motion::Rotate, Vec3::X) => Self::RotateX(index),
            (Motion::Rotate, Vec3::Y) => Self::RotateY(index),
            (Motion::Rotate, Vec3::Z) => Self::RotateZ(index),
            (Motion::Rotate, Vec3::NEG_X) => Self::UnrotateX(index),
            (Motion::Rotate, Vec3::NEG_Y) => Self::UnrotateY(index),
            (Motion::Rotate, Vec3::NEG_Z) => Self::UnrotateZ(index),
            (Motion::Rotate, axis) => Self::Rotate(index, axis),
            (Motion::Morph, _) => unreachable!("a node lists its morphs apart from its channels"),
        }
    }

    /// Multiplies the matrix that has these columns, on the right.
    #[inline(always)]
    pub(super) fn apply<V: Values>(
        &self,
        [mut x, mut y, mut z, mut w]: [V::Column; 4],
        values: &mut V,
    ) -> [V::Column; 4] {
        match *self {
            Self::Translate(offset) => w = w + combine::<V>([x, y, z], offset),
            Self::Linear(matrix) => {
                let axes = [x, y, z];
                x = combine::<V>(axes, matrix.x_axis);
                y = combine::<V>(axes, matrix.y_axis);
                z = combine::<V>(axes, matrix.z_axis);
            }
            Self::Multiply(ref matrix) => {
                let (axes, origin) = ([x, y, z], w);
                x = combine::<V>(axes, matrix.x_axis.truncate()) + origin * matrix.x_axis.w;
                y = combine::<V>(axes, matrix.y_axis.truncate()) + origin * matrix.y_axis.w;
                z = combine::<V>(axes, matrix.z_axis.truncate()) + origin * matrix.z_axis.w;
                w = combine::<V>(axes, matrix.w_axis.truncate()) + origin * matrix.w_axis.w;
            }
            Self::Slide(channel, axis) => {
                w = w + combine::<V>([x, y, z], axis) * values.value(channel as usize);
            }
            Self::Scale(channel, axis) => {
                let factor = values.value(channel as usize);
                x = x * (factor * axis.x + (1.0 - axis.x));
                y = y * (factor * axis.y + (1.0 - axis.y));
                z = z * (factor * axis.z + (1.0 - axis.z));
            }
            Self::RotateX(channel) => (y, z) = rotate(y, z, channel, values),
            Self::RotateY(channel) => (z, x) = rotate(z, x, channel, values),
            Self::RotateZ(channel) => (x, y) = rotate(x, y, channel, values),
            Self::UnrotateX(channel) => (z, y) = rotate(z, y, channel, values),
            Self::UnrotateY(channel) => (x, z) = rotate(x, z, channel, values),
            Self::UnrotateZ(channel) => (y, x) = rotate(y, x, channel, values),
            // By Rodrigues' formula, each column keeps its component along the axis, and the rest rotates.
            Self::Rotate(channel, axis) => {
                let (sin, cos) = values.sin_cos(channel as usize);
                let along = combine::<V>([x, y, z], axis) * (cos * -1.0 + 1.0);
                (x, y, z) = (
                    x * cos + along * axis.x + (y * axis.z - z * axis.y) * sin,
                    y * cos + along * axis.y + (z * axis.x - x * axis.z) * sin,
                    z * cos + along * axis.z + (x * axis.y - y * axis.x) * sin,
                );
            }
        }
        [x, y, z, w]
    }
}

/// The matrix of these three columns, times `vector`.
#[inline(always)]
fn combine<V: Values>([x, y, z]: [V::Column; 3], vector: Vec3) -> V::Column {
    x * vector.x + y * vector.y + z * vector.z
}

/// Rotates two columns in their own plane, `a` towards `b`, by the angle of `channel`.
#[inline(always)]
fn rotate<V: Values>(
    a: V::Column,
    b: V::Column,
    channel: u32,
    values: &mut V,
) -> (V::Column, V::Column) {
    let (sin, cos) = values.sin_cos(channel as usize);
    (a * cos + b * sin, b * cos - a * sin)
}
