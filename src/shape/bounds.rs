//! Axis-aligned bounding boxes.

use glam::{Mat4, Vec3};

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    min: Vec3,
    max: Vec3,
}

impl Bounds {
    /// The smallest box that holds `points`, if there are any.
    pub(crate) fn of(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(Self::point).reduce(Self::union)
    }

    pub(crate) fn point(point: Vec3) -> Self {
        Self {
            min: point,
            max: point,
        }
    }

    /// The corner with the lowest coordinates.
    pub fn min(self) -> Vec3 {
        self.min
    }

    /// The corner with the highest coordinates.
    pub fn max(self) -> Vec3 {
        self.max
    }

    /// The middle of the box.
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The length of each side.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub(crate) fn moved(self, offset: Vec3) -> Self {
        Self {
            min: self.min + offset,
            max: self.max + offset,
        }
    }

    pub(crate) fn grown(self, margin: f32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    /// The bounding box of this box after it is transformed by `matrix`.
    pub(crate) fn transformed(self, matrix: Mat4) -> Self {
        let (center, half) = (matrix.transform_point3(self.center()), self.size() / 2.0);
        let half_extent = matrix.abs().transform_vector3(half);
        Self {
            min: center - half_extent,
            max: center + half_extent,
        }
    }

    pub(crate) fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|bits| {
            Vec3::select(
                [1, 2, 4].map(|bit| bits & bit != 0).into(),
                self.max,
                self.min,
            )
        })
    }
}
