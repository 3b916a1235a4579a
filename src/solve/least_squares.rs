//! Finds the x that makes |J x - e|² + damping |x|² least, with some of its numbers fixed.

use nalgebra::{DMatrix, DVector};

/// The problem, in the form that has the smaller matrix to factorise.
pub(super) enum LeastSquares {
    /// x is (JᵀJ + damping I)⁻¹ Jᵀe. These are JᵀJ and Jᵀe.
    Tall(DMatrix<f64>, DVector<f64>),
    /// x is Jᵀ (J Jᵀ + damping I)⁻¹ e. These are J and e.
    Wide(DMatrix<f64>, DVector<f64>),
}

impl LeastSquares {
    pub(super) fn new(jacobian: &DMatrix<f64>, errors: &DVector<f64>) -> Self {
        if jacobian.ncols() <= jacobian.nrows() {
            Self::Tall(jacobian.transpose() * jacobian, jacobian.tr_mul(errors))
        } else {
            Self::Wide(jacobian.clone(), errors.clone())
        }
    }

    /// Takes one number of x to be `value`. It is 0 in the solutions from then on.
    pub(super) fn fix(&mut self, column: usize, value: f64) {
        let (Self::Tall(matrix, vector) | Self::Wide(matrix, vector)) = self;
        vector.axpy(-value, &matrix.column(column), 1.0);
        matrix.column_mut(column).fill(0.0);
        if let Self::Tall(matrix, vector) = self {
            matrix.row_mut(column).fill(0.0);
            vector[column] = 0.0;
        }
    }

    /// `None` if there is nothing to find, or the numbers are not finite.
    pub(super) fn solve(&self, damping: f64) -> Option<DVector<f64>> {
        let factors = |mut product: DMatrix<f64>| {
            (0..product.nrows()).for_each(|at| product[(at, at)] += damping);
            product.cholesky()
        };
        let x = match self {
            Self::Tall(product, vector) => factors(product.clone())?.solve(vector),
            Self::Wide(jacobian, errors) => {
                jacobian.tr_mul(&factors(jacobian * jacobian.transpose())?.solve(errors))
            }
        };
        (!x.is_empty() && x.iter().all(|value| value.is_finite())).then_some(x)
    }
}
