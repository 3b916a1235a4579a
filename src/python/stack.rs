//! The matrix stack. `manikin.MatrixStack` wraps it, and checks the numbers.

use glam::{Mat4, Vec3};
use pyo3::prelude::*;

use super::errors::exception;
use crate::cli::failure::Failure;
use crate::stack::{MatrixStack, StackError, scope::Scope};

/// Row by row.
type Rows = [[f32; 4]; 4];

#[pyclass(module = "manikin._native")]
#[derive(Default)]
pub struct Stack {
    stack: MatrixStack,
    scopes: Vec<Scope>,
}

fn matrix(rows: Rows) -> Mat4 {
    Mat4::from_cols_array_2d(&rows).transpose()
}

fn checked(result: Result<(), StackError>) -> PyResult<()> {
    result.map_err(|error| exception(Failure::refused(error)))
}

#[pymethods]
impl Stack {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn top(&self) -> Rows {
        self.stack.top().transpose().to_cols_array_2d()
    }

    fn depth(&self) -> usize {
        self.stack.depth()
    }

    fn matrices(&self) -> Vec<Rows> {
        (self
            .stack
            .matrices()
            .map(|own| own.transpose().to_cols_array_2d()))
        .collect()
    }

    fn push(&mut self) {
        self.stack.push();
    }

    fn pop(&mut self) -> PyResult<()> {
        checked(self.stack.pop())
    }

    fn open_scope(&mut self) {
        self.scopes.push(self.stack.open_scope());
    }

    fn close_scope(&mut self) {
        if let Some(scope) = self.scopes.pop() {
            self.stack.close_scope(scope);
        }
    }

    fn load(&mut self, rows: Rows) {
        self.stack.load(matrix(rows));
    }

    fn multiply(&mut self, rows: Rows) {
        self.stack.multiply(matrix(rows));
    }

    fn translate(&mut self, offset: [f32; 3]) {
        self.stack.translate(offset.into());
    }

    fn scale(&mut self, factors: [f32; 3]) {
        self.stack.scale(factors.into());
    }

    fn rotate(&mut self, degrees: f32, axis: [f32; 3]) {
        self.stack.rotate(degrees, axis.into());
    }

    fn frustum(&mut self, planes: [f32; 6]) -> PyResult<()> {
        let [left, right, bottom, top, near, far] = planes;
        checked(self.stack.frustum(left, right, bottom, top, near, far))
    }

    fn ortho(&mut self, planes: [f32; 6]) -> PyResult<()> {
        let [left, right, bottom, top, near, far] = planes;
        checked(self.stack.ortho(left, right, bottom, top, near, far))
    }

    fn perspective(&mut self, numbers: [f32; 4]) -> PyResult<()> {
        let [degrees, aspect, near, far] = numbers;
        checked(self.stack.perspective(degrees, aspect, near, far))
    }

    fn look_at(&mut self, points: [[f32; 3]; 3]) -> PyResult<()> {
        let [eye, target, up] = points.map(Vec3::from);
        checked(self.stack.look_at(eye, target, up))
    }
}
