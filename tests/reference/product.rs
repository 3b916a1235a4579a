//! Random trees and poses against a plain product of `f64` matrices, with no stack.

use manikin::glam::DMat4;
use manikin::{MatrixStack, Transform};

use crate::assert_near;
use crate::random::{Recipe, matrix, posed_tree};

fn matrix_of(call: &Transform) -> DMat4 {
    match *call {
        Transform::Translate(offset) => DMat4::from_translation(offset.into()),
        Transform::Rotate(degrees, axis) => {
            DMat4::from_axis_angle(axis.as_dvec3().normalize(), f64::from(degrees).to_radians())
        }
        Transform::Scale(factors) => DMat4::from_scale(factors.into()),
        Transform::Multiply(matrix) => matrix.as_dmat4(),
        other => panic!("{other:?}"),
    }
}

fn node_to_world(recipes: &[Recipe], node: usize) -> DMat4 {
    let Recipe { parent, calls } = &recipes[node];
    let above = parent.map_or(DMat4::IDENTITY, |parent| node_to_world(recipes, parent));
    calls
        .iter()
        .fold(above, |product, call| product * matrix_of(call))
}

#[test]
fn random_trees_match_the_product() {
    for seed in 0..500 {
        let (pose, recipes) = posed_tree(seed);
        for (node, got) in crate::both_walks(&pose) {
            assert_near(
                got,
                node_to_world(&recipes, node),
                1e-5,
                &format!("seed {seed}, node {node}"),
            );
        }
    }
}

#[test]
fn a_traversal_builds_on_the_stack_and_leaves_it_as_it_was() {
    for seed in 0..50 {
        let (pose, recipes) = posed_tree(seed);
        let view = matrix(&mut fastrand::Rng::with_seed(seed));
        let (mut stack, mut visits) = (MatrixStack::new(), vec![0; recipes.len()]);
        stack.push();
        stack.load(view);
        pose.traverse(&mut stack, |node, got| {
            let want = view.as_dmat4() * node_to_world(&recipes, node.id().index());
            assert_near(got, want, 1e-5, &format!("seed {seed}, {}", node.name()));
            visits[node.id().index()] += 1;
        });
        assert_eq!(visits, vec![1; recipes.len()]);
        assert_eq!((stack.depth(), stack.top()), (2, view));
    }
}
