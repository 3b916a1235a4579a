//! Posing a frame allocates no memory, once the stack has grown to the figure's depth.

use std::hint::black_box;

use manikin::format::{LoadOptions, load};
use manikin::glam::Vec3;
use manikin::{Channel, Clip, Figure, MatrixStack, Node, Repeat, Sweep};

fn allocations_in_posing(figure: &Figure, clip: &Clip) -> u64 {
    let (mut pose, mut stack) = (figure.rest_pose(), MatrixStack::new());
    pose.traverse(&mut stack, |_, _| {});
    let counted = allocation_counter::measure(|| {
        for frame in 0..200 {
            clip.apply(frame, &mut pose);
            pose.traverse(&mut stack, |_, node_to_world| {
                black_box(node_to_world);
            });
        }
    });
    counted.count_total
}

#[test]
fn the_counter_counts() {
    assert_eq!(
        allocation_counter::measure(|| drop(black_box(vec![1]))).count_total,
        1
    );
}

#[test]
fn keys_sweeps_sequences_and_followers_allocate_nothing() {
    let mut figure = Figure::builder();
    let mut last = figure.add(
        Node::joint("leader")
            .channel(Channel::rz())
            .channel(Channel::tx()),
    );
    for index in 0..100 {
        let follower = Channel::rx().following("leader", "rz", 0.1, 0.0);
        last = figure.add(
            Node::joint(&format!("j{index}"))
                .parent(last)
                .at(Vec3::Y)
                .channel(follower),
        );
    }
    let figure = figure.build().unwrap();
    let [turn, slide] = ["leader.rz", "leader.tx"].map(|name| figure.find_channel(name).unwrap());
    let stride = Clip::builder("stride").relative_keys(slide, [(0.0, 0.0), (1.0, 1.0)]);
    let walk = Clip::builder("walk")
        .sequence(vec![stride.build(&figure).unwrap(); 3])
        .repeat(Repeat::Bounce);
    let all = Clip::builder("all")
        .sweep(turn, Sweep::new(3.0))
        .together(walk.build(&figure).unwrap(), 0.5);
    assert_eq!(
        allocations_in_posing(&figure, &all.build(&figure).unwrap()),
        0
    );
}

#[test]
fn a_capture_allocates_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("take.bvh");
    let text = "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 2 Yposition Zrotation\n\
        End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 0.1\n1 10\n2 20\n";
    std::fs::write(&path, text).unwrap();
    let scene = load(&[path], &LoadOptions::default()).unwrap().scene;
    assert_eq!(
        allocations_in_posing(scene.figure(), scene.clip().unwrap()),
        0
    );
}
