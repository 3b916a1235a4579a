//! Random programs of stack calls, and whole figures, on our stack and on legacy OpenGL's.

use fastrand::Rng;
use manikin::glam::{Mat4, Vec3};
use manikin::{Call, MatrixStack, StackError, Transform};

use crate::assert_near;
use crate::legacy_gl::LegacyGl;
use crate::random::{Recipe, between, matrix, posed_tree, transform, vector};

/// Mesa takes the sine of an `f32` in radians, which is the larger part of this.
const TOLERANCE: f64 = 3e-5;

fn replay(gl: &LegacyGl, transform: Transform) {
    match transform {
        Transform::Translate(offset) => gl.translate(offset),
        Transform::Rotate(degrees, axis) => gl.rotate(degrees, axis),
        Transform::Scale(factors) => gl.scale(factors),
        Transform::Multiply(matrix) => gl.multiply(matrix),
        other => panic!("{other:?}"),
    }
}

/// Left, right, bottom, top, near and far. Some are flat or behind the eye, and must be refused.
fn volume(rng: &mut Rng) -> [f32; 6] {
    let mut sides = [0.0; 6];
    for (pair, from) in sides.chunks_mut(2).zip([-2.0, -2.0, -0.2]) {
        pair[0] = between(rng, from, from + 2.0);
        pair[1] = pair[0]
            + if rng.u8(..20) == 0 {
                0.0
            } else {
                between(rng, 1.0, 4.0)
            };
    }
    sides
}

/// Makes one random call on both stacks.
fn call_both(rng: &mut Rng, ours: &mut MatrixStack, gl: &LegacyGl) -> Result<(), StackError> {
    match rng.u8(..20) {
        0..3 if ours.depth() < 32 => {
            gl.push();
            ours.push();
        }
        3..6 => {
            gl.pop();
            ours.pop()?;
        }
        6 => {
            gl.load_identity();
            ours.load_identity();
        }
        7 => {
            let matrix = matrix(rng);
            gl.load(matrix);
            ours.load(matrix);
        }
        8 => {
            let sides @ [left, right, bottom, top, near, far] = volume(rng);
            gl.frustum(sides);
            ours.frustum(left, right, bottom, top, near, far)?;
        }
        9 => {
            let sides @ [left, right, bottom, top, near, far] = volume(rng);
            gl.ortho(sides);
            ours.ortho(left, right, bottom, top, near, far)?;
        }
        10 => {
            let ranges = [(30.0, 120.0), (0.5, 2.0), (0.2, 1.0), (2.0, 100.0)];
            let lens @ [degrees, aspect, near, far] =
                ranges.map(|(low, high)| between(rng, low, high));
            gl.perspective(lens);
            ours.perspective(degrees, aspect, near, far)?;
        }
        11 => {
            let eye = vector(rng, 2.0) + Vec3::Z * 4.0;
            let (target, up) = (vector(rng, 1.0), vector(rng, 0.5) + Vec3::Y * 2.0);
            gl.look_at(eye, target, up);
            ours.look_at(eye, target, up)?;
        }
        _ => {
            let transform = transform(rng);
            replay(gl, transform);
            transform.apply(ours);
        }
    }
    Ok(())
}

#[test]
fn random_programs_match_opengl_after_every_call() {
    let (gl, mut refusals) = (LegacyGl::new(), 0);
    for seed in 0..500 {
        let (mut rng, mut ours) = (Rng::with_seed(seed), MatrixStack::new());
        for call in 0..40 {
            let refused = call_both(&mut rng, &mut ours, &gl).is_err();
            let case = format!("seed {seed}, call {call}");
            assert_eq!(
                (refused, ours.depth()),
                (gl.error().is_some(), gl.depth()),
                "{case}"
            );
            assert_near(ours.top(), gl.top().as_dmat4(), TOLERANCE, &case);
            refusals += usize::from(refused);
        }
        (1..gl.depth()).for_each(|_| gl.pop());
        gl.load_identity();
    }
    assert!(refusals > 100, "only {refusals} calls were refused");
}

/// The traversal as a textbook has it.
fn walk(gl: &LegacyGl, recipes: &[Recipe], parent: Option<usize>, world: &mut [Mat4]) {
    for (node, recipe) in recipes.iter().enumerate() {
        if recipe.parent == parent {
            gl.push();
            recipe.calls.iter().for_each(|&call| replay(gl, call));
            world[node] = gl.top();
            walk(gl, recipes, Some(node), world);
            gl.pop();
        }
    }
}

#[test]
fn random_figures_match_a_walk_on_opengl() {
    let gl = LegacyGl::new();
    for seed in 0..300 {
        let (pose, recipes) = posed_tree(seed);
        let mut world = vec![Mat4::NAN; recipes.len()];
        walk(&gl, &recipes, None, &mut world);
        assert_eq!(gl.error(), None);
        for (node, got) in crate::both_walks(&pose) {
            assert_near(
                got,
                world[node].as_dmat4(),
                TOLERANCE,
                &format!("seed {seed}, node {node}"),
            );
        }
    }
}

#[test]
fn every_step_of_a_trace_is_what_opengl_makes_of_its_call() {
    let gl = LegacyGl::new();
    for seed in 0..300 {
        posed_tree(seed).0.trace(&mut MatrixStack::new(), |step| {
            match step.call {
                Call::Push => gl.push(),
                Call::Transform(transform) => replay(&gl, transform),
                Call::Pop => gl.pop(),
                other => assert_eq!(other, Call::Draw),
            }
            let case = format!("seed {seed}, {}, {:?}", step.node.name(), step.call);
            assert_eq!(
                (gl.error(), gl.depth()),
                (None, step.stack.depth()),
                "{case}"
            );
            assert_near(step.stack.top(), gl.top().as_dmat4(), TOLERANCE, &case);
        });
    }
}
