//! What the camera can tell about a box in the world: whether it is in view, and how large.

use glam::Vec4;

use crate::shape::Bounds;
use crate::shot::Eye;

/// A plane is four numbers whose dot product with a point is positive on its inner side.
pub(super) struct Frustum {
    /// Left, right, bottom and top.
    walls: [Vec4; 4],
    near: Vec4,
    /// Its dot product with a point is the length that a pixel spans there.
    pixel: Vec4,
}

impl Frustum {
    /// A point is in view if each of its clip coordinates lies between -w and w.
    pub(super) fn of(eye: &Eye) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| eye.world_to_clip.row(row));
        Self {
            walls: [w + x, w - x, w + y, w - y],
            near: w + z,
            pixel: w * 2.0 / (y.truncate().length() * eye.size.y),
        }
    }

    pub(super) fn may_see(&self, bounds: Bounds) -> bool {
        !self.walls.iter().any(|&wall| span(wall, bounds).1 < 0.0)
    }

    /// Whether the near plane may cut the box, and lay bare the inside of what it holds.
    pub(super) fn may_cut_open(&self, bounds: Bounds) -> bool {
        span(self.near, bounds).0 <= 0.0
    }

    /// The length that a pixel spans at the nearest corner; 0 if that is behind the camera.
    pub(super) fn pixel_at(&self, bounds: Bounds) -> f32 {
        span(self.pixel, bounds).0.max(0.0)
    }
}

/// The least and the greatest dot product of `plane` with a point of the box.
fn span(plane: Vec4, bounds: Bounds) -> (f32, f32) {
    let middle = plane.dot(bounds.center().extend(1.0));
    let reach = plane.truncate().abs().dot(bounds.size()) / 2.0;
    (middle - reach, middle + reach)
}
