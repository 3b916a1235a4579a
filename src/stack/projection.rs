//! The stack's calls that set up a view. Clip space is OpenGL's: depth runs from -1 to 1.

use glam::camera::rh::{proj::opengl, view};
use glam::{Mat4, Vec3};

use super::{MatrixStack, StackError};

impl MatrixStack {
    /// Multiplies by the perspective projection whose near plane has these edges: `glFrustum`.
    ///
    /// # Errors
    /// [`StackError::InvalidView`] if `near` or `far` is not positive, or the volume is flat.
    pub fn frustum(
        &mut self,
        left: f32,
        right: f32,
        bottom: f32,
        top: f32,
        near: f32,
        far: f32,
    ) -> Result<(), StackError> {
        if near <= 0.0 || far <= 0.0 {
            return Err(StackError::InvalidView("near and far must be above 0"));
        }
        self.project(opengl::frustum(left, right, bottom, top, near, far))
    }

    /// Multiplies by the parallel projection of this box: `glOrtho`.
    ///
    /// # Errors
    /// [`StackError::InvalidView`] if the box is flat.
    pub fn ortho(
        &mut self,
        left: f32,
        right: f32,
        bottom: f32,
        top: f32,
        near: f32,
        far: f32,
    ) -> Result<(), StackError> {
        self.project(opengl::orthographic(left, right, bottom, top, near, far))
    }

    /// Multiplies by a centred perspective, given its vertical field of view in degrees and its
    /// aspect ratio (width over height): `gluPerspective`.
    ///
    /// # Errors
    /// As [`frustum`](Self::frustum), and if the angle is not between 0 and 180.
    pub fn perspective(
        &mut self,
        degrees: f32,
        aspect: f32,
        near: f32,
        far: f32,
    ) -> Result<(), StackError> {
        if degrees <= 0.0 || degrees >= 180.0 {
            return Err(StackError::InvalidView(
                "the field of view must lie between 0 and 180 degrees",
            ));
        }
        let top = near * (degrees.to_radians() / 2.0).tan();
        self.frustum(-top * aspect, top * aspect, -top, top, near, far)
    }

    /// Multiplies by the view from `eye` towards `target`: `gluLookAt`.
    ///
    /// # Errors
    /// [`StackError::InvalidView`] if `eye` is at `target`, or looks along `up`.
    pub fn look_at(&mut self, eye: Vec3, target: Vec3, up: Vec3) -> Result<(), StackError> {
        let sideways = (target - eye)
            .normalize_or_zero()
            .cross(up.normalize_or_zero());
        if sideways.try_normalize().is_none() {
            return Err(StackError::InvalidView(
                "the eye is at its target, or looks along up",
            ));
        }
        self.multiply(view::look_at_mat4(eye, target, up.normalize()));
        Ok(())
    }

    fn project(&mut self, projection: Mat4) -> Result<(), StackError> {
        if !projection.is_finite() {
            return Err(StackError::InvalidView(
                "opposite sides of the volume must differ",
            ));
        }
        self.multiply(projection);
        Ok(())
    }
}
