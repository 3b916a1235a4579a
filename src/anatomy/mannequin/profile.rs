//! The outlines of the mannequin's pieces, each turned about Y like wood on a lathe.

use std::f32::consts::PI;

use glam::vec3;

use crate::shape::{Ring, Shape};

/// A piece from y = 0 to y = 1, at most 1 wide and deep. Its front is +Z.
pub(super) struct Profile {
    /// Its width and its depth at even steps along Y.
    widths: &'static [f32],
    depths: &'static [f32],
    /// How far its middle is to the front, likewise.
    lean: &'static [f32],
    /// 2 rounds its ends as an ellipse's, and more makes them blunter.
    bluntness: f32,
}

const fn round(widths: &'static [f32], bluntness: f32) -> Profile {
    Profile {
        widths,
        depths: widths,
        lean: &[0.0],
        bluntness,
    }
}

/// From the upper joint to the lower.
pub(super) static LIMB: Profile = round(&[0.94, 1.0, 0.9, 0.76, 0.7], 12.0);
pub(super) static FINGER: Profile = round(&[1.0, 0.88], 9.0);
pub(super) static PELVIS: Profile = Profile {
    widths: &[0.72, 1.0, 1.0, 0.86],
    depths: &[0.85, 1.0, 0.92],
    lean: &[-0.04, -0.04, 0.02],
    bluntness: 4.5,
};
pub(super) static CHEST: Profile = Profile {
    widths: &[0.74, 0.82, 0.95, 1.0, 0.95],
    depths: &[0.85, 0.97, 1.0, 0.78],
    lean: &[0.04, 0.08, 0.07, 0.0],
    bluntness: 5.5,
};
/// From the chin to the crown.
pub(super) static HEAD: Profile = Profile {
    widths: &[0.72, 0.93, 1.0, 1.0],
    depths: &[0.66, 0.9, 1.0, 1.0],
    lean: &[0.24, 0.1, 0.03, 0.0],
    bluntness: 2.2,
};
/// From the back of the skull to the nose.
pub(super) static MUZZLE: Profile = round(&[1.0, 1.0, 0.86, 0.56, 0.56], 3.0);
pub(super) static MITTEN: Profile = Profile {
    widths: &[0.62, 1.0, 1.0, 0.86],
    depths: &[1.0, 1.0, 0.7, 0.55],
    lean: &[0.0],
    bluntness: 5.0,
};
pub(super) static PALM: Profile = Profile {
    widths: &[0.66, 0.95, 1.0],
    depths: &[1.0, 1.0, 0.75],
    lean: &[0.0],
    bluntness: 9.0,
};
/// From the heel to the toe. Its front is the top of the foot, and its sole is flat.
pub(super) static FOOT: Profile = Profile {
    widths: &[0.8, 0.86, 0.95, 1.0, 0.95],
    depths: &[0.9, 1.0, 0.74, 0.5, 0.42],
    lean: &[-0.05, 0.0, -0.13, -0.25, -0.29],
    bluntness: 7.0,
};

impl Profile {
    pub(super) fn shape(&self) -> Shape {
        const RINGS: u16 = 14;
        const SIDES: u32 = 24;
        // Few digits keep an exported rig short.
        let tidy = |value: f32| (value * 1e3).round() / 1e3;
        let ring = |index: u16| {
            // Rings are closer together at the ends, where the outline curves most.
            let y = (1.0 - (PI * f32::from(index) / f32::from(RINGS)).cos()) / 2.0;
            let end = (1.0 - (2.0 * y - 1.0).abs().powf(self.bluntness))
                .max(0.0)
                .sqrt();
            let center = vec3(0.0, y, smooth(self.lean, y)).map(tidy);
            Ring::new(
                center,
                tidy(smooth(self.widths, y) * end),
                tidy(smooth(self.depths, y) * end),
            )
        };
        let rings: Vec<Ring> = (0..=RINGS).map(ring).collect();
        Shape::tube(&rings, SIDES, [false; 2]).expect("the rings are finite")
    }
}

/// The Catmull-Rom spline through `values`, at `t` from 0 to 1.
fn smooth(values: &[f32], t: f32) -> f32 {
    let place = t * (values.len() - 1) as f32;
    let (first, t) = (place as usize, place.fract());
    let [a, b, c, d] =
        [0, 1, 2, 3].map(|step| values[(first + step).saturating_sub(1).min(values.len() - 1)]);
    b + t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a))) / 2.0
}
