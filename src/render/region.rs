//! Rectangles of pixels.

use glam::{Mat4, UVec2, Vec2};

/// A rectangle of pixels. As in OpenGL, its corner is the bottom left one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub(crate) corner: UVec2,
    pub(crate) size: UVec2,
}

impl Region {
    pub(crate) fn whole(size: UVec2) -> Self {
        Self {
            corner: UVec2::ZERO,
            size,
        }
    }

    /// The pixels of this region that `extent` touches, in a picture of `size`, if there are any.
    pub(super) fn part_in(self, extent: Extent, size: Vec2) -> Option<Self> {
        let pixel = |point: Vec2| (point * 0.5 + 0.5) * size;
        let low = (pixel(extent.low) - 1.0).as_uvec2().max(self.corner);
        let high = (pixel(extent.high) + 2.0)
            .as_uvec2()
            .min(self.corner + self.size);
        low.cmplt(high).all().then(|| Self {
            corner: low,
            size: high - low,
        })
    }

    /// The matrix that enlarges this region of a picture of `size` to the whole of clip space.
    pub(super) fn cropping(self, size: Vec2) -> Mat4 {
        let (corner, own) = (self.corner.as_vec2(), self.size.as_vec2());
        Mat4::from_translation(((size - 2.0 * corner - own) / own).extend(0.0))
            * Mat4::from_scale((size / own).extend(1.0))
    }
}

/// A rectangle in normalized device coordinates, where the picture runs from -1 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub(super) low: Vec2,
    pub(super) high: Vec2,
}

impl Extent {
    pub(super) const EMPTY: Self = Self {
        low: Vec2::INFINITY,
        high: Vec2::NEG_INFINITY,
    };
    pub(super) const WHOLE: Self = Self {
        low: Vec2::NEG_ONE,
        high: Vec2::ONE,
    };

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }
}
