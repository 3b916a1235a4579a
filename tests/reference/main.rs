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
use manikin::{Call, MatrixStack, Pose};

/// Each node's index and world matrix from the plain walk, and then again from the fast path.
fn both_walks(pose: &Pose) -> Vec<(usize, Mat4)> {
    let mut matrices = Vec::new();
    pose.trace(&mut MatrixStack::new(), |step| {
        matrices
            .extend((step.call == Call::Draw).then(|| (step.node.id().index(), step.stack.top())));
    });
    matrices.extend(pose.world_matrices().into_iter().enumerate());
    matrices
}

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
