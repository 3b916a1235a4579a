//! The tree as an SVG or DOT diagram.

mod picture;
mod text;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use manikin::format::export::{self, ExportOptions};
use manikin::format::{self, LoadOptions};
use manikin::{Channel, Figure, Node, NodeId, Scene};

use crate::figures::{AWKWARD, capture};
use crate::support::Scratch;
use picture::Picture;

const ROBOT: &str = include_str!("../readers/files/robot.urdf");

fn exported(figure: &Figure, name: &str) -> String {
    let (scene, mut bytes) = (Scene::new(figure.clone()), Vec::new());
    let go_on = |_, _| ControlFlow::Continue(());
    export::write(&scene, &mut bytes, name, &ExportOptions::default(), go_on).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn drawn(figure: &Figure) -> Picture {
    Picture::parse(&exported(figure, "tree.svg"))
}

/// Exports `file` with the command.
fn drawn_from(scratch: &Scratch, file: &str) -> Picture {
    scratch.ok(&["export", file, "-o", "tree.svg"]);
    Picture::parse(&scratch.read("tree.svg"))
}

/// Parts called `n0`, `n1` and so on, with the parents that `parent_of` gives.
fn tree(count: usize, parent_of: impl Fn(usize) -> Option<usize>) -> Figure {
    let (mut figure, mut ids) = (Figure::builder(), Vec::<NodeId>::new());
    for index in 0..count {
        let node = Node::part(&format!("n{index}"));
        ids.push(figure.add(match parent_of(index) {
            Some(parent) => node.parent(ids[parent]),
            None => node,
        }));
    }
    figure.build().unwrap()
}

/// A root with a child for each of `names`.
fn fan(names: &[&str]) -> Figure {
    let mut figure = Figure::builder();
    let root = figure.add(Node::joint("root"));
    for name in names {
        figure.add(Node::part(name).parent(root));
    }
    figure.build().unwrap()
}

#[test]
fn every_demo_and_robot_has_each_node_once_and_no_overlap() {
    let scratch = Scratch::new();
    let listing = scratch.run(&["info", "demo:"]).stderr;
    let demos = listing.split_once("choose from ").unwrap().1.trim();
    let mut files: Vec<String> = demos.split(", ").map(str::to_owned).collect();
    assert!(files.len() >= 6, "{listing}");
    for (name, text) in [
        ("robot.urdf", ROBOT),
        (
            "humanoid.urdf",
            include_str!("../motions/files/humanoid.xacro"),
        ),
        ("awkward.toml", AWKWARD),
        ("take.bvh", &capture(30.0, &[[0.0; 3]])),
    ] {
        files.push(scratch.write(name, text).display().to_string());
    }
    for file in &files {
        println!("{file}");
        let scene = format::load(&[file], &LoadOptions::default())
            .unwrap()
            .scene;
        drawn_from(&scratch, file).assert_is_tidy_drawing_of(scene.figure());
    }
}

#[test]
fn random_forests_are_tidy() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut figure, mut ids) = (Figure::builder(), Vec::<NodeId>::new());
        // Choosing among fewer of the latest nodes gives a deeper tree.
        let choices = random.usize(1..40);
        for index in 0..random.usize(1..60) {
            let mut node = Node::joint(&format!("{index}{}", "x".repeat(random.usize(..25))));
            for channel in [Channel::rx(), Channel::ry(), Channel::rz()] {
                if random.bool() {
                    node = node.channel(channel.with_limits(-1.0, 1.0));
                }
            }
            if index > 0 && random.u8(..20) > 0 {
                node = node.parent(ids[random.usize(index.saturating_sub(choices)..index)]);
            }
            ids.push(figure.add(node));
        }
        println!("seed {seed}");
        let figure = figure.build().unwrap();
        drawn(&figure).assert_is_tidy_drawing_of(&figure);
    }
}

#[test]
fn subtrees_are_packed_by_contour_and_a_small_one_is_centred_between_two() {
    //          n0
    //    n1    n2    n3
    //  4 5 6       7 8 9
    let parents = [0, 0, 0, 1, 1, 1, 3, 3, 3];
    let picture = drawn(&tree(10, |index| Some(parents[index.checked_sub(1)?])));
    let x = |name| picture.node(name).center().x;
    assert_eq!(x("n7") - x("n6"), x("n6") - x("n5"));
    assert!((x("n2") - x("n0")).abs() <= 1.0);
}

#[test]
fn the_direction_is_the_one_that_suits_a_slide() {
    // Six chains of eight nodes, and thirty leaves, each under one root.
    let chains = tree(49, |index| (index > 0).then(|| index.saturating_sub(6)));
    let leaves = tree(31, |index| (index > 0).then_some(0));
    // Worked by hand, the page is 374 by 504 downwards, or 596 by 314 to the right.
    assert!(!drawn(&chains).grows_down(&chains));
    assert!(exported(&chains, "tree.dot").contains("rankdir=LR"));
    // 1,694 by 154 downwards, or 200 by 1,322 to the right.
    assert!(drawn(&leaves).grows_down(&leaves));
    assert!(exported(&leaves, "tree.dot").contains("rankdir=TB"));
}

#[test]
fn huge_trees_need_little_stack_and_time() {
    const COUNT: usize = 100_000;
    let shapes = [
        tree(1024, |index| index.checked_sub(1)),
        tree(COUNT, |index| (index > 0).then_some(0)),
        tree(COUNT, |_| None),
        // A deep spine, with leaves all along it.
        tree(COUNT, |index| (index > 0).then(|| (index - 1) % 1023)),
    ];
    for figure in shapes {
        let (start, count) = (Instant::now(), figure.nodes().len());
        let thread = std::thread::Builder::new().stack_size(128 << 10);
        let svg = thread.spawn(move || exported(&figure, "tree.svg")).unwrap();
        assert_eq!(svg.join().unwrap().matches("<rect").count(), count);
        // Comparing every pair of nodes would take minutes.
        assert!(start.elapsed() < Duration::from_secs(30));
    }
}

#[test]
fn a_folder_becomes_diagrams_with_no_warning_and_the_same_on_every_run() {
    let scratch = Scratch::new();
    scratch.write("in/take.bvh", capture(30.0, &[[0.0; 3]; 2]));
    scratch.write("in/more/rig.toml", AWKWARD);
    for format in ["svg", "dot"] {
        let export = || {
            let run = scratch.ok(&[
                "export", "in", "-o", "in/out", "--format", format, "--force",
            ]);
            assert_eq!(
                run.stderr,
                "2 written, 0 skipped as already done, 0 failed\n"
            );
            ["take", "more/rig"].map(|name| scratch.read(&format!("in/out/{name}.{format}")))
        };
        assert_eq!(export(), export());
    }
}

#[test]
fn options_for_motion_are_refused() {
    let scratch = Scratch::new();
    for flag in [
        "--frames=0-3",
        "--time=1",
        "--fps=10",
        "--scale=2",
        "--to-up=z",
        "--layout=bare",
        "--clip=reach",
        "--set=elbow.rx=5",
        "--hide=wrist",
        "--motion=demo:robot",
        "--mirror",
    ] {
        let run = scratch.run(&["export", "demo:arm", "-o", "tree.svg", flag]);
        assert_eq!(run.code, Some(2), "{flag}");
        assert!(run.stderr.contains("; leave "), "{flag}: {}", run.stderr);
    }
    let mut options = ExportOptions::default();
    options.fps = Some(10.0);
    let (scene, go_on) = (Scene::new(fan(&[])), |_, _| ControlFlow::Continue(()));
    let error = export::save(&scene, scratch.path("tree.dot"), &options, go_on).unwrap_err();
    assert!(error.cause().contains("only the tree"), "{error}");
    assert!(!scratch.path("tree.svg").exists() && !scratch.path("tree.dot").exists());
}

#[test]
fn a_diagram_is_refused_as_input() {
    let scratch = Scratch::new();
    for (name, format) in [("tree.svg", "SVG"), ("tree.dot", "DOT")] {
        scratch.ok(&["export", "demo:arm", "-o", name]);
        scratch.write("unnamed", scratch.read(name));
        for files in [&[name][..], &["unnamed"], &["demo:arm", name]] {
            let run = scratch.run(&[&["info"], files].concat());
            let cause = format!("manikin writes {format}, but does not read it");
            assert!(
                run.code == Some(1) && run.stderr.contains(&cause),
                "{run:?}"
            );
        }
    }
    scratch.write("notes", "Not a figure.");
    let listing = scratch.run(&["info", "notes"]).stderr;
    assert!(
        listing.contains("BVH") && !listing.contains("SVG"),
        "{listing}"
    );
}
