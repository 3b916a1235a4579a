//! When two matrices count as equal, and how much of a difference printing can explain.

use glam::{DMat4, DVec4};

use super::Options;
use crate::figure::{Figure, Space};

/// Three decimals pass: they move a point by at most 0.00087.
const DEFAULT: f64 = 1e-3;
/// The default for positions, as a fraction of the figure's size, where that is more.
const DEFAULT_OF_SIZE: f64 = 2e-5;
/// What a few roundings to `f32` change, as a fraction of a number. No tolerance is stricter.
const LAST_DIGITS: f64 = 4e-7;
/// What a chain of `f32` products can change, as a fraction of the figure's size.
const ARITHMETIC: f64 = 1e-5;
/// A longer offset is a place on a map, and not a part of the figure.
const LONGEST_BONE: f64 = 2048.0;

/// How far the columns of two matrices may be apart.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub(super) position: f64,
    /// For an axis of length 1, which makes it an angle in radians.
    pub(super) axis: f64,
    size: f64,
}

impl Tolerance {
    pub(super) fn new(figure: &Figure, options: &Options) -> Self {
        let size = longest_chain(figure);
        let angle = options.angle_tolerance.map(f64::to_radians);
        Self {
            position: (options.tolerance).unwrap_or(DEFAULT.max(DEFAULT_OF_SIZE * size)),
            axis: angle.or(options.tolerance).unwrap_or(DEFAULT),
            size,
        }
    }
}

/// The length of the longest chain of bones, at rest.
fn longest_chain(figure: &Figure) -> f64 {
    let world = figure.rest_pose().matrices_in(Space::World);
    let mut lengths = vec![0.0; world.len()];
    for node in figure.depth_first() {
        if let Some(parent) = figure[node].parent() {
            let bone = (world[node.index()].w_axis).distance(world[parent.index()].w_axis);
            let bone = if bone <= LONGEST_BONE { bone } else { 0.0 };
            lengths[node.index()] = lengths[parent.index()] + bone;
        }
    }
    lengths.into_iter().fold(0.0, f64::max)
}

/// How much printing may have changed a number `x`: by `absolute`, or by `relative * x`.
#[derive(Clone, Copy)]
pub(super) struct Rounding {
    absolute: f64,
    relative: f64,
}

impl Rounding {
    pub(super) const NONE: Self = Self {
        absolute: 0.0,
        relative: 0.0,
    };

    /// The rounding that shows in the digits of `matrices`.
    pub(super) fn of(matrices: impl Iterator<Item = DMat4> + Clone) -> Self {
        let numbers = matrices.clone().flat_map(|matrix| matrix.to_cols_array());
        let numbers = numbers.filter(|number| number.is_finite() && *number != 0.0);
        let has_decimals = |number: f64, decimals: i32| {
            let shifted = number * 10f64.powi(decimals);
            (shifted - shifted.round()).abs() <= 1e-15 * shifted.abs()
        };
        // With nothing turned, short numbers such as 1 and 0.5 are more likely exact than rounded.
        let is_turned = |matrix: DMat4| (0..3).any(|axis| matrix.col(axis).fract() != DVec4::ZERO);
        let fewest = if matrices.clone().any(is_turned) {
            1
        } else {
            2
        };
        let decimals =
            (fewest..=6).find(|&count| numbers.clone().all(|own| has_decimals(own, count)));

        // C's `%g` and C++'s streams print six significant digits.
        let has_six_digits = |own: f64| has_decimals(own, 5 - own.abs().log10().floor() as i32);
        let is_single = |own: f64| (f64::from(own as f32) - own).abs() < DEFAULT;
        let relative = if numbers.clone().all(has_six_digits) {
            5e-6
        } else if numbers.clone().all(is_single) {
            LAST_DIGITS / 2.0
        } else {
            0.0
        };
        Self {
            absolute: decimals.map_or(0.0, |count| 0.5 * 10f64.powi(-count)),
            relative,
        }
    }
}

/// The tolerance and the rounding of one frame.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) tolerance: Tolerance,
    pub(super) rounding: Rounding,
    /// Whether positions are [far](crate::Pose::far_positions), and so were summed in `f64`.
    pub(super) is_far: bool,
}

impl Limits {
    /// The difference between two matrices as a multiple of the tolerance: up to 1, they agree.
    pub(super) fn error(&self, expected: DMat4, found: DMat4) -> f64 {
        self.worst_column(expected, found - expected, LAST_DIGITS)
    }

    /// As `error`, without the part that printing and `f32` arithmetic can explain.
    pub(super) fn error_beyond_rounding(&self, expected: DMat4, found: DMat4) -> f64 {
        let Rounding { absolute, relative } = self.rounding;
        let [x, y, z, w] = [0, 1, 2, 3].map(|column| {
            let (expected, found) = (expected.col(column), found.col(column));
            let rounding = (expected.abs() * relative).max(DVec4::splat(absolute));
            let difference = (found - expected).abs();
            difference - difference.min(rounding)
        });
        self.worst_column(expected, DMat4::from_cols(x, y, z, w), ARITHMETIC)
    }

    /// Each column's limit is its tolerance, plus the fraction `noise` of its size.
    fn worst_column(&self, expected: DMat4, difference: DMat4, noise: f64) -> f64 {
        if !difference.is_finite() {
            return f64::INFINITY;
        }
        let Tolerance {
            position,
            axis,
            size,
        } = self.tolerance;
        let limit = |column: usize| {
            let length = expected.col(column).length();
            match column {
                // A short axis has a tolerance to match, as far as its digits allow.
                0..3 => ((axis + noise) * length).max(axis.min(2.0 * self.rounding.absolute)),
                _ if self.is_far => position + noise * size + 1e-6,
                _ => position + noise * size + LAST_DIGITS * length,
            }
        };
        let error = |column: usize| difference.col(column).length() / limit(column).max(1e-12);
        (0..4).map(error).fold(0.0, f64::max)
    }
}
