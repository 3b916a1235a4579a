//! The matrix stack of OpenGL 1.x.
//!
//! Vectors are columns, and every call multiplies the top of the stack on the right, as its
//! OpenGL or GLU namesake does. So the call made last is the first to act on a vertex.
//! Angles are degrees, and turn counter-clockwise when their axis points at the viewer.

mod projection;
mod turn;

use glam::{Mat4, Vec3};

pub(crate) use turn::{Axis, EulerOrder, Turn, Turns};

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
    /// How many saved matrices belong to open scopes, out of reach of `pop`.
    floor: usize,
}

/// What it takes to close a scope again.
pub(crate) struct Scope {
    saved: usize,
    floor: usize,
}

impl MatrixStack {
    /// A stack that holds the identity alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// The current matrix.
    #[inline]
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
    #[inline]
    pub fn push(&mut self) {
        self.saved
            .extend_from_slice(std::slice::from_ref(&self.top));
    }

    /// Returns to the matrix that the latest push saved: `glPopMatrix`.
    ///
    /// # Errors
    /// [`StackError::Underflow`] if nothing was pushed, or nothing since the current scope began.
    #[inline]
    pub fn pop(&mut self) -> Result<(), StackError> {
        if self.saved.len() <= self.floor {
            return Err(StackError::Underflow);
        }
        self.top = self.saved.pop().ok_or(StackError::Underflow)?;
        Ok(())
    }

    /// Runs `body` between a push and its pop, however often `body` itself pushes and pops.
    ///
    /// ```
    /// use manikin::{MatrixStack, glam::{Mat4, Vec3}};
    ///
    /// let mut stack = MatrixStack::new();
    /// stack.scoped(|stack| {
    ///     stack.translate(Vec3::X);
    ///     assert!(stack.pop().is_err()); // The scope's own push is out of reach.
    /// });
    /// assert_eq!(stack.top(), Mat4::IDENTITY);
    /// ```
    #[inline]
    pub fn scoped<R>(&mut self, body: impl FnOnce(&mut Self) -> R) -> R {
        let scope = self.open_scope();
        let result = body(self);
        self.close_scope(scope);
        result
    }

    #[inline]
    pub(crate) fn open_scope(&mut self) -> Scope {
        let scope = Scope {
            saved: self.saved.len(),
            floor: self.floor,
        };
        self.push();
        self.floor = self.saved.len();
        scope
    }

    #[inline]
    pub(crate) fn close_scope(&mut self, scope: Scope) {
        if let Some(&saved) = self.saved.get(scope.saved) {
            self.top = saved;
        }
        self.saved.truncate(scope.saved);
        self.floor = scope.floor;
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
    #[inline]
    pub fn multiply(&mut self, matrix: Mat4) {
        self.top *= matrix;
    }

    /// Moves the origin by `offset`, measured along the current axes: `glTranslate`.
    #[inline]
    pub fn translate(&mut self, offset: Vec3) {
        let top = &mut self.top;
        top.w_axis += top.x_axis * offset.x + top.y_axis * offset.y + top.z_axis * offset.z;
    }

    /// Stretches each of the current axes: `glScale`.
    #[inline]
    pub fn scale(&mut self, factors: Vec3) {
        self.top.x_axis *= factors.x;
        self.top.y_axis *= factors.y;
        self.top.z_axis *= factors.z;
    }

    /// Turns the current axes about `axis`, of any length: `glRotate`. A zero axis turns nothing.
    pub fn rotate(&mut self, degrees: f32, axis: Vec3) {
        if let Some(axis) = Axis::along(axis) {
            self.turn(Turn::of(degrees.into()), axis);
        }
    }

    /// `rotate`, given the sine and cosine. A turn about one of the current axes leaves that axis
    /// and the origin alone, so it only has to mix the other two columns.
    #[inline]
    pub(crate) fn turn(&mut self, turn: Turn, axis: Axis) {
        let top = &mut self.top;
        match axis {
            Axis::X => turn.mix(&mut top.y_axis, &mut top.z_axis),
            Axis::Y => turn.mix(&mut top.z_axis, &mut top.x_axis),
            Axis::Z => turn.mix(&mut top.x_axis, &mut top.y_axis),
            Axis::Other(axis) => turn.mix_about(axis, top),
        }
    }

    /// Three `turn`s, one about each of the current axes.
    #[inline]
    pub(crate) fn turn_thrice(&mut self, turns: [Turn; 3], order: EulerOrder) {
        order.mix(turns, &mut self.top);
    }
}
