//! Sines and cosines from a Taylor series. It has no branch, so the compiler computes several at once.

/// Fills `sines` and `cosines` for as many `degrees` as all three have room for.
///
/// There are two loops because a SIMD register holds twice as many `f32`s as `f64`s, and a single
/// loop would run at the `f64` width throughout. In between, the results hold the reduced angles.
#[inline(always)]
pub(super) fn sin_cos_all(degrees: &[f64], sines: &mut [f32], cosines: &mut [f32]) {
    for ((&degrees, rest), quarters) in degrees.iter().zip(&mut *sines).zip(&mut *cosines) {
        let reduced = reduce_angle(degrees);
        (*quarters, *rest) = (f32::from_bits(reduced.0), reduced.1);
    }
    for (sin, cos) in sines.iter_mut().zip(cosines) {
        (*sin, *cos) = sin_cos(cos.to_bits(), *sin);
    }
}

/// Range reduction: the nearest whole number of quarter turns, and the degrees that are left over.
#[inline(always)]
fn reduce_angle(degrees: f64) -> (u32, f32) {
    // Adding 1.5 * 2^52 rounds to a whole number, and leaves it in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let rounded = degrees * (1.0 / 90.0) + ROUNDER;
    (
        rounded.to_bits() as u32,
        (degrees - (rounded - ROUNDER) * 90.0) as f32,
    )
}

/// The sine and the cosine of `90 * quarters + rest` degrees.
#[inline(always)]
fn sin_cos(quarters: u32, rest: f32) -> (f32, f32) {
    // Within 45 degrees these series are accurate to `f32` precision.
    let x = rest.clamp(-45.0, 45.0).to_radians();
    let xx = x * x;
    let sin = x + x
        * xx
        * (-1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0 + xx * (1.0 / 362_880.0))));
    let cos = 1.0 + xx * (-0.5 + xx * (1.0 / 24.0 + xx * (-1.0 / 720.0 + xx * (1.0 / 40320.0))));

    // Each quarter turn swaps the two, and changes the sign of one.
    let (sin, cos) = if quarters & 1 == 0 {
        (sin, cos)
    } else {
        (cos, sin)
    };
    let signed =
        |value: f32, quarters: u32| f32::from_bits(value.to_bits() ^ ((quarters & 2) << 30));
    (signed(sin, quarters), signed(cos, quarters.wrapping_add(1)))
}

const BLOCK: usize = 32;

/// The sines and cosines of a list of angles. A miss computes a whole block from that index on, so
/// the next requests hit. No memory is allocated.
pub(super) struct SineCache<'a> {
    degrees: &'a [f64],
    /// The index of the block's first angle.
    start: usize,
    sines: [f32; BLOCK],
    cosines: [f32; BLOCK],
}

impl<'a> SineCache<'a> {
    #[inline]
    pub(super) fn of(degrees: &'a [f64]) -> Self {
        Self {
            degrees,
            start: degrees.len(),
            sines: [0.0; BLOCK],
            cosines: [0.0; BLOCK],
        }
    }

    #[inline(always)]
    pub(super) fn get(&mut self, index: usize) -> (f32, f32) {
        let mut at = index.wrapping_sub(self.start);
        if at >= BLOCK {
            self.compute(index);
            at = 0;
        }
        (self.sines[at], self.cosines[at])
    }

    #[cold]
    fn compute(&mut self, start: usize) {
        self.start = start;
        fearless_simd::dispatch!(fearless_simd::Level::new(), _ => {
            sin_cos_all(&self.degrees[start..], &mut self.sines, &mut self.cosines)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sines_and_cosines_agree_with_the_standard_library() {
        let angles: Vec<f64> = (-4000..4000).map(|step| f64::from(step) * 0.37).collect();
        let mut cache = SineCache::of(&angles);
        for (index, degrees) in angles.iter().enumerate() {
            let (got, want) = (cache.get(index), degrees.to_radians().sin_cos());
            assert!(
                (f64::from(got.0) - want.0).abs() < 2e-7,
                "sine of {degrees}"
            );
            assert!(
                (f64::from(got.1) - want.1).abs() < 2e-7,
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
            assert_eq!(SineCache::of(&[degrees + 360e6]).get(0), want, "{degrees}");
        }
    }

    #[test]
    fn huge_angles_still_give_a_rotation() {
        for degrees in [1e17, -3e38, f64::MAX] {
            let (sin, cos) = SineCache::of(&[degrees]).get(0);
            assert!((sin.hypot(cos) - 1.0).abs() < 1e-6, "{degrees}");
        }
    }
}
