//! Sines and cosines of angles in degrees, one at a time or a block at once.
//!
//! They are computed here and not by `f32::sin_cos` for three reasons: whole turns come off in
//! `f64`, so a wheel is exact after a million of them; quarter turns give exact zeros and ones;
//! and with no branch in it, the compiler does several angles per instruction on any processor.

use glam::{Mat4, Vec3, Vec4};

/// A unit axis, with the three that have a short cut told apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Axis {
    X,
    Y,
    Z,
    Other(Vec3),
}

impl Axis {
    /// The axis along `direction`, unless that is zero or not finite.
    pub(crate) fn along(direction: Vec3) -> Option<Self> {
        // Dividing first keeps the square of a tiny or huge length in range.
        Some(
            match (direction / direction.abs().max_element()).try_normalize()? {
                Vec3::X => Self::X,
                Vec3::Y => Self::Y,
                Vec3::Z => Self::Z,
                other => Self::Other(other),
            },
        )
    }

    #[inline]
    pub(crate) fn vector(self) -> Vec3 {
        match self {
            Self::X => Vec3::X,
            Self::Y => Vec3::Y,
            Self::Z => Vec3::Z,
            Self::Other(axis) => axis,
        }
    }
}

/// The order of three turns, one about each of X, Y and Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct EulerOrder {
    /// The matrix's column for each axis in turn.
    columns: [u8; 3],
    /// -1 if the axes, in this order, are left-handed. Otherwise 1.
    handedness: f32,
}

impl EulerOrder {
    pub(crate) fn of(axes: [Axis; 3]) -> Option<Self> {
        let column = |axis| {
            [Axis::X, Axis::Y, Axis::Z]
                .iter()
                .position(|&known| known == axis)
        };
        let columns = [column(axes[0])?, column(axes[1])?, column(axes[2])?].map(|at| at as u8);
        let [a, b, c] = axes.map(Axis::vector);
        let handedness = a.cross(b).dot(c);
        (handedness != 0.0).then_some(Self {
            columns,
            handedness,
        })
    }

    /// Makes the three turns. The result is that of making them one by one, but in between, the
    /// columns stay in the processor's registers.
    #[inline(always)]
    pub(super) fn mix(self, turns: [Turn; 3], matrix: &mut Mat4) {
        let columns: &mut [Vec4; 4] = bytemuck::cast_mut(matrix);
        let [i, j, k] = self.columns.map(|at| usize::from(at % 4)); // The % saves a bounds check.
        let [mut a, mut b, mut c] = [columns[i], columns[j], columns[k]];
        turns[0].signed(self.handedness).mix(&mut b, &mut c);
        turns[1].signed(self.handedness).mix(&mut c, &mut a);
        turns[2].signed(self.handedness).mix(&mut a, &mut b);
        [columns[i], columns[j], columns[k]] = [a, b, c];
    }
}

/// An angle, as its sine and cosine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    sin: f32,
    cos: f32,
}

impl Turn {
    #[inline]
    pub(crate) fn of(degrees: f64) -> Self {
        let (quarters, rest) = split(degrees);
        Self::beyond(quarters, rest)
    }

    /// The turn that lies `rest` degrees beyond a number of quarter turns.
    #[inline]
    fn beyond(quarters: u32, rest: f32) -> Self {
        // Within 45 degrees these Taylor series are as exact as `f32`.
        let x = rest.clamp(-45.0, 45.0).to_radians();
        let xx = x * x;
        let sin = x + x
            * xx
            * (-1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0 + xx * (1.0 / 362_880.0))));
        let cos =
            1.0 + xx * (-0.5 + xx * (1.0 / 24.0 + xx * (-1.0 / 720.0 + xx * (1.0 / 40320.0))));

        // Each quarter turn swaps the two, and changes the sign of one.
        let (sin, cos) = if quarters & 1 == 0 {
            (sin, cos)
        } else {
            (cos, sin)
        };
        let signed =
            |value: f32, quarters: u32| f32::from_bits(value.to_bits() ^ ((quarters & 2) << 30));
        Self {
            sin: signed(sin, quarters),
            cos: signed(cos, quarters.wrapping_add(1)),
        }
    }

    /// The same turn if `sign` is 1, and the opposite one if it is -1.
    #[inline]
    fn signed(self, sign: f32) -> Self {
        Self {
            sin: self.sin * sign,
            ..self
        }
    }

    /// Turns two axes in their own plane, `a` towards `b`.
    #[inline]
    pub(super) fn mix(self, a: &mut Vec4, b: &mut Vec4) {
        (*a, *b) = (*a * self.cos + *b * self.sin, *b * self.cos - *a * self.sin);
    }

    /// Turns all three axes about a unit `axis` that is given along them. By Rodrigues' formula,
    /// each keeps its part along the axis, and the rest of it turns.
    pub(super) fn mix_about(self, axis: Vec3, matrix: &mut Mat4) {
        let (x, y, z) = (matrix.x_axis, matrix.y_axis, matrix.z_axis);
        let along = (x * axis.x + y * axis.y + z * axis.z) * (1.0 - self.cos);
        let across = axis * self.sin;
        matrix.x_axis = x * self.cos + along * axis.x + (y * across.z - z * across.y);
        matrix.y_axis = y * self.cos + along * axis.y + (z * across.x - x * across.z);
        matrix.z_axis = z * self.cos + along * axis.z + (x * across.y - y * across.x);
    }
}

/// The nearest whole number of quarter turns, and the degrees that are left over.
#[inline]
fn split(degrees: f64) -> (u32, f32) {
    // Adding 1.5 * 2^52 rounds to a whole number, and leaves it in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let rounded = degrees * (1.0 / 90.0) + ROUNDER;
    (
        rounded.to_bits() as u32,
        (degrees - (rounded - ROUNDER) * 90.0) as f32,
    )
}

const BLOCK: usize = 48;

/// The turns of a list of angles. Asking for some computes a whole block from there on, which
/// their neighbours then share. No memory is allocated.
pub(crate) struct Turns<'a> {
    degrees: &'a [f64],
    /// The index of the block's first angle.
    start: usize,
    sin: [f32; BLOCK],
    cos: [f32; BLOCK],
}

impl<'a> Turns<'a> {
    #[inline]
    pub(crate) fn of(degrees: &'a [f64]) -> Self {
        Self {
            degrees,
            start: degrees.len(),
            sin: [0.0; BLOCK],
            cos: [1.0; BLOCK],
        }
    }

    /// The turns of the `N` angles from `index` on.
    #[inline(always)]
    pub(crate) fn get<const N: usize>(&mut self, index: usize) -> [Turn; N] {
        let mut first = index.wrapping_sub(self.start);
        if first > BLOCK - N {
            self.compute(index);
            first = 0;
        }
        let mut turns = [Turn { sin: 0.0, cos: 1.0 }; N];
        for (turn, at) in turns.iter_mut().zip(first..) {
            (turn.sin, turn.cos) = (self.sin[at], self.cos[at]);
        }
        turns
    }

    /// Two loops, because a register holds twice as many `f32`s as `f64`s, and one loop would go
    /// at the pace of the `f64`s throughout.
    #[cold]
    fn compute(&mut self, start: usize) {
        self.start = start;
        let (mut quarters, mut rests) = ([0; BLOCK], [0.0; BLOCK]);
        let parts = quarters.iter_mut().zip(&mut rests);
        for ((quarters, rest), &degrees) in parts.zip(&self.degrees[start..]) {
            (*quarters, *rest) = split(degrees);
        }
        for index in 0..BLOCK {
            let turn = Turn::beyond(quarters[index], rests[index]);
            (self.sin[index], self.cos[index]) = (turn.sin, turn.cos);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_agree_with_the_standard_library() {
        let angles: Vec<f64> = (-4000..4000).map(|step| f64::from(step) * 0.37).collect();
        let mut turns = Turns::of(&angles);
        for (index, degrees) in angles.iter().enumerate() {
            let ([turn], (sin, cos)) = (turns.get(index), degrees.to_radians().sin_cos());
            assert!(
                (f64::from(turn.sin) - sin).abs() < 2e-7,
                "sine of {degrees}"
            );
            assert!(
                (f64::from(turn.cos) - cos).abs() < 2e-7,
                "cosine of {degrees}"
            );
        }
    }

    #[test]
    fn quarter_turns_are_exact_after_a_million_whole_ones() {
        for (degrees, want) in [
            (0.0, (0.0, 1.0)),
            (90.0, (1.0, 0.0)),
            (180.0, (0.0, -1.0)),
            (-90.0, (-1.0, 0.0)),
        ] {
            let turn = Turn::of(degrees + 360e6);
            assert_eq!((turn.sin, turn.cos), want, "{degrees}");
        }
    }

    #[test]
    fn absurd_angles_still_give_a_rotation() {
        for degrees in [1e17, -3e38, f64::MAX] {
            let turn = Turn::of(degrees);
            assert!((turn.sin.hypot(turn.cos) - 1.0).abs() < 1e-6, "{degrees}");
        }
    }
}
