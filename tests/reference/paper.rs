//! A small arm whose matrices were worked out on paper.
//!
//! ```text
//! shoulder   at (0, 5, 0), then ry, rz
//! ├ elbow    at (2, 0, 0), then rx
//! │ └ wrist  at (0, 1, 0), then tz, sx
//! │   └ tip  at (1, 0, 0)
//! └ badge    at (0, 0, 1), turned 90 about X, twice the size
//! post       at (7, 0, 0), times a quarter turn about Z; a second root
//! ```

use manikin::glam::{Mat3, Mat4, Vec3, vec3};
use manikin::{Call, Channel, Figure, MatrixStack, Node, Pose, Transform};

const CHANNELS: [&str; 5] = [
    "shoulder.ry",
    "shoulder.rz",
    "elbow.rx",
    "wrist.tz",
    "wrist.sx",
];

fn arm(values: [f64; 5]) -> Pose {
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    let mut arm = Figure::builder();
    arm.add(
        Node::joint("shoulder")
            .at(5.0 * y)
            .channel(Channel::ry())
            .channel(Channel::rz()),
    );
    arm.add(
        Node::joint("elbow")
            .parent("shoulder")
            .at(2.0 * x)
            .channel(Channel::rx()),
    );
    arm.add(
        Node::joint("wrist")
            .parent("elbow")
            .at(y)
            .channel(Channel::tz())
            .channel(Channel::sx()),
    );
    arm.add(Node::part("tip").parent("wrist").at(x));
    arm.add(
        Node::part("badge")
            .parent("shoulder")
            .at(z)
            .rotate(90.0, x)
            .scale(Vec3::splat(2.0)),
    );
    let quarter_turn = Mat4::from_mat3(Mat3::from_cols(y, -x, z));
    arm.add(Node::part("post").at(7.0 * x).multiply(quarter_turn));
    let arm = arm.build().unwrap();
    let mut pose = arm.rest_pose();
    for (name, value) in CHANNELS.into_iter().zip(values) {
        pose.set(arm.find_channel(name).unwrap(), value);
    }
    pose
}

#[test]
fn the_arm_has_the_matrices_worked_out_on_paper() {
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    let (rest, bent) = ([0.0, 0.0, 0.0, 0.0, 1.0], [90.0, 90.0, 90.0, 3.0, 4.0]);
    let (raised, c) = ([0.0, 30.0, 180.0, 0.0, 1.0], 3f32.sqrt() / 2.0);
    let (along, across) = (vec3(c, 0.5, 0.0), vec3(-0.5, c, 0.0));
    // The pose and the node, then where its X, Y and Z point, and where its origin is.
    let cases = [
        (rest, "tip", [x, y, z], vec3(3.0, 6.0, 0.0)),
        (
            rest,
            "badge",
            [2.0 * x, 2.0 * z, -2.0 * y],
            vec3(0.0, 5.0, 1.0),
        ),
        (bent, "shoulder", [y, z, x], vec3(0.0, 5.0, 0.0)),
        (bent, "elbow", [y, x, -z], vec3(0.0, 7.0, 0.0)),
        (bent, "wrist", [4.0 * y, x, -z], vec3(1.0, 7.0, -3.0)),
        (bent, "tip", [4.0 * y, x, -z], vec3(1.0, 11.0, -3.0)),
        (
            bent,
            "badge",
            [2.0 * y, 2.0 * x, -2.0 * z],
            vec3(1.0, 5.0, 0.0),
        ),
        (bent, "post", [y, -x, z], vec3(7.0, 0.0, 0.0)),
        (
            raised,
            "elbow",
            [along, -across, -z],
            vec3(2.0 * c, 6.0, 0.0),
        ),
        (
            raised,
            "tip",
            [along, -across, -z],
            vec3(3.0 * c + 0.5, 6.5 - c, 0.0),
        ),
    ];
    for (values, name, [a, b, c], origin) in cases {
        let pose = arm(values);
        let node = pose.figure().find_node(name).unwrap().index();
        let want = Mat4::from_cols(
            a.extend(0.0),
            b.extend(0.0),
            c.extend(0.0),
            origin.extend(1.0),
        );
        for (_, got) in crate::both_walks(&pose)
            .into_iter()
            .filter(|&(index, _)| index == node)
        {
            crate::assert_near(got, want.as_dmat4(), 1e-6, &format!("{name} at {values:?}"));
        }
    }
}

#[test]
fn the_arm_makes_the_calls_of_the_textbook() {
    let mut calls = Vec::new();
    arm([0.0, 0.0, 0.0, 0.0, 1.0]).trace(&mut MatrixStack::new(), |step| {
        calls.push(
            match step.call {
                Call::Push => "(",
                Call::Transform(Transform::Translate(_)) => "T",
                Call::Transform(Transform::Rotate(..)) => "R",
                Call::Transform(Transform::Scale(_)) => "S",
                Call::Transform(Transform::Multiply(_)) => "M",
                Call::Draw => step.node.name(),
                Call::Pop => ")",
                other => panic!("{other:?}"),
            }
            .to_owned(),
        );
    });
    let want =
        "( T R R shoulder ( T R elbow ( T T S wrist ( T tip ) ) ) ( T R S badge ) ) ( T M post )";
    assert_eq!(calls.join(" "), want);
}
