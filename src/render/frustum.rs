//! The view frustum, for culling a bounding box and for estimating its size on screen.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use super::region::Extent;
use crate::shape::Bounds;
use crate::shot::Eye;

/// Each plane is a `Vec4` whose dot product with a homogeneous point is positive on the inside.
pub(super) struct Frustum {
    /// Left, right, bottom and top.
    sides: [Vec4; 4],
    near: Vec4,
    /// Its dot product with a point is the size of a pixel there, in world units.
    pixel_size: Vec4,
    world_to_clip: Mat4,
}

impl Frustum {
    /// Extracts the planes from the matrix: a point is in view if each of its clip coordinates lies
    /// between -w and w.
    pub(super) fn of(eye: &Eye) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| eye.world_to_clip.row(row));
        Self {
            sides: [w + x, w - x, w + y, w - y],
            near: w + z,
            pixel_size: w * 2.0 / (y.truncate().length() * eye.size.y),
            world_to_clip: eye.world_to_clip,
        }
    }

    pub(super) fn may_intersect(&self, bounds: Bounds) -> bool {
        !self
            .sides
            .iter()
            .any(|&side| dot_range(side, bounds).1 < 0.0)
    }

    /// Whether the near plane may cut the box, and so expose the back faces of a mesh in it.
    pub(super) fn may_cross_near_plane(&self, bounds: Bounds) -> bool {
        dot_range(self.near, bounds).0 <= 0.0
    }

    /// The part of the picture that holds a box with these `corners`.
    pub(super) fn extent_of(&self, corners: [Vec3; 8]) -> Extent {
        let each = corners.map(|corner| {
            let clip = self.world_to_clip * corner.extend(1.0);
            let point = clip.xy() / clip.w;
            if clip.w > 0.0 && point.is_finite() {
                Extent {
                    low: point,
                    high: point,
                }
            } else {
                Extent::WHOLE
            }
        });
        each.into_iter().fold(Extent::EMPTY, Extent::union)
    }

    /// The size of a pixel, in world units, at the nearest corner; 0 if that is behind the camera.
    pub(super) fn pixel_size_at(&self, bounds: Bounds) -> f32 {
        dot_range(self.pixel_size, bounds).0.max(0.0)
    }
}

/// The least and the greatest dot product of `plane` with a point of the box.
pub(super) fn dot_range(plane: Vec4, bounds: Bounds) -> (f32, f32) {
    let middle = plane.dot(bounds.center().extend(1.0));
    let radius = plane.truncate().abs().dot(bounds.size()) / 2.0;
    (middle - radius, middle + radius)
}
