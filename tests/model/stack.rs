//! Scopes, and the calls that the stack refuses. What each call computes is in `tests/reference`.

use manikin::glam::{Mat4, Vec3};
use manikin::{MatrixStack, StackError};

type Body = fn(&mut MatrixStack) -> Result<(), StackError>;

fn moved() -> MatrixStack {
    let mut stack = MatrixStack::new();
    stack.translate(Vec3::X);
    stack
}

#[test]
fn it_grows_and_gives_every_matrix_back() {
    let mut stack = MatrixStack::new();
    for _ in 0..5000 {
        stack.push();
        stack.translate(Vec3::X);
    }
    assert!(
        stack
            .matrices()
            .map(|matrix| matrix.w_axis.x as u32)
            .eq(0..=5000)
    );
    for left in (0..5000).rev() {
        stack.pop().unwrap();
        assert_eq!(
            (stack.depth(), stack.top().w_axis.x),
            (left + 1, left as f32)
        );
    }
    assert_eq!(stack.pop(), Err(StackError::Underflow));
}

#[test]
fn a_scope_ends_as_it_began_whatever_its_body_does() {
    let bodies: [(Body, bool); 5] = [
        (|stack| stack.pop(), false),
        (
            |stack| {
                stack.push();
                stack.push();
                Ok(())
            },
            true,
        ),
        (
            |stack| {
                stack.push();
                stack.pop()
            },
            true,
        ),
        (
            |stack| {
                stack.push();
                stack.scoped(MatrixStack::pop)
            },
            false,
        ),
        (
            |stack| {
                stack.scoped(MatrixStack::push);
                stack.pop()
            },
            false,
        ),
    ];
    for (case, (body, succeeds)) in bodies.into_iter().enumerate() {
        let mut stack = MatrixStack::new();
        stack.push();
        stack.translate(Vec3::X);
        let result = stack.scoped(|stack| {
            stack.scale(Vec3::splat(3.0));
            body(stack)
        });
        assert_eq!(
            (result.is_ok(), stack.depth(), stack.top()),
            (succeeds, 2, moved().top()),
            "case {case}"
        );
        assert_eq!((stack.pop(), stack.top()), (Ok(()), Mat4::IDENTITY));
    }
}

#[test]
fn a_refused_call_changes_nothing() {
    let calls: [Body; 12] = [
        |stack| stack.pop(),
        |stack| stack.frustum(-1.0, 1.0, -1.0, 1.0, 0.0, 9.0),
        |stack| stack.frustum(1.0, 1.0, -1.0, 1.0, 1.0, 9.0),
        |stack| stack.frustum(-1.0, 1.0, -1.0, 1.0, 1.0, f32::NAN),
        |stack| stack.ortho(-1.0, 1.0, -1.0, 1.0, 2.0, 2.0),
        |stack| stack.perspective(0.0, 1.0, 1.0, 9.0),
        |stack| stack.perspective(180.0, 1.0, 1.0, 9.0),
        |stack| stack.perspective(60.0, 0.0, 1.0, 9.0),
        |stack| stack.perspective(60.0, f32::INFINITY, 1.0, 9.0),
        |stack| stack.look_at(Vec3::X, Vec3::X, Vec3::Y),
        |stack| stack.look_at(Vec3::Y, Vec3::ZERO, Vec3::Y),
        |stack| stack.look_at(Vec3::NAN, Vec3::ZERO, Vec3::Y),
    ];
    for (case, call) in calls.into_iter().enumerate() {
        let mut stack = moved();
        assert!(call(&mut stack).is_err(), "case {case}");
        assert_eq!((stack.depth(), stack.top()), (1, moved().top()));
    }
}

#[test]
fn an_axis_has_any_length_and_a_zero_one_turns_nothing() {
    for (length, x_lands_on) in [
        (1e-30, Vec3::Y),
        (1e30, Vec3::Y),
        (-2.0, -Vec3::Y),
        (0.0, Vec3::X),
    ] {
        let mut stack = MatrixStack::new();
        stack.rotate(90.0, Vec3::Z * length);
        assert_eq!(
            stack.top().transform_point3(Vec3::X),
            x_lands_on,
            "{length}"
        );
    }
}

#[test]
fn quarter_turns_are_exact_about_an_axis_of_any_length() {
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    // The degrees, the axis, and where X, Y and Z land.
    let cases = [
        (90.0, z, [y, -x, z]),
        (-270.0, x, [x, z, -y]),
        (180.0, y, [-x, y, -z]),
        (90.0, -y, [z, y, -x]),
        (3600.0, x, [x, y, z]),
    ];
    for length in [1.0, 49.0, 0.1, 1e-40, 3e38] {
        for (degrees, axis, [a, b, c]) in cases {
            let mut stack = MatrixStack::new();
            stack.rotate(degrees, axis * length);
            let want = Mat4::from_mat3(manikin::glam::Mat3::from_cols(a, b, c));
            assert_eq!(stack.top(), want, "{degrees} about {axis} times {length}");
        }
    }
}
