//! A push that cannot lose its pop. OpenGL has nothing like it, and the traversal does not need it.

use glam::Mat4;

use super::MatrixStack;

/// The state to go back to at the end of a scope.
pub(crate) struct Scope {
    top: Mat4,
    saved: usize,
    protected: usize,
}

impl MatrixStack {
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
    pub fn scoped<R>(&mut self, body: impl FnOnce(&mut Self) -> R) -> R {
        let scope = self.open_scope();
        let result = body(self);
        self.close_scope(scope);
        result
    }

    pub(crate) fn open_scope(&mut self) -> Scope {
        let scope = Scope {
            top: self.top,
            saved: self.saved.len(),
            protected: self.protected,
        };
        self.push();
        self.protected = self.saved.len();
        scope
    }

    pub(crate) fn close_scope(&mut self, scope: Scope) {
        self.top = scope.top;
        self.saved.truncate(scope.saved);
        self.protected = scope.protected;
    }
}
