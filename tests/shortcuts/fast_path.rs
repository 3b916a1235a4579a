//! The fast path against the plain walk.

use manikin::glam::{Mat4, Vec3, vec3};
use manikin::{Call, Channel, Figure, MatrixStack, Motion, Node, NodeBuilder, NodeId, Pose};

/// Each node in the order visited, with its world matrix, starting from `world`.
type Visits = Vec<(NodeId, Mat4)>;

fn plain_walk(pose: &Pose, world: Mat4) -> Visits {
    let (mut stack, mut visits) = (MatrixStack::new(), Vec::new());
    stack.load(world);
    pose.trace(&mut stack, |step| {
        visits.extend((step.call == Call::Draw).then(|| (step.node.id(), step.stack.top())));
    });
    visits
}

fn fast_path(pose: &Pose, world: Mat4) -> Visits {
    let (mut stack, mut visits) = (MatrixStack::new(), Vec::new());
    stack.push();
    stack.load(world);
    pose.traverse(&mut stack, |node, matrix| visits.push((node.id(), matrix)));
    assert_eq!(
        stack.matrices().collect::<Vec<_>>(),
        [Mat4::IDENTITY, world],
        "the stack must end as it began"
    );
    visits
}

#[track_caller]
fn assert_near(got: Mat4, want: Mat4, case: &str) {
    let size = want
        .to_cols_array()
        .into_iter()
        .fold(1.0, |most, number| number.abs().max(most));
    assert!(
        got.abs_diff_eq(want, 1e-5 * size),
        "{case}: {got} != {want}"
    );
}

#[track_caller]
fn assert_same_walk(pose: &Pose, world: Mat4, case: &str) {
    let (fast, plain) = (fast_path(pose, world), plain_walk(pose, world));
    assert_eq!(fast.len(), pose.figure().nodes().len(), "{case}");
    for ((node, got), (plain_node, want)) in fast.into_iter().zip(plain) {
        assert_eq!(node, plain_node, "{case}");
        assert_near(got, want, case);
    }
}

/// A chain with a joint for each of the 27 orders of three rotations, of which 6 are Euler angles.
fn chain_of_every_order(degrees: f64) -> Pose {
    let (mut figure, mut parent) = (Figure::builder(), None);
    for order in 0..27 {
        let axes = [order / 9, order / 3 % 3, order % 3]
            .into_iter()
            .enumerate();
        let channels = axes.map(|(place, axis)| {
            Channel::new(place.to_string(), Motion::Rotate, Vec3::AXES[axis])
                .with_rest(degrees * (3 * order + place) as f64)
        });
        let joint = channels.fold(
            Node::joint(&order.to_string()).at(vec3(1.0, 2.0, 3.0)),
            NodeBuilder::channel,
        );
        parent = Some(figure.add(parent.into_iter().fold(joint, NodeBuilder::parent)));
    }
    figure.build().unwrap().rest_pose()
}

#[test]
fn three_rotations_at_once_equal_three_calls_in_every_order() {
    assert_same_walk(&chain_of_every_order(37.0), Mat4::IDENTITY, "37 degrees");
    // With quarter turns neither rounds at all.
    let pose = chain_of_every_order(90.0);
    assert_eq!(
        fast_path(&pose, Mat4::IDENTITY),
        plain_walk(&pose, Mat4::IDENTITY)
    );
}

fn random_node(random: &mut fastrand::Rng, name: &str) -> NodeBuilder {
    let vector = |random: &mut fastrand::Rng| Vec3::from([(); 3].map(|()| random.f32() + 0.5));
    let axis = |random: &mut fastrand::Rng| match random.usize(..5) {
        3 => -Vec3::AXES[random.usize(..3)],
        4 => vector(random) - 1.1,
        axis => Vec3::AXES[axis],
    };
    let mut node = Node::joint(name);
    for _ in 0..random.usize(..4) {
        node = match random.usize(..4) {
            0 => node.at(vector(random)),
            1 => node.rotate(720.0 * random.f32(), axis(random)),
            2 => node.scale(vector(random)),
            _ => node
                .multiply(Mat4::from_rotation_x(random.f32()) * Mat4::from_scale(-vector(random))),
        };
    }
    for index in 0..random.usize(..7) {
        let (motion, axis, value) = match random.usize(..6) {
            0 => (Motion::Translate, axis(random), random.f64()),
            1 => (
                Motion::Scale,
                Vec3::AXES[random.usize(..3)],
                random.f64() + 0.5,
            ),
            _ => (Motion::Rotate, axis(random), 1e6 * (random.f64() - 0.5)),
        };
        node = node.channel(Channel::new(index.to_string(), motion, axis).with_rest(value));
    }
    node
}

/// Children come before their parents, and some nodes are roots.
fn random_tree(random: &mut fastrand::Rng) -> Figure {
    let (mut figure, count) = (Figure::builder(), random.usize(1..60));
    for index in 0..count {
        let node = random_node(random, &index.to_string());
        let parent = random.usize(index + 1..count + 2);
        figure.add(if parent < count {
            node.parent(parent.to_string().as_str())
        } else {
            node
        });
    }
    figure.build().unwrap()
}

#[test]
fn many_poses_at_once_get_the_very_matrices_that_each_gets_alone() {
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (figure, count, mut visited) = (random_tree(&mut random), seed % 20, Vec::new());
        let pose_of = |&item: &u64, pose: &mut Pose| {
            for id in figure.channels() {
                pose.set(id, figure[id].rest() * (1.0 + item as f64 / 50.0));
            }
        };
        let visit = |item, pose: &Pose, world: &[Mat4]| {
            let mut alone = figure.rest_pose();
            pose_of(&item, &mut alone);
            assert_eq!(pose.values(), alone.values(), "seed {seed}, pose {item}");
            assert_eq!(world, alone.world_matrices(), "seed {seed}, pose {item}");
            visited.push(item);
            if item == 17 { Err("enough") } else { Ok(()) }
        };
        let ended = figure.traverse_many(0..count, pose_of, visit);
        assert_eq!(visited, Vec::from_iter(0..count.min(18)));
        assert_eq!(ended.is_err(), count > 17);
    }
}

#[test]
fn random_trees_get_the_same_matrices_in_the_same_order() {
    for seed in 0..300 {
        let figure = random_tree(&mut fastrand::Rng::with_seed(seed));
        let (pose, case) = (figure.rest_pose(), format!("seed {seed}"));
        assert_same_walk(&pose, Mat4::from_translation(Vec3::ONE), &case);

        let (world, local) = (pose.world_matrices(), pose.local_matrices());
        for node in pose.figure().nodes() {
            let own = world[node.id().index()];
            assert_eq!(pose.world_matrix(node.id()), own, "{case}");
            assert_eq!(
                pose.local_matrix(node.id()),
                local[node.id().index()],
                "{case}"
            );
            let parent = node.parent().map_or(Mat4::IDENTITY, |id| world[id.index()]);
            assert_near(parent * pose.local_matrix(node.id()), own, &case);
        }
    }
}
