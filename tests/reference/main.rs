//! The stack and the traversal against three references that share no code with them: matrices
//! worked out on paper, a plain `f64` product, and the matrix stack of real legacy OpenGL.
#![cfg(feature = "cli")]

mod command;
mod legacy_gl;
mod paper;
mod product;
mod random;
mod replay;
#[path = "../support/mod.rs"]
mod support;

use manikin::glam::{DMat4, Mat4};

/// Each column must agree to within `tolerance` of its own size or the axes', whichever is larger,
/// since that is how rounding errors add up.
#[track_caller]
fn assert_near(got: Mat4, want: DMat4, tolerance: f64, case: &str) {
    let size = |column: usize| want.col(column).abs().max_element();
    let axes = size(0).max(size(1)).max(size(2));
    for column in 0..4 {
        let allowed = tolerance * size(column).max(axes);
        let agrees = got
            .col(column)
            .as_dvec4()
            .abs_diff_eq(want.col(column), allowed);
        assert!(agrees, "{case}:\n got {got}\nwant {want}");
    }
}
