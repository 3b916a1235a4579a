//! The matrix stack of OpenGL 1.x.
//!
//! Vectors are columns, and every call multiplies the top of the stack on the right, as the
//! matching OpenGL or GLU function does. So the call made last is the first to act on a vertex.
//! Angles are degrees, counter-clockwise when the axis points at the viewer.

mod projection;
pub(crate) mod scope;

use glam::{DMat3, DVec3, Mat4, Vec3};

/// A call that the stack refused. The stack is as it was before the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StackError {
    /// A `pop` found no `push` of its own to undo.
    #[error("a pop has no push to undo; remove the pop, or push first")]
    Underflow,
    /// The arguments of a projection or of `look_at` describe no view.
    #[error("no view can be made: {0}")]
    InvalidView(&'static str),
}

/// A stack of matrices whose top takes the current coordinates to the world's.
///
/// ```
/// use manikin::{MatrixStack, glam::Vec3};
///
/// let mut stack = MatrixStack::new();
/// stack.push();
/// stack.rotate(90.0, Vec3::Z);
/// stack.translate(Vec3::X);
/// assert_eq!(stack.top().transform_point3(Vec3::ZERO), Vec3::Y);
/// stack.pop()?;
/// assert!(stack.pop().is_err());
/// # Ok::<(), manikin::StackError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MatrixStack {
    top: Mat4,
    saved: Vec<Mat4>,
    /// How many of the saved matrices `pop` may not remove, because [`scoped`](Self::scoped) will.
    protected: usize,
}

impl MatrixStack {
    /// A stack that holds the identity alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// The current matrix.
    pub fn top(&self) -> Mat4 {
        self.top
    }

    /// How many matrices the stack holds, at least 1: `GL_MODELVIEW_STACK_DEPTH`.
    pub fn depth(&self) -> usize {
        self.saved.len() + 1
    }

    /// Every matrix, from the bottom of the stack to its top.
    pub fn matrices(&self) -> impl DoubleEndedIterator<Item = Mat4> {
        self.saved.iter().copied().chain([self.top])
    }

    /// Saves a copy of the top: `glPushMatrix`. The stack grows as needed.
    pub fn push(&mut self) {
        self.saved.push(self.top);
    }

    /// Returns to the matrix that the latest push saved: `glPopMatrix`.
    ///
    /// # Errors
    /// [`StackError::Underflow`] if nothing was pushed, or nothing since the current scope began.
    pub fn pop(&mut self) -> Result<(), StackError> {
        if self.saved.len() <= self.protected {
            return Err(StackError::Underflow);
        }
        self.top = self.saved.pop().ok_or(StackError::Underflow)?;
        Ok(())
    }

    /// Replaces the top with the identity: `glLoadIdentity`.
    pub fn load_identity(&mut self) {
        self.top = Mat4::IDENTITY;
    }

    /// Replaces the top: `glLoadMatrix`.
    pub fn load(&mut self, matrix: Mat4) {
        self.top = matrix;
    }

    /// Multiplies the top by `matrix`, on the right: `glMultMatrix`.
    pub fn multiply(&mut self, matrix: Mat4) {
        self.top *= matrix;
    }

    /// Moves the origin by `offset`, measured along the current axes: `glTranslate`.
    pub fn translate(&mut self, offset: Vec3) {
        self.multiply(Mat4::from_translation(offset));
    }

    /// Scales each of the current axes: `glScale`.
    pub fn scale(&mut self, factors: Vec3) {
        self.multiply(Mat4::from_diagonal(factors.extend(1.0)));
    }

    /// Rotates the current axes about `axis`, of any length: `glRotate`. A zero axis does nothing.
    pub fn rotate(&mut self, degrees: f32, axis: Vec3) {
        let axis = axis.as_dvec3() / axis.as_dvec3().length();
        if !axis.is_finite() {
            return;
        }
        let (sin, cos) = sin_cos(degrees.into());
        // Rodrigues' formula: a vector's component along the axis stays, and the rest rotates.
        let [x, y, z] = DVec3::AXES.map(|vector| {
            let along = axis * axis.dot(vector);
            along + (vector - along) * cos + axis.cross(vector) * sin
        });
        self.multiply(Mat4::from_mat3(DMat3::from_cols(x, y, z).as_mat3()));
    }
}

/// The sine and the cosine. At multiples of 90 degrees they are exactly 0, 1 or -1.
fn sin_cos(degrees: f64) -> (f64, f64) {
    let (sin, cos) = (degrees % 360.0).to_radians().sin_cos();
    if degrees % 90.0 == 0.0 {
        (sin.round(), cos.round())
    } else {
        (sin, cos)
    }
}
