//! Colour quantisation and ordered dithering, with one palette for a whole GIF.
//!
//! A pixel's index depends only on its colour and position, so static areas never flicker.

use std::collections::HashMap;

use glam::{U8Vec3, Vec3};

/// A GIF has 256 indices. The last one is used for transparency.
pub(super) const CLEAR: u8 = 255;
/// A colour this near its palette entry needs no dithering, which costs bytes.
const NEAR_ENOUGH: f32 = 2.5;
/// Entries further apart than this would show as speckles if they were mixed.
const TOO_FAR_TO_MIX: f32 = 40.0;
/// The 4x4 Bayer matrix: the order in which a tile's pixels switch to the second colour.
const THRESHOLDS: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
const CACHE_BITS: u32 = 18;

/// How often each colour occurs.
#[derive(Default)]
pub(super) struct Histogram(HashMap<[u8; 3], u64>);

impl Histogram {
    pub(super) fn add(&mut self, pixels: &[[u8; 4]]) {
        for run in pixels
            .chunk_by(|a, b| a == b)
            .filter(|run| is_opaque(run[0]))
        {
            let [red, green, blue, _] = run[0];
            *self.0.entry([red, green, blue]).or_default() += run.len() as u64;
        }
    }
}

/// A GIF has only one bit of alpha.
fn is_opaque(pixel: [u8; 4]) -> bool {
    pixel[3] >= 128
}

/// Colours with their weights.
struct Cluster {
    colors: Vec<(Vec3, f32)>,
    mean: Vec3,
    /// The weighted squared error along red, green and blue.
    spread: Vec3,
}

impl Cluster {
    fn new(colors: Vec<(Vec3, f32)>) -> Self {
        let weight: f32 = colors.iter().map(|&(_, weight)| weight).sum();
        let sum: Vec3 = colors.iter().map(|&(color, weight)| color * weight).sum();
        let mean = sum / weight.max(1.0);
        let error = |&(color, weight): &(Vec3, f32)| (color - mean) * (color - mean) * weight;
        let spread = match colors.len() {
            ..=1 => Vec3::ZERO,
            _ => colors.iter().map(error).sum(),
        };
        Self {
            colors,
            mean,
            spread,
        }
    }

    fn halves(self) -> [Self; 2] {
        let axis = self.spread.max_position();
        let is_low = |(color, _): &(Vec3, f32)| color[axis] < self.mean[axis];
        let (low, high) = self.colors.into_iter().partition(is_low);
        [low, high].map(Self::new)
    }
}

/// A dithered colour: `sixteenths` of the pixels use the second palette entry, the rest the first.
#[derive(Clone, Copy)]
struct Mix {
    color: [u8; 3],
    entries: [u8; 2],
    sixteenths: u8,
}

pub(super) struct Palette {
    colors: Vec<Vec3>,
    /// Recent mixes, indexed by a hash of their colour.
    cache: Vec<Option<Mix>>,
}

impl Palette {
    /// Repeatedly splits the cluster with the largest error at its mean, until the palette is full.
    pub(super) fn fit(histogram: Histogram) -> Self {
        let mut counts: Vec<_> = histogram.0.into_iter().collect();
        counts.sort_unstable();
        // Weight by the square root of the count, so that a large background leaves colours for a
        // small figure.
        let weighted = |(color, count): ([u8; 3], u64)| (vector(color), (count as f32).sqrt());
        let mut clusters = vec![Cluster::new(counts.into_iter().map(weighted).collect())];
        while clusters.len() < CLEAR.into() {
            let error = |cluster: &Cluster| cluster.spread.element_sum();
            clusters.sort_by(|a, b| error(a).total_cmp(&error(b)));
            match clusters.pop_if(|worst| error(worst) > 0.0) {
                Some(worst) => clusters.extend(worst.halves()),
                None => break,
            }
        }
        Self {
            colors: clusters
                .iter()
                .map(|cluster| cluster.mean.round())
                .collect(),
            cache: vec![None; 1 << CACHE_BITS],
        }
    }

    /// Red, green and blue of all 256 entries.
    pub(super) fn bytes(&self) -> Vec<u8> {
        let entries = self.colors.iter().map(|color| color.as_u8vec3().to_array());
        let mut bytes: Vec<u8> = entries.flatten().collect();
        bytes.resize(3 * 256, 0);
        bytes
    }

    /// The dithered palette index of `pixel` at this position in the picture.
    pub(super) fn index(&mut self, pixel: [u8; 4], column: usize, row: usize) -> u8 {
        if !is_opaque(pixel) {
            return CLEAR;
        }
        let color = [pixel[0], pixel[1], pixel[2]];
        let slot =
            (u32::from_le_bytes(pixel).wrapping_mul(0x9e37_79b1) >> (32 - CACHE_BITS)) as usize;
        let known = self.cache[slot].filter(|mix| mix.color == color);
        let mix = known.unwrap_or_else(|| self.mix(color));
        self.cache[slot] = Some(mix);
        mix.entries[usize::from(THRESHOLDS[row % 4][column % 4] < mix.sixteenths)]
    }

    fn mix(&self, color: [u8; 3]) -> Mix {
        let wanted = vector(color);
        let first = self.nearest(wanted);
        let error = wanted - self.colors[first];
        let (mut second, mut t) = (first, 0.0);
        if error.length() > NEAR_ENOUGH {
            second = self.nearest(wanted + 2.0 * error);
            let step = self.colors[second] - self.colors[first];
            if (1.0..TOO_FAR_TO_MIX).contains(&step.length()) {
                t = error.dot(step) / step.length_squared();
            }
        }
        Mix {
            color,
            entries: [first as u8, second as u8],
            sixteenths: (t * 16.0).round() as u8,
        }
    }

    fn nearest(&self, wanted: Vec3) -> usize {
        let distances = self
            .colors
            .iter()
            .map(|color| color.distance_squared(wanted));
        let nearest = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map_or(0, |(index, _)| index)
    }
}

fn vector(color: [u8; 3]) -> Vec3 {
    U8Vec3::from(color).as_vec3()
}
