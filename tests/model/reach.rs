//! Inverse kinematics.

use manikin::glam::{Vec3, vec3};
use manikin::{Channel, Figure, Node, NodeBuilder, Pose};

/// A 7-joint arm in metres, whose hinges twist and bend in turn.
fn robot_arm() -> Figure {
    let links = [
        (0.15, 165.0),
        (0.2, 115.0),
        (0.2, 165.0),
        (0.25, 125.0),
        (0.15, 165.0),
        (0.2, 110.0),
        (0.08, 175.0),
    ];
    let mut arm = Figure::builder();
    let mut last = arm.add(Node::part("base"));
    for (index, (length, limit)) in links.into_iter().enumerate() {
        let hinge = if index % 2 == 0 {
            Channel::rz()
        } else {
            Channel::ry()
        };
        let joint = Node::joint(&format!("j{index}"))
            .parent(last)
            .at(Vec3::Z * length);
        last = arm.add(joint.channel(hinge.with_limits(-limit, limit)));
    }
    arm.add(Node::part("hand").parent(last).at(vec3(0.02, 0.0, 0.05)));
    arm.build().unwrap()
}

/// The upper body of a capture, in centimetres: ball joints without limits, on a root that slides.
/// Its left elbow is bent forwards by 40 degrees.
fn capture() -> Pose {
    let ball = |node: NodeBuilder| {
        node.channel(Channel::rz())
            .channel(Channel::rx())
            .channel(Channel::ry())
    };
    let mut body = Figure::builder();
    body.add(ball(
        Node::joint("hips")
            .channel(Channel::tx())
            .channel(Channel::ty())
            .channel(Channel::tz()),
    ));
    let bones = [
        ("spine", "hips", vec3(0.0, 10.0, 0.0)),
        ("chest", "spine", vec3(0.0, 25.0, 0.0)),
        ("neck", "chest", vec3(0.0, 20.0, 0.0)),
        ("collar", "chest", vec3(0.0, 0.0, 0.0)),
        ("shoulder", "collar", vec3(21.0, 17.0, 0.0)),
        ("elbow", "shoulder", vec3(29.0, 0.0, 0.0)),
        ("hand", "elbow", vec3(26.0, 0.0, 0.0)),
    ];
    for (name, parent, offset) in bones {
        body.add(ball(Node::joint(name).parent(parent).at(offset)));
    }
    let mut pose = body.build().unwrap().rest_pose();
    pose.set(pose.figure().find_channel("elbow.ry").unwrap(), -40.0);
    pose
}

fn place(pose: &Pose, name: &str) -> Vec3 {
    pose.world_matrix(pose.figure().find_node(name).unwrap())
        .w_axis
        .truncate()
}

/// Reaches with the hand, checks the limits and the distance that is reported, and returns that.
#[track_caller]
fn reach(pose: &mut Pose, target: Vec3) -> f32 {
    let left = pose.reach(pose.figure().find_node("hand").unwrap(), target);
    assert!((place(pose, "hand").distance(target) - left).abs() < 1e-4);
    for id in pose.figure().channels() {
        let channel = &pose.figure()[id];
        assert!((channel.min()..=channel.max()).contains(&pose.get(id)));
    }
    left
}

#[test]
fn an_arm_reaches_what_it_can_within_a_millimetre_and_its_limits() {
    let (arm, mut rng) = (robot_arm(), fastrand::Rng::with_seed(7));
    let misses = (0..1000).filter(|_| {
        let mut goal = arm.rest_pose();
        for id in arm.channels() {
            goal.set(id, arm[id].max() * (2.0 * rng.f64() - 1.0));
        }
        reach(&mut arm.rest_pose(), place(&goal, "hand")) > 1e-3
    });
    assert!(misses.count() <= 10);
}

#[test]
fn out_of_reach_it_points_at_the_target() {
    // From the first bend, at height 0.35, the arm is 0.8 long up to its wrist, and then the hand.
    let longest = 0.8 + 0.13f32.hypot(0.02);
    let left = reach(&mut robot_arm().rest_pose(), vec3(-3.0, 4.0, 0.35));
    assert!((left - (5.0 - longest)).abs() < 5e-3, "{left}");
}

#[test]
fn a_target_that_is_not_finite_moves_nothing() {
    let mut pose = capture();
    pose.reach(pose.figure().find_node("hand").unwrap(), Vec3::NAN);
    assert_eq!(pose.values(), capture().values());
}

#[test]
fn a_hand_near_the_body_moves_the_arm_alone_and_bends_the_elbow_as_a_hinge() {
    let before = capture();
    for offset in [
        vec3(10.0, -30.0, 20.0),
        vec3(-15.0, 5.0, 25.0),
        vec3(20.0, 45.0, 5.0),
        vec3(5.0, -52.0, 0.0),
    ] {
        let mut pose = capture();
        assert!(reach(&mut pose, place(&before, "shoulder") + offset) < 0.01);
        assert_eq!(
            place(&pose, "shoulder"),
            place(&before, "shoulder"),
            "{offset}"
        );
        let elbow = ["elbow.rz", "elbow.rx", "elbow.ry"]
            .map(|name| pose.get(pose.figure().find_channel(name).unwrap()));
        assert!(
            elbow[0].abs() < 1.0 && elbow[1].abs() < 1.0 && elbow[2] < 0.0,
            "{offset}: {elbow:?}"
        );
    }
}

#[test]
fn the_body_leans_for_a_far_target_but_stays_where_it_stands() {
    let mut pose = capture();
    assert!(reach(&mut pose, vec3(30.0, 40.0, 85.0)) < 0.01);
    assert!(place(&pose, "neck").z > 1.0);
    assert_eq!(pose.values()[..6], [0.0; 6]);
}

#[test]
fn a_follower_reaches_through_its_leader() {
    let mut finger = Figure::builder();
    finger.add(Node::joint("base").channel(Channel::rz().with_limits(0.0, 90.0)));
    finger.add(
        Node::joint("tip")
            .parent("base")
            .at(Vec3::X)
            .channel(Channel::rz().following("base", "rz", 2.0, 0.0)),
    );
    finger.add(Node::part("hand").parent("tip").at(Vec3::X));
    let mut pose = finger.build().unwrap().rest_pose();
    // At 30 degrees, the second bone stands upright.
    assert!(reach(&mut pose, vec3(0.75f32.sqrt(), 1.5, 0.0)) < 1e-4);
    assert!((pose.values()[1] - 60.0).abs() < 0.01);
}
