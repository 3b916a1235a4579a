//! An orbit camera, and its view and projection matrices.
//!
//! It is placed in upright coordinates, where +Y is up and the figure faces +Z.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles, vec2};

use super::scenery::parent_matrix;
use crate::figure::Pose;
use crate::scene::{Camera, Lens};
use crate::stack::MatrixStack;

/// The automatic camera's vertical field of view. It is narrow, so that limbs keep their
/// proportions.
const FIELD_OF_VIEW: f32 = 30.0;
/// How much larger than the figure a fitted view is.
const MARGIN: f32 = 1.08;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OrbitCamera {
    pub(crate) target: Vec3,
    /// The azimuth, from +Z towards +X, and the elevation above the horizontal, in degrees.
    pub(crate) angles: Vec2,
    /// How far it is turned about its line of sight, in degrees.
    roll: f32,
    pub(crate) distance: f32,
    lens: Lens,
}

impl OrbitCamera {
    /// One of the scene's cameras, where it is in `pose`, relative to the point `origin`.
    pub(super) fn named(camera: &Camera, pose: &Pose, origin: Vec3) -> Self {
        let (figure, parent) = (pose.figure(), camera.parent.as_deref());
        let to_upright = figure.to_upright() * parent_matrix(parent, pose, origin);
        let back = to_upright.transform_vector3(camera.eye - camera.target);
        let angles = Self::angles_of(back);
        let mut placed = Self {
            target: to_upright.transform_point3(camera.target),
            angles,
            roll: 0.0,
            distance: back.length().max(1e-6),
            lens: camera.lens,
        };
        if parent.is_some() {
            // Whichever of the node's directions is up at rest stays up in the picture.
            let at_rest = parent_matrix(parent, &figure.rest_pose(), origin).as_dmat4();
            let up = at_rest
                .inverse()
                .transform_vector3(figure.up().vector().into());
            let seen = placed.axes().transpose() * to_upright.transform_vector3(up.as_vec3());
            let across = seen.normalize_or_zero().truncate();
            if across.length() > 1e-3 {
                placed.roll = (-across.x).atan2(across.y).to_degrees();
            }
        }
        placed
    }

    /// The angles of a camera that stands in the direction `back` from its target.
    pub(crate) fn angles_of(back: Vec3) -> Vec2 {
        // Adding 0 turns -0 into 0, which straight above would turn the picture round.
        let back = back + 0.0;
        vec2(back.x.atan2(back.z), back.y.atan2(back.x.hypot(back.z))).map(f32::to_degrees)
    }

    /// Looks at `target` from just far enough to show all of `points`.
    pub(super) fn fitted(
        target: Vec3,
        points: impl Iterator<Item = Vec3>,
        angles: Vec2,
        aspect: f32,
        orthographic: bool,
    ) -> Self {
        let mut camera = Self {
            target,
            angles,
            roll: 0.0,
            distance: 0.0,
            lens: Lens::Vertical(FIELD_OF_VIEW),
        };
        let (to_eye, slope) = (
            camera.axes().transpose(),
            (FIELD_OF_VIEW / 2.0).to_radians().tan(),
        );
        let mut half_height = 0f32;
        for point in points.map(|point| to_eye * (point - target)) {
            let needed = MARGIN * point.y.abs().max(point.x.abs() / aspect);
            half_height = half_height.max(needed);
            camera.distance = camera.distance.max(point.z + needed / slope);
        }
        if !(camera.distance > 0.0 && half_height > 0.0) {
            (camera.distance, half_height) = (camera.distance.max(1.0), 1.0);
        }
        if orthographic {
            camera.lens = Lens::Orthographic(2.0 * half_height);
        }
        camera
    }

    /// The directions right, up and back towards the eye.
    pub(crate) fn axes(&self) -> Mat3 {
        Mat3::from_rotation_y(self.angles.x.to_radians())
            * Mat3::from_rotation_x(-self.angles.y.to_radians())
            * Mat3::from_rotation_z(self.roll.to_radians())
    }

    pub(crate) fn zoomed(mut self, factor: f32) -> Self {
        match &mut self.lens {
            Lens::Orthographic(height) => *height /= factor,
            Lens::Vertical(_) | Lens::Horizontal(_) => self.distance /= factor,
        }
        self
    }

    /// The height of the view volume at the target, in world units.
    pub(crate) fn visible_height(&self, aspect: f32) -> f32 {
        let spanned = |degrees: f32| 2.0 * self.distance * (degrees / 2.0).to_radians().tan();
        match self.lens {
            Lens::Vertical(degrees) => spanned(degrees),
            Lens::Horizontal(degrees) => spanned(degrees) / aspect,
            Lens::Orthographic(height) => height,
        }
    }

    /// The matrices for a picture of `size`, whose depth range covers all within `radius` of the
    /// target.
    pub(super) fn eye(&self, world_to_upright: Mat4, size: Vec2, radius: f32) -> Eye {
        let mut stack = MatrixStack::new();
        stack.translate(Vec3::NEG_Z * self.distance);
        stack.rotate(-self.roll, Vec3::Z);
        stack.rotate(self.angles.y, Vec3::X);
        stack.rotate(-self.angles.x, Vec3::Y);
        stack.translate(-self.target);
        stack.multiply(world_to_upright);
        let world_to_eye = stack.top();

        let half = size / size.y * self.visible_height(size.x / size.y) / 2.0;
        let far = self.distance + radius;
        stack.load_identity();
        let projected = if let Lens::Orthographic(_) = self.lens {
            stack.ortho(
                -half.x,
                half.x,
                -half.y,
                half.y,
                self.distance - radius,
                far,
            )
        } else {
            let near = self.distance / 25.0;
            let half = half * (near / self.distance);
            stack.frustum(-half.x, half.x, -half.y, half.y, near, far)
        };
        // The projection fails only at the extremes of `f32`, and then there is nothing to see.
        let eye_to_clip = projected.map_or(Mat4::ZERO, |()| stack.top());
        Eye {
            world_to_eye,
            eye_to_clip,
            world_to_clip: eye_to_clip * world_to_eye,
            size,
        }
    }
}

/// How the world maps to a picture. Pixels count from the top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Eye {
    pub(crate) world_to_eye: Mat4,
    pub(super) eye_to_clip: Mat4,
    pub(crate) world_to_clip: Mat4,
    pub(crate) size: Vec2,
}

impl Eye {
    /// The eye in homogeneous world coordinates: a point, or a direction if the view is parallel.
    pub(crate) fn position(&self) -> Vec4 {
        let is_parallel = self.eye_to_clip.z_axis.w == 0.0;
        self.world_to_eye.inverse() * if is_parallel { Vec4::Z } else { Vec4::W }
    }

    /// Where `point` appears, unless it is behind the camera.
    pub(crate) fn pixel(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.world_to_clip * point.extend(1.0);
        (clip.z >= -clip.w && clip.w > 0.0)
            .then(|| (clip.xy() / clip.w * vec2(0.5, -0.5) + 0.5) * self.size)
    }

    /// Where `point` appears, if that is within the picture.
    pub(super) fn visible_pixel(&self, point: Vec3) -> Option<Vec2> {
        self.pixel(point)
            .filter(|&pixel| pixel.clamp(Vec2::ZERO, self.size) == pixel)
    }

    /// How many pixels a unit of length covers at `point`.
    pub(crate) fn pixels_per_unit(&self, point: Vec3) -> f32 {
        self.eye_to_clip.y_axis.y * self.size.y
            / 2.0
            / self.world_to_clip.row(3).dot(point.extend(1.0)).abs()
    }

    /// The origin and the unit direction of the picking ray through `pixel`.
    pub(crate) fn ray(&self, pixel: Vec2) -> (Vec3, Vec3) {
        let (clip, clip_to_eye) = (
            (pixel / self.size - 0.5) * vec2(2.0, -2.0),
            self.eye_to_clip.inverse(),
        );
        let [near, further] =
            [-1.0, 0.5].map(|depth| clip_to_eye.project_point3(clip.extend(depth)));
        let eye_to_world = self.world_to_eye.inverse();
        (
            eye_to_world.transform_point3(near),
            eye_to_world
                .transform_vector3(further - near)
                .normalize_or_zero(),
        )
    }
}
