//! Building a figure, finding things in it by name, and posing it.

use manikin::glam::Vec3;
use manikin::{BuildError, Channel, Figure, Motion, Node, NodeBuilder, Shape};

fn build(nodes: impl IntoIterator<Item = NodeBuilder>) -> Result<Figure, BuildError> {
    let mut figure = Figure::builder();
    for node in nodes {
        figure.add(node);
    }
    figure.build()
}

fn joint(name: &str, channel: Channel) -> NodeBuilder {
    Node::joint(name).channel(channel)
}

fn chain(length: usize) -> Vec<NodeBuilder> {
    let link = |index: usize| Node::part(&index.to_string()).at(Vec3::X);
    let hung = (1..length).map(|index| link(index).parent((index - 1).to_string().as_str()));
    std::iter::once(link(0)).chain(hung).collect()
}

#[test]
fn a_refusal_names_the_node_and_the_cause() {
    let (part, rx) = (Node::part, Channel::rx);
    let follows = |name, leader| joint(name, rx().following(leader, "rx", 1.0, 0.0));
    let foreign = build(chain(9)).unwrap().find_node("8").unwrap();
    // The nodes, which of them is at fault, and what the message must say.
    let cases = [
        (vec![part("a"), Node::joint("a")], 1, "\"a\" is used twice"),
        (
            vec![part("elbow"), part("b").parent("elbw")],
            1,
            "did you mean \"elbow\"",
        ),
        (vec![part("a").parent(foreign)], 0, "not in this figure"),
        (vec![part("a").parent("a")], 0, "cycle: a"),
        (
            vec![
                part("leaf").parent("a"),
                part("a").parent("b"),
                part("b").parent("a"),
            ],
            1,
            "cycle: a, b;",
        ),
        (
            vec![part("a").channel(rx())],
            0,
            "a.rx is a channel on a part",
        ),
        (
            vec![joint("a", rx()).channel(rx())],
            0,
            "a.rx is there twice",
        ),
        (
            vec![joint("a", rx().with_limits(90.0, 10.0))],
            0,
            "swap them: [10, 90]",
        ),
        (
            vec![joint("a", rx().with_limits(f64::NAN, 1.0))],
            0,
            "not finite",
        ),
        (
            vec![joint("a", rx().with_rest(f64::INFINITY))],
            0,
            "not finite",
        ),
        (
            vec![joint("a", Channel::new("c", Motion::Rotate, Vec3::ZERO))],
            0,
            "no axis",
        ),
        (
            vec![joint("a", Channel::new("c", Motion::Scale, Vec3::ONE))],
            0,
            "slanted",
        ),
        (vec![part("a").at(Vec3::NAN)], 0, "not finite"),
        (
            vec![part("a").rotate(f32::INFINITY, Vec3::X)],
            0,
            "not finite",
        ),
        (vec![part("a").rotate(10.0, Vec3::NAN)], 0, "not finite"),
        (
            vec![part("a").shape(Shape::sphere(Vec3::INFINITY))],
            0,
            "not finite",
        ),
        (vec![follows("a", "nobody")], 0, "nobody.rx"),
        (
            vec![follows("a", "b"), follows("b", "a")],
            0,
            "cycle: a.rx, b.rx",
        ),
        (chain(1025), 1024, "depth limit"),
    ];
    for (nodes, at_fault, says) in cases {
        let error = build(nodes).unwrap_err();
        assert!(error.to_string().contains(says), "{error} lacks {says}");
        assert_eq!(error.node().index(), at_fault, "{error}");
    }
}

#[test]
fn the_deepest_figure_is_walked_on_an_ordinary_thread_in_any_order_of_nodes() {
    let figure = build(chain(1024).into_iter().rev()).unwrap();
    let tip = figure.find_node("1023").unwrap();
    let walk = std::thread::spawn(move || figure.rest_pose().world_matrix(tip));
    assert_eq!(walk.join().unwrap().w_axis.x, 1024.0);
}

#[test]
fn a_whole_joint_name_wins_and_otherwise_the_last_dot_splits() {
    let figure = build([
        joint("hip", Channel::rx()).channel(Channel::ry()),
        joint("hip.rx", Channel::tz()),
        joint("arm.L", Channel::rx()).channel(Channel::rz()),
        Node::part("hat"),
    ])
    .unwrap();
    let cases = [
        ("hip.ry", Ok("hip.ry")),
        ("hip.rx", Ok("hip.rx.tz")),
        ("arm.L.rz", Ok("arm.L.rz")),
        ("hip", Err("choose from hip.rx, hip.ry")),
        ("hap.ry", Err("did you mean \"hip\"?")),
        ("hat.rx", Err("does not move")),
    ];
    for (name, want) in cases {
        match (figure.find_channel(name), want) {
            (Ok(got), Ok(want)) => assert_eq!(figure.channel_name(got), want),
            (Err(got), Err(want)) => assert!(got.to_string().contains(want), "{got}"),
            (got, _) => panic!("{name}: {got:?}"),
        }
    }
}

#[test]
fn rest_and_set_stop_at_the_limits() {
    let figure = build([joint("knee", Channel::rx().with_limits(10.0, 90.0))
        .channel(Channel::sy())
        .channel(Channel::tx())])
    .unwrap();
    assert_eq!(figure.rest_pose().values(), [10.0, 1.0, 0.0]);
    let cases = [
        ("knee.rx", 45.0, 45.0),
        ("knee.rx", 1e300, 90.0),
        ("knee.rx", -5.0, 10.0),
        ("knee.sy", f64::NAN, 1.0),
        ("knee.tx", 1e300, 0.0),
    ];
    for (name, value, want) in cases {
        let (mut pose, channel) = (figure.rest_pose(), figure.find_channel(name).unwrap());
        pose.set(channel, value);
        assert_eq!(pose.get(channel), want, "{name} = {value}");
    }
}

#[test]
fn followers_follow_in_any_order_and_past_their_limits() {
    let figure = build([
        joint("last", Channel::tx().following("middle", "rx", 0.5, 0.0)),
        joint(
            "middle",
            Channel::rx()
                .with_limits(0.0, 1.0)
                .following("first", "rz", -2.0, 6.0),
        ),
        joint("first", Channel::rz().with_limits(0.0, 20.0)),
    ])
    .unwrap();
    let mut pose = figure.rest_pose();
    assert_eq!(pose.values(), [3.0, 6.0, 0.0]);
    pose.set(figure.find_channel("first").unwrap(), 50.0);
    pose.set(figure.find_channel("middle").unwrap(), 0.5);
    assert_eq!(pose.values(), [-17.0, -34.0, 20.0]);
    pose.reset();
    assert_eq!(pose.values(), [3.0, 6.0, 0.0]);
}

#[test]
fn a_wheel_is_exact_after_a_million_turns() {
    let figure = build([joint("wheel", Channel::rz())]).unwrap();
    let at = |degrees| {
        let mut pose = figure.rest_pose();
        pose.set(figure.find_channel("wheel").unwrap(), degrees);
        pose.world_matrices()
    };
    assert_eq!(at(360e6 + 12.25), at(12.25));
}
